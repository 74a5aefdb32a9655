//! The hash table behind `Map` and `Set`, which keeps its entries in the order in which they were added.
//!
//! Deletion leaves a gap until the next compaction. Each entry has a serial number, by which a [`Cursor`] finds its place
//! again afterwards, so the table need not know its iterators.

use std::cell::Cell;

use minijs_heap::{Owner, Trace, Tracer};

use super::CollectionKey;
use super::storage::{Entry, MAX_UNINDEXED, Storage};
use crate::{Instance, JsResult, Value, Vm};

const FIRST_CAPACITY: usize = 4;

/// A place in a table's order, which stays right however the table changes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor {
    /// The serial number of the last entry that was passed, or zero.
    pub(super) passed: u64,
    /// The position after that entry, for as long as the table has this epoch.
    pub(super) position: u32,
    pub(super) epoch: u64,
}

/// `V` is `Value` for a map, and `()` for a set.
#[derive(Default)]
pub struct OrderedTable<V> {
    pub(super) storage: Cell<Storage<V>>,
    /// Counts the times that entries have changed their positions.
    pub(super) epoch: Cell<u64>,
    last_serial: Cell<u64>,
    len: Cell<u32>,
    /// There are only gaps before this position, so a table that is used as a queue finds its head at once.
    first_live: Cell<u32>,
    /// The entries before this position point only at old cells, so a young collection skips them.
    first_young: Cell<u32>,
}

/// Reading.
impl<V: Copy> OrderedTable<V> {
    /// More entries than this are refused, as in V8.
    pub const MAX_LEN: usize = 1 << 24;

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.get() as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it has never had an entry, so that no cursor has moved.
    pub fn is_unused(&self) -> bool {
        self.last_serial.get() == 0
    }

