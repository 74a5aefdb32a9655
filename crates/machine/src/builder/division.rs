//! Division of an `I32` by a constant, as a multiplication by its scaled reciprocal, after Granlund and Montgomery.

use super::Builder;
use crate::ir::Binary::{Add, And, Mul, ShiftRight, ShiftRightSigned, Sub};
use crate::ir::Type::{I32, I64};
use crate::ir::{Operand, Register, Unary};

/// What is known of a dividend's 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dividend {
    /// The top bit is clear.
    Natural,
    Signed,
    Unsigned,
}

/// The least `n` for which `2^n >= divisor`, and the least integer above `2^(bits + n) / divisor`. Multiplying by that
/// and dropping `bits + n` bits divides any number of `bits` bits.
pub fn reciprocal(divisor: u64, bits: u32) -> (u32, u128) {
    let log = divisor.next_power_of_two().ilog2();
    (log, (1 << (bits + log)) / u128::from(divisor) + 1)
}

/// These add to the open sequence, and use the scratch register. The result is an early register, and the divisor is
/// at least 2.
impl Builder {
    /// Rounds toward zero.
    pub fn quotient_by_constant(&mut self, result: Register, dividend: Register, kind: Dividend, divisor: u32) {
        let (log, factor) = reciprocal(divisor.into(), if kind == Dividend::Unsigned { 32 } else { 31 });
        let log = log as i32;
        // An unsigned dividend's factor has a 33rd bit, which is an addition.
        let factor = Operand::Constant((factor as u32).into());
        match (kind, divisor.is_power_of_two()) {
            (Dividend::Signed, true) => {
                // A negative dividend gets `divisor - 1` added, so that the shift rounds it up.
                self.binary(ShiftRightSigned, I32, result, dividend, 31);
                self.binary(ShiftRight, I32, result, result, 32 - log);
                self.binary(Add, I32, result, result, dividend);
                self.binary(ShiftRightSigned, I32, result, result, log);
            }
            (_, true) => self.binary(ShiftRight, I32, result, dividend, log),
            (Dividend::Natural, false) => {
                self.binary(Mul, I64, result, dividend, factor);
                self.binary(ShiftRight, I64, result, result, 31 + log);
            }
            (Dividend::Unsigned, false) => {
                self.binary(Mul, I64, result, dividend, factor);
                self.binary(ShiftRight, I64, result, result, 32);
                self.binary(Add, I64, result, result, dividend);
                self.binary(ShiftRight, I64, result, result, log);
            }
            (Dividend::Signed, false) => {
                self.unary(Unary::SignExtend, I32, result, dividend);
                self.binary(Mul, I64, result, result, factor);
                self.binary(ShiftRightSigned, I64, result, result, 31 + log);
                self.binary(ShiftRightSigned, I32, Register::SCRATCH, dividend, 31);
                self.binary(Sub, I32, result, result, Register::SCRATCH);
            }
        }
    }

    /// The remainder has the sign of the dividend.
    pub fn remainder_by_constant(&mut self, result: Register, dividend: Register, kind: Dividend, divisor: u32) {
        if kind != Dividend::Signed && divisor.is_power_of_two() {
            return self.binary(And, I32, result, dividend, (divisor - 1) as i32);
        }
        self.quotient_by_constant(result, dividend, kind, divisor);
        self.binary(Mul, I32, Register::SCRATCH, result, divisor as i32);
        self.binary(Sub, I32, result, dividend, Register::SCRATCH);
    }
}
