//! The methods of typed arrays that read, search, fill and copy them.
//!
//! A method works with the length that the array had when it began. If the array has shrunk since, the missing
//! elements read as `undefined`, and writes to them are dropped.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{Args, BuiltinId, JsResult, TypedArray, Value, Vm, Window, operators};

use super::typed_construct::{check_in_bounds, copy_bits, create_of_species, this_array, this_valid_array};
use crate::array::{
    ArrayLike, Conversion, Direction, NOT_FOUND, Visit, Yields, copy_within_arguments, element_at, find_element,
    index_from_either_end, join_elements, new_array_iterator, range_arguments, reduce_elements, search_range,
};

/// The receiver, and the same as an array-like of its present length.
#[inline(always)]
fn receiver(vm: &mut Vm, args: Args) -> JsResult<(Gc<TypedArray>, ArrayLike)> {
    let array = this_valid_array(vm, args)?;
    Ok((array, ArrayLike { object: array.object(), length: array.len() as u64 }))
}

/// The part of `range` that `array` still has.
fn clip(range: Range<u64>, array: Gc<TypedArray>) -> Range<usize> {
    (range.start as usize).min(array.len())..(range.end as usize).min(array.len())
}

pub extern "C" fn byte_length_query(_: &mut Vm, this: Value, _: Value, _: Value) -> Value {
    this.downcast::<TypedArray>().map_or(Value::HOLE, |array| array.byte_length().into())
}

pub fn byte_offset(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_array(vm, args)?;
    Ok(if array.is_out_of_bounds() { 0 } else { array.window().offset() }.into())
}

pub fn iterate(vm: &mut Vm, args: Args, yields: Yields) -> JsResult<Value> {
    this_valid_array(vm, args).map(|array| new_array_iterator(vm, array.object(), yields))
}

pub fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    receiver(vm, args).and_then(|(_, elements)| element_at(vm, elements, args.get(0)))
}

pub fn join(vm: &mut Vm, args: Args, separator: Value, conversion: Conversion) -> JsResult<Value> {
    receiver(vm, args).and_then(|(_, elements)| join_elements(vm, elements, separator, conversion))
}

pub fn find(vm: &mut Vm, args: Args, direction: Direction, wanted: bool) -> JsResult<(Value, Value)> {
    let (_, elements) = receiver(vm, args)?;
    Visit::new(vm, elements, args).and_then(|visit| find_element(vm, visit, direction, wanted))
}

/// Whether the callback's result for some element, as a boolean, is `wanted`.
pub fn any_gives(vm: &mut Vm, args: Args, wanted: bool) -> JsResult<bool> {
    Ok(find(vm, args, Direction::Forward, wanted)?.0 != NOT_FOUND)
}

/// Gives `each` every index, with its element and the callback's result.
#[inline(always)]
fn visit_all(
    vm: &mut Vm,
    visit: Visit,
    mut each: impl FnMut(&mut Vm, u64, Value, Value) -> JsResult<()>,
) -> JsResult<()> {
    (0..visit.array.length).try_for_each(|index| {
        let element = visit.array.get(vm, index)?;
        let result = visit.call(vm, index, element)?;
        each(vm, index, element, result)
    })
}

pub fn for_each(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (_, elements) = receiver(vm, args)?;
    let visit = Visit::new(vm, elements, args)?;
    visit_all(vm, visit, |_, _, _, _| Ok(())).map(|()| Value::UNDEFINED)
}

pub fn map(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let visit = Visit::new(vm, elements, args)?;
    let output = create_of_species(vm, args, array, &[elements.length.into()])?;
    visit_all(vm, visit, |vm, index, _, result| output.set_element(vm, index as usize, result))?;
    Ok(output.into())
}

