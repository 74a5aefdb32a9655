//! The order of blocks in the code: empty and unreached ones left out, cold ones last, and loops rotated and unrolled.

use crate::allocation::Allocation;
use crate::flow::Flow;
use crate::ir::{BlockId, Function};
use crate::routes::Routes;
use crate::unroll;
use std::ops::Range;

pub struct BlockOrder {
    /// The pieces of code, in order.
    pub placements: Vec<Placement>,
    /// For each block, the placement at which a jump from outside its loop's copies arrives.
    entries: Vec<usize>,
    /// See [`Routes::shortcuts`].
    shortcuts: Vec<Option<BlockId>>,
}

/// One copy of a block's code.
#[derive(Clone, Copy)]
pub struct Placement {
    pub block: BlockId,
    /// The code of an innermost loop starts here.
    pub starts_inner_loop: bool,
    /// Which of the copies of its loop it is in, from 0. A block that is not unrolled has only the first.
    pub copy: usize,
    copies: usize,
    /// The placements of the last copy of its loop, or none if that is not unrolled.
    last_copy: (usize, usize),
}

impl Placement {
    /// Only the last copy of a loop polls.
    pub fn polls(&self) -> bool {
        self.copy + 1 == self.copies
    }
}

/// The order before anything is unrolled.
struct Layout {
    /// The blocks that get code.
    blocks: Vec<BlockId>,
    routes: Routes,
    /// The positions of the blocks of each innermost loop, with its header, in order.
    inner_loops: Vec<(Range<usize>, BlockId)>,
}

impl BlockOrder {
    /// The blocks as they were built, but for the cold ones.
    pub(crate) fn of_draft(function: &Function) -> Self {
        let (mut blocks, cold): (Vec<_>, Vec<_>) = function.block_ids().partition(|&id| !function.block(id).is_cold);
        blocks.extend(cold);
        Self::place(&Layout { blocks, routes: Routes::direct(function), inner_loops: Vec::new() }, |_, _| 1)
    }

    pub(crate) fn new(function: &Function, flow: &Flow, allocation: &Allocation) -> Self {
        let layout = Layout::new(function, flow, allocation);
        Self::place(&layout, |body, header| unroll::copies(function, flow, header, body, &layout.routes))
    }

    /// `copies_of` is given the blocks of an innermost loop and its header.
    fn place(layout: &Layout, copies_of: impl Fn(&[BlockId], BlockId) -> usize) -> Self {
        let mut placements = Vec::with_capacity(layout.blocks.len());
        let mut own_places = vec![0; layout.routes.targets.len()];
        let mut loops = layout.inner_loops.iter().peekable();
        let mut position = 0;
        while position < layout.blocks.len() {
            let inner_loop = loops.next_if(|(positions, _)| positions.start == position);
            let blocks = &layout.blocks[inner_loop.map_or(position..position + 1, |(positions, _)| positions.clone())];
            let copies = inner_loop.map_or(1, |&(_, header)| copies_of(blocks, header));
            let end = placements.len() + copies * blocks.len();
            let last_copy = if copies > 1 { (end - blocks.len(), end) } else { (0, 0) };
            for copy in 0..copies {
                for (index, &block) in blocks.iter().enumerate() {
                    own_places[block.index()] = placements.len();
                    let starts_inner_loop = inner_loop.is_some() && copy == 0 && index == 0;
                    placements.push(Placement { block, starts_inner_loop, copy, copies, last_copy });
                }
            }
            position += blocks.len();
        }
        Self {
            placements,
            shortcuts: layout.routes.shortcuts.clone(),
            entries: layout.routes.targets.iter().map(|target| own_places[target.index()]).collect(),
        }
    }

    /// The placement at which a jump from the one at `from` to a block arrives. In an unrolled loop a jump ahead stays
    /// in its copy, and a jump back goes on to the next copy.
    pub fn destination(&self, from: usize, block: BlockId) -> usize {
        let Placement { block: source, copy, copies, last_copy: (start, end), .. } = self.placements[from];
        let block = self.shortcuts[source.index()].unwrap_or(block);
        let entry = self.entries[block.index()];
        if !(start..end).contains(&entry) {
            return entry;
        }
        let in_copy = |copy: usize| entry - (copies - 1 - copy) * (end - start);
        if in_copy(copy) > from { in_copy(copy) } else { in_copy((copy + 1) % copies) }
    }
}

