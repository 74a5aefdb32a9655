//! Values of any type, and their conversion to and from JavaScript's.

use minijs_heap::{Gc, Header};
use minijs_object::{BigInt, JsResult, Value, Vm};

use super::aggregate::type_of_aggregate;
use super::function::Function;
use crate::types::{HeapType, RefType, ValType};

/// A value, whose type is known from elsewhere. The collector sees one on the stack, but not one in Rust's heap.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bits(pub u128);

impl From<u64> for Bits {
    fn from(word: u64) -> Self {
        Self(word.into())
    }
}

impl From<Value> for Bits {
    fn from(reference: Value) -> Self {
        reference.bits().into()
    }
}

impl Bits {
    pub fn word(self) -> u64 {
        self.0 as u64
    }

    /// Only for the bits of a reference.
    pub fn reference(self) -> Value {
        // SAFETY: validation and the conversions here give each place of a reference type a live value.
        unsafe { Value::from_bits(self.word()) }
    }

    /// # Safety
    /// A value of the type lies at the address.
    pub unsafe fn read(address: usize, ty: ValType) -> Self {
        let mut bytes = [0; 16];
        // SAFETY: by the caller's promise.
        unsafe { bytes.as_mut_ptr().copy_from(address as *const u8, ty.size()) };
        Self(u128::from_le_bytes(bytes))
    }

    /// # Safety
    /// The cell has a place for a value of the type at this offset.
    pub unsafe fn write(self, cell: Gc<Header>, offset: usize, ty: ValType) {
        // SAFETY: by the caller's promise.
        unsafe { ((cell.address() + offset) as *mut u8).copy_from(self.0.to_le_bytes().as_ptr(), ty.size()) };
        if ty.is_reference() {
            cell.barrier();
        }
    }

    /// ToJSValue.
    pub fn to_js(self, vm: &mut Vm, ty: ValType) -> JsResult<Value> {
        let word = self.word();
        Ok(match ty {
            _ if !ty.has_js_values() => return Err(vm.type_error(NO_JS_VALUE)),
            ValType::I64 => BigInt::from_i64(vm, word as i64).into(),
            ValType::F32 => number(f32::from_bits(word as u32).into()),
            ValType::F64 => number(f64::from_bits(word)),
            ValType::Ref(_) => self.reference(),
            _ => Value::int32(word as i32),
        })
    }

    /// ToWebAssemblyValue.
    pub fn from_js(vm: &mut Vm, value: Value, ty: ValType) -> JsResult<Self> {
        Ok(match ty {
            _ if !ty.has_js_values() => return Err(vm.type_error(NO_JS_VALUE)),
            ValType::I64 => value.to_bigint(vm)?.to_u64_wrapping().into(),
            ValType::F32 => u64::from((value.to_number(vm)? as f32).to_bits()).into(),
            ValType::F64 => value.to_number(vm)?.to_bits().into(),
            ValType::Ref(ty) => {
                let mismatch = || format!("{} is not of the WebAssembly type that is needed", value.describe());
                reference_from_js(value, ty).ok_or_else(|| vm.type_error(mismatch()))?.into()
            }
            _ => u64::from(value.to_uint32(vm)?).into(),
        })
    }
}

pub const NO_JS_VALUE: &str = "A v128 or an exnref cannot pass between JavaScript and WebAssembly";

/// Other NaNs would be taken for values of other types.
fn number(value: f64) -> Value {
    if value.is_nan() { Value::NAN } else { Value::number(value) }
}

pub fn i31(bits: u32) -> Value {
    Value::int32((bits as i32) << 1 >> 1)
}

/// A number becomes an int32 exactly if it is an `i31`, so that code tells one by its tag.
pub fn reference_from_js(value: Value, ty: RefType) -> Option<Value> {
    let value = match value.as_exact_int32() {
        Some(integer) if i31(integer as u32) == Value::int32(integer) => Value::int32(integer),
        Some(integer) => Value::double(integer.into()),
        None => value,
    };
    has_type(value, ty).then_some(value)
}

pub fn has_type(value: Value, ty: RefType) -> bool {
    if value.is_null() {
        return ty.is_nullable;
    }
    let own = match ty.heap.top() {
        HeapType::Func => Function::of(value).map(|function| HeapType::Defined(function.ty())),
        HeapType::Any if value.is_int32() => Some(HeapType::I31),
        HeapType::Any => Some(type_of_aggregate(value).map_or(HeapType::Any, HeapType::Defined)),
        top => Some(top),
    };
    own.is_some_and(|own| own.is_subtype_of(ty.heap))
}

/// Converts values in order, and then gives them all. Until the next allocation nothing else has to keep them.
pub fn all_from_js(vm: &mut Vm, types: &[ValType], value: impl Fn(usize) -> Value) -> JsResult<Vec<Bits>> {
    // A reference converts to the value that the caller keeps, or to a number.
    types.iter().enumerate().map(|(index, &ty)| Bits::from_js(vm, value(index), ty)).collect()
}
