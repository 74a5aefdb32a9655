//! Decides which calls to replace with their callees' bodies, and replaces them.
//!
//! A small callee is inlined at once. The others wait until nothing else is left to do, and then share a budget, the
//! most frequent first. Light code inlines only a few small callees, and counts the runs of the other calls.

use minijs_bytecode::Instruction;
use minijs_heap::Gc;
use minijs_object::{CallTarget, Closure, Feedback, Protector, Template, Value};
use rustc_hash::FxHashSet;

use crate::assembler::{Arm, Assembler};
use crate::builder::{InlinedCall, build_inlined};
use crate::editor::{Body, Editor};
use crate::fields;
use crate::graph::{Class, Expansion, Likely, NodeId, Operator, Origin};
use crate::journal::Refusal;
use crate::lowering::allocated_closure;
use crate::options::Effort;
use crate::reducer::{Reducer, Reduction};

/// Sizes are in bytecode instructions.
const SMALL: usize = 24;
const MAX_SIZE: usize = 220;
const BUDGET: usize = 800;
/// What all that is inlined, small callees included, may come to.
const MAX_TOTAL: usize = 3000;
/// The same for light code.
const MAX_LIGHT_TOTAL: usize = 48;
const MAX_DEPTH: u32 = 24;
/// How many activations of one closure may lie in one frame.
const MAX_RECURSION: usize = 2;
/// How often a call has to run, for each run of the outermost function.
const MIN_FREQUENCY: f64 = 0.15;
const MIN_SMALL_FREQUENCY: f64 = 0.02;

#[derive(Default)]
pub struct Inlining {
    waiting: Vec<NodeId>,
    seen: FxHashSet<NodeId>,
    spent: usize,
    /// As `spent`, with the small callees.
    total: usize,
}

/// A call whose callee's template is known.
struct Candidate {
    feedback: Gc<Feedback>,
    size: usize,
    is_recursive: bool,
}

impl Reducer<Editor<'_>> for Inlining {
    fn name(&self) -> &'static str {
        "inlining"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let template = match editor.operator(node) {
            Operator::Call | Operator::CallConstructor => template_of(editor, node),
            _ => return Reduction::Unchanged,
        };
        if (template.is_none() && editor.expected_targets(node).len() < 2) || !self.seen.insert(node) {
            return Reduction::Unchanged;
        }
        match template.map(|template| self.assess(editor, node, template)) {
            Some(Ok(candidate))
                if candidate.size <= SMALL
                    && !candidate.is_recursive
                    && frequency(editor, editor.origin(node)) >= MIN_SMALL_FREQUENCY =>
            {
                if editor.options.effort == Effort::Light && self.total + candidate.size > MAX_LIGHT_TOTAL {
                    return self.postpone(editor, node);
                }
                return self.inline(editor, node, candidate.feedback);
            }
            Some(Err(refusal)) => note(editor, node, template, Err(refusal)),
            _ => self.waiting.push(node),
        }
        Reduction::Unchanged
    }

    fn expand(&mut self, editor: &mut Editor) -> Option<Expansion> {
        let mut expansion = Expansion::new(editor);
        self.waiting.retain(|&node| !editor.is_replaced(node));
        self.waiting.sort_by(|&first, &second| {
            frequency(editor, editor.origin(first)).total_cmp(&frequency(editor, editor.origin(second)))
        });
        // The calls in what is inlined compete with the rest, so stop at those that are much rarer than the first.
        let mut cutoff = None;
        while let Some(node) =
            self.waiting.pop_if(|node| cutoff.is_none_or(|cutoff| frequency(editor, editor.origin(*node)) >= cutoff))
        {
            let frequency = frequency(editor, editor.origin(node));
            // A call that light code only counts brings nothing new.
            if self.try_to_inline(editor, node, frequency) && editor.options.effort == Effort::Full {
                cutoff.get_or_insert(frequency / 2.0);
                expansion.replaced.push(node);
            }
        }
        cutoff.map(|_| expansion)
    }
}

impl Inlining {
    fn try_to_inline(&mut self, editor: &mut Editor, node: NodeId, frequency: f64) -> bool {
        let Some(template) = template_of(editor, node) else { return self.split(editor, node, frequency) };
        match self.assess(editor, node, template).and_then(|candidate| self.afford(candidate, frequency)) {
            Ok(_) if editor.options.effort == Effort::Light => {
                self.postpone(editor, node);
                true
            }
            Ok(candidate) => {
                self.spent += candidate.size;
                self.inline(editor, node, candidate.feedback);
                true
            }
            Err(refusal) => {
                note(editor, node, Some(template), Err(refusal));
                false
            }
        }
    }

