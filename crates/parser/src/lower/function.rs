//! Functions: their scopes, parameters and implicit bindings.

use super::pattern::Role;
use super::{Context, Hidden, Home, Lowered, Lowering, Receiver};
use crate::ast::{Element, ExprKind, Function, FunctionKind, Stmt};
use crate::error::EarlyError;
use crate::resolve::Timing;
use crate::{Binding, ExprId, FunctionId, Location, Name, Position, ScopeId, ScopeKind, StmtId, VarId, VariableKind};
use boa_ast::declaration::Binding as BoaBinding;
use boa_ast::expression::Identifier;
use boa_ast::function::{self as boa, FormalParameterList, FunctionBody};
use boa_ast::property::MethodDefinitionKind;
use boa_ast::{Expression, LinearSpan, Spanned, Statement, StatementListItem};
use std::ops::Range;

/// Each parameter takes a register, and register numbers are 16 bits wide.
const MAX_PARAMETERS: usize = 32_767;

/// What boa's many function nodes have in common.
#[derive(Clone, Copy)]
pub(super) struct FunctionParts<'a> {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    /// Its own name, or the one that boa inferred.
    pub name: Option<Identifier>,
    /// It is an expression that spells out a name.
    pub binds_name: bool,
    pub parameters: &'a FormalParameterList,
    pub body: &'a FunctionBody,
    pub span: Option<LinearSpan>,
}

macro_rules! function_parts {
    ($($node:ident: $kind:ident, $is_async:literal, $is_generator:literal, $binds_name:expr;)*) => {$(
        impl<'a> From<&'a boa::$node> for FunctionParts<'a> {
            fn from(node: &'a boa::$node) -> Self {
                FunctionParts {
                    kind: FunctionKind::$kind,
                    is_async: $is_async,
                    is_generator: $is_generator,
                    name: node.name().into(),
                    binds_name: $binds_name(node),
                    parameters: node.parameters(),
                    body: node.body(),
                    span: node.linear_span().into(),
                }
            }
        }
    )*};
}

function_parts! {
    FunctionDeclaration: Normal, false, false, |_| false;
    GeneratorDeclaration: Normal, false, true, |_| false;
    AsyncFunctionDeclaration: Normal, true, false, |_| false;
    AsyncGeneratorDeclaration: Normal, true, true, |_| false;
    FunctionExpression: Normal, false, false, boa::FunctionExpression::has_binding_identifier;
    GeneratorExpression: Normal, false, true, boa::GeneratorExpression::has_binding_identifier;
    AsyncFunctionExpression: Normal, true, false, boa::AsyncFunctionExpression::has_binding_identifier;
    AsyncGeneratorExpression: Normal, true, true, boa::AsyncGeneratorExpression::has_binding_identifier;
    ArrowFunction: Arrow, false, false, |_| false;
    AsyncArrowFunction: Arrow, true, false, |_| false;
}

impl<'a> FunctionParts<'a> {
    /// The parts of `expression`, if it is a function.
    pub fn of(expression: &'a Expression) -> Option<Self> {
        Some(match expression {
            Expression::FunctionExpression(function) => function.into(),
            Expression::GeneratorExpression(function) => function.into(),
            Expression::AsyncFunctionExpression(function) => function.into(),
            Expression::AsyncGeneratorExpression(function) => function.into(),
            Expression::ArrowFunction(function) => function.into(),
            Expression::AsyncArrowFunction(function) => function.into(),
            _ => return None,
        })
    }

