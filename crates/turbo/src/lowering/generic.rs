//! Turns each instruction that no reducer has replaced into a call of the interpreter's slow path for it.

use minijs_bytecode::Instruction;

use crate::assembler::Assembler;
use crate::builder::reads_arguments;
use crate::editor::Editor;
use crate::graph::{Helper, NodeId, Operator, Parameter, SlowPath, UnitId};
use crate::reducer::{Reducer, Reduction};

pub struct GenericLowering;

impl Reducer<Editor<'_>> for GenericLowering {
    fn name(&self) -> &'static str {
        "generic lowering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let Some(instruction) = editor.generic(node) else { return Reduction::Unchanged };
        let origin = editor.origin(node);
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

pub fn slow_path_of(instruction: Instruction) -> SlowPath {
    let function =
        minijs_interpreter::slow_path(&instruction).expect("the graph builder handles every plain instruction");
    SlowPath { address: function as usize }
}
