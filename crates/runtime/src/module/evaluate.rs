//! Evaluating a graph of modules, cycles and top-level `await` included.
//!
//! A depth-first walk runs each module after its dependencies and finds the cycles, which finish together. A module
//! that awaits, or depends on one that does, is put off until those it waits for have settled.

use std::cell::{Cell, RefCell};

use minijs_heap::{Field, Gc, trace_fields};
use minijs_object::{JsResult, Value, Vm, payload};

use super::Module;
use crate::{Handlers, Promise};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    NotStarted,
    /// On the stack of the walk.
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

/// How far a module's evaluation has got.
#[derive(Default)]
pub(super) struct Evaluation {
    status: Cell<Status>,
    error: Field<Option<Value>>,
    /// The least index, in the walk, of a module on the stack that it reaches.
    ancestor_index: Cell<usize>,
    /// The first module of its cycle, once the walk has left that.
    cycle_root: Field<Option<Gc<Module>>>,
    /// Its turn among the modules that were put off, until it has finished.
    async_order: Cell<Option<u64>>,
    pending_dependencies: Cell<usize>,
    /// The modules that wait for it.
    async_parents: RefCell<Vec<Gc<Module>>>,
    /// The promise that `evaluate` gave for it.
    promise: Field<Option<Gc<Promise>>>,
}

trace_fields!(Evaluation { error, cycle_root, async_parents, promise });

/// How many modules of a realm have been put off so far.
#[derive(Default)]
struct AsyncCount(Cell<u64>);

payload!(AsyncCount, "AsyncCount", {});

/// The state of one walk. The module map keeps its modules alive.
#[derive(Default)]
struct Walk {
    stack: Vec<Gc<Module>>,
    next_index: usize,
}

impl Module {
    /// Evaluate, on a linked module.
    pub(super) fn evaluate(&self, vm: &mut Vm) -> JsResult<Gc<Promise>> {
        let root = self.evaluation.cycle_root.get().unwrap_or(self.gc());
        if let Some(promise) = root.evaluation.promise.get() {
            return Ok(promise);
        }
        let promise = Promise::new(vm);
        root.evaluation.promise.set(&*root, Some(promise));
        let mut walk = Walk::default();
        let result = root.evaluate_within(vm, &mut walk);
        let outcome = vm.catch(result);
        if outcome != Ok(Ok(())) {
            // A termination leaves these half run, so they must not run again either.
            let error = outcome.ok().and_then(Result::err).unwrap_or(Value::UNDEFINED);
            walk.stack.iter().for_each(|module| module.record_error(error));
            promise.reject(vm, error);
        } else if root.evaluation.status.get() == Status::Evaluated {
            promise.resolve(vm, Value::UNDEFINED)?;
        }
        outcome.map(|_| promise)
    }

    fn record_error(&self, error: Value) {
        self.evaluation.status.set(Status::Evaluated);
        self.evaluation.async_order.set(None);
        self.evaluation.error.set(self, Some(error));
    }

    fn rethrow_error(&self, vm: &mut Vm) -> JsResult<()> {
        self.evaluation.error.get().map_or(Ok(()), |error| Err(vm.throw(error)))
    }

    /// InnerModuleEvaluation.
    fn evaluate_within(&self, vm: &mut Vm, walk: &mut Walk) -> JsResult<()> {
        let state = &self.evaluation;
        if state.status.get() != Status::NotStarted {
            return self.rethrow_error(vm);
        }
        vm.check_stack()?;
        let (index, depth) = (walk.next_index, walk.stack.len());
        walk.next_index += 1;
        walk.stack.push(self.gc());
        state.status.set(Status::Evaluating);
        state.ancestor_index.set(index);

        for dependency in self.loaded_dependencies() {
            dependency.evaluate_within(vm, walk)?;
            self.depend_on(vm, dependency)?;
        }
        if state.pending_dependencies.get() > 0 || self.has_top_level_await() {
            let count = self.realm.extension::<AsyncCount>(vm);
            state.async_order.set(Some(count.0.replace(count.0.get() + 1)));
        }
        if state.pending_dependencies.get() == 0 {
            self.execute(vm)?;
        }

        if state.ancestor_index.get() == index {
            for module in walk.stack.drain(depth..) {
                let is_waiting = module.evaluation.async_order.get().is_some();
                module.evaluation.status.set(if is_waiting { Status::EvaluatingAsync } else { Status::Evaluated });
                module.evaluation.cycle_root.set(&*module, Some(self.gc()));
            }
        }
        Ok(())
    }

