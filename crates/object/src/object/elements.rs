//! Elements: the properties whose keys are array indices, and the kinds of store that hold them.

use std::cell::Cell;

use minijs_heap::{Field, Gc, Trace, Tracer};

use super::Object;
use crate::{Attributes, JsResult, Kind, Property, Protector, Value, Vm, Watchpoint};

/// How an object keeps its elements: the tag in its header.
///
/// The dense kinds all hold boxed values, so moving between them only sets bits. A dense object is extensible, has a
/// writable length and is not a prototype, and its elements are plain data properties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ElementsKind(pub u8);

impl ElementsKind {
    /// Set in all the dense kinds, and in no other.
    pub const DENSE_BIT: u8 = 8;
    /// There may be holes below the length.
    pub const HOLEY_BIT: u8 = 1;
    /// There may be values that are not boxed as int32.
    pub const DOUBLE_BIT: u8 = 2;
    /// There may be values that are not numbers. It comes with `DOUBLE_BIT`.
    pub const ANY_BIT: u8 = 4;

    pub const INT32: Self = Self(8);
    pub const HOLEY_INT32: Self = Self(9);
    pub const NUMBER: Self = Self(10);
    pub const HOLEY_NUMBER: Self = Self(11);
    pub const ANY: Self = Self(14);
    pub const HOLEY_ANY: Self = Self(15);

    /// Laid out as `HOLEY_ANY`, but not extensible or configurable.
    pub const SEALED: Self = Self(1);
    /// As `SEALED`, and not writable.
    pub const FROZEN: Self = Self(2);
    /// Laid out as `HOLEY_ANY`, but some elements of this arguments object really live in a context.
    pub const MAPPED: Self = Self(3);
    /// In a table, each with its attributes.
    pub const SPARSE: Self = Self(4);
    /// The object's own internal methods decide. Any ordinary elements that it has are kept as `SPARSE` ones are.
    pub const EXOTIC: Self = Self(5);
    /// A typed array on a buffer that can be resized.
    pub const RESIZABLE_VIEW: Self = Self(6);

    /// The kind of typed arrays of fixed length whose element type has this number, which is below 15.
    pub const fn typed(element_type: u8) -> Self {
        Self((element_type + 1) << 4)
    }

    /// The number that was given to [`ElementsKind::typed`].
    #[inline(always)]
    pub const fn element_type(self) -> Option<u8> {
        (self.0 >> 4).checked_sub(1)
    }

    #[inline(always)]
    pub const fn is_dense(self) -> bool {
        self.0 & Self::DENSE_BIT != 0
    }

    /// Whether this dense kind may have holes.
    #[inline(always)]
    pub const fn is_holey(self) -> bool {
        self.0 & Self::HOLEY_BIT != 0
    }

    /// Whether this dense kind may hold values that are not numbers.
    #[inline(always)]
    pub const fn may_hold_any(self) -> bool {
        self.0 & Self::ANY_BIT != 0
    }

    /// Whether element `i` is the store's value `i`, unless that is a hole.
    #[inline(always)]
    pub const fn is_flat(self) -> bool {
        self.is_dense() || self.0 <= Self::FROZEN.0
    }

    /// This dense kind, widened to hold `value`, which may be the hole.
    #[inline(always)]
    pub const fn with(self, value: Value) -> Self {
        let bits = if value.is_int32() {
            0
        } else if value.is_number() {
            Self::DOUBLE_BIT
        } else if value.is_hole() {
            Self::HOLEY_BIT
        } else {
            Self::DOUBLE_BIT | Self::ANY_BIT
        };
        Self(self.0 | bits)
    }

    /// The narrowest dense kind that holds all of `values`.
    #[inline]
    pub fn of(vm: &mut Vm, values: &[Value]) -> JsResult<Self> {
        let mut kind = Self::INT32;
        vm.in_pieces_from(values.len(), false, |_, piece| kind = values[piece].iter().copied().fold(kind, Self::with))?;
        Ok(kind)
    }

