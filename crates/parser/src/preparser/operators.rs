//! Unary and binary operators.

use super::expression::{Expr, Shape, Traits};
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::Form;
use crate::lexer::Kind;

impl PreParser<'_> {
    /// Adds to `left`, which began at `start`, the operators that bind more tightly than `floor`.
    pub(super) fn binary(&mut self, mut left: Expr, start: Position, floor: u8, allows_in: bool) -> Parsed<Expr> {
        let mut links = 0;
        loop {
            let operator = self.token;
            let precedence = operator.kind.precedence();
            if precedence <= floor || operator.kind == Kind::In && !allows_in {
                return Ok(left);
            }
            let shape = match operator.kind {
                Kind::And | Kind::Or if left.is_bare(Shape::Coalesce) => return self.unexpected(),
                Kind::Coalesce if left.is_bare(Shape::Logical) => return self.unexpected(),
                Kind::And | Kind::Or => Shape::Logical,
                Kind::Coalesce => Shape::Coalesce,
                Kind::Power if left.is_bare(Shape::Unary) => {
                    let message = "Unary operator used immediately before exponentiation expression. Parenthesis \
                        must be used to disambiguate operator precedence";
                    return self.fail_at(start, message);
                }
                _ => Shape::Other,
            };
            self.count_link(&mut links, start)?;
            self.advance();
            let right_floor = match operator.kind {
                Kind::Power => precedence - 1,
                Kind::Coalesce => Kind::And.precedence(),
                _ => precedence,
            };
            let right_start = self.token.start;
            let right = self.operand(right_floor, allows_in)?;
            if self.token.kind.precedence() > right_floor {
                self.nested(|this| this.binary(right, right_start, right_floor, allows_in))?;
            }
            left = Expr::of(shape);
        }
    }

    /// The operand of an operator of precedence `floor`.
    #[inline]
    pub(super) fn operand(&mut self, floor: u8, allows_in: bool) -> Parsed<Expr> {
        if !self.at(Kind::PrivateName) {
            return self.unary();
        }
        if !allows_in || floor >= Kind::In.precedence() || self.peek().kind != Kind::In {
            return self.unexpected();
        }
        self.private_reference();
        self.edit_from(self.previous.start, Form::PrivateIn);
        Ok(Expr::OTHER)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        match self.token.kind {
            Kind::Not | Kind::Plus | Kind::Minus | Kind::Typeof | Kind::Void | Kind::Delete | Kind::Update => {
                return self.prefix_operator();
            }
            Kind::Await if self.context.await_is_operator => return self.prefix_operator(),
            _ => {}
        }
        let start = self.token.start;
        let operand = self.left_hand_side()?;
        if !self.at(Kind::Update) || self.token.after_newline || operand.is_bare(Shape::Arrow) {
            return Ok(operand);
        }
        self.check_target(operand, start, "Invalid left-hand side expression in postfix operation")?;
        self.advance();
        Ok(Expr::OTHER)
    }

    fn prefix_operator(&mut self) -> Parsed<Expr> {
        let operator = self.token;
        self.advance();
        let first = self.token;
        let operand = self.nested(Self::unary)?;
        match operator.kind {
            Kind::Update => {
                self.check_target(operand, first.start, "Invalid left-hand side expression in prefix operation")?;
                return Ok(Expr::OTHER);
            }
            Kind::Await => self.context.last_suspension = Some(operator.start),
            Kind::Delete if operand.shape == Shape::Identifier && self.context.strict => {
                return self.fail_at(first.start, "Delete of an unqualified identifier in strict mode.");
            }
            Kind::Delete if operand.traits.contains(Traits::PRIVATE_ACCESS) => {
                return self.fail_at(self.previous.start, "Private fields can not be deleted");
            }
            Kind::Minus if first.kind == Kind::Number && operand.shape == Shape::Primitive => {
                return Ok(Expr::with(Shape::Unary, Traits::DATA));
            }
            _ => {}
        }
        Ok(Expr::of(Shape::Unary))
    }
}
