//! Targets: what declarations, parameters and assignments store into.

use super::{Lowered, Lowering};
use crate::ast::{ArrayPattern, Element, ExprKind, ObjectPattern};
use crate::front::Mark;
use crate::resolve::Access;
use crate::{ExprId, VariableKind};
use boa_ast::declaration::Binding;
use boa_ast::expression::Identifier;
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::pattern::{self as boa, ArrayPatternElement, ObjectPatternElement, Pattern};
use boa_ast::property::PropertyName;
use boa_ast::{Expression, Spanned};
use boa_interner::Sym;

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
        let (name, position) = (self.name(identifier.sym()), self.start(&identifier));
        if self.context.strict && matches!(identifier.sym(), Sym::EVAL | Sym::ARGUMENTS) {
            return self.error("Unexpected eval or arguments in strict mode");
        }
        let (access, declared) = match role {
            Role::Assign => (Access::Write, None),
            Role::BareVar => self.declare_var(name).map(|()| (Access::Read, None))?,
            Role::Declare(VariableKind::Var) => {
                self.declare_var(name)?;
                (if self.context.loop_depth == 0 { Access::WriteOnce } else { Access::Write }, None)
            }
            Role::Declare(kind) => (Access::Initialize, self.declare_lexical(name, kind)?),
        };
        let reference = self.refer(name, access, true)?;
        if let Some(variable) = declared {
            self.resolver.mark_initialized(variable);
        }
        self.context.assignments += 1;
        Ok(self.add_expression(ExprKind::Identifier(reference), position, true))
    }

    /// The target of an assignment, an update or a loop, which in sloppy code may even be a call.
    pub(super) fn assignment_target(&mut self, target: Target<'_>) -> Lowered<ExprId> {
        match self.marked_target(target).map(Expression::flatten) {
            Some(call @ Expression::Call(_)) if !self.context.strict => self.expression(call),
            _ => self.target(target, Role::Assign),
        }
    }

    pub(super) fn target(&mut self, target: Target<'_>, role: Role) -> Lowered<ExprId> {
        let target = match self.marked_target(target) {
            None => target,
            Some(Expression::Identifier(identifier)) => Target::Identifier(*identifier),
            Some(inner) => match inner.flatten() {
                Expression::Identifier(identifier) if role == Role::Assign => Target::Identifier(*identifier),
                Expression::PropertyAccess(access) => Target::Access(access),
                _ => {
                    self.expression(inner)?;
                    return self.error("Invalid left-hand side in assignment");
                }
            },
        };
        match target {
            Target::Identifier(identifier) => self.identifier_target(identifier, role),
            Target::Access(access) => {
                let access = self.access(access, true)?;
                if role == Role::Assign { Ok(access) } else { self.error("Illegal property in declaration context") }
            }
            Target::Pattern(Pattern::Array(pattern)) => self.array_pattern(pattern, role),
            Target::Pattern(Pattern::Object(pattern)) => self.object_pattern(pattern, role),
        }
    }

    /// The real target, if this one was respelled as a property access.
    fn marked_target<'t>(&self, target: Target<'t>) -> Option<&'t Expression> {
        let Target::Access(PropertyAccess::Simple(access)) = target else { return None };
        let PropertyAccessField::Const(field) = access.field() else { return None };
        self.tree.has_mark(field.sym(), Mark::Target).then(|| access.target())
    }

    fn element(&mut self, target: Target<'_>, default: Option<&Expression>, role: Role) -> Lowered<Element> {
        let identifier = match (target, self.marked_target(target)) {
            (Target::Identifier(identifier), _) | (_, Some(&Expression::Identifier(identifier))) => Some(identifier),
            _ => None,
        };
        let default = match (default, identifier) {
            (None, _) => None,
            (Some(Expression::Identifier(value)), _) if self.tree.has_mark(value.sym(), Mark::NoDefault) => None,
            (Some(value), Some(identifier)) => Some(self.assigned_value(value, identifier)?),
            (Some(value), None) => Some(self.expression(value)?),
        };
        Ok(Element { target: self.target(target, role)?, default })
    }

    fn array_pattern(&mut self, pattern: &boa::ArrayPattern, role: Role) -> Lowered<ExprId> {
        self.node(|this| {
            let (position, mut elements, mut rest) = (this.start(pattern), Vec::new(), None);
            for element in pattern.bindings() {
                match array_part(element) {
                    Part::Elision => elements.push(None),
                    Part::Element(_, target, default) => elements.push(Some(this.element(target, default, role)?)),
                    Part::Rest(target) => rest = Some(this.target(target, role)?),
                }
            }
            Ok((ExprKind::ArrayPattern(Box::new(ArrayPattern { elements: elements.into(), rest })), position))
        })
    }

    fn object_pattern(&mut self, pattern: &boa::ObjectPattern, role: Role) -> Lowered<ExprId> {
        self.node(|this| {
            let (position, mut properties, mut rest) = (this.start(pattern), Vec::new(), None);
            for element in pattern.bindings() {
                match object_part(element) {
                    Part::Element(Some(key), target, default) => {
                        properties.push((this.property_key(key)?, this.element(target, default, role)?));
                    }
                    Part::Rest(target) => rest = Some(this.target(target, role)?),
                    Part::Element(None, ..) | Part::Elision => unreachable!("only array patterns have these"),
                }
            }
            let end = this.tree.positions.of(pattern.span().end()) as usize;
            let inside = this.tree.source[..end].strip_suffix(b"}").unwrap_or_default();
            if rest.is_some() && inside.iter().rfind(|&&byte| byte != b' ') == Some(&b',') {
                return this.error("Rest element must be last element");
            }
            Ok((ExprKind::ObjectPattern(Box::new(ObjectPattern { properties: properties.into(), rest })), position))
        })
    }
}
