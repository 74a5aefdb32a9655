//! Schoolbook arithmetic on unsigned numbers, as slices of 64-bit digits with the least significant first.
//!
//! An operand's last digit is not zero. A result is written over zeros, which the caller provides, and may end in some.

use std::cmp::Ordering;

/// Dividing a number of 1,024 bits by one of 512 needs no allocation.
const STACK_DIGITS: usize = 26;
const DIGIT_BITS: u64 = u64::BITS as u64;

#[inline]
pub(super) fn trimmed(digits: &[u64]) -> &[u64] {
    &digits[..digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1)]
}

#[inline]
pub(super) fn bits(digits: &[u64]) -> u64 {
    digits.len() as u64 * DIGIT_BITS - digits.last().map_or(0, |digit| u64::from(digit.leading_zeros()))
}

#[inline]
pub(super) fn compare(a: &[u64], b: &[u64]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

#[inline(always)]
fn digit_at(digits: &[u64], index: usize) -> u64 {
    digits.get(index).copied().unwrap_or(0)
}

/// Adds `b` to `a`, which is at least as long. A carry out of `a` is dropped.
#[inline]
fn add_to(a: &mut [u64], b: &[u64]) {
    let mut carry = false;
    for (index, digit) in a.iter_mut().enumerate() {
        (*digit, carry) = digit.carrying_add(digit_at(b, index), carry);
    }
}

/// The sum has one digit more than the longer operand.
#[inline]
pub(super) fn add(sum: &mut [u64], a: &[u64], b: &[u64]) {
    let mut carry = false;
    for (index, place) in sum.iter_mut().enumerate() {
        (*place, carry) = digit_at(a, index).carrying_add(digit_at(b, index), carry);
    }
}

/// `a` is at least `b`, and as long as the difference.
#[inline]
pub(super) fn subtract(difference: &mut [u64], a: &[u64], b: &[u64]) {
    let mut borrow = false;
    for (index, (place, digit)) in difference.iter_mut().zip(a).enumerate() {
        (*place, borrow) = digit.borrowing_sub(digit_at(b, index), borrow);
    }
}

/// The product is as long as both operands together.
#[inline]
pub(super) fn multiply(product: &mut [u64], a: &[u64], b: &[u64]) {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    for (position, &factor) in short.iter().enumerate() {
        let mut carry = 0;
        for (place, &digit) in product[position..].iter_mut().zip(long) {
            (*place, carry) = digit.carrying_mul_add(factor, *place, carry);
        }
        product[position + long.len()] = carry;
    }
}

/// The digits for which there is no room are dropped.
#[inline]
pub(super) fn shift_left(shifted: &mut [u64], a: &[u64], count: u64) {
    let (whole, part) = ((count / DIGIT_BITS) as usize, (count % DIGIT_BITS) as u32);
    let mut carried = 0;
    for (index, place) in shifted[whole..].iter_mut().enumerate() {
        let digit = digit_at(a, index);
        *place = digit << part | carried;
        carried = digit.unbounded_shr(u64::BITS - part);
    }
}

/// The result has a digit for each of `a` that is not shifted out whole.
#[inline]
pub(super) fn shift_right(shifted: &mut [u64], a: &[u64], count: u64) {
    let kept = a.get((count / DIGIT_BITS) as usize..).unwrap_or_default();
    let part = (count % DIGIT_BITS) as u32;
    let mut carried = 0;
    for (place, &digit) in shifted.iter_mut().zip(kept).rev() {
        *place = digit >> part | carried;
        carried = digit.unbounded_shl(u64::BITS - part);
    }
}

/// Applies a bitwise operator to as many digits as the result has.
#[inline]
pub(super) fn combine(result: &mut [u64], a: &[u64], b: &[u64], operator: impl Fn(u64, u64) -> u64) {
    for (index, place) in result.iter_mut().enumerate() {
        *place = operator(digit_at(a, index), digit_at(b, index));
    }
}

/// Knuth's algorithm D. `b` is not zero, and not longer than `a`. A result that is not wanted is given no digits.
pub(super) fn divide(quotient: &mut [u64], remainder: &mut [u64], a: &[u64], b: &[u64]) {
    let needed = a.len() + 1 + b.len();
    let space = if needed <= STACK_DIGITS { &mut [0; STACK_DIGITS][..needed] } else { &mut vec![0; needed][..] };
    let (divisor, rest) = space.split_at_mut(b.len());
    // With the divisor's top bit set, an estimate from the leading digits is at most two too large.
    let shift = u64::from(b[b.len() - 1].leading_zeros());
    shift_left(divisor, b, shift);
    shift_left(rest, a, shift);
    for position in (0..=a.len() - b.len()).rev() {
        let window = &mut rest[position..=position + divisor.len()];
        let mut digit = estimate_digit(window, divisor);
        if digit != 0 && subtract_multiple(window, divisor, digit) {
            digit -= 1;
            add_to(window, divisor);
        }
        if let Some(place) = quotient.get_mut(position) {
            *place = digit;
        }
    }
    shift_right(remainder, &rest[..b.len()], shift);
}

/// The quotient of `window` by `divisor`, which is one digit shorter, or one more than that.
#[inline]
fn estimate_digit(window: &[u64], divisor: &[u64]) -> u64 {
    let join = |high: u128, low: u64| high << u64::BITS | u128::from(low);
    let length = divisor.len();
    let top = u128::from(divisor[length - 1]);
    let leading = join(window[length].into(), window[length - 1]);
    let mut estimate = (leading / top).min(u64::MAX.into());
    let mut left_over = leading - estimate * top;
    while length > 1
        && left_over <= u64::MAX.into()
        && estimate * u128::from(divisor[length - 2]) > join(left_over, window[length - 2])
    {
        estimate -= 1;
        left_over += top;
    }
    estimate as u64
}

/// Takes `factor` times `divisor` from `window`, which is one digit longer, and tells whether that went below zero.
#[inline]
fn subtract_multiple(window: &mut [u64], divisor: &[u64], factor: u64) -> bool {
    let (mut carry, mut borrow) = (0, false);
    for (place, &digit) in window.iter_mut().zip(divisor) {
        let low;
        (low, carry) = digit.carrying_mul(factor, carry);
        (*place, borrow) = place.borrowing_sub(low, borrow);
    }
    let top = &mut window[divisor.len()];
    (*top, borrow) = top.borrowing_sub(carry, borrow);
    borrow
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    fn number(digits: &[u64]) -> BigUint {
        digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << 64u8) + digit)
    }

    /// The number that an operation writes to this many digits.
    fn written(length: usize, operation: impl FnOnce(&mut [u64])) -> BigUint {
        let mut digits = vec![0; length];
        operation(&mut digits);
        number(&digits)
    }

    /// Mostly of the digits that carry and borrow, which are also those that make a division correct its estimate.
    fn operand(random: &mut fastrand::Rng) -> Vec<u64> {
        let extremes = [0, 1, 1 << 63, (1 << 63) - 1, u64::MAX - 1, u64::MAX];
        let length = if random.u8(..) < 8 { random.usize(..24) } else { random.usize(..6) };
        let digit = |_| extremes.get(random.usize(..8)).copied().unwrap_or_else(|| random.u64(..));
        trimmed(&(0..length).map(digit).collect::<Vec<_>>()).to_vec()
    }

    #[test]
    fn agrees_with_num_bigint() {
        let mut random = fastrand::Rng::with_seed(15);
        for _ in 0..20_000 {
            let (a, b, count) = (operand(&mut random), operand(&mut random), random.u64(..300));
            let (x, y) = (number(&a), number(&b));
            assert_eq!((bits(&a), compare(&a, &b)), (x.bits(), x.cmp(&y)), "{x}, {y}");
            assert_eq!(written(a.len().max(b.len()) + 1, |sum| add(sum, &a, &b)), &x + &y, "{x} + {y}");
            assert_eq!(written(a.len() + b.len(), |product| multiply(product, &a, &b)), &x * &y, "{x} * {y}");
            let whole = (count / DIGIT_BITS) as usize;
            assert_eq!(written(a.len() + whole + 1, |to| shift_left(to, &a, count)), &x << count, "{x} << {count}");
            let kept = a.len().saturating_sub(whole);
            assert_eq!(written(kept, |to| shift_right(to, &a, count)), &x >> count, "{x} >> {count}");
            if x >= y {
                assert_eq!(written(a.len(), |difference| subtract(difference, &a, &b)), &x - &y, "{x} - {y}");
            }
            if (1..=a.len()).contains(&b.len()) {
                assert_eq!(
                    written(a.len() - b.len() + 1, |quotient| divide(quotient, &mut [], &a, &b)),
                    &x / &y,
                    "{x} / {y}"
                );
                assert_eq!(written(b.len(), |remainder| divide(&mut [], remainder, &a, &b)), &x % &y, "{x} % {y}");
            }
        }
    }
}
