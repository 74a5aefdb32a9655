//! Compiling one function, and the background thread that does it for hot ones.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use minijs_machine::Refusal;

use super::{Assembly, ModuleCode};
use crate::module::Module;
use crate::translate::{Target, Tier, translate};

pub struct Task {
    pub target: Arc<Target>,
    pub module: Arc<Module>,
    pub function: u32,
    pub tier: Tier,
}

pub struct Output {
    pub function: u32,
    pub tier: Tier,
    pub assembly: Result<Assembly, Refusal>,
    pub time: Duration,
}

impl Task {
    pub fn run(self) -> Output {
        let Self { target, module, function, tier } = self;
        let started = Instant::now();
        let translation = translate(&target, &module, function, tier);
        let assembly = translation.and_then(|translation| Assembly::new(&target, translation, tier != Tier::Baseline));
        Output { function, tier, assembly, time: started.elapsed() }
    }
}

/// A task that panics gives its panic.
type Channels = (Sender<Task>, Receiver<std::thread::Result<Output>>);

/// Runs tasks in order. Its thread starts with the first, and ends soon after this is dropped.
#[derive(Default)]
pub struct Queue {
    thread: OnceCell<Option<Channels>>,
    /// For whom each unfinished task is.
    owners: RefCell<VecDeque<Weak<ModuleCode>>>,
}

fn start() -> Option<Channels> {
    let (tasks, inbox) = channel::<Task>();
    let (outbox, outputs) = channel();
    let work =
        move || inbox.into_iter().try_for_each(|task| outbox.send(catch_unwind(AssertUnwindSafe(|| task.run()))).ok());
    std::thread::Builder::new().name("minijs wasm".into()).spawn(work).ok()?;
    Some((tasks, outputs))
}

impl Queue {
    /// Gives the task back if the system gives no thread.
    pub fn submit(&self, owner: &Rc<ModuleCode>, task: Task) -> Option<Task> {
        let Some((tasks, _)) = self.thread.get_or_init(start) else { return Some(task) };
        tasks.send(task).expect("the thread runs until its engine is dropped");
        self.owners.borrow_mut().push_back(Rc::downgrade(owner));
        None
    }

    /// The next output that is ready and still wanted. The panic of its task goes on in this thread.
    pub fn take(&self) -> Option<(Rc<ModuleCode>, Output)> {
        let (_, outputs) = self.thread.get()?.as_ref()?;
        outputs.try_iter().find_map(|outcome| {
            let owner = self.owners.borrow_mut().pop_front()?.upgrade();
            owner.zip(Some(outcome.unwrap_or_else(|panic| resume_unwind(panic))))
        })
    }
}
