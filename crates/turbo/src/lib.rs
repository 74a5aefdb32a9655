//! Internal to minijs, with no stable API: the optimizing compiler, from bytecode and feedback to machine code.
//!
//! `pipeline` lists the phases. [`specialize`] runs those that read the heap, and [`Compilation::schedule`] the rest.
//! [`codegen`] lowers the result to machine IR, and `deoptimizer` takes the code's frames back to the interpreter.

mod assembler;
mod builder;
mod calls;
pub mod codegen;
mod compilation;
mod deoptimizer;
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
mod vectorizer;

pub use compilation::{Compilation, Reliance};
pub use journal::Journal;
pub use options::{Effort, Options, Request, Specialization, Speculation, Start};
pub use passes::schedule;
pub use pipeline::{Assumptions, Schedule, specialize};
