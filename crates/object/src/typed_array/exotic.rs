//! The internal methods of typed arrays, for which every key that is the canonical text of a number is an index.

use super::TypedArray;
use crate::{
    Attributes, Exotic, JsResult, KeyList, Object, Property, PropertyDescriptor, PropertyKey, Value, Vm, number,
};

/// Stands for a numeric key, such as `"-1"` or `"0.5"`, at which no array has an element.
const NO_INDEX: usize = usize::MAX;

impl TypedArray {
    /// The index for a key that typed arrays keep from their ordinary properties and from their prototypes.
    #[inline]
    pub fn numeric_key(key: PropertyKey) -> Option<usize> {
        if let Some(index) = key.as_index() {
            return Some(index as usize);
        }
        let string = key.as_string()?.as_flat()?;
        let first = u8::try_from(string.chars().get(0)?).ok()?;
        if !matches!(first, b'0'..=b'9' | b'-' | b'I' | b'N') || string.chars().len() > number::SHORT_NUMERAL {
            return None;
        }
        let text = string.chars().to_rust_string();
        (text == "-0" || number::to_rust_string(number::parse(&text)) == text).then_some(NO_INDEX)
    }

    fn has_fixed_length(&self) -> bool {
        let can_shrink = self.existing_buffer().is_some_and(|buffer| !buffer.is_shared());
        self.is_direct() || !(can_shrink || self.window.tracks_length())
    }
}

impl Exotic for TypedArray {
    fn object(&self) -> &Object {
        &self.object
    }

    fn prevent_extensions(&self, vm: &mut Vm) -> JsResult<bool> {
        if self.has_fixed_length() {
            self.object.ordinary_prevent_extensions(vm)?;
        }
        Ok(self.has_fixed_length())
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(match Self::numeric_key(key) {
            Some(index) => self.get_element(vm, index).map(|value| Property::data(value, Attributes::DEFAULT)),
            None => self.object.ordinary_get_own_property(vm, key),
        })
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let Some(index) = Self::numeric_key(key) else {
            return self.object.ordinary_define_own_property(vm, key, descriptor);
        };
        let restricts = [descriptor.configurable, descriptor.enumerable, descriptor.writable].contains(&Some(false));
        if index >= self.len() || restricts || descriptor.is_accessor() {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(()), |value| self.set_element(vm, index, value)).map(|()| true)
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match Self::numeric_key(key) {
            Some(index) => Ok(index < self.len()),
            None => self.object.ordinary_has_property(vm, key),
        }
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match Self::numeric_key(key) {
            Some(index) => Ok(self.get_element(vm, index).unwrap_or_default()),
            None => self.object.ordinary_get(vm, key, receiver),
        }
    }

    fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        match Self::numeric_key(key) {
            Some(index) if receiver == self.object.value() => self.set_element(vm, index, value).map(|()| true),
            Some(index) if index >= self.len() => Ok(true),
            _ => self.object.ordinary_set(vm, key, value, receiver),
        }
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match Self::numeric_key(key) {
            Some(index) => Ok(index >= self.len()),
            None => self.object.ordinary_delete(vm, key),
        }
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        self.object.ordinary_own_keys(vm, self.len())
    }
}
