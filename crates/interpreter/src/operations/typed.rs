//! The typed array accesses that need no conversion and no allocation.

use minijs_heap::Gc;
use minijs_object::{ElementType, Object, TypedArray, Value};

/// The data of a typed array of fixed length in which `index` is in bounds.
#[inline(always)]
fn data_for(object: Gc<Object>, index: usize) -> Option<(ElementType, *mut u8)> {
    let array = object.downcast::<TypedArray>()?;
    (index < array.direct_len()).then(|| (array.element_type(), array.data()))
}

/// An element that is a float, or an int32.
#[inline(always)]
pub(super) fn try_load(object: Gc<Object>, index: usize) -> Option<Value> {
    let (element_type, data) = data_for(object, index)?;
    // SAFETY: the index is in bounds, and the data is aligned for its elements.
    unsafe {
        Some(match element_type {
            ElementType::Int8 => Value::int32((*data.cast::<i8>().add(index)).into()),
            ElementType::Uint8 | ElementType::Uint8Clamped => Value::int32((*data.add(index)).into()),
            ElementType::Int16 => Value::int32((*data.cast::<i16>().add(index)).into()),
            ElementType::Uint16 => Value::int32((*data.cast::<u16>().add(index)).into()),
            ElementType::Int32 => Value::int32(*data.cast::<i32>().add(index)),
            ElementType::Uint32 => Value::int32((*data.cast::<u32>().add(index)).try_into().ok()?),
            ElementType::Float32 => Value::double((*data.cast::<f32>().add(index)).into()),
            ElementType::Float64 => Value::double(*data.cast::<f64>().add(index)),
            ElementType::Float16 | ElementType::BigInt64 | ElementType::BigUint64 => return None,
        })
    }
}

/// Stores an int32 in an array of integers, or any number in one of floats.
#[inline(always)]
pub(super) fn try_store(object: Gc<Object>, index: usize, value: Value) -> Option<()> {
    let (element_type, data) = data_for(object, index)?;
    // SAFETY: the index is in bounds, and the data is aligned for its elements.
    unsafe {
        match element_type {
            ElementType::Int8 | ElementType::Uint8 => *data.add(index) = value.as_int32()? as u8,
            ElementType::Uint8Clamped => *data.add(index) = value.as_int32()?.clamp(0, 255) as u8,
            ElementType::Int16 | ElementType::Uint16 => *data.cast::<u16>().add(index) = value.as_int32()? as u16,
            ElementType::Int32 | ElementType::Uint32 => *data.cast::<i32>().add(index) = value.as_int32()?,
            ElementType::Float32 => *data.cast::<f32>().add(index) = value.as_number()? as f32,
            ElementType::Float64 => *data.cast::<f64>().add(index) = value.as_number()?,
            ElementType::Float16 | ElementType::BigInt64 | ElementType::BigUint64 => return None,
        }
    }
    Some(())
}