    #[inline(always)]
    fn find(&self, key: CollectionKey) -> Option<usize> {
        let storage = self.storage.get();
        let entries = storage.entries();
        match storage.index() {
            Some(index) => index.find(key.hash, |position| key.matches(entries[position].get().key)),
            None => {
                entries.iter().position(|entry| entry.get().serial as u8 == key.tag() && key.matches(entry.get().key))
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, key: CollectionKey) -> Option<V> {
        self.find(key).map(|position| self.storage.get().entries()[position].get().value)
    }

    /// The first entry after `cursor`, which is moved past it.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor) -> Option<(Value, V)> {
        let (storage, epoch) = (self.storage.get(), self.epoch.get());
        let mut position = if cursor.epoch == epoch { cursor.position } else { self.position_after(cursor.passed) };
        position = position.max(self.first_live.get());
        loop {
            let entry = storage.entries().get(position as usize)?.get();
            position += 1;
            if !entry.key.is_hole() {
                *cursor = Cursor { passed: entry.serial, position, epoch };
                return Some((entry.key, entry.value));
            }
        }
    }

    fn position_after(&self, serial: u64) -> u32 {
        if serial == 0 {
            return 0;
        }
        self.storage.get().entries().partition_point(|entry| entry.get().serial <= serial) as u32
    }
}

/// Changing.
impl<V: Copy + Default + Trace> Instance<OrderedTable<V>> {
    /// Adds an entry or replaces its value. Gives false if the table is full.
    #[inline(always)]
    pub fn insert(&self, vm: &mut Vm, key: CollectionKey, value: V) -> JsResult<bool> {
        let Some(position) = self.find(key) else { return self.add(vm, key, value) };
        if size_of::<V>() > 0 {
            self.storage.get().entries()[position].update(|entry| Entry { value, ..entry });
            if value.may_hold_cell() {
                self.first_young.update(|first| first.min(position as u32));
                self.barrier();
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn add(&self, vm: &mut Vm, key: CollectionKey, value: V) -> JsResult<bool> {
        if self.len() == OrderedTable::<V>::MAX_LEN {
            return Ok(false);
        }
        if self.storage.get().entries().len() == self.storage.get().capacity() {
            self.make_room(vm)?;
        }
        let mut storage = self.storage.get();
        if let Some(index) = storage.index() {
            index.insert(key.hash, storage.entries().len());
        }
        let serial = (self.last_serial.get() | 0xFF) + 1 + u64::from(key.tag());
        storage.append(&[Cell::new(Entry { key: key.value(), value, serial })]);
        self.storage.set(storage);
        self.last_serial.set(serial);
        self.len.update(|len| len + 1);
        self.barrier();
        Ok(true)
    }

    /// Tells whether there was an entry for `key`.
    pub fn remove(&self, vm: &mut Vm, key: CollectionKey) -> JsResult<bool> {
        let Some(position) = self.find(key) else { return Ok(false) };
        let storage = self.storage.get();
        let entries = storage.entries();
        if let Some(index) = storage.index() {
            index.remove(key.hash, position);
        }
        entries[position].update(|entry| Entry { key: Value::HOLE, value: V::default(), ..entry });
        self.len.update(|len| len - 1);
        while entries.get(self.first_live.get() as usize).is_some_and(|entry| entry.get().key.is_hole()) {
            self.first_live.update(|first| first + 1);
        }
        if entries.len() > 8 * self.len() + 8 * MAX_UNINDEXED {
            self.compact();
            self.adopt_copy(vm, self.storage.get(), (2 * self.len()).next_power_of_two().max(FIRST_CAPACITY))?;
        }
        Ok(true)
    }

    pub fn clear(&self) {
        self.storage.take();
        self.epoch.update(|epoch| epoch + 1);
        for count in [&self.len, &self.first_live, &self.first_young] {
            count.set(0);
        }
    }

    /// Makes this, which [is unused](OrderedTable::is_unused), a copy of `other`.
    pub fn copy_from(&self, vm: &mut Vm, other: &Self) -> JsResult<()> {
        if !other.is_empty() {
            self.adopt_copy(vm, other.storage.get(), other.storage.get().capacity())?;
            self.last_serial.set(other.last_serial.get());
            self.len.set(other.len.get());
            self.first_live.set(other.first_live.get());
            self.first_young.set(0);
            // The copy alone keeps no key alive until it is adopted.
            minijs_heap::Gc::from_ref(other).keep_alive();
        }
        Ok(())
    }

    #[inline(never)]
    fn make_room(&self, vm: &mut Vm) -> JsResult<()> {
        let storage = self.storage.get();
        if storage.capacity() > 0 && self.len() <= storage.capacity() / 2 {
            self.compact();
            return Ok(());
        }
        self.adopt_copy(vm, storage, (2 * storage.capacity()).max(FIRST_CAPACITY))
    }

    /// Takes new storage that has the entries of `source` at the same positions. If that is stopped, nothing changes.
    #[inline]
    fn adopt_copy(&self, vm: &mut Vm, source: Storage<V>, capacity: usize) -> JsResult<()> {
        let mut copy = Storage::new(vm, capacity)?;
        if !source.entries().is_empty() {
            vm.in_pieces_from(source.entries().len(), false, |_, piece| copy.append(&source.entries()[piece]))?;
        }
        match (copy.index(), source.index()) {
            (Some(index), Some(old)) => {
                vm.in_pieces_from(old.0.len(), false, |_, piece| index.extend(&old.0[piece]))?
            }
            (Some(index), None) => {
                // Stored strings are flat, so this allocates nothing.
                for (position, entry) in
                    copy.entries().iter().enumerate().filter(|(_, entry)| !entry.get().key.is_hole())
                {
                    index.insert(CollectionKey::new(vm, entry.get().key).hash, position);
                }
            }
            (None, _) => {}
        }
        self.storage.set(copy);
        self.barrier();
        Ok(())
    }

    /// Closes the gaps.
    fn compact(&self) {
        let mut storage = self.storage.get();
        let entries = storage.entries();
        let mut new_positions = Vec::with_capacity(entries.len());
        let mut live = 0;
        for entry in entries.iter().map(Cell::get) {
            new_positions.push(live as u32);
            entries[live].set(entry);
            live += usize::from(!entry.key.is_hole());
        }
        if let Some(index) = storage.index() {
            index.renumber(&new_positions);
        }
        self.first_young.update(|first| new_positions.get(first as usize).copied().unwrap_or(live as u32));
        self.first_live.set(0);
        self.epoch.update(|epoch| epoch + 1);
        storage.truncate(live);
        self.storage.set(storage);
    }
}

impl<V: Copy + Trace> Trace for OrderedTable<V> {
    fn trace(&self, tracer: &mut Tracer) {
        let storage = self.storage.get();
        storage.mark(tracer);
        let first_young = self.first_young.replace(storage.used) as usize;
        let unseen = &storage.entries()[if tracer.is_full() { 0 } else { first_young }..];
        for piece in unseen.chunks(Vm::PIECE_LENGTH) {
            tracer.count_work(2 * piece.len());
            for entry in piece.iter().map(Cell::get) {
                entry.key.trace(tracer);
                entry.value.trace(tracer);
            }
            if tracer.gives_up() {
                return;
            }
        }
    }
}
