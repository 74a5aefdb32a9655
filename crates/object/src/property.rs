//! Attributes, whole properties, and the partial descriptors that define them.

use minijs_heap::{Gc, Header, trace_fields};

use crate::{JsResult, Kind, Value, Vm, cell_type};

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 2;
        const CONFIGURABLE = 4;
        /// The value is an [`Accessor`]. Such a property is never `WRITABLE`.
        const ACCESSOR = 8;
    }
}

impl Attributes {
    /// Fixed and not enumerable.
    pub const NONE: Self = Self::empty();
    /// Writable, enumerable and configurable: what an assignment makes.
    pub const DEFAULT: Self = Self::HIDDEN.union(Self::ENUMERABLE);
    /// Writable and configurable: what built-in methods have.
    pub const HIDDEN: Self = Self::WRITABLE.union(Self::CONFIGURABLE);

    #[inline(always)]
    pub fn is_writable(self) -> bool {
        self.contains(Self::WRITABLE)
    }

    #[inline(always)]
    pub fn is_enumerable(self) -> bool {
        self.contains(Self::ENUMERABLE)
    }

    #[inline(always)]
    pub fn is_configurable(self) -> bool {
        self.contains(Self::CONFIGURABLE)
    }

    #[inline(always)]
    pub fn is_accessor(self) -> bool {
        self.contains(Self::ACCESSOR)
    }
}

/// A getter and a setter, each a function or `undefined`. A pair never changes.
#[repr(C)]
pub struct Accessor {
    header: Header,
    pub getter: Value,
    pub setter: Value,
}

cell_type!(Accessor, Kind::Accessor);
trace_fields!(Accessor { getter, setter });

impl Accessor {
    pub fn new(vm: &mut Vm, getter: Value, setter: Value) -> Gc<Self> {
        vm.allocate(Self { header: Kind::Accessor.header(), getter, setter })
    }

    /// Calls the getter, if there is one.
    pub fn get(&self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        if self.getter.is_undefined() { Ok(Value::UNDEFINED) } else { vm.call(self.getter, receiver, &[]) }
    }

    /// Calls the setter, and tells whether there is one.
    pub fn set(&self, vm: &mut Vm, receiver: Value, value: Value) -> JsResult<bool> {
        if self.setter.is_undefined() { Ok(false) } else { vm.call(self.setter, receiver, &[value]).map(|_| true) }
    }
}

/// A property as it is stored: a complete descriptor in two words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Property {
    /// The value, or an [`Accessor`] if the attributes say so.
    pub value: Value,
    pub attributes: Attributes,
}

trace_fields!(Property { value });

impl Property {
    #[inline(always)]
    pub fn data(value: Value, attributes: Attributes) -> Self {
        Self { value, attributes }
    }

    pub fn accessor(pair: Gc<Accessor>, attributes: Attributes) -> Self {
        Self { value: pair.into(), attributes: (attributes - Attributes::WRITABLE) | Attributes::ACCESSOR }
    }

    /// The value of a data property.
    #[inline(always)]
    pub fn as_data(self) -> Option<Value> {
        (!self.attributes.is_accessor()).then_some(self.value)
    }

    #[inline(always)]
    pub fn as_accessor(self) -> Option<Gc<Accessor>> {
        if self.attributes.is_accessor() { self.value.downcast() } else { None }
    }

    /// The value, through the getter if this is an accessor.
    #[inline(always)]
    pub fn read(self, vm: &mut Vm, receiver: Value) -> JsResult<Value> {
        self.as_accessor().map_or(Ok(self.value), |pair| pair.get(vm, receiver))
    }
}

/// A property descriptor, any field of which may be absent.
#[derive(Debug, Clone, Copy, Default)]
pub struct PropertyDescriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

trace_fields!(PropertyDescriptor { value, get, set });

impl From<Property> for PropertyDescriptor {
    fn from(property: Property) -> Self {
        let (pair, attributes) = (property.as_accessor(), property.attributes);
        Self {
            value: property.as_data(),
            writable: pair.is_none().then_some(attributes.is_writable()),
            get: pair.map(|pair| pair.getter),
            set: pair.map(|pair| pair.setter),
            enumerable: Some(attributes.is_enumerable()),
            configurable: Some(attributes.is_configurable()),
        }
    }
}

impl PropertyDescriptor {
    /// A complete data descriptor.
    pub fn data(value: Value, attributes: Attributes) -> Self {
        Property::data(value, attributes).into()
    }

