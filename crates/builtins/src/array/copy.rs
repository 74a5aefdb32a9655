//! The methods that make a new array out of the elements of others.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{Args, JsResult, Object, Pristine, Value, Vm};

use super::access::{check_length, define_element};
use super::construct::Output;
use super::mutate::{reverse_dense, splice_range};
use super::visit::Visit;
use super::{ArrayLike, Direction};

/// Defines the elements that are present in a range of `source` on `output`, from `start` on.
pub fn copy_present(vm: &mut Vm, source: ArrayLike, mut range: Range<u64>, output: Output, start: u64) -> JsResult<()> {
    let is_next = output.is_fresh && u64::from(output.object.array_length()) == start;
    if is_next
        && source.flat(vm).is_some()
        && output.object.extend_dense_from(vm, &source.object, range.start as usize..range.end as usize)?
    {
        return Ok(());
    }
    let first = range.start;
    while let Some((index, element)) = source.next_element(vm, &mut range, Direction::Forward)? {
        define_element(vm, output.object, start + (index - first), element)?;
    }
    Ok(())
}

/// Appends a range of `source` to a fresh array, with `undefined` for what is absent.
fn append_without_holes(vm: &mut Vm, source: ArrayLike, range: Range<u64>, array: Gc<Object>) -> JsResult<()> {
    let kind = source.object.elements_kind();
    let is_packed = kind.is_dense() && !kind.is_holey() && source.flat(vm).is_some();
    if is_packed && array.extend_dense_from(vm, &source.object, range.start as usize..range.end as usize)? {
        return Ok(());
    }
    append_each(vm, source, range, array)
}

fn append_each(vm: &mut Vm, source: ArrayLike, indices: impl Iterator<Item = u64>, array: Gc<Object>) -> JsResult<()> {
    for index in indices {
        let element = source.get(vm, index)?;
        array.push(vm, element)?;
        vm.poll_interrupts()?;
    }
    Ok(())
}

/// An empty array that is going to hold `length` elements.
pub fn new_filled_array(vm: &mut Vm, length: u64) -> JsResult<Gc<Object>> {
    if length > Object::MAX_DENSE_LENGTH as u64 {
        return Err(vm.invalid_array_length());
    }
    vm.new_array_with_capacity(length as usize)
}

pub fn copy_without_holes(vm: &mut Vm, source: ArrayLike) -> JsResult<Gc<Object>> {
    if source.is_dense(vm) && !source.object.elements_kind().is_holey() {
        return vm.copy_dense_range(source.object, 0..source.length as usize);
    }
    let array = new_filled_array(vm, source.length)?;
    append_without_holes(vm, source, 0..source.length, array).map(|()| array)
}

/// The indices between two arguments that count from either end.
#[inline]
pub fn range_arguments(vm: &mut Vm, start: Value, end: Value, length: u64) -> JsResult<Range<u64>> {
    let start = start.to_relative_index(vm, length, 0)?;
    let end = end.to_relative_index(vm, length, length)?;
    Ok(start..end.max(start))
}

/// `slice` of a plain, dense array between indices that are integers or missing.
pub extern "C" fn slice_query(vm: &mut Vm, array: Value, start: Value, end: Value) -> Value {
    let source = array.as_array().filter(|array| array.is_plain_array(vm) && array.inherits_no_elements(vm));
    let Some((source, length)) = source.and_then(|source| Some((source, source.dense_length()?))) else {
        return Value::HOLE;
    };
    let index = |value: Value, missing: u32| match value.as_int32() {
        Some(index) if index < 0 => Some(length.saturating_add_signed(index)),
        Some(index) => Some(length.min(index as u32)),
        None => value.is_undefined().then_some(missing),
    };
    match (index(start, 0), index(end, length)) {
        (Some(start), Some(end)) if vm.is_known_pristine(Pristine::ArraySpecies) => {
            let copy = vm.copy_dense_range(source, start as usize..end.max(start) as usize);
            vm.answer_or_hole(copy.map(Value::from))
        }
        _ => Value::HOLE,
    }
}

pub fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = ArrayLike::of(vm, args.this())?;
    let range = range_arguments(vm, args.get(0), args.get(1), array.length)?;
    let count = range.end - range.start;
    let output = Output::of_species(vm, array, count)?;
    copy_present(vm, array, range, output, 0)?;
    output.finish(vm, count)
}

fn is_spreadable(vm: &mut Vm, item: Value) -> JsResult<bool> {
    let Some(object) = item.as_object() else { return Ok(false) };
    match object.get(vm, vm.symbols.is_concat_spreadable)?.defined() {
        Some(spreadable) => Ok(spreadable.to_boolean()),
        None => item.is_array(vm),
    }
}

