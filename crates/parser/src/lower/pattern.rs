//! Targets: what declarations, parameters and assignments store into.

use boa_ast::Expression;
use boa_ast::declaration::Binding;
use boa_ast::expression::Identifier;
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::expression::literal::{ArrayLiteral, ObjectLiteral, PropertyDefinition};
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::pattern::{ArrayPatternElement, ObjectPatternElement, Pattern};
use boa_ast::property::PropertyName;

use super::{Lowered, Lowering};
use crate::ast::{ArrayPattern, Element, ExprKind, ObjectPattern, PropertyKey};
use crate::boa::Form;
use crate::resolve::Access;
use crate::{ExprId, Name, Position, VariableKind};

/// What the identifiers of a target do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Assign,
    /// A `var` without a value, which is declared but not written.
    BareVar,
    Declare(VariableKind),
}

/// A target in any of the forms that boa has for one.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Identifier(Identifier),
    Access(&'a PropertyAccess),
    Pattern(&'a Pattern),
    /// An element of a literal that is a pattern.
    Expression(&'a Expression),
}

impl<'a> From<&'a AssignTarget> for Target<'a> {
    fn from(target: &'a AssignTarget) -> Self {
        match target {
            AssignTarget::Identifier(identifier) => Target::Identifier(*identifier),
            AssignTarget::Access(access) => Target::Access(access),
            AssignTarget::Pattern(pattern) => Target::Pattern(pattern),
        }
    }
}

impl<'a> From<&'a Binding> for Target<'a> {
    fn from(binding: &'a Binding) -> Self {
        match binding {
            Binding::Identifier(identifier) => Target::Identifier(*identifier),
            Binding::Pattern(pattern) => Target::Pattern(pattern),
        }
    }
}

/// One element of a pattern.
enum Part<'a> {
    Elision,
    Element(Option<&'a PropertyName>, Target<'a>, Option<&'a Expression>),
    /// `{ name }`.
    Shorthand(Identifier),
    Rest(Target<'a>),
}

fn array_part(element: &ArrayPatternElement) -> Part<'_> {
    use ArrayPatternElement as Boa;
    match element {
        Boa::Elision => Part::Elision,
        Boa::SingleName { ident, default_init } => {
            Part::Element(None, Target::Identifier(*ident), default_init.as_ref())
        }
        Boa::PropertyAccess { access, default_init } => {
            Part::Element(None, Target::Access(access), default_init.as_ref())
        }
        Boa::Pattern { pattern, default_init } => Part::Element(None, Target::Pattern(pattern), default_init.as_ref()),
        Boa::SingleNameRest { ident } => Part::Rest(Target::Identifier(*ident)),
        Boa::PropertyAccessRest { access } => Part::Rest(Target::Access(access)),
        Boa::PatternRest { pattern } => Part::Rest(Target::Pattern(pattern)),
    }
}

fn object_part(element: &ObjectPatternElement) -> Part<'_> {
    use ObjectPatternElement as Boa;
    let (name, target, default) = match element {
        Boa::SingleName { name, ident, default_init } => (name, Target::Identifier(*ident), default_init),
        Boa::AssignmentPropertyAccess { name, access, default_init } => (name, Target::Access(access), default_init),
        Boa::Pattern { name, pattern, default_init } => (name, Target::Pattern(pattern), default_init),
        Boa::RestProperty { ident } => return Part::Rest(Target::Identifier(*ident)),
        Boa::AssignmentRestPropertyAccess { access } => return Part::Rest(Target::Access(access)),
    };
    Part::Element(Some(name), target, default.as_ref())
}

/// An element or a property's value, in a literal that is a pattern.
fn literal_part<'a>(key: Option<&'a PropertyName>, value: &'a Expression) -> Part<'a> {
    match value {
        Expression::Spread(rest) => Part::Rest(Target::Expression(rest.target())),
        Expression::Assign(assign) => Part::Element(key, assign.lhs().into(), Some(assign.rhs())),
        _ => Part::Element(key, Target::Expression(value), None),
    }
}

fn array_literal_parts(literal: &ArrayLiteral) -> impl Iterator<Item = Part<'_>> {
    let elements: &[Option<Expression>] = literal.as_ref();
    elements.iter().map(|element| element.as_ref().map_or(Part::Elision, |element| literal_part(None, element)))
}

fn object_literal_parts(literal: &ObjectLiteral) -> impl Iterator<Item = Part<'_>> {
    literal.properties().iter().map(|property| match property {
        PropertyDefinition::IdentifierReference(identifier) => Part::Shorthand(*identifier),
        PropertyDefinition::Property(key, value) => literal_part(Some(key), value),
        PropertyDefinition::SpreadObject(rest) => Part::Rest(Target::Expression(rest)),
        _ => unreachable!("a pattern has no methods, and an edit spells out a shorthand's default"),
    })
}

/// Whether a binding has a default or a computed key anywhere inside.
pub(super) fn has_expressions(binding: &Binding) -> bool {
    let mut pending = match binding {
        Binding::Identifier(_) => return false,
        Binding::Pattern(pattern) => vec![pattern],
    };
    while let Some(pattern) = pending.pop() {
        let parts: Vec<_> = match pattern {
            Pattern::Array(array) => array.bindings().iter().map(array_part).collect(),
            Pattern::Object(object) => object.bindings().iter().map(object_part).collect(),
        };
        for part in parts {
            match part {
                Part::Element(Some(PropertyName::Computed(_)), ..) | Part::Element(_, _, Some(_)) => return true,
                Part::Element(_, Target::Pattern(inner), _) | Part::Rest(Target::Pattern(inner)) => pending.push(inner),
                _ => {}
            }
        }
    }
    false
}

