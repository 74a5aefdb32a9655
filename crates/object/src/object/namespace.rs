//! Module namespace objects.

use minijs_heap::{Gc, trace_fields};
use rustc_hash::FxHashMap;

use crate::{
    Attributes, ElementsKind, Exotic, JsResult, KeyList, Kind, Object, Property, PropertyCell, PropertyDescriptor,
    PropertyKey, Value, Vm, cell_type,
};

/// The exports of a module as an object. Its only ordinary property is `Symbol.toStringTag`.
#[repr(C)]
pub struct Namespace {
    object: Object,
    /// In the order of their code units.
    names: Vec<PropertyKey>,
    cells: FxHashMap<PropertyKey, Gc<PropertyCell>>,
}

cell_type!(Namespace, Kind::Namespace);
trace_fields!(Namespace { object, cells });

impl Namespace {
    /// The caller keeps the bindings, which are in order, alive.
    pub fn new(vm: &mut Vm, bindings: &[(PropertyKey, Gc<PropertyCell>)]) -> Gc<Self> {
        let (names, cells) = (bindings.iter().map(|&(name, _)| name).collect(), bindings.iter().copied().collect());
        let namespace =
            vm.allocate_object(None, Kind::Namespace, ElementsKind::EXOTIC, 0, |object| Self { object, names, cells });
        let tag = vm.intern("Module");
        namespace.object.add(vm, vm.symbols.to_string_tag, tag.into(), Attributes::NONE);
        namespace.object.restrict_named(vm, Attributes::NONE);
        namespace
    }

    /// The value of an export, if there is one with this name.
    fn read(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Value>> {
        let uninitialized = |vm: &mut Vm| vm.reference_error(format!("Cannot access '{key}' before initialization"));
        self.cells.get(&key).map(|cell| cell.get().present().ok_or_else(|| uninitialized(vm))).transpose()
    }
}

impl Exotic for Namespace {
    fn object(&self) -> &Object {
        &self.object
    }

    fn set_prototype_of(&self, _vm: &mut Vm, prototype: Option<Gc<Object>>) -> JsResult<bool> {
        Ok(prototype.is_none())
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        if key.is_symbol() {
            return Ok(self.object.ordinary_get_own_property(vm, key));
        }
        Ok(self.read(vm, key)?.map(|value| Property::data(value, Attributes::WRITABLE | Attributes::ENUMERABLE)))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        if key.is_symbol() {
            return self.object.ordinary_define_own_property(vm, key, descriptor);
        }
        let Some(current) = self.read(vm, key)? else { return Ok(false) };
        Ok(descriptor.configurable != Some(true)
            && descriptor.enumerable != Some(false)
            && descriptor.writable != Some(false)
            && !descriptor.is_accessor()
            && descriptor.value.is_none_or(|value| value.same_value(vm, current)))
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(self.cells.contains_key(&key) || key == vm.symbols.to_string_tag)
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, _receiver: Value) -> JsResult<Value> {
        Ok(self.get_own_property(vm, key)?.map_or(Value::UNDEFINED, |property| property.value))
    }

    fn set(&self, _vm: &mut Vm, _key: PropertyKey, _value: Value, _receiver: Value) -> JsResult<bool> {
        Ok(false)
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(!self.has_property(vm, key)?)
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        Ok(vm.root(self.names.iter().copied().chain([vm.symbols.to_string_tag]).collect()))
    }
}
