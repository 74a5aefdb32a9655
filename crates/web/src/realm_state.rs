//! What the web's globals keep for each realm: what its host has given them, its clock, and the interfaces made so far.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use minijs_object::{Boxed, Field, Gc, JsResult, Value, Vm, payload};
use minijs_runtime::{Job, enqueue_job};

use crate::console::ConsoleSink;
use crate::dom_exception::dom_error;
use crate::idl::MadeInterface;

pub(crate) struct RealmState {
    pub interfaces: RefCell<Vec<MadeInterface>>,
    pub console: RefCell<Option<Rc<dyn ConsoleSink>>>,
    /// The host's function that runs a task later, or `undefined`.
    scheduler: Field<Value>,
    started: Instant,
    /// The same moment, in milliseconds since 1970.
    pub time_origin: f64,
}
payload!(RealmState, "WebRealmState", { interfaces, scheduler });

impl RealmState {
    /// That of the running realm.
    pub fn of(vm: &mut Vm) -> Gc<Boxed<Self>> {
        vm.realm().extension_with(vm, |_| RealmState {
            interfaces: RefCell::default(),
            console: RefCell::default(),
            scheduler: Field::new(Value::UNDEFINED),
            started: Instant::now(),
            time_origin: milliseconds_since_1970(),
        })
    }
}

pub(crate) fn milliseconds_since_1970() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}

/// The milliseconds since the running realm got its first web global.
pub(crate) fn now(vm: &mut Vm) -> f64 {
    RealmState::of(vm).started.elapsed().as_secs_f64() * 1000.0
}

/// Has the running realm's tasks go through `scheduler(task, milliseconds, keepsAlive)`.
pub fn set_task_scheduler(vm: &mut Vm, scheduler: Value) -> JsResult<()> {
    scheduler.require_callable(vm)?;
    let state = RealmState::of(vm);
    state.scheduler.set(state, scheduler);
    Ok(())
}

/// Has the function `task` called soon. Where the host has no event loop, it runs as a promise job does.
pub(crate) fn queue_task(vm: &mut Vm, task: Value) -> JsResult<()> {
    match RealmState::of(vm).scheduler.get().defined() {
        Some(scheduler) => vm.call(scheduler, Value::UNDEFINED, &[task, Value::int32(0), true.into()]).map(drop),
        None => {
            enqueue_job(vm, Job::calling(task));
            Ok(())
        }
    }
}

/// Has the function `task` called after a delay, unless the program has nothing else to wait for.
pub(crate) fn queue_task_after(vm: &mut Vm, task: Value, milliseconds: f64) -> JsResult<()> {
    let Some(scheduler) = RealmState::of(vm).scheduler.get().defined() else {
        return Err(dom_error(vm, "NotSupportedError", "This host has no timers"));
    };
    vm.call(scheduler, Value::UNDEFINED, &[task, milliseconds.into(), false.into()]).map(drop)
}
