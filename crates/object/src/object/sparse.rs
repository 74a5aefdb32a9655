//! Elements that are far apart or have unusual attributes. The object's store holds a length and a table.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeSet;

use minijs_heap::{ExternalBytes, Gc, Header, Trace, Tracer};
use rustc_hash::FxHashMap;

use super::{ElementsHeader, ElementsKind, Object};
use crate::{Attributes, JsResult, Kind, Property, Value, Vm, cell_type};

/// Roughly what an entry costs.
const ENTRY_BYTES: usize = 40;
/// A table of this size keeps its order from then on, since sorting a larger one would hold up an interrupt.
const MAX_UNORDERED: usize = 1 << 18;

#[repr(C)]
pub(crate) struct SparseElements {
    header: Header,
    entries: RefCell<FxHashMap<u32, Property>>,
    /// The indices in order, once something has searched them. A table that is only looked up in does without.
    order: RefCell<Option<BTreeSet<u32>>>,
    /// Whether an entry has ever had attributes that a dense element cannot have.
    is_unusual: Cell<bool>,
    memory: ExternalBytes,
}

cell_type!(SparseElements, Kind::SparseElements);

impl SparseElements {
    fn new(vm: &mut Vm) -> Gc<Self> {
        let (header, memory) = (Kind::SparseElements.header(), vm.heap.external_bytes(0));
        vm.allocate(Self {
            header,
            entries: RefCell::default(),
            order: RefCell::default(),
            is_unusual: Cell::new(false),
            memory,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.borrow().is_empty()
    }

    pub(super) fn get(&self, index: u32) -> Option<Property> {
        self.entries.borrow().get(&index).copied()
    }

    fn insert(&self, index: u32, property: Property) {
        let mut entries = self.entries.borrow_mut();
        if entries.insert(index, property).is_none()
            && let Some(order) = &mut *self.order.borrow_mut()
        {
            order.insert(index);
        }
        self.memory.set(entries.len() * ENTRY_BYTES);
        if entries.len() == MAX_UNORDERED {
            self.order.borrow_mut().get_or_insert_with(|| entries.keys().copied().collect());
        }
        self.is_unusual.set(self.is_unusual.get() || property.attributes != Attributes::DEFAULT);
        self.header.barrier();
    }

    pub(super) fn remove(&self, index: u32) {
        self.entries.borrow_mut().remove(&index);
        if let Some(order) = &mut *self.order.borrow_mut() {
            order.remove(&index);
        }
    }

    fn order(&self) -> RefMut<'_, BTreeSet<u32>> {
        RefMut::map(self.order.borrow_mut(), |order| {
            order.get_or_insert_with(|| self.entries.borrow().keys().copied().collect())
        })
    }

    pub(super) fn for_each(&self, vm: &mut Vm, mut visit: impl FnMut(u32, Property)) -> JsResult<()> {
        self.order().iter().try_for_each(|&index| {
            visit(index, self.entries.borrow()[&index]);
            vm.poll_interrupts()
        })
    }

    /// Deletes from the end down to `length`, stopping at an entry that is not configurable. Gives the length reached.
    pub(super) fn truncate(&self, length: u32) -> u32 {
        let mut order = self.order();
        let mut entries = self.entries.borrow_mut();
        let fixed = order.range(length..).rev().find(|index| !entries[index].attributes.is_configurable());
        let length = fixed.map_or(length, |&index| index + 1);
        for index in order.split_off(&length) {
            entries.remove(&index);
        }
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
        for property in self.entries.borrow().values() {
            if tracer.gives_up() {
                return;
            }
            property.trace(tracer);
        }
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
        let order = table.order();
        if backwards { order.range(..=start).next_back() } else { order.range(start..).next() }.copied()
    }

    /// Overwrites a writable element of a sparse object, and tells whether there was one.
    #[inline]
    pub fn overwrite_sparse(&self, index: u32, value: Value) -> bool {
        let is_sparse = self.elements_kind() == ElementsKind::SPARSE && !self.kind().is_exotic();
        let Some(table) = is_sparse.then(|| self.sparse()).flatten() else { return false };
        let mut entries = table.entries.borrow_mut();
        let Some(element) = entries.get_mut(&index).filter(|element| element.attributes.is_writable()) else {
            return false;
        };
        element.value = value;
        table.header.barrier();
        true
    }

    /// Changes the kind to a table. If it throws, the object is as it was.
    pub(crate) fn make_sparse(&self, vm: &mut Vm) -> JsResult<()> {
        if self.elements_kind().is_table() {
            return Ok(());
        }
        if self.flat_fields().len() <= Vm::PIECE_LENGTH {
            self.make_sparse_at_once(vm);
            return Ok(());
        }
        let mut count = 0;
        self.for_each_element(vm, |_, _| count += 1)?;
        vm.check_external_allocation(count * ENTRY_BYTES)?;
        let table = SparseElements::new(vm);
        self.for_each_element(vm, |index, property| table.insert(index, property))?;
        self.install_table(vm, table);
        Ok(())
    }

    /// [`Object::make_sparse`] for a caller that cannot throw, and a kind that is not a table yet.
    pub(super) fn make_sparse_at_once(&self, vm: &mut Vm) {
        if self.flat_fields().is_empty() {
            self.elements.set(ElementsHeader::empty_store());
            return self.set_elements_kind(self.elements_kind().as_table());
        }
        let (table, attributes) = (SparseElements::new(vm), self.elements_kind().attributes());
        for (index, field) in (0..).zip(self.flat_fields()) {
            if let Some(value) = field.get().present() {
                table.insert(index, Property::data(value, attributes));
            }
        }
        self.install_table(vm, table);
    }

    fn install_table(&self, vm: &mut Vm, table: Gc<SparseElements>) {
        self.install_elements(vm, &[table.into()], self.elements_header().length.get(), 1);
        self.set_elements_kind(self.elements_kind().as_table());
    }

    /// Makes the object sparse, with a table and a length of its own.
    pub(super) fn ensure_table(&self, vm: &mut Vm) -> JsResult<Gc<SparseElements>> {
        self.make_sparse(vm)?;
        Ok(self.sparse().unwrap_or_else(|| {
            let table = SparseElements::new(vm);
            self.install_table(vm, table);
            table
        }))
    }

    pub(super) fn put_sparse(&self, vm: &mut Vm, index: u32, property: Property) -> JsResult<()> {
        let table = self.ensure_table(vm)?;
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
        let old_store = self.elements.get();
        self.try_install_elements(vm, &[], length, length as usize)?;
        self.set_elements_kind(ElementsKind::HOLEY_INT32);
        let moved = table.for_each(vm, |index, property| {
            self.set_elements_kind(self.elements_kind().with(property.value));
            self.flat_fields()[index as usize].set(self, property.value);
        });
        if moved.is_err() {
            self.elements.set(old_store);
            self.set_elements_kind(ElementsKind::SPARSE);
        }
        moved
    }
}
