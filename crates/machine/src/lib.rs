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
mod ir;
mod order;
mod printer;
mod prune;
mod verifier;

use std::fmt;

pub use allocation::{Allocation, Demands, ExitTime, Location, RegisterFile, RegisterSet, Step};
pub use backend::{Assembled, Backend, Landmarks, Patch, Plan, Runtime};
pub use builder::{Builder, Dividend, reciprocal};
pub use exits::{ExitMap, ExitSite, Place, SavedRegisters};
pub use ir::*;
pub use order::BlockOrder;
pub use prune::prune;
pub use verifier::verify;

/// A frame this large cannot overrun the room that the runtime keeps below its stack limit.
const MAX_FRAME_SIZE: usize = 32 << 10;

/// A function that cannot recurse, and whose frame is at most this large, does not check the stack.
const MAX_UNCHECKED_FRAME_SIZE: usize = 1 << 10;

/// Why a function gets no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    OldProcessor,
    TooLarge,
    RegisterAllocation,
    NoExecutableMemory,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OldProcessor => "the processor lacks instructions that the back end needs",
            Self::TooLarge => "its frame would be too large",
            Self::RegisterAllocation => "its registers could not be allocated",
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
}

/// With `check`, the allocator's work is checked, the places of the values at exits too, and a fault is a panic.
pub fn compile(function: &Function, backend: &dyn Backend, check: bool) -> Result<Compiled, Refusal> {
    let flow = flow::Flow::new(function);
    let allocation = Allocation::new(function, &flow, backend, check)?;
    let frame_size = allocation.frame_size();
    if frame_size > MAX_FRAME_SIZE {
        return Err(Refusal::TooLarge);
    }
    let plan = Plan {
        function,
        allocation: &allocation,
        order: BlockOrder::new(function, &flow, &allocation),
        checks_stack: function.may_recurse || frame_size > MAX_UNCHECKED_FRAME_SIZE,
    };
    let Assembled { code, landmarks, exit_offsets, sources } = backend.assemble(&plan);
    let exits = ExitMap::new(function, &allocation, &exit_offsets);
    Ok(Compiled { code, landmarks, exits, sources })
}
