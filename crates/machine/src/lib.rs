//! Internal to minijs, with no stable API: the machine IR, and all that every back end shares.
//!
//! A front end makes a [`Function`] with a [`Builder`], and drops what it turned out not to need with [`prune`].
//! [`compile`] then allocates registers, orders the blocks, and has a [`Backend`] assemble them. Nothing here knows a
//! source language or an instruction set. `docs/back-end.md` is the introduction.

mod allocation;
mod backend;
mod builder;
mod exits;
mod flow;
mod hoist;
mod ir;
mod labels;
mod order;
mod printer;
mod promote;
mod prune;
mod routes;
mod shortcuts;
mod unroll;
mod verifier;

use std::fmt;
use std::ops::Range;

pub use allocation::{Allocation, Demands, ExitTime, Location, RegisterFile, RegisterSet, Step};
pub use backend::{ARRAY_WORDS, Assembled, Backend, Landmarks, MANAGED_ARGUMENTS, Patch, Plan, Routines, Runtime};
pub use builder::{Builder, Dividend, reciprocal};
pub use exits::{ExitMap, ExitSite, Place, Resumption, SavedRegisters};
pub use hoist::hoist_constants;
pub use ir::*;
pub use labels::Labels;
pub use order::{BlockOrder, Placement};
pub use promote::promote;
pub use prune::prune;
pub use verifier::verify;

/// A frame this large cannot overrun the room that the runtime keeps below its stack limit.
const MAX_FRAME_SIZE: usize = 32 << 10;

/// A function that began as a draft has no state at its exits, and touches its frame only after checking the stack.
const MAX_DRAFT_FRAME_SIZE: usize = 8 << 20;

/// A function that cannot recurse, and whose frame is at most this large, does not check the stack.
const MAX_UNCHECKED_FRAME_SIZE: usize = 1 << 10;

/// Why a function gets no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    OldProcessor,
    TooLarge,

    NoExecutableMemory,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OldProcessor => "the processor lacks instructions that the back end needs",
            Self::TooLarge => "its frame would be too large",

            Self::NoExecutableMemory => "no executable memory is to be had",
        })
    }
}

/// A function's machine code, which runs at any address.
pub struct Compiled {
    pub code: Vec<u8>,
    pub landmarks: Landmarks,
    pub exits: ExitMap,
    /// Where the code for each [`Instruction::source`] starts, in the order of the offsets.
    pub sources: Vec<(usize, u32)>,
    /// Where the instructions of each attachment are.
    pub attachments: Vec<Range<usize>>,
}

/// With `check`, the allocator's work is checked, the places of the values at exits too, and a fault is a panic.
pub fn compile(function: &Function, backend: &dyn Backend, check: bool) -> Result<Compiled, Refusal> {
    let flow = (!function.is_draft).then(|| flow::Flow::new(function));
    let allocation = Allocation::new(function, flow.as_ref(), backend, check)?;
    let frame_size = allocation.frame_size();
    if frame_size > if function.has_loose_loops { MAX_DRAFT_FRAME_SIZE } else { MAX_FRAME_SIZE } {
        return Err(Refusal::TooLarge);
    }
    let mut attached_code = Vec::new();
    let mut attached_lengths = Vec::new();
    for attachment in &function.attachments {
        let compiled = compile(attachment, backend, check)?;
        attached_lengths.push(compiled.landmarks.data);
        attached_code.push(compiled.code);
    }
    let plan = Plan {
        function,
        allocation: &allocation,
        order: match &flow {
            Some(flow) => BlockOrder::new(function, flow, &allocation),
            None => BlockOrder::of_draft(function),
        },
        checks_stack: function.may_recurse || frame_size > MAX_UNCHECKED_FRAME_SIZE,
        attachments: &attached_code,
    };
    let Assembled { code, landmarks, exit_offsets, sources, attachments } = backend.assemble(&plan);
    let exits = ExitMap::new(function, &allocation, &exit_offsets);
    let attachments = attachments.into_iter().zip(attached_lengths).map(|(start, length)| start..start + length);
    Ok(Compiled { code, landmarks, exits, sources, attachments: attachments.collect() })
}
