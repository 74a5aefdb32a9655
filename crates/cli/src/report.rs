//! What the shell says when a run fails, and the status that it ends with.

use crate::output;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use minijs::{Error, ErrorKind, Location};
use std::process::ExitCode;

pub const TIMEOUT_STATUS: u8 = 124;
pub const TIMEOUT_MESSAGE: &str = "minijs: the time limit was reached\n";

/// Why a run did not finish.
pub enum Failure {
    /// Something wrong with the command line, such as a file that cannot be read.
    Usage(String),
    Timeout,
    Script(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Script(error)
    }
}

impl Failure {
    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (text, status) = match self {
            Failure::Usage(message) => (format!("minijs: {message}\n"), 2),
            Failure::Timeout => (TIMEOUT_MESSAGE.to_owned(), TIMEOUT_STATUS),
            Failure::Script(error) => match error.kind() {
                ErrorKind::Exit(status) => (String::new(), status as u8),
                _ => (describe(&error), 1),
            },
        };
        output::write_error(&text);
        ExitCode::from(status)
    }
}

/// The place of an error with its source line, then its message and its stack.
pub fn describe(error: &Error) -> String {
    // The source of a built-in module would tell the user nothing.
    let place = error.location().filter(|place| !place.file.starts_with("node:")).map(excerpt).unwrap_or_default();
    let prefix = match error.kind() {
        ErrorKind::Exception if error.name().is_none() => "Uncaught ",
        ErrorKind::Exception | ErrorKind::Syntax | ErrorKind::IncompleteInput => "",
        _ => "minijs: ",
    };
    format!("{place}{prefix}{}\n", error.stack().map_or_else(|| error.to_string(), str::to_owned))
}

/// An exception in the REPL, whose source the user has just seen: its message and its stack.
pub fn describe_briefly(error: &Error) -> String {
    format!("Uncaught {}\n", error.stack().map_or_else(|| error.to_string(), str::to_owned))
}

fn excerpt(location: &Location) -> String {
    let line = location.source_line.as_str();
    let mut column = 1;
    let at_column = line.char_indices().find(|(_, character)| {
        column += character.len_utf16() as u32;
        column > location.column
    });
    let span = at_column.map_or(line.len()..line.len(), |(start, character)| start..start + character.len_utf8());
    let snippet =
        Snippet::source(line).line_start(location.line as usize).annotation(AnnotationKind::Primary.span(span));
    let renderer = if output::wants_colors(&std::io::stderr()) { Renderer::styled() } else { Renderer::plain() };
    format!("{location}\n{}\n", renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]))
}
