//! Direct eval: what a call leaves for the code that it will run, and how that code sees the scopes around the call.

use super::{Hidden, Home, Lowering, Receiver};
use crate::ast::{FunctionKind, PrivateKind, PrivateName};
use crate::{Name, Program, ScopeId, ScopeKind, VarId, Variable, VariableKind};
use rustc_hash::FxHashMap;

/// What the code of a direct eval inherits from the place of the call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EvalSite {
    pub strict: bool,
    receiver: Receiver,
    /// The scope that takes a sloppy eval's `var`s, unless they are global.
    var_scope: Option<ScopeId>,
    /// That scope holds parameters whose initializers are still running, and a `var` may not share a name with them.
    in_parameters: bool,
}

impl Lowering<'_> {
    /// Makes everything that an eval in the current scope could ask for.
    pub(super) fn prepare_eval_site(&mut self) {
        let (scope, receiver, strict) = (self.context.scope, self.context.receiver, self.context.strict);
        self.resolver.expose_to_eval(scope);
        self.use_hidden(receiver.scope, Hidden::This);
        if receiver.kind != FunctionKind::TopLevel {
            self.use_hidden(receiver.scope, Hidden::NewTarget);
            self.resolver.scope_facts(receiver.scope).uses_arguments = receiver.kind != FunctionKind::Initializer;
        }
        if receiver.kind == FunctionKind::DerivedConstructor {
            self.use_hidden(receiver.scope, Hidden::Callee);
        }
        if let Some(home) = receiver.home {
            self.home_variable(home);
        }
        let inherited = self.outer.var_scope.filter(|&scope| self.resolver.arenas[scope].object.is_some());
        let var_scope = self.context.var_scope.or(inherited).filter(|_| !strict);
        if let Some(var_scope) = var_scope {
            self.resolver.arenas[var_scope].object = Some(self.use_hidden(var_scope, Hidden::Object));
        }
        let in_parameters = self.context.in_parameters;
        self.eval_sites.insert(scope, EvalSite { strict, receiver, var_scope, in_parameters });
    }

    /// Copies the scopes around a direct eval into its program, and gives the innermost.
    pub(super) fn import_caller(&mut self, caller: &Program, innermost: ScopeId) -> ScopeId {
        let chain: Vec<_> = std::iter::successors(Some(innermost), |&scope| caller[scope].parent).collect();
        let (mut scopes, mut variables, mut parent) = (FxHashMap::default(), FxHashMap::default(), None);
        for &id in chain.iter().rev() {
            let original = &caller[id];
            let scope = self.resolver.add_scope(original.kind, parent, None);
            for &variable in &original.variables {
                variables.insert(variable, self.import_variable(caller, variable, scope));
            }
            let copy = &mut self.resolver.arenas[scope];
            copy.slot_count = original.slot_count;
            copy.undefined_slot_count = original.undefined_slot_count;
            copy.context_depth = original.context_depth;
            copy.object = original.object.map(|object| variables[&object]);
            if original.kind == ScopeKind::Class {
                self.class_scopes.push(scope);
            }
            scopes.insert(id, scope);
            parent = Some(scope);
        }
        if !self.class_scopes.is_empty() {
            self.import_private_names(caller, &variables);
        }
        let site = caller.eval_sites[&innermost];
        let home = site.receiver.home.map(|home| Home { scope: scopes[&home.scope], ..home });
        let this_is_initialized = site.receiver.kind != FunctionKind::DerivedConstructor;
        self.context.receiver =
            Receiver { scope: scopes[&site.receiver.scope], home, this_is_initialized, ..site.receiver };
        self.context.in_parameters = site.in_parameters && !site.strict;
        self.outer.var_scope = Some(site.var_scope.map_or(ScopeId(0), |scope| scopes[&scope]));
        scopes[&innermost]
    }

    fn import_name(&mut self, caller: &Program, name: Name) -> Name {
        self.names.intern(caller.text(name))
    }

    fn import_variable(&mut self, caller: &Program, id: VarId, scope: ScopeId) -> VarId {
        let original = caller[id];
        let name = self.import_name(caller, original.name);
        let variable = if original.kind == VariableKind::Hidden && !self.hidden_names.contains(&name) {
            self.resolver.add_variable(scope, name, original.kind)
        } else {
            self.resolver.declare(scope, name, original.kind)
        };
        self.resolver.arenas[variable] = Variable { name, scope, ..original };
        variable
    }

    fn import_private_names(&mut self, caller: &Program, variables: &FxHashMap<VarId, VarId>) {
        for original in &caller.arenas.private_names {
            let Some(&symbol) = variables.get(&original.symbol) else { continue };
            let copy = |variable: VarId| variables[&variable];
            let kind = match original.kind {
                PrivateKind::Field => PrivateKind::Field,
                PrivateKind::Method(method) => PrivateKind::Method(copy(method)),
                PrivateKind::Accessor { getter, setter } => {
                    PrivateKind::Accessor { getter: getter.map(copy), setter: setter.map(copy) }
                }
            };
            let name = self.import_name(caller, original.name);
            let id = self.resolver.arenas.add(PrivateName { name, symbol, kind });
            self.private_names.insert((self.resolver.arenas[symbol].scope, name), id);
        }
    }
}
