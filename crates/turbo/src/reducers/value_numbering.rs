//! Merges pure nodes that have the same operator and inputs.

use crate::graph::{Graph, NodeId};
use crate::reducer::{Host, Reducer, Reduction};

pub struct ValueNumbering;

impl<H: Host> Reducer<H> for ValueNumbering {
    fn name(&self) -> &'static str {
        "value numbering"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        let operator = graph.operator(node);
        if !operator.is_pure() || operator.inspects_cell() || graph.input_count(node) == 0 {
            return Reduction::Unchanged;
        }
        let first = graph.first_with_same_inputs(node);
        Reduction::maybe(graph, node, (first != node).then_some(first))
    }
}
