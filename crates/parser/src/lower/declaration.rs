//! Declarations: which scope takes a name, hoisting, and what a script or a sloppy eval declares outside itself.

use super::pattern::Role;
use super::{Lowered, Lowering};
use crate::ast::{DeclarationKind, Declarator, FunctionKind, Stmt};
use crate::boa::Form;
use crate::error::EarlyError;
use crate::outline::FunctionFlags;
use crate::resolve::{Access, Timing};
use crate::{Disposal, Name, OuterDeclarations, RefId, ScopeId, ScopeKind, StmtId, VarId, VariableKind};
use boa_ast::Declaration;
use boa_ast::declaration::{Binding, LexicalDeclaration, Variable};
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
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Lowered<StmtId> {
        match declaration {
            Declaration::ClassDeclaration(class) => self.class_declaration(class),
            Declaration::Lexical(lexical) => self.lexical_declaration(lexical),
            _ => unreachable!("boa sees no functions"),
        }
    }

    fn class_declaration(&mut self, class: &ClassDeclaration) -> Lowered<StmtId> {
        let value = Some(self.declared_class(class)?);
        let target = self.identifier_target(class.name(), Role::Declare(VariableKind::Let))?;
        let declarators = Box::new([Declarator { target, value }]);
        Ok(self.add_statement(Stmt::Declaration { kind: DeclarationKind::Let, declarators }))
    }

    /// What a declaration that boa read as `const` was in the source, given its first binding.
    pub(super) fn constant_kind(&self, first: &Binding) -> DeclarationKind {
        let Binding::Identifier(name) = first else { return DeclarationKind::Const };
        match self.mark_before(name).map(|mark| mark.edit.form) {
            Some(Form::Using { is_await: false }) => DeclarationKind::Using,
            Some(Form::Using { is_await: true }) => DeclarationKind::AwaitUsing,
            _ => DeclarationKind::Const,
        }
    }

    pub(super) fn lexical_declaration(&mut self, declaration: &LexicalDeclaration) -> Lowered<StmtId> {
        let variables = declaration.variable_list().as_ref();
        let kind = match declaration {
            LexicalDeclaration::Let(_) => DeclarationKind::Let,
            _ => self.constant_kind(variables[0].binding()),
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
                (_, binding) => self.declared_target(kind, binding)?,
            };
            return Ok(Declarator { target, value: None });
        };
        let Binding::Identifier(identifier) = binding else {
            let value = Some(self.expression(initializer)?);
            return Ok(Declarator { target: self.declared_target(kind, binding)?, value });
        };
        let name = self.name(identifier.sym());
        // Nothing can call the function before it is stored, so it may use its variable without a check.
        if self.stand_in(initializer.flatten()).is_some_and(|mark| matches!(mark.edit.form, Form::Function(_))) {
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
            DeclarationKind::AwaitUsing => {
                self.note_await();
                Disposal::Async
            }
            _ => return Ok(target),
        };
        let scope = &mut self.resolver.arenas[self.context.scope];
        scope.disposal = scope.disposal.max(disposal);
        Ok(target)
    }

    /// Declares `name` in the current scope. Gives no variable for a script-level binding.
    pub(super) fn declare_lexical(&mut self, name: Name, kind: VariableKind) -> Option<VarId> {
        let scope = self.context.scope;
        if self.resolver.arenas[scope].kind != ScopeKind::Script {
            return Some(self.resolver.declare(scope, name, kind));
        }
        self.outer.kinds.insert(name, kind);
        self.outer.declarations.lexicals.push((name, kind == VariableKind::Const));
        None
    }

    pub(super) fn declare_var(&mut self, name: Name) -> Lowered<()> {
        if let Some(scope) = self.context.var_scope {
            self.resolver.declare(scope, name, VariableKind::Var);
            return Ok(());
        }
        if self.blocks_var(self.resolver.arenas[self.context.function].scope, name) {
            let message = format!("Identifier '{}' has already been declared", self.resolver.names.text(name));
            return Err(EarlyError::syntax(message, self.last_position));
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

    /// The declaration with the outline `index`. Only a sloppy one in a block leaves a statement.
    pub(super) fn function_declaration(&mut self, index: u32) -> Lowered<Option<StmtId>> {
        let scope = self.context.scope;
        let outline = &self.unit.outline.functions[index as usize];
        let is_plain = !outline.flags.intersects(FunctionFlags::ASYNC | FunctionFlags::GENERATOR);
        self.last_position = outline.name.unwrap_or(outline.range.start);
        let name = match outline.name {
            Some(position) => self.name_at(position),
            None => self.default_name(),
        };
        let in_block = matches!(self.resolver.arenas[scope].kind, ScopeKind::Block | ScopeKind::Switch);
        let target = if in_block || self.resolver.arenas[scope].kind == ScopeKind::Module {
            self.declare_lexical(name, VariableKind::BlockFunction);
            self.resolver.refer(scope, name, Access::Initialize)
        } else if self.context.var_scope.is_some() {
            self.declare_var(name)?;
            self.resolver.refer(scope, name, Access::Initialize)
        } else {
            self.declare_var(name)?;
            self.outer.declarations.functions.push(name);
            self.resolver.refer(self.outer.var_scope.unwrap_or(scope), name, Access::Write)
        };
        let function = self.defer_function(index, name, Timing::Hoisted, None);
        self.resolver.arenas[scope].functions.push((target, function));
        if !in_block || !is_plain || self.context.strict {
            return Ok(None);
        }
        let (from, statement) = (self.resolver.refer(scope, name, Access::Read), self.add_statement(Stmt::Empty));
        self.context.block_functions.push(BlockFunction { scope, from, statement });
        Ok(Some(statement))
    }

    /// At the end of a function, when all its declarations are known: gives a `var` to each block-level function
    /// for which that is no error.
    pub(super) fn hoist_block_functions(&mut self) {
        let function = &self.resolver.arenas[self.context.function];
        let (parameters, has_arguments) =
            (function.scope, !matches!(function.header.kind, FunctionKind::Arrow | FunctionKind::TopLevel));
        for BlockFunction { scope, from, statement } in std::mem::take(&mut self.context.block_functions) {
            let name = self.resolver.arenas[from].name;
            let is_parameter = self.resolver.declared_kind(parameters, name) == Some(VariableKind::Parameter)
                || has_arguments && name == Name::ARGUMENTS;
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

    /// With the variable that holds the object that they go to, unless they are global.
    pub(super) fn outer_declarations(&mut self) -> (OuterDeclarations, Option<VarId>) {
        let mut object = None;
        let mut declarations = std::mem::take(&mut self.outer.declarations);
        let mut functions = FxHashSet::default();
        // Of two functions with one name, the later one decides the order.
        declarations.functions.reverse();
        declarations.functions.retain(|&name| functions.insert(name));
        declarations.functions.reverse();
        declarations.vars.retain(|name| !functions.contains(name));
        if let Some(scope) = self.outer.var_scope.filter(|_| self.context.var_scope.is_none()) {
            object = self.resolver.arenas[scope].object;
            for names in [&mut declarations.vars, &mut declarations.functions, &mut declarations.block_functions] {
                names.retain(|&name| {
                    self.resolver.declared_kind(scope, name).is_none_or(|kind| kind == VariableKind::FunctionName)
                });
            }
        }
        (declarations, object)
    }
}
