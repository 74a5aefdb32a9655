//! Arithmetic on doubles.

use minijs_machine::Type::{F32, F64};
use minijs_machine::{Binary, Unary};

use super::Lowering;
use crate::graph::{Operator, Rounding};
use crate::reducers::exact_reciprocal;

impl Lowering<'_> {
    pub(super) fn lower_float(&mut self, operator: Operator) {
        match operator {
            Operator::Float64Add => self.lower_binary(Binary::Add),
            Operator::Float64Sub => self.lower_binary(Binary::Sub),
            Operator::Float64Mul => self.lower_binary(Binary::Mul),
            Operator::Float64Div => self.lower_quotient(),
            Operator::Float64Mod => self.lower_binary(Binary::Rem),
            Operator::Float64Min => self.lower_extreme(Binary::Min),
            Operator::Float64Max => self.lower_extreme(Binary::Max),
            Operator::Float64Negate => self.lower_unary(Unary::Negate, F64),
            Operator::Float64Abs => self.lower_unary(Unary::Abs, F64),
            Operator::Float64Sqrt => self.lower_unary(Unary::Sqrt, F64),
            Operator::Float64Round(mode) => self.lower_unary(Unary::Round(mode), F64),
            Operator::Float64RoundHalfUp => self.round_half_up(),
            Operator::Float64RoundToFloat32 => self.round_to_float32(),
            _ => unreachable!("{} has no place in a scheduled graph", operator.name()),
        }
    }

    fn lower_quotient(&mut self) {
        let [left, right] = self.inputs();
        match self.graph.as_number(right).and_then(exact_reciprocal) {
            Some(reciprocal) => self.define_by_binary(Binary::Mul, left, reciprocal),
            None => self.lower_binary(Binary::Div),
        }
    }

    fn lower_extreme(&mut self, op: Binary) {
        let [left, right] = self.inputs();
        let right = self.register(right);
        self.define_by_binary(op, left, right);
    }

    /// Rounds up, and takes 1 off if that went more than half too far. This keeps -0.
    fn round_half_up(&mut self) {
        let [value] = self.inputs();
        let value = self.register(value);
        let [ceiling, halfway, is_too_far, excess] = [(); 4].map(|()| self.ir.register(F64));
        let result = self.result();
        self.ir.unary(Unary::Round(Rounding::Up), F64, ceiling, value);
        self.ir.binary(Binary::Sub, F64, halfway, ceiling, 0.5);
        self.ir.binary(Binary::LessMask, F64, is_too_far, value, halfway);
        self.ir.binary(Binary::And, F64, excess, is_too_far, 1.0);
        self.ir.binary(Binary::Sub, F64, result, ceiling, excess);
    }

    fn round_to_float32(&mut self) {
        let [value] = self.inputs();
        let value = self.register(value);
        let narrow = self.ir.register(F32);
        let result = self.result();
        self.ir.unary(Unary::Narrow, F64, narrow, value);
        self.ir.unary(Unary::Widen, F32, result, narrow);
    }
}