pub fn filter(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let (visit, kept) = (Visit::new(vm, elements, args)?, vm.new_array());
    visit_all(vm, visit, |vm, _, element, result| if result.to_boolean() { kept.push(vm, element) } else { Ok(()) })?;
    let output = create_of_species(vm, args, array, &[kept.array_length().into()])?;
    for index in 0..kept.array_length() {
        output.set_element(vm, index as usize, kept.fast_element(index).unwrap_or_default())?;
        vm.poll_interrupts()?;
    }
    Ok(output.into())
}

pub fn reduce(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<Value> {
    let (_, elements) = receiver(vm, args)?;
    let mut indices = 0..elements.length;
    reduce_elements(vm, args, elements.value(), |vm| {
        direction.take(&mut indices).map(|index| Ok((index, elements.get(vm, index)?))).transpose()
    })
}

/// Where a range of `array` has an element that is strictly equal to `wanted`, or with `finds_nan` is NaN as it is.
fn search(
    vm: &mut Vm,
    array: Gc<TypedArray>,
    range: Range<u64>,
    wanted: Value,
    direction: Direction,
    finds_nan: bool,
) -> JsResult<Option<usize>> {
    let (element_type, mut range) = (array.element_type(), clip(range, array));
    let Some(bits) = element_type.encode_quickly(wanted).map(|bits| bits & element_type.mask()) else {
        return Ok(None);
    };
    let stored = element_type.decode(vm, bits);
    let is_nan = wanted.as_number().is_some_and(f64::is_nan);
    if !operators::same_value_zero(vm, stored, wanted) || (is_nan && !finds_nan) {
        return Ok(None);
    }
    // Zero and NaN each have more than one encoding.
    let (is_float, number) = (element_type.is_float(), wanted.as_number());
    let matches = |element: &[u8]| match element_type.read(element) {
        found if is_float && is_nan => element_type.decode_number(found).is_nan(),
        found if is_float => Some(element_type.decode_number(found)) == number,
        found => found == bits,
    };
    let size = element_type.size();
    loop {
        let count = range.len().min(Vm::PIECE_LENGTH);
        let start = if direction == Direction::Forward { range.start } else { range.end - count };
        let bytes = &array.bytes(vm)[start * size..(start + count) * size];
        let position = match (size, direction) {
            (1, Direction::Forward) => memchr::memchr(bits as u8, bytes),
            (1, Direction::Backward) => memchr::memrchr(bits as u8, bytes),
            (_, Direction::Forward) => bytes.chunks_exact(size).position(matches),
            (_, Direction::Backward) => bytes.chunks_exact(size).rposition(matches),
        };
        if position.is_some() || count == range.len() {
            return Ok(position.map(|position| start + position));
        }
        range = if direction == Direction::Forward { start + count..range.end } else { range.start..start };
        vm.poll_interrupts()?;
    }
}

pub fn index_of(vm: &mut Vm, args: Args, direction: Direction) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let range = search_range(vm, args, elements.length, direction)?;
    Ok(search(vm, array, range, args.get(0), direction, false)?.map_or(NOT_FOUND, Value::from))
}

pub fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let range = search_range(vm, args, elements.length, Direction::Forward)?;
    if args.get(0).is_undefined() {
        return Ok((!range.is_empty() && range.end > array.len() as u64).into());
    }
    Ok(search(vm, array, range, args.get(0), Direction::Forward, true)?.is_some().into())
}

pub fn fill(vm: &mut Vm, args: Args) -> JsResult<Value> {
    fn fill_as<T: bytemuck::Pod>(bytes: &mut [u8], element: T) {
        bytemuck::cast_slice_mut(bytes).fill(element);
    }
    let (array, elements) = receiver(vm, args)?;
    let bits = array.element_type().encode(vm, args.get(0))?;
    let range = range_arguments(vm, args.get(1), args.get(2), elements.length)?;
    let (range, size) = (clip(range, check_in_bounds(vm, args, array)?), array.element_type().size());
    vm.in_pieces(range, |vm, piece| {
        let bytes = &mut array.bytes_mut(vm)[piece.start * size..piece.end * size];
        match size {
            1 => bytes.fill(bits as u8),
            2 => fill_as(bytes, bits as u16),
            4 => fill_as(bytes, bits as u32),
            _ => fill_as(bytes, bits),
        }
        Ok(())
    })?;
    Ok(args.this())
}

