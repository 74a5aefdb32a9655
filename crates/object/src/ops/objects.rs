//! Operations on objects, and on the properties of any value.

use minijs_heap::Gc;

use crate::{
    Attributes, BoundFunction, Intrinsic, JsResult, Kind, MAX_ARGUMENTS, Object, Property, PropertyDescriptor,
    PropertyKey, Proxy, Throw, Value, ValueList, Vm,
};

impl Object {
    /// Get.
    #[inline]
    pub fn get(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Value> {
        self.get_with_receiver(vm, key, self.value())
    }

    /// Get, by an integer that may be beyond the array indices.
    #[inline]
    pub fn get_index(&self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        if let Some(value) = u32::try_from(index).ok().and_then(|index| self.fast_element(index)) {
            return Ok(value);
        }
        let key = vm.integer_key(index);
        self.get(vm, key)
    }

    /// Set, which throws if it fails.
    #[inline]
    pub fn set(&self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        if self.set_with_receiver(vm, key, value, self.value())? {
            Ok(())
        } else {
            Err(vm.cannot_set(self.value(), key))
        }
    }

    /// Set, by an integer that may be beyond the array indices.
    #[inline]
    pub fn set_index(&self, vm: &mut Vm, index: u64, value: Value) -> JsResult<()> {
        let key = vm.integer_key(index);
        self.set(vm, key, value)
    }

    /// CreateDataProperty.
    #[inline]
    pub fn try_create_data_property(&self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        if !self.kind().is_exotic() {
            if key.as_index().map_or(Ok(false), |index| self.put_dense(vm, index, value))? {
                return Ok(true);
            }
            if self.ordinary_get_own_property(vm, key).is_none() {
                return self.add_if_allowed(vm, key, Property::data(value, Attributes::DEFAULT));
            }
        }
        self.define_own_property(vm, key, &PropertyDescriptor::data(value, Attributes::DEFAULT))
    }

    /// CreateDataPropertyOrThrow.
    #[inline]
    pub fn create_data_property(&self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<()> {
        if self.try_create_data_property(vm, key, value)? { Ok(()) } else { Err(self.cannot_define(vm, key)) }
    }

    /// DefinePropertyOrThrow.
    pub fn define_or_throw(&self, vm: &mut Vm, key: PropertyKey, descriptor: &PropertyDescriptor) -> JsResult<()> {
        if self.define_own_property(vm, key, descriptor)? { Ok(()) } else { Err(self.cannot_define(vm, key)) }
    }

    #[cold]
    fn cannot_define(&self, vm: &mut Vm, key: PropertyKey) -> Throw {
        let message = match self.kind() {
            Kind::Proxy => format!("'defineProperty' on proxy: trap returned falsish for property '{key}'"),
            Kind::TypedArray if key.is_index() => "Invalid typed array index".to_owned(),
            kind if !kind.is_exotic() && self.ordinary_get_own_property(vm, key).is_none() => {
                format!("Cannot define property {key}, object is not extensible")
            }
            _ => format!("Cannot redefine property: {key}"),
        };
        vm.type_error(message)
    }

    /// DeletePropertyOrThrow.
    pub fn delete_or_throw(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<()> {
        if self.delete(vm, key)? {
            return Ok(());
        }
        Err(vm.type_error(match self.kind() {
            Kind::Proxy => format!("'deleteProperty' on proxy: trap returned falsish for property '{key}'"),
            _ => format!("Cannot delete property '{key}' of {}", self.value().describe()),
        }))
    }

    /// HasOwnProperty.
    #[inline]
    pub fn has_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        self.get_own_property(vm, key).map(|own| own.is_some())
    }

    /// LengthOfArrayLike.
    #[inline]
    pub fn length_of_array_like(&self, vm: &mut Vm) -> JsResult<u64> {
        if self.is_array() { Ok(self.array_length().into()) } else { self.get(vm, vm.names.length)?.to_length(vm) }
    }

    /// SpeciesConstructor.
    pub fn species_constructor(&self, vm: &mut Vm, default: Intrinsic) -> JsResult<Gc<Self>> {
        let Some(constructor) = self.get(vm, vm.names.constructor)?.defined() else { return Ok(vm.intrinsic(default)) };
        let constructor =
            constructor.as_object().ok_or_else(|| vm.type_error("The .constructor property is not an object"))?;
        match constructor.get(vm, vm.symbols.species)? {
            species if species.is_nullish() => Ok(vm.intrinsic(default)),
            species => species
                .as_constructor()
                .ok_or_else(|| vm.type_error("object.constructor[Symbol.species] is not a constructor")),
        }
    }

    /// Whether `prototype` is on this object's chain, past the object itself.
    #[inline]
    pub fn inherits_from(&self, vm: &mut Vm, prototype: Gc<Self>) -> JsResult<bool> {
        if !self.may_inherit_from(vm, prototype) {
            return Ok(false);
        }
        let mut walk = PrototypeWalk::default();
        let mut link = self.gc();
        while let Some(next) = walk.step(vm, link)? {
            if next == prototype {
                return Ok(true);
            }
            link = next;
        }
        Ok(false)
    }

    /// SetFunctionName, on a new function.
    pub fn set_function_name(&self, vm: &mut Vm, key: PropertyKey, prefix: Option<&str>) -> JsResult<()> {
        let mut name = crate::StringBuilder::new();
        if let Some(prefix) = prefix {
            name.push_str(&format!("{prefix} "));
        }
        match key.as_symbol().map(|symbol| (symbol.description(), symbol.is_private())) {
            None => name.push_string(key.to_value(vm).to_js_string(vm)?),
            Some((None, _)) => {}
            Some((Some(description), true)) => name.push_string(description),
            Some((Some(description), false)) => {
                name.push_byte(b'[');
                name.push_string(description);
                name.push_byte(b']');
            }
        }
        let name = name.finish(vm)?;
        self.put(vm, vm.names.name, Property::data(name.into(), Attributes::CONFIGURABLE))
    }
}

impl Value {
    /// GetV: `self[key]`, on any value.
    #[inline]
    pub fn get(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Self> {
        if let Some(object) = self.as_object() {
            return object.get(vm, key);
        }
        if let Some(string) = self.as_string().filter(|_| key == vm.names.length) {
            return Ok(string.len().into());
        }
        if let Some(character) = self.character(vm, key)? {
            return Ok(character);
        }
        match self.primitive_prototype(vm) {
            Some(prototype) => prototype.get_with_receiver(vm, key, self),
            None => Err(vm.type_error(format!("Cannot read properties of {self:?} (reading '{key}')"))),
        }
    }

    /// The character that `key` names, if this is a string that has it.
    #[inline]
    pub(crate) fn character(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Self>> {
        let Some((string, index)) = self.as_string().zip(key.as_index()) else { return Ok(None) };
        Ok(string.code_unit(vm, index as usize)?.map(|unit| vm.char_string(unit).into()))
    }

    /// Whether this is a string, and `key` names its `length` or one of its characters.
    #[inline]
    fn has_string_property(self, vm: &Vm, key: PropertyKey) -> bool {
        let is_within = |length| key.as_index().is_some_and(|index| (index as usize) < length);
        self.as_string().is_some_and(|string| key == vm.names.length || is_within(string.len()))
    }

    /// `self[key] = value`, on any value.
    #[inline]
    pub fn set(self, vm: &mut Vm, key: PropertyKey, value: Self, strict: bool) -> JsResult<()> {
        let Some(holder) = self.as_object().or_else(|| self.primitive_prototype(vm)) else {
            return Err(vm.type_error(format!("Cannot set properties of {self:?} (setting '{key}')")));
        };
        let is_set = !self.has_string_property(vm, key) && holder.set_with_receiver(vm, key, value, self)?;
        if is_set || !strict { Ok(()) } else { Err(vm.cannot_set(self, key)) }
    }

    /// GetMethod.
    #[inline]
    pub fn get_method(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Self>> {
        match self.get(vm, key)? {
            method if method.is_nullish() => Ok(None),
            method => method.require_callable(vm).map(|_| Some(method)),
        }
    }

    /// IsArray, which sees through proxies.
    #[inline]
    pub fn is_array(self, vm: &mut Vm) -> JsResult<bool> {
        let mut value = self;
        while let Some(proxy) = value.downcast::<Proxy>() {
            value = proxy.live_target(vm, "IsArray")?.into();
        }
        Ok(value.as_array().is_some())
    }

    /// `self instanceof target`.
    pub fn instance_of(self, vm: &mut Vm, target: Self) -> JsResult<bool> {
        if !target.is_object() {
            return Err(vm.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        match target.get_method(vm, vm.symbols.has_instance)? {
            Some(method) if !vm.is_intrinsic(method, Intrinsic::FunctionHasInstance) => {
                vm.call(method, target, &[self]).map(Self::to_boolean)
            }
            None if !target.is_callable() => Err(vm.type_error("Right-hand side of 'instanceof' is not callable")),
            _ => target.ordinary_has_instance(vm, self),
        }
    }

    /// OrdinaryHasInstance, with this value as the constructor.
    pub fn ordinary_has_instance(self, vm: &mut Vm, value: Self) -> JsResult<bool> {
        if let Some(bound) = self.downcast::<BoundFunction>() {
            vm.check_stack()?;
            return value.instance_of(vm, bound.target.into());
        }
        let (Some(constructor), Some(object)) = (self.as_callable(), value.as_object()) else { return Ok(false) };
        let prototype = constructor.get(vm, vm.names.prototype)?;
        let Some(prototype) = prototype.as_object() else {
            let shown = prototype.describe();
            return Err(vm.type_error(format!("Function has non-object prototype '{shown}' in instanceof check")));
        };
        object.inherits_from(vm, prototype)
    }
}

impl Object {
    /// The values at the first `length` indices, as a list of arguments.
    pub(crate) fn leading_elements(&self, vm: &mut Vm, length: u64) -> JsResult<ValueList> {
        if length > MAX_ARGUMENTS as u64 {
            return Err(vm.stack_overflow());
        }
        let mut list = vm.root(Vec::with_capacity(length as usize));
        for index in 0..length {
            let value = self.get_index(vm, index)?;
            list.push(value);
        }
        Ok(list)
    }
}

impl Vm {
    /// The TypeError for an assignment that failed, with the reason worked out afterwards.
    #[cold]
    pub fn cannot_set(&mut self, receiver: Value, key: PropertyKey) -> Throw {
        let start = receiver.as_object().or_else(|| receiver.primitive_prototype(self));
        let chain = || start.into_iter().flat_map(|start| start.prototype_chain());
        let found = chain().find_map(|link| link.ordinary_get_own_property(self, key));
        let (shown, type_name) = (receiver.describe(), receiver.type_of(self).to_rust_string());
        let is_character = receiver.unwrapped().has_string_property(self, key);
        let is_read_only = is_character || found.is_some_and(|found| !found.attributes.is_writable());
        let message = if found.is_some_and(|found| found.attributes.is_accessor()) {
            format!("Cannot set property {key} of {shown} which has only a getter")
        } else if is_read_only || receiver.kind() == Some(Kind::Namespace) {
            format!("Cannot assign to read only property '{key}' of {type_name} '{shown}'")
        } else if chain().any(|link| link.kind() == Kind::Proxy) {
            format!("'set' on proxy: trap returned falsish for property '{key}'")
        } else if !receiver.is_object() {
            format!("Cannot create property '{key}' on {type_name} '{shown}'")
        } else if let Some(array) = receiver.as_array().filter(|_| key == self.names.length) {
            format!("Cannot delete property '{}' of {shown}", array.array_length().saturating_sub(1))
        } else {
            format!("Cannot add property {key}, object is not extensible")
        };
        self.type_error(message)
    }
}

/// A walk along a chain of prototypes, which proxies can make endless.
#[derive(Default)]
pub struct PrototypeWalk {
    proxies: usize,
}

impl PrototypeWalk {
    const MAX_PROXIES: usize = 100_000;

    /// The prototype of `link`, or a RangeError once the walk has passed too many proxies.
    #[inline]
    pub fn step(&mut self, vm: &mut Vm, link: Gc<Object>) -> JsResult<Option<Gc<Object>>> {
        self.proxies += usize::from(link.kind() == Kind::Proxy);
        if self.proxies > Self::MAX_PROXIES {
            return Err(vm.stack_overflow());
        }
        link.get_prototype_of(vm)
    }
}
