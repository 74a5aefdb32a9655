//! Rust futures that settle promises. The engine keeps them, and polls them while the host awaits it, so they run on
//! whatever executor the host has.

mod async_context;
mod function;
mod wakeups;

pub use self::async_context::AsyncContext;
pub use self::function::AsyncHostFunction;
pub(crate) use self::wakeups::Wakeups;

use crate::context::State;
use crate::{Context, Error, FromJs, IntoJs, PromiseState, Result, Value};
use minijs_heap::{ExternalBytes, Gc, Rooted};
use minijs_object::{self as js, JsResult, Vm};
use minijs_runtime::{Promise, run_jobs};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

/// About what a task takes beside its future: its entry, its roots and its waker.
const TASK_BYTES: usize = 256;

/// Settles a task's promise with what its future gave.
type Finish = Box<dyn FnOnce(&mut Vm, &Rc<State>, Gc<Promise>) -> JsResult<()>>;

pub(crate) struct Task {
    /// It is taken out while it is polled.
    future: Option<Pin<Box<dyn Future<Output = Finish>>>>,
    waker: Waker,
    /// Its promise, and the realm that it was started in.
    cells: Rooted<(Gc<Promise>, Gc<js::Realm>)>,
    _memory: ExternalBytes,
}

/// The tasks of one engine.
#[derive(Default)]
pub(crate) struct Tasks {
    by_id: RefCell<BTreeMap<u64, Task>>,
    last_id: Cell<u64>,
    pub wakeups: Arc<Wakeups>,
    /// The engine, while a task is being polled and is not using it.
    lent: Cell<Option<NonNull<Vm>>>,
}

impl Tasks {
    /// Takes all the tasks, for the caller to drop.
    pub fn take_all(&self) -> BTreeMap<u64, Task> {
        self.by_id.take()
    }

    /// Rejects the promise of every task, so that whoever asks later does not wait for ever.
    pub fn reject_all(&self, vm: &mut Vm) {
        if self.by_id.borrow().is_empty() {
            return;
        }
        let error = vm.new_error(js::ErrorKind::Error, "The task was cancelled when a script was stopped");
        let promises: Vec<_> = self.by_id.borrow().values().map(|task| task.cells.0).collect();
        for promise in promises {
            promise.mark_handled();
            promise.reject(vm, error.into());
        }
    }
}

impl State {
    /// Adds a task. `finish` is given its promise and the future's output, in the running realm.
    pub fn start_task<T: 'static>(
        &self,
        vm: &mut Vm,
        future: impl Future<Output = T> + 'static,
        finish: impl FnOnce(&mut Vm, &Rc<State>, Gc<Promise>, T) -> JsResult<()> + 'static,
    ) -> JsResult<Gc<Promise>> {
        let future = Box::pin(async move {
            let output = future.await;
            Box::new(move |vm: &mut Vm, state: &Rc<State>, promise| finish(vm, state, promise, output)) as Finish
        });
        let bytes = TASK_BYTES + size_of_val(&*future);
        vm.check_external_allocation(bytes)?;
        let promise = Promise::new(vm);
        let id = self.tasks.last_id.get() + 1;
        self.tasks.last_id.set(id);
        let waker = self.tasks.wakeups.waker_for(id);
        let cells = vm.root((promise, vm.realm()));
        let task = Task { future: Some(future), waker: waker.clone(), cells, _memory: vm.heap.external_bytes(bytes) };
        self.tasks.by_id.borrow_mut().insert(id, task);
        // This calls the executor's waker, which is the host's code.
        self.call_host(vm, |_| {
            waker.wake();
            Ok(promise)
        })
    }

    fn poll_task(self: &Rc<Self>, vm: &mut Vm, id: u64) -> JsResult<()> {
        let mut tasks = self.tasks.by_id.borrow_mut();
        let Some(task) = tasks.get_mut(&id) else { return Ok(()) };
        let Some(mut future) = task.future.take() else { return Ok(()) };
        let waker = task.waker.clone();
        let (promise, realm) = *task.cells;
        drop(tasks);
        vm.in_realm(realm, |vm| {
            let polled = self.call_host(vm, |vm| {
                let _loan = async_context::Loan::new(&self.tasks, Some(NonNull::from(vm)));
                match future.as_mut().poll(&mut task::Context::from_waker(&waker)) {
                    Poll::Ready(finish) => return Ok(Some(finish)),
                    Poll::Pending => {}
                }
                if let Some(task) = self.tasks.by_id.borrow_mut().get_mut(&id) {
                    task.future = Some(future);
                }
                Ok(None)
            })?;
            if let Some(finish) = polled {
                finish(vm, self, promise)?;
                self.tasks.by_id.borrow_mut().remove(&id);
            }
            Ok(())
        })
    }
}

