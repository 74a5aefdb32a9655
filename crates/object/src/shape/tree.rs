//! Transition trees: their roots and edges, constant fields, stable shapes and slack tracking.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use minijs_heap::{Gc, Survivors, Trace, Tracer};
use rustc_hash::FxHashMap;

use super::table::PropertyTable;
use super::{Flags, Shape, ShapeProperty};
use crate::{Attributes, Kind, Object, PropertyKey, Vm, Watchpoint};

/// An object that gains more named properties than this, beyond its in-object ones, becomes a dictionary.
/// One with many in-object slots was made by code that names its properties, and may gain eight times as many.
const MAX_OUT_OF_LINE_FIELDS: u32 = 63;
/// A shape with this many children is taken to be the start of tables with arbitrary keys.
const MAX_TRANSITIONS: usize = 2048;

type Edge = (PropertyKey, Attributes);

/// The edge from a root to the root of the shapes that are not extensible.
const PREVENT_EXTENSIONS: Edge = (PropertyKey::NONE, Attributes::NONE);

/// A shape's children. Only full collections drop the unused ones: the shape of a short-lived object would otherwise
/// be lost, along with all the feedback about it, at every young collection.
#[derive(Default)]
pub(super) struct Transitions {
    first: Cell<Option<Gc<Shape>>>,
    others: RefCell<FxHashMap<Edge, Gc<Shape>>>,
}

impl Transitions {
    #[inline]
    fn find(&self, edge: Edge) -> Option<Gc<Shape>> {
        self.first.get().filter(|child| child.added == edge).or_else(|| self.others.borrow().get(&edge).copied())
    }

    fn insert(&self, child: Gc<Shape>) {
        if self.first.get().is_none() {
            self.first.set(Some(child));
        } else {
            self.others.borrow_mut().insert(child.added, child);
        }
    }

    fn for_each(&self, visit: impl FnMut(Gc<Shape>)) {
        self.first.get().into_iter().chain(self.others.borrow().values().copied()).for_each(visit);
    }

    pub(super) fn trace(&self, owner: &Shape, tracer: &mut Tracer) {
        if !tracer.is_full() {
            self.for_each(|child| child.trace(tracer));
        } else if owner.has(Flags::UNSTABLE) {
            tracer.sweep_later(owner.gc());
        }
    }

    pub(super) fn sweep(&self, survivors: &Survivors) {
        self.first.set(self.first.get().filter(|&child| survivors.contains(child)));
        self.others.borrow_mut().retain(|_, child| survivors.contains(*child));
    }
}

impl Shape {
    /// The shared shape of empty objects with this prototype, kind and number of in-object slots.
    #[inline]
    pub fn root(vm: &mut Vm, prototype: Option<Gc<Object>>, kind: Kind, inline_capacity: u32) -> Gc<Self> {
        let is_wanted = |root: &Gc<Self>| root.kind == kind && root.inline_capacity() == inline_capacity;
        let known = match prototype {
            Some(prototype) => prototype.shape().find_root(is_wanted),
            None => vm.tables.orphan_roots.iter().copied().find(is_wanted),
        };
        known.unwrap_or_else(|| {
            let root = Self::new_root(vm, prototype, kind, inline_capacity);
            match prototype {
                Some(prototype) => prototype.shape().add_root(root),
                None => vm.tables.orphan_roots.push(root),
            }
            root
        })
    }

    /// The root of a tree of its own.
    #[inline(never)]
    pub fn new_root(vm: &mut Vm, prototype: Option<Gc<Object>>, kind: Kind, inline_capacity: u32) -> Gc<Self> {
        if let Some(prototype) = prototype {
            prototype.become_prototype(vm);
        }
        vm.allocate(Self::blank(prototype, kind, inline_capacity, Rc::default()))
    }

    /// The shape of functions that get their standard properties when one is first touched.
    pub(crate) fn new_lazy(vm: &mut Vm, prototype: Gc<Object>, kind: Kind) -> Gc<Self> {
        let shape = Self::new_root(vm, Some(prototype), kind, 0);
        shape.mark(Flags::LAZY | Flags::UNSTABLE);
        shape
    }

    /// The shape that results from adding a named property that this one, in a tree, does not have.
    #[inline]
    pub fn with_property(&self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) -> Gc<Self> {
        self.transitions.find((key, attributes)).unwrap_or_else(|| self.add_child(vm, key, attributes))
    }

    /// The child that already exists for adding a property. Finding one shows that this shape lacks the key.
    #[inline]
    pub fn existing_transition(&self, key: PropertyKey, attributes: Attributes) -> Option<Gc<Self>> {
        self.transitions.find((key, attributes))
    }

    /// The last property of the oldest child: a good guess at what is added next.
    #[inline]
    pub fn likely_transition(&self) -> Option<(PropertyKey, Attributes, Gc<Self>)> {
        let child = self.transitions.first.get().filter(|child| child.added != PREVENT_EXTENSIONS)?;
        Some((child.added.0, child.added.1, child))
    }

    /// Like [`Shape::with_property`], unless the object had better become a dictionary, or is one.
    #[inline]
    pub fn try_with_property(&self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) -> Option<Gc<Self>> {
        self.transitions.find((key, attributes)).or_else(|| {
            let has_room = self.out_of_line_count() < MAX_OUT_OF_LINE_FIELDS.max(8 * self.inline_capacity())
                && self.transitions.others.borrow().len() < MAX_TRANSITIONS;
            (has_room && !self.is_dictionary()).then(|| self.add_child(vm, key, attributes))
        })
    }

