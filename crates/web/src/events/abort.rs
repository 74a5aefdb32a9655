//! `AbortController` and `AbortSignal`.

use std::cell::RefCell;

use minijs_object::{Args, Boxed, Field, Gc, JsResult, Native, Value, Vm, payload};

use super::event::{EVENT, Event};
use super::target::{EVENT_TARGET, Target, TargetRef, dispatch, get_handler, set_handler, this_extension};
use crate::dom_exception::new_dom_exception;
use crate::idl::{Interface, attribute, invalid_argument, operation, read_only};
use crate::realm_state::queue_task_after;

/// Web IDL's largest `unsigned long long`.
const MAX_TIMEOUT: f64 = ((1u64 << 53) - 1) as f64;

struct Controller {
    signal: TargetRef,
}
payload!(Controller, "AbortController", { signal });

pub(crate) static ABORT_CONTROLLER: Interface = Interface::new("AbortController", 0, |vm, args| {
    let prototype = ABORT_CONTROLLER.prototype_for_new(vm, args)?;
    let signal = new_signal(vm);
    Ok(vm.new_payload(prototype, Controller { signal }).to_value())
})
.members(&[
    read_only("AbortController.prototype.signal", |vm, args| {
        Ok(args.this_payload::<Controller>(vm)?.signal.to_value())
    }),
    operation("AbortController.prototype.abort", 0, |vm, args| {
        let signal = args.this_payload::<Controller>(vm)?.signal;
        abort(vm, signal, args.get(0))
    }),
]);

#[derive(Default)]
pub(super) struct Signal {
    /// It is never `undefined` once the signal is aborted.
    reason: Field<Value>,
    /// For one that `AbortSignal.any` made, the signals that abort it. None of them has sources of its own.
    sources: RefCell<Vec<TargetRef>>,
    /// The signals that have this one among their sources.
    dependents: RefCell<Vec<TargetRef>>,
}
payload!(Signal, "AbortSignal", { reason, sources, dependents });

pub(crate) static ABORT_SIGNAL: Interface = Interface::without_constructor("AbortSignal")
    .extends(&EVENT_TARGET)
    .statics(&[
        operation("AbortSignal.abort", 0, |vm, args| {
            let signal = new_signal(vm);
            abort(vm, signal, args.get(0)).map(|_| signal.to_value())
        }),
        operation("AbortSignal.timeout", 1, timeout),
        operation("AbortSignal.any", 1, any),
    ])
    .members(&[
        read_only("AbortSignal.prototype.aborted", |vm, args| Ok(this_signal(vm, args)?.is_aborted().into())),
        read_only("AbortSignal.prototype.reason", |vm, args| Ok(this_signal(vm, args)?.reason.get())),
        operation("AbortSignal.prototype.throwIfAborted", 0, |vm, args| {
            match this_signal(vm, args)?.reason.get().defined() {
                Some(reason) => Err(vm.throw(reason)),
                None => Ok(Value::UNDEFINED),
            }
        }),
        attribute(
            "AbortSignal.prototype.onabort",
            |vm, args| get_handler::<Signal>(vm, args, "abort"),
            |vm, args| set_handler::<Signal>(vm, args, "abort"),
        ),
    ]);

impl Signal {
    fn of(value: Value) -> Option<Gc<Boxed<Signal>>> {
        value.payload::<Target>()?.extension.boxed()
    }

    /// `value` as a signal, or else the TypeError for the argument `name`.
    pub(super) fn require(vm: &mut Vm, value: Value, name: &str) -> JsResult<Gc<Boxed<Signal>>> {
        Signal::of(value).ok_or_else(|| invalid_argument(vm, name, "an instance of AbortSignal"))
    }

    pub(super) fn is_aborted(&self) -> bool {
        !self.reason.get().is_undefined()
    }
}

pub(crate) fn is_signal(value: Value) -> bool {
    Signal::of(value).is_some()
}

fn state_of(signal: TargetRef) -> Gc<Boxed<Signal>> {
    signal.extension.boxed().expect("it was made as a signal")
}

fn this_signal(vm: &mut Vm, args: Args) -> JsResult<Gc<Boxed<Signal>>> {
    this_extension(vm, args).map(|(_, signal)| signal)
}

fn new_signal(vm: &mut Vm) -> TargetRef {
    let prototype = ABORT_SIGNAL.prototype(vm);
    let state = Boxed::new(vm, Signal::default());
    Target::create(vm, prototype, state.to_value())
}

/// All the signals that this aborts have their reason before the first listener runs.
fn abort(vm: &mut Vm, signal: TargetRef, reason: Value) -> JsResult<Value> {
    if state_of(signal).is_aborted() {
        return Ok(Value::UNDEFINED);
    }
    let reason = reason.defined().unwrap_or_else(|| new_dom_exception(vm, "AbortError", "This operation was aborted"));
    let mut aborted = vm.root(vec![signal]);
    aborted.extend(state_of(signal).dependents.take().into_iter().filter(|&other| !state_of(other).is_aborted()));
    for &signal in aborted.iter() {
        let state = state_of(signal);
        state.reason.set(state, reason);
        state.sources.take();
    }
    for &signal in aborted.iter() {
        let event = Event::trusted(vm, &EVENT, "abort");
        dispatch(vm, signal, event)?;
    }
    Ok(Value::UNDEFINED)
}

fn timeout(vm: &mut Vm, args: Args) -> JsResult<Value> {
    static EXPIRE: Native = Native::function("", 0, |vm, args| {
        let signal = args.captured(0).payload::<Target>().expect("the task captures its signal");
        let reason = new_dom_exception(vm, "TimeoutError", "The operation was aborted due to timeout");
        abort(vm, signal, reason)
    });

    let milliseconds = args.get(0).to_number(vm)?.trunc();
    if !(0.0..=MAX_TIMEOUT).contains(&milliseconds) {
        return Err(invalid_argument(vm, "delay", "a number of milliseconds"));
    }
    let signal = new_signal(vm).to_value();
    let task = vm.new_native_closure(&EXPIRE, &[signal]);
    queue_task_after(vm, task.into(), milliseconds).map(|()| signal)
}

fn any(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let list = args.get(0).iterate_to_list(vm)?;
    let mut reason = None;
    for &item in list.iter() {
        reason = reason.or(Signal::require(vm, item, "signals")?.reason.get().defined());
    }
    let result = new_signal(vm);
    if let Some(reason) = reason {
        return abort(vm, result, reason).map(|_| result.to_value());
    }
    for signal in list.iter().filter_map(|item| item.payload::<Target>()) {
        let sources = state_of(signal).sources.borrow().clone();
        if sources.is_empty() {
            depend(result, signal);
        }
        sources.into_iter().for_each(|source| depend(result, source));
    }
    Ok(result.to_value())
}

fn depend(dependent: TargetRef, source: TargetRef) {
    let source_state = state_of(source);
    let mut dependents = source_state.dependents.borrow_mut();
    if dependents.last() == Some(&dependent) {
        return;
    }
    // A signal that lives long would otherwise keep all that other sources have aborted.
    if dependents.len() == dependents.capacity() {
        dependents.retain(|&known| !state_of(known).is_aborted());
        let live = dependents.len();
        dependents.reserve(live);
    }
    dependents.push(dependent);
    source_state.erase().barrier();
    state_of(dependent).sources.borrow_mut().push(source);
    state_of(dependent).erase().barrier();
}
