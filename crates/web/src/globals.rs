//! The groups of globals that a host can install. Each global is made when a script first touches it.

use minijs_object::{Args, Attributes, JsResult, Native, Value, Vm};
use minijs_runtime::{Job, enqueue_job};

use crate::realm_state::RealmState;
use crate::{base64, blob, clone, crypto, dom_exception, events, messaging, performance, text_coding, url};

/// A property of the global object.
pub struct Global {
    name: &'static str,
    attributes: Attributes,
    make: fn(&mut Vm) -> Value,
}

/// A constructor, which Web IDL does not make enumerable.
macro_rules! interface {
    ($name:literal, $interface:expr) => {
        Global { name: $name, attributes: Attributes::HIDDEN, make: |vm| $interface.constructor(vm).into() }
    };
}

macro_rules! function {
    ($name:literal, $body:expr) => {
        value($name, |vm| {
            static NATIVE: Native = Native::function($name, 1, $body);
            vm.new_native(&NATIVE).into()
        })
    };
}

const fn value(name: &'static str, make: fn(&mut Vm) -> Value) -> Global {
    Global { name, attributes: Attributes::DEFAULT, make }
}

pub const BASE64: &[Global] = &[function!("atob", base64::decode), function!("btoa", base64::encode)];

pub const BLOB: &[Global] = &[interface!("Blob", blob::BLOB), interface!("File", blob::FILE)];

pub const CRYPTO: &[Global] = &[interface!("Crypto", crypto::CRYPTO), value("crypto", crypto::new)];

pub const EVENTS: &[Global] = &[
    interface!("DOMException", dom_exception::DOM_EXCEPTION),
    interface!("Event", events::EVENT),
    interface!("CustomEvent", events::CUSTOM_EVENT),
    interface!("EventTarget", events::EVENT_TARGET),
    interface!("AbortController", events::ABORT_CONTROLLER),
    interface!("AbortSignal", events::ABORT_SIGNAL),
];

pub const MESSAGING: &[Global] = &[
    interface!("MessageChannel", messaging::MESSAGE_CHANNEL),
    interface!("MessagePort", messaging::MESSAGE_PORT),
    interface!("MessageEvent", messaging::MESSAGE_EVENT),
];

pub const PERFORMANCE: &[Global] = &[
    interface!("Performance", performance::PERFORMANCE),
    interface!("PerformanceEntry", performance::ENTRY),
    interface!("PerformanceMark", performance::MARK),
    interface!("PerformanceMeasure", performance::MEASURE),
    interface!("PerformanceObserver", performance::OBSERVER),
    interface!("PerformanceObserverEntryList", performance::ENTRY_LIST),
    value("performance", performance::new),
];

pub const QUEUE_MICROTASK: &[Global] = &[function!("queueMicrotask", queue_microtask)];

pub const STRUCTURED_CLONE: &[Global] = &[function!("structuredClone", clone::structured_clone)];

pub const TEXT_CODING: &[Global] =
    &[interface!("TextEncoder", text_coding::TEXT_ENCODER), interface!("TextDecoder", text_coding::TEXT_DECODER)];

pub const URL: &[Global] = &[interface!("URL", url::URL), interface!("URLSearchParams", url::SEARCH_PARAMS)];

/// Defines a group of globals in the running realm.
pub fn install(vm: &mut Vm, group: &[Global]) -> JsResult<()> {
    // This starts the realm's clock.
    RealmState::of(vm);
    group.iter().try_for_each(|global| vm.define_lazy_global(global.name, global.attributes, global.make))
}

fn queue_microtask(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let callback = args.get(0).require_callable(vm)?;
    enqueue_job(vm, Job::calling(callback.into()));
    Ok(Value::UNDEFINED)
}
