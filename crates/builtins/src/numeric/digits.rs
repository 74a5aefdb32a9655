//! The text of `toFixed`, `toExponential`, `toPrecision`, and `toString` with a radix, for finite numbers.
//!
//! Rust's formatter is exact but rounds a tie to even, where JavaScript rounds it away from zero. So a tie is
//! detected first, formatted exactly with one more digit, and rounded here.

use num_bigint::BigUint;
use num_traits::FromPrimitive;
use num_traits::float::FloatCore;

/// Significant decimal digits, and the power of ten of the first.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// Takes apart what Rust's `{:e}` wrote.
    fn from_scientific(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').expect("scientific notation has an exponent");
        Self { digits: mantissa.replace('.', ""), exponent: exponent.parse().expect("an exponent is an integer") }
    }

    /// `magnitude` rounded to `count` significant digits.
    fn rounded(magnitude: f64, count: usize) -> Self {
        let longer = Self::from_scientific(&format!("{magnitude:.count$e}"));
        if !is_tie(magnitude, count as i32 - 1 - longer.exponent) {
            return Self::from_scientific(&format!("{magnitude:.*e}", count - 1));
        }
        let digits = round_tie_up(longer.digits);
        Self { exponent: longer.exponent + i32::from(digits.len() > count), digits: digits[..count].to_owned() }
    }

    fn to_exponential(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{first}{}{rest}e{:+}", if rest.is_empty() { "" } else { "." }, self.exponent)
    }
}

/// Whether `magnitude` lies exactly halfway between two multiples of 10^-`places`.
fn is_tie(magnitude: f64, places: i32) -> bool {
    // That is so if 2 * magnitude * 10^places is an odd integer.
    let (mantissa, exponent, _) = magnitude.integer_decode();
    let twos = mantissa.trailing_zeros() as i32 + i32::from(exponent);
    let has_fives = || 5u64.checked_pow(places.unsigned_abs()).is_some_and(|fives| mantissa.is_multiple_of(fives));
    mantissa != 0 && twos + places + 1 == 0 && (places >= 0 || has_fives())
}

/// Drops the final 5 of `digits` and adds one to the rest.
fn round_tie_up(mut digits: String) -> String {
    digits.pop();
    let kept = digits.trim_end_matches('9');
    let zeros = "0".repeat(digits.len() - kept.len());
    match kept.as_bytes().last() {
        Some(&last) => format!("{}{}{zeros}", &kept[..kept.len() - 1], char::from(last + 1)),
        None => format!("1{zeros}"),
    }
}

/// `digits` with a point before the last `places` of them, and zeros in front if there are too few.
fn with_point(digits: &str, places: usize) -> String {
    let mut text = format!("{digits:0>width$}", width = places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    text
}

fn with_sign(number: f64, magnitude: String) -> String {
    if number < 0.0 { format!("-{magnitude}") } else { magnitude }
}

/// `number`, whose magnitude is below 10^21, with `places` digits after the point.
pub(super) fn fixed(number: f64, places: usize) -> String {
    let magnitude = number.abs();
    if let Some(scaled) = scaled_and_rounded(magnitude, places) {
        return with_point_and_sign(scaled, places, number < 0.0);
    }
    if !is_tie(magnitude, places as i32) {
        return with_sign(number, format!("{magnitude:.places$}"));
    }
    with_sign(number, with_point(&round_tie_up(format!("{magnitude:.*}", places + 1).replace('.', "")), places))
}

/// `magnitude` times 10^`places`, with a tie rounded up, if integers are wide enough to work that out exactly.
fn scaled_and_rounded(magnitude: f64, places: usize) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    // The magnitude is the mantissa divided by two to the power of the shift.
    let mantissa = magnitude.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let shift = 1075_u64.checked_sub(magnitude.to_bits() >> FRACTION_BITS).filter(|shift| (1..120).contains(shift))?;
    let scaled = u128::from(mantissa) * u128::from(10_u64.checked_pow(places as u32)?);
    u64::try_from((scaled + (1 << (shift - 1))) >> shift).ok()
}

