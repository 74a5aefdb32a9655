//! Objects: the fixed part that all of them start with, and how they are made.
//!
//! Only the slots that an object's shape lists are traced, so spare ones need no initialization. The stores that hold
//! out-of-line slots and elements are cells that their object traces, under the object's write barrier.

mod arguments;
mod array;
mod cached;
mod dense;
mod elements;
mod exotic;
mod for_in;
mod integrity;
mod internal;
mod iterators;
mod keys;
mod named;
mod namespace;
mod opaque;
mod payload;
mod sparse;
mod wrapper;

use std::cell::Cell;

use minijs_heap::{Field, Gc, Header, HeapCell, Trace, Tracer};

pub use self::arguments::MappedArguments;
pub(crate) use self::elements::ElementsHeader;
pub use self::elements::ElementsKind;
pub use self::exotic::Exotic;
pub(crate) use self::for_in::InheritedKeys;
pub use self::for_in::ListedKeys;
pub use self::integrity::IntegrityLevel;
pub use self::iterators::{ArrayIterator, StringIterator, Yields};
pub use self::keys::{KeyList, ValueList};
pub use self::namespace::Namespace;
pub use self::opaque::{Opaque, OpaqueClass};
pub use self::payload::{Boxed, Instance, Payload, PayloadClass};
pub(crate) use self::payload::{sweep_instance, trace_boxed};
pub(crate) use self::sparse::SparseElements;
pub use self::wrapper::{StringWrapper, Wrapper};
use crate::realm::RealmShape;
use crate::shape::out_of_line_capacity;
use crate::{CellType, Intrinsic, Kind, Shape, Slot, Value, Vm};

/// The start of every object. The header's word is the shape's id, and its tag the [`ElementsKind`].
#[repr(C)]
pub struct Object {
    header: Header,
    /// The first out-of-line slot, or null.
    pub(crate) slots: Cell<*const Field<Value>>,
    /// The first element, which an [`ElementsHeader`] precedes. In a typed array, the first byte of its data.
    pub(crate) elements: Cell<*const Field<Value>>,
}

// SAFETY: it is `repr(C)` and starts with a header. One that is not yet in the heap is only ever moved.
unsafe impl HeapCell for Object {}

// SAFETY: every kind from `FIRST_OBJECT` on starts with an `Object`.
unsafe impl CellType for Object {
    #[inline(always)]
    fn has_kind(kind: Kind) -> bool {
        kind >= Kind::FIRST_OBJECT
    }
}

impl Object {
    /// Header flag: it has a [[Call]] method, and an `entry` where functions have theirs.
    pub const CALLABLE: u8 = 1;
    /// Header flag: it has a [[Construct]] method.
    pub const CONSTRUCTOR: u8 = 2;
    /// Header flag: a closure for which the caller of `new` allocates `this`.
    pub const BASE_CONSTRUCTOR: u8 = 4;
    /// Header flag: some shape has it as its prototype.
    pub const PROTOTYPE: u8 = 8;
    /// Header flag: an array whose `length` is not writable.
    pub const READ_ONLY_LENGTH: u8 = 16;
    /// Header flag: its prototype cannot be changed, as that of `Object.prototype` cannot.
    pub const FIXED_PROTOTYPE: u8 = 32;
    /// Header flag: a prototype that has had elements, or that sees accesses to them.
    const INDEXED_PROTOTYPE: u8 = 64;

    /// What the fixed part of a new object is made from. The shape gives the kind.
    #[inline(always)]
    pub(crate) fn base(shape: Gc<Shape>, elements: ElementsKind, flags: u8) -> ObjectBase {
        ObjectBase { shape, elements, flags }
    }

    #[inline(always)]
    pub fn gc(&self) -> Gc<Self> {
        Gc::from_ref(self)
    }

    #[inline(always)]
    pub fn value(&self) -> Value {
        self.gc().into()
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        Kind::of(&self.header)
    }

    /// This object as the more specific type that its kind says it has.
    #[inline(always)]
    pub fn downcast<T: CellType>(&self) -> Option<Gc<T>> {
        // SAFETY: `CellType` promises that cells of the kinds it accepts are `T`s.
        T::has_kind(self.kind()).then(|| unsafe { self.gc().cast() })
    }

