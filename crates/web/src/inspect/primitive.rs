//! Primitives, keys and colours.

use super::Inspector;
use super::options::Compact;
use minijs_object::{Chars, JsResult, PropertyKey, Unpacked, Value, Vm, number};
use std::fmt::Write;

/// A string up to this long is never broken at its line ends.
const SHORT_STRING: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Style {
    Number,
    Text,
    Undefined,
    Null,
    Date,
    RegExp,
    Module,
    Special,
}

impl Style {
    pub fn of(value: Value) -> Self {
        match value.unpack() {
            Unpacked::Undefined => Style::Undefined,
            Unpacked::Null => Style::Null,
            Unpacked::String(_) | Unpacked::Symbol(_) => Style::Text,
            Unpacked::Boolean(_) | Unpacked::Number(_) | Unpacked::BigInt(_) => Style::Number,
            Unpacked::Object(_) => Style::Special,
        }
    }

    /// The style with this name in node.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "number" | "bigint" | "boolean" => Style::Number,
            "string" | "symbol" => Style::Text,
            "undefined" => Style::Undefined,
            "null" => Style::Null,
            "date" => Style::Date,
            "regexp" => Style::RegExp,
            "module" => Style::Module,
            "special" => Style::Special,
            _ => return None,
        })
    }

    pub fn paint(self, text: &str) -> String {
        let (on, off) = match self {
            Style::Number => (33, 39),
            Style::Text => (32, 39),
            Style::Undefined => (90, 39),
            Style::Null => (1, 22),
            Style::Date => (35, 39),
            Style::RegExp => (31, 39),
            Style::Module => (4, 24),
            Style::Special => (36, 39),
        };
        format!("\x1b[{on}m{text}\x1b[{off}m")
    }
}

/// A number's usual text, except that negative zero keeps its sign.
pub(crate) fn number_text(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() { "-0".to_owned() } else { number::to_rust_string(number) }
}

/// A numeral with `_` between its groups of three digits, counted from the point. One with an exponent has none.
fn grouped(numeral: &str) -> String {
    if numeral.contains('e') {
        return numeral.to_owned();
    }
    let point = numeral.find(['.', 'n']).unwrap_or(numeral.len());
    let mut text = String::new();
    for (index, character) in numeral.char_indices() {
        let distance = if index <= point { point - index } else { index - point - 1 };
        let is_between_digits = character.is_ascii_digit() && text.ends_with(|last: char| last.is_ascii_digit());
        if is_between_digits && distance.is_multiple_of(3) {
            text.push('_');
        }
        text.push(character);
    }
    text
}

/// A string literal, in the first kind of quotes that needs no escape.
fn quoted(vm: &mut Vm, units: &[u16]) -> JsResult<String> {
    let lacks = |byte: u8| !units.contains(&byte.into());
    let has_substitution = units.windows(2).any(|pair| pair == [b'$'.into(), b'{'.into()]);
    let quote = [b'\'', b'"', b'`'].into_iter().find(|&quote| lacks(quote) && !(quote == b'`' && has_substitution));
    let quote = char::from(quote.unwrap_or(b'\''));
    let mut text = String::from(quote);
    vm.text_in_pieces(Chars::Utf16(units), |piece| push_escaped(&mut text, piece, quote))?;
    text.push(quote);
    Ok(text)
}

fn push_escaped(text: &mut String, chars: Chars, quote: char) {
    for decoded in char::decode_utf16(chars.iter()) {
        // Writing to a string cannot fail.
        let _ = match decoded {
            Ok('\n') => text.write_str("\\n"),
            Ok('\t') => text.write_str("\\t"),
            Ok('\r') => text.write_str("\\r"),
            Ok('\u{8}') => text.write_str("\\b"),
            Ok('\u{C}') => text.write_str("\\f"),
            Ok(character) if character == quote || character == '\\' => write!(text, "\\{character}"),
            Ok(character) if character.is_control() => write!(text, "\\x{:02X}", u32::from(character)),
            Ok(character) => text.write_char(character),
            Err(error) => write!(text, "\\u{:04x}", error.unpaired_surrogate()),
        };
    }
}

/// `... 3 more items`.
pub(super) fn more(count: usize, noun: &str) -> String {
    format!("... {count} more {noun}{}", if count == 1 { "" } else { "s" })
}

/// A primitive on one line, with no colour.
pub(super) fn plain(vm: &mut Vm, value: Value) -> JsResult<String> {
    Ok(match value.unpack() {
        Unpacked::String(string) => quoted(vm, &string.to_utf16())?,
        Unpacked::Number(number) => number_text(number),
        Unpacked::BigInt(bigint) => bigint.to_digits(vm, 10)? + "n",
        _ => value.describe(),
    })
}

impl Inspector<'_> {
    pub(super) fn paint(&self, text: &str, style: Style) -> String {
        if self.options.colors { style.paint(text) } else { text.to_owned() }
    }

    pub(super) fn primitive(&mut self, value: Value) -> JsResult<String> {
        let Some(string) = value.as_string() else {
            let text = plain(self.vm, value)?;
            let is_grouped = self.options.numeric_separator && (value.is_number() || value.is_bigint());
            return Ok(self.paint(&if is_grouped { grouped(&text) } else { text }, Style::of(value)));
        };
        let units = string.substring(self.vm, 0, string.len().min(self.options.max_string_length)).to_utf16();
        let is_long = self.options.compact != Compact::Always
            && units.len() > SHORT_STRING
            && units.len() + self.indent + 4 > self.options.line_width;
        let mut literal = |units| quoted(self.vm, units).map(|text| self.paint(&text, Style::Text));
        let text = if is_long {
            let lines = units.split_inclusive(|&unit| unit == u16::from(b'\n'));
            lines.map(literal).collect::<JsResult<Vec<_>>>()?.join(&self.indented(" +\n  "))
        } else {
            literal(&units)?
        };
        Ok(if string.len() > units.len() { text + &more(string.len() - units.len(), "character") } else { text })
    }

    pub(super) fn key(&mut self, key: PropertyKey, is_enumerable: bool) -> JsResult<String> {
        let name = key.as_string().map_or_else(|| Ok(key.to_string()), |name| self.vm.rust_string(name))?;
        let is_word = !name.starts_with(|first: char| first.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Ok(match name.as_str() {
            _ if !is_enumerable => format!("[{name}]"),
            "__proto__" => "['__proto__']".to_owned(),
            _ if is_word && !name.is_empty() => name,
            _ => {
                let value = key.to_value(self.vm);
                let text = plain(self.vm, value)?;
                self.paint(&text, Style::Text)
            }
        })
    }
}
