//! The thread that enforces an engine's time limit.

use crate::{Error, Result};
use minijs_object::InterruptHandle;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
struct Status {
    deadline: Option<Instant>,
    expired: bool,
    /// The thread waits with no time-out, so a new deadline must wake it.
    is_idle: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    status: Mutex<Status>,
    changed: Condvar,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Deadlines only move forward, so the thread may sleep through any number of short calls.
    fn watch(&self, engine: &InterruptHandle) {
        let mut status = self.status();
        while !status.is_closed {
            let remaining = status.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            status.is_idle = remaining.is_none();
            status = match remaining {
                None => self.changed.wait(status).unwrap_or_else(PoisonError::into_inner),
                Some(Duration::ZERO) => {
                    engine.request_termination();
                    (status.deadline, status.expired) = (None, true);
                    status
                }
                Some(time) => self.changed.wait_timeout(status, time).unwrap_or_else(PoisonError::into_inner).0,
            };
        }
    }
}

pub(crate) struct Watchdog {
    limit: Duration,
    shared: Arc<Shared>,
    engine: InterruptHandle,
}

impl Watchdog {
    pub fn start(limit: Duration, engine: InterruptHandle) -> Result<Self> {
        let shared = Arc::new(Shared::default());
        let watchdog = Watchdog { limit, shared: shared.clone(), engine: engine.clone() };
        let thread = std::thread::Builder::new().name("minijs-watchdog".into()).spawn(move || shared.watch(&engine));
        thread.map(|_| watchdog).map_err(|error| Error::new(format!("cannot start a timer: {error}")))
    }

    /// Starts the clock for one call.
    pub fn arm(&self) {
        let mut status = self.shared.status();
        status.deadline = Instant::now().checked_add(self.limit);
        if std::mem::take(&mut status.is_idle) {
            self.shared.changed.notify_one();
        }
    }

    pub fn has_expired(&self) -> bool {
        self.shared.status().expired
    }

    /// Stops the clock. An interrupt that came too late for this call must not hit the next.
    pub fn disarm(&self) {
        let mut status = self.shared.status();
        status.deadline = None;
        if std::mem::take(&mut status.expired) {
            self.engine.cancel_termination();
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.shared.status().is_closed = true;
        self.shared.changed.notify_one();
    }
}
