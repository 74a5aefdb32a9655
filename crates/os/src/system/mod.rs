//! The calls that differ between systems.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// What may be done with a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    None,
    /// Reading and writing.
    Data,
    /// Reading and running.
    Code,
}