    fn assess(&self, editor: &Editor, call: NodeId, template: Gc<Template>) -> Result<Candidate, Refusal> {
        let feedback = template.feedback.get().ok_or(Refusal::NeverRan)?;
        let (size, origin, callee) = (body_size(feedback), editor.origin(call), callee_of(editor, call));
        let callers = std::iter::successors(Some(origin), |origin| editor.unit(origin.unit).caller)
            .map(|origin| editor.body(origin.unit));
        let may_be_same_closure = |body: &Body| {
            let other = editor.value(body.callee);
            let are_distinct = other != callee && editor.value_of(other).is_some() && editor.value_of(callee).is_some();
            body.feedback == feedback && !are_distinct
        };
        let activations = callers.filter(may_be_same_closure).count();
        let is_inspected =
            template.is_inspectable() && (feedback.is_inspected() || !editor.vm.holds(Protector::NoCallInspection));
        let refusals = [
            (template.tier.is_forbidden.get(), Refusal::Forbidden),
            (template.info().is_async() && !template.info().is_generator(), Refusal::Suspends),
            (is_inspected, Refusal::Inspected),
            (size > MAX_SIZE, Refusal::TooLarge),
            (editor.body(origin.unit).depth >= MAX_DEPTH, Refusal::TooDeep),
            (activations >= MAX_RECURSION, Refusal::Recursive),
            (self.total + size > MAX_TOTAL, Refusal::OverBudget),
        ];
        match refusals.into_iter().find(|&(applies, _)| applies) {
            Some((_, refusal)) => Err(refusal),
            None => Ok(Candidate { feedback, size, is_recursive: activations > 0 }),
        }
    }

    fn inline(&mut self, editor: &mut Editor, call: NodeId, feedback: Gc<Feedback>) -> Reduction {
        if feedback.template.is_inspectable() {
            let uninspected = feedback.watch_uninspected(editor.vm);
            if !editor.depend_on(uninspected) || !editor.depend_on_protector(Protector::NoCallInspection) {
                return Reduction::Unchanged;
            }
        }
        note(editor, call, Some(feedback.template), Ok(()));
        self.total += body_size(feedback);
        let origin = editor.origin(call);
        let mut inputs: Vec<NodeId> = editor.inputs(call).collect();
        let new_target =
            if editor.operator(call) == Operator::CallConstructor { inputs.remove(0) } else { editor.undefined() };
        let callee = inputs[0];
        let body =
            Body { feedback, callee, frequency: frequency(editor, origin), depth: editor.body(origin.unit).depth + 1 };
        let mut asm = Assembler::replacing(editor, call);
        let context = match (asm.cell_of::<Closure>(callee), allocated_closure(&asm, callee)) {
            (Some(closure), _) => asm.constant(closure.context),
            (None, Some((_, context))) => context,
            (None, None) => asm.load(fields::CLOSURE_CONTEXT, callee),
        };
        let result = build_inlined(
            &mut asm,
            &InlinedCall { body, context, new_target, receiver: inputs[1], arguments: &inputs[2..] },
        );
        asm.finish(call, result)
    }

    /// Leaves a call as it is, but for counting its runs.
    fn postpone(&mut self, editor: &mut Editor, call: NodeId) -> Reduction {
        note(editor, call, template_of(editor, call), Err(Refusal::Postponed));
        let (operator, types) = (editor.operator(call), editor.ty(call).types);
        let inputs: Vec<NodeId> = editor.inputs(call).collect();
        let mut asm = Assembler::replacing(editor, call);
        asm.emit(Operator::SpendBudget, &[]);
        let counted = asm.emit(operator, &inputs);
        asm.typed(counted, types);
        self.seen.insert(counted);
        asm.finish(call, counted)
    }

    fn afford(&self, candidate: Candidate, frequency: f64) -> Result<Candidate, Refusal> {
        if frequency < MIN_FREQUENCY {
            Err(Refusal::TooRare)
        } else if (candidate.size > SMALL || candidate.is_recursive) && self.spent + candidate.size > BUDGET {
            Err(Refusal::OverBudget)
        } else {
            Ok(candidate)
        }
    }

