//! Turns each instruction that no reducer has replaced into a call of the interpreter's slow path for it.

use minijs_bytecode::Instruction;
use minijs_object::Value;

use crate::assembler::Assembler;
use crate::builder::reads_arguments;
use crate::editor::Editor;
use crate::graph::{Helper, Inputs, Likely, NodeId, Operator, Parameter, SlowPath, Types, UnitId};
use crate::reducer::{Reducer, Reduction};

pub struct GenericLowering;

impl Reducer<Editor<'_>> for GenericLowering {
    fn name(&self) -> &'static str {
        "generic lowering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let Some(instruction) = editor.generic(node) else { return Reduction::Unchanged };
        let origin = editor.origin(node);
        if let reduction @ Reduction::Replaced = probe_shared_cache(editor, node, instruction) {
            return reduction;
        }
        if !reads_arguments(&instruction) || origin.unit != UnitId::OUTERMOST {
            editor.set_operator(node, Operator::CallSlowPath(slow_path_of(instruction)));
            return Reduction::Changed;
        }
        Assembler::rewrite(editor, node, |asm| {
            let (template, context) = (asm.feedback(origin).template, asm.inputs(node).next());
            let inputs = [
                asm.constant(template),
                asm.int32(origin.pc as i32),
                context.unwrap_or_else(|| asm.hole()),
                asm.leaf(Operator::Parameter(Parameter::Argv)),
                asm.leaf(Operator::Parameter(Parameter::Argc)),
            ];
            Some(asm.call_helper(Helper::CollectArguments, &inputs))
        })
    }
}

/// A megamorphic access tries the cache that such sites share, and takes the slow path only if that fails.
fn probe_shared_cache(editor: &mut Editor, node: NodeId, instruction: Instruction) -> Reduction {
    let (Instruction::GetNamed { site, .. } | Instruction::SetNamed { site, .. }) = instruction else {
        return Reduction::Unchanged;
    };
    let feedback = editor.feedback(editor.origin(node));
    let (site, inputs) = (&feedback.properties[site as usize], editor.inputs(node).collect::<Inputs>());
    if !site.is_megamorphic() || !editor.ty(inputs[0]).may_be(Types::OBJECT) {
        return Reduction::Unchanged;
    }
    Assembler::rewrite(editor, node, |asm| {
        let (value, missed) = if let Instruction::GetNamed { .. } = instruction {
            let value = asm.emit(Operator::ProbeLoadCache(asm.vm.caches.load.probe_for(site)), &inputs);
            (value, asm.identical(value, Value::HOLE))
        } else {
            let stored = asm.emit(Operator::ProbeStoreCache(asm.vm.caches.store.probe_for(site)), &inputs);
            (asm.undefined(), asm.not(stored))
        };
        let slow_path = |asm: &mut Assembler| asm.emit(Operator::CallSlowPath(slow_path_of(instruction)), &inputs);
        Some(asm.if_else(missed, Likely::False, slow_path, |_| value))
    })
}

pub fn slow_path_of(instruction: Instruction) -> SlowPath {
    let function =
        minijs_interpreter::slow_path(&instruction).expect("the graph builder handles every plain instruction");
    SlowPath { address: function as usize }
}
