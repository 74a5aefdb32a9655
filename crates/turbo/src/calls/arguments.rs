//! Does without an arguments object or a rest array that is only read, sliced, applied or spread.
//!
//! The decision needs all of its uses, so until it is taken the other reducers leave those uses alone. Frame states keep
//! a recipe, from which the deoptimizer makes the object.

use minijs_bytecode::{Instruction, Runtime, ValueTest};
use minijs_object::{BuiltinId, ElementsKind, Intrinsic, KeyedFlags, NativeFunction, Pristine, Value};

use super::construct::construct;
use super::targets;
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::graph::{
    ContextAccess, Element, Helper, Likely, MinusZero, NodeId, Operator, Parameter, Relation, Rep, Traits, Types,
    UnitId, Uses,
};
use crate::lowering::{allocate_array, slow_path_of};
use crate::reducer::{Reducer, Reduction};

/// The most inlined arguments among which a variable index chooses.
const MAX_CHOICES: usize = 8;

#[derive(Default)]
pub struct ArgumentsElimination {
    undecided: Vec<NodeId>,
}

/// The values in an arguments object or a rest array.
enum List {
    /// Those of an inlined call. Each comes with its context slot, if it is mapped to one in the context given.
    Known(Vec<(NodeId, Option<u32>)>, NodeId),
    /// Those of the optimized frame, from this index on.
    Frame(u32),
}

impl Reducer<Editor<'_>> for ArgumentsElimination {
    fn name(&self) -> &'static str {
        "arguments elimination"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        if editor.is_undecided_arguments(node) && !self.undecided.contains(&node) {
            self.undecided.push(node);
        }
        Reduction::Unchanged
    }

    fn finish(&mut self, editor: &mut Editor) -> bool {
        if self.undecided.is_empty() {
            return false;
        }
        let live = editor.live_nodes();
        let uses = Uses::new(editor, &live);
        let mut is_stale = false;
        for object in std::mem::take(&mut self.undecided) {
            // Removing one object passes its values on, and one of those may be another such object.
            if !is_stale && !editor.is_replaced(object) {
                is_stale = eliminate(editor, object, uses.of(object)).is_some()
                    && editor.inputs(object).any(|value| editor.is_undecided_arguments(value));
                editor.keep_as_it_is(object);
                editor.unsettle(object);
            }
        }
        true
    }
}

fn eliminate(editor: &mut Editor, object: NodeId, users: &[NodeId]) -> Option<()> {
    let list = list_of(editor, object)?;
    let mut rewrites = Vec::new();
    for &user in users {
        if editor.operator(user).has(Traits::STATE) {
            continue;
        }
        if editor.is_replaced(user) || editor.inputs(user).filter(|&input| input == object).count() != 1 {
            return None;
        }
        let mut asm = Assembler::replacing(editor, user);
        let value = rewrite_use(&mut asm, user, object, &list)?;
        rewrites.push((user, value, asm.flow, asm.throws));
    }
    for (user, value, flow, throws) in rewrites {
        Assembler { editor, flow, call_state: NodeId::NONE, throws }.finish(user, value);
    }
    let origin = editor.origin(object);
    let inputs: Vec<NodeId> = editor.inputs(object).collect();
    let recipe = Operator::Deferred(slow_path_of(editor.instruction(origin)), origin.unit == UnitId::OUTERMOST);
    editor.current_origin = origin;
    let recipe = editor.pure(recipe, &inputs);
    editor.bypass(object, recipe);
    Some(())
}

fn list_of(editor: &Editor, object: NodeId) -> Option<List> {
    let (origin, instruction) = (editor.origin(object), editor.generic(object)?);
    let feedback = editor.feedback(origin);
    let (start, mapped) = match instruction {
        Instruction::CreateRest { start, .. } => (start, &[][..]),
        Instruction::CreateMappedArguments { .. } => (0, &feedback.bytecode().mapped_parameters[..]),
        _ => (0, &[][..]),
    };
    if origin.unit == UnitId::OUTERMOST {
        // An object that is done away with is never written to, so only an assignment could leave the frame behind.
        return (mapped.is_empty() || !feedback.bytecode().assigns_mapped_parameters).then_some(List::Frame(start));
    }
    let values = editor.inputs(object).skip(instruction.uses().len() + 1 + start as usize);
    let slots = mapped.iter().copied().chain(std::iter::repeat(None));
    Some(List::Known(values.zip(slots).collect(), editor.input(object, 0)))
}

