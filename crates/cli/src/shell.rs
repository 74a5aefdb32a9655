//! An engine with the shell's globals, and the event loop that runs its jobs and timers.

use crate::files;
use crate::flags::{Flags, Input, Invocation};
use crate::globals::{self, Host};
use crate::report::{self, Failure};
use crate::{node, output};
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
    pub node: node::Layer,
    pub host: Rc<Host>,
    pub deadline: Option<Instant>,
    cleanup: Arc<OnceLock<Cleanup>>,
}

impl Shell {
    pub fn new(invocation: &Invocation) -> Result<Self> {
        let Invocation { inputs, arguments, flags, .. } = invocation;
        let main_file = inputs.iter().find_map(|input| match input {
            Input::Script(path) | Input::Module(path) => Some(path.as_path()),
            Input::Code { .. } => None,
        });
        let mut shell = Self::without_globals(flags, node::Layer::new(main_file, arguments))?;
        shell.node.attach(&mut shell.engine);
        globals::install(&mut shell.engine, &shell.host)?;
        // test262 checks that code it runs does not leave a global of this name behind.
        if !flags.expose_262 {
            shell.engine.set_global("arguments", arguments.to_vec())?;
        }
        Ok(shell)
    }

    /// An engine that keeps to the limits in `flags`.
    pub fn without_globals(flags: &Flags, node: node::Layer) -> Result<Self> {
        let mut engine = Engine::with_options(flags.engine_options())?;
        crate::cache::install(&mut engine).map_err(Error::new)?;
        let host = Rc::new(Host::new(flags, engine.realm()));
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
        Ok(Shell { engine, node, host, deadline, cleanup })
    }

    /// Sets, once, what another thread runs before it ends a process that is blocked past its time limit.
    pub fn on_giving_up(&self, cleanup: Cleanup) {
        self.cleanup.get_or_init(|| cleanup);
    }

    /// Runs the inputs in order, and then their timers.
    pub fn run(&mut self, inputs: &[Input]) -> std::result::Result<(), Failure> {
        let outcome = inputs.iter().try_for_each(|input| self.run_input(input)).and_then(|()| {
            loop {
                while self.has_timers() {
                    self.run_next_timer()?;
                }
                self.node.announce_idleness(&mut self.engine)?;
                if !self.has_timers() {
                    return Ok(self.host.check_finished(&mut self.engine)?);
                }
            }
        });
        match outcome {
            Err(Failure::Script(error)) if error.kind() == ErrorKind::Interrupted => Err(Failure::Timeout),
            other => other,
        }
    }

    /// Lets the node layer emit `exit`, and have its say in the status.
    pub fn finish(&mut self, outcome: std::result::Result<(), Failure>) -> std::result::Result<(), Failure> {
        match outcome {
            Ok(()) => Ok(self.node.finish(&mut self.engine, Ok(()))?),
            Err(Failure::Script(error)) => Ok(self.node.finish(&mut self.engine, Err(error))?),
            other => other,
        }
    }

    /// Runs one input and its jobs.
    pub fn run_input(&mut self, input: &Input) -> std::result::Result<(), Failure> {
        match input {
            Input::Script(path) => {
                let source = crate::syntax::read_source(path)?;
                if let Err(error) = self.engine.eval_script::<()>(&files::script_name(path), source) {
                    // test262 has scripts that must fail though they would be valid as modules.
                    if self.host.flags.expose_262 {
                        return Err(error.into());
                    }
                    let source = crate::syntax::as_module(&mut self.engine, path, error)?;
                    self.run_module(path, source)?;
                }
            }
            Input::Module(path) => self.run_module(path, crate::syntax::read_source(path)?)?,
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
        let name = files::module_name(path);
        self.node.set_main(&name);
        let evaluation = self.engine.eval_module(&name, source)?;
        match self.settle(&evaluation) {
            Ok(Some(_)) => Ok(()),
            Ok(None) => Err(Error::new(format!("A top-level await in {} never finished", path.display()))),
            Err(error) => self.node.offer(&mut self.engine, error),
        }
    }

    /// Runs jobs and timers until `promise` settles. Gives `None` if nothing is left that could settle it.
    pub fn settle(&mut self, promise: &Value) -> Result<Option<Value>> {
        // The node layer's ticks and timers come to light only when jobs are run.
        let mut is_fresh = self.node.is_awake();
        loop {
            match promise.promise_state(&mut self.engine)? {
                PromiseState::Fulfilled(value) => return Ok(Some(value)),
                PromiseState::Rejected(error) => return Err(error),
                PromiseState::Pending if std::mem::take(&mut is_fresh) || self.engine.has_jobs() => self.run_jobs()?,
                PromiseState::Pending if self.run_next_timer()? => {}
                PromiseState::Pending => return Ok(None),
            }
        }
    }

    /// Runs the pending jobs, and with them the node layer's ticks.
    pub fn drain_jobs(&mut self) -> Result<()> {
        self.node.run_jobs(&mut self.engine)
    }

    /// Runs the pending jobs. A rejection that is still unhandled after them is an error.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.drain_jobs()?;
        if self.host.flags.expose_262 {
            return Ok(());
        }
        self.engine.take_unhandled_rejection()?.map_or(Ok(()), Err)
    }

    /// Whether a timer is set that the run waits for.
    pub fn has_timers(&self) -> bool {
        self.host.timers.keep_alive() || self.node.next_due().is_some()
    }

    pub fn next_timer_due(&self) -> Option<Instant> {
        self.host.timers.next_due().into_iter().chain(self.node.next_due()).min()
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
        if self.node.next_due() == Some(due) {
            self.node.turn(&mut self.engine, wake)?;
            return self.check_deadline().map(|()| true);
        }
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