impl Layout {
    fn new(function: &Function, flow: &Flow, allocation: &Allocation) -> Self {
        let routes = Routes::new(function, flow, allocation);
        let is_cold = |&id: &BlockId| id != BlockId(0) && function.block(id).is_cold;
        let (cold, hot): (Vec<_>, Vec<_>) = routes.reached(function).into_iter().partition(is_cold);
        let mut layout = Self { blocks: chain(function, flow, &routes, &hot), routes, inner_loops: Vec::new() };
        let mut tops = Vec::new();
        let mut next_header = None;
        for header in function.block_ids().rev() {
            if flow.loop_end(header).is_some() && !function.block(header).is_cold {
                let body = layout.rotate(function, flow, header);
                if next_header.is_none_or(|next| !flow.loop_contains(header, next)) && !body.is_empty() {
                    tops.push((body[0], body.len(), header));
                }
                next_header = Some(header);
            }
        }
        // Rotating an outer loop moves those in it, but splits none.
        let mut positions = vec![0; function.blocks.len()];
        for (position, id) in layout.blocks.iter().enumerate() {
            positions[id.index()] = position;
        }
        let span = |(top, length, header): (BlockId, usize, BlockId)| {
            (positions[top.index()]..positions[top.index()] + length, header)
        };
        layout.inner_loops = tops.into_iter().map(span).collect();
        layout.inner_loops.sort_unstable_by_key(|(positions, _)| positions.start);
        layout.blocks.extend(cold);
        layout
    }

    /// Moves the part of a loop up to its last exit test to the end, where that test also closes the loop. It
    /// gives the loop's blocks.
    fn rotate(&mut self, function: &Function, flow: &Flow, header: BlockId) -> &[BlockId] {
        let start = self.blocks.partition_point(|&id| id < header);
        let length = self.blocks[start..].iter().take_while(|&&id| flow.loop_contains(header, id)).count();
        let body = &mut self.blocks[start..start + length];
        let back_edge = flow.loop_end(header).expect("it is a loop");
        let leaves = |&id: &BlockId| !flow.loop_contains(header, id) && !function.block(id).is_cold;
        let is_exit_test = |&id: &BlockId| {
            let successors = &function.block(id).successors;
            flow.loop_header(id) == Some(header)
                && flow.dominates(id, back_edge)
                && successors.len() == 2
                && successors.iter().any(leaves)
        };
        if let Some(test) = body.iter().rposition(is_exit_test) {
            body.rotate_left(test + 1);
        }
        body
    }
}

/// Puts each block right after one that jumps to it, if all that lead to it have their places and it is in the same part of
/// the same loop. Jumps ahead stay jumps ahead.
fn chain(function: &Function, flow: &Flow, routes: &Routes, blocks: &[BlockId]) -> Vec<BlockId> {
    let ahead = |block: BlockId| routes.destinations(function, block).filter(move |&next| next > block);
    // The first block of the run that a block is in, until it has its place.
    let mut runs: Vec<Option<BlockId>> = vec![None; function.blocks.len()];
    let mut waiting = vec![0u32; function.blocks.len()];
    for run in blocks.chunk_by(|&one, &other| flow.loop_header(one) == flow.loop_header(other)) {
        for &block in run {
            runs[block.index()] = Some(run[0]);
            ahead(block).for_each(|next| waiting[next.index()] += 1);
        }
    }
    let mut chained = Vec::with_capacity(blocks.len());
    let mut ready = Vec::new();
    for &first in blocks {
        let Some(run) = runs[first.index()].take() else { continue };
        ready.push(first);
        while let Some(block) = ready.pop() {
            chained.push(block);
            for next in ahead(block).rev() {
                waiting[next.index()] -= 1;
                if waiting[next.index()] == 0 && runs[next.index()].take_if(|start| *start == run).is_some() {
                    ready.push(next);
                }
            }
        }
    }
    chained
}