    #[inline(never)]
    fn add_child(&self, vm: &mut Vm, key: PropertyKey, attributes: Attributes) -> Gc<Self> {
        debug_assert!(!self.is_dictionary() && !key.is_index() && self.lookup(key).is_none());
        let table = if self.table.borrow().entries.len() == self.count() as usize {
            self.table.clone()
        } else {
            Rc::new(RefCell::new(PropertyTable::from_entries(&vm.heap, self.entries().to_vec())))
        };
        let is_plain = self.has_only_plain_fields() && attributes == Attributes::DEFAULT && !key.is_symbol();
        let flags = if is_plain { Flags::empty() } else { Flags::UNUSUAL_FIELD };
        let child = self.adopt(
            vm,
            self.sibling(table, self.count() + 1, flags | (self.flags.get() & Flags::LAZY)),
            (key, attributes),
        );
        child.table.borrow_mut().push(&vm.heap, key, attributes, Some(child));
        child
    }

    fn adopt(&self, vm: &mut Vm, child: Self, edge: Edge) -> Gc<Self> {
        let child = vm.allocate(Self { parent: Some(self.gc()), added: edge, ..child });
        self.transitions.insert(child);
        self.header.barrier();
        self.note_left(vm);
        child
    }

    /// The shape without the last property, if this one added a property.
    pub(crate) fn without_last_property(&self) -> Option<Gc<Self>> {
        self.parent.filter(|_| self.added != PREVENT_EXTENSIONS)
    }

    fn tree_root(&self) -> Gc<Self> {
        std::iter::successors(Some(self.gc()), |shape| shape.parent).last().unwrap_or(self.gc())
    }

    /// The tree shape with the same keys in the same slots, but perhaps another prototype, extensibility and attributes.
    pub(crate) fn rebuilt(
        &self,
        vm: &mut Vm,
        prototype: Option<Gc<Object>>,
        extensible: bool,
        attributes: impl Fn(ShapeProperty) -> Attributes,
    ) -> Gc<Self> {
        let mut shape = if prototype == self.prototype {
            self.tree_root()
        } else {
            Self::root(vm, prototype, self.kind, self.inline_capacity())
        };
        if !extensible {
            shape = shape.transitions.find(PREVENT_EXTENSIONS).unwrap_or_else(|| {
                shape.adopt(vm, shape.sibling(Rc::default(), 0, Flags::NOT_EXTENSIBLE), PREVENT_EXTENSIONS)
            });
        }
        self.properties().fold(shape, |shape, property| shape.with_property(vm, property.key, attributes(property)))
    }

    /// The shape that an object of this one has been frozen to, if any has.
    #[inline]
    pub(crate) fn frozen(&self) -> Option<Gc<Self>> {
        self.frozen.get()
    }

    pub(crate) fn note_frozen_to(&self, frozen: Gc<Self>) {
        frozen.mark(Flags::FROZEN);
        self.frozen.set(self, Some(frozen));
    }

    /// Whether its named properties are known to be frozen.
    #[inline]
    pub(crate) fn is_known_frozen(&self) -> bool {
        self.has(Flags::FROZEN)
    }

    /// Records that an object is moving from this tree shape to another.
    #[inline]
    pub(crate) fn note_left(&self, vm: &mut Vm) {
        self.mark(Flags::UNSTABLE);
        self.stable_watchpoint.fire(vm);
    }

    /// Records that an object is moving to a shape that does not share this one's fields.
    pub(crate) fn note_left_tree(&self, vm: &mut Vm) {
        self.note_left(vm);
        for shape in std::iter::successors(Some(self.gc()), |shape| shape.parent) {
            shape.note_field_changed(vm);
        }
    }

    /// Whether this is a tree shape that no object has left.
    #[inline]
    pub fn is_stable(&self) -> bool {
        !self.has(Flags::UNSTABLE | Flags::DICTIONARY)
    }

    /// Holds while no object leaves this shape, so that one that was seen to have it keeps it. `None` if one has left.
    pub fn watch_stable(&self, vm: &mut Vm) -> Option<Gc<Watchpoint>> {
        self.is_stable().then(|| self.stable_watchpoint.get(vm, self))
    }

    /// The shape that added the property at a position, which stands for that field in all its descendants.
    /// A dictionary has none.
    #[inline]
    pub fn field(&self, index: u32) -> Option<Gc<Self>> {
        self.entries()[index as usize].field
    }

    /// Holds while the field that this shape added keeps its first value, and its place, in every object that has it.
    /// `None` if it has changed in one.
    pub fn watch_field(&self, vm: &mut Vm) -> Option<Gc<Watchpoint>> {
        (!self.has(Flags::FIELD_MUTABLE)).then(|| self.field_watchpoint.get(vm, self))
    }

    /// Records that the field that this shape added is being overwritten or deleted.
    #[inline]
    pub fn note_field_changed(&self, vm: &mut Vm) {
        self.mark(Flags::FIELD_MUTABLE);
        self.field_watchpoint.fire(vm);
    }

    /// Cuts the in-object slots of this root's whole tree down to what its largest shape uses, or to `at_least`.
    /// No property moves, since none lies beyond the cut.
    pub(crate) fn trim_slack(&self, at_least: u32) {
        let mut shapes = vec![self.gc()];
        let mut visited = 0;
        while let Some(&shape) = shapes.get(visited) {
            shape.transitions.for_each(|child| shapes.push(child));
            visited += 1;
        }
        let needed = shapes.iter().map(|shape| shape.count()).fold(at_least, u32::max).min(self.inline_capacity());
        shapes.iter().for_each(|shape| shape.inline_capacity.set(needed as u16));
    }
}
