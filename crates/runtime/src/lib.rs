//! Internal to minijs, with no stable API: what running programs needs beyond values and objects.
//!
//! That is scripts and `eval`, modules, promises and their jobs, coroutines, and stack traces. This crate does not know
//! how a function's body is run. It defines [`Tiering`], through which the interpreter reaches an optimizer.

mod cell;
mod code_cache;
mod continuation_data;
mod coroutine;
mod eval;
mod jobs;
mod module;
mod promise;
mod script;
mod stack_trace;
mod state;
mod tiering;

pub use code_cache::{CachedPrograms, CodeCache};
pub use continuation_data::{continuation_data, set_continuation_data};
pub use coroutine::*;
pub use eval::*;
pub use jobs::*;
pub use module::{Fetched, ImportRequest, Module, ModuleLoader, Obstacle};
pub use promise::*;
pub use script::*;
pub use stack_trace::{CapturedFrame, FrameKind};
pub use state::State;
pub use tiering::*;
