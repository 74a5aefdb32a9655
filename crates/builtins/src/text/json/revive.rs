//! The walk of a reviver over a parsed value, which shows it the source text of each primitive that is unchanged.

use minijs_object::{Attributes, Gc, JsResult, JsString, Object, PropertyKey, Value, Vm};
use rustc_hash::FxHashMap;

use super::parse::{Records, parse};
use super::root_holder;

pub(super) fn parse_and_revive(vm: &mut Vm, text: Gc<JsString>, reviver: Value) -> JsResult<Value> {
    let mut records = vm.new_list();
    let value = parse(vm, text, Some(&mut records))?;
    let (holder, outermost) = (root_holder(vm, value), records.len() - 1);
    Revival { text, reviver, records }.property(vm, holder, vm.names.empty, Some(outermost))
}

struct Revival {
    text: Gc<JsString>,
    reviver: Value,
    records: Records,
}

impl Revival {
    /// InternalizeJSONProperty.
    fn property(&self, vm: &mut Vm, holder: Gc<Object>, key: PropertyKey, record: Option<usize>) -> JsResult<Value> {
        vm.check_stack()?;
        let value = holder.get(vm, key)?;
        let record = record.filter(|&record| self.records[record].value.same_value(vm, value));
        let context = vm.new_object();
        if let Some(object) = value.as_object() {
            self.members(vm, object, record)?;
        } else if let Some(record) = record {
            let range = &self.records[record].source;
            let source = self.text.substring(vm, range.start, range.end);
            context.add(vm, vm.names.source, source.into(), Attributes::DEFAULT);
        }
        let name = key.to_value(vm);
        vm.call(self.reviver, holder.into(), &[name, value, context.into()])
    }

    fn members(&self, vm: &mut Vm, object: Gc<Object>, record: Option<usize>) -> JsResult<()> {
        let records = record.map(|record| self.member_records(record)).unwrap_or_default();
        let revive = |vm: &mut Vm, key| match self.property(vm, object, key, records.get(&key).copied())?.defined() {
            Some(value) => object.try_create_data_property(vm, key, value).map(drop),
            None => object.delete(vm, key).map(drop),
        };
        if !object.value().is_array(vm)? {
            return object.enumerable_own_keys(vm)?.iter().try_for_each(|&key| revive(vm, key));
        }
        for index in 0..object.length_of_array_like(vm)? {
            let key = vm.integer_key(index);
            revive(vm, key)?;
        }
        Ok(())
    }

    /// The record of each member of an object or array. Of those with the same key, the last counts.
    fn member_records(&self, record: usize) -> FxHashMap<PropertyKey, usize> {
        let mut members = FxHashMap::default();
        let mut end = record;
        while end > self.records[record].first_inner {
            let member = &self.records[end - 1];
            members.entry(member.key).or_insert(end - 1);
            end = member.first_inner;
        }
        members
    }
}
