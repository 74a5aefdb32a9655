//! Structs and arrays.

use minijs_heap::Gc;
use minijs_object::layout::OPAQUE_DATA;
use minijs_object::{JsResult, Opaque, Value, Vm};

use super::values::Bits;
use super::within;
use crate::layout::{ELEMENTS, LENGTH};
use crate::runtime::Trap;
use crate::types::{DefinedType, ValType};

/// In bytes.
const MAX_ARRAY_SIZE: usize = 1 << 30;

pub fn type_of_aggregate(value: Value) -> Option<&'static DefinedType> {
    // SAFETY: the only opaque objects that are ever values are structs and arrays, whose classes are their types.
    value.downcast::<Opaque>().map(|object| unsafe { &*object.class.cast::<DefinedType>() })
}

/// `field` gives the value of each field, and does not allocate.
pub fn new_struct(vm: &mut Vm, ty: &'static DefinedType, field: impl Fn(usize) -> Bits) -> Value {
    let (fields, size) = ty.fields();
    // SAFETY: the type lives for ever, and its class, fields and size were worked out together.
    unsafe {
        let object = Opaque::new(vm, ty.class(), size - OPAQUE_DATA as usize);
        for (index, place) in fields.iter().enumerate() {
            field(index).write(object.erase(), place.offset as usize, place.ty);
        }
        object.into()
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array(Gc<Opaque>);

impl Array {
    /// Its elements are zero bits, which for references the caller replaces before it runs any code.
    pub fn new(vm: &mut Vm, ty: &'static DefinedType, length: u32) -> JsResult<Self> {
        let size = length as usize * ty.element().size();
        if size > MAX_ARRAY_SIZE {
            return Err(Trap::ArrayTooLarge.throw(vm));
        }
        vm.check_allocation(size)?;
        // SAFETY: the type lives for ever, and there is room for the length and for that many elements.
        unsafe {
            let object = Opaque::new(vm, ty.class(), (ELEMENTS - OPAQUE_DATA) as usize + size.next_multiple_of(8));
            Bits::from(u64::from(length)).write(object.erase(), LENGTH as usize, ValType::I64);
            Ok(Self(object))
        }
    }

    pub fn of(value: Value) -> Option<Self> {
        type_of_aggregate(value).filter(|ty| ty.is_array).and(value.downcast().map(Self))
    }

    pub fn value(self) -> Value {
        self.0.into()
    }

    pub fn element(self) -> ValType {
        type_of_aggregate(self.value()).expect("an array has a type").element()
    }

    pub fn len(self) -> usize {
        // SAFETY: an array has its length there.
        unsafe { *((self.0.address() + LENGTH as usize) as *const usize) }
    }

    /// The bytes of some elements, if the array has them. Writing references there is followed by [`Self::barrier`].
    pub fn bytes(self, start: u32, count: u32) -> Option<*mut [u8]> {
        let range = within(start.into(), count.into(), self.len())?;
        let size = self.element().size();
        let first = self.0.address() + ELEMENTS as usize + range.start * size;
        Some(std::ptr::slice_from_raw_parts_mut(first as *mut u8, range.len() * size))
    }

    fn barrier(self) {
        if self.element().is_reference() {
            self.0.erase().barrier();
        }
    }

    pub fn fill(self, start: u32, count: u32, value: Bits) -> Option<()> {
        fn fill<const SIZE: usize>(bytes: &mut [u8], value: Bits) {
            let pattern = *value.0.to_le_bytes().first_chunk::<SIZE>().expect("no element is larger than 16 bytes");
            bytes.as_chunks_mut().0.fill(pattern);
        }
        // SAFETY: the bytes are the array's, and nothing else borrows them now.
        let bytes = unsafe { &mut *self.bytes(start, count)? };
        [fill::<1>, fill::<2>, fill::<4>, fill::<8>, fill::<16>][self.element().size().ilog2() as usize](bytes, value);
        self.barrier();
        Some(())
    }

    /// Overwrites `count` elements, if the array has them.
    ///
    /// # Safety
    /// `source` has that many values of the elements' type. They may be the array's own.
    pub unsafe fn copy_from(self, start: u32, count: u32, source: *const u8) -> Option<()> {
        let target = self.bytes(start, count)?;
        // SAFETY: by the caller's promise.
        unsafe { target.cast::<u8>().copy_from(source, target.len()) };
        self.barrier();
        Some(())
    }
}
