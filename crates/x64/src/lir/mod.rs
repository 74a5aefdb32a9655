//! Selected instructions over virtual registers, as the register allocator sees them.
//!
//! An instruction is a list of operands and a closure that assembles it once they have places. It is self-contained:
//! neither the flags nor the scratch registers carry anything to the next one. Blocks are numbered as in the graph's CFG.

mod allocate;
mod prune;

use std::ops::Range;

use minijs_turbo::graph::{NodeId, Origin, Reason};
use regalloc2::{Block, Inst, InstRange, Operand, PRegSet, RegClass, VReg};
use smallvec::SmallVec;

use crate::emit::Emitter;
pub use allocate::{ALL_REGISTERS, Allocated, CALLER_SAVED, allocate, float_preg, preg};

pub type Assemble = Box<dyn Fn(&mut Emitter)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It is dropped if nothing uses its result.
    Removable,
    Required,
    /// It ends a block that has successors.
    Branch,
    /// It ends a block that has none.
    Leave,
}

pub struct Instruction {
    pub node: NodeId,
    pub effect: Effect,
    pub operands: SmallVec<[Operand; 4]>,
    pub clobbers: PRegSet,
    /// An index into [`Lir::exits`].
    pub exit: Option<u32>,
    /// There is none for a plain jump to the block's successor.
    pub assemble: Option<Assemble>,
}

/// When an exit reads its frame state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitTime {
    /// Before the instruction has written its result, which may so take the register of a value that dies here.
    Early,
    /// After the instruction has written its result and its clobbers.
    Late,
    /// Late, with the instruction undone, so that this input is back in the result's register.
    Undone(VReg),
    /// On the return from a call.
    Lazy,
}

pub struct Exit {
    /// An index into [`Lir::state_values`].
    pub state: u32,
    pub reason: Reason,
    pub origin: Origin,
    pub time: ExitTime,
}

#[derive(Default)]
pub struct LirBlock {
    pub instructions: Range<usize>,
    pub parameters: Vec<VReg>,
    /// The parameters of its only successor.
    pub arguments: Vec<VReg>,
    pub predecessors: SmallVec<[Block; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub cold: bool,
}

#[derive(Default)]
pub struct Lir {
    pub blocks: Vec<LirBlock>,
    pub instructions: Vec<Instruction>,
    /// The block that defines each virtual register.
    pub defining_blocks: Vec<u32>,
    pub exits: Vec<Exit>,
    /// For each state, the values that the deoptimizer takes from the machine, in its order.
    pub state_values: Vec<Vec<VReg>>,
    /// The values in states and the doubles, whose places the allocator is asked to report.
    tracked: Vec<(VReg, Inst, Inst, u32)>,
}

impl regalloc2::Function for Lir {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let range = &self.blocks[block.index()].instructions;
        InstRange::new(Inst::new(range.start), Inst::new(range.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].effect == Effect::Leave
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].effect == Effect::Branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.instructions[inst.index()].operands
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.instructions[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.defining_blocks.len()
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.tracked
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].cold
    }
}
