//! The limits on time: for each call, for a part of one, and the deadline that spans them all.

use crate::watchdog::Watchdog;
use crate::{Context, Result};
use minijs_object::Termination;
use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct Clock {
    time_limit: Cell<Option<Duration>>,
    deadline: Cell<Option<Instant>>,
    /// When the running call from the host must end.
    call_end: Cell<Option<Instant>>,
    /// When the innermost [`Context::with_time_limit`] must end.
    scope_end: Cell<Option<Instant>>,
    /// Started by the first limit.
    watchdog: OnceCell<Watchdog>,
}

impl Clock {
    #[inline]
    pub fn start_call(&self) {
        if self.watchdog.get().is_some() {
            self.call_end.set(self.time_limit.get().and_then(|limit| Instant::now().checked_add(limit)));
            self.tell_watchdog();
        }
    }

    #[inline]
    pub fn end_call(&self) {
        if self.watchdog.get().is_some() {
            self.call_end.set(None);
            self.tell_watchdog();
        }
    }

    pub fn has_expired(&self) -> bool {
        self.watchdog.get().is_some_and(Watchdog::has_expired)
    }

    fn tell_watchdog(&self) {
        if let Some(watchdog) = self.watchdog.get() {
            watchdog.set([&self.deadline, &self.call_end, &self.scope_end].into_iter().filter_map(Cell::get).min());
        }
    }
}

impl Context {
    /// The clock, ready to enforce a limit if `is_needed`.
    fn clock(&self, is_needed: bool) -> Result<&Clock> {
        let clock = &self.state().clock;
        if is_needed && clock.watchdog.get().is_none() {
            let watchdog = Watchdog::start(self.interrupt_handle())?;
            clock.watchdog.get_or_init(|| watchdog);
        }
        Ok(clock)
    }

    /// Changes [`Options::time_limit`](crate::Options::time_limit), from the next call on.
    ///
    /// The first limit on time starts a thread, and fails if the system refuses that.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) -> Result<()> {
        self.clock(limit.is_some())?.time_limit.set(limit);
        Ok(())
    }

    /// Sets a moment at which the engine stops with [`ErrorKind::TimeLimit`](crate::ErrorKind::TimeLimit), whether it
    /// is running a script or being awaited. From then on every call fails, until the deadline is moved or removed.
    ///
    /// ```
    /// use std::time::{Duration, Instant};
    ///
    /// let mut engine = minijs::Engine::new();
    /// engine.set_deadline(Some(Instant::now() + Duration::from_millis(20)))?;
    /// let error = loop {
    ///     if let Err(error) = engine.eval::<()>("'a short call'") { break error }
    /// };
    /// assert_eq!(error.kind(), minijs::ErrorKind::TimeLimit);
    /// engine.set_deadline(None)?;
    /// assert_eq!(engine.eval::<i32>("6 * 7")?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn set_deadline(&mut self, deadline: Option<Instant>) -> Result<()> {
        let clock = self.clock(deadline.is_some())?;
        clock.deadline.set(deadline);
        clock.tell_watchdog();
        Ok(())
    }

    /// The deadline, for a host function that blocks and so has to keep it by itself.
    pub fn deadline(&self) -> Option<Instant> {
        self.state().clock.deadline.get()
    }

    /// Does `work`, whose scripts are stopped with [`ErrorKind::TimeLimit`](crate::ErrorKind::TimeLimit) once it has
    /// taken `limit` in all. In a host function, that stops only them: the script that called it can go on.
    pub fn with_time_limit<T>(&mut self, limit: Duration, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        let clock = self.clock(true)?;
        let outer_end = clock.scope_end.get();
        clock.scope_end.set(Instant::now().checked_add(limit).into_iter().chain(outer_end).min());
        clock.tell_watchdog();

        let result = catch_unwind(AssertUnwindSafe(|| work(self)));

        let clock = &self.state().clock;
        let had_expired = clock.has_expired();
        clock.scope_end.set(outer_end);
        clock.tell_watchdog();
        let was_only_this_limit = had_expired && !clock.has_expired();
        let result = result.unwrap_or_else(|panic| resume_unwind(panic));
        if was_only_this_limit && self.vm().termination() == Some(Termination::Interrupted) {
            self.vm_mut().take_termination();
        }
        result
    }
}