    /// The narrowest dense kind that holds what either of two does.
    #[inline(always)]
    pub const fn join(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) fn is_table(self) -> bool {
        self == Self::SPARSE || self == Self::EXOTIC
    }

    /// The kind that an object of this one has once its elements are in a table.
    pub(super) fn as_table(self) -> Self {
        if self == Self::MAPPED || self == Self::EXOTIC { Self::EXOTIC } else { Self::SPARSE }
    }

    #[inline(always)]
    fn is_typed_view(self) -> bool {
        !self.is_dense() && self.0 >= Self::RESIZABLE_VIEW.0
    }

    /// The attributes of every element, in a kind that is not a table.
    #[inline(always)]
    pub(super) fn attributes(self) -> Attributes {
        match self {
            Self::SEALED => Attributes::WRITABLE | Attributes::ENUMERABLE,
            Self::FROZEN => Attributes::ENUMERABLE,
            _ => Attributes::DEFAULT,
        }
    }
}

/// What precedes the first element. The values from the length to the capacity are holes.
#[repr(C, align(8))]
pub(crate) struct ElementsHeader {
    /// An array's `length`. For another object, a bound on its indices.
    pub length: Cell<u32>,
    pub capacity: Cell<u32>,
}

/// The header that all objects with no room for elements share. It is never written.
static EMPTY_STORE: [u64; 2] = [0; 2];

impl ElementsHeader {
    #[inline(always)]
    pub(crate) fn empty_store() -> *const Field<Value> {
        EMPTY_STORE.as_ptr().wrapping_add(1).cast()
    }
}

impl Object {
    #[inline(always)]
    pub fn elements_kind(&self) -> ElementsKind {
        ElementsKind(self.header.tag.get())
    }

    #[inline(always)]
    pub(crate) fn set_elements_kind(&self, kind: ElementsKind) {
        self.header.tag.set(kind.0);
    }

    #[inline(always)]
    pub(super) fn elements_header(&self) -> &ElementsHeader {
        debug_assert!(!self.elements_kind().is_typed_view());
        // SAFETY: a header precedes the elements of every kind but a typed array's, which no caller passes.
        unsafe { &*self.elements.get().cast::<ElementsHeader>().sub(1) }
    }

    /// The values up to the length, in a kind that is not a table. It is stale after anything that can move them.
    #[inline(always)]
    pub(super) fn flat_fields(&self) -> &[Field<Value>] {
        debug_assert!(!self.elements_kind().is_table());
        // SAFETY: in these kinds the length is at most the capacity, and all those values are initialized.
        unsafe { std::slice::from_raw_parts(self.elements.get(), self.elements_header().length.get() as usize) }
    }

    /// Whether there may be an own property with an index for its key.
    #[inline(always)]
    pub fn may_have_elements(&self) -> bool {
        let kind = self.elements_kind();
        match self.kind() {
            Kind::Ordinary if kind.is_table() => self.sparse().is_some_and(|table| !table.is_empty()),
            Kind::Ordinary => !self.flat_fields().is_empty(),
            _ => self.special_may_have_elements(),
        }
    }

    fn special_may_have_elements(&self) -> bool {
        let kind = self.elements_kind();
        match self.kind() {
            Kind::Proxy | Kind::TypedArray | Kind::Namespace | Kind::Opaque => true,
            Kind::StringWrapper
                if self.primitive_value().and_then(Value::as_string).is_some_and(|text| !text.is_empty()) =>
            {
                true
            }
            _ if kind.is_table() => self.sparse().is_some_and(|table| !table.is_empty()),
            _ => !self.flat_fields().is_empty(),
        }
    }

    /// Whether nothing that it inherits from has an element or sees index accesses, so that a hole means `undefined`.
    #[inline]
    pub fn inherits_no_elements(&self, vm: &Vm) -> bool {
        vm.holds(Protector::NoPrototypeElements) || self.prototype().is_none_or(|first| first.passes_on_no_elements())
    }

