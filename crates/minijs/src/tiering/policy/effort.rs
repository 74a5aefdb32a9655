//! A function's first code is light: it inlines little, and so is ready soon and is seldom thrown away for a callee's
//! sake. It counts the calls that it has left as they are. Only when there have been many is inlining them worth a second,
//! full compile, which most functions never need.

use minijs_heap::Gc;
use minijs_object::{Closure, Code, Template, Vm};
use minijs_turbo::{Effort, Request, Specialization, Start, codegen};

use super::loops::shared_osr_code;
use super::may_compile;
use crate::tiering::Optimizer;
use crate::tiering::compile::{Label, Urgency};

/// Light code may make this many times the interrupt budget in calls.
const LIGHT_BUDGETS: u64 = 32;
/// While it waits to be replaced, it asks again after this many.
const REVIEW_INTERVAL: u64 = 512;

impl Optimizer {
    pub(in crate::tiering) fn effort_for(&self, template: Gc<Template>, urgency: Urgency) -> Effort {
        if urgency == Urgency::Asked || self.tuning.always_optimize || template.tier.has_outgrown_light_code.get() {
            Effort::Full
        } else {
            Effort::Light
        }
    }

    pub(in crate::tiering) fn light_code_budget(&self) -> u64 {
        self.thresholds.back_edges * LIGHT_BUDGETS
    }

    /// Tells whether an activation is to leave light code that has spent its budget: to have it replaced, or because it
    /// has run on for long after that.
    pub(in crate::tiering) fn review_light_code(&self, vm: &mut Vm, code: Gc<Code>, closure: Gc<Closure>) -> bool {
        let template = closure.template;
        if template.tier.is_forbidden.get() {
            codegen::set_budget(&code, u64::MAX);
            return false;
        }
        codegen::set_budget(&code, REVIEW_INTERVAL.min(self.light_code_budget()));
        if is_replaced(code, closure) {
            return true;
        }
        self.install_finished(vm, false);
        // A closure keeps the shared code that it was given, until it comes here.
        if closure.code.get() == Some(code)
            && Label::of(code).is_shared
            && let Some(shared) = template.code.get()
        {
            closure.install_code(vm, Some(shared));
        }
        !is_replaced(code, closure) && !template.tier.is_queued.get()
    }

    /// Asks for full code of the same kind.
    pub(in crate::tiering) fn replace_light_code(&self, vm: &mut Vm, code: Gc<Code>, closure: Gc<Closure>) {
        let tier = &closure.template.tier;
        let feedback = closure.template.feedback.get().expect("an optimized function has feedback");
        if !tier.has_outgrown_light_code.replace(true) {
            // Its light frames do not count against those to come.
            tier.specialized_frames.set(0);
            tier.last_frame_compile.set(None);
        }
        let Label { start, is_shared, .. } = Label::of(code);
        if start.is_osr() {
            // The loop asks for its code again at once.
            feedback.back_edges.fire_after(1);
        }
        let is_for_frame = start.is_osr() && !is_shared;
        if !is_for_frame
            && !is_replaced(code, closure)
            && !tier.is_queued.get()
            && may_compile(vm, feedback, start.pc())
        {
            let specialization = if is_shared { Specialization::Generic } else { Specialization::Context(closure) };
            self.compile(vm, Request { feedback, start, specialization }, Urgency::Hot);
        }
    }
}

/// Whether the closure's next activation would not run this code, though it is of a kind that is kept.
fn is_replaced(code: Gc<Code>, closure: Gc<Closure>) -> bool {
    let Label { start, is_shared, .. } = Label::of(code);
    let current = match start {
        Start::Call => closure.code.get(),
        Start::Loop(_) if !is_shared => return false,
        Start::Loop(header) => shared_osr_code(closure.template, header),
        Start::Resumption(pc) => closure.template.feedback.get().and_then(|feedback| feedback.resume_code_at(pc).get()),
    };
    current != Some(code)
}
