//! Exact decimal numbers of any length, and their rounding.
//!
//! ICU4X's own type ends at 32,767 digits, and a BigInt may have many more.

use std::cmp::Ordering;

use minijs_object::{BigInt, JsResult, PreferredType, Value, Vm, number};
use smallvec::SmallVec;

choices! {
    pub(crate) enum RoundingMode {
        Ceil = "ceil", Floor = "floor", Expand = "expand", Trunc = "trunc", HalfCeil = "halfCeil",
        HalfFloor = "halfFloor", HalfExpand = "halfExpand", HalfTrunc = "halfTrunc", HalfEven = "halfEven",
    }
}

type Digits = SmallVec<[u8; 32]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub(crate) is_negative: bool,
    /// From 0 to 9, the most significant first, with no zero at either end.
    digits: Digits,
    /// The power of ten of the first digit. It is 0 for zero.
    magnitude: i32,
}

/// The spec's Intl mathematical value.
#[derive(Clone)]
pub(crate) enum Number {
    NaN,
    Infinity { is_negative: bool },
    Finite(Decimal),
}

impl Number {
    /// ToIntlMathematicalValue: a string or a BigInt keeps all its digits.
    pub(crate) fn from_value(vm: &mut Vm, value: Value) -> JsResult<Self> {
        let primitive = value.to_primitive(vm, PreferredType::Number)?;
        if let Some(bigint) = primitive.as_bigint() {
            return Ok(Self::Finite(Decimal::parse(&bigint.to_digits(vm, 10)?)));
        }
        let nearest = primitive.to_number(vm)?;
        let Some(string) = primitive.as_string().filter(|_| nearest.is_finite() && nearest != 0.0) else {
            return Ok(nearest.into());
        };
        let text = vm.rust_string(string)?;
        let text = text.trim_matches(number::is_space);
        if number::split_radix_prefix(text).is_some()
            && let Some(integer) = BigInt::from_string(vm, string)?
        {
            return Self::from_value(vm, integer.into());
        }
        Ok(Self::Finite(Decimal::parse(text)))
    }
}

/// A double stands for the shortest decimal that reads back as it.
impl From<f64> for Number {
    fn from(value: f64) -> Self {
        if value.is_nan() {
            return Self::NaN;
        }
        let is_negative = value.is_sign_negative();
        if value.is_infinite() {
            return Self::Infinity { is_negative };
        }
        Self::Finite(Decimal { is_negative, ..number::with_text(value.abs(), Decimal::parse) })
    }
}

impl Decimal {
    /// `text` is a valid decimal literal, perhaps with a sign, whose exponent and length are far below 2^31.
    pub(crate) fn parse(text: &str) -> Self {
        let mut digits = Digits::new();
        let mut integer_length = None;
        let mut exponent = 0;
        for (index, byte) in text.bytes().enumerate() {
            match byte {
                b'0'..=b'9' => digits.push(byte - b'0'),
                b'.' => integer_length = Some(digits.len()),
                b'e' | b'E' => {
                    exponent = text[index + 1..].parse().unwrap_or(0);
                    break;
                }
                _ => {}
            }
        }
        let magnitude = (integer_length.unwrap_or(digits.len()) as i32 - 1).saturating_add(exponent);
        let mut decimal = Self { is_negative: text.starts_with('-'), digits, magnitude };
        decimal.normalize();
        decimal
    }

