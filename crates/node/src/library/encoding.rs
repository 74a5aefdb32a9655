//! The encodings of `Buffer`. As in node, bad input is never an error: it is replaced, skipped or cut off.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD, URL_SAFE_NO_PAD};
use minijs::{Context, Error, FromJs, Result, Value};

/// A script names one by its place here, which js/internal/buffer/encodings.js knows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
    Hex,
}

impl FromJs for Encoding {
    fn from_js(cx: &mut Context, value: &Value) -> Result<Self> {
        use Encoding::*;
        let all = [Utf8, Utf16, Latin1, Ascii, Base64, Base64Url, Hex];
        all.get(usize::from_js(cx, value)?).copied().ok_or_else(|| Error::type_error("Unknown encoding"))
    }
}

/// Decoded text, in the form that is cheapest to make a string of.
pub(super) enum Text {
    Latin1(Vec<u8>),
    Utf8(String),
    Utf16(Vec<u16>),
}

impl minijs::IntoJs for Text {
    fn into_js(self, cx: &mut Context) -> Result<Value> {
        match self {
            Text::Latin1(bytes) => cx.new_latin1_string(&bytes),
            Text::Utf8(text) => cx.new_value(text),
            Text::Utf16(units) => cx.new_utf16_string(&units),
        }
    }
}

impl Encoding {
    pub fn encode(self, cx: &mut Context, text: &Value) -> Result<Vec<u8>> {
        Ok(match self {
            Encoding::Utf8 => String::from_js(cx, text)?.into_bytes(),
            Encoding::Utf16 => text.to_utf16(cx)?.into_iter().flat_map(u16::to_le_bytes).collect(),
            Encoding::Latin1 | Encoding::Ascii => text.to_utf16(cx)?.into_iter().map(|unit| unit as u8).collect(),
            Encoding::Base64 | Encoding::Base64Url => from_base64(&String::from_js(cx, text)?),
            Encoding::Hex => from_hex(&String::from_js(cx, text)?),
        })
    }

    pub fn decode(self, bytes: &[u8]) -> Text {
        match self {
            Encoding::Utf8 if bytes.is_ascii() => Text::Latin1(bytes.to_vec()),
            Encoding::Utf8 => Text::Utf8(String::from_utf8_lossy(bytes).into_owned()),
            Encoding::Utf16 => Text::Utf16(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()),
            Encoding::Latin1 => Text::Latin1(bytes.to_vec()),
            Encoding::Ascii => Text::Latin1(bytes.iter().map(|byte| byte & 0x7f).collect()),
            Encoding::Base64 => Text::Latin1(STANDARD.encode(bytes).into_bytes()),
            Encoding::Base64Url => Text::Latin1(URL_SAFE_NO_PAD.encode(bytes).into_bytes()),
            Encoding::Hex => {
                let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
                Text::Latin1(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 0xf)]).collect())
            }
        }
    }

    /// How much of `encoded` fits in `room` bytes without splitting a character, or in UTF-16 a unit.
    pub fn fitting(self, encoded: &[u8], room: usize) -> usize {
        if encoded.len() <= room {
            return encoded.len();
        }
        match self {
            Encoding::Utf8 => encoded[..=room].iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(0),
            Encoding::Utf16 => room - room % 2,
            _ => room,
        }
    }
}

/// Takes either alphabet, skips what is in neither, and stops at padding.
fn from_base64(text: &str) -> Vec<u8> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    if let Ok(bytes) = STANDARD.decode(text) {
        return bytes;
    }
    let standard = |byte| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => Some(byte).filter(u8::is_ascii_alphanumeric),
    };
    let mut digits: Vec<u8> = text.bytes().take_while(|&byte| byte != b'=').filter_map(standard).collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).expect("any such digits are valid")
}

/// Stops at the first pair that is not two digits.
fn from_hex(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    text.as_bytes()
        .as_chunks()
        .0
        .iter()
        .map_while(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8))
        .collect()
}
