//! Safe, fast access to dense elements. Each method says what it does when the object is not dense.
//!
//! None of them looks at prototypes: before treating a hole as `undefined`, or filling one, a caller asks
//! [`Object::inherits_no_elements`].

use std::cell::Cell;
use std::ops::Range;

use minijs_heap::{Field, Gc, Header, MAX_SMALL_SIZE, allocation_size};

use super::{ElementsHeader, ElementsKind, Object};
use crate::{JsResult, Value, Vm};

/// A store this far past the end keeps an object dense, however empty it is.
const MAX_GAP: usize = 1024;
/// Up to this many elements are quicker to copy one by one than by a call.
const FEW_ELEMENTS: usize = 8;
/// A splice of up to this many elements just moves the later ones, which keeps the room at the end of the store.
const FEW_MOVED: usize = 64;
/// A store is trimmed once it has this many more values than twice what it uses.
const MAX_SLACK: usize = 1024;

impl Object {
    /// The most dense elements.
    pub const MAX_DENSE_LENGTH: usize = 1 << 27;
    /// An array that is made with room for at most this many has its first store in its own cell.
    pub const MAX_INLINE_ELEMENTS: usize = 16;

    /// The element, if the object's store has it ready: never for a hole, a table or a typed array.
    #[inline(always)]
    pub fn fast_element(&self, index: u32) -> Option<Value> {
        if !self.elements_kind().is_flat() {
            return None;
        }
        self.flat_fields().get(index as usize)?.get().present()
    }

    /// The length of a dense object's store.
    #[inline(always)]
    pub fn dense_length(&self) -> Option<u32> {
        self.elements_kind().is_dense().then(|| self.elements_header().length.get())
    }

    /// The length of the store of a dense, sealed or frozen object.
    #[inline(always)]
    pub fn flat_length(&self) -> Option<u32> {
        self.elements_kind().is_flat().then(|| self.elements_header().length.get())
    }