    /// A descriptor with nothing but a value.
    pub fn value(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// Whether this may be applied to `current`, or to a missing property: IsCompatiblePropertyDescriptor.
    pub fn is_compatible(&self, vm: &mut Vm, extensible: bool, current: Option<Property>) -> bool {
        let Some(current) = current else { return extensible };
        let attributes = current.attributes;
        if attributes.is_configurable() {
            return true;
        }
        if self.configurable == Some(true) || self.enumerable == Some(!attributes.is_enumerable()) {
            return false;
        }
        if let Some(pair) = current.as_accessor() {
            let keeps = |new: Option<Value>, old| new.is_none_or(|new| new == old);
            return !self.is_data() && keeps(self.get, pair.getter) && keeps(self.set, pair.setter);
        }
        let unchanged = self.writable != Some(true) && self.value.is_none_or(|new| new.same_value(vm, current.value));
        !self.is_accessor() && (attributes.is_writable() || unchanged)
    }

    /// The property that results from applying this to `current`. With none, it is CompletePropertyDescriptor.
    pub fn apply(&self, vm: &mut Vm, current: Option<Property>) -> Property {
        let current = current.unwrap_or(Property::data(Value::UNDEFINED, Attributes::NONE));
        let mut attributes = current.attributes;
        let fields = [
            (Attributes::WRITABLE, self.writable),
            (Attributes::ENUMERABLE, self.enumerable),
            (Attributes::CONFIGURABLE, self.configurable),
        ];
        for (attribute, field) in fields {
            attributes.set(attribute, field.unwrap_or(attributes.contains(attribute)));
        }
        if self.is_accessor() {
            let old = Self::from(current);
            let (getter, setter) = (self.get.or(old.get), self.set.or(old.set));
            let pair = Accessor::new(vm, getter.unwrap_or_default(), setter.unwrap_or_default());
            Property::accessor(pair, attributes)
        } else if self.is_data() {
            Property::data(self.value.or(current.as_data()).unwrap_or_default(), attributes - Attributes::ACCESSOR)
        } else {
            Property { attributes, ..current }
        }
    }

    /// ToPropertyDescriptor.
    pub fn from_value(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let Some(object) = value.as_object() else {
            return Err(vm.type_error(format!("Property description must be an object: {}", value.describe())));
        };
        let names = &vm.names;
        let keys = [names.enumerable, names.configurable, names.value, names.writable, names.get, names.set];
        let known = object.own_fields_if_literal(keys);
        let field = |vm: &mut Vm, place: usize| match &known {
            Some(fields) => Ok(fields[place].present()),
            None => object.get_if_present(vm, keys[place]),
        };
        let function = |vm: &mut Vm, place, role| match field(vm, place)? {
            Some(value) if !value.is_undefined() && !value.is_callable() => {
                Err(vm.type_error(format!("{role} must be a function: {}", value.describe())))
            }
            found => Ok(found),
        };
        let descriptor = Self {
            enumerable: field(vm, 0)?.map(Value::to_boolean),
            configurable: field(vm, 1)?.map(Value::to_boolean),
            value: field(vm, 2)?,
            writable: field(vm, 3)?.map(Value::to_boolean),
            get: function(vm, 4, "Getter")?,
            set: function(vm, 5, "Setter")?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(vm.type_error(
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
            ));
        }
        Ok(descriptor)
    }

    /// FromPropertyDescriptor.
    pub fn to_value(&self, vm: &mut Vm) -> Value {
        if let Self {
            value: Some(value),
            writable: Some(writable),
            enumerable: Some(enumerable),
            configurable: Some(configurable),
            ..
        } = *self
        {
            let shape = vm.realm_shape(crate::RealmShape::DataDescriptor);
            return vm
                .new_object_of_shape(shape, &[value, writable.into(), enumerable.into(), configurable.into()])
                .into();
        }
        let names = &vm.names;
        let fields = [
            (names.value, self.value),
            (names.writable, self.writable.map(Value::from)),
            (names.get, self.get),
            (names.set, self.set),
            (names.enumerable, self.enumerable.map(Value::from)),
            (names.configurable, self.configurable.map(Value::from)),
        ];
        let object = vm.new_object();
        for (key, value) in fields {
            if let Some(value) = value {
                object.add(vm, key, value, Attributes::DEFAULT);
            }
        }
        object.into()
    }
}
