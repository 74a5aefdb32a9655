//! Text to numbers, always rounded correctly.

use minijs_heap::Gc;
use num_traits::ToPrimitive;

use super::long::{self, SHORT_NUMERAL};
use crate::{Chars, JsResult, JsString, Vm};

/// Whether `character` is white space or a line terminator to JavaScript.
pub fn is_space(character: char) -> bool {
    character == '\u{FEFF}' || (character.is_whitespace() && character != '\u{85}')
}

/// The radix that `text` starts by naming (`0x`, `0o` or `0b`), and what follows.
pub fn split_radix_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

/// The spec's StringToNumber.
pub fn from_string(vm: &mut Vm, string: Gc<JsString>) -> JsResult<f64> {
    let flat = string.try_flat(vm)?;
    Ok(match flat.chars() {
        Chars::Latin1(digits) if digits.len() <= 9 && digits.iter().all(u8::is_ascii_digit) => {
            digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')).into()
        }
        Chars::Latin1(bytes) if bytes.len() <= SHORT_NUMERAL && bytes.is_ascii() => {
            str::from_utf8(bytes).map_or(f64::NAN, parse)
        }
        text => long::whole_text(vm, text)?,
    })
}

/// The spec's StringToNumber, for text no longer than [`SHORT_NUMERAL`].
pub fn parse(text: &str) -> f64 {
    let text = text.trim_matches(is_space);
    if text.is_empty() {
        return 0.0;
    }
    let number = match split_radix_prefix(text) {
        Some((radix, digits)) => parse_integer(digits, radix),
        None => parse_float_prefix(text).filter(|&(_, length)| length == text.len()).map(|(number, _)| number),
    };
    number.unwrap_or(f64::NAN)
}

/// The longest decimal literal or `Infinity`, with any sign, that `text` starts with, and its length.
pub(super) fn parse_float_prefix(text: &str) -> Option<(f64, usize)> {
    const INFINITY: &str = "Infinity";

    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.starts_with(INFINITY) {
        let infinity = if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY };
        return Some((infinity, text.len() - unsigned.len() + INFINITY.len()));
    }
    // The crate would also take `inf` and `nan`.
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    fast_float2::parse_partial(text).ok()
}

/// The value of `digits`, if it is one or more digits in `radix` and nothing else.
pub(super) fn parse_integer(digits: &str, radix: u32) -> Option<f64> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    if let Ok(small) = u64::from_str_radix(digits, radix) {
        return Some(small as f64);
    }
    let significant = digits.trim_start_matches('0');
    if significant.len() > f64::MAX_EXP as usize {
        return Some(f64::INFINITY);
    }
    num_bigint::BigUint::parse_bytes(significant.as_bytes(), radix)?.to_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_every_form_of_literal() {
        let cases = [("", 0.0), ("\u{FEFF} 5.\n", 5.0), ("-.5e1", -5.0), ("0b101", 5.0), ("+Infinity", f64::INFINITY)];
        for (text, expected) in cases {
            assert_eq!(parse(text), expected, "{text:?}");
        }
    }

    #[test]
    fn refuses_what_only_other_languages_take() {
        for text in ["inf", "infinity", "nan", "1_0", "-0x1", "0x+1", "0x", "1e", ".", "+", "1n", "\u{85}1"] {
            assert!(parse(text).is_nan(), "{text:?}");
        }
    }

    #[test]
    fn a_low_bit_breaks_a_tie_in_a_long_integer() {
        assert_eq!(parse("0x20000000000001000000000000"), 2f64.powi(101));
        assert_eq!(parse("0x20000000000001000000000001"), 2f64.powi(101).next_up());
    }
}
