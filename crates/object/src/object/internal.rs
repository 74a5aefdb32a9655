//! The internal methods: those that dispatch on the kind of object, and the ordinary ones.
//!
//! Private keys do not come here: see [`Object::get_private`].

use minijs_heap::Gc;

use super::{KeyList, Object};
use crate::{Attributes, Exotic, JsResult, Kind, Property, PropertyDescriptor, PropertyKey, Proxy, Value, Vm};

/// Where a lookup along the ordinary part of a prototype chain ended.
enum Found {
    Property(Property),
    Exotic(Gc<Object>),
    Nothing,
}

impl Object {
    pub fn get_prototype_of(&self, vm: &mut Vm) -> JsResult<Option<Gc<Self>>> {
        self.exotic().map_or(Ok(self.prototype()), |exotic| exotic.get_prototype_of(vm))
    }

    pub fn set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Self>>) -> JsResult<bool> {
        match self.exotic() {
            Some(exotic) => exotic.set_prototype_of(vm, prototype),
            None => Ok(self.ordinary_set_prototype_of(vm, prototype)),
        }
    }

    pub fn is_extensible(&self, vm: &mut Vm) -> JsResult<bool> {
        self.exotic().map_or(Ok(self.shape().is_extensible()), |exotic| exotic.is_extensible(vm))
    }

    pub fn prevent_extensions(&self, vm: &mut Vm) -> JsResult<bool> {
        if let Some(exotic) = self.exotic() {
            return exotic.prevent_extensions(vm);
        }
        self.ordinary_prevent_extensions(vm)?;
        Ok(true)
    }

    #[inline]
    pub fn get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        match self.exotic() {
            Some(exotic) => exotic.get_own_property(vm, key),
            None => Ok(self.ordinary_get_own_property(vm, key)),
        }
    }

    pub fn define_own_property(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        match self.exotic() {
            Some(exotic) => exotic.define_own_property(vm, key, descriptor),
            None => self.ordinary_define_own_property(vm, key, descriptor),
        }
    }

    pub fn has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match self.find_along_chain(vm, key) {
            Found::Property(_) => Ok(true),
            Found::Exotic(holder) => holder.exotic_step(vm)?.has_property(vm, key),
            Found::Nothing => Ok(false),
        }
    }

    /// [[Get]].
    #[inline]
    pub fn get_with_receiver(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        if let Some(proxy) = self.downcast::<Proxy>() {
            return Exotic::get(&*proxy, vm, key, receiver);
        }
        if let Some(value) = self.get_from_cache(vm, key) {
            return Ok(value);
        }
        match self.find_along_chain(vm, key) {
            Found::Property(property) if !property.attributes.is_accessor() => Ok(property.value),
            Found::Property(property) => {
                vm.inspect_call(receiver, key, property).map_or_else(|| property.read(vm, receiver), Ok)
            }
            Found::Exotic(holder) => holder.exotic_step(vm)?.get(vm, key, receiver),
            Found::Nothing => Ok(Value::UNDEFINED),
        }
    }

    /// HasProperty, and then Get if it has it.
    #[inline]
    pub fn get_if_present(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Value>> {
        match self.find_along_chain(vm, key) {
            Found::Property(property) => property.read(vm, self.value()).map(Some),
            Found::Exotic(_) if self.has_property(vm, key)? => self.get(vm, key).map(Some),
            _ => Ok(None),
        }
    }

    /// [[Set]], which gives false where strict code throws.
    pub fn set_with_receiver(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        if receiver == self.value() && !self.kind().is_exotic() {
            return Ok(self.set_from_cache(vm, key, value) || self.set_own_or_add(vm, key, value)?);
        }
        if let Some(proxy) = self.downcast::<Proxy>() {
            return Exotic::set(&*proxy, vm, key, value, receiver);
        }
        match self.find_along_chain(vm, key) {
            Found::Property(property) => set_given(vm, Some(property), key, value, receiver),
            Found::Exotic(holder) => holder.exotic_step(vm)?.set(vm, key, value, receiver),
            Found::Nothing => set_given(vm, None, key, value, receiver),
        }
    }

    /// [[Delete]].
    pub fn delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        match self.exotic() {
            Some(exotic) => exotic.delete(vm, key),
            None => self.ordinary_delete(vm, key),
        }
    }

    /// [[OwnPropertyKeys]].
    pub fn own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        match self.exotic() {
            Some(exotic) => exotic.own_keys(vm),
            None => self.ordinary_own_keys(vm, 0),
        }
    }

    #[inline(always)]
    fn find_along_chain(&self, vm: &mut Vm, key: PropertyKey) -> Found {
        let mut holder = self.gc();
        loop {
            if holder.kind().is_exotic() {
                return Found::Exotic(holder);
            }
            if let Some(property) = holder.ordinary_get_own_property(vm, key) {
                return Found::Property(property);
            }
            let Some(parent) = holder.prototype() else { return Found::Nothing };
            holder = parent;
        }
    }

    /// The methods of an exotic object on a chain. They recurse to go on along it.
    fn exotic_step(&self, vm: &mut Vm) -> JsResult<&dyn Exotic> {
        vm.check_stack()?;
        Ok(self.exotic().expect("an exotic object"))
    }

    /// [[Set]] on an ordinary object that is its own receiver, which needs only one lookup in each object.
    #[inline]
    fn set_own_or_add(&self, vm: &mut Vm, key: PropertyKey, value: Value) -> JsResult<bool> {
        let receiver = self.value();
        if let Some(index) = key.as_index()
            && (self.overwrite_dense(vm, index, value)
                || (self.inherits_no_elements(vm) && self.put_dense(vm, index, value)?))
        {
            return Ok(true);
        }
        let own = match (!key.is_index()).then(|| self.find_own(vm, key)) {
            Some(Some(own)) if own.attributes.is_writable() => {
                self.write_own(vm, own, value);
                return Ok(true);
            }
            Some(None) if !self.is_array() => None,
            _ => self.ordinary_get_own_property(vm, key),
        };
        if own.is_some() {
            return set_given(vm, own, key, value, receiver);
        }
        match self.prototype().map_or(Found::Nothing, |parent| parent.find_along_chain(vm, key)) {
            Found::Exotic(holder) => holder.exotic_step(vm)?.set(vm, key, value, receiver),
            Found::Property(inherited) if !inherited.attributes.is_writable() => {
                set_given(vm, Some(inherited), key, value, receiver)
            }
            _ => self.add_if_allowed(vm, key, Property::data(value, Attributes::DEFAULT)),
        }
    }

    /// Adds a property that the object does not have, unless it takes no more.
    #[inline]
    pub(crate) fn add_if_allowed(&self, vm: &mut Vm, key: PropertyKey, property: Property) -> JsResult<bool> {
        match key.as_index() {
            Some(index) if self.can_add_element(index) => self.put_element(vm, index, property)?,
            None if self.shape().is_extensible() => self.add(vm, key, property.value, property.attributes),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn ordinary_set_prototype_of(&self, vm: &mut Vm, prototype: Option<Gc<Self>>) -> bool {
        if prototype == self.prototype() {
            return true;
        }
        // Only an object that is already inherited from can be further along the new chain.
        let is_cyclic = prototype.is_some_and(|first| {
            first == self.gc()
                || (self.has_flag(Self::PROTOTYPE) && first.prototype_chain().any(|link| link == self.gc()))
        });
        let is_allowed = self.shape().is_extensible() && !self.has_flag(Self::FIXED_PROTOTYPE) && !is_cyclic;
        if is_allowed {
            self.replace_prototype(vm, prototype);
        }
        is_allowed
    }

    #[inline(always)]
    pub fn ordinary_get_own_property(&self, vm: &mut Vm, key: PropertyKey) -> Option<Property> {
        if let Some(index) = key.as_index() {
            return self.own_element(index);
        }
        if self.is_array() && key == vm.names.length {
            return Some(self.length_property());
        }
        self.find_own(vm, key).map(|own| self.read_own(vm, own))
    }

    /// OrdinaryDefineOwnProperty, with the rules of arrays. It asks an exotic object for the present property.
    pub fn ordinary_define_own_property(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        descriptor: &PropertyDescriptor,
    ) -> JsResult<bool> {
        if self.is_array() && key == vm.names.length {
            return self.define_length(vm, descriptor);
        }
        let current = self.get_own_property(vm, key)?;
        if !descriptor.is_compatible(vm, true, current) {
            return Ok(false);
        }
        let property = descriptor.apply(vm, current);
        match current {
            None => self.add_if_allowed(vm, key, property),
            Some(_) => self.put(vm, key, property).map(|()| true),
        }
    }

    pub fn ordinary_has_property(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        if self.get_own_property(vm, key)?.is_some() {
            return Ok(true);
        }
        self.prototype().map_or(Ok(false), |parent| parent.has_property(vm, key))
    }

    pub fn ordinary_get(&self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match (self.get_own_property(vm, key)?, self.prototype()) {
            (Some(own), _) => own.read(vm, receiver),
            (None, Some(parent)) => parent.get_with_receiver(vm, key, receiver),
            (None, None) => Ok(Value::UNDEFINED),
        }
    }

    pub fn ordinary_set(&self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        match (self.get_own_property(vm, key)?, self.prototype()) {
            (None, Some(parent)) => parent.set_with_receiver(vm, key, value, receiver),
            (own, _) => set_given(vm, own, key, value, receiver),
        }
    }

    pub fn ordinary_delete(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let Some(property) = self.get_own_property(vm, key)? else { return Ok(true) };
        if !property.attributes.is_configurable() {
            return Ok(false);
        }
        if let Some(index) = key.as_index() {
            self.remove_element(index);
        } else if let Some(own) = self.find_own(vm, key) {
            self.remove_own(vm, own);
        }
        Ok(true)
    }

    /// Looks a key up along the chain, unless that would run JavaScript or change an object. `Some(None)` if no object
    /// has it.
    #[inline(always)]
    pub fn find_quietly(&self, vm: &Vm, key: PropertyKey) -> Option<Option<Property>> {
        let mut holder = self.gc();
        loop {
            let shape = holder.shape();
            let is_special = match holder.kind() {
                Kind::Ordinary => false,
                Kind::StringWrapper => key.is_index() || key == vm.names.length,
                Kind::TypedArray | Kind::MappedArguments => !key.is_symbol(),
                Kind::Array => key == vm.names.length,
                kind => kind.is_exotic() || kind == Kind::Global || (shape.is_lazy() && vm.is_lazy_function_key(key)),
            };
            if is_special {
                return None;
            }
            let found = match key.as_index() {
                Some(index) => holder.own_element(index),
                None => {
                    shape.lookup(key).map(|own| Property { value: holder.slot(own.index), attributes: own.attributes })
                }
            };
            match shape.prototype() {
                Some(parent) if found.is_none() => holder = parent,
                _ => return Some(found),
            }
        }
    }

    /// [`Object::find_quietly`] for a key that is no index, if every object on the way is an ordinary one. It calls nothing.
    #[inline(always)]
    pub fn find_among_ordinary(&self, name: PropertyKey) -> Option<Option<Property>> {
        let mut holder = self.gc();
        while holder.kind() == Kind::Ordinary {
            if let Some(own) = holder.shape().lookup_in_line(name) {
                return Some(Some(Property { value: holder.slot(own.index), attributes: own.attributes }));
            }
            let Some(parent) = holder.prototype() else { return Some(None) };
            holder = parent;
        }
        None
    }

    /// Whether it is plain that no object on the chain has a property by this key.
    pub fn lacks_key(&self, vm: &mut Vm, key: Value) -> bool {
        PropertyKey::from_primitive(vm, key).is_some_and(|key| matches!(self.find_quietly(vm, key), Some(None)))
    }

    /// Get, unless that would run JavaScript or change an object.
    #[inline(always)]
    pub fn get_quietly(&self, vm: &Vm, key: PropertyKey) -> Option<Value> {
        self.find_quietly(vm, key)?.map_or(Some(Value::UNDEFINED), Property::as_data)
    }

    /// The value of a data property on the chain, found without running any JavaScript.
    pub fn peek(&self, vm: &mut Vm, key: PropertyKey) -> Option<Value> {
        let mut chain = self.prototype_chain().take_while(|link| !matches!(link.kind(), Kind::Proxy | Kind::Namespace));
        chain.find_map(|link| link.ordinary_get_own_property(vm, key))?.as_data()
    }
}

/// OrdinarySetWithOwnDescriptor, given what the end of the lookup found.
fn set_given(vm: &mut Vm, found: Option<Property>, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
    if let Some(pair) = found.and_then(Property::as_accessor) {
        return pair.set(vm, receiver, value);
    }
    let is_writable = found.is_none_or(|property| property.attributes.is_writable());
    let Some(receiver) = receiver.as_object().filter(|_| is_writable) else { return Ok(false) };
    match receiver.get_own_property(vm, key)? {
        Some(own) if own.attributes.is_writable() => {
            receiver.define_own_property(vm, key, &PropertyDescriptor::value(value))
        }
        Some(_) => Ok(false),
        None => receiver.try_create_data_property(vm, key, value),
    }
}
