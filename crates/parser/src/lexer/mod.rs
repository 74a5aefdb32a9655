//! Splits source bytes into tokens. It allocates nothing: a token is a kind and a range, and [`values`] reads what a
//! literal means when that is wanted.
//!
//! The lexer does not know the grammar. Its caller says where a `/` begins a regular expression, and where a `}`
//! goes on with a template.

mod literals;
mod token;
pub(crate) mod values;

pub(crate) use token::{Fault, Kind, Token};

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

use crate::Position;
use crate::source::{decode, line_terminator};

/// Whether each byte is an ASCII character that can be part of a word.
static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'$' || byte == b'_';
        byte += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

fn is_identifier_start(code_point: u32) -> bool {
    matches!(code_point, 0x24 | 0x5F) || CodePointSetData::new::<IdStart>().contains32(code_point)
}

fn is_identifier_part(code_point: u32) -> bool {
    matches!(code_point, 0x24 | 0x200C | 0x200D) || CodePointSetData::new::<IdContinue>().contains32(code_point)
}

fn is_wide_space(code_point: u32) -> bool {
    matches!(code_point, 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

/// The first line terminator of `bytes`.
fn find_line_terminator(bytes: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, bytes).find(|&index| line_terminator(&bytes[index..]).is_some())
}

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    bytes: &'a [u8],
    position: usize,
    /// `<!--` and `-->` begin comments everywhere but in modules.
    has_html_comments: bool,
}

/// A token's kind and fault, and where it ends.
type Scanned = (Kind, Fault, usize);

impl<'a> Lexer<'a> {
    pub fn new(bytes: &'a [u8], position: Position, is_module: bool) -> Self {
        Lexer { bytes, position: position as usize, has_html_comments: !is_module }
    }

    /// The token that starts at `position`.
    pub fn token_at(bytes: &[u8], position: Position) -> Token {
        Lexer::new(bytes, position, true).next()
    }

    /// The next token, which is not consumed.
    #[inline(never)]
    pub fn peek(&self) -> Token {
        let mut ahead = *self;
        ahead.next()
    }

    pub fn seek(&mut self, position: Position) {
        self.position = position as usize;
    }

