//! The thread that stops an engine when its time is up.

use crate::{Error, InterruptHandle, Result};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
struct Status {
    due: Option<Instant>,
    /// When the thread will wake by itself, if ever. Only an earlier time has to wake it, so it sleeps through any
    /// number of short calls.
    alarm: Option<Instant>,
    has_expired: bool,
    is_closed: bool,
}

struct Shared {
    status: Mutex<Status>,
    changed: Condvar,
    engine: InterruptHandle,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn expire(&self, status: &mut Status) {
        status.due = None;
        status.has_expired = true;
        self.engine.vm.request_termination();
    }

    fn watch(&self) {
        let mut status = self.status();
        while !status.is_closed {
            status.alarm = status.due;
            status = match status.due.map(|due| due.saturating_duration_since(Instant::now())) {
                None => self.changed.wait(status).unwrap_or_else(PoisonError::into_inner),
                Some(Duration::ZERO) => {
                    self.expire(&mut status);
                    drop(status);
                    self.engine.wakeups.wake_executor();
                    self.status()
                }
                Some(time) => self.changed.wait_timeout(status, time).unwrap_or_else(PoisonError::into_inner).0,
            };
        }
    }
}

pub(crate) struct Watchdog(Arc<Shared>);

impl Watchdog {
    pub fn start(engine: InterruptHandle) -> Result<Self> {
        let shared = Arc::new(Shared { status: Mutex::default(), changed: Condvar::new(), engine });
        let watchdog = Watchdog(shared.clone());
        let thread = std::thread::Builder::new().name("minijs-watchdog".into()).spawn(move || shared.watch());
        thread.map(|_| watchdog).map_err(|error| Error::new(format!("cannot start a timer: {error}")))
    }

    /// Sets when the engine is to be stopped, which may be at once. A stop for an earlier time is withdrawn, if the
    /// engine has not noticed it yet.
    pub fn set(&self, due: Option<Instant>) {
        let mut status = self.0.status();
        if due.is_some_and(|due| due <= Instant::now()) {
            return self.0.expire(&mut status);
        }
        if std::mem::take(&mut status.has_expired) {
            self.0.engine.cancel();
        }
        status.due = due;
        if due.is_some_and(|due| status.alarm.is_none_or(|alarm| due < alarm)) {
            status.alarm = due;
            self.0.changed.notify_one();
        }
    }

    pub fn has_expired(&self) -> bool {
        self.0.status().has_expired
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.status().is_closed = true;
        self.0.changed.notify_one();
    }
}