/// What takes the place of a use, if that neither changes the object nor lets it out.
fn rewrite_use(asm: &mut Assembler, user: NodeId, object: NodeId, list: &List) -> Option<NodeId> {
    let inputs: Vec<NodeId> = asm.inputs(user).collect();
    let feedback = asm.feedback(asm.current_origin);
    let (&last, before) = inputs.split_last()?;
    if asm.operator(user) == Operator::Call && inputs[1] == object {
        let method = asm.cell_of::<NativeFunction>(inputs[0])?;
        let is_plain_slice = method.native.id == Some(BuiltinId::ArraySlice) && method.realm == feedback.realm;
        // A rest array would be asked for its species.
        return (is_plain_slice && !asm.ty(object).may_be(Types::ARRAY)).then(|| slice(asm, list, &inputs[2..]))?;
    }
    if asm.operator(user) == Operator::Call {
        return match (asm.cell_of::<NativeFunction>(inputs[0])?.native.id?, &before[1..]) {
            (BuiltinId::FunctionApply, target @ [_, _]) | (BuiltinId::ReflectApply, [_, target @ ..])
                if last == object && target.len() == 2 =>
            {
                forward(asm, target, list)
            }
            _ => None,
        };
    }
    match asm.generic(user)? {
        Instruction::GetNamed { site, .. } if feedback.properties[site as usize].key() == asm.vm.names.length => {
            Some(length(asm, list))
        }
        Instruction::JumpIfTest { test: ValueTest::PristineArray, .. } if asm.ty(object).is(Types::ARRAY) => {
            asm.depend_on_pristine(Pristine::ArrayIteration).then(|| asm.boolean(true))
        }
        Instruction::GetKeyed { site, .. } if last != object => {
            element(asm, list, last, feedback.keyed[site as usize].flags())
        }
        Instruction::CallSpread { site, .. } | Instruction::ConstructSpread { site, .. } if last == object => {
            if !asm.depend_on_pristine(Pristine::ArrayIteration) {
                return None;
            }
            let callee = targets::pin_callee(asm, &feedback.call_sites[site as usize], before[0]);
            let before: Vec<NodeId> =
                before.iter().map(|&input| if input == before[0] { callee } else { input }).collect();
            match asm.generic(user)? {
                Instruction::CallSpread { .. } => forward(asm, &before, list),
                _ => forward_to_constructor(asm, &before, list),
            }
        }
        Instruction::CallRuntime { function: Runtime::CallWithArray, .. } if last == object => {
            forward(asm, before, list)
        }
        Instruction::CallRuntime { function: Runtime::ConstructWithArray, .. } if last == object => {
            forward_to_constructor(asm, before, list)
        }
        _ => None,
    }
}

fn values(asm: &mut Assembler, list: &List) -> Option<Vec<NodeId>> {
    let List::Known(values, context) = list else { return None };
    let current = |&(value, slot): &(NodeId, Option<u32>)| match slot {
        Some(slot) => asm.unary(Operator::LoadContext(ContextAccess { depth: 0, slot, immutable: false }), *context),
        None => value,
    };
    Some(values.iter().map(current).collect())
}

fn length(asm: &mut Assembler, list: &List) -> NodeId {
    match *list {
        List::Known(ref values, _) => asm.int32(values.len() as i32),
        List::Frame(start) => {
            let count = asm.leaf(Operator::Parameter(Parameter::Argc));
            let rest = asm.binary(Operator::Int32Sub, count, start as i32);
            asm.binary(Operator::Float64Max, rest, 0)
        }
    }
}

