//! Who uses each node, as the graph stands at one moment.

use super::{Graph, NodeId};

/// The users of each node's value, through inputs and state edges. A user appears once for each edge.
pub struct Uses {
    starts: Vec<u32>,
    users: Vec<NodeId>,
}

impl Uses {
    pub fn new(graph: &Graph, live: &[NodeId]) -> Self {
        let mut starts = vec![0; graph.node_count() + 1];
        for &node in live {
            graph.values_used_by(node).for_each(|used| starts[used.index()] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut users = vec![NodeId::NONE; total as usize];
        for &node in live.iter().rev() {
            for used in graph.values_used_by(node) {
                starts[used.index()] -= 1;
                users[starts[used.index()] as usize] = node;
            }
        }
        Self { starts, users }
    }

    pub fn of(&self, node: NodeId) -> &[NodeId] {
        match self.starts.get(node.index()..node.index() + 2) {
            Some(&[start, end]) => &self.users[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Graph {
    /// The node's value inputs and its state.
    #[inline]
    pub fn values_used_by(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let count = match Self::input_edge(&self.operator(node)) {
            super::Edge::Value => self.input_count(node),
            _ => 0,
        };
        self.inputs(node).take(count).chain(Some(self.state(node)).filter(|state| state.is_some()))
    }
}
