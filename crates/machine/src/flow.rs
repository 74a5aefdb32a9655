//! Dominators and loops. The order of the blocks makes both a single pass.

use std::ops::Range;

use crate::ir::{BlockId, Function};

pub(crate) struct Flow {
    /// For each block, the numbers of its subtree in a preorder walk of the dominator tree.
    subtrees: Vec<Range<u32>>,
    /// For each block, the header of the innermost loop that holds it.
    loop_headers: Vec<Option<BlockId>>,
    /// For each loop's header, its last block.
    loop_ends: Vec<Option<BlockId>>,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let last_back_edge = |id| function.block(id).predecessors.last().copied().filter(|&last| last >= id);
        let loop_ends: Vec<_> = function.block_ids().map(last_back_edge).collect();
        let mut open_loops: Vec<BlockId> = Vec::new();
        let mut loop_headers = Vec::with_capacity(loop_ends.len());
        for id in function.block_ids() {
            while open_loops.last().is_some_and(|header| loop_ends[header.index()] < Some(id)) {
                open_loops.pop();
            }
            if loop_ends[id.index()].is_some() {
                open_loops.push(id);
            }
            loop_headers.push(open_loops.last().copied());
        }
        Self { subtrees: number_subtrees(&immediate_dominators(function)), loop_headers, loop_ends }
    }

    #[inline]
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        self.subtrees[upper.index()].contains(&self.subtrees[lower.index()].start)
    }

    /// The header of the innermost loop that holds a block, which for a header is itself.
    #[inline]
    pub fn loop_header(&self, block: BlockId) -> Option<BlockId> {
        self.loop_headers[block.index()]
    }

    /// The last block of the loop, if this is the header of one.
    pub fn loop_end(&self, header: BlockId) -> Option<BlockId> {
        self.loop_ends[header.index()]
    }

    pub fn loop_contains(&self, header: BlockId, block: BlockId) -> bool {
        header <= block && Some(block) <= self.loop_end(header)
    }
}

fn immediate_dominators(function: &Function) -> Vec<usize> {
    let mut dominators = vec![0; function.blocks.len()];
    for (index, block) in function.blocks.iter().enumerate().skip(1) {
        let mut common = block.predecessors[0].index();
        for predecessor in block.predecessors[1..].iter().take_while(|predecessor| predecessor.index() < index) {
            let mut other = predecessor.index();
            while common != other {
                if common > other {
                    common = dominators[common];
                } else {
                    other = dominators[other];
                }
            }
        }
        dominators[index] = common;
    }
    dominators
}

/// A tree is given by each node's parent, which comes before it.
fn number_subtrees(parents: &[usize]) -> Vec<Range<u32>> {
    let mut sizes = vec![1; parents.len()];
    for node in (1..parents.len()).rev() {
        sizes[parents[node]] += sizes[node];
    }
    // Each range starts as the node alone, and grows as its children are given the numbers that follow.
    let mut subtrees = vec![0..1; parents.len()];
    for node in 1..parents.len() {
        let start = subtrees[parents[node]].end;
        subtrees[parents[node]].end += sizes[node];
        subtrees[node] = start..start + 1;
    }
    subtrees
}
