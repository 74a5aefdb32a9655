//! The internal methods that an exotic object may replace.

use minijs_heap::Gc;

use super::{KeyList, MappedArguments, Object, StringWrapper};
use crate::{JsResult, Kind, Property, PropertyDescriptor, PropertyKey, Proxy, TypedArray, Value, Vm};

/// Each method defaults to the ordinary one. None is called with a private key.
pub trait Exotic {
    fn object(&self) -> &Object;

    fn get_prototype_of(&self, _vm: &mut Vm) -> JsResult<Option<Gc<Object>>> {
        Ok(self.object().prototype())
    }

    fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> JsResult<bool> {
        Ok(self.object().ordinary_set_prototype_of(vm, prototype))
    }

    fn is_extensible(&self, _vm: &mut Vm) -> JsResult<bool> {
        Ok(self.object().shape().is_extensible())
    }

    fn prevent_extensions(&self, vm: &mut Vm) -> JsResult<bool> {
        self.object().ordinary_prevent_extensions(vm)?;
        Ok(true)
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(self.object().ordinary_get_own_property(vm, key))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        self.object().ordinary_define_own_property(vm, key, descriptor)
    }

    fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        self.object().ordinary_has_property(vm, key)
    }

    fn get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        self.object().ordinary_get(vm, key, receiver)
    }

    fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        self.object().ordinary_set(vm, key, value, receiver)
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        self.object().ordinary_delete(vm, key)
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        self.object().ordinary_own_keys(vm, 0)
    }
}

impl Object {
    /// The internal methods of this object, if they are not the ordinary ones.
    #[inline(always)]
    pub(super) fn exotic(&self) -> Option<&dyn Exotic> {
        if !self.kind().is_exotic() {
            return None;
        }
        let this = self.gc().as_ptr();
        // SAFETY: each kind is laid out as the type that it is cast to.
        Some(unsafe {
            match self.kind() {
                Kind::StringWrapper => &*this.cast::<StringWrapper>(),
                Kind::MappedArguments => &*this.cast::<MappedArguments>(),
                Kind::TypedArray => &*this.cast::<TypedArray>(),
                Kind::Namespace => &*this.cast::<crate::Namespace>(),
                Kind::Opaque => &*this.cast::<crate::Opaque>(),
                _ => &*this.cast::<Proxy>(),
            }
        })
    }
}
