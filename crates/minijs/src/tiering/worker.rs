//! The background thread, which runs the phases from load elimination to the back end. What it is given has no way to
//! read the heap.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use minijs_turbo::codegen::{self, Assembly, Refusal};
use minijs_turbo::{Compilation, Journal, Reliance, Schedule};

pub(super) struct Task {
    pub compilation: Compilation,
    pub options: codegen::Options,
}

pub(super) struct Output {
    pub relied_on: Reliance,
    pub journal: Journal,
    pub assembly: Result<Assembly, Refusal>,
    pub time: Duration,
}

impl Task {
    pub fn run(self) -> Output {
        #[cfg(test)]
        assert_ne!(self.options.deopt_every_n_times, Some(crate::panic_tests::BREAKS_COMPILER), "sabotage");
        let started = Instant::now();
        let Schedule { graph, cfg, relied_on, mut journal } = self.compilation.schedule();
        let assembly = codegen::generate(&graph, &cfg, &self.options, &mut journal);
        Output { relied_on, journal, assembly, time: started.elapsed() }
    }
}

/// Runs tasks in order. Its thread ends soon after this is dropped.
pub(super) struct Worker {
    tasks: Sender<Task>,
    /// A task that panics gives its panic.
    outputs: Receiver<std::thread::Result<Output>>,
}

impl Worker {
    /// `None` if the system gives no thread.
    pub fn start() -> Option<Self> {
        let (tasks, inbox) = channel::<Task>();
        let (outbox, outputs) = channel();
        let work = move || {
            for task in inbox {
                if outbox.send(catch_unwind(AssertUnwindSafe(|| task.run()))).is_err() {
                    break;
                }
            }
        };
        std::thread::Builder::new().name("minijs compiler".into()).spawn(work).ok()?;
        Some(Self { tasks, outputs })
    }

    pub fn submit(&self, task: Task) {
        self.tasks.send(task).expect("the compiler thread runs until its engine is dropped");
    }

    /// The next output, if it is ready or is to be waited for. The panic of its task goes on in this thread.
    pub fn take(&self, wait: bool) -> Option<Output> {
        let outcome = if wait { self.outputs.recv().ok()? } else { self.outputs.try_recv().ok()? };
        Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
