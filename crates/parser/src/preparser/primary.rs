//! Primary expressions, and the chains of accesses and calls that follow them.

use super::errors::MISPLACED_AWAIT;
use super::expression::{Expr, Shape, Traits};
use super::scopes::NameId;
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::Form;
use crate::lexer::Kind;
use crate::outline::FunctionFlags;

impl PreParser<'_> {
    #[inline]
    pub(super) fn left_hand_side(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let base = self.primary()?;
        self.chain(base, start, true)
    }

    /// An operand that may be followed by a chain.
    #[inline]
    fn primary(&mut self) -> Parsed<Expr> {
        let token = self.token;
        match token.kind {
            Kind::Async => self.async_expression(),
            kind if kind.may_be_identifier() => {
                let name = self.identifier()?;
                self.name_or_arrow(name, token.start)
            }
            Kind::Number | Kind::String => {
                self.number_or_string()?;
                Ok(Expr::with(Shape::Primitive, Traits::DATA))
            }
            Kind::True | Kind::False | Kind::Null => {
                self.advance();
                Ok(Expr::with(Shape::Primitive, Traits::DATA))
            }
            Kind::This => {
                self.uses.this = Some(token.start);
                self.advance();
                Ok(Expr::of(Shape::This))
            }
            Kind::OpenParen => self.parentheses_or_arrow(),
            Kind::OpenBracket => self.array_literal(),
            Kind::OpenBrace => self.object_literal(),
            Kind::Function => self.function_expression(token.start, FunctionFlags::empty()),
            Kind::Class => self.nested(Self::class_expression),
            Kind::New => self.nested(Self::new_expression),
            Kind::Super => self.super_expression(true),
            Kind::Import => self.import_expression(true),
            Kind::TemplateHead | Kind::TemplateTail => self.template(false),
            Kind::Slash | Kind::SlashAssign => self.regexp(),
            Kind::Percent => self.native_call(),
            _ => self.unexpected(),
        }
    }

    #[inline]
    pub(super) fn identifier_reference(&mut self, name: NameId, position: Position) -> Parsed<Expr> {
        if self.scopes.name(name).word == Kind::Arguments {
            if self.context.forbids_arguments {
                let message = "'arguments' is not allowed in class field initializer or static initialization block";
                return self.fail_at(position, message);
            }
            self.uses.arguments = Some(position);
        }
        Ok(Expr { shape: Shape::Identifier, traits: Traits::empty(), reference: self.scopes.refer(name, position) })
    }

    /// Consumes a `#name` that is used.
    pub(super) fn private_reference(&mut self) {
        let name = self.name_of(self.token);
        self.scopes.refer(name, self.token.start);
        self.advance();
    }

    /// Adds accesses, templates and, if they are allowed, calls to `base`, which began at `start`.
    #[inline]
    fn chain(&mut self, mut base: Expr, start: Position, allows_calls: bool) -> Parsed<Expr> {
        let mut links = 0;
        loop {
            let kind = self.token.kind;
            let is_link = matches!(kind, Kind::Dot | Kind::OpenBracket | Kind::TemplateHead | Kind::TemplateTail)
                || allows_calls && matches!(kind, Kind::OpenParen | Kind::QuestionDot);
            if !is_link || base.is_bare(Shape::Arrow) {
                return Ok(base);
            }
            self.count_link(&mut links, start)?;
            base = match kind {
                Kind::Dot => {
                    self.advance();
                    self.member_name(base)?
                }
                Kind::OpenBracket => self.index()?,
                Kind::OpenParen => self.call(base)?,
                Kind::QuestionDot => return self.optional_chain(),
                _ => self.template(true)?,
            };
        }
    }

    /// The name after a dot.
    #[inline]
    fn member_name(&mut self, object: Expr) -> Parsed<Expr> {
        if self.at(Kind::PrivateName) {
            self.private_reference();
            return Ok(Expr::with(Shape::Member, Traits::PRIVATE_ACCESS));
        }
        if !self.token.kind.is_word() {
            return self.unexpected();
        }
        let mut traits = if object.shape == Shape::This { Traits::THIS_PROPERTY } else { Traits::empty() };
        if let b"arguments" | b"caller" | b"callee" = self.lexer.text(self.token) {
            traits |= self.note_inspection(object);
        }
        self.advance();
        Ok(Expr::with(Shape::Member, traits))
    }

    /// Notes a read of `arguments`, `caller` or `callee` on `object`.
    #[cold]
    fn note_inspection(&mut self, object: Expr) -> Traits {
        let name = self.scopes.reference(object.reference).name;
        let is_named = object.shape == Shape::Identifier;
        if self.lexer.text(self.token) == b"callee" {
            let is_arguments = is_named && self.scopes.name(name).word == Kind::Arguments;
            return if is_arguments { Traits::CALLEE } else { Traits::empty() };
        }
        self.scopes.name(name).is_inspected |= is_named;
        self.outline.inspects_calls |= object.traits.contains(Traits::CALLEE);
        Traits::empty()
    }

    fn index(&mut self) -> Parsed<Expr> {
        self.advance();
        self.expression(true)?;
        self.expect(Kind::CloseBracket)?;
        Ok(Expr::of(Shape::Member))
    }

    fn call(&mut self, callee: Expr) -> Parsed<Expr> {
        if callee.shape == Shape::Identifier {
            let name = self.scopes.reference(callee.reference).name;
            if self.scopes.name(name).word == Kind::Eval {
                let here = Some(self.token.start);
                self.last_eval = here;
                self.uses.this = here;
                self.uses.new_target = here;
                self.uses.arguments = here;
                self.uses.super_property = here;
                self.uses.super_call = here;
            }
        }
        self.arguments()?;
        Ok(Expr::of(Shape::Call))
    }

    fn arguments(&mut self) -> Parsed {
        self.advance();
        while !self.at(Kind::CloseParen) {
            self.eat(Kind::Ellipsis);
            self.assignment(true)?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        match self.token.kind {
            Kind::CloseParen => self.expect(Kind::CloseParen),
            Kind::End => self.unexpected(),
            _ if self.follows_await_name() => self.fail_at(self.previous.start, MISPLACED_AWAIT),
            _ => self.fail_at(self.previous.start, "missing ) after argument list"),
        }
    }

    /// The rest of a chain, from its first `?.` on.
    fn optional_chain(&mut self) -> Parsed<Expr> {
        let mut last = Expr::OTHER;
        let mut links = 0;
        loop {
            let is_optional = self.eat(Kind::QuestionDot);
            let kind = self.token.kind;
            last = match kind {
                Kind::OpenBracket => self.index()?,
                Kind::OpenParen => self.call(Expr::OTHER)?,
                Kind::TemplateHead | Kind::TemplateTail => {
                    return self.fail("Invalid tagged template on optional chain");
                }
                _ if is_optional || self.eat(Kind::Dot) => self.member_name(Expr::OTHER)?,
                _ => return Ok(Expr::with(Shape::Other, last.traits)),
            };
            links += 1;
            self.check_chain_length(links)?;
        }
    }

    fn new_expression(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        self.advance();
        if self.eat(Kind::Dot) {
            self.meta_property("target")?;
            if !self.context.allows_new_target {
                return self.fail_at(start, "new.target expression is not allowed here");
            }
            self.uses.new_target = Some(start);
            self.edit_from(start, Form::NewTarget);
            return Ok(Expr::OTHER);
        }
        let callee_start = self.token.start;
        let base = match self.token.kind {
            Kind::Super => self.super_expression(false)?,
            Kind::Import => self.import_expression(false)?,
            _ => self.primary()?,
        };
        self.chain(base, callee_start, false)?;
        match self.token.kind {
            Kind::OpenParen => self.arguments()?,
            Kind::QuestionDot => return self.fail("Invalid optional chain from new expression"),
            _ => {}
        }
        Ok(Expr::OTHER)
    }

    fn meta_property(&mut self, name: &str) -> Parsed {
        if !self.at_word(name) {
            return self.unexpected();
        }
        self.advance();
        Ok(())
    }

    /// `super` with its first link.
    fn super_expression(&mut self, allows_call: bool) -> Parsed<Expr> {
        let start = self.token.start;
        self.advance_as(Form::Super);
        self.uses.this = Some(start);
        match self.token.kind {
            Kind::OpenParen if allows_call && self.context.allows_super_call => {
                self.uses.super_call = Some(start);
                self.arguments()?;
                Ok(Expr::OTHER)
            }
            Kind::Dot | Kind::OpenBracket if self.context.allows_super_property => {
                self.uses.super_property = Some(start);
                if !self.eat(Kind::Dot) {
                    return self.index();
                }
                if self.at(Kind::PrivateName) {
                    return self.fail("Unexpected private field");
                }
                self.member_name(Expr::OTHER)
            }
            _ => self.fail_at(start, "'super' keyword unexpected here"),
        }
    }

    /// `import.meta` or `import(...)`.
    fn import_expression(&mut self, allows_call: bool) -> Parsed<Expr> {
        let start = self.token.start;
        let is_module = self.kind == crate::ProgramKind::Module;
        self.advance();
        if self.eat(Kind::Dot) {
            if self.at_word("defer") || self.at_word("source") {
                return self.fail_at(start, "Import phases are not supported");
            }
            self.meta_property("meta")?;
            if !is_module {
                return self.fail_at(start, "Cannot use 'import.meta' outside a module");
            }
            self.edit_from(start, Form::ImportMeta);
            return Ok(Expr::OTHER);
        }
        match self.token.kind {
            Kind::OpenParen if allows_call => self.advance(),
            Kind::OpenParen => return self.fail_at(start, "Cannot use new with import"),
            _ if is_module => return self.unexpected(),
            _ => return self.fail_at(start, "Cannot use import statement outside a module"),
        }
        self.assignment(true)?;
        if self.eat(Kind::Comma) && !self.at(Kind::CloseParen) {
            self.assignment(true)?;
            self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen)?;
        Ok(Expr::OTHER)
    }

    /// `%Name(...)`.
    fn native_call(&mut self) -> Parsed<Expr> {
        let percent = self.token;
        let Some(exists) = self.options.natives else { return self.unexpected() };
        self.advance();
        if !self.token.kind.is_word() || self.token.start != percent.end || self.peek().kind != Kind::OpenParen {
            return self.unexpected_token(percent);
        }
        let name = self.spelling_at(self.token.start);
        if !exists(&name) {
            return self.fail_at(percent.start, format!("{name} is not defined"));
        }
        self.advance();
        self.edit_from(percent.start, Form::Native);
        self.arguments()?;
        Ok(Expr::OTHER)
    }
}
