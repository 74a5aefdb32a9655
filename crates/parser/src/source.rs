//! Source text, and the way from an offset in it to a line and column.

use std::ops::Range;
use std::sync::OnceLock;

/// A byte offset in a [`Source`].
pub type Position = u32;

/// A line and a column in UTF-16 units, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// A named piece of source text. It is kept as WTF-8: UTF-8 that may also encode the lone surrogates of an `eval` string.
#[derive(Debug)]
pub struct Source {
    name: Box<str>,
    source_url: OnceLock<Option<Box<str>>>,
    bytes: Box<[u8]>,
    /// How many bytes at the start of the first line are not the user's, and so are in no column.
    hidden_prefix: Position,
    line_starts: OnceLock<Box<[Position]>>,
}

impl Source {
    /// Source from Rust text.
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self::from_wtf8(name, text.into().into_bytes())
    }

    /// Source from a one-byte JavaScript string.
    pub fn from_latin1(name: &str, text: &[u8]) -> Self {
        if text.is_ascii() {
            return Self::from_wtf8(name, text.to_vec());
        }
        Self::new(name, text.iter().map(|&byte| char::from(byte)).collect::<String>())
    }

    /// Source from a two-byte JavaScript string.
    pub fn from_utf16(name: &str, text: &[u16]) -> Self {
        let mut bytes = Vec::with_capacity(text.len());
        push_wtf8(&mut bytes, text);
        Self::from_wtf8(name, bytes)
    }

    pub(crate) fn from_wtf8(name: &str, bytes: Vec<u8>) -> Self {
        Source {
            name: name.into(),
            source_url: Default::default(),
            bytes: bytes.into(),
            hidden_prefix: 0,
            line_starts: OnceLock::new(),
        }
    }

    pub(crate) fn with_hidden_prefix(self, hidden_prefix: Position) -> Self {
        Source { hidden_prefix, ..self }
    }

    fn line_start(&self, line: usize) -> Position {
        if line == 1 { self.hidden_prefix } else { self.line_starts()[line - 1] }
    }

    /// The file name or other label that messages show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What stack traces and profiles call it: the name in its `//# sourceURL=` comment, if it has one.
    pub fn display_name(&self) -> &str {
        self.source_url.get_or_init(|| source_url(&self.bytes).map(Box::from)).as_deref().unwrap_or(&self.name)
    }

    /// The whole text, as WTF-8.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A part of the text, exactly.
    pub fn utf16(&self, range: Range<Position>) -> Vec<u16> {
        let mut rest = &self.bytes[range.start as usize..range.end as usize];
        if rest.is_ascii() {
            return rest.iter().map(|&byte| byte.into()).collect();
        }
        let mut units = Vec::with_capacity(range.len());
        while let Some((code_point, width)) = decode(rest) {
            push_utf16(&mut units, code_point);
            rest = &rest[width..];
        }
        units
    }

    /// A part of the text, with lone surrogates replaced.
    pub fn text(&self, range: Range<Position>) -> String {
        String::from_utf16_lossy(&self.utf16(range))
    }

    /// The line and column of `position`.
    pub fn line_column(&self, position: Position) -> LineColumn {
        let position = position.min(self.bytes.len() as Position);
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= position);
        let before = &self.bytes[self.line_start(line).min(position) as usize..position as usize];
        let units: u32 = before.iter().map(|&byte| utf16_units(byte)).sum();
        LineColumn { line: line as u32, column: units + 1 }
    }

    /// The extent of a line, counted from 1, without its terminator.
    pub fn line_range(&self, line: u32) -> Range<Position> {
        let start = self.line_start(line as usize);
        let rest = &self.bytes[start as usize..];
        let length = (0..rest.len()).find(|&index| line_terminator(&rest[index..]).is_some()).unwrap_or(rest.len());
        start..start + length as Position
    }

    fn line_starts(&self) -> &[Position] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            for index in memchr::memchr3_iter(b'\n', b'\r', 0xE2, &self.bytes) {
                let inside_last_terminator = starts.last().is_some_and(|&start| start as usize > index);
                if let Some(width) = line_terminator(&self.bytes[index..]).filter(|_| !inside_last_terminator) {
                    starts.push((index + width) as Position);
                }
            }
            starts.into()
        })
    }
}

/// Finds the last such comment without parsing. It could lie inside a string, a template or a block comment only if
/// the end of one came after it, and then it is not believed.
fn source_url(text: &[u8]) -> Option<&str> {
    const KEY: &[u8] = b"sourceURL=";

    let start = memchr::memmem::rfind(text, KEY)?;
    let opening = text[..start].trim_ascii_end();
    let rest = std::str::from_utf8(&text[start + KEY.len()..]).ok()?;
    let url = rest.lines().next()?.trim();
    let is_comment = opening.ends_with(b"//#") || opening.ends_with(b"//@");
    let may_be_enclosed = rest.contains('`') || rest.contains("*/") || url.contains(['"', '\'']);
    let is_one_word = !url.is_empty() && !url.contains(char::is_whitespace);
    if is_comment && is_one_word && !may_be_enclosed { Some(url) } else { None }
}

/// How many UTF-16 units the character that starts with `byte` takes; none for a continuation byte.
fn utf16_units(byte: u8) -> u32 {
    match byte {
        0x80..0xC0 => 0,
        0xF0.. => 2,
        _ => 1,
    }
}

/// The width of the line terminator at the start of `bytes`, if there is one.
pub(crate) fn line_terminator(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\r', b'\n', ..] => Some(2),
        [b'\r' | b'\n', ..] => Some(1),
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => Some(3),
        _ => None,
    }
}

/// The first code point of WTF-8 text, with its width in bytes.
pub(crate) fn decode(bytes: &[u8]) -> Option<(u32, usize)> {
    let &first = bytes.first()?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    let width = first.leading_ones() as usize;
    let lead = u32::from(first) & (0x7F >> width);
    Some((bytes.get(1..width)?.iter().fold(lead, |bits, &byte| bits << 6 | u32::from(byte & 0x3F)), width))
}

/// Appends a code point, which may be a lone surrogate.
pub(crate) fn push_utf16(units: &mut Vec<u16>, code_point: u32) {
    match char::from_u32(code_point) {
        Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        None => units.push(code_point as u16),
    }
}

pub(crate) fn push_wtf8(bytes: &mut Vec<u8>, text: &[u16]) {
    for decoded in char::decode_utf16(text.iter().copied()) {
        match decoded {
            Ok(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(error) => {
                let unit = error.unpaired_surrogate();
                bytes.extend([0xED, 0x80 | (unit >> 6 & 0x3F) as u8, 0x80 | (unit & 0x3F) as u8]);
            }
        }
    }
}
