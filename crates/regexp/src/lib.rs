//! ECMAScript regular expressions over Latin-1 or UTF-16 text.
//!
//! A pattern is parsed to a tree in which case folding and modifiers are already resolved to sets of characters. The
//! tree is compiled, once for each encoding that it meets, to a program for a backtracking machine. A [`Matcher`]
//! runs that program on an explicit stack of bounded size, and can be stopped from another thread. On x86-64 and
//! AArch64 it translates the programs that get hot to machine code.

mod ast;
mod charset;
mod check;
mod compiler;
mod error;
mod flags;
mod input;
mod interpreter;
mod matcher;
#[cfg(test)]
mod model;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod native;
mod outlook;
mod parser;
mod program;
mod regex;
mod unicode;

pub use ast::NamedGroups;
pub use error::{Abort, PatternError};
pub use flags::Flags;
pub use input::Input;
pub use matcher::{Captures, Limits, Matcher};
pub use regex::Regex;

/// Runs one level of a walk over a pattern, on a fresh stack if the thread's own is nearly used up.
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(32 << 10, 1 << 20, level)
}
