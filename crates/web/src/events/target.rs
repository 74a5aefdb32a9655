//! `EventTarget`: its listeners, its `on…` handlers, and dispatching.

use std::cell::{Cell, RefCell};

use minijs_object::{Args, Boxed, Field, Gc, Instance, JsResult, Object, Payload, PropertyKey, Value, Vm, payload};
use minijs_runtime::{Job, enqueue_job};

use super::abort::Signal;
use super::event::{Event, kind_argument};
use crate::dom_exception::dom_error;
use crate::idl::{Dictionary, Interface, invalid_argument, operation, required};

pub(crate) static EVENT_TARGET: Interface = Interface::new("EventTarget", 0, |vm, args| {
    let prototype = EVENT_TARGET.prototype_for_new(vm, args)?;
    Ok(Target::create(vm, prototype, Value::UNDEFINED).to_value())
})
.members(&[
    operation("EventTarget.prototype.addEventListener", 2, add_event_listener),
    operation("EventTarget.prototype.removeEventListener", 2, remove_event_listener),
    operation("EventTarget.prototype.dispatchEvent", 1, dispatch_event),
]);

pub(crate) struct Target {
    listeners: RefCell<Vec<Gc<Boxed<Listener>>>>,
    pub extension: Value,
}
payload!(Target, "EventTarget", { listeners, extension });

pub(crate) type TargetRef = Gc<Instance<Target>>;

#[derive(Default)]
struct Listener {
    kind: PropertyKey,
    callback: Field<Value>,
    /// Whether it is the value of an attribute such as `onabort`.
    is_handler: bool,
    captures: bool,
    is_once: bool,
    is_passive: bool,
    /// It counts as removed from when this is aborted.
    signal: Option<Gc<Boxed<Signal>>>,
    /// A dispatch that is under way has its own copy of the list, and must see this.
    is_removed: Cell<bool>,
}
payload!(Listener, "EventListener", { kind, callback, signal });

impl Listener {
    fn is_live(&self) -> bool {
        !self.is_removed.get() && self.signal.is_none_or(|signal| !signal.is_aborted())
    }

    fn is_for(&self, kind: PropertyKey, callback: Value, captures: bool) -> bool {
        self.kind == kind && self.callback.get() == callback && self.captures == captures && !self.is_handler
    }
}

impl Target {
    pub fn create(vm: &mut Vm, prototype: Gc<Object>, extension: Value) -> TargetRef {
        vm.new_payload(prototype, Target { listeners: RefCell::default(), extension })
    }

    fn find(&self, is_wanted: impl Fn(&Listener) -> bool) -> Option<Gc<Boxed<Listener>>> {
        self.listeners.borrow().iter().copied().find(|listener| is_wanted(listener) && listener.is_live())
    }

    fn remove(&self, listener: &Listener) {
        listener.is_removed.set(true);
        self.drop_dead_listeners();
    }

    fn drop_dead_listeners(&self) {
        self.listeners.borrow_mut().retain(|listener| listener.is_live());
    }
}

fn add(vm: &mut Vm, target: TargetRef, listener: Listener) -> JsResult<()> {
    let listener = Boxed::new(vm, listener);
    target.drop_dead_listeners();
    target.listeners.borrow_mut().push(listener);
    target.erase().barrier();
    crate::messaging::start_if_port(vm, target, listener.kind)
}

/// The receiver, a target of a derived interface, with what it has beyond an `EventTarget`.
pub(crate) fn this_extension<T: Payload>(vm: &mut Vm, args: Args) -> JsResult<(TargetRef, Gc<Boxed<T>>)> {
    let found = args.this().payload::<Target>().and_then(|target| Some((target, target.extension.boxed()?)));
    found.ok_or_else(|| args.incompatible_receiver(vm))
}

/// The second argument as a listener, which may be missing.
fn callback_argument(vm: &mut Vm, args: Args) -> JsResult<Option<Value>> {
    match required(vm, args, 1, "listener")? {
        callback if callback.is_object() => Ok(Some(callback)),
        callback if callback.is_nullish() => Ok(None),
        _ => Err(invalid_argument(vm, "listener", "a function or an object")),
    }
}

/// The third argument is the value of `capture`, or an object with that and the other options.
fn listener_options(vm: &mut Vm, args: Args) -> JsResult<(bool, Dictionary)> {
    let given = args.get(2);
    if !given.is_object() {
        return Ok((given.to_boolean(), Dictionary::of(vm, Value::UNDEFINED)?));
    }
    let options = Dictionary::of(vm, given)?;
    Ok((options.flag(vm, "capture")?, options))
}

