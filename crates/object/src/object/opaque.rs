//! Objects that scripts can hold and pass on, but not look into: the structs and arrays of WebAssembly.

use minijs_heap::{Gc, Trace, Tracer};

use crate::{
    ElementsKind, Exotic, JsResult, KeyList, Kind, Object, Property, PropertyDescriptor, PropertyKey, Shape, Throw,
    Value, Vm, cell_type, layout,
};

/// Says which words of an object's data may point at cells.
pub enum OpaqueClass {
    /// Those with these indices.
    Words(&'static [u32]),
    /// The first word is a count, and that many follow it.
    Counted,
}

/// Its data follows it.
#[repr(C)]
pub struct Opaque {
    object: Object,
    /// It is never freed. Whoever made the object may keep more behind it.
    pub class: *const OpaqueClass,
}

cell_type!(Opaque, Kind::Opaque);

impl Opaque {
    /// An object with `size` bytes of data, all zero.
    ///
    /// # Safety
    /// The class lives for ever, and the words that it names are within the data and hold no address inside a cell.
    pub unsafe fn new(vm: &mut Vm, class: *const OpaqueClass, size: usize) -> Gc<Self> {
        let base = Object::base(Shape::root(vm, None, Kind::Opaque, 0), ElementsKind::EXOTIC, 0);
        let opaque = vm.allocate_object_sized(base, size, |object| Self { object, class });
        // SAFETY: that much room was just allocated.
        unsafe { opaque.as_ptr().add(1).cast::<u8>().write_bytes(0, size) };
        opaque
    }

    /// The first word of each new one in this engine, for machine code to write.
    pub fn header_bits(vm: &mut Vm) -> u64 {
        layout::header_bits(Shape::root(vm, None, Kind::Opaque, 0).id(), Kind::Opaque, ElementsKind::EXOTIC.0, 0)
    }
}

impl Trace for Opaque {
    fn trace(&self, tracer: &mut Tracer) {
        self.object.trace(tracer);
        // SAFETY: by the promises that were made to `new`.
        unsafe {
            let data = self.gc().as_ptr().add(1).cast::<u64>();
            match *self.class {
                OpaqueClass::Words(indices) => {
                    indices.iter().for_each(|&index| tracer.mark_word(*data.add(index as usize)))
                }
                OpaqueClass::Counted => {
                    tracer.count_work(*data as usize);
                    std::slice::from_raw_parts(data.add(1), *data as usize)
                        .iter()
                        .for_each(|&word| tracer.mark_word(word));
                }
            }
        }
    }
}

fn refuse(vm: &mut Vm) -> Throw {
    vm.type_error("WebAssembly objects are opaque")
}

impl Exotic for Opaque {
    fn object(&self) -> &Object {
        &self.object
    }

    fn set_prototype_of(&self, _vm: &mut Vm, _prototype: Option<Gc<Object>>) -> JsResult<bool> {
        Ok(false)
    }

    fn is_extensible(&self, _vm: &mut Vm) -> JsResult<bool> {
        Ok(false)
    }

    fn prevent_extensions(&self, _vm: &mut Vm) -> JsResult<bool> {
        Ok(false)
    }

    fn get_own_property(&self, _vm: &mut Vm, _key: PropertyKey) -> JsResult<Option<Property>> {
        Ok(None)
    }

    fn define_own_property(&self, _vm: &mut Vm, _key: PropertyKey, _descriptor: &PropertyDescriptor) -> JsResult<bool> {
        Ok(false)
    }

    fn has_property(&self, _vm: &mut Vm, _key: PropertyKey) -> JsResult<bool> {
        Ok(false)
    }

    fn get(&self, _vm: &mut Vm, _key: PropertyKey, _receiver: Value) -> JsResult<Value> {
        Ok(Value::UNDEFINED)
    }

    fn set(&self, vm: &mut Vm, _key: PropertyKey, _value: Value, _receiver: Value) -> JsResult<bool> {
        Err(refuse(vm))
    }

    fn delete(&self, vm: &mut Vm, _key: PropertyKey) -> JsResult<bool> {
        Err(refuse(vm))
    }

    fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        Ok(vm.root(Vec::new()))
    }
}