    #[inline(always)]
    pub fn shape_id(&self) -> u32 {
        self.header.word.get()
    }

    #[inline(always)]
    pub fn shape(&self) -> Gc<Shape> {
        // SAFETY: an object's word is the id of its shape, which it keeps alive.
        unsafe { Gc::from_id(self.shape_id(), self.gc().address()) }
    }

    #[inline(always)]
    pub(crate) fn set_shape(&self, shape: Gc<Shape>) {
        self.header.word.set(shape.id());
        self.header.barrier();
    }

    #[inline(always)]
    pub fn has_flag(&self, flag: u8) -> bool {
        self.header.flags.get() & flag != 0
    }

    #[inline(always)]
    pub(crate) fn add_flag(&self, flag: u8) {
        self.header.flags.set(self.header.flags.get() | flag);
    }

    #[inline(always)]
    pub fn is_array(&self) -> bool {
        self.kind() == Kind::Array
    }

    #[inline(always)]
    pub fn is_callable(&self) -> bool {
        self.has_flag(Self::CALLABLE)
    }

    #[inline(always)]
    pub fn is_constructor(&self) -> bool {
        self.has_flag(Self::CONSTRUCTOR)
    }

    /// The prototype in its shape, which runs no trap: a proxy has none.
    #[inline(always)]
    pub fn prototype(&self) -> Option<Gc<Self>> {
        self.shape().prototype()
    }

    /// This object and those that it inherits from, as far as the first proxy.
    pub fn prototype_chain(&self) -> impl Iterator<Item = Gc<Self>> + use<> {
        std::iter::successors(Some(self.gc()), |object| object.prototype())
    }

    /// # Safety
    /// The object has room for the slot, which is read only if its shape lists it.
    #[inline(always)]
    unsafe fn field(&self, slot: Slot) -> &Field<Value> {
        // SAFETY: by the caller's promise.
        unsafe {
            match slot {
                Slot::Inline(index) => {
                    &*((self.gc().address() + size_of::<Self>()) as *const Field<Value>).add(index as usize)
                }
                Slot::OutOfLine(index) => &*self.slots.get().add(index as usize),
            }
        }
    }

    /// Reads a slot that a plan gave.
    ///
    /// # Safety
    /// The object's shape lists the slot.
    #[inline(always)]
    pub unsafe fn load(&self, slot: Slot) -> Value {
        // SAFETY: by the caller's promise.
        unsafe { self.field(slot) }.get()
    }

    /// Writes a slot that a [`StorePlan::Field`](crate::StorePlan::Field) gave.
    ///
    /// # Safety
    /// The object's shape lists the slot.
    #[inline(always)]
    pub unsafe fn store(&self, slot: Slot, value: Value) {
        // SAFETY: by the caller's promise.
        unsafe { self.field(slot) }.set(self, value);
    }

    /// Adds a property as a [`StorePlan::Add`](crate::StorePlan::Add) that does not grow the store says.
    ///
    /// # Safety
    /// `slot` and `shape` are those of such a plan for the object's shape.
    #[inline(always)]
    pub unsafe fn store_and_transition(&self, slot: Slot, value: Value, shape: Gc<Shape>) {
        // SAFETY: by the caller's promise.
        unsafe { self.field(slot) }.set_unbarriered(value);
        self.set_shape(shape);
    }

    #[inline(always)]
    fn listed_field(&self, index: u32) -> &Field<Value> {
        let shape = self.shape();
        assert!(index < shape.count());
        // SAFETY: the shape lists the slot.
        unsafe { self.field(shape.slot(index)) }
    }

    /// What is in the slot at a position that its shape lists: a value, an accessor pair, or a global's cell.
    #[inline(always)]
    pub fn slot(&self, index: u32) -> Value {
        self.listed_field(index).get()
    }

    /// Writes a slot whose field is known not to be constant, or one of an object that no program has seen yet.
    #[inline(always)]
    pub fn set_unwatched_slot(&self, vm: &mut Vm, index: u32, value: Value) {
        self.shape().forget_field_types(vm);
        self.initialize_slot(index, value);
    }

