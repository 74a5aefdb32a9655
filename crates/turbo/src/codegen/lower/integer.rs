//! 32-bit arithmetic, except division.

use minijs_machine::Type::{I8, I16, I32};
use minijs_machine::{Binary, Condition, Op, Register, Unary};

use super::Lowering;
use super::division::{Division, Part};
use crate::graph::{MinusZero, NodeId, Operator};

impl Lowering<'_> {
    pub(super) fn lower_integer(&mut self, operator: Operator) {
        match operator {
            Operator::Int32Add => self.lower_add(),
            Operator::CheckedInt32Add if self.is_overflow_out_of_bounds() => self.lower_add(),
            Operator::Int32Sub => self.lower_sub(),
            Operator::Int32Mul => self.lower_binary(Binary::Mul),
            Operator::Int32And => self.lower_and(),
            Operator::Int32Or => self.lower_or(Binary::Or),
            Operator::Int32Xor => self.lower_or(Binary::Xor),
            Operator::Int32Shl => self.lower_shift(Binary::ShiftLeft),
            Operator::Int32Sar => self.lower_shift(Binary::ShiftRightSigned),
            Operator::Int32Shr => self.lower_shift(Binary::ShiftRight),
            Operator::Int32Clz => self.lower_unary(Unary::LeadingZeros, I32),
            Operator::Int32Div => self.lower_division(Division::Wrapping, Part::Quotient),
            Operator::Int32Mod => self.lower_division(Division::Wrapping, Part::Remainder),
            Operator::Uint32Div => self.lower_division(Division::Unsigned, Part::Quotient),
            Operator::Uint32Mod => self.lower_division(Division::Unsigned, Part::Remainder),
            Operator::CheckedInt32Div => self.lower_division(Division::Checked, Part::Quotient),
            Operator::CheckedInt32Mod => self.lower_division(Division::Checked, Part::Remainder),
            Operator::CheckedInt32Add => self.lower_checked(Binary::Add, self.commute(self.inputs())),
            Operator::CheckedInt32Sub => self.lower_checked(Binary::Sub, self.inputs()),
            Operator::CheckedInt32Mul(minus_zero) => self.lower_checked_mul(minus_zero),
            _ => unreachable!("{} has no place in a scheduled graph", operator.name()),
        }
    }

    /// The operand and the constant of an operation that only the current node uses.
    fn sole_use_with_constant(&self, node: NodeId, operator: Operator) -> Option<(NodeId, i32)> {
        if self.graph.operator(node) != operator || !self.dies_here(node) {
            return None;
        }
        let [value, constant] = self.graph.operands(node);
        Some((value, self.int32_constant(constant)?))
    }

    /// Knows a shift that an address can do.
    fn lower_add(&mut self) {
        let [left, right] = self.inputs();
        for (base, shifted) in [(right, left), (left, right)] {
            if self.constant(base).is_none()
                && let Some((index, shift @ 1..=3)) = self.sole_use_with_constant(shifted, Operator::Int32Shl)
            {
                let address = self.register(base).at(0).indexed(self.register(index), shift as u8);
                let result = self.result();
                return self.ir.push(Op::AddressOf { ty: I32, result, address });
            }
        }
        self.lower_binary(Binary::Add);
    }

    fn lower_sub(&mut self) {
        let [left, right] = self.inputs();
        if self.constant(left) == Some(0) {
            self.define_by_unary(Unary::Negate, I32, right);
        } else {
            self.lower_binary(Binary::Sub);
        }
    }

    fn lower_and(&mut self) {
        let [left, right] = self.commute(self.inputs());
        match self.constant(right) {
            Some(0xFF) => self.define_by_unary(Unary::ZeroExtend, I8, left),
            Some(0xFFFF) => self.define_by_unary(Unary::ZeroExtend, I16, left),
            _ => self.lower_binary(Binary::And),
        }
    }

    /// Knows the two shifts that make a rotation.
    fn lower_or(&mut self, op: Binary) {
        let [first, second] = self.inputs();
        for (high, low) in [(first, second), (second, first)] {
            if let Some((value, count)) = self.sole_use_with_constant(high, Operator::Int32Shl)
                && let Some((same, rest)) = self.sole_use_with_constant(low, Operator::Int32Shr)
                && same == value
                && (count & 31) + (rest & 31) == 32
            {
                return self.define_by_binary(Binary::RotateLeft, value, count);
            }
        }
        self.lower_binary(op);
    }

    /// Knows the two shifts that make a sign extension.
    fn lower_shift(&mut self, op: Binary) {
        let [value, count] = self.inputs();
        match (op, self.int32_constant(count), self.sole_use_with_constant(value, Operator::Int32Shl)) {
            (_, Some(0), _) => self.alias(value),
            (Binary::ShiftRightSigned, Some(24), Some((narrow, 24))) => {
                self.define_by_unary(Unary::SignExtend, I8, narrow)
            }
            (Binary::ShiftRightSigned, Some(16), Some((narrow, 16))) => {
                self.define_by_unary(Unary::SignExtend, I16, narrow)
            }
            _ => self.lower_binary(op),
        }
    }

    fn lower_checked(&mut self, op: Binary, [left, right]: [NodeId; 2]) {
        let left = self.unshared_register(left);
        let otherwise = self.exit();
        let result = self.result();
        self.ir.push(Op::Checked { op, result, left, right: self.operand(right), otherwise });
    }

    /// A product of 0 is -0 if a factor is negative.
    fn lower_checked_mul(&mut self, minus_zero: MinusZero) {
        let [left, right] = self.commute(self.inputs());
        let may_be_minus_zero = |zero, negative| self.range(zero).contains(0) && self.range(negative).min < 0;
        if minus_zero != MinusZero::Fails || !(may_be_minus_zero(left, right) || may_be_minus_zero(right, left)) {
            return self.lower_checked(Binary::Mul, [left, right]);
        }
        let left = self.register(left);
        let right = self.operand(right);
        let exit = self.exit();
        let result = self.result();
        let product = Register::SCRATCH;
        self.ir.sequence(|ir| {
            ir.push(Op::Checked { op: Binary::Mul, result: product, left, right, otherwise: exit });
            ir.rarely(Condition::equal(I32, product, 0), |ir| {
                ir.binary(Binary::Or, I32, Register::SCRATCH, left, right);
                ir.jump_if(Condition::less(I32, Register::SCRATCH, 0), exit);
                ir.mov(I32, product, 0);
            });
            ir.mov(I32, result, product);
        });
    }
}