    #[inline(always)]
    pub fn text(&self, token: Token) -> &'a [u8] {
        &self.bytes[token.start as usize..token.end as usize]
    }

    /// The byte at `index`, or 0 past the end.
    #[inline(always)]
    fn byte(&self, index: usize) -> u8 {
        self.bytes.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Token {
        let mut start = self.position;
        let mut after_newline = false;
        let (kind, fault, end) = loop {
            let single = |kind| (kind, Fault::None, start + 1);
            match self.byte(start) {
                b' ' | b'\t' | 0x0B | 0x0C => start += 1,
                b'\n' | b'\r' => {
                    after_newline = true;
                    start += 1;
                    while self.byte(start) == b' ' {
                        start += 1;
                    }
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' => break self.word(start),
                b'(' => break single(Kind::OpenParen),
                b')' => break single(Kind::CloseParen),
                b'[' => break single(Kind::OpenBracket),
                b']' => break single(Kind::CloseBracket),
                b'{' => break single(Kind::OpenBrace),
                b'}' => break single(Kind::CloseBrace),
                b',' => break single(Kind::Comma),
                b';' => break single(Kind::Semicolon),
                b':' => break single(Kind::Colon),
                b'.' if !matches!(self.byte(start + 1), b'.' | b'0'..=b'9') => break single(Kind::Dot),
                b'=' if !matches!(self.byte(start + 1), b'=' | b'>') => break single(Kind::Assign),
                b'0'..=b'9' => break self.number(start),
                b'"' | b'\'' => break self.string(start),
                _ => match self.skip_trivia(start, &mut after_newline) {
                    Some(end) => start = end,
                    None => break self.other_token(start),
                },
            }
        };
        self.position = end;
        Token { kind, fault, after_newline, start: start as Position, end: end as Position }
    }

    /// Reads `token` again, as a regular expression.
    pub fn rescan_regexp(&mut self, token: Token) -> Token {
        self.replace(token, self.regexp(token.start as usize))
    }

    /// Reads the `}` in `token` again, as the start of a template's next text.
    pub fn rescan_template(&mut self, token: Token) -> Token {
        self.replace(token, self.template(token.start as usize))
    }

    fn replace(&mut self, token: Token, (kind, fault, end): Scanned) -> Token {
        self.position = end;
        Token { kind, fault, end: end as Position, ..token }
    }

    /// The end of the comment or the non-ASCII space at `start`, if there is one.
    #[inline]
    fn skip_trivia(&self, start: usize, after_newline: &mut bool) -> Option<usize> {
        let rest = &self.bytes[start..];
        let line_end = || Some(start + find_line_terminator(rest).unwrap_or(rest.len()));
        match rest {
            [b'/', b'/', ..] => line_end(),
            [b'/', b'*', text @ ..] => {
                let length = memchr::memchr_iter(b'/', text).find(|&index| index > 0 && text[index - 1] == b'*')?;
                *after_newline = *after_newline || find_line_terminator(&text[..length]).is_some();
                Some(start + length + 3)
            }
            [b'#', b'!', ..] if start == 0 => line_end(),
            [b'<', b'!', b'-', b'-', ..] if self.has_html_comments => line_end(),
            [b'-', b'-', b'>', ..] if self.has_html_comments && (*after_newline || self.position == 0) => line_end(),
            [0x80..=0xFF, ..] => {
                let (code_point, width) = decode(rest)?;
                let ends_line = matches!(code_point, 0x2028 | 0x2029);
                *after_newline |= ends_line;
                (ends_line || is_wide_space(code_point)).then_some(start + width)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn word(&self, start: usize) -> Scanned {
        let mut end = start + 1;
        while is_word_byte(self.byte(end)) {
            end += 1;
        }
        if matches!(self.byte(end), b'\\' | 0x80..) {
            return self.unusual_word(start);
        }
        (Kind::of_word(&self.bytes[start..end]), Fault::None, end)
    }

    /// A word that may have escapes and characters beyond ASCII.
    #[cold]
    fn unusual_word(&self, start: usize) -> Scanned {
        let mut end = start;
        let mut has_escape = false;
        while let Some((code_point, width)) = decode(&self.bytes[end..]) {
            let fits = if end == start { is_identifier_start } else { is_identifier_part };
            if code_point == u32::from(b'\\') {
                if self.byte(end + 1) != b'u' {
                    return (Kind::Illegal, Fault::Unexpected, end + 1);
                }
                let escape = values::escape(self.bytes, end);
                if !escape.code_point.is_some_and(fits) {
                    return (Kind::Illegal, Fault::UnicodeEscape, end + 1);
                }
                has_escape = true;
                end = escape.end;
            } else if fits(code_point) {
                end += width;
            } else {
                break;
            }
        }
        match (end == start, has_escape) {
            (true, _) => (Kind::Illegal, Fault::Unexpected, start),
            (_, true) => (Kind::EscapedWord, Fault::None, end),
            (_, false) => (Kind::of_word(&self.bytes[start..end]), Fault::None, end),
        }
    }

    /// Operators, and the rarer tokens.
    fn other_token(&self, start: usize) -> Scanned {
        let (kind, length) = match self.bytes[start..] {
            [] => (Kind::End, 0),
            [b'=' | b'!', b'=', b'=', ..] => (Kind::Equality, 3),
            [b'=' | b'!', b'=', ..] => (Kind::Equality, 2),
            [b'=', b'>', ..] => (Kind::Arrow, 2),
            [b'!' | b'~', ..] => (Kind::Not, 1),
            [b'&', b'&', b'=', ..] | [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] => (Kind::LogicalAssign, 3),
            [b'&', b'&', ..] => (Kind::And, 2),
            [b'|', b'|', ..] => (Kind::Or, 2),
            [b'?', b'?', ..] => (Kind::Coalesce, 2),
            [b'?', b'.', b'0'..=b'9', ..] => (Kind::Question, 1),
            [b'?', b'.', ..] => (Kind::QuestionDot, 2),
            [b'?', ..] => (Kind::Question, 1),
            [b'+', b'+', ..] | [b'-', b'-', ..] => (Kind::Update, 2),
            [b'>', b'>', b'>', b'=', ..] => (Kind::CompoundAssign, 4),
            [b'>', b'>', b'=', ..] | [b'<', b'<', b'=', ..] | [b'*', b'*', b'=', ..] => (Kind::CompoundAssign, 3),
            [b'+' | b'-' | b'*' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Kind::CompoundAssign, 2),
            [b'>', b'>', b'>', ..] => (Kind::Shift, 3),
            [b'>', b'>', ..] | [b'<', b'<', ..] => (Kind::Shift, 2),
            [b'<' | b'>', b'=', ..] => (Kind::Relation, 2),
            [b'<' | b'>', ..] => (Kind::Relation, 1),
            [b'*', b'*', ..] => (Kind::Power, 2),
            [b'/', b'*', ..] => return (Kind::Illegal, Fault::UnterminatedComment, self.bytes.len()),
            [b'/', b'=', ..] => (Kind::SlashAssign, 2),
            [b'+', ..] => (Kind::Plus, 1),
            [b'-', ..] => (Kind::Minus, 1),
            [b'*', ..] => (Kind::Star, 1),
            [b'/', ..] => (Kind::Slash, 1),
            [b'%', ..] => (Kind::Percent, 1),
            [b'&', ..] => (Kind::BitAnd, 1),
            [b'|', ..] => (Kind::BitOr, 1),
            [b'^', ..] => (Kind::BitXor, 1),
            [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
            [b'.', b'.', ..] => (Kind::Dot, 1),
            [b'.', ..] => return self.number(start),
            [b'`', ..] => return self.template(start),
            [b'#', ..] => return self.private_name(start),
            _ => return self.unusual_word(start),
        };
        (kind, Fault::None, start + length)
    }

    fn private_name(&self, start: usize) -> Scanned {
        let (kind, fault, end) = match self.byte(start + 1) {
            b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' => self.word(start + 1),
            _ => self.unusual_word(start + 1),
        };
        (if kind.is_word() { Kind::PrivateName } else { kind }, fault, end)
    }
}
