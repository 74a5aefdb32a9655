//! Literals: primitives, templates, arrays and objects.

use super::{Hidden, Home, Lowered, Lowering};
use crate::ast::{ExprKind, MethodKind, ObjectLiteral, Property, PropertyKey};
use crate::boa::Form;
use crate::lexer::Lexer;
use crate::outline::FunctionOutline;
use crate::resolve::Timing;
use crate::{ExprId, FunctionId, Name, Position, ScopeId, ScopeKind, Text};
use boa_ast::Expression;
use boa_ast::expression::TaggedTemplate;
use boa_ast::expression::literal::{self as boa, Literal, PropertyDefinition, TemplateElement};
use boa_ast::function::FunctionBody;
use boa_ast::property::PropertyName;

fn is_array_index(text: Text<'_>) -> bool {
    match text {
        Text::Latin1([b'0']) => true,
        Text::Latin1(digits @ [b'1'..=b'9', ..]) => {
            str::from_utf8(digits).is_ok_and(|digits| digits.parse::<u32>().is_ok_and(|index| index != u32::MAX))
        }
        _ => false,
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

impl<'a> Lowering<'a> {
    /// A primitive, or what an edit left a `0` for. An anonymous function is called `name`.
    pub(super) fn literal(&mut self, literal: &Literal, name: Name) -> Lowered<ExprId> {
        let position = self.start(literal);
        let kind = match self.mark(literal) {
            None => self.primitive(Lexer::token_at(self.source, position)),
            Some(mark) => match mark.edit.form {
                Form::Function(index) => return Ok(self.function_expression(index, name)),
                Form::Expression => return self.expression_part(mark),
                Form::Data => return self.data_literal(position),
                Form::RegExp => self.regexp(position, mark.edit.end),
                Form::NewTarget => ExprKind::NewTarget(self.use_hidden(self.context.receiver.scope, Hidden::NewTarget)),
                Form::ImportMeta => ExprKind::ImportMeta,
                form => unreachable!("{form:?} is lowered with what it is part of"),
            },
        };
        Ok(self.add_expression(kind, position, false))
    }

    pub(super) fn template(&mut self, template: &boa::TemplateLiteral) -> Lowered<ExprKind> {
        let (mut head, mut spans) = (Name::EMPTY, Vec::<(ExprId, Name)>::new());
        for element in template.elements() {
            match element {
                TemplateElement::String(text) => {
                    let cooked = self.template_string(self.number_of(*text)).cooked.expect("it has no tag");
                    *spans.last_mut().map_or(&mut head, |span| &mut span.1) = cooked
                }
                TemplateElement::Expr(value) => spans.push((self.expression(value)?, Name::EMPTY)),
            }
        }
        Ok(if spans.is_empty() { ExprKind::String(head) } else { ExprKind::Template { head, spans: spans.into() } })
    }

    pub(super) fn tagged_template(&mut self, template: &TaggedTemplate) -> Lowered<(ExprKind, Position)> {
        let callee = self.reference_expression(template.tag())?;
        let position = self.call_position(callee, template);
        let strings = self.each(template.raws(), |this, &text| Ok(this.template_string(this.number_of(text))))?;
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
        match key {
            PropertyName::Literal(literal) => {
                let position = self.start(literal);
                Ok(self.literal_key(self.name(literal.sym()), position))
            }
            PropertyName::Computed(key) => self.expression(key).map(PropertyKey::Computed),
        }
    }

    /// A key that is a word or a string.
    pub(super) fn literal_key(&mut self, name: Name, position: Position) -> PropertyKey {
        if !is_array_index(self.resolver.names.text(name)) {
            return PropertyKey::Named(name);
        }
        PropertyKey::Computed(self.add_expression(ExprKind::String(name), position, false))
    }

    /// The outline of the method that has this empty body in boa's tree, and its index.
    pub(super) fn method_outline(&self, body: &FunctionBody) -> (u32, &'a FunctionOutline) {
        match self.mark(body).map(|mark| mark.edit.form) {
            Some(Form::Method(index)) => (index, &self.unit.outline.functions[index as usize]),
            _ => unreachable!("every method is marked"),
        }
    }

    /// Adds a method or accessor, whose key is `key` unless it is computed.
    pub(super) fn method(&mut self, index: u32, key: Option<Name>, timing: Timing, home: Home) -> FunctionId {
        let name = key.map_or(Name::EMPTY, |key| match self.unit.outline.functions[index as usize].method_kind {
            MethodKind::Method => key,
            MethodKind::Getter => self.prefixed("get ", key),
            MethodKind::Setter => self.prefixed("set ", key),
        });
        self.defer_function(index, name, timing, Some(home))
    }

    fn prefixed(&mut self, prefix: &str, name: Name) -> Name {
        let units: Vec<u16> = prefix.encode_utf16().chain(self.resolver.names.text(name).to_utf16()).collect();
        self.resolver.names.intern_utf16(&units)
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
                value: self.identifier(*identifier, true),
            },
            PropertyDefinition::Property(key, value) => match self.property_key(key)? {
                PropertyKey::Named(name) if self.is_spelled(name, "__proto__") => {
                    Property::Prototype(self.expression(value)?)
                }
                key => Property::Value {
                    key,
                    value: self.named_expression(value, key.static_name().unwrap_or(Name::EMPTY))?,
                },
            },
            PropertyDefinition::MethodDefinition(method) => {
                let key = self.property_key(method.name())?;
                let (index, outline) = self.method_outline(method.body());
                let home = Home { scope: self.context.scope, is_static: false };
                let function = self.method(index, key.static_name(), Timing::InPlace, home);
                Property::Method { key, kind: outline.method_kind, function }
            }
            PropertyDefinition::SpreadObject(source) => Property::Spread(self.expression(source)?),
            PropertyDefinition::CoverInitializedName(..) => unreachable!("an edit spells it out"),
        })
    }
}
