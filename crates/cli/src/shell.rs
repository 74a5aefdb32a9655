//! An engine with the shell's globals, and the event loop that runs its jobs and timers.

use crate::files::{self, FileLoader};
use crate::flags::{Flags, Input};
use crate::globals::{self, Host};
use crate::output;
use crate::report::{self, Failure};
use minijs::{Engine, Error, ErrorKind, PromiseState, Result, Value};
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long after the time limit the process ends if the script has not stopped, as when it is blocked in a read.
const TIMEOUT_GRACE: Duration = Duration::from_millis(60);
/// The same when there is a profile or a graph page to write first.
const REPORT_GRACE: Duration = Duration::from_secs(5);

pub type Cleanup = Box<dyn Fn() + Send + Sync>;

pub struct Shell {
    pub engine: Engine,
    host: Rc<Host>,
    deadline: Option<Instant>,
    cleanup: Arc<OnceLock<Cleanup>>,
}

impl Shell {
    pub fn new(flags: &Flags, arguments: &[String]) -> Result<Self> {
        let mut engine = Engine::with_options(flags.engine_options())?;
        crate::cache::install(&mut engine).map_err(Error::new)?;
        engine.set_module_loader(FileLoader);
        let host = Rc::new(Host::new(flags, engine.realm()));
        globals::install(&mut engine, &host)?;
        // test262 checks that code it runs does not leave a global of this name behind.
        if !flags.expose_262 {
            engine.set_global("arguments", arguments.to_vec())?;
        }
        let deadline = flags.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let cleanup = Arc::<OnceLock<Cleanup>>::default();
        if let Some(deadline) = deadline {
            let (handle, cleanup) = (engine.interrupt_handle(), cleanup.clone());
            let grace = if flags.writes_report() { REPORT_GRACE } else { TIMEOUT_GRACE };
            let watch = move || {
                std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
                handle.interrupt();
                std::thread::sleep(grace);
                cleanup.get().inspect(|cleanup| cleanup());
                let _ = std::io::Write::write_all(&mut std::io::stderr(), report::TIMEOUT_MESSAGE.as_bytes());
                std::process::exit(report::TIMEOUT_STATUS.into());
            };
            std::thread::Builder::new()
                .spawn(watch)
                .map_err(|error| Error::new(format!("cannot start a timer: {error}")))?;
        }
        Ok(Shell { engine, host, deadline, cleanup })
    }

    /// Sets, once, what another thread runs before it ends a process that is blocked past its time limit.
    pub fn on_giving_up(&self, cleanup: Cleanup) {
        self.cleanup.get_or_init(|| cleanup);
    }

    /// Runs the inputs in order, and then their timers.
    pub fn run(&mut self, inputs: &[Input]) -> std::result::Result<(), Failure> {
        let outcome = inputs.iter().try_for_each(|input| self.run_input(input)).and_then(|()| {
            while self.has_timers() {
                self.run_next_timer()?;
            }
            Ok(self.host.check_finished(&mut self.engine)?)
        });
        match outcome {
            Err(Failure::Script(error)) if error.kind() == ErrorKind::Interrupted => Err(Failure::Timeout),
            other => other,
        }
    }

    /// Runs one input and its jobs.
    pub fn run_input(&mut self, input: &Input) -> std::result::Result<(), Failure> {
        match input {
            Input::Script(path) => {
                let source = files::read_text(path).map_err(Failure::Usage)?;
                if let Err(error) = self.engine.eval_script::<()>(&files::script_name(path), source) {
                    // test262 has scripts that must fail though they would be valid as modules.
                    if self.host.flags.expose_262 {
                        return Err(error.into());
                    }
                    let source = crate::syntax::as_module(&mut self.engine, path, error)?;
                    self.run_module(path, source)?;
                }
            }
            Input::Module(path) => self.run_module(path, files::read_text(path).map_err(Failure::Usage)?)?,
            Input::Code { text, print } => {
                let result: Value = self.engine.eval_script("<eval>", text.as_str())?;
                if *print {
                    self.host.print_result(&mut self.engine, &result)?;
                }
            }
        }
        Ok(self.run_jobs()?)
    }

    fn run_module(&mut self, path: &Path, source: String) -> Result<()> {
        let evaluation = self.engine.eval_module(&files::module_name(path), source)?;
        match self.settle(&evaluation)? {
            Some(_) => Ok(()),
            None => Err(Error::new(format!("A top-level await in {} never finished", path.display()))),
        }
    }

    /// Runs jobs and timers until `promise` settles. Gives `None` if nothing is left that could settle it.
    pub fn settle(&mut self, promise: &Value) -> Result<Option<Value>> {
        loop {
            match promise.promise_state(&mut self.engine)? {
                PromiseState::Fulfilled(value) => return Ok(Some(value)),
                PromiseState::Rejected(error) => return Err(error),
                PromiseState::Pending if self.engine.has_jobs() => self.run_jobs()?,
                PromiseState::Pending if self.run_next_timer()? => {}
                PromiseState::Pending => return Ok(None),
            }
        }
    }

    /// Runs the pending jobs. A rejection that is still unhandled after them is an error.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.engine.run_jobs()?;
        if self.host.flags.expose_262 {
            return Ok(());
        }
        self.engine.take_unhandled_rejection()?.map_or(Ok(()), Err)
    }

    /// Whether a timer is set that the run waits for.
    pub fn has_timers(&self) -> bool {
        self.host.timers.keep_alive()
    }

    pub fn next_timer_due(&self) -> Option<Instant> {
        self.host.timers.next_due()
    }

    /// Whether `--timeout` has run out.
    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Fails as a running script would, if `--timeout` has run out.
    pub fn check_deadline(&mut self) -> Result<()> {
        if !self.is_past_deadline() {
            return Ok(());
        }
        self.engine.interrupt_handle().interrupt();
        self.engine.eval("")
    }

    /// When the next timer is due or `--timeout` runs out, whichever is first.
    pub fn next_wake(&self) -> Option<Instant> {
        self.next_timer_due().into_iter().chain(self.deadline).min()
    }

    /// Waits for the next timer and runs it with its jobs. False if there is none.
    pub fn run_next_timer(&mut self) -> Result<bool> {
        let Some((due, wake)) = self.next_timer_due().zip(self.next_wake()) else { return Ok(false) };
        if let Some(wait) = wake.checked_duration_since(Instant::now()) {
            output::flush();
            std::thread::sleep(wait);
        }
        if wake < due {
            self.engine.interrupt_handle().interrupt();
        }
        self.host.timers.run_next(&mut self.engine)?;
        self.run_jobs().map(|()| true)
    }

    /// Ends the engine. The process is about to end too, so freeing the heap cell by cell would be a waste.
    pub fn close(mut self) {
        self.engine.save_code();
        if !self.host.flags.writes_report() {
            std::mem::forget(self);
        }
    }
}
