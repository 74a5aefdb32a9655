//! The error type, which is plain data and so can leave the engine's thread.

use minijs_parser::{ParseError, ParseErrorKind, Position, Source};
use std::fmt;
use std::sync::Arc;

/// The result of an operation on an engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. The engine is usable after any of these but [`ErrorKind::Panic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Something was thrown, by a script, the engine or the host.
    Exception,
    /// The source text is not valid.
    Syntax,
    /// The source text is not valid, but more of it could make it so.
    IncompleteInput,
    /// [`InterruptHandle::interrupt`](crate::InterruptHandle::interrupt) was called.
    Interrupted,
    /// [`Options::time_limit`](crate::Options::time_limit) or the [deadline](crate::Context::set_deadline) was reached.
    TimeLimit,
    /// [`Options::heap_limit`](crate::Options::heap_limit) was reached, or the system has no more memory to give.
    HeapLimit,
    /// A host function returned [`Error::exit`].
    Exit(i32),
    /// [`Context::import_module_sync`](crate::Context::import_module_sync) met a top-level `await`, or a module that
    /// is still being loaded.
    ModuleAwaits,
    /// [`Context::import_module_sync`](crate::Context::import_module_sync) met a module that is being evaluated.
    ModuleCycle,
    /// The engine's own code panicked, which is a bug in minijs. That engine gives this error from then on, and all
    /// that is left to do is to drop it. Other engines are not affected.
    Panic,
}

/// A place in source text. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name of the script or module.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in UTF-16 units.
    pub column: u32,
    /// The text of that line.
    pub source_line: String,
}

impl Location {
    pub(crate) fn new(source: &Source, position: Position) -> Self {
        let place = source.line_column(position);
        let source_line = source.text(source.line_range(place.line));
        Location { file: source.name().to_owned(), line: place.line, column: place.column, source_line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    pub name: Option<String>,
    pub message: String,
    pub code: Option<String>,
    pub stack: Option<String>,
    pub location: Option<Location>,
}

impl Details {
    fn new(kind: ErrorKind, name: Option<&str>, message: String) -> Self {
        Details { kind, name: name.map(str::to_owned), message, code: None, stack: None, location: None }
    }
}

/// A failure, with its place and stack if it came from a script. It displays as `Name: message`.
///
/// When a host function returns one, it is thrown in the script: as the very value that it was made from, if there
/// is one, which [`Context::thrown_value`](crate::Context::thrown_value) also gives.
#[derive(Clone)]
pub struct Error(pub(crate) Arc<Details>);

impl Error {
    /// An error that scripts see as an `Error`.
    pub fn new(message: impl Into<String>) -> Self {
        Self::named("Error", message.into())
    }

    /// An error that scripts see as a `TypeError`.
    pub fn type_error(message: impl Into<String>) -> Self {
        Self::named("TypeError", message.into())
    }

    /// An error that scripts see as a `RangeError`.
    pub fn range_error(message: impl Into<String>) -> Self {
        Self::named("RangeError", message.into())
    }

    /// An error that scripts see as a `SyntaxError`.
    pub fn syntax_error(message: impl Into<String>) -> Self {
        Self::named("SyntaxError", message.into())
    }

    /// An error that no script can catch. The call that started the script fails with [`ErrorKind::Exit`].
    pub fn exit(status: i32) -> Self {
        Self::of_kind(ErrorKind::Exit(status), &format!("the script exited with status {status}"))
    }

    /// A new error like this one, which scripts see with a `code` property.
    pub fn with_code(self, code: impl Into<String>) -> Self {
        Error(Arc::new(Details { code: Some(code.into()), ..Arc::unwrap_or_clone(self.0) }))
    }

    fn named(name: &str, message: String) -> Self {
        Error(Arc::new(Details::new(ErrorKind::Exception, Some(name), message)))
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: &str) -> Self {
        Error(Arc::new(Details::new(kind, None, message.into())))
    }

    pub(crate) fn from_parse_error(error: ParseError) -> Self {
        let (kind, name) = match error.kind {
            ParseErrorKind::Syntax => (ErrorKind::Syntax, "SyntaxError"),
            ParseErrorKind::Incomplete => (ErrorKind::IncompleteInput, "SyntaxError"),
            ParseErrorKind::TooLarge => (ErrorKind::Syntax, "RangeError"),
            ParseErrorKind::Stopped => (ErrorKind::Interrupted, "Error"),
        };
        let location = Some(Location::new(&error.source, error.position));
        Error(Arc::new(Details { location, ..Details::new(kind, Some(name), error.message) }))
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Such as `TypeError`. `None` if what was thrown is not an error object, or nothing was thrown.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// An error object's `message`, or else a description of what was thrown or what happened.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// An error object's `code`, if that is a string.
    pub fn code(&self) -> Option<&str> {
        self.0.code.as_deref()
    }

    /// A thrown error object as `console.log` shows it: its name and message, a line for each call that was running,
    /// and its other properties.
    pub fn stack(&self) -> Option<&str> {
        self.0.stack.as_deref()
    }

    /// Where in the source it arose.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name(), self.message()) {
            (Some(name), "") => formatter.write_str(name),
            (Some(name), message) => write!(formatter, "{name}: {message}"),
            (None, message) => formatter.write_str(message),
        }
    }
}

/// What `main` prints when it returns an error: the place, the message and the stack.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(formatter, "{location}: ")?;
        }
        match self.stack() {
            Some(stack) => formatter.write_str(stack),
            None => fmt::Display::fmt(self, formatter),
        }
    }
}

impl std::error::Error for Error {}
