//! Writes the text that boa parses: the tokens of one part of the source, on one line, with the edits applied.
//!
//! Besides the edits, every number and string becomes `0`, a name after a dot becomes `_`, and any other name becomes
//! letters that spell its index in the function's table of names. That takes boa past escapes and contextual keywords,
//! and spares it much work: it is slow on each character of a word. For the same reason it gets one letter for a
//! [path](super::path).

use super::path::{Cursor, starts_path};
use std::ops::Range;

use super::{Edit, Form};
use crate::lexer::{Kind, Lexer, Token, is_word_byte};
use crate::names::NameTable;
use crate::{Name, Position};

const NO_EDIT: u32 = u32::MAX;

/// Where one byte of the text comes from.
#[derive(Clone, Copy)]
struct Column {
    position: Position,
    edit: u32,
    /// If a path starts here, where it ends. Otherwise zero.
    path_end: Position,
}

/// A text for boa, with the way back to the source.
#[derive(Default)]
pub(crate) struct Respelled {
    pub bytes: Vec<u8>,
    columns: Vec<Column>,
    /// A bound on how deep its tree is.
    pub height: usize,
}

impl Respelled {
    /// The index in `bytes` of one of boa's positions.
    pub fn column(position: boa_ast::Position) -> usize {
        position.column_number() as usize - 1
    }

    pub fn position(&self, column: usize) -> Position {
        self.columns[column].position
    }

    /// Where the path ends, if the name at `column` stands for one.
    pub fn path_end(&self, column: usize) -> Option<Position> {
        Some(self.columns[column].path_end).filter(|&end| end != 0)
    }

    /// The index of the edit that wrote the byte at `column`.
    pub fn edit(&self, column: usize) -> Option<usize> {
        let edit = self.columns[column].edit;
        (edit != NO_EDIT).then_some(edit as usize)
    }
}

/// The number that letters spell: a [`Name`], or the position of a template's text. They are capitals in base 26, lowest
/// first, or else one small letter for 26 to 51. No keyword is either.
pub(crate) fn read_letters(letters: &[u16]) -> u32 {
    match *letters {
        [small] if small >= b'a'.into() => 26 + u32::from(small - u16::from(b'a')),
        _ => letters.iter().rev().fold(0, |number, &letter| number * 26 + u32::from(letter - u16::from(b'A'))),
    }
}

/// What to respell.
pub(crate) struct Part<'a> {
    pub source: &'a [u8],
    pub is_module: bool,
    pub edits: &'a [Edit],
    /// The first edit that can lie inside `range`.
    pub first_edit: usize,
    pub range: Range<Position>,
}

struct Writer<'a> {
    source: &'a [u8],
    names: &'a mut NameTable,
    text: Respelled,
    origin: Column,
    /// For each open brace, whether it is the `${` of a template.
    braces: Vec<bool>,
    follows_dot: bool,
    /// The next arguments are those of a `new`.
    follows_new: bool,
    /// In a class, boa would refuse the next name as the operand.
    follows_delete: bool,
    links: usize,
    brackets: usize,
    deepest_brackets: usize,
}

/// Respells `part`, between `prefix` and `suffix`.
pub(crate) fn respell(part: Part<'_>, prefix: &str, suffix: &str, names: &mut NameTable) -> Respelled {
    let capacity = part.range.len().min(2048) + 16;
    let mut writer = Writer {
        source: part.source,
        names,
        text: Respelled { bytes: Vec::with_capacity(capacity), columns: Vec::with_capacity(capacity), height: 0 },
        origin: Column { position: part.range.start, edit: NO_EDIT, path_end: 0 },
        braces: Vec::new(),
        follows_dot: false,
        follows_new: false,
        follows_delete: false,
        links: 0,
        brackets: 0,
        deepest_brackets: 0,
    };
    writer.write(prefix.as_bytes());
    writer.tokens(&part);
    writer.write(suffix.as_bytes());
    // Between two brackets, the pre-parser's cuts leave a few chains of 64 links, and its limit bounds the nesting.
    writer.text.height = writer.links.min(1024 * (writer.deepest_brackets + 16));
    writer.text
}

