//! `Promise.all`, `allSettled`, `any` and `race`.

use std::cell::Cell;

use minijs_object::{
    Args, Attributes, Boxed, ErrorKind, Gc, Intrinsic, JsResult, Native, Object, Pristine, Value, Vm, payload,
};
use minijs_runtime::{Capability, CombinatorCall, Handlers, Promise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// One call's progress.
struct Combination {
    combinator: Combinator,
    resolve: Value,
    reject: Value,
    /// An array with the hole for each element that has not reported yet.
    results: Gc<Object>,
    /// How many have not, plus one until the iteration is over.
    remaining: Cell<usize>,
}

payload!(Combination, "PromiseCombination", { resolve, reject, results });

pub(super) fn combine(vm: &mut Vm, args: Args, combinator: Combinator) -> JsResult<Value> {
    let constructor = args.this().require_object(vm, args.path())?;
    let (capability, [resolve, reject]) = Capability::new(vm, constructor.into())?.with_functions(vm);
    let (promise, results) = (capability.promise(), vm.new_array());
    let state = Boxed::new(vm, Combination { combinator, resolve, reject, results, remaining: Cell::new(1) });
    let call = Boxed::new(vm, CombinatorCall { function: args.callee(), promise });
    let started = start(vm, state, call.into(), constructor, args.get(0));
    vm.catch(started)?.or_else(|error| capability.reject(vm, error).map(drop))?;
    Ok(promise)
}

fn start(
    vm: &mut Vm,
    state: Gc<Boxed<Combination>>,
    call: Value,
    constructor: Gc<Object>,
    iterable: Value,
) -> JsResult<()> {
    let promise_resolve = constructor.get(vm, vm.names.resolve)?;
    if !promise_resolve.is_callable() {
        return Err(vm.type_error("Promise resolve or reject function is not callable"));
    }
    let is_intrinsic = vm.is_intrinsic(constructor.into(), Intrinsic::Promise) && vm.is_pristine(Pristine::Promise);
    iterable.iterate(vm, |vm, element| {
        let index = state.results.array_length();
        state.results.push(vm, Value::HOLE)?;
        let next = if is_intrinsic {
            Promise::resolved(vm, element)?.into()
        } else {
            vm.call(promise_resolve, constructor.into(), &[element])?
        };
        state.remaining.update(|remaining| remaining + 1);
        let captured = [state.into(), index.into(), call];
        match next.downcast::<Promise>().filter(|next| is_intrinsic && next.is_pristine(vm)) {
            Some(next) => next.react(vm, &REPORT, captured),
            None => {
                let handlers = [true, false].map(|fulfilled| state.handler(vm, fulfilled, &captured));
                vm.invoke(next, vm.names.then, &handlers)?;
            }
        }
        Ok(())
    })?;
    if state.combinator == Combinator::Race || !state.count_down() {
        return Ok(());
    }
    match state.final_result(vm) {
        Ok(results) => vm.call(state.resolve, Value::UNDEFINED, &[results]).map(drop),
        Err(error) => Err(vm.throw(error)),
    }
}

/// For elements whose `then` no program can watch, which need no functions.
static REPORT: Handlers = Handlers {
    fulfilled: |vm, [state, index, _, value]| report(vm, state, index, Ok(value)).map(drop),
    rejected: |vm, [state, index, _, reason]| report(vm, state, index, Err(reason)).map(drop),
};
static ON_FULFILLED: Native =
    Native::function("", 1, |vm, args| report(vm, args.captured(0), args.captured(1), Ok(args.get(0))));
static ON_REJECTED: Native =
    Native::function("", 1, |vm, args| report(vm, args.captured(0), args.captured(1), Err(args.get(0))));

/// Takes note of how one element settled.
fn report(vm: &mut Vm, state: Value, index: Value, settled: Result<Value, Value>) -> JsResult<Value> {
    let state = state.boxed::<Combination>().expect("handlers are made with their combination");
    if !state.collects(settled.is_ok()) {
        return state.settle(vm, settled);
    }
    let index = index.as_array_index().expect("handlers are made with their index");
    if state.remaining.get() == 0 || state.results.fast_element(index).is_some() {
        return Ok(Value::UNDEFINED);
    }
    let (Ok(mut result) | Err(mut result)) = settled;
    if state.combinator == Combinator::AllSettled {
        result = outcome_object(vm, settled);
    }
    state.results.put_dense(vm, index, result)?;
    if !state.count_down() {
        return Ok(Value::UNDEFINED);
    }
    let result = state.final_result(vm);
    state.settle(vm, result)
}

/// `{ status, value }` or `{ status, reason }`.
fn outcome_object(vm: &mut Vm, settled: Result<Value, Value>) -> Value {
    let (status, key, value) = match settled {
        Ok(value) => ("fulfilled", vm.names.value, value),
        Err(reason) => ("rejected", vm.names.reason, reason),
    };
    let (object, status) = (vm.new_object(), vm.intern(status));
    object.add(vm, vm.names.status, status.into(), Attributes::DEFAULT);
    object.add(vm, key, value, Attributes::DEFAULT);
    object.into()
}

impl Combination {
    /// Whether an element that settles this way is listed. If not, it settles the whole at once.
    fn collects(&self, fulfilled: bool) -> bool {
        match self.combinator {
            Combinator::All => fulfilled,
            Combinator::AllSettled => true,
            Combinator::Any => !fulfilled,
            Combinator::Race => false,
        }
    }

    fn handler(&self, vm: &mut Vm, fulfilled: bool, captured: &[Value]) -> Value {
        let (native, direct) = if fulfilled { (&ON_FULFILLED, self.resolve) } else { (&ON_REJECTED, self.reject) };
        if self.collects(fulfilled) { vm.new_native_closure(native, captured).into() } else { direct }
    }

    /// Counts one less to wait for, and tells whether it was the last.
    fn count_down(&self) -> bool {
        self.remaining.update(|remaining| remaining - 1);
        self.remaining.get() == 0
    }

    fn final_result(&self, vm: &mut Vm) -> Result<Value, Value> {
        if self.combinator != Combinator::Any {
            return Ok(self.results.into());
        }
        let error = vm.new_error(ErrorKind::AggregateError, "All promises were rejected");
        error.add(vm, vm.names.errors, self.results.into(), Attributes::HIDDEN);
        Err(error.into())
    }

    fn settle(&self, vm: &mut Vm, result: Result<Value, Value>) -> JsResult<Value> {
        let (Ok(argument) | Err(argument)) = result;
        vm.call(if result.is_ok() { self.resolve } else { self.reject }, Value::UNDEFINED, &[argument])
    }
}
