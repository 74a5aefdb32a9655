//! Merges pure nodes that have the same operator and inputs.

use rustc_hash::FxHashMap;

use crate::editor::Editor;
use crate::graph::{NodeId, Operator};
use crate::reducer::{Reducer, Reduction};

#[derive(Default)]
pub struct ValueNumbering {
    known: FxHashMap<(Operator, [NodeId; 3]), NodeId>,
}

impl Reducer for ValueNumbering {
    fn name(&self) -> &'static str {
        "value numbering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let operator = editor.operator(node);
        if !operator.is_pure() || operator.inspects_cell() || editor.input_count(node) == 0 {
            return Reduction::Unchanged;
        }
        let first = self.known.entry((operator, editor.padded_inputs(node))).or_insert(node);
        if *first == node || editor.is_replaced(*first) {
            *first = node;
            return Reduction::Unchanged;
        }
        Reduction::to(editor, node, *first)
    }
}
