//! What the event loop and `node:process` ask of the engine and of the host.

use super::{Exports, Outcome};
use crate::Layer;
use crate::system::{Descriptor, events};
use minijs::{Context, Error, Result, Serde, Value};
use std::io::Write;
use std::rc::Rc;
use std::time::Duration;

pub(crate) fn create(layer: &Rc<Layer>, cx: &mut Context) -> Result<Value> {
    let mut runtime = Exports::new(cx)?;
    runtime.value("version", env!("CARGO_PKG_VERSION"))?;
    runtime.value("settings", Serde(&layer.settings))?;
    runtime.value("stripsTypes", cfg!(feature = "typescript"))?;
    let replaced = |name| layer.replaced_globals.borrow().get(name).cloned();
    runtime.value("console", replaced("console"))?;
    runtime.value("clearHostTimer", replaced("clearTimeout"))?;
    let started = layer.started;
    runtime.function("now", move || started.elapsed().as_secs_f64() * 1000.0)?;
    runtime.variadic("runJobs", |cx, _| cx.run_jobs())?;
    runtime.variadic("takeRejection", |cx, _| {
        Ok(cx.take_rejected_promise()?.map(|(promise, reason)| vec![promise, reason]))
    })?;
    runtime.variadic("heapBytes", |cx, _| Ok(cx.heap_statistics().used_bytes))?;
    // Turns them on or off if it is given an argument, and tells which they are.
    runtime.method(layer, "sourceMaps", |layer, cx, call| {
        if let Some(is_on) = call.argument::<Option<bool>>(cx, 0)? {
            layer.source_maps.is_off.set(!is_on);
        }
        Ok(!layer.source_maps.is_off.get())
    })?;
    runtime.function("exit", |status| Err::<(), _>(Error::exit(status)))?;
    runtime.function("wait", wait)?;
    runtime.function("catchSignal", |number| Outcome(events::catch_signal(number)))?;
    runtime.function("releaseSignal", |number| Outcome(events::release_signal(number)))?;
    Ok(runtime.object)
}

fn wait(readers: Vec<Descriptor>, writers: Vec<Descriptor>, milliseconds: f64) -> Result<Vec<usize>> {
    // The host may hold an unfinished line, such as a question. The next write reports a failure.
    let _ = std::io::stdout().flush();
    let timeout = Duration::try_from_secs_f64(milliseconds.max(0.0) / 1000.0).ok();
    events::wait(&readers, &writers, timeout).map_err(|error| Error::new(format!("cannot wait for events: {error}")))
}
