//! Internal to minijs, with no stable API: the x86-64 back end and the deoptimizer.
//!
//! [`compile`] takes a scheduled graph through instruction selection (`lower`), register allocation (`lir`) and
//! assembly (`emit`, `asm`). It reads no heap and may run on any thread; [`install`] makes its result a cell.
//!
//! In optimized code `r13` is the engine, `r14` the number tag and `r15` the mask that tells cells from the rest; `r11`
//! and `xmm15` are scratch. An Int32 or a Bit is held with its upper half clear. A call preserves no other register.

#![cfg(target_arch = "x86_64")]

mod asm;
mod deopt;
mod emit;
mod frame;
mod install;
mod lir;
mod listing;
mod lower;
mod stubs;

use std::fmt;
use std::num::NonZeroU32;

use minijs_turbo::graph::{Cfg, Graph, Origin, Unit};

pub use asm::Features;
use emit::{BlockOrder, Function, Landmarks};
use frame::FrameLayout;
pub use install::{Installation, addresses, install, invalidate, label};

/// A frame up to this size that makes no call fits in the room below the stack limit, and is not checked.
const MAX_UNCHECKED_FRAME: usize = 1 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The code is entered in the middle of an activation, with the interpreter's registers.
    pub is_osr: bool,
    /// Every so many checks, one exits although it would pass.
    pub deopt_every_n_times: Option<NonZeroU32>,
    /// Run the register allocator's checker.
    pub verify: bool,
    pub listing: bool,
    /// Use no more than these, in place of all that the processor has.
    pub features: Option<Features>,
}

/// Why a graph gets no code.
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
            Self::OldProcessor => "the processor lacks SSE4.1",
            Self::TooLarge => "its frame would be too large",
            Self::RegisterAllocation => "its registers could not be allocated",
            Self::NoExecutableMemory => "no executable memory is to be had",
        })
    }
}

/// Machine code that is not installed yet.
pub struct Assembly {
    code: Vec<u8>,
    landmarks: Landmarks,
    table: deopt::Table,
    units: Vec<Unit>,
    call_sites: Vec<Origin>,
    is_osr: bool,
    /// The disassembly, if it was asked for.
    pub listing: Option<String>,
}

impl Assembly {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.code.len()
    }
}

/// The graph has been scheduled, and its representations selected.
pub fn compile(graph: &Graph, cfg: &Cfg, options: &Options) -> Result<Assembly, Refusal> {
    let features = options.features.or_else(Features::detect).ok_or(Refusal::OldProcessor)?;
    let lower::Lowered { lir, states, call_sites, outgoing_words, makes_calls } =
        lower::lower(graph, cfg, options, features);
    let allocated = lir::allocate(&lir, options.verify)?;
    let frame = FrameLayout { is_osr: options.is_osr, outgoing_words, spill_slots: allocated.output.num_spillslots };
    if frame.size() > frame::MAX_SIZE {
        return Err(Refusal::TooLarge);
    }
    let checks_stack = makes_calls || frame.size() > MAX_UNCHECKED_FRAME;
    let order = BlockOrder::new(cfg, &lir, &allocated);
    let emitted = emit::emit(&Function { lir: &lir, allocated: &allocated, order, frame, checks_stack }, features);
    let table = deopt::Table::new(states, &lir, &allocated, frame, &emitted.exit_offsets);
    Ok(Assembly {
        listing: options.listing.then(|| listing::listing(graph, &emitted, &table)),
        code: emitted.code,
        landmarks: emitted.landmarks,
        table,
        units: graph.units.clone(),
        call_sites,
        is_osr: options.is_osr,
    })
}
