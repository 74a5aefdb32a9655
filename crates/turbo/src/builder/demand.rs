//! Looks ahead to see how much of an arithmetic result matters: `(a + b) | 0` needs only its low bits, and
//! `a * b < c` cannot tell -0 from 0.

use minijs_bytecode::{Instruction, Opcode, Pc};
use minijs_object::{BuiltinId, CallTarget};

use super::Builder;
use crate::lowering::{Demand, Operation};

/// How many instructions are searched, for a whole chain of operations.
const WINDOW: Pc = 48;

impl Builder<'_, '_, '_> {
    /// What is asked of the result of the current instruction, which computes `operation`.
    pub(super) fn demand(&self, operation: Operation) -> Demand {
        let mut is_sum = operation.can_be_truncated();
        let mut pc = self.pc;
        while let Some(user) = self.sole_user(pc) {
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

    /// The only instruction that reads the result of the one at `pc`, if it follows in a straight line.
    fn sole_user(&self, pc: Pc) -> Option<Pc> {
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
                return (overwrites || !self.liveness.live_out(next).contains(result)).then_some(next);
            }
            if overwrites || leaves_line {
                return None;
            }
        }
        None
    }
}
