//! Arithmetic on lanes for which the processor has no instruction.

use minijs_machine::Type::{F32, I8, I16, I32, I64};
use minijs_machine::{Half, Sign, Vector};

use super::{FIRST, Lanes, SECOND, THIRD, UNORDERED, by_lane};
use crate::asm::packed::*;
use crate::asm::{Operand, Xmm};

impl Lanes<'_> {
    pub fn negate(&mut self, target: Xmm, source: Xmm) {
        if self.lane.is_float() {
            return self.with_constant(PXOR, target, source, self.lane, self.top_bit());
        }
        self.asm.packed(PXOR, target, target, target);
        self.operation(Vector::Sub, target, [target, source, source]);
    }

    /// Of floats or `I64`.
    pub fn abs(&mut self, target: Xmm, source: Xmm) {
        if self.lane.is_float() {
            return self.with_constant(PAND, target, source, self.lane, self.top_bit() - 1);
        }
        self.pick_words(FIRST, source, 0b11_11_01_01);
        self.asm.packed_shift(PSRAD, FIRST, FIRST, 31);
        self.asm.packed(PXOR, target, source, FIRST);
        self.asm.packed(PSUBQ, target, target, FIRST);
    }

    /// Long multiplication, with digits of 32 bits.
    pub fn multiply_quadwords(&mut self, target: Xmm, left: Xmm, right: Xmm) {
        for (product, high, low) in [(FIRST, left, right), (target, right, left)] {
            self.asm.packed_shift(PSRLQ, product, high, 32);
            self.asm.packed(PMULUDQ, product, product, low);
        }
        self.asm.packed(PADDQ, FIRST, FIRST, target);
        self.asm.packed_shift(PSLLQ, FIRST, FIRST, 32);
        self.asm.packed(PMULUDQ, target, left, right);
        self.asm.packed(PADDQ, target, target, FIRST);
    }

    /// The instruction gives its second operand for two zeros, so it is done both ways, and `of_zeros` picks the sign.
    pub fn float_extreme(&mut self, instruction: Packed, of_zeros: Packed, target: Xmm, left: Xmm, right: Xmm) {
        self.asm.packed(instruction, FIRST, left, right);
        self.asm.packed(instruction, SECOND, right, left);
        self.asm.packed(of_zeros, SECOND, SECOND, FIRST);
        self.compare_floats(UNORDERED, FIRST, left, right);
        self.asm.packed(PANDN, target, FIRST, SECOND);
        let nan = if self.lane == F32 { f32::NAN.to_bits().into() } else { f64::NAN.to_bits() };
        self.with_constant(PAND, FIRST, FIRST, self.lane, nan);
        self.asm.packed(POR, target, target, FIRST);
    }

    /// The instruction wraps for -1 times -1.
    pub fn multiply_fractions(&mut self, target: Xmm, left: Xmm, right: Xmm) {
        self.asm.packed(PMULHRSW, target, left, right);
        self.with_constant(PCMPEQW, FIRST, target, I16, 0x8000);
        self.asm.packed(PXOR, target, target, FIRST);
    }

    /// Each half of a byte is looked up in a table.
    pub fn count_ones(&mut self, target: Xmm, source: Xmm) {
        let table = u128::from_le_bytes(std::array::from_fn(|nibble| nibble.count_ones() as u8));
        let table = self.asm.vector_constant(table);
        self.asm.packed_mov(SECOND, table);
        self.with_constant(PAND, FIRST, source, I8, 0x0F);
        self.asm.packed(PSHUFB, target, SECOND, FIRST);
        self.asm.packed_shift(PSRLW, FIRST, source, 4);
        self.with_constant(PAND, FIRST, FIRST, I8, 0x0F);
        self.asm.packed(PSHUFB, SECOND, SECOND, FIRST);
        self.asm.packed(PADDB, target, target, SECOND);
    }

    pub fn less_or_equal(&mut self, sign: Sign, target: Xmm, left: Xmm, right: Xmm) {
        if self.lane == I64 {
            self.asm.packed(PCMPGTQ, target, left, right);
            return self.operation(Vector::Not, target, [target; 3]);
        }
        self.operation(Vector::Min(sign), target, [left, right, right]);
        self.operation(Vector::Equal, target, [target, left, left]);
    }

    pub fn add_pairs(&mut self, sign: Sign, target: Xmm, source: Xmm) {
        match (self.lane, sign) {
            // The instruction reads its first operand without a sign, and its second with one.
            (I8, Sign::Signed) => {
                self.load_constant(target, I8, 1);
                self.asm.packed(PMADDUBSW, target, target, source);
            }
            (I8, Sign::Unsigned) => self.with_constant(PMADDUBSW, target, source, I8, 1),
            (_, Sign::Signed) => self.with_constant(PMADDWD, target, source, I16, 1),
            (_, Sign::Unsigned) => {
                self.asm.packed_shift(PSRLD, FIRST, source, 16);
                self.with_constant(PAND, target, source, I32, 0xFFFF);
                self.asm.packed(PADDD, target, target, FIRST);
            }
        }
    }

    pub fn multiply_wide(&mut self, half: Half, sign: Sign, target: Xmm, left: Xmm, right: Xmm) {
        let order = if half == Half::Low { 0b01_01_00_00 } else { 0b11_11_10_10 };
        self.pick_words(target, left, order);
        self.pick_words(FIRST, right, order);
        self.asm.packed(if sign == Sign::Signed { PMULDQ } else { PMULUDQ }, target, target, FIRST);
    }

    /// To the right with this sign, or else to the left. The count is a constant or a scalar.
    pub fn shift(&mut self, right: Option<Sign>, target: Xmm, source: Xmm, count: Option<u8>, scalar: Option<Operand>) {
        if let Some(scalar) = scalar {
            self.asm.float_mov(THIRD, scalar);
        }
        let shift = |lanes: &mut Self, instruction, target, source| match count {
            Some(count) => lanes.asm.packed_shift(instruction, target, source, count),
            None => lanes.asm.packed(instruction, target, source, THIRD),
        };
        match (self.lane, right) {
            // Bytes are shifted as words, without the bits that would cross into a neighbour.
            (I8, _) => {
                self.load_constant(SECOND, I16, 0xFF);
                shift(self, PSRLW, SECOND, SECOND);
                self.asm.packed(PACKUSWB, SECOND, SECOND, SECOND);
                if right.is_none() {
                    self.asm.packed(PAND, target, source, SECOND);
                    return shift(self, PSLLW, target, target);
                }
                shift(self, PSRLW, target, source);
                self.asm.packed(PAND, target, target, SECOND);
                if right == Some(Sign::Signed) {
                    self.with_constant(PAVGB, SECOND, SECOND, I8, 0);
                    self.spread_sign(target, SECOND);
                }
            }
            (I64, Some(Sign::Signed)) => {
                self.load_constant(SECOND, I64, self.top_bit());
                shift(self, PSRLQ, SECOND, SECOND);
                shift(self, PSRLQ, target, source);
                self.spread_sign(target, SECOND);
            }
            (lane, None) => shift(self, by_lane(lane, &[PSLLW, PSLLW, PSLLD, PSLLQ]), target, source),
            (lane, Some(Sign::Unsigned)) => shift(self, by_lane(lane, &[PSRLW, PSRLW, PSRLD, PSRLQ]), target, source),
            (lane, Some(Sign::Signed)) => shift(self, if lane == I16 { PSRAW } else { PSRAD }, target, source),
        }
    }

    /// Copies the bit that `sign_bit` has into all that are above it.
    fn spread_sign(&mut self, target: Xmm, sign_bit: Xmm) {
        self.asm.packed(PXOR, target, target, sign_bit);
        self.operation(Vector::Sub, target, [target, sign_bit, sign_bit]);
    }
}
