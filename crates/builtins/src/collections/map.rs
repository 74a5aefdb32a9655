//! `Map` and its iterator.

use minijs_object::definition::{alias, method, next_method, species, to_string_tag};
use minijs_object::shortcut::always;
use minijs_object::{
    Args, BuiltinId, CollectionKey, Definition, Intrinsic, JsResult, Native, OrderedTable, Value, Vm, query_getter,
    query_method, quick_step, shortcut,
};

use super::ordered::{Mapped, Ordered};
use super::{Items, construct};
use crate::array::Yields;

pub type Map = Ordered<Value>;

pub static MAP: Definition = Definition::class(
    Intrinsic::Map,
    Intrinsic::MapPrototype,
    &Native::constructor("Map", 0, |vm, args| {
        construct::<OrderedTable<Value>>(vm, args, Intrinsic::MapPrototype, Items::Entries)
    })
    .with_construct(new_empty),
)
.statics(&[method("Map.groupBy", 2, group_by), species("Map[Symbol.species]")])
.members(&[
    query_method!("Map.prototype.get", 1, always, get),
    method("Map.prototype.set", 2, set).with_command(shortcut!(always, set)).known_as(BuiltinId::MapSet),
    query_method!("Map.prototype.has", 1, always, Map::has_method),
    method("Map.prototype.delete", 1, Map::delete_method).with_command(shortcut!(always, Map::delete_method)),
    method("Map.prototype.clear", 0, Map::clear_method),
    query_method!("Map.prototype.entries", 0, always, |vm, args| Map::iterate(vm, args, Yields::Entries)),
    method("Map.prototype.forEach", 1, Map::for_each_method),
    query_method!("Map.prototype.keys", 0, always, |vm, args| Map::iterate(vm, args, Yields::Keys)),
    query_getter!("Map.prototype.size", Map::size_getter),
    query_method!("Map.prototype.values", 0, always, |vm, args| Map::iterate(vm, args, Yields::Values)),
    method("Map.prototype.getOrInsert", 2, get_or_insert),
    method("Map.prototype.getOrInsertComputed", 2, get_or_insert_computed),
    to_string_tag("Map"),
    alias("[Symbol.iterator]", "entries"),
]);

pub static MAP_ITERATOR: Definition =
    Definition::object(Intrinsic::MapIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(Value::NEXT, Map::next_method, Map::step)
            .with_quick_step(quick_step!(Map::quick_step))
            .known_as(Value::NEXT_ID),
        to_string_tag("Map Iterator"),
    ]);

#[inline(always)]
fn get(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(Map::this(vm, args)?.get(vm, args.get(0)).unwrap_or_default())
}

#[inline(always)]
fn set(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Map::this(vm, args)?.insert(vm, args.get(0), args.get(1))?;
    Ok(args.this())
}

fn get_or_insert_with(
    vm: &mut Vm,
    map: Map,
    key: Value,
    make: impl FnOnce(&mut Vm) -> JsResult<Value>,
) -> JsResult<Value> {
    if let Some(value) = map.get(vm, key) {
        return Ok(value);
    }
    let value = make(vm)?;
    map.insert(vm, key, value).map(|()| value)
}

fn get_or_insert(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let map = Map::this(vm, args)?;
    get_or_insert_with(vm, map, args.get(0), |_| Ok(args.get(1)))
}

fn get_or_insert_computed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let map = Map::this(vm, args)?;
    let callback = args.get(1).require_callable(vm)?.value();
    let key = CollectionKey::new(vm, args.get(0)).value();
    get_or_insert_with(vm, map, key, |vm| vm.call(callback, Value::UNDEFINED, &[key]))
}

fn group_by(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let callback = args.get(1).require_callable(vm)?.value();
    let groups = Map::new(vm, Intrinsic::MapPrototype);
    let mut index = 0u64;
    args.get(0).iterate(vm, |vm, item| {
        let key = vm.call(callback, Value::UNDEFINED, &[item, index.into()])?;
        index += 1;
        let group = get_or_insert_with(vm, groups, key, |vm| Ok(vm.new_array().into()))?;
        group.as_array().expect("each group is an array").push(vm, item)
    })?;
    Ok(groups.value())
}

extern "C" fn new_empty(vm: &mut Vm, _: Value, _: Value, _: Value) -> Value {
    Map::new(vm, Intrinsic::MapPrototype).value()
}