    pub fn method(
        kind: MethodDefinitionKind,
        parameters: &'a FormalParameterList,
        body: &'a FunctionBody,
        span: LinearSpan,
    ) -> Self {
        use MethodDefinitionKind::{Async, AsyncGenerator, Generator};
        FunctionParts {
            kind: FunctionKind::Method,
            is_async: matches!(kind, Async | AsyncGenerator),
            is_generator: matches!(kind, Generator | AsyncGenerator),
            name: None,
            binds_name: false,
            parameters,
            body,
            span: Some(span),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn add_function(
        &mut self,
        kind: FunctionKind,
        scope: ScopeId,
        strict: bool,
        source_range: Range<Position>,
    ) -> FunctionId {
        self.resolver.arenas.add(Function {
            kind,
            is_async: false,
            is_generator: false,
            strict,
            name: Name::EMPTY,
            debug_name: Name::EMPTY,
            length: 0,
            source_range,
            parameters: Box::default(),
            rest: None,
            scope,
            body_scope: scope,
            parameter_copies: Box::default(),
            body: Box::default(),
            is_default_constructor: false,
            this: None,
            new_target: None,
            callee: None,
            self_binding: None,
            arguments: None,
            mapped_parameters: None,
            has_simple_parameters: true,
            initializer: None,
            local_count: 0,
            this_property_count: 0,
        })
    }

    /// Adds an empty function in the current scope, and gives the context in which to lower its code.
    pub(super) fn open_function(
        &mut self,
        kind: FunctionKind,
        home: Option<Home>,
        source_range: Range<Position>,
    ) -> Context {
        let (outer, strict) = (self.context.scope, self.context.strict);
        let id = FunctionId(self.resolver.arenas.functions.len() as u32);
        let scope = self.resolver.add_scope(ScopeKind::Function, Some(outer), Some(id));
        if home.is_some() && self.resolver.arenas[outer].kind == ScopeKind::Class {
            self.resolver.scope_facts(scope).timing = Timing::AfterClass;
        }
        let receiver = match kind {
            FunctionKind::Arrow => self.context.receiver,
            _ => Receiver { scope, kind, home, this_is_initialized: kind != FunctionKind::DerivedConstructor },
        };
        Context::new(self.add_function(kind, scope, strict, source_range), scope, receiver, strict)
    }

    /// Runs `lower` in the context of another function.
    pub(super) fn inside<T>(&mut self, context: &mut Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.context, context);
        let result = lower(self);
        std::mem::swap(&mut self.context, context);
        result
    }

    pub(super) fn set_name(&mut self, function: FunctionId, name: Name) {
        let function = &mut self.resolver.arenas[function];
        (function.name, function.debug_name) = (name, name);
    }

    pub(super) fn hoisted_function(&mut self, parts: FunctionParts<'_>, name: Name) -> Lowered<FunctionId> {
        let function = self.function(parts, name, None)?;
        self.check_function_name(parts, function)?;
        self.resolver.scope_facts(self.resolver.arenas[function].scope).timing = Timing::Hoisted;
        Ok(function)
    }

    /// A function's own name is held to the rules of its body, which boa has not seen when it reads the name.
    fn check_function_name(&mut self, parts: FunctionParts<'_>, function: FunctionId) -> Lowered<()> {
        let is_strict = self.resolver.arenas[function].strict;
        let Some(name) = parts.name.filter(|name| is_strict && name.sym().is_strict_reserved_identifier()) else {
            return Ok(());
        };
        self.start(&name);
        self.error("Unexpected strict mode reserved word")
    }

    /// Lowers a function expression, which is called `name` unless it has a name of its own.
    pub(super) fn function_expression(&mut self, parts: FunctionParts<'_>, name: Name) -> Lowered<ExprId> {
        let name = parts.name.filter(|_| parts.binds_name).map_or(name, |own| self.name(own.sym()));
        let function = self.function(parts, name, None)?;
        if parts.binds_name {
            self.check_function_name(parts, function)?;
        }
        let position = self.resolver.arenas[function].source_range.start;
        Ok(self.add_expression(ExprKind::Function(function), position, false))
    }

    pub(super) fn function(&mut self, parts: FunctionParts<'_>, name: Name, home: Option<Home>) -> Lowered<FunctionId> {
        let positions = &self.tree.positions;
        let body_end = positions.of(parts.body.span().end());
        // An arrow's offsets fall short if it ends in a regular expression or template, and its span if in an index.
        let range = parts.span.map_or(body_end..body_end, |span| {
            positions.of_linear(span.start())..positions.of_linear(span.end()).max(body_end)
        });
        let mut context = self.open_function(parts.kind, home, range);
        let id = context.function;
        context.strict |= parts.body.strict();
        self.set_name(id, name);
        let function = &mut self.resolver.arenas[id];
        (function.strict, function.is_async, function.is_generator) =
            (context.strict, parts.is_async, parts.is_generator);
        self.inside(&mut context, |this| {
            this.parameters(parts.parameters)?;
            let body = this.statements(parts.body.statements())?;
            this.finish_function(body, parts.binds_name.then_some(name));
            Ok(())
        })?;
        Ok(id)
    }

    fn parameters(&mut self, list: &FormalParameterList) -> Lowered<()> {
        let (id, scope, all) = (self.context.function, self.context.scope, list.as_ref());
        if all.len() > MAX_PARAMETERS {
            return self.error(format!("Too many parameters in function definition (only {MAX_PARAMETERS} allowed)"));
        }
        let has_expressions = all.iter().any(|parameter| {
            parameter.init().is_some() || super::pattern::has_expressions(parameter.variable().binding())
        });
        self.context.in_parameters = true;
        let (named, rest) = all.split_at(all.len() - usize::from(list.has_rest_parameter()));
        let role = Role::Declare(VariableKind::Parameter);
        let mut parameters = Vec::with_capacity(named.len());
        for (index, parameter) in named.iter().enumerate() {
            let element = match parameter.variable().binding() {
                BoaBinding::Identifier(name) if list.has_duplicates() && is_repeated(*name, &named[index + 1..]) => {
                    self.overridden_parameter(*name)
                }
                binding => self.binding_element(binding, parameter.init(), role)?,
            };
            if let ExprKind::Identifier(reference) = self.resolver.arenas[element.target].kind {
                let variable = match self.resolver.arenas[reference].binding {
                    Binding::Variable(variable) => Some(variable),
                    Binding::Global => self.resolver.declared(scope, self.resolver.arenas[reference].name),
                };
                self.arrives_in(variable, Location::Parameter(index as u16));
            }
            parameters.push(element);
        }
        let rest = rest.first().map(|parameter| self.binding(parameter.variable().binding(), role)).transpose()?;
        self.context.in_parameters = false;
        if has_expressions {
            self.context.scope = self.resolver.add_scope(ScopeKind::FunctionBody, Some(scope), Some(id));
            self.context.var_scope = Some(self.context.scope);
        }
        let function = &mut self.resolver.arenas[id];
        function.length = parameters.iter().take_while(|parameter| parameter.default.is_none()).count() as u32;
        function.has_simple_parameters =
            rest.is_none() && !has_expressions && named.iter().all(|one| one.is_identifier());
        (function.parameters, function.rest, function.body_scope) = (parameters.into(), rest, self.context.scope);
        Ok(())
    }

    /// A parameter whose name a later one takes over gets a variable that nothing can refer to.
    fn overridden_parameter(&mut self, identifier: Identifier) -> Element {
        let (name, position) = (self.name(identifier.sym()), self.start(&identifier));
        let variable = self.resolver.add_variable(self.context.scope, name, VariableKind::Hidden);
        let reference = self.resolver.add_reference(name, Binding::Variable(variable), true);
        Element { target: self.add_expression(ExprKind::Identifier(reference), position, true), default: None }
    }

    fn arrives_in(&mut self, variable: Option<VarId>, register: Location) -> Option<VarId> {
        variable.inspect(|&variable| self.resolver.facts(variable).register = Some(register))
    }

    /// Completes the current function, now that all that it declares and uses is known.
    pub(super) fn finish_function(&mut self, body: Box<[StmtId]>, own_name: Option<Name>) {
        let id = self.context.function;
        let Function { scope, body_scope, kind, .. } = self.resolver.arenas[id];
        self.hoist_block_functions();
        if kind == FunctionKind::DerivedConstructor {
            let this = self.use_hidden(scope, Hidden::This);
            self.resolver.arenas[this].needs_hole = true;
        }
        let arguments = self.declare_arguments(scope);
        let parameter_copies =
            if scope == body_scope { Box::default() } else { self.parameter_copies(scope, body_scope) };
        let own_name = own_name.filter(|&name| self.resolver.declared(scope, name).is_none());
        let self_binding = own_name.map(|name| self.resolver.declare(scope, name, VariableKind::FunctionName));
        let self_binding = self.arrives_in(self_binding, Location::Callee);
        let this = self.arrives_in(self.find_hidden(scope, Hidden::This), Location::This);
        let new_target = self.arrives_in(self.find_hidden(scope, Hidden::NewTarget), Location::NewTarget);
        let callee = self.arrives_in(self.find_hidden(scope, Hidden::Callee), Location::Callee);
        let this_property_count = self.resolver.scope_facts(scope).this_property_count;
        let function = &mut self.resolver.arenas[id];
        (function.this, function.new_target, function.callee) = (this, new_target, callee);
        (function.self_binding, function.arguments) = (self_binding, arguments);
        (function.body, function.parameter_copies) = (body, parameter_copies);
        function.this_property_count = this_property_count;
    }

    fn declare_arguments(&mut self, scope: ScopeId) -> Option<VarId> {
        let is_shadowed =
            self.resolver.declared_kind(scope, self.arguments_name).is_some_and(|kind| kind != VariableKind::Var);
        if !self.resolver.scope_facts(scope).uses_arguments || is_shadowed {
            return None;
        }
        let variable = self.resolver.declare(scope, self.arguments_name, VariableKind::Var);
        self.resolver.count_writes(variable, 1);
        Some(variable)
    }

    fn parameter_copies(&mut self, scope: ScopeId, body_scope: ScopeId) -> Box<[(VarId, VarId)]> {
        let arenas = &self.resolver.arenas;
        let vars = arenas[body_scope].variables.iter().filter(|&&variable| arenas[variable].kind == VariableKind::Var);
        let copies: Box<[_]> =
            vars.filter_map(|&to| Some((self.resolver.declared(scope, arenas[to].name)?, to))).collect();
        for &(_, to) in &copies {
            self.resolver.count_writes(to, 1);
        }
        copies
    }

    /// Lowers the text that `new Function` assembled. It must still be one function whose body opens at
    /// `body_start`, or else the parameters or the body were not valid on their own.
    pub(super) fn dynamic_function(
        &mut self,
        items: &[StatementListItem],
        body_start: Position,
    ) -> Lowered<Box<[StmtId]>> {
        if let [StatementListItem::Statement(statement)] = items
            && let Statement::Expression(Expression::Parenthesized(inner)) = statement.as_ref()
            && let Some(parts) = FunctionParts::of(inner.expression())
        {
            if self.start(parts.body) != body_start {
                return Err(EarlyError::syntax("Arg string terminates parameters early", body_start));
            }
            let name = self.names.intern_ascii(if self.request.source.has_hidden_prefix() { "" } else { "anonymous" });
            let function = self.function_expression(FunctionParts { binds_name: false, ..parts }, name)?;
            return Ok(Box::new([self.add_statement(Stmt::Expression(function))]));
        }
        Err(EarlyError::syntax("Unexpected token '}'", body_start))
    }
}

fn is_repeated(name: Identifier, later: &[boa::FormalParameter]) -> bool {
    later
        .iter()
        .any(|other| matches!(other.variable().binding(), BoaBinding::Identifier(other) if other.sym() == name.sym()))
}
