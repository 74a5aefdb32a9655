//! The REPL.
//!
//! Lines are read on a thread of their own, so the engine's thread is free to run timers while the prompt waits.

mod commands;
mod completion;
mod editor;
mod evaluate;
mod highlight;
mod reader;
mod tokens;

use std::ops::ControlFlow;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use minijs::{Error, ErrorKind, Result};

use self::evaluate::LastResult;
use self::reader::{Event, Reader};
use crate::flags::Input;
use crate::output;
use crate::report::{self, Failure};
use crate::shell::Shell;

/// Reads and runs inputs until they end, or one of them quits.
pub fn run(shell: &mut Shell) -> std::result::Result<(), Failure> {
    let reader = Reader::start(shell.engine.interrupt_handle()).map_err(Failure::Usage)?;
    if let Some(restore) = reader.terminal_restorer() {
        shell.on_giving_up(restore);
    }
    let last_result = LastResult::install(&mut shell.engine)?;
    match (Session { shell, reader, last_result, unfinished: String::new(), input_count: 0 }).run() {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(Failure::Timeout),
        outcome => Ok(outcome?),
    }
}

/// Runs files and code first. An error in them is shown, so that what they have left behind can be looked at.
pub fn run_after(shell: &mut Shell, inputs: &[Input]) -> std::result::Result<(), Failure> {
    match inputs.iter().try_for_each(|input| shell.run_input(input)) {
        Ok(()) => {}
        Err(Failure::Script(error)) => match error.kind() {
            ErrorKind::Exit(_) => return Err(error.into()),
            ErrorKind::Interrupted => return Err(Failure::Timeout),
            _ => output::write_error(&report::describe(&error)),
        },
        Err(failure) => return Err(failure),
    }
    run(shell)
}

struct Session<'a> {
    shell: &'a mut Shell,
    reader: Reader,
    last_result: LastResult,
    /// The lines so far of an input that needs more.
    unfinished: String,
    input_count: usize,
}

impl Session<'_> {
    /// Here and below, an error is one that ends the session, unless the caller passes it to [`Session::report`].
    fn run(&mut self) -> Result<()> {
        if self.reader.is_interactive() {
            output::write(concat!("minijs ", env!("CARGO_PKG_VERSION"), ". Type .help for help.\n"))?;
        }
        loop {
            self.shell.check_deadline()?;
            self.reader.ask(&self.unfinished);
            let event = self.next_input()?;
            self.reader.end_asking();
            match event {
                Event::Line(line) if self.take_line(&line)?.is_break() => return Ok(()),
                Event::Interrupt if self.unfinished.is_empty() => {
                    output::write("(To exit, press Ctrl-D or type .exit)\n")?
                }
                Event::Interrupt => self.unfinished.clear(),
                Event::Undecodable => {
                    self.unfinished.clear();
                    output::write_error("This input is not UTF-8, and was dropped\n");
                }
                Event::Unreadable(reason) => return Err(Error::new(format!("cannot read standard input: {reason}"))),
                Event::End => return self.finish(),
                _ => {}
            }
        }
    }

    /// Waits for the reader's answer, and meanwhile runs timers and completes names.
    fn next_input(&mut self) -> Result<Event> {
        loop {
            match self.next_event() {
                Some(Event::Complete { path, reply }) => {
                    // The editor may have stopped waiting.
                    let _ = reply.send(self.shell.engine.names_at(&path));
                }
                // This one comes from a signal, which was meant for something that has ended by now.
                Some(Event::Signal) => self.shell.engine.interrupt_handle().cancel(),
                Some(event) => {
                    self.shell.engine.interrupt_handle().cancel();
                    return Ok(event);
                }
                None => self.run_timer()?,
            }
        }
    }

    /// The next event, or `None` if a timer is due or the time limit is reached first.
    fn next_event(&mut self) -> Option<Event> {
        output::flush();
        let wait = self.shell.next_wake().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        match self.reader.events.recv_timeout(wait) {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Event::End),
        }
    }

    fn run_timer(&mut self) -> Result<()> {
        self.shell.check_deadline()?;
        let outcome = self.shell.run_next_timer();
        self.report(outcome.map(drop))
    }

    fn take_line(&mut self, line: &str) -> Result<ControlFlow<()>> {
        if let Some((command, argument)) = commands::parse(line, self.unfinished.is_empty()) {
            self.reader.remember(line);
            return self.run_command(command, argument);
        }
        let input = std::mem::take(&mut self.unfinished) + line;
        if !input.trim().is_empty() {
            match self.evaluate(&input) {
                Err(error) if self.is_incomplete(&error) => self.unfinished = input + "\n",
                started => {
                    self.input_count += 1;
                    self.reader.remember(&input);
                    self.conclude(started)?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// At the end of piped input, what it started still runs, as a script's timers do.
    fn finish(&mut self) -> Result<()> {
        if self.reader.is_interactive() {
            return Ok(());
        }
        if !self.unfinished.is_empty() {
            let input = std::mem::take(&mut self.unfinished);
            let started = self.evaluate(input.trim_end());
            self.conclude(started)?;
        }
        while self.shell.has_timers() {
            self.run_timer()?;
        }
        Ok(())
    }

    /// Shows an error, unless it is one that ends the session.
    fn report(&mut self, outcome: Result<()>) -> Result<()> {
        let Err(error) = outcome else { return Ok(()) };
        output::write_error(&match error.kind() {
            ErrorKind::Exit(_) => return Err(error),
            ErrorKind::Interrupted if self.shell.is_past_deadline() => return Err(error),
            ErrorKind::Interrupted => "Interrupted\n".to_owned(),
            ErrorKind::Exception => report::describe_briefly(&error),
            ErrorKind::Syntax if error.location().is_some_and(|place| place.source_line.starts_with("import ")) => {
                report::describe(&error) + "To load a module here, use: await import(\"./module.mjs\")\n"
            }
            _ => report::describe(&error),
        });
        Ok(())
    }
}
