//! Conditions, and the operations that use them.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{Binary, BlockId, Condition, Relation, Switch, Type, Unary};

use super::Emitter;
use crate::asm::{Cond, Label, Operand, is_logical_immediate};
use crate::registers::{FLOAT_SPARE, FLOAT_TEMPORARY, SPARE, STACK, TEMPORARY};

/// A switch with at most this many values outside the default compares with each.
const MAX_COMPARED_CASES: usize = 4;

/// As a target, the stack pointer's number means that there is none.
const NOWHERE: u8 = STACK;

impl Emitter<'_> {
    /// Compares, and gives the code that then means that the condition holds.
    pub(super) fn compare(&mut self, condition: &Condition) -> Cond {
        let Condition { relation, is_negated, ty, .. } = *condition;
        let (left, right) = (self.operand(ty, &condition.left), self.operand(ty, &condition.right));
        let cond = if ty.is_float() {
            self.compare_floats(relation, ty, left, right)
        } else {
            self.compare_integers(relation, ty, left, right)
        };
        if is_negated { !cond } else { cond }
    }

    /// A narrow operand is extended to 32 bits, into `spare`.
    fn widened(&mut self, ty: Type, is_signed: bool, operand: Operand, spare: u8) -> Operand {
        let unused_bits = 64 - 8 * ty.size();
        match operand {
            _ if ty.size() >= 4 => operand,
            Operand::Imm(bits) if is_signed => Operand::Imm(bits << unused_bits >> unused_bits),
            Operand::Imm(bits) => Operand::Imm(((bits as u64) << unused_bits >> unused_bits) as i64),
            _ => {
                self.integer_unary(if is_signed { Unary::SignExtend } else { Unary::ZeroExtend }, ty, spare, operand);
                Operand::General(spare)
            }
        }
    }

    fn compare_integers(&mut self, relation: Relation, ty: Type, left: Operand, right: Operand) -> Cond {
        let is_signed = matches!(relation, Relation::Less | Relation::LessEqual);
        let wide = if ty == I64 { I64 } else { I32 };
        let left = match self.widened(ty, is_signed, left, SPARE) {
            Operand::General(STACK) if relation != Relation::SharesBits => STACK,
            left => self.asm.in_general(wide, left, SPARE),
        };
        let right = self.widened(ty, is_signed, right, TEMPORARY);
        let cond = match relation {
            Relation::Equal => Cond::EQUAL,
            Relation::Less => Cond::LESS,
            Relation::LessEqual => Cond::LESS_EQUAL,
            Relation::Below => Cond::BELOW,
            Relation::BelowEqual => Cond::BELOW_EQUAL,
            _ => return self.test(wide, left, right),
        };
        self.setting_flags(Binary::Sub, wide, NOWHERE, left, right);
        cond
    }

    fn test(&mut self, ty: Type, left: u8, right: Operand) -> Cond {
        match right {
            Operand::Imm(mask) if ty == I64 && is_logical_immediate(true, mask) => {
                emit!(self.asm; tst X(left), mask as u64)
            }
            Operand::Imm(mask) if ty == I32 && is_logical_immediate(false, mask) => {
                emit!(self.asm; tst W(left), mask as u32)
            }
            _ => {
                let right = self.asm.in_general(ty, right, TEMPORARY);
                sized!(self.asm, ty == I64; tst left, right);
            }
        }
        Cond::NOT_EQUAL
    }

    fn compare_floats(&mut self, relation: Relation, ty: Type, left: Operand, right: Operand) -> Cond {
        let (asm, is_double) = (&mut self.asm, ty == F64);
        let left = asm.in_float(ty, left, FLOAT_TEMPORARY);
        if right == Operand::Imm(0) && relation != Relation::Apart {
            precise!(asm, is_double; fcmp left; 0.0);
        } else {
            let right = asm.in_float(ty, right, FLOAT_SPARE);
            precise!(asm, is_double; fcmp left, right);
            if relation == Relation::Apart {
                // Unordered becomes equal.
                precise!(asm, is_double; fccmp left, right; 0b0100, vc);
            }
        }
        match relation {
            Relation::Less => Cond::NEGATIVE,
            Relation::LessEqual => Cond::BELOW_EQUAL,
            Relation::Equal => Cond::EQUAL,
            Relation::Apart => Cond::NOT_EQUAL,
            Relation::Unordered => Cond::OVERFLOW,
            _ => unreachable!("{relation:?} is no relation of floats"),
        }
    }

    pub(super) fn jump_if(&mut self, condition: &Condition, target: Label) {
        let Condition { relation, is_negated, ty, .. } = *condition;
        match condition.answer() {
            Some(true) => self.asm.jump(target),
            Some(false) => {}
            None if relation == Relation::Equal
                && !ty.is_float()
                && self.operand(ty, &condition.right) == Operand::Imm(0) =>
            {
                let value = self.widened(ty, false, self.operand(ty, &condition.left), SPARE);
                let value = self.asm.in_general(ty, value, SPARE);
                self.asm.jump_on_zero(ty == I64, value, !is_negated, target);
            }
            None => {
                let cond = self.compare(condition);
                self.asm.jump_if(cond, target);
            }
        }
    }

    /// Jumps, unless the target comes next.
    pub(super) fn go_to(&mut self, target: Label) {
        if self.next_block != Some(target) {
            self.asm.jump(target);
        }
    }

    pub(super) fn branch(&mut self, condition: &Condition, if_true: BlockId, if_false: BlockId) {
        let [if_true, if_false] = [if_true, if_false].map(|block| self.block_label(block));
        if let Some(answer) = condition.answer() {
            self.go_to(if answer { if_true } else { if_false });
        } else if self.next_block == Some(if_true) {
            self.jump_if(&!*condition, if_false);
        } else {
            self.jump_if(condition, if_true);
            self.go_to(if_false);
        }
    }

    pub(super) fn return_if(&mut self, condition: &Condition, value: Operand) {
        let returning = match value {
            Operand::General(0) => self.epilogue,
            _ => self.out_of_line(move |emitter| {
                emitter.asm.mov(I64, 0, value);
                emitter.asm.jump(emitter.epilogue);
            }),
        };
        self.jump_if(condition, returning);
    }

    /// A table is a row of jumps, which reach anywhere.
    pub(super) fn switch(&mut self, switch: &Switch) {
        let (value, default) = (self.number(switch.value), self.block_label(switch.default));
        let cases = || (switch.first..=i32::MAX).zip(&switch.targets).filter(|(_, target)| **target != switch.default);
        if cases().count() <= MAX_COMPARED_CASES {
            for (case, &target) in cases() {
                self.setting_flags(Binary::Sub, I32, NOWHERE, value, Operand::Imm(case.into()));
                self.asm.jump_if(Cond::EQUAL, self.block_label(target));
            }
            return self.go_to(default);
        }
        let index = if switch.first == 0 { value } else { SPARE };
        if switch.first != 0 {
            self.asm.add_immediate(false, index, value, -i64::from(switch.first));
        }
        self.setting_flags(Binary::Sub, I32, NOWHERE, index, Operand::Imm(switch.targets.len() as i64));
        self.asm.jump_if(!Cond::BELOW, default);
        let table = self.asm.label();
        emit!(self.asm; adr X(TEMPORARY), =>table; add XSP(TEMPORARY), XSP(TEMPORARY), W(index), uxtw 2; br X(TEMPORARY));
        self.asm.bind(table);
        for &target in &switch.targets {
            self.asm.jump(self.block_label(target));
        }
    }
}
