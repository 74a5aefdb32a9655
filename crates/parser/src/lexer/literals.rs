//! Finds the ends of numbers, strings, templates and regular expressions.

use super::{Fault, Kind, Lexer, Scanned, is_identifier_part, is_identifier_start, is_word_byte, values};
use crate::source::{decode, line_terminator};

impl Lexer<'_> {
    #[inline]
    pub(super) fn number(&self, start: usize) -> Scanned {
        let mut end = start;
        while self.byte(end).is_ascii_digit() {
            end += 1;
        }
        let next = self.byte(end);
        let is_plain_integer = !is_word_byte(next)
            && !matches!(next, b'.' | b'\\' | 0x80..)
            && (self.byte(start) != b'0' || end == start + 1);
        if is_plain_integer {
            return (Kind::Number, Fault::None, end);
        }
        match self.numeral(start) {
            Ok((fault, end)) if !self.continues_word(end) => (Kind::Number, fault, end),
            Ok((_, end)) => (Kind::Illegal, Fault::Unexpected, end),
            Err(fault) => (Kind::Illegal, fault, start + 1),
        }
    }

    fn continues_word(&self, index: usize) -> bool {
        match self.byte(index) {
            b'\\' => true,
            0x80.. => decode(&self.bytes[index..]).is_some_and(|(code_point, _)| is_identifier_start(code_point)),
            byte => is_word_byte(byte),
        }
    }

    /// Where a numeral ends, and what strict code has against it.
    fn numeral(&self, start: usize) -> Result<(Fault, usize), Fault> {
        let after_suffix = |end: usize| end + usize::from(self.byte(end) == b'n');
        if let Some(radix) = values::radix_of(&self.bytes[start..]) {
            return Ok((Fault::None, after_suffix(self.digits(start + 2, radix)?)));
        }
        let mut fault = Fault::None;
        let mut end = start;
        if self.byte(start) == b'0' {
            while self.byte(end).is_ascii_digit() {
                end += 1;
            }
            if end > start + 1 {
                if self.bytes[start..end].iter().all(|&digit| digit < b'8') {
                    return Ok((Fault::OctalNumber, end));
                }
                fault = Fault::LeadingZero;
            }
        } else if self.byte(start) != b'.' {
            end = self.digits(start, 10)?;
        }
        if self.byte(end) == b'n' && fault == Fault::None {
            return Ok((fault, end + 1));
        }
        if self.byte(end) == b'.' {
            end = if self.byte(end + 1).is_ascii_digit() { self.digits(end + 1, 10)? } else { end + 1 };
        }
        if matches!(self.byte(end), b'e' | b'E') {
            let sign = usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            end = self.digits(end + 1 + sign, 10)?;
        }
        Ok((fault, end))
    }

    /// The end of one digit or more, which single underscores may separate.
    fn digits(&self, start: usize, radix: u32) -> Result<usize, Fault> {
        let is_digit = |index: usize| char::from(self.byte(index)).is_digit(radix);
        if !is_digit(start) {
            return Err(Fault::Unexpected);
        }
        let mut end = start;
        loop {
            while is_digit(end) {
                end += 1;
            }
            if self.byte(end) != b'_' {
                return Ok(end);
            }
            end += 1;
            if !is_digit(end) {
                return Err(Fault::Separator);
            }
        }
    }

    pub(super) fn string(&self, start: usize) -> Scanned {
        let quote = self.byte(start);
        let mut fault = Fault::None;
        let mut end = start + 1;
        loop {
            match self.bytes.get(end) {
                Some(&byte) if byte > b'\\' => end += 1,
                Some(&byte) if byte == quote => return (Kind::String, fault, end + 1),
                Some(b'\\') => {
                    let escape = values::escape(self.bytes, end);
                    match escape.fault {
                        Fault::None => {}
                        Fault::OctalEscape | Fault::EightOrNineEscape => fault = escape.fault,
                        _ => return (Kind::Illegal, escape.fault, end),
                    }
                    end = escape.end;
                }
                None | Some(b'\n' | b'\r') => return (Kind::Illegal, Fault::Unexpected, end),
                Some(_) => end += 1,
            }
        }
    }

    /// A template's text, from the backtick or the brace at `start`.
    pub(super) fn template(&self, start: usize) -> Scanned {
        let mut fault = Fault::None;
        let mut end = start + 1;
        while let Some(distance) = memchr::memchr3(b'`', b'$', b'\\', &self.bytes[end..]) {
            end += distance;
            match self.bytes[end..] {
                [b'`', ..] => return (Kind::TemplateTail, fault, end + 1),
                [b'$', b'{', ..] => return (Kind::TemplateHead, fault, end + 2),
                [b'$', ..] => end += 1,
                _ => {
                    let escape = values::escape(self.bytes, end);
                    if fault == Fault::None {
                        fault = escape.fault;
                    }
                    end = escape.end;
                }
            }
        }
        (Kind::Illegal, Fault::UnterminatedTemplate, self.bytes.len())
    }

    /// A regular expression with its flags.
    pub(super) fn regexp(&self, start: usize) -> Scanned {
        let mut in_class = false;
        let mut is_escaped = false;
        let mut end = start + 1;
        loop {
            if end == self.bytes.len() || line_terminator(&self.bytes[end..]).is_some() {
                return (Kind::Illegal, Fault::UnterminatedRegExp, end);
            }
            end += 1;
            match self.bytes[end - 1] {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        while let Some((_, width)) = decode(&self.bytes[end..]).filter(|&(next, _)| is_identifier_part(next)) {
            end += width;
        }
        (Kind::RegExp, Fault::None, end)
    }
}
