//! The conversions of arguments that Web IDL and the JavaScript API define.

use minijs_object::{
    Args, ArrayBuffer, BigInt, DataView, Gc, Instance, JsResult, Payload, Throw, TypedArray, Value, Vm,
};

use crate::module::Limits;
use crate::store::values::Bits;
use crate::types::{HeapType, ValType};

pub fn type_error(vm: &mut Vm, args: Args, problem: &str) -> Throw {
    vm.type_error(format!("{}(): {problem}", args.path()))
}

pub fn range_error(vm: &mut Vm, args: Args, problem: &str) -> Throw {
    vm.range_error(format!("{}(): {problem}", args.path()))
}

pub fn required(vm: &mut Vm, args: Args, position: usize) -> JsResult<Value> {
    args.optional(position).ok_or_else(|| type_error(vm, args, &format!("Argument {position} is required")))
}

pub fn interface<T: Payload>(vm: &mut Vm, args: Args, position: usize) -> JsResult<Gc<Instance<T>>> {
    let mismatch = || format!("Argument {position} must be a {}", T::class().name);
    args.get(position).payload().ok_or_else(|| type_error(vm, args, &mismatch()))
}

/// A copy of the bytes of a buffer or a view.
pub fn bytes(vm: &mut Vm, args: Args) -> JsResult<Vec<u8>> {
    let source = args.get(0);
    if let Some(buffer) = source.downcast::<ArrayBuffer>() {
        Ok(buffer.bytes(vm).to_vec())
    } else if let Some(array) = source.downcast::<TypedArray>() {
        Ok(array.bytes(vm).to_vec())
    } else if let Some(view) = source.downcast::<DataView>() {
        Ok(view.buffer.bytes(vm)[view.range().unwrap_or_default()].to_vec())
    } else {
        Err(type_error(vm, args, "Argument 0 must be an ArrayBuffer or a view of one"))
    }
}

/// An argument that is read by the names of its members.
#[derive(Clone, Copy)]
pub struct Dictionary<'a> {
    value: Value,
    args: Args<'a>,
}

impl<'a> Dictionary<'a> {
    pub fn at(vm: &mut Vm, args: Args<'a>, position: usize) -> JsResult<Self> {
        let value = args.get(position);
        if !value.is_object() && !value.is_nullish() {
            return Err(type_error(vm, args, &format!("Argument {position} must be an object")));
        }
        Ok(Self { value, args })
    }

    pub fn get(self, vm: &mut Vm, name: &str) -> JsResult<Option<Value>> {
        let Some(object) = self.value.as_object() else { return Ok(None) };
        let key = vm.key(name);
        object.get(vm, key).map(Value::defined)
    }

    pub fn required(self, vm: &mut Vm, name: &str) -> JsResult<Value> {
        self.get(vm, name)?.ok_or_else(|| type_error(vm, self.args, &format!("The property '{name}' is required")))
    }

    /// Whether `address` asks for 64 bits.
    pub fn is_64(self, vm: &mut Vm) -> JsResult<bool> {
        match self.get(vm, "address")?.map(|name| name.to_rust_string(vm)).transpose()?.as_deref() {
            None | Some("i32") => Ok(false),
            Some("i64") => Ok(true),
            Some(_) => Err(type_error(vm, self.args, "The property 'address' must be 'i32' or 'i64'")),
        }
    }

    pub fn limits(self, vm: &mut Vm, is_64: bool) -> JsResult<Limits> {
        let initial = self.required(vm, "initial")?;
        let minimum = address_value(vm, self.args, initial, is_64)?;
        let maximum = self.get(vm, "maximum")?.map(|value| address_value(vm, self.args, value, is_64)).transpose()?;
        if maximum.is_some_and(|maximum| maximum < minimum) {
            return Err(range_error(vm, self.args, "The maximum is less than the initial size"));
        }
        Ok(Limits { is_64, minimum, maximum })
    }
}

/// AddressValueToU64. Without `is_64` it is an `[EnforceRange] unsigned long`.
pub fn address_value(vm: &mut Vm, args: Args, value: Value, is_64: bool) -> JsResult<u64> {
    let number = if is_64 {
        value.to_bigint(vm)?.to_i128().and_then(|number| u64::try_from(number).ok())
    } else {
        Some(value.to_number(vm)?.trunc())
            .filter(|number| (0.0..=u32::MAX.into()).contains(number))
            .map(|number| number as u64)
    };
    number.ok_or_else(|| type_error(vm, args, &format!("{} is not a valid size or index", value.describe())))
}

/// U64ToAddressValue.
pub fn size_to_js(vm: &mut Vm, size: u64, is_64: bool) -> Value {
    if is_64 { BigInt::from_u64(vm, size).into() } else { Value::number(size as f64) }
}

/// ToValueType.
pub fn value_type(vm: &mut Vm, args: Args, name: Value) -> JsResult<wasmparser::ValType> {
    use wasmparser::{RefType, ValType};
    Ok(match name.to_rust_string(vm)?.as_str() {
        "i32" => ValType::I32,
        "i64" => ValType::I64,
        "f32" => ValType::F32,
        "f64" => ValType::F64,
        "v128" => ValType::V128,
        "externref" => ValType::EXTERNREF,
        "anyfunc" => ValType::FUNCREF,
        "anyref" => ValType::Ref(RefType::ANYREF),
        "eqref" => ValType::Ref(RefType::EQREF),
        "structref" => ValType::Ref(RefType::STRUCTREF),
        "arrayref" => ValType::Ref(RefType::ARRAYREF),
        "i31ref" => ValType::Ref(RefType::I31REF),
        other => return Err(type_error(vm, args, &format!("'{other}' is not a WebAssembly type"))),
    })
}

/// The value that was given, or else the type's default.
pub fn value_or_default(vm: &mut Vm, args: Args, value: Option<Value>, ty: ValType) -> JsResult<Bits> {
    match (value, ty) {
        (Some(value), _) => Bits::from_js(vm, value, ty),
        (None, ValType::Ref(ty)) if ty.heap == HeapType::Extern => Ok(Value::UNDEFINED.into()),
        (None, ValType::Ref(ty)) if !ty.is_nullable => Err(type_error(vm, args, "The type has no default value")),
        (None, _) => Ok(ty.default_bits().into()),
    }
}
