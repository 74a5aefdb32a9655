//! `while`, `do` and the three kinds of `for`.

use super::binding::Declarer;
use super::errors::RESERVED;
use super::expression::Shape;
use super::scopes::ScopeKind;
use super::{Parsed, PreParser};
use crate::lexer::Kind;

impl PreParser<'_> {
    pub(super) fn loop_statement(&mut self) -> Parsed {
        let keyword = self.token.kind;
        self.advance();
        match keyword {
            Kind::For => self.for_statement(),
            Kind::While => {
                self.condition()?;
                self.loop_body()
            }
            _ => {
                self.loop_body()?;
                self.expect(Kind::While)?;
                self.condition()?;
                if !self.eat(Kind::Semicolon) {
                    self.insert_semicolon();
                }
                Ok(())
            }
        }
    }

    fn loop_body(&mut self) -> Parsed {
        let allowed_break = std::mem::replace(&mut self.context.allows_break, true);
        let allowed_continue = std::mem::replace(&mut self.context.allows_continue, true);
        self.statement()?;
        self.context.allows_break = allowed_break;
        self.context.allows_continue = allowed_continue;
        Ok(())
    }

    fn for_statement(&mut self) -> Parsed {
        let is_await = self.at(Kind::Await);
        if is_await {
            if !self.context.await_is_operator {
                return self.fail(RESERVED);
            }
            self.advance();
        }
        let outer = self.scopes.open(ScopeKind::Block, self.token.start);
        self.expect(Kind::OpenParen)?;
        let declarer = if self.eat(Kind::Var) { Some(Declarer::Var) } else { self.lexical_keyword(true)? };
        match declarer {
            Some(declarer) => self.for_declaration(declarer)?,
            None if self.at(Kind::Semicolon) => {}
            None => self.for_expression(is_await)?,
        }
        let start = self.token.start;
        match self.token.kind {
            Kind::Of => {
                self.advance();
                self.assignment(true)?;
                self.scopes.resolve_subject(start);
            }
            _ if is_await => return self.unexpected(),
            Kind::In => {
                self.advance();
                self.expression(true)?;
                self.scopes.resolve_subject(start);
            }
            _ => {
                self.expect(Kind::Semicolon)?;
                if !self.at(Kind::Semicolon) {
                    self.expression(true)?;
                }
                self.expect(Kind::Semicolon)?;
                if !self.at(Kind::CloseParen) {
                    self.expression(true)?;
                }
            }
        }
        self.expect(Kind::CloseParen)?;
        self.loop_body()?;
        self.scopes.close(outer);
        Ok(())
    }

    fn for_declaration(&mut self, declarer: Declarer) -> Parsed {
        let list = self.declarators(declarer, true)?;
        let name = match self.token.kind {
            Kind::In => "for-in",
            Kind::Of => "for-of",
            _ => return Ok(()),
        };
        if list.count > 1 {
            let message = format!("Invalid left-hand side in {name} loop: Must have a single binding.");
            return self.fail_at(list.start, message);
        }
        let is_legacy_form =
            self.at(Kind::In) && declarer == Declarer::Var && !list.has_pattern && !self.context.strict;
        if list.has_initializer && !is_legacy_form {
            return self.fail_at(list.start, format!("{name} loop variable declaration may not have an initializer."));
        }
        if declarer == Declarer::Using && self.at(Kind::In) {
            return self.fail_at(list.start, "Invalid 'using' in for-in loop");
        }
        Ok(())
    }

    /// The first expression of a head, which is a target if `in` or `of` follows.
    fn for_expression(&mut self, is_await: bool) -> Parsed {
        let first = self.token;
        let first_target = self.targets.len();
        let outer = self.pattern_only.take();
        let target = self.assignment_or_pattern(false)?;
        if !matches!(self.token.kind, Kind::In | Kind::Of) {
            self.settle_as_expression(first_target)?;
            self.rest_of_sequence(target, first.start, false)?;
            if matches!(self.token.kind, Kind::In | Kind::Of) {
                return self.fail_at(first.start, "Invalid left-hand side in for-loop");
            }
        } else if target.is_bare(Shape::Literal) {
            self.settle_as_pattern(target, first.start, first_target)?;
            self.drop_targets(first_target);
        } else {
            let is_async_of = first.kind == Kind::Async && target.shape == Shape::Identifier && !is_await;
            if self.at(Kind::Of) && (first.kind == Kind::Let || is_async_of) {
                let word = self.spelling_at(first.start);
                return self.fail_at(first.start, format!("The left-hand side of a for-of loop may not be '{word}'."));
            }
            self.settle_as_expression(first_target)?;
            self.check_target(target, first.start, "Invalid left-hand side in for-loop")?;
        }
        self.pattern_only = outer;
        Ok(())
    }
}
