//! Statements, but for loops.

use super::binding::Declarer;
use super::errors::describe;
use super::expression::Shape;
use super::scopes::{NameId, ScopeKind};
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::Form;
use crate::lexer::{Fault, Kind};

/// A run of statements that weighs more than this is a part of its own. boa's tree takes 40 to 100 times the memory of
/// its text, so this keeps it small.
const MAX_RUN_WEIGHT: u32 = 400;
/// Of nested statements, one at every this many levels is a part of its own.
const LEVELS_PER_PART: u32 = 64;

/// An enclosing label. Entry 0 of the list is unused.
#[derive(Clone, Copy, Default)]
pub(super) struct Label {
    pub labels_loop: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Place {
    /// How many labels are directly before it.
    labels: u32,
    /// It is an item of a list, or the body of a label that is.
    in_list: bool,
}

impl PreParser<'_> {
    /// The statements of a function or the top level, up to `closer`. Gives the place of a `"use strict"`.
    pub(super) fn body(&mut self, closer: Kind) -> Parsed<Option<Position>> {
        let mut use_strict = None;
        let mut old_escape = None;
        while self.at(Kind::String) {
            let token = self.token;
            let expression = self.expression(true)?;
            self.semicolon()?;
            if expression.shape != Shape::Primitive {
                break;
            }
            if matches!(self.lexer.text(token), b"\"use strict\"" | b"'use strict'") {
                use_strict = Some(token.start);
                self.context.strict = true;
            } else if token.fault != Fault::None {
                old_escape.get_or_insert(token);
            }
        }
        if let Some(token) = old_escape.filter(|_| self.context.strict) {
            return self.fail_at(token.start, describe(token.fault));
        }
        self.statement_list(|kind| kind == closer)?;
        Ok(use_strict)
    }

    fn statement_list(&mut self, is_end: impl Fn(Kind) -> bool) -> Parsed {
        let mut run_start = self.token.start;
        let mut weight_before = self.weight;
        while !is_end(self.token.kind) {
            self.statement_list_item()?;
            if self.weight - weight_before > MAX_RUN_WEIGHT {
                self.edit_from(run_start, Form::Statements);
                weight_before += 1;
                self.weight = weight_before;
                run_start = self.token.start;
            }
        }
        Ok(())
    }

    fn statement_list_item(&mut self) -> Parsed {
        let may_be_module_item =
            matches!(self.token.kind, Kind::Import | Kind::Export) && self.scopes.current.kind == ScopeKind::Module;
        if may_be_module_item && self.module_item()? || self.declaration()? {
            return Ok(());
        }
        self.statement_at(Place { labels: 0, in_list: true })
    }

    /// Consumes a declaration other than a `var`, if one begins here.
    #[inline]
    pub(super) fn declaration(&mut self) -> Parsed<bool> {
        match self.token.kind {
            Kind::Function => _ = self.nested(|this| this.function_declaration(false))?,
            Kind::Async if self.at_async_function() => _ = self.nested(|this| this.function_declaration(false))?,
            Kind::Class => _ = self.nested(|this| this.class_declaration(false))?,
            Kind::Const | Kind::Let | Kind::Using | Kind::Await => {
                let Some(declarer) = self.lexical_keyword(false)? else { return Ok(false) };
                self.declarators(declarer, false)?;
                self.semicolon()?;
            }
            _ => return Ok(false),
        }
        self.count_node()?;
        Ok(true)
    }

    pub(super) fn at_async_function(&self) -> bool {
        self.at(Kind::Async) && {
            let next = self.peek();
            next.kind == Kind::Function && !next.after_newline
        }
    }

    /// The body of an `if`, a loop or a `with`.
    pub(super) fn statement(&mut self) -> Parsed {
        self.statement_at(Place { labels: 0, in_list: false })
    }

    fn statement_at(&mut self, place: Place) -> Parsed {
        self.count_node()?;
        let start = self.token.start;
        self.context.statement_depth += 1;
        self.nested(|this| this.statement_inside(place))?;
        if self.context.statement_depth.is_multiple_of(LEVELS_PER_PART) {
            self.edit_from(start, Form::Statements);
        }
        self.context.statement_depth -= 1;
        Ok(())
    }

