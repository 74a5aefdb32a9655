//! Multiplication, division and powers of huge numbers, as many small ones with polls for interrupts between them.
//!
//! The work is split as `num-bigint` would split it, so the cost grows no faster than it does there.

use num_bigint::{BigInt as Num, BigUint};
use num_traits::{Euclid, One, Signed, Zero};

/// Two numbers of this size take a few milliseconds to multiply.
const PIECE_BITS: u64 = 1 << 18;

pub(super) struct Pieces<'a, E> {
    bits: u64,
    poll: &'a mut dyn FnMut() -> Result<(), E>,
}

/// The part of `number` from bit `position` up, and the part below. Both have its sign.
fn split(number: &Num, position: u64) -> (Num, Num) {
    let (magnitude, mask) = (number.magnitude(), (BigUint::one() << position) - 1u8);
    let signed = |part| Num::from_biguint(number.sign(), part);
    (signed(magnitude >> position), signed(mask & magnitude))
}

/// Reads `number` as a quadratic in 2^`width`, and gives its values at 0, 1, -1, 2 and infinity.
fn evaluate(number: &Num, width: u64) -> [Num; 5] {
    let (upper, low) = split(number, width);
    let (high, middle) = split(&upper, width);
    let (even, at_two) = (&low + &high, (((&high << 1u8) + &middle) << 1u8) + &low);
    [low, &even + &middle, even - middle, at_two, high]
}

impl<'a, E> Pieces<'a, E> {
    pub fn new(poll: &'a mut dyn FnMut() -> Result<(), E>) -> Self {
        Self { bits: PIECE_BITS, poll }
    }

    pub fn poll(&mut self) -> Result<(), E> {
        (self.poll)()
    }

    #[inline]
    pub fn multiply(&mut self, a: &Num, b: &Num) -> Result<Num, E> {
        if a.bits() * b.bits() <= self.bits * self.bits { Ok(a * b) } else { self.multiply_by_parts(a, b) }
    }

    fn multiply_by_parts(&mut self, a: &Num, b: &Num) -> Result<Num, E> {
        self.poll()?;
        let (short, long) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
        if 2 * short.bits() <= long.bits() {
            let half = long.bits() / 2;
            let (high, low) = split(long, half);
            return Ok((self.multiply(&high, short)? << half) + self.multiply(&low, short)?);
        }
        // Toom-3: the product is a quartic, which five values determine.
        let width = long.bits().div_ceil(3);
        let mut values = evaluate(a, width);
        for (value, other) in values.iter_mut().zip(evaluate(b, width)) {
            *value = self.multiply(value, &other)?;
        }
        let [c0, at_one, at_minus_one, at_two, c4] = values;
        let c1_plus_c3 = (&at_one - at_minus_one) >> 1u8;
        let c2 = at_one - &c1_plus_c3 - &c0 - &c4;
        let c3 = (((at_two - &c0 - (&c2 << 2u8) - (&c4 << 4u8)) >> 1u8) - &c1_plus_c3) / 3u8;
        let c1 = c1_plus_c3 - &c3;
        Ok([c3, c2, c1, c0].into_iter().fold(c4, |sum, coefficient| (sum << width) + coefficient))
    }

    /// Whether a division is quick enough to be done in one go.
    pub fn divides_at_once(&self, a: &Num, b: &Num) -> bool {
        a.bits() <= 2 * self.bits || b.bits() <= self.bits / 256
    }

    /// The quotient, rounded toward zero, and the remainder. `b` is not zero.
    pub fn divide(&mut self, a: &Num, b: &Num) -> Result<(Num, Num), E> {
        if a.is_negative() || b.is_negative() {
            let (quotient, remainder) = self.divide(&a.abs(), &b.abs())?;
            let quotient = if a.sign() == b.sign() { quotient } else { -quotient };
            return Ok((quotient, if a.is_negative() { -remainder } else { remainder }));
        }
        self.poll()?;
        if a < b {
            return Ok((Num::zero(), a.clone()));
        }
        if self.divides_at_once(a, b) {
            let (quotient, remainder) = a.magnitude().div_rem_euclid(b.magnitude());
            return Ok((quotient.into(), remainder.into()));
        }
        let quotient_bits = a.bits() - b.bits() + 1;
        // With only this much of the divisor, the quotient comes out right or one too large.
        let dropped = b.bits().saturating_sub(quotient_bits + 2);
        if dropped > 0 {
            let ((a_high, a_low), (b_high, b_low)) = (split(a, dropped), split(b, dropped));
            let (quotient, remainder) = self.divide(&a_high, &b_high)?;
            let remainder = (remainder << dropped) + a_low - self.multiply(&quotient, &b_low)?;
            return Ok(if remainder.is_negative() { (quotient - 1u8, remainder + b) } else { (quotient, remainder) });
        }
        let half = quotient_bits / 2;
        let (high, low) = split(a, half);
        let (upper, carried) = self.divide(&high, b)?;
        let (lower, remainder) = self.divide(&((carried << half) + low), b)?;
        Ok(((upper << half) + lower, remainder))
    }

    pub fn power(&mut self, base: &Num, exponent: u32) -> Result<Num, E> {
        if base.bits() * u64::from(exponent) <= 2 * self.bits || exponent == 1 {
            return Ok(base.pow(exponent));
        }
        // Factors of two need only a shift.
        let twos = base.trailing_zeros().unwrap_or(0);
        let odd = base >> twos;
        let root = self.power(&odd, exponent / 2)?;
        let square = self.multiply(&root, &root)?;
        let power = if exponent.is_multiple_of(2) { square } else { self.multiply(&square, &odd)? };
        Ok(power << (twos * u64::from(exponent)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of many lengths and both signs: irregular ones, and those that carry and borrow the furthest.
    fn samples() -> Vec<Num> {
        let of_length = |bits: u32| [Num::from(3).pow(bits * 5 / 8), Num::one() << bits, (Num::one() << bits) - 1];
        let positive = [1, 31, 64, 65, 130, 257, 600, 1100].into_iter().flat_map(of_length);
        positive.flat_map(|number| [-&number, number]).collect()
    }

    #[test]
    fn small_pieces_give_what_one_operation_does() {
        let mut pieces = Pieces::<()> { bits: 64, poll: &mut || Ok(()) };
        let samples = samples();
        for a in &samples {
            for b in &samples {
                assert_eq!(pieces.multiply(a, b), Ok(a * b), "{a} * {b}");
                for a in [a.clone(), a * b, a * b - 1] {
                    assert_eq!(pieces.divide(&a, b), Ok((&a / b, &a % b)), "{a} / {b}");
                }
            }
            for exponent in [0, 1, 2, 7] {
                assert_eq!(pieces.power(a, exponent), Ok(a.pow(exponent)), "{a} ** {exponent}");
            }
        }
    }
}
