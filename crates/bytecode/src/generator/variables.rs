//! Scopes, and reads and writes of variables.

use minijs_parser::{Binding, Location, RefId, ScopeId, ScopeKind, VarId, VariableKind};

use super::Generator;
use super::calls::Argument;
use super::tables::GlobalAccess;
use crate::Instruction::*;
use crate::{Reg, Runtime};

impl Generator<'_> {
    /// The innermost context.
    pub(super) fn context(&self) -> Reg {
        self.contexts.last().map_or(Reg::CONTEXT, |&(_, register)| register)
    }

    /// Runs `body` inside a scope whose functions have been created.
    pub(super) fn in_scope(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self)) {
        let depth = self.contexts.len();
        self.with_temporaries(|this| {
            this.open_scope(scope);
            this.hoist_functions(scope);
            this.with_disposal(scope, body);
        });
        self.contexts.truncate(depth);
    }

    /// Creates a scope's context and starts the dead zones of its variables.
    pub(super) fn open_scope(&mut self, id: ScopeId) {
        let tree = self.tree;
        let scope = &tree[id];
        if scope.kind == ScopeKind::Module {
            // Linking made the context, and the module's code is closed over it.
            self.contexts.push((id, Reg::CONTEXT));
        } else if scope.has_context() {
            let (dst, parent, scope) = (self.temporary(), self.context(), self.tables.scope(scope));
            self.emit(CreateContext { dst, parent, scope });
            self.contexts.push((id, dst));
        }
        for &variable in &scope.variables {
            if let (Location::Local(index), true) = (tree[variable].location, tree[variable].needs_hole) {
                self.emit(LoadHole { dst: Reg(self.first_local + index) });
            }
        }
    }

    /// Gives the next iteration of a loop its own copy of the variables in the loop's head.
    pub(super) fn renew_scope(&mut self, scope: ScopeId) {
        if self.tree[scope].has_context() {
            let (context, scope) = (self.context(), self.tables.scope(&self.tree[scope]));
            self.emit(CloneContext { dst: context, src: context, scope });
        }
    }

    pub(super) fn hoist_functions(&mut self, scope: ScopeId) {
        let tree = self.tree;
        for &(reference, function) in &tree[scope].functions {
            let register = self.writable_register(reference);
            self.with_temporaries(|this| {
                if tree[scope].kind == ScopeKind::Module && register.is_none() {
                    // Linking created it, since other modules may call it before this one runs.
                    this.inner_function(function);
                    return;
                }
                let closure = register.unwrap_or_else(|| this.temporary());
                this.closure(function, closure);
                let place = this.binding_place(reference);
                this.write(place, closure);
            });
        }
    }

    /// The register that a variable lives in, if it does.
    pub(super) fn register_of(&self, variable: VarId) -> Option<Reg> {
        match self.tree[variable].location {
            Location::Parameter(index) => Some(Reg::FIRST_PARAMETER.offset(index)),
            Location::Local(index) => Some(Reg(self.first_local + index)),
            Location::This => Some(Reg::THIS),
            Location::NewTarget => Some(Reg::NEW_TARGET),
            Location::Callee => Some(Reg::CALLEE),
            Location::Slot(_) | Location::Cell(_) => None,
        }
    }

    /// The register that a name certainly refers to. Reading it may still need a check.
    pub(super) fn referenced_register(&self, reference: RefId) -> Option<Reg> {
        match self.tree[reference].binding {
            Binding::Variable(variable) if !self.is_dynamic(reference) => self.register_of(variable),
            _ => None,
        }
    }

    /// The register that a name refers to, if assigning to the name is nothing but writing that register.
    pub(super) fn writable_register(&self, id: RefId) -> Option<Reg> {
        let reference = self.tree[id];
        let Binding::Variable(variable) = reference.binding else { return None };
        let is_plain = reference.initializes || !(reference.needs_check || self.is_read_only(variable));
        self.referenced_register(id).filter(|_| is_plain)
    }

    fn is_read_only(&self, variable: VarId) -> bool {
        matches!(self.tree[variable].kind, VariableKind::Const | VariableKind::Import | VariableKind::FunctionName)
    }

    /// Whether a `with` object or an eval's `var` may stand in for the name's binding.
    pub(super) fn is_dynamic(&self, reference: RefId) -> bool {
        self.tree[reference].dynamic.is_some() && self.tree.dynamic_scopes(reference).next().is_some()
    }

    /// The context register from which a variable's own context is reached, and how many parents up that is.
    fn path_to(&self, variable: VarId) -> (Reg, u16) {
        let scope = self.tree[variable].scope;
        if let Some(&(_, register)) = self.contexts.iter().rfind(|&&(open, _)| open == scope) {
            return (register, 0);
        }
        let closure_scope = self.tree[self.function.scope].parent.expect("an outer variable has an outer scope");
        (Reg::CONTEXT, (self.tree[closure_scope].context_depth - self.tree[scope].context_depth) as u16)
    }

    /// Copies a variable, with no check.
    pub(super) fn load_variable(&mut self, variable: VarId, dst: Reg) {
        if let Some(src) = self.register_of(variable) {
            return self.copy(dst, src);
        }
        let (context, depth) = self.path_to(variable);
        match self.tree[variable].location {
            Location::Slot(slot) if self.tree[variable].immutable => {
                self.emit(LoadImmutableSlot { dst, context, depth, slot });
            }
            Location::Slot(slot) => self.emit(LoadSlot { dst, context, depth, slot }),
            Location::Cell(slot) => {
                self.emit(LoadImmutableSlot { dst, context, depth, slot });
                self.emit(LoadCell { dst, cell: dst });
            }
            _ => unreachable!("every other location is a register"),
        }
    }

    /// A register that holds a variable's value, with no check.
    pub(super) fn variable(&mut self, variable: VarId) -> Reg {
        let register = self.register_of(variable).unwrap_or_else(|| self.temporary());
        self.load_variable(variable, register);
        register
    }

    /// Writes a variable, with no check.
    pub(super) fn store_variable(&mut self, variable: VarId, value: Reg) {
        if let Some(dst) = self.register_of(variable) {
            return self.copy(dst, value);
        }
        let (context, depth) = self.path_to(variable);
        match self.tree[variable].location {
            Location::Slot(slot) => self.emit(StoreSlot { value, context, depth, slot }),
            Location::Cell(slot) => self.with_temporaries(|this| {
                let cell = this.temporary();
                this.emit(LoadImmutableSlot { dst: cell, context, depth, slot });
                this.emit(StoreCell { cell, value });
            }),
            _ => unreachable!("every other location is a register"),
        }
    }

    /// Initializes a variable with what `produce` puts in a register.
    pub(super) fn define_variable(&mut self, variable: VarId, produce: impl FnOnce(&mut Self, Reg)) {
        self.with_temporaries(|this| {
            let value = this.register_of(variable).unwrap_or_else(|| this.temporary());
            produce(this, value);
            this.store_variable(variable, value);
        });
    }

    /// Throws if `src`, the value of a name, shows that the name is in its dead zone.
    pub(super) fn check_reference(&mut self, reference: RefId, src: Reg) {
        if self.tree[reference].needs_check {
            let name = self.tables.constant(self.tree[reference].name);
            self.emit(CheckInitialized { src, name });
        }
    }

    /// Reads the binding that the resolver found for a name. Under `typeof`, a missing global is no error.
    pub(super) fn load_binding(&mut self, id: RefId, dst: Reg, under_typeof: bool) {
        let reference = self.tree[id];
        match reference.binding {
            Binding::Global => {
                let site = self.tables.global_site(reference.name, GlobalAccess::Load);
                self.emit(if under_typeof { LoadGlobalOrUndefined { dst, site } } else { LoadGlobal { dst, site } });
            }
            Binding::Variable(variable) if reference.needs_check => self.with_temporaries(|this| {
                let value = this.register_of(variable).unwrap_or_else(|| this.scratch(dst));
                this.load_variable(variable, value);
                this.check_reference(id, value);
                this.copy(dst, value);
            }),
            Binding::Variable(variable) => self.load_variable(variable, dst),
        }
    }

    /// Writes the binding that the resolver found for a name.
    pub(super) fn store_binding(&mut self, id: RefId, value: Reg) {
        let reference = self.tree[id];
        match reference.binding {
            Binding::Global if reference.initializes => {
                self.run(Runtime::InitializeGlobalLexical, [reference.name.into(), value.into()]);
            }
            Binding::Global => {
                let site = self.tables.global_site(reference.name, GlobalAccess::Store { strict: self.strict });
                self.emit(StoreGlobal { strict: self.strict, value, site });
            }
            Binding::Variable(variable) if reference.initializes => self.store_variable(variable, value),
            Binding::Variable(variable) => {
                let kind = self.tree[variable].kind;
                if reference.needs_check && kind != VariableKind::Import {
                    self.with_temporaries(|this| {
                        let current = this.variable(variable);
                        this.check_reference(id, current);
                    });
                }
                if !self.is_read_only(variable) {
                    self.store_variable(variable, value);
                } else if self.strict || kind != VariableKind::FunctionName {
                    self.throw_error(Runtime::NewTypeError, "Assignment to constant variable.");
                }
            }
        }
    }

    /// Finds the `with` object or the eval's object that has a name, or `undefined` if none does. `receiver` gets the
    /// `this` for a call of that name.
    pub(super) fn resolve_dynamically(&mut self, reference: RefId, receiver: Option<Reg>) -> Reg {
        let tree = self.tree;
        let (holder, found) = (self.temporary(), self.code.label());
        for scope in tree.dynamic_scopes(reference) {
            let Some(object) = scope.object else { continue };
            let is_with = scope.kind == ScopeKind::With;
            self.load_variable(object, holder);
            if let Some(dst) = receiver {
                self.emit(if is_with { Move { dst, src: holder } } else { LoadUndefined { dst } });
            }
            self.with_temporaries(|this| {
                let question = if is_with { Runtime::HasWithBinding } else { Runtime::HasEvalBinding };
                let src = this.runtime_value(question, [Argument::from(holder), tree[reference].name.into()]);
                this.emit(JumpIfTrue { src, target: found });
            });
        }
        for dst in receiver.into_iter().chain([holder]) {
            self.emit(LoadUndefined { dst });
        }
        self.code.bind(found);
        holder
    }
}
