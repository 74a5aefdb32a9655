//! The control-flow graph: the blocks that the control edges imply, each with the nodes that are fixed in it.

use smallvec::SmallVec;

use super::{Graph, Likely, NodeId, NodeMap, Operator, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    /// `Start`, a `Merge`, a `Loop`, or one way out of a branch, switch or call.
    pub head: NodeId,
    /// The phis that have values and uses. Their inputs are in the order of the predecessors.
    pub phis: Vec<NodeId>,
    /// The effect chain, in order; after scheduling, the pure nodes too. A call with a handler is the last.
    pub nodes: Vec<NodeId>,
    /// A `Branch`, a `Switch`, an exit, the call with a handler, or [`NodeId::NONE`] for a jump.
    pub end: NodeId,
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// True then false; success then exception; or the cases in order. An edge never leads from a block with several
    /// successors to one with several predecessors.
    pub successors: SmallVec<[BlockId; 2]>,
    pub dominator: BlockId,
    /// The header of the innermost loop that holds it, which for a header is itself.
    pub loop_header: Option<BlockId>,
    pub loop_depth: u32,
    /// It rarely runs.
    pub cold: bool,
    /// Its interval in a walk of the dominator tree.
    span: (u32, u32),
}

/// Blocks in reverse postorder. A loop's blocks are contiguous: the last is its back edge.
pub struct Cfg {
    pub blocks: Vec<Block>,
    /// The reachable nodes, each after its inputs, except along back edges.
    pub live: Vec<NodeId>,
    block_of: NodeMap<Option<BlockId>>,
}

impl Cfg {
    pub fn new(graph: &mut Graph) -> Self {
        let live = graph.live_nodes();
        let mut cfg = Self { blocks: Vec::new(), live: Vec::new(), block_of: NodeMap::new(graph, None) };
        cfg.collect_blocks(graph, &live);
        cfg.live = live;
        cfg.connect(graph);
        cfg.find_loops(graph);
        cfg.sort();
        cfg.find_dominators();
        cfg.mark_cold(graph);
        cfg
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// The block of a fixed node; after scheduling, of any node that yields code.
    #[inline]
    pub fn block_of(&self, node: NodeId) -> Option<BlockId> {
        self.block_of[node]
    }

    pub(crate) fn place(&mut self, node: NodeId, block: BlockId) {
        self.block_of[node] = Some(block);
    }

    #[inline]
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        (self[upper].span.0..self[upper].span.1).contains(&self[lower].span.0)
    }