    fn statement_inside(&mut self, place: Place) -> Parsed {
        match self.token.kind {
            Kind::OpenBrace => self.block(ScopeKind::Block),
            Kind::Semicolon => self.expect(Kind::Semicolon),
            Kind::Var => self.variable_statement(),
            Kind::If => self.if_statement(),
            Kind::For | Kind::While | Kind::Do => {
                let first = self.labels.len() - place.labels as usize;
                self.labels[first..].fill(Label { labels_loop: true });
                self.loop_statement()
            }
            Kind::Return => self.return_statement(),
            Kind::Break | Kind::Continue => self.jump(),
            Kind::Switch => self.switch(),
            Kind::Throw => {
                self.advance();
                if self.token.after_newline {
                    return self.fail_at(self.previous.start, "Illegal newline after throw");
                }
                self.expression(true)?;
                self.semicolon()
            }
            Kind::Try => self.try_statement(),
            Kind::With if self.context.strict => self.fail("Strict mode code may not include a with statement"),
            Kind::With => {
                self.advance();
                self.condition()?;
                self.statement()
            }
            Kind::Debugger => {
                self.advance();
                self.semicolon()
            }
            Kind::Function => self.misplaced_function(),
            Kind::Async if self.at_async_function() => {
                self.fail("Async functions can only be declared at the top level or inside a block.")
            }
            Kind::Class => self.unexpected(),
            Kind::Let if self.at_misplaced_let() => {
                self.fail("Lexical declaration cannot appear in a single-statement context")
            }
            _ => self.expression_or_label(place),
        }
    }

    fn at_misplaced_let(&self) -> bool {
        let next = self.peek();
        next.kind == Kind::OpenBracket
            || !next.after_newline && (next.kind.may_be_identifier() || next.kind == Kind::OpenBrace)
    }

    fn misplaced_function(&mut self) -> Parsed {
        self.fail(match self.context.strict {
            true => "In strict mode code, functions can only be declared at top level or inside a block.",
            false => {
                "In non-strict mode code, functions can only be declared at top level, inside a block, or as the body \
                of an if statement."
            }
        })
    }

    /// A function declaration after `if` or a label, which sloppy code allows.
    fn annex_b_function(&mut self) -> Parsed {
        if self.context.strict {
            return self.misplaced_function();
        }
        let next = self.peek();
        if next.kind == Kind::Star {
            return self.fail_at(next.start, "Generators can only be declared at the top level or inside a block.");
        }
        self.function_declaration(false).map(|_| ())
    }

    pub(super) fn variable_statement(&mut self) -> Parsed {
        self.advance();
        self.declarators(Declarer::Var, false)?;
        self.semicolon()
    }

    fn expression_or_label(&mut self, place: Place) -> Parsed {
        let expression = self.expression(true)?;
        if !self.at(Kind::Colon) || !expression.is_bare(Shape::Identifier) {
            return self.semicolon();
        }
        let name = self.scopes.reference(expression.reference).name;
        self.scopes.retract(name);
        self.labelled(name, place)
    }

    fn labelled(&mut self, name: NameId, place: Place) -> Parsed {
        let index = self.labels.len() as u32;
        let outer = std::mem::replace(&mut self.scopes.name(name).label, index);
        if outer >= self.context.first_label {
            let position = self.previous.start;
            return self.fail_at(position, format!("Label '{}' has already been declared", self.spelling_at(position)));
        }
        self.labels.push(Label::default());
        self.advance();
        if self.at(Kind::Function) && place.in_list {
            self.annex_b_function()?;
        } else {
            self.statement_at(Place { labels: place.labels + 1, ..place })?;
        }
        self.labels.pop();
        self.scopes.name(name).label = outer;
        Ok(())
    }

    pub(super) fn block(&mut self, kind: ScopeKind) -> Parsed {
        let outer = self.scopes.open(kind, self.token.start);
        self.braced_statements()?;
        self.scopes.close(outer);
        Ok(())
    }

