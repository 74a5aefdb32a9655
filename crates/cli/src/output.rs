//! Standard output and standard error, which never panic when they are closed.

use minijs::{Error, Result};
use std::io::{self, ErrorKind, IsTerminal, Write};

/// Writes to standard output. When its reader has gone, the run ends quietly.
pub fn write(text: &str) -> Result<()> {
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
    flush();
    // There is nowhere else to report that this failed.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether `stream` is a terminal whose user has not turned colours off.
pub fn wants_colors(stream: &impl IsTerminal) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    stream.is_terminal() && !is_dumb && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
