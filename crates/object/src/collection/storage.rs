//! The memory of an ordered table: its entries and then its index, in one cell, so that a dead table costs nothing.

use std::cell::Cell;
use std::ptr::NonNull;

use minijs_heap::{Header, Tracer};

use crate::index::{Index, Link};
use crate::{JsResult, Kind, Value, Vm};

/// A table with room for up to this many entries has no index.
pub(super) const MAX_UNINDEXED: usize = 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry<V> {
    /// The hole, once the entry is deleted.
    pub key: Value,
    pub value: V,
    /// Rises along the entries. Its low byte is the key's tag, which spares a small table most comparisons.
    pub serial: u64,
}

/// Like a [`Value`], it is kept alive by being on the stack or in a table. Only the table traces the entries.
#[derive(Clone, Copy)]
pub(super) struct Storage<V> {
    pub(super) first: NonNull<Cell<Entry<V>>>,
    /// How many entries have been written, counting gaps.
    pub(super) used: u32,
    capacity: u32,
}

impl<V> Default for Storage<V> {
    fn default() -> Self {
        Self { first: NonNull::dangling(), used: 0, capacity: 0 }
    }
}

impl<V: Copy> Storage<V> {
    /// Has no entries, and room for `capacity`, which is a power of two.
    #[inline]
    pub fn new(vm: &mut Vm, capacity: usize) -> JsResult<Self> {
        assert!(capacity.is_power_of_two());
        let links = link_count(capacity);
        let size = size_of::<Header>() + capacity * size_of::<Entry<V>>() + links * size_of::<Link>();
        vm.check_allocation(size)?;
        let cell = vm.allocate_sized(Kind::Bytes.header(), size);
        let first = NonNull::new(cell.as_ptr().wrapping_add(1).cast()).expect("it follows a header");
        let storage = Self { first, used: 0, capacity: capacity as u32 };
        if links > 0 {
            vm.in_pieces_from(links, false, |_, piece| {
                // SAFETY: the cell was just made with room for the links, and all zeros is an empty one.
                unsafe { storage.first_link().add(piece.start).write_bytes(0, piece.len()) };
            })?;
        }
        Ok(storage)
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity as usize
    }

    #[inline(always)]
    pub fn entries(&self) -> &[Cell<Entry<V>>] {
        // SAFETY: this many have been written.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.used as usize) }
    }

    #[inline(always)]
    fn first_link(&self) -> *mut Cell<Link> {
        self.first.as_ptr().wrapping_add(self.capacity()).cast()
    }

    #[inline(always)]
    pub fn index(&self) -> Option<Index<'_>> {
        let count = link_count(self.capacity());
        // SAFETY: `new` wrote this many.
        (count > 0).then(|| Index(unsafe { std::slice::from_raw_parts(self.first_link(), count) }))
    }

    /// Appends entries that there is room for. The caller tells the index.
    #[inline(always)]
    pub fn append(&mut self, entries: &[Cell<Entry<V>>]) {
        assert!(self.used as usize + entries.len() <= self.capacity());
        // SAFETY: there is room for them, past all that a slice can refer to.
        unsafe {
            self.first.as_ptr().add(self.used as usize).copy_from_nonoverlapping(entries.as_ptr(), entries.len())
        };
        self.used += entries.len() as u32;
    }

    pub fn truncate(&mut self, count: usize) {
        self.used = self.used.min(count as u32);
    }

    #[inline]
    pub fn mark(&self, tracer: &mut Tracer) {
        tracer.mark_store(self.first.as_ptr());
    }
}

#[inline(always)]
fn link_count(capacity: usize) -> usize {
    if capacity > MAX_UNINDEXED { 2 * capacity } else { 0 }
}
