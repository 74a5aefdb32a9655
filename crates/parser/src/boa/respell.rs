//! Writes the text that boa parses: the tokens of one part of the source, on one line, with the edits applied.
//!
//! Besides the edits, every number and string becomes `0`, a name after a dot becomes `_`, and any other name becomes
//! letters that spell its index in the function's table of names. That takes boa past escapes and contextual keywords,
//! and spares it much work: it is slow on each character of a word. For the same reason it gets only a stand-in for
//! [plain code](super::plain).

use super::plain::{Cursor, starts_path};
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
    /// If it stands for plain code, where that ends. Otherwise zero.
    plain_end: Position,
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

    /// Where the plain code ends, if the name at `column` stands for some.
    pub fn plain_end(&self, column: usize) -> Option<Position> {
        Some(self.columns[column].plain_end).filter(|&end| end != 0)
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

/// An open bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    /// A brace that surely holds statements, outside any class.
    Block,
    /// Any other brace.
    Brace,
    /// The `${` of a template.
    Template,
    RoundOrSquare,
}

struct Writer<'a> {
    source: &'a [u8],
    names: &'a mut NameTable,
    text: Respelled,
    origin: Column,
    brackets: Vec<Bracket>,
    /// The kind of the last token of the source.
    previous: Kind,
    /// The next token surely begins an item of a list of statements, unless it is a word such as `else`.
    is_at_statement: bool,
    /// Where the classes so far end. A class's braces and semicolons look like those of a block.
    class_end: Position,
    follows_dot: bool,
    /// In a class, boa would refuse the next name as the operand.
    follows_delete: bool,
    links: usize,
    deepest_brackets: usize,
}

/// Respells `part`, between `prefix` and `suffix`.
pub(crate) fn respell(part: Part<'_>, prefix: &str, suffix: &str, names: &mut NameTable) -> Respelled {
    let capacity = part.range.len().min(2048) + 16;
    let mut writer = Writer {
        source: part.source,
        names,
        text: Respelled { bytes: Vec::with_capacity(capacity), columns: Vec::with_capacity(capacity), height: 0 },
        origin: Column { position: part.range.start, edit: NO_EDIT, plain_end: 0 },
        brackets: Vec::new(),
        previous: Kind::End,
        is_at_statement: false,
        class_end: 0,
        follows_dot: false,
        follows_delete: false,
        links: 0,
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
        let mut cursor = Cursor::new(part);
        loop {
            if self.is_at_statement {
                self.plain_statements(&mut cursor);
            }
            let mut ahead = cursor.lexer;
            let token = ahead.next();
            let edit = cursor.edits.first().filter(|edit| edit.start <= token.start);
            if edit.is_some_and(|edit| edit.form == Form::Semicolon) {
                self.semicolon();
                cursor.edits = &cursor.edits[1..];
                continue;
            }
            if token.kind == Kind::End {
                return;
            }
            cursor.lexer = ahead;
            self.origin = Column { position: token.start, edit: NO_EDIT, plain_end: 0 };
            if let Some(edit) = edit {
                self.origin.edit = (part.edits.len() - cursor.edits.len()) as u32;
                self.edit(edit.form, token, &mut cursor.lexer);
                cursor.pass_edit();
            } else if let Some(end) = self.pass_path(token, &mut cursor) {
                self.origin.plain_end = end;
                self.write(b"A");
                self.is_at_statement = false;
            } else {
                self.token(token, &mut cursor.lexer);
            }
            self.previous = token.kind;
        }
    }

    fn plain_statements(&mut self, cursor: &mut Cursor<'_>) {
        let position = cursor.lexer.peek().start;
        if let Some(plain_end) = cursor.pass_statements() {
            self.origin = Column { position, edit: NO_EDIT, plain_end };
            self.write(b"var $;");
        }
    }

    /// No literal has a semicolon directly inside it.
    fn semicolon(&mut self) {
        self.write(b";");
        self.is_at_statement = self.is_outside_classes() && self.brackets.last() != Some(&Bracket::RoundOrSquare);
    }

    fn is_outside_classes(&self) -> bool {
        self.origin.position >= self.class_end
    }

    /// Passes the path that begins with `first`, if one does, and gives its end.
    #[inline]
    fn pass_path(&mut self, first: Token, cursor: &mut Cursor<'_>) -> Option<Position> {
        if !starts_path(first.kind) || self.follows_dot || std::mem::take(&mut self.follows_delete) {
            return None;
        }
        cursor.pass_links(self.previous != Kind::New, 0)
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
        if let Form::Class { end } = form {
            self.class_end = self.class_end.max(end);
        }
        self.links += 1;
        self.follows_dot = false;
        self.is_at_statement &= matches!(form, Form::FunctionDeclaration(_) | Form::Statements);
    }

    #[inline]
    fn token(&mut self, token: Token, lexer: &mut Lexer<'_>) {
        self.follows_delete |= token.kind == Kind::Delete;
        let follows_dot = std::mem::replace(&mut self.follows_dot, matches!(token.kind, Kind::Dot | Kind::QuestionDot));
        let is_at_statement = std::mem::take(&mut self.is_at_statement);
        match token.kind {
            kind if kind.is_word() && follows_dot => return self.append(b"_"),
            kind if kind.is_word() && !kind.may_be_keyword() => return self.name(token),
            Kind::PrivateName => {
                self.write(b"#");
                return self.name(token);
            }
            Kind::Number | Kind::String => return self.write(b"0 "),
            Kind::TemplateHead | Kind::TemplateTail => return self.template(b"`", token),
            Kind::CloseBrace => match self.brackets.pop() {
                Some(Bracket::Template) => return self.template(b"}", lexer.rescan_template(token)),
                closed => self.is_at_statement = closed == Some(Bracket::Block),
            },
            Kind::OpenBrace => {
                let follows_head =
                    matches!(self.previous, Kind::CloseParen | Kind::Else | Kind::Try | Kind::Finally | Kind::Do);
                self.is_at_statement = (is_at_statement || follows_head) && self.is_outside_classes();
                self.open_bracket(if self.is_at_statement { Bracket::Block } else { Bracket::Brace });
            }
            Kind::OpenParen | Kind::OpenBracket => self.open_bracket(Bracket::RoundOrSquare),
            Kind::CloseParen | Kind::CloseBracket => _ = self.brackets.pop(),
            Kind::Semicolon => return self.semicolon(),
            _ => self.links += 1,
        }
        self.write(lexer.text(token));
    }

    fn open_bracket(&mut self, bracket: Bracket) {
        self.links += 1;
        self.brackets.push(bracket);
        self.deepest_brackets = self.deepest_brackets.max(self.brackets.len());
    }

    fn template(&mut self, opener: &[u8], text: Token) {
        self.write(opener);
        self.letters(text.start);
        if text.kind == Kind::TemplateHead {
            self.open_bracket(Bracket::Template);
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
