//! The text that stands around a [piece](super::cut) when it is parsed, and the checks that it was cut rightly.

use super::Body;
use super::cut::Cuts;
use super::repair::{Mark, Repairs};
use crate::Position;
use boa_ast::declaration::Binding;
use boa_ast::expression::Identifier;
use boa_ast::{Declaration, ModuleItem, Statement, StatementListItem};
use boa_interner::Interner;
use std::ops::Range;

/// What a piece's statements belong to.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    TopLevel,
    Function { is_async: bool, is_generator: bool },
}

/// A run of statements, to be parsed on its own.
#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<Position>,
    pub owner: Owner,
}

/// A declaration, because that cannot continue a statement that was left open before it.
fn placeholder() -> String {
    format!(" var {};", Mark::Piece.text())
}

/// The name of the variable, if `item` has the form of a placeholder.
pub(crate) fn placeholder_name(item: &StatementListItem) -> Option<Identifier> {
    let StatementListItem::Statement(statement) = item else { return None };
    let Statement::Var(declaration) = statement.as_ref() else { return None };
    match declaration.0.as_ref().first()?.binding() {
        Binding::Identifier(name) => Some(*name),
        Binding::Pattern(_) => None,
    }
}

/// Adds the edits that stand for the pieces inside `range`, and for the variables that other pieces declare.
pub(super) fn leave_out(inner: &[Range<Position>], range: &Range<Position>, cuts: &Cuts, repairs: &mut Repairs) {
    for piece in inner {
        repairs.replace(piece.start, piece.end, &placeholder());
    }
    let first = cuts.export_lists.partition_point(|&brace| brace < range.start);
    for &brace in cuts.export_lists[first..].iter().take_while(|&&brace| brace < range.end) {
        if !is_left_out(inner, brace) {
            repairs.replace(brace, brace + 1, &format!("}} from '{}'", Mark::Piece.text()));
        }
    }
}

pub(super) fn is_left_out(inner: &[Range<Position>], position: Position) -> bool {
    inner.get(inner.partition_point(|piece| piece.end <= position)).is_some_and(|piece| piece.contains(&position))
}

impl Piece {
    /// Whether statements follow it. If so it is parsed with a placeholder for them, which shows that it is complete.
    fn has_successor(&self, source: &[u8]) -> bool {
        source.get(self.range.end as usize).is_some_and(|&next| next != b'}')
    }

    /// Adds the edits that replace the rest of the source.
    pub(super) fn enclose(&self, source: &[u8], repairs: &mut Repairs) {
        // The semicolon keeps a leading string from being a directive.
        let (before, after) = match self.owner {
            Owner::TopLevel => (";".to_owned(), ""),
            Owner::Function { is_async, is_generator } => (
                format!("{}function{} f(){{;", ["", "async "][is_async as usize], ["", "*"][is_generator as usize]),
                "}",
            ),
        };
        if self.range.start > 0 {
            repairs.replace(0, self.range.start, &before);
        }
        let successor = if self.has_successor(source) { placeholder() } else { String::new() };
        repairs.replace(self.range.end, source.len() as Position, &(successor + after));
    }

    /// The piece's own statements, if what was put around them was parsed as it was meant.
    pub(super) fn unwrap<'a>(&self, body: Body<'a>, source: &[u8], interner: &Interner) -> Option<Body<'a>> {
        let body = match (self.owner, body) {
            (Owner::TopLevel, body) => body,
            (_, Body::Statements([only], _) | Body::Module([ModuleItem::StatementListItem(only)])) => {
                Body::Statements(function_body(only)?, false)
            }
            _ => return None,
        };
        let (first, after) = (usize::from(self.range.start > 0), usize::from(self.has_successor(source)));
        let is_successor = |last: &StatementListItem| {
            placeholder_name(last)
                .is_some_and(|name| interner.resolve_expect(name.sym()).utf8() == Some(Mark::Piece.text()))
        };
        match body {
            Body::Statements(items, _) if after == 0 || items.last().is_some_and(is_successor) => {
                Some(Body::Statements(items.get(first..items.len() - after)?, false))
            }
            Body::Module(items)
                if after == 0
                    || matches!(items.last(), Some(ModuleItem::StatementListItem(last)) if is_successor(last)) =>
            {
                Some(Body::Module(items.get(first..items.len() - after)?))
            }
            _ => None,
        }
    }
}

fn function_body(item: &StatementListItem) -> Option<&[StatementListItem]> {
    let StatementListItem::Declaration(declaration) = item else { return None };
    let body = match declaration.as_ref() {
        Declaration::FunctionDeclaration(function) => function.body(),
        Declaration::GeneratorDeclaration(function) => function.body(),
        Declaration::AsyncFunctionDeclaration(function) => function.body(),
        Declaration::AsyncGeneratorDeclaration(function) => function.body(),
        Declaration::ClassDeclaration(_) | Declaration::Lexical(_) => return None,
    };
    Some(body.statements())
}
