//! Finds the extent of *plain* code, which has no operator and no control flow.
//!
//! boa descends through every level of precedence for each operand, which is most of its time. So it gets one name for a
//! path and one declaration for a run of plain statements, and lowering reads those from the source.
//!
//! ```text
//! operand    path | primitive | function | literal of plain data
//! path       (name | this) ( .word | [operand] | (operand, ...) )*
//! statement  operand; | path = operand; | return operand; | var name = operand, ...; | function declaration
//! ```

use super::Part;
use super::edits::{self, Edit, Form};
use crate::Position;
use crate::lexer::{Kind, Lexer, Token};
use std::ops::Range;

/// How deeply brackets may nest in a path. A token is scanned at most once for each level.
const MAX_DEPTH: u32 = 6;

/// Whether a path can begin with this kind of token. Lowering has rules of its own for `eval` and `arguments`, which an
/// escape could spell.
pub(crate) fn starts_path(kind: Kind) -> bool {
    matches!(kind, Kind::Identifier | Kind::This | Kind::Get | Kind::Set)
}

/// A place between two tokens.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub lexer: Lexer<'a>,
    /// The edits that lie ahead.
    pub edits: &'a [Edit],
}

impl<'a> Cursor<'a> {
    /// At the start of `part`.
    pub fn new(part: &Part<'a>) -> Self {
        let lexer = Lexer::new(&part.source[..part.range.end as usize], part.range.start, part.is_module);
        Cursor { lexer, edits: &part.edits[part.first_edit..] }
    }

    /// Passes the plain statements that come next in a list. Gives their end, if there is any.
    pub fn pass_statements(&mut self) -> Option<Position> {
        let mut end = None;
        loop {
            let mut ahead = *self;
            let Some(later_end) = ahead.statement() else { return end };
            end = Some(later_end);
            *self = ahead;
        }
    }

    /// Gives the statement's end.
    fn statement(&mut self) -> Option<Position> {
        let first = self.lexer.peek();
        if let Some(&Edit { start, end, form: Form::FunctionDeclaration(_) }) = self.edits.first()
            && start == first.start
            && first.kind == Kind::Function
        {
            self.pass_edit();
            return Some(end);
        }
        match first.kind {
            Kind::Return => {
                self.unedited_token()?;
                if let Some(end) = self.semicolon() {
                    return Some(end);
                }
                self.operand(0)?;
            }
            Kind::Var | Kind::Let | Kind::Const => {
                self.unedited_token()?;
                self.declarator()?;
                while self.eat(Kind::Comma) {
                    self.declarator()?;
                }
            }
            _ => {
                self.operand(0)?;
                if starts_path(first.kind) && self.eat(Kind::Assign) {
                    self.operand(0)?;
                }
            }
        }
        self.semicolon()
    }

    fn declarator(&mut self) -> Option<()> {
        self.unedited_token().filter(|name| starts_path(name.kind))?;
        if self.eat(Kind::Assign) { self.operand(0) } else { Some(()) }
    }

    /// Passes a semicolon, written or inserted, and gives its end.
    fn semicolon(&mut self) -> Option<Position> {
        let next = self.lexer.peek();
        if let [Edit { start, form: Form::Semicolon, .. }, later @ ..] = self.edits
            && *start <= next.start
        {
            self.edits = later;
            return Some(*start);
        }
        self.eat(Kind::Semicolon).then_some(next.end)
    }

    /// Passes the links of the path whose first token is just behind. Gives their end, if there is any link.
    #[inline]
    pub fn pass_links(&mut self, allows_calls: bool, depth: u32) -> Option<Position> {
        let mut end = None;
        loop {
            let mut ahead = *self;
            let Some(last) = ahead.link(allows_calls, depth) else { return end };
            end = Some(last.end);
            *self = ahead;
        }
    }

    /// Gives the link's last token.
    fn link(&mut self, allows_calls: bool, depth: u32) -> Option<Token> {
        match self.unedited_token()?.kind {
            Kind::Dot => self.unedited_token().filter(|name| name.kind.is_word()),
            Kind::OpenBracket if depth < MAX_DEPTH => {
                self.operand(depth + 1)?;
                self.unedited_token().filter(|closer| closer.kind == Kind::CloseBracket)
            }
            Kind::OpenParen if allows_calls && depth < MAX_DEPTH => self.arguments(depth + 1),
            _ => None,
        }
    }

    fn arguments(&mut self, depth: u32) -> Option<Token> {
        if self.lexer.peek().kind == Kind::CloseParen {
            return self.unedited_token();
        }
        loop {
            self.operand(depth)?;
            let separator = self.unedited_token()?;
            match separator.kind {
                Kind::Comma => {}
                Kind::CloseParen => return Some(separator),
                _ => return None,
            }
        }
    }

    fn operand(&mut self, depth: u32) -> Option<()> {
        let first = self.lexer.next();
        match self.edits.first().filter(|edit| edit.start <= first.start) {
            Some(edit) if edit.start == first.start && matches!(edit.form, Form::Function(_) | Form::Data) => {
                self.pass_edit()
            }
            None if starts_path(first.kind) => _ = self.pass_links(true, depth),
            None if matches!(first.kind, Kind::Number | Kind::String | Kind::True | Kind::False | Kind::Null) => {}
            _ => return None,
        }
        Some(())
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let mut ahead = *self;
        let is_there = ahead.unedited_token().is_some_and(|token| token.kind == kind);
        if is_there {
            *self = ahead;
        }
        is_there
    }

    /// The next token, unless an edit applies to it or goes before it.
    #[inline]
    fn unedited_token(&mut self) -> Option<Token> {
        let token = self.lexer.next();
        self.edits.first().is_none_or(|edit| edit.start > token.start).then_some(token)
    }

    /// Passes the next edit, and those inside it.
    pub fn pass_edit(&mut self) {
        self.lexer.seek(self.edits[0].end);
        self.edits = edits::after_first(self.edits);
    }
}

/// Takes the plain statements off the start of a list of statements, and gives their extent.
pub(crate) fn take_plain_statements(part: &mut Part<'_>) -> Range<Position> {
    let mut cursor = Cursor::new(part);
    let start = part.range.start;
    part.range.start = cursor.pass_statements().unwrap_or(start);
    part.first_edit = part.edits.len() - cursor.edits.len();
    if cursor.lexer.peek().kind == Kind::End {
        part.range.end = part.range.start;
    }
    start..part.range.start
}
