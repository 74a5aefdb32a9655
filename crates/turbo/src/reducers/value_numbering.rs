//! Merges pure nodes that have the same operator and inputs.

use crate::editor::Editor;
use crate::graph::NodeId;
use crate::reducer::{Reducer, Reduction};

pub struct ValueNumbering;

impl Reducer for ValueNumbering {
    fn name(&self) -> &'static str {
        "value numbering"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        let operator = editor.operator(node);
        if !operator.is_pure() || operator.inspects_cell() || editor.input_count(node) == 0 {
            return Reduction::Unchanged;
        }
        let key = (operator, editor.padded_inputs(node));
        let first = editor.numbered.entry(key).or_insert(node);
        if *first == node || editor.graph.is_replaced(*first) {
            *first = node;
            return Reduction::Unchanged;
        }
        Reduction::to(&mut editor.graph, node, *first)
    }
}
