//! Hands parts of the source to boa, and finds the way back from its nodes to names, places and edits.

use std::ops::Range;

use boa_ast::{Expression, Spanned, Statement, StatementListItem};
use boa_interner::{Interner, Sym};

use super::{Lowered, Lowering};
use crate::boa::{self, Edit, Form, Part, Reader, Respelled};
use crate::error::EarlyError;
use crate::lexer::Lexer;
use crate::{ExprId, Name, Position, ProgramKind};

/// An edit that was found in boa's tree.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub edit: Edit,
    index: usize,
}

/// What boa is to parse: a range of the source, and the first edit that can lie inside it.
pub(super) struct Extent {
    range: Range<Position>,
    first_edit: usize,
}

impl Mark {
    /// The text that it stands for.
    pub fn extent(self) -> Extent {
        Extent { range: self.edit.start..self.edit.end, first_edit: self.index + 1 }
    }
}

type Parse<Tree> = fn(Reader<'_>, &mut Interner) -> Result<Tree, boa_parser::Error>;

impl<'a> Lowering<'a> {
    fn part(&self, Extent { range, first_edit }: Extent) -> Part<'a> {
        Part {
            source: self.source,
            is_module: self.unit.kind == ProgramKind::Module,
            edits: &self.unit.outline.edits,
            first_edit,
            range,
        }
    }

    /// Splits a list of statements into the plain ones at its start and the rest, if there is any.
    pub(super) fn split_off_plain_statements(&self, list: Extent) -> (Range<Position>, Option<Extent>) {
        let mut part = self.part(list);
        let plain = boa::take_plain_statements(&mut part);
        (plain, Some(Extent { range: part.range, first_edit: part.first_edit }).filter(|rest| !rest.range.is_empty()))
    }

    /// The parameters or the body of a function.
    pub(super) fn extent(&self, range: Range<Position>) -> Extent {
        Extent { first_edit: self.unit.outline.edits.partition_point(|edit| edit.start < range.start), range }
    }

    /// Parses `extent` between a prefix and a suffix, and runs `lower` on the tree.
    pub(super) fn parse<Tree, T>(
        &mut self,
        extent: Extent,
        (prefix, suffix): (&str, &str),
        parse: Parse<Tree>,
        lower: impl FnOnce(&mut Self, &Tree) -> Lowered<T>,
    ) -> Lowered<T> {
        let start = extent.range.start;
        let part = self.part(extent);
        let text = boa::respell(part, prefix, suffix, &mut self.resolver.names);
        let outer = std::mem::replace(&mut self.text, text);
        let options = self.unit.options;
        let mut lower = Some(lower);
        let result = boa::guarded(self.text.height, options.stop, |guard| {
            match parse(guard.reader(&self.text.bytes), &mut self.interner) {
                _ if guard.has_tripped() || options.should_stop() => Err(EarlyError::stopped()),
                Ok(tree) => lower.take().expect("only a tripped guard makes another attempt")(self, &tree),
                Err(error) => {
                    Err(EarlyError::syntax(format!("Internal error: boa refused valid code: {error}"), start))
                }
            }
        });
        self.text = outer;
        result
    }

    pub(super) fn with_statements<T>(
        &mut self,
        extent: Extent,
        lower: impl FnOnce(&mut Self, &[StatementListItem]) -> Lowered<T>,
    ) -> Lowered<T> {
        self.parse(extent, ("", "}"), boa::parse_statements, |this, body| lower(this, body.statements()))
    }

    /// As `with_statements`, for those that may `break` or `continue` a loop around them.
    pub(super) fn with_inner_statements<T>(
        &mut self,
        extent: Extent,
        lower: impl FnOnce(&mut Self, &[StatementListItem]) -> Lowered<T>,
    ) -> Lowered<T> {
        self.parse(extent, ("for(;;){", "}}"), boa::parse_statements, |this, body| {
            let Statement::ForLoop(wrapper) = first_statement(body.statements()) else { unreachable!("it is a loop") };
            let Statement::Block(block) = wrapper.body() else { unreachable!("its body is a block") };
            lower(this, block.statement_list())
        })
    }

    pub(super) fn with_expression<T>(
        &mut self,
        extent: Extent,
        lower: impl FnOnce(&mut Self, &Expression) -> Lowered<T>,
    ) -> Lowered<T> {
        self.parse(extent, ("throw ", ";}"), boa::parse_statements, |this, body| {
            let Statement::Throw(wrapper) = first_statement(body.statements()) else { unreachable!("it is a throw") };
            lower(this, wrapper.target())
        })
    }

    /// Lowers an expression that is a part of its own.
    ///
    /// Each part of a long chain begins with the one before. They are lowered from the first on, so that boa's trees for
    /// all of them are not alive at once.
    pub(super) fn expression_part(&mut self, part: Mark) -> Lowered<ExprId> {
        if let Some((_, prefix)) = self.lowered_prefix.take_if(|(index, _)| *index == part.index) {
            self.context.assignments += u32::from(self.resolver.arenas[prefix].assigns);
            return Ok(prefix);
        }
        let edits = &self.unit.outline.edits;
        let is_prefix = |edit: &&Edit| edit.start == part.edit.start && edit.form == Form::Expression;
        let prefixes = edits[part.index + 1..].iter().take_while(is_prefix).count();
        // A part may be a target or a callee, so each is taken for a reference.
        for index in (part.index + 1..=part.index + prefixes).rev() {
            let extent = Mark { edit: edits[index], index }.extent();
            self.lowered_prefix = Some((index, self.with_expression(extent, Self::reference_expression)?));
        }
        self.with_expression(part.extent(), Self::reference_expression)
    }

    /// The number that a name or a template's text was respelled as.
    pub(super) fn number_of(&self, symbol: Sym) -> u32 {
        boa::read_letters(self.interner.resolve_expect(symbol).utf16())
    }

    pub(super) fn name(&self, symbol: Sym) -> Name {
        Name::from_index(self.number_of(symbol))
    }

    /// The name that the word or the string at `position` spells.
    pub(super) fn name_at(&mut self, position: Position) -> Name {
        self.resolver.names.intern_token(self.source, Lexer::token_at(self.source, position))
    }

    /// Where `node` starts. Not for operators, whose spans boa computes by walking their operands.
    pub(super) fn start(&mut self, node: &impl Spanned) -> Position {
        self.last_position = self.text.position(Respelled::column(node.span().start()));
        self.last_position
    }

    /// Where the plain code ends, if `identifier` stands for some, such as `a.b(c)`.
    pub(super) fn plain_end(&self, identifier: &impl Spanned) -> Option<Position> {
        self.text.plain_end(Respelled::column(identifier.span().start()))
    }

    fn mark_at(&self, column: usize) -> Option<Mark> {
        self.text.edit(column).map(|index| Mark { edit: self.unit.outline.edits[index], index })
    }

    /// The edit that wrote the start of `node`.
    pub(super) fn mark(&self, node: &impl Spanned) -> Option<Mark> {
        self.mark_at(Respelled::column(node.span().start()))
    }

    /// The form of the keyword just before `node`, if an edit wrote that.
    pub(super) fn mark_before(&self, node: &impl Spanned) -> Option<Mark> {
        self.mark_at(Respelled::column(node.span().start()) - 1)
    }

    /// The edit that `expression` stands for, if it is a `0`.
    pub(super) fn stand_in(&self, expression: &Expression) -> Option<Mark> {
        match expression {
            Expression::Literal(literal) => self.mark(literal),
            _ => None,
        }
    }

    pub(super) fn stands_for(&self, expression: &Expression, form: Form) -> bool {
        self.stand_in(expression).is_some_and(|mark| mark.edit.form == form)
    }

    /// Whether a target was written in parentheses, which boa drops.
    pub(super) fn is_parenthesized(&self, target: &impl Spanned) -> bool {
        self.text.bytes[Respelled::column(target.span().end())] == b')'
    }
}

fn first_statement(items: &[StatementListItem]) -> &Statement {
    match items {
        [StatementListItem::Statement(statement), ..] => statement,
        _ => unreachable!("the prefix begins a statement"),
    }
}
