//! `Array.fromAsync`: an async function written as a chain of promise reactions.

use std::cell::Cell;

use minijs_heap::{Gc, trace_fields};
use minijs_object::{Args, Boxed, IteratorRecord, JsResult, Object, Value, Vm, payload};
use minijs_runtime::{AsyncFromSyncIterator, Handlers, Promise, await_with};

use super::ArrayLike;
use super::access::{define_element, set_length};
use super::construct::{Mapper, Output};

/// One call, which is in progress until its promise settles.
struct Collector {
    promise: Gc<Promise>,
    /// The async iterator, or else the array-like.
    source: Gc<Object>,
    /// The `next` method of an iterator.
    next: Option<Value>,
    /// The length of an array-like.
    length: u64,
    mapper: Mapper,
    output: Gc<Object>,
    count: Cell<u64>,
}

trace_fields!(Collector { promise, source, next, mapper, output });
payload!(Collector, "Array.fromAsync");

type Call = Gc<Boxed<Collector>>;

/// The handlers of an `await` that goes on with `$fulfilled(vm, call, value)`, or else `$failed(vm, call)` with the
/// reason as the pending exception. A throw from either rejects the call's promise.
macro_rules! continuation {
    ($fulfilled:expr, $failed:expr) => {
        Handlers {
            fulfilled: |vm, [call, .., value]| resume(vm, call, |vm, call| $fulfilled(vm, call, value)),
            rejected: |vm, [call, .., reason]| {
                resume(vm, call, |vm, call| {
                    let thrown = Err(vm.throw(reason));
                    $failed(vm, call, thrown)
                })
            },
        }
    };
}

static AFTER_NEXT: Handlers = continuation!(receive_result, |_, _, thrown| thrown);
static AFTER_ELEMENT: Handlers = continuation!(receive_item, |_, _, thrown| thrown);
static AFTER_MAPPING: Handlers = continuation!(store, close_on_throw);
static AFTER_CLOSING: Handlers = Handlers { fulfilled: reject_with_original, rejected: reject_with_original };

fn resume(vm: &mut Vm, call: Value, step: impl FnOnce(&mut Vm, Call) -> JsResult<()>) -> JsResult<()> {
    let call = call.boxed::<Collector>().expect("the reaction carries its call");
    step(vm, call).or_else(|throw| call.promise.complete(vm, Err(throw)))
}

fn reject_with_original(vm: &mut Vm, [call, reason, ..]: [Value; 4]) -> JsResult<()> {
    resume(vm, call, |vm, _| Err(vm.throw(reason)))
}

fn wait_for(vm: &mut Vm, call: Call, value: Value, handlers: &'static Handlers) -> JsResult<()> {
    await_with(vm, value, handlers, [call.to_value(); 3])
}

pub fn from_async(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let promise = Promise::new(vm);
    start(vm, args, promise).and_then(|call| request(vm, call)).or_else(|throw| promise.complete(vm, Err(throw)))?;
    Ok(promise.into())
}

fn start(vm: &mut Vm, args: Args, promise: Gc<Promise>) -> JsResult<Call> {
    let (items, mapper) = (args.get(0), Mapper::from_arguments(vm, args)?);
    let async_method = items.get_method(vm, vm.symbols.async_iterator)?;
    let method = if async_method.is_some() { async_method } else { items.get_method(vm, vm.symbols.iterator)? };
    let array_like = method.is_none().then(|| ArrayLike::of(vm, items)).transpose()?;
    let output = Output::of_constructor(vm, args.this(), array_like.map(|source| source.length))?.object;
    let (source, next, length) = match method {
        Some(method) => {
            let mut record = IteratorRecord::from_method(vm, items, method)?;
            if async_method.is_none() {
                let wrapper = AsyncFromSyncIterator::create(vm, record);
                record = IteratorRecord::direct(vm, wrapper)?;
            }
            (record.iterator, Some(record.next), 0)
        }
        None => array_like.map(|source| (source.object, None, source.length)).expect("it has no iterator"),
    };
    Ok(Boxed::new(vm, Collector { promise, source, next, length, mapper, output, count: Cell::new(0) }))
}

fn request(vm: &mut Vm, call: Call) -> JsResult<()> {
    if let Some(next) = call.next {
        let result = vm.call(next, call.source.into(), &[])?;
        return wait_for(vm, call, result, &AFTER_NEXT);
    }
    if call.count.get() == call.length {
        return finish(vm, call);
    }
    let element = call.source.get_index(vm, call.count.get())?;
    wait_for(vm, call, element, &AFTER_ELEMENT)
}

fn receive_result(vm: &mut Vm, call: Call, result: Value) -> JsResult<()> {
    let result = vm.require_iterator_result(result)?;
    if result.get(vm, vm.names.done)?.to_boolean() {
        return finish(vm, call);
    }
    let item = result.get(vm, vm.names.value)?;
    receive_item(vm, call, item)
}

fn receive_item(vm: &mut Vm, call: Call, item: Value) -> JsResult<()> {
    if call.mapper.is_identity() {
        return store(vm, call, item);
    }
    let mapped = call.mapper.apply(vm, item, call.count.get());
    let waiting = mapped.and_then(|mapped| wait_for(vm, call, mapped, &AFTER_MAPPING));
    close_on_throw(vm, call, waiting)
}

fn store(vm: &mut Vm, call: Call, item: Value) -> JsResult<()> {
    let index = call.count.replace(call.count.get() + 1);
    match define_element(vm, call.output, index, item) {
        Ok(()) => request(vm, call),
        thrown => close_on_throw(vm, call, thrown),
    }
}

fn finish(vm: &mut Vm, call: Call) -> JsResult<()> {
    set_length(vm, call.output, call.count.get())?;
    call.promise.resolve(vm, call.output.into())
}

/// IfAbruptCloseAsyncIterator: after a throw, waits for an iterator to close, and rejects with that throw.
fn close_on_throw(vm: &mut Vm, call: Call, result: JsResult<()>) -> JsResult<()> {
    if result.is_ok() || call.next.is_none() {
        return result;
    }
    let (reason, iterator) = (vm.take_exception()?, call.source.value());
    let closing = iterator.get_method(vm, vm.names.r#return).and_then(|method| {
        let Some(method) = method else { return Ok(false) };
        let result = vm.call(method, iterator, &[])?;
        await_with(vm, result, &AFTER_CLOSING, [call.to_value(), reason, reason]).map(|()| true)
    });
    if vm.catch(closing)? == Ok(true) { Ok(()) } else { Err(vm.throw(reason)) }
}
