//! When code counts as hot, and which kind of code it gets.

use std::time::Duration;

use minijs_bytecode::{LoopRange, Pc};
use minijs_heap::Gc;
use minijs_object::{Closure, Code, Feedback, Template, Vm};
use minijs_runtime::LiveFrame;
use minijs_turbo::{Request, Specialization, Speculation};

use super::Optimizer;
use super::compile::Urgency;
use crate::Tuning;

const DEFAULT_BUDGET: u32 = 3000;
/// How many events pass between two looks at the background thread, or at the cache of OSR code.
const POLL_INTERVAL: u64 = 32;
/// A template with more closures than this gets generic code, which they share.
const FEW_CLOSURES: u16 = 4;
/// This many activations of a function get code of their own whatever it costs.
const FREE_FRAMES: u16 = 2;
/// Beyond those, one does only if the last ran this many times as long as it took to compile.
const PAYBACK: u32 = 8;
/// And only while all such compiles have taken no more than this time, and one part in so many of the engine's life.
const FREE_TIME: Duration = Duration::from_millis(15);
const SHARE: u32 = 25;
/// After this many exits at sites that had never run, such sites get generic code.
const MAX_SOFT_EXITS: u16 = 10;
/// After this many invalidations a function's code makes no assumptions.
const MAX_INVALIDATIONS: u16 = 60;
/// A function stays in the interpreter if it has more instructions than this, or more registers over all of them.
const MAX_INSTRUCTIONS: usize = 60_000;
const MAX_REGISTER_STATES: usize = 6_000_000;
/// What a compile may need of the native stack.
const STACK_ROOM: usize = 192 << 10;

pub(super) struct Thresholds {
    pub calls: u64,
    pub back_edges: u64,
}

impl Thresholds {
    pub fn of(tuning: &Tuning) -> Self {
        let budget = if tuning.always_optimize { 1 } else { tuning.interrupt_budget.unwrap_or(DEFAULT_BUDGET).max(1) };
        Self { calls: budget.div_ceil(2).into(), back_edges: budget.into() }
    }
}

impl Optimizer {
    pub(super) fn handle_hot_call(&self, vm: &mut Vm, closure: Gc<Closure>, feedback: Gc<Feedback>) {
        self.install_finished(vm, false);
        let template = closure.template;
        let is_marked = template.tier.is_marked_for_call.take();
        if is_marked || (template.code.get().is_none() && !has_code(closure) && !template.tier.is_queued.get()) {
            let urgency = if is_marked { Urgency::Asked } else { Urgency::Hot };
            self.compile_entry(vm, closure, feedback, urgency);
        }
        if let Some(shared) = template.code.get().filter(|_| !has_code(closure)) {
            closure.install_code(vm, Some(shared));
        }
        feedback.calls.fire_after(match template.code.get() {
            // Each of the closures that were made before the code comes here once.
            Some(_) => 1,
            None if template.tier.is_queued.get() => POLL_INTERVAL,
            None => self.patience(template, Thresholds::of(&self.tuning).calls),
        });
    }

    fn compile_entry(&self, vm: &mut Vm, closure: Gc<Closure>, feedback: Gc<Feedback>, urgency: Urgency) {
        let (template, tier) = (closure.template, &closure.template.tier);
        if !may_compile(vm, feedback, None) || has_code(closure) || template.code.get().is_some() {
            return;
        }
        // Optimized code does not count the closures that it makes, so the compiles are counted too.
        let is_one_of_few = template.closure_count() <= FEW_CLOSURES.into()
            && tier.specialized_closures.get() < FEW_CLOSURES.saturating_add(tier.invalidations.get());
        let specialization = match is_one_of_few && self.tuning.context_specialization {
            true => Specialization::Context(closure),
            false => Specialization::Generic,
        };
        tier.specialized_closures.update(|count| count.saturating_add(specialization.closure().is_some().into()));
        self.compile(vm, Request { feedback, osr_entry: None, specialization }, urgency);
    }

