//! Finds where a *path* ends: a name or `this`, and then accesses and calls, such as `this.rows[i].add(cell, 1)`.
//!
//! boa descends through every level of precedence for each operand, which is most of its time. A path has no operator, so
//! boa gets one name for it, and lowering reads it from the source. Its keys and arguments are names, paths, primitives,
//! functions and plain data.

use super::edits::{self, Edit, Form};
use crate::Position;
use crate::lexer::{Kind, Lexer, Token};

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

impl Cursor<'_> {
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
        let mut lookahead = self.lexer;
        if lookahead.next().kind == Kind::CloseParen {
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
            Some(edit) if matches!(edit.form, Form::Function(_) | Form::Data) => self.pass_edit(),
            None if starts_path(first.kind) => _ = self.pass_links(true, depth),
            None if matches!(first.kind, Kind::Number | Kind::String | Kind::True | Kind::False | Kind::Null) => {}
            _ => return None,
        }
        Some(())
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
