//! `WeakMap` and `WeakSet`: tables of ephemerons, keyed by address, since cells never move.

use std::cell::RefCell;

use minijs_heap::{ExternalBytes, Gc, Owner, Survivors, Trace, Tracer};
use minijs_object::definition::{method, to_string_tag};
use minijs_object::shortcut::always;
use minijs_object::{
    Args, Definition, Instance, Intrinsic, JsResult, Native, Payload, Value, Vm, payload, query_method, shortcut,
};
use rustc_hash::FxHashMap;

use super::{Items, construct};

pub static WEAK_MAP: Definition = Definition::class(
    Intrinsic::WeakMap,
    Intrinsic::WeakMapPrototype,
    &Native::constructor("WeakMap", 0, |vm, args| {
        construct::<WeakMap>(vm, args, Intrinsic::WeakMapPrototype, Items::Entries)
    }),
)
.members(&[
    method("WeakMap.prototype.delete", 1, delete::<true>),
    query_method!("WeakMap.prototype.get", 1, always, get),
    method("WeakMap.prototype.set", 2, insert::<true>).with_command(shortcut!(always, insert::<true>)),
    query_method!("WeakMap.prototype.has", 1, always, has::<true>),
    method("WeakMap.prototype.getOrInsert", 2, |vm, args| get_or_insert(vm, args, false)),
    method("WeakMap.prototype.getOrInsertComputed", 2, |vm, args| get_or_insert(vm, args, true)),
    to_string_tag("WeakMap"),
]);

pub static WEAK_SET: Definition = Definition::class(
    Intrinsic::WeakSet,
    Intrinsic::WeakSetPrototype,
    &Native::constructor("WeakSet", 0, |vm, args| {
        construct::<WeakSet>(vm, args, Intrinsic::WeakSetPrototype, Items::Values)
    }),
)
.members(&[
    method("WeakSet.prototype.delete", 1, delete::<false>),
    query_method!("WeakSet.prototype.has", 1, always, has::<false>),
    method("WeakSet.prototype.add", 1, insert::<false>).with_command(shortcut!(always, insert::<false>)),
    to_string_tag("WeakSet"),
]);

#[derive(Default)]
struct Entries {
    values: FxHashMap<Value, Value>,
    /// The keys that were set since the last collection, which are all that a young one need look at. `None` when
    /// looking at every entry costs no more.
    recent: Option<Vec<Value>>,
    accounted: Option<ExternalBytes>,
}

#[derive(Default)]
struct WeakTable<const IS_MAP: bool>(RefCell<Entries>);

type WeakMap = WeakTable<true>;
type WeakSet = WeakTable<false>;

payload!(WeakMap, "WeakMap", sweep = WeakMap::sweep);
payload!(WeakSet, "WeakSet", sweep = WeakSet::sweep);

impl<const IS_MAP: bool> Trace for WeakTable<IS_MAP> {
    fn trace(&self, tracer: &mut Tracer) {
        let Entries { values, recent, .. } = &*self.0.borrow();
        let recent = recent.as_ref().filter(|_| !tracer.is_full());
        let mark = |(key, value): (&Value, &Value)| tracer.mark_ephemeron(key.bits(), value.bits());
        match recent {
            Some(keys) => keys.iter().filter_map(|key| values.get_key_value(key)).for_each(mark),
            None => values.iter().for_each(mark),
        }
    }
}

impl<const IS_MAP: bool> WeakTable<IS_MAP> {
    fn sweep(&self, survivors: &Survivors) {
        let entries = &mut *self.0.borrow_mut();
        let is_dead = |key: &Value| !survivors.contains_word(key.bits());
        match entries.recent.replace(Vec::new()).filter(|_| !survivors.is_full()) {
            Some(keys) => keys.into_iter().filter(is_dead).for_each(|key| _ = entries.values.remove(&key)),
            None => entries.values.retain(|key, _| !is_dead(key)),
        }
        if survivors.is_full() {
            entries.values.shrink_to(4 * entries.values.len());
            if let Some(accounted) = entries.accounted.as_ref() {
                accounted.set(entries.bytes());
            }
        }
    }

    #[inline(always)]
    fn get(&self, key: Value) -> Option<Value> {
        self.0.borrow().values.get(&key).copied()
    }

    fn check_key(vm: &mut Vm, key: Value) -> JsResult<()> {
        if key.can_be_held_weakly() {
            return Ok(());
        }
        let role = if IS_MAP { "as weak map key" } else { "in weak set" };
        Err(vm.type_error(format!("Invalid value used {role}")))
    }

    fn set(table: Gc<Instance<Self>>, vm: &Vm, key: Value, value: Value) {
        let entries = &mut *table.0.borrow_mut();
        entries.values.insert(key, value);
        entries.recent.take_if(|recent| recent.len() >= entries.values.len());
        entries.recent.iter_mut().for_each(|recent| recent.push(key));
        let bytes = entries.bytes();
        entries.accounted.get_or_insert_with(|| vm.heap.external_bytes(0)).set(bytes);
        table.barrier();
    }
}

impl Entries {
    fn bytes(&self) -> usize {
        self.values.capacity() * size_of::<(Value, Value)>()
    }
}

#[inline(always)]
fn has<const IS_MAP: bool>(vm: &mut Vm, args: Args) -> JsResult<Value>
where
    WeakTable<IS_MAP>: Payload,
{
    Ok(args.this_payload::<WeakTable<IS_MAP>>(vm)?.get(args.get(0)).is_some().into())
}

fn delete<const IS_MAP: bool>(vm: &mut Vm, args: Args) -> JsResult<Value>
where
    WeakTable<IS_MAP>: Payload,
{
    Ok(args.this_payload::<WeakTable<IS_MAP>>(vm)?.0.borrow_mut().values.remove(&args.get(0)).is_some().into())
}

fn insert<const IS_MAP: bool>(vm: &mut Vm, args: Args) -> JsResult<Value>
where
    WeakTable<IS_MAP>: Payload,
{
    let table = args.this_payload::<WeakTable<IS_MAP>>(vm)?;
    WeakTable::<IS_MAP>::check_key(vm, args.get(0))?;
    WeakTable::set(table, vm, args.get(0), if IS_MAP { args.get(1) } else { Value::UNDEFINED });
    Ok(args.this())
}

#[inline(always)]
fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.this_payload::<WeakMap>(vm)?.get(args.get(0)).unwrap_or_default())
}

fn get_or_insert(vm: &mut Vm, args: Args, is_computed: bool) -> JsResult<Value> {
    let (map, key) = (args.this_payload::<WeakMap>(vm)?, args.get(0));
    WeakMap::check_key(vm, key)?;
    let callback = is_computed.then(|| args.get(1).require_callable(vm).map(Value::from)).transpose()?;
    if let Some(value) = map.get(key) {
        return Ok(value);
    }
    let value = callback.map_or(Ok(args.get(1)), |callback| vm.call(callback, Value::UNDEFINED, &[key]))?;
    WeakMap::set(map, vm, key, value);
    Ok(value)
}