/// `concat`, if the receiver is a plain and dense array, each argument is one too or is not spread, and the result is short.
#[inline(always)]
fn concat_few(vm: &mut Vm, args: Args) -> Option<Gc<Object>> {
    const MAX_LENGTH: usize = 2 * Object::MAX_INLINE_ELEMENTS;
    let first = args.this().as_array().filter(|array| array.is_plain_array(vm) && array.inherits_no_elements(vm))?;
    if !vm.is_pristine(Pristine::ArraySpecies)
        || !first.get_from_cache(vm, vm.symbols.is_concat_spreadable)?.is_undefined()
    {
        return None;
    }
    // The operands keep these alive.
    let mut values = smallvec::SmallVec::<[Value; MAX_LENGTH]>::new();
    for item in std::iter::once(&args.this()).chain(args.all()) {
        let part = match item.as_object() {
            Some(array) if array.is_plain_array(vm) => array.flat_elements(vm)?,
            Some(object)
                if !object.is_array() && object.get_from_cache(vm, vm.symbols.is_concat_spreadable)?.is_undefined() =>
            {
                std::slice::from_ref(item)
            }
            Some(_) => return None,
            None => std::slice::from_ref(item),
        };
        if values.len() + part.len() > MAX_LENGTH {
            return None;
        }
        values.extend(part.iter().copied());
    }
    Some(vm.array_from(&values))
}

pub fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(array) = concat_few(vm, args) {
        return Ok(array.into());
    }
    let object = args.this().to_object(vm)?;
    let output = Output::of_species(vm, ArrayLike { object, length: 0 }, 0)?;
    let items = || [object.value()].into_iter().chain(args.all().iter().copied());
    if output.is_fresh {
        let likely_size = |item: Value| item.as_array().map_or(1, |array| array.flat_length().unwrap_or(0) as usize);
        output.object.reserve_elements(vm, items().map(likely_size).sum::<usize>().min(Object::MAX_DENSE_LENGTH))?;
    }
    let mut length = 0;
    for item in items() {
        if is_spreadable(vm, item)? {
            let source = ArrayLike::of(vm, item)?;
            check_length(vm, length + source.length)?;
            copy_present(vm, source, 0..source.length, output, length)?;
            length += source.length;
        } else {
            check_length(vm, length + 1)?;
            define_element(vm, output.object, length, item)?;
            length += 1;
        }
    }
    output.finish(vm, length)
}

/// The result of `flat` or `flatMap`, as far as it has been filled.
struct Flattened {
    object: Gc<Object>,
    length: u64,
}

impl Flattened {
    fn add_all(&mut self, vm: &mut Vm, source: ArrayLike, depth: f64, mapper: Option<Visit>) -> JsResult<()> {
        vm.check_stack()?;
        let mut indices = 0..source.length;
        while let Some((index, element)) = source.next_element(vm, &mut indices, Direction::Forward)? {
            let element = mapper.map_or(Ok(element), |mapper| mapper.call(vm, index, element))?;
            if depth > 0.0 && element.is_array(vm)? {
                let inner = ArrayLike::of(vm, element)?;
                self.add_all(vm, inner, depth - 1.0, None)?;
            } else {
                define_element(vm, self.object, self.length, element)?;
                self.length += 1;
            }
        }
        Ok(())
    }
}

fn flatten(vm: &mut Vm, source: ArrayLike, depth: f64, mapper: Option<Visit>) -> JsResult<Value> {
    let object = Output::of_species(vm, source, 0)?.object;
    Flattened { object, length: 0 }.add_all(vm, source, depth, mapper)?;
    Ok(object.into())
}

pub fn flat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = ArrayLike::of(vm, args.this())?;
    let depth = args.get(0).defined().map_or(Ok(1.0), |depth| depth.to_integer(vm))?;
    flatten(vm, source, depth, None)
}

pub fn flat_map(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mapper = Visit::of_receiver(vm, args)?;
    flatten(vm, mapper.array, 1.0, Some(mapper))
}

pub fn to_reversed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = ArrayLike::of(vm, args.this())?;
    if source.flat(vm).is_some() {
        let array = copy_without_holes(vm, source)?;
        return reverse_dense(vm, array).map(|()| array.into());
    }
    let array = new_filled_array(vm, source.length)?;
    append_each(vm, source, (0..source.length).rev(), array)?;
    Ok(array.into())
}

/// A copy of `source` with `items` in place of a range of its elements.
fn replace_range(vm: &mut Vm, source: ArrayLike, range: Range<u64>, items: &[Value]) -> JsResult<Value> {
    let length = source.length - (range.end - range.start) + items.len() as u64;
    check_length(vm, length)?;
    let array = new_filled_array(vm, length)?;
    append_without_holes(vm, source, 0..range.start, array)?;
    items.iter().try_for_each(|&item| array.push(vm, item))?;
    append_without_holes(vm, source, range.end..source.length, array)?;
    Ok(array.into())
}

pub fn to_spliced(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = ArrayLike::of(vm, args.this())?;
    let range = splice_range(vm, args, source.length)?;
    replace_range(vm, source, range, args.rest(2))
}

pub fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let source = ArrayLike::of(vm, args.this())?;
    let relative = args.get(0).to_integer(vm)?;
    let Some(index) =
        super::search::index_from_either_end(relative, source.length).filter(|&index| index < source.length)
    else {
        return Err(vm.range_error(format!("Invalid index : {}", args.get(0).describe())));
    };
    if source.is_dense(vm) {
        let copy = copy_without_holes(vm, source)?;
        copy.overwrite_dense(vm, index as u32, args.get(1));
        return Ok(copy.into());
    }
    replace_range(vm, source, index..index + 1, &[args.get(1)])
}