    /// Writes a slot with a value that its field admits, and tells no watchpoint.
    #[inline(always)]
    pub(crate) fn initialize_slot(&self, index: u32, value: Value) {
        let admits = |field: Gc<Shape>| field.field_type().admits(value);
        debug_assert!(self.shape().is_dictionary() || self.shape().field(index).is_none_or(admits));
        self.listed_field(index).set(self, value);
    }

    /// Writes the first slots of `source` to those at `positions`, whose fields admit any value.
    #[inline(always)]
    pub(crate) fn copy_slots_from(&self, source: &Self, positions: &[u8]) {
        let (count, capacity, source_capacity) =
            (self.shape().count(), self.shape().inline_capacity(), source.shape().inline_capacity());
        assert!(positions.len() <= source.shape().count() as usize);
        for (index, &position) in (0..).zip(positions) {
            assert!(u32::from(position) < count);
            // SAFETY: each shape lists its slot.
            unsafe {
                self.field(Slot::at(position.into(), capacity))
                    .set_unbarriered(source.load(Slot::at(index, source_capacity)))
            };
        }
        self.header.barrier();
    }

    /// Makes room for `needed` out-of-line slots, given that `used` are in use.
    #[inline]
    fn reserve_slots(&self, vm: &mut Vm, used: u32, needed: u32) {
        if needed > out_of_line_capacity(used) {
            let store = vm.allocate_store(out_of_line_capacity(needed) as usize * size_of::<Value>());
            if used > 0 {
                // SAFETY: both stores have room for the slots in use.
                unsafe { std::ptr::copy_nonoverlapping(self.slots.get(), store.cast(), used as usize) };
            }
            self.slots.set(store.cast());
        }
    }

    /// Adds the last property of `shape`, a child of this object's shape.
    #[inline]
    pub fn add_by_transition(&self, vm: &mut Vm, shape: Gc<Shape>, value: Value) {
        assert!(shape.without_last_property() == Some(self.shape()));
        shape.widen_field(vm, value);
        self.append_slot(vm, value);
        self.set_shape(shape);
    }

    /// Moves to a descendant of its shape. The caller writes all the new slots before it allocates again.
    #[inline]
    pub(crate) fn extend_to(&self, vm: &mut Vm, shape: Gc<Shape>) {
        self.reserve_slots(vm, self.shape().out_of_line_count(), shape.out_of_line_count());
        self.set_shape(shape);
    }

    /// Writes the slot after the last. The caller then has the shape list it, with no allocation in between.
    #[inline]
    fn append_slot(&self, vm: &mut Vm, value: Value) {
        let shape = self.shape();
        let slot = shape.slot(shape.count());
        if let Slot::OutOfLine(used) = slot {
            self.reserve_slots(vm, used, used + 1);
        }
        // SAFETY: there is room for it now.
        unsafe { self.field(slot) }.set_unbarriered(value);
        self.header.barrier();
    }

    /// Gives an object that has no named properties all those of a tree shape of its kind, at once.
    pub(crate) fn fill(&self, vm: &mut Vm, shape: Gc<Shape>, values: &[Value]) {
        assert!(values.len() == shape.count() as usize && shape.kind() == self.kind());
        self.reserve_slots(vm, 0, shape.out_of_line_count());
        shape.forget_field_types(vm);
        self.set_shape(shape);
        (0..).zip(values).for_each(|(index, &value)| self.initialize_slot(index, value));
    }
}

/// The fixed part of an object that is not yet allocated.
#[derive(Clone, Copy)]
pub(crate) struct ObjectBase {
    shape: Gc<Shape>,
    elements: ElementsKind,
    flags: u8,
}

impl ObjectBase {
    #[inline(always)]
    fn build(self) -> Object {
        Object {
            header: Header::new(self.shape.id(), self.shape.kind() as u8, self.elements.0, self.flags),
            slots: Cell::new(std::ptr::null()),
            elements: Cell::new(ElementsHeader::empty_store()),
        }
    }
}

