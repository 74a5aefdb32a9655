//! Arrays: making them, and their `length`.

use minijs_heap::Gc;

use super::{ElementsKind, Object};
use crate::realm::RealmShape;
use crate::{Attributes, JsResult, Kind, Pristine, Property, PropertyDescriptor, Shape, Throw, Value, Vm};

/// A length up to this is given a store of holes. A longer one is more likely a bound than a size.
const MAX_PREALLOCATED_LENGTH: u32 = 1 << 25;

impl Vm {
    /// The shape of the running realm's arrays that have no named properties of their own.
    #[inline]
    pub fn array_shape(&mut self) -> Gc<Shape> {
        self.realm_shape(RealmShape::Array)
    }

    #[inline]
    fn new_array_of_shape(&mut self, shape: Gc<Shape>, kind: ElementsKind) -> Gc<Object> {
        self.allocate_object_sized(Object::base(shape, kind, 0), 0, |object| object)
    }

    /// `[]`.
    #[inline]
    pub fn new_array(&mut self) -> Gc<Object> {
        let shape = self.array_shape();
        self.new_array_of_shape(shape, ElementsKind::INT32)
    }

    /// An empty array with another prototype.
    pub fn new_array_with_prototype(&mut self, prototype: Option<Gc<Object>>) -> Gc<Object> {
        let shape = Shape::root(self, prototype, Kind::Array, 0);
        self.new_array_of_shape(shape, ElementsKind::INT32)
    }

    /// An empty array with room for `capacity` elements, if that many can be dense.
    pub fn new_array_with_capacity(&mut self, capacity: usize) -> JsResult<Gc<Object>> {
        if (1..=Object::MAX_INLINE_ELEMENTS).contains(&capacity) {
            return Ok(self.new_array_in_one_cell(ElementsKind::INT32, &[], 0, capacity));
        }
        let array = self.new_array();
        array.reserve_elements(self, capacity.min(Object::MAX_DENSE_LENGTH))?;
        Ok(array)
    }

    /// ArrayCreate: an array of `length` holes.
    pub fn new_array_with_length(&mut self, length: u64) -> JsResult<Gc<Object>> {
        let length = u32::try_from(length).map_err(|_| self.invalid_array_length())?;
        let array = self.new_array();
        array.set_array_length(self, length)?;
        Ok(array)
    }

    /// An array of `length` holes, which is short enough not to ask whether the heap has room.
    pub fn new_small_array(&mut self, length: u32) -> Gc<Object> {
        if (1..=Object::MAX_INLINE_ELEMENTS).contains(&(length as usize)) {
            return self.new_array_in_one_cell(ElementsKind::HOLEY_INT32, &[], length as usize, length as usize);
        }
        let array = self.new_array();
        if length > 0 {
            array.set_elements_kind(ElementsKind::HOLEY_INT32);
            array.install_elements(self, &[], length, length as usize);
        }
        array
    }

    /// CreateArrayFromList, where a value may be the hole. Something else keeps the values alive meanwhile, and there
    /// are too few of them to ask whether the heap has room.
    #[inline]
    pub fn array_from(&mut self, values: &[Value]) -> Gc<Object> {
        if (1..=Object::MAX_INLINE_ELEMENTS).contains(&values.len()) {
            let kind = values.iter().fold(ElementsKind::INT32, |kind, &value| kind.with(value));
            return self.new_array_in_one_cell(kind, values, values.len(), values.len());
        }
        let array = self.new_array();
        array.initialize_elements(self, values);
        array
    }

    /// Like [`Vm::array_from`], with the elements kind that holds anything, whatever the values are.
    #[inline]
    pub fn array_of_any(&mut self, values: &[Value]) -> Gc<Object> {
        let array = self.array_from(values);
        array.set_elements_kind(ElementsKind(array.elements_kind().0 | ElementsKind::ANY.0));
        array
    }

    /// Like [`Vm::array_from`], for any number of values.
    #[inline]
    pub fn try_array_from(&mut self, values: &[Value]) -> JsResult<Gc<Object>> {
        if values.len() > Object::MAX_DENSE_LENGTH {
            return Err(self.invalid_array_length());
        }
        let array = self.new_array();
        if !values.is_empty() {
            array.set_elements_kind(ElementsKind::of(self, values)?);
            array.try_install_elements(self, values, values.len() as u32, values.len())?;
        }
        Ok(array)
    }

