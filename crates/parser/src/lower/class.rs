//! Classes: private names, members, and the functions that initialize fields.

use super::text::Mark;
use super::{Context, Hidden, Home, Lowered, Lowering};
use crate::ast::{Class, ClassMember, ExprKind, FieldKey, FunctionKind, MethodKind, PrivateKind, PrivateName};
use crate::ast::{PropertyKey, Stmt};
use crate::boa::Form;
use crate::resolve::Timing;
use crate::{ExprId, FunctionId, Name, Position, PrivateId, ScopeId, ScopeKind, StmtId, VarId, VariableKind};
use boa_ast::Expression;
use boa_ast::function::{self as boa, ClassElement, ClassElementName, ClassMethodDefinition};
use std::ops::Range;

/// What class declarations and expressions have in common.
struct ClassParts<'a> {
    name: Name,
    binds_name: bool,
    range: Range<Position>,
    heritage: Option<&'a Expression>,
    elements: &'a [ClassElement],
}

/// What is gathered for the instances, or for the constructor.
#[derive(Default)]
struct Side {
    brand: Option<VarId>,
    /// The initializer, from the first element that needs it on.
    initializer: Option<Context>,
    statements: Vec<StmtId>,
}

struct ClassBuilder {
    scope: ScopeId,
    range: Range<Position>,
    private_symbols: Vec<VarId>,
    members: Vec<ClassMember>,
    /// The index of its outline.
    constructor: Option<u32>,
    /// Indexed by whether it is static.
    sides: [Side; 2],
}

