//! The parts of iteration that the bytecode does not spell out.

use minijs_object::{Gc, Intrinsic, IteratorRecord, JsResult, Object, Value, Vm};
use minijs_runtime::AsyncFromSyncIterator;

use super::{Call, type_error};

pub(super) fn not_iterable(vm: &mut Vm, call: Call) -> Value {
    let message = match call.template.info().subject_at(call.pc) {
        Some(subject) => match subject.strip_suffix("(...)") {
            Some(callee) => format!("{callee} is not a function or its return value is not iterable"),
            None => format!("{subject} is not iterable"),
        },
        None => {
            let value = call.value(0).describe_with_type();
            format!("{value} is not iterable (cannot read property Symbol(Symbol.iterator))")
        }
    };
    type_error(vm, &message)
}

pub(super) fn close(vm: &mut Vm, call: Call) -> JsResult<()> {
    if !call.value(1).is_hole() {
        return call.object(0).close_iterator(vm);
    }
    // An array was being walked with no iterator. One is needed only if a `return` method has appeared since.
    if !vm.intrinsic(Intrinsic::ArrayIteratorPrototype).has_property(vm, vm.names.r#return)? {
        return Ok(());
    }
    array_iterator_at(vm, call.object(0), call.integer(2))?.close_iterator(vm)
}

pub(super) fn abort(vm: &mut Vm, call: Call) -> JsResult<()> {
    let closed = close(vm, call);
    vm.catch(closed).map(drop)
}

/// The iterator that would have taken `count` values from `array`.
fn array_iterator_at(vm: &mut Vm, array: Gc<Object>, count: u32) -> JsResult<Gc<Object>> {
    let values = vm.intrinsic(Intrinsic::ArrayPrototypeValues);
    let iterator = vm.call(values.into(), array.into(), &[])?.to_object(vm)?;
    if let Some(step) = iterator.peek(vm, vm.names.next).and_then(|next| next.native_step(vm)) {
        for _ in 0..count {
            step(vm, iterator.into())?;
        }
    }
    Ok(iterator)
}

pub(super) fn take(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (iterable, count) = (call.value(0), call.integer(1));
    let method = if iterable.is_nullish() { Value::UNDEFINED } else { iterable.get(vm, vm.symbols.iterator)? };
    if !method.is_callable() {
        let error = not_iterable(vm, call);
        return Err(vm.throw(error));
    }
    let record = IteratorRecord::from_method(vm, iterable, method)?;
    let values = vm.new_array_with_capacity(count as usize)?;
    let mut is_done = false;
    for _ in 0..count {
        let value = if is_done { None } else { record.step(vm)? };
        is_done = value.is_none();
        values.push(vm, value.unwrap_or(Value::UNDEFINED))?;
    }
    if !is_done {
        record.close(vm)?;
    }
    Ok(values.into())
}

pub(super) fn async_from_sync(vm: &mut Vm, iterator: Gc<Object>) -> JsResult<Value> {
    let record = IteratorRecord::direct(vm, iterator)?;
    Ok(AsyncFromSyncIterator::create(vm, record).into())
}
