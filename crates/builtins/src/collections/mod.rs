//! The keyed collections, strong and weak, and the weak references.

mod finalization_registry;
mod map;
mod ordered;
mod set;
mod set_algebra;
mod weak;
mod weak_ref;

use minijs_heap::Gc;
use minijs_object::{
    Args, BuiltinId, Definition, Intrinsic, IteratorRecord, JsResult, Object, Payload, PropertyKey, Value, Vm,
};

pub(crate) static DEFINITIONS: &[&Definition] = &[
    &map::MAP,
    &map::MAP_ITERATOR,
    &set::SET,
    &set::SET_ITERATOR,
    &weak::WEAK_MAP,
    &weak::WEAK_SET,
    &weak_ref::WEAK_REF,
    &finalization_registry::FINALIZATION_REGISTRY,
];

/// For an iterator of a `Map` or a `Set`, another that will give the same, and whether that is pairs.
pub fn copy_of_iterator(vm: &mut Vm, iterator: Value) -> Option<(Value, bool)> {
    map::Map::copy_of_iterator(vm, iterator).or_else(|| set::Set::copy_of_iterator(vm, iterator))
}

/// What a collection's constructor takes from its iterable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Items {
    /// Pairs, for `set`.
    Entries,
    /// Single values, for `add`.
    Values,
}

/// The constructor of `Map`, `Set`, `WeakMap` and `WeakSet`.
fn construct<T: Payload + Default>(vm: &mut Vm, args: Args, prototype: Intrinsic, items: Items) -> JsResult<Value> {
    let prototype = args.prototype_for_new(vm, prototype)?;
    let collection = vm.new_payload(prototype, T::default()).object();
    if !args.get(0).is_nullish() {
        add_all(vm, collection, args.get(0), items)?;
    }
    Ok(collection.into())
}

fn add_all(vm: &mut Vm, collection: Gc<Object>, iterable: Value, items: Items) -> JsResult<()> {
    let adder = collection
        .get(vm, if items == Items::Entries { vm.names.set } else { vm.names.add })?
        .require_callable(vm)?
        .value();
    let adder_id = adder.as_object().and_then(|adder| adder.builtin_id());
    if let (Some(BuiltinId::SetAdd), Some(set)) = (adder_id, set::Set::from_value(collection.into()))
        && let Some(array) = iterable.as_indexable_array(vm)
        && let Some(length) = array.flat_length()
    {
        return (0..length).try_for_each(|index| {
            vm.poll_interrupts()?;
            set.insert(vm, array.fast_element(index).unwrap_or_default(), ())
        });
    }
    let source = IteratorRecord::from_iterable(vm, iterable)?;
    match (adder_id, set::Set::from_value(collection.into()), map::Map::from_value(collection.into())) {
        (Some(BuiltinId::SetAdd), Some(set), _) if set.take_all(vm, source)? => return Ok(()),
        (Some(BuiltinId::SetAdd), Some(set), _) => return source.for_each(vm, |vm, item| set.insert(vm, item, ())),
        (Some(BuiltinId::MapSet), _, Some(map)) if map.take_all(vm, source)? => return Ok(()),
        _ => {}
    }
    source.for_each(vm, |vm, item| {
        if items == Items::Values {
            return vm.call(adder, collection.into(), &[item]).map(drop);
        }
        let Some(entry) = item.as_object() else {
            return Err(vm.type_error(format!("Iterator value {} is not an entry object", item.describe())));
        };
        let mut part = |index| entry.fast_element(index).map_or_else(|| entry.get(vm, PropertyKey::index(index)), Ok);
        let pair = [part(0)?, part(1)?];
        match map::Map::from_value(collection.into()).filter(|_| adder_id == Some(BuiltinId::MapSet)) {
            Some(map) => map.insert(vm, pair[0], pair[1]),
            None => vm.call(adder, collection.into(), &pair).map(drop),
        }
    })
}
