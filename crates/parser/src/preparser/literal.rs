//! Array, object, template and regular expression literals, and the keys of properties.

use minijs_regexp::{Flags, Regex};

use super::errors::describe_in_template;
use super::expression::{Expr, Shape, Target, Traits};
use super::{Parsed, PreParser};
use crate::Position;
use crate::ast::{FunctionKind, MethodKind};
use crate::boa::Form;
use crate::lexer::{Fault, Kind, Token, values};
use crate::outline::FunctionFlags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyKind {
    Word,
    String,
    Number,
    Private,
    Computed,
}

/// The key of a property or a class element.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub kind: KeyKind,
    /// Its first token.
    pub token: Token,
}

/// A key with the words and the star before it.
#[derive(Clone, Copy)]
pub(super) struct MemberHead {
    pub start: Position,
    pub key: Key,
    pub method_kind: MethodKind,
    pub flags: FunctionFlags,
}

impl MemberHead {
    /// Whether only a method can follow.
    pub fn has_modifiers(self) -> bool {
        self.start != self.key.token.start
    }
}

/// Whether a token can begin a key.
pub(super) fn begins_key(kind: Kind) -> bool {
    kind.is_word() || matches!(kind, Kind::String | Kind::Number | Kind::PrivateName | Kind::OpenBracket)
}

