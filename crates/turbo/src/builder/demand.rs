//! Looks ahead to see how much of an arithmetic result matters: `(a + b) | 0` needs only its low bits, and
//! `a * b < c` cannot tell -0 from 0.

use minijs_bytecode::{Instruction, Opcode, Pc};
use minijs_object::{BuiltinId, CallTarget};
use smallvec::SmallVec;

use super::Builder;
use crate::graph::Types;
use crate::lowering::{Demand, Operation};

/// How many instructions are searched, for a whole chain of operations.
const WINDOW: Pc = 48;
const MAX_USERS: usize = 4;

impl Builder<'_, '_, '_> {
    /// What is asked of the result of the current instruction, which computes `operation`.
    pub(super) fn demand(&self, operation: Operation) -> Demand {
        match self.demand_of_sole_user(operation) {
            Demand::Exact if operation == Operation::Mul && self.ignores_sign_of_zero(self.pc) => Demand::UnsignedZero,
            demand => demand,
        }
    }

    /// Whether nothing that reads the result of the instruction at `pc` can tell -0 from 0.
    fn ignores_sign_of_zero(&self, pc: Pc) -> bool {
        let Some(users) = self.users(pc).filter(|users| users.len() <= MAX_USERS) else { return false };
        let mut may_look_further = true;
        users.into_iter().all(|user| match Operation::of(self.bytecode.instructions[user as usize]) {
            Some((Operation::Bitwise(_) | Operation::Order(..) | Operation::Equal | Operation::StrictEqual, _)) => true,
            Some((Operation::Add, _)) if self.adds_to_int32(user, pc) => true,
            // Following only one keeps the search linear.
            Some((Operation::Add | Operation::Sub | Operation::Mul, _)) => {
                std::mem::take(&mut may_look_further) && self.ignores_sign_of_zero(user)
            }
            _ => false,
        })
    }

    /// Whether the addition at `sum` adds the result of the instruction at `pc` to what is an int32 already. Only a sum of
    /// two negative zeros is one.
    fn adds_to_int32(&self, sum: Pc, pc: Pc) -> bool {
        let instructions = &self.bytecode.instructions;
        let Instruction::Add { left, right, .. } = instructions[sum as usize] else { return false };
        let other = if instructions[pc as usize].definition() == Some(right) { left } else { right };
        let is_unchanged = instructions[self.pc as usize..sum as usize].iter().all(|it| it.definition() != Some(other));
        is_unchanged && self.asm.ty(self.get(other)).is(Types::INT32)
    }

    fn demand_of_sole_user(&self, operation: Operation) -> Demand {
        let mut is_sum = operation.can_be_truncated();
        let mut pc = self.pc;
        while let Some(&[user]) = self.users(pc).as_deref() {
            let instruction = self.bytecode.instructions[user as usize];
            match Operation::of(instruction).map(|(operation, _)| operation) {
                Some(Operation::Bitwise(_)) if is_sum => return Demand::LowBits,
                Some(Operation::Bitwise(_) | Operation::Order(..) | Operation::Equal | Operation::StrictEqual) => {
                    return Demand::UnsignedZero;
                }
                Some(Operation::Add | Operation::Sub) => {}
                Some(Operation::Mul | Operation::Mod) => is_sum = false,
                _ => return self.demand_of(instruction, pc),
            }
            pc = user;
        }
        Demand::Exact
    }

    /// What an instruction that is not arithmetic asks of the result of the one at `pc`.
    fn demand_of(&self, user: Instruction, pc: Pc) -> Demand {
        let result = self.bytecode.instructions[pc as usize].definition();
        match user {
            Instruction::GetKeyed { object, .. } if Some(object) != result => Demand::UnsignedZero,
            Instruction::SetKeyed { object, value, .. } if Some(object) != result && Some(value) != result => {
                Demand::UnsignedZero
            }
            Instruction::Call { site, .. } if pc == self.pc && self.calls_math(site as usize) => Demand::Double,
            _ => Demand::Exact,
        }
    }

    fn calls_math(&self, site: usize) -> bool {
        let targets = self.feedback.call_sites[site].targets();
        let Some(&[CallTarget::Function(function)]) = targets.as_deref() else { return false };
        matches!(function.builtin_id(), Some(BuiltinId::Math(_)))
    }

    /// The instructions that read the result of the one at `pc`, if they all follow in a straight line.
    fn users(&self, pc: Pc) -> Option<SmallVec<[Pc; MAX_USERS]>> {
        let mut users = SmallVec::new();
        let result = self.bytecode.instructions[pc as usize].definition()?;
        for next in pc + 1..self.pc + WINDOW {
            let instruction = self.bytecode.instructions.get(next as usize)?;
            let overwrites = instruction.definition() == Some(result);
            let leaves_line = instruction.target().is_some()
                || !instruction.falls_through()
                || instruction.opcode() == Opcode::Switch;
            if self.bytecode.handler_at(next).is_some() {
                return None;
            }
            if instruction.uses().contains(&result) {
                users.push(next);
                if overwrites || !self.liveness.live_out(next).contains(result) {
                    return Some(users);
                }
            }
            if overwrites || leaves_line {
                return None;
            }
        }
        None
    }
}
