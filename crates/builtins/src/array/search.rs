//! The methods that look for one element.

use std::ops::Range;

use minijs_object::{Args, JsResult, Value, Vm, operators};

use super::visit::Visit;
use super::{ArrayLike, Direction};

/// What `indexOf` and its kin give when there is no such element.
pub const NOT_FOUND: Value = Value::int32(-1);

/// Optimized code searches a longer array by an ordinary call.
const MAX_QUERIED_LENGTH: usize = 1 << 20;

/// The index that an integer names, counting from the end if it is negative. It may be beyond the end.
#[inline]
pub fn index_from_either_end(relative: f64, length: u64) -> Option<u64> {
    if relative < 0.0 { length.checked_sub(-relative as u64) } else { Some(relative as u64) }
}

pub fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    element_at(vm, array, args.get(0))
}

#[inline]
pub fn element_at(vm: &mut Vm, array: ArrayLike, index: Value) -> JsResult<Value> {
    let index = index_from_either_end(index.to_integer(vm)?, array.length).filter(|&index| index < array.length);
    index.map_or(Ok(Value::UNDEFINED), |index| array.get(vm, index))
}

pub fn find(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<(Value, Value)> {
    let visit = Visit::of_receiver(vm, args)?;
    find_element(vm, visit, direction, true)
}

/// The index and the value of the first element, absent ones included, for which the callback gives `wanted`.
pub fn find_element(vm: &mut Vm, visit: Visit, direction: Direction, wanted: bool) -> JsResult<(Value, Value)> {
    let mut indices = 0..visit.array.length;
    while let Some(index) = direction.take(&mut indices) {
        let element = visit.array.get(vm, index)?;
        if visit.call(vm, index, element)?.to_boolean() == wanted {
            return Ok((index.into(), element));
        }
    }
    Ok((NOT_FOUND, Value::UNDEFINED))
}

/// The indices that `indexOf`, `includes` or `lastIndexOf` searches, given its second argument.
#[inline]
pub fn search_range(vm: &mut Vm, args: Args, length: u64, direction: Direction) -> JsResult<Range<u64>> {
    let Some(from) = args.optional(1).filter(|_| length > 0) else { return Ok(0..length) };
    Ok(match direction {
        Direction::Forward => from.to_relative_index(vm, length, 0)?..length,
        Direction::Backward => {
            0..index_from_either_end(from.to_integer(vm)?, length).map_or(0, |last| last.min(length - 1) + 1)
        }
    })
}

#[inline(always)]
fn position(elements: &[Value], direction: Direction, is_match: impl Fn(Value) -> bool) -> Option<usize> {
    match direction {
        Direction::Forward => elements.iter().position(|&element| is_match(element)),
        Direction::Backward => elements.iter().rposition(|&element| is_match(element)),
    }
}

/// Where `wanted` is among `elements`, by strict equality. `Err` if a comparison would have to allocate.
fn scan(elements: &[Value], wanted: Value, direction: Direction) -> Result<Option<usize>, ()> {
    if let Some(number) = wanted.as_number() {
        return Ok(position(elements, direction, |element| element.as_number() == Some(number)));
    }
    if let Some(string) = wanted.as_string() {
        let text = string.as_flat().ok_or(())?;
        let may_match = |element: Value| {
            element == wanted
                || element.as_string().is_some_and(|other| {
                    other.len() == string.len()
                        && !(other.is_interned() && string.is_interned())
                        && other.as_flat().is_none_or(|other| other.chars() == text.chars())
                })
        };
        let found = position(elements, direction, may_match);
        let is_undecided = found.and_then(|at| elements[at].as_string()).is_some_and(|other| other.is_rope());
        return if is_undecided { Err(()) } else { Ok(found) };
    }
    if wanted.is_bigint() { Err(()) } else { Ok(position(elements, direction, |element| element == wanted)) }
}

/// [`scan`] for a range of an array-like. It takes from `range` what it has ruled out, and leaves the rest to be
/// searched one property at a time.
#[inline]
fn scan_flat(
    vm: &mut Vm,
    array: ArrayLike,
    range: &mut Range<u64>,
    wanted: Value,
    direction: Direction,
) -> JsResult<Option<u64>> {
    while let Some(elements) = array.flat(vm).filter(|_| !range.is_empty()) {
        let count = (range.end - range.start).min(Vm::PIECE_LENGTH as u64);
        let start = if direction == Direction::Forward { range.start } else { range.end - count };
        match scan(&elements[start as usize..][..count as usize], wanted, direction) {
            Ok(Some(offset)) => return Ok(Some(start + offset as u64)),
            Ok(None) => direction.skip(range, count),
            Err(()) => break,
        }
        vm.poll_interrupts()?;
    }
    Ok(None)
}

pub fn index_of(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<Value> {
    let (array, wanted) = (ArrayLike::of(vm, args.this())?, args.get(0));
    let mut range = search_range(vm, args, array.length, direction)?;
    if let Some(found) = scan_flat(vm, array, &mut range, wanted, direction)? {
        return Ok(found.into());
    }
    while let Some((index, element)) = array.next_element(vm, &mut range, direction)? {
        if operators::strict_equals(vm, element, wanted) {
            return Ok(index.into());
        }
        vm.poll_interrupts()?;
    }
    Ok(NOT_FOUND)
}

/// [`scan`] for the whole of a value that is a flat array, and short enough to be searched with no poll.
#[inline(always)]
fn scan_array(vm: &Vm, array: Value, wanted: Value, start: usize) -> Result<Option<usize>, ()> {
    let array = array.as_array().filter(|array| array.inherits_no_elements(vm));
    let elements = array.and_then(|array| array.flat_elements(vm)).filter(|all| all.len() <= MAX_QUERIED_LENGTH);
    let rest = elements.ok_or(())?.get(start..).unwrap_or_default();
    Ok(scan(rest, wanted, Direction::Forward)?.map(|offset| start + offset))
}

pub extern "C" fn index_of_query(vm: &mut Vm, array: Value, wanted: Value, start: Value) -> Value {
    let Some(start @ 0..) = start.defined().map_or(Some(0), Value::as_int32) else { return Value::HOLE };
    if let Some(string) = wanted.as_string() {
        string.flat(vm);
    }
    scan_array(vm, array, wanted, start as usize).map_or(Value::HOLE, |found| found.map_or(NOT_FOUND, Value::from))
}

pub extern "C" fn includes_query(vm: &mut Vm, array: Value, wanted: Value, start: Value) -> Value {
    let index = if is_included_as_found(wanted) { index_of_query(vm, array, wanted, start) } else { Value::HOLE };
    index.present().map_or(Value::HOLE, |index| (index != NOT_FOUND).into())
}

/// Whether `includes` agrees with `indexOf` on a value, as it does unless that is NaN or could be read from a hole.
#[inline(always)]
fn is_included_as_found(wanted: Value) -> bool {
    !wanted.is_undefined() && !wanted.as_number().is_some_and(f64::is_nan)
}

pub fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, wanted) = (ArrayLike::of(vm, args.this())?, args.get(0));
    let mut range = search_range(vm, args, array.length, Direction::Forward)?;
    let matches_holes = wanted.is_undefined();
    if is_included_as_found(wanted) && scan_flat(vm, array, &mut range, wanted, Direction::Forward)?.is_some() {
        return Ok(Value::TRUE);
    }
    while let Some(index) = if matches_holes { range.next() } else { array.next_index(&mut range, Direction::Forward) }
    {
        let element = array.get(vm, index)?;
        if operators::same_value_zero(vm, element, wanted) {
            return Ok(Value::TRUE);
        }
        vm.poll_interrupts()?;
    }
    Ok(Value::FALSE)
}
