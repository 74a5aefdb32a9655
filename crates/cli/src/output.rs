//! Standard output and standard error, which never panic when they are closed.

use minijs::{Error, Result};
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, IsTerminal, Write};

/// Shows text in place of the standard streams, and tells whether it did.
type Diversion = Box<dyn FnMut(&str) -> bool>;

thread_local! {
    static DIVERSION: RefCell<Option<Diversion>> = const { RefCell::new(None) };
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
    io::stdout().write_all(text.as_bytes()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Error::exit(0),
        _ => Error::new(format!("cannot write to standard output: {error}")),
    })
}

/// Writes out an unfinished line, before waiting or ending.
pub fn flush() {
    // The next write reports a failure, and if there is none, nobody is left to tell.
    let _ = io::stdout().flush();
}

/// Writes to standard error, after all that went to standard output.
pub fn write_error(text: &str) {
    if io::stderr().is_terminal() && is_diverted(text) {
        return;
    }
    flush();
    // There is nowhere else to report that this failed.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether `stream` is a terminal whose user has not turned colours off.
pub fn wants_colors(stream: &impl IsTerminal) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    stream.is_terminal() && !is_dumb && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
