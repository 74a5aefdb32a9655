//! `WebAssembly.Tag`, `WebAssembly.Exception` and `WebAssembly.JSTag`.

use minijs_object::definition::to_string_tag;
use minijs_object::{Args, Definition, ErrorKind, Intrinsic, JsResult, Native, Value, Vm, payload};

use super::arguments::{Dictionary, address_value, interface, range_error, required, type_error, value_type};
use super::{attribute, operation};
use crate::store::exception::{Exception, Tag, TagObject};
use crate::store::values::all_from_js;
use crate::types::TypeList;

/// As many as a function may have.
const MAX_PARAMETERS: usize = 1000;

pub static TAG: Definition = Definition::class(
    Intrinsic::WasmTag,
    Intrinsic::WasmTagPrototype,
    &Native::constructor("WebAssembly.Tag", 1, construct_tag),
)
.members(&[to_string_tag("WebAssembly.Tag")]);

pub static EXCEPTION: Definition = Definition::class(
    Intrinsic::WasmException,
    Intrinsic::WasmExceptionPrototype,
    &Native::constructor("WebAssembly.Exception", 2, construct_exception),
)
.members(&[
    operation("WebAssembly.Exception.prototype.getArg", 2, get_argument),
    operation("WebAssembly.Exception.prototype.is", 1, |vm, args| {
        Ok((args.this_payload::<Exception>(vm)?.tag == interface(vm, args, 0)?).into())
    }),
    attribute("WebAssembly.Exception.prototype.stack", |vm, args| {
        args.this_payload::<Exception>(vm)?.trace.map_or(Ok(Value::UNDEFINED), |error| error.get(vm, vm.names.stack))
    }),
    to_string_tag("WebAssembly.Exception"),
]);

/// A realm's one `JSTag`.
struct JsTag(TagObject);

payload!(JsTag, "JsTag", { 0 });

pub fn js_tag(vm: &mut Vm, _: Args) -> JsResult<Value> {
    let make = |vm: &mut Vm| {
        let prototype = vm.intrinsic(Intrinsic::WasmTagPrototype);
        JsTag(vm.new_payload(
            prototype,
            Tag { ty: TypeList::procedure(vec![wasmparser::ValType::EXTERNREF]), is_js_tag: true },
        ))
    };
    Ok(vm.realm().extension_with(vm, make).0.into())
}

/// The items of a Web IDL sequence.
fn sequence(vm: &mut Vm, args: Args, value: Value) -> JsResult<minijs_object::ValueList> {
    if value.is_object() {
        value.iterate_to_list(vm)
    } else {
        Err(type_error(vm, args, &format!("{} is not a list", value.describe())))
    }
}

fn construct_tag(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmTagPrototype)?;
    let names = Dictionary::at(vm, args, 0)?.required(vm, "parameters")?;
    let names = sequence(vm, args, names)?;
    if names.len() > MAX_PARAMETERS {
        return Err(type_error(vm, args, &format!("A tag has at most {MAX_PARAMETERS} parameters")));
    }
    let parameters = names.iter().map(|&name| value_type(vm, args, name)).collect::<JsResult<_>>()?;
    Ok(vm.new_payload(prototype, Tag { ty: TypeList::procedure(parameters), is_js_tag: false }).into())
}

fn construct_exception(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, Intrinsic::WasmExceptionPrototype)?;
    let tag = interface::<Tag>(vm, args, 0)?;
    let values = sequence(vm, args, args.get(1))?;
    let is_traced = Dictionary::at(vm, args, 2)?.get(vm, "traceStack")?.is_some_and(Value::to_boolean);
    if tag.is_js_tag {
        return Err(type_error(vm, args, "An exception cannot have the JSTag"));
    }
    if values.len() != tag.parameters().len() {
        return Err(type_error(vm, args, "The number of values is not that of the tag's parameters"));
    }
    let trace = is_traced.then(|| vm.new_error(ErrorKind::Error, ""));
    let payload = all_from_js(vm, tag.parameters(), |index| values[index])?.into();
    Ok(Exception { tag, payload, trace }.into_object(vm, |_| prototype))
}

fn get_argument(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let exception = args.this_payload::<Exception>(vm)?;
    let tag = interface::<Tag>(vm, args, 0)?;
    let index = required(vm, args, 1)?;
    let index = address_value(vm, args, index, false)? as usize;
    if exception.tag != tag {
        return Err(type_error(vm, args, "The exception has another tag"));
    }
    let value = exception.payload.get(index).ok_or_else(|| range_error(vm, args, "The exception has no such value"))?;
    value.to_js(vm, tag.parameters()[index])
}
