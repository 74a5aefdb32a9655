//! A function as regalloc2 sees it, made in one backward pass that also keeps the values of states alive.
//!
//! Making every value of every state an operand would be most of the allocator's work, and would make a value that a
//! loop only carries seem as hot as those that it computes with. So a value becomes an operand only of an exit past which
//! it is not known to live, and the allocator reports its place at each exit.

use std::ops::Range;

use regalloc2::{Block, Inst, InstRange, Operand, OperandConstraint, OperandKind, OperandPos, PRegSet, RegClass, VReg};

use super::demands::{Demands, ExitTime, vreg};
use super::masks::{Mask, fixed_register, mask};
use crate::Backend;
use crate::flow::Flow;
use crate::ir::{BlockId, Function, Register};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// It ends a block that has successors.
    Branch,
    /// It ends a block that has none.
    Leave,
}

#[derive(Clone)]
pub(super) struct Selected {
    /// Indices into [`Problem::operands`]. Those that the back end demanded come first.
    operands: Range<u32>,
    demanded: u32,
    /// An index into [`Problem::clobbers`].
    clobbers: u32,
    /// Its clobbers and its fixed results.
    destroyed: Mask,
    role: Role,
    pub exit_time: ExitTime,
}

/// The edges are parts of [`Problem::edges`], and the values parts of [`Problem::passed`].
struct BlockShape {
    instructions: InstRange,
    predecessors: Range<usize>,
    successors: Range<usize>,
    parameters: Range<usize>,
    arguments: Range<usize>,
    is_cold: bool,
}

pub(super) struct Problem {
    blocks: Vec<BlockShape>,
    edges: Vec<Block>,
    passed: Vec<VReg>,
    pub instructions: Vec<Selected>,
    operands: Vec<Operand>,
    /// The few different sets that instructions have. The first is empty.
    clobbers: Vec<PRegSet>,
    register_count: usize,
    /// The words in a spill slot for floats.
    float_slot_size: usize,
}

struct Liveness<'a> {
    function: &'a Function,
    /// Only a function whose exits read values needs it.
    flow: Option<&'a Flow>,
    /// The block of the nearest use that follows, for each register.
    next_use: Vec<Option<BlockId>>,
}

impl Liveness<'_> {
    /// Whether a path leads from the current point in `block` to a use. It may fail to see one.
    fn is_live(&self, register: Register, block: BlockId) -> bool {
        let outlives_loop = |&header: &BlockId| self.function.registers[register.index()].block < header;
        let Some(flow) = self.flow else { return false };
        let reached = flow.loop_header(block).filter(outlives_loop).unwrap_or(block);
        self.next_use[register.index()].is_some_and(|user| flow.dominates(reached, user))
    }

    fn note_uses(&mut self, operands: &[Operand], block: BlockId) {
        for operand in operands.iter().filter(|operand| operand.kind() == OperandKind::Use) {
            self.next_use[operand.vreg().vreg()] = Some(block);
        }
    }

    fn keep_alive(&mut self, demands: &mut Demands, state: &[Register], block: BlockId) {
        let is_early = demands.exit_time == ExitTime::Early;
        if is_early {
            // The instruction's own inputs are still there.
            self.note_uses(&demands.operands, block);
        }
        let position = if is_early { OperandPos::Early } else { OperandPos::Late };
        for &register in state {
            if demands.exit_time != ExitTime::Undone(register) && !self.is_live(register, block) {
                let vreg = vreg(self.function, register);
                demands.operands.push(Operand::new(vreg, OperandConstraint::Any, OperandKind::Use, position));
                self.next_use[register.index()] = Some(block);
            }
        }
    }
}

/// Adds items to a list, and gives their indices.
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}

impl Problem {
    pub fn new(function: &Function, flow: Option<&Flow>, backend: &dyn Backend) -> Self {
        let mut problem = Self {
            blocks: Vec::with_capacity(function.blocks.len()),
            edges: Vec::new(),
            passed: Vec::new(),
            instructions: Vec::with_capacity(function.instructions.len()),
            operands: Vec::with_capacity(3 * function.instructions.len()),
            clobbers: vec![PRegSet::empty()],
            register_count: function.register_count(),
            float_slot_size: function.widest_vector.map_or(1, |ty| ty.size() / 8),
        };
        problem.describe_blocks(function);
        problem.select_instructions(function, flow, backend);
        problem
    }

