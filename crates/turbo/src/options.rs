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
    pub effort: Effort,
    pub escape_analysis: bool,
    pub speculation: Speculation,
    /// Fold the properties of constant dictionaries, which a script may add and delete without end.
    pub trusts_dictionaries: bool,
    /// Code for one frame may leave a loop around its entry to other code.
    pub may_end_at_outer_loops: bool,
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
            effort: Effort::Full,
            escape_analysis: true,
            speculation: Speculation::Full,
            trusts_dictionaries: true,
            may_end_at_outer_loops: false,
            verify: cfg!(debug_assertions),
            record: false,
        }
    }
}

/// How much a compile may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only a few small callees are inlined. Each other call that is worth inlining spends from the code's
    /// [budget](crate::codegen::set_budget) when it runs, so that the policy learns when a full compile would pay.
    Light,
    Full,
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

/// Where a piece of code takes over an activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Call,
    /// OSR, at this loop header. The code is given the interpreter's registers in place of `new.target`.
    Loop(Pc),
    /// A coroutine goes on at this instruction, which follows a `Suspend`. The code's two arguments are the value that
    /// is sent and the coroutine, from which it takes the registers.
    Resumption(Pc),
}

impl Start {
    /// The first instruction to run, unless that is at a call.
    pub fn pc(self) -> Option<Pc> {
        match self {
            Self::Call => None,
            Self::Loop(pc) | Self::Resumption(pc) => Some(pc),
        }
    }

    pub fn is_osr(self) -> bool {
        matches!(self, Self::Loop(_))
    }
}

/// A function to compile.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub feedback: Gc<Feedback>,
    pub start: Start,
    pub specialization: Specialization<'a>,
}
