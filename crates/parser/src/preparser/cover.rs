//! Names and lists in parentheses, which are an arrow function's parameters if `=>` follows.

use super::errors::{INVALID_PATTERN, REST_PARAMETER_NOT_LAST};
use super::expression::{Expr, Shape, Target, Traits};
use super::function::Parameters;
use super::scopes::NameId;
use super::{Parsed, PreParser};
use crate::Position;
use crate::lexer::{Kind, Token};
use crate::outline::FunctionFlags;

/// A list in parentheses, which may be an expression, arguments or an arrow's parameters.
struct CoverList {
    parameters: Parameters,
    are_valid_parameters: bool,
    last: Expr,
    /// The first token that a parenthesized expression cannot have.
    not_expression: Option<Token>,
    /// The first comma after a `...`.
    comma_after_rest: Option<Position>,
    /// The ends of the prefixes that are parts of their own, if this is a long sequence.
    cuts: Vec<Position>,
    first_start: Position,
    last_end: Position,
}

impl PreParser<'_> {
    #[inline(always)]
    fn at_arrow(&self) -> bool {
        self.at(Kind::Arrow) && !self.token.after_newline
    }

    /// The identifier that has just ended, or the arrow function whose parameter it is.
    #[inline]
    pub(super) fn name_or_arrow(&mut self, name: NameId, start: Position) -> Parsed<Expr> {
        if self.at_arrow() && self.arrow_start == start {
            return self.arrow_with_one_parameter(name, start, FunctionFlags::empty(), self.arrow_allows_in);
        }
        self.identifier_reference(name, start)
    }

    fn arrow_with_one_parameter(
        &mut self,
        name: NameId,
        start: Position,
        flags: FunctionFlags,
        allows_in: bool,
    ) -> Parsed<Expr> {
        let first_target = self.targets.len();
        self.targets.push(Target::Name(self.scopes.refer(name, self.previous.start)));
        let parameters = Parameters { range: self.previous.clone(), count: 1, length: 1, are_simple: true };
        self.arrow(start, flags, parameters, first_target, allows_in)
    }

    /// An async function or arrow, or `async` as a name.
    pub(super) fn async_expression(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let may_be_arrow = self.arrow_start == start;
        let allows_in = self.arrow_allows_in;
        let name = self.identifier()?;
        if self.token.after_newline {
            return self.name_or_arrow(name, start);
        }
        match self.token.kind {
            Kind::Function => self.function_expression(start, FunctionFlags::ASYNC),
            kind if may_be_arrow && kind.may_be_identifier() && self.peek().kind == Kind::Arrow => {
                let parameter = self.identifier()?;
                if !self.at_arrow() {
                    return self.unexpected();
                }
                self.arrow_with_one_parameter(parameter, start, FunctionFlags::ASYNC, allows_in)
            }
            Kind::OpenParen if may_be_arrow => {
                // If an arrow follows there was no such reference, but one too many does no harm.
                self.identifier_reference(name, start)?;
                let first_target = self.targets.len();
                let list = self.cover_list()?;
                if self.at_arrow() {
                    return self.arrow_after_list(start, FunctionFlags::ASYNC, list, first_target, allows_in);
                }
                self.settle_as_expression(first_target)?;
                Ok(Expr::of(Shape::Call))
            }
            _ => self.name_or_arrow(name, start),
        }
    }

    pub(super) fn parentheses_or_arrow(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let may_be_arrow = self.arrow_start == start;
        let allows_in = self.arrow_allows_in;
        let first_target = self.targets.len();
        let list = self.cover_list()?;
        if self.at_arrow() && may_be_arrow {
            return self.arrow_after_list(start, FunctionFlags::empty(), list, first_target, allows_in);
        }
        if let Some(token) = list.not_expression {
            return if self.at(Kind::End) { self.unexpected() } else { self.unexpected_token(token) };
        }
        self.settle_as_expression(first_target)?;
        self.check_chain_length(list.parameters.count)?;
        self.cut_sequence(list.first_start, &list.cuts);
        let inner = if list.parameters.count == 1 { list.last } else { Expr::OTHER };
        if self.is_former_target_to_cut(inner, start) {
            self.cut_sequence(list.first_start, &[list.last_end]);
        }
        let traits = inner.traits & (Traits::PRIVATE_ACCESS | Traits::CALLEE) | Traits::PARENTHESIZED;
        let reference = if inner.shape == Shape::Identifier { inner.reference } else { 0 };
        Ok(Expr { shape: inner.shape, traits, reference })
    }

    fn cover_list(&mut self) -> Parsed<CoverList> {
        self.advance();
        let inside = self.previous.end;
        let mut list = CoverList {
            parameters: Parameters { range: inside..inside, count: 0, length: 0, are_simple: true },
            are_valid_parameters: true,
            last: Expr::OTHER,
            not_expression: None,
            comma_after_rest: None,
            cuts: Vec::new(),
            first_start: self.token.start,
            last_end: inside,
        };
        loop {
            let is_rest = self.at(Kind::Ellipsis);
            if is_rest || self.at(Kind::CloseParen) {
                list.not_expression.get_or_insert(self.token);
                if !self.eat(Kind::Ellipsis) {
                    break;
                }
            }
            list.last = self.element()?;
            list.last_end = self.previous.end;
            let has_default = list.last.shape == Shape::Assignment;
            list.are_valid_parameters &=
                self.pattern_traits(list.last).contains(Traits::BINDING_PATTERN) && !(is_rest && has_default);
            list.parameters.add(list.last.shape == Shape::Identifier && !is_rest, has_default || is_rest);
            if !self.at(Kind::Comma) {
                break;
            }
            if is_rest {
                list.comma_after_rest.get_or_insert(self.token.start);
            }
            if Self::ends_part(list.parameters.count) {
                list.cuts.push(self.previous.end);
            }
            self.advance();
        }
        list.parameters.range.end = self.token.start;
        if !self.eat(Kind::CloseParen) {
            return self.missing_semicolon();
        }
        Ok(list)
    }

    fn arrow_after_list(
        &mut self,
        start: Position,
        flags: FunctionFlags,
        list: CoverList,
        first_target: usize,
        allows_in: bool,
    ) -> Parsed<Expr> {
        if let Some(comma) = list.comma_after_rest {
            return self.fail_at(comma, REST_PARAMETER_NOT_LAST);
        }
        if !list.are_valid_parameters {
            return self.fail_at(list.first_start, INVALID_PATTERN);
        }
        self.pattern_only = None;
        self.arrow(start, flags, list.parameters, first_target, allows_in)
    }
}
