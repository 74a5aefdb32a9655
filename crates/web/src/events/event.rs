//! `Event` and `CustomEvent`.

use std::cell::Cell;

use minijs_object::{Args, Boxed, Field, Gc, Instance, JsResult, Object, Payload, PropertyKey, Value, Vm, payload};

use crate::idl::{Dictionary, Interface, attribute, operation, read_only, required};
use crate::realm_state::now;

const AT_TARGET: i32 = 2;

pub(crate) struct Event {
    pub(super) kind: Field<PropertyKey>,
    time_stamp: f64,
    bubbles: Cell<bool>,
    cancelable: Cell<bool>,
    composed: bool,
    /// Whether the engine fired it, and not a script.
    pub(super) is_trusted: Cell<bool>,
    pub(super) target: Field<Value>,
    pub(super) is_dispatching: Cell<bool>,
    pub(super) is_in_passive_listener: Cell<bool>,
    pub(super) is_canceled: Cell<bool>,
    pub(super) is_stopped: Cell<bool>,
    pub(super) is_stopped_at_once: Cell<bool>,
    pub extension: Field<Value>,
}
payload!(Event, "Event", { kind, target, extension });

macro_rules! getter {
    ($name:literal, |$event:ident| $value:expr) => {
        read_only(concat!("Event.prototype.", $name), |vm, args| {
            let $event = args.this_payload::<Event>(vm)?;
            Ok($value.into())
        })
    };
}

pub(crate) static EVENT: Interface =
    Interface::new("Event", 1, |vm, args| Event::construct(vm, args, &EVENT).map(|(event, _)| event.to_value()))
        .constants(&[("NONE", 0), ("CAPTURING_PHASE", 1), ("AT_TARGET", AT_TARGET), ("BUBBLING_PHASE", 3)])
        .members(&[
            read_only("Event.prototype.type", |vm, args| Ok(args.this_payload::<Event>(vm)?.kind.get().to_value(vm))),
            getter!("target", |event| event.target.get()),
            getter!("srcElement", |event| event.target.get()),
            getter!("currentTarget", |event| event.current_target().unwrap_or(Value::NULL)),
            getter!("eventPhase", |event| if event.is_dispatching.get() { AT_TARGET } else { 0 }),
            getter!("bubbles", |event| event.bubbles.get()),
            getter!("cancelable", |event| event.cancelable.get()),
            getter!("composed", |event| event.composed),
            getter!("defaultPrevented", |event| event.is_canceled.get()),
            getter!("isTrusted", |event| event.is_trusted.get()),
            getter!("timeStamp", |event| event.time_stamp),
            attribute(
                "Event.prototype.cancelBubble",
                |vm, args| Ok(args.this_payload::<Event>(vm)?.is_stopped.get().into()),
                |vm, args| {
                    change(vm, args, |event| event.is_stopped.update(|stopped| stopped || args.get(0).to_boolean()))
                },
            ),
            attribute(
                "Event.prototype.returnValue",
                |vm, args| Ok((!args.this_payload::<Event>(vm)?.is_canceled.get()).into()),
                |vm, args| change(vm, args, if args.get(0).to_boolean() { |_: &Event| {} } else { Event::cancel }),
            ),
            operation("Event.prototype.composedPath", 0, |vm, args| {
                let target = args.this_payload::<Event>(vm)?.current_target();
                Ok(vm.array_from(target.as_slice()).into())
            }),
            operation("Event.prototype.stopPropagation", 0, |vm, args| {
                change(vm, args, |event| event.is_stopped.set(true))
            }),
            operation("Event.prototype.stopImmediatePropagation", 0, |vm, args| {
                change(vm, args, |event| {
                    event.is_stopped.set(true);
                    event.is_stopped_at_once.set(true);
                })
            }),
            operation("Event.prototype.preventDefault", 0, |vm, args| change(vm, args, Event::cancel)),
            operation("Event.prototype.initEvent", 1, |vm, args| initialize(vm, args).map(|_| Value::UNDEFINED)),
        ]);

impl Event {
    fn plain(vm: &mut Vm, kind: PropertyKey) -> Self {
        Event {
            kind: Field::new(kind),
            time_stamp: now(vm),
            bubbles: Cell::new(false),
            cancelable: Cell::new(false),
            composed: false,
            is_trusted: Cell::new(false),
            target: Field::new(Value::NULL),
            is_dispatching: Cell::new(false),
            is_in_passive_listener: Cell::new(false),
            is_canceled: Cell::new(false),
            is_stopped: Cell::new(false),
            is_stopped_at_once: Cell::new(false),
            extension: Field::new(Value::UNDEFINED),
        }
    }

