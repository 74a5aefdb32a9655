//! The queue of jobs, or microtasks.

use minijs_heap::{Trace, Tracer};

use crate::{JsResult, Value, Vm};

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

impl Vm {
    #[inline]
    pub fn enqueue_job(&mut self, job: Job) {
        self.jobs.push_back(job);
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Runs jobs until there are none. If one throws, the rest stay in the queue.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        while let Some(job) = self.jobs.pop_front() {
            (job.run)(self, job.values)?;
            self.poll_interrupts()?;
        }
        self.kept_objects.clear();
        Ok(())
    }

    /// Drops the jobs that are waiting, as a host may after a termination.
    pub fn clear_jobs(&mut self) {
        self.jobs.clear();
    }
}
