//! Identifiers, binding patterns, and the declarations of variables.

use super::errors::{ESCAPED_KEYWORD, EVAL_OR_ARGUMENTS, RESERVED, REST_NOT_LAST, STRICT_RESERVED};
use super::literal::KeyKind;
use super::scopes::{LexicalKind, NameId, ScopeKind};
use super::{Parsed, PreParser};
use crate::Position;
use crate::boa::Form;
use crate::lexer::{Kind, Token};
use crate::outline::ModuleName;

/// What declares a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Declarer {
    Var,
    Let,
    Const,
    Using,
    Parameter,
    /// A `catch` whose parameter is a plain name.
    Catch,
    /// A class, an import, a `catch` pattern, or a function that is scoped to its block or module.
    Lexical,
    SloppyFunction,
}

/// What a `for` needs to know of the declarations in its head.
pub(super) struct Declarators {
    pub count: u32,
    pub start: Position,
    pub has_initializer: bool,
    pub has_pattern: bool,
}

impl PreParser<'_> {
    /// The name that a word or a private name spells.
    #[inline]
    pub(super) fn name_of(&mut self, token: Token) -> NameId {
        let text = self.lexer.text(token);
        if token.kind == Kind::EscapedWord || token.kind == Kind::PrivateName && text.contains(&b'\\') {
            return self.scopes.intern_owned(self.spelling_at(token.start));
        }
        self.scopes.intern(text)
    }

    /// Checks that `token` may be an identifier here.
    #[inline]
    pub(super) fn check_identifier(&mut self, token: Token) -> Parsed<NameId> {
        if token.kind == Kind::Identifier {
            return Ok(self.scopes.intern(self.lexer.text(token)));
        }
        self.check_unusual_identifier(token)
    }

    fn check_unusual_identifier(&mut self, token: Token) -> Parsed<NameId> {
        if !token.kind.may_be_identifier() {
            return self.unexpected_token(token);
        }
        let name = self.name_of(token);
        match self.scopes.name(name).word {
            Kind::Await if self.context.await_is_reserved => return self.fail_at(token.start, RESERVED),
            Kind::Await => self.context.last_await_name = Some(token.start),
            word if word.is_reserved_in_strict_code() && self.context.strict => {
                return self.fail_at(token.start, STRICT_RESERVED);
            }
            Kind::Yield if self.context.yield_is_operator => return self.unexpected_token(token),
            word if !word.may_be_identifier() => return self.fail_at(token.start, ESCAPED_KEYWORD),
            _ => {}
        }
        Ok(name)
    }

    /// Consumes a word that is no keyword here.
    #[inline]
    pub(super) fn advance_over_name(&mut self) {
        if self.token.kind.may_be_keyword() { self.advance_as(Form::Name) } else { self.advance() }
    }

    #[inline]
    pub(super) fn identifier(&mut self) -> Parsed<NameId> {
        let name = self.check_identifier(self.token)?;
        self.advance_over_name();
        Ok(name)
    }

    /// Strict code may neither bind nor assign `eval` and `arguments`.
    #[inline]
    pub(super) fn is_immutable_name(&mut self, name: NameId) -> bool {
        self.context.strict && matches!(self.scopes.name(name).word, Kind::Eval | Kind::Arguments)
    }

    pub(super) fn declare(&mut self, name: NameId, position: Position, declarer: Declarer) -> Parsed {
        if self.is_immutable_name(name) {
            return self.fail_at(position, EVAL_OR_ARGUMENTS);
        }
        let is_lexical_declaration = matches!(declarer, Declarer::Let | Declarer::Const | Declarer::Using);
        if is_lexical_declaration && self.scopes.name(name).word == Kind::Let {
            return self.fail_at(position, "let is disallowed as a lexically bound name");
        }
        let is_free = match declarer {
            Declarer::Var => self.scopes.declare_var(name, position),
            Declarer::Parameter => self.scopes.declare_lexical(name, position, LexicalKind::Parameter),
            Declarer::Catch => self.scopes.declare_lexical(name, position, LexicalKind::CatchParameter),
            Declarer::SloppyFunction => self.scopes.declare_lexical(name, position, LexicalKind::SloppyFunction),
            _ => self.scopes.declare_lexical(name, position, LexicalKind::Plain),
        };
        if !is_free {
            return self.redeclaration(position);
        }
        if self.context.exports_bindings {
            self.export(ModuleName::At(position), ModuleName::At(position), position)?;
        }
        Ok(())
    }

    pub(super) fn binding_identifier(&mut self, declarer: Declarer) -> Parsed<NameId> {
        let name = self.identifier()?;
        self.declare(name, self.previous.start, declarer)?;
        Ok(name)
    }

    /// A name or a pattern. Gives the name, if it is one.
    pub(super) fn binding(&mut self, declarer: Declarer) -> Parsed<Option<NameId>> {
        match self.token.kind {
            Kind::OpenBracket => self.nested(|this| this.array_binding(declarer))?,
            Kind::OpenBrace => self.nested(|this| this.object_binding(declarer))?,
            _ => return self.binding_identifier(declarer).map(Some),
        }
        Ok(None)
    }

    fn binding_element(&mut self, declarer: Declarer) -> Parsed {
        self.binding(declarer)?;
        self.initializer().map(|_| ())
    }

    /// An optional `= value`. Tells whether it was there.
    pub(super) fn initializer(&mut self) -> Parsed<bool> {
        if !self.eat(Kind::Assign) {
            return Ok(false);
        }
        self.assignment(true)?;
        Ok(true)
    }

    fn array_binding(&mut self, declarer: Declarer) -> Parsed {
        self.advance();
        while !self.at(Kind::CloseBracket) {
            if self.eat(Kind::Comma) {
                continue;
            }
            if self.eat(Kind::Ellipsis) {
                self.binding(declarer)?;
                return self.end_of_rest(Kind::CloseBracket);
            }
            self.binding_element(declarer)?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBracket)
    }

    fn object_binding(&mut self, declarer: Declarer) -> Parsed {
        self.advance();
        while !self.at(Kind::CloseBrace) {
            if self.eat(Kind::Ellipsis) {
                if !self.token.kind.is_word() {
                    return self.fail("`...` must be followed by an identifier in declaration contexts");
                }
                self.binding_identifier(declarer)?;
                return self.end_of_rest(Kind::CloseBrace);
            }
            let key = self.property_key(false)?;
            if self.eat(Kind::Colon) {
                self.binding_element(declarer)?;
            } else if key.kind == KeyKind::Word {
                let name = self.check_identifier(key.token)?;
                self.declare(name, key.token.start, declarer)?;
                self.initializer()?;
            } else {
                return self.unexpected();
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBrace)
    }

    fn end_of_rest(&mut self, closer: Kind) -> Parsed {
        match self.token.kind {
            Kind::Comma => self.fail_at(self.previous.start, REST_NOT_LAST),
            Kind::Assign => self.fail("Rest parameter may not have a default initializer"),
            _ => self.expect(closer),
        }
    }

    /// Consumes the keyword of a `let`, `const` or `using` declaration, if one begins here.
    pub(super) fn lexical_keyword(&mut self, in_for_head: bool) -> Parsed<Option<Declarer>> {
        let declarer = match self.token.kind {
            Kind::Const => Declarer::Const,
            Kind::Let => {
                let next = self.peek().kind;
                if !next.may_be_identifier() && !matches!(next, Kind::OpenBracket | Kind::OpenBrace) {
                    return Ok(None);
                }
                Declarer::Let
            }
            Kind::Using | Kind::Await => return self.using_keyword(in_for_head),
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(declarer))
    }

    fn using_keyword(&mut self, in_for_head: bool) -> Parsed<Option<Declarer>> {
        let start = self.token.start;
        let is_await = self.at(Kind::Await);
        let mut ahead = self.lexer;
        let mut name = ahead.next();
        if is_await {
            if !self.context.await_is_operator || name.kind != Kind::Using || name.after_newline {
                return Ok(None);
            }
            name = ahead.next();
        }
        if !name.kind.may_be_identifier() || name.after_newline {
            return Ok(None);
        }
        // In `for (using of x)`, `using` is the variable.
        if in_for_head && !is_await && name.kind == Kind::Of && ahead.next().kind != Kind::Assign {
            return Ok(None);
        }
        match self.scopes.current.kind {
            ScopeKind::Script => return self.fail("A using declaration is not allowed at the top level of a script"),
            ScopeKind::Switch => return self.fail("A using declaration is not allowed directly in a switch case"),
            _ => {}
        }
        if is_await {
            self.context.last_suspension = Some(start);
            self.advance();
        }
        self.advance();
        self.edit_from(start, Form::Using { is_await });
        Ok(Some(Declarer::Using))
    }

    /// The list after `var`, `let`, `const` or `using`.
    pub(super) fn declarators(&mut self, declarer: Declarer, in_for_head: bool) -> Parsed<Declarators> {
        let mut list = Declarators { count: 0, start: self.token.start, has_initializer: false, has_pattern: false };
        loop {
            let start = self.token.start;
            let name = self.binding(declarer)?;
            list.count += 1;
            list.has_pattern |= name.is_none();
            if name.is_none() && declarer == Declarer::Using {
                return self.fail_at(start, "A using declaration may not have binding patterns");
            }
            if self.eat(Kind::Assign) {
                list.has_initializer = true;
                let value = self.assignment(!in_for_head)?;
                if let Some(name) = name {
                    self.note_named_value(name, value);
                }
            } else if !(in_for_head && matches!(self.token.kind, Kind::In | Kind::Of)) {
                match (declarer, name) {
                    (_, None) => return self.missing_initializer(start, "destructuring"),
                    (Declarer::Const, _) => return self.missing_initializer(start, "const"),
                    (Declarer::Using, _) => return self.missing_initializer(start, "using"),
                    _ => {}
                }
            }
            if !self.eat(Kind::Comma) {
                return Ok(list);
            }
        }
    }

    fn missing_initializer<T>(&mut self, position: Position, what: &str) -> Parsed<T> {
        let message = format!("Missing initializer in {what} declaration");
        if self.at(Kind::End) { self.fail(message) } else { self.fail_at(position, message) }
    }
}
