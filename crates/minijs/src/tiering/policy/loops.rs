//! What to do when a function's loops are hot. That depends on whether one activation has made all those turns.
//!
//! - A long activation enters code at its loop's header: its own if it is worth that, and else generic OSR code.
//! - A generator or async function gets generic code for each place where it resumes, however short its runs are.
//! - Many short activations are better served by entry code.

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Code, CountsAtCall, Feedback, Template, Vm};
use minijs_runtime::LiveFrame;
use minijs_turbo::{Request, Specialization, Start};

use super::exits::drop_code_with_exits;
use super::factors::note_factors;
use super::{Optimizer, POLL_INTERVAL, may_compile};
use crate::tiering::compile::Urgency;

impl Optimizer {
    /// Gives the code in which the activation is to go on, if any.
    pub(in crate::tiering) fn handle_hot_loop(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        self.install_finished(vm, false);
        drop_code_with_exits(vm, frame.callee);
        let code = self.code_for_activation(vm, frame);
        let has_code = shared_osr_code(frame.callee.template, frame.pc).is_some();
        frame.feedback.back_edges.fire_after(self.back_edges_until_next_look(
            frame.feedback,
            has_code,
            suspends_in(frame),
        ));
        if let Some(code) = code {
            self.trace_osr(code);
        }
        code
    }

    fn code_for_activation(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        let feedback = frame.feedback;
        let template = frame.callee.template;
        let urgency = if template.tier.is_marked_for_osr.take() { Urgency::Asked } else { Urgency::Hot };
        let turns = turns_of_this_activation(feedback);
        let is_long =
            turns >= self.turns_worth_a_compile(feedback) || urgency == Urgency::Asked || self.tuning.always_optimize;
        if !may_compile(vm, feedback, Some(frame.pc)) {
            return None;
        }
        if self.tuning.frame_specialization && (is_long || turns == 0) {
            note_factors(frame);
        }
        if self.tuning.osr && is_long && self.may_specialize_frame(frame, urgency) {
            return self.compile_for_frame(vm, frame, urgency);
        }
        if !template.tier.is_queued.get() {
            let wants_osr_code = self.tuning.osr && (is_long || suspends_in(frame));
            // A function whose only activation is long gets no entry code, so that its next one is specialized too.
            let wants_entry_code =
                (is_long && feedback.calls.count() > 1) || (turns == 0 && self.has_many_short_activations(feedback));
            if wants_osr_code && shared_osr_code(template, frame.pc).is_none() {
                let request =
                    Request { feedback, start: Start::Loop(frame.pc), specialization: Specialization::Generic };
                self.compile(vm, request, urgency);
            } else if wants_entry_code {
                self.compile_entry(vm, frame.callee, feedback, Urgency::Hot);
            }
        }
        shared_osr_code(template, frame.pc)
    }

    /// Compiles code for the place where a coroutine is about to go on.
    pub(in crate::tiering) fn handle_hot_resumption(&self, vm: &mut Vm, feedback: Gc<Feedback>, pc: Pc) {
        self.install_finished(vm, false);
        let template = feedback.template;
        let urgency = if template.tier.is_marked_for_osr.take() { Urgency::Asked } else { Urgency::Hot };
        let lacks_code = !template.tier.is_queued.get() && feedback.resume_code_at(pc).get().is_none();
        if self.tuning.osr && lacks_code && may_compile(vm, feedback, Some(pc)) {
            let request = Request { feedback, start: Start::Resumption(pc), specialization: Specialization::Generic };
            self.compile(vm, request, urgency);
        }
        feedback.back_edges.fire_after(self.back_edges_until_next_look(feedback, false, true));
    }

    /// The budget, and 1% more for each instruction, since a large function takes longer to compile.
    fn turns_worth_a_compile(&self, feedback: Gc<Feedback>) -> u64 {
        self.back_edge_budget(feedback.template) * (100 + feedback.bytecode().instructions.len() as u64) / 100
    }

    /// Whether it has looped much in all, and has been called twice or more since it last had a frame specialized.
    fn has_many_short_activations(&self, feedback: Gc<Feedback>) -> bool {
        let calls_at_last_frame = feedback.template.tier.last_frame_compile.get().map_or(0, |last| last.calls);
        feedback.calls.count() > calls_at_last_frame + 1
            && feedback.back_edges.count() > 2 * self.turns_worth_a_compile(feedback)
    }

    fn back_edges_until_next_look(&self, feedback: Gc<Feedback>, has_code: bool, suspends: bool) -> u64 {
        let template = feedback.template;
        let mut interval = self.delay(template, self.back_edge_budget(template));
        if template.tier.is_queued.get() || has_code {
            interval = interval.min(POLL_INTERVAL);
        }
        if suspends {
            // A coroutine's back edges and resume points share the counter, so a fixed interval could always hit the
            // same one. This adds a hash of the count, from 0 to 7.
            let jitter = feedback.back_edges.count().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 61;
            interval = interval.saturating_add(jitter);
        }
        interval
    }
}

/// How many turns the running activation has made at least: all since the first look after the function's latest call.
fn turns_of_this_activation(feedback: Gc<Feedback>) -> u64 {
    let now = CountsAtCall { calls: feedback.calls.count(), back_edges: feedback.back_edges.count() };
    let at_last_call = &feedback.template.tier.counts_at_last_call;
    if at_last_call.get().calls != now.calls {
        at_last_call.set(now);
    }
    now.back_edges - at_last_call.get().back_edges
}

/// The generic code that starts at a loop's header.
pub(super) fn shared_osr_code(template: Gc<Template>, entry: Pc) -> Option<Gc<Code>> {
    template.tier.osr_code.borrow().iter().find(|&&(pc, _)| pc == entry).map(|&(_, code)| code)
}

/// Whether the frame is about to run a loop that suspends.
pub(super) fn suspends_in(frame: &LiveFrame) -> bool {
    let bytecode = frame.feedback.bytecode();
    let Some(range) = bytecode.loops.iter().find(|range| range.header == frame.pc) else { return false };
    bytecode.suspend_points.iter().any(|point| (range.header..range.back_edge).contains(&point.pc))
}
