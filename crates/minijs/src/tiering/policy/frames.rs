//! Whether a long activation gets code of its own, with its frame's values folded in.
//!
//! Such code ends with the activation, and is compiled on the main thread, so it has to pay for itself at once. The first
//! two long activations of a function always get it. A later one does if the last paid, and the engine can afford it.

use std::time::{Duration, Instant};

use minijs_heap::Gc;
use minijs_object::{Code, FrameCompile, Vm};
use minijs_runtime::LiveFrame;
use minijs_turbo::{Request, Specialization, Start};

use super::Optimizer;
use super::loops::suspends_in;
use crate::tiering::compile::{Label, Urgency};

/// This many activations of a function get code of their own whatever it costs.
const FREE_FRAMES: u16 = 2;
/// A compile has paid if its code then ran this many times as long as the compile took.
const PAYBACK: u32 = 8;
/// All such compiles together may take this long, and one part in so many of the engine's life.
const FREE_TIME: Duration = Duration::from_millis(15);
const SHARE_OF_RUN: u32 = 25;

impl Optimizer {
    pub(super) fn may_specialize_frame(&self, frame: &LiveFrame, urgency: Urgency) -> bool {
        if !self.tuning.frame_specialization || !self.tuning.context_specialization || suspends_in(frame) {
            return false;
        }
        let template = frame.callee.template;
        let Some(last) = template.tier.last_frame_compile.get() else { return true };
        let activations_since = u32::try_from(frame.feedback.calls.count() - last.calls).unwrap_or(u32::MAX);
        let is_free = activations_since <= 1 && template.tier.specialized_frames.get() < FREE_FRAMES;
        if is_free || urgency == Urgency::Asked {
            return true;
        }
        // The same activation asks again when its code has deoptimized. That of a coroutine also ends at each
        // suspension, so it could ask without end.
        let is_coroutine = template.info().is_generator() || template.info().is_async();
        let has_deoptimized = activations_since == 0 && !is_coroutine;
        let has_paid = last.run_time.unwrap_or_else(|| last.finished.elapsed()) >= last.duration * PAYBACK;
        (has_deoptimized || has_paid) && self.can_afford_frame_compile()
    }

    fn can_afford_frame_compile(&self) -> bool {
        self.frame_compile_time.get() <= FREE_TIME + self.started.elapsed() / SHARE_OF_RUN
    }

    /// Compiles for the frame, and notes what that cost.
    pub(super) fn compile_for_frame(&self, vm: &mut Vm, frame: &LiveFrame, urgency: Urgency) -> Option<Gc<Code>> {
        let feedback = frame.feedback;
        let specialization = Specialization::Frame(frame.callee, frame.registers);
        let started = Instant::now();
        let code = self.compile(vm, Request { feedback, start: Start::Loop(frame.pc), specialization }, urgency);
        let finished = Instant::now();
        let duration = finished - started;
        let tier = &feedback.template.tier;
        tier.last_frame_compile.set(Some(FrameCompile {
            finished,
            duration,
            run_time: None,
            calls: feedback.calls.count(),
        }));
        tier.specialized_frames.update(|count| count.saturating_add(1));
        self.frame_compile_time.update(|total| total + duration);
        code
    }
}

pub(in crate::tiering) fn note_end_of_frame_code(code: Gc<Code>) {
    let last = &code.template().tier.last_frame_compile;
    if !Label::of(code).is_shared {
        last.set(last.get().map(|last| FrameCompile { run_time: Some(last.finished.elapsed()), ..last }));
    }
}
