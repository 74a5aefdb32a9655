//! Looks ahead to see whether an arithmetic result is only ever taken modulo 2^32, as in `(a + b) | 0`.

use minijs_bytecode::{Opcode, Pc};

use super::Builder;

/// How many instructions are searched, for a whole chain of additions.
const WINDOW: Pc = 48;

impl Builder<'_, '_, '_> {
    pub(super) fn result_is_truncated(&self) -> bool {
        let mut pc = self.pc;
        while let Some(user) = self.sole_user(pc) {
            use Opcode::*;
            match self.bytecode.instructions[user as usize].opcode() {
                BitAnd | BitOr | BitXor | Shl | Sar | Shr | BitNot => return true,
                BitAndImm | BitOrImm | ShlImm | SarImm | ShrImm => return true,
                Add | Sub | AddImm | SubImm => pc = user,
                _ => break,
            }
        }
        false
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
            if leaves_line || self.bytecode.handler_at(next).is_some() {
                return None;
            }
            if instruction.uses().contains(&result) {
                return (overwrites || !self.liveness.live_out(next).contains(result)).then_some(next);
            }
            if overwrites {
                return None;
            }
        }
        None
    }
}