    /// An event for the engine itself to fire.
    pub fn trusted(vm: &mut Vm, interface: &'static Interface, kind: &str) -> Gc<Instance<Event>> {
        let prototype = interface.prototype(vm);
        let kind = vm.key(kind);
        let event = Event { is_trusted: Cell::new(true), ..Event::plain(vm, kind) };
        vm.new_payload(prototype, event)
    }

    /// The part of a constructor that all events share. It also gives the options, for the rest to be read from.
    pub fn construct(
        vm: &mut Vm,
        args: Args,
        interface: &'static Interface,
    ) -> JsResult<(Gc<Instance<Event>>, Dictionary)> {
        let prototype: Gc<Object> = interface.prototype_for_new(vm, args)?;
        let kind = kind_argument(vm, args)?;
        let options = Dictionary::of(vm, args.get(1))?;
        let event = Event {
            bubbles: options.flag(vm, "bubbles")?.into(),
            cancelable: options.flag(vm, "cancelable")?.into(),
            composed: options.flag(vm, "composed")?,
            ..Event::plain(vm, kind)
        };
        Ok((vm.new_payload(prototype, event), options))
    }

    fn current_target(&self) -> Option<Value> {
        self.is_dispatching.get().then(|| self.target.get())
    }

    pub(super) fn cancel(&self) {
        if self.cancelable.get() && !self.is_in_passive_listener.get() {
            self.is_canceled.set(true);
        }
    }
}

/// The first argument as an event's type. A key is interned, and so is quick to compare.
pub(super) fn kind_argument(vm: &mut Vm, args: Args) -> JsResult<PropertyKey> {
    let kind = required(vm, args, 0, "type")?.to_js_string(vm)?;
    Ok(PropertyKey::from_string(vm, kind))
}

fn change(vm: &mut Vm, args: Args, action: impl FnOnce(&Event)) -> JsResult<Value> {
    let event = args.this_payload::<Event>(vm)?;
    action(&event);
    Ok(Value::UNDEFINED)
}

/// `initEvent`, which does nothing to an event that is being dispatched. Tells whether it did anything.
fn initialize(vm: &mut Vm, args: Args) -> JsResult<bool> {
    let event = args.this_payload::<Event>(vm)?;
    let kind = kind_argument(vm, args)?;
    if event.is_dispatching.get() {
        return Ok(false);
    }
    event.kind.set(event, kind);
    event.target.set(event, Value::NULL);
    event.bubbles.set(args.get(1).to_boolean());
    event.cancelable.set(args.get(2).to_boolean());
    for flag in [&event.is_trusted, &event.is_canceled, &event.is_stopped, &event.is_stopped_at_once] {
        flag.set(false);
    }
    Ok(true)
}

/// What the receiver, an event of a derived interface, has beyond an `Event`.
pub(crate) fn this_event_extension<T: Payload>(vm: &mut Vm, args: Args) -> JsResult<Gc<Boxed<T>>> {
    let extension = args.this().payload::<Event>().and_then(|event| event.extension.get().boxed());
    extension.ok_or_else(|| args.incompatible_receiver(vm))
}

struct Detail(Field<Value>);
payload!(Detail, "CustomEvent", { 0 });

pub(crate) static CUSTOM_EVENT: Interface = Interface::new("CustomEvent", 1, |vm, args| {
    let (event, options) = Event::construct(vm, args, &CUSTOM_EVENT)?;
    let detail = options.get(vm, "detail")?.unwrap_or(Value::NULL);
    event.extension.set(event, Boxed::new(vm, Detail(Field::new(detail))).to_value());
    Ok(event.to_value())
})
.extends(&EVENT)
.members(&[
    read_only("CustomEvent.prototype.detail", |vm, args| Ok(this_event_extension::<Detail>(vm, args)?.0.get())),
    operation("CustomEvent.prototype.initCustomEvent", 1, |vm, args| {
        let detail = this_event_extension::<Detail>(vm, args)?;
        if initialize(vm, args)? {
            detail.0.set(detail, args.get(3).defined().unwrap_or(Value::NULL));
        }
        Ok(Value::UNDEFINED)
    }),
]);
