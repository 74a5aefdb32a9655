//! The side of an engine's tasks that other threads reach: which of them are ready, and the executor to tell.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};

#[derive(Default)]
struct Queue {
    /// The ids of the tasks that have been woken, in order and as a set.
    order: VecDeque<u64>,
    ids: HashSet<u64>,
    /// Wakes whoever awaits the engine.
    executor: Option<Waker>,
}

#[derive(Default)]
pub(crate) struct Wakeups(Mutex<Queue>);

impl Wakeups {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn waker_for(self: &Arc<Self>, id: u64) -> Waker {
        Waker::from(Arc::new(TaskWaker { id, wakeups: self.clone() }))
    }

    pub(super) fn set_executor(&self, executor: &Waker) {
        let executor = executor.clone();
        // The old one is dropped after the lock is released, since that runs the executor's code.
        let _old = self.queue().executor.replace(executor);
    }

    /// Has whoever awaits the engine poll it again.
    pub fn wake_executor(&self) {
        let executor = self.queue().executor.take();
        if let Some(executor) = executor {
            executor.wake();
        }
    }

    pub(super) fn push(&self, id: u64) {
        let mut queue = self.queue();
        if queue.ids.insert(id) {
            queue.order.push_back(id);
        }
    }

    pub(super) fn count(&self) -> usize {
        self.queue().order.len()
    }

    pub(super) fn take_next(&self) -> Option<u64> {
        let mut queue = self.queue();
        let id = queue.order.pop_front()?;
        queue.ids.remove(&id);
        Some(id)
    }
}

struct TaskWaker {
    id: u64,
    wakeups: Arc<Wakeups>,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wakeups.push(self.id);
        self.wakeups.wake_executor();
    }
}