impl Trace for Object {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        let shape = self.shape();
        shape.trace(tracer);
        // SAFETY: the shape lists these slots, so they are initialized.
        unsafe {
            crate::cell::trailing_values(self, shape.count().min(shape.inline_capacity()) as usize).trace(tracer);
            if !self.slots.get().is_null() {
                tracer.mark_store(self.slots.get());
                std::slice::from_raw_parts(self.slots.get(), shape.out_of_line_count() as usize).trace(tracer);
            }
        }
        self.trace_elements(tracer);
    }
}

impl Vm {
    /// The address of `bytes` uninitialized bytes in a new store.
    #[inline]
    fn allocate_store(&mut self, bytes: usize) -> *mut u8 {
        let store = self.allocate_sized(Kind::Store.header(), size_of::<Header>() + bytes);
        (store.address() + size_of::<Header>()) as *mut u8
    }

    /// Allocates an object with `extra` uninitialized bytes after its struct, which `build` makes around its fixed part.
    /// The memory comes first, since a shape's id on the stack would not keep the shape alive.
    #[inline(always)]
    pub(crate) fn allocate_object_sized<T: HeapCell>(
        &mut self,
        base: ObjectBase,
        extra: usize,
        build: impl FnOnce(Object) -> T,
    ) -> Gc<T> {
        self.allocate_with(size_of::<T>() + extra, || build(base.build()))
    }

    /// Allocates an object of a kind with fields:
    /// `vm.allocate_object(prototype, Kind::Wrapper, ElementsKind::HOLEY_ANY, 0, |object| Wrapper { object, .. })`.
    #[inline(always)]
    pub(crate) fn allocate_object<T: CellType>(
        &mut self,
        prototype: Option<Gc<Object>>,
        kind: Kind,
        elements: ElementsKind,
        flags: u8,
        build: impl FnOnce(Object) -> T,
    ) -> Gc<T> {
        debug_assert!(T::has_kind(kind));
        let shape = Shape::root(self, prototype, kind, 0);
        self.allocate_object_sized(Object::base(shape, elements, flags), 0, build)
    }

    /// Allocates an object of a root shape, whose kind has the fields of a `T`, and then `count` undefined values.
    #[inline(always)]
    pub fn allocate_object_with_values<T: CellType>(
        &mut self,
        shape: Gc<Shape>,
        count: usize,
        build: impl FnOnce(Object) -> T,
    ) -> Gc<T> {
        assert!(T::has_kind(shape.kind()) && shape.count() == 0);
        let base = Object::base(shape, ElementsKind::HOLEY_ANY, 0);
        let object = self.allocate_object_sized(base, count * size_of::<Value>(), build);
        // SAFETY: there is room for them, and they are only written here.
        for field in unsafe { crate::trailing_values(&*object, count) } {
            field.set_unbarriered(Value::UNDEFINED);
        }
        object
    }

    /// An object of a root shape, whose kind has no fields.
    #[inline(always)]
    pub fn new_empty_object(&mut self, shape: Gc<Shape>) -> Gc<Object> {
        assert!(shape.count() == 0);
        self.new_object_with_admitted(shape, &[])
    }

    /// An object of a tree shape, whose kind has no fields, with a value for each of the shape's properties.
    /// Something else keeps the values alive meanwhile.
    #[inline(always)]
    pub fn new_object_of_shape(&mut self, shape: Gc<Shape>, values: &[Value]) -> Gc<Object> {
        shape.forget_field_types(self);
        self.new_object_with_admitted(shape, values)
    }

    /// As [`Vm::new_object_of_shape`], but slower, since it keeps the types of the fields as narrow as it can.
    #[inline]
    pub fn new_object_literal(&mut self, shape: Gc<Shape>, values: &[Value]) -> Gc<Object> {
        shape.widen_fields(self, values.iter().copied());
        self.new_object_with_admitted(shape, values)
    }

    /// The fields admit the values.
    #[inline(always)]
    fn new_object_with_admitted(&mut self, shape: Gc<Shape>, values: &[Value]) -> Gc<Object> {
        assert!(values.len() == shape.count() as usize);
        let (inline, out_of_line) = values.split_at(values.len().min(shape.inline_capacity() as usize));
        self.new_object_with_slots(shape, inline, out_of_line)
    }

