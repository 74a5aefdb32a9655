//! `JSON`, with raw JSON objects.

mod circle;
mod parse;
mod quote;
mod revive;
mod stringify;

use minijs_object::definition::{intrinsic, method, to_string_tag};
use minijs_object::{
    Args, Attributes, Definition, Gc, Intrinsic, JsResult, JsString, Native, Object, Value, Vm, payload,
};

pub(crate) static DEFINITIONS: &[&Definition] = &[&JSON, &PARSE];

/// An intrinsic of its own, since JSON modules need it whatever a program has done to `JSON`.
static PARSE: Definition = Definition::function(Intrinsic::JsonParse, &Native::function("JSON.parse", 2, parse));

static JSON: Definition = Definition::object(Intrinsic::Json).members(&[
    intrinsic("parse", Intrinsic::JsonParse),
    method("JSON.stringify", 3, stringify::stringify),
    method("JSON.rawJSON", 1, raw_json),
    method("JSON.isRawJSON", 1, |_, args| Ok(args.get(0).payload::<RawJson>().is_some().into())),
    to_string_tag("JSON"),
]);

/// Text that `stringify` copies as it is.
struct RawJson {
    text: Gc<JsString>,
}

payload!(RawJson, "Object", { text });

/// The value of a JSON text.
pub fn parse_json(vm: &mut Vm, text: Gc<JsString>) -> JsResult<Value> {
    parse::parse(vm, text, None)
}

/// `JSON.stringify(value)`, whatever scripts have done to that property.
pub fn stringify_json(vm: &mut Vm, value: Value) -> JsResult<Value> {
    stringify::stringify(vm, Args::new(&[Value::UNDEFINED, Value::UNDEFINED, value], Value::UNDEFINED))
}

fn parse(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_js_string(vm)?;
    if args.get(1).is_callable() { revive::parse_and_revive(vm, text, args.get(1)) } else { parse_json(vm, text) }
}

/// The object that holds the outermost value for a reviver or replacer.
fn root_holder(vm: &mut Vm, value: Value) -> Gc<Object> {
    let holder = vm.new_object();
    holder.add(vm, vm.names.empty, value, Attributes::DEFAULT);
    holder
}

fn raw_json(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_js_string(vm)?;
    let flat = text.try_flat(vm)?;
    let ends = [0, text.len().saturating_sub(1)].map(|index| flat.chars().get(index));
    if ends.into_iter().any(|unit| unit.is_none_or(parse::is_white_space)) || parse_json(vm, text)?.is_object() {
        return Err(vm.syntax_error("Invalid value for JSON.rawJSON"));
    }
    let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
    let raw = vm.new_payload(prototype, RawJson { text }).object();
    raw.replace_prototype(vm, None);
    let key = vm.key("rawJSON");
    raw.add(vm, key, text.into(), Attributes::ENUMERABLE);
    raw.prevent_extensions(vm)?;
    Ok(raw.into())
}
