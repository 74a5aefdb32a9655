//! The objects that wrap primitives.

use minijs_heap::{Gc, trace_fields};

use super::{ElementsKind, Exotic, KeyList, Object};
use crate::{Attributes, JsResult, JsString, Kind, Property, PropertyDescriptor, PropertyKey, Value, Vm, cell_type};

/// A Boolean, Number, Symbol, BigInt or String object.
#[repr(C)]
pub struct Wrapper {
    object: Object,
    value: Value,
}

cell_type!(Wrapper, Kind::Wrapper | Kind::StringWrapper);
trace_fields!(Wrapper { object, value });

/// A String object, whose characters are its first elements.
#[repr(transparent)]
pub struct StringWrapper(Wrapper);

impl Vm {
    /// An object with this prototype that wraps a primitive.
    pub fn new_wrapper(&mut self, prototype: Option<Gc<Object>>, value: Value) -> Gc<Object> {
        let string = value.as_string();
        let (kind, elements) = match string {
            Some(_) => (Kind::StringWrapper, ElementsKind::EXOTIC),
            None => (Kind::Wrapper, ElementsKind::HOLEY_ANY),
        };
        let object = self.allocate_object(prototype, kind, elements, 0, |object| Wrapper { object, value }).object.gc();
        if let Some(string) = string {
            object.add(self, self.names.length, string.len().into(), Attributes::NONE);
        }
        object
    }
}

impl Object {
    /// The primitive that this object wraps.
    #[inline]
    pub fn primitive_value(&self) -> Option<Value> {
        self.downcast::<Wrapper>().map(|wrapper| wrapper.value)
    }
}

impl Value {
    /// The primitive that this value wraps, or else the value itself.
    #[inline]
    pub fn unwrapped(self) -> Self {
        self.downcast::<Wrapper>().map_or(self, |wrapper| wrapper.value)
    }
}

impl StringWrapper {
    fn string(&self) -> Gc<JsString> {
        self.0.value.as_string().expect("a String object wraps a string")
    }

    fn character(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(self.0.value.character(vm, key)?.map(|character| Property::data(character, Attributes::ENUMERABLE)))
    }
}

impl Exotic for StringWrapper {
    fn object(&self) -> &Object {
        &self.0.object
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(self.character(vm, key)?.or_else(|| self.object().ordinary_get_own_property(vm, key)))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        match self.character(vm, key)? {
            Some(character) => Ok(descriptor.is_compatible(vm, false, Some(character))),
            None => self.object().ordinary_define_own_property(vm, key, descriptor),
        }
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        self.object().ordinary_own_keys(vm, self.string().len())
    }
}
