//! The order of blocks in the code: empty ones left out, cold ones last, and loops rotated.

use minijs_turbo::graph::{BlockId, Cfg};
use regalloc2::Block;

use crate::lir::{Allocated, Lir};

pub struct BlockOrder {
    pub hot: Vec<BlockId>,
    pub cold: Vec<BlockId>,
    /// Where a jump to each block really goes.
    pub targets: Vec<BlockId>,
    /// The blocks at which the code of an innermost loop starts.
    pub loop_tops: Vec<bool>,
}

impl BlockOrder {
    pub fn new(cfg: &Cfg, lir: &Lir, allocated: &Allocated) -> Self {
        let targets = thread_jumps(cfg, lir, allocated);
        let (cold, hot) = cfg.ids().filter(|&id| targets[id.index()] == id).partition(|&id| cfg[id].cold);
        let mut order = Self { hot, cold, targets, loop_tops: vec![false; cfg.blocks.len()] };
        let mut next_header = None;
        for header in cfg.ids().rev().filter(|&id| cfg.is_loop_header(id) && !cfg[id].cold) {
            let is_innermost = next_header.is_none_or(|next| !cfg.loop_contains(header, next));
            order.rotate(cfg, header, is_innermost);
            next_header = Some(header);
        }
        order
    }

    /// Moves the part of a loop up to its last exit test to the end, where that test also closes the loop.
    fn rotate(&mut self, cfg: &Cfg, header: BlockId, is_innermost: bool) {
        let start = self.hot.partition_point(|&id| id < header);
        let length = self.hot[start..].iter().take_while(|&&id| cfg.loop_contains(header, id)).count();
        let body = &mut self.hot[start..start + length];
        let is_exit_test = |&id: &BlockId| {
            let leaves = |&successor: &BlockId| !cfg.loop_contains(header, successor) && !cfg[successor].cold;
            cfg[id].loop_header == Some(header)
                && cfg.dominates(id, cfg[header].predecessors[1])
                && cfg[id].successors.len() == 2
                && cfg[id].successors.iter().any(leaves)
        };
        if let Some(test) = body.iter().rposition(is_exit_test) {
            body.rotate_left(test + 1);
        }
        if let Some(top) = body.first() {
            self.loop_tops[top.index()] = is_innermost;
        }
    }
}

fn thread_jumps(cfg: &Cfg, lir: &Lir, allocated: &Allocated) -> Vec<BlockId> {
    let mut targets: Vec<BlockId> = cfg.ids().collect();
    for id in cfg.ids().skip(1).rev() {
        let only_jumps = lir.instructions[lir.blocks[id.index()].instructions.start].assemble.is_none();
        let has_moves = || allocated.output.block_insts_and_edits(lir, Block::new(id.index())).nth(1).is_some();
        // Keeping loop headers means that a back edge's target is already settled.
        if only_jumps && !cfg.is_loop_header(id) && !has_moves() {
            targets[id.index()] = targets[cfg[id].successors[0].index()];
        }
    }
    targets
}