/// `scaled` divided by 10^`places`.
fn with_point_and_sign(mut scaled: u64, places: usize, is_negative: bool) -> String {
    let mut text = Vec::with_capacity(24);
    while scaled > 0 || text.len() <= places {
        if text.len() == places && places > 0 {
            text.push(b'.');
        }
        text.push(b'0' + (scaled % 10) as u8);
        scaled /= 10;
    }
    text.extend(is_negative.then_some(b'-'));
    text.reverse();
    String::from_utf8(text).expect("it is ASCII")
}

/// `number` in scientific notation with `places` digits after the point, or else as few as identify it.
pub(super) fn exponential(number: f64, places: Option<usize>) -> String {
    let decimal = match places {
        Some(places) => Decimal::rounded(number.abs(), places + 1),
        None => Decimal::from_scientific(&format!("{:e}", number.abs())),
    };
    with_sign(number, decimal.to_exponential())
}

/// The `count` digits of an everyday magnitude, and how many of them follow the point.
fn significant_digits(magnitude: f64, count: usize) -> Option<(u64, usize)> {
    let whole_digits = (magnitude as u64).checked_ilog10()? as usize + 1;
    let places = count.checked_sub(whole_digits)?;
    // Rounding may carry into one digit more.
    scaled_and_rounded(magnitude, places)
        .filter(|scaled| scaled.ilog10() as usize + 1 == count)
        .map(|scaled| (scaled, places))
}

/// `number` with `count` significant digits.
pub(super) fn precision(number: f64, count: usize) -> String {
    if let Some((scaled, places)) = significant_digits(number.abs(), count) {
        return with_point_and_sign(scaled, places, number < 0.0);
    }
    let decimal = Decimal::rounded(number.abs(), count);
    match usize::try_from(count as i32 - 1 - decimal.exponent) {
        Ok(places) if decimal.exponent >= -6 => with_sign(number, with_point(&decimal.digits, places)),
        _ => with_sign(number, decimal.to_exponential()),
    }
}

/// `number` in `radix`: the integer part exactly, and as much of the fraction as tells it from its neighbours.
pub(super) fn in_radix(number: f64, radix: u32) -> String {
    let magnitude = number.abs();
    let (fraction, carries) = fraction_digits(magnitude, radix);
    let integer = magnitude.trunc() + f64::from(u8::from(carries));
    let to_char = |digit: u32| char::from_digit(digit, radix).expect("a digit is below the radix");
    let mut text = if integer < 2f64.powi(64) {
        let quotients =
            std::iter::successors(Some(integer as u64), |rest| Some(rest / u64::from(radix)).filter(|&n| n > 0));
        let reversed: Vec<char> = quotients.map(|rest| to_char((rest % u64::from(radix)) as u32)).collect();
        reversed.iter().rev().collect()
    } else {
        BigUint::from_f64(integer).expect("the number is finite").to_str_radix(radix)
    };
    if !fraction.is_empty() {
        text.push('.');
        text.extend(fraction.into_iter().map(to_char));
    }
    with_sign(number, text)
}

/// What [`in_radix`] gives for a small whole number, written to the end of `buffer`.
pub(super) fn small_in_radix(mut number: u32, radix: u32, buffer: &mut [u8; u32::BITS as usize]) -> &[u8] {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(number % radix) as usize];
        number /= radix;
        if number == 0 {
            return &buffer[start..];
        }
    }
}

/// The digits of the fraction of `magnitude`, and whether rounding them carries into the integer part.
fn fraction_digits(magnitude: f64, radix: u32) -> (Vec<u32>, bool) {
    let mut digits = Vec::new();
    let mut rest = magnitude.fract();
    // Any text within half the gap to the next double reads back as this one.
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(0f64.next_up());
    while rest >= tolerance {
        rest *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = rest as u32;
        rest = rest.fract();
        digits.push(digit);
        let is_nearer_above = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
        if is_nearer_above && rest + tolerance > 1.0 {
            while digits.pop_if(|digit| *digit + 1 == radix).is_some() {}
            let carries = digits.last_mut().map(|digit| *digit += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}

/// Puts a comma between each three digits of the integer part of decimal `text`, as the `en-US` locale does.
#[cfg(not(feature = "intl"))]
pub(super) fn group_thousands(text: &str) -> String {
    let start = usize::from(text.starts_with('-'));
    let end = text.find('.').unwrap_or(text.len());
    let mut grouped = String::new();
    for (index, character) in text.char_indices() {
        if start < index && index < end && (end - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}
