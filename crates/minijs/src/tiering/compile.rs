//! Runs one compile, on the main thread or partly on the worker, and puts its code where its kind belongs.

use std::time::{Duration, Instant};

use minijs_heap::{Gc, Owner, Rooted};
use minijs_object::{Closure, Code, Template, Vm, Watchpoint};
use minijs_turbo::codegen::{self, Installation, Refusal};
use minijs_turbo::{Assumptions, Request, Specialization, Start};

use super::Optimizer;
use super::worker::{Output, Task, Worker};

/// Why a function is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    Hot,
    /// By a native, so the code is needed at once.
    Asked,
}

/// What a piece of code is labelled with.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub kind: &'static str,
    pub start: Start,
    /// Any closure of the function may run it.
    pub is_shared: bool,
    pub urgency: Urgency,
    /// What the compile took in the phases that read the heap, and in the rest.
    pub times: [Duration; 2],
    /// The compile's number in the graph viewer, if it is shown there.
    pub viewed_as: Option<usize>,
}

impl Label {
    pub fn of(code: Gc<Code>) -> Self {
        *codegen::label(&code).expect("all code is installed with a label")
    }
}

/// A compile between the optimizer and the installation of its code.
pub(super) struct Job {
    template: Gc<Template>,
    /// The only closure that may run the code, unless it is generic.
    closure: Rooted<Option<Gc<Closure>>>,
    assumptions: Assumptions,
    label: Label,
}

impl Optimizer {
    /// Gives the code, unless the compile has failed or has gone to the worker.
    pub(super) fn compile(&self, vm: &mut Vm, request: Request, urgency: Urgency) -> Option<Gc<Code>> {
        let started = Instant::now();
        let tuning = &self.tuning;
        let template = request.feedback.template;
        let Some(backend) = self.backend() else {
            self.give_up(template, Refusal::OldProcessor);
            return None;
        };
        let is_listed = self.is_listed(template);
        let options = minijs_turbo::Options {
            native_context_specialization: tuning.native_context_specialization,
            call_reducer: tuning.call_reducer,
            inlining: tuning.inlining,
            effort: self.effort_for(template, urgency),
            escape_analysis: tuning.escape_analysis,
            speculation: self.speculation_for(&request),
            trusts_dictionaries: super::policy::trusts_dictionaries(template),
            may_end_at_outer_loops: urgency == Urgency::Hot && !tuning.always_optimize,
            verify: tuning.verify_graph || cfg!(debug_assertions),
            record: (tuning.print_graph || self.viewer.is_some()) && is_listed,
        };
        let (compilation, assumptions) = minijs_turbo::specialize(vm, request, options);
        let times = [started.elapsed(), Duration::ZERO];
        let label = Label {
            kind: request.specialization.name(),
            start: request.start,
            is_shared: request.specialization.closure().is_none(),
            urgency,
            times,
            viewed_as: None,
        };
        let job =
            Job { template, closure: Rooted::new(&vm.heap, request.specialization.closure()), assumptions, label };
        let options = codegen::Options {
            backend,
            start: request.start,
            vectorize: tuning.vectorize,
            deopt_every_n_times: tuning.deoptimize_every,
            verify: tuning.verify_graph,
            listing: (tuning.print_code || self.viewer.is_some()) && is_listed,
        };
        let task = Task { compilation, options };
        // The frame moves on, so code that has folded it in cannot wait.
        let can_wait = urgency == Urgency::Hot && !matches!(request.specialization, Specialization::Frame(..));
        match self.background().filter(|_| can_wait) {
            Some(worker) => {
                worker.submit(task);
                template.tier.is_queued.set(true);
                self.queued.borrow_mut().push_back(job);
                None
            }
            None => self.install(vm, job, task.run()),
        }
    }

    fn background(&self) -> Option<&Worker> {
        // The viewer would miss a compile that is still on the worker when the script ends.
        let is_allowed = self.tuning.concurrent_compilation && !self.tuning.always_optimize && self.viewer.is_none();
        if is_allowed { self.worker.get_or_init(Worker::start).as_ref() } else { None }
    }

    /// Installs what the worker has finished; with `wait`, all that it has been given.
    pub(super) fn install_finished(&self, vm: &mut Vm, wait: bool) {
        while !self.queued.borrow().is_empty()
            && let Some(output) = self.background().and_then(|worker| worker.take(wait))
        {
            let job = self.queued.borrow_mut().pop_front().expect("each output has its job");
            job.template.tier.is_queued.set(false);
            self.install(vm, job, output);
        }
    }

    fn install(&self, vm: &mut Vm, job: Job, output: Output) -> Option<Gc<Code>> {
        let Job { template, closure, assumptions, mut label } = job;
        label.times[1] = output.time;
        self.print_graph(template, label, &output.journal);
        label.viewed_as = self.view_compile(template, label, &output, &assumptions.cells);
        let dependencies = assumptions.dependencies(&output.relied_on);
        if !dependencies.iter().all(|dependency| dependency.is_valid()) || template.tier.is_forbidden.get() {
            self.trace_abandoned(template, "an assumption was broken meanwhile");
            template.tier.invalidations.update(|count| count.saturating_add(1));
            return None;
        }
        let watchpoint = Watchpoint::new(vm);
        let installed = output.assembly.and_then(|assembly| {
            self.report_compile(template, label, &assembly);
            let constants = assumptions.cells.iter().copied().collect();
            let installation = Installation { arena: &self.arena, watchpoint, constants, label: Box::new(label) };
            // SAFETY: `assumptions` has kept the graph's cells alive, and does until this returns.
            unsafe { codegen::install(vm, assembly, installation) }
        });
        let code = match installed {
            Ok(code) => code,
            Err(refusal) => {
                self.give_up(template, refusal);
                return None;
            }
        };
        for dependency in &dependencies {
            dependency.add_dependent(watchpoint);
        }
        self.add_to_perf_map(code, label);
        codegen::set_budget(&code, self.light_code_budget());
        match (label.start, *closure) {
            (Start::Call, Some(closure)) => closure.install_code(vm, Some(code)),
            (Start::Call, None) => {
                template.share_code(vm, Some(code));
                if let Some(feedback) = template.feedback.get() {
                    feedback.calls.fire_after(1);
                }
            }
            (Start::Loop(header), None) => {
                let mut shared = template.tier.osr_code.borrow_mut();
                shared.retain(|&(other, _)| other != header);
                shared.push((header, code));
                template.barrier();
            }
            (Start::Resumption(pc), _) => {
                let feedback = template.feedback.get().expect("an optimized function has feedback");
                feedback.resume_code_at(pc).set(feedback, Some(code));
                self.trace_osr(code);
            }
            // It ends with its activation.
            (Start::Loop(_), Some(_)) => {}
        }
        Some(code)
    }

    fn give_up(&self, template: Gc<Template>, refusal: Refusal) {
        template.tier.is_forbidden.set(true);
        self.trace_abandoned(template, &refusal.to_string());
    }
}
