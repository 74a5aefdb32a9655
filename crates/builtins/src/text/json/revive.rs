//! The walk of a reviver over a parsed value, which shows it the source text of each primitive that is unchanged.

use minijs_object::{Attributes, Gc, JsResult, JsString, Object, PropertyKey, Value, Vm};
use rustc_hash::{FxBuildHasher, FxHashMap};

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
        let mut members = record.map_or(Ok(Vec::new()), |record| self.members_from_last(vm, record))?;
        let revive = |vm: &mut Vm, key, record| match self.property(vm, object, key, record)?.defined() {
            Some(value) => object.try_create_data_property(vm, key, value).map(drop),
            None => object.delete(vm, key).map(drop),
        };
        if object.value().is_array(vm)? {
            return (0..object.length_of_array_like(vm)?).try_for_each(|index| {
                let key = vm.integer_key(index);
                revive(vm, key, members.pop())
            });
        }
        // Of the members with the same key, the last counts.
        let mut by_key = FxHashMap::with_capacity_and_hasher(members.len(), FxBuildHasher);
        for member in members {
            by_key.entry(self.records[member].key).or_insert(member);
            vm.poll_interrupts()?;
        }
        object.enumerable_own_keys(vm)?.iter().try_for_each(|&key| revive(vm, key, by_key.get(&key).copied()))
    }

    /// The record of each member of an object or array, in reverse order.
    fn members_from_last(&self, vm: &mut Vm, record: usize) -> JsResult<Vec<usize>> {
        let (mut members, mut end) = (Vec::new(), record);
        while end > self.records[record].first_inner {
            members.push(end - 1);
            end = self.records[end - 1].first_inner;
            vm.poll_interrupts()?;
        }
        Ok(members)
    }
}
