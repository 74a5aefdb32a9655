//! How a task uses its engine between two awaits.

use super::Tasks;
use crate::context::{Parts, State};
use crate::{Context, Error, FromJs, PromiseState, Result, Value};
use minijs_object::Vm;
use std::cell::Cell;
use std::future::poll_fn;
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};

/// Sets what a task can borrow, until it is dropped.
pub(super) struct Loan<'a> {
    tasks: &'a Tasks,
    before: Option<NonNull<Vm>>,
}

impl<'a> Loan<'a> {
    pub fn new(tasks: &'a Tasks, vm: Option<NonNull<Vm>>) -> Self {
        Loan { tasks, before: tasks.lent.replace(vm) }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.tasks.lent.set(self.before);
    }
}

/// A [task](Context::spawn)'s way back into its engine. An async host function gets one by taking it as its first
/// parameter.
///
/// ```
/// use minijs::{AsyncContext, Engine, Value};
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut engine = Engine::new();
/// let twice = engine.new_async_function("twice", async |engine: AsyncContext, callback: Value| {
///     let mut total = 0;
///     for _ in 0..2 {
///         let promise: Value = engine.with(|context| callback.call(context, ()))?;
///         total += engine.resolve::<i32>(&promise).await?;
///     }
///     Ok(total)
/// })?;
/// engine.set_global("twice", twice)?;
/// let promise = engine.eval("twice(async () => 21)")?;
/// assert_eq!(engine.resolve_async::<i32>(&promise).await?, 42);
/// # Ok::<(), minijs::Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct AsyncContext(Weak<State>);

impl AsyncContext {
    /// Does `work` with the engine. That is an error anywhere but in one of the engine's tasks, and inside another
    /// `with`.
    pub fn with<T>(&self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        let unavailable =
            || Error::new("An AsyncContext can be used only in a task of its engine, and not twice at once");
        let state = self.0.upgrade().ok_or_else(unavailable)?;
        // On a coroutine's stack, `work` could be suspended, and keep the engine after the task's poll has ended.
        state.check_stack_is_own()?;
        let loan = Loan::new(&state.tasks, None);
        let mut parts = Parts { vm: loan.before.ok_or_else(unavailable)?, state: state.clone() };
        work(parts.context_mut())
    }

    /// Awaits a promise, or any other value as `await` would, and converts the result.
    pub async fn resolve<T: FromJs>(&self, promise: &Value) -> Result<T> {
        let waker = Rc::new(Cell::new(None::<Waker>));
        let promise = self.with(|context| {
            let promise = context.promise_for(promise)?;
            let waker = waker.clone();
            let wake = context.new_function("", move || waker.take().into_iter().for_each(Waker::wake))?;
            let (awaited, wake) = (promise.promise(context)?, wake.raw(context.vm())?);
            context.run(|vm| {
                awaited.then(vm, wake, wake, None);
                Ok(promise)
            })
        })?;
        poll_fn(|task| match self.with(|context| promise.promise_state(context))? {
            PromiseState::Fulfilled(value) => Poll::Ready(self.with(|context| value.to_rust(context))),
            PromiseState::Rejected(error) => Poll::Ready(Err(error)),
            PromiseState::Pending => {
                waker.set(Some(task.waker().clone()));
                Poll::Pending
            }
        })
        .await
    }
}

impl Context {
    /// A handle for a future that is given to [`Context::spawn`].
    pub fn async_context(&self) -> AsyncContext {
        AsyncContext(Rc::downgrade(self.state()))
    }
}
