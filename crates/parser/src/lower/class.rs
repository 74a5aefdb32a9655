//! Classes: private names, members, and the functions that initialize fields.

use super::function::FunctionParts;
use super::literal::method_kind;
use super::{Context, Hidden, Home, Lowered, Lowering};
use crate::ast::{Class, ClassMember, ExprKind, FieldKey, FunctionKind, MethodKind, PrivateKind, PrivateName};
use crate::ast::{PropertyKey, Stmt};
use crate::front::{Scanner, TokenKind};
use crate::{ExprId, FunctionId, Name, Position, PrivateId, ScopeId, ScopeKind, StmtId, VarId, VariableKind};
use boa_ast::function::{self as boa, ClassElement, ClassElementName, ClassMethodDefinition, FunctionExpression};
use boa_ast::{Expression, Spanned};
use boa_interner::Sym;
use std::ops::Range;

/// What class declarations and expressions have in common.
struct ClassParts<'a> {
    name: Name,
    binds_name: bool,
    start: Position,
    heritage: Option<&'a Expression>,
    constructor: Option<&'a FunctionExpression>,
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
    /// Indexed by whether it is static.
    sides: [Side; 2],
}

impl Lowering<'_> {
    pub(super) fn class_expression(&mut self, class: &boa::ClassExpression, inferred: Name) -> Lowered<ExprId> {
        let own_name = class.name().filter(|_| class.name_scope().is_some());
        let parts = ClassParts {
            name: own_name.map_or(inferred, |name| self.name(name.sym())),
            binds_name: own_name.is_some(),
            start: self.start(class),
            heritage: class.super_ref(),
            constructor: class.constructor(),
            elements: class.elements(),
        };
        self.class(&parts)
    }

    pub(super) fn declared_class(&mut self, class: &boa::ClassDeclaration) -> Lowered<ExprId> {
        let name_position = self.start(&class.name());
        let parts = ClassParts {
            name: self.name(class.name().sym()),
            binds_name: class.name().sym() != Sym::DEFAULT,
            start: class_keyword_before(self.tree.source, name_position),
            heritage: class.super_ref(),
            constructor: class.constructor(),
            elements: class.elements(),
        };
        self.class(&parts)
    }

    fn class(&mut self, parts: &ClassParts<'_>) -> Lowered<ExprId> {
        self.node(|this| {
            let was_strict = std::mem::replace(&mut this.context.strict, true);
            let class = this.scoped(ScopeKind::Class, |this, scope| this.class_definition(parts, scope))?;
            this.context.strict = was_strict;
            Ok((ExprKind::Class(this.resolver.arenas.add(class)), parts.start))
        })
    }

    fn class_definition(&mut self, parts: &ClassParts<'_>, scope: ScopeId) -> Lowered<Class> {
        let binding = parts.binds_name.then(|| self.resolver.declare(scope, parts.name, VariableKind::Const));
        // The class's private names are not in scope in its heritage, so they are declared only afterwards.
        let heritage = self.optional_expression(parts.heritage)?;
        let range = parts.start..self.class_end(parts);
        let mut builder =
            ClassBuilder { scope, range, private_symbols: Vec::new(), members: Vec::new(), sides: Default::default() };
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
        let constructor = self.constructor(parts, &builder)?;
        self.class_scopes.pop();
        let function = &mut self.resolver.arenas[constructor];
        function.initializer = instance_initializer.map(|(variable, _)| variable);
        function.this_property_count += field_count;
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

    fn constructor(&mut self, parts: &ClassParts<'_>, builder: &ClassBuilder) -> Lowered<FunctionId> {
        let kind =
            if parts.heritage.is_some() { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
        let home = Some(Home { scope: builder.scope, is_static: false });
        let id = if let Some(constructor) = parts.constructor {
            self.function(FunctionParts { kind, binds_name: false, ..constructor.into() }, parts.name, home)?
        } else {
            let mut context = self.open_function(kind, home, builder.range.clone());
            self.inside(&mut context, |this| this.finish_function(Box::default(), None));
            self.set_name(context.function, parts.name);
            self.resolver.arenas[context.function].is_default_constructor = true;
            context.function
        };
        self.resolver.arenas[id].source_range = builder.range.clone();
        Ok(id)
    }

    /// A variable of the class scope that the class's functions read.
    fn class_variable(&mut self, scope: ScopeId, name: Name) -> VarId {
        let variable = self.resolver.add_variable(scope, name, VariableKind::Hidden);
        self.resolver.facts(variable).captured = true;
        variable
    }

    fn private_spelling(&mut self, name: boa::PrivateName) -> Name {
        let description = self.name(name.description());
        self.prefixed("#", description)
    }

    fn declare_private_names(&mut self, parts: &ClassParts<'_>, builder: &mut ClassBuilder) {
        for element in parts.elements {
            match element {
                ClassElement::PrivateFieldDefinition(field) | ClassElement::PrivateStaticFieldDefinition(field) => {
                    let name = self.private_spelling(*field.name());
                    let symbol = self.class_variable(builder.scope, name);
                    builder.private_symbols.push(symbol);
                    let id = self.resolver.arenas.add(PrivateName { name, symbol, kind: PrivateKind::Field });
                    self.private_names.insert((builder.scope, name), id);
                }
                ClassElement::MethodDefinition(method) => {
                    if let ClassElementName::PrivateName(name) = method.name() {
                        let name = self.private_spelling(*name);
                        let symbol = self.brand(parts.name, builder, method.is_static());
                        self.declare_private_method(name, symbol, method_kind(method.kind()));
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
        let id = *self.private_names.entry((scope, name)).or_insert_with(|| {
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
    pub(super) fn private_name(&mut self, private: boa::PrivateName) -> Lowered<PrivateId> {
        let name = self.private_spelling(private);
        self.start(&private);
        match self.class_scopes.iter().rev().find_map(|&scope| self.private_names.get(&(scope, name))) {
            Some(&id) => Ok(id),
            None => {
                self.error(format!("Private field '{}' must be declared in an enclosing class", self.names.text(name)))
            }
        }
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
                let id = self.private_name(*field.name())?;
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
        let parts = FunctionParts::method(method.kind(), method.parameters(), method.body(), method.linear_span());
        let (kind, is_static) = (method_kind(method.kind()), method.is_static());
        let home = Home { scope: builder.scope, is_static };
        let (member, function) = match method.name() {
            ClassElementName::PropertyName(key) => {
                let key = self.property_key(key)?;
                let function = self.method(parts, kind, key.static_name(), home)?;
                (ClassMember::Method { key, kind, is_static, function }, function)
            }
            ClassElementName::PrivateName(name) => {
                let id = self.private_name(*name)?;
                let private = self.resolver.arenas[id];
                let variable = match (kind, private.kind) {
                    (MethodKind::Method, PrivateKind::Method(variable))
                    | (MethodKind::Getter, PrivateKind::Accessor { getter: Some(variable), .. })
                    | (MethodKind::Setter, PrivateKind::Accessor { setter: Some(variable), .. }) => variable,
                    _ => {
                        return self.error(format!(
                            "Identifier '{}' has already been declared",
                            self.names.text(private.name)
                        ));
                    }
                };
                let function = self.method(parts, kind, Some(private.name), home)?;
                (ClassMember::PrivateMethod { variable, function }, function)
            }
        };
        builder.members.push(member);
        if is_static {
            let range = &mut self.resolver.arenas[function].source_range;
            let mut tokens = Scanner::new(self.tree.source, range.start);
            if let (Some(first), Some(second)) = (tokens.next(), tokens.next())
                && first.is("static")
                && !second.is("(")
            {
                range.start = second.start;
            }
        }
        Ok(())
    }

    fn static_block(&mut self, block: &boa::StaticBlockBody, builder: &mut ClassBuilder) -> Lowered<()> {
        let (home, range) = (Home { scope: builder.scope, is_static: true }, builder.range.clone());
        self.initialize(builder, true, |this| {
            let mut context = this.open_function(FunctionKind::Initializer, Some(home), range);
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
            self.open_function(FunctionKind::Initializer, Some(home), builder.range.clone())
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
            brand.map(|_| self.open_function(FunctionKind::Initializer, Some(home), builder.range.clone()))
        })?;
        self.inside(&mut context, |this| {
            this.finish_function(brand.into_iter().chain(side.statements).collect(), None)
        });
        let label = if is_static { "<static_initializer>" } else { "<instance_members_initializer>" };
        self.resolver.arenas[context.function].debug_name = self.names.intern_ascii(label);
        Some(context.function)
    }

    /// Where a class ends, which boa does not tell. The scan starts after the last method if there is one.
    fn class_end(&self, parts: &ClassParts<'_>) -> Position {
        let last_method = parts.elements.iter().rev().find_map(|element| match element {
            ClassElement::MethodDefinition(method) => Some(method.body()),
            _ => None,
        });
        let bodies = last_method.into_iter().chain(parts.constructor.map(FunctionExpression::body));
        let inside = bodies.map(|body| self.tree.positions.of(body.span().end())).max();
        let mut scanner = Scanner::new(self.tree.source, inside.unwrap_or(parts.start));
        // From the keyword on, this counts the class's own body and those of the classes and functions in its heritage.
        let (mut open_bodies, mut after_keyword) = (0, false);
        while let (depth, Some(token)) = (scanner.depth(), scanner.next()) {
            if inside.is_some() {
                if depth == 0 && token.kind == TokenKind::Close {
                    return token.end();
                }
            } else if depth == 0 {
                open_bodies += usize::from(token.is_any(&["class", "function"]) || after_keyword && token.is("{"));
                after_keyword = token.is_any(&["extends", "new"]);
            } else if scanner.depth() == 0 && token.is("}") {
                open_bodies = open_bodies.saturating_sub(1);
                if open_bodies == 0 {
                    return token.end();
                }
            }
        }
        self.tree.source.len() as Position
    }
}

/// Where the declaration of the class whose name is at `name` begins, which boa does not tell.
fn class_keyword_before(source: &[u8], name: Position) -> Position {
    let before = &source[..source.len().min(name as usize + "class".len())];
    let mut candidates = memchr::memmem::rfind_iter(before, "class").map(|start| start as Position);
    let leads_to_name = |&start: &Position| {
        let mut tokens = Scanner::new(source, start);
        tokens.next().is_some_and(|token| token.is("class")) && tokens.next().is_some_and(|token| token.start >= name)
    };
    candidates.find(leads_to_name).unwrap_or(name)
}
