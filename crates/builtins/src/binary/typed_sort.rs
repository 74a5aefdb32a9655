//! Sorting and reversing typed arrays.

use bytemuck::{Pod, cast_slice_mut};
use minijs_heap::Gc;
use minijs_object::{Args, ElementType, JsResult, TypedArray, Value, Vm, float16};

use super::typed_construct::{duplicate, this_valid_array};
use crate::array::{comparator_argument, sort_by_comparator};

fn reverse_elements(vm: &mut Vm, array: Gc<TypedArray>) -> Value {
    let bytes = array.bytes_mut(vm);
    match array.element_type().size() {
        1 => bytes.reverse(),
        2 => cast_slice_mut::<_, u16>(bytes).reverse(),
        4 => cast_slice_mut::<_, u32>(bytes).reverse(),
        _ => cast_slice_mut::<_, u64>(bytes).reverse(),
    }
    array.into()
}

pub fn reverse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    this_valid_array(vm, args).map(|array| reverse_elements(vm, array))
}

pub fn to_reversed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_valid_array(vm, args)?;
    duplicate(vm, array).map(|copy| reverse_elements(vm, copy))
}

fn sort_integers<T: Pod + Ord>(bytes: &mut [u8]) {
    cast_slice_mut::<_, T>(bytes).sort_unstable();
}

/// Sorts floats as the signed integers of their size, with -0 before 0 and NaN last.
macro_rules! sort_floats {
    ($bytes:expr, $signed:ty, $infinity:expr) => {{
        let elements = cast_slice_mut::<_, $signed>($bytes);
        // Flipping a negative number's magnitude makes the orders agree, and flipping it again restores it.
        let flip = |bits: $signed| if bits < 0 { bits ^ <$signed>::MAX } else { bits };
        let is_nan = |bits: $signed| bits & <$signed>::MAX > $infinity as $signed;
        elements.iter_mut().for_each(|bits| *bits = if is_nan(*bits) { *bits & <$signed>::MAX } else { flip(*bits) });
        elements.sort_unstable();
        elements.iter_mut().for_each(|bits| *bits = flip(*bits));
    }};
}

fn sort_numerically(element_type: ElementType, bytes: &mut [u8]) {
    match element_type {
        ElementType::Int8 => sort_integers::<i8>(bytes),
        ElementType::Uint8 | ElementType::Uint8Clamped => sort_integers::<u8>(bytes),
        ElementType::Int16 => sort_integers::<i16>(bytes),
        ElementType::Uint16 => sort_integers::<u16>(bytes),
        ElementType::Int32 => sort_integers::<i32>(bytes),
        ElementType::Uint32 => sort_integers::<u32>(bytes),
        ElementType::BigInt64 => sort_integers::<i64>(bytes),
        ElementType::BigUint64 => sort_integers::<u64>(bytes),
        ElementType::Float16 => sort_floats!(bytes, i16, float16::to_bits(f64::INFINITY)),
        ElementType::Float32 => sort_floats!(bytes, i32, f32::INFINITY.to_bits()),
        ElementType::Float64 => sort_floats!(bytes, i64, f64::INFINITY.to_bits()),
    }
}

pub fn sort(vm: &mut Vm, args: Args, in_place: bool) -> JsResult<Value> {
    let comparator = comparator_argument(vm, args.get(0))?;
    let source = this_valid_array(vm, args)?;
    let array = if in_place { source } else { duplicate(vm, source)? };
    let Some(comparator) = comparator else {
        sort_numerically(array.element_type(), array.bytes_mut(vm));
        return Ok(array.into());
    };
    let elements = vm.new_array_with_capacity(array.len())?;
    for index in 0..array.len() {
        let element = array.get_element(vm, index).unwrap_or_default();
        elements.push(vm, element)?;
    }
    let elements = vm.root(elements);
    let mut sorted = elements.flat_elements(vm).unwrap_or_default().to_vec();
    sort_by_comparator(vm, &mut sorted, comparator)?;
    sorted.into_iter().enumerate().try_for_each(|(index, element)| array.set_element(vm, index, element))?;
    Ok(array.into())
}