    pub(super) fn handle_hot_loop(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        self.install_finished(vm, false);
        let (feedback, template) = (frame.feedback, frame.callee.template);
        let code = self.code_for_frame(vm, frame);
        let expects_code = template.tier.is_queued.get() || cached_code(template, frame).is_some();
        let patience = self.patience(template, Thresholds::of(&self.tuning).back_edges);
        // A coroutine's back edges and resume points share the counter, so a fixed interval could always hit the same.
        let jitter =
            if suspends_in(frame) { feedback.back_edges.count().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 61 } else { 0 };
        let interval = if expects_code { POLL_INTERVAL.min(patience) } else { patience };
        feedback.back_edges.fire_after(interval.saturating_add(jitter));
        if let Some(code) = code {
            self.trace_osr(frame, code);
        }
        code
    }

    fn code_for_frame(&self, vm: &mut Vm, frame: &LiveFrame) -> Option<Gc<Code>> {
        let (feedback, template, tier) = (frame.feedback, frame.callee.template, &frame.callee.template.tier);
        let urgency = if tier.is_marked_for_osr.take() { Urgency::Asked } else { Urgency::Hot };
        let (calls_before, edges_before) = tier.counts_at_last_call.get();
        if feedback.calls.count() != calls_before {
            tier.counts_at_last_call.set((feedback.calls.count(), feedback.back_edges.count()));
        }
        // How long this activation has at least been looping.
        let run_length =
            if feedback.calls.count() == calls_before { feedback.back_edges.count() - edges_before } else { 0 };
        let is_long = run_length >= self.warm_up(feedback) || urgency == Urgency::Asked || self.tuning.always_optimize;
        if !may_compile(vm, feedback, Some(frame.pc)) {
            return None;
        }
        let request = |specialization| Request { feedback, osr_entry: Some(frame.pc), specialization };
        if is_long && self.tuning.osr && self.may_specialize_frame(frame, urgency) {
            return self.compile_for_frame(vm, request(Specialization::Frame(frame.callee, frame.registers)), urgency);
        }
        let wants_osr_code = (is_long || suspends_in(frame)) && self.tuning.osr;
        if !tier.is_queued.get() {
            if wants_osr_code && cached_code(template, frame).is_none() {
                self.compile(vm, request(Specialization::Generic), urgency);
            } else if (is_long && feedback.calls.count() > 1)
                || (run_length == 0 && self.has_many_short_activations(feedback))
            {
                self.compile_entry(vm, frame.callee, feedback, Urgency::Hot);
            }
        }
        let code = cached_code(template, frame)?;
        if frame.is_resumption {
            feedback.set_resume_code(frame.pc, code);
        }
        Some(code)
    }

    /// A function with a few long ones gets no entry code, which would keep the next from being specialized.
    fn has_many_short_activations(&self, feedback: Gc<Feedback>) -> bool {
        let last_specialized = feedback.template.tier.last_frame_compile.get().map_or(0, |last| last.calls);
        feedback.calls.count() > last_specialized + 1 && feedback.back_edges.count() > 2 * self.warm_up(feedback)
    }

    /// How many back edges it takes to be worth compiling the function.
    fn warm_up(&self, feedback: Gc<Feedback>) -> u64 {
        Thresholds::of(&self.tuning).back_edges * (100 + feedback.bytecode().instructions.len() as u64) / 100
    }

    fn may_specialize_frame(&self, frame: &LiveFrame, urgency: Urgency) -> bool {
        let (tier, info) = (&frame.callee.template.tier, frame.callee.template.info());
        if !self.tuning.frame_specialization || !self.tuning.context_specialization || suspends_in(frame) {
            return false;
        }
        let Some(last) = tier.last_frame_compile.get().filter(|_| urgency == Urgency::Hot) else { return true };
        let activations = u32::try_from(frame.feedback.calls.count() - last.calls).unwrap_or(u32::MAX);
        // A coroutine's code ends at each suspension, so one activation may ask for it without end.
        let has_deoptimized = activations == 0 && !info.is_generator() && !info.is_async();
        let has_paid = last.finished.elapsed() / activations.max(1) >= last.duration * PAYBACK;
        let is_affordable = self.frame_compile_time.get() <= FREE_TIME + self.started.elapsed() / SHARE;
        (activations <= 1 && tier.specialized_frames.get() < FREE_FRAMES)
            || (is_affordable && (has_deoptimized || has_paid))
    }

