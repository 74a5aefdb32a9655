//! Internal to minijs, with no stable API: the optimizing compiler, from bytecode and feedback to a scheduled graph.
//!
//! `pipeline` lists the phases. Everything here runs on the main thread; a [`Schedule`] can then go to another.

mod assembler;
mod builder;
mod calls;
mod editor;
mod fields;
pub mod graph;
mod helpers;
pub mod journal;
mod lowering;
mod options;
mod passes;
mod pipeline;
mod reducer;
mod reducers;
mod specialization;
mod typer;

pub use journal::Journal;
pub use options::{Options, Request, Specialization, Speculation};
pub use pipeline::{Assumptions, Schedule, optimize};
