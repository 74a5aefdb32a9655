//! From one type of lane to another.

use minijs_machine::Type::{F32, F64, I8, I16, I32, I64, V256};
use minijs_machine::{Half, Rounding, Sign, Vector, Widening};

use super::{EQUAL, FIRST, LESS_EQUAL, Lanes, SECOND};
use crate::asm::packed::*;
use crate::asm::{Operand, Size, Xmm};

/// A double this large has an integer's bits in its low bits.
const TWO_TO_52: u64 = ((1u64 << 52) as f64).to_bits();
const TWO_TO_31: u64 = ((1u32 << 31) as f32).to_bits() as u64;

pub fn widening_move(Widening { from, to, sign }: Widening) -> Packed {
    let (signed, unsigned) = match (from, to) {
        (I8, I16) => (PMOVSXBW, PMOVZXBW),
        (I8, I32) => (PMOVSXBD, PMOVZXBD),
        (I8, I64) => (PMOVSXBQ, PMOVZXBQ),
        (I16, I32) => (PMOVSXWD, PMOVZXWD),
        (I16, I64) => (PMOVSXWQ, PMOVZXWQ),
        (I32, I64) => (PMOVSXDQ, PMOVZXDQ),
        (F32, F64) => return CVTPS2PD,
        _ => unreachable!("{from} does not widen to {to}"),
    };
    if sign == Sign::Signed { signed } else { unsigned }
}

impl Lanes<'_> {
    /// The register whose low half has that half of the source: the source itself, or `spare`.
    fn lowered(&mut self, half: Half, spare: Xmm, source: Xmm) -> Xmm {
        match half {
            Half::Low => return source,
            Half::High if self.ty == V256 => self.asm.extract(VEXTRACTI128, Size::Dword, spare, source, 1),
            Half::High => self.pick_words(spare, source, 0b11_10_11_10),
        }
        spare
    }

    pub fn extend(&mut self, half: Half, sign: Sign, target: Xmm, source: Xmm) {
        let to = match self.lane {
            I8 => I16,
            I16 => I32,
            I32 => I64,
            _ => F64,
        };
        let source = self.lowered(half, target, source);
        self.asm.packed_unary(widening_move(Widening { from: self.lane, to, sign }), target, source);
    }

    pub fn narrow(&mut self, sign: Sign, target: Xmm, left: Xmm, right: Xmm) {
        let instruction = match (self.lane, sign) {
            (I16, Sign::Signed) => PACKSSWB,
            (I16, Sign::Unsigned) => PACKUSWB,
            (_, Sign::Signed) => PACKSSDW,
            (_, Sign::Unsigned) => PACKUSDW,
        };
        self.asm.packed(instruction, target, left, right);
        if self.ty == V256 {
            // The instruction works on each half by itself.
            self.asm.permute_quarters(target, 0b11_01_10_00);
        }
    }

    /// The instruction fills half a vector, and clears the rest.
    pub fn narrow_doubles(&mut self, instruction: Packed, target: Xmm, left: Xmm, right: Option<Operand>) {
        self.asm.packed_unary(instruction, target, left);
        let Some(right) = right else { return };
        self.asm.packed_unary(instruction, FIRST, right);
        if self.ty == V256 {
            self.asm.packed(VINSERTI128, target, target, FIRST);
            self.asm.immediate_byte(1);
        } else {
            self.asm.packed(PUNPCKLQDQ, target, target, FIRST);
        }
    }

    /// Both halves of a lane convert exactly, so only their sum is rounded.
    pub fn unsigned_to_single(&mut self, target: Xmm, source: Xmm) {
        self.with_constant(PAND, FIRST, source, I32, 0xFFFF);
        self.asm.packed_unary(CVTDQ2PS, FIRST, FIRST);
        self.asm.packed_shift(PSRLD, target, source, 16);
        self.asm.packed_unary(CVTDQ2PS, target, target);
        self.with_constant(MULPS, target, target, F32, 65536f32.to_bits().into());
        self.asm.packed(ADDPS, target, target, FIRST);
    }

    pub fn int_to_double(&mut self, half: Half, sign: Sign, target: Xmm, source: Xmm) {
        let source = self.lowered(half, target, source);
        if sign == Sign::Signed {
            return self.asm.packed_unary(CVTDQ2PD, target, source);
        }
        self.asm.packed_unary(PMOVZXDQ, target, source);
        self.with_constant(POR, target, target, F64, TWO_TO_52);
        self.with_constant(SUBPD, target, target, F64, TWO_TO_52);
    }

    /// The instructions give the least integer for all that does not fit. `min` and `max` give their second operand
    /// for a NaN.
    pub fn float_to_int(&mut self, sign: Sign, target: Xmm, source: Xmm) {
        match (self.lane, sign) {
            (F32, Sign::Signed) => {
                self.compare_floats(EQUAL, target, source, source);
                self.asm.packed(PAND, target, target, source);
                self.singles_to_int_capped(target);
            }
            (F32, Sign::Unsigned) => {
                // What lies above 2^31 is converted by itself, and added.
                self.with_constant(MAXPS, target, source, F32, 0);
                self.with_constant(SUBPS, SECOND, target, F32, TWO_TO_31);
                self.singles_to_int_capped(SECOND);
                self.with_constant(PMAXSD, SECOND, SECOND, I32, 0);
                self.asm.packed_unary(CVTTPS2DQ, target, target);
                self.asm.packed(PADDD, target, target, SECOND);
            }
            (_, Sign::Signed) => {
                self.compare_floats(EQUAL, FIRST, source, source);
                self.with_constant(PAND, FIRST, FIRST, F64, f64::from(i32::MAX).to_bits());
                self.asm.packed(MINPD, target, source, FIRST);
                self.asm.packed_unary(CVTTPD2DQ, target, target);
            }
            (_, Sign::Unsigned) => {
                self.with_constant(MAXPD, target, source, F64, 0);
                self.with_constant(MINPD, target, target, F64, f64::from(u32::MAX).to_bits());
                self.operation(Vector::Round(Rounding::TowardZero), target, [target; 3]);
                self.with_constant(ADDPD, target, target, F64, TWO_TO_52);
                let zeros = self.repeated(I8, 0);
                self.asm.packed(SHUFPS, target, target, zeros);
                self.asm.immediate_byte(0b10_00);
            }
        }
    }

    /// What is too large becomes the greatest integer.
    fn singles_to_int_capped(&mut self, floats: Xmm) {
        self.load_constant(FIRST, F32, TWO_TO_31);
        self.compare_floats(LESS_EQUAL, FIRST, FIRST, floats);
        self.asm.packed_unary(CVTTPS2DQ, floats, floats);
        self.asm.packed(PXOR, floats, floats, FIRST);
    }
}