    /// The elements, holes included, of a dense, sealed or frozen object. Nothing can change them meanwhile.
    #[inline(always)]
    pub fn flat_elements<'vm>(&self, _vm: &'vm Vm) -> Option<&'vm [Value]> {
        // SAFETY: a field is laid out as its value. Changing or freeing the store takes `&mut Vm`.
        self.elements_kind()
            .is_flat()
            .then(|| unsafe { std::slice::from_raw_parts(self.elements.get().cast(), self.flat_fields().len()) })
    }

    /// Lets `edit` reorder or copy a dense object's elements, or write values that fit `widen_to`.
    #[inline]
    pub fn edit_dense<T>(
        &self,
        _vm: &mut Vm,
        widen_to: ElementsKind,
        edit: impl FnOnce(&mut [Value]) -> T,
    ) -> Option<T> {
        let length = self.dense_length()? as usize;
        assert!(widen_to.is_dense());
        self.set_elements_kind(self.elements_kind().join(widen_to));
        self.header.barrier();
        // SAFETY: the engine is borrowed, so nothing else looks at the store meanwhile.
        Some(edit(unsafe { std::slice::from_raw_parts_mut(self.elements.get().cast_mut().cast(), length) }))
    }

    /// Overwrites a dense element that is there, and tells whether it did.
    #[inline(always)]
    pub fn overwrite_dense(&self, _vm: &mut Vm, index: u32, value: Value) -> bool {
        let kind = self.elements_kind();
        match kind.is_dense().then(|| self.flat_fields().get(index as usize)).flatten() {
            Some(field) if !field.get().is_hole() => {
                self.set_elements_kind(kind.with(value));
                field.set(self, value);
                true
            }
            _ => false,
        }
    }

    /// As [`Object::overwrite_dense`], for an element that exists in an object whose elements may be anything.
    #[inline]
    pub fn overwrite_any_element(&self, index: usize, value: Value) {
        assert!(self.elements_kind() == ElementsKind::ANY);
        self.flat_fields()[index].set(self, value);
    }

    /// Defines a dense element at any index, growing the store. It does nothing and gives false if the object is not
    /// dense, or would not stay so.
    #[inline(always)]
    pub fn put_dense(&self, vm: &mut Vm, index: u32, value: Value) -> JsResult<bool> {
        let Some(length) = self.dense_length() else { return Ok(false) };
        if index >= length {
            if index >= self.elements_header().capacity.get() && !self.grow_to_hold(vm, index as usize)? {
                return Ok(false);
            }
            self.elements_header().length.set(index + 1);
        }
        let holey = ElementsKind(if index > length { ElementsKind::HOLEY_BIT } else { 0 });
        self.set_elements_kind(self.elements_kind().with(value).join(holey));
        self.flat_fields()[index as usize].set(self, value);
        Ok(true)
    }

    #[inline(never)]
    fn grow_to_hold(&self, vm: &mut Vm, index: usize) -> JsResult<bool> {
        let fields = self.flat_fields();
        let is_far = index > fields.len() + MAX_GAP;
        if index >= Self::MAX_DENSE_LENGTH || (is_far && index > 4 * fields.len()) {
            return Ok(false);
        }
        // Counting costs no more than the copy that follows.
        if (self.elements_kind().is_holey() || is_far) && index > 4 * MAX_GAP {
            let mut present = 0;
            vm.in_pieces_from(fields.len(), false, |_, piece| {
                present += fields[piece].iter().filter(|field| !field.get().is_hole()).count();
            })?;
            if present < index / 16 {
                return Ok(false);
            }
        }
        self.reallocate_elements(vm, grown_capacity(index + 1)).map(|()| true)
    }

    /// Makes room for at least four more elements in a dense store, or for as many as there may be. Tells whether it could.
    pub fn grow_for_append(&self, vm: &mut Vm) -> bool {
        let grown = self.grow_to_hold(vm, self.flat_fields().len());
        vm.postpone_termination(grown) == Some(true)
    }

    /// Appends to an array that is dense and that no program has seen. It throws only if that gets too long.
    #[inline]
    pub fn push(&self, vm: &mut Vm, value: Value) -> JsResult<()> {
        if self.put_dense(vm, self.array_length(), value)? { Ok(()) } else { Err(vm.invalid_array_length()) }
    }

    /// Removes a dense object's last element, which may be the hole. `None` if it is empty or not dense.
    #[inline]
    pub fn pop_dense(&self, _vm: &mut Vm) -> Option<Value> {
        let last = self.dense_length()?.checked_sub(1)?;
        let field = &self.flat_fields()[last as usize];
        let value = field.get();
        field.set_unbarriered(Value::HOLE);
        self.elements_header().length.set(last);
        Some(value)
    }

    /// Removes a dense object's first element, which may be the hole, in constant time.
    #[inline]
    pub fn shift_dense(&self, vm: &mut Vm) -> Option<Value> {
        if self.dense_length()? <= 1 {
            return self.pop_dense(vm);
        }
        let first = self.flat_fields()[0].get();
        self.drop_front(1);
        Some(first)
    }

    /// Moves the start of the store past its first `count` elements.
    fn drop_front(&self, count: u32) {
        let (length, capacity) = (self.elements_header().length.get(), self.elements_header().capacity.get());
        assert!(0 < count && count <= length);
        // SAFETY: the new header takes the place of the last element that is dropped.
        unsafe { self.point_at(self.elements.get().add(count as usize), length - count, capacity - count) };
    }

    /// Replaces `delete_count` dense elements from `start` on with `items`, which something else keeps alive. It does
    /// nothing and gives false if the object is not dense, the range is not within it, or it would be too long.
    pub fn splice_dense(&self, vm: &mut Vm, start: usize, delete_count: usize, items: &[Value]) -> JsResult<bool> {
        let Some(length) = self.dense_length().map(|length| length as usize) else { return Ok(false) };
        let end = start + delete_count;
        if end > length || length - delete_count + items.len() > Self::MAX_DENSE_LENGTH {
            return Ok(false);
        }
        let new_length = length - delete_count + items.len();
        let kind = items.iter().fold(self.elements_kind(), |kind, &item| kind.with(item));
        if (1..=FEW_MOVED).contains(&length) && new_length <= self.elements_header().capacity.get() as usize {
            self.elements_header().length.set(length.max(new_length) as u32);
            self.edit_dense(vm, kind, |values| {
                if end < length && new_length != length {
                    values.copy_within(end..length, start + items.len());
                }
                values[start..].iter_mut().zip(items).for_each(|(place, &item)| *place = item);
                values[new_length..].fill(Value::HOLE);
            });
            self.elements_header().length.set(new_length as u32);
            return Ok(true);
        }
        if new_length < length && start < length - end {
            let dropped = length - new_length;
            self.copy_dense_within(vm, 0..start, dropped)?;
            self.drop_front(dropped as u32);
        } else {
            if new_length > length {
                self.reserve_elements(vm, new_length)?;
                self.elements_header().length.set(new_length as u32);
            }
            // If that is stopped, some of the new places are still holes.
            self.copy_dense_within(vm, end..length, start + items.len())
                .inspect_err(|_| self.set_elements_kind(self.elements_kind().with(Value::HOLE)))?;
            self.truncate_flat(vm, new_length)?;
        }
        self.edit_dense(vm, kind, |values| values[start..start + items.len()].copy_from_slice(items));
        Ok(true)
    }

    /// Copies a range of a dense object's elements to `to` on.
    #[inline]
    pub fn copy_dense_within(&self, vm: &mut Vm, from: Range<usize>, to: usize) -> JsResult<()> {
        vm.in_pieces_from(from.len(), to > from.start, |vm, Range { start, end }| {
            let from = from.start + start..from.start + end;
            self.edit_dense(vm, ElementsKind::INT32, |values| values.copy_within(from, to + start));
        })
    }

    /// Appends a range of `source`'s flat elements, holes included. `source` may be this object. It does nothing and
    /// gives false if this is not dense, the source is not flat, the range is not within it, or this would be too long.
    pub fn extend_dense_from(&self, vm: &mut Vm, source: &Self, range: Range<usize>) -> JsResult<bool> {
        let is_in_source = source.flat_elements(vm).is_some_and(|values| values.get(range.clone()).is_some());
        let length = self.dense_length().map(|length| length as usize);
        let Some(length) = length.filter(|length| is_in_source && length + range.len() <= Self::MAX_DENSE_LENGTH)
        else {
            return Ok(false);
        };
        if range.is_empty() {
            return Ok(true);
        }
        let added = Some(source.elements_kind()).filter(|kind| kind.is_dense()).unwrap_or(ElementsKind::HOLEY_ANY);
        self.set_elements_kind(self.elements_kind().join(added));
        if self.elements_header().capacity.get() == 0 {
            // SAFETY: the range is within the source, whose store lives as long as it does. That is not this object.
            let values =
                unsafe { std::slice::from_raw_parts(source.elements.get().add(range.start).cast(), range.len()) };
            self.try_install_elements(vm, values, range.len() as u32, range.len())?;
            source.gc().keep_alive();
            return Ok(true);
        }
        self.reserve_elements(vm, length + range.len())?;
        self.header.barrier();
        vm.in_pieces_from(range.len(), false, |_, Range { start, end }| {
            // SAFETY: the piece is within the source, and there is room for it past this store's length.
            unsafe {
                let (from, to) = (source.elements.get().add(range.start), self.elements.get().add(length).cast_mut());
                std::ptr::copy_nonoverlapping(from.add(start), to.add(start), end - start);
            }
            self.elements_header().length.set((length + end) as u32);
        })?;
        Ok(true)
    }

    /// Makes room in a dense store for `needed` elements, at most [`Object::MAX_DENSE_LENGTH`].
    pub fn reserve_elements(&self, vm: &mut Vm, needed: usize) -> JsResult<()> {
        if !self.elements_kind().is_dense() || needed <= self.elements_header().capacity.get() as usize {
            return Ok(());
        }
        let is_first = self.elements_header().length.get() == 0;
        self.reallocate_elements(vm, if is_first { needed } else { grown_capacity(needed) })
    }

    /// Shortens a store that is not a table, if it is longer than `length`.
    #[inline]
    pub(super) fn truncate_flat(&self, vm: &mut Vm, length: usize) -> JsResult<()> {
        if length >= self.flat_fields().len() {
            return Ok(());
        }
        vm.in_pieces_from(self.flat_fields().len() - length, true, |_, piece| {
            self.flat_fields()[length + piece.start..].iter().for_each(|field| field.set_unbarriered(Value::HOLE));
            self.elements_header().length.set((length + piece.start) as u32);
        })
    }

    /// Lets go of a store that is far larger than its contents.
    pub(super) fn trim_elements(&self, vm: &mut Vm) -> JsResult<()> {
        let length = self.flat_fields().len();
        if self.elements_header().capacity.get() as usize > 2 * length + MAX_SLACK {
            self.reallocate_elements(vm, grown_capacity(length))?;
        }
        Ok(())
    }

    /// Moves the values of a store that is not a table to a new one.
    fn reallocate_elements(&self, vm: &mut Vm, capacity: usize) -> JsResult<()> {
        let length = self.flat_fields().len();
        // SAFETY: a field is laid out as its value, and the old store stays this object's until it is copied.
        let old = unsafe { std::slice::from_raw_parts(self.elements.get().cast(), length) };
        self.try_install_elements(vm, old, length as u32, capacity)
    }

    /// Gives the object a new store that starts with `values`, with room for at least `capacity`, which is small.
    #[inline]
    pub(super) fn install_elements(&self, vm: &mut Vm, values: &[Value], length: u32, capacity: usize) {
        let store = NewStore::allocate(vm, capacity);
        if store.capacity <= FEW_ELEMENTS {
            store.fill_few(values)
        } else {
            store.fill(0..store.capacity, values)
        }
        self.adopt(store, length);
    }

    /// Gives the object a new store of `length` undefined values.
    #[inline(always)]
    pub(super) fn install_undefined_elements(&self, vm: &mut Vm, length: u16) {
        let store = NewStore::allocate(vm, length.into());
        // SAFETY: the store was allocated with room for the header and the values.
        unsafe { self.write_undefined_elements(store.first, length.into(), store.capacity) };
        self.header.barrier();
    }

    /// # Safety
    /// As for [`Object::point_at`], and nothing else refers to that memory.
    #[inline(always)]
    pub(super) unsafe fn write_undefined_elements(&self, first: *mut Value, length: usize, capacity: usize) {
        // SAFETY: by the caller's promise.
        unsafe {
            for index in 0..capacity {
                first.add(index).write_volatile(if index < length { Value::UNDEFINED } else { Value::HOLE });
            }
            self.point_at(first.cast(), length as u32, capacity as u32);
        }
    }

    /// [`Object::install_elements`] for any capacity. If it throws, the object is as it was.
    #[inline]
    pub(super) fn try_install_elements(
        &self,
        vm: &mut Vm,
        values: &[Value],
        length: u32,
        capacity: usize,
    ) -> JsResult<()> {
        if capacity * size_of::<Value>() <= MAX_SMALL_SIZE {
            self.install_elements(vm, values, length, capacity);
            return Ok(());
        }
        vm.check_allocation(capacity * size_of::<Value>())?;
        let store = NewStore::allocate(vm, capacity);
        vm.in_pieces_from(store.capacity, false, |_, piece| store.fill(piece, values))?;
        self.adopt(store, length);
        Ok(())
    }

    /// Takes a store that has been filled to its capacity.
    #[inline(always)]
    fn adopt(&self, store: NewStore, length: u32) {
        // SAFETY: the store was allocated with room for the header and the values.
        unsafe { self.point_at(store.first.cast(), length, store.capacity as u32) };
        self.header.barrier();
    }

    /// # Safety
    /// `first` is in a store of this object's, with room for a header before it and `capacity` values from it on.
    #[inline(always)]
    unsafe fn point_at(&self, first: *const Field<Value>, length: u32, capacity: u32) {
        let header = ElementsHeader { length: Cell::new(length), capacity: Cell::new(capacity) };
        // SAFETY: by the caller's promise.
        unsafe { first.cast::<ElementsHeader>().cast_mut().sub(1).write(header) };
        self.elements.set(first);
    }
}