    /// Whether neither this prototype nor any of its own has elements.
    #[inline]
    fn passes_on_no_elements(&self) -> bool {
        !self.prototype_chain().any(|link| link.has_flag(Self::INDEXED_PROTOTYPE) && link.may_have_elements())
    }

    /// Holds while objects with this prototype inherit no elements.
    pub fn watch_no_elements(&self, vm: &mut Vm) -> Option<Gc<Watchpoint>> {
        if !self.passes_on_no_elements() {
            return None;
        }
        // No object has this key. It stands for all indices.
        self.watch_lookup(vm, vm.private_keys.elements).map(|(_, watchpoint)| watchpoint)
    }

    /// Records that this prototype has, or is about to have, an element.
    pub(super) fn note_inherited_elements(&self, vm: &mut Vm) {
        self.add_flag(Self::INDEXED_PROTOTYPE);
        self.shape().fire_lookup(vm, vm.private_keys.elements);
        vm.break_protector(Protector::NoPrototypeElements);
    }

    /// An ordinary own element.
    #[inline]
    pub(crate) fn own_element(&self, index: u32) -> Option<Property> {
        let kind = self.elements_kind();
        if kind.is_table() {
            return self.sparse()?.get(index);
        }
        if kind.is_typed_view() {
            return None;
        }
        let value = self.flat_fields().get(index as usize)?.get().present()?;
        Some(Property::data(value, kind.attributes()))
    }

    /// Adds or replaces an ordinary element with no checks, making an array longer if need be.
    pub(crate) fn put_element(&self, vm: &mut Vm, index: u32, property: Property) -> JsResult<()> {
        let kind = self.elements_kind();
        if !kind.is_table() && property.attributes == kind.attributes() {
            if kind.is_dense() && self.put_dense(vm, index, property.value)? {
                return Ok(());
            }
            if let Some(field) = self.flat_fields().get(index as usize) {
                field.set(self, property.value);
                return Ok(());
            }
        }
        if self.has_flag(Self::PROTOTYPE) {
            self.note_inherited_elements(vm);
        }
        self.put_sparse(vm, index, property)
    }

    /// Removes an ordinary element with no checks.
    pub(crate) fn remove_element(&self, index: u32) {
        let kind = self.elements_kind();
        if kind.is_table() {
            if let Some(table) = self.sparse() {
                table.remove(index);
            }
        } else if let Some(field) = self.flat_fields().get(index as usize) {
            field.set(self, Value::HOLE);
            if kind.is_dense() {
                self.set_elements_kind(kind.with(Value::HOLE));
            }
        }
    }

    /// Visits the ordinary own elements in order, serving interrupts. `visit` must not change the object.
    pub(crate) fn for_each_element(&self, vm: &mut Vm, mut visit: impl FnMut(u32, Property)) -> JsResult<()> {
        let kind = self.elements_kind();
        if kind.is_table() {
            return self.sparse().map_or(Ok(()), |table| table.for_each(vm, visit));
        }
        let fields = if kind.is_typed_view() { &[] } else { self.flat_fields() };
        vm.in_pieces_from(fields.len(), false, |_, piece| {
            for (index, value) in piece.filter_map(|index| Some((index, fields[index].get().present()?))) {
                visit(index as u32, Property::data(value, kind.attributes()));
            }
        })
    }

    #[inline(always)]
    pub(super) fn trace_elements(&self, tracer: &mut Tracer) {
        let kind = self.elements_kind();
        if self.elements.get() == ElementsHeader::empty_store() || kind.is_typed_view() {
            return;
        }
        tracer.mark_store(self.elements_header());
        if kind.is_table() {
            self.sparse().trace(tracer);
        } else if !kind.is_dense() || kind.may_hold_any() {
            self.flat_fields().trace(tracer);
        }
    }
}
