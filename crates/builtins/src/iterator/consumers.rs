//! The helpers that run an iterator and give one result.

use minijs_object::{Args, IteratorRecord, JsResult, Value, Vm, operators};

use super::{require_whole_number, source_and, source_and_callback, to_count};

pub fn to_array(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, ()) = source_and(vm, args, |_| Ok(()))?;
    let array = vm.new_array();
    source.for_each(vm, |vm, item| array.push(vm, item))?;
    Ok(array.into())
}

pub fn reduce(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, callback) = source_and_callback(vm, args)?;
    let (mut total, mut index) = match args.optional(1) {
        Some(initial) => (initial, 0u64),
        None => (source.step(vm)?.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))?, 1),
    };
    source.for_each(vm, |vm, item| {
        total = vm.call(callback, Value::UNDEFINED, &[total, item, index.into()])?;
        index += 1;
        Ok(())
    })?;
    Ok(total)
}

/// The first item that passes `test`, given with its index. The iterator is closed unless it ends or throws.
fn search(
    vm: &mut Vm,
    source: IteratorRecord,
    mut test: impl FnMut(&mut Vm, Value, u64) -> JsResult<bool>,
) -> JsResult<Option<Value>> {
    let mut index = 0;
    while let Some(item) = source.step(vm)? {
        let passes = test(vm, item, index);
        if source.close_on_throw(vm, passes)? {
            return source.close(vm).map(|()| Some(item));
        }
        index += 1;
    }
    Ok(None)
}

pub fn for_each(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, callback) = source_and_callback(vm, args)?;
    search(vm, source, |vm, item, index| vm.call(callback, Value::UNDEFINED, &[item, index.into()]).map(|_| false))?;
    Ok(Value::UNDEFINED)
}

/// The first item for which the callback's result, as a boolean, is `wanted`.
pub fn find(vm: &mut Vm, args: Args, wanted: bool) -> JsResult<Option<Value>> {
    let (source, callback) = source_and_callback(vm, args)?;
    search(vm, source, |vm, item, index| {
        Ok(vm.call(callback, Value::UNDEFINED, &[item, index.into()])?.to_boolean() == wanted)
    })
}

pub fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (source, skipped) = source_and(vm, args, |vm| {
        let number = args.get(1).defined().map_or(Ok(0.0), |skipped| require_whole_number(vm, skipped))?;
        to_count(vm, number)
    })?;
    let is_match = |vm: &mut Vm, item, index| Ok(index >= skipped && operators::same_value_zero(vm, item, args.get(0)));
    Ok(search(vm, source, is_match)?.is_some().into())
}
