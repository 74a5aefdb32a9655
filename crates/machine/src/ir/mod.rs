//! The IR: blocks of instructions over virtual registers, in flat arrays.
//!
//! Invariants, which [`verify`](crate::verify) checks:
//! - It is in SSA form: a virtual register is a parameter of one block or is written by one instruction, and that
//!   dominates its uses.
//! - A block comes after all its predecessors, except along the back edge of a loop, and a loop's blocks are contiguous,
//!   unless the function began as a draft.
//! - No edge leads from a block with several successors to one with several predecessors or with parameters.
//! - An instruction is one operation, or a *sequence* of them that the register allocator sees as one. A sequence may
//!   branch within itself, have parts out of line, and write its registers more than once. So a check with a slow path
//!   costs the allocator no more than an addition does, and the slow path never makes the usual path spill.
//! - Neither a condition nor a scratch register carries anything from one instruction to the next.

mod condition;
mod operand;
mod operation;
mod rename;
mod vector;

use std::ops::Range;

use smallvec::SmallVec;

pub use condition::{Condition, Relation};
pub use operand::{Address, AliasClass, Operand, Register, Type};
pub use operation::{Argument, Binary, Call, Callee, Convention, Division, Op, Rounding, Switch, Target, Unary};
pub use vector::{Half, Sign, Vector, VectorOp, Widening};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// Blocks are numbered in the order in which they are built, and the entry is the first.
    BlockId;
    /// A point within a sequence.
    Label;
    /// A way out of the code, into the [`Runtime`](crate::Runtime). It belongs to one instruction.
    ExitId;
    /// A list of registers that the runtime reads at an exit. Many exits may share one.
    StateId;
}

#[derive(Default)]
pub struct Block {
    /// Indices into [`Function::instructions`]. The last one ends the block.
    pub instructions: Range<usize>,
    pub parameters: Vec<Register>,
    /// What it passes for the parameters of its only successor.
    pub arguments: Vec<Register>,
    /// In ascending order, so that the back edges of a loop come last.
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
    /// It rarely runs.
    pub is_cold: bool,
}

#[derive(Clone, Copy)]
pub struct Instruction {
    /// Indices into [`Function::ops`]: where its operations start, where those out of line start, and the end.
    pub(crate) start: u32,
    pub(crate) out_of_line: u32,
    pub(crate) end: u32,
    /// The front end's number for what the instruction was made from, or 0. Listings show it.
    pub source: u32,
    pub exit: Option<ExitId>,
    /// It stays even if nothing uses its result.
    pub(crate) is_required: bool,
    /// It only looks for interrupts, which an unrolled loop need not do in every copy.
    pub is_poll: bool,
    /// A new epoch starts at each block, and after each instruction that may write memory.
    pub(crate) epoch: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct RegisterInfo {
    pub ty: Type,
    /// Its instruction may write it before it has read all its inputs, so it shares a machine register with none.
    pub is_early: bool,
    /// The block that defines it.
    pub block: BlockId,
    /// The epoch in which it was made, or 0 for a block's parameter.
    pub epoch: u32,
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub state: StateId,
    /// No operation jumps to it. A call returns into it, once the code has been invalidated.
    pub is_lazy: bool,
}

#[derive(Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub(crate) ops: Vec<Op>,
    pub(crate) registers: Vec<RegisterInfo>,
    pub exits: Vec<Exit>,
    /// For each state, its part of `state_registers`.
    pub(crate) states: Vec<Range<usize>>,
    pub(crate) state_registers: Vec<Register>,
    pub label_count: usize,
    /// How many bytes from [`Register::FRAME`] upward are the front end's own. The spill slots lie above them.
    pub reserved_bytes: usize,
    /// The address of a function that takes a call over, with its arguments, when the stack is below its limit or the
    /// code is invalid. Code without one does not check the stack, and must not be entered once it is invalid.
    pub fallback: Option<u64>,
    /// Functions that only this one calls. Their code is placed after its own, and they have no exits.
    pub attachments: Vec<Function>,
    pub(crate) may_recurse: bool,
    pub(crate) is_draft: bool,
    /// It began as a draft, so blocks that leave a loop may lie among the loop's own. Its exits then read no values.
    pub(crate) has_loose_loops: bool,
    /// Where the variables start in the reserved bytes, if there are any.
    pub(crate) first_variable: Option<usize>,
    /// The type of its widest vector, if it has any.
    pub widest_vector: Option<Type>,
}

impl Function {
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    #[inline]
    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    /// All of an instruction's operations: those in line, and then those out of line.
    #[inline]
    pub fn ops(&self, instruction: &Instruction) -> &[Op] {
        &self.ops[instruction.start as usize..instruction.end as usize]
    }

    #[inline]
    pub fn ops_in_line(&self, instruction: &Instruction) -> &[Op] {
        &self.ops[instruction.start as usize..instruction.out_of_line as usize]
    }

    #[inline]
    pub fn ops_out_of_line(&self, instruction: &Instruction) -> &[Op] {
        &self.ops[instruction.out_of_line as usize..instruction.end as usize]
    }

    /// One more than the highest register's index.
    pub fn register_count(&self) -> usize {
        self.registers.len()
    }

    #[inline]
    pub fn type_of(&self, register: Register) -> Type {
        self.registers[register.index()].ty
    }

    pub(crate) fn find_predecessors(&mut self) {
        for id in self.block_ids() {
            for index in 0..self.block(id).successors.len() {
                let successor = self.block(id).successors[index];
                self.blocks[successor.index()].predecessors.push(id);
            }
        }
    }

    /// A register for a pass to define in this block.
    pub(crate) fn new_register(&mut self, ty: Type, block: BlockId) -> Register {
        self.registers.push(RegisterInfo { ty, is_early: false, block, epoch: 0 });
        Register::new(self.registers.len() - 1)
    }

    /// An instruction of one operation with no effect, for a pass to put beside `neighbour`.
    pub(crate) fn detached_instruction(&mut self, op: Op, neighbour: &Instruction) -> Instruction {
        let start = self.ops.len() as u32;
        self.ops.push(op);
        Instruction {
            start,
            out_of_line: start + 1,
            end: start + 1,
            exit: None,
            is_required: false,
            is_poll: false,
            ..*neighbour
        }
    }

    /// The registers that the runtime reads at an exit, in the order in which it is told their places.
    #[inline]
    pub fn state_at(&self, exit: ExitId) -> &[Register] {
        &self.state_registers[self.states[self.exits[exit.index()].state.index()].clone()]
    }
}