pub fn copy_within(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let (from, to) = copy_within_arguments(vm, args, elements.length)?;
    if !from.is_empty() {
        check_in_bounds(vm, args, array)?;
        let (to, from) = (clip(to..to + (from.end - from.start), array), clip(from, array));
        copy_bits(vm, array, to.start, array, from.start..from.start + from.len().min(to.len()))?;
    }
    Ok(args.this())
}

pub fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let range = range_arguments(vm, args.get(0), args.get(1), elements.length)?;
    let output = create_of_species(vm, args, array, &[(range.end - range.start).into()])?;
    if range.is_empty() {
        return Ok(output.into());
    }
    let range = clip(range, check_in_bounds(vm, args, array)?);
    let is_same_type = output.element_type() == array.element_type();
    if is_same_type && (array.existing_buffer().is_none() || output.existing_buffer() != array.existing_buffer()) {
        copy_bits(vm, output, 0, array, range)?;
        return Ok(output.into());
    }
    // A species may make a view of the same buffer, which then sees the copy go forwards one element at a time.
    for (position, index) in range.enumerate() {
        vm.poll_interrupts()?;
        match array.read(vm, index) {
            Some(bits) if is_same_type => output.write(vm, position, bits),
            _ => elements.get(vm, index as u64).and_then(|element| output.set_element(vm, position, element))?,
        }
    }
    Ok(output.into())
}

pub fn subarray(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_array(vm, args)?;
    let range = range_arguments(vm, args.get(0), args.get(1), array.len() as u64)?;
    let offset = array.window().offset() as u64 + range.start * array.element_type().size() as u64;
    if array.is_direct() && !array.is_out_of_bounds() && has_default_species(vm, array) {
        let (element_type, buffer) = (array.element_type(), array.buffer(vm));
        let window = Window::new(offset as usize, Some((range.end - range.start) as usize * element_type.size()));
        let prototype = vm.intrinsic(element_type.prototype());
        return Ok(TypedArray::on_buffer(vm, prototype, element_type, buffer, window).into());
    }
    let arguments = [array.buffer(vm).into(), offset.into(), (range.end - range.start).into()];
    let tracks_length = array.window().tracks_length() && args.get(1).is_undefined();
    create_of_species(vm, args, array, if tracks_length { &arguments[..2] } else { &arguments }).map(Value::from)
}

/// Whether asking an array for its species would run no JavaScript, and find the running realm's own constructor.
pub(super) fn has_default_species(vm: &mut Vm, array: Gc<TypedArray>) -> bool {
    let constructor = vm.intrinsic(array.element_type().constructor());
    let shape = array.object().shape();
    let found =
        shape.prototype().filter(|_| shape.count() == 0).and_then(|it| it.get_quietly(vm, vm.names.constructor));
    let species = || constructor.find_quietly(vm, vm.symbols.species)??.as_accessor()?.getter.as_object()?.builtin_id();
    found == Some(constructor.into()) && species() == Some(BuiltinId::Species)
}

pub fn with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, elements) = receiver(vm, args)?;
    let (element_type, length) = (array.element_type(), array.len());
    let index = index_from_either_end(args.get(0).to_integer(vm)?, elements.length);
    let bits = element_type.encode(vm, args.get(1))?;
    let Some(index) = index.filter(|&index| index < array.len() as u64) else {
        return Err(vm.range_error("Invalid typed array index"));
    };
    let (copy, kept) = (TypedArray::zeroed(vm, element_type, length)?, length.min(array.len()));
    copy_bits(vm, copy, 0, array, 0..kept)?;
    vm.in_pieces(kept..length, |vm, mut piece| {
        piece.try_for_each(|missing| copy.set_element(vm, missing, Value::UNDEFINED))
    })?;
    copy.write(vm, index as usize, bits);
    Ok(copy.into())
}
