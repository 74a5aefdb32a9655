//! The methods that add, remove and rearrange elements in place.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{Args, ElementsKind, JsResult, Object, Pristine, Value, Vm};

use super::access::{check_length, kind_for};
use super::construct::Output;
use super::copy::{copy_present, range_arguments};
use super::{ArrayLike, Direction};

/// The receiver, if it is a dense array whose holes stand for nothing.
#[inline(always)]
fn dense_receiver(vm: &Vm, args: Args) -> Option<Gc<Object>> {
    args.this().as_array().filter(|array| array.elements_kind().is_dense() && array.inherits_no_elements(vm))
}

pub fn push(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut items = args.all();
    if let Some(array) = dense_receiver(vm, args) {
        while let [item, later @ ..] = items
            && array.put_dense(vm, array.array_length(), *item)?
        {
            items = later;
        }
        if items.is_empty() {
            return Ok(array.array_length().into());
        }
    }
    let array = ArrayLike::of(vm, args.this())?;
    replace_range(vm, array, array.length..array.length, items).map(Value::from)
}

pub fn unshift(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    replace_range(vm, array, 0..0, args.all()).map(Value::from)
}

pub fn pop(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match dense_receiver(vm, args) {
        Some(array) => Ok(array.pop_dense(vm).map_or(Value::UNDEFINED, Value::or_undefined)),
        None => remove_end(vm, args, Direction::Backward),
    }
}

pub fn shift(vm: &mut Vm, args: Args) -> JsResult<Value> {
    match dense_receiver(vm, args) {
        Some(array) => Ok(array.shift_dense(vm).map_or(Value::UNDEFINED, Value::or_undefined)),
        None => remove_end(vm, args, Direction::Forward),
    }
}

/// Removes the element that comes first in `direction`.
#[inline(never)]
fn remove_end(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    let Some(index) = direction.take(&mut (0..array.length)) else {
        return array.set_length(vm, 0).map(|()| Value::UNDEFINED);
    };
    let element = array.get(vm, index)?;
    replace_range(vm, array, index..index + 1, &[]).map(|_| element)
}

/// Puts `items` in place of a range of elements, moving the later ones. Gives the new length.
fn replace_range(vm: &mut Vm, array: ArrayLike, range: Range<u64>, items: &[Value]) -> JsResult<u64> {
    let (removed, added) = (range.end - range.start, items.len() as u64);
    let length = array.length - removed + added;
    if array.is_dense(vm) && array.object.splice_dense(vm, range.start as usize, removed as usize, items)? {
        return Ok(length);
    }
    check_length(vm, length)?;
    if added < removed {
        array.move_elements(vm, range.end..array.length, range.start + added, Direction::Forward)?;
        array.delete_range(vm, length..array.length, Direction::Backward)?;
    } else if added > removed {
        array.move_elements(vm, range.end..array.length, range.start + added, Direction::Backward)?;
    }
    array.put_all(vm, range.start, items)?;
    array.set_length(vm, length).map(|()| length)
}

/// The indices that the arguments of `splice` or `toSpliced` ask to remove.
pub fn splice_range(vm: &mut Vm, args: Args, length: u64) -> JsResult<Range<u64>> {
    let start = args.get(0).to_relative_index(vm, length, 0)?;
    let count = match args.len() {
        0 => 0,
        1 => length - start,
        _ => (args.get(1).to_integer(vm)? as u64).min(length - start),
    };
    Ok(start..start + count)
}

pub fn splice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    let range = splice_range(vm, args, array.length)?;
    let (count, items) = (range.end - range.start, args.rest(2));
    check_length(vm, array.length - count + items.len() as u64)?;
    if array.is_dense(vm) && array.object.is_plain_array(vm) && vm.is_pristine(Pristine::ArraySpecies) {
        let removed = vm.copy_dense_range(array.object, range.start as usize..range.end as usize)?;
        return replace_range(vm, array, range, items).map(|_| removed.into());
    }
    let output = Output::of_species(vm, array, count)?;
    copy_present(vm, array, range.clone(), output, 0)?;
    let removed = output.finish(vm, count)?;
    replace_range(vm, array, range, items).map(|_| removed)
}

pub fn reverse_dense(vm: &mut Vm, array: Gc<Object>) -> JsResult<()> {
    let length = array.array_length() as usize;
    vm.in_pieces_from(length / 2, false, |vm, piece| {
        array.edit_dense(vm, ElementsKind::INT32, |values| {
            let (front, back) = values[piece.start..length - piece.start].split_at_mut(piece.len());
            front.iter_mut().zip(back.iter_mut().rev()).for_each(|(first, last)| std::mem::swap(first, last));
        });
    })
}

pub fn reverse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    if array.is_dense(vm) {
        return reverse_dense(vm, array.object).map(|()| array.value());
    }
    let mut indices = 0..array.length;
    while let (Some(lower), Some(upper)) = (indices.next(), indices.next_back()) {
        let (first, second) = (array.get_if_present(vm, lower)?, array.get_if_present(vm, upper)?);
        if first.is_some() || second.is_some() {
            array.put(vm, lower, second)?;
            array.put(vm, upper, first)?;
        } else {
            let gap = array.gap(&indices, Direction::Forward).min(array.gap(&indices, Direction::Backward));
            indices = indices.start + gap..indices.end - gap;
        }
    }
    Ok(array.value())
}

pub fn fill(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, value) = (ArrayLike::of(vm, args.this())?, args.get(0));
    let mut range = range_arguments(vm, args.get(1), args.get(2), array.length)?;
    // A long array starts sparse, and becomes dense part of the way through.
    while !array.is_dense(vm) {
        let Some(index) = range.next() else { return Ok(array.value()) };
        array.put(vm, index, Some(value))?;
    }
    let (start, end) = (range.start as usize, range.end as usize);
    vm.in_pieces_from(end - start, false, |vm, piece| {
        array.object.edit_dense(vm, kind_for(value), |elements| elements[start..][piece].fill(value));
    })?;
    Ok(array.value())
}

/// The indices that the arguments of `copyWithin` ask to copy, and where to.
pub fn copy_within_arguments(vm: &mut Vm, args: Args, length: u64) -> JsResult<(Range<u64>, u64)> {
    let to = args.get(0).to_relative_index(vm, length, 0)?;
    let from = range_arguments(vm, args.get(1), args.get(2), length)?;
    Ok((from.start..from.end.min(from.start + (length - to)), to))
}

pub fn copy_within(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    let (from, to) = copy_within_arguments(vm, args, array.length)?;
    if array.is_dense(vm) {
        array.object.copy_dense_within(vm, from.start as usize..from.end as usize, to as usize)?;
    } else {
        let direction = if from.start < to && to < from.end { Direction::Backward } else { Direction::Forward };
        array.move_elements(vm, from, to, direction)?;
    }
    Ok(array.value())
}
