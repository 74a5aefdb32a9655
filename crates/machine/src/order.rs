//! The order of blocks in the code: empty ones left out, cold ones last, and loops rotated.

use crate::allocation::Allocation;
use crate::flow::Flow;
use crate::ir::{BlockId, Function, Op, Target};

pub struct BlockOrder {
    /// The blocks that get code.
    pub blocks: Vec<BlockId>,
    /// Where a jump to each block really goes.
    pub targets: Vec<BlockId>,
    /// For each block, whether the code of an innermost loop starts at it.
    pub starts_inner_loop: Vec<bool>,
}

impl BlockOrder {
    /// The blocks as they were built, but for the cold ones.
    pub(crate) fn of_draft(function: &Function) -> Self {
        let (mut blocks, cold): (Vec<_>, Vec<_>) = function.block_ids().partition(|&id| !function.block(id).is_cold);
        blocks.extend(cold);
        Self { targets: function.block_ids().collect(), starts_inner_loop: vec![false; blocks.len()], blocks }
    }

    pub(crate) fn new(function: &Function, flow: &Flow, allocation: &Allocation) -> Self {
        let targets = thread_jumps(function, flow, allocation);
        let kept = function.block_ids().filter(|&id| targets[id.index()] == id);
        let (cold, hot): (Vec<_>, Vec<_>) = kept.partition(|&id| id != BlockId(0) && function.block(id).is_cold);
        let mut order = Self { blocks: hot, targets, starts_inner_loop: vec![false; function.blocks.len()] };
        let mut next_header = None;
        for header in function.block_ids().rev() {
            if flow.loop_end(header).is_some() && !function.block(header).is_cold {
                let is_innermost = next_header.is_none_or(|next| !flow.loop_contains(header, next));
                order.rotate(function, flow, header, is_innermost);
                next_header = Some(header);
            }
        }
        order.blocks.extend(cold);
        order
    }

    /// Moves the part of a loop up to its last exit test to the end, where that test also closes the loop.
    fn rotate(&mut self, function: &Function, flow: &Flow, header: BlockId, is_innermost: bool) {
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
        if let Some(top) = body.first() {
            self.starts_inner_loop[top.index()] = is_innermost;
        }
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
