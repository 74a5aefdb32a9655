//! Shapes: what objects with the same prototype, kind and named properties share.
//!
//! A shape is either a node of a transition tree, which many objects share and which never changes its layout, or a
//! dictionary, which belongs to one object and changes in place. A dictionary that a cache has seen is replaced by a
//! new cell before its layout changes, so a shape's id always stands for one layout.
//!
//! The shapes along a branch of a tree share one table, of which each sees the first `count` entries.

mod ancestors;
mod dictionary;
mod field_type;
mod merge;
mod plan;
pub(crate) mod table;
mod tree;

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use minijs_heap::{Field, Gc, Header, Survivors, Trace, Tracer};

pub use self::ancestors::Ancestors;
use self::dictionary::PrototypeInfo;
pub use self::field_type::FieldType;
pub(crate) use self::merge::MergeCache;
pub use self::plan::{LoadPlan, StorePlan};
use self::table::{Entry, PropertyTable};
use self::tree::Transitions;
use crate::watchpoint::LazyWatchpoint;
use crate::{Attributes, Boxed, InheritedKeys, Kind, Object, PropertyKey, Value, ValueArray, Vm, cell_type};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Flags: u16 {
        const DICTIONARY = 1;
        /// A dictionary whose id a cache may hold.
        const OBSERVED = 2;
        /// A dictionary that was replaced: no object has it, or ever will.
        const RETIRED = 4;
        const NOT_EXTENSIBLE = 8;
        /// The shape of functions whose `length`, `name` and `prototype` have not been made yet.
        const LAZY = 16;
        /// Some object has left this shape.
        const UNSTABLE = 32;
        /// The field that this shape added has changed in some object.
        const FIELD_MUTABLE = 64;
        /// A shape in a tree, with a symbol for a key or with attributes other than an assignment's.
        const UNUSUAL_FIELD = 128;
        /// All its fields are known to have the type [`FieldType::Any`].
        const UNTYPED = 256;
/// A tree shape that freezing gives.
const FROZEN = 512;
    }
}

/// Where an object keeps a named property.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    /// An index into the slots that follow the object's fixed part.
    Inline(u32),
    /// An index into the store that the object's `slots` points at.
    OutOfLine(u32),
}

impl Slot {
    /// Where the property at a position is kept, in an object with so many in-object slots.
    #[inline(always)]
    pub(crate) fn at(index: u32, inline_capacity: u32) -> Self {
        index.checked_sub(inline_capacity).map_or(Self::Inline(index), Self::OutOfLine)
    }
}

/// A named property, as a shape lists it.
#[derive(Debug, Clone, Copy)]
pub struct ShapeProperty {
    pub key: PropertyKey,
    /// The position among all the object's slots: see [`Shape::slot`].
    pub index: u32,
    pub attributes: Attributes,
}

#[repr(C)]
pub struct Shape {
    header: Header,
    pub(crate) prototype: Option<Gc<Object>>,
    pub(crate) ancestors: Ancestors,
    /// How many slots are in use, with a dictionary's gaps.
    count: Cell<u32>,
    inline_capacity: Cell<u16>,
    kind: Kind,
    flags: Cell<Flags>,
    table: Rc<RefCell<PropertyTable>>,
    parent: Option<Gc<Shape>>,
    /// What this shape adds to its parent.
    added: (PropertyKey, Attributes),
    transitions: Transitions,
    /// What freezing an object of this shape has given.
    frozen: Field<Option<Gc<Shape>>>,
    field_watchpoint: LazyWatchpoint,
    /// Of the field that this shape added.
    field_type: Cell<FieldType>,
    type_watchpoint: LazyWatchpoint,
    stable_watchpoint: LazyWatchpoint,
    enumerable_names: Field<Option<Gc<ValueArray>>>,
    pub(crate) inherited_keys: Field<Option<Gc<Boxed<InheritedKeys>>>>,
    prototype_info: RefCell<Option<Box<PrototypeInfo>>>,
}

cell_type!(Shape, Kind::Shape);

impl Shape {
    /// The most in-object slots.
    pub const MAX_INLINE_CAPACITY: u32 = 128;