    fn compile_for_frame(&self, vm: &mut Vm, request: Request, urgency: Urgency) -> Option<Gc<Code>> {
        let (started, tier) = (std::time::Instant::now(), &request.feedback.template.tier);
        let code = self.compile(vm, request, urgency);
        let (duration, calls) = (started.elapsed(), request.feedback.calls.count());
        tier.last_frame_compile.set(Some(minijs_object::FrameCompile {
            finished: started + duration,
            duration,
            calls,
        }));
        tier.specialized_frames.update(|count| count.saturating_add(1));
        self.frame_compile_time.update(|total| total + duration);
        code
    }

    /// How many events to wait for: more after each time that code was thrown away, so that feedback can settle.
    fn patience(&self, template: Gc<Template>, threshold: u64) -> u64 {
        match template.tier.is_forbidden.get() {
            true => u64::MAX,
            false if self.tuning.always_optimize => 1,
            false => threshold * (1 + u64::from(template.tier.invalidations.get())),
        }
    }

    pub(super) fn back_off(&self, template: Gc<Template>) {
        if let Some(feedback) = template.feedback.get() {
            let thresholds = Thresholds::of(&self.tuning);
            feedback.calls.fire_after(self.patience(template, thresholds.calls.div_ceil(2)));
            feedback.back_edges.fire_after(self.patience(template, thresholds.back_edges));
        }
    }

    pub(super) fn speculation_for(&self, request: &Request) -> Speculation {
        let tier = &request.feedback.template.tier;
        // A script leaves the code of each of its loops at the next, and that is no reason to compile those blindly.
        let is_failing = request.osr_entry.is_none() && tier.soft_exits.get() >= MAX_SOFT_EXITS;
        if lost_bets(request.feedback.template) >= MAX_INVALIDATIONS {
            Speculation::None
        } else if self.tuning.always_optimize || is_failing || tier.soft_exits.get() >= 20 * MAX_SOFT_EXITS {
            Speculation::WhereSeen
        } else {
            Speculation::Full
        }
    }
}

pub(super) fn trusts_dictionaries(template: Gc<Template>) -> bool {
    lost_bets(template) < MAX_INVALIDATIONS / 10
}

fn lost_bets(template: Gc<Template>) -> u16 {
    template.tier.invalidations.get().saturating_sub(template.tier.soft_exits.get())
}

pub(super) fn has_code(closure: Gc<Closure>) -> bool {
    closure.code.get().is_some_and(|code| code.is_valid())
}

fn may_compile(vm: &Vm, feedback: Gc<Feedback>, osr_entry: Option<Pc>) -> bool {
    let (bytecode, tier) = (feedback.bytecode(), &feedback.template.tier);
    // OSR builds each loop around its entry twice.
    let encloses_entry = |range: &&LoopRange| osr_entry.is_some_and(|pc| range.header < pc && pc <= range.back_edge);
    let peeled: usize =
        bytecode.loops.iter().filter(encloses_entry).map(|range| (range.back_edge - range.header) as usize).sum();
    let size = bytecode.instructions.len().max(peeled);
    if size > MAX_INSTRUCTIONS || size * usize::from(bytecode.register_count) > MAX_REGISTER_STATES {
        tier.is_forbidden.set(true);
    }
    !tier.is_forbidden.get() && minijs_os::stack_pointer().saturating_sub(vm.stack_limit()) >= STACK_ROOM
}

fn cached_code(template: Gc<Template>, frame: &LiveFrame) -> Option<Gc<Code>> {
    template.tier.osr_code.borrow().iter().find(|&&(pc, _)| pc == frame.pc).map(|&(_, code)| code)
}

/// Whether the frame has just been resumed, or is about to run a loop that suspends.
fn suspends_in(frame: &LiveFrame) -> bool {
    let bytecode = frame.feedback.bytecode();
    let mut ranges =
        bytecode.loops.iter().filter(|range| range.header == frame.pc).map(|range| range.header..range.back_edge);
    frame.is_resumption || ranges.any(|range| bytecode.suspend_points.iter().any(|point| range.contains(&point.pc)))
}
