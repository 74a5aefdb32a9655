//! What the tiering policy remembers about one function. Nothing in this crate looks at it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use minijs_bytecode::{Pc, Reg};
use minijs_heap::{Gc, trace_fields};

use crate::Code;

/// A compile for one activation.
#[derive(Clone, Copy)]
pub struct FrameCompile {
    pub finished: Instant,
    pub duration: Duration,
    /// How long its code ran, once that has ended.
    pub run_time: Option<Duration>,
    /// How many calls of the function there had been.
    pub calls: u64,
}

/// A function's counts of calls and of back edges, when a hot loop first saw that many calls.
#[derive(Clone, Copy, Default)]
pub struct CountsAtCall {
    pub calls: u64,
    pub back_edges: u64,
}

/// A variable that a nest of loops multiplies or divides by, and does not assign.
#[derive(Clone, Copy)]
pub struct Factor {
    /// Of the outermost loop.
    pub header: Pc,
    pub register: Reg,
    /// The number that it has held in each activation that was looked at, if there is one.
    pub number: Option<f64>,
    /// How many calls of the function there had been at the first look, and whether a later one has been looked at.
    pub first_call: u64,
    pub is_confirmed: bool,
}

#[derive(Default)]
pub struct TierState {
    /// The fewest instructions that a turn of one of the function's loops runs, if the function is long.
    pub shortest_turn: Cell<u32>,
    /// It is neither optimized nor inlined.
    pub is_forbidden: Cell<bool>,
    /// Light code of it has spent its budget, so its compiles are now full ones.
    pub has_outgrown_light_code: Cell<bool>,
    /// A compile of its entry is on the background thread.
    pub is_queued: Cell<bool>,
    /// A script has asked for it to be optimized at its next call, or at its next back edge.
    pub is_marked_for_call: Cell<bool>,
    pub is_marked_for_osr: Cell<bool>,
    /// How often its code has been thrown away, and how often that was for a soft exit, which shows no assumption to be wrong.
    pub invalidations: Cell<u16>,
    pub soft_exits: Cell<u16>,
    /// How many of its closures, and how many of its activations, have been given code of their own.
    pub specialized_closures: Cell<u16>,
    pub specialized_frames: Cell<u16>,
    pub last_frame_compile: Cell<Option<FrameCompile>>,
    pub counts_at_last_call: Cell<CountsAtCall>,
    /// What hot loops have been seen to multiply and divide by, and how many looks that took.
    pub factors: RefCell<Vec<Factor>>,
    pub looks_at_factors: Cell<u8>,
    /// The generic code for each loop's header. The template is the owner, for the write barrier.
    pub osr_code: RefCell<Vec<(Pc, Gc<Code>)>>,
}

trace_fields!(TierState { osr_code });