impl Vm {
    /// A plain array whose store is in its own cell, and starts with `values`, which something else keeps alive meanwhile.
    #[inline(always)]
    pub(super) fn new_array_in_one_cell(
        &mut self,
        kind: ElementsKind,
        values: &[Value],
        length: usize,
        capacity: usize,
    ) -> Gc<Object> {
        assert!(values.len() <= length && length <= capacity && (1..=Object::MAX_INLINE_ELEMENTS).contains(&capacity));
        let base = Object::base(self.array_shape(), kind, 0);
        let array =
            self.allocate_object_sized(base, size_of::<ElementsHeader>() + capacity * size_of::<Value>(), |object| {
                object
            });
        // SAFETY: the cell was just made with room for the header and the values. The writes are volatile because this
        // loop is too short to gain by becoming library calls.
        unsafe {
            let first = array.as_ptr().add(1).cast::<ElementsHeader>().add(1).cast::<Value>();
            for index in 0..capacity {
                first.add(index).write_volatile(values.get(index).copied().unwrap_or(Value::HOLE));
            }
            array.point_at(first.cast(), length as u32, capacity as u32);
        }
        array
    }

    /// A plain array of a range of a dense object's elements, holes included.
    #[inline]
    pub fn copy_dense_range(&mut self, source: Gc<Object>, range: Range<usize>) -> JsResult<Gc<Object>> {
        assert!(source.elements_kind().is_dense());
        if !(1..=Object::MAX_INLINE_ELEMENTS).contains(&range.len()) {
            let copy = self.new_array();
            return if range.is_empty() {
                Ok(copy)
            } else {
                copy.extend_dense_from(self, &source, range).map(|_| copy)
            };
        }
        let fields = &source.flat_fields()[range];
        // SAFETY: a field is laid out as its value, and nothing changes the source meanwhile.
        let values = unsafe { std::slice::from_raw_parts(fields.as_ptr().cast(), fields.len()) };
        let copy = self.new_array_in_one_cell(source.elements_kind(), values, values.len(), values.len());
        source.keep_alive();
        Ok(copy)
    }
}