impl Lowering<'_> {
    pub(super) fn binding(&mut self, binding: &Binding, role: Role) -> Lowered<ExprId> {
        self.target(binding.into(), role)
    }

    pub(super) fn binding_element(
        &mut self,
        binding: &Binding,
        default: Option<&Expression>,
        role: Role,
    ) -> Lowered<Element> {
        self.element(binding.into(), default, role)
    }

    pub(super) fn identifier_target(&mut self, identifier: Identifier, role: Role) -> Lowered<ExprId> {
        if let Some(path) = self.path(identifier) {
            return path;
        }
        let position = self.start(&identifier);
        self.name_target(self.name(identifier.sym()), position, role)
    }

    pub(super) fn name_target(&mut self, name: Name, position: Position, role: Role) -> Lowered<ExprId> {
        let (access, declared) = match role {
            Role::Assign => (Access::Write, None),
            Role::BareVar => self.declare_var(name).map(|()| (Access::Read, None))?,
            Role::Declare(VariableKind::Var) => {
                self.declare_var(name)?;
                (if self.context.loop_depth == 0 { Access::WriteOnce } else { Access::Write }, None)
            }
            Role::Declare(kind) => (Access::Initialize, self.declare_lexical(name, kind)),
        };
        let reference = self.refer(name, access, true);
        if let Some(variable) = declared {
            self.resolver.mark_initialized(variable);
        }
        self.context.assignments += 1;
        Ok(self.add_expression(ExprKind::Identifier(reference), position, true))
    }

    pub(super) fn target(&mut self, target: Target<'_>, role: Role) -> Lowered<ExprId> {
        match target {
            Target::Identifier(identifier) => self.identifier_target(identifier, role),
            Target::Access(access) => match self.marked_target(access) {
                Some(inner) => self.target(Target::Expression(inner), role),
                None => self.access(access, true),
            },
            Target::Pattern(Pattern::Array(pattern)) => {
                let position = self.start(pattern);
                self.array_pattern(pattern.bindings().iter().map(array_part), position, role)
            }
            Target::Pattern(Pattern::Object(pattern)) => {
                let position = self.start(pattern);
                self.object_pattern(pattern.bindings().iter().map(object_part), position, role)
            }
            Target::Expression(expression) => match expression.flatten() {
                Expression::Identifier(identifier) => self.identifier_target(*identifier, role),
                Expression::PropertyAccess(access) => self.access(access, true),
                Expression::ArrayLiteral(literal) => {
                    let position = self.start(literal);
                    self.array_pattern(array_literal_parts(literal), position, role)
                }
                Expression::ObjectLiteral(literal) => {
                    let position = self.start(literal);
                    self.object_pattern(object_literal_parts(literal), position, role)
                }
                call => self.expression(call),
            },
        }
    }

    /// The real target, if an edit made `access` of it.
    fn marked_target<'t>(&self, access: &'t PropertyAccess) -> Option<&'t Expression> {
        let PropertyAccess::Simple(access) = access else { return None };
        let PropertyAccessField::Const(field) = access.field() else { return None };
        self.mark(field).is_some_and(|mark| mark.edit.form == Form::Target).then(|| access.target())
    }

    fn element(&mut self, target: Target<'_>, default: Option<&Expression>, role: Role) -> Lowered<Element> {
        let default = match (default, target) {
            (Some(value), Target::Identifier(identifier)) => Some(self.assigned_value(value, identifier)?),
            _ => self.optional_expression(default)?,
        };
        Ok(Element { target: self.target(target, role)?, default })
    }

    fn array_pattern<'t>(
        &mut self,
        parts: impl Iterator<Item = Part<'t>>,
        position: Position,
        role: Role,
    ) -> Lowered<ExprId> {
        self.node(|this| {
            let mut elements = Vec::new();
            let mut rest = None;
            for part in parts {
                match part {
                    Part::Elision => elements.push(None),
                    Part::Element(_, target, default) => elements.push(Some(this.element(target, default, role)?)),
                    Part::Rest(target) => rest = Some(this.target(target, role)?),
                    Part::Shorthand(_) => unreachable!("only object patterns have these"),
                }
            }
            Ok((ExprKind::ArrayPattern(Box::new(ArrayPattern { elements: elements.into(), rest })), position))
        })
    }

    fn object_pattern<'t>(
        &mut self,
        parts: impl Iterator<Item = Part<'t>>,
        position: Position,
        role: Role,
    ) -> Lowered<ExprId> {
        self.node(|this| {
            let mut properties = Vec::new();
            let mut rest = None;
            for part in parts {
                match part {
                    Part::Element(Some(key), target, default) => {
                        properties.push((this.property_key(key)?, this.element(target, default, role)?));
                    }
                    Part::Shorthand(name) => {
                        let key = PropertyKey::Named(this.name(name.sym()));
                        properties.push((key, this.element(Target::Identifier(name), None, role)?));
                    }
                    Part::Rest(target) => rest = Some(this.target(target, role)?),
                    Part::Element(None, ..) | Part::Elision => unreachable!("only array patterns have these"),
                }
            }
            Ok((ExprKind::ObjectPattern(Box::new(ObjectPattern { properties: properties.into(), rest })), position))
        })
    }
}
