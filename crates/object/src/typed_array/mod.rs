//! Typed arrays.
//!
//! One of fixed length has its data's address in `elements` and its length next, which is zero once the buffer is
//! detached. A small one keeps its data in its own cell, and has no buffer until a program asks for it. One on a buffer
//! that can be resized finds its bytes through the buffer each time.

mod element;
mod exotic;
pub mod float16;

use std::cell::Cell;
use std::ops::Range;

use minijs_heap::{Field, Gc, trace_fields};

pub use self::element::ElementType;
use crate::array_buffer::copy_bytes;
use crate::{ArrayBuffer, ElementsKind, Intrinsic, JsResult, Kind, Object, Realm, Shape, Value, Vm, Window, cell_type};

/// Data up to this size lies in the typed array's cell, which then needs no destructor.
const MAX_INLINE_BYTES: usize = 1024;

#[repr(C)]
pub struct TypedArray {
    object: Object,
    /// In elements, and at most `i32::MAX`. Always zero on a buffer that can be resized.
    pub(crate) length: Cell<usize>,
    buffer: Field<Option<Gc<ArrayBuffer>>>,
    /// The realm of the buffer that is still to be made.
    realm: Gc<Realm>,
    window: Window,
    element_type: ElementType,
}

cell_type!(TypedArray, Kind::TypedArray);
trace_fields!(TypedArray { object, buffer, realm });

