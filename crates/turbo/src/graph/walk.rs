//! A walk over the reachable nodes that stays valid while they are being replaced.

use super::{Graph, NodeId, NodeMap, Operator};

/// A node and the edges of it that are still to be followed.
struct Visit {
    node: NodeId,
    edges: std::ops::Range<usize>,
    /// Only a back edge is left; the node itself has been given out.
    revisits_back_edge: bool,
}

/// Control, effect and state come before the inputs in the numbering of edges.
const FIRST_INPUT: usize = 3;

/// Gives each reachable node after its inputs, except those along back edges. What replaces a node is walked next.
pub struct Walk {
    seen: NodeMap<bool>,
    stack: Vec<Visit>,
    back_edges: Vec<NodeId>,
    next_root: usize,
}

impl Walk {
    pub fn new(graph: &mut Graph) -> Self {
        let mut roots = std::mem::take(&mut graph.roots);
        roots.retain(|&root| !graph.is_replaced(root));
        graph.roots = roots;
        let mut seen = NodeMap::new(graph, false);
        seen[NodeId::NONE] = true;
        seen[NodeId::DEAD] = true;
        Self { seen, stack: Vec::new(), back_edges: Vec::new(), next_root: 0 }
    }

    pub fn next(&mut self, graph: &mut Graph) -> Option<NodeId> {
        loop {
            let Some(visit) = self.stack.last_mut() else {
                self.start_next_tree(graph)?;
                continue;
            };
            if graph.is_replaced(visit.node) {
                self.stack.pop();
                continue;
            }
            // The edge last followed is read again, since what it led to may have been replaced.
            let unseen =
                visit.edges.clone().map(|index| (index, graph.edge(visit.node, index))).find(|&(_, to)| !self.seen[to]);
            if let Some((index, target)) = unseen {
                visit.edges.start = index;
                self.enter(graph, target);
            } else if let Some(Visit { node, revisits_back_edge: false, .. }) = self.stack.pop() {
                return Some(node);
            }
        }
    }

    /// Walks a node's inputs and gives it out again.
    pub fn enter(&mut self, graph: &Graph, node: NodeId) {
        self.seen[node] = true;
        let mut count = graph.input_count(node);
        if graph.has_back_edge(node) {
            self.back_edges.push(node);
            count = 1;
        }
        self.stack.push(Visit { node, edges: 0..FIRST_INPUT + count, revisits_back_edge: false });
    }

    fn start_next_tree(&mut self, graph: &Graph) -> Option<()> {
        if let Some(node) = self.back_edges.pop() {
            self.stack.push(Visit { node, edges: FIRST_INPUT + 1..FIRST_INPUT + 2, revisits_back_edge: true });
        } else {
            let root = *graph.roots.get(self.next_root)?;
            self.next_root += 1;
            if !self.seen[root] {
                self.enter(graph, root);
            }
        }
        Some(())
    }
}

impl Graph {
    /// The reachable nodes, each after its inputs, except along back edges.
    pub fn live_nodes(&mut self) -> Vec<NodeId> {
        let mut walk = Walk::new(self);
        std::iter::from_fn(|| walk.next(self)).collect()
    }

    /// Whether it is a loop or one of its phis.
    pub fn has_back_edge(&self, node: NodeId) -> bool {
        match self.operator(node) {
            Operator::Loop => true,
            Operator::Phi(_) | Operator::EffectPhi => self.operator(self.control(node)) == Operator::Loop,
            _ => false,
        }
    }

    /// Reads an edge, and stores where it leads now, so that forwarding chains stay short.
    #[inline]
    fn edge(&mut self, id: NodeId, index: usize) -> NodeId {
        let target = match index {
            0 => self.control(id),
            1 => self.effect(id),
            2 => self.state(id),
            _ if index - FIRST_INPUT < self.input_count(id) => self.input(id, index - FIRST_INPUT),
            _ => return NodeId::NONE,
        };
        let node = &mut self.nodes[id.index()];
        *match index {
            0 => &mut node.control,
            1 => &mut node.effect,
            2 => &mut node.state,
            _ => &mut node.inputs[index - FIRST_INPUT],
        } = target;
        target
    }
}
