//! The rare kinds of reference and call: bindings in objects, `super[key]`, `#name in`, and arguments in an array.

use minijs_object::{Gc, JsResult, Object, PropertyKey, Symbol, Throw, Value, Vm};

use super::Call;

pub(super) fn has_with_binding(vm: &mut Vm, call: Call) -> JsResult<bool> {
    let (object, key) = (call.object(0), call.key(vm, 1)?);
    if !object.has_property(vm, key)? {
        return Ok(false);
    }
    match object.get(vm, vm.symbols.unscopables)?.as_object() {
        Some(unscopables) => Ok(!unscopables.get(vm, key)?.to_boolean()),
        None => Ok(true),
    }
}

pub(super) fn has_eval_binding(vm: &mut Vm, call: Call) -> JsResult<bool> {
    let key = call.key(vm, 1)?;
    call.value(0).as_object().map_or(Ok(false), |variables| variables.has_property(vm, key))
}

fn not_defined(vm: &mut Vm, key: PropertyKey) -> Throw {
    vm.reference_error(format!("{key} is not defined"))
}

/// GetBindingValue. The binding may have gone since it was found.
pub(super) fn get_object_binding(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (object, key) = (call.object(0), call.key(vm, 1)?);
    match object.get_if_present(vm, key)? {
        None if call.flag(2) => Err(not_defined(vm, key)),
        value => Ok(value.unwrap_or(Value::UNDEFINED)),
    }
}

/// SetMutableBinding.
pub(super) fn set_object_binding(vm: &mut Vm, call: Call) -> JsResult<()> {
    let (object, key, strict) = (call.object(0), call.key(vm, 1)?, call.flag(3));
    if !object.has_property(vm, key)? && strict {
        return Err(not_defined(vm, key));
    }
    object.value().set(vm, key, call.value(2), strict)
}

pub(super) fn has_private(vm: &mut Vm, call: Call) -> JsResult<bool> {
    let (key, value) = (PropertyKey::from(call.cell::<Symbol>(0)), call.value(1));
    match value.as_object() {
        Some(object) => Ok(object.get_private(vm, key).is_some()),
        None => Err(vm.type_error(format!("Cannot use 'in' operator to search for '{key}' in {}", value.describe()))),
    }
}

/// The object at which `super[key]` starts to look. `verb` and `gerund` word the error if there is none.
fn super_holder(vm: &mut Vm, call: Call, verb: &str, gerund: &str) -> JsResult<Gc<Object>> {
    call.value(0).as_object().ok_or_else(|| {
        vm.type_error(format!("Cannot {verb} properties of null ({gerund} '{}')", call.value(1).describe()))
    })
}

pub(super) fn get_super(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (holder, key) = (super_holder(vm, call, "read", "reading")?, call.key(vm, 1)?);
    holder.get_with_receiver(vm, key, call.value(2))
}

pub(super) fn set_super(vm: &mut Vm, call: Call) -> JsResult<()> {
    let (holder, key, receiver) = (super_holder(vm, call, "set", "setting")?, call.key(vm, 1)?, call.value(2));
    if !holder.set_with_receiver(vm, key, call.value(3), receiver)? && call.flag(4) {
        return Err(vm.cannot_set(receiver, key));
    }
    Ok(())
}

pub(super) fn call_with_array(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let callee = call.value(0);
    if !callee.is_callable() {
        return Err(vm.type_error(format!("{} is not a function", call.subject(callee))));
    }
    vm.apply(callee, call.value(1), call.value(2))
}

pub(super) fn construct_with_array(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(constructor) = call.value(0).as_constructor() else {
        return Err(vm.type_error(format!("{} is not a constructor", call.subject(call.value(0)))));
    };
    let target = call.object(1);
    vm.with_argument_list(call.value(2), |vm, arguments| vm.construct_with_target(constructor, arguments, target))
        .map(Value::from)
}
