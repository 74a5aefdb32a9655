//! Jumps past branches whose outcome is known where the jump starts.
//!
//! An inlined predicate gives `true` or `false` to a merge that tests it at once. A polymorphic load gives a method to one
//! that asks which method it is. Such a jump can go straight to the branch's successor. This is decided after registers
//! have been allocated, when every value is in its place already, so no new block parameters are needed.

use crate::allocation::Allocation;
use crate::flow::Flow;
use crate::ir::{BlockId, Condition, Function, Op, Operand, Register, Target};

/// How many branches in a row one jump skips.
const MAX_SKIPPED: usize = 8;

/// What is known at the end of a block.
struct Knowledge<'a> {
    function: &'a Function,
    block: BlockId,
    /// The one successor.
    merge: BlockId,
    /// The condition that holds because the block was reached.
    holds: Option<Condition>,
}

/// Where the jump that ends a block can go in place of its successor, if anywhere.
pub(crate) fn find(function: &Function, flow: &Flow, allocation: &Allocation, block: BlockId) -> Option<BlockId> {
    let [merge] = function.block(block).successors[..] else { return None };
    let knowledge = Knowledge { function, block, merge, holds: entry_condition(function, block) };
    let mut target = merge;
    for _ in 0..MAX_SKIPPED {
        let is_only_a_branch = flow.loop_end(target).is_none() && allocation.steps(target).nth(1).is_none();
        match knowledge.successor_of(last_operations(function, target)) {
            Some(successor) if is_only_a_branch => target = successor,
            _ => break,
        }
    }
    (target != merge).then_some(target)
}

fn last_operations(function: &Function, block: BlockId) -> &[Op] {
    function.ops_in_line(&function.instructions[function.block(block).instructions.end - 1])
}

fn entry_condition(function: &Function, block: BlockId) -> Option<Condition> {
    let [predecessor] = function.block(block).predecessors[..] else { return None };
    let [Op::Branch { condition, if_false, .. }] = *last_operations(function, predecessor) else { return None };
    // Memory may have changed since, and so may a fixed register.
    let is_unchanging = |operand: Operand| match operand {
        Operand::Register(register) => register.index() >= Register::FIRST_VIRTUAL,
        operand => matches!(operand, Operand::Constant(_)),
    };
    (is_unchanging(condition.left) && is_unchanging(condition.right)).then(|| condition.negated_if(block == if_false))
}

impl Knowledge<'_> {
    /// The block to which these operations go, if they only test what is known.
    fn successor_of(&self, operations: &[Op]) -> Option<BlockId> {
        for operation in operations {
            match *operation {
                Op::Branch { condition, if_true, if_false } => {
                    return Some(if self.answer(condition)? { if_true } else { if_false });
                }
                Op::JumpIf { condition, .. } if !self.answer(condition)? => {}
                Op::JumpIf { target: Target::Block(target), .. } => return Some(target),
                _ => return None,
            }
        }
        None
    }

    fn answer(&self, condition: Condition) -> Option<bool> {
        if let Some(known) = self.holds.filter(|&known| known == condition || known == !condition) {
            return Some(known == condition);
        }
        if condition.ty.is_float() {
            return None;
        }
        let (left, right) = (self.constant(condition.left)?, self.constant(condition.right)?);
        Condition::new(condition.relation, condition.ty, left, right).negated_if(condition.is_negated).answer()
    }

    /// The operand as a constant, if it is one or is a parameter for which the block passes one.
    fn constant(&self, operand: Operand) -> Option<Operand> {
        let parameter = match operand {
            Operand::Constant(_) => return Some(operand),
            Operand::Register(register) => register,
            _ => return None,
        };
        let (function, block) = (self.function, self.function.block(self.block));
        let argument = block.arguments[function.block(self.merge).parameters.iter().position(|&it| it == parameter)?];
        let mut latest = function.instructions[block.instructions.clone()].iter().rev().take(block.arguments.len() + 1);
        latest.find_map(|instruction| match *function.ops(instruction) {
            [Op::Move { result, source: constant @ Operand::Constant(_), .. }] if result == argument => Some(constant),
            _ => None,
        })
    }
}
