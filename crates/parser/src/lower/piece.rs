//! Lowers the pieces of a large source in the places that they were cut from.

use super::{Lowered, Lowering};
use crate::ast::FunctionKind;
use crate::front::{self, Body, Goal, Mark, Owner, Piece};
use crate::{ProgramKind, StmtId};
use boa_ast::StatementListItem;

impl Lowering<'_> {
    /// The piece that `item` stands for, if it is a placeholder in a place where that is right.
    pub(super) fn piece_for(&mut self, item: &StatementListItem) -> Option<Piece> {
        let name = front::placeholder_name(item).filter(|name| self.tree.has_mark(name.sym(), Mark::Piece))?;
        let range = self.request.input.cuts.piece_at(self.start(&name))?;
        let function = &self.resolver.arenas[self.context.function];
        let owner = match function.kind {
            _ if self.context.scope != function.body_scope || !self.class_scopes.is_empty() => return None,
            FunctionKind::TopLevel => Owner::TopLevel,
            _ => Owner::Function { is_async: function.is_async, is_generator: function.is_generator },
        };
        Some(Piece { range, owner })
    }

    pub(super) fn piece(&mut self, piece: &Piece) -> Lowered<Box<[StmtId]>> {
        let goal = match self.request.kind {
            ProgramKind::Module => Goal::Module,
            _ if self.context.strict => Goal::StrictScript,
            _ => Goal::Script,
        };
        self.pieces_lowered += 1;
        front::parse(self.request.input, Some(piece), goal, &mut |body, tree| {
            let symbols = std::mem::replace(&mut self.symbols, vec![None; tree.symbol_bound()]);
            let tree = std::mem::replace(&mut self.tree, tree);
            let statements = match body {
                Body::Statements(items, _) => self.statements(items),
                Body::Module(items) => self.module_items(items),
            };
            (self.tree, self.symbols) = (tree, symbols);
            statements
        })
    }
}
