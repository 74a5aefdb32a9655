//! Reads literals straight from the source: numbers, strings, templates' text, and arrays and objects of plain data
//! and functions.

use super::{Lowered, Lowering};
use crate::ast::{ExprKind, ObjectLiteral, Property, PropertyKey, TemplateString};
use crate::boa::Form;
use crate::lexer::{Fault, Kind, Lexer, Token, values};
use crate::{ExprId, Name, Position, ProgramKind};

impl Lowering<'_> {
    /// A number, a string, a boolean or `null`.
    pub(super) fn primitive(&mut self, token: Token) -> ExprKind {
        match (token.kind, values::content(self.source, token)) {
            (Kind::Number, [numeral @ .., b'n']) => ExprKind::BigInt(Box::new(values::big_integer(numeral))),
            (Kind::Number, numeral) => ExprKind::Number(values::number(numeral, token.fault)),
            (Kind::String, _) => ExprKind::String(self.resolver.names.intern_token(self.source, token)),
            (Kind::Null, _) => ExprKind::Null,
            (kind, _) => ExprKind::Boolean(kind == Kind::True),
        }
    }

    /// The text of a template that begins with the backtick or the brace at `position`.
    pub(super) fn template_string(&mut self, position: Position) -> TemplateString {
        let mut lexer = Lexer::new(self.source, position, true);
        let opener =
            Token { kind: Kind::CloseBrace, fault: Fault::None, after_newline: false, start: position, end: 0 };
        let token = lexer.rescan_template(opener);
        let content = values::content(self.source, token);
        let names = &mut self.resolver.names;
        let cooked = (token.fault == Fault::None).then(|| names.intern_token(self.source, token));
        let raw =
            cooked.filter(|_| values::is_plain(content)).unwrap_or_else(|| names.intern_utf16(&values::raw(content)));
        TemplateString { cooked, raw }
    }

    pub(super) fn regexp(&mut self, start: Position, end: Position) -> ExprKind {
        let text = &self.source[start as usize..end as usize];
        let offset = values::flags_offset(text);
        let names = &mut self.resolver.names;
        let pattern = names.intern_utf16(&values::raw(&text[1..offset - 1]));
        ExprKind::RegExp { pattern, flags: names.intern(crate::Text::Latin1(&text[offset..])) }
    }

    /// The array or object literal at `position`, which the pre-parser found to be plain data.
    pub(super) fn data_literal(&mut self, position: Position) -> Lowered<ExprId> {
        let mut lexer = Lexer::new(self.source, position, self.unit.kind == ProgramKind::Module);
        let first = lexer.next();
        self.datum(first, &mut lexer, Name::EMPTY)
    }

    /// An anonymous function is called `name`.
    pub(super) fn datum(&mut self, first: Token, lexer: &mut Lexer<'_>, name: Name) -> Lowered<ExprId> {
        if let Some((index, end)) = self.function_at(first) {
            lexer.seek(end);
            self.last_position = first.start;
            return Ok(self.function_expression(index, name));
        }
        self.node(|this| {
            let kind = match first.kind {
                Kind::OpenBracket => {
                    ExprKind::Array(this.data_list(lexer, |this, first, lexer| this.datum(first, lexer, Name::EMPTY))?)
                }
                Kind::OpenBrace => {
                    let properties = this.data_list(lexer, Self::data_property)?;
                    ExprKind::Object(Box::new(ObjectLiteral { properties, scope: None, home: None }))
                }
                Kind::Minus => match this.primitive(lexer.next()) {
                    ExprKind::Number(number) => ExprKind::Number(-number),
                    ExprKind::BigInt(number) => ExprKind::BigInt(Box::new(-*number)),
                    _ => unreachable!("only numbers are negated in plain data"),
                },
                _ => this.primitive(first),
            };
            Ok((kind, first.start))
        })
    }

    /// The index of the outline of the function that begins with `first`, if one does, and its end.
    fn function_at(&self, first: Token) -> Option<(u32, Position)> {
        if matches!(
            first.kind,
            Kind::Number
                | Kind::String
                | Kind::True
                | Kind::False
                | Kind::Null
                | Kind::OpenBracket
                | Kind::OpenBrace
                | Kind::Minus
        ) {
            return None;
        }
        self.function_from(first.start)
    }

    /// The index of the outline of the function or its declaration that begins at `start`, if one does, and its end.
    pub(super) fn function_from(&self, start: Position) -> Option<(u32, Position)> {
        let edits = &self.unit.outline.edits;
        let later = &edits[edits.partition_point(|edit| edit.start < start)..];
        later.iter().take_while(|edit| edit.start == start).find_map(|edit| match edit.form {
            Form::Function(index) | Form::FunctionDeclaration(index) => Some((index, edit.end)),
            _ => None,
        })
    }

    /// The items up to a closing bracket or brace. `item` is given the first token of each.
    fn data_list<T>(
        &mut self,
        lexer: &mut Lexer<'_>,
        item: impl Fn(&mut Self, Token, &mut Lexer<'_>) -> Lowered<T>,
    ) -> Lowered<Box<[T]>> {
        let mut items = Vec::new();
        loop {
            let token = lexer.next();
            match token.kind {
                Kind::Comma => {}
                Kind::CloseBracket | Kind::CloseBrace => return Ok(items.into()),
                _ => items.push(item(self, token, lexer)?),
            }
        }
    }

    fn data_property(&mut self, first: Token, lexer: &mut Lexer<'_>) -> Lowered<Property> {
        let key = if first.kind == Kind::Number {
            PropertyKey::Computed(self.datum(first, lexer, Name::EMPTY)?)
        } else {
            let name = self.resolver.names.intern_token(self.source, first);
            self.literal_key(name, first.start)
        };
        let _colon = lexer.next();
        let value = lexer.next();
        Ok(Property::Value { key, value: self.datum(value, lexer, key.static_name().unwrap_or(Name::EMPTY))? })
    }
}
