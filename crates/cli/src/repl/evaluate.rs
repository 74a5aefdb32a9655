//! Runs one input, waits for its top-level `await`, and shows its value.

use minijs::{Completion, Context, Error, ErrorKind, PromiseState, Result, Value};

use super::Session;
use super::reader::Event;
use crate::output;

/// The global `_`. It is left alone once a program has given it a value of its own.
pub(super) struct LastResult(Option<Value>);

impl LastResult {
    pub fn install(context: &mut Context) -> Result<Self> {
        context.global().define(context, "_", Value::UNDEFINED)?;
        Ok(Self(Some(Value::UNDEFINED)))
    }

    fn set(&mut self, context: &mut Context, value: &Value) -> Result<()> {
        let global = context.global();
        if let Some(previous) = self.0.take()
            && global.get::<Value>(context, "_")?.same_value(context, &previous)?
            && global.set(context, "_", value).is_ok()
        {
            self.0 = Some(value.clone());
        }
        Ok(())
    }
}

impl Session<'_> {
    /// What errors and stack traces call the input that is being read.
    fn input_name(&self) -> String {
        format!("<repl-{}>", self.input_count + 1)
    }

    /// Whether `error` is a refusal to parse the input itself, so that none of it has run.
    fn is_refusal(&self, error: &Error) -> bool {
        matches!(error.kind(), ErrorKind::Syntax | ErrorKind::IncompleteInput)
            && error.location().is_none_or(|location| location.file == self.input_name())
    }

    pub(super) fn is_incomplete(&self, error: &Error) -> bool {
        error.kind() == ErrorKind::IncompleteInput && self.is_refusal(error)
    }

    /// Runs an input. One that starts with a brace is an object if it can be, and otherwise a block.
    pub(super) fn evaluate(&mut self, input: &str) -> Result<Completion> {
        if !input.trim_start().starts_with('{') {
            return self.evaluate_as_written(input);
        }
        let expression = input.trim_end().trim_end_matches(';');
        match self.evaluate_as_written(&format!("({expression}\n)")) {
            Err(error) if self.is_refusal(&error) => {}
            started => return started,
        }
        match self.evaluate_as_written(input) {
            // The start of an object need not be the start of a block. With this unclosed ending, nothing can run.
            Err(error) if self.is_refusal(&error) => match self.evaluate_as_written(&format!("[{input}\n/*")) {
                Err(as_object) if self.is_incomplete(&as_object) => Err(as_object),
                _ => Err(error),
            },
            started => started,
        }
    }

    fn evaluate_as_written(&mut self, source: &str) -> Result<Completion> {
        let name = self.input_name();
        self.shell.engine.eval_interactive(&name, source)
    }

    /// Shows the value or the error of an input, and runs the jobs that it has made.
    pub(super) fn conclude(&mut self, started: Result<Completion>) -> Result<()> {
        let shown = started.and_then(|completion| self.show(completion));
        self.report(shown)?;
        self.run_jobs()
    }

    fn show(&mut self, completion: Completion) -> Result<()> {
        let value = match completion {
            Completion::Done(value) => value,
            Completion::Awaiting(promise) => match self.wait_for(&promise)? {
                Some(value) => value,
                None => return Ok(()),
            },
        };
        let engine = &mut self.shell.engine;
        self.last_result.set(engine, &value)?;
        if !self.reader.is_interactive() && value.type_of() == minijs::Type::Undefined {
            return Ok(());
        }
        output::end_line();
        output::write(&(engine.inspect(&value, output::wants_colors(&std::io::stdout()))? + "\n"))
    }

    /// Runs jobs and timers until the promise settles. Says why and gives `None` if it stops waiting before that.
    fn wait_for(&mut self, promise: &Value) -> Result<Option<Value>> {
        // The node layer's ticks and timers come to light only when jobs are run.
        let mut is_fresh = self.shell.node.is_awake();
        let reason = loop {
            match promise.promise_state(&mut self.shell.engine)? {
                PromiseState::Fulfilled(value) => return Ok(Some(value)),
                PromiseState::Rejected(error) => return Err(error),
                PromiseState::Pending if std::mem::take(&mut is_fresh) || self.shell.engine.has_jobs() => {
                    self.shell.drain_jobs()?
                }
                PromiseState::Pending if self.shell.next_timer_due().is_none() => {
                    break "The awaited promise is still pending, and no timer or job is left to settle it\n";
                }
                PromiseState::Pending => match self.next_event() {
                    Some(Event::Signal) => {
                        self.shell.engine.interrupt_handle().cancel();
                        break "Interrupted\n";
                    }
                    Some(_) => {}
                    None => self.run_timer()?,
                },
            }
        };
        output::write_error(reason);
        Ok(None)
    }

    fn run_jobs(&mut self) -> Result<()> {
        let outcome = self.shell.drain_jobs();
        self.report(outcome)?;
        while let Some(rejection) = self.shell.engine.take_unhandled_rejection().unwrap_or_else(Some) {
            self.report(Err(rejection))?;
        }
        Ok(())
    }
}
