//! What the tiering policy remembers about one function. Nothing in this crate looks at it.

use std::cell::{Cell, RefCell};

use minijs_bytecode::Pc;
use minijs_heap::{Gc, trace_fields};

use crate::Code;

#[derive(Default)]
pub struct TierState {
    /// It is neither optimized nor inlined.
    pub is_forbidden: Cell<bool>,
    /// A compile of its entry is on the background thread.
    pub is_queued: Cell<bool>,
    /// A script has asked for it to be optimized at its next call, or at its next back edge.
    pub is_marked_for_call: Cell<bool>,
    pub is_marked_for_osr: Cell<bool>,
    /// How often code with it as the outermost function has been left, after a lost bet or at a site that had never run.
    pub failures: Cell<u16>,
    pub soft_exits: Cell<u16>,
    /// How many of its closures, and how many of its activations, have been given code of their own.
    pub specialized_closures: Cell<u8>,
    pub specialized_frames: Cell<u16>,
    /// The count of its calls when a loop of it last asked for code.
    pub calls_at_last_osr: Cell<u64>,
    /// The generic code for each OSR entry. The template is the owner, for the write barrier.
    pub osr_code: RefCell<Vec<(Pc, Gc<Code>)>>,
}

trace_fields!(TierState { osr_code });
