//! The order of blocks in the code: empty ones left out, cold ones last, and loops rotated and unrolled.

use crate::allocation::Allocation;
use crate::flow::Flow;
use crate::ir::{BlockId, Function, Op, Target};
use crate::shortcuts;
use crate::unroll;
use std::ops::Range;

pub struct BlockOrder {
    /// The pieces of code, in order.
    pub placements: Vec<Placement>,
    /// For each block, the placement at which a jump from outside its loop's copies arrives.
    entries: Vec<usize>,
    /// For each block that has one successor, where its jump goes if that is [further on](shortcuts). Empty in a draft.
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
    /// Where a jump to each block really goes.
    targets: Vec<BlockId>,
    /// The positions of the blocks of each innermost loop, with its header, in order.
    inner_loops: Vec<(Range<usize>, BlockId)>,
}

impl BlockOrder {
    /// The blocks as they were built, but for the cold ones.
    pub(crate) fn of_draft(function: &Function) -> Self {
        let (mut blocks, cold): (Vec<_>, Vec<_>) = function.block_ids().partition(|&id| !function.block(id).is_cold);
        blocks.extend(cold);
        Self::place(&Layout { blocks, targets: function.block_ids().collect(), inner_loops: Vec::new() }, |_, _| 1)
    }

    pub(crate) fn new(function: &Function, flow: &Flow, allocation: &Allocation) -> Self {
        let layout = Layout::new(function, flow, allocation);
        let order = Self::place(&layout, |body, header| unroll::copies(function, flow, header, body, &layout.targets));
        Self {
            shortcuts: function.block_ids().map(|id| shortcuts::find(function, flow, allocation, id)).collect(),
            ..order
        }
    }

    /// `copies_of` is given the blocks of an innermost loop and its header.
    fn place(layout: &Layout, copies_of: impl Fn(&[BlockId], BlockId) -> usize) -> Self {
        let mut placements = Vec::with_capacity(layout.blocks.len());
        let mut own_places = vec![0; layout.targets.len()];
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
            shortcuts: Vec::new(),
            entries: layout.targets.iter().map(|target| own_places[target.index()]).collect(),
        }
    }

    /// The placement at which a jump from the one at `from` to a block arrives. In an unrolled loop a jump ahead stays
    /// in its copy, and a jump back goes on to the next copy.
    pub fn destination(&self, from: usize, block: BlockId) -> usize {
        let Placement { block: source, copy, copies, last_copy: (start, end), .. } = self.placements[from];
        let block = self.shortcuts.get(source.index()).copied().flatten().unwrap_or(block);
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
        let targets = thread_jumps(function, flow, allocation);
        let kept = function.block_ids().filter(|&id| targets[id.index()] == id);
        let (cold, hot): (Vec<_>, Vec<_>) = kept.partition(|&id| id != BlockId(0) && function.block(id).is_cold);
        let mut layout = Self { blocks: hot, targets, inner_loops: Vec::new() };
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

fn thread_jumps(function: &Function, flow: &Flow, allocation: &Allocation) -> Vec<BlockId> {
    let mut targets: Vec<BlockId> = function.block_ids().collect();
    for id in function.block_ids().skip(1).rev() {
        let first = &function.instructions[function.block(id).instructions.start];
        // Keeping loop headers means that the target of a back edge is already final.
        if let [Op::Jump(Target::Block(successor))] = function.ops(first)
            && flow.loop_end(id).is_none()
            && allocation.steps(id).nth(1).is_none()
        {
            targets[id.index()] = targets[successor.index()];
        }
    }
    targets
}
