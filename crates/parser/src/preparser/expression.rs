//! Sequences and assignments, and what is kept of an expression in case it turns out to be a target or a parameter.

use super::errors::{EVAL_OR_ARGUMENTS, INVALID_PATTERN, MALFORMED_ARROW};
use super::scopes::{NameId, ReferenceId};
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::{Edit, Form};
use crate::error::EarlyError;
use crate::lexer::Kind;
use crate::outline::FunctionFlags;

/// boa gets a chain of operators or accesses in parts of this many links.
const LINKS_PER_PART: u32 = 64;
/// Each link takes a level of the bytecode generator's recursion.
const MAX_LINKS: u32 = 1_000_000;
/// From this depth on within its function, an expression that is longer than `SHORT_EXPRESSION` is a part of its own.
const DEEP_EXPRESSION: u32 = 48;
const SHORT_EXPRESSION: u32 = 128;

/// The outermost form of an expression, as far as the grammar cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Identifier,
    This,
    /// A property access outside an optional chain.
    Member,
    Call,
    /// An array or object literal.
    Literal,
    /// A number, a string, a boolean or `null`.
    Primitive,
    /// An assignment with a plain `=`, to a name, a property or a pattern.
    Assignment,
    Arrow,
    Function,
    Class,
    /// An operator that may not be the base of `**`.
    Unary,
    /// `&&` or `||`.
    Logical,
    Coalesce,
    Other,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Traits: u8 {
        const PARENTHESIZED = 1 << 0;
        /// A literal or an assignment that would be valid in an assignment pattern.
        const ASSIGNMENT_PATTERN = 1 << 1;
        /// A literal or an assignment that would be valid in a binding pattern.
        const BINDING_PATTERN = 1 << 2;
        /// It is made of primitives and functions alone.
        const DATA = 1 << 3;
        /// It ends in `.#name`.
        const PRIVATE_ACCESS = 1 << 4;
        /// It is `this.name`.
        const THIS_PROPERTY = 1 << 5;
        /// It is `arguments.callee`.
        const CALLEE = 1 << 6;
        const PATTERN = Self::ASSIGNMENT_PATTERN.bits() | Self::BINDING_PATTERN.bits();
    }
}

/// All that is kept of an expression.
#[derive(Clone, Copy)]
pub(super) struct Expr {
    pub shape: Shape,
    pub traits: Traits,
    /// Of an identifier, or of one that is assigned to. Otherwise 0.
    pub reference: ReferenceId,
}

impl Expr {
    pub const OTHER: Expr = Expr::of(Shape::Other);

    pub const fn of(shape: Shape) -> Expr {
        Expr::with(shape, Traits::empty())
    }

    pub const fn with(shape: Shape, traits: Traits) -> Expr {
        Expr { shape, traits, reference: 0 }
    }

    /// Whether it has this shape, with no parentheses around it.
    #[inline(always)]
    pub fn is_bare(self, shape: Shape) -> bool {
        self.shape == shape && !self.traits.contains(Traits::PARENTHESIZED)
    }
}

/// Something inside an expression that may still turn out to be a pattern or a list of parameters.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Name(ReferenceId),
    /// The end of a pattern that is assigned to. It needs an edit, unless it turns out to be a parameter.
    PatternEnd(Position),
}

