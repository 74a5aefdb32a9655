//! Array buffers, shared or not, and the windows through which views see them.
//!
//! The bytes of a buffer that cannot be resized never move, so typed arrays and machine code point straight at them.
//! Detaching such a buffer sets the length of each of its typed arrays to zero.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use minijs_heap::{ExternalBytes, Gc, Trace, Tracer, Weak, trace_fields};

use crate::watchpoint::LazyWatchpoint;
use crate::{ElementsKind, JsResult, Kind, Object, Throw, TypedArray, Value, Vm, Watchpoint, cell_type};

/// A buffer lists this many views as soon as they are made.
const FEW_VIEWS: usize = 8;

/// An `ArrayBuffer` or a `SharedArrayBuffer`. With one agent, the two differ only in which methods accept them.
#[repr(C)]
pub struct ArrayBuffer {
    object: Object,
    /// Aligned to 8 bytes, and never null.
    pub(crate) data: Cell<*mut u8>,
    pub(crate) length: Cell<usize>,
    /// Set if it can be resized.
    max_length: Option<usize>,
    is_shared: bool,
    is_detached: Cell<bool>,
    storage: RefCell<Storage>,
    /// The typed arrays that point into the bytes.
    views: RefCell<Vec<Weak<TypedArray>>>,
    attached: LazyWatchpoint,
}

cell_type!(ArrayBuffer, Kind::ArrayBuffer);
trace_fields!(ArrayBuffer { object, storage, views, attached });

/// What keeps a buffer's bytes in being.
enum Storage {
    /// The words beyond the buffer's length are zero.
    Owned {
        words: Vec<u64>,
        _accounted: ExternalBytes,
    },
    /// The bytes are inside a small typed array, which was made first.
    Inside(Gc<TypedArray>),
    Borrowed(Lender),
    Detached,
}

/// The owner of bytes that a buffer only shows. It alone detaches the buffer or changes its length.
#[derive(Clone, Copy)]
pub struct Lender {
    pub owner: Value,
    pub data: *mut u8,
    /// Is asked when a script resizes the buffer.
    pub resize: fn(&mut Vm, Value, usize) -> JsResult<()>,
}

impl Trace for Storage {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Self::Inside(array) => array.trace(tracer),
            Self::Borrowed(lender) => lender.owner.trace(tracer),
            Self::Owned { .. } | Self::Detached => {}
        }
    }
}

impl Storage {
    fn zeroed(vm: &mut Vm, length: usize) -> JsResult<Self> {
        ArrayBuffer::check_length(vm, length)?;
        let words = bytemuck::try_zeroed_vec(length.div_ceil(8)).map_err(|()| allocation_failed(vm))?;
        Ok(Self::Owned { words, _accounted: vm.heap.external_bytes(length) })
    }

    fn data(&mut self) -> *mut u8 {
        match self {
            Self::Owned { words, .. } => words.as_mut_ptr().cast(),
            Self::Inside(array) => array.data(),
            Self::Borrowed(lender) => lender.data,
            Self::Detached => std::ptr::dangling_mut::<u64>().cast(),
        }
    }
}

fn allocation_failed(vm: &mut Vm) -> Throw {
    vm.range_error("Array buffer allocation failed")
}

impl Vm {
    /// The TypeError for the method at `path` meeting a buffer that is detached, or too short for its view.
    #[cold]
    pub fn detached_buffer(&mut self, path: &str) -> Throw {
        self.type_error(format!("Cannot perform {path} on a detached ArrayBuffer"))
    }
}

impl ArrayBuffer {
    /// The most bytes in a buffer. Every length and offset of a view is therefore an int32.
    pub const MAX_LENGTH: usize = i32::MAX as usize;
    /// The largest `maxByteLength`. No memory is set aside for it.
    const MAX_DECLARED_LENGTH: usize = Self::MAX_LENGTH.saturating_mul(32);

