//! Literals: primitives, templates, arrays and objects.

use super::function::FunctionParts;
use super::{Hidden, Home, Lowered, Lowering};
use crate::ast::{ExprKind, MethodKind, ObjectLiteral, Property, PropertyKey, TemplateString};
use crate::front::{Mark, Scanner};
use crate::{ExprId, FunctionId, Name, Position, ScopeId, ScopeKind, Text};
use boa_ast::Expression;
use boa_ast::expression::literal::{self as boa, Literal, LiteralKind, PropertyDefinition, TemplateElement};
use boa_ast::expression::{RegExpLiteral, TaggedTemplate};
use boa_ast::property::{MethodDefinitionKind, PropertyName};
use minijs_regexp::{Flags, Regex};

fn is_array_index(text: Text<'_>) -> bool {
    match text {
        Text::Latin1([b'0']) => true,
        Text::Latin1(digits @ [b'1'..=b'9', ..]) => {
            str::from_utf8(digits).is_ok_and(|digits| digits.parse::<u32>().is_ok_and(|index| index != u32::MAX))
        }
        _ => false,
    }
}

pub(super) fn method_kind(kind: MethodDefinitionKind) -> MethodKind {
    match kind {
        MethodDefinitionKind::Get => MethodKind::Getter,
        MethodDefinitionKind::Set => MethodKind::Setter,
        _ => MethodKind::Method,
    }
}

