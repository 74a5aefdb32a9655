//! Listing an object's keys, and the rooted lists that hold keys and values for Rust code.

use minijs_heap::{Gc, Rooted, Trace};

use super::Object;
use crate::{JsResult, Kind, PropertyKey, ShapeProperty, Value, ValueArray, Vm};

/// A list of keys that keeps them alive.
pub type KeyList = Rooted<Vec<PropertyKey>>;

/// A list of values that keeps them alive. A plain `Vec<Value>` does not.
pub type ValueList = Rooted<Vec<Value>>;

impl Vm {
    /// Makes `value` a root for as long as the result lives.
    pub fn root<T: Trace>(&self, value: T) -> Rooted<T> {
        Rooted::new(&self.heap, value)
    }

    /// An empty rooted list.
    pub fn new_list<T: Trace>(&self) -> Rooted<Vec<T>> {
        self.root(Vec::new())
    }
}

impl Object {
    /// OrdinaryOwnPropertyKeys, after the indices below `leading_indices`, which an exotic object provides itself.
    pub fn ordinary_own_keys(&self, vm: &mut Vm, leading_indices: usize) -> JsResult<KeyList> {
        if leading_indices > Self::MAX_DENSE_LENGTH {
            return Err(vm.range_error("Too many properties to enumerate"));
        }
        vm.check_allocation(leading_indices * size_of::<PropertyKey>())?;
        self.materialize(vm);
        let shape = self.shape();
        let mut keys = vm.root(Vec::with_capacity(leading_indices + shape.count() as usize + 1));
        vm.in_pieces_from(leading_indices, false, |_, piece| {
            keys.extend(piece.map(|index| PropertyKey::index(index as u32)));
        })?;
        self.for_each_element(vm, |index, _| keys.push(PropertyKey::index(index)))?;
        if self.is_array() {
            keys.push(vm.names.length);
        }
        keys.extend(self.named_keys());
        Ok(keys)
    }

    /// The keys in its shape that programs see: the strings, then the symbols.
    pub fn named_keys(&self) -> impl Iterator<Item = PropertyKey> {
        let named = || self.shape().properties().map(|property| property.key);
        named().filter(|key| !key.is_symbol()).chain(named().filter(|key| key.is_symbol() && !key.is_private()))
    }

    /// Whether it is an object like a literal: all its properties are data under names, with the usual attributes.
    #[inline(always)]
    pub fn is_record(&self) -> bool {
        self.kind() == Kind::Ordinary && self.shape().has_only_plain_fields() && !self.may_have_elements()
    }

    /// The value for each key, or the hole for none, if this is a small [record](Self::is_record) that inherits none of them.
    #[inline]
    pub(crate) fn own_fields_if_literal<const COUNT: usize>(
        &self,
        keys: [PropertyKey; COUNT],
    ) -> Option<[Value; COUNT]> {
        let prototype = self.prototype().filter(|it| it.kind() == Kind::Ordinary && it.prototype().is_none())?;
        if !self.is_record()
            || self.shape().count() as usize > COUNT
            || keys.iter().any(|&key| prototype.shape().lookup(key).is_some())
        {
            return None;
        }
        let mut fields = [Value::HOLE; COUNT];
        for own in self.shape().properties() {
            if let Some(place) = keys.iter().position(|&key| key == own.key) {
                fields[place] = self.slot(own.index);
            }
        }
        Some(fields)
    }

    /// The enumerable own string keys as its shape keeps them, if the object has no others.
    #[inline(always)]
    pub fn cached_enumerable_names(&self, vm: &mut Vm) -> Option<Gc<ValueArray>> {
        (!self.may_have_elements()).then(|| self.shape().enumerable_names(vm))
    }

    /// The enumerable own keys that are not symbols, as `Object.keys` lists them.
    pub fn enumerable_own_keys(&self, vm: &mut Vm) -> JsResult<KeyList> {
        if !self.kind().is_exotic() {
            let mut keys = vm.new_list();
            self.for_each_element(vm, |index, element| {
                keys.extend(element.attributes.is_enumerable().then_some(PropertyKey::index(index)));
            })?;
            let named = self.shape().properties().filter(|own| own.attributes.is_enumerable() && !own.key.is_symbol());
            keys.extend(named.map(|own| own.key));
            return Ok(keys);
        }
        let (mut keys, mut kept) = (self.own_keys(vm)?, 0);
        for index in 0..keys.len() {
            let key = keys[index];
            if !key.is_symbol() && self.has_enumerable_own(vm, key)? {
                keys.set(kept, key);
                kept += 1;
            }
            vm.poll_interrupts()?;
        }
        keys.truncate(kept);
        Ok(keys)
    }

    /// Whether it has an own property that is enumerable.
    pub fn has_enumerable_own(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        Ok(self.get_own_property(vm, key)?.is_some_and(|own| own.attributes.is_enumerable()))
    }

    /// Visits each own property that is enumerable when its turn comes, with the value that Get gives then.
    pub fn for_each_enumerable_own(
        &self,
        vm: &mut Vm,
        mut wanted: impl FnMut(PropertyKey) -> bool,
        mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        self.materialize(vm);
        let shape = self.shape();
        // `listed` is what `shape` says of the key, which holds for as long as the object keeps that shape.
        let mut step = |vm: &mut Vm, key, listed: Option<ShapeProperty>| {
            if wanted(key) {
                let value = match listed.filter(|own| self.shape() == shape && !own.attributes.is_accessor()) {
                    Some(own) => own.attributes.is_enumerable().then(|| self.slot(own.index)),
                    None => self.get_if_enumerable_own(vm, key)?,
                };
                value.map_or(Ok(()), |value| visit(vm, key, value))?;
            }
            vm.poll_interrupts()
        };
        if self.kind() != Kind::Ordinary {
            return self.own_keys(vm)?.iter().try_for_each(|&key| step(vm, key, None));
        }
        if shape.is_dictionary() || self.may_have_elements() {
            // A dictionary changes in place, but mostly each name is still right after the one before.
            let mut next = 0;
            return self.own_keys(vm)?.iter().try_for_each(|&key| {
                let listed = shape
                    .property(next)
                    .filter(|own| own.key == key)
                    .or_else(|| if key.is_index() { None } else { shape.lookup(key) });
                next = listed.map_or(next, |own| own.index + 1);
                step(vm, key, listed)
            });
        }
        // A tree shape never changes, so it is its own list of keys.
        shape.properties().filter(|own| !own.key.is_symbol()).try_for_each(|own| step(vm, own.key, Some(own)))?;
        if shape.has_only_plain_fields() {
            return Ok(());
        }
        let mut symbols = shape.properties().filter(|own| own.key.is_symbol() && !own.key.is_private());
        symbols.try_for_each(|own| step(vm, own.key, Some(own)))
    }

    /// Get, if the object has an own property that is enumerable.
    #[inline]
    fn get_if_enumerable_own(&self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Value>> {
        if let Some(element) =
            key.as_index().filter(|_| self.kind() == Kind::Ordinary).and_then(|index| self.fast_element(index))
        {
            return Ok(Some(element));
        }
        match self.get_own_property(vm, key)?.filter(|own| own.attributes.is_enumerable()) {
            None => Ok(None),
            Some(own) if !own.attributes.is_accessor() && !self.kind().is_exotic() => Ok(Some(own.value)),
            Some(_) => self.get(vm, key).map(Some),
        }
    }
}
