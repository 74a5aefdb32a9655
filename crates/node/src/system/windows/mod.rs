//! Windows. The names of functions and constants are those of the Win32 reference, at
//! <https://learn.microsoft.com/windows/win32/api/>.

pub mod children;
mod descriptors;
mod errors;
pub mod events;
pub mod files;
pub mod process;
pub mod terminal;

use super::Descriptor;
use std::ffi::OsString;
use std::io;

pub use descriptors::borrow;
pub use errors::{error_name, error_number, errors};

/// A name that a script gave as bytes.
pub fn text_from_bytes(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// The outcome of a call that returns zero when it fails.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}
