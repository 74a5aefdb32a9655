//! The iterator over arrays, array-likes and typed arrays.

use std::cell::Cell;

use minijs_heap::{Field, Gc};
use minijs_object::definition::{next_method, to_string_tag};
use minijs_object::{
    Args, ArrayIterator, Definition, Instance, Intrinsic, JsResult, Object, Stepped, TypedArray, Value, Vm, quick_step,
};

use super::ArrayLike;

pub use minijs_object::Yields;

const NEXT: &str = "Array Iterator.prototype.next";

pub static ARRAY_ITERATOR: Definition =
    Definition::object(Intrinsic::ArrayIteratorPrototype).inherits(Intrinsic::IteratorPrototype).members(&[
        next_method(NEXT, |vm, args| step(vm, args.this()).map(|item| vm.step_result(item)), step)
            .with_quick_step(quick_step!(quick_step)),
        to_string_tag("Array Iterator"),
    ]);

pub fn new_array_iterator(vm: &mut Vm, target: Gc<Object>, yields: Yields) -> Value {
    let prototype = vm.intrinsic(Intrinsic::ArrayIteratorPrototype);
    vm.new_payload(prototype, ArrayIterator { target: Field::new(Some(target)), index: Cell::new(0), yields })
        .to_value()
}

pub fn iterate(vm: &mut Vm, args: Args, yields: Yields) -> JsResult<Value> {
    let target = args.this().to_object(vm)?;
    Ok(new_array_iterator(vm, target, yields))
}

/// The element of an array or a typed array, if it is there to be read.
#[inline(always)]
fn ready_element(vm: &mut Vm, target: Gc<Object>, index: u64) -> Option<Value> {
    let index = u32::try_from(index).ok()?;
    match target.downcast::<TypedArray>() {
        Some(typed) => typed.get_element(vm, index as usize),
        None => target.fast_element(index).filter(|_| target.is_array()),
    }
}

#[inline(always)]
fn quick_step(vm: &mut Vm, iterator: Value, only_pairs: bool) -> Stepped {
    let iterator = iterator.payload::<ArrayIterator>().filter(|it| !only_pairs || it.yields == Yields::Entries);
    let Some(iterator) = iterator else { return Stepped::Refused };
    let Some(target) = iterator.target.get() else { return Stepped::End };
    let index = iterator.index.get();
    if let Some(value) = ready_element(vm, target, index) {
        iterator.index.set(index + 1);
        return iterator.yields.stepped(index.into(), value);
    }
    let is_over = match target.downcast::<TypedArray>() {
        Some(typed) => !typed.is_out_of_bounds() && index >= typed.len() as u64,
        None => target.is_array() && index >= target.array_length().into(),
    };
    if !is_over {
        return Stepped::Refused;
    }
    iterator.target.set(iterator, None);
    Stepped::End
}

fn step(vm: &mut Vm, iterator: Value) -> JsResult<Option<Value>> {
    let iterator = iterator.this_payload::<ArrayIterator>(vm, NEXT)?;
    let Some(target) = iterator.target.get() else { return Ok(None) };
    let index = iterator.index.get();
    let Some(value) = ready_element(vm, target, index) else { return step_slowly(vm, iterator, target) };
    iterator.index.set(index + 1);
    Ok(Some(iterator.yields.select(vm, index.into(), value)))
}

/// For the end, a hole, or an object that is not an array.
#[inline(never)]
fn step_slowly(vm: &mut Vm, iterator: Gc<Instance<ArrayIterator>>, target: Gc<Object>) -> JsResult<Option<Value>> {
    let index = iterator.index.get();
    let array = match target.downcast::<TypedArray>() {
        Some(typed) if typed.is_out_of_bounds() => return Err(vm.detached_buffer(NEXT)),
        Some(typed) => ArrayLike { object: target, length: typed.len() as u64 },
        None => ArrayLike::of(vm, target.into())?,
    };
    if index >= array.length {
        iterator.target.set(iterator, None);
        return Ok(None);
    }
    iterator.index.set(index + 1);
    let value = if iterator.yields == Yields::Keys { Value::UNDEFINED } else { array.get(vm, index)? };
    Ok(Some(iterator.yields.select(vm, index.into(), value)))
}
