//! Numbers: the operations on doubles in which JavaScript differs from Rust, and conversions to and from text.
//!
//! Every tier computes with these, so that all give the same answers.

mod long;
pub mod math;
mod parse;

use minijs_heap::Gc;

pub use self::long::{SHORT_NUMERAL, is_one_of, read_decimal, read_integer};
pub use self::parse::{from_string, is_space, parse, split_radix_prefix};
use crate::{JsString, Value, Vm};

/// The largest integer below which every integer is a double.
pub const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

/// Calls `read` with the spec's Number::toString of `number`, which is ASCII.
#[inline]
pub fn with_text<T>(number: f64, read: impl FnOnce(&str) -> T) -> T {
    match Value::number(number).as_int32() {
        Some(int) => read(itoa::Buffer::new().format(int)),
        None => read(ryu_js::Buffer::new().format(number)),
    }
}

/// The spec's Number::toString.
#[inline]
pub fn to_js_string(vm: &mut Vm, number: f64) -> Gc<JsString> {
    with_text(number, |text| vm.string_from_latin1(text.as_bytes()))
}

/// The spec's Number::toString.
pub fn to_rust_string(number: f64) -> String {
    with_text(number, str::to_owned)
}

/// The spec's ToInt32 of a number.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    const TWO_TO_THE_32: f64 = (1u64 << 32) as f64;
    if number.abs() < i64::MAX as f64 {
        // SAFETY: the number is finite and within range.
        return unsafe { number.to_int_unchecked::<i64>() } as i32;
    }
    std::hint::cold_path();
    // A cast saturates, so a large number is first reduced, which is exact. Infinities become NaN, and so zero.
    (number % TWO_TO_THE_32) as i64 as i32
}

/// The `%` operator.
#[inline]
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    // Integer division is several times as fast as `fmod`.
    let (left, right) = (dividend as i64, divisor as i64);
    let are_integers = left as f64 == dividend && right as f64 == divisor;
    if are_integers && 0 < left && left < i64::MAX && 0 < right && right < i64::MAX {
        (left % right) as f64
    } else {
        dividend % divisor
    }
}

/// The `**` operator and `Math.pow`.
#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else if base.abs() == 1.0 && !exponent.is_finite() {
        f64::NAN
    } else {
        base.powf(exponent)
    }
}

/// `Math.round`: a tie goes up, and the sign of a zero is kept.
#[inline]
pub fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number { above - 1.0 } else { above }
}

/// `Math.max` of two numbers: NaN wins, and +0 is above -0.
#[inline]
pub fn max(left: f64, right: f64) -> f64 {
    if left.is_nan() || right.is_nan() { f64::NAN } else { std::cmp::max_by(left, right, f64::total_cmp) }
}

/// `Math.min` of two numbers: NaN wins, and -0 is below +0.
#[inline]
pub fn min(left: f64, right: f64) -> f64 {
    -max(-left, -right)
}

/// Drops the fraction, as `f64::trunc` does, but with no call into the system's library and no negative zero.
#[inline(always)]
pub fn truncate(number: f64) -> f64 {
    /// From here on every double is an integer.
    const NO_FRACTIONS: f64 = (1u64 << 52) as f64;
    if number.abs() < NO_FRACTIONS { number as i64 as f64 } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn to_int32_wraps_at_every_magnitude() {
        let cases = [(-1.9, -1), (2147483648.0, i32::MIN), (4294967297.5, 1), (9223372036854777856.0, 2048)];
        for (number, expected) in cases.into_iter().chain([(1e300, 0), (f64::NEG_INFINITY, 0), (f64::NAN, 0)]) {
            assert_eq!(to_int32(number), expected, "{number}");
        }
    }

    #[test]
    fn round_is_exact_beside_ties() {
        let odd = 4503599627370497.0;
        for (number, expected) in [(0.49999999999999994, 0f64), (-0.5, -0.0), (2.5, 3.0), (-2.5, -2.0), (odd, odd)] {
            assert_eq!(round(number).to_bits(), expected.to_bits(), "{number}");
        }
    }

    #[test]
    fn remainder_keeps_the_sign_of_the_dividend() {
        let cases = [(-4.0, 2.0, -0f64), (-0.0, 3.0, -0.0), (7.0, -4.0, 3.0), (9223372036854775808.0, 10.0, 8.0)];
        for (dividend, divisor, expected) in cases {
            assert_eq!(remainder(dividend, divisor).to_bits(), expected.to_bits(), "{dividend} % {divisor}");
        }
    }
}
