//! `WebAssembly.Global`.

use minijs_object::definition::{accessor, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm};

use super::arguments::{Dictionary, type_error, value_or_default, value_type};
use super::{ATTRIBUTE, operation};
use crate::store::global::Global;
use crate::store::values::{Bits, NO_JS_VALUE};
use crate::types::TypeList;

pub static GLOBAL: Definition = Definition::class(
    Intrinsic::WasmGlobal,
    Intrinsic::WasmGlobalPrototype,
    &Native::constructor("WebAssembly.Global", 1, construct),
)
.members(&[
    operation("WebAssembly.Global.prototype.valueOf", 0, get),
    accessor("WebAssembly.Global.prototype.value", get, set).with(ATTRIBUTE),
    to_string_tag("WebAssembly.Global"),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmGlobalPrototype)?;
    let descriptor = Dictionary::at(vm, args, 0)?;
    let is_mutable = descriptor.get(vm, "mutable")?.is_some_and(Value::to_boolean);
    let ty = descriptor.required(vm, "value")?;
    let ty = TypeList::default().value(value_type(vm, args, ty)?);
    if !ty.has_js_values() {
        return Err(type_error(vm, args, NO_JS_VALUE));
    }
    let value = value_or_default(vm, args, args.get(1).defined(), ty)?;
    let global = Global::new(vm, ty, is_mutable, value);
    Ok(vm.new_payload(prototype, global).into())
}

fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let global = args.this_payload::<Global>(vm)?;
    global.get().to_js(vm, global.ty)
}

fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let global = args.this_payload::<Global>(vm)?;
    if !global.is_mutable {
        return Err(type_error(vm, args, "The global is immutable"));
    }
    global.set(Bits::from_js(vm, args.get(0), global.ty)?);
    Ok(Value::UNDEFINED)
}
