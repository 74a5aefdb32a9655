//! Gives each variable a register, a context slot or a cell.

use super::Resolver;
use crate::ast::{ExprKind, FunctionKind};
use crate::{Binding, ExprId, FunctionId, Location, ScopeId, ScopeKind, VarId, Variable, VariableKind};

/// A function's further variables go to its contexts, so that register numbers stay within 16 bits.
const MAX_LOCALS: u16 = 20_000;

impl Resolver<'_> {
    pub(super) fn allocate_variables(&mut self) {
        for index in 0..self.arenas.functions.len() {
            self.settle_implicit_bindings(FunctionId(index as u32));
        }
        // Scopes were added before the ones inside them. This is the first register that those may use.
        let mut next_locals: Vec<u16> = Vec::with_capacity(self.scopes.len());
        for index in 0..self.scopes.len() {
            let id = ScopeId(index as u32);
            let scope = &self.arenas[id];
            let Some(function) = scope.function else {
                next_locals.push(0);
                continue;
            };
            let first = match scope.parent.filter(|&parent| self.arenas[parent].function == Some(function)) {
                // Its `var`s must not find what the parameters' initializers left behind.
                Some(_) if scope.kind == ScopeKind::FunctionBody => self.arenas[function].local_count,
                Some(parent) => next_locals[parent.index()],
                None => 0,
            };
            let next = self.allocate_scope(id, first);
            next_locals.push(next);
            self.arenas[function].local_count = self.arenas[function].local_count.max(next);
        }
        for index in 0..self.arenas.functions.len() {
            self.fill_parameter_map(FunctionId(index as u32));
        }
    }

    fn parameter_variables(&self, function: FunctionId) -> Vec<VarId> {
        let variable = |target: ExprId| match self.arenas[target].kind {
            ExprKind::Identifier(reference) => match self.arenas[reference].binding {
                Binding::Variable(variable) => Some(variable),
                Binding::Global => None,
            },
            _ => None,
        };
        self.arenas[function].parameters.iter().filter_map(|parameter| variable(parameter.target)).collect()
    }

    /// Drops a function's own name if it is unused, and decides whether its arguments object aliases the parameters.
    fn settle_implicit_bindings(&mut self, id: FunctionId) {
        let facts = self.scopes[self.arenas[id].scope.index()];
        let function = &mut self.arenas[id];
        function.self_binding.take_if(|name| !self.variables[name.index()].referenced && !facts.visible_to_eval);
        let header = &function.header;
        let may_alias = header.kind != FunctionKind::Arrow && !header.strict && header.has_simple_parameters;
        if !may_alias || function.arguments.is_none() || function.parameters.is_empty() {
            return;
        }
        let parameters = self.parameter_variables(id);
        let is_assigned = |parameter: &VarId| self.variables[parameter.index()].writes > 1;
        let assigns = facts.visible_to_eval || parameters.iter().any(is_assigned);
        if facts.arguments_escape || assigns {
            for parameter in parameters {
                self.facts(parameter).captured = true;
                self.count_writes(parameter, u8::MAX);
            }
            self.arenas[id].mapped_parameters = Some(Box::default());
            self.arenas[id].assigns_mapped_parameters = assigns;
        }
    }

    fn fill_parameter_map(&mut self, id: FunctionId) {
        if self.arenas[id].mapped_parameters.is_some() {
            let slots = self.parameter_variables(id).into_iter().map(|parameter| match self.arenas[parameter] {
                Variable { kind: VariableKind::Parameter, location: Location::Slot(slot), .. } => Some(slot),
                _ => None,
            });
            self.arenas[id].mapped_parameters = Some(slots.collect());
        }
    }

    /// Places the variables of a scope from register `next_local` on, and gives the first register left.
    fn allocate_scope(&mut self, id: ScopeId, mut next_local: u16) -> u16 {
        let variables = std::mem::take(&mut self.arenas[id].variables);
        let eval_object = self.arenas[id].object.filter(|_| self.arenas[id].kind != ScopeKind::With);
        let mut slot_count = 0;
        for undefined_first in [true, false] {
            for &variable in &variables {
                let is_var = self.arenas[variable].kind == VariableKind::Var && !self.facts(variable).in_cell;
                if (is_var || Some(variable) == eval_object) == undefined_first {
                    self.place(variable, &mut next_local, &mut slot_count);
                }
            }
            if undefined_first {
                self.arenas[id].undefined_slot_count = slot_count;
            }
        }
        if let Some(object) = eval_object {
            self.arenas[object].immutable = false;
        }
        let outer_depth = self.arenas[id].parent.map_or(0, |parent| self.arenas[parent].context_depth);
        let scope = &mut self.arenas[id];
        scope.variables = variables;
        scope.slot_count = slot_count;
        scope.context_depth = outer_depth + u32::from(scope.has_context());
        next_local
    }

    fn place(&mut self, id: VarId, next_local: &mut u16, next_slot: &mut u32) {
        let facts = self.variables[id.index()];
        let variable = &mut self.arenas[id];
        let visible_to_eval = self.scopes[variable.scope.index()].visible_to_eval;
        variable.needs_hole |= visible_to_eval && variable.kind.has_dead_zone();
        variable.immutable = match variable.kind {
            VariableKind::Const | VariableKind::FunctionName | VariableKind::Hidden => true,
            VariableKind::Import => false,
            _ => facts.writes <= 1 && !visible_to_eval,
        };
        let register = facts.register.filter(|&register| register == Location::This || !variable.needs_hole);
        let in_context = facts.captured || visible_to_eval || register.is_none() && *next_local == MAX_LOCALS;
        variable.location = if facts.in_cell || in_context {
            *next_slot += 1;
            if facts.in_cell { Location::Cell(*next_slot - 1) } else { Location::Slot(*next_slot - 1) }
        } else {
            register.unwrap_or_else(|| {
                *next_local += 1;
                Location::Local(*next_local - 1)
            })
        };
    }
}