    /// A shape that is not yet in the heap, with no properties.
    fn blank(
        prototype: Option<Gc<Object>>,
        kind: Kind,
        inline_capacity: u32,
        table: Rc<RefCell<PropertyTable>>,
    ) -> Self {
        debug_assert!(
            inline_capacity <= Self::MAX_INLINE_CAPACITY && (inline_capacity == 0 || kind.has_inline_slots())
        );
        Self {
            header: Kind::Shape.header(),
            prototype,
            ancestors: Ancestors::of(kind, prototype),
            count: Cell::new(0),
            inline_capacity: Cell::new(inline_capacity as u16),
            kind,
            flags: Cell::new(Flags::empty()),
            table,
            parent: None,
            added: (PropertyKey::NONE, Attributes::NONE),
            transitions: Transitions::default(),
            frozen: Field::new(None),
            field_watchpoint: LazyWatchpoint::default(),
            field_type: Cell::new(FieldType::Unset),
            type_watchpoint: LazyWatchpoint::default(),
            stable_watchpoint: LazyWatchpoint::default(),
            enumerable_names: Field::new(None),
            inherited_keys: Field::new(None),
            prototype_info: RefCell::new(None),
        }
    }

    /// Gives another prototype to a shape that is not yet in the heap.
    fn with_prototype(self, prototype: Option<Gc<Object>>) -> Self {
        Self { prototype, ancestors: Ancestors::of(self.kind, prototype), ..self }
    }

    /// A shape that is not yet in the heap, for the same objects as this one but with another table.
    fn sibling(&self, table: Rc<RefCell<PropertyTable>>, count: u32, flags: Flags) -> Self {
        let shape = Self::blank(self.prototype, self.kind, self.inline_capacity(), table);
        shape.count.set(count);
        shape.flags.set(flags | (self.flags.get() & Flags::NOT_EXTENSIBLE));
        shape
    }

    #[inline(always)]
    fn has(&self, flags: Flags) -> bool {
        self.flags.get().intersects(flags)
    }

    #[inline(always)]
    fn mark(&self, flags: Flags) {
        self.flags.set(self.flags.get() | flags);
    }

    /// The prototype of its objects. A proxy's shape has none.
    #[inline(always)]
    pub fn prototype(&self) -> Option<Gc<Object>> {
        self.prototype
    }

    /// The kind of its objects.
    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    #[inline(always)]
    pub fn is_dictionary(&self) -> bool {
        self.has(Flags::DICTIONARY)
    }

    /// Whether this is a tree shape whose properties are all writable, enumerable and configurable, with string keys.
    #[inline(always)]
    pub fn has_only_plain_fields(&self) -> bool {
        !self.has(Flags::DICTIONARY | Flags::LAZY | Flags::UNUSUAL_FIELD)
    }

    /// Whether this is a dictionary that was replaced, so that no object has it any more.
    #[inline(always)]
    pub fn is_retired(&self) -> bool {
        self.has(Flags::RETIRED)
    }

    /// Whether its objects are functions that have yet to be given their standard properties.
    #[inline(always)]
    pub fn is_lazy(&self) -> bool {
        self.has(Flags::LAZY)
    }

    #[inline(always)]
    pub fn is_extensible(&self) -> bool {
        !self.has(Flags::NOT_EXTENSIBLE)
    }

    /// How many slots its objects use.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    #[inline(always)]
    pub fn inline_capacity(&self) -> u32 {
        self.inline_capacity.get().into()
    }

    /// The size in bytes of a new object of a kind that has in-object slots.
    #[inline(always)]
    pub fn object_size(&self) -> usize {
        size_of::<Object>() + self.inline_capacity() as usize * size_of::<Value>()
    }

    /// How many out-of-line slots its objects use.
    #[inline(always)]
    pub fn out_of_line_count(&self) -> u32 {
        self.count().saturating_sub(self.inline_capacity())
    }

    /// How many out-of-line slots its objects have room for, at least.
    #[inline(always)]
    pub fn out_of_line_capacity(&self) -> u32 {
        out_of_line_capacity(self.out_of_line_count())
    }

    /// Where the property at a position is kept.
    #[inline(always)]
    pub fn slot(&self, index: u32) -> Slot {
        Slot::at(index, self.inline_capacity())
    }