impl TypedArray {
    /// An array of `length` zeros.
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, element_type: ElementType, length: u64) -> JsResult<Gc<Self>> {
        if length > (ArrayBuffer::MAX_LENGTH / element_type.size()) as u64 {
            return Err(vm.range_error(format!("Invalid typed array length: {length}")));
        }
        let byte_length = length as usize * element_type.size();
        let window = Window::new(0, Some(byte_length));
        if byte_length > MAX_INLINE_BYTES {
            let buffer = ArrayBuffer::zeroed(vm, byte_length)?;
            return Ok(Self::on_buffer(vm, prototype, element_type, buffer, window));
        }
        let array = Self::allocate(vm, prototype, element_type, None, window, byte_length.next_multiple_of(8));
        array.point_at(array.as_ptr().wrapping_add(1).cast(), length as usize);
        array.bytes_mut(vm).fill(0);
        Ok(array)
    }

    /// Holds while the address and length of an array that is not on a resizable buffer stay as they are.
    pub fn watch_storage(&self, vm: &mut Vm) -> Gc<crate::Watchpoint> {
        self.buffer(vm).watch_attached(vm)
    }

    /// An array of `length` zeros, with the running realm's prototype for its type.
    pub fn zeroed(vm: &mut Vm, element_type: ElementType, length: usize) -> JsResult<Gc<Self>> {
        let prototype = vm.intrinsic(element_type.prototype());
        Self::new(vm, prototype, element_type, length as u64)
    }

    /// A `Uint8Array` with a copy of `bytes`.
    pub fn from_bytes(vm: &mut Vm, bytes: &[u8]) -> JsResult<Gc<Self>> {
        let array = Self::zeroed(vm, ElementType::Uint8, bytes.len())?;
        vm.in_pieces_from(bytes.len(), false, |vm, piece| {
            array.bytes_mut(vm)[piece.clone()].copy_from_slice(&bytes[piece]);
        })?;
        Ok(array)
    }

    /// A view of `buffer`, within which `window` lies, starting at a multiple of the element size.
    #[inline]
    pub fn on_buffer(
        vm: &mut Vm,
        prototype: Gc<Object>,
        element_type: ElementType,
        buffer: Gc<ArrayBuffer>,
        window: Window,
    ) -> Gc<Self> {
        let range = window.range_in(&buffer).expect("the caller checked the bounds");
        assert!(range.start.is_multiple_of(element_type.size()));
        let array = Self::allocate(vm, prototype, element_type, Some(buffer), window, 0);
        if array.is_direct() {
            array.point_at(buffer.data.get().wrapping_add(range.start), range.len() / element_type.size());
            buffer.add_view(vm, array);
        }
        array
    }

    #[inline(always)]
    fn allocate(
        vm: &mut Vm,
        prototype: Gc<Object>,
        element_type: ElementType,
        buffer: Option<Gc<ArrayBuffer>>,
        window: Window,
        inline_bytes: usize,
    ) -> Gc<Self> {
        let is_resizable = buffer.is_some_and(|buffer| buffer.max_length().is_some());
        let kind = if is_resizable { ElementsKind::RESIZABLE_VIEW } else { ElementsKind::typed(element_type as u8) };
        let shape = Shape::root(vm, Some(prototype), Kind::TypedArray, 0);
        let (buffer, realm) = (Field::new(buffer), vm.realm());
        vm.allocate_object_sized(Object::base(shape, kind, 0), inline_bytes, |object| Self {
            object,
            length: Cell::new(0),
            buffer,
            realm,
            window,
            element_type,
        })
    }

    /// `data` holds `length` elements for as long as this array keeps its buffer alive.
    pub(crate) fn point_at(&self, data: *mut u8, length: usize) {
        self.object.elements.set(data.cast_const().cast());
        self.length.set(length);
    }

    #[inline(always)]
    pub fn object(&self) -> Gc<Object> {
        self.object.gc()
    }

    #[inline(always)]
    pub fn element_type(&self) -> ElementType {
        self.element_type
    }

    #[inline(always)]
    pub fn window(&self) -> Window {
        self.window
    }

    /// Whether its data stays where it is, and its length as it is, for as long as its buffer is not detached.
    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        self.object.elements_kind() != ElementsKind::RESIZABLE_VIEW
    }

    /// The length of an array that [is direct](Self::is_direct), and zero for any other.
    #[inline(always)]
    pub fn direct_len(&self) -> usize {
        self.length.get()
    }

    /// The address of the data of an array that [is direct](Self::is_direct).
    #[inline(always)]
    pub fn data(&self) -> *mut u8 {
        self.object.elements.get().cast_mut().cast()
    }

    /// Its buffer, which this may have to make.
    pub fn buffer(&self, vm: &mut Vm) -> Gc<ArrayBuffer> {
        self.buffer.get().unwrap_or_else(|| {
            let prototype = self.realm.intrinsic(vm, Intrinsic::ArrayBufferPrototype);
            let buffer = ArrayBuffer::inside(vm, prototype, self.gc());
            self.buffer.set(self, Some(buffer));
            buffer
        })
    }

    /// Its buffer, unless it has done without one so far.
    #[inline]
    pub fn existing_buffer(&self) -> Option<Gc<ArrayBuffer>> {
        self.buffer.get()
    }

    /// Whether its buffer is detached, or has become too short for it.
    #[inline]
    pub fn is_out_of_bounds(&self) -> bool {
        self.length.get() == 0 && self.buffer.get().is_some_and(|buffer| self.window.range_in(&buffer).is_none())
    }

    /// Where its elements are, and how many there are.
    #[inline(always)]
    fn extent(&self) -> (*mut u8, usize) {
        if self.is_direct() { (self.data(), self.length.get()) } else { self.extent_in_resizable_buffer() }
    }

    #[inline(never)]
    fn extent_in_resizable_buffer(&self) -> (*mut u8, usize) {
        let buffer = self.buffer.get().expect("only direct arrays do without a buffer");
        let range = self.window.range_in(&buffer).unwrap_or_default();
        (buffer.data.get().wrapping_add(range.start), range.len() / self.element_type.size())
    }

    /// The number of elements, which is zero if it is out of bounds.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.extent().1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn byte_length(&self) -> usize {
        self.len() * self.element_type.size()
    }

    /// The bytes of its elements, aligned to their size.
    #[inline(always)]
    pub fn bytes<'vm>(&self, _vm: &'vm Vm) -> &'vm [u8] {
        let (data, length) = self.extent();
        // SAFETY: the extent is within the data. Writing, moving or freeing it takes `&mut Vm`.
        unsafe { std::slice::from_raw_parts(data, length * self.element_type.size()) }
    }

    #[inline(always)]
    pub fn bytes_mut<'vm>(&self, _vm: &'vm mut Vm) -> &'vm mut [u8] {
        let (data, length) = self.extent();
        // SAFETY: the extent is within the data, and every other way to it borrows the engine too.
        unsafe { std::slice::from_raw_parts_mut(data, length * self.element_type.size()) }
    }

    /// The raw bits of an element.
    #[inline(always)]
    pub fn read(&self, vm: &Vm, index: usize) -> Option<u64> {
        (index < self.len()).then(|| self.element_type.read(&self.bytes(vm)[index * self.element_type.size()..]))
    }

    /// Stores the raw bits of an element, unless the index is out of bounds.
    #[inline(always)]
    pub fn write(&self, vm: &mut Vm, index: usize, bits: u64) {
        if index < self.len() {
            self.element_type.write(&mut self.bytes_mut(vm)[index * self.element_type.size()..], bits);
        }
    }

    #[inline(always)]
    pub fn get_element(&self, vm: &mut Vm, index: usize) -> Option<Value> {
        self.read(vm, index).map(|bits| self.element_type.decode(vm, bits))
    }

    /// Converts `value`, and then stores it unless the index is out of bounds by then.
    #[inline(always)]
    pub fn set_element(&self, vm: &mut Vm, index: usize, value: Value) -> JsResult<()> {
        let bits = self.element_type.encode(vm, value)?;
        self.write(vm, index, bits);
        Ok(())
    }

    /// Copies a range of `source`'s elements, which are as large as this array's, to `index` on. They may overlap.
    pub fn copy_from(&self, vm: &mut Vm, index: usize, source: &Self, range: Range<usize>) {
        let size = self.element_type.size();
        let bytes = range.start * size..range.end * size;
        copy_bytes(vm, |vm| &mut self.bytes_mut(vm)[index * size..], |vm| &source.bytes(vm)[bytes]);
    }
}