impl PreParser<'_> {
    pub(super) fn expression(&mut self, allows_in: bool) -> Parsed<Expr> {
        let start = self.token.start;
        let first = self.assignment(allows_in)?;
        self.rest_of_sequence(first, start, allows_in)
    }

    #[inline]
    pub(super) fn rest_of_sequence(&mut self, first: Expr, start: Position, allows_in: bool) -> Parsed<Expr> {
        let mut links = 0;
        while self.at(Kind::Comma) {
            self.count_link(&mut links, start)?;
            self.advance();
            self.assignment(allows_in)?;
        }
        Ok(if links == 0 { first } else { Expr::OTHER })
    }

    /// Counts the link that is about to be added to the chain from `start`.
    #[inline(always)]
    pub(super) fn count_link(&mut self, links: &mut u32, start: Position) -> Parsed {
        *links += 1;
        if Self::ends_part(*links) { self.cut_chain(*links, start) } else { Ok(()) }
    }

    /// Whether a chain is cut after this many operands.
    #[inline(always)]
    pub(super) fn ends_part(operands: u32) -> bool {
        operands.is_multiple_of(LINKS_PER_PART)
    }

    #[cold]
    fn cut_chain(&mut self, links: u32, start: Position) -> Parsed {
        self.check_chain_length(links)?;
        self.edit_from(start, Form::Expression);
        self.count_node()
    }

    /// Cuts the sequence from `start` at each of `ends`.
    pub(super) fn cut_sequence(&mut self, start: Position, ends: &[Position]) {
        self.outline.edits.extend(ends.iter().map(|&end| Edit { start, end, form: Form::Expression }));
    }

    pub(super) fn check_chain_length(&mut self, links: u32) -> Parsed {
        if links > MAX_LINKS { self.give_up(EarlyError::too_deep()) } else { Ok(()) }
    }

    /// An AssignmentExpression that is no part of a pattern.
    #[inline]
    pub(super) fn assignment(&mut self, allows_in: bool) -> Parsed<Expr> {
        let first_target = self.targets.len();
        let outer = self.pattern_only.take();
        let start = self.token.start;
        let expression = self.assignment_or_pattern(allows_in)?;
        self.settle_as_expression(first_target)?;
        if self.is_former_target_to_cut(expression, start) {
            self.edit_from(start, Form::Expression);
        }
        self.pattern_only = outer;
        Ok(expression)
    }

    /// Notes that what was parsed since there were `first_target` targets is neither a pattern nor a parameter.
    #[inline(always)]
    pub(super) fn settle_as_expression(&mut self, first_target: usize) -> Parsed {
        if let Some((position, message)) = self.pattern_only {
            return self.fail_at(position, message);
        }
        if self.targets.len() > first_target {
            self.drop_targets(first_target);
        }
        Ok(())
    }

    pub(super) fn drop_targets(&mut self, first: usize) {
        for target in self.targets.drain(first..) {
            if let Target::PatternEnd(end) = target {
                self.outline.edits.push(Edit { start: end - 1, end, form: Form::Target });
            }
        }
    }

    /// An element of a literal or of a parenthesized list. It leaves its targets and any `pattern_only` to the caller.
    pub(super) fn element(&mut self) -> Parsed<Expr> {
        let first_target = self.targets.len();
        let outer = self.pattern_only.take();
        let element = self.assignment_or_pattern(true)?;
        if !element.is_bare(Shape::Literal) && !element.is_bare(Shape::Assignment) {
            self.settle_as_expression(first_target)?;
        }
        if element.reference != 0 {
            self.targets.push(Target::Name(element.reference));
        }
        self.pattern_only = outer.or(self.pattern_only);
        Ok(element)
    }

    /// The kinds of pattern that `element` could be part of.
    pub(super) fn pattern_traits(&mut self, element: Expr) -> Traits {
        let is_bare = !element.traits.contains(Traits::PARENTHESIZED);
        match element.shape {
            Shape::Identifier => {
                let name = self.scopes.reference(element.reference).name;
                match (self.is_immutable_name(name), is_bare) {
                    // As a binding, it gets a message of its own when it is declared.
                    (true, true) => Traits::BINDING_PATTERN,
                    (true, false) => Traits::empty(),
                    (false, true) => Traits::PATTERN,
                    (false, false) => Traits::ASSIGNMENT_PATTERN,
                }
            }
            Shape::Member => Traits::ASSIGNMENT_PATTERN,
            Shape::Literal | Shape::Assignment if is_bare => element.traits & Traits::PATTERN,
            _ => Traits::empty(),
        }
    }

    /// An AssignmentExpression, or a literal that is valid only as a pattern. `pattern_only` must be `None`.
    #[inline]
    pub(super) fn assignment_or_pattern(&mut self, allows_in: bool) -> Parsed<Expr> {
        self.count_node()?;
        let start = self.token.start;
        let expression = self.nested(|this| this.assignment_inside(allows_in))?;
        if self.is_deep_and_long(start)
            && matches!(expression.shape, Shape::Call | Shape::Unary | Shape::Logical | Shape::Coalesce | Shape::Other)
            // A call before these is a loop's target, which needs an edit of its own.
            && !matches!(self.token.kind, Kind::In | Kind::Of)
        {
            self.edit_from(start, Form::Expression);
        }
        Ok(expression)
    }

    #[inline(always)]
    fn is_deep_and_long(&self, start: Position) -> bool {
        self.depth - self.context.base_depth >= DEEP_EXPRESSION && self.previous.end - start > SHORT_EXPRESSION
    }

    /// Whether the expression that has just ended needs a cut that had to wait, since it might have been in a pattern.
    #[inline(always)]
    pub(super) fn is_former_target_to_cut(&self, expression: Expr, start: Position) -> bool {
        self.is_deep_and_long(start) && matches!(expression.shape, Shape::Member | Shape::Literal | Shape::Assignment)
    }

    fn assignment_inside(&mut self, allows_in: bool) -> Parsed<Expr> {
        if self.at(Kind::Yield) && self.context.yield_is_operator {
            return self.yield_expression(allows_in);
        }
        let start = self.token.start;
        let first_target = self.targets.len();
        self.arrow_start = start;
        self.arrow_allows_in = allows_in;
        let mut left = self.operand(0, allows_in)?;
        let next = self.token.kind;
        if left.is_bare(Shape::Arrow) {
            return Ok(left);
        }
        if next.precedence() > 0 {
            left = self.binary(left, start, 0, allows_in)?;
        }
        match self.token.kind {
            Kind::Question => {
                self.advance();
                self.assignment(true)?;
                self.expect(Kind::Colon)?;
                self.assignment(allows_in)?;
                Ok(Expr::OTHER)
            }
            Kind::Arrow if !self.token.after_newline => self.fail_at(start, MALFORMED_ARROW),
            operator if operator.is_assignment() => self.assign_to(left, start, first_target, allows_in),
            _ => Ok(left),
        }
    }

    fn assign_to(&mut self, target: Expr, start: Position, first_target: usize, allows_in: bool) -> Parsed<Expr> {
        let operator = self.token.kind;
        let traits = self.pattern_traits(target);
        if operator == Kind::Assign && target.is_bare(Shape::Literal) {
            self.settle_as_pattern(target, start, first_target)?;
        } else {
            self.settle_as_expression(first_target)?;
            let message = "Invalid left-hand side in assignment";
            if operator == Kind::LogicalAssign && target.shape == Shape::Call {
                return self.fail_at(start, message);
            }
            self.check_target(target, start, message)?;
        }
        if operator == Kind::Assign && target.traits.contains(Traits::THIS_PROPERTY) {
            self.count_this_property();
        }
        self.advance();
        let value = self.assignment(allows_in)?;
        if operator != Kind::Assign {
            return Ok(Expr::OTHER);
        }
        if target.shape == Shape::Identifier {
            let name = self.scopes.reference(target.reference).name;
            self.note_named_value(name, value);
        }
        Ok(Expr { shape: Shape::Assignment, traits, reference: target.reference })
    }

    /// Takes the literal that has just ended as an assignment pattern.
    pub(super) fn settle_as_pattern(&mut self, literal: Expr, start: Position, first_target: usize) -> Parsed {
        if !literal.traits.contains(Traits::ASSIGNMENT_PATTERN) {
            return self.fail_at(start, INVALID_PATTERN);
        }
        self.pattern_only = None;
        for &target in &self.targets[first_target..] {
            if let Target::Name(reference) = target {
                self.scopes.reference(reference).is_write = true;
            }
        }
        self.targets.push(Target::PatternEnd(self.previous.end));
        Ok(())
    }

    /// Checks that the expression that has just ended can be assigned to, other than as a pattern.
    pub(super) fn check_target(&mut self, target: Expr, start: Position, message: &str) -> Parsed {
        match target.shape {
            Shape::Identifier => {
                let reference = self.scopes.reference(target.reference);
                reference.is_write = true;
                let name = reference.name;
                if self.is_immutable_name(name) { self.fail_at(start, EVAL_OR_ARGUMENTS) } else { Ok(()) }
            }
            // What is in the parentheses may be a part of its own.
            Shape::Member if target.traits.contains(Traits::PARENTHESIZED) => {
                self.edit_from(self.previous.start, Form::Target);
                Ok(())
            }
            Shape::Member => Ok(()),
            // Web pages rely on this being an error only when it runs.
            Shape::Call if !self.context.strict => {
                self.edit_from(self.previous.start, Form::Target);
                Ok(())
            }
            _ => self.fail_at(start, message),
        }
    }

    /// Counts the property whose name has just ended, unless the constructor has stored it before.
    fn count_this_property(&mut self) {
        if self.uses.constructor.is_none() {
            return;
        }
        let name = self.scopes.intern(&self.source[self.previous.start as usize..self.previous.end as usize]);
        let stored_by = std::mem::replace(&mut self.scopes.name(name).stored_by, self.uses.constructor);
        self.uses.this_property_count += u32::from(stored_by != self.uses.constructor);
    }

    /// Notes that `name` is given `value`, which has just ended.
    #[inline]
    pub(super) fn note_named_value(&mut self, name: NameId, value: Expr) {
        if value.shape == Shape::Function
            && self.outline.functions.last().is_some_and(|function| !function.flags.contains(FunctionFlags::STRICT))
        {
            self.scopes.name(name).names_sloppy_function = true;
        }
    }

    fn yield_expression(&mut self, allows_in: bool) -> Parsed<Expr> {
        self.context.last_suspension = Some(self.token.start);
        self.advance();
        let is_bare = self.at_statement_end()
            || matches!(self.token.kind, Kind::CloseParen | Kind::CloseBracket | Kind::Colon | Kind::Comma | Kind::In);
        if is_bare {
            self.edit_from(self.previous.start, Form::BareYield);
        } else {
            self.eat(Kind::Star);
            self.assignment(allows_in)?;
        }
        Ok(Expr::OTHER)
    }
}
