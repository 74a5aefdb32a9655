//! Gives each critical edge a block of its own.

use smallvec::smallvec;

use crate::ir::*;

/// The new blocks come straight after the block that their edge leaves.
pub(super) fn split_critical_edges(function: &mut Function) {
    let is_merge: Vec<bool> = function.blocks.iter().map(|block| block.predecessors.len() > 1).collect();
    let is_critical = |block: &Block, successor: BlockId| block.successors.len() > 1 && is_merge[successor.index()];
    let mut new_ids = Vec::with_capacity(is_merge.len());
    let mut count = 0;
    for block in &function.blocks {
        new_ids.push(BlockId(count));
        count += 1 + block.successors.iter().filter(|&&successor| is_critical(block, successor)).count() as u32;
    }
    let is_cold: Vec<bool> = function.blocks.iter().map(|block| block.is_cold).collect();
    // Where the current block now goes instead of each old block.
    let mut redirected = new_ids.clone();
    for mut block in std::mem::take(&mut function.blocks) {
        let own = function.blocks.len();
        let last = function.instructions[block.instructions.end - 1];
        let mut edges = Vec::new();
        for &successor in &block.successors {
            let target = new_ids[successor.index()];
            redirected[successor.index()] = target;
            if is_critical(&block, successor) {
                let jump = function.instructions.len();
                let instruction = function.detached_instruction(Op::Jump(Target::Block(target)), &last);
                function.instructions.push(instruction);
                let is_cold = block.is_cold || is_cold[successor.index()];
                edges.push(Block {
                    instructions: jump..jump + 1,
                    successors: smallvec![target],
                    is_cold,
                    ..Block::default()
                });
                redirected[successor.index()] = BlockId((own + edges.len()) as u32);
            }
        }
        for op in &mut function.ops[last.start as usize..last.end as usize] {
            op.rename_blocks(|old| redirected[old.index()]);
        }
        for successor in &mut block.successors {
            *successor = redirected[successor.index()];
        }
        block.predecessors.clear();
        function.blocks.push(block);
        function.blocks.extend(edges);
    }
    for register in &mut function.registers {
        register.block = new_ids[register.block.index()];
    }
    function.find_predecessors();
}