impl Writer<'_> {
    fn tokens(&mut self, part: &Part<'_>) {
        let lexer = Lexer::new(&part.source[..part.range.end as usize], part.range.start, part.is_module);
        let mut cursor = Cursor { lexer, edits: &part.edits[part.first_edit..] };
        loop {
            let token = cursor.lexer.next();
            while cursor.edits.first().is_some_and(|edit| edit.form == Form::Semicolon && edit.start <= token.start) {
                self.write(b";");
                cursor.edits = &cursor.edits[1..];
            }
            if token.kind == Kind::End {
                return;
            }
            self.origin = Column { position: token.start, edit: NO_EDIT, path_end: 0 };
            if let Some(edit) = cursor.edits.first().filter(|edit| edit.start == token.start) {
                self.origin.edit = (part.edits.len() - cursor.edits.len()) as u32;
                self.edit(edit.form, token, &mut cursor.lexer);
                cursor.pass_edit();
            } else if let Some(end) = self.pass_path(token, &mut cursor) {
                self.origin.path_end = end;
                self.write(b"A");
            } else {
                self.token(token, &mut cursor.lexer);
            }
            self.follows_new = token.kind == Kind::New;
        }
    }

    /// Passes the path that begins with `first`, if one does, and gives its end.
    #[inline]
    fn pass_path(&mut self, first: Token, cursor: &mut Cursor<'_>) -> Option<Position> {
        if !starts_path(first.kind) || self.follows_dot || std::mem::take(&mut self.follows_delete) {
            return None;
        }
        cursor.pass_links(!self.follows_new, 0)
    }

    fn edit(&mut self, form: Form, first: Token, lexer: &mut Lexer<'_>) {
        for (index, piece) in form.respelling().as_bytes().split(|&byte| byte == b'@').enumerate() {
            match form {
                _ if index == 0 => {}
                Form::Target => self.token(first, lexer),
                _ => self.name(first),
            }
            self.write(piece);
        }
        self.links += 1;
        self.follows_dot = false;
    }

    #[inline]
    fn token(&mut self, token: Token, lexer: &mut Lexer<'_>) {
        self.follows_delete |= token.kind == Kind::Delete;
        let follows_dot = std::mem::replace(&mut self.follows_dot, matches!(token.kind, Kind::Dot | Kind::QuestionDot));
        match token.kind {
            kind if kind.is_word() && follows_dot => return self.append(b"_"),
            kind if kind.is_word() && !kind.may_be_keyword() => return self.name(token),
            Kind::PrivateName => {
                self.write(b"#");
                return self.name(token);
            }
            Kind::Number | Kind::String => return self.write(b"0 "),
            Kind::TemplateHead | Kind::TemplateTail => return self.template(b"`", token),
            Kind::CloseBrace if self.braces.pop() == Some(true) => {
                self.brackets -= 1;
                return self.template(b"}", lexer.rescan_template(token));
            }
            Kind::OpenBrace => {
                self.braces.push(false);
                self.open_bracket();
            }
            Kind::OpenParen | Kind::OpenBracket => self.open_bracket(),
            Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket => self.brackets -= 1,
            Kind::Semicolon => {}
            _ => self.links += 1,
        }
        self.write(lexer.text(token));
    }

    fn open_bracket(&mut self) {
        self.links += 1;
        self.brackets += 1;
        self.deepest_brackets = self.deepest_brackets.max(self.brackets);
    }

    fn template(&mut self, opener: &[u8], text: Token) {
        self.write(opener);
        self.letters(text.start);
        if text.kind == Kind::TemplateHead {
            self.braces.push(true);
            self.open_bracket();
            self.append(b"${");
        } else {
            self.links += 1;
            self.append(b"`");
        }
    }

    fn name(&mut self, token: Token) {
        let name: Name = self.names.intern_token(self.source, token);
        if self.text.bytes.last().is_some_and(|&last| is_word_byte(last)) {
            self.append(b" ");
        }
        self.letters(name.index() as u32);
    }

    fn letters(&mut self, mut number: u32) {
        if (26..52).contains(&number) {
            return self.append(&[b'a' + (number - 26) as u8]);
        }
        loop {
            self.append(&[b'A' + (number % 26) as u8]);
            number /= 26;
            if number == 0 {
                return;
            }
        }
    }

    /// Appends `bytes`, after a space if they could run together with the last token.
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let is_operator = |byte| matches!(byte, b'+' | b'-' | b'<' | b'>' | b'!' | b'=' | b'*' | b'/' | b'?' | b'.');
        if let (Some(&last), Some(&first)) = (self.text.bytes.last(), bytes.first())
            && (is_word_byte(last) && is_word_byte(first) || is_operator(last) && is_operator(first))
        {
            self.append(b" ");
        }
        self.append(bytes);
    }

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.text.bytes.push(byte);
            self.text.columns.push(self.origin);
        }
    }
}