    /// An array of `length` undefined elements, with named properties that `shape` keeps in the object itself.
    #[inline(always)]
    pub fn array_with_fields<const COUNT: usize>(
        &mut self,
        shape: Gc<Shape>,
        fields: [Value; COUNT],
        length: u16,
    ) -> Gc<Object> {
        assert!(shape.kind() == Kind::Array && [shape.count(), shape.inline_capacity()] == [COUNT as u32; 2]);
        shape.forget_field_types(self);
        let base = Object::base(shape, ElementsKind::ANY, 0);
        let inline = if usize::from(length) <= Object::MAX_INLINE_ELEMENTS { usize::from(length) } else { 0 };
        let array =
            self.allocate_object_sized(base, size_of_val(&fields) + (1 + inline) * size_of::<Value>(), |object| object);
        // SAFETY: the object was just made with room for them.
        unsafe { array.as_ptr().add(1).cast::<[Value; COUNT]>().write(fields) };
        if inline == 0 {
            array.install_undefined_elements(self, length);
        } else {
            // SAFETY: the object was made with room for a header and the elements after the fields.
            unsafe {
                array.write_undefined_elements(array.as_ptr().add(1).cast::<Value>().add(COUNT + 1), inline, inline)
            };
        }
        array
    }

    pub fn invalid_array_length(&mut self) -> Throw {
        self.range_error("Invalid array length")
    }
}

impl Object {
    /// Gives a new dense object its elements.
    #[inline]
    pub(crate) fn initialize_elements(&self, vm: &mut Vm, values: &[Value]) {
        if !values.is_empty() {
            self.install_elements(vm, values, values.len() as u32, values.len());
            self.set_elements_kind(values.iter().fold(self.elements_kind(), |kind, &value| kind.with(value)));
        }
    }

    /// The `length` of an array.
    #[inline(always)]
    pub fn array_length(&self) -> u32 {
        assert!(self.is_array());
        self.elements_header().length.get()
    }

    /// Whether this is an array of the running realm with no named properties, and so with the inherited
    /// `constructor` and `Symbol.iterator`.
    #[inline]
    pub fn is_plain_array(&self, vm: &Vm) -> bool {
        vm.realm().has_shape(RealmShape::Array, self.shape_id())
    }

    /// Whether iterating over this is the same as reading its `length` and its elements in turn.
    #[inline]
    pub fn is_pristine_array(&self, vm: &mut Vm) -> bool {
        self.is_plain_array(vm) && vm.is_pristine(Pristine::ArrayIteration)
    }

    /// As [`Object::is_pristine_array`], but an array that is frozen or has other properties passes too.
    #[inline]
    pub fn iterates_as_array(&self, vm: &mut Vm) -> bool {
        let inherits_iterator = |vm: &Vm| {
            self.is_array()
                && vm.is_intrinsic(self.prototype().into(), crate::Intrinsic::ArrayPrototype)
                && self.shape().lookup(vm.symbols.iterator).is_none()
        };
        (self.is_plain_array(vm) || inherits_iterator(vm)) && vm.is_pristine(Pristine::ArrayIteration)
    }

    pub(super) fn length_property(&self) -> Property {
        let attributes = if self.has_flag(Self::READ_ONLY_LENGTH) { Attributes::NONE } else { Attributes::WRITABLE };
        Property::data(self.array_length().into(), attributes)
    }

    /// Changes an array's length, even a read-only one. False if an element that cannot be deleted is in the way.
    pub fn set_array_length(&self, vm: &mut Vm, length: u32) -> JsResult<bool> {
        let old_length = self.array_length();
        if length == old_length {
            return Ok(true);
        }
        if self.elements_kind().is_dense() {
            if length < old_length {
                self.truncate_flat(vm, length as usize)?;
                return self.trim_elements(vm).map(|()| true);
            }
            if length <= MAX_PREALLOCATED_LENGTH.max(self.elements_header().capacity.get()) {
                self.reserve_elements(vm, length as usize)?;
                self.elements_header().length.set(length);
                self.set_elements_kind(self.elements_kind().with(Value::HOLE));
                return Ok(true);
            }
        }
        let table = self.ensure_table(vm)?;
        let reached = table.truncate(length);
        self.elements_header().length.set(reached);
        self.make_dense_if_full(vm, table)?;
        Ok(reached == length)
    }

    /// ArraySetLength.
    pub(super) fn define_length(&self, vm: &mut Vm, descriptor: &PropertyDescriptor) -> JsResult<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let wrapped = value.to_uint32(vm)?;
            if f64::from(wrapped) != value.to_number(vm)? {
                return Err(vm.invalid_array_length());
            }
            length = Some(wrapped);
        }
        let descriptor = PropertyDescriptor { value: length.map(Value::from), ..*descriptor };
        if !descriptor.is_compatible(vm, false, Some(self.length_property())) {
            return Ok(false);
        }
        let succeeded = length.map_or(Ok(true), |length| self.set_array_length(vm, length))?;
        if descriptor.writable == Some(false) {
            if self.elements_kind().is_dense() {
                self.make_sparse(vm)?;
            }
            self.add_flag(Self::READ_ONLY_LENGTH);
        }
        Ok(succeeded)
    }

    /// Whether an element may be added at `index`.
    pub(super) fn can_add_element(&self, index: u32) -> bool {
        self.shape().is_extensible() && !(self.has_flag(Self::READ_ONLY_LENGTH) && index >= self.array_length())
    }
}
