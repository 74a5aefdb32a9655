//! Internal to minijs, with no stable API: `console`, `URL`, `EventTarget` and the other globals that browsers and node
//! share. None of them reaches outside the engine by itself, and a realm has only those that its host installs.

#![forbid(unsafe_code)]

mod base64;
mod blob;
mod clone;
mod console;
mod crypto;
mod dom_exception;
mod events;
pub mod globals;
mod idl;
mod inspect;
mod messaging;
mod performance;
mod realm_state;
mod support;
mod text_coding;
mod url;

pub use console::{ConsoleSink, format_message, install_console, new_console};
pub use dom_exception::name_and_message;
pub use inspect::{InspectOptions, inspect};
pub use realm_state::set_task_scheduler;
pub use support::{bytes_of, call_original, collection_items};
