//! Gives each check its frame state, and removes the checkpoints.
//!
//! A check resumes at the first checkpoint since the last write: running the pure work in between again is harmless,
//! and far fewer values have to be kept for the deoptimizer.

use crate::graph::{Cfg, Graph, NodeId, Operator, Traits};

pub fn assign_frame_states(graph: &mut Graph, cfg: &Cfg) {
    let mut at_end: Vec<NodeId> = Vec::with_capacity(cfg.blocks.len());
    for block in &cfg.blocks {
        // A back edge has no state yet, and so agrees with none.
        let mut arriving = block.predecessors.iter().map(|id| at_end.get(id.index()).copied().unwrap_or(NodeId::NONE));
        let first = arriving.next().unwrap_or(NodeId::NONE);
        let mut state = if arriving.all(|other| other == first) { first } else { NodeId::NONE };
        for node in block.body() {
            let operator = graph.operator(node);
            if operator == Operator::Checkpoint {
                state = if state.is_some() { state } else { graph.state(node) };
                graph.bypass(node, NodeId::NONE);
            } else if operator.has(Traits::CHECKS) {
                assert!(state.is_some(), "{operator:?} at {:?} follows a write", graph.origin(node));
                graph.set_state(node, state);
            } else if operator.has(Traits::WRITES) {
                state = NodeId::NONE;
            }
        }
        at_end.push(state);
    }
}