fn add_event_listener(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this_payload::<Target>(vm)?;
    let kind = kind_argument(vm, args)?;
    let callback = callback_argument(vm, args)?;
    let (captures, options) = listener_options(vm, args)?;
    let is_once = options.flag(vm, "once")?;
    let is_passive = options.flag(vm, "passive")?;
    let signal = options.get(vm, "signal")?.map(|signal| Signal::require(vm, signal, "signal")).transpose()?;
    if let Some(callback) = callback
        && target.find(|known| known.is_for(kind, callback, captures)).is_none()
    {
        let callback = Field::new(callback);
        add(vm, target, Listener { kind, callback, captures, is_once, is_passive, signal, ..Listener::default() })?;
    }
    Ok(Value::UNDEFINED)
}

fn remove_event_listener(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this_payload::<Target>(vm)?;
    let kind = kind_argument(vm, args)?;
    let callback = callback_argument(vm, args)?.unwrap_or(Value::NULL);
    let (captures, _) = listener_options(vm, args)?;
    if let Some(listener) = target.find(|known| known.is_for(kind, callback, captures)) {
        target.remove(&listener);
    }
    Ok(Value::UNDEFINED)
}

/// The getter of an attribute such as `onabort`, on targets that have a `T`.
pub(crate) fn get_handler<T: Payload>(vm: &mut Vm, args: Args, kind: &str) -> JsResult<Value> {
    let (target, _) = this_extension::<T>(vm, args)?;
    let kind = vm.key(kind);
    Ok(target.find(|known| known.is_handler && known.kind == kind).map_or(Value::NULL, |known| known.callback.get()))
}

/// Its setter. A handler that replaces another takes that one's place among the listeners.
pub(crate) fn set_handler<T: Payload>(vm: &mut Vm, args: Args, kind: &str) -> JsResult<Value> {
    let (target, _) = this_extension::<T>(vm, args)?;
    let kind = vm.key(kind);
    let handler = args.get(0);
    match target.find(|known| known.is_handler && known.kind == kind) {
        Some(listener) if handler.is_object() => listener.callback.set(listener, handler),
        Some(listener) => target.remove(&listener),
        None if handler.is_object() => {
            add(vm, target, Listener { kind, callback: Field::new(handler), is_handler: true, ..Listener::default() })?;
        }
        None => {}
    }
    Ok(Value::UNDEFINED)
}

fn dispatch_event(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let target = args.this_payload::<Target>(vm)?;
    let event = args.get(0).payload::<Event>().ok_or_else(|| invalid_argument(vm, "event", "an instance of Event"))?;
    if event.is_dispatching.get() {
        return Err(dom_error(vm, "InvalidStateError", "The event is already being dispatched"));
    }
    event.is_trusted.set(false);
    dispatch(vm, target, event)?;
    Ok((!event.is_canceled.get()).into())
}

/// Calls the listeners for `event`. It fails only if the engine is terminating.
pub(crate) fn dispatch(vm: &mut Vm, target: TargetRef, event: Gc<Instance<Event>>) -> JsResult<()> {
    event.target.set(event, target.to_value());
    event.is_dispatching.set(true);
    let outcome = run_phase(vm, target, event, true).and_then(|()| run_phase(vm, target, event, false));
    for flag in [&event.is_dispatching, &event.is_stopped, &event.is_stopped_at_once] {
        flag.set(false);
    }
    outcome
}

fn run_phase(vm: &mut Vm, target: TargetRef, event: Gc<Instance<Event>>, captures: bool) -> JsResult<()> {
    if event.is_stopped.get() {
        return Ok(());
    }
    let mut listeners = vm.new_list::<Gc<Boxed<Listener>>>();
    let is_wanted =
        |listener: &&Gc<Boxed<Listener>>| listener.kind == event.kind.get() && listener.captures == captures;
    listeners.extend(target.listeners.borrow().iter().filter(is_wanted).copied());
    for &listener in listeners.iter() {
        if event.is_stopped_at_once.get() || !listener.is_live() {
            continue;
        }
        if listener.is_once {
            target.remove(&listener);
        }
        event.is_in_passive_listener.set(listener.is_passive);
        let outcome = call_listener(vm, &listener, target, event);
        event.is_in_passive_listener.set(false);
        if let Err(exception) = vm.catch(outcome)? {
            // The other listeners still run. The exception reaches the host as an uncaught one, from a job.
            enqueue_job(vm, Job { run: |vm, [exception, ..]| Err(vm.throw(exception)), values: [exception; 4] });
        }
    }
    Ok(())
}

fn call_listener(vm: &mut Vm, listener: &Listener, target: TargetRef, event: Gc<Instance<Event>>) -> JsResult<()> {
    let callback = listener.callback.get();
    if callback.is_callable() {
        let result = vm.call(callback, target.to_value(), &[event.to_value()])?;
        if listener.is_handler && result.as_boolean() == Some(false) {
            event.cancel();
        }
    } else if !listener.is_handler {
        let method = vm.key("handleEvent");
        vm.invoke(callback, method, &[event.to_value()])?;
    }
    Ok(())
}