    /// Another object with the named properties of one whose kind has no fields. `shape` is its own, or a copy of that.
    #[inline]
    pub(crate) fn copy_named_properties(&mut self, original: Gc<Object>, shape: Gc<Shape>) -> Gc<Object> {
        assert!(
            shape.count() == original.shape().count() && shape.inline_capacity() == original.shape().inline_capacity()
        );
        // SAFETY: the shape lists these slots, and a field is laid out as its value. Nothing changes them meanwhile.
        let (inline, out_of_line) = unsafe {
            let inline_count = shape.count().min(shape.inline_capacity()) as usize;
            let out_of_line = match shape.out_of_line_count() {
                0 => &[],
                count => std::slice::from_raw_parts(original.slots.get().cast(), count as usize),
            };
            (std::slice::from_raw_parts(original.as_ptr().add(1).cast(), inline_count), out_of_line)
        };
        let copy = self.new_object_with_slots(shape, inline, out_of_line);
        original.keep_alive();
        copy
    }

    /// The two lists have a value for each slot that the shape lists.
    #[inline(always)]
    fn new_object_with_slots(&mut self, shape: Gc<Shape>, inline: &[Value], out_of_line: &[Value]) -> Gc<Object> {
        assert!(shape.kind() <= Kind::Global);
        debug_assert!(shape.is_extensible());
        let store = (!out_of_line.is_empty())
            .then(|| self.allocate_store(shape.out_of_line_capacity() as usize * size_of::<Value>()).cast::<Value>());
        let base = Object::base(shape, ElementsKind::HOLEY_ANY, 0);
        let object = self.allocate_object_sized(base, shape.object_size() - size_of::<Object>(), |object| object);
        // SAFETY: both the object and the store were just made with room for their share.
        unsafe {
            // The writes are volatile because this loop is too short to gain by becoming a library call.
            for (index, &value) in inline.iter().enumerate() {
                object.as_ptr().add(1).cast::<Value>().add(index).write_volatile(value);
            }
            if let Some(store) = store {
                std::ptr::copy_nonoverlapping(out_of_line.as_ptr(), store, out_of_line.len());
                object.slots.set(store.cast());
            }
        }
        object
    }

    /// The root shape of plain objects of the running realm that expect `count` properties.
    pub fn plain_object_shape(&mut self, count: u32) -> Gc<Shape> {
        let capacity = match count {
            0 => DEFAULT_INLINE_CAPACITY,
            1..=16 => count,
            _ => count.next_multiple_of(8).min(Shape::MAX_INLINE_CAPACITY),
        };
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        Shape::root(self, Some(prototype), Kind::Ordinary, capacity)
    }

    /// `{}`.
    #[inline]
    pub fn new_object(&mut self) -> Gc<Object> {
        let shape = self.realm_shape(RealmShape::Object);
        self.new_empty_object(shape)
    }

    /// `Object.create(prototype)`.
    pub fn new_object_with_prototype(&mut self, prototype: Option<Gc<Object>>) -> Gc<Object> {
        let shape = Shape::root(self, prototype, Kind::Ordinary, DEFAULT_INLINE_CAPACITY);
        self.new_empty_object(shape)
    }

    /// An ordinary object that starts as a dictionary, as one that is going to be a prototype should.
    pub fn new_dictionary_object(&mut self, prototype: Option<Gc<Object>>, capacity: usize) -> Gc<Object> {
        self.new_dictionary_of_kind(prototype, Kind::Ordinary, capacity)
    }

    pub(crate) fn new_dictionary_of_kind(
        &mut self,
        prototype: Option<Gc<Object>>,
        kind: Kind,
        capacity: usize,
    ) -> Gc<Object> {
        if let Some(prototype) = prototype {
            prototype.become_prototype(self);
        }
        let shape = Shape::new_dictionary(self, prototype, kind, capacity);
        self.new_empty_object(shape)
    }
}

/// The in-object slots of an object about which nothing is known.
const DEFAULT_INLINE_CAPACITY: u32 = 4;