    /// Takes note of a dependency that the walk has been to.
    fn depend_on(&self, vm: &mut Vm, mut dependency: Gc<Self>) -> JsResult<()> {
        let state = &self.evaluation;
        match dependency.evaluation.cycle_root.get() {
            None => state.ancestor_index.update(|index| index.min(dependency.evaluation.ancestor_index.get())),
            Some(root) => {
                dependency = root;
                root.rethrow_error(vm)?;
            }
        }
        if dependency.evaluation.async_order.get().is_some() {
            state.pending_dependencies.update(|count| count + 1);
            dependency.evaluation.async_parents.borrow_mut().push(self.gc());
            dependency.header.barrier();
        }
        Ok(())
    }

    pub(super) fn is_evaluating(&self) -> bool {
        self.evaluation.status.get() == Status::Evaluating
    }

    pub(super) fn has_top_level_await(&self) -> bool {
        self.body.get().is_some_and(|body| body.template.info().is_async())
    }

    /// Runs the module's own code, as far as its first `await`.
    fn execute(&self, vm: &mut Vm) -> JsResult<()> {
        static ON_SETTLED: Handlers = Handlers {
            fulfilled: |vm, [module, ..]| Module::from_job(module).finish_async(vm),
            rejected: |vm, [module, .., error]| {
                Module::from_job(module).fail_async(vm, error);
                Ok(())
            },
        };
        let Some(body) = self.body.get() else { return self.initialize(vm) };
        if let Some(promise) = vm.call(body.into(), Value::UNDEFINED, &[])?.downcast::<Promise>() {
            promise.react(vm, &ON_SETTLED, [self.gc().into(); 3]);
        }
        Ok(())
    }

    fn record_success(&self, vm: &mut Vm) -> JsResult<()> {
        self.evaluation.status.set(Status::Evaluated);
        self.evaluation.async_order.set(None);
        self.evaluation.promise.get().map_or(Ok(()), |promise| promise.resolve(vm, Value::UNDEFINED))
    }

    /// AsyncModuleExecutionFulfilled.
    fn finish_async(&self, vm: &mut Vm) -> JsResult<()> {
        if self.evaluation.status.get() == Status::Evaluated {
            return Ok(());
        }
        self.record_success(vm)?;
        for module in self.available_ancestors() {
            if module.evaluation.status.get() == Status::Evaluated {
                continue;
            }
            let result = module.execute(vm);
            match vm.catch(result)? {
                Err(error) => module.fail_async(vm, error),
                Ok(()) if module.has_top_level_await() => {}
                Ok(()) => module.record_success(vm)?,
            }
        }
        Ok(())
    }

    /// The modules that can run now that this one has finished, in their turn.
    fn available_ancestors(&self) -> Vec<Gc<Self>> {
        let mut available = Vec::new();
        let mut finished = vec![self.gc()];
        while let Some(module) = finished.pop() {
            for &parent in module.evaluation.async_parents.borrow().iter() {
                let state = &parent.evaluation;
                if state.cycle_root.get().unwrap_or(parent).evaluation.error.get().is_some() {
                    continue;
                }
                state.pending_dependencies.update(|count| count - 1);
                if state.pending_dependencies.get() == 0 {
                    available.push(parent);
                    if !parent.has_top_level_await() {
                        finished.push(parent);
                    }
                }
            }
        }
        available.sort_by_key(|module| module.evaluation.async_order.get());
        available
    }

    /// AsyncModuleExecutionRejected.
    fn fail_async(&self, vm: &mut Vm, error: Value) {
        let mut failing = vec![self.gc()];
        while let Some(module) = failing.pop() {
            if module.evaluation.status.get() != Status::Evaluated {
                module.record_error(error);
                if let Some(promise) = module.evaluation.promise.get() {
                    promise.reject(vm, error);
                }
                failing.extend(module.evaluation.async_parents.borrow().iter().rev());
            }
        }
    }
}
