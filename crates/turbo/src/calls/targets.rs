//! Makes calls direct: checks the callee against the site's feedback, or at least that it can be called.

use minijs_bytecode::Instruction;
use minijs_object::{CallSite, CallTarget, Pristine, Value};

use super::construct::construct;
use crate::assembler::{Arm, Assembler};
use crate::editor::Editor;
use crate::fields;
use crate::graph::{Class, Likely, NodeId, Operator, Origin, Reason, Traits, Types};
use crate::lowering::{allocated_bound_function, allocated_closure, allocated_elements};
use crate::reducer::{Reducer, Reduction};

pub struct CallTargets;

impl Reducer<Editor<'_>> for CallTargets {
    fn name(&self) -> &'static str {
        "call targets"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let (site, constructs, inputs) = match editor.generic(node) {
            Some(Instruction::Call { site, .. }) => (site, false, Some(editor.inputs(node).collect())),
            Some(Instruction::CallSpread { site, .. }) => (site, false, with_new_array_spread(editor, node)),
            Some(Instruction::Construct { site, .. }) => (site, true, Some(editor.inputs(node).collect())),
            _ => return Reduction::Unchanged,
        };
        let Some(inputs) = inputs else { return Reduction::Unchanged };
        Assembler::rewrite(editor, node, |asm| {
            let feedback = asm.feedback(asm.current_origin);
            let site = &feedback.call_sites[site as usize];
            if site.count() == 0 && asm.may_omit(asm.current_origin) {
                return Some(asm.deoptimize(Reason::NeverRan));
            }
            if constructs { construct_by_feedback(asm, site, &inputs) } else { call_by_feedback(asm, site, inputs) }
        })
    }
}

/// The inputs of a spread call as those of a plain one, if the array was made just before, so that nothing has changed it.
fn with_new_array_spread(editor: &mut Editor, call: NodeId) -> Option<Vec<NodeId>> {
    let mut inputs: Vec<NodeId> = editor.inputs(call).collect();
    let array = inputs.pop()?;
    let elements = new_array_elements(editor, array, editor.flow(call).effect, editor.origin(call))?;
    if !editor.options.call_reducer || !editor.depend_on_pristine(Pristine::ArrayIteration) {
        return None;
    }
    inputs.extend(elements);
    Some(inputs)
}

/// The elements of an array without holes that the function at `origin` has made, if nothing has been written between
/// that and `effect`.
pub(super) fn new_array_elements(
    editor: &Editor,
    array: NodeId,
    effect: NodeId,
    origin: Origin,
) -> Option<Vec<NodeId>> {
    const MAX_STEPS: usize = 16;
    let elements = allocated_elements(editor, array).filter(|_| editor.origin(array).unit == origin.unit)?;
    let is_harmless = |node: NodeId| !editor.operator(node).has(Traits::WRITES) && editor.effect(node).is_some();
    let chain = std::iter::successors(Some(effect), |&node| is_harmless(node).then(|| editor.effect(node)));
    let is_unchanged = chain.take(MAX_STEPS).any(|node| node == array);
    (is_unchanged && elements.iter().all(|&element| !editor.is(element, Value::HOLE))).then_some(elements)
}

/// Whether the graph itself says which function a node is.
fn is_known(editor: &Editor, callee: NodeId) -> bool {
    editor.value_of(callee).is_some()
        || allocated_closure(editor, callee).is_some()
        || allocated_bound_function(editor, callee).is_some()
}

/// The callee as a constant, after a check if only the feedback says what it is.
pub(super) fn pin_callee(asm: &mut Assembler, site: &CallSite, callee: NodeId) -> NodeId {
    let is_known = is_known(asm, callee);
    match site.targets().as_deref() {
        Some(&[CallTarget::Function(function)]) if !is_known && asm.may_speculate(asm.current_origin) => {
            asm.check_identical(callee, Value::from(function), Reason::WrongTarget);
            asm.constant(function)
        }
        _ => callee,
    }
}

fn call_by_feedback(asm: &mut Assembler, site: &CallSite, mut inputs: Vec<NodeId>) -> Option<NodeId> {
    inputs[0] = pin_callee(asm, site, inputs[0]);
    let callee = inputs[0];
    let is_known = is_known(asm, callee);
    let targets = site.targets().filter(|_| !is_known && asm.may_speculate(asm.current_origin)).unwrap_or_default();
    if let [CallTarget::Template(template)] = targets[..] {
        asm.check_class(Class::Closure, callee);
        let found = asm.load(fields::TEMPLATE, callee);
        asm.check_identical(found, Value::from(template), Reason::WrongTarget);
    }
    let call = call(asm, &inputs)?;
    asm.expect_targets(call, &targets);
    Some(call)
}

fn construct_by_feedback(asm: &mut Assembler, site: &CallSite, inputs: &[NodeId]) -> Option<NodeId> {
    let state = asm.call_state;
    let construct_with = |asm: &mut Assembler, callee| {
        asm.call_state = state;
        construct(asm, callee, if inputs[1] == inputs[0] { callee } else { inputs[1] }, &inputs[2..])
    };
    if asm.value_of(inputs[0]).is_some() || !asm.may_speculate(asm.current_origin) {
        return construct_with(asm, inputs[0]);
    }
    let function =
        |target| if let CallTarget::Function(function) = target { Some(Value::from(function)) } else { None };
    let mut targets: Vec<Value> = site.targets()?.into_iter().map(function).collect::<Option<_>>()?;
    targets.iter().for_each(|&target| asm.keep(target));
    let last = targets.pop()?;
    let mut arms: Vec<Arm> = Vec::new();
    for target in targets {
        let (is_target, target) = (asm.identical(inputs[0], target), asm.constant(target));
        let otherwise = asm.branch(is_target, Likely::Either);
        let object = construct_with(asm, target)?;
        arms.push((std::mem::replace(&mut asm.flow, otherwise), object));
    }
    asm.check_identical(inputs[0], last, Reason::WrongTarget);
    let last = asm.constant(last);
    let object = construct_with(asm, last)?;
    arms.push((asm.flow, object));
    Some(asm.join(arms))
}

/// Calls `[callee, this, arguments...]` through the callee's entry.
pub(super) fn call(asm: &mut Assembler, inputs: &[NodeId]) -> Option<NodeId> {
    require_callable(asm, inputs[0])?;
    Some(asm.emit(Operator::Call, inputs))
}

pub(super) fn require_callable(asm: &mut Assembler, callee: NodeId) -> Option<()> {
    let ty = asm.ty(callee);
    (ty.is(Types::CALLABLE) || (ty.may_be(Types::CALLABLE) && asm.may_speculate(asm.current_origin)))
        .then(|| asm.check_class(Class::Callable, callee))
}
