//! The queue of requests that drives an async generator.

use minijs_bytecode::ResumeMode;
use minijs_heap::{Field, Gc};
use minijs_object::{Boxed, JsResult, Value, Vm, payload};

use super::{Coroutine, CoroutineState};
use crate::{Handlers, Promise, await_with};

/// One call of `next`, `throw` or `return` that has not been answered yet.
struct Request {
    mode: ResumeMode,
    value: Value,
    promise: Gc<Promise>,
    next: Field<Value>,
}

payload!(Request, "AsyncGeneratorRequest", { value, promise, next });

impl Coroutine {
    /// Asks an async generator for a step, and gives the promise of its result.
    pub fn enqueue_request(&self, vm: &mut Vm, mode: ResumeMode, value: Value) -> JsResult<Gc<Promise>> {
        let promise = Promise::new(vm);
        let request = Boxed::new(vm, Request { mode, value, promise, next: Field::new(Value::UNDEFINED) });
        let is_idle = self.oldest_request().is_none();
        match self.last.get().boxed::<Request>().filter(|_| !is_idle) {
            Some(last) => last.next.set(last, request.into()),
            None => self.first.set(self, request.into()),
        }
        self.last.set(self, request.into());
        match self.state() {
            CoroutineState::Suspended if is_idle && (mode == ResumeMode::Next || self.has_started.get()) => {
                self.run_async_generator(vm, mode, value)?;
            }
            CoroutineState::Suspended | CoroutineState::Completed if is_idle => self.drain(vm)?,
            _ => {}
        }
        Ok(promise)
    }

    fn oldest_request(&self) -> Option<Gc<Boxed<Request>>> {
        self.first.get().boxed()
    }

    pub(super) fn requested_promise(&self) -> Option<Gc<Promise>> {
        self.oldest_request().map(|request| request.promise)
    }

    /// Runs the body until it awaits, ends, or yields with no request waiting.
    pub(super) fn run_async_generator(&self, vm: &mut Vm, mut mode: ResumeMode, mut value: Value) -> JsResult<()> {
        loop {
            let result = self.run(vm, mode, value);
            let result = vm.catch(result)?;
            if self.state() == CoroutineState::Completed {
                return self.answer_and_drain(vm, result);
            }
            if self.is_special_suspension.get() {
                return Ok(());
            }
            self.answer(vm, result, false)?;
            let Some(request) = self.oldest_request() else {
                self.state.set(CoroutineState::Suspended);
                return Ok(());
            };
            (mode, value) = (request.mode, request.value);
        }
    }

    /// AsyncGeneratorCompleteStep. Resolving can run a getter, and any request that this makes has to wait.
    fn answer(&self, vm: &mut Vm, result: Result<Value, Value>, done: bool) -> JsResult<()> {
        self.state.set(CoroutineState::Draining);
        let request = self.oldest_request().expect("an async generator runs only for a request");
        self.first.set(self, request.next.get());
        if self.oldest_request().is_none() {
            self.last.set(self, Value::UNDEFINED);
        }
        let result =
            result.map(|value| vm.in_realm(self.callee.template.realm(), |vm| vm.iterator_result(value, done)));
        let result = result.map_err(|error| vm.throw(error));
        request.promise.complete(vm, result)
    }

    fn answer_and_drain(&self, vm: &mut Vm, result: Result<Value, Value>) -> JsResult<()> {
        self.answer(vm, result, true)?;
        self.drain(vm)
    }

    /// AsyncGeneratorDrainQueue: answers the requests to a generator that will not run again.
    fn drain(&self, vm: &mut Vm) -> JsResult<()> {
        static RETURN: Handlers = Handlers {
            fulfilled: |vm, [generator, .., value]| Coroutine::from_job(generator).answer_and_drain(vm, Ok(value)),
            rejected: |vm, [generator, .., reason]| Coroutine::from_job(generator).answer_and_drain(vm, Err(reason)),
        };
        self.state.set(CoroutineState::Draining);
        while let Some(request) = self.oldest_request() {
            let result = match request.mode {
                ResumeMode::Next => Ok(Value::UNDEFINED),
                ResumeMode::Throw => Err(request.value),
                ResumeMode::Return => {
                    let awaited = await_with(vm, request.value, &RETURN, [self.gc().into(); 3]);
                    let Err(error) = vm.catch(awaited)? else { return Ok(()) };
                    Err(error)
                }
            };
            self.answer(vm, result, true)?;
        }
        self.finish();
        Ok(())
    }
}
