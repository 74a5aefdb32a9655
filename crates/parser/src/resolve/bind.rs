//! Ties references to variables, and finds the ones that need a check for the dead zone.

use super::{Access, Resolver, Timing};
use crate::{Binding, RefId, ScopeId, VarId, VariableKind};

/// The variables in view from one scope. Moving it to a nearby scope costs only the variables that come and go.
struct View {
    /// The scopes from the root inward, each with the length of `shadowed` outside it and the innermost scope so far
    /// that has an object.
    path: Vec<(ScopeId, usize, Option<ScopeId>)>,
    /// The innermost variable of each name.
    visible: Vec<Option<VarId>>,
    /// For each variable in view, what `visible` held before it.
    shadowed: Vec<(usize, Option<VarId>)>,
    entering: Vec<ScopeId>,
}

impl View {
    fn move_to(&mut self, target: ScopeId, resolver: &Resolver<'_>) {
        let mut next = Some(target);
        let depth = |scope: ScopeId| resolver.scopes[scope.index()].depth as usize;
        while let Some(scope) = next.filter(|&scope| self.path.get(depth(scope)).is_none_or(|step| step.0 != scope)) {
            self.entering.push(scope);
            next = resolver.arenas[scope].parent;
        }
        let kept = next.map_or(0, |scope| depth(scope) + 1);
        if let Some(&(_, length, _)) = self.path.get(kept) {
            for (name, variable) in self.shadowed.drain(length..).rev() {
                self.visible[name] = variable;
            }
            self.path.truncate(kept);
        }
        while let Some(id) = self.entering.pop() {
            let scope = &resolver.arenas[id];
            self.path.push((id, self.shadowed.len(), scope.object.map(|_| id).or(self.dynamic_scope())));
            for &variable in scope.variables.iter().filter(|&&id| resolver.arenas[id].kind != VariableKind::Hidden) {
                let name = resolver.arenas[variable].name.index();
                self.shadowed.push((name, self.visible[name].replace(variable)));
            }
        }
    }

    fn dynamic_scope(&self) -> Option<ScopeId> {
        self.path.last().and_then(|step| step.2)
    }
}

impl Resolver<'_> {
    pub(super) fn bind_references(&mut self) {
        let visible = vec![None; self.names.count()];
        // For each name that has been looked for around the function, what was found.
        let mut around: Vec<Option<Option<VarId>>> = vec![None; self.names.count()];
        let innermost_outer = ScopeId(self.outer.len() as u32);
        let mut view = View { path: Vec::new(), visible, shadowed: Vec::new(), entering: Vec::new() };
        for (reference, scope, access) in std::mem::take(&mut self.unbound) {
            view.move_to(scope, self);
            let name = self.arenas[reference].name;
            let variable = match view.visible[name.index()] {
                None if self.is_outer(scope) => self.find_around(scope, name),
                None => *around[name.index()].get_or_insert_with(|| self.find_around(innermost_outer, name)),
                own => own,
            };
            if let Access::Capture { is_write } = access {
                if let Some(variable) = variable {
                    self.mark_used(variable, None);
                    self.count_writes(variable, if is_write { u8::MAX } else { 0 });
                }
                continue;
            }
            if let Some(variable) = variable {
                self.bind(reference, variable, access, &view);
                self.mark_used(variable, self.arenas[scope].function);
            }
            if view.dynamic_scope().is_some() && access != Access::Initialize {
                self.bind_dynamic_scopes(reference, variable, scope, &view);
            }
        }
    }

    fn bind(&mut self, reference: RefId, variable: VarId, access: Access, view: &View) {
        let needs_check = access != Access::Initialize && self.may_be_uninitialized(reference, variable, view);
        self.arenas[reference].binding = Binding::Variable(variable);
        self.arenas[reference].needs_check = needs_check;
        self.arenas[variable].needs_hole |= needs_check;
        match access {
            Access::Read | Access::Capture { .. } => {}
            Access::Initialize | Access::WriteOnce => self.count_writes(variable, 1),
            Access::Write => self.count_writes(variable, u8::MAX),
        }
    }

    fn may_be_uninitialized(&self, reference: RefId, variable: VarId, view: &View) -> bool {
        let declaration = &self.arenas[variable];
        let scope = &self.arenas[declaration.scope];
        if scope.function.is_none() {
            return declaration.needs_hole;
        }
        let inner = view.path.get(self.scopes[declaration.scope.index()].depth as usize + 1);
        let timing = inner.map_or(Timing::InPlace, |step| self.scopes[step.0.index()].timing);
        timing.may_precede(
            declaration.kind,
            scope.kind,
            reference.0 < self.variables[variable.index()].initialized_from,
        )
    }

    fn bind_dynamic_scopes(&mut self, reference: RefId, variable: Option<VarId>, scope: ScopeId, view: &View) {
        let outermost = variable.map_or(0, |variable| {
            let declaration = &self.arenas[variable];
            self.scopes[declaration.scope.index()].depth + u32::from(declaration.kind != VariableKind::FunctionName)
        });
        let mut next = view.dynamic_scope();
        while let Some(dynamic) = next {
            let depth = self.scopes[dynamic.index()].depth;
            if depth < outermost {
                break;
            }
            self.arenas[reference].dynamic.get_or_insert(dynamic);
            if let Some(object) = self.arenas[dynamic].object {
                self.mark_used(object, self.arenas[scope].function);
            }
            next = depth.checked_sub(1).and_then(|outer| view.path[outer as usize].2);
        }
    }
}
