//! Source text in which parts are blanked out or overwritten, so that every other character keeps its line and column.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Keep,
    Blank,
    Put(u8),
}

pub struct Blanks<'a> {
    source: &'a str,
    /// By byte offset. The one at a character's first byte counts.
    edits: Vec<Edit>,
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

impl<'a> Blanks<'a> {
    pub fn new(source: &'a str) -> Self {
        Blanks { source, edits: vec![Edit::Keep; source.len()] }
    }

    pub fn blank(&mut self, range: Range<u32>) {
        self.edits[range.start as usize..range.end as usize].fill(Edit::Blank);
    }

    /// Overwrites the character that the byte at `offset` belongs to.
    pub fn put(&mut self, offset: u32, punctuator: u8) {
        self.edits[self.source.floor_char_boundary(offset as usize)] = Edit::Put(punctuator);
    }

    pub fn is_blank(&self, offset: u32) -> bool {
        self.edits[offset as usize] == Edit::Blank
    }

    pub fn spans_lines(&self, range: Range<u32>) -> bool {
        self.source[range.start as usize..range.end as usize].contains(is_line_end)
    }

    /// The first word or punctuator at or after `offset`, past blanks and comments, and where it starts.
    pub fn token_at(&self, offset: u32) -> (u32, &'a str) {
        let mut rest = &self.source[offset as usize..];
        loop {
            rest = rest.trim_start();
            rest = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.split_once(is_line_end).map_or("", |(_, after)| after),
                [b'/', b'*', ..] => rest[2..].split_once("*/").map_or("", |(_, after)| after),
                _ => break,
            };
        }
        let word = rest.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(rest.len());
        let length = if word > 0 { word } else { rest.ceil_char_boundary(1) };
        ((self.source.len() - rest.len()) as u32, &rest[..length])
    }

    /// Blanks each token in `range` that is one of `tokens`. The range holds no strings.
    pub fn blank_tokens(&mut self, range: Range<u32>, tokens: &[&str]) {
        let mut offset = range.start;
        while offset < range.end {
            let (start, token) = self.token_at(offset);
            offset = start + token.len().max(1) as u32;
            if offset <= range.end && tokens.contains(&token) {
                self.blank(start..offset);
            }
        }
    }

    /// Blanks the next token if it is one of `tokens`.
    pub fn blank_next(&mut self, offset: u32, tokens: &[&str]) {
        let (start, token) = self.token_at(offset);
        if tokens.contains(&token) {
            self.blank(start..start + token.len() as u32);
        }
    }

    pub fn finish(self) -> String {
        let mut text = String::with_capacity(self.source.len());
        for (offset, character) in self.source.char_indices() {
            let first = match self.edits[offset] {
                Edit::Put(punctuator) => char::from(punctuator),
                Edit::Blank if !is_line_end(character) => ' ',
                _ => {
                    text.push(character);
                    continue;
                }
            };
            text.push(first);
            // Columns are counted in UTF-16 units.
            if character.len_utf16() == 2 {
                text.push(' ');
            }
        }
        text
    }
}