    fn describe_blocks(&mut self, function: &Function) {
        let block_number = |id: &BlockId| Block::new(id.index());
        let value = |&register: &Register| vreg(function, register);
        for block in &function.blocks {
            self.blocks.push(BlockShape {
                instructions: InstRange::new(Inst::new(block.instructions.start), Inst::new(block.instructions.end)),
                predecessors: append(&mut self.edges, block.predecessors.iter().map(block_number)),
                successors: append(&mut self.edges, block.successors.iter().map(block_number)),
                parameters: append(&mut self.passed, block.parameters.iter().map(value)),
                arguments: append(&mut self.passed, block.arguments.iter().map(value)),
                is_cold: block.is_cold,
            });
        }
    }

    fn select_instructions(&mut self, function: &Function, flow: Option<&Flow>, backend: &dyn Backend) {
        let mut liveness = Liveness { function, flow, next_use: vec![None; function.register_count()] };
        let mut demands = Demands {
            function,
            epoch: 0,
            operands: Vec::new(),
            clobbers: PRegSet::empty(),
            exit_time: ExitTime::Early,
        };
        for id in function.block_ids().rev() {
            let block = function.block(id);
            for argument in &block.arguments {
                liveness.next_use[argument.index()] = Some(id);
            }
            let mut role = if block.successors.is_empty() { Role::Leave } else { Role::Branch };
            for instruction in function.instructions[block.instructions.clone()].iter().rev() {
                demands.epoch = instruction.epoch;
                demands.exit_time = ExitTime::Early;
                backend.select(function.ops(instruction), &mut demands);
                let demanded = demands.operands.len() as u32;
                if let Some(exit) = instruction.exit {
                    if function.exits[exit.index()].is_lazy {
                        demands.exit_time = ExitTime::Late;
                    }
                    liveness.keep_alive(&mut demands, function.state_at(exit), id);
                }
                liveness.note_uses(&demands.operands, id);
                let results = demands.operands.iter().filter(|operand| operand.kind() == OperandKind::Def);
                let destroyed =
                    results.filter_map(fixed_register).fold(mask(demands.clobbers), |all, it| all | 1 << it);
                let Range { start, end } = append(&mut self.operands, demands.operands.drain(..));
                let clobbers = self.clobber_index(std::mem::take(&mut demands.clobbers));
                let exit_time = demands.exit_time;
                self.instructions.push(Selected {
                    operands: start as u32..end as u32,
                    demanded,
                    clobbers,
                    destroyed,
                    role,
                    exit_time,
                });
                role = Role::Plain;
            }
        }
        self.instructions.reverse();
    }

    fn clobber_index(&mut self, set: PRegSet) -> u32 {
        let known = self.clobbers.iter().position(|&known| known == set);
        let index = known.unwrap_or_else(|| {
            self.clobbers.push(set);
            self.clobbers.len() - 1
        });
        index as u32
    }

    /// The registers that an instruction clobbers, or in which it has to leave a result.
    #[inline]
    pub fn destroyed(&self, instruction: usize) -> Mask {
        self.instructions[instruction].destroyed
    }

    #[inline]
    pub fn parameters(&self, block: BlockId) -> &[VReg] {
        &self.passed[self.blocks[block.index()].parameters.clone()]
    }

    #[inline]
    pub fn arguments(&self, block: BlockId) -> &[VReg] {
        &self.passed[self.blocks[block.index()].arguments.clone()]
    }

    #[inline]
    pub fn demanded_operands(&self, instruction: usize) -> &[Operand] {
        let selected = &self.instructions[instruction];
        &self.operands[selected.operands.start as usize..][..selected.demanded as usize]
    }
}

impl regalloc2::Function for Problem {
    #[inline]
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    #[inline]
    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    #[inline]
    fn block_insns(&self, block: Block) -> InstRange {
        self.blocks[block.index()].instructions
    }

    #[inline]
    fn block_succs(&self, block: Block) -> &[Block] {
        &self.edges[self.blocks[block.index()].successors.clone()]
    }

    #[inline]
    fn block_preds(&self, block: Block) -> &[Block] {
        &self.edges[self.blocks[block.index()].predecessors.clone()]
    }

    #[inline]
    fn block_params(&self, block: Block) -> &[VReg] {
        &self.passed[self.blocks[block.index()].parameters.clone()]
    }

    #[inline]
    fn is_ret(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].role == Role::Leave
    }

    #[inline]
    fn is_branch(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].role == Role::Branch
    }

    #[inline]
    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.passed[self.blocks[block.index()].arguments.clone()]
    }

    #[inline]
    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        let Range { start, end } = self.instructions[inst.index()].operands;
        &self.operands[start as usize..end as usize]
    }

    #[inline]
    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.clobbers[self.instructions[inst.index()].clobbers as usize]
    }

    #[inline]
    fn num_vregs(&self) -> usize {
        self.register_count
    }

    #[inline]
    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Float { self.float_slot_size } else { 1 }
    }

    #[inline]
    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