    fn braced_statements(&mut self) -> Parsed {
        self.expect(Kind::OpenBrace)?;
        self.statement_list(|kind| kind == Kind::CloseBrace)?;
        self.advance();
        Ok(())
    }

    /// An expression in parentheses.
    pub(super) fn condition(&mut self) -> Parsed {
        self.expect(Kind::OpenParen)?;
        self.expression(true)?;
        if self.eat(Kind::CloseParen) { Ok(()) } else { self.missing_semicolon() }
    }

    fn if_statement(&mut self) -> Parsed {
        self.advance();
        self.condition()?;
        self.branch()?;
        if self.eat(Kind::Else) { self.branch() } else { Ok(()) }
    }

    fn branch(&mut self) -> Parsed {
        if !self.at(Kind::Function) {
            return self.statement();
        }
        let outer = self.scopes.open(ScopeKind::Block, self.token.start);
        self.annex_b_function()?;
        self.scopes.close(outer);
        Ok(())
    }

    fn return_statement(&mut self) -> Parsed {
        if !self.context.allows_return {
            return self.fail("Illegal return statement");
        }
        self.advance();
        if !self.at_statement_end() {
            self.expression(true)?;
        }
        self.semicolon()
    }

    fn jump(&mut self) -> Parsed {
        let start = self.token.start;
        let is_break = self.at(Kind::Break);
        self.advance();
        if self.at_statement_end() {
            return match is_break {
                true if !self.context.allows_break => self.fail_at(start, "Illegal break statement"),
                false if !self.context.allows_continue => {
                    self.fail_at(start, "Illegal continue statement: no surrounding iteration statement")
                }
                _ => self.semicolon(),
            };
        }
        let name = self.identifier()?;
        let label = self.scopes.name(name).label;
        let position = self.previous.start;
        if label < self.context.first_label {
            return self.fail_at(position, format!("Undefined label '{}'", self.spelling_at(position)));
        }
        if !is_break && !self.labels[label as usize].labels_loop {
            let text = self.spelling_at(position);
            let message = format!("Illegal continue statement: '{text}' does not denote an iteration statement");
            return self.fail_at(position, message);
        }
        self.edit_from(start, Form::LabelledJump { label: position });
        self.semicolon()
    }

    fn switch(&mut self) -> Parsed {
        self.advance();
        self.condition()?;
        let outer = self.scopes.open(ScopeKind::Switch, self.token.start);
        let allowed_break = std::mem::replace(&mut self.context.allows_break, true);
        let mut has_default = false;
        self.expect(Kind::OpenBrace)?;
        while !self.eat(Kind::CloseBrace) {
            if self.at(Kind::Default) && std::mem::replace(&mut has_default, true) {
                return self.fail("More than one default clause in switch statement");
            }
            if !self.eat(Kind::Default) {
                self.expect(Kind::Case)?;
                self.expression(true)?;
            }
            self.expect(Kind::Colon)?;
            self.statement_list(|kind| matches!(kind, Kind::Case | Kind::Default | Kind::CloseBrace))?;
        }
        self.context.allows_break = allowed_break;
        self.scopes.close(outer);
        Ok(())
    }

    fn try_statement(&mut self) -> Parsed {
        self.advance();
        self.block(ScopeKind::Block)?;
        if !matches!(self.token.kind, Kind::Catch | Kind::Finally) {
            return self.fail("Missing catch or finally after try");
        }
        if self.eat(Kind::Catch) {
            let outer = self.scopes.open(ScopeKind::Block, self.token.start);
            if self.eat(Kind::OpenParen) {
                self.binding(if self.token.kind.is_word() { Declarer::Catch } else { Declarer::Lexical })?;
                self.expect(Kind::CloseParen)?;
            }
            let parameter_scope = self.scopes.open_body(ScopeKind::Block, self.token.start);
            self.braced_statements()?;
            self.scopes.close(parameter_scope);
            self.scopes.close(outer);
        }
        if self.eat(Kind::Finally) { self.block(ScopeKind::Block) } else { Ok(()) }
    }
}
