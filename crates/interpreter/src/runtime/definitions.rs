//! The parts of literals and classes that have no instruction.

use minijs_object::{Attributes, Gc, IntegrityLevel, Intrinsic, JsResult, Object, PropertyDescriptor, Value, Vm};

use super::Call;

pub(super) fn clone_array(vm: &mut Vm, list: Gc<Object>) -> JsResult<Value> {
    let length = list.array_length() as usize;
    let array = vm.new_array_with_capacity(length)?;
    let is_copied = array.extend_dense_from(vm, &list, 0..length)?;
    if !is_copied {
        // Holes cannot be copied in bulk once a prototype has elements.
        let elements = list.flat_elements(vm).expect("a constant list is dense").to_vec();
        return Ok(vm.array_from(&elements).into());
    }
    Ok(array.into())
}

/// GetTemplateObject. The list of cooked strings belongs to one site, so it can be that site's object.
pub(super) fn template_object(vm: &mut Vm, cooked: Gc<Object>, raw: Gc<Object>) -> JsResult<Value> {
    if cooked.shape().is_extensible() {
        raw.set_integrity_level(vm, IntegrityLevel::Frozen)?;
        cooked.add(vm, vm.names.raw, raw.into(), Attributes::NONE);
        cooked.set_integrity_level(vm, IntegrityLevel::Frozen)?;
    }
    Ok(cooked.into())
}

pub(super) fn set_literal_prototype(vm: &mut Vm, call: Call) -> JsResult<()> {
    let prototype = call.value(1);
    if prototype.is_object() || prototype.is_null() {
        call.object(0).set_prototype_of(vm, prototype.as_object())?;
    }
    Ok(())
}

pub(super) fn copy_data_properties(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, source, count) = (call.object(0), call.value(1), call.operands.len() - 2);
    // The collector sees a few keys on the stack.
    if let Some(excluded) = [vm.names.length; 8].get_mut(..count) {
        for (index, key) in excluded.iter_mut().enumerate() {
            *key = call.key(vm, index + 2)?;
        }
        target.copy_data_properties(vm, source, excluded)?;
    } else {
        let mut excluded = vm.new_list();
        for index in 0..count {
            excluded.push(call.key(vm, index + 2)?);
        }
        target.copy_data_properties(vm, source, &excluded)?;
    }
    Ok(call.value(0))
}

pub(super) fn set_function_name(vm: &mut Vm, call: Call) -> JsResult<()> {
    let (key, prefix) = (call.key(vm, 1)?, call.value(2).as_string().map(|prefix| prefix.to_rust_string()));
    call.object(0).set_function_name(vm, key, prefix.as_deref())
}

pub(super) fn define_method(vm: &mut Vm, call: Call) -> JsResult<()> {
    let key = call.key(vm, 1)?;
    call.object(0).define_or_throw(vm, key, &PropertyDescriptor::data(call.value(2), Attributes::HIDDEN))
}

/// Defines one half of an accessor, keeping the other.
pub(super) fn define_accessor(vm: &mut Vm, call: Call, get: Option<Value>, set: Option<Value>) -> JsResult<()> {
    let key = call.key(vm, 1)?;
    let (enumerable, configurable) = (Some(call.flag(3)), Some(true));
    let descriptor = PropertyDescriptor { get, set, enumerable, configurable, value: None, writable: None };
    call.object(0).define_or_throw(vm, key, &descriptor)
}

/// Links a class's constructor to its heritage, and gives its prototype object.
pub(super) fn define_class(vm: &mut Vm, constructor: Gc<Object>, heritage: Value) -> JsResult<Value> {
    let inherited = if heritage.is_hole() {
        Some(vm.intrinsic(Intrinsic::ObjectPrototype))
    } else if heritage.is_null() {
        None
    } else if let Some(parent) = heritage.as_constructor() {
        let inherited = parent.get(vm, vm.names.prototype)?;
        if !inherited.is_object() && !inherited.is_null() {
            let found = inherited.describe();
            return Err(vm.type_error(format!("Class extends value does not have valid prototype property {found}")));
        }
        constructor.set_prototype_of(vm, Some(parent))?;
        inherited.as_object()
    } else {
        return Err(vm.type_error(format!("Class extends value {} is not a constructor or null", heritage.describe())));
    };
    let prototype = vm.new_dictionary_object(inherited, 0);
    prototype.add(vm, vm.names.constructor, constructor.into(), Attributes::HIDDEN);
    constructor.materialize(vm);
    constructor.add(vm, vm.names.prototype, prototype.into(), Attributes::NONE);
    Ok(prototype.into())
}
