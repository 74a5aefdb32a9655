//! The operators on BigInts. Each checks the size of its result before computing it.

use minijs_heap::Gc;
use num_bigint::BigInt as Num;
use num_traits::{One, ToPrimitive};

use super::pieces::Pieces;
use super::{BigInt, magnitude};
use crate::{JsResult, Vm};

/// Once both operands are longer than this, `num-bigint` has faster ways to multiply and divide.
const MAX_SCHOOLBOOK_DIGITS: usize = 32;

/// An operator with two BigInt operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BigIntOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
}

impl BigIntOperator {
    #[inline(always)]
    pub(crate) fn apply(self, vm: &mut Vm, left: Gc<BigInt>, right: Gc<BigInt>) -> JsResult<Gc<BigInt>> {
        if self == Self::Multiply && left.length <= 1 && right.length <= 1 {
            let product = u128::from(left.low_bits() as u64) * u128::from(right.low_bits() as u64);
            return Ok(BigInt::from_u128(vm, left.is_negative != right.is_negative && product != 0, product));
        }
        if let (Some(left), Some(right)) = (left.to_i128(), right.to_i128())
            && let Some(result) = self.apply_small(left, right)
        {
            return Ok(BigInt::from_i128(vm, result));
        }
        self.apply_to_digits(vm, &left, &right)
    }

    /// `None` if the result does not fit, or is an error.
    #[inline(always)]
    fn apply_small(self, left: i128, right: i128) -> Option<i128> {
        let count = || u32::try_from(right).ok();
        // The processor does these in one instruction.
        let words = u64::try_from(left).ok().zip(u64::try_from(right).ok());
        match (self, words) {
            (Self::Divide, Some((left, right))) => return left.checked_div(right).map(i128::from),
            (Self::Remainder, Some((left, right))) => return left.checked_rem(right).map(i128::from),
            _ => {}
        }
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Exponentiate => left.checked_pow(count()?),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::ShiftLeft => left.checked_shl(count()?).filter(|shifted| shifted >> right == left),
            Self::ShiftRight => left.checked_shr(count()?),
            Self::UnsignedShiftRight => None,
        }
    }

    #[inline(never)]
    fn apply_to_digits(self, vm: &mut Vm, left: &BigInt, right: &BigInt) -> JsResult<Gc<BigInt>> {
        let (a, b) = (left.digits(), right.digits());
        let signs_differ = left.is_negative != right.is_negative;
        let are_natural = !left.is_negative && !right.is_negative;
        let is_short = a.len().min(b.len()) <= MAX_SCHOOLBOOK_DIGITS;
        let count = right.to_i128().and_then(|count| u64::try_from(count).ok()).filter(|&n| n <= BigInt::MAX_BITS);
        let longer = a.len().max(b.len());
        match (self, count) {
            (Self::Add | Self::Subtract, _) if signs_differ == (self == Self::Subtract) => {
                BigInt::compute(vm, left.is_negative, longer + 1, |sum| magnitude::add(sum, a, b))
            }
            (Self::Add | Self::Subtract, _) => {
                let is_smaller = magnitude::compare(a, b).is_lt();
                let (a, b) = if is_smaller { (b, a) } else { (a, b) };
                BigInt::compute(vm, left.is_negative != is_smaller, longer, |difference| {
                    magnitude::subtract(difference, a, b)
                })
            }
            (Self::Multiply, _) if is_short => {
                BigInt::compute(vm, signs_differ, a.len() + b.len(), |product| magnitude::multiply(product, a, b))
            }
            (Self::Divide, _) if a.len() < b.len() => Ok(BigInt::from_i64(vm, 0)),
            (Self::Remainder, _) if a.len() < b.len() => Ok(Gc::from_ref(left)),
            (Self::Divide, _) if is_short && !right.is_zero() => {
                BigInt::compute(vm, signs_differ, a.len() - b.len() + 1, |quotient| {
                    magnitude::divide(quotient, &mut [], a, b)
                })
            }
            (Self::Remainder, _) if is_short && !right.is_zero() => {
                BigInt::compute(vm, left.is_negative, b.len(), |remainder| magnitude::divide(&mut [], remainder, a, b))
            }
            (Self::And, _) if are_natural => {
                BigInt::compute(vm, false, a.len().min(b.len()), |bits| magnitude::combine(bits, a, b, |a, b| a & b))
            }
            (Self::Or, _) if are_natural => {
                BigInt::compute(vm, false, longer, |bits| magnitude::combine(bits, a, b, |a, b| a | b))
            }
            (Self::Xor, _) if are_natural => {
                BigInt::compute(vm, false, longer, |bits| magnitude::combine(bits, a, b, |a, b| a ^ b))
            }
            (Self::ShiftLeft, Some(count)) if !left.is_zero() => {
                let room = a.len() + count as usize / 64 + 1;
                BigInt::compute(vm, left.is_negative, room, |shifted| magnitude::shift_left(shifted, a, count))
            }
            (Self::ShiftRight, Some(count)) if are_natural => {
                let room = a.len().saturating_sub(count as usize / 64);
                BigInt::compute(vm, false, room, |shifted| magnitude::shift_right(shifted, a, count))
            }
            _ => self.apply_large(vm, left, right),
        }
    }

    #[inline(never)]
    fn apply_large(self, vm: &mut Vm, left: &BigInt, right: &BigInt) -> JsResult<Gc<BigInt>> {
        let (a, b) = (left.to_num(), right.to_num());
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => {
                BigInt::check_size(vm, (a.bits() + b.bits()).saturating_sub(1))?;
                Pieces::new(&mut || vm.poll_interrupts()).multiply(&a, &b)?
            }
            Self::Divide | Self::Remainder if right.is_zero() => return Err(vm.range_error("Division by zero")),
            Self::Divide | Self::Remainder => {
                let mut poll = || vm.poll_interrupts();
                let mut pieces = Pieces::new(&mut poll);
                match (self, pieces.divides_at_once(&a, &b)) {
                    (Self::Divide, true) => a / b,
                    (Self::Divide, false) => pieces.divide(&a, &b)?.0,
                    (_, true) => a % b,
                    (_, false) => pieces.divide(&a, &b)?.1,
                }
            }
            Self::Exponentiate if right.is_negative => return Err(vm.range_error("Exponent must be non-negative")),
            Self::Exponentiate => power(vm, &a, &b)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft | Self::ShiftRight => {
                let count = b.magnitude().to_u32().unwrap_or(u32::MAX);
                if (self == Self::ShiftRight) != right.is_negative || left.is_zero() {
                    a >> count
                } else {
                    BigInt::check_size(vm, a.bits() + u64::from(count))?;
                    a << count
                }
            }
            Self::UnsignedShiftRight => {
                return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead"));
            }
        };
        BigInt::new(vm, &result)
    }
}

