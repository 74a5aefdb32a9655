//! From a scheduled graph to installed machine code.
//!
//! [`generate`] lowers the graph to machine IR and has a back end compile that. It reads no heap and may run on any
//! thread. [`install`] makes its result a cell. The code runs in [`JsRuntime`], which calls the deoptimizer at an exit.

mod frame;
mod install;
mod listing;
mod lower;
mod routines;

use std::cell::Cell;
use std::num::NonZeroU32;
use std::sync::Arc;

pub use minijs_machine::Refusal;
use minijs_machine::{Backend, Compiled, Landmarks};

pub(crate) use frame::OSR_REGISTERS;
pub(crate) use install::Installed;
pub use install::{Installation, addresses, exit_count, install, invalidate, label, set_budget};
pub use routines::JsRuntime;

use crate::deoptimizer::Table;
use crate::graph::{Cfg, Graph, Origin, Unit};
use crate::journal::Journal;
use crate::options::Start;

#[derive(Clone)]
pub struct Options {
    /// It was made for [`JsRuntime`].
    pub backend: Arc<dyn Backend>,
    pub start: Start,
    pub vectorize: bool,
    /// Every so many checks, one exits although it would pass.
    pub deopt_every_n_times: Option<NonZeroU32>,
    /// Check the machine IR, the register allocation, and the places that the deoptimizer will read.
    pub verify: bool,
    pub listing: bool,
}

/// Machine code that is not installed yet.
pub struct Assembly {
    backend: Arc<dyn Backend>,
    code: Vec<u8>,
    landmarks: Landmarks,
    table: Table,
    units: Vec<Unit>,
    call_sites: Vec<Origin>,
    is_osr: bool,
    budget: Option<Box<Cell<i32>>>,
    /// The disassembly, if it was asked for.
    pub listing: Option<String>,
    pub vectorized_loops: usize,
}

impl Assembly {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.code.len()
    }

    /// Whether it counts calls that a full compile would inline. Light code that has none is as good as full code.
    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }
}

/// The graph has been scheduled, and its representations selected. A journal that has phases gets the machine IR too.
pub fn generate(graph: &Graph, cfg: &Cfg, options: &Options, journal: &mut Journal) -> Result<Assembly, Refusal> {
    let lower::Lowered { mut function, states, exits, call_sites, loops, budget } = lower::lower(graph, cfg, options);
    let vectorized_loops = loops.iter().filter(|decision| decision.outcome.is_ok()).count();
    journal.loops = loops;
    minijs_machine::prune(&mut function);
    minijs_machine::hoist_constants(&mut function, &*options.backend);
    if (options.verify || cfg!(debug_assertions))
        && let Err(fault) = function.attachments.iter().chain([&function]).try_for_each(minijs_machine::verify)
    {
        panic!("after lowering to machine IR: {fault}");
    }
    if !journal.phases.is_empty() {
        journal.phases.push(listing::phase(graph, cfg, &function));
    }
    let Compiled { code, landmarks, exits: map, sources, attachments } =
        minijs_machine::compile(&function, &*options.backend, options.verify)?;
    let table = Table::new(states, &exits, map);
    let listing = options.listing.then(|| {
        let instructions = options.backend.disassemble(&code, &landmarks);
        let kernels = attachments.iter().map(|range| listing::kernel(&*options.backend, &code, range));
        kernels.fold(listing::machine_code(graph, cfg, &instructions, &sources, &table), |text, kernel| text + &kernel)
    });
    let backend = options.backend.clone();
    Ok(Assembly {
        backend,
        code,
        landmarks,
        table,
        units: graph.units.clone(),
        call_sites,
        is_osr: options.start.is_osr(),
        budget,
        listing,
        vectorized_loops,
    })
}
