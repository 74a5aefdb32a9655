//! Copying the properties of one object into a new one, as `{ ...source }` does.

use minijs_heap::Gc;

use crate::{Attributes, Intrinsic, JsResult, Kind, Object, PropertyKey, Value, Vm};

impl Object {
    /// CopyDataProperties, into the object that a literal or a rest pattern is making.
    pub fn copy_data_properties(&self, vm: &mut Vm, source: Value, excluded: &[PropertyKey]) -> JsResult<()> {
        // As in `{ ...(isWanted && part) }`.
        if !source.is_object() && !source.is_string() {
            return Ok(());
        }
        let source = source.to_object(vm)?;
        if excluded.is_empty() && self.merge_from_cache(vm, source) {
            return Ok(());
        }

        if self.kind() != Kind::Ordinary || !self.shape().is_extensible() || !source.holds_only_data() {
            let wanted = |key| !excluded.contains(&key);
            return source
                .for_each_enumerable_own(vm, wanted, |vm, key, value| self.create_data_property(vm, key, value));
        }
        self.copy_flat_elements(vm, source, excluded)?;
        for own in source.shape().properties() {
            if own.attributes.is_enumerable() && !excluded.contains(&own.key) {
                self.put_field(vm, own.key, source.slot(own.index));
            }
            vm.poll_interrupts()?;
        }
        Ok(())
    }

    /// Assigns all of `source`'s properties at once, if they are only elements, and this is an ordinary object that has none and
    /// inherits none. Tells whether it did.
    pub fn assign_elements_at_once(&self, vm: &mut Vm, source: Gc<Self>) -> JsResult<bool> {
        let has_no_names = source.kind() == Kind::Ordinary && source.shape().count() == 0;
        let is_empty = self.kind() == Kind::Ordinary && self.dense_length() == Some(0) && self.inherits_no_elements(vm);
        match source.flat_length().filter(|_| has_no_names && is_empty) {
            Some(length) => self.extend_dense_from(vm, &source, 0..length as usize),
            None => Ok(false),
        }
    }

    /// Whether this is an ordinary object with flat elements and string keys, and with no getter to run.
    #[inline]
    fn holds_only_data(&self) -> bool {
        let shape = self.shape();
        let is_data = |own: crate::ShapeProperty| !own.attributes.is_accessor() && !own.key.is_symbol();
        self.kind() == Kind::Ordinary
            && self.elements_kind().is_flat()
            && (shape.has_only_plain_fields() || shape.properties().all(is_data))
    }

    /// Whether this is a dictionary of plain properties, with so many that a copy of it would become one too.
    fn is_large_table(&self) -> bool {
        const SIZES: std::ops::Range<usize> = 64..1 << 20;
        let shape = self.shape();
        let is_plain = |own: crate::ShapeProperty| own.attributes == Attributes::DEFAULT && !own.key.is_symbol();
        self.kind() == Kind::Ordinary
            && self.elements_kind().is_flat()
            && shape.is_dictionary()
            && shape.is_extensible()
            && shape
                .properties()
                .try_fold(0, |count, own| is_plain(own).then_some(count + 1))
                .is_some_and(|count| SIZES.contains(&count))
    }

    #[inline(always)]
    fn copy_flat_elements(&self, vm: &mut Vm, source: Gc<Self>, excluded: &[PropertyKey]) -> JsResult<()> {
        match source.flat_length().expect("the elements are flat") {
            0 => Ok(()),
            length => self.copy_first_elements(vm, source, length, excluded),
        }
    }

    fn copy_first_elements(
        &self,
        vm: &mut Vm,
        source: Gc<Self>,
        length: u32,
        excluded: &[PropertyKey],
    ) -> JsResult<()> {
        let takes_all = self.dense_length() == Some(0) && !excluded.iter().any(|key| key.is_index());
        if takes_all && self.extend_dense_from(vm, &source, 0..length as usize)? {
            return Ok(());
        }
        for index in (0..length).filter(|&index| !excluded.contains(&PropertyKey::index(index))) {
            if let Some(value) = source.fast_element(index) {
                self.create_data_property(vm, PropertyKey::index(index), value)?;
            }
            vm.poll_interrupts()?;
        }
        Ok(())
    }

    /// `{ ...source }`. A copy of an object like a literal has that object's shape.
    pub fn spread_of(vm: &mut Vm, source: Value) -> JsResult<Gc<Self>> {
        let prototype = vm.intrinsic(Intrinsic::ObjectPrototype);
        let is_like_literal = |object: &Gc<Self>| {
            let shape = object.shape();
            shape.has_only_plain_fields()
                && shape.is_extensible()
                && shape.prototype() == Some(prototype)
                && object.holds_only_data()
        };
        let (record, shape) = match source.as_object() {
            Some(record) if is_like_literal(&record) => (record, record.shape()),
            Some(table) if table.is_large_table() => (table, table.shape().copy_of_dictionary(vm, prototype)),
            _ => {
                let copy = vm.new_object();
                return copy.copy_data_properties(vm, source, &[]).map(|()| copy);
            }
        };
        let copy = vm.copy_named_properties(record, shape);
        copy.copy_flat_elements(vm, record, &[]).map(|()| copy)
    }
}
