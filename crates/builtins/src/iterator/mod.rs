//! `Iterator`, and the helpers that every built-in iterator inherits.

mod adapters;
mod consumers;
mod from;
mod helper;
mod zip;

use minijs_object::definition::{accessor, method};
use minijs_object::{
    Args, BuiltinId, Definition, Intrinsic, IteratorRecord, JsResult, MAX_SAFE_INTEGER, Native, PropertyKey, Value, Vm,
};

pub(crate) static DEFINITIONS: &[&Definition] = &[&ITERATOR, &helper::ITERATOR_HELPER, &from::WRAPPER];

static ITERATOR: Definition = Definition::class(
    Intrinsic::Iterator,
    Intrinsic::IteratorPrototype,
    &Native::constructor("Iterator", 0, construct),
)
.statics(&[
    method("Iterator.from", 1, from::from),
    method("Iterator.concat", 0, adapters::concat),
    method("Iterator.zip", 1, zip::zip),
    method("Iterator.zipKeyed", 1, zip::zip_keyed),
])
.members(&[
    accessor(
        "Iterator.prototype.constructor",
        |vm, _| Ok(vm.intrinsic(Intrinsic::Iterator).into()),
        |vm, args| set_on_heir(vm, args, vm.names.constructor),
    ),
    method("Iterator.prototype.reduce", 1, consumers::reduce),
    method("Iterator.prototype.toArray", 0, consumers::to_array),
    method("Iterator.prototype.forEach", 1, consumers::for_each),
    method("Iterator.prototype.some", 1, |vm, args| Ok(consumers::find(vm, args, true)?.is_some().into())),
    method("Iterator.prototype.every", 1, |vm, args| Ok(consumers::find(vm, args, false)?.is_none().into())),
    method("Iterator.prototype.find", 1, |vm, args| Ok(consumers::find(vm, args, true)?.unwrap_or_default())),
    method("Iterator.prototype.includes", 1, consumers::includes),
    method("Iterator.prototype.map", 1, adapters::map),
    method("Iterator.prototype.filter", 1, adapters::filter),
    method("Iterator.prototype.take", 1, adapters::take),
    method("Iterator.prototype.drop", 1, adapters::drop),
    method("Iterator.prototype.flatMap", 1, adapters::flat_map),
    method("Iterator.prototype.chunks", 1, adapters::chunks),
    method("Iterator.prototype.windows", 1, adapters::windows),
    method("Iterator.prototype[Symbol.iterator]", 0, |_, args| Ok(args.this())).known_as(BuiltinId::ReturnThis),
    method("Iterator.prototype[Symbol.dispose]", 0, dispose),
    accessor(
        "Iterator.prototype[Symbol.toStringTag]",
        |vm, _| Ok(vm.intern("Iterator").into()),
        |vm, args| set_on_heir(vm, args, vm.symbols.to_string_tag),
    ),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let new_target = args.require_new(vm)?;
    if new_target == args.callee() {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::IteratorPrototype)?;
    Ok(vm.new_object_with_prototype(Some(prototype)).into())
}

/// SetterThatIgnoresPrototypeProperties: an accessor of `Iterator.prototype` that its heirs can shadow by assignment.
fn set_on_heir(vm: &mut Vm, args: Args, key: PropertyKey) -> JsResult<Value> {
    let receiver = args.this().require_object(vm, args.path())?;
    if vm.is_intrinsic(args.this(), Intrinsic::IteratorPrototype) {
        return Err(vm.type_error(format!("Cannot assign to read only property '{key}' of Iterator.prototype")));
    }
    if receiver.has_own_property(vm, key)? {
        receiver.set(vm, key, args.get(0))?;
    } else {
        receiver.create_data_property(vm, key, args.get(0))?;
    }
    Ok(Value::UNDEFINED)
}

fn dispose(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(method) = args.this().get_method(vm, vm.names.r#return)? {
        vm.call(method, args.this(), &[])?;
    }
    Ok(Value::UNDEFINED)
}

/// The receiver of a helper method, and what `check` makes of the arguments. If that throws, the receiver is closed.
fn source_and<T>(vm: &mut Vm, args: Args, check: impl FnOnce(&mut Vm) -> JsResult<T>) -> JsResult<(IteratorRecord, T)> {
    let iterator = args.this().require_object(vm, args.path())?;
    let checked = check(vm).map_err(|_| iterator.abort_iterator(vm))?;
    Ok((IteratorRecord::direct(vm, iterator)?, checked))
}

fn source_and_callback(vm: &mut Vm, args: Args) -> JsResult<(IteratorRecord, Value)> {
    source_and(vm, args, |vm| args.get(0).require_callable(vm).map(Value::from))
}

/// A number of items, with `u64::MAX` for infinity.
fn to_count(vm: &mut Vm, number: f64) -> JsResult<u64> {
    if number == f64::INFINITY || (0.0..=MAX_SAFE_INTEGER as f64).contains(&number.trunc()) {
        return Ok(number as u64);
    }
    Err(vm.range_error(format!("{} must be positive and at most 2^53 - 1", Value::from(number).describe())))
}

/// A number that is an integer or infinite. Nothing else is converted to one.
fn require_whole_number(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let number = value.as_number().filter(|&number| number.trunc() == number);
    number.ok_or_else(|| vm.type_error(format!("{} is not an integer", value.describe())))
}

/// GetIteratorFlattenable, for a value that is an iterable or an iterator.
fn flattenable(vm: &mut Vm, value: Value, path: &str) -> JsResult<IteratorRecord> {
    match value.get_method(vm, vm.symbols.iterator)? {
        Some(method) => IteratorRecord::from_method(vm, value, method),
        None => value.require_object(vm, path).and_then(|iterator| IteratorRecord::direct(vm, iterator)),
    }
}

/// Like [`flattenable`], refusing strings.
fn flattenable_object(vm: &mut Vm, value: Value, path: &str) -> JsResult<IteratorRecord> {
    value.require_object(vm, path)?;
    flattenable(vm, value, path)
}
