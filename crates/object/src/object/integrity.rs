//! Preventing extensions, sealing and freezing.

use super::{ElementsKind, Object};
use crate::{Attributes, JsResult, Kind, PropertyDescriptor, ShapeProperty, Vm};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IntegrityLevel {
    Sealed,
    Frozen,
}

impl IntegrityLevel {
    /// The attributes that no property has at this level.
    fn forbidden(self) -> Attributes {
        if self == Self::Frozen { Attributes::HIDDEN } else { Attributes::CONFIGURABLE }
    }
}

impl Object {
    pub fn ordinary_prevent_extensions(&self, vm: &mut Vm) -> JsResult<()> {
        if self.shape().is_extensible() {
            if self.elements_kind().is_dense() {
                self.make_sparse(vm)?;
            }
            self.restrict_named(vm, Attributes::NONE);
        }
        Ok(())
    }

    /// Makes the shape not extensible, and takes `forbidden` from every property that is not private.
    pub(crate) fn restrict_named(&self, vm: &mut Vm, forbidden: Attributes) {
        self.materialize(vm);
        let restricted =
            |own: ShapeProperty| if own.key.is_private() { own.attributes } else { own.attributes - forbidden };
        let shape = self.shape();
        let freezes = forbidden == IntegrityLevel::Frozen.forbidden();
        if let Some(frozen) = shape.frozen().filter(|_| freezes) {
            // The first object to go this way has told the watchpoints.
            frozen.widen_fields(vm, (0..frozen.count()).map(|index| self.slot(index)));
            return self.set_shape(frozen);
        }
        if !shape.is_dictionary() {
            let rebuilt = shape.rebuilt(vm, shape.prototype(), false, restricted);
            if freezes {
                shape.note_frozen_to(rebuilt);
            }
            return self.leave_tree(vm, rebuilt);
        }
        let shape = self.editable_dictionary(vm);
        shape.prevent_dictionary_extensions();
        for own in shape.properties().filter(|&own| restricted(own) != own.attributes) {
            shape.set_entry_attributes(vm, own.index, restricted(own));
        }
    }

    /// SetIntegrityLevel. False if the object refuses to stop being extensible.
    pub fn set_integrity_level(&self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if self.kind().is_exotic() || self.kind() == Kind::Global {
            return self.set_integrity_level_by_key(vm, level);
        }
        let is_frozen = level == IntegrityLevel::Frozen;
        match self.elements_kind() {
            kind if kind.is_table() => {
                if let Some(table) = self.sparse() {
                    table.change_attributes(|attributes| attributes - level.forbidden());
                }
            }
            ElementsKind::FROZEN => {}
            _ => self.set_elements_kind(if is_frozen { ElementsKind::FROZEN } else { ElementsKind::SEALED }),
        }
        if is_frozen && self.is_array() {
            self.add_flag(Self::READ_ONLY_LENGTH);
        }
        self.restrict_named(vm, level.forbidden());
        Ok(true)
    }

    fn set_integrity_level_by_key(&self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if !self.prevent_extensions(vm)? {
            return Ok(false);
        }
        for &key in self.own_keys(vm)?.iter() {
            vm.poll_interrupts()?;
            let mut descriptor = PropertyDescriptor { configurable: Some(false), ..PropertyDescriptor::default() };
            if level == IntegrityLevel::Frozen {
                let Some(current) = self.get_own_property(vm, key)? else { continue };
                descriptor.writable = current.as_data().map(|_| false);
            }
            self.define_or_throw(vm, key, &descriptor)?;
        }
        Ok(true)
    }

    /// TestIntegrityLevel.
    pub fn has_integrity_level(&self, vm: &mut Vm, level: IntegrityLevel) -> JsResult<bool> {
        if self.is_extensible(vm)? {
            return Ok(false);
        }
        let has_fixed_elements =
            self.elements_kind() == ElementsKind::FROZEN && (!self.is_array() || self.has_flag(Self::READ_ONLY_LENGTH));
        if has_fixed_elements && !self.kind().is_exotic() {
            let is_fixed = |own: ShapeProperty| own.key.is_private() || !own.attributes.intersects(level.forbidden());
            return Ok(self.shape().is_known_frozen() || self.shape().properties().all(is_fixed));
        }
        for &key in self.own_keys(vm)?.iter() {
            vm.poll_interrupts()?;
            if self.get_own_property(vm, key)?.is_some_and(|own| own.attributes.intersects(level.forbidden())) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
