//! When code counts as hot, and which kind of code it gets. `docs/optimizer.md` says the same in prose.
//!
//! The interpreter counts a function's calls and its loops' back edges separately, and reports each count when it
//! reaches a threshold.
//! - `calls` gives a function that is called often its entry code.
//! - `loops` moves an activation that loops for long into optimized code (on-stack replacement, or OSR).
//! - `frames` says whether that activation is worth code of its own.
//! - `factors` notes the numbers that a loop may take to be the same in every activation.
//! - `effort` starts a function in light code, and says when that is to be replaced by full code.
//! - `exits` says whether code that an activation has had to leave stays in use.
//! - `speculation` says how much the code may assume, after all that has gone wrong before.
//! - `work` lowers the thresholds of a function whose calls or turns are long.
//!
//! This file has what they share: how long to wait, and what is never compiled.

mod calls;
mod effort;
mod exits;
mod factors;
mod frames;
mod loops;
mod speculation;
mod work;

use minijs_bytecode::{Bytecode, Pc};
use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Template, Thresholds, Vm};

use super::Optimizer;
use crate::Tuning;
pub(super) use frames::note_end_of_frame_code;
pub(super) use speculation::trusts_dictionaries;

/// The default of `--interrupt-budget`.
const DEFAULT_BUDGET: u32 = 1500;

/// How many events pass between two looks at the background thread, or at the cache of OSR code.
const POLL_INTERVAL: u64 = 32;

/// A function stays in the interpreter if it has more instructions than this, or more registers over all of them.
const MAX_INSTRUCTIONS: usize = 60_000;
const MAX_REGISTER_STATES: usize = 6_000_000;

/// What a compile may need of the native stack.
const STACK_ROOM: usize = 192 << 10;

/// A function is hot after a sixth of the budget in calls, or the whole budget in back edges.
pub(super) fn thresholds(tuning: &Tuning) -> Thresholds {
    let budget = if tuning.always_optimize { 1 } else { tuning.interrupt_budget.unwrap_or(DEFAULT_BUDGET).max(1) };
    Thresholds { calls: budget.div_ceil(6).into(), back_edges: budget.into() }
}

impl Optimizer {
    /// The counts at which a function that is about to run for the first time is first hot.
    pub(super) fn first_thresholds(&self, template: Gc<Template>, bytecode: &Bytecode) -> Thresholds {
        template.tier.shortest_turn.set(work::shortest_turn(bytecode));
        Thresholds {
            calls: work::scale_calls(self.thresholds.calls, bytecode),
            back_edges: self.back_edge_budget(template),
        }
    }

    fn back_edge_budget(&self, template: Gc<Template>) -> u64 {
        work::scale_turns(self.thresholds.back_edges, template.tier.shortest_turn.get())
    }

    /// How many events to wait for: more after each time that code was thrown away, so that feedback can catch up.
    fn delay(&self, template: Gc<Template>, threshold: u64) -> u64 {
        if template.tier.is_forbidden.get() {
            u64::MAX
        } else if self.tuning.always_optimize {
            1
        } else {
            threshold * (1 + u64::from(template.tier.invalidations.get()))
        }
    }

    /// Lets a function whose code was thrown away run in the interpreter for a while.
    pub(super) fn back_off(&self, template: Gc<Template>) {
        if let Some(feedback) = template.feedback.get() {
            feedback.calls.fire_after(
                self.delay(template, work::scale_calls(self.thresholds.calls.div_ceil(2), feedback.bytecode())),
            );
            feedback.back_edges.fire_after(self.delay(template, self.back_edge_budget(template)));
        }
    }
}

pub(super) fn has_code(closure: Gc<Closure>) -> bool {
    closure.code.get().is_some_and(|code| code.is_valid())
}

/// A function that is too large is forbidden for good. One that is hot near the end of the stack may try again.
fn may_compile(vm: &Vm, feedback: Gc<Feedback>, osr_entry: Option<Pc>) -> bool {
    let tier = &feedback.template.tier;
    if is_too_large(feedback.bytecode(), osr_entry) {
        tier.is_forbidden.set(true);
    }
    let stack_left = minijs_os::stack_pointer().saturating_sub(vm.stack_limit());
    !tier.is_forbidden.get() && stack_left >= STACK_ROOM
}

fn is_too_large(bytecode: &Bytecode, osr_entry: Option<Pc>) -> bool {
    // OSR builds each loop around its entry twice.
    let mut peeled = 0;
    for range in &bytecode.loops {
        if osr_entry.is_some_and(|pc| range.header < pc && pc <= range.back_edge) {
            peeled += (range.back_edge - range.header) as usize;
        }
    }
    let size = bytecode.instructions.len().max(peeled);
    size > MAX_INSTRUCTIONS || size * usize::from(bytecode.register_count) > MAX_REGISTER_STATES
}
