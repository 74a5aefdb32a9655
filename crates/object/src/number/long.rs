//! Reads numerals of any length, polling for interrupts: each is cut down to a short one with the same nearest double.

use std::ops::Range;

use smallvec::SmallVec;

use super::parse::{is_space, parse_float_prefix, parse_integer, split_radix_prefix};
use crate::{Chars, JsResult, Vm};

/// A numeral no longer than this is read as it stands. fast_float2 caps exponents, which is wrong for far longer ones.
pub const SHORT_NUMERAL: usize = 1024;
/// No halfway point between two doubles has this many significant digits, so the rest matter only by not being zero.
const DECIDING_DIGITS: usize = 800;
/// In any radix, an integer of this many significant digits is infinite.
const INFINITE_DIGITS: usize = f64::MAX_EXP as usize + 1;
/// An exponent of this many digits outweighs the length of any string.
const EXPONENT_DIGITS: usize = 12;

/// The spec's StringToNumber.
pub(super) fn whole_text(vm: &mut Vm, text: Chars) -> JsResult<f64> {
    let text = text.slice(vm.end_of_run(text, 0, is_space)?..);
    if text.is_empty() {
        return Ok(0.0);
    }
    let radix = with_ascii(head(text, 2), |prefix| Some(split_radix_prefix(prefix)?.0));
    let numeral = match radix {
        Some(radix) => read_integer(vm, text, 2, radix)?,
        None => read_decimal(vm, text)?,
    };
    Ok(match numeral {
        Some((number, end)) if vm.end_of_run(text, end, is_space)? == text.len() => number,
        _ => f64::NAN,
    })
}

/// The value of the digits in `radix` from `start` on, and where they end.
pub fn read_integer(vm: &mut Vm, text: Chars, start: usize, radix: u32) -> JsResult<Option<(f64, usize)>> {
    if let Some(short) = read_short_integer(text.slice(start..), radix) {
        return Ok(short.map(|(number, length)| (number, start + length)));
    }
    // One zero stays, in case there is no other digit.
    let start = end_of_zeros(vm, text, start)?.saturating_sub(1).max(start);
    let end = vm.end_of_run(text, start, |digit| digit.is_digit(radix))?;
    let digits = head(text.slice(start..end), 1 + INFINITE_DIGITS);
    Ok(with_ascii(digits, |digits| parse_integer(digits, radix)).map(|number| (number, end)))
}

/// As [`read_integer`], if there are so few digits that any radix gives an exact double.
#[inline]
fn read_short_integer(text: Chars, radix: u32) -> Option<Option<(f64, usize)>> {
    const EXACT_DIGITS: usize = 10;
    let digit_at = |index| char::from_u32(text.get(index)?.into())?.to_digit(radix);
    let mut number = 0;
    for length in 0..=EXACT_DIGITS {
        let Some(digit) = digit_at(length) else { return Some((length > 0).then_some((number as f64, length))) };
        number = number * i64::from(radix) + i64::from(digit);
    }
    None
}

/// The longest decimal literal or `Infinity`, with any sign, that `text` starts with, and its length.
pub fn read_decimal(vm: &mut Vm, text: Chars) -> JsResult<Option<(f64, usize)>> {
    if let Chars::Latin1(bytes) = text
        && bytes.len() <= SHORT_NUMERAL
        && let Ok(short) = str::from_utf8(bytes)
    {
        return Ok(parse_float_prefix(short));
    }
    let start = head(text, SHORT_NUMERAL + 1);
    let length = vm.end_of_run(start, 0, |next| next.is_ascii_digit() || "+-.eEInfity".contains(next))?;
    if length <= SHORT_NUMERAL {
        return Ok(with_ascii(text.slice(..length), parse_float_prefix));
    }
    let whole = digit_run(vm, text, usize::from(is_one_of(text, 0, b"+-")))?;
    let fraction = digit_run(vm, text, whole.end + usize::from(is_one_of(text, whole.end, b".")))?;
    if whole.is_empty() && fraction.is_empty() {
        return Ok(with_ascii(head(text, "+Infinity".len()), parse_float_prefix));
    }
    let (mut exponent, end) = read_exponent(vm, text, fraction.end)?;
    exponent += whole.len() as i64;
    let mut digits = String::new();
    for run in [whole, fraction] {
        let first = if digits.is_empty() { end_of_zeros(vm, text, run.start)? } else { run.start };
        exponent -= (first - run.start) as i64;
        let kept = head(text.slice(first..run.end), DECIDING_DIGITS.saturating_sub(digits.len()));
        digits.push_str(&kept.to_rust_string());
        if end_of_zeros(vm, text, first + kept.len())? < run.end {
            digits.push('1');
        }
    }
    let sign = if is_one_of(text, 0, b"-") { "-" } else { "" };
    Ok(parse_float_prefix(&format!("{sign}0.{digits}e{exponent}")).map(|(number, _)| (number, end)))
}

/// The exponent that stands at `start`, or else zero, and where it ends.
fn read_exponent(vm: &mut Vm, text: Chars, start: usize) -> JsResult<(i64, usize)> {
    if !is_one_of(text, start, b"eE") {
        return Ok((0, start));
    }
    let run = digit_run(vm, text, start + 1 + usize::from(is_one_of(text, start + 1, b"+-")))?;
    let digits = head(text.slice(end_of_zeros(vm, text, run.start)?..run.end), EXPONENT_DIGITS);
    let size = digits.iter().fold(0, |size, digit| size * 10 + i64::from(digit) - i64::from(b'0'));
    Ok((if is_one_of(text, start + 1, b"-") { -size } else { size }, if run.is_empty() { start } else { run.end }))
}

fn digit_run(vm: &mut Vm, text: Chars, start: usize) -> JsResult<Range<usize>> {
    Ok(start..vm.end_of_run(text, start, |digit| digit.is_ascii_digit())?)
}

fn end_of_zeros(vm: &mut Vm, text: Chars, start: usize) -> JsResult<usize> {
    vm.end_of_run(text, start, |digit| digit == '0')
}

/// Whether the unit at `index` is one of `signs`.
pub fn is_one_of(text: Chars, index: usize, signs: &[u8]) -> bool {
    signs.iter().any(|&sign| text.get(index) == Some(sign.into()))
}

fn head(text: Chars<'_>, length: usize) -> Chars<'_> {
    text.slice(..length.min(text.len()))
}

/// Applies `parse` to `text`, if that is ASCII.
fn with_ascii<T>(text: Chars, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let bytes: SmallVec<[u8; 32]> = text.iter().map(|unit| unit.min(0xFF) as u8).collect();
    parse(str::from_utf8(&bytes).ok()?)
}
