//! Conditions, and the operations that use them.

use minijs_machine::{BlockId, Condition, Relation, Switch};

use super::Emitter;
use super::operations::size;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, Gpr, Label, Operand, RAX, RSP, SCRATCH, Size};

/// A switch with at most this many values outside the default compares with each.
const MAX_COMPARED_CASES: usize = 4;

pub fn needs_jump_table(switch: &Switch) -> bool {
    switch.targets.iter().filter(|&&target| target != switch.default).count() > MAX_COMPARED_CASES
}

/// No one condition code says that doubles are equal, since a NaN also sets the zero flag.
fn is_float_equality(condition: &Condition) -> bool {
    condition.ty.is_float() && condition.relation == Relation::Equal
}

impl Emitter<'_> {
    /// Compares, and gives the code that then means that the condition holds, save for [`is_float_equality`].
    fn compare(&mut self, condition: &Condition) -> Cond {
        let Condition { relation, is_negated, ty, .. } = *condition;
        let left = self.operand(ty, &condition.left);
        let right = self.operand(ty, &condition.right);
        let cond = if ty.is_float() {
            self.compare_floats(relation, size(ty), left, right)
        } else {
            self.compare_integers(relation, size(ty), left, right)
        };
        if is_negated { !cond } else { cond }
    }

    fn compare_integers(&mut self, relation: Relation, size: Size, left: Operand, right: Operand) -> Cond {
        if relation == Relation::SharesBits {
            self.asm.test(size, left, right);
            return Cond::NOT_ZERO;
        }
        self.asm.cmp(size, left, right);
        match relation {
            Relation::Equal => Cond::EQUAL,
            Relation::Less => Cond::LESS,
            Relation::LessEqual => Cond::LESS_EQUAL,
            Relation::Below => Cond::BELOW,
            Relation::BelowEqual => Cond::BELOW_EQUAL,
            _ => unreachable!("{relation:?} is no order of integers"),
        }
    }

    /// An order is tested from the greater side, since a NaN compares as below.
    fn compare_floats(&mut self, relation: Relation, precision: Size, left: Operand, right: Operand) -> Cond {
        let (cond, is_swapped) = match relation {
            Relation::Less => (Cond::ABOVE, true),
            Relation::LessEqual => (Cond::ABOVE_EQUAL, true),
            Relation::Equal => (Cond::EQUAL, false),
            Relation::Apart => (Cond::NOT_EQUAL, false),
            Relation::Unordered => (Cond::UNORDERED, false),
            _ => unreachable!("{relation:?} is no relation of floats"),
        };
        let (first, second) = if is_swapped { (right, left) } else { (left, right) };
        let first = self.in_xmm(precision, first, FLOAT_SCRATCH);
        self.asm.float_cmp(precision, first, second);
        cond
    }

    /// Compares, and gives the code that then means that the condition holds.
    pub(super) fn set_flags(&mut self, condition: &Condition) -> Cond {
        let cond = self.compare(condition);
        if is_float_equality(condition) {
            let ordered = self.asm.label();
            self.asm.jump_if(!Cond::UNORDERED, ordered);
            // This clears the zero flag.
            self.asm.test(Qword, RSP, RSP);
            self.asm.bind(ordered);
        }
        cond
    }

    pub(super) fn jump_if(&mut self, condition: &Condition, target: Label) {
        match condition.answer() {
            Some(true) => return self.asm.jump(target),
            Some(false) => return,
            None => {}
        }
        let cond = self.compare(condition);
        if !is_float_equality(condition) {
            return self.asm.jump_if(cond, target);
        }
        let next = self.asm.label();
        self.asm.jump_if(Cond::UNORDERED, if condition.is_negated { target } else { next });
        self.asm.jump_if(cond, target);
        self.asm.bind(next);
    }

    /// Jumps, unless the target comes next.
    pub(super) fn go_to(&mut self, target: Label) {
        if self.next_block != Some(target) {
            self.asm.jump(target);
        }
    }

    pub(super) fn branch(&mut self, condition: &Condition, if_true: BlockId, if_false: BlockId) {
        let if_true = self.block_label(if_true);
        let if_false = self.block_label(if_false);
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
        if value == RAX.into() {
            return self.jump_if(condition, self.epilogue);
        }
        let next = self.asm.label();
        self.jump_if(&!*condition, next);
        self.asm.mov(Qword, RAX, value);
        self.asm.jump(self.epilogue);
        self.asm.bind(next);
    }

    pub(super) fn select(&mut self, size: Size, result: Gpr, condition: &Condition, if_true: Operand, if_false: Gpr) {
        let cond = self.set_flags(condition);
        if if_true == result.into() {
            return self.asm.cmov(!cond, size, result, if_false);
        }
        self.asm.mov(size, result, if_false);
        self.asm.cmov(cond, size, result, if_true);
    }

    pub(super) fn switch(&mut self, switch: &Switch) {
        let value = self.gpr(switch.value);
        let default = self.block_label(switch.default);
        if !needs_jump_table(switch) {
            for (index, &target) in switch.targets.iter().enumerate().filter(|(_, target)| **target != switch.default) {
                self.asm.cmp(Dword, value, switch.first.wrapping_add(index as i32));
                self.asm.jump_if(Cond::EQUAL, self.block_label(target));
            }
            return self.go_to(default);
        }
        let table = self.asm.label();
        self.jump_tables.push((table, switch.targets.iter().map(|&target| self.block_label(target)).collect()));
        let distance = self.gpr(switch.temporary);
        let mut index = value;
        if switch.first != 0 {
            self.asm.lea(Dword, distance, value.at(switch.first.wrapping_neg()));
            index = distance;
        }
        self.asm.cmp(Dword, index, switch.targets.len() as i32);
        self.asm.jump_if(Cond::ABOVE_EQUAL, default);
        self.asm.address_in_scratch(table);
        self.asm.sign_extend(distance, SCRATCH.indexed(index, 2));
        self.asm.alu(Alu::Add, Qword, distance, SCRATCH);
        self.asm.jump_indirect(distance);
    }
}
