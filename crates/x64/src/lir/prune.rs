//! One backward pass that drops unused instructions and keeps the values in frame states alive.
//!
//! Making every value of every state an operand would be most of the allocator's work, and would make a value that a
//! loop only carries seem as hot as those that it computes with. So a value becomes an operand only of an exit past which
//! it is not known to live, and its place at each exit is read from the ranges that the allocator reports.

use minijs_turbo::graph::{BlockId, Cfg};
use regalloc2::{Inst, Operand, OperandConstraint, OperandKind, OperandPos, RegClass, VReg};

use super::{Effect, ExitTime, Instruction, Lir};

struct Liveness<'a> {
    cfg: &'a Cfg,
    defining_blocks: &'a [u32],
    /// The block of the nearest use that follows, for each virtual register.
    next_use: Vec<Option<BlockId>>,
}

impl Liveness<'_> {
    fn note_use(&mut self, value: VReg, block: BlockId) {
        self.next_use[value.vreg()] = Some(block);
    }

    /// Whether a path leads from the current point in `block` to a use. It may fail to see one.
    fn is_live(&self, value: VReg, block: BlockId) -> bool {
        let outlives_loop = |header: &BlockId| self.defining_blocks[value.vreg()] < header.0;
        let reached = self.cfg[block].loop_header.filter(outlives_loop).unwrap_or(block);
        self.next_use[value.vreg()].is_some_and(|user| self.cfg.dominates(reached, user))
    }

    fn is_needed(&self, instruction: &Instruction) -> bool {
        let is_used =
            |result: &Operand| result.kind() == OperandKind::Def && self.next_use[result.vreg().vreg()].is_some();
        instruction.effect != Effect::Removable || instruction.operands.iter().any(is_used)
    }

    fn keep_alive(&mut self, instruction: &mut Instruction, values: &[VReg], time: ExitTime, block: BlockId) {
        let position = if time == ExitTime::Early { OperandPos::Early } else { OperandPos::Late };
        for &value in values {
            if time != ExitTime::Undone(value) && !self.is_live(value, block) {
                instruction.operands.push(Operand::new(value, OperandConstraint::Any, OperandKind::Use, position));
                self.note_use(value, block);
            }
        }
    }
}

impl Lir {
    pub fn prune(&mut self, cfg: &Cfg) {
        let next_use = vec![None; self.defining_blocks.len()];
        let mut liveness = Liveness { cfg, defining_blocks: &self.defining_blocks, next_use };
        let mut needed = vec![false; self.instructions.len()];
        for id in cfg.ids().rev() {
            let block = &self.blocks[id.index()];
            block.arguments.iter().for_each(|&argument| liveness.note_use(argument, id));
            for index in block.instructions.clone().rev() {
                let instruction = &mut self.instructions[index];
                needed[index] = liveness.is_needed(instruction);
                if !needed[index] {
                    continue;
                }
                if let Some(exit) = instruction.exit.map(|exit| &self.exits[exit as usize]) {
                    liveness.keep_alive(instruction, &self.state_values[exit.state as usize], exit.time, id);
                }
                for operand in instruction.operands.iter().filter(|operand| operand.kind() == OperandKind::Use) {
                    liveness.note_use(operand.vreg(), id);
                }
            }
        }
        self.retain(&needed);
        self.track_values();
    }

    fn retain(&mut self, needed: &[bool]) {
        let mut start = 0;
        for block in &mut self.blocks {
            let count = needed[block.instructions.clone()].iter().filter(|&&needed| needed).count();
            block.instructions = start..start + count;
            start += count;
        }
        let mut needed = needed.iter();
        self.instructions.retain(|_| needed.next() == Some(&true));
    }

    fn track_values(&mut self) {
        let mut tracked = vec![None; self.defining_blocks.len()];
        let operands =
            self.instructions.iter().flat_map(|instruction| &instruction.operands).map(|operand| operand.vreg());
        let phis = self.blocks.iter().flat_map(|block| &block.parameters).copied();
        let doubles = operands.chain(phis).filter(|value| value.class() == RegClass::Float);
        self.state_values
            .iter()
            .flatten()
            .copied()
            .chain(doubles)
            .for_each(|value| tracked[value.vreg()] = Some(value));
        let everywhere = |value: VReg| (value, Inst::new(0), Inst::new(self.instructions.len()), value.vreg() as u32);
        self.tracked = tracked.into_iter().flatten().map(everywhere).collect();
    }
}
