//! What a compile is asked to do, and how.

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Value};

/// Which optimizations and checks run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub native_context_specialization: bool,
    pub call_reducer: bool,
    pub inlining: bool,
    pub escape_analysis: bool,
    pub speculation: Speculation,
    /// Fold the properties of constant dictionaries, which a script may add and delete without end.
    pub trusts_dictionaries: bool,
    /// Verify the graph after every phase.
    pub verify: bool,
    /// Keep the graph of every phase, and what each reducer did, in the [`Journal`](crate::Journal).
    pub record: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            native_context_specialization: true,
            call_reducer: true,
            inlining: true,
            escape_analysis: true,
            speculation: Speculation::Full,
            trusts_dictionaries: true,
            verify: cfg!(debug_assertions),
            record: false,
        }
    }
}

/// How far the code may bet on the future being like the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speculation {
    /// No check and no dependency: the code never deoptimizes.
    None,
    /// Feedback is used where there is some, but a site that never ran gets generic code.
    WhereSeen,
    /// A site that never ran leaves the code.
    Full,
}

/// What is taken to be constant.
#[derive(Clone, Copy)]
pub enum Specialization<'a> {
    /// Nothing: any closure of the template can run the code.
    Generic,
    /// One closure and its context chain.
    Context(Gc<Closure>),
    /// One activation: its closure, and its registers as they are at the OSR entry.
    Frame(Gc<Closure>, &'a [Value]),
}

impl Specialization<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Generic => "generic",
            Self::Context(_) => "context-specialized",
            Self::Frame(..) => "frame-specialized",
        }
    }

    pub fn closure(&self) -> Option<Gc<Closure>> {
        match *self {
            Self::Generic => None,
            Self::Context(closure) | Self::Frame(closure, _) => Some(closure),
        }
    }
}

/// A function to compile.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub feedback: Gc<Feedback>,
    /// For OSR: the loop header or resume point at which the code is entered.
    pub osr_entry: Option<Pc>,
    pub specialization: Specialization<'a>,
}
