//! `Boolean`.

use minijs_object::definition::method;
use minijs_object::{Args, BuiltinId, Definition, Intrinsic, JsResult, Native, Value, Vm};

pub static BOOLEAN: Definition = Definition::class(
    Intrinsic::Boolean,
    Intrinsic::BooleanPrototype,
    &Native::constructor("Boolean", 1, construct).known_as(BuiltinId::Boolean),
)
.made_by(|vm, parent| vm.new_wrapper(parent, Value::FALSE))
.members(&[
    method("Boolean.prototype.toString", 0, |vm, args| value_of(vm, args)?.to_js_string(vm).map(Value::from)),
    method("Boolean.prototype.valueOf", 0, value_of),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = args.get(0).to_boolean().into();
    let Some(new_target) = args.new_target() else { return Ok(value) };
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::BooleanPrototype)?;
    Ok(vm.new_wrapper(Some(prototype), value).into())
}

fn value_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Some(args.this().unwrapped()).filter(|value| value.is_boolean()).ok_or_else(|| args.wrong_receiver(vm, "Boolean"))
}