    /// A buffer of zeros, which can be resized if it has a `max_length`.
    pub fn new(
        vm: &mut Vm,
        prototype: Gc<Object>,
        length: usize,
        max_length: Option<usize>,
        is_shared: bool,
    ) -> JsResult<Gc<Self>> {
        if max_length.is_some_and(|max| max < length || max > Self::MAX_DECLARED_LENGTH) {
            return Err(allocation_failed(vm));
        }
        let storage = Storage::zeroed(vm, length)?;
        Ok(Self::with_storage(vm, prototype, storage, length, max_length, is_shared))
    }

    /// A plain `ArrayBuffer` of the running realm.
    pub fn zeroed(vm: &mut Vm, length: usize) -> JsResult<Gc<Self>> {
        let prototype = vm.intrinsic(crate::Intrinsic::ArrayBufferPrototype);
        Self::new(vm, prototype, length, None, false)
    }

    /// A plain `ArrayBuffer` with a copy of `bytes`.
    pub fn from_bytes(vm: &mut Vm, bytes: &[u8]) -> JsResult<Gc<Self>> {
        let buffer = Self::zeroed(vm, bytes.len())?;
        vm.in_pieces_from(bytes.len(), false, |vm, piece| {
            buffer.bytes_mut(vm)[piece.clone()].copy_from_slice(&bytes[piece]);
        })?;
        Ok(buffer)
    }

    /// A buffer of the running realm that shows another object's bytes.
    ///
    /// # Safety
    /// As long as the owner lives, its data is aligned and has as many bytes as the buffer's length.
    pub unsafe fn borrowed(
        vm: &mut Vm,
        lender: Lender,
        length: usize,
        max_length: Option<usize>,
    ) -> JsResult<Gc<Self>> {
        if length > Self::MAX_LENGTH {
            return Err(vm.range_error("An ArrayBuffer cannot show 2 GB or more"));
        }
        let prototype = vm.intrinsic(crate::Intrinsic::ArrayBufferPrototype);
        Ok(Self::with_storage(vm, prototype, Storage::Borrowed(lender), length, max_length, false))
    }

    /// Lengthens a borrowed buffer that can be resized.
    ///
    /// # Safety
    /// As for [`Self::borrowed`].
    pub unsafe fn extend_borrowed(&self, length: usize) {
        assert!(self.lender().is_some() && self.max_length.is_some() && length <= Self::MAX_LENGTH);
        self.length.set(length);
    }

    fn lender(&self) -> Option<Lender> {
        if let Storage::Borrowed(lender) = *self.storage.borrow() { Some(lender) } else { None }
    }

    /// Whether a script or the host may detach it.
    pub fn is_detachable(&self) -> bool {
        !self.is_shared && self.lender().is_none()
    }

    /// The buffer of a small typed array that has done without one so far.
    pub(crate) fn inside(vm: &mut Vm, prototype: Gc<Object>, array: Gc<TypedArray>) -> Gc<Self> {
        let buffer = Self::with_storage(vm, prototype, Storage::Inside(array), array.byte_length(), None, false);
        buffer.list_view(array);
        buffer
    }

    fn with_storage(
        vm: &mut Vm,
        prototype: Gc<Object>,
        mut storage: Storage,
        length: usize,
        max_length: Option<usize>,
        is_shared: bool,
    ) -> Gc<Self> {
        vm.allocate_object(Some(prototype), Kind::ArrayBuffer, ElementsKind::HOLEY_ANY, 0, |object| Self {
            object,
            data: Cell::new(storage.data()),
            length: Cell::new(length),
            max_length,
            is_shared,
            is_detached: Cell::new(false),
            storage: RefCell::new(storage),
            views: RefCell::default(),
            attached: LazyWatchpoint::default(),
        })
    }

    fn check_length(vm: &mut Vm, length: usize) -> JsResult<()> {
        if length > Self::MAX_LENGTH {
            return Err(allocation_failed(vm));
        }
        vm.check_external_allocation(length)
    }

    #[inline(always)]
    pub fn object(&self) -> Gc<Object> {
        self.object.gc()
    }

    /// Zero once it is detached.
    #[inline(always)]
    pub fn byte_length(&self) -> usize {
        self.length.get()
    }

