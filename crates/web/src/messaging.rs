//! `MessageChannel`, `MessagePort` and `MessageEvent`. Both ends of a channel are in one engine.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use minijs_object::{
    Args, Boxed, Field, Gc, Instance, IntegrityLevel, JsResult, Native, PropertyKey, Value, Vm, payload,
};

use crate::clone::{clone_and_transfer, transfer_option};
use crate::dom_exception::dom_error;
use crate::events::{
    EVENT, EVENT_TARGET, Event, Target, TargetRef, dispatch, get_handler, set_handler, this_event_extension,
    this_extension,
};
use crate::idl::{Interface, attribute, invalid_argument, operation, read_only, required};
use crate::realm_state::queue_task;

struct Channel([TargetRef; 2]);
payload!(Channel, "MessageChannel", { 0 });

pub(crate) static MESSAGE_CHANNEL: Interface = Interface::new("MessageChannel", 0, |vm, args| {
    let prototype = MESSAGE_CHANNEL.prototype_for_new(vm, args)?;
    let ports = [new_port(vm), new_port(vm)];
    entangle(ports[0], ports[1]);
    Ok(vm.new_payload(prototype, Channel(ports)).to_value())
})
.members(&[
    read_only("MessageChannel.prototype.port1", |vm, args| Ok(args.this_payload::<Channel>(vm)?.0[0].to_value())),
    read_only("MessageChannel.prototype.port2", |vm, args| Ok(args.this_payload::<Channel>(vm)?.0[1].to_value())),
]);

#[derive(Default)]
struct Port {
    peer: Field<Option<TargetRef>>,
    /// The events that wait to be dispatched. Once the port is started, a task is queued for each.
    inbox: RefCell<VecDeque<Gc<Instance<Event>>>>,
    is_started: Cell<bool>,
    /// Whether it has been closed or transferred.
    is_detached: Cell<bool>,
}
payload!(Port, "MessagePort", { peer, inbox });

macro_rules! handler {
    ($kind:literal) => {
        attribute(
            concat!("MessagePort.prototype.on", $kind),
            |vm, args| get_handler::<Port>(vm, args, $kind),
            |vm, args| set_handler::<Port>(vm, args, $kind),
        )
    };
}

pub(crate) static MESSAGE_PORT: Interface =
    Interface::without_constructor("MessagePort").extends(&EVENT_TARGET).members(&[
        operation("MessagePort.prototype.postMessage", 1, post_message),
        operation("MessagePort.prototype.start", 0, |vm, args| {
            let (port, _) = this_extension::<Port>(vm, args)?;
            start(vm, port).map(|()| Value::UNDEFINED)
        }),
        operation("MessagePort.prototype.close", 0, close),
        handler!("message"),
        handler!("messageerror"),
        handler!("close"),
    ]);

pub(crate) fn new_port(vm: &mut Vm) -> TargetRef {
    let prototype = MESSAGE_PORT.prototype(vm);
    let state = Boxed::new(vm, Port::default());
    Target::create(vm, prototype, state.to_value())
}

fn state_of(port: TargetRef) -> Gc<Boxed<Port>> {
    port.extension.boxed().expect("it was made as a port")
}

pub(crate) fn as_port(value: Value) -> Option<TargetRef> {
    value.payload::<Target>().filter(|target| target.extension.boxed::<Port>().is_some())
}

pub(crate) fn is_detached(port: TargetRef) -> bool {
    state_of(port).is_detached.get()
}

fn entangle(one: TargetRef, other: TargetRef) {
    state_of(one).peer.set(state_of(one), Some(other));
    state_of(other).peer.set(state_of(other), Some(one));
}

/// Gives the peer and the waiting messages of `old` to `new`.
pub(crate) fn transfer_port(old: TargetRef, new: TargetRef) {
    let state = state_of(old);
    if let Some(peer) = state.peer.get() {
        entangle(new, peer);
    }
    state.peer.set(state, None);
    state.is_detached.set(true);
    state_of(new).inbox.replace(state.inbox.take());
    state_of(new).erase().barrier();
}

/// As in node, listening for messages starts a port, whichever way the listener is added.
pub(crate) fn start_if_port(vm: &mut Vm, target: TargetRef, kind: PropertyKey) -> JsResult<()> {
    if kind == vm.names.message && as_port(target.to_value()).is_some() { start(vm, target) } else { Ok(()) }
}

fn start(vm: &mut Vm, port: TargetRef) -> JsResult<()> {
    if state_of(port).is_started.replace(true) {
        return Ok(());
    }
    let waiting = state_of(port).inbox.borrow().len();
    (0..waiting).try_for_each(|_| queue_delivery(vm, port))
}

