//! Replaces what OSR would read from the live frame with the values that it holds.

use crate::editor::Editor;
use crate::graph::{NodeId, Operator};
use crate::options::Specialization;
use crate::reducer::{Reducer, Reduction};

pub struct FrameSpecialization;

impl Reducer<Editor<'_>> for FrameSpecialization {
    fn name(&self) -> &'static str {
        "frame specialization"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let (Operator::OsrValue(register), Specialization::Frame(_, registers)) =
            (editor.operator(node), editor.request.specialization)
        else {
            return Reduction::Unchanged;
        };
        let value = editor.constant(registers[usize::from(register)]);
        Reduction::to(editor, node, value)
    }
}
