//! Standard output and standard error, which wait for a slow reader, and never panic when they are closed or full.

use minijs::{Error, Result};
use minijs_os::Patient;
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, IsTerminal, Write};

/// Shows text in place of the standard streams, and tells whether it did.
type Diversion = Box<dyn FnMut(&str) -> bool>;

thread_local! {
    static DIVERSION: RefCell<Option<Diversion>> = const { RefCell::new(None) };
    static HAS_LOST_ERRORS: Cell<bool> = const { Cell::new(false) };
    static IS_MID_LINE: Cell<bool> = const { Cell::new(false) };
}

/// Offers all that is written from now on to `diversion` first. The REPL shows it above its prompt.
pub fn divert(diversion: Option<Diversion>) {
    DIVERSION.set(diversion);
}

fn is_diverted(text: &str) -> bool {
    DIVERSION.with_borrow_mut(|diversion| diversion.as_mut().is_some_and(|show| show(text)))
}

/// Ends the last line of standard output if it is unfinished, so that a prompt does not overwrite it.
pub fn end_line() {
    if IS_MID_LINE.get() {
        // The next write reports a failure.
        let _ = write("\n");
    }
}

/// Writes to standard output. When its reader has gone, the run ends quietly.
pub fn write(text: &str) -> Result<()> {
    if text.is_empty() || is_diverted(text) {
        return Ok(());
    }
    IS_MID_LINE.set(!text.ends_with('\n'));
    Patient(io::stdout()).write_all(text.as_bytes()).map_err(failure)
}

fn failure(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::BrokenPipe => Error::exit(0),
        _ => Error::new(format!("cannot write to standard output: {error}")),
    }
}

/// Writes out an unfinished line, before waiting.
pub fn flush() {
    // What cannot be written stays in the buffer, so a later write or `finish` reports the failure.
    let _ = Patient(io::stdout()).flush();
}

/// Writes out the rest at the end of a run, and fails if anything has been lost.
pub fn finish() -> Result<()> {
    Patient(io::stdout()).flush().map_err(failure)?;
    if HAS_LOST_ERRORS.get() { Err(Error::new("cannot write to standard error")) } else { Ok(()) }
}

/// Writes to standard error, after all that went to standard output.
pub fn write_error(text: &str) {
    if io::stderr().is_terminal() && is_diverted(text) {
        return;
    }
    flush();
    if Patient(io::stderr()).write_all(text.as_bytes()).is_err_and(|error| error.kind() != ErrorKind::BrokenPipe) {
        HAS_LOST_ERRORS.set(true);
    }
}

/// Whether `stream` is a terminal whose user has not turned colours off.
pub fn wants_colors(stream: &impl IsTerminal) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    stream.is_terminal() && !is_dumb && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