    /// The limit of a buffer that can be resized.
    #[inline(always)]
    pub fn max_length(&self) -> Option<usize> {
        self.max_length
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    #[inline(always)]
    pub fn is_detached(&self) -> bool {
        self.is_detached.get()
    }

    #[inline(always)]
    pub fn bytes<'vm>(&self, _vm: &'vm Vm) -> &'vm [u8] {
        // SAFETY: `data` has `length` bytes. Writing, moving or freeing them takes `&mut Vm`.
        unsafe { std::slice::from_raw_parts(self.data.get(), self.length.get()) }
    }

    #[inline(always)]
    pub fn bytes_mut<'vm>(&self, _vm: &'vm mut Vm) -> &'vm mut [u8] {
        // SAFETY: `data` has `length` bytes, and every other way to them borrows the engine too.
        unsafe { std::slice::from_raw_parts_mut(self.data.get(), self.length.get()) }
    }

    /// Copies a range of another buffer's bytes to the start of this one.
    pub fn copy_from(&self, vm: &mut Vm, source: &Self, range: Range<usize>) -> JsResult<()> {
        vm.in_pieces_from(range.len(), false, |vm, piece| {
            let start = piece.start;
            copy_bytes(vm, |vm| &mut self.bytes_mut(vm)[start..], |vm| &source.bytes(vm)[range.start..][piece]);
        })
    }

    /// Changes the length of a buffer that can be resized and is not detached. New bytes are zero.
    pub fn resize(&self, vm: &mut Vm, length: usize) -> JsResult<()> {
        assert!(self.max_length.is_some_and(|max| length <= max) && !self.is_detached());
        if let Some(lender) = self.lender() {
            return (lender.resize)(vm, lender.owner, length);
        }
        let kept = length.min(self.byte_length());
        let capacity = match &*self.storage.borrow() {
            Storage::Owned { words, .. } => size_of_val(&words[..]),
            _ => 0,
        };
        if length > capacity || length < capacity / 4 {
            // Growing by half keeps a series of small steps linear in time.
            let roomy = (self.byte_length() / 2 * 3).min(self.max_length.unwrap_or(0)).min(Self::MAX_LENGTH);
            let mut storage = Storage::zeroed(vm, if length > capacity { length.max(roomy) } else { length })?;
            if let Storage::Owned { words, .. } = &mut storage {
                vm.in_pieces_from(kept, false, |vm, piece| {
                    bytemuck::cast_slice_mut(words)[piece.clone()].copy_from_slice(&self.bytes(vm)[piece]);
                })?;
            }
            self.data.set(storage.data());
            self.storage.replace(storage);
        } else {
            vm.in_pieces_from(self.byte_length() - kept, true, |vm, piece| {
                self.bytes_mut(vm)[kept + piece.start..].fill(0);
                self.length.set(kept + piece.start);
            })?;
        }
        self.length.set(length);
        Ok(())
    }

    /// Detaches this buffer, which is not shared, and gives a new one that starts with its bytes.
    pub fn transfer(&self, vm: &mut Vm, length: usize, max_length: Option<usize>) -> JsResult<Gc<Self>> {
        if !self.is_detachable() {
            return Err(vm.type_error("The buffer of a WebAssembly.Memory cannot be detached"));
        }
        let can_move = length == self.byte_length() && matches!(*self.storage.borrow(), Storage::Owned { .. });
        let prototype = vm.intrinsic(crate::Intrinsic::ArrayBufferPrototype);
        let target = Self::new(vm, prototype, if can_move { 0 } else { length }, max_length, false)?;
        if can_move {
            target.storage.swap(&self.storage);
            target.data.swap(&self.data);
            target.length.swap(&self.length);
        } else {
            target.copy_from(vm, self, 0..length.min(self.byte_length()))?;
        }
        self.detach(vm);
        Ok(target)
    }

    /// Frees the bytes of a buffer that is not shared, and empties its views.
    pub fn detach(&self, vm: &mut Vm) {
        debug_assert!(!self.is_shared);
        self.attached.fire(vm);
        let mut storage = Storage::Detached;
        self.data.set(storage.data());
        self.length.set(0);
        self.is_detached.set(true);
        if self.has_many_views() {
            let young =
                vm.tables.young_views.get_mut().extract_if(.., |view| view.existing_buffer() == Some(self.gc()));
            young.for_each(|view| view.point_at(self.data.get(), 0));
        }
        self.views.take().iter().filter_map(Weak::get).for_each(|view| view.point_at(self.data.get(), 0));
        self.storage.replace(storage);
    }

    /// Holds until the buffer is detached.
    pub(crate) fn watch_attached(&self, vm: &mut Vm) -> Gc<Watchpoint> {
        self.attached.get(vm, self)
    }

    /// Records a typed array that points into the bytes.
    ///
    /// A buffer with many views has mostly brief ones, such as those that `subarray` makes. Each collection would go over all
    /// of its list, so the engine keeps those until it is known which survive.
    #[inline]
    pub(crate) fn add_view(&self, vm: &mut Vm, view: Gc<TypedArray>) {
        if self.has_many_views() {
            vm.tables.young_views.get_mut().push(view);
        } else {
            self.list_view(view);
        }
    }

    fn has_many_views(&self) -> bool {
        self.views.borrow().capacity() > FEW_VIEWS
    }

    pub(crate) fn list_view(&self, view: Gc<TypedArray>) {
        let mut views = self.views.borrow_mut();
        if views.len() == views.capacity() {
            views.retain(|view| view.get().is_some());
            let live = views.len();
            views.reserve(live);
        }
        views.push(Weak::new(Some(view)));
        minijs_heap::Owner::barrier(self);
    }
}

