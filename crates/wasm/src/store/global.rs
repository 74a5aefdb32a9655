//! The objects that stand for globals.

use minijs_heap::Gc;
use minijs_object::layout::OPAQUE_DATA;
use minijs_object::{Opaque, OpaqueClass, Vm, payload};

use super::values::Bits;
use crate::types::ValType;

pub struct Global {
    /// The cell that holds the value: an instance, or one of the global's own.
    pub holder: Gc<Opaque>,
    pub offset: i32,
    pub ty: ValType,
    pub is_mutable: bool,
}

payload!(Global, "WebAssembly.Global", { holder });

impl Global {
    /// One that belongs to no instance.
    pub fn new(vm: &mut Vm, ty: ValType, is_mutable: bool, value: Bits) -> Self {
        static NUMBER: OpaqueClass = OpaqueClass::Words(&[]);
        static REFERENCE: OpaqueClass = OpaqueClass::Words(&[0]);
        // SAFETY: the classes are statics, and the data is large enough for a value of any type.
        let holder =
            unsafe { Opaque::new(vm, if ty.is_reference() { &REFERENCE } else { &NUMBER }, size_of::<Bits>()) };
        let global = Self { holder, offset: OPAQUE_DATA, ty, is_mutable };
        global.set(value);
        global
    }

    pub fn get(&self) -> Bits {
        // SAFETY: the holder has a value of the type there.
        unsafe { Bits::read(self.holder.address() + self.offset as usize, self.ty) }
    }

    pub fn set(&self, value: Bits) {
        // SAFETY: the holder has a place for the type there.
        unsafe { value.write(self.holder.erase(), self.offset as usize, self.ty) };
    }
}
