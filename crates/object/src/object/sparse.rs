//! Elements that are far apart or have unusual attributes. The object's store holds a length and an ordered table.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use minijs_heap::{ExternalBytes, Gc, Header, Trace, Tracer};

use super::{ElementsHeader, ElementsKind, Object};
use crate::{Attributes, JsResult, Kind, Property, Value, Vm, cell_type};

/// Roughly what an entry costs.
const ENTRY_BYTES: usize = 40;

#[repr(C)]
pub(crate) struct SparseElements {
    header: Header,
    entries: RefCell<BTreeMap<u32, Property>>,
    /// Whether an entry has ever had attributes that a dense element cannot have.
    is_unusual: Cell<bool>,
    memory: ExternalBytes,
}

cell_type!(SparseElements, Kind::SparseElements);

impl SparseElements {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.borrow().is_empty()
    }

    pub(super) fn get(&self, index: u32) -> Option<Property> {
        self.entries.borrow().get(&index).copied()
    }

    fn insert(&self, index: u32, property: Property) {
        let mut entries = self.entries.borrow_mut();
        entries.insert(index, property);
        self.memory.set(entries.len() * ENTRY_BYTES);
        self.is_unusual.set(self.is_unusual.get() || property.attributes != Attributes::DEFAULT);
        self.header.barrier();
    }

    pub(super) fn remove(&self, index: u32) {
        self.entries.borrow_mut().remove(&index);
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(u32, Property)) {
        self.entries.borrow().iter().for_each(|(&index, &property)| visit(index, property));
    }

    /// Deletes from the end down to `length`, stopping at an entry that is not configurable. Gives the length reached.
    pub(super) fn truncate(&self, length: u32) -> u32 {
        let mut entries = self.entries.borrow_mut();
        let fixed = entries.range(length..).rev().find(|(_, property)| !property.attributes.is_configurable());
        let length = fixed.map_or(length, |(&index, _)| index + 1);
        entries.split_off(&length);
        length
    }

    pub(super) fn change_attributes(&self, change: impl Fn(Attributes) -> Attributes) {
        self.is_unusual.set(true);
        self.entries.borrow_mut().values_mut().for_each(|property| property.attributes = change(property.attributes));
    }
}

impl Trace for SparseElements {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.count_work(self.memory.get() / size_of::<Value>());
        self.for_each(|_, property| property.trace(tracer));
    }
}

impl Object {
    /// The table of an object whose kind is one. It has none until it needs one.
    #[inline]
    pub(super) fn sparse(&self) -> Option<Gc<SparseElements>> {
        debug_assert!(self.elements_kind().is_table());
        let has_store = self.elements.get() != ElementsHeader::empty_store();
        // SAFETY: any store but the empty one has room for a value.
        has_store.then(|| unsafe { &*self.elements.get() }.get())?.downcast()
    }

    /// The lowest index from `start` on, or with `backwards` the highest up to `start`, at which a sparse object has
    /// an own element. For an object of any other kind it gives `start`, as there may be one there.
    pub fn next_sparse_index(&self, start: u32, backwards: bool) -> Option<u32> {
        if self.elements_kind() != ElementsKind::SPARSE {
            return Some(start);
        }
        let table = self.sparse()?;
        let entries = table.entries.borrow();
        if backwards { entries.range(..=start).next_back() } else { entries.range(start..).next() }
            .map(|(&index, _)| index)
    }

    /// Changes the kind to a table.
    pub(crate) fn make_sparse(&self, vm: &mut Vm) {
        let kind = self.elements_kind();
        if kind.is_table() {
            return;
        }
        if self.flat_fields().is_empty() {
            self.elements.set(ElementsHeader::empty_store());
        } else {
            self.move_to_table(vm);
        }
        self.set_elements_kind(if kind == ElementsKind::MAPPED { ElementsKind::EXOTIC } else { ElementsKind::SPARSE });
    }

    fn move_to_table(&self, vm: &mut Vm) -> Gc<SparseElements> {
        let memory = vm.heap.external_bytes(0);
        let header = Kind::SparseElements.header();
        let table =
            vm.allocate(SparseElements { header, entries: RefCell::default(), is_unusual: Cell::new(false), memory });
        // A tree is built much faster from a sorted list than entry by entry.
        let mut entries = Vec::new();
        self.for_each_element(|index, property| entries.push((index, property)));
        table.memory.set(entries.len() * ENTRY_BYTES);
        table.is_unusual.set(entries.iter().any(|(_, property)| property.attributes != Attributes::DEFAULT));
        table.entries.replace(entries.into_iter().collect());
        table.header.barrier();
        self.install_elements(vm, &[table.into()], self.elements_header().length.get(), 1);
        table
    }

    /// Makes the object sparse, with a table and a length of its own.
    pub(super) fn ensure_table(&self, vm: &mut Vm) -> Gc<SparseElements> {
        self.make_sparse(vm);
        self.sparse().unwrap_or_else(|| self.move_to_table(vm))
    }

    pub(super) fn put_sparse(&self, vm: &mut Vm, index: u32, property: Property) -> JsResult<()> {
        let table = self.ensure_table(vm);
        table.insert(index, property);
        let length = &self.elements_header().length;
        length.set(length.get().max(index + 1));
        self.make_dense_if_full(vm, table)
    }

    /// Goes back to a dense store once that is no larger than the table.
    pub(super) fn make_dense_if_full(&self, vm: &mut Vm, table: Gc<SparseElements>) -> JsResult<()> {
        let length = self.elements_header().length.get();
        let is_full = table.entries.borrow().len() * ENTRY_BYTES >= length as usize * size_of::<Value>();
        let may_be_dense = self.elements_kind() == ElementsKind::SPARSE
            && !table.is_unusual.get()
            && !self.has_flag(Self::PROTOTYPE | Self::READ_ONLY_LENGTH)
            && self.shape().is_extensible();
        if !is_full || !may_be_dense || length as usize > Self::MAX_DENSE_LENGTH {
            return vm.collect_if_due();
        }
        vm.check_allocation(length as usize * size_of::<Value>())?;
        self.install_elements(vm, &[], length, length as usize);
        self.set_elements_kind(ElementsKind::HOLEY_INT32);
        table.for_each(|index, property| {
            self.set_elements_kind(self.elements_kind().with(property.value));
            self.flat_fields()[index as usize].set(self, property.value);
        });
        Ok(())
    }
}
