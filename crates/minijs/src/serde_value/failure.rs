//! Why a conversion failed, and at which field.

use crate::Error;
use minijs_object::{JsResult, Throw};
use serde::de::{Expected, Unexpected};
use std::fmt::{self, Display};

#[derive(Debug)]
pub(super) enum Failure {
    /// A getter or the engine threw, and the exception is pending.
    Thrown,
    /// With the way to the field, such as `.orders[2].price`.
    Invalid { problem: Box<str>, path: String },
}

impl Failure {
    /// The same failure, as seen from the array that has the field's value at `index`.
    pub fn at_index(self, index: usize) -> Self {
        self.within(format_args!("[{index}]"))
    }

    /// The same failure, as seen from the object that has the field's value under `key`.
    pub fn at_key(self, key: impl Display) -> Self {
        let key = key.to_string();
        let is_name = key.starts_with(|first: char| !first.is_ascii_digit())
            && key.chars().all(|part| part.is_alphanumeric() || "_$".contains(part));
        if is_name { self.within(format_args!(".{key}")) } else { self.within(format_args!("[{key:?}]")) }
    }

    fn within(mut self, step: fmt::Arguments) -> Self {
        if let Failure::Invalid { path, .. } = &mut self {
            path.insert_str(0, &step.to_string());
        }
        self
    }

    pub fn into_error(self) -> JsResult<Error> {
        match self {
            Failure::Thrown => Err(Throw),
            Failure::Invalid { .. } => Ok(Error::type_error(self.to_string())),
        }
    }
}

impl From<Throw> for Failure {
    fn from(_: Throw) -> Self {
        Failure::Thrown
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Thrown => formatter.write_str("an exception was thrown"),
            Failure::Invalid { problem, path } if path.is_empty() => formatter.write_str(problem),
            Failure::Invalid { problem, path } => write!(formatter, "{}: {problem}", path.trim_start_matches('.')),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(problem: T) -> Self {
        Failure::Invalid { problem: problem.to_string().into(), path: String::new() }
    }
}

impl serde::de::Error for Failure {
    fn custom<T: Display>(problem: T) -> Self {
        serde::ser::Error::custom(problem)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = if found == Unexpected::Unit { Unexpected::Other("null") } else { found };
        serde::ser::Error::custom(format_args!("invalid type: {found}, expected {expected}"))
    }
}
