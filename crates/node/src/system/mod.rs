//! All that the node layer needs of the operating system, beyond the standard library.
//!
//! The folders `unix` and `windows` have the same functions. The files beside them have what the systems share.

pub mod children;
pub mod files;
pub mod machine;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod native;

pub use native::{error_name, error_number, errors, events, process, terminal, text_from_bytes};

/// The number by which scripts know an open file.
pub type Descriptor = i32;
