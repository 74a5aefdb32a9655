//! `FinalizationRegistry`. A collection only sets dead targets' values aside; the callback gets them in a later job.

use std::cell::RefCell;
use std::collections::VecDeque;

use minijs_heap::{Field, Owner, Survivors, Trace, Tracer};
use minijs_object::definition::{method, to_string_tag};
use minijs_object::{Args, Definition, Intrinsic, JsResult, Native, Value, Vm, payload};
use minijs_runtime::{CleanupQueue, cleanup_queue};
use rustc_hash::FxHashMap;

pub static FINALIZATION_REGISTRY: Definition = Definition::class(
    Intrinsic::FinalizationRegistry,
    Intrinsic::FinalizationRegistryPrototype,
    &Native::constructor("FinalizationRegistry", 1, construct),
)
.members(&[
    method("FinalizationRegistry.prototype.register", 2, register),
    method("FinalizationRegistry.prototype.unregister", 1, unregister),
    to_string_tag("FinalizationRegistry"),
]);

/// Stands for a token that was never given, or has died.
const NO_TOKEN: Value = Value::UNDEFINED;

/// Only `held` is kept alive.
#[derive(Clone, Copy)]
struct Registration {
    target: Value,
    held: Value,
    token: Value,
}

struct Registry {
    callback: Value,
    /// The function that passes the ready values to the callback.
    cleanup: Field<Value>,
    queue: CleanupQueue,
    by_token: RefCell<FxHashMap<Value, Vec<Registration>>>,
    /// Those whose targets have died.
    ready: RefCell<VecDeque<Registration>>,
}

payload!(Registry, "FinalizationRegistry", sweep = Registry::sweep);

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        (self.callback, self.cleanup.get()).trace(tracer);
        for registration in self.by_token.borrow().values().flatten().chain(&*self.ready.borrow()) {
            tracer.count_work(size_of::<Registration>() / size_of::<Value>());
            registration.held.trace(tracer);
        }
    }
}

impl Registry {
    fn sweep(&self, survivors: &Survivors) {
        let is_dead = |value: Value| !survivors.contains_word(value.bits());
        let (mut by_token, mut ready) = (self.by_token.borrow_mut(), self.ready.borrow_mut());
        let mut tokenless = Vec::new();
        by_token.retain(|&token, group| {
            ready.extend(group.extract_if(.., |registration| is_dead(registration.target)));
            if is_dead(token) {
                tokenless.extend(group.drain(..).map(|registration| Registration { token: NO_TOKEN, ..registration }));
            }
            !group.is_empty()
        });
        by_token.entry(NO_TOKEN).or_default().append(&mut tokenless);
        ready.iter_mut().filter(|entry| is_dead(entry.token)).for_each(|entry| entry.token = NO_TOKEN);
        if !ready.is_empty() {
            self.queue.schedule(self.cleanup.get());
        }
    }
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    static CLEANUP: Native = Native::function("", 0, cleanup);

    let callback = args.get(0);
    if args.new_target().is_some() && !callback.is_callable() {
        return Err(vm.type_error("FinalizationRegistry: cleanup must be callable"));
    }
    let prototype = args.prototype_for_new(vm, Intrinsic::FinalizationRegistryPrototype)?;
    let (cleanup, queue) = (Field::default(), cleanup_queue(vm));
    let registry = Registry { callback, cleanup, queue, by_token: RefCell::default(), ready: RefCell::default() };
    let registry = vm.new_payload(prototype, registry);
    let cleanup = vm.new_native_closure(&CLEANUP, &[registry.to_value()]);
    registry.cleanup.set(registry, cleanup.into());
    Ok(registry.to_value())
}

fn cleanup(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let registry = args.captured(0).payload::<Registry>().expect("the closure captured its registry");
    let next = || registry.ready.borrow_mut().pop_front();
    while let Some(registration) = next() {
        vm.call(registry.callback, Value::UNDEFINED, &[registration.held])?;
    }
    Ok(Value::UNDEFINED)
}

fn check_token(vm: &mut Vm, token: Value) -> JsResult<()> {
    if token.can_be_held_weakly() {
        Ok(())
    } else {
        Err(vm.type_error(format!("Invalid unregisterToken ('{}')", token.describe())))
    }
}

fn register(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let registry = args.this_payload::<Registry>(vm)?;
    let (target, held, token) = (args.get(0), args.get(1), args.get(2));
    if !target.can_be_held_weakly() {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: invalid target"));
    }
    if target == held {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same"));
    }
    if token != NO_TOKEN {
        check_token(vm, token)?;
    }
    registry.by_token.borrow_mut().entry(token).or_default().push(Registration { target, held, token });
    registry.barrier();
    Ok(Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (registry, token) = (args.this_payload::<Registry>(vm)?, args.get(0));
    check_token(vm, token)?;
    let mut ready = registry.ready.borrow_mut();
    let before = ready.len();
    ready.retain(|registration| registration.token != token);
    Ok((registry.by_token.borrow_mut().remove(&token).is_some() || ready.len() < before).into())
}