/// Copies all of `source` to the start of `target`. The two may overlap.
pub(crate) fn copy_bytes(vm: &mut Vm, target: impl FnOnce(&mut Vm) -> &mut [u8], source: impl FnOnce(&Vm) -> &[u8]) {
    let source = std::ptr::from_ref(source(vm));
    let target = &mut target(vm)[..source.len()];
    // SAFETY: the callers' closures only take slices, so the source is still there, and the target is as long.
    unsafe { target.as_mut_ptr().copy_from(source.cast(), source.len()) };
}

/// The part of a buffer that a view asked for.
#[derive(Clone, Copy)]
pub struct Window {
    pub(crate) offset: u32,
    /// In bytes. [`Window::TO_THE_END`] makes the view follow the buffer's length.
    pub(crate) length: u32,
}

impl Window {
    const TO_THE_END: u32 = u32::MAX;

    /// Both numbers are within some buffer.
    pub fn new(offset: usize, length: Option<usize>) -> Self {
        assert!(offset.saturating_add(length.unwrap_or(0)) <= ArrayBuffer::MAX_LENGTH);
        Self { offset: offset as u32, length: length.map_or(Self::TO_THE_END, |length| length as u32) }
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    #[inline(always)]
    pub fn tracks_length(self) -> bool {
        self.length == Self::TO_THE_END
    }

    /// The bytes that it covers now, unless the buffer is detached or has become too short.
    #[inline(always)]
    pub fn range_in(self, buffer: &ArrayBuffer) -> Option<Range<usize>> {
        let (start, available) = (self.offset(), buffer.byte_length());
        let end = if self.tracks_length() { available } else { start + self.length as usize };
        (start <= end && end <= available && !buffer.is_detached()).then_some(start..end)
    }
}

#[repr(C)]
pub struct DataView {
    object: Object,
    pub buffer: Gc<ArrayBuffer>,
    pub window: Window,
}

cell_type!(DataView, Kind::DataView);
trace_fields!(DataView { object, buffer });

impl DataView {
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, buffer: Gc<ArrayBuffer>, window: Window) -> Gc<Self> {
        let build = |object| Self { object, buffer, window };
        vm.allocate_object(Some(prototype), Kind::DataView, ElementsKind::HOLEY_ANY, 0, build)
    }

    /// The buffer's bytes that it covers, unless it is out of bounds.
    #[inline(always)]
    pub fn range(&self) -> Option<Range<usize>> {
        self.window.range_in(&self.buffer)
    }
}