impl PreParser<'_> {
    pub(super) fn array_literal(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let before = (self.outline.edits.len(), self.outline.functions.len());
        let mut traits = Traits::PATTERN | Traits::DATA;
        self.advance();
        while !self.at(Kind::CloseBracket) {
            if self.eat(Kind::Comma) {
                traits.remove(Traits::DATA);
                continue;
            }
            let is_spread = self.eat(Kind::Ellipsis);
            let element = self.element()?;
            traits &= self.pattern_traits(element) | element.traits & Traits::DATA;
            if is_spread {
                let may_be_rest = element.shape != Shape::Assignment && self.at(Kind::CloseBracket);
                traits &= if may_be_rest { Traits::PATTERN } else { Traits::empty() };
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.end_literal(Kind::CloseBracket, start, before, traits)
    }

    /// `before` is how many edits and functions there were at its start.
    fn end_literal(&mut self, closer: Kind, start: Position, before: (usize, usize), traits: Traits) -> Parsed<Expr> {
        if !self.eat(closer) {
            return self.missing_semicolon();
        }
        if traits == Traits::DATA {
            if self.outline.functions.len() == before.1 {
                self.outline.edits.truncate(before.0);
            }
            self.edit_from(start, Form::Data);
        }
        Ok(Expr::with(Shape::Literal, traits))
    }

    pub(super) fn object_literal(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        let before = (self.outline.edits.len(), self.outline.functions.len());
        let mut traits = Traits::PATTERN | Traits::DATA;
        let mut has_prototype = false;
        self.advance();
        while !self.at(Kind::CloseBrace) {
            traits &= self.property(&mut has_prototype)?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.end_literal(Kind::CloseBrace, start, before, traits)
    }

    /// One member of an object literal. Gives the traits that it leaves to the literal.
    fn property(&mut self, has_prototype: &mut bool) -> Parsed<Traits> {
        if self.eat(Kind::Ellipsis) {
            let source = self.element()?;
            let may_be_rest = matches!(source.shape, Shape::Identifier | Shape::Member) && self.at(Kind::CloseBrace);
            return Ok(if may_be_rest { self.pattern_traits(source) } else { Traits::empty() });
        }
        let head = self.member_head(false)?;
        let key = head.key;
        if head.has_modifiers() || self.at(Kind::OpenParen) {
            self.method(head, FunctionKind::Method)?;
            return Ok(Traits::empty());
        }
        if !self.eat(Kind::Colon) {
            return self.shorthand(key);
        }
        let is_prototype = self.is_key(key, "__proto__");
        if is_prototype && std::mem::replace(has_prototype, true) {
            let message = "Duplicate __proto__ fields are not allowed in object literals";
            self.pattern_only.get_or_insert((key.token.start, message));
        }
        let value = self.element()?;
        let may_be_data = !is_prototype && key.kind != KeyKind::Computed;
        Ok(self.pattern_traits(value) | if may_be_data { value.traits & Traits::DATA } else { Traits::empty() })
    }

    fn shorthand(&mut self, key: Key) -> Parsed<Traits> {
        if key.kind != KeyKind::Word || !matches!(self.token.kind, Kind::Comma | Kind::CloseBrace | Kind::Assign) {
            return self.unexpected();
        }
        let name = self.check_identifier(key.token)?;
        let value = self.identifier_reference(name, key.token.start)?;
        self.targets.push(Target::Name(value.reference));
        if self.at(Kind::Assign) {
            self.edit_from(key.token.start, Form::ShorthandWithDefault);
            self.pattern_only.get_or_insert((self.token.start, "Invalid shorthand property initializer"));
            self.initializer()?;
        }
        Ok(self.pattern_traits(value))
    }

    /// A key, after any `get`, `set`, `async` and `*`.
    pub(super) fn member_head(&mut self, in_class: bool) -> Parsed<MemberHead> {
        let start = self.token.start;
        let mut method_kind = MethodKind::Method;
        let mut flags = FunctionFlags::empty();
        if matches!(self.token.kind, Kind::Get | Kind::Set | Kind::Async) {
            let next = self.peek();
            match self.token.kind {
                Kind::Get if begins_key(next.kind) => method_kind = MethodKind::Getter,
                Kind::Set if begins_key(next.kind) => method_kind = MethodKind::Setter,
                Kind::Async if !next.after_newline && (begins_key(next.kind) || next.kind == Kind::Star) => {
                    flags |= FunctionFlags::ASYNC;
                }
                _ => {}
            }
            if method_kind != MethodKind::Method || !flags.is_empty() {
                self.advance();
            }
        }
        if method_kind == MethodKind::Method && self.eat(Kind::Star) {
            flags |= FunctionFlags::GENERATOR;
        }
        if self.token.start != start {
            let form = match method_kind {
                MethodKind::Getter if self.at(Kind::PrivateName) => Form::PrivateGetter,
                MethodKind::Setter if self.at(Kind::PrivateName) => Form::PrivateSetter,
                _ => Form::Omitted,
            };
            self.edit_from(start, form);
        }
        Ok(MemberHead { start, key: self.property_key(in_class)?, method_kind, flags })
    }

    pub(super) fn property_key(&mut self, in_class: bool) -> Parsed<Key> {
        let token = self.token;
        let kind = match token.kind {
            kind if kind.is_word() => {
                self.advance_over_name();
                KeyKind::Word
            }
            Kind::String => {
                self.number_or_string()?;
                self.edit_from(token.start, Form::Name);
                KeyKind::String
            }
            Kind::Number => {
                self.number_or_string()?;
                KeyKind::Number
            }
            Kind::PrivateName if in_class => {
                self.advance();
                KeyKind::Private
            }
            Kind::OpenBracket => {
                self.advance();
                self.assignment(true)?;
                self.expect(Kind::CloseBracket)?;
                KeyKind::Computed
            }
            _ => return self.unexpected(),
        };
        Ok(Key { kind, token })
    }

    /// Whether `key` is `name`, however that is quoted or escaped.
    #[inline]
    pub(super) fn is_key(&self, key: Key, name: &str) -> bool {
        if matches!(key.kind, KeyKind::Number | KeyKind::Computed) {
            return false;
        }
        let content = values::content(self.source, key.token);
        let may_have_escapes = key.kind != KeyKind::Word || key.token.kind == Kind::EscapedWord;
        if may_have_escapes && content.len() > name.len() && content.contains(&b'\\') {
            return values::cooked(content).into_iter().eq(name.encode_utf16());
        }
        content == name.as_bytes()
    }

    pub(super) fn template(&mut self, is_tagged: bool) -> Parsed<Expr> {
        loop {
            let text = self.token;
            if text.kind == Kind::Illegal {
                return self.unexpected();
            }
            if text.fault != Fault::None && !is_tagged {
                return self.fail(describe_in_template(text.fault));
            }
            self.advance();
            if text.kind == Kind::TemplateTail {
                return Ok(Expr::OTHER);
            }
            self.expression(true)?;
            if !self.at(Kind::CloseBrace) {
                return self.fail("Missing } in template expression");
            }
            self.token = self.lexer.rescan_template(self.token);
        }
    }

    pub(super) fn regexp(&mut self) -> Parsed<Expr> {
        self.token = self.lexer.rescan_regexp(self.token);
        if self.at(Kind::Illegal) {
            return self.unexpected();
        }
        let text = self.lexer.text(self.token);
        let offset = values::flags_offset(text);
        let Some(flags) = Flags::parse(text[offset..].iter().map(|&letter| letter.into())) else {
            return self.fail_at(self.token.start + offset as Position, "Invalid regular expression flags");
        };
        if let Err(error) = Regex::new(&values::raw(&text[1..offset - 1]), flags) {
            return self.fail(format!("Invalid regular expression: {}: {error}", String::from_utf8_lossy(text)));
        }
        self.advance_as(Form::RegExp);
        Ok(Expr::OTHER)
    }
}
