//! Promises and jobs.

use crate::{Context, Error, FromJs, IntoJs, Result, Value};
use minijs_heap::Gc;
use minijs_object::{self as js};
use minijs_runtime::{Promise, run_jobs, take_unhandled_rejection};

/// How far a promise has got.
#[derive(Clone, Debug)]
pub enum PromiseState {
    /// It has not settled.
    Pending,
    /// It has this value.
    Fulfilled(Value),
    /// It failed for this reason.
    Rejected(Error),
}

/// The right to settle a promise, once.
#[derive(Debug)]
pub struct Resolver(Value);

impl Resolver {
    /// Resolves the promise with a value, or rejects it if that is an `Err`. Its reactions wait for
    /// [`Context::run_jobs`].
    pub fn settle(self, context: &mut Context, outcome: impl IntoJs) -> Result<()> {
        let (promise, state) = (self.0.promise(context)?, context.state().clone());
        let outcome = outcome.into_js(context);
        context.run(|vm| {
            let result = outcome.and_then(|value| value.raw(vm)).map_err(|error| state.throw(vm, &error));
            promise.complete(vm, result)
        })
    }
}

impl Value {
    pub(crate) fn promise(&self, context: &Context) -> Result<Gc<Promise>> {
        self.expect(context.vm(), "a promise", js::Value::downcast)
    }

    /// The state of a promise. Asking counts as handling its rejection, now or later.
    pub fn promise_state(&self, context: &mut Context) -> Result<PromiseState> {
        let (promise, state) = (self.promise(context)?, context.state().clone());
        promise.mark_handled();
        match promise.result() {
            None => Ok(PromiseState::Pending),
            Some(Ok(value)) => Ok(PromiseState::Fulfilled(Value::hold(context.vm(), value))),
            Some(Err(reason)) => context.run(|vm| state.error_from(vm, reason)).map(PromiseState::Rejected),
        }
    }
}

impl Context {
    /// A pending promise, and the means to settle it.
    pub fn new_promise(&mut self) -> Result<(Value, Resolver)> {
        self.make(|vm| Ok(Promise::new(vm))).map(|promise| (promise.clone(), Resolver(promise)))
    }

    /// Whether any promise reactions or other jobs are waiting.
    pub fn has_jobs(&self) -> bool {
        minijs_runtime::has_jobs(self.vm())
    }

    /// Runs jobs until there are none. If one throws, the rest stay in the queue.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.run(run_jobs)
    }

    /// Runs the jobs, and converts what `promise` then holds. It is an error if it was rejected or is still pending.
    /// One that depends on an async host function needs [`Context::resolve_async`].
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let promise = engine.eval("(async () => 6 * await 7)()")?;
    /// assert_eq!(engine.resolve::<i32>(&promise)?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn resolve<T: FromJs>(&mut self, promise: &Value) -> Result<T> {
        self.run_jobs()?;
        match promise.promise_state(self)? {
            PromiseState::Fulfilled(value) => value.to_rust(self),
            PromiseState::Rejected(error) => Err(error),
            PromiseState::Pending if self.has_tasks() => {
                Err(Error::new("The promise is still pending, and tasks run only while the engine is awaited"))
            }
            PromiseState::Pending => Err(Error::new("The promise is still pending, and no job is left to settle it")),
        }
    }

    /// The reason of the oldest promise that was rejected and still has no handler. Each is given once.
    pub fn take_unhandled_rejection(&mut self) -> Result<Option<Error>> {
        let state = self.state().clone();
        self.run(|vm| {
            let reason = take_unhandled_rejection(vm).and_then(|promise| promise.result()?.err());
            reason.map(|reason| state.error_from(vm, reason)).transpose()
        })
    }

    /// Like [`Context::take_unhandled_rejection`], giving the promise and its reason as they are.
    pub fn take_rejected_promise(&mut self) -> Result<Option<(Value, Value)>> {
        self.run(|vm| {
            let Some(promise) = take_unhandled_rejection(vm) else { return Ok(None) };
            let reason = promise.result().and_then(Result::err).unwrap_or_default();
            Ok(Some((Value::hold(vm, promise.into()), Value::hold(vm, reason))))
        })
    }
}
