//! A function that is called often gets entry code: for one closure if it has few, and else for all of them.

use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Template, Vm};
use minijs_turbo::{Request, Specialization, Start};

use super::{Optimizer, POLL_INTERVAL, has_code, may_compile};
use crate::tiering::compile::Urgency;

/// A template with more closures than this gets generic code, which they share.
const FEW_CLOSURES: u16 = 4;

impl Optimizer {
    pub(in crate::tiering) fn handle_hot_call(&self, vm: &mut Vm, closure: Gc<Closure>, feedback: Gc<Feedback>) {
        self.install_finished(vm, false);
        let template = closure.template;
        if template.tier.is_marked_for_call.take() {
            self.compile_entry(vm, closure, feedback, Urgency::Asked);
        } else if !template.tier.is_queued.get() {
            self.compile_entry(vm, closure, feedback, Urgency::Hot);
        }
        if let Some(shared) = template.code.get()
            && !has_code(closure)
        {
            closure.install_code(vm, Some(shared));
        }
        feedback.calls.fire_after(self.calls_until_next_look(template));
    }

    fn calls_until_next_look(&self, template: Gc<Template>) -> u64 {
        if template.code.get().is_some() {
            // Each of the closures that were made before the shared code comes here once, to be given it.
            1
        } else if template.tier.is_queued.get() {
            POLL_INTERVAL
        } else {
            self.delay(template, self.thresholds.calls)
        }
    }

    /// Compiles entry code for a closure, unless there is some that it can use.
    pub(super) fn compile_entry(&self, vm: &mut Vm, closure: Gc<Closure>, feedback: Gc<Feedback>, urgency: Urgency) {
        let template = closure.template;
        if has_code(closure) || template.code.get().is_some() || !may_compile(vm, feedback, None) {
            return;
        }
        let specialization = if self.tuning.context_specialization && has_few_closures(template) {
            template.tier.specialized_closures.update(|count| count.saturating_add(1));
            Specialization::Context(closure)
        } else {
            Specialization::Generic
        };
        self.compile(vm, Request { feedback, start: Start::Call, specialization }, urgency);
    }
}

/// Optimized code does not count the closures that it makes, so the compiles for single closures are counted too. One
/// that only replaces invalidated code does not count.
fn has_few_closures(template: Gc<Template>) -> bool {
    let tier = &template.tier;
    let allowed_compiles = FEW_CLOSURES.saturating_add(tier.invalidations.get());
    template.closure_count() <= FEW_CLOSURES.into() && tier.specialized_closures.get() < allowed_compiles
}