fn power(vm: &mut Vm, base: &Num, exponent: &Num) -> JsResult<Num> {
    // Only 0, 1 and -1 have room for a larger exponent, and for them its parity is all that matters.
    let exponent = exponent.to_u32().unwrap_or(u32::MAX - u32::from(!exponent.bit(0)));
    BigInt::check_size(vm, base.bits().saturating_sub(1) * u64::from(exponent))?;
    Pieces::new(&mut || vm.poll_interrupts()).power(base, exponent)
}

impl BigInt {
    /// `BigInt.asIntN` or `BigInt.asUintN`: the low `bits` bits, read with or without a sign.
    #[inline]
    pub fn wrap(&self, vm: &mut Vm, bits: u64, is_signed: bool) -> JsResult<Gc<Self>> {
        if self.bits() < bits && (is_signed || !self.is_negative) {
            return Ok(Gc::from_ref(self));
        }
        if bits < 128 {
            let unused = 128 - bits as u32;
            let high = self.to_i128_wrapping().unbounded_shl(unused);
            let low = if is_signed { high.unbounded_shr(unused) } else { (high as u128).unbounded_shr(unused) as i128 };
            return Ok(Self::from_i128(vm, low));
        }
        Self::check_size(vm, bits)?;
        if !is_signed && !self.is_negative {
            return Self::compute(vm, false, bits.div_ceil(64) as usize, |low| {
                low.copy_from_slice(&self.digits()[..low.len()]);
                low[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
            });
        }
        let modulus = Num::one() << bits;
        let low = self.to_num() & (&modulus - 1u8);
        Self::new(vm, &if is_signed && low.bit(bits - 1) { low - modulus } else { low })
    }
}
