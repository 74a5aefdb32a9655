//! Continuation data, or the asynchronous context: one value of the host's, which follows work through promises and jobs.
//!
//! A reaction or a job that is made while there is a context is wrapped, so that it runs with that context. Others run
//! with none, and so a program that never sets one pays only for the test.

use minijs_object::{Boxed, JsResult, Value, Vm, payload};

use crate::{Handlers, Job, Jobs};

pub fn continuation_data(vm: &mut Vm) -> Value {
    Jobs::of(vm).context.unwrap_or(Value::UNDEFINED)
}

/// `undefined` means none.
pub fn set_continuation_data(vm: &mut Vm, context: Value) {
    Jobs::of(vm).context = context.defined();
}

struct BoundJob {
    job: Job,
    context: Value,
}

payload!(BoundJob, "BoundJob", { job, context });

struct BoundReaction {
    handlers: &'static Handlers,
    values: [Value; 3],
    context: Value,
}

payload!(BoundReaction, "BoundReaction", { values, context });

static BOUND: Handlers = Handlers {
    fulfilled: |vm, [bound, .., value]| run_reaction(vm, bound, Ok(value)),
    rejected: |vm, [bound, .., reason]| run_reaction(vm, bound, Err(reason)),
};

#[cold]
pub(crate) fn bind_job(vm: &mut Vm, job: Job, context: Value) -> Job {
    let bound = Boxed::new(vm, BoundJob { job, context });
    Job { run: run_job, values: [bound.into(); 4] }
}

fn run_job(vm: &mut Vm, [bound, ..]: [Value; 4]) -> JsResult<()> {
    let bound = bound.boxed::<BoundJob>().expect("the job is made with the one that it wraps");
    Jobs::of(vm).context = Some(bound.context);
    (bound.job.run)(vm, bound.job.values)
}

/// The handlers and values of a reaction, tied to the current context if there is one.
#[inline]
pub(crate) fn bind_reaction(
    vm: &mut Vm,
    handlers: &'static Handlers,
    values: [Value; 3],
) -> (&'static Handlers, [Value; 3]) {
    match Jobs::of(vm).context {
        None => (handlers, values),
        Some(context) => (&BOUND, [Boxed::new(vm, BoundReaction { handlers, values, context }).into(); 3]),
    }
}

/// Undoes [`bind_reaction`].
pub(crate) fn unbind_reaction(handlers: &'static Handlers, values: [Value; 3]) -> (&'static Handlers, [Value; 3]) {
    values[0].boxed::<BoundReaction>().map_or((handlers, values), |bound| (bound.handlers, bound.values))
}

fn run_reaction(vm: &mut Vm, bound: Value, settled: Result<Value, Value>) -> JsResult<()> {
    let bound = bound.boxed::<BoundReaction>().expect("the reaction is made with the one that it wraps");
    let [first, second, third] = bound.values;
    Jobs::of(vm).context = Some(bound.context);
    match settled {
        Ok(value) => (bound.handlers.fulfilled)(vm, [first, second, third, value]),
        Err(reason) => (bound.handlers.rejected)(vm, [first, second, third, reason]),
    }
}