impl Lowering<'_> {
    pub(super) fn class_expression(&mut self, class: &boa::ClassExpression, inferred: Name) -> Lowered<ExprId> {
        let own_name = class.name().filter(|_| class.name_scope().is_some());
        let parts = ClassParts {
            name: own_name.map_or(inferred, |name| self.name(name.sym())),
            binds_name: own_name.is_some(),
            range: class_range(self.mark(class)),
            heritage: class.super_ref(),
            elements: class.elements(),
        };
        self.class(&parts)
    }

    pub(super) fn declared_class(&mut self, class: &boa::ClassDeclaration) -> Lowered<ExprId> {
        let parts = ClassParts {
            name: self.name(class.name().sym()),
            binds_name: true,
            range: class_range(self.mark_before(&class.name())),
            heritage: class.super_ref(),
            elements: class.elements(),
        };
        self.class(&parts)
    }

    fn class(&mut self, parts: &ClassParts<'_>) -> Lowered<ExprId> {
        self.node(|this| {
            let was_strict = std::mem::replace(&mut this.context.strict, true);
            let class = this.scoped(ScopeKind::Class, |this, scope| this.class_definition(parts, scope))?;
            this.context.strict = was_strict;
            Ok((ExprKind::Class(this.resolver.arenas.add(class)), parts.range.start))
        })
    }

    fn class_definition(&mut self, parts: &ClassParts<'_>, scope: ScopeId) -> Lowered<Class> {
        let binding = parts.binds_name.then(|| self.resolver.declare(scope, parts.name, VariableKind::Const));
        // The class's private names are not in scope in its heritage, so they are declared only afterwards.
        let heritage = parts.heritage.map(|heritage| self.heritage(heritage)).transpose()?;
        let range = parts.range.clone();
        let mut builder = ClassBuilder {
            scope,
            range,
            private_symbols: Vec::new(),
            members: Vec::new(),
            constructor: None,
            sides: Default::default(),
        };
        self.class_scopes.push(scope);
        self.declare_private_names(parts, &mut builder);
        for element in parts.elements {
            self.class_element(element, &mut builder)?;
        }
        let field_count = builder.sides[0].statements.len() as u32;
        let instance_initializer = self.finish_initializer(&mut builder, false).map(|function| {
            let variable = self.use_hidden(scope, Hidden::Initializer);
            self.resolver.facts(variable).captured = true;
            (variable, function)
        });
        let static_initializer = self.finish_initializer(&mut builder, true);
        let constructor = self.constructor(parts, &builder);
        self.class_scopes.pop();
        let function = &mut self.resolver.arenas[constructor];
        function.initializer = instance_initializer.map(|(variable, _)| variable);
        function.header.this_property_count += field_count;
        Ok(Class {
            scope,
            binding,
            private_symbols: builder.private_symbols.into(),
            heritage,
            constructor,
            home: self.find_hidden(scope, Hidden::Home),
            static_home: self.find_hidden(scope, Hidden::StaticHome),
            members: builder.members.into(),
            instance_initializer,
            static_initializer,
        })
    }

    fn heritage(&mut self, heritage: &Expression) -> Lowered<ExprId> {
        // This scope has no variables, so nothing needs to enter it.
        self.scoped(ScopeKind::Block, |this, scope| {
            this.resolver.scope_facts(scope).timing = Timing::Heritage;
            this.expression(heritage)
        })
    }

    fn constructor(&mut self, parts: &ClassParts<'_>, builder: &ClassBuilder) -> FunctionId {
        let home = Home { scope: builder.scope, is_static: false };
        if let Some(index) = builder.constructor {
            let id = self.defer_function(index, parts.name, Timing::AfterClass, Some(home));
            self.resolver.arenas[id].header.source_range = builder.range.clone();
            return id;
        }
        let kind =
            if parts.heritage.is_some() { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let mut context = self.open_function(kind, home, builder.range.clone());
        self.inside(&mut context, |this| this.finish_function(Box::default(), None));
        self.set_name(context.function, parts.name);
        self.resolver.arenas[context.function].is_default_constructor = true;
        context.function
    }

    /// A variable of the class scope that the class's functions read.
    fn class_variable(&mut self, scope: ScopeId, name: Name) -> VarId {
        let variable = self.resolver.add_variable(scope, name, VariableKind::Hidden);
        self.resolver.facts(variable).captured = true;
        variable
    }

    fn declare_private_names(&mut self, parts: &ClassParts<'_>, builder: &mut ClassBuilder) {
        for element in parts.elements {
            match element {
                ClassElement::PrivateFieldDefinition(field) | ClassElement::PrivateStaticFieldDefinition(field) => {
                    let name = self.name(field.name().description());
                    let symbol = self.class_variable(builder.scope, name);
                    builder.private_symbols.push(symbol);
                    let id = self.resolver.arenas.add(PrivateName { name, symbol, kind: PrivateKind::Field });
                    self.private_names.insert((Some(builder.scope), name), id);
                }
                ClassElement::MethodDefinition(method) => {
                    if let ClassElementName::PrivateName(name) = method.name() {
                        let name = self.name(name.description());
                        let symbol = self.brand(parts.name, builder, method.is_static());
                        let kind = self.method_outline(method.body()).1.method_kind;
                        self.declare_private_method(name, symbol, kind);
                    }
                }
                _ => {}
            }
        }
    }

    /// The symbol that admits an object to the private methods of one side. It is the first thing initialized.
    fn brand(&mut self, class_name: Name, builder: &mut ClassBuilder, is_static: bool) -> VarId {
        if let Some(brand) = builder.sides[usize::from(is_static)].brand {
            return brand;
        }
        let brand = self.class_variable(builder.scope, class_name);
        builder.private_symbols.push(brand);
        builder.sides[usize::from(is_static)].brand = Some(brand);
        brand
    }

    fn declare_private_method(&mut self, name: Name, symbol: VarId, kind: MethodKind) {
        let scope = self.resolver.arenas[symbol].scope;
        let variable = self.class_variable(scope, name);
        let id = *self.private_names.entry((Some(scope), name)).or_insert_with(|| {
            self.resolver.arenas.add(PrivateName {
                name,
                symbol,
                kind: PrivateKind::Accessor { getter: None, setter: None },
            })
        });
        match (kind, &mut self.resolver.arenas[id].kind) {
            (MethodKind::Getter, PrivateKind::Accessor { getter, .. }) => *getter = Some(variable),
            (MethodKind::Setter, PrivateKind::Accessor { setter, .. }) => *setter = Some(variable),
            (_, private) => *private = PrivateKind::Method(variable),
        }
    }

    /// Resolves a `#name`, and makes its place the last position.
    pub(super) fn private_name(&mut self, private: boa::PrivateName) -> PrivateId {
        self.start(&private);
        self.resolve_private_name(self.name(private.description()))
    }

    pub(super) fn resolve_private_name(&mut self, name: Name) -> PrivateId {
        let mut classes = self.class_scopes.iter().rev().map(|&scope| Some(scope)).chain([None]);
        if let Some(&id) = classes.find_map(|class| self.private_names.get(&(class, name))) {
            return id;
        }
        let id = self.resolver.import_private_name(name).expect("the pre-parser has found its class");
        self.private_names.insert((None, name), id);
        id
    }

    fn class_element(&mut self, element: &ClassElement, builder: &mut ClassBuilder) -> Lowered<()> {
        let (key, name, value) = match element {
            ClassElement::MethodDefinition(method) => return self.class_method(method, builder),
            ClassElement::StaticBlock(block) => return self.static_block(block, builder),
            ClassElement::FieldDefinition(field) | ClassElement::StaticFieldDefinition(field) => {
                match self.property_key(field.name())? {
                    PropertyKey::Named(name) => (FieldKey::Named(name), name, field.initializer()),
                    PropertyKey::Computed(key) => {
                        let variable = self.class_variable(builder.scope, Name::EMPTY);
                        builder.members.push(ClassMember::FieldKey { variable, key });
                        (FieldKey::Computed(variable), Name::EMPTY, field.initializer())
                    }
                }
            }
            ClassElement::PrivateFieldDefinition(field) | ClassElement::PrivateStaticFieldDefinition(field) => {
                let id = self.private_name(*field.name());
                (FieldKey::Private(id), self.resolver.arenas[id].name, field.initializer())
            }
        };
        let is_static =
            matches!(element, ClassElement::StaticFieldDefinition(_) | ClassElement::PrivateStaticFieldDefinition(_));
        self.initialize(builder, is_static, |this| {
            Ok(Stmt::Field { key, value: value.map(|value| this.named_expression(value, name)).transpose()? })
        })
    }

    fn class_method(&mut self, method: &ClassMethodDefinition, builder: &mut ClassBuilder) -> Lowered<()> {
        let (index, outline) = self.method_outline(method.body());
        if outline.kind != FunctionKind::Method {
            builder.constructor = Some(index);
            return Ok(());
        }
        let kind = outline.method_kind;
        let is_static = method.is_static();
        let home = Home { scope: builder.scope, is_static };
        let member = match method.name() {
            ClassElementName::PropertyName(key) => {
                let key = self.property_key(key)?;
                let function = self.method(index, key.static_name(), Timing::AfterClass, home);
                ClassMember::Method { key, kind, is_static, function }
            }
            ClassElementName::PrivateName(name) => {
                let id = self.private_name(*name);
                let private = self.resolver.arenas[id];
                let variable = match (kind, private.kind) {
                    (MethodKind::Method, PrivateKind::Method(variable))
                    | (MethodKind::Getter, PrivateKind::Accessor { getter: Some(variable), .. })
                    | (MethodKind::Setter, PrivateKind::Accessor { setter: Some(variable), .. }) => variable,
                    _ => unreachable!("it was declared as what it is"),
                };
                let function = self.method(index, Some(private.name), Timing::AfterClass, home);
                ClassMember::PrivateMethod { variable, function }
            }
        };
        builder.members.push(member);
        Ok(())
    }

    fn static_block(&mut self, block: &boa::StaticBlockBody, builder: &mut ClassBuilder) -> Lowered<()> {
        let (home, range) = (Home { scope: builder.scope, is_static: true }, builder.range.clone());
        self.initialize(builder, true, |this| {
            let mut context = this.open_function(FunctionKind::Initializer, home, range);
            this.inside(&mut context, |this| {
                this.statements(block.statements().statements()).map(|body| this.finish_function(body, None))
            })?;
            Ok(Stmt::StaticBlock(context.function))
        })
    }

    /// Adds the statement that `lower` makes to the initializer of one side.
    fn initialize(
        &mut self,
        builder: &mut ClassBuilder,
        is_static: bool,
        lower: impl FnOnce(&mut Self) -> Lowered<Stmt>,
    ) -> Lowered<()> {
        let side = &mut builder.sides[usize::from(is_static)];
        let context = side.initializer.get_or_insert_with(|| {
            let home = Home { scope: builder.scope, is_static };
            self.open_function(FunctionKind::Initializer, home, builder.range.clone())
        });
        let statement = self.inside(context, lower)?;
        side.statements.push(self.add_statement(statement));
        Ok(())
    }

    fn finish_initializer(&mut self, builder: &mut ClassBuilder, is_static: bool) -> Option<FunctionId> {
        let side = std::mem::take(&mut builder.sides[usize::from(is_static)]);
        let brand = side.brand.map(|brand| self.add_statement(Stmt::Brand(brand)));
        let mut context = side.initializer.or_else(|| {
            let home = Home { scope: builder.scope, is_static };
            brand.map(|_| self.open_function(FunctionKind::Initializer, home, builder.range.clone()))
        })?;
        self.inside(&mut context, |this| {
            this.finish_function(brand.into_iter().chain(side.statements).collect(), None)
        });
        let label = if is_static { "<static_initializer>" } else { "<instance_members_initializer>" };
        self.resolver.arenas[context.function].header.debug_name = self.resolver.names.intern_ascii(label);
        Some(context.function)
    }
}

/// The extent of a class, given the mark on its keyword.
fn class_range(keyword: Option<Mark>) -> Range<Position> {
    match keyword.map(|mark| (mark.edit.start, mark.edit.form)) {
        Some((start, Form::Class { end })) => start..end,
        _ => unreachable!("every class is marked"),
    }
}
