//! Removes the stores and write barriers that initializing an object does not need.

use crate::graph::{Cfg, Graph, NodeId, Operator, Role, Traits};

pub fn remove_redundant_stores(graph: &mut Graph, cfg: &Cfg) {
    for block in &cfg.blocks {
        // The cell that was allocated with no collection since, and so is young.
        let mut young = NodeId::NONE;
        // A store of a shape that nothing has been able to see.
        let mut unseen = NodeId::NONE;
        for &node in &block.nodes {
            match graph.operator(node) {
                Operator::WriteBarrier if graph.input(node, 0) == young => graph.bypass(node, NodeId::NONE),
                Operator::WriteBarrier | Operator::Checkpoint => {}
                Operator::StoreField(field) if field.role == Role::Shape => {
                    if unseen.is_some() && graph.input(unseen, 0) == graph.input(node, 0) {
                        graph.bypass(unseen, NodeId::NONE);
                    }
                    unseen = node;
                }
                Operator::LoadField(field) | Operator::StoreField(field) if field.role != Role::Shape => {}
                operator => {
                    unseen = NodeId::NONE;
                    if operator.has(Traits::ALLOCATES) {
                        young = if let Operator::Allocate(_) = operator { node } else { NodeId::NONE };
                    }
                }
            }
        }
    }
}
