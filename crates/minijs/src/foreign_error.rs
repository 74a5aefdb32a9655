//! Other libraries' errors as this one's, so that `?` works in host functions.
//!
//! One `From` for every error type is not possible, since [`Error`] is itself one. Nor can a host function return any
//! `Result<T, E>`, since then `|| Ok(1)` would no longer tell the compiler its `E`. Hence [`fallible`].

use crate::Error;
use std::any::Any;
use std::fmt::Display;
use std::rc::Rc;

type Boxed = Box<dyn std::error::Error>;
type SendBoxed = Box<dyn std::error::Error + Send + Sync>;

/// What [`fallible`] gives.
#[derive(Debug)]
pub struct Fallible<F>(pub(crate) Rc<F>);

/// Lets a host function, an async one or a method return a `Result` with any error type, such as an `anyhow::Result`.
/// An `Err` is thrown as [`Error::other`] makes it.
///
/// ```
/// use minijs::{Engine, fallible};
/// use std::net::Ipv4Addr;
///
/// let mut engine = Engine::new();
/// let is_private = fallible(|text: String| -> anyhow::Result<bool> { Ok(text.parse::<Ipv4Addr>()?.is_private()) });
/// let is_private = engine.new_function("isPrivate", is_private)?;
/// engine.set_global("isPrivate", is_private)?;
/// assert_eq!(engine.eval::<()>("isPrivate('no')").unwrap_err().message(), "invalid IPv4 address syntax");
/// # Ok::<(), minijs::Error>(())
/// ```
pub fn fallible<F>(function: F) -> Fallible<F> {
    Fallible(Rc::new(function))
}

impl Error {
    /// An error that scripts see as an `Error` with the text of `error`, which may be of any type.
    ///
    /// If that is one of these, or a box of one, it stays what it is; so an exception that passes through is thrown
    /// again as the same value. With the feature `anyhow`, the same goes for an `anyhow::Error` that was made from one.
    pub fn other(error: impl Display + 'static) -> Self {
        // The alternate form of an `anyhow::Error` has its causes too.
        own_error_in(&error).cloned().unwrap_or_else(|| Error::new(format!("{error:#}")))
    }
}

fn own_error_in(error: &dyn Any) -> Option<&Error> {
    #[cfg(feature = "anyhow")]
    if let Some(error) = error.downcast_ref::<anyhow::Error>() {
        return error.downcast_ref();
    }
    if let Some(boxed) = error.downcast_ref::<Boxed>() {
        return boxed.downcast_ref();
    }
    if let Some(boxed) = error.downcast_ref::<SendBoxed>() {
        return boxed.downcast_ref();
    }
    error.downcast_ref()
}

macro_rules! from_errors {
    ($($type:ty),* $(,)?) => {$(
        impl From<$type> for Error {
            fn from(error: $type) -> Self {
                Error::other(error)
            }
        }
    )*};
}

from_errors! {
    Boxed,
    SendBoxed,
    serde_json::Error,
    std::env::VarError,
    std::fmt::Error,
    std::io::Error,
    std::num::ParseFloatError,
    std::num::ParseIntError,
    std::num::TryFromIntError,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::time::SystemTimeError,
}

#[cfg(feature = "anyhow")]
from_errors!(anyhow::Error);