fn queue_delivery(vm: &mut Vm, port: TargetRef) -> JsResult<()> {
    static DELIVER: Native = Native::function("", 0, |vm, args| {
        let port = args.captured(0).payload::<Target>().expect("the task captures its port");
        let event = state_of(port).inbox.borrow_mut().pop_front();
        if let Some(event) = event {
            dispatch(vm, port, event)?;
        }
        Ok(Value::UNDEFINED)
    });

    let task = vm.new_native_closure(&DELIVER, &[port.to_value()]);
    queue_task(vm, task.into())
}

fn send(vm: &mut Vm, port: TargetRef, event: Gc<Instance<Event>>) -> JsResult<()> {
    let state = state_of(port);
    state.inbox.borrow_mut().push_back(event);
    state.erase().barrier();
    if state.is_started.get() { queue_delivery(vm, port) } else { Ok(()) }
}

/// The second argument is the list to transfer, or an object with that as `transfer`.
fn post_message(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (port, state) = this_extension::<Port>(vm, args)?;
    let message = required(vm, args, 0, "value")?;
    let is_list = args.get(1).is_object() && args.get(1).get_method(vm, vm.symbols.iterator)?.is_some();
    let transfers = if is_list { args.get(1).iterate_to_list(vm)? } else { transfer_option(vm, args.get(1))? };
    if transfers.contains(&port.to_value()) {
        return Err(dom_error(vm, "DataCloneError", "Transfer list contains source port"));
    }
    let (data, ports) = clone_and_transfer(vm, message, &transfers)?;
    if let Some(peer) = state.peer.get() {
        let event = Event::trusted(vm, &MESSAGE_EVENT, "message");
        let message = Message { data, ..Message::with_ports(vm, &ports)? };
        event.extension.set(event, Boxed::new(vm, message).to_value());
        send(vm, peer, event)?;
    }
    Ok(Value::UNDEFINED)
}

/// The other end still gets what was sent before, and then a `close` event.
fn close(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (_, state) = this_extension::<Port>(vm, args)?;
    state.is_detached.set(true);
    state.inbox.take();
    if let Some(peer) = state.peer.get() {
        state.peer.set(state, None);
        state_of(peer).peer.set(state_of(peer), None);
        let event = Event::trusted(vm, &EVENT, "close");
        send(vm, peer, event)?;
        // With no message to hold back, the peer need not be listening for messages to hear of this.
        if state_of(peer).inbox.borrow().len() == 1 {
            start(vm, peer)?;
        }
    }
    Ok(Value::UNDEFINED)
}

struct Message {
    data: Value,
    origin: Value,
    last_event_id: Value,
    source: Value,
    ports: Value,
}
payload!(Message, "MessageEvent", { data, origin, last_event_id, source, ports });

impl Message {
    fn with_ports(vm: &mut Vm, ports: &[Value]) -> JsResult<Self> {
        let ports = vm.try_array_from(ports)?;
        ports.set_integrity_level(vm, IntegrityLevel::Frozen)?;
        let empty = vm.empty_string().into();
        Ok(Message { data: Value::NULL, origin: empty, last_event_id: empty, source: Value::NULL, ports: ports.into() })
    }
}

macro_rules! message_field {
    ($name:literal, $field:ident) => {
        read_only(concat!("MessageEvent.prototype.", $name), |vm, args| {
            Ok(this_event_extension::<Message>(vm, args)?.$field)
        })
    };
}

pub(crate) static MESSAGE_EVENT: Interface =
    Interface::new("MessageEvent", 1, construct_event).extends(&EVENT).members(&[
        message_field!("data", data),
        message_field!("origin", origin),
        message_field!("lastEventId", last_event_id),
        message_field!("source", source),
        message_field!("ports", ports),
    ]);

fn construct_event(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (event, options) = Event::construct(vm, args, &MESSAGE_EVENT)?;
    let text = |vm: &mut Vm, name| {
        let given = options.get(vm, name)?.unwrap_or(vm.empty_string().into());
        given.to_js_string(vm).map(Value::from)
    };
    let data = options.get(vm, "data")?.unwrap_or(Value::NULL);
    let last_event_id = text(vm, "lastEventId")?;
    let origin = text(vm, "origin")?;
    let ports = match options.get(vm, "ports")? {
        Some(list) => list.iterate_to_list(vm)?,
        None => vm.new_list(),
    };
    let source = options.get(vm, "source")?.unwrap_or(Value::NULL);
    if ports.iter().any(|&port| as_port(port).is_none()) || !source.is_null() && as_port(source).is_none() {
        return Err(invalid_argument(vm, "port", "an instance of MessagePort"));
    }
    let message = Message { data, origin, last_event_id, source, ..Message::with_ports(vm, &ports)? };
    event.extension.set(event, Boxed::new(vm, message).to_value());
    Ok(event.to_value())
}
