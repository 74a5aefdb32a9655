//! Making typed arrays, and filling them from other arrays.

use std::ops::Range;

use minijs_heap::Gc;
use minijs_object::{
    Args, ArrayBuffer, ElementType, IteratorRecord, JsResult, Object, Throw, TypedArray, Value, Vm, Window,
};

use super::buffer::check_attached;
use super::to_size;
use crate::array::{ArrayLike, Mapper};

const INVALID_LENGTH: &str = "Invalid typed array length";
const OFFSET_OUT_OF_BOUNDS: &str = "offset is out of bounds";

#[inline(always)]
pub fn this_array(vm: &mut Vm, args: Args) -> JsResult<Gc<TypedArray>> {
    args.this().downcast().ok_or_else(|| vm.type_error("this is not a typed array."))
}

#[inline(always)]
pub fn check_in_bounds(vm: &mut Vm, args: Args, array: Gc<TypedArray>) -> JsResult<Gc<TypedArray>> {
    if array.is_out_of_bounds() { Err(vm.detached_buffer(args.path())) } else { Ok(array) }
}

/// ValidateTypedArray, on the receiver.
#[inline(always)]
pub fn this_valid_array(vm: &mut Vm, args: Args) -> JsResult<Gc<TypedArray>> {
    this_array(vm, args).and_then(|array| check_in_bounds(vm, args, array))
}

fn mixed_content(vm: &mut Vm) -> Throw {
    vm.type_error("Cannot mix BigInt and other types, use explicit conversions")
}

pub fn construct(vm: &mut Vm, args: Args, element_type: ElementType) -> JsResult<Value> {
    args.require_new(vm)?;
    let source = args.get(0);
    let length = (!source.is_object()).then(|| source.to_index(vm, INVALID_LENGTH)).transpose()?;
    let prototype = args.prototype_for_new(vm, element_type.prototype())?;
    if let Some(length) = length {
        return TypedArray::new(vm, prototype, element_type, length).map(Value::from);
    }
    if let Some(buffer) = source.downcast::<ArrayBuffer>() {
        let window = window_arguments(vm, args, element_type, buffer)?;
        return Ok(TypedArray::on_buffer(vm, prototype, element_type, buffer, window).into());
    }
    if let Some(source) = source.downcast::<TypedArray>() {
        check_in_bounds(vm, args, source)?;
        let array = TypedArray::new(vm, prototype, element_type, source.len() as u64)?;
        return copy_elements(vm, array, 0, source, 0..source.len()).map(|()| array.into());
    }
    let items = items_of(vm, source, true)?;
    let array = TypedArray::new(vm, prototype, element_type, items.length)?;
    store_all(vm, array, 0, items).map(|()| array.into())
}

/// The part of `buffer` that a constructor's offset and length ask for.
fn window_arguments(vm: &mut Vm, args: Args, element_type: ElementType, buffer: Gc<ArrayBuffer>) -> JsResult<Window> {
    let (size, name) = (element_type.size(), element_type.array_name());
    let offset = to_size(args.get(1).to_index(vm, "Start offset is too large")?);
    if !offset.is_multiple_of(size) {
        return Err(vm.range_error(format!("start offset of {name} should be a multiple of {size}")));
    }
    let length = args.get(2).defined().map(|length| length.to_index(vm, INVALID_LENGTH).map(to_size)).transpose()?;
    check_attached(vm, args, buffer)?;
    let Some(available) = buffer.byte_length().checked_sub(offset) else {
        return Err(vm.range_error(format!("Start offset {offset} is outside the bounds of the buffer")));
    };
    match length {
        Some(length) if length > available / size => Err(vm.range_error(format!("{INVALID_LENGTH}: {length}"))),
        Some(length) => Ok(Window::new(offset, Some(length * size))),
        None if buffer.max_length().is_some() => Ok(Window::new(offset, None)),
        None if available.is_multiple_of(size) => Ok(Window::new(offset, Some(available))),
        None => Err(vm.range_error(format!("byte length of {name} should be a multiple of {size}"))),
    }
}

/// An array of an iterable's items, or else the array-like itself. `is_used_at_once` promises that no code runs before
/// the items are converted, so that an array of numbers need not be copied.
fn items_of(vm: &mut Vm, source: Value, is_used_at_once: bool) -> JsResult<ArrayLike> {
    let holds_only_numbers = |array: Gc<Object>| {
        let kind = array.elements_kind();
        kind.is_dense() && !kind.may_hold_any() && array.is_pristine_array(vm) && array.inherits_no_elements(vm)
    };
    if is_used_at_once && source.as_array().is_some_and(holds_only_numbers) {
        return ArrayLike::of(vm, source);
    }
    let Some(method) = source.get_method(vm, vm.symbols.iterator)? else { return ArrayLike::of(vm, source) };
    let (iterator, list) = (IteratorRecord::from_method(vm, source, method)?, vm.new_array());
    iterator.for_each(vm, |vm, item| list.push(vm, item))?;
    ArrayLike::of(vm, list.into())
}

fn store_all(vm: &mut Vm, array: Gc<TypedArray>, offset: usize, items: ArrayLike) -> JsResult<()> {
    (0..items.length).try_for_each(|index| {
        vm.poll_interrupts()?;
        let item = items.get(vm, index)?;
        array.set_element(vm, offset + index as usize, item)
    })
}

