//! What the text of a token means: the characters of words, strings and templates, and the values of numbers.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Fault, Kind, Token};
use crate::source::{decode, line_terminator, push_utf16};

/// One escape sequence.
pub(crate) struct Escape {
    /// `None` for a line continuation, and for an escape that is malformed.
    pub code_point: Option<u32>,
    pub fault: Fault,
    pub end: usize,
}

/// Reads the escape whose backslash is at `start`. A malformed one ends after its letter.
pub(crate) fn escape(bytes: &[u8], start: usize) -> Escape {
    let rest = &bytes[start + 1..];
    let ending = |code_point, fault, length: usize| Escape { code_point, fault, end: start + 1 + length };
    let simple = |byte: u8| ending(Some(byte.into()), Fault::None, 1);
    let fixed_width = |count: usize, fault| match rest.get(1..=count).and_then(hexadecimal) {
        Some(code_point) => ending(Some(code_point), Fault::None, 1 + count),
        None => ending(None, fault, 1),
    };
    match *rest {
        [b'b', ..] => simple(0x08),
        [b'f', ..] => simple(0x0C),
        [b'n', ..] => simple(b'\n'),
        [b'r', ..] => simple(b'\r'),
        [b't', ..] => simple(b'\t'),
        [b'v', ..] => simple(0x0B),
        [b'x', ..] => fixed_width(2, Fault::HexEscape),
        [b'u', b'{', ref inside @ ..] => {
            let count = inside.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
            match hexadecimal(&inside[..count]) {
                Some(0x11_0000..) => ending(None, Fault::CodePoint, 1),
                value if count > 0 && inside.get(count) == Some(&b'}') => ending(value, Fault::None, count + 3),
                _ => ending(None, Fault::UnicodeEscape, 1),
            }
        }
        [b'u', ..] => fixed_width(4, Fault::UnicodeEscape),
        [b'0', ..] if !rest.get(1).is_some_and(u8::is_ascii_digit) => simple(0),
        [first @ b'0'..=b'7', ..] => {
            let longest = if first <= b'3' { 3 } else { 2 };
            let count = rest.iter().take(longest).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            let value = rest[..count].iter().fold(0, |value, digit| value * 8 + u32::from(digit - b'0'));
            ending(Some(value), Fault::OctalEscape, count)
        }
        [digit @ (b'8' | b'9'), ..] => ending(Some(digit.into()), Fault::EightOrNineEscape, 1),
        _ => match (line_terminator(rest), decode(rest)) {
            (Some(width), _) => ending(None, Fault::None, width),
            (None, Some((code_point, width))) => ending(Some(code_point), Fault::None, width),
            (None, None) => ending(None, Fault::Unexpected, 0),
        },
    }
}

/// The value of hexadecimal digits. It saturates.
fn hexadecimal(digits: &[u8]) -> Option<u32> {
    let append =
        |value: u32, &digit: &u8| Some(value.saturating_mul(16).saturating_add(char::from(digit).to_digit(16)?));
    digits.iter().try_fold(0, append)
}

/// The text of a word, a string or a piece of a template, without its delimiters.
#[inline]
pub(crate) fn content(source: &[u8], token: Token) -> &[u8] {
    let text = &source[token.start as usize..token.end as usize];
    match token.kind {
        Kind::String | Kind::TemplateTail => &text[1..text.len() - 1],
        Kind::TemplateHead => &text[1..text.len() - 2],
        _ => text,
    }
}

/// Whether [`content`] is its own value, byte for byte.
#[inline]
pub(crate) fn is_plain(content: &[u8]) -> bool {
    !content.iter().fold(false, |found, &byte| found | (byte >= 0x80) | (byte == b'\\') | (byte == b'\r'))
}

/// The characters that [`content`] stands for.
pub(crate) fn cooked(content: &[u8]) -> Vec<u16> {
    characters(content, true)
}

/// The characters of [`content`] as they are written, but for line ends.
pub(crate) fn raw(content: &[u8]) -> Vec<u16> {
    characters(content, false)
}

fn characters(content: &[u8], reads_escapes: bool) -> Vec<u16> {
    let mut units = Vec::with_capacity(content.len());
    let mut index = 0;
    while index < content.len() {
        let (code_point, end) = match content[index..] {
            [b'\\', ..] if reads_escapes => {
                let escape = escape(content, index);
                (escape.code_point, escape.end)
            }
            [b'\r', b'\n', ..] => (Some(b'\n'.into()), index + 2),
            [b'\r', ..] => (Some(b'\n'.into()), index + 1),
            _ => decode(&content[index..]).map_or((None, index + 1), |(found, width)| (Some(found), index + width)),
        };
        if let Some(code_point) = code_point {
            push_utf16(&mut units, code_point);
        }
        index = end;
    }
    units
}

/// Where the flags begin in the text of a regular expression literal.
pub(crate) fn flags_offset(literal: &[u8]) -> usize {
    memchr::memrchr(b'/', literal).expect("a regular expression has a closing slash") + 1
}

/// The radix that a numeral's prefix gives it, if it has one.
pub(crate) fn radix_of(numeral: &[u8]) -> Option<u32> {
    match numeral {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

/// Rust and boa cap an exponent as they read it, which can change the value of a numeral with this many digits before it.
#[inline]
pub(crate) fn has_unreadable_exponent(numeral: &[u8]) -> bool {
    const MAX_SCALED_DIGITS: usize = 60_000;
    numeral.len() > MAX_SCALED_DIGITS
        && radix_of(numeral).is_none()
        && numeral[MAX_SCALED_DIGITS..].iter().any(|byte| byte.eq_ignore_ascii_case(&b'e'))
}

/// The value of a numeral that has no `n`.
pub(crate) fn number(numeral: &[u8], fault: Fault) -> f64 {
    let radix = radix_of(numeral);
    if radix.is_some() || fault == Fault::OctalNumber {
        let digits = if radix.is_some() { &numeral[2..] } else { numeral };
        let radix = radix.unwrap_or(8);
        return match small_integer(digits, radix) {
            Some(value) => value as f64,
            None => integer(digits, radix).to_f64().unwrap_or(f64::INFINITY),
        };
    }
    if let Some(value) = small_integer(numeral, 10) {
        return value as f64;
    }
    let text: String = numeral.iter().filter(|&&byte| byte != b'_').map(|&byte| char::from(byte)).collect();
    text.parse().expect("the lexer accepts only decimals that Rust does")
}

/// The value of a numeral whose `n` has been taken off.
pub(crate) fn big_integer(numeral: &[u8]) -> BigInt {
    match radix_of(numeral) {
        Some(radix) => integer(&numeral[2..], radix).into(),
        None => integer(numeral, 10).into(),
    }
}

fn small_integer(digits: &[u8], radix: u32) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

fn integer(digits: &[u8], radix: u32) -> BigUint {
    let values: Vec<u8> = digits.iter().filter_map(|&digit| Some(char::from(digit).to_digit(radix)? as u8)).collect();
    join_digits(&values, radix)
}

/// Joins halves, since reading decimal digits one after another takes time with the square of their number.
fn join_digits(values: &[u8], radix: u32) -> BigUint {
    if radix.is_power_of_two() || values.len() <= 2_000 {
        return BigUint::from_radix_be(values, radix).expect("each digit is below the radix");
    }
    let (high, low) = values.split_at(values.len() / 2);
    join_digits(high, radix) * BigUint::from(radix).pow(low.len() as u32) + join_digits(low, radix)
}
