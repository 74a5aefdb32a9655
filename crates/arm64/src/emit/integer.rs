//! Arithmetic on integers.

use dynasmrt::DynasmApi;
use minijs_machine::Type::{I8, I16, I32, I64};
use minijs_machine::{self as ir, Binary, Division, Register, Target, Type, Unary};

use super::Emitter;
use crate::asm::{Cond, Operand, arithmetic_immediate, is_logical_immediate};
use crate::registers::{FLOAT_TEMPORARY, SPARE, STACK, TEMPORARY};
use crate::select::is_checked_in_place;

impl Emitter<'_> {
    pub(super) fn integer_unary(&mut self, op: Unary, ty: Type, result: u8, source: Operand) {
        let asm = &mut self.asm;
        match (op, source) {
            (Unary::ZeroExtend, Operand::Mem(address)) => return asm.load(ty, false, result, address),
            (Unary::SignExtend, Operand::Mem(address)) if ty != I32 => return asm.load(ty, true, result, address),
            _ => {}
        }
        let (source, is_wide) = (asm.in_general(ty, source, TEMPORARY), ty == I64);
        match (op, ty) {
            (Unary::Negate, _) => sized!(asm, is_wide; neg result, source),
            (Unary::LeadingZeros, _) => sized!(asm, is_wide; clz result, source),
            (Unary::TrailingZeros, _) => {
                sized!(asm, is_wide; rbit result, source);
                sized!(asm, is_wide; clz result, result);
            }
            (Unary::CountOnes, _) => {
                self.integer_unary(Unary::Reinterpret, ty, FLOAT_TEMPORARY, Operand::General(source));
                emit!(self.asm
                    ; cnt V(FLOAT_TEMPORARY).B8, V(FLOAT_TEMPORARY).B8
                    ; addv B(FLOAT_TEMPORARY), V(FLOAT_TEMPORARY).B8
                    ; fmov W(result), S(FLOAT_TEMPORARY)
                );
            }
            (Unary::ZeroExtend, I8) => emit!(asm; uxtb W(result), W(source)),
            (Unary::ZeroExtend, I16) => emit!(asm; uxth W(result), W(source)),
            (Unary::ZeroExtend, _) => emit!(asm; mov W(result), W(source)),
            (Unary::SignExtend, I8) => emit!(asm; sxtb W(result), W(source)),
            (Unary::SignExtend, I16) => emit!(asm; sxth W(result), W(source)),
            (Unary::SignExtend, _) => emit!(asm; sxtw X(result), W(source)),
            (Unary::IntToFloat, I64) => emit!(asm; scvtf D(result), X(source)),
            (Unary::IntToFloat, _) => emit!(asm; scvtf D(result), W(source)),
            (Unary::IntToSingle, I64) => emit!(asm; scvtf S(result), X(source)),
            (Unary::IntToSingle, _) => emit!(asm; scvtf S(result), W(source)),
            (Unary::Reinterpret, I64) => emit!(asm; fmov D(result), X(source)),
            (Unary::Reinterpret, _) => emit!(asm; fmov S(result), W(source)),
            _ => unreachable!("{op:?} takes no integer"),
        }
    }

    pub(super) fn integer_binary(&mut self, op: Binary, ty: Type, result: u8, left: Operand, right: Operand) {
        let (left, is_wide) = (self.asm.in_general(ty, left, SPARE), ty == I64);
        if let Operand::Imm(bits) = right
            && self.with_immediate(op, is_wide, result, left, bits)
        {
            return;
        }
        let asm = &mut self.asm;
        let right = asm.in_general(ty, right, TEMPORARY);
        match op {
            Binary::Add => sized!(asm, is_wide; add result, left, right),
            Binary::Sub => sized!(asm, is_wide; sub result, left, right),
            Binary::Mul => sized!(asm, is_wide; mul result, left, right),
            Binary::And => sized!(asm, is_wide; and result, left, right),
            Binary::Or => sized!(asm, is_wide; orr result, left, right),
            Binary::Xor => sized!(asm, is_wide; eor result, left, right),
            Binary::ShiftLeft => sized!(asm, is_wide; lslv result, left, right),
            Binary::ShiftRight => sized!(asm, is_wide; lsrv result, left, right),
            Binary::ShiftRightSigned => sized!(asm, is_wide; asrv result, left, right),
            Binary::RotateLeft => {
                sized!(asm, is_wide; neg TEMPORARY, right);
                sized!(asm, is_wide; rorv result, left, TEMPORARY);
            }
            _ => unreachable!("{op:?} takes no integers"),
        }
    }

    /// Says whether there is an instruction for it.
    fn with_immediate(&mut self, op: Binary, is_wide: bool, result: u8, left: u8, bits: i64) -> bool {
        let asm = &mut self.asm;
        let count_mask = if is_wide { 63 } else { 31 };
        let count = bits as u32 & count_mask;
        let is_logical = is_logical_immediate(is_wide, bits);
        macro_rules! logical {
            ($name:ident) => {
                if is_wide { emit!(asm; $name XSP(result), X(left), bits as u64) } else { emit!(asm; $name WSP(result), W(left), bits as u32) }
            };
        }
        match op {
            Binary::Add => asm.add_immediate(is_wide, result, left, bits),
            Binary::Sub => asm.add_immediate(is_wide, result, left, bits.wrapping_neg()),
            Binary::Mul if bits > 0 && bits.count_ones() == 1 => sized!(asm, is_wide; lsl result, left; bits.ilog2()),
            Binary::Mul if bits > 2 && (bits - 1).count_ones() == 1 => {
                sized!(asm, is_wide; add result, left, left; lsl bits.ilog2())
            }
            Binary::Xor if bits == -1 => sized!(asm, is_wide; mvn result, left),
            Binary::And if is_logical => logical!(and),
            Binary::Or if is_logical => logical!(orr),
            Binary::Xor if is_logical => logical!(eor),
            Binary::ShiftLeft => sized!(asm, is_wide; lsl result, left; count),
            Binary::ShiftRight => sized!(asm, is_wide; lsr result, left; count),
            Binary::ShiftRightSigned => sized!(asm, is_wide; asr result, left; count),
            Binary::RotateLeft => sized!(asm, is_wide; ror result, left; count.wrapping_neg() & count_mask),
            _ => return false,
        }
        true
    }

    /// An addition or a subtraction that sets the flags. For a target of 31, it does only that.
    pub(super) fn setting_flags(&mut self, op: Binary, ty: Type, result: u8, left: u8, right: Operand) {
        let (asm, is_wide) = (&mut self.asm, ty == I64);
        if let Operand::Imm(bits) = right
            && let Some((value, is_shifted)) = arithmetic_immediate(bits.unsigned_abs())
        {
            let shift = if is_shifted { 12 } else { 0 };
            return match (is_wide, (op == Binary::Add) == (bits >= 0)) {
                (true, true) => emit!(asm; adds X(result), XSP(left), value, lsl shift),
                (true, false) => emit!(asm; subs X(result), XSP(left), value, lsl shift),
                (false, true) => emit!(asm; adds W(result), WSP(left), value, lsl shift),
                (false, false) => emit!(asm; subs W(result), WSP(left), value, lsl shift),
            };
        }
        let right = asm.in_general(ty, right, TEMPORARY);
        match op {
            Binary::Add => sized!(asm, is_wide; adds result, left, right),
            _ if left == STACK => emit!(asm; subs X(result), XSP(left), X(right), uxtx 0),
            _ => sized!(asm, is_wide; subs result, left, right),
        }
    }

    pub(super) fn checked(
        &mut self,
        op: Binary,
        result: Register,
        left: Register,
        right: &ir::Operand,
        otherwise: Target,
    ) {
        let function = self.plan.function;
        let is_alone = self.current.is_some_and(|index| function.ops(&function.instructions[index]).len() == 1);
        let is_in_place = is_alone && is_checked_in_place(op, left, right);
        let (result, left, right) = (self.number(result), self.number(left), self.operand(I32, right));
        let on_overflow = self.label_of(otherwise);
        if is_in_place {
            let undo = self.out_of_line(move |emitter| {
                let opposite = if op == Binary::Add { Binary::Sub } else { Binary::Add };
                emitter.integer_binary(opposite, I32, result, Operand::General(result), right);
                emitter.asm.jump(on_overflow);
            });
            self.setting_flags(op, I32, result, left, right);
            return self.asm.jump_if(Cond::OVERFLOW, undo);
        }
        if op == Binary::Mul {
            let right = self.asm.in_general(I32, right, TEMPORARY);
            emit!(self.asm; smull X(TEMPORARY), W(left), W(right); cmp XSP(TEMPORARY), W(TEMPORARY), sxtw 0);
            self.asm.jump_if(Cond::NOT_EQUAL, on_overflow);
        } else {
            self.setting_flags(op, I32, TEMPORARY, left, right);
            self.asm.jump_if(Cond::OVERFLOW, on_overflow);
        }
        emit!(self.asm; mov W(result), W(TEMPORARY));
    }

    /// The instructions never fault, and give a quotient of 0 for a divisor of 0.
    pub(super) fn divide(&mut self, division: Division, is_wide: bool, [result, dividend, divisor]: [u8; 3]) {
        let asm = &mut self.asm;
        let quotient = if division.gives_remainder { TEMPORARY } else { result };
        match division.is_signed {
            true => sized!(asm, is_wide; sdiv quotient, dividend, divisor),
            false => sized!(asm, is_wide; udiv quotient, dividend, divisor),
        }
        if !division.gives_remainder {
            return;
        }
        if division.has_positive_divisor {
            return sized!(asm, is_wide; msub result, quotient, divisor, dividend);
        }
        sized!(asm, is_wide; msub TEMPORARY, quotient, divisor, dividend);
        sized!(asm, is_wide; tst divisor, divisor);
        asm.select(Cond::EQUAL, is_wide, result, divisor, TEMPORARY);
    }
}
