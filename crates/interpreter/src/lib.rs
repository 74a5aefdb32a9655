//! Internal to minijs, with no stable API: the bytecode interpreter.
//!
//! It runs frames on the engine's value stack, keeps the caches and feedback, and lends its operations to optimized
//! code as [slow paths](slow_path). It reaches the optimizer only through [`minijs_object::Tiering`].

mod control;
mod coroutine;
mod deoptimize;
mod dispatch;
mod entry;
mod frame;
mod operations;
mod runtime;
mod slow_path;

pub use deoptimize::{FrameDescription, Resumption, finish_deoptimized, rewrite_osr_frame};
use minijs_object::Hooks;
pub use operations::for_in::EnumeratorLayout;
pub use slow_path::{SlowPath, slow_path};

/// The hooks that make an engine run source text.
pub fn hooks() -> Hooks {
    Hooks { interpreter_entry: entry::interpret, resume: coroutine::resume, ..Hooks::default() }
}