/// The address of the frame's argument with this index.
fn frame_arguments(asm: &mut Assembler, start: u32) -> NodeId {
    let argv = asm.leaf(Operator::Parameter(Parameter::Argv));
    asm.unary(Operator::Interior((start as i32 + 2) * size_of::<Value>() as i32), argv)
}

fn element(asm: &mut Assembler, list: &List, key: NodeId, flags: KeyedFlags) -> Option<NodeId> {
    let is_indexed = !flags.intersects(KeyedFlags::NAME | KeyedFlags::OTHER) && asm.ty(key).may_be(Types::INT32);
    if !is_indexed || !asm.may_guess(asm.current_origin) {
        return None;
    }
    let values = values(asm, list);
    if values.as_ref().is_some_and(|values| values.len() > MAX_CHOICES) {
        return None;
    }
    let (index, length) = (asm.check_int32(key, MinusZero::IsZero), length(asm, list));
    let read = |asm: &mut Assembler| match *list {
        List::Frame(start) => {
            let base = frame_arguments(asm, start);
            asm.emit(Operator::LoadElement(Element::Tagged(Types::VALUE)), &[base, index, base])
        }
        List::Known(..) => {
            let choices = (0..).zip(values.into_iter().flatten());
            let chosen = choices.reduce(|(_, others), (position, value)| {
                let is_this = asm.binary(Operator::Int32Compare(Relation::Equal), index, position);
                (position, asm.select(Rep::Tagged, is_this, value, others))
            });
            chosen.map_or_else(|| asm.undefined(), |(_, value)| value)
        }
    };
    if !flags.contains(KeyedFlags::OUT_OF_BOUNDS) {
        asm.binary(Operator::CheckBounds, index, length);
        return Some(read(asm));
    }
    // These are what a rest array and an arguments object inherit from.
    let realm = asm.feedback(asm.current_origin).realm;
    let prototypes = [Intrinsic::ArrayPrototype, Intrinsic::ObjectPrototype].map(|id| realm.intrinsic(asm.vm, id));
    if !prototypes.into_iter().all(|prototype| asm.depend_on_no_elements(prototype)) {
        return None;
    }
    asm.binary(Operator::CheckBounds, index, i32::MAX);
    let is_inside = asm.binary(Operator::Int32Compare(Relation::Less), index, length);
    Some(asm.if_else(is_inside, Likely::Either, read, |asm| asm.undefined()))
}

/// `Array.prototype.slice`, from a constant index to the end.
fn slice(asm: &mut Assembler, list: &List, arguments: &[NodeId]) -> Option<NodeId> {
    let skipped = match *arguments {
        [] => 0,
        [start] => u16::try_from(asm.as_int32(start)?).ok()?,
        _ => return None,
    };
    if let List::Frame(start) = *list {
        let start = start + u32::from(skipped);
        let inputs = [frame_arguments(asm, start), length(asm, &List::Frame(start))];
        return Some(asm.call_helper(Helper::ArrayOf, &inputs));
    }
    let values = values(asm, list).filter(|values| values.len() <= MAX_CHOICES)?;
    Some(allocate_array(asm, ElementsKind::ANY, values.get(skipped.into()..).unwrap_or_default()))
}

/// Calls `before`, which is a callee, a receiver and any arguments, with the list's values after them.
fn forward(asm: &mut Assembler, before: &[NodeId], list: &List) -> Option<NodeId> {
    match (list, before) {
        (&List::Frame(start), &[callee, receiver]) => {
            targets::require_callable(asm, callee)?;
            let inputs = [callee, receiver, frame_arguments(asm, start), length(asm, list)];
            Some(asm.call_helper(Helper::CallWithArguments, &inputs))
        }
        _ => {
            let values = values(asm, list)?;
            targets::call(asm, &[before, &values].concat())
        }
    }
}

fn forward_to_constructor(asm: &mut Assembler, before: &[NodeId], list: &List) -> Option<NodeId> {
    let arguments = [&before[2..], &values(asm, list)?].concat();
    construct(asm, before[0], before[1], &arguments)
}