/// Copies a range of `source` to `offset` on, converting as assignment would. The two may share a buffer.
fn copy_elements(
    vm: &mut Vm,
    target: Gc<TypedArray>,
    offset: usize,
    source: Gc<TypedArray>,
    range: Range<usize>,
) -> JsResult<()> {
    let (to, from) = (target.element_type(), source.element_type());
    if to.is_bigint() != from.is_bigint() {
        return Err(mixed_content(vm));
    }
    let wraps_alike = to.size() == from.size() && !to.is_float() && !from.is_float() && to != ElementType::Uint8Clamped;
    if to == from || wraps_alike {
        return copy_bits(vm, target, offset, source, range);
    }
    let may_overlap = source.existing_buffer().is_some() && source.existing_buffer() == target.existing_buffer();
    let source = if may_overlap { duplicate(vm, source)? } else { source };
    vm.in_pieces(0..range.len(), |vm, piece| {
        for position in piece {
            let bits = source.read(vm, range.start + position).expect("the range is within the source");
            target.write(vm, offset + position, to.encode_number(from.decode_number(bits)));
        }
        Ok(())
    })
}

/// [`TypedArray::copy_from`], serving interrupts.
#[inline]
pub fn copy_bits(
    vm: &mut Vm,
    target: Gc<TypedArray>,
    offset: usize,
    source: Gc<TypedArray>,
    range: Range<usize>,
) -> JsResult<()> {
    let place = |array: Gc<TypedArray>, index| array.window().offset() + index * array.element_type().size();
    // If the two overlap, no piece may overwrite one that has yet to be read.
    let backwards = place(target, offset) > place(source, range.start);
    vm.in_pieces_from(range.len(), backwards, |vm, Range { start, end }| {
        target.copy_from(vm, offset + start, &source, range.start + start..range.start + end);
    })
}

/// A copy with the same element type, and no regard for species.
pub fn duplicate(vm: &mut Vm, source: Gc<TypedArray>) -> JsResult<Gc<TypedArray>> {
    let copy = TypedArray::zeroed(vm, source.element_type(), source.len())?;
    copy_bits(vm, copy, 0, source, 0..source.len()).map(|()| copy)
}

pub fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = this_array(vm, args)?;
    let offset = args.get(1).to_integer(vm)?;
    if offset < 0.0 {
        return Err(vm.range_error(OFFSET_OUT_OF_BOUNDS));
    }
    let (offset, capacity) = (offset as usize, check_in_bounds(vm, args, target)?.len());
    let check_fits = |vm: &mut Vm, length: usize| {
        if offset.saturating_add(length) > capacity { Err(vm.range_error(OFFSET_OUT_OF_BOUNDS)) } else { Ok(()) }
    };
    if let Some(source) = args.get(0).downcast::<TypedArray>() {
        let length = check_in_bounds(vm, args, source)?.len();
        if target.element_type().is_bigint() == source.element_type().is_bigint() {
            check_fits(vm, length)?;
        }
        copy_elements(vm, target, offset, source, 0..length)?;
    } else {
        let items = ArrayLike::of(vm, args.get(0))?;
        check_fits(vm, to_size(items.length))?;
        store_all(vm, target, offset, items)?;
    }
    Ok(Value::UNDEFINED)
}

/// TypedArrayCreateFromCtor. A lone argument is a length, which the result must reach.
fn create(vm: &mut Vm, args: Args, constructor: Gc<Object>, arguments: &[Value]) -> JsResult<Gc<TypedArray>> {
    let made = vm.construct(constructor, arguments)?;
    let array = made.downcast().ok_or_else(|| vm.type_error("The constructor did not make a typed array"))?;
    check_in_bounds(vm, args, array)?;
    if matches!(arguments, [length] if length.as_number() > Some(array.len() as f64)) {
        return Err(vm.type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

/// TypedArraySpeciesCreate.
pub fn create_of_species(
    vm: &mut Vm,
    args: Args,
    original: Gc<TypedArray>,
    arguments: &[Value],
) -> JsResult<Gc<TypedArray>> {
    if let [length] = *arguments
        && let Some(length @ 0..) = length.as_int32()
        && super::typed_methods::has_default_species(vm, original)
    {
        let prototype = vm.intrinsic(original.element_type().prototype());
        return TypedArray::new(vm, prototype, original.element_type(), length as u64);
    }
    let constructor = original.object().species_constructor(vm, original.element_type().constructor())?;
    let array = create(vm, args, constructor, arguments)?;
    if array.element_type().is_bigint() == original.element_type().is_bigint() {
        Ok(array)
    } else {
        Err(mixed_content(vm))
    }
}

pub fn of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let constructor = args.this().require_constructor(vm)?;
    let array = create(vm, args, constructor, &[args.len().into()])?;
    args.all().iter().enumerate().try_for_each(|(index, &item)| array.set_element(vm, index, item))?;
    Ok(array.into())
}

pub fn from(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let constructor = args.this().require_constructor(vm)?;
    let mapper = Mapper::from_arguments(vm, args)?;
    let is_built_in =
        ElementType::ALL.iter().any(|element_type| vm.is_intrinsic(args.this(), element_type.constructor()));
    let items = items_of(vm, args.get(0), is_built_in && mapper.is_identity())?;
    let array = create(vm, args, constructor, &[items.length.into()])?;
    for index in 0..items.length {
        let item = items.get(vm, index)?;
        vm.poll_interrupts()?;
        let item = mapper.apply(vm, item, index)?;
        array.set_element(vm, index as usize, item)?;
    }
    Ok(array.into())
}
