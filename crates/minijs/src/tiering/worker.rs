//! The background thread, which runs the phases from load elimination to the back end. What it is given has no way to read the heap.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use minijs_turbo::{Compilation, Journal, Schedule};
use minijs_x64::{Assembly, Refusal};

pub(super) struct Task {
    pub compilation: Compilation,
    pub options: minijs_x64::Options,
}

pub(super) struct Output {
    pub stable_shapes: Vec<u32>,
    pub journal: Journal,
    pub assembly: Result<Assembly, Refusal>,
    pub time: Duration,
}

impl Task {
    pub fn run(self) -> Output {
        let started = Instant::now();
        let Schedule { graph, cfg, stable_shapes, journal } = self.compilation.schedule();
        let assembly = minijs_x64::compile(&graph, &cfg, &self.options);
        Output { stable_shapes, journal, assembly, time: started.elapsed() }
    }
}

/// Runs tasks in order. Its thread ends soon after this is dropped.
pub(super) struct Worker {
    tasks: Sender<Task>,
    outputs: Receiver<Output>,
}

impl Worker {
    /// `None` if the system gives no thread.
    pub fn start() -> Option<Self> {
        let ((tasks, inbox), (outbox, outputs)) = (channel::<Task>(), channel());
        let work = move || inbox.into_iter().try_for_each(|task| outbox.send(task.run()).ok());
        std::thread::Builder::new().name("minijs compiler".into()).spawn(work).ok()?;
        Some(Self { tasks, outputs })
    }

    pub fn submit(&self, task: Task) {
        self.tasks.send(task).expect("the compiler thread runs until its engine is dropped");
    }

    /// The next output, if it is ready or is to be waited for.
    pub fn take(&self, wait: bool) -> Option<Output> {
        if wait { self.outputs.recv().ok() } else { self.outputs.try_recv().ok() }
    }
}
