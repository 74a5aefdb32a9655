//! The adapter through which `for await` and `yield*` drive a synchronous iterator.

use minijs_bytecode::ResumeMode;
use minijs_heap::Gc;
use minijs_object::{Intrinsic, IteratorRecord, JsResult, Object, Value, Vm, payload};

use crate::{Capability, Handlers, Promise, await_with};

pub struct AsyncFromSyncIterator {
    inner: IteratorRecord,
}

payload!(AsyncFromSyncIterator, "AsyncFromSyncIterator", { inner });

/// The values are the adapter's promise, whether the iterator is done, and the iterator if a rejection must close it.
static CONTINUATION: Handlers = Handlers {
    fulfilled: |vm, [promise, done, _, value]| {
        let result = vm.iterator_result(value, done.to_boolean());
        Capability::carried(promise).resolve(vm, result).map(drop)
    },
    rejected: |vm, [promise, _, iterator, reason]| {
        let thrown = vm.throw(reason);
        let thrown = iterator.as_object().map_or(thrown, |iterator| iterator.abort_iterator(vm));
        Capability::carried(promise).complete(vm, Err(thrown))
    },
};

impl AsyncFromSyncIterator {
    /// CreateAsyncFromSyncIterator.
    pub fn create(vm: &mut Vm, inner: IteratorRecord) -> Gc<Object> {
        let prototype = vm.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype);
        vm.new_payload(prototype, Self { inner }).object()
    }

    /// Its `next`, `throw` or `return`, with at most one argument.
    pub fn step(&self, vm: &mut Vm, mode: ResumeMode, arguments: &[Value]) -> JsResult<Gc<Promise>> {
        let promise = Promise::new(vm);
        let started = self.start_step(vm, promise, mode, arguments);
        vm.catch(started)?.unwrap_or_else(|error| promise.reject(vm, error));
        Ok(promise)
    }

    fn start_step(&self, vm: &mut Vm, promise: Gc<Promise>, mode: ResumeMode, arguments: &[Value]) -> JsResult<()> {
        let iterator = self.inner.iterator.value();
        let method = match mode {
            ResumeMode::Next => Some(self.inner.next),
            ResumeMode::Throw => iterator.get_method(vm, vm.names.throw)?,
            ResumeMode::Return => iterator.get_method(vm, vm.names.r#return)?,
        };
        let Some(method) = method else {
            if mode == ResumeMode::Throw {
                self.inner.close(vm)?;
                return Err(vm.type_error("The iterator does not provide a 'throw' method"));
            }
            let result = vm.iterator_result(arguments.first().copied().unwrap_or_default(), true);
            return promise.resolve(vm, result);
        };
        let result = vm.call(method, iterator, arguments)?;
        let result = vm.require_iterator_result(result)?;
        let done = result.get(vm, vm.names.done)?.to_boolean();
        let value = result.get(vm, vm.names.value)?;
        let closes = !done && mode != ResumeMode::Return;
        let to_close = if closes { iterator } else { Value::UNDEFINED };
        let awaited = await_with(vm, value, &CONTINUATION, [promise.into(), done.into(), to_close]);
        if closes { self.inner.close_on_throw(vm, awaited) } else { awaited }
    }
}
