//! Arithmetic on floats, and their checked conversions to integers.

use dynasmrt::DynasmApi;
use minijs_machine::Type::{F64, I64};
use minijs_machine::{Binary, Rounding, Target, Type, Unary};

use super::Emitter;
use crate::asm::{Cond, Label, Operand};
use crate::registers::{FLOAT_SCRATCH, FLOAT_SPARE, FLOAT_TEMPORARY, SCRATCH, SPARE, TEMPORARY};
use crate::stubs;

impl Emitter<'_> {
    pub(super) fn float_unary(&mut self, op: Unary, ty: Type, result: u8, source: Operand) {
        let (asm, is_double) = (&mut self.asm, ty == F64);
        let source = asm.in_float(ty, source, FLOAT_TEMPORARY);
        match op {
            Unary::Negate => precise!(asm, is_double; fneg result, source),
            Unary::Abs => precise!(asm, is_double; fabs result, source),
            Unary::Sqrt => precise!(asm, is_double; fsqrt result, source),
            Unary::Round(Rounding::Down) => precise!(asm, is_double; frintm result, source),
            Unary::Round(Rounding::Up) => precise!(asm, is_double; frintp result, source),
            Unary::Round(Rounding::TowardZero) => precise!(asm, is_double; frintz result, source),
            Unary::Round(Rounding::TiesToEven) => precise!(asm, is_double; frintn result, source),
            Unary::FloatToInt(integer) => sized!(asm, integer == I64; fcvtzs result; D(source)),
            Unary::Reinterpret if is_double => emit!(asm; fmov X(result), D(source)),
            Unary::Reinterpret => emit!(asm; fmov W(result), S(source)),
            Unary::Widen => emit!(asm; fcvt D(result), S(source)),
            Unary::Narrow => emit!(asm; fcvt S(result), D(source)),
            _ => unreachable!("{op:?} takes no float"),
        }
    }

    pub(super) fn float_binary(&mut self, op: Binary, ty: Type, result: u8, left: u8, right: Operand) {
        let (asm, is_double) = (&mut self.asm, ty == F64);
        let right = asm.in_float(ty, right, FLOAT_SPARE);
        match op {
            Binary::Add => precise!(asm, is_double; fadd result, left, right),
            Binary::Sub => precise!(asm, is_double; fsub result, left, right),
            Binary::Mul => precise!(asm, is_double; fmul result, left, right),
            Binary::Div => precise!(asm, is_double; fdiv result, left, right),
            Binary::Min => precise!(asm, is_double; fmin result, left, right),
            Binary::Max => precise!(asm, is_double; fmax result, left, right),
            Binary::And => emit!(asm; and V(result).B8, V(left).B8, V(right).B8),
            Binary::LessMask => emit!(asm; fcmgt D(result), D(right), D(left)),
            Binary::Rem => self.float_remainder(result, left, right),
            _ => unreachable!("{op:?} takes no floats"),
        }
    }

    /// Positive integers, as in random number generators and hashes, are divided as such.
    fn float_remainder(&mut self, result: u8, dividend: u8, divisor: u8) {
        let done = self.asm.label();
        let in_general = self.out_of_line(move |emitter| {
            for (index, operand) in (stubs::WORD_ARGUMENTS..).zip([dividend, divisor]) {
                emitter.asm.store(F64, emitter.argument_place(index), Operand::Float(operand));
            }
            emitter.call_through_stub(stubs::float_remainder as *const () as u64);
            emitter.asm.float_mov(F64, result, Operand::Float(FLOAT_SCRATCH));
            emitter.asm.jump(done);
        });
        self.float_to_positive_int(SCRATCH, dividend, in_general);
        self.float_to_positive_int(SPARE, divisor, in_general);
        emit!(self.asm
            ; udiv X(TEMPORARY), X(SCRATCH), X(SPARE)
            ; msub X(TEMPORARY), X(TEMPORARY), X(SPARE), X(SCRATCH)
            ; ucvtf D(result), X(TEMPORARY)
        );
        self.asm.bind(done);
    }

    /// The conversion saturates, and 2^64 would seem to survive it. So the result is read with a sign.
    fn float_to_positive_int(&mut self, target: u8, value: u8, otherwise: Label) {
        emit!(self.asm
            ; fcvtzu X(target), D(value)
            ; ucvtf D(FLOAT_TEMPORARY), X(target)
            ; fcmp D(value), D(FLOAT_TEMPORARY)
            ; ccmp X(target), 0, 0b0100, eq
        );
        self.asm.jump_if(Cond::LESS_EQUAL, otherwise);
    }

    pub(super) fn exact_int32(&mut self, result: u8, source: Operand, takes_minus_zero: bool, otherwise: Target) {
        let inexact = self.label_of(otherwise);
        let value = self.asm.in_float(F64, source, FLOAT_SPARE);
        emit!(self.asm; fcvtzs W(result), D(value); scvtf D(FLOAT_TEMPORARY), W(result); fcmp D(value), D(FLOAT_TEMPORARY));
        self.asm.jump_if(Cond::NOT_EQUAL, inexact);
        if takes_minus_zero {
            return;
        }
        let done = self.asm.label();
        let zero = self.out_of_line(move |emitter| {
            emit!(emitter.asm; fmov X(TEMPORARY), D(value));
            emitter.asm.jump_on_zero(true, TEMPORARY, false, inexact);
            emitter.asm.jump(done);
        });
        self.asm.jump_on_zero(false, result, true, zero);
        self.asm.bind(done);
    }

    pub(super) fn truncate(&mut self, result: u8, value: u8, otherwise: Target) {
        let too_large = self.label_of(otherwise);
        // Only the least and the greatest integer, which stand for all that do not fit, overflow here.
        emit!(self.asm; fcvtzs X(result), D(value); cmp XSP(result), 1; ccmn X(result), 1, 0b0001, vc);
        self.asm.jump_if(Cond::OVERFLOW, too_large);
    }
}
