//! The two ends of resolving across functions that are parsed apart: taking variables from the contexts around a
//! function, and describing its own contexts for the functions inside it.
//!
//! The scopes around a function are copied into its tree, empty, so that each copy's id is its context depth. Scope 0
//! stands for the global scope. A variable is copied when it is first asked for.

use super::{Resolver, Timing};
use crate::ast::PrivateName;
use crate::environment::{ContextScope, Link, OuterPrivateName, OuterScope, OuterVariable, Place};
use crate::{Environment, Location, Name, PrivateId, ScopeId, ScopeKind, VarId, Variable, VariableKind};

impl<'a> Resolver<'a> {
    /// Copies the scopes around `place`, and gives the innermost.
    pub fn import_scopes(&mut self, environment: &'a Environment, place: Place) -> ScopeId {
        self.outer = environment.scopes_around(place);
        self.outer.reverse();
        let mut id = self.add_scope(ScopeKind::Script, None, None);
        for index in 0..self.outer.len() {
            let original = self.outer[index].scope;
            id = self.add_scope(original.kind, Some(id), None);
            let object = original.object.map(|object| self.import_unnamed(id, object));
            let copy = &mut self.arenas[id];
            copy.slot_count = original.slot_count;
            copy.context_depth = id.0;
            copy.object = object;
        }
        id
    }

    /// Whether `scope` is a copy of one around the function.
    pub fn is_outer(&self, scope: ScopeId) -> bool {
        self.arenas[scope].function.is_none()
    }

    /// The scope that `scope` is a copy of.
    fn original(&self, scope: ScopeId) -> Option<OuterScope<'a>> {
        self.outer.get(scope.index().checked_sub(1)?).copied()
    }

    /// The variable `name` of the scope that `scope` is a copy of.
    pub(super) fn outer_variable(&self, scope: ScopeId, name: Name) -> Option<&'a OuterVariable> {
        let original = self.original(scope)?;
        let text = self.names.text(name);
        original.variable(text, text.short_hash())
    }

    /// The variable `name` of `scope`, which may be one around the function.
    pub fn find(&mut self, scope: ScopeId, name: Name) -> Option<VarId> {
        if let Some(variable) = self.declared(scope, name) {
            return Some(variable);
        }
        let original = *self.outer_variable(scope, name)?;
        let variable = self.import(scope, name, original);
        self.declared.insert((scope, name), variable);
        Some(variable)
    }

    /// The nearest variable `name` in the outer scope `start` or around it.
    pub(super) fn find_around(&mut self, start: ScopeId, name: Name) -> Option<VarId> {
        let text = self.names.text(name);
        let hash = text.short_hash();
        let index = self.outer[..start.index()].iter().rposition(|outer| outer.variable(text, hash).is_some())?;
        self.find(ScopeId(index as u32 + 1), name)
    }

    /// The private name `name` of the nearest class around the function that has one.
    pub fn import_private_name(&mut self, name: Name) -> Option<PrivateId> {
        let text = self.names.text(name);
        let mut outward = self.outer.iter().enumerate().rev();
        let (index, original) = outward.find_map(|(index, outer)| Some((index, outer.private_name(text)?)))?;
        let scope = ScopeId(index as u32 + 1);
        let symbol = self.import_unnamed(scope, original.symbol);
        let kind = original.kind.map(|variable| self.import_unnamed(scope, variable));
        Some(self.arenas.add(PrivateName { name, symbol, kind }))
    }

    fn import_unnamed(&mut self, scope: ScopeId, original: OuterVariable) -> VarId {
        let names = self.outer[scope.index() - 1].names;
        let name = self.names.intern(names.text(original.name));
        self.import(scope, name, original)
    }

    /// The copy's `needs_hole` tells whether this function may find it uninitialized.
    fn import(&mut self, scope: ScopeId, name: Name, original: OuterVariable) -> VarId {
        let OuterVariable { kind, location, immutable, initialized_from, .. } = original;
        let outer = self.outer[scope.index() - 1];
        let needs_hole = outer.timing.may_precede(kind, outer.scope.kind, outer.order < initialized_from);
        self.add_unlisted(Variable { name, kind, scope, location, immutable, needs_hole })
    }

    /// The contexts of the function, whose variables have been placed, and the way to them from each of its scopes.
    pub fn export_scopes(&self) -> (Box<[ContextScope]>, Exits) {
        let mut contexts = Vec::new();
        let mut exits = Exits(Vec::with_capacity(self.scopes.len()));
        for (id, scope) in (0..).map(ScopeId).zip(&self.arenas.scopes) {
            let parent = scope.parent.and_then(|parent| exits.link(parent, self.scopes[id.index()].timing));
            if self.is_outer(id) || !scope.has_context() {
                exits.0.push(Exit::Through(parent));
                continue;
            }
            exits.0.push(Exit::Context(contexts.len() as u32));
            contexts.push(ContextScope {
                kind: scope.kind,
                slot_count: scope.slot_count,
                parent,
                object: scope.object.and_then(|object| self.export(object)),
                variables: self.export_variables(id),
                private_names: Box::default(),
            });
        }
        self.export_private_names(&mut contexts, &exits);
        (contexts.into(), exits)
    }

    fn export(&self, id: VarId) -> Option<OuterVariable> {
        let Variable { name, kind, location, immutable, .. } = self.arenas[id];
        let initialized_from = self.variables[id.index()].initialized_from;
        let is_in_context = matches!(location, Location::Slot(_) | Location::Cell(_));
        is_in_context.then_some(OuterVariable { name, kind, location, immutable, initialized_from })
    }

    fn export_variables(&self, scope: ScopeId) -> Box<[(u32, OuterVariable)]> {
        let has_name = |&&id: &&VarId| {
            self.arenas[id].kind != VariableKind::Hidden || self.declared(scope, self.arenas[id].name) == Some(id)
        };
        let variables = self.arenas[scope].variables.iter().filter(has_name).filter_map(|&id| self.export(id));
        sorted(variables.map(|variable| (self.names.text(variable.name).short_hash(), variable)).collect())
    }

    fn export_private_names(&self, contexts: &mut [ContextScope], exits: &Exits) {
        let export = |variable| self.export(variable).expect("a class keeps its private names in its context");
        let class_of = |private: &PrivateName| self.arenas[private.symbol].scope;
        // A class declares all its private names at once, so they lie together.
        for names in self.arenas.private_names.chunk_by(|a, b| class_of(a) == class_of(b)) {
            let Exit::Context(index) = exits.0[class_of(&names[0]).index()] else { continue };
            let entries = names.iter().map(|&PrivateName { name, symbol, kind }| {
                let private = OuterPrivateName { name, symbol: export(symbol), kind: kind.map(export) };
                (self.names.text(name).short_hash(), private)
            });
            contexts[index as usize].private_names = sorted(entries.collect());
        }
    }
}

fn sorted<T>(mut entries: Vec<(u32, T)>) -> Box<[(u32, T)]> {
    entries.sort_unstable_by_key(|entry| entry.0);
    entries.into()
}

/// How to get from a scope to the innermost of the function's contexts.
#[derive(Clone, Copy)]
enum Exit {
    /// It has one itself, with this index.
    Context(u32),
    Through(Option<Link>),
}

/// The [`Exit`] of each scope.
pub(crate) struct Exits(Vec<Exit>);

impl Exits {
    /// The link for something directly in `scope` that has this timing.
    pub fn link(&self, scope: ScopeId, timing: Timing) -> Option<Link> {
        match self.0[scope.index()] {
            Exit::Context(scope) => Some(Link { scope, timing }),
            Exit::Through(link) => link,
        }
    }
}
