//! Lowers what the inlining phase has left, now that types are known.

use minijs_bytecode::{Instruction, Runtime};
use minijs_object::{ElementsKind, Hint, Vm, layout};

use super::{Demand, Operation, allocate_array, arithmetic, bigint};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{Class, ContextAccess, Element, Helper, Likely, NodeId, Operator, Relation, Types, UnitId};
use crate::reducer::{Reducer, Reduction};
use crate::specialization::queries::outer_context;

pub struct TypedLowering;

impl Reducer<Editor<'_>> for TypedLowering {
    fn name(&self) -> &'static str {
        "typed lowering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        match editor.operator(node) {
            Operator::LoadContext(access) => Assembler::rewrite(editor, node, |asm| {
                let context = walk_up(asm, node, access);
                Some(asm.load(fields::context_slot(access.slot), context))
            }),
            Operator::StoreContext(access) => Assembler::rewrite(editor, node, |asm| {
                let (context, value) = (walk_up(asm, node, access), asm.input(node, 1));
                asm.store(fields::context_slot(access.slot), context, context, value);
                Some(NodeId::NONE)
            }),
            Operator::CheckBigInt64(sign) => {
                Assembler::rewrite(editor, node, |asm| Some(bigint::check_and_load(asm, asm.input(node, 0), sign)))
            }
            Operator::BigIntLowBits => {
                Assembler::rewrite(editor, node, |asm| Some(bigint::load_low_bits(asm, asm.input(node, 0))))
            }
            Operator::Generic(_) => Assembler::rewrite(editor, node, |asm| lower_by_types(asm, node)),
            _ => Reduction::Unchanged,
        }
    }
}

fn walk_up(asm: &mut Assembler, node: NodeId, access: ContextAccess) -> NodeId {
    let (context, depth) = outer_context(asm, asm.input(node, 0), access.depth);
    (0..depth).fold(context, |context, _| asm.load(fields::CONTEXT_PARENT, context))
}

fn lower_by_types(asm: &mut Assembler, node: NodeId) -> Option<NodeId> {
    let instruction = asm.generic(node)?;
    let inputs: Vec<NodeId> = asm.inputs(node).collect();
    match instruction {
        Instruction::ToString { .. } => to_string(asm, inputs[0]),
        Instruction::CreateRegExp { site, .. } => {
            let compiled = asm.feedback(asm.current_origin).literals[site as usize].get().present()?;
            Some(super::allocation::allocate_regexp(asm, compiled))
        }
        Instruction::CallSpread { site, .. } if asm.options.call_reducer => {
            let feedback = asm.feedback(asm.current_origin);
            crate::calls::spread_array(asm, &feedback.call_sites[site as usize], inputs.try_into().ok()?)
        }
        Instruction::CallRuntime { function: Runtime::Await, .. } => Some(asm.call_helper(Helper::Await, &inputs)),
        Instruction::CallRuntime { function: Runtime::AsyncResolve, .. } => {
            Some(asm.call_helper(Helper::AsyncResolve, &inputs))
        }
        Instruction::CallRuntime { function, .. } => super::coroutine::create(asm, function, *inputs.first()?),
        Instruction::StepNative { .. } if asm.hint(asm.current_origin).contains(Hint::STEPPED_SLOWLY) => {
            Some(asm.call_helper(Helper::StepInFull, &inputs))
        }
        Instruction::ForInPrepare { .. } => {
            let enumerator = asm.call_helper(Helper::Enumerate, &inputs);
            let general =
                |asm: &mut Assembler| asm.emit(Operator::CallSlowPath(super::slow_path_of(instruction)), &inputs);
            Some(asm.branch_on_answer(enumerator, general))
        }
        Instruction::TypeOf { .. } => Some(asm.call_helper(Helper::TypeOf, &inputs)),
        Instruction::CreateRest { start, .. } if asm.current_origin.unit != UnitId::OUTERMOST && inputs.len() < 32 => {
            let values = inputs.get(1 + start as usize..).unwrap_or_default();
            Some(allocate_array(asm, ElementsKind::ANY, values))
        }
        _ => {
            let (operation, immediate) = Operation::of(instruction)?;
            let right = immediate.map_or(inputs[inputs.len() - 1], |immediate| asm.int32(immediate));
            arithmetic(asm, operation, [inputs[0], right], Demand::Exact)
        }
    }
}

fn to_string(asm: &mut Assembler, value: NodeId) -> Option<NodeId> {
    if asm.ty(value).is(Types::STRING) {
        return Some(value);
    }
    let hint = asm.hint(asm.current_origin);
    if hint.is_empty() || hint.intersects(Hint::OBJECT | Hint::SYMBOL) || !asm.may_guess(asm.current_origin) {
        return None;
    }
    if (Hint::STRING | Hint::UNINTERNED).contains(hint) {
        asm.check_class(Class::String, value);
        return Some(value);
    }
    let answer = asm.call_helper(Helper::ToString, &[value]);
    Some(asm.checked_answer(answer))
}

/// The string of one code unit.
pub fn string_of_unit(asm: &mut Assembler, unit: NodeId) -> NodeId {
    // With the engine's table filled, the code need not test for a gap in it.
    (0..=u8::MAX).for_each(|unit| _ = asm.vm.char_string(unit.into()));
    let table = std::ptr::from_ref::<Vm>(asm.vm) as u64 + layout::VM_CHAR_STRINGS as u64;
    let table = asm.word(table);
    let is_latin1 = asm.binary(Operator::Uint32Compare(Relation::LessEqual), unit, i32::from(u8::MAX));
    let from_table = |asm: &mut Assembler| {
        asm.emit(Operator::LoadElement(Element::Tagged(Types::INTERNED_STRING)), &[table, unit, table])
    };
    asm.if_else(is_latin1, Likely::True, from_table, |asm| asm.call_helper(Helper::StringOfUnit, &[unit]))
}