    /// Gives each of a polymorphic call's targets that is worth inlining a call of its own.
    fn split(&mut self, editor: &mut Editor, node: NodeId, frequency: f64) -> bool {
        let expected = editor.expected_targets(node).to_vec();
        let share = frequency / expected.len() as f64;
        let is_worth_it = |target: &CallTarget| {
            target_template(*target).is_some_and(|template| {
                self.assess(editor, node, template).and_then(|candidate| self.afford(candidate, share)).is_ok()
            })
        };
        let targets: Vec<CallTarget> = expected.iter().copied().filter(is_worth_it).collect();
        if targets.is_empty() {
            return false;
        }
        if editor.options.effort == Effort::Light {
            self.postpone(editor, node);
            return true;
        }
        let inputs: Vec<NodeId> = editor.inputs(node).collect();
        let mut asm = Assembler::replacing(editor, node);
        let mut arms: Vec<Arm> = Vec::new();
        for &target in &targets {
            let (matches, callee) = match_target(&mut asm, inputs[0], target);
            let otherwise = asm.branch(matches, Likely::Either);
            let call = asm.emit(Operator::Call, &[&[callee], &inputs[1..]].concat());
            asm.expect_targets(call, &[target]);
            arms.push((std::mem::replace(&mut asm.flow, otherwise), call));
        }
        let other = match targets.len() == expected.len() {
            true => asm.deoptimize(crate::graph::Reason::WrongTarget),
            false => asm.emit(Operator::Call, &inputs),
        };
        arms.push((asm.flow, other));
        let result = asm.join(arms);
        asm.finish(node, result);
        true
    }
}

/// Whether the callee is the target, and what is then called.
fn match_target(asm: &mut Assembler, callee: NodeId, target: CallTarget) -> (NodeId, NodeId) {
    match target {
        CallTarget::Function(function) => (asm.identical(callee, Value::from(function)), asm.constant(function)),
        CallTarget::Template(template) => {
            let is_closure = asm.is_in(Class::Closure, callee);
            let has_template = |asm: &mut Assembler| {
                let found = asm.load(fields::TEMPLATE, callee);
                asm.identical(found, Value::from(template))
            };
            (asm.if_else(is_closure, Likely::True, has_template, |asm| asm.boolean(false)), callee)
        }
    }
}

fn target_template(target: CallTarget) -> Option<Gc<Template>> {
    match target {
        CallTarget::Function(function) => Some(function.downcast::<Closure>()?.template),
        CallTarget::Template(template) => Some(template),
    }
}

fn callee_of(editor: &Editor, call: NodeId) -> NodeId {
    editor.input(call, usize::from(editor.operator(call) == Operator::CallConstructor))
}

fn template_of(editor: &Editor, call: NodeId) -> Option<Gc<Template>> {
    let callee = callee_of(editor, call);
    match (editor.value_of(callee), editor.expected_targets(call)) {
        (Some(value), _) => Some(value.downcast::<Closure>()?.template),
        (None, &[CallTarget::Template(template)]) => Some(template),
        _ => allocated_closure(editor, callee).map(|(template, _)| template),
    }
}

/// How often an instruction runs for each run of the outermost function.
fn frequency(editor: &Editor, origin: Origin) -> f64 {
    let Body { feedback, frequency, .. } = editor.body(origin.unit);
    match editor.instruction(origin) {
        Instruction::Call { site, .. } | Instruction::Construct { site, .. }
            if feedback.call_sites[site as usize].count() > 0 =>
        {
            frequency * f64::from(feedback.call_sites[site as usize].count()) / feedback.calls.count().max(1) as f64
        }
        _ => frequency,
    }
}

/// How many instructions a call may run. That of a generator function ends at its first suspension.
fn body_size(feedback: Gc<Feedback>) -> usize {
    let bytecode = feedback.bytecode();
    match bytecode.suspend_points.first() {
        Some(first) if feedback.template.info().is_generator() => first.pc as usize + 1,
        _ => bytecode.instructions.len(),
    }
}

fn note(editor: &mut Editor, call: NodeId, template: Option<Gc<Template>>, outcome: Result<(), Refusal>) {
    if let Some(template) = template.filter(|_| editor.options.record) {
        editor.journal.note_inlining(editor.graph.origin(call), template.info().debug_name().to_string(), outcome);
    }
}
