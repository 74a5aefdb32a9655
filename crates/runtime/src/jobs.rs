//! The queue of jobs, or microtasks.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use minijs_heap::{ExternalBytes, Gc, Trace, Tracer, trace_fields};
use minijs_object::{JsResult, Value, Vm};
use rustc_hash::FxHashSet;

use crate::continuation_data::bind_job;
use crate::{Promise, State};

/// A queue with room for more jobs than this counts toward the heap limit, and is cut back when it empties.
const LONG_QUEUE: usize = 4096;

/// Something to do once the stack is empty: a Rust function, and the values to give it.
#[derive(Clone, Copy)]
pub struct Job {
    pub run: fn(&mut Vm, [Value; 4]) -> JsResult<()>,
    pub values: [Value; 4],
}

impl Job {
    /// A job that calls `function` with no arguments, as `queueMicrotask` makes.
    pub fn calling(function: Value) -> Self {
        Self { run: |vm, [function, ..]| vm.call(function, Value::UNDEFINED, &[]).map(drop), values: [function; 4] }
    }
}

impl Trace for Job {
    fn trace(&self, tracer: &mut Tracer) {
        self.values.trace(tracer);
    }
}

/// The functions that a collection wants called once the other jobs are done. Adding one allocates nothing in the heap.
#[derive(Clone, Default)]
pub struct CleanupQueue(Rc<RefCell<FxHashSet<Value>>>);

trace_fields!(CleanupQueue { 0 });

impl CleanupQueue {
    pub fn schedule(&self, function: Value) {
        self.0.borrow_mut().insert(function);
    }
}

/// The jobs of one engine, and what lasts as long as they do.
#[derive(Default)]
pub(crate) struct Jobs {
    queue: VecDeque<Job>,
    /// Counts the queue toward the heap limit, once it is long.
    queue_memory: Option<ExternalBytes>,
    /// The promise that the running job will settle, from which stack traces find who waits for it.
    pub(crate) running_promise: Option<Gc<Promise>>,
    /// The asynchronous context, if there is one.
    pub(crate) context: Option<Value>,
    /// Promises that were rejected with no handler, some of which may have one by now.
    pub(crate) rejected_promises: Vec<Gc<Promise>>,
    /// The targets of weak references that the running job has touched.
    kept_objects: FxHashSet<Value>,
    cleanups: CleanupQueue,
}

trace_fields!(Jobs { queue, running_promise, context, rejected_promises, kept_objects, cleanups });

impl Jobs {
    #[inline(always)]
    pub(crate) fn of(vm: &mut Vm) -> &mut Self {
        &mut State::of_mut(vm).jobs
    }
}

pub fn cleanup_queue(vm: &Vm) -> CleanupQueue {
    State::of(vm).jobs.cleanups.clone()
}

/// AddToKeptObjects: keeps the target of a weak reference alive until the queue of jobs is next empty.
pub fn keep_during_job(vm: &mut Vm, target: Value) {
    Jobs::of(vm).kept_objects.insert(target);
}

/// Queues a job, to run in the current asynchronous context.
#[inline]
pub fn enqueue_job(vm: &mut Vm, mut job: Job) {
    if let Some(context) = Jobs::of(vm).context {
        job = bind_job(vm, job, context);
    }
    push_job(vm, job);
}

#[inline]
pub(crate) fn push_job(vm: &mut Vm, job: Job) {
    let queue = &mut Jobs::of(vm).queue;
    queue.push_back(job);
    if queue.len() == queue.capacity() && queue.len() >= LONG_QUEUE {
        grow_queue(vm);
    }
}

/// A script can fill the queue without allocating a cell, so its growth is checked against the heap limit.
#[cold]
fn grow_queue(vm: &mut Vm) {
    let length = Jobs::of(vm).queue.len();
    if vm.make_external_room(length * size_of::<Job>()) {
        Jobs::of(vm).queue.reserve(length);
        let bytes = Jobs::of(vm).queue.capacity() * size_of::<Job>();
        Jobs::of(vm).queue_memory = Some(vm.heap.external_bytes(bytes));
    }
}

pub fn has_jobs(vm: &Vm) -> bool {
    !State::of(vm).jobs.queue.is_empty()
}

/// Runs jobs until there are none. If one throws, the rest stay in the queue.
pub fn run_jobs(vm: &mut Vm) -> JsResult<()> {
    let outer_context = Jobs::of(vm).context;
    let result = run_until_empty(vm);
    Jobs::of(vm).context = outer_context;
    result
}

fn run_until_empty(vm: &mut Vm) -> JsResult<()> {
    loop {
        while let Some(job) = Jobs::of(vm).queue.pop_front() {
            Jobs::of(vm).context = None;
            let result = (job.run)(vm, job.values);
            Jobs::of(vm).running_promise = None;
            result?;
            vm.poll_interrupts()?;
        }
        let jobs = Jobs::of(vm);
        jobs.kept_objects.clear();
        jobs.queue.extend(jobs.cleanups.0.borrow_mut().drain().map(Job::calling));
        if jobs.queue.is_empty() {
            clear_jobs(vm);
            return Ok(());
        }
    }
}

/// Drops the jobs that are waiting, as a host may after a termination.
pub fn clear_jobs(vm: &mut Vm) {
    let jobs = Jobs::of(vm);
    jobs.queue.clear();
    if jobs.queue_memory.take().is_some() {
        jobs.queue.shrink_to(LONG_QUEUE);
    }
}