impl Context {
    /// Makes `future` a task of this engine, and gives the promise of its output. An `Err` rejects that.
    ///
    /// Tasks run while the host awaits [`Context::resolve_async`] or [`Context::run_tasks`], on that executor. They
    /// need not be `Send`. They are dropped with the engine, and when a limit or an interrupt stops a script.
    pub fn spawn(&mut self, future: impl Future<Output: IntoJs + 'static> + 'static) -> Result<Value> {
        let state = self.state().clone();
        self.make(|vm| {
            state.start_task(vm, future, |vm, state, promise, output| {
                let result = state.lend(vm, |context| output.into_js(context)?.raw(context.vm()));
                promise.complete(vm, result)
            })
        })
    }

    /// Whether any [task](Context::spawn) is unfinished.
    pub fn has_tasks(&self) -> bool {
        !self.state().tasks.by_id.borrow().is_empty()
    }

    /// Runs jobs and [tasks](Context::spawn) until there are none. Dropping this future loses nothing: they go on at
    /// the next call.
    pub async fn run_tasks(&mut self) -> Result<()> {
        poll_fn(|executor| {
            self.run_ready_tasks(executor.waker())?;
            if self.has_tasks() { Poll::Pending } else { Poll::Ready(Ok(())) }
        })
        .await
    }

    /// Awaits a promise, or any other value as `await` would, and converts the result. It runs jobs and
    /// [tasks](Context::spawn) meanwhile, and fails if none is left that could settle the promise.
    ///
    /// The [deadline](Context::set_deadline) and [interrupts](crate::InterruptHandle) end the wait. Dropping this
    /// future loses nothing.
    pub async fn resolve_async<T: FromJs>(&mut self, promise: &Value) -> Result<T> {
        let promise = self.promise_for(promise)?;
        poll_fn(|executor| {
            self.run_ready_tasks(executor.waker())?;
            match promise.promise_state(self)? {
                PromiseState::Fulfilled(value) => Poll::Ready(value.to_rust(self)),
                PromiseState::Rejected(error) => Poll::Ready(Err(error)),
                PromiseState::Pending if self.has_tasks() => Poll::Pending,
                PromiseState::Pending => {
                    Poll::Ready(Err(Error::new("The promise is still pending, and nothing is left to settle it")))
                }
            }
        })
        .await
    }

    /// The promise that `await value` would wait for, which the caller handles.
    fn promise_for(&mut self, value: &Value) -> Result<Value> {
        let value = value.raw(self.vm())?;
        self.make(|vm| {
            let promise = Promise::resolved(vm, value)?;
            promise.mark_handled();
            Ok(promise)
        })
    }

    /// Polls each task that has been woken. Those that are woken meanwhile wait, so that the executor gets its turn.
    fn run_ready_tasks(&mut self, executor: &Waker) -> Result<()> {
        let state = self.state().clone();
        let wakeups = &state.tasks.wakeups;
        wakeups.set_executor(executor);
        self.run_jobs()?;
        for _ in 0..wakeups.count() {
            let Some(id) = wakeups.take_next() else { break };
            let step = self.run(|vm| state.poll_task(vm, id).and_then(|()| run_jobs(vm)));
            if step.is_err() {
                // It may have failed before the task was polled.
                wakeups.push(id);
                return step;
            }
        }
        Ok(())
    }
}