impl PropertyKey {
    /// The name that it gives to a function in the source, if any.
    pub(super) fn static_name(self) -> Option<Name> {
        match self {
            PropertyKey::Named(name) => Some(name),
            PropertyKey::Computed(_) => None,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn literal(&mut self, literal: &Literal) -> ExprKind {
        match literal.kind() {
            LiteralKind::String(text) => ExprKind::String(self.name(*text)),
            LiteralKind::Num(number) => ExprKind::Number(*number),
            LiteralKind::Int(number) => ExprKind::Number(f64::from(*number)),
            LiteralKind::BigInt(number) => ExprKind::BigInt(number.clone()),
            LiteralKind::Bool(value) => ExprKind::Boolean(*value),
            LiteralKind::Null => ExprKind::Null,
            LiteralKind::Undefined => ExprKind::Undefined,
        }
    }

    pub(super) fn regexp_literal(&mut self, literal: &RegExpLiteral, position: Position) -> Lowered<ExprKind> {
        let flags = self.name(literal.flags());
        let token = self
            .tree
            .has_mark(literal.pattern(), Mark::Pattern)
            .then(|| Scanner::new(self.tree.source, position).next());
        let Some(range) = token.flatten().and_then(|token| token.pattern_range()) else {
            return Ok(ExprKind::RegExp { pattern: self.name(literal.pattern()), flags });
        };
        // boa refused this pattern, so the matcher that will run it has the last word.
        let (units, letters) = (self.request.source.utf16(range), self.names.text(flags));
        let Some(parsed_flags) = Flags::parse(letters.to_utf16()) else {
            return self.error("Invalid regular expression flags");
        };
        if let Err(error) = Regex::new(&units, parsed_flags) {
            return self.error(format!("Invalid regular expression: /{}/{letters}: {error}", Text::Utf16(&units)));
        }
        Ok(ExprKind::RegExp { pattern: self.names.intern_utf16(&units), flags })
    }

    pub(super) fn template(&mut self, template: &boa::TemplateLiteral) -> Lowered<ExprKind> {
        let (mut head, mut spans) = (Name::EMPTY, Vec::<(ExprId, Name)>::new());
        for element in template.elements() {
            match element {
                TemplateElement::String(text) => {
                    *spans.last_mut().map_or(&mut head, |span| &mut span.1) = self.name(*text)
                }
                TemplateElement::Expr(value) => spans.push((self.expression(value)?, Name::EMPTY)),
            }
        }
        Ok(if spans.is_empty() { ExprKind::String(head) } else { ExprKind::Template { head, spans: spans.into() } })
    }

    pub(super) fn tagged_template(&mut self, template: &TaggedTemplate) -> Lowered<(ExprKind, Position)> {
        let callee = self.reference_expression(template.tag())?;
        let position = self.call_position(callee, template);
        let strings = self.each(template.raws().iter().zip(template.cookeds()), |this, (&raw, cooked)| {
            Ok(TemplateString { cooked: cooked.map(|text| this.name(text)), raw: this.name(raw) })
        })?;
        let strings = self.add_expression(ExprKind::TemplateObject(strings), position, false);
        let arguments = std::iter::once(strings).chain(self.expressions(template.exprs())?).collect();
        Ok((ExprKind::Call { callee, arguments }, position))
    }

    pub(super) fn array_literal(&mut self, array: &boa::ArrayLiteral) -> Lowered<ExprKind> {
        let elements: &[Option<Expression>] = array.as_ref();
        Ok(ExprKind::Array(self.each(elements, |this, element| match element {
            Some(element) => this.expression(element),
            None => Ok(this.add_expression(ExprKind::Elision, this.last_position, false)),
        })?))
    }

    pub(super) fn property_key(&mut self, key: &PropertyName) -> Lowered<PropertyKey> {
        let literal = match key {
            PropertyName::Literal(literal) => literal,
            PropertyName::Computed(key) => return self.expression(key).map(PropertyKey::Computed),
        };
        let name = self.name(literal.sym());
        if !is_array_index(self.names.text(name)) {
            return Ok(PropertyKey::Named(name));
        }
        let position = self.start(literal);
        Ok(PropertyKey::Computed(self.add_expression(ExprKind::String(name), position, false)))
    }

    /// Lowers a method or accessor, whose key is `name` unless it is computed.
    pub(super) fn method(
        &mut self,
        parts: FunctionParts<'_>,
        kind: MethodKind,
        name: Option<Name>,
        home: Home,
    ) -> Lowered<FunctionId> {
        let name = name.map_or(Name::EMPTY, |name| match kind {
            MethodKind::Method => name,
            MethodKind::Getter => self.prefixed("get ", name),
            MethodKind::Setter => self.prefixed("set ", name),
        });
        self.function(parts, name, Some(home))
    }

    pub(super) fn object_literal(&mut self, object: &boa::ObjectLiteral) -> Lowered<ExprKind> {
        let lower = |this: &mut Self, scope: Option<ScopeId>| {
            let properties = this.each(object.properties(), Self::property)?;
            let home = scope.and_then(|scope| this.find_hidden(scope, Hidden::Home));
            Ok(ExprKind::Object(Box::new(ObjectLiteral { properties, scope, home })))
        };
        if object.properties().iter().any(|property| matches!(property, PropertyDefinition::MethodDefinition(_))) {
            return self.scoped(ScopeKind::ObjectLiteral, |this, scope| lower(this, Some(scope)));
        }
        lower(self, None)
    }

    fn property(&mut self, property: &PropertyDefinition) -> Lowered<Property> {
        Ok(match property {
            PropertyDefinition::IdentifierReference(identifier) => Property::Value {
                key: PropertyKey::Named(self.name(identifier.sym())),
                value: self.identifier(*identifier, true)?.0,
            },
            PropertyDefinition::Property(key, value) => match self.property_key(key)? {
                PropertyKey::Named(name) if self.names.text(name).is("__proto__") => {
                    Property::Prototype(self.expression(value)?)
                }
                key => Property::Value {
                    key,
                    value: self.named_expression(value, key.static_name().unwrap_or(Name::EMPTY))?,
                },
            },
            PropertyDefinition::MethodDefinition(method) => {
                let (key, kind) = (self.property_key(method.name())?, method_kind(method.kind()));
                let parts =
                    FunctionParts::method(method.kind(), method.parameters(), method.body(), method.linear_span());
                let home = Home { scope: self.context.scope, is_static: false };
                Property::Method { key, kind, function: self.method(parts, kind, key.static_name(), home)? }
            }
            PropertyDefinition::SpreadObject(source) => Property::Spread(self.expression(source)?),
            PropertyDefinition::CoverInitializedName(name, _) => {
                self.start(name);
                return self.error("Invalid shorthand property initializer");
            }
        })
    }
}
