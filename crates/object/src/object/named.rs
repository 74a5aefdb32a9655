//! Storage of named properties: finding, adding, changing and removing them, with no checks of the language's rules.

use minijs_heap::Gc;

use super::Object;
use crate::{Accessor, Attributes, Kind, Property, PropertyCell, PropertyKey, Shape, ShapeProperty, Value, Vm};

impl Object {
    /// Finds an own named property, giving a function its standard properties first if `key` is one of them.
    #[inline]
    pub fn find_own(&self, vm: &mut Vm, key: PropertyKey) -> Option<ShapeProperty> {
        if self.shape().is_lazy() && vm.is_lazy_function_key(key) {
            self.materialize(vm);
        }
        self.shape().lookup(key)
    }

    /// The value or accessor pair of a property that [`Object::find_own`] gave.
    #[inline]
    pub fn read_own(&self, vm: &mut Vm, own: ShapeProperty) -> Property {
        let value =
            if self.kind() == Kind::Global { self.global_cell(vm, own.index).get() } else { self.slot(own.index) };
        Property { value, attributes: own.attributes }
    }

    /// Overwrites a property that [`Object::find_own`] gave, whatever its attributes.
    #[inline]
    pub fn write_own(&self, vm: &mut Vm, own: ShapeProperty, value: Value) {
        match self.kind() {
            Kind::Global => return self.raw_global_cell(own.index).replace(vm, value),
            _ if self.slot(own.index) == value => return,
            Kind::Closure if own.key == vm.names.prototype => self.note_prototype_property_changed(vm),
            _ => {}
        }
        let shape = self.shape();
        match shape.field(own.index) {
            Some(field) => {
                field.note_field_changed(vm);
                field.widen_field(vm, value);
            }
            None => shape.note_entry_written(vm, own.index),
        }
        self.initialize_slot(own.index, value);
    }

    /// Overwrites a dictionary's property that nothing takes to be constant any more, and tells whether it did.
    #[inline(always)]
    pub fn overwrite_in_table(&self, name: PropertyKey, value: Value) -> bool {
        let shape = self.shape();
        if self.kind() == Kind::Ordinary
            && shape.is_dictionary()
            && let Some(own) = shape.lookup_in_line(name)
            && own.attributes.is_writable()
            && shape.is_written_often(own.index)
        {
            self.initialize_slot(own.index, value);
            return true;
        }
        false
    }

    /// Assigns to an ordinary object with no cache, and tells whether it did. It leaves any case that is not plain.
    #[inline(always)]
    pub fn assign_plainly(&self, vm: &mut Vm, name: PropertyKey, value: Value) -> bool {
        debug_assert!(self.kind() == Kind::Ordinary && !name.is_index());
        let shape = self.shape();
        let is_inherited = |prototype: Gc<Self>| !matches!(prototype.find_among_ordinary(name), Some(None));
        match shape.lookup_in_line(name) {
            Some(own) if own.attributes.is_writable() => self.write_own(vm, own, value),
            None if shape.is_extensible() && !self.prototype().is_some_and(is_inherited) => {
                self.add(vm, name, value, Attributes::DEFAULT);
            }
            _ => return false,
        }
        true
    }

    /// Adds a named property that the object does not have, whether or not it is extensible.
    #[inline]
    pub fn add(&self, vm: &mut Vm, key: PropertyKey, value: Value, attributes: Attributes) {
        if self.shape().is_lazy() && vm.is_lazy_function_key(key) {
            self.materialize(vm);
        }
        match self.shape().try_with_property(vm, key, attributes) {
            Some(shape) => self.add_by_transition(vm, shape, value),
            None => self.add_to_dictionary(vm, key, value, attributes),
        }
    }

    /// Adds an accessor that the object does not have.
    pub fn add_accessor(&self, vm: &mut Vm, key: PropertyKey, getter: Value, setter: Value, attributes: Attributes) {
        let property = Property::accessor(Accessor::new(vm, getter, setter), attributes);
        self.add(vm, key, property.value, property.attributes);
    }

    #[inline(never)]
    fn add_to_dictionary(&self, vm: &mut Vm, key: PropertyKey, mut value: Value, attributes: Attributes) {
        debug_assert!(!key.is_index() && self.shape().lookup(key).is_none());
        if self.kind() == Kind::Global {
            value = PropertyCell::new(vm, value, !attributes.is_writable()).into();
        }
        let shape = self.editable_dictionary(vm);
        self.append_slot(vm, value);
        shape.push_entry(vm, key, attributes);
    }

    /// Adds or replaces an own property of any key, on an ordinary object or array, with no checks.
    pub fn put(&self, vm: &mut Vm, key: PropertyKey, property: Property) -> crate::JsResult<()> {
        match key.as_index() {
            Some(index) => self.put_element(vm, index, property)?,
            None => self.put_named(vm, key, property),
        }
        Ok(())
    }

    /// Adds or replaces an own named property, with no checks.
    pub fn put_named(&self, vm: &mut Vm, key: PropertyKey, property: Property) {
        match self.find_own(vm, key) {
            Some(own) => self.replace_own(vm, own, property),
            None => self.add(vm, key, property.value, property.attributes),
        }
    }

    /// [`Object::put_named`] for a plain data property.
    #[inline]
    pub(crate) fn put_field(&self, vm: &mut Vm, key: PropertyKey, value: Value) {
        match self.shape().existing_transition(key, Attributes::DEFAULT) {
            Some(shape) => self.add_by_transition(vm, shape, value),
            None => self.put_named(vm, key, Property::data(value, Attributes::DEFAULT)),
        }
    }

