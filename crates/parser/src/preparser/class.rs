//! Classes.

use super::binding::Declarer;
use super::expression::{Expr, Shape};
use super::literal::{KeyKind, MemberHead, begins_key};
use super::scopes::{LexicalKind, NameId, ScopeKind};
use super::{Parsed, PreParser};
use crate::Position;
use crate::ast::{FunctionKind, MethodKind};
use crate::boa::{Edit, Form};
use crate::lexer::Kind;
use crate::outline::FunctionFlags;

/// What is known of the class whose elements are being read.
struct Class {
    constructor_kind: FunctionKind,
    has_constructor: bool,
}

impl PreParser<'_> {
    pub(super) fn class_expression(&mut self) -> Parsed<Expr> {
        self.class(false, true)?;
        Ok(Expr::of(Shape::Class))
    }

    /// Gives the place of its name, which only a default export may lack.
    pub(super) fn class_declaration(&mut self, is_default_export: bool) -> Parsed<Option<Position>> {
        self.class(true, is_default_export)
    }

    fn class(&mut self, is_declaration: bool, may_be_anonymous: bool) -> Parsed<Option<Position>> {
        let keyword = self.token;
        let was_strict = std::mem::replace(&mut self.context.strict, true);
        self.advance();
        let mut name = None;
        if !may_be_anonymous || !matches!(self.token.kind, Kind::Extends | Kind::OpenBrace) {
            name = Some((self.identifier()?, self.previous.start));
        }
        if let Some((name, position)) = name {
            self.check_strict_binding(name, position)?;
            if is_declaration {
                self.declare(name, position, Declarer::Lexical)?;
            }
        }
        self.class_tail(name.map(|(name, _)| name))?;
        self.context.strict = was_strict;
        let form = Form::Class { end: self.previous.end };
        self.outline.edits.push(Edit { start: keyword.start, end: keyword.end, form });
        Ok(name.map(|(_, position)| position))
    }

    fn class_tail(&mut self, name: Option<NameId>) -> Parsed {
        let start = self.token.start;
        let mut class = Class { constructor_kind: FunctionKind::BaseConstructor, has_constructor: false };
        if self.eat(Kind::Extends) {
            class.constructor_kind = FunctionKind::DerivedConstructor;
            let first_target = self.targets.len();
            let outer = self.pattern_only.take();
            self.left_hand_side()?;
            self.settle_as_expression(first_target)?;
            self.pattern_only = outer;
        }
        let outer = self.scopes.open(ScopeKind::Private, self.token.start);
        self.expect(Kind::OpenBrace)?;
        while !self.eat(Kind::CloseBrace) {
            self.count_node()?;
            if !self.eat(Kind::Semicolon) {
                self.class_element(&mut class)?;
            }
        }
        self.scopes.close(outer);
        if let Some(name) = name {
            self.scopes.resolve(name, start);
        }
        Ok(())
    }

    fn class_element(&mut self, class: &mut Class) -> Parsed {
        let is_static = self.at(Kind::Static) && {
            let next = self.peek().kind;
            begins_key(next) || matches!(next, Kind::Star | Kind::OpenBrace)
        };
        if is_static {
            self.advance();
            if self.at(Kind::OpenBrace) {
                return self.in_initializer(true, |this| this.block(ScopeKind::Function));
            }
        }
        let head = self.member_head(true)?;
        let position = head.key.token.start;
        if head.key.kind == KeyKind::Private {
            self.declare_private_name(head, is_static)?;
        }
        if is_static && self.is_key(head.key, "prototype") {
            return self.fail_at(position, "Classes may not have a static property named 'prototype'");
        }
        let is_named_constructor = self.is_key(head.key, "constructor");
        if head.has_modifiers() || self.at(Kind::OpenParen) {
            let is_constructor = is_named_constructor && !is_static;
            let kind = if is_constructor { self.constructor_kind(head, class)? } else { FunctionKind::Method };
            return self.method(head, kind);
        }
        if is_named_constructor {
            return self.fail_at(position, "Classes may not have a field named 'constructor'");
        }
        if self.at(Kind::Assign) {
            self.in_initializer(false, |this| this.initializer().map(|_| ()))?;
        }
        self.semicolon()
    }

    fn constructor_kind(&mut self, head: MemberHead, class: &mut Class) -> Parsed<FunctionKind> {
        let message = if head.flags.contains(FunctionFlags::GENERATOR) {
            "Class constructor may not be a generator"
        } else if head.flags.contains(FunctionFlags::ASYNC) {
            "Class constructor may not be an async method"
        } else if head.method_kind != MethodKind::Method {
            "Class constructor may not be an accessor"
        } else if std::mem::replace(&mut class.has_constructor, true) {
            "A class may only have one constructor"
        } else {
            return Ok(class.constructor_kind);
        };
        self.fail_at(head.key.token.start, message)
    }

    fn declare_private_name(&mut self, head: MemberHead, is_static: bool) -> Parsed {
        let position = head.key.token.start;
        if self.is_key(head.key, "#constructor") {
            return self.fail_at(position, "Classes may not have a field named '#constructor'");
        }
        let kind = match head.method_kind {
            MethodKind::Method => LexicalKind::Plain,
            accessor => LexicalKind::HalfAccessor { is_getter: accessor == MethodKind::Getter, is_static },
        };
        let name = self.name_of(head.key.token);
        if self.scopes.declare_lexical(name, position, kind) { Ok(()) } else { self.redeclaration(position) }
    }
}
