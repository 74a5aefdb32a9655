//! Drives the event loop, which is `js/internal/loop.js`, and ends the process as node does.
//!
//! Until a program has loaded that module, it has no ticks, timers or listeners, and only promise jobs are run.

use crate::{Node, system};
use minijs::{Context, Error, ErrorKind, FromJs, IntoArguments, Result};
use std::time::{Duration, Instant};

const LOOP: &str = "internal/loop";
const ENDING: &str = "internal/process/ending";

/// How often files are looked at by a host that cannot wait in the loop, because it waits for something of its own.
const GLANCE_INTERVAL: Duration = Duration::from_millis(5);

impl Node {
    fn call<T: FromJs>(&self, cx: &mut Context, module: &str, name: &str, arguments: impl IntoArguments) -> Result<T> {
        self.0.builtin(cx, module)?.call_method(cx, name, arguments)
    }

    /// Runs ticks and promise jobs until there are none. An exception or a rejection that the program does not take is
    /// an error.
    pub fn run_jobs(&self, cx: &mut Context) -> Result<()> {
        while let Err(error) = self.checkpoint(cx) {
            self.offer(cx, error)?;
        }
        Ok(())
    }

    fn checkpoint(&self, cx: &mut Context) -> Result<()> {
        if !self.0.has_loaded(LOOP) {
            cx.run_jobs()?;
        }
        if self.0.has_loaded(LOOP) {
            return self.call(cx, LOOP, "checkpoint", ());
        }
        cx.take_unhandled_rejection()?.map_or(Ok(()), Err)
    }

    /// Offers an error to the program's `uncaughtException` listeners, and gives it back if there is none.
    pub fn offer(&self, cx: &mut Context, error: Error) -> Result<()> {
        match cx.thrown_value(&error) {
            Some(thrown) if self.0.has_loaded("process") && self.call(cx, ENDING, "offerException", (&thrown,))? => {
                Ok(())
            }
            _ => Err(error),
        }
    }

    /// Whether a timer, a file or a child keeps the process running.
    pub fn is_alive(&self, cx: &mut Context) -> Result<bool> {
        Ok(self.0.has_loaded(LOOP) && self.call(cx, LOOP, "isAlive", ())?)
    }

    /// When a host that does its own waiting should next call [`Node::turn`], if ever.
    pub fn next_due(&self, cx: &mut Context) -> Result<Option<Instant>> {
        if !self.is_alive(cx)? {
            return Ok(None);
        }
        let milliseconds: f64 = self.call(cx, LOOP, "delay", ())?;
        let delay = Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or(GLANCE_INTERVAL);
        let has_watchers: bool = self.call(cx, LOOP, "hasWatchers", ())?;
        Ok(Some(Instant::now() + if has_watchers { delay.min(GLANCE_INTERVAL) } else { delay }))
    }

    /// Runs one turn of the loop, which waits for something to happen, but not past `limit`.
    pub fn turn(&self, cx: &mut Context, limit: Option<Instant>) -> Result<()> {
        let wait = limit.map_or(f64::INFINITY, |limit| limit.saturating_duration_since(Instant::now()).as_secs_f64());
        if let Err(error) = self.call::<()>(cx, LOOP, "turn", (wait * 1000.0,)) {
            self.offer(cx, error)?;
            self.run_jobs(cx)?;
        }
        Ok(())
    }

    /// Emits `beforeExit`, whose listeners may give the loop more to do.
    pub fn announce_idleness(&self, cx: &mut Context) -> Result<()> {
        if !self.0.has_loaded("process") {
            return Ok(());
        }
        self.call(cx, ENDING, "beforeExit", ()).or_else(|error| self.offer(cx, error))?;
        self.run_jobs(cx)
    }

    /// Emits `exit`, unless a limit has ended the run. A status other than 0 becomes an error of kind `Exit`.
    pub fn finish(&self, cx: &mut Context, outcome: Result<()>) -> Result<()> {
        if !self.0.has_loaded("process") {
            return outcome;
        }
        let outcome = match outcome {
            Ok(()) => match self.call(cx, ENDING, "finish", ()) {
                Ok(0) => Ok(()),
                Ok(status) => Err(Error::exit(status)),
                Err(error) => Err(error),
            },
            Err(error) if matches!(error.kind(), ErrorKind::Exception | ErrorKind::Syntax) => {
                // Whatever the listeners do, the error that ended the program is the one to report.
                let _ = self.call::<()>(cx, ENDING, "finish", (1,));
                Err(error)
            }
            Err(error) => Err(error),
        };
        // If the terminal has gone, there is nothing to restore.
        let _ = system::terminal::leave_raw_mode();
        outcome
    }
}
