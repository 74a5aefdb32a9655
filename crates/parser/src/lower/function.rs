//! Functions: their scopes, parameters and implicit bindings.

use std::ops::Range;

use boa_ast::function::FormalParameterList;
use rustc_hash::FxHashMap;

use super::pattern::Role;
use super::{Context, Hidden, Home, Lowered, Lowering, Receiver};
use crate::ast::{Element, ExprKind, Function, FunctionHeader, FunctionKind, Stmt};
use crate::lexer::{Kind, Lexer};
use crate::outline::{FunctionFlags, FunctionOutline};
use crate::resolve::Timing;
use crate::{Binding, ExprId, FunctionId, Location, Name, Position, ProgramKind, ScopeId, ScopeKind, StmtId};
use crate::{SyntaxTree, VarId, VariableKind, boa};

impl Lowering<'_> {
    fn add_function(&mut self, header: FunctionHeader, scope: ScopeId) -> FunctionId {
        self.resolver.arenas.add(Function {
            header,
            deferred: None,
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
            assigns_mapped_parameters: false,
            initializer: None,
            local_count: 0,
        })
    }

    /// Adds a function that has only its header so far, and no name.
    pub(super) fn add_outlined_function(&mut self, outline: &FunctionOutline, scope: ScopeId) -> FunctionId {
        let header = FunctionHeader {
            kind: outline.kind,
            is_async: outline.flags.contains(FunctionFlags::ASYNC),
            is_generator: outline.flags.contains(FunctionFlags::GENERATOR),
            strict: outline.flags.contains(FunctionFlags::STRICT),
            name: Name::EMPTY,
            debug_name: Name::EMPTY,
            length: outline.length,
            source_range: outline.range.clone(),
            has_simple_parameters: outline.flags.contains(FunctionFlags::SIMPLE_PARAMETERS),
            this_property_count: outline.this_property_count,
        };
        self.add_function(header, scope)
    }

    /// Adds one of the functions that a class makes up, and gives the context in which to lower its code.
    pub(super) fn open_function(&mut self, kind: FunctionKind, home: Home, source_range: Range<Position>) -> Context {
        let id = FunctionId(self.resolver.arenas.functions.len() as u32);
        let scope = self.resolver.add_scope(ScopeKind::Function, Some(self.context.scope), Some(id));
        self.resolver.scope_facts(scope).timing = Timing::AfterClass;
        let header = FunctionHeader {
            kind,
            is_async: false,
            is_generator: false,
            strict: true,
            name: Name::EMPTY,
            debug_name: Name::EMPTY,
            length: 0,
            source_range,
            has_simple_parameters: true,
            this_property_count: 0,
        };
        Context::new(self.add_function(header, scope), scope, Receiver::of(scope, kind, Some(home)), true)
    }

    /// Runs `lower` in the context of another function.
    pub(super) fn inside<T>(&mut self, context: &mut Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.context, context);
        let result = lower(self);
        std::mem::swap(&mut self.context, context);
        result
    }

    pub(super) fn set_name(&mut self, function: FunctionId, name: Name) {
        let header = &mut self.resolver.arenas[function].header;
        header.name = name;
        header.debug_name = name;
    }

    /// The function expression with the outline `index`, which is called `name` unless it has a name of its own.
    pub(super) fn function_expression(&mut self, index: u32, name: Name) -> ExprId {
        let outline = &self.unit.outline.functions[index as usize];
        let name = outline.name.map_or(name, |position| self.name_at(position));
        let function = self.defer_function(index, name, Timing::InPlace, None);
        self.add_expression(ExprKind::Function(function), outline.range.start, false)
    }

    /// Lowers the function that the tree is of, inside the copy of the scope around it.
    pub(super) fn own_function(
        &mut self,
        outline: &FunctionOutline,
        parent: ScopeId,
        header: FunctionHeader,
    ) -> Lowered<()> {
        let own_name = outline.flags.contains(FunctionFlags::BINDS_NAME).then_some(header.name);
        let scope = self.resolver.add_scope(ScopeKind::Function, Some(parent), Some(SyntaxTree::ROOT));
        let around = self.context.receiver;
        let receiver = match outline.kind {
            FunctionKind::Arrow => around,
            kind => Receiver::of(scope, kind, around.home),
        };
        self.context = Context::new(self.add_function(header, scope), scope, receiver, self.context.strict);
        if outline.flags.contains(FunctionFlags::SIMPLE_PARAMETERS) {
            self.simple_parameters(outline.parameters.clone())?;
        } else {
            let extent = self.extent(outline.parameters.clone());
            self.parse(extent, ("", ")"), boa::parse_parameters, Self::parameters)?;
        }
        let body = self.body(outline)?;
        self.finish_function(body, own_name);
        if let (FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor, Some(home)) =
            (outline.kind, around.home)
        {
            self.resolver.arenas[SyntaxTree::ROOT].initializer = self.find_hidden(home.scope, Hidden::Initializer);
        }
        Ok(())
    }

    pub(super) fn body(&mut self, outline: &FunctionOutline) -> Lowered<Box<[StmtId]>> {
        let extent = self.extent(outline.body.clone());
        if !outline.flags.contains(FunctionFlags::EXPRESSION_BODY) {
            return self.function_statements(extent);
        }
        let value = self.with_expression(extent, Self::expression)?;
        Ok(Box::new([self.add_statement(Stmt::Return(Some(value)))]))
    }

    /// Parameters that are plain names, which need no parser. Only these may repeat.
    fn simple_parameters(&mut self, range: Range<Position>) -> Lowered<()> {
        let is_module = self.unit.kind == ProgramKind::Module;
        let mut lexer = Lexer::new(&self.source[..range.end as usize], range.start, is_module);
        let tokens = std::iter::from_fn(|| Some(lexer.next()).filter(|token| token.kind != Kind::End));
        let names: Vec<(Name, Position)> = tokens
            .filter(|token| token.kind != Kind::Comma)
            .map(|token| (self.resolver.names.intern_token(self.source, token), token.start))
            .collect();
        let last_places: FxHashMap<Name, Position> = names.iter().copied().collect();
        let parameters = self.each(names, |this, (name, position)| {
            let target = match last_places[&name] == position {
                true => this.name_target(name, position, Role::Declare(VariableKind::Parameter))?,
                false => this.overridden_parameter(name, position),
            };
            Ok(Element { target, default: None })
        })?;
        self.set_parameters(parameters, None);
        Ok(())
    }

    /// A parameter whose name a later one takes over gets a variable that nothing can refer to.
    fn overridden_parameter(&mut self, name: Name, position: Position) -> ExprId {
        let variable = self.resolver.add_variable(self.context.scope, name, VariableKind::Hidden);
        let reference = self.resolver.add_reference(name, Binding::Variable(variable), true);
        self.add_expression(ExprKind::Identifier(reference), position, true)
    }

    fn parameters(&mut self, list: &FormalParameterList) -> Lowered<()> {
        let all = list.as_ref();
        let role = Role::Declare(VariableKind::Parameter);
        let (named, rest) = all.split_at(all.len() - usize::from(list.has_rest_parameter()));
        self.context.in_parameters = true;
        let parameters = self.each(named, |this, parameter| {
            this.binding_element(parameter.variable().binding(), parameter.init(), role)
        })?;
        let rest = rest.first().map(|parameter| self.binding(parameter.variable().binding(), role)).transpose()?;
        self.context.in_parameters = false;
        self.set_parameters(parameters, rest);
        let has_expressions = all.iter().any(|parameter| {
            parameter.init().is_some() || super::pattern::has_expressions(parameter.variable().binding())
        });
        if has_expressions {
            let id = self.context.function;
            let body_scope = self.resolver.add_scope(ScopeKind::FunctionBody, Some(self.context.scope), Some(id));
            self.resolver.arenas[id].body_scope = body_scope;
            self.context.scope = body_scope;
            self.context.var_scope = Some(body_scope);
        }
        Ok(())
    }

    fn set_parameters(&mut self, parameters: Box<[Element]>, rest: Option<ExprId>) {
        for (index, parameter) in (0..).zip(&parameters) {
            if let ExprKind::Identifier(reference) = self.resolver.arenas[parameter.target].kind {
                let variable = match self.resolver.arenas[reference].binding {
                    Binding::Variable(variable) => Some(variable),
                    Binding::Global => self.resolver.declared(self.context.scope, self.resolver.arenas[reference].name),
                };
                self.arrives_in(variable, Location::Parameter(index));
            }
        }
        let function = &mut self.resolver.arenas[self.context.function];
        function.parameters = parameters;
        function.rest = rest;
    }

    fn arrives_in(&mut self, variable: Option<VarId>, register: Location) -> Option<VarId> {
        if let Some(variable) = variable {
            self.resolver.facts(variable).register = Some(register);
        }
        variable
    }

    /// The hidden variable of a function's scope, if it is used.
    fn hidden_in(&mut self, scope: ScopeId, hidden: Hidden, register: Location) -> Option<VarId> {
        let variable = self.find_hidden(scope, hidden);
        self.arrives_in(variable, register)
    }

    /// Completes the current function, now that all that it declares and uses is known.
    pub(super) fn finish_function(&mut self, body: Box<[StmtId]>, own_name: Option<Name>) {
        let id = self.context.function;
        let Function { scope, body_scope, header: FunctionHeader { kind, .. }, .. } = self.resolver.arenas[id];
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
        let this = self.hidden_in(scope, Hidden::This, Location::This);
        let new_target = self.hidden_in(scope, Hidden::NewTarget, Location::NewTarget);
        let callee = self.hidden_in(scope, Hidden::Callee, Location::Callee);
        let function = &mut self.resolver.arenas[id];
        function.this = this;
        function.new_target = new_target;
        function.callee = callee;
        function.self_binding = self_binding;
        function.arguments = arguments;
        function.body = body;
        function.parameter_copies = parameter_copies;
    }

    fn declare_arguments(&mut self, scope: ScopeId) -> Option<VarId> {
        let is_shadowed =
            self.resolver.declared_kind(scope, Name::ARGUMENTS).is_some_and(|kind| kind != VariableKind::Var);
        if !self.resolver.scope_facts(scope).uses_arguments || is_shadowed {
            return None;
        }
        let variable = self.resolver.declare(scope, Name::ARGUMENTS, VariableKind::Var);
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
}

impl Receiver {
    /// For a function that is not an arrow.
    fn of(scope: ScopeId, kind: FunctionKind, home: Option<Home>) -> Self {
        Receiver { scope, kind, home, this_is_initialized: kind != FunctionKind::DerivedConstructor }
    }
}
