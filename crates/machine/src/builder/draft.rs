//! Drafts, for a front end that translates in one pass, and so names a block before it knows the block's place.
//!
//! A draft keeps no register from one block to the next. What it needs later it puts in a *variable*, which is a slot of
//! the frame. It may have critical edges. So it can be compiled quickly as it is, or be
//! [promoted](crate::promote) to the full form of the IR.

use super::Builder;
use crate::ir::*;

impl Builder {
    /// A name for a block that is yet to be [started](Self::start_named_block).
    pub fn name_block(&mut self) -> BlockId {
        self.named_blocks.push(BlockId(0));
        BlockId(self.named_blocks.len() as u32 - 1)
    }

    /// Says that the current block is the one with this name.
    pub fn start_named_block(&mut self, name: BlockId) {
        self.named_blocks[name.index()] = self.current_block();
    }

    /// A new variable, to be loaded and stored with this type only. The front end reserves its own part of the frame
    /// before it asks for the first.
    pub fn variable(&mut self, ty: Type) -> Address {
        let offset = self.function.reserved_bytes;
        self.function.first_variable.get_or_insert(offset);
        self.function.reserved_bytes += ty.size().max(8);
        Address { class: AliasClass::VARIABLE, ..Register::FRAME.at(offset as i32) }
    }

    /// As [`Self::finish`], for a function in which every successor was given by its name.
    pub fn finish_draft(mut self) -> Function {
        let function = &mut self.function;
        function.is_draft = true;
        function.has_loose_loops = true;
        for block in &mut function.blocks {
            for successor in &mut block.successors {
                *successor = self.named_blocks[successor.index()];
            }
            let last = function.instructions[block.instructions.end - 1];
            for op in &mut function.ops[last.start as usize..last.end as usize] {
                op.rename_blocks(|name| self.named_blocks[name.index()]);
            }
        }
        self.finish()
    }
}
