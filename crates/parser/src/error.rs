//! Why a source was refused.

use crate::{OutOfMemory, Position, Source};
use std::fmt;
use std::sync::Arc;

/// The class of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    /// A SyntaxError.
    Syntax,
    /// A SyntaxError that more text could mend.
    Incomplete,
    /// A RangeError: the source is nested too deeply or is too large, or memory has run out.
    TooLarge,
    /// No fault of the source: [`Options::stop`](crate::Options::stop) was raised.
    Stopped,
}

/// An early error, with its place.
#[derive(Clone, Debug)]
pub struct ParseError {
    pub kind: ParseErrorKind,
    pub message: String,
    pub source: Arc<Source>,
    pub position: Position,
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.source.line_column(self.position);
        write!(formatter, "{}:{}:{}: {}", self.source.name(), place.line, place.column, self.message)
    }
}

impl std::error::Error for ParseError {}

/// A [`ParseError`] that is not yet tied to its source.
#[derive(Debug)]
pub(crate) struct EarlyError {
    pub kind: ParseErrorKind,
    pub message: String,
    pub position: Position,
}

impl EarlyError {
    pub fn syntax(message: impl Into<String>, position: Position) -> Self {
        EarlyError { kind: ParseErrorKind::Syntax, message: message.into(), position }
    }

    pub fn too_large(message: &str) -> Self {
        EarlyError { kind: ParseErrorKind::TooLarge, message: message.into(), position: 0 }
    }

    pub fn too_deep() -> Self {
        Self::too_large("Maximum call stack size exceeded")
    }

    pub fn stopped() -> Self {
        EarlyError { kind: ParseErrorKind::Stopped, message: "Parsing was stopped".into(), position: 0 }
    }

    pub fn in_source(self, source: &Arc<Source>) -> ParseError {
        ParseError { kind: self.kind, message: self.message, source: source.clone(), position: self.position }
    }
}

impl From<OutOfMemory> for EarlyError {
    fn from(error: OutOfMemory) -> Self {
        Self::too_large(&error.to_string())
    }
}
