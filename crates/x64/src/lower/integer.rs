//! 32-bit arithmetic, except division.

use minijs_turbo::graph::{MinusZero, NodeId, Operator};

use super::Lowering;
use super::division::{Division, Part};
use crate::asm::Size::Dword;
use crate::asm::{Alu, Cond, Extend, Gpr, Mem, Operand, RCX, SCRATCH, Shift, Unary};
use crate::emit::{Address, Emitter};
use crate::lir::{ExitTime, preg};

impl Lowering<'_> {
    pub(super) fn select_integer(&mut self, operator: Operator) {
        match operator {
            Operator::Int32Add => self.lower_add(),
            Operator::Int32Sub => self.lower_sub(),
            Operator::Int32Mul => self.lower_mul(),
            Operator::Int32And => self.lower_and(),
            Operator::Int32Or | Operator::Int32Xor => {
                self.lower_or(if operator == Operator::Int32Or { Alu::Or } else { Alu::Xor });
            }
            Operator::Int32Shl => self.lower_shift(Shift::Shl),
            Operator::Int32Sar => self.lower_shift(Shift::Sar),
            Operator::Int32Shr => self.lower_shift(Shift::Shr),
            Operator::Int32Clz => {
                let [value] = self.inputs();
                let operands = (self.readable(value), self.gpr_result());
                self.emit(operands, |asm, (value, result)| asm.leading_zeros(result, value));
            }
            Operator::Int32Div => self.lower_division(Division::Wrapping, Part::Quotient),
            Operator::Int32Mod => self.lower_division(Division::Wrapping, Part::Remainder),
            Operator::Uint32Div => self.lower_division(Division::Unsigned, Part::Quotient),
            Operator::Uint32Mod => self.lower_division(Division::Unsigned, Part::Remainder),
            Operator::CheckedInt32Div => self.lower_division(Division::Checked, Part::Quotient),
            Operator::CheckedInt32Mod => self.lower_division(Division::Checked, Part::Remainder),
            Operator::CheckedInt32Add => self.lower_checked_sum(Alu::Add, self.commute(self.inputs())),
            Operator::CheckedInt32Sub => self.lower_checked_sum(Alu::Sub, self.inputs()),
            Operator::CheckedInt32Mul(minus_zero) => self.lower_checked_mul(minus_zero),
            _ => unreachable!("{} has no place in a scheduled graph", operator.name()),
        }
    }

    fn in_place(&mut self, alu: Alu, [left, right]: [NodeId; 2]) {
        let operands = (self.result_replacing(left), self.readable(right));
        self.emit(operands, move |asm, (result, right)| match (alu, right) {
            (Alu::Xor, Operand::Imm(-1)) => asm.unary(Unary::Not, Dword, result),
            _ => asm.alu(alu, Dword, result, right),
        });
    }

    /// The operand and the constant of an operation that only the current node uses.
    fn sole_use_with_constant(&self, node: NodeId, operator: Operator) -> Option<(NodeId, i32)> {
        let is_local = self.use_counts[node] == 1 && self.cfg.block_of(node) == Some(self.block);
        let [value, constant] =
            (is_local && self.graph.operator(node) == operator).then(|| self.graph.operands(node))?;
        Some((value, self.int32_constant(constant)?))
    }

    fn scaled(&self, node: NodeId) -> Option<(NodeId, u8)> {
        let (value, count) = self.sole_use_with_constant(node, Operator::Int32Shl)?;
        (1..=3).contains(&count).then_some((value, count as u8))
    }

    fn lower_add(&mut self) {
        let [left, right] = self.commute(self.inputs());
        if self.can_fold_load(right) {
            return self.in_place(Alu::Add, [left, right]);
        }
        let sum = match (self.int32_constant(right), self.scaled(left), self.scaled(right)) {
            (Some(offset), ..) => Address { base: Some(self.gpr(left)), index: None, offset },
            (_, Some(index), _) => self.scaled_sum(right, index),
            (_, _, index) => self.scaled_sum(left, index.unwrap_or((right, 0))),
        };
        self.emit_sum(sum);
    }

    fn scaled_sum(&mut self, base: NodeId, (index, shift): (NodeId, u8)) -> Address {
        Address { base: Some(self.gpr(base)), index: Some((self.gpr(index), shift)), offset: 0 }
    }

    fn emit_sum(&mut self, sum: Address) {
        let result = self.gpr_result();
        self.emit((sum, result), |asm, (sum, result)| match sum {
            Mem { base, index: None, offset } if base == Some(result) => asm.alu(Alu::Add, Dword, result, offset),
            Mem { base, index: Some((other, 0)), offset: 0 } if base == Some(result) => {
                asm.alu(Alu::Add, Dword, result, other);
            }
            _ => asm.lea(Dword, result, sum),
        });
    }

    fn lower_sub(&mut self) {
        let [left, right] = self.inputs();
        if let Some(subtrahend) = self.int32_constant(right) {
            let sum = Address { base: Some(self.gpr(left)), index: None, offset: subtrahend.wrapping_neg() };
            self.emit_sum(sum);
        } else if self.constant(left) == Some(0) {
            let result = self.result_replacing(right);
            self.emit(result, |asm, result| asm.unary(Unary::Neg, Dword, result));
        } else {
            self.in_place(Alu::Sub, [left, right]);
        }
    }

    fn lower_mul(&mut self) {
        let [left, right] = self.commute(self.inputs());
        if let Some(factor) = self.int32_constant(right) {
            let operands = (self.gpr(left), self.gpr_result());
            return self.emit(operands, move |asm, (value, result)| multiply_by_constant(asm, result, value, factor));
        }
        let operands = (self.result_replacing(left), self.readable(right));
        self.emit(operands, |asm, (result, right)| asm.imul(Dword, result, result, right));
    }

    fn lower_and(&mut self) {
        let [left, right] = self.commute(self.inputs());
        match self.constant(right) {
            Some(0xFF) => self.emit_extend(Extend::Uint8, left),
            Some(0xFFFF) => self.emit_extend(Extend::Uint16, left),
            _ => self.in_place(Alu::And, [left, right]),
        }
    }

    fn emit_extend(&mut self, kind: Extend, value: NodeId) {
        let operands = (self.readable(value), self.gpr_result());
        self.emit(operands, move |asm, (value, result)| asm.extend(kind, result, value));
    }

    /// Knows the two shifts that make a rotation.
    fn lower_or(&mut self, alu: Alu) {
        let [first, second] = self.inputs();
        let rotation = |high, low| {
            let (value, count) = self.sole_use_with_constant(high, Operator::Int32Shl)?;
            let (same, rest) = self.sole_use_with_constant(low, Operator::Int32Shr)?;
            (same == value && (count & 31) + (rest & 31) == 32).then_some((value, count))
        };
        match rotation(first, second).or_else(|| rotation(second, first)) {
            Some((value, count)) => self.shift_by_constant(Shift::Rol, value, count),
            None => self.in_place(alu, self.commute([first, second])),
        }
    }

    fn shift_by_constant(&mut self, shift: Shift, value: NodeId, count: i32) {
        let result = self.result_replacing(value);
        self.emit(result, move |asm, result| asm.shift(shift, Dword, result, count as u32 & 31));
    }

    fn lower_shift(&mut self, shift: Shift) {
        let [value, count] = self.inputs();
        match (shift, self.int32_constant(count), self.sole_use_with_constant(value, Operator::Int32Shl)) {
            (_, Some(0), _) => self.alias(value),
            (Shift::Sar, Some(24), Some((narrow, 24))) => self.emit_extend(Extend::Int8, narrow),
            (Shift::Sar, Some(16), Some((narrow, 16))) => self.emit_extend(Extend::Int16, narrow),
            (_, Some(count), _) => self.shift_by_constant(shift, value, count),
            _ if self.features.bmi => {
                let operands = (self.readable(value), self.gpr(count), self.gpr_result());
                self.emit(operands, move |asm, (value, count, result)| asm.shift_by(shift, result, value, count));
            }
            _ => {
                self.fixed(count, preg(RCX));
                let operands = (self.anywhere(value), self.gpr_result());
                self.emit(operands, move |asm, (value, result)| {
                    asm.shift_by(shift, SCRATCH, value, RCX);
                    asm.mov(Dword, result, SCRATCH);
                });
            }
        }
    }

    /// Overwrites the left operand, and undoes that on the way to the exit, so that no copy is kept for the state.
    fn lower_checked_sum(&mut self, alu: Alu, [left, right]: [NodeId; 2]) {
        if self.values[left].is_none() || self.values[left] == self.values[right] {
            let operands = (self.anywhere(left), self.readable(right), self.gpr_result(), self.exit(ExitTime::Early));
            return self.emit(operands, move |asm, (left, right, result, exit)| {
                asm.mov(Dword, SCRATCH, left);
                asm.alu(alu, Dword, SCRATCH, right);
                asm.jump_if(Cond::OVERFLOW, exit);
                asm.mov(Dword, result, SCRATCH);
            });
        }
        let undone = ExitTime::Undone(self.value(left));
        let right = if self.folded_load_uses(right, left) { self.anywhere(right) } else { self.readable(right) };
        let operands = (self.result_replacing(left), right, self.exit(undone));
        self.emit(operands, move |asm, (result, right, exit)| {
            let undo = asm.out_of_line(move |asm| {
                asm.alu(if alu == Alu::Add { Alu::Sub } else { Alu::Add }, Dword, result, right);
                asm.jump(exit);
            });
            asm.alu(alu, Dword, result, right);
            asm.jump_if(Cond::OVERFLOW, undo);
        });
    }

    fn folded_load_uses(&self, load: NodeId, value: NodeId) -> bool {
        self.can_fold_load(load) && self.graph.inputs(load).any(|input| self.values[input] == self.values[value])
    }

    /// A product of 0 is -0 if a factor is negative.
    fn lower_checked_mul(&mut self, minus_zero: MinusZero) {
        let [left, right] = self.commute(self.inputs());
        let may_be_minus_zero = |zero, negative| self.range(zero).contains(0) && self.range(negative).min < 0;
        let checks_zero =
            minus_zero == MinusZero::Fails && (may_be_minus_zero(left, right) || may_be_minus_zero(right, left));
        if !checks_zero && self.constant(right).is_some() {
            let operands =
                (self.register_or_memory(left), self.anywhere(right), self.gpr_result(), self.exit(ExitTime::Late));
            return self.emit(operands, |asm, (left, right, result, exit)| {
                asm.imul(Dword, result, left, right);
                asm.jump_if(Cond::OVERFLOW, exit);
            });
        }
        let operands = (self.gpr(left), self.readable(right), self.gpr_result(), self.exit(ExitTime::Early));
        self.emit(operands, move |asm, (left, right, result, exit)| {
            asm.imul(Dword, SCRATCH, left, right);
            asm.jump_if(Cond::OVERFLOW, exit);
            if checks_zero {
                asm.cmp(Dword, SCRATCH, 0);
                asm.rarely(Cond::ZERO, move |asm| {
                    asm.mov(Dword, SCRATCH, left);
                    asm.alu(Alu::Or, Dword, SCRATCH, right);
                    asm.jump_if(Cond::SIGN, exit);
                    asm.mov(Dword, SCRATCH, 0);
                });
            }
            asm.mov(Dword, result, SCRATCH);
        });
    }
}

pub fn multiply_by_constant(asm: &mut Emitter, result: Gpr, value: Gpr, factor: i32) {
    match factor {
        2 | 3 | 5 | 9 => asm.lea(Dword, result, value.indexed(value, (factor - 1).ilog2() as u8)),
        _ if factor.count_ones() == 1 => {
            asm.mov(Dword, result, value);
            asm.shift(Shift::Shl, Dword, result, factor.trailing_zeros());
        }
        _ => asm.imul(Dword, result, value, factor),
    }
}
