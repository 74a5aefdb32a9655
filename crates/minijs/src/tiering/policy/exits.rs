//! Whether code stays in use after an activation has had to leave it.
//!
//! A large function has many rare paths, and a compile for each would cost far more than it saves. So its entry code is
//! kept until its exits have cost about as much as a compile. The interpreter gathers feedback at all of them meanwhile.

use minijs_heap::Gc;
use minijs_object::{Closure, Code, Vm};
use minijs_runtime::Deoptimization;
use minijs_turbo::codegen;

use super::DEFAULT_BUDGET;
use crate::tiering::Optimizer;
use crate::tiering::compile::{Label, Urgency};

/// With the default interrupt budget, code may be left once for this many of its bytes.
const BYTES_PER_EXIT: u64 = 64;

impl Optimizer {
    /// Tells whether the code is kept.
    pub(in crate::tiering) fn handle_exit(&self, exit: &Deoptimization) -> bool {
        if !exit.code.is_valid() {
            return false;
        }
        let is_kept = u64::from(codegen::exit_count(&exit.code)) <= self.allowed_exits(exit.code);
        if exit.is_soft && !is_kept {
            exit.code.template().tier.soft_exits.update(|count| count.saturating_add(1));
        }
        is_kept
    }

    fn allowed_exits(&self, code: Gc<Code>) -> u64 {
        let Label { start, urgency, .. } = Label::of(code);
        if start.is_osr() || urgency == Urgency::Asked || self.tuning.always_optimize {
            return 0;
        }
        let bytes = codegen::addresses(&code).len() as u64;
        bytes * self.thresholds.back_edges / u64::from(DEFAULT_BUDGET) / BYTES_PER_EXIT
    }
}

/// For a closure whose loop has become hot in the interpreter. If exits have led there, they are not cheap.
pub(super) fn drop_code_with_exits(vm: &mut Vm, closure: Gc<Closure>) {
    if let Some(code) = closure.code.get().filter(|code| codegen::exit_count(code) > 0) {
        code.watchpoint().fire(vm);
    }
}
