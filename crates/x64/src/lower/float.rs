//! Arithmetic on doubles.

use minijs_turbo::graph::{NodeId, Operator, Rounding};

use super::Lowering;
use super::division::reciprocal;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, FloatOp, Gpr, Label, Operand, RAX, RDX, SCRATCH, Shift, Unary, Xmm};
use crate::emit::Emitter;
use crate::lir::preg;
use crate::stubs;

const SIGN_BIT: u64 = 1 << 63;

impl Lowering<'_> {
    pub(super) fn select_float(&mut self, operator: Operator) {
        match operator {
            Operator::Float64Add => self.float_binary(FloatOp::Add),
            Operator::Float64Sub => self.float_binary(FloatOp::Sub),
            Operator::Float64Mul => self.float_binary(FloatOp::Mul),
            Operator::Float64Div => self.float_binary(FloatOp::Div),
            Operator::Float64Mod => self.float_remainder(),
            Operator::Float64Min => self.float_extreme(FloatOp::Min, FloatOp::Or),
            Operator::Float64Max => self.float_extreme(FloatOp::Max, FloatOp::And),
            Operator::Float64Negate => self.float_mask(FloatOp::Xor, SIGN_BIT),
            Operator::Float64Abs => self.float_mask(FloatOp::And, !SIGN_BIT),
            Operator::Float64Sqrt => self.float_unary(|asm, result, value| asm.sqrt(result, value)),
            Operator::Float64Round(mode) => self.float_unary(move |asm, result, value| asm.round(mode, result, value)),
            Operator::Float64RoundHalfUp => self.round_half_up(),
            Operator::Float64RoundToFloat32 => self.float_unary(|asm, result, value| {
                asm.narrow_float(result, value);
                asm.widen_float(result, result);
            }),
            _ => unreachable!("{} has no place in a scheduled graph", operator.name()),
        }
    }

    fn float_binary(&mut self, op: FloatOp) {
        let [left, right] = if op.commutes() { self.commute(self.inputs()) } else { self.inputs() };
        let operands = (self.xmm(left), self.readable(right), self.xmm_result());
        self.emit(operands, move |asm, (left, right, result)| asm.float(op, result, left, right));
    }

    fn float_unary(&mut self, assemble: impl Fn(&mut Emitter, Xmm, Xmm) + 'static) {
        let [value] = self.inputs();
        let operands = (self.xmm_result(), self.xmm(value));
        self.emit(operands, move |asm, (result, value)| assemble(asm, result, value));
    }

    fn float_mask(&mut self, op: FloatOp, mask: u64) {
        self.float_unary(move |asm, result, value| {
            asm.float_mov(FLOAT_SCRATCH, Operand::bits(mask));
            asm.float(op, result, value, FLOAT_SCRATCH);
        });
    }

    /// The instruction is right unless an operand is NaN or both are zeros, whose signs `of_equals` combines.
    fn float_extreme(&mut self, op: FloatOp, of_equals: FloatOp) {
        let [left, right] = self.inputs();
        let operands = (self.xmm(left), self.xmm(right), self.xmm_result());
        self.emit(operands, move |asm, (left, right, result)| {
            asm.fast_and_slow(
                |asm, equal_or_unordered| {
                    asm.float_cmp(left, right);
                    asm.jump_if(Cond::EQUAL, equal_or_unordered);
                    asm.float(op, result, left, right);
                },
                move |asm| {
                    asm.float(of_equals, result, left, right);
                    asm.rarely(Cond::UNORDERED, move |asm| asm.float_mov(result, f64::NAN));
                },
            );
        });
    }

    /// Rounds up, and takes 1 off if that went more than half too far. This keeps -0.
    fn round_half_up(&mut self) {
        let [value] = self.inputs();
        let operands = (self.lasting_xmm(value), self.temporary_xmm(), self.xmm_result());
        self.emit(operands, |asm, (value, excess, result)| {
            asm.round(Rounding::Up, result, value);
            asm.float(FloatOp::Sub, excess, result, 0.5);
            asm.float_mask_above(excess, value);
            asm.float_mov(FLOAT_SCRATCH, 1.0);
            asm.float(FloatOp::And, excess, excess, FLOAT_SCRATCH);
            asm.float(FloatOp::Sub, result, result, excess);
        });
    }

    /// Positive integers, as in random number generators and hashes, are divided as such.
    fn float_remainder(&mut self) {
        let [dividend, divisor] = self.inputs();
        let constant = self.positive_integer(divisor);
        let operands = (self.xmm(dividend), constant.is_none().then(|| self.xmm(divisor)), self.xmm_result());
        self.pending.clobbers = [RAX, RDX].map(preg).into_iter().collect();
        self.emit(operands, move |asm, (dividend, divisor, result)| {
            asm.fast_and_slow(
                |asm, other| {
                    float_to_positive_int(asm, RAX, dividend, other);
                    if let Some(divisor) = divisor {
                        float_to_positive_int(asm, SCRATCH, divisor, other);
                        asm.mov(Dword, RDX, 0);
                        asm.unary(Unary::Div, Qword, SCRATCH);
                    }
                    let remainder = constant.map_or(RDX, |constant| wide_remainder_by_constant(asm, constant));
                    asm.int_to_float(Qword, result, remainder);
                },
                move |asm| {
                    let divisor = divisor.map(Operand::from).or(constant.map(|constant| (constant as f64).into()));
                    asm.call_preserving(stubs::remainder as _, &[], &[dividend.into(), divisor.expect("it is either")]);
                    asm.float_mov(result, FLOAT_SCRATCH);
                },
            );
        });
    }

    fn positive_integer(&self, node: NodeId) -> Option<u64> {
        let value = f64::from_bits(self.constant(node)? as u64);
        (value.fract() == 0.0 && (1.0..=(1u64 << 62) as f64).contains(&value)).then_some(value as u64)
    }
}

fn float_to_positive_int(asm: &mut Emitter, target: Gpr, value: Xmm, other: Label) {
    asm.float_to_exact_int(Qword, target, value, other);
    asm.cmp(Qword, target, 0);
    asm.jump_if(Cond::LESS_EQUAL, other);
}

/// Divides the 63 bits in `rax`, and says where the remainder is.
fn wide_remainder_by_constant(asm: &mut Emitter, divisor: u64) -> Gpr {
    if divisor.is_power_of_two() {
        asm.alu(Alu::And, Qword, RAX, Operand::bits(divisor - 1));
        return RAX;
    }
    let (log, factor) = reciprocal(divisor, 63);
    asm.mov(Qword, SCRATCH, RAX);
    asm.unary(Unary::Mul, Qword, Operand::bits(factor as u64));
    asm.shift(Shift::Shr, Qword, RDX, log - 1);
    asm.imul(Qword, RDX, RDX, Operand::bits(divisor));
    asm.alu(Alu::Sub, Qword, SCRATCH, RDX);
    SCRATCH
}
