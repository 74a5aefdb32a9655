//! The queue of jobs, or microtasks.

use std::cell::RefCell;
use std::rc::Rc;

use minijs_heap::{Trace, Tracer, trace_fields};
use rustc_hash::FxHashSet;

use crate::{JsResult, Value, Vm};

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

impl Vm {
    pub fn cleanup_queue(&self) -> CleanupQueue {
        self.cleanups.clone()
    }

    /// AddToKeptObjects: keeps the target of a weak reference alive until the queue of jobs is next empty.
    pub fn keep_during_job(&mut self, target: Value) {
        self.kept_objects.insert(target);
    }

    #[inline]
    pub fn enqueue_job(&mut self, job: Job) {
        self.jobs.push_back(job);
        if self.jobs.len() == self.jobs.capacity() && self.jobs.len() >= LONG_QUEUE {
            self.grow_job_queue();
        }
    }

    /// A script can fill the queue without allocating a cell, so its growth is checked against the heap limit.
    #[cold]
    fn grow_job_queue(&mut self) {
        let bytes = self.jobs.len() * size_of::<Job>();
        if !self.make_room(|heap| heap.has_room_for_external(bytes)) {
            return self.interrupts.report_heap_limit();
        }
        self.jobs.reserve(self.jobs.len());
        self.jobs_memory = Some(self.heap.external_bytes(self.jobs.capacity() * size_of::<Job>()));
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Runs jobs until there are none. If one throws, the rest stay in the queue.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        loop {
            while let Some(job) = self.jobs.pop_front() {
                let result = (job.run)(self, job.values);
                self.job_promise = None;
                result?;
                self.poll_interrupts()?;
            }
            self.kept_objects.clear();
            self.jobs.extend(self.cleanups.0.borrow_mut().drain().map(Job::calling));
            if self.jobs.is_empty() {
                self.clear_jobs();
                return Ok(());
            }
        }
    }

    /// Drops the jobs that are waiting, as a host may after a termination.
    pub fn clear_jobs(&mut self) {
        self.jobs.clear();
        if self.jobs_memory.take().is_some() {
            self.jobs.shrink_to(LONG_QUEUE);
        }
    }
}
