//! Code that is parsed later: inner functions, and what a direct eval will run. The function around it must keep in
//! contexts all that it may use, and leave word of its surroundings.

use std::sync::Arc;

use super::{Hidden, Home, Lowering, Receiver};
use crate::ast::FunctionKind;
use crate::environment::{Deferred, EvalSite, Place, Surroundings};
use crate::outline::{FunctionFlags, FunctionOutline};
use crate::resolve::{Access, Exits, Timing};
use crate::{Environment, FunctionId, Name, ScopeId};

/// [`Surroundings`], before scopes have their contexts.
#[derive(Clone, Copy)]
struct Spot {
    scope: ScopeId,
    timing: Timing,
    order: u32,
    receiver: Receiver,
}

struct PendingEval {
    spot: Spot,
    strict: bool,
    var_scope: Option<ScopeId>,
    in_parameters: bool,
}

/// The deferred code that has been met so far.
#[derive(Default)]
pub(super) struct Pending {
    /// Each with the index of its outline.
    functions: Vec<(FunctionId, u32, Spot)>,
    evals: Vec<PendingEval>,
    /// The `with` statements around the current place whose objects no inner function has needed yet.
    pub with_scopes: Vec<ScopeId>,
}

impl<'a> Lowering<'a> {
    fn spot(&self, timing: Timing, receiver: Receiver) -> Spot {
        Spot { scope: self.context.scope, timing, order: self.resolver.arenas.references.len() as u32, receiver }
    }

    /// Adds the function that has the outline `index`, without parsing it. A method has a `home`.
    pub(super) fn defer_function(&mut self, index: u32, name: Name, timing: Timing, home: Option<Home>) -> FunctionId {
        let outline = &self.unit.outline.functions[index as usize];
        let receiver = match outline.kind {
            FunctionKind::Arrow => self.context.receiver,
            _ => Receiver { home, ..self.context.receiver },
        };
        let id = self.add_outlined_function(outline, self.context.scope);
        self.set_name(id, name);
        self.pending.functions.push((id, index, self.spot(timing, receiver)));
        self.capture_variables(outline);
        if outline.flags.contains(FunctionFlags::CONTAINS_EVAL) {
            self.resolver.expose_to_eval(self.context.scope);
        }
        let uses = match outline.kind {
            FunctionKind::Arrow => outline.flags,
            _ => outline.flags & FunctionFlags::USES_SUPER_PROPERTY,
        };
        self.capture_hidden(uses, receiver);
        id
    }

    fn capture_variables(&mut self, inner: &FunctionOutline) {
        let first = self.captures.partition_point(|capture| capture.position < inner.parameters.start);
        for capture in self.captures[first..].iter().take_while(|capture| capture.position < inner.range.end) {
            let name = self.name_at(capture.position);
            self.resolver.refer(self.context.scope, name, Access::Capture { is_write: capture.is_write });
        }
        while let Some(scope) = self.pending.with_scopes.pop() {
            self.capture(scope, Hidden::Object);
        }
    }

    /// Keeps in contexts those of `uses` that `receiver` has to give.
    fn capture_hidden(&mut self, uses: FunctionFlags, receiver: Receiver) {
        let calls_super =
            uses.contains(FunctionFlags::USES_SUPER_CALL) && receiver.kind == FunctionKind::DerivedConstructor;
        let is_function = receiver.kind != FunctionKind::TopLevel;
        if uses.contains(FunctionFlags::USES_THIS) {
            self.capture(receiver.scope, Hidden::This);
        }
        if calls_super || is_function && uses.contains(FunctionFlags::USES_NEW_TARGET) {
            self.capture(receiver.scope, Hidden::NewTarget);
        }
        if calls_super {
            self.capture(receiver.scope, Hidden::Callee);
        }
        if let Some(home) = receiver.home.filter(|_| uses.contains(FunctionFlags::USES_SUPER_PROPERTY)) {
            self.capture(home.scope, home.variable());
        }
        if uses.contains(FunctionFlags::USES_ARGUMENTS) {
            self.refer(Name::ARGUMENTS, Access::Capture { is_write: true }, true);
        }
    }

    /// If `scope` is around this function, the function that has it has done this already.
    fn capture(&mut self, scope: ScopeId, hidden: Hidden) {
        if !self.resolver.is_outer(scope) {
            let variable = self.use_hidden(scope, hidden);
            self.resolver.facts(variable).captured = true;
        }
    }

    /// Makes everything that an eval at the current place could ask for, and gives the index of its site.
    pub(super) fn add_eval_site(&mut self) -> u32 {
        let (receiver, strict) = (self.context.receiver, self.context.strict);
        self.resolver.expose_to_eval(self.context.scope);
        self.capture_hidden(FunctionFlags::all(), receiver);
        let var_scope = self.context.var_scope.or(self.outer.var_scope).filter(|_| !strict);
        if let Some(scope) = var_scope.filter(|&scope| !self.resolver.is_outer(scope)) {
            self.resolver.arenas[scope].object = Some(self.use_hidden(scope, Hidden::Object));
        }
        let spot = self.spot(Timing::InPlace, receiver);
        self.pending.evals.push(PendingEval { spot, strict, var_scope, in_parameters: self.context.in_parameters });
        self.pending.evals.len() as u32 - 1
    }

    /// Takes up where the function around this code left off. Gives the innermost scope around it.
    pub(super) fn enter_surroundings(&mut self, outer: &'a Arc<Environment>, surroundings: &Surroundings) -> ScopeId {
        self.outer_environment = Some((outer.clone(), surroundings.place));
        self.context.receiver = Receiver {
            scope: ScopeId(surroundings.receiver_depth),
            kind: surroundings.receiver_kind,
            home: surroundings.home.map(|(depth, is_static)| Home { scope: ScopeId(depth), is_static }),
            this_is_initialized: surroundings.this_is_initialized,
        };
        self.resolver.import_scopes(outer, surroundings.place)
    }

    /// Once variables have their places: tells each deferred function its surroundings, and gives the eval sites.
    pub(super) fn settle_deferred_code(&mut self, exits: &Exits) -> Box<[EvalSite]> {
        let Pending { functions, evals, .. } = std::mem::take(&mut self.pending);
        for (id, outline, spot) in functions {
            self.resolver.arenas[id].deferred =
                Some(Deferred { outline, surroundings: self.surroundings(spot, exits) });
        }
        let site = |eval: PendingEval| EvalSite {
            surroundings: self.surroundings(eval.spot, exits),
            strict: eval.strict,
            var_depth: eval.var_scope.map_or(0, |scope| self.depth_of(scope)),
            in_parameters: eval.in_parameters,
        };
        evals.into_iter().map(site).collect()
    }

    fn surroundings(&self, spot: Spot, exits: &Exits) -> Surroundings {
        Surroundings {
            place: Place { link: exits.link(spot.scope, spot.timing), order: spot.order },
            receiver_depth: self.depth_of(spot.receiver.scope),
            receiver_kind: spot.receiver.kind,
            this_is_initialized: spot.receiver.this_is_initialized,
            home: spot.receiver.home.map(|home| (self.depth_of(home.scope), home.is_static)),
        }
    }

    fn depth_of(&self, scope: ScopeId) -> u32 {
        let scope = &self.resolver.arenas[scope];
        if scope.has_context() { scope.context_depth } else { 0 }
    }
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.evals.is_empty()
    }
}
