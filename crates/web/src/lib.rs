//! Internal to minijs, with no stable API: `console`, `structuredClone` and the other globals that browsers and node
//! share. None of them reaches outside the engine by itself, and a realm has only those that its host installs.

#![forbid(unsafe_code)]

mod base64;
mod clone;
mod console;
mod inspect;
mod support;
mod text_coding;

pub use self::base64::install_base64;
pub use clone::install_structured_clone;
pub use console::{ConsoleSink, install_console};
pub use inspect::{InspectOptions, inspect};
pub use support::bytes_of;
pub use text_coding::install_text_coding;

use minijs_object::{JsResult, Native, Value, Vm};
use minijs_runtime::{Job, enqueue_job};

/// Defines `queueMicrotask` in the running realm.
pub fn install_queue_microtask(vm: &mut Vm) -> JsResult<()> {
    static FUNCTIONS: [Native; 1] = [Native::function("queueMicrotask", 1, |vm, args| {
        let callback = args.get(0).require_callable(vm)?;
        enqueue_job(vm, Job::calling(callback.into()));
        Ok(Value::UNDEFINED)
    })];
    support::define_natives(vm, vm.global_object(), &FUNCTIONS, &[])
}
