//! Arguments objects.

use minijs_heap::{Gc, trace_fields};

use super::{ElementsKind, Exotic, Object};
use crate::realm::RealmShape;
use crate::{
    Context, Intrinsic, JsResult, Kind, Property, PropertyDescriptor, PropertyKey, Value, ValueArray, Vm, cell_type,
};

/// An arguments object whose first elements are the function's parameters themselves.
#[repr(C)]
pub struct MappedArguments {
    object: Object,
    context: Gc<Context>,
    /// For each parameter that was passed, its slot in the context, or the hole once the two have parted.
    slots: Gc<ValueArray>,
}

cell_type!(MappedArguments, Kind::MappedArguments);
trace_fields!(MappedArguments { object, context, slots });

impl Vm {
    /// An arguments object that is not mapped. With no `callee`, that property throws, as in strict code.
    pub fn new_arguments(&mut self, callee: Option<Value>, values: &[Value]) -> Gc<Object> {
        let (shape, callee) = match callee {
            Some(callee) => (RealmShape::SloppyArguments, callee),
            None => (RealmShape::StrictArguments, self.throwing_accessor().into()),
        };
        let shape = self.realm_shape(shape);
        let iterator = self.intrinsic(Intrinsic::ArrayPrototypeValues);
        let object = self.new_object_of_shape(shape, &[values.len().into(), callee, iterator.into()]);
        object.set_elements_kind(ElementsKind::ANY);
        object.initialize_elements(self, values);
        object
    }

    /// An arguments object whose elements alias `slots` of `context`, one for each parameter.
    pub fn new_mapped_arguments(
        &mut self,
        callee: Value,
        values: &[Value],
        context: Gc<Context>,
        slots: &[Option<u32>],
    ) -> Gc<Object> {
        let slot = |index: usize| slots[index].map_or(Value::HOLE, Value::from);
        let slots = ValueArray::from_fn(self, slots.len().min(values.len()), slot);
        let shape = self.realm_shape(RealmShape::MappedArguments);
        let iterator = self.intrinsic(Intrinsic::ArrayPrototypeValues);
        let build = |object| MappedArguments { object, context, slots };
        let object =
            self.allocate_object(shape.prototype(), shape.kind(), ElementsKind::HOLEY_ANY, 0, build).object.gc();
        object.fill(self, shape, &[values.len().into(), callee, iterator.into()]);
        object.initialize_elements(self, values);
        object.set_elements_kind(ElementsKind::MAPPED);
        object
    }
}

impl MappedArguments {
    fn slot(&self, key: PropertyKey) -> Option<u32> {
        self.slots.fields().get(key.as_index()? as usize)?.get().as_array_index()
    }

    fn unmap(&self, key: PropertyKey) {
        if let (Some(index), Some(_)) = (key.as_index(), self.slot(key)) {
            self.slots.set(index as usize, Value::HOLE);
        }
    }

    /// The value of an own element that is a data property.
    #[inline]
    pub fn element(&self, index: u32) -> Option<Value> {
        match self.slot(PropertyKey::index(index)) {
            Some(slot) => Some(self.context.get(slot)),
            None => self.object.own_element(index)?.as_data(),
        }
    }
}

impl Exotic for MappedArguments {
    fn object(&self) -> &Object {
        &self.object
    }

    fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        let own = self.object.ordinary_get_own_property(vm, key);
        Ok(own.map(|own| self.slot(key).map_or(own, |slot| Property { value: self.context.get(slot), ..own })))
    }

    fn define_own_property(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        if !self.object.ordinary_define_own_property(vm, key, descriptor)? {
            return Ok(false);
        }
        if let (Some(slot), Some(value)) = (self.slot(key), descriptor.value) {
            self.context.set(slot, value);
        }
        if descriptor.is_accessor() || descriptor.writable == Some(false) {
            self.unmap(key);
        }
        Ok(true)
    }

    fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let is_deleted = self.object.ordinary_delete(vm, key)?;
        if is_deleted {
            self.unmap(key);
        }
        Ok(is_deleted)
    }
}
