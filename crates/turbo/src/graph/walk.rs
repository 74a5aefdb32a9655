//! A walk over the reachable nodes that stays valid while they are being replaced.

use super::{Edge, Graph, NodeId, NodeMap, Operator};

/// A node and the edges of it that are still to be followed.
struct Visit {
    node: NodeId,
    next_edge: u32,
    /// Only its back edge is left; the node itself has been given out.
    is_for_back_edge: bool,
}

/// Control, effect and state come before the inputs in the numbering of edges.
const FIRST_INPUT: u32 = 3;

/// Some nodes that have been replaced by others, all of which are new.
pub struct Expansion {
    first_node: usize,
    first_root: usize,
    pub replaced: Vec<NodeId>,
}

impl Expansion {
    /// Begins one, before any of its nodes is added.
    pub fn new(graph: &Graph) -> Self {
        Self { first_node: graph.node_count(), first_root: graph.roots.len(), replaced: Vec::new() }
    }
}

/// Gives each reachable node after its inputs, except those along back edges. What replaces a node is walked next.
///
/// On the way it stores where each edge leads now, so that forwarding chains stay short, and unsettles the nodes whose
/// inputs have been replaced or changed.
pub struct Walk {
    seen: NodeMap<bool>,
    stack: Vec<Visit>,
    back_edges: Vec<NodeId>,
    next_root: usize,
    /// Nodes that have been replaced, whose replacements are roots of this walk too.
    replaced: Vec<NodeId>,
}

impl Walk {
    pub fn new(graph: &mut Graph) -> Self {
        let mut roots = std::mem::take(&mut graph.roots);
        roots.retain(|&root| !graph.is_replaced(root));
        graph.roots = roots;
        let mut seen = NodeMap::new(graph, false);
        seen[NodeId::NONE] = true;
        seen[NodeId::DEAD] = true;
        Self { seen, stack: Vec::with_capacity(256), back_edges: Vec::new(), next_root: 0, replaced: Vec::new() }
    }

    /// A walk over only what has been added in the place of some nodes.
    pub fn over(graph: &Graph, Expansion { first_node, first_root, replaced }: Expansion) -> Self {
        let mut seen = NodeMap::new(graph, false);
        seen.values[..first_node].fill(true);
        Self { seen, stack: Vec::with_capacity(256), back_edges: Vec::new(), next_root: first_root, replaced }
    }

    #[inline]
    pub fn next(&mut self, graph: &mut Graph) -> Option<NodeId> {
        loop {
            let Some(visit) = self.stack.last_mut() else {
                self.start_next_tree(graph)?;
                continue;
            };
            if graph.is_replaced(visit.node) {
                self.stack.pop();
            } else if let Some(target) = graph.next_unseen(visit, &self.seen) {
                self.enter(graph, target);
            } else if let Some(Visit { node, is_for_back_edge: false, .. }) = self.stack.pop() {
                return Some(node);
            }
        }
    }

    /// Walks a node's inputs and gives it out again.
    #[inline]
    pub fn enter(&mut self, graph: &Graph, node: NodeId) {
        self.seen[node] = true;
        if graph.has_back_edge(node) {
            self.back_edges.push(node);
        }
        self.stack.push(Visit { node, next_edge: 0, is_for_back_edge: false });
    }

    fn start_next_tree(&mut self, graph: &Graph) -> Option<()> {
        if let Some(node) = self.back_edges.pop() {
            self.stack.push(Visit { node, next_edge: FIRST_INPUT + 1, is_for_back_edge: true });
        } else if let Some(&old) = self.replaced.last() {
            let replacements = [Edge::Control, Edge::Effect, Edge::Value].map(|edge| graph.follow(old, edge));
            match replacements.into_iter().find(|&node| !self.seen[node]) {
                Some(node) => self.enter(graph, node),
                None => _ = self.replaced.pop(),
            }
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
        let mut live = Vec::with_capacity(self.node_count() / 2);
        live.extend(std::iter::from_fn(|| walk.next(self)));
        live
    }

    /// Whether it is a loop or one of its phis.
    #[inline]
    pub fn has_back_edge(&self, node: NodeId) -> bool {
        match self.nodes[node.index()].operator {
            Operator::Loop => true,
            Operator::Phi(_) | Operator::EffectPhi => {
                matches!(self.nodes[self.control(node).index()].operator, Operator::Loop)
            }
            _ => false,
        }
    }

    /// The edge last followed is read again, since what it led to may have been replaced.
    #[inline]
    fn next_unseen(&mut self, visit: &mut Visit, seen: &NodeMap<bool>) -> Option<NodeId> {
        let forward_only = !visit.is_for_back_edge && self.has_back_edge(visit.node);
        let Self { nodes, links, .. } = self;
        let node = &mut nodes[visit.node.index()];
        let input_edge = Self::input_edge(&node.operator);
        let inputs = if forward_only { &mut node.inputs[..1] } else { &mut node.inputs[..] };
        loop {
            let (target, edge) = match visit.next_edge {
                0 => (&mut node.control, Edge::Control),
                1 => (&mut node.effect, Edge::Effect),
                2 => (&mut node.state, Edge::Value),
                index => (inputs.get_mut((index - FIRST_INPUT) as usize)?, input_edge),
            };
            while links[target.index()].forwards[edge as usize].is_some() {
                *target = links[target.index()].forwards[edge as usize];
                node.settled_at = 0;
            }
            if !seen[*target] {
                return Some(*target);
            }
            if links[target.index()].changed_at > node.settled_at && edge != Edge::Effect {
                node.settled_at = 0;
            }
            visit.next_edge += 1;
        }
    }
}
