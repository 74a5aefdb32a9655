//! Arithmetic on floats, and their checked conversions to integers.

use minijs_machine::{self as ir, Binary, Target, reciprocal};

use super::Emitter;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, FloatOp, Gpr, Label, Operand, RAX, RDX, SCRATCH, Shift, Size, Unary, Xmm};
use crate::stubs;

impl Emitter<'_> {
    /// The register that holds a float, which is `spare` if it was in none.
    pub(super) fn in_xmm(&mut self, precision: Size, value: Operand, spare: Xmm) -> Xmm {
        match value {
            Operand::Xmm(register) => return register,
            Operand::Mem(address) if precision == Dword => self.asm.float32_load(spare, address),
            _ => self.asm.float_mov(spare, value),
        }
        spare
    }

    pub(super) fn float_unary(&mut self, op: ir::Unary, precision: Size, result: Xmm, source: Operand) {
        let source = self.in_xmm(precision, source, result);
        let sign_bit: u64 = if precision == Qword { 1 << 63 } else { 1 << 31 };
        match op {
            ir::Unary::Negate => self.float_bitwise(FloatOp::Xor, result, source, Operand::bits(sign_bit)),
            ir::Unary::Abs => self.float_bitwise(FloatOp::And, result, source, Operand::bits(!sign_bit)),
            ir::Unary::Sqrt => self.asm.sqrt(precision, result, source),
            ir::Unary::Round(mode) => self.asm.round(mode, precision, result, source),
            ir::Unary::Narrow => self.asm.narrow_float(result, source),
            _ => unreachable!("{op:?} is not from a float to a float"),
        }
    }

    pub(super) fn float_binary(&mut self, op: Binary, precision: Size, result: Xmm, left: Xmm, right: Operand) {
        match (op, right) {
            (Binary::Add, _) => self.asm.float(FloatOp::Add, precision, result, left, right),
            (Binary::Sub, _) => self.asm.float(FloatOp::Sub, precision, result, left, right),
            (Binary::Mul, _) => self.asm.float(FloatOp::Mul, precision, result, left, right),
            (Binary::Div, _) => self.asm.float(FloatOp::Div, precision, result, left, right),
            (Binary::And, _) => self.float_bitwise(FloatOp::And, result, left, right),
            (Binary::Rem, _) => self.float_remainder(result, left, right),
            (Binary::Min, Operand::Xmm(right)) => self.float_extreme(FloatOp::Min, precision, result, left, right),
            (Binary::Max, Operand::Xmm(right)) => self.float_extreme(FloatOp::Max, precision, result, left, right),
            (Binary::LessMask, Operand::Xmm(right)) => self.asm.float_less_mask(result, left, right),
            _ => unreachable!("{op:?} does not take these floats"),
        }
    }

    fn float_bitwise(&mut self, op: FloatOp, result: Xmm, left: Xmm, right: Operand) {
        let right = self.in_xmm(Qword, right, FLOAT_SCRATCH);
        self.asm.float(op, Qword, result, left, right);
    }

    /// The instruction is right unless an operand is NaN or both are zeros, whose signs have to be combined.
    fn float_extreme(&mut self, op: FloatOp, precision: Size, result: Xmm, left: Xmm, right: Xmm) {
        let fast = |emitter: &mut Self, equal_or_unordered| {
            emitter.asm.float_cmp(precision, left, right);
            emitter.asm.jump_if(Cond::EQUAL, equal_or_unordered);
            emitter.asm.float(op, precision, result, left, right);
        };
        self.fast_and_slow(fast, move |emitter| {
            let ordered = emitter.asm.label();
            let of_equals = if op == FloatOp::Min { FloatOp::Or } else { FloatOp::And };
            emitter.asm.float(of_equals, precision, result, left, right);
            emitter.asm.jump_if(!Cond::UNORDERED, ordered);
            let nan = if precision == Qword { f64::NAN.to_bits() } else { f32::NAN.to_bits().into() };
            emitter.asm.float_mov(result, Operand::bits(nan));
            emitter.asm.bind(ordered);
        });
    }

    /// Positive integers, as in random number generators and hashes, are divided as such, in `rax` and `rdx`.
    fn float_remainder(&mut self, result: Xmm, dividend: Xmm, divisor: Operand) {
        let in_general = move |emitter: &mut Self| {
            emitter.move_word(emitter.backend.stubs.argument_place(ir::Type::F64, 0).into(), dividend.into());
            emitter.move_word(emitter.backend.stubs.argument_place(ir::Type::F64, 1).into(), divisor);
            emitter.call_through_stub(stubs::float_remainder as *const () as u64);
            emitter.asm.float_mov(result, FLOAT_SCRATCH);
        };
        match divisor {
            Operand::Xmm(divisor) => {
                let fast = |emitter: &mut Self, other| {
                    emitter.float_to_positive_int(RAX, dividend, other);
                    emitter.float_to_positive_int(SCRATCH, divisor, other);
                    emitter.asm.mov(Dword, RDX, 0);
                    emitter.asm.unary(Unary::Div, Qword, SCRATCH);
                    emitter.asm.int_to_float(Qword, result, RDX);
                };
                self.fast_and_slow(fast, in_general);
            }
            Operand::Imm(bits) if let Some(divisor) = positive_integer(f64::from_bits(bits as u64)) => {
                let fast = |emitter: &mut Self, other| {
                    emitter.float_to_positive_int(RAX, dividend, other);
                    let remainder = emitter.wide_remainder_by_constant(divisor);
                    emitter.asm.int_to_float(Qword, result, remainder);
                };
                self.fast_and_slow(fast, in_general);
            }
            _ => in_general(self),
        }
    }

    fn float_to_positive_int(&mut self, target: Gpr, value: Xmm, other: Label) {
        self.float_to_exact_int(Qword, target, value, other);
        self.asm.cmp(Qword, target, 0);
        self.asm.jump_if(Cond::LESS_EQUAL, other);
    }

    /// Divides the 63 bits in `rax`, and says where the remainder is.
    fn wide_remainder_by_constant(&mut self, divisor: u64) -> Gpr {
        if divisor.is_power_of_two() {
            self.asm.alu(Alu::And, Qword, RAX, Operand::bits(divisor - 1));
            return RAX;
        }
        let (log, factor) = reciprocal(divisor, 63);
        self.asm.mov(Qword, SCRATCH, RAX);
        self.asm.unary(Unary::Mul, Qword, Operand::bits(factor as u64));
        self.asm.shift(Shift::Shr, Qword, RDX, log - 1);
        self.asm.imul(Qword, RDX, RDX, Operand::bits(divisor));
        self.asm.alu(Alu::Sub, Qword, SCRATCH, RDX);
        SCRATCH
    }

    /// Converts a double to the integer of this size that equals it, or jumps. -0 becomes 0.
    fn float_to_exact_int(&mut self, size: Size, target: Gpr, value: Xmm, inexact: Label) {
        self.asm.float_to_int(size, target, value);
        self.asm.int_to_float(size, FLOAT_SCRATCH, target);
        self.asm.float_cmp(Qword, value, FLOAT_SCRATCH);
        self.asm.jump_if(Cond::NOT_EQUAL, inexact);
        self.asm.jump_if(Cond::UNORDERED, inexact);
    }

    pub(super) fn exact_int32(&mut self, result: Gpr, source: Operand, takes_minus_zero: bool, otherwise: Target) {
        let inexact = self.label_of(otherwise);
        let Operand::Xmm(value) = source else {
            let stub = if takes_minus_zero { stubs::int32_or_minus_zero } else { stubs::exact_int32 };
            self.asm.mov(Qword, SCRATCH, source);
            self.asm.call(Operand::bits(stubs::address(stub)));
            self.asm.jump_if(Cond::NOT_ZERO, inexact);
            return self.asm.mov(Dword, result, SCRATCH);
        };
        self.float_to_exact_int(Dword, result, value, inexact);
        if !takes_minus_zero {
            let fast = |emitter: &mut Self, zero| {
                emitter.asm.cmp(Dword, result, 0);
                emitter.asm.jump_if(Cond::ZERO, zero);
            };
            // The bits of 0 are also the right result.
            self.fast_and_slow(fast, move |emitter| {
                emitter.asm.float_bits(Qword, result, value);
                emitter.asm.cmp(Qword, result, 0);
                emitter.asm.jump_if(Cond::NOT_ZERO, inexact);
            });
        }
    }

    pub(super) fn truncate(&mut self, result: Gpr, value: Xmm, otherwise: Target) {
        let too_large = self.label_of(otherwise);
        self.asm.float_to_int(Qword, result, value);
        // Only the least integer, which stands for all that do not fit, overflows here.
        self.asm.cmp(Qword, result, 1);
        self.asm.jump_if(Cond::OVERFLOW, too_large);
    }
}

fn positive_integer(value: f64) -> Option<u64> {
    let is_positive_integer = value.fract() == 0.0 && (1.0..=(1u64 << 62) as f64).contains(&value);
    if is_positive_integer { Some(value as u64) } else { None }
}
