//! Declarations: which scope takes a name, hoisting, and what a script or a sloppy eval declares outside itself.

use super::function::FunctionParts;
use super::pattern::Role;
use super::{Lowered, Lowering};
use crate::ast::{DeclarationKind, Declarator, FunctionKind, Stmt};
use crate::resolve::Access;
use crate::{Disposal, Name, OuterDeclarations, ProgramKind, RefId, ScopeId, ScopeKind, StmtId, VarId, VariableKind};
use boa_ast::Declaration;
use boa_ast::declaration::{Binding, LexicalDeclaration, Variable};
use boa_ast::expression::Identifier;
use boa_ast::function::ClassDeclaration;
use rustc_hash::{FxHashMap, FxHashSet};

/// A sloppy function declaration in a block, which may turn out to declare a `var` too.
pub(super) struct BlockFunction {
    scope: ScopeId,
    from: RefId,
    /// The statement to fill in if it does.
    statement: StmtId,
}

/// The names declared outside the program so far.
#[derive(Default)]
pub(super) struct OuterNames {
    kinds: FxHashMap<Name, VariableKind>,
    declarations: OuterDeclarations,
    /// For a direct eval, the scope around it that takes its `var`s, or the outermost one if they are global.
    pub var_scope: Option<ScopeId>,
}

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Lowered<Option<StmtId>> {
        match declaration {
            Declaration::FunctionDeclaration(function) => self.function_declaration(function.into()),
            Declaration::GeneratorDeclaration(function) => self.function_declaration(function.into()),
            Declaration::AsyncFunctionDeclaration(function) => self.function_declaration(function.into()),
            Declaration::AsyncGeneratorDeclaration(function) => self.function_declaration(function.into()),
            Declaration::ClassDeclaration(class) => self.class_declaration(class).map(Some),
            Declaration::Lexical(lexical) => self.lexical_declaration(lexical).map(Some),
        }
    }

    pub(super) fn class_declaration(&mut self, class: &ClassDeclaration) -> Lowered<StmtId> {
        let value = Some(self.declared_class(class)?);
        let target = self.identifier_target(class.name(), Role::Declare(VariableKind::Let))?;
        let declarators = Box::new([Declarator { target, value }]);
        Ok(self.add_statement(Stmt::Declaration { kind: DeclarationKind::Let, declarators }))
    }

    /// What a declaration that boa read as `const` was in the source, given its first binding.
    pub(super) fn constant_kind(&mut self, first: &Binding) -> DeclarationKind {
        let Binding::Identifier(name) = first else { return DeclarationKind::Const };
        let position = self.start(name);
        self.tree.using_declarations.get(&position).copied().unwrap_or(DeclarationKind::Const)
    }

    pub(super) fn lexical_declaration(&mut self, declaration: &LexicalDeclaration) -> Lowered<StmtId> {
        let variables = declaration.variable_list().as_ref();
        let kind = match declaration {
            LexicalDeclaration::Let(_) => DeclarationKind::Let,
            LexicalDeclaration::Const(_) => self.constant_kind(variables[0].binding()),
            LexicalDeclaration::Using(_) => DeclarationKind::Using,
            LexicalDeclaration::AwaitUsing(_) => DeclarationKind::AwaitUsing,
        };
        self.variable_declaration(kind, variables)
    }

    pub(super) fn variable_declaration(&mut self, kind: DeclarationKind, variables: &[Variable]) -> Lowered<StmtId> {
        let declarators = self.each(variables, |this, variable| this.declarator(kind, variable))?;
        Ok(self.add_statement(Stmt::Declaration { kind, declarators }))
    }

    fn declarator(&mut self, kind: DeclarationKind, variable: &Variable) -> Lowered<Declarator> {
        let (binding, Some(initializer)) = (variable.binding(), variable.init()) else {
            let target = match (kind, variable.binding()) {
                (DeclarationKind::Var, Binding::Identifier(name)) => self.identifier_target(*name, Role::BareVar)?,
                (DeclarationKind::Let, binding @ Binding::Identifier(_)) => self.declared_target(kind, binding)?,
                (_, binding) => {
                    self.declared_target(kind, binding)?;
                    return self.error("Missing initializer in destructuring declaration");
                }
            };
            return Ok(Declarator { target, value: None });
        };
        let Binding::Identifier(identifier) = binding else {
            let value = Some(self.expression(initializer)?);
            return Ok(Declarator { target: self.declared_target(kind, binding)?, value });
        };
        let name = self.name(identifier.sym());
        // Nothing can call the function before it is stored, so it may use its variable without a check.
        if FunctionParts::of(initializer.flatten()).is_some() {
            let target = self.declared_target(kind, binding)?;
            return Ok(Declarator { target, value: Some(self.named_expression(initializer, name)?) });
        }
        let value = Some(self.named_expression(initializer, name)?);
        Ok(Declarator { target: self.declared_target(kind, binding)?, value })
    }

    pub(super) fn declared_target(&mut self, kind: DeclarationKind, binding: &Binding) -> Lowered<crate::ExprId> {
        let variable_kind = match kind {
            DeclarationKind::Var => VariableKind::Var,
            DeclarationKind::Let => VariableKind::Let,
            DeclarationKind::Const | DeclarationKind::Using | DeclarationKind::AwaitUsing => VariableKind::Const,
        };
        let target = self.binding(binding, Role::Declare(variable_kind))?;
        let disposal = match kind {
            DeclarationKind::Using => Disposal::Sync,
            DeclarationKind::AwaitUsing => self.note_await().map(|()| Disposal::Async)?,
            _ => return Ok(target),
        };
        let scope = &mut self.resolver.arenas[self.context.scope];
        scope.disposal = scope.disposal.max(disposal);
        let is_allowed_here = match scope.kind {
            ScopeKind::Script => self.request.kind == ProgramKind::Repl,
            kind => !matches!(kind, ScopeKind::Eval | ScopeKind::Switch),
        };
        match binding {
            Binding::Identifier(_) if is_allowed_here => Ok(target),
            Binding::Identifier(_) => self.error("A using declaration is not allowed here"),
            Binding::Pattern(_) => self.error("A using declaration may not have binding patterns"),
        }
    }

    fn redeclaration<T>(&self, name: Name) -> Lowered<T> {
        self.error(format!("Identifier '{}' has already been declared", self.names.text(name)))
    }

    /// Declares `name` in the current scope. Gives no variable for a script-level binding.
    pub(super) fn declare_lexical(&mut self, name: Name, kind: VariableKind) -> Lowered<Option<VarId>> {
        let scope = self.context.scope;
        let scope_kind = self.resolver.arenas[scope].kind;
        let is_top_level = matches!(scope_kind, ScopeKind::Script | ScopeKind::Eval);
        let earlier = self.resolver.declared_kind(scope, name);
        let may_repeat =
            kind == VariableKind::BlockFunction && earlier == Some(kind) && scope_kind != ScopeKind::Module;
        let parameters = self.resolver.arenas[scope].parent.filter(|_| scope_kind == ScopeKind::FunctionBody);
        let is_parameter =
            parameters.is_some_and(|scope| self.resolver.declared_kind(scope, name) == Some(VariableKind::Parameter));
        if earlier.is_some() && !may_repeat || is_parameter || is_top_level && self.outer.kinds.contains_key(&name) {
            return self.redeclaration(name);
        }
        if scope_kind != ScopeKind::Script {
            return Ok(Some(self.resolver.declare(scope, name, kind)));
        }
        self.outer.kinds.insert(name, kind);
        self.outer.declarations.lexicals.push((name, kind == VariableKind::Const));
        Ok(None)
    }

    pub(super) fn declare_var(&mut self, name: Name) -> Lowered<()> {
        if let Some(scope) = self.context.var_scope {
            let variable = self.resolver.declare(scope, name, VariableKind::Var);
            return if self.resolver.arenas[variable].kind.is_lexical() { self.redeclaration(name) } else { Ok(()) };
        }
        if self.blocks_var(self.resolver.arenas[self.context.function].scope, name) {
            return self.redeclaration(name);
        }
        if self.outer.kinds.insert(name, VariableKind::Var).is_none() {
            self.outer.declarations.vars.push(name);
        }
        Ok(())
    }

    /// Whether a `var` of this name in `start` would clash with a declaration on its way out to where it belongs.
    fn blocks_var(&self, start: ScopeId, name: Name) -> bool {
        let end = self.context.var_scope.or(self.outer.var_scope);
        let mut next = Some(start);
        while let Some(scope) = next {
            let kind = self.resolver.declared_kind(scope, name).filter(|&kind| kind != VariableKind::FunctionName);
            if kind.is_some_and(|kind| {
                kind.is_lexical() || Some(scope) == self.outer.var_scope && self.context.in_parameters
            }) {
                return true;
            }
            next = self.resolver.arenas[scope].parent.filter(|_| Some(scope) != end);
        }
        self.context.var_scope.is_none() && self.outer.kinds.get(&name).is_some_and(|kind| kind.is_lexical())
    }

    pub(super) fn function_declaration(&mut self, parts: FunctionParts<'_>) -> Lowered<Option<StmtId>> {
        let scope = self.context.scope;
        let is_plain = !parts.is_async && !parts.is_generator;
        let name = self.declared_name(parts.name);
        let in_block = matches!(self.resolver.arenas[scope].kind, ScopeKind::Block | ScopeKind::Switch);
        let target = if in_block || self.resolver.arenas[scope].kind == ScopeKind::Module {
            self.declare_lexical(name, VariableKind::BlockFunction)?;
            self.resolver.refer(scope, name, Access::Initialize)
        } else if self.context.var_scope.is_some() {
            self.declare_var(name)?;
            self.resolver.refer(scope, name, Access::Initialize)
        } else {
            self.declare_var(name)?;
            self.outer.declarations.functions.push(name);
            self.resolver.refer(self.outer.var_scope.unwrap_or(scope), name, Access::Write)
        };
        let function = self.hoisted_function(parts, name)?;
        self.resolver.arenas[scope].functions.push((target, function));
        if !in_block || !is_plain || self.context.strict {
            return Ok(None);
        }
        let (from, statement) = (self.resolver.refer(scope, name, Access::Read), self.add_statement(Stmt::Empty));
        self.context.block_functions.push(BlockFunction { scope, from, statement });
        Ok(Some(statement))
    }

    fn declared_name(&mut self, identifier: Option<Identifier>) -> Name {
        identifier.map_or(Name::EMPTY, |identifier| {
            self.start(&identifier);
            self.name(identifier.sym())
        })
    }

    /// At the end of a function, when all its declarations are known: gives a `var` to each block-level function
    /// for which that is no error.
    pub(super) fn hoist_block_functions(&mut self) {
        let function = &self.resolver.arenas[self.context.function];
        let (parameters, has_arguments) =
            (function.scope, !matches!(function.kind, FunctionKind::Arrow | FunctionKind::TopLevel));
        for BlockFunction { scope, from, statement } in std::mem::take(&mut self.context.block_functions) {
            let name = self.resolver.arenas[from].name;
            let is_parameter = self.resolver.declared_kind(parameters, name) == Some(VariableKind::Parameter)
                || has_arguments && name == self.arguments_name;
            if is_parameter || self.resolver.arenas[scope].parent.is_some_and(|outer| self.blocks_var(outer, name)) {
                continue;
            }
            if let Some(var_scope) = self.context.var_scope {
                self.resolver.declare(var_scope, name, VariableKind::Var);
            } else if self.outer.kinds.insert(name, VariableKind::Var).is_none() {
                self.outer.declarations.block_functions.push(name);
            }
            let var_scope = self.context.var_scope.or(self.outer.var_scope).unwrap_or(parameters);
            let to = self.resolver.refer(var_scope, name, Access::Write);
            self.resolver.arenas[statement] = Stmt::HoistBlockFunction { from, to };
        }
    }

    pub(super) fn outer_declarations(&mut self) -> OuterDeclarations {
        let mut declarations = std::mem::take(&mut self.outer.declarations);
        let mut functions = FxHashSet::default();
        // Of two functions with one name, the later one decides the order.
        declarations.functions.reverse();
        declarations.functions.retain(|&name| functions.insert(name));
        declarations.functions.reverse();
        declarations.vars.retain(|name| !functions.contains(name));
        if let Some(scope) = self.outer.var_scope.filter(|_| self.context.var_scope.is_none()) {
            declarations.object = self.resolver.arenas[scope].object;
            for names in [&mut declarations.vars, &mut declarations.functions, &mut declarations.block_functions] {
                names.retain(|&name| {
                    self.resolver.declared_kind(scope, name).is_none_or(|kind| kind == VariableKind::FunctionName)
                });
            }
        }
        declarations
    }
}
