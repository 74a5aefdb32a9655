//! `Error` and its subclasses.

pub mod call_site;
pub mod stack;

use minijs_object::definition::{constant, method, text};
use minijs_object::{
    Args, Attributes, Definition, ErrorKind, Gc, Intrinsic, JsResult, JsString, Kind, Native, Object, PropertyKey,
    Value, Vm,
};

pub static ERROR: Definition = Definition::class(
    Intrinsic::Error,
    Intrinsic::ErrorPrototype,
    &Native::constructor("Error", 1, |vm, args| construct(vm, args, ErrorKind::Error)),
)
.statics(&[
    method("Error.captureStackTrace", 2, stack::capture),
    method("Error.isError", 1, |_, args| Ok((args.get(0).kind() == Some(Kind::Error)).into())),
    constant("stackTraceLimit", 10.0).with(Attributes::DEFAULT),
])
.members(&[text("name", "Error"), text("message", ""), method("Error.prototype.toString", 0, to_string)]);

macro_rules! subclasses {
    ($($definition:ident: $kind:ident, $name:literal, $length:literal;)*) => {$(
        pub static $definition: Definition = Definition::class(
            Intrinsic::$kind,
            ErrorKind::$kind.prototype(),
            &Native::constructor($name, $length, |vm, args| construct(vm, args, ErrorKind::$kind)),
        )
        .extends(Intrinsic::Error, Intrinsic::ErrorPrototype)
        .members(&[text("name", $name), text("message", "")]);
    )*};
}

subclasses! {
    AGGREGATE_ERROR: AggregateError, "AggregateError", 2;
    EVAL_ERROR: EvalError, "EvalError", 1;
    RANGE_ERROR: RangeError, "RangeError", 1;
    REFERENCE_ERROR: ReferenceError, "ReferenceError", 1;
    SUPPRESSED_ERROR: SuppressedError, "SuppressedError", 3;
    SYNTAX_ERROR: SyntaxError, "SyntaxError", 1;
    TYPE_ERROR: TypeError, "TypeError", 1;
    URI_ERROR: UriError, "URIError", 1;
}

fn construct(vm: &mut Vm, args: Args, kind: ErrorKind) -> JsResult<Value> {
    let message_position = match kind {
        ErrorKind::AggregateError => 1,
        ErrorKind::SuppressedError => 2,
        _ => 0,
    };
    let error = args.new_error(vm, kind.prototype(), message_position, kind != ErrorKind::SuppressedError)?;
    let add = |vm: &mut Vm, key, value| error.add(vm, key, value, Attributes::HIDDEN);
    if kind == ErrorKind::SuppressedError {
        add(vm, vm.names.error, args.get(0));
        add(vm, vm.names.suppressed, args.get(1));
    }
    if kind == ErrorKind::AggregateError {
        let errors = args.get(0).iterate_to_list(vm)?;
        let errors = vm.try_array_from(&errors)?;
        add(vm, vm.names.errors, errors.into());
    }
    Ok(error.into())
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let error = args.this().as_object().ok_or_else(|| args.incompatible_receiver(vm))?;
    summary(vm, error).map(Value::from)
}

/// `Name: message`.
fn summary(vm: &mut Vm, error: Gc<Object>) -> JsResult<Gc<JsString>> {
    let field = |vm: &mut Vm, key: PropertyKey, default| match error.get(vm, key)?.defined() {
        Some(value) => value.to_js_string(vm),
        None => Ok(vm.string(default)),
    };
    let (name, message) = (field(vm, vm.names.name, "Error")?, field(vm, vm.names.message, "")?);
    let separator = vm.string(if name.is_empty() || message.is_empty() { "" } else { ": " });
    let head = vm.concat(name, separator)?;
    vm.concat(head, message)
}