    fn normalize(&mut self) {
        while self.digits.last() == Some(&0) {
            self.digits.pop();
        }
        let leading_zeros = self.digits.iter().take_while(|&&digit| digit == 0).count();
        if leading_zeros > 0 {
            self.digits.drain(..leading_zeros);
        }
        self.magnitude = if self.is_zero() { 0 } else { self.magnitude - leading_zeros as i32 };
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub(crate) fn is_one(&self) -> bool {
        self.magnitude == 0 && *self.digits == [1]
    }

    pub(crate) fn magnitude(&self) -> i32 {
        self.magnitude
    }

    /// The power of ten of the last digit that is not zero. It is 1 for zero.
    pub(crate) fn lowest_position(&self) -> i32 {
        self.magnitude + 1 - self.digits.len() as i32
    }

    #[inline]
    pub(crate) fn digit_at(&self, position: i32) -> u8 {
        usize::try_from(self.magnitude - position).ok().and_then(|index| self.digits.get(index)).map_or(0, |&d| d)
    }

    /// The integer that the digits from `highest` down to `lowest` make.
    pub(crate) fn digits_between(&self, highest: i32, lowest: i32) -> u64 {
        (lowest..=highest).rev().fold(0, |number, position| number * 10 + u64::from(self.digit_at(position)))
    }

    /// Multiplies by a power of ten.
    pub(crate) fn shift(&mut self, exponent: i32) {
        if !self.is_zero() {
            self.magnitude += exponent;
        }
    }

    /// Rounds to a multiple of `increment` times ten to the power of `position`. Twice `increment` divides 100,000.
    pub(crate) fn round(&mut self, position: i32, increment: u16, mode: RoundingMode) {
        if self.is_zero() || (increment == 1 && self.lowest_position() >= position) {
            return;
        }
        let increment = u64::from(increment);
        let low_digits = self.digits_between(position + 4, position);
        let excess = low_digits % increment;
        let next_digit = self.digit_at(position - 1);
        if excess == 0 && self.lowest_position() >= position {
            return;
        }
        let is_past_a_half = !next_digit.is_multiple_of(5) || self.lowest_position() < position - 1;
        let against_half = (2 * excess + u64::from(next_digit >= 5)).cmp(&increment).then(if is_past_a_half {
            Ordering::Greater
        } else {
            Ordering::Equal
        });
        let nearest_or = |on_tie| against_half.is_gt() || (against_half.is_eq() && on_tie);
        let goes_outward = match mode {
            RoundingMode::Ceil => !self.is_negative,
            RoundingMode::Floor => self.is_negative,
            RoundingMode::Expand => true,
            RoundingMode::Trunc => false,
            RoundingMode::HalfCeil => nearest_or(!self.is_negative),
            RoundingMode::HalfFloor => nearest_or(self.is_negative),
            RoundingMode::HalfExpand => nearest_or(true),
            RoundingMode::HalfTrunc => nearest_or(false),
            RoundingMode::HalfEven => nearest_or(low_digits / increment % 2 == 1),
        };
        self.replace_low_digits(position, low_digits - excess + if goes_outward { increment } else { 0 });
    }

    /// Drops all below `position`, and puts `low_digits`, which may carry, in place of the five digits from there up.
    fn replace_low_digits(&mut self, position: i32, low_digits: u64) {
        let highest = self.magnitude.max(position + 4) + 1;
        let mut digits: Digits = (position + 5..=highest).rev().map(|position| self.digit_at(position)).collect();
        digits.extend([0; 5]);
        let mut carry = low_digits;
        for digit in digits.iter_mut().rev() {
            carry += u64::from(*digit);
            *digit = (carry % 10) as u8;
            carry /= 10;
            if carry == 0 {
                break;
            }
        }
        self.digits = digits;
        self.magnitude = highest;
        self.normalize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_integer_arithmetic() {
        for thousandths in (0..2100).chain(99_990..100_010) {
            for increment in [1u16, 2, 5, 25, 2000] {
                let step = 10 * u32::from(increment);
                let below = thousandths / step * step;
                let twice_excess = 2 * (thousandths - below);
                let is_odd = below / step % 2 == 1;
                for (mode, goes_up) in [
                    (RoundingMode::Trunc, false),
                    (RoundingMode::Ceil, twice_excess > 0),
                    (RoundingMode::HalfExpand, twice_excess >= step),
                    (RoundingMode::HalfFloor, twice_excess > step),
                    (RoundingMode::HalfEven, twice_excess > step || (twice_excess == step && is_odd)),
                ] {
                    let mut decimal = Decimal::parse(&format!("{thousandths}e-3"));
                    decimal.round(-2, increment, mode);
                    let expected = Decimal::parse(&format!("{}e-3", below + if goes_up { step } else { 0 }));
                    assert_eq!(decimal, expected, "{thousandths} by {increment}, {mode:?}");
                }
            }
        }
    }
}
