//! What it takes to read boa's tree.

use super::positions::Positions;
use super::repair::{MARK_START, Mark, Repairs};
use crate::Position;
use crate::ast::DeclarationKind;
use boa_ast::{ModuleItem, StatementListItem};
use boa_interner::{Interner, Sym};
use std::collections::BTreeMap;

/// The top of boa's tree.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    /// With whether they are strict.
    Statements(&'a [StatementListItem], bool),
    Module(&'a [ModuleItem]),
}

/// The names and places of one tree.
pub(crate) struct Tree<'a> {
    /// The whole source, as it was written.
    pub source: &'a [u8],
    pub positions: Positions,
    /// The `using` declarations that were respelled as `const`, by the position of their first name.
    pub using_declarations: BTreeMap<Position, DeclarationKind>,
    interner: Interner,
    has_marks: bool,
}

impl<'a> Tree<'a> {
    pub(super) fn new(source: &'a [u8], interner: Interner, positions: Positions, repairs: &Repairs) -> Self {
        let using_declarations = repairs.using_declarations.clone();
        Tree { source, positions, using_declarations, interner, has_marks: !repairs.is_empty() }
    }

    /// Every symbol's number is below this.
    pub fn symbol_bound(&self) -> usize {
        self.interner.len() + 1
    }

    /// The text of `symbol`, after its mark if it has one.
    pub fn spelling(&self, symbol: Sym) -> &[u16] {
        self.split_mark(symbol).1
    }

    pub fn has_mark(&self, symbol: Sym, mark: Mark) -> bool {
        self.has_marks && self.split_mark(symbol).0 == Some(mark)
    }

    fn split_mark(&self, symbol: Sym) -> (Option<Mark>, &[u16]) {
        let units = self.interner.resolve_expect(symbol).utf16();
        if !self.has_marks || units.first() != Some(&(MARK_START as u16)) {
            return (None, units);
        }
        let strip = |mark: Mark| units.strip_prefix(mark.text().encode_utf16().collect::<Vec<_>>().as_slice());
        Mark::ALL.into_iter().find_map(|mark| Some((Some(mark), strip(mark)?))).unwrap_or((None, units))
    }
}
