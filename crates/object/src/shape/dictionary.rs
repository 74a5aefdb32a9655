//! Dictionary shapes, and what a dictionary keeps when its object is a prototype or is otherwise watched.

use std::cell::RefCell;
use std::rc::Rc;

use minijs_heap::{Gc, trace_fields};
use rustc_hash::FxHashMap;

use super::table::{Entry, PropertyTable, Writes};
use super::{Flags, Shape};
use crate::{Attributes, Kind, Object, PropertyKey, Vm, Watchpoint};

#[derive(Default)]
pub(super) struct PrototypeInfo {
    /// The shared roots of the trees of objects that inherit from this one.
    roots: Vec<Gc<Shape>>,
    /// For each key, the watchpoint on what a lookup that starts here finds.
    lookups: FxHashMap<PropertyKey, Gc<Watchpoint>>,
}

trace_fields!(PrototypeInfo { roots, lookups });

impl Shape {
    /// A dictionary for one object with no properties. Its prototype must already have become one.
    pub(crate) fn new_dictionary(vm: &mut Vm, prototype: Option<Gc<Object>>, kind: Kind, capacity: usize) -> Gc<Self> {
        let table = PropertyTable::from_entries(&vm.heap, Vec::with_capacity(capacity));
        let shape = Self::blank(prototype, kind, 0, Rc::new(RefCell::new(table)));
        shape.mark(Flags::DICTIONARY);
        vm.allocate(shape)
    }

    /// A dictionary with the same layout as this tree shape.
    pub(crate) fn to_dictionary(&self, vm: &mut Vm) -> Gc<Self> {
        let entries = self.entries().iter().map(|&entry| Entry { field: None, ..entry }).collect();
        let table = Rc::new(RefCell::new(PropertyTable::from_entries(&vm.heap, entries)));
        vm.allocate(self.sibling(table, self.count(), Flags::DICTIONARY))
    }

    /// Another dictionary with the same entries, for an object with this prototype.
    pub(crate) fn copy_of_dictionary(&self, vm: &mut Vm, prototype: Gc<Object>) -> Gc<Self> {
        let table = Rc::new(RefCell::new(self.table.borrow().copy(&vm.heap)));
        vm.allocate(self.sibling(table, self.count(), Flags::DICTIONARY).with_prototype(Some(prototype)))
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.has(Flags::OBSERVED)
    }

    /// Moves this dictionary's contents to a new cell, which no cache has seen.
    pub(crate) fn succeeded(&self, vm: &mut Vm, prototype: Option<Gc<Object>>) -> Gc<Self> {
        let successor =
            vm.allocate(self.sibling(self.table.clone(), self.count(), Flags::DICTIONARY).with_prototype(prototype));
        successor.prototype_info.replace(self.prototype_info.take());
        self.count.set(0);
        self.mark(Flags::RETIRED);
        successor
    }

    pub(crate) fn push_entry(&self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) {
        self.table.borrow_mut().push(&vm.heap, key, attributes, None);
        self.count.set(self.count() + 1);
        self.header.barrier();
        self.fire_lookup(vm, key);
    }

    pub(crate) fn set_entry_attributes(&self, vm: &mut Vm, index: u32, attributes: Attributes) {
        self.table.borrow_mut().entries[index as usize].attributes = attributes;
        let key = self.entries()[index as usize].key;
        self.fire_lookup(vm, key);
    }

    /// Deletes an entry. If that leaves too many gaps, it closes them and tells `moved` how the slots move.
    pub(crate) fn remove_entry(&self, vm: &mut Vm, index: u32, moved: impl FnMut(usize, usize)) {
        let key = self.entries()[index as usize].key;
        self.fire_lookup(vm, key);
        let mut table = self.table.borrow_mut();
        table.remove(index as usize);
        if table.is_mostly_gaps() {
            table.compact(&vm.heap, moved);
            self.count.set(table.entries.len() as u32);
            drop(table);
            self.fire_all_lookups(vm);
        }
    }

    pub(crate) fn prevent_dictionary_extensions(&self) {
        self.mark(Flags::NOT_EXTENSIBLE);
    }

    /// Records that a dictionary's property is getting a new value.
    #[inline]
    pub(crate) fn note_entry_written(&self, vm: &mut Vm, index: u32) {
        let Entry { key, writes, .. } = self.entries()[index as usize];
        if writes != Writes::Often {
            let was_watched = self.fire_lookup(vm, key);
            let writes = if writes == Writes::Never && !was_watched { Writes::Once } else { Writes::Often };
            self.table.borrow_mut().entries[index as usize].writes = writes;
        }
    }

    #[inline(always)]
    pub(crate) fn is_written_often(&self, index: u32) -> bool {
        self.writes(index) == Writes::Often
    }

    /// Makes the next write to an entry fire its watchpoint again. No cache may hold this dictionary.
    pub(crate) fn forget_entry_writes(&self, index: u32) {
        debug_assert!(!self.is_observed());
        self.table.borrow_mut().entries[index as usize].writes = Writes::Never;
    }

    #[inline(always)]
    pub(super) fn writes(&self, index: u32) -> Writes {
        self.searched_table().entries[index as usize].writes
    }

    /// Makes sure that there is a place for roots and watchpoints.
    fn with_prototype_info<T>(&self, work: impl FnOnce(&mut PrototypeInfo) -> T) -> T {
        debug_assert!(self.is_dictionary());
        self.header.barrier();
        work(self.prototype_info.borrow_mut().get_or_insert_default())
    }

    #[inline]
    pub(super) fn find_root(&self, is_wanted: impl FnMut(&Gc<Self>) -> bool) -> Option<Gc<Self>> {
        self.prototype_info.borrow().as_ref()?.roots.iter().copied().find(is_wanted)
    }

    pub(super) fn add_root(&self, root: Gc<Self>) {
        self.with_prototype_info(|info| info.roots.push(root));
    }

    pub(super) fn lookup_watchpoint(&self, key: PropertyKey) -> Option<Gc<Watchpoint>> {
        self.prototype_info.borrow().as_ref()?.lookups.get(&key).copied().filter(|watchpoint| watchpoint.is_valid())
    }

    /// How many keys have watchpoints.
    pub(super) fn watched_count(&self) -> usize {
        self.prototype_info.borrow().as_ref().map_or(0, |info| info.lookups.len())
    }

    pub(super) fn add_lookup_watchpoint(&self, key: PropertyKey, watchpoint: Gc<Watchpoint>) {
        self.with_prototype_info(|info| info.lookups.insert(key, watchpoint));
    }

    /// Fires the watchpoint on a key, and tells whether there was one.
    #[inline]
    pub(crate) fn fire_lookup(&self, vm: &mut Vm, key: PropertyKey) -> bool {
        let watchpoint = self.prototype_info.borrow_mut().as_mut().and_then(|info| info.lookups.remove(&key));
        watchpoint.inspect(|watchpoint| watchpoint.fire(vm)).is_some()
    }

    pub(crate) fn fire_all_lookups(&self, vm: &mut Vm) {
        let lookups = self.prototype_info.borrow_mut().as_mut().map(|info| std::mem::take(&mut info.lookups));
        lookups.into_iter().flatten().for_each(|(_, watchpoint)| watchpoint.fire(vm));
    }
}