    pub fn common_dominator(&self, mut first: BlockId, second: BlockId) -> BlockId {
        while !self.dominates(first, second) {
            first = self[first].dominator;
        }
        first
    }

    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self[block].loop_header == Some(block)
    }

    /// The blocks of the loop with this header.
    pub fn loop_body(&self, header: BlockId) -> impl Iterator<Item = BlockId> + use<> {
        (header.0..=self[header].predecessors[1].0).map(BlockId)
    }

    pub fn loop_contains(&self, header: BlockId, block: BlockId) -> bool {
        header <= block && block <= self[header].predecessors[1]
    }

    /// `live` has every node after its effect and control inputs, so each block's nodes come out in order.
    fn collect_blocks(&mut self, graph: &Graph, live: &[NodeId]) {
        for &node in live {
            let operator = graph.operator(node);
            if starts_block(operator) {
                self.block_of[node] = Some(BlockId(self.blocks.len() as u32));
                self.blocks.push(Block::new(node));
            } else if graph.control(node).is_some() {
                let id = self.block_of[graph.control(node)].expect("control comes before its uses");
                self.block_of[node] = Some(id);
                let block = &mut self.blocks[id.index()];
                match operator {
                    Operator::EffectPhi => {}
                    Operator::Phi(_) => block.phis.push(node),
                    Operator::Branch(_) | Operator::Switch(_) => block.end = node,
                    _ if operator.is_exit() => block.end = node,
                    _ => {
                        block.nodes.push(node);
                        if operator.has(Traits::CALLS) && graph.outcomes(node).is_some() {
                            block.end = node;
                        }
                    }
                }
            }
        }
    }

    fn connect(&mut self, graph: &Graph) {
        for id in self.ids().skip(1) {
            let head = self[id].head;
            let control = Some(graph.control(head)).filter(|control| control.is_some());
            for control in graph.inputs(head).chain(control) {
                let predecessor = self.block_of[control].expect("control has a block");
                self.blocks[id.index()].predecessors.push(predecessor);
                self.blocks[predecessor.index()].successors.push(id);
            }
        }
        for id in self.ids() {
            let mut successors = std::mem::take(&mut self.blocks[id.index()].successors);
            successors.sort_by_key(|&successor| match graph.operator(self[successor].head) {
                Operator::IfFalse | Operator::IfException => 1,
                Operator::IfCase(case) => case,
                _ => 0,
            });
            self.blocks[id.index()].successors = successors;
        }
    }

    /// Walks back from each back edge. Blocks were collected after their dominators, so inner loops come first here.
    fn find_loops(&mut self, graph: &Graph) {
        let mut seen_by = vec![None; self.blocks.len()];
        for header in self.ids().rev() {
            if graph.operator(self[header].head) != Operator::Loop {
                continue;
            }
            let mut pending = vec![header, self[header].predecessors[1]];
            while let Some(id) = pending.pop() {
                if seen_by[id.index()].replace(header) == Some(header) {
                    continue;
                }
                let block = &mut self.blocks[id.index()];
                block.loop_header.get_or_insert(header);
                block.loop_depth += 1;
                if id != header {
                    pending.extend(&block.predecessors);
                }
            }
        }
    }

    /// Orders topologically, always going on in the deepest loop, which keeps each loop in one piece.
    fn sort(&mut self) {
        let forward_edges = |id: BlockId| self[id].predecessors.len() - usize::from(self.is_loop_header(id));
        let mut waiting: Vec<usize> = self.ids().map(forward_edges).collect();
        let mut ready: Vec<Vec<BlockId>> = vec![vec![BlockId::ENTRY]];
        let mut order = Vec::with_capacity(self.blocks.len());
        while let Some(id) = ready.iter_mut().rev().find_map(Vec::pop) {
            order.push(id);
            for &successor in self[id].successors.iter().rev() {
                let count = &mut waiting[successor.index()];
                if *count == 1 {
                    let depth = self[successor].loop_depth as usize - usize::from(self.is_loop_header(successor));
                    ready.resize(ready.len().max(depth + 1), Vec::new());
                    ready[depth].push(successor);
                }
                *count = count.saturating_sub(1);
            }
        }
        self.renumber(&order);
    }

    fn renumber(&mut self, order: &[BlockId]) {
        let mut numbers = vec![BlockId::ENTRY; order.len()];
        for (number, id) in order.iter().enumerate() {
            numbers[id.index()] = BlockId(number as u32);
        }
        let mut take = |id: &BlockId| std::mem::replace(&mut self.blocks[id.index()], Block::new(NodeId::NONE));
        self.blocks = order.iter().map(&mut take).collect();
        let edges = self
            .blocks
            .iter_mut()
            .flat_map(|block| block.predecessors.iter_mut().chain(&mut block.successors).chain(&mut block.loop_header));
        for id in edges.chain(self.block_of.values.iter_mut().flatten()) {
            *id = numbers[id.index()];
        }
    }

    fn find_dominators(&mut self) {
        for id in self.ids().skip(1) {
            let forward = self[id].predecessors.iter().copied().filter(|&predecessor| predecessor < id);
            let dominator = forward.reduce(|mut first, mut second| {
                while first != second {
                    (first, second) = (self[first.max(second)].dominator, first.min(second));
                }
                first
            });
            self.blocks[id.index()].dominator = dominator.expect("only the entry has no predecessor");
        }
        let mut sizes = vec![1; self.blocks.len()];
        for id in self.ids().skip(1).rev() {
            sizes[self[id].dominator.index()] += sizes[id.index()];
        }
        let mut next_free = vec![1; self.blocks.len()];
        self.blocks[0].span = (0, sizes[0]);
        for id in self.ids().skip(1) {
            let dominator = self[id].dominator.index();
            let start = next_free[dominator];
            next_free[dominator] += sizes[id.index()];
            next_free[id.index()] = start + 1;
            self.blocks[id.index()].span = (start, start + sizes[id.index()]);
        }
    }

    fn mark_cold(&mut self, graph: &Graph) {
        for id in self.ids().skip(1) {
            let block = &self[id];
            let unlikely = matches!(
                (graph.operator(block.head), graph.operator(graph.control(block.head))),
                (Operator::IfException, _)
                    | (Operator::IfTrue, Operator::Branch(Likely::False))
                    | (Operator::IfFalse, Operator::Branch(Likely::True))
            );
            let gives_up = matches!(graph.operator(block.end), Operator::Deoptimize(_) | Operator::Unreachable);
            let after_cold = block.predecessors.iter().all(|&other| other >= id || self[other].cold);
            self.blocks[id.index()].cold = unlikely || after_cold || gives_up;
        }
    }
}

impl std::ops::Index<BlockId> for Cfg {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl Block {
    fn new(head: NodeId) -> Self {
        Self {
            head,
            phis: Vec::new(),
            nodes: Vec::new(),
            end: NodeId::NONE,
            predecessors: SmallVec::new(),
            successors: SmallVec::new(),
            dominator: BlockId::ENTRY,
            loop_header: None,
            loop_depth: 0,
            cold: false,
            span: (0, 0),
        }
    }

    /// Its nodes and its end, each once.
    pub fn body(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        let end = Some(self.end).filter(|end| end.is_some() && self.nodes.last() != Some(end));
        self.nodes.iter().copied().chain(end)
    }
}

fn starts_block(operator: Operator) -> bool {
    use Operator::{IfCase, IfException, IfFalse, IfSuccess, IfTrue, Loop, Merge, Start};
    matches!(operator, Start | Merge | Loop | IfTrue | IfFalse | IfCase(_) | IfSuccess | IfException)
}
