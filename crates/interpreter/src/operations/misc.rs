//! Checks, and the operators that are not arithmetic or comparisons.

use minijs_bytecode::ObjectCheck;
use minijs_object::{CallSite, Closure, Intrinsic, JsResult, Throw, Value, Vm};

use super::{Origin, Site, call, load};

#[inline(always)]
pub(crate) fn coerce_this(vm: &mut Vm, this: Value) -> Value {
    #[inline(never)]
    fn wrap(vm: &mut Vm, this: Value) -> Value {
        let wrapper = (!this.is_nullish()).then(|| this.to_object(vm).ok()).flatten();
        wrapper.unwrap_or_else(|| vm.global_object()).into()
    }
    if this.is_object() { this } else { wrap(vm, this) }
}

#[cold]
pub(super) fn uninitialized(vm: &mut Vm, name: &str) -> Throw {
    if name == "this" {
        return vm.reference_error(
            "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
        );
    }
    vm.reference_error(format!("Cannot access '{name}' before initialization"))
}

#[inline(always)]
pub(crate) fn check_initialized(vm: &mut Vm, at: Site, value: Value, name: u32) -> JsResult<()> {
    if !value.is_hole() {
        return Ok(());
    }
    std::hint::cold_path();
    Err(at.outline(vm, move |vm, origin| uninitialized(vm, &origin.feedback.constants[name as usize].describe())))
}

#[inline(always)]
pub(crate) fn check_object(vm: &mut Vm, at: Site, value: Value, check: ObjectCheck) -> JsResult<()> {
    if value.is_object() {
        return Ok(());
    }
    std::hint::cold_path();
    Err(at.outline(vm, move |vm, _| vm.type_error(check.message(&value.describe()))))
}

#[inline(never)]
pub(crate) fn type_of(vm: &Vm, value: Value) -> Value {
    value.type_of(vm).into()
}

pub(crate) fn delete(vm: &mut Vm, target: Value, key: Value, strict: bool) -> JsResult<Value> {
    let object = target.to_object(vm)?;
    let key = key.to_property_key(vm)?;
    if strict { object.delete_or_throw(vm, key).map(|()| Value::TRUE) } else { object.delete(vm, key).map(Value::from) }
}

#[inline(never)]
pub(crate) fn instance_of(
    vm: &mut Vm,
    origin: Origin,
    site: &CallSite,
    value: Value,
    constructor: Value,
) -> JsResult<Value> {
    if constructor.is_object() {
        call::record(origin, site, constructor);
    } else {
        site.give_up();
    }
    if let Some(closure) = constructor.downcast::<Closure>().map(|closure| closure.object.gc())
        && let Some(prototype) = load::peek_shared(vm, closure, vm.names.prototype).and_then(Value::as_object)
        && let Some(method) = load::peek_shared(vm, closure, vm.symbols.has_instance)
        && vm.is_intrinsic(method, Intrinsic::FunctionHasInstance)
    {
        return value.as_object().map_or(Ok(false), |object| object.inherits_from(vm, prototype)).map(Value::from);
    }
    value.instance_of(vm, constructor).map(Value::from)
}