/// A store of elements that no object has yet.
#[derive(Clone, Copy)]
struct NewStore {
    first: *mut Value,
    capacity: usize,
}

impl NewStore {
    #[inline(always)]
    fn allocate(vm: &mut Vm, capacity: usize) -> Self {
        const OVERHEAD: usize = size_of::<Header>() + size_of::<ElementsHeader>();
        assert!(capacity <= Object::MAX_DENSE_LENGTH);
        let capacity = (allocation_size(OVERHEAD + capacity * size_of::<Value>()) - OVERHEAD) / size_of::<Value>();
        let store = vm.allocate_store(size_of::<ElementsHeader>() + capacity * size_of::<Value>());
        Self { first: store.wrapping_add(size_of::<ElementsHeader>()).cast(), capacity }
    }

    /// Writes the whole store: `values`, and holes after them.
    #[inline(always)]
    fn fill_few(self, values: &[Value]) {
        assert!(values.len() <= self.capacity);
        for index in 0..self.capacity.min(FEW_ELEMENTS) {
            // SAFETY: the index is within the store, which nothing else refers to.
            unsafe { self.first.add(index).write(values.get(index).copied().unwrap_or(Value::HOLE)) };
        }
    }

    /// Writes a range of the store: those of `values` that fall in it, and holes after them.
    #[inline(always)]
    fn fill(self, range: Range<usize>, values: &[Value]) {
        assert!(range.start <= range.end && range.end.max(values.len()) <= self.capacity);
        let values = &values[range.start.min(values.len())..range.end.min(values.len())];
        // SAFETY: the range is within the store, which nothing else refers to. A hole is all zeros.
        unsafe {
            let start = self.first.add(range.start);
            std::ptr::copy_nonoverlapping(values.as_ptr(), start, values.len());
            start.add(values.len()).write_bytes(0, range.len() - values.len());
        }
    }
}

fn grown_capacity(needed: usize) -> usize {
    let grown = if needed < 1 << 16 { 2 * needed + 2 } else { needed + needed / 2 };
    grown.min(Object::MAX_DENSE_LENGTH)
}