    /// Finds a named property. It knows nothing of an array's `length` or of what a lazy function has yet to get.
    #[inline(always)]
    pub fn lookup(&self, key: PropertyKey) -> Option<ShapeProperty> {
        let table = self.searched_table();
        if table.may_have(key) { self.search_out_of_line(table, key) } else { None }
    }

    /// [`Shape::lookup`] with no call, for the few places that do little else.
    #[inline(always)]
    pub(crate) fn lookup_in_line(&self, key: PropertyKey) -> Option<ShapeProperty> {
        let table = self.searched_table();
        if table.may_have(key) { self.search(table, key) } else { None }
    }

    #[inline(always)]
    fn searched_table(&self) -> &PropertyTable {
        // SAFETY: nothing that could borrow the table mutably runs during a search.
        unsafe { self.table.try_borrow_unguarded() }.expect("no table is searched while it changes")
    }

    #[inline(never)]
    fn search_out_of_line(&self, table: &PropertyTable, key: PropertyKey) -> Option<ShapeProperty> {
        self.search(table, key)
    }

    #[inline(always)]
    fn search(&self, table: &PropertyTable, key: PropertyKey) -> Option<ShapeProperty> {
        let index = table.find(key).filter(|&index| index < self.count() as usize)?;
        Some(ShapeProperty { key, index: index as u32, attributes: table.entries[index].attributes })
    }

    #[inline]
    fn entries(&self) -> Ref<'_, [Entry]> {
        Ref::map(self.table.borrow(), |table| &table.entries[..self.count() as usize])
    }

    /// The property at a position, unless it was deleted or the position is past the end.
    #[inline(always)]
    pub fn property(&self, index: u32) -> Option<ShapeProperty> {
        let entry = self.table.borrow().entries.get(index as usize).copied();
        let entry = entry.filter(|entry| index < self.count() && entry.key != PropertyKey::NONE)?;
        Some(ShapeProperty { key: entry.key, index, attributes: entry.attributes })
    }

    /// The named properties in order, private ones too. A dictionary must not change meanwhile.
    pub fn properties(&self) -> impl Iterator<Item = ShapeProperty> + use<> {
        let shape = self.gc();
        (0..self.count()).filter_map(move |index| shape.property(index))
    }

    /// The enumerable string keys in order. The list is kept, and is right for any object with this shape's id.
    #[inline(always)]
    pub fn enumerable_names(&self, vm: &mut Vm) -> Gc<ValueArray> {
        self.enumerable_names.get().unwrap_or_else(|| self.list_enumerable_names(vm))
    }

    #[inline(never)]
    fn list_enumerable_names(&self, vm: &mut Vm) -> Gc<ValueArray> {
        self.observe();
        let listed = self.properties().filter(|property| property.attributes.is_enumerable());
        let names: Vec<Value> = listed.filter_map(|property| property.key.as_string().map(Value::from)).collect();
        let names = ValueArray::new(vm, &names);
        self.enumerable_names.set(self, Some(names));
        names
    }

    /// Declares that a cache is about to take this shape's id to stand for its present layout.
    #[inline]
    pub fn observe(&self) {
        self.mark(Flags::OBSERVED);
    }

    pub(crate) fn sweep(&self, survivors: &Survivors) {
        self.transitions.sweep(survivors);
        self.sweep_field_type(survivors);
    }
}

/// How many slots are allocated when `count` are needed.
#[inline(always)]
pub(crate) fn out_of_line_capacity(count: u32) -> u32 {
    // With its header, a store is then a power of two in size.
    if count == 0 { 0 } else { (count + 1).next_power_of_two().max(4) - 1 }
}

impl Trace for Shape {
    fn trace(&self, tracer: &mut Tracer) {
        self.prototype.trace(tracer);
        self.parent.trace(tracer);
        self.added.0.trace(tracer);
        self.transitions.trace(self, tracer);
        self.frozen.trace(tracer);
        self.field_watchpoint.trace(tracer);
        self.trace_field_type(tracer);
        self.type_watchpoint.trace(tracer);
        self.stable_watchpoint.trace(tracer);
        self.enumerable_names.trace(tracer);
        self.inherited_keys.trace(tracer);
        self.prototype_info.trace(tracer);
        if self.is_dictionary() {
            tracer.count_work(self.count() as usize * 3);
            self.entries().iter().for_each(|entry| entry.key.trace(tracer));
        }
    }
}
