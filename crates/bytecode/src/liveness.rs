//! Which registers may still be read at each instruction.
//!
//! Sets are kept only at the starts of short straight runs of code. A query replays the rest of its run, so memory
//! stays small on huge functions and each query takes bounded time.

use crate::{Bytecode, Pc, RegisterSet};

/// The most instructions between two stored sets.
const MAX_RUN: Pc = 16;

/// Register liveness for one function, exception edges included. The fixed registers are treated like any other.
pub struct Liveness<'a> {
    bytecode: &'a Bytecode,
    /// For each instruction, the run that holds it.
    run_of: Vec<u32>,
    /// The first instruction of each run, and then the end of the code.
    run_starts: Vec<Pc>,
    /// The registers live at the start of each run.
    run_live_in: Vec<RegisterSet>,
}

impl<'a> Liveness<'a> {
    pub fn new(bytecode: &'a Bytecode) -> Self {
        let (run_of, run_starts) = split_into_runs(bytecode);
        let run_live_in = vec![RegisterSet::new(bytecode.register_count as usize); run_starts.len() - 1];
        let mut liveness = Liveness { bytecode, run_of, run_starts, run_live_in };
        // Only back edges can make a backward pass miss something.
        while liveness.propagate() && !bytecode.loops.is_empty() {}
        liveness
    }

    /// The registers that may be read from `pc` on, before they are written.
    pub fn live_in(&self, pc: Pc) -> RegisterSet {
        let run = self.run_of[pc as usize] as usize;
        if self.run_starts[run] == pc { self.run_live_in[run].clone() } else { self.replay(run, pc) }
    }

    /// The registers that are live after `pc`: at any successor, or at its handler if it throws.
    pub fn live_out(&self, pc: Pc) -> RegisterSet {
        let mut live = RegisterSet::new(self.bytecode.register_count as usize);
        self.bytecode.for_each_successor(pc, |successor| live.union_with(&self.live_in(successor)));
        self.add_handler_edge(pc, &mut live);
        live
    }

    /// Makes one backward pass, and tells whether it found anything new.
    fn propagate(&mut self) -> bool {
        let mut changed = false;
        for run in (0..self.run_live_in.len()).rev() {
            let live = self.replay(run, self.run_starts[run]);
            changed |= live != self.run_live_in[run];
            self.run_live_in[run] = live;
        }
        changed
    }

    /// Walks back from the end of a run to find what is live before `first`.
    fn replay(&self, run: usize, first: Pc) -> RegisterSet {
        let end = self.run_starts[run + 1];
        let mut live = RegisterSet::new(self.bytecode.register_count as usize);
        self.bytecode.for_each_successor(end - 1, |successor| live.union_with(self.stored(successor)));
        for pc in (first..end).rev() {
            let instruction = &self.bytecode.instructions[pc as usize];
            if let Some(register) = instruction.definition() {
                live.remove(register);
            }
            self.add_handler_edge(pc, &mut live);
            instruction.for_each_use(|register| live.insert(register));
        }
        live
    }

    #[inline]
    fn add_handler_edge(&self, pc: Pc, live: &mut RegisterSet) {
        let Some(handler) = self.bytecode.handler_at(pc) else { return };
        if self.bytecode.instructions[pc as usize].can_throw() {
            let was_live = live.contains(handler.register);
            live.union_with(self.stored(handler.target));
            if !was_live {
                live.remove(handler.register);
            }
        }
    }

    fn stored(&self, run_start: Pc) -> &RegisterSet {
        &self.run_live_in[self.run_of[run_start as usize] as usize]
    }
}

/// Gives the run of each instruction, and the bounds of the runs.
fn split_into_runs(bytecode: &Bytecode) -> (Vec<u32>, Vec<Pc>) {
    let is_leader = bytecode.block_leaders();
    let mut run_of = Vec::with_capacity(is_leader.len());
    let mut run_starts: Vec<Pc> = Vec::new();
    for (pc, &leads) in (0..).zip(&is_leader) {
        if leads || run_starts.last().is_none_or(|start| pc - start == MAX_RUN) {
            run_starts.push(pc);
        }
        run_of.push(run_starts.len() as u32 - 1);
    }
    run_starts.push(is_leader.len() as Pc);
    (run_of, run_starts)
}