    /// Gives an own property a new value and attributes.
    pub(crate) fn replace_own(&self, vm: &mut Vm, mut own: ShapeProperty, property: Property) {
        if own.attributes != property.attributes {
            own = self.settled(vm, own);
            if self.kind() == Kind::Global {
                self.editable_dictionary(vm).set_entry_attributes(vm, own.index, property.attributes);
                return self.replace_global_cell(vm, own.index, property);
            }
            self.change_attributes(vm, own, property.attributes);
        }
        self.write_own(vm, own, property.value);
    }

    /// Where a property is once a lazy function has its standard ones, which come before it.
    fn settled(&self, vm: &mut Vm, own: ShapeProperty) -> ShapeProperty {
        if !self.shape().is_lazy() {
            return own;
        }
        self.materialize(vm);
        self.shape().lookup(own.key).expect("the property was kept")
    }

    fn change_attributes(&self, vm: &mut Vm, own: ShapeProperty, attributes: Attributes) {
        /// Rebuilding costs a step for each property, so doing it to each of many would be quadratic.
        const MAX_REBUILT: u32 = 16;
        let shape = self.shape();
        if shape.is_dictionary() || shape.count() > MAX_REBUILT {
            return self.editable_dictionary(vm).set_entry_attributes(vm, own.index, attributes);
        }
        let changed = |other: ShapeProperty| if other.index == own.index { attributes } else { other.attributes };
        let rebuilt = shape.rebuilt(vm, shape.prototype(), shape.is_extensible(), changed);
        self.leave_tree(vm, rebuilt);
    }

    /// Removes an own property, whatever its attributes.
    pub(crate) fn remove_own(&self, vm: &mut Vm, own: ShapeProperty) {
        let own = self.settled(vm, own);
        let shape = self.shape();
        if let Some(parent) = shape.without_last_property().filter(|parent| parent.count() == own.index) {
            shape.note_field_changed(vm);
            shape.note_left(vm);
            return self.set_shape(parent);
        }
        if self.kind() == Kind::Global {
            self.raw_global_cell(own.index).retire(vm);
        }
        let shape = self.editable_dictionary(vm);
        self.initialize_slot(own.index, Value::HOLE);
        shape.remove_entry(vm, own.index, |from, to| self.initialize_slot(to as u32, self.slot(from as u32)));
    }

    /// Moves to a shape with the same slots that is not a child of the present one.
    pub(super) fn leave_tree(&self, vm: &mut Vm, shape: Gc<Shape>) {
        if shape != self.shape() {
            self.shape().note_left_tree(vm);
            shape.widen_fields(vm, (0..shape.count()).map(|index| self.slot(index)));
            self.set_shape(shape);
        }
    }

    /// Gives the object a shape of its own, if it has none yet.
    pub fn become_dictionary(&self, vm: &mut Vm) {
        self.materialize(vm);
        if !self.shape().is_dictionary() {
            let dictionary = self.shape().to_dictionary(vm);
            self.leave_tree(vm, dictionary);
        }
    }

    /// The object's shape as a dictionary that no cache has seen, and so may change in place.
    pub(super) fn editable_dictionary(&self, vm: &mut Vm) -> Gc<Shape> {
        self.become_dictionary(vm);
        if self.shape().is_observed() {
            self.set_shape(self.shape().succeeded(vm, self.prototype()));
        }
        self.shape()
    }

    /// Prepares the object to be inherited from: its names become watchable, and its elements take the slow path.
    #[inline]
    pub fn become_prototype(&self, vm: &mut Vm) {
        if self.has_flag(Self::PROTOTYPE) {
            return;
        }
        self.become_dictionary(vm);
        self.add_flag(Self::PROTOTYPE);
        if self.elements_kind().is_dense() {
            self.make_sparse_at_once(vm);
        }
        if self.may_have_elements() {
            self.note_inherited_elements(vm);
        }
    }

    /// Makes an own property of a dictionary count as constant again, however often it has been overwritten.
    pub(crate) fn forget_writes(&self, vm: &mut Vm, key: PropertyKey) {
        if let Some(own) = self.shape().lookup(key).filter(|own| self.shape().is_written_often(own.index)) {
            // The new shape is in no cache, so no store goes past the watchpoint.
            self.editable_dictionary(vm).forget_entry_writes(own.index);
        }
    }

    /// Changes the prototype with no checks.
    pub fn replace_prototype(&self, vm: &mut Vm, prototype: Option<Gc<Self>>) {
        if let Some(prototype) = prototype {
            prototype.become_prototype(vm);
        }
        self.materialize(vm);
        let shape = self.shape();
        if shape.is_dictionary() {
            shape.fire_all_lookups(vm);
            self.set_shape(shape.succeeded(vm, prototype));
            if self.has_flag(Self::PROTOTYPE) {
                self.note_late_ancestors(vm);
            }
        } else {
            let rebuilt = shape.rebuilt(vm, prototype, shape.is_extensible(), |property| property.attributes);
            self.leave_tree(vm, rebuilt);
        }
    }

    /// The property under a private symbol, which only the object itself can have, and no trap sees.
    #[inline]
    pub fn get_private(&self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        self.shape().lookup(key).map(|own| self.read_own(vm, own))
    }

    /// Adds or overwrites a data property under a private symbol.
    pub fn set_private(&self, vm: &mut Vm, key: PropertyKey, value: Value) {
        match self.shape().lookup(key) {
            Some(own) => self.write_own(vm, own, value),
            None => self.add(vm, key, value, Attributes::DEFAULT),
        }
    }
}
