//! The resolver. Lowering records scopes, declarations and references here as it meets them. Once all are known,
//! [`bind`] ties each reference to its variable and [`allocate`] gives each variable its place, both in linear time.

mod allocate;
mod bind;
mod outer;

pub(crate) use outer::Exits;

use crate::environment::OuterScope;
use crate::names::NameTable;
use crate::tree::{Arenas, USUAL_NODES};
use crate::{Binding, Disposal, FunctionId, Location, Name, RefId, Reference, Scope, ScopeId, ScopeKind};
use crate::{VarId, Variable, VariableKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// When the code of a scope can first run, compared with its place in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Timing {
    #[default]
    InPlace,
    /// A function declaration, which exists from the start of the enclosing scope.
    Hoisted,
    /// A class element, which nothing can call until the class is defined.
    AfterClass,
    /// What a class extends. It runs in place, and cannot see the class's private names.
    Heritage,
}

impl Timing {
    /// Whether code with this timing may run before a variable of the scope just around it is initialized.
    /// `comes_first` tells that it stands before the initialization.
    fn may_precede(self, variable: VariableKind, scope: ScopeKind, comes_first: bool) -> bool {
        match self {
            _ if !variable.has_dead_zone() => false,
            Timing::AfterClass => false,
            Timing::Hoisted if variable != VariableKind::Parameter => true,
            // A `case` can jump over the declaration.
            _ => scope == ScopeKind::Switch || comes_first,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScopeFacts {
    pub depth: u32,
    pub timing: Timing,
    /// A direct eval can see its variables.
    pub visible_to_eval: bool,
    /// The rest describes the scope of a function that is not an arrow.
    pub uses_arguments: bool,
    /// `arguments` is used for more than reading its length and elements.
    pub arguments_escape: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct VariableFacts {
    pub referenced: bool,
    /// It must live in a context.
    pub captured: bool,
    /// It is imported or exported.
    pub in_cell: bool,
    /// How often it can be written in one context, saturating.
    pub writes: u8,
    /// The references from this one on come after its initialization.
    pub initialized_from: u32,
    /// The register that it arrives in.
    pub register: Option<Location>,
}

/// What a reference does to its variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    /// The initializer of a `var` outside any loop.
    WriteOnce,
    Initialize,
    /// Stands for the uses in a function that is parsed later.
    Capture {
        is_write: bool,
    },
}

/// The tables of a tree under construction.
pub(crate) struct Resolver<'a> {
    pub arenas: Arenas,
    pub names: NameTable,
    /// The contexts around the function, outermost first.
    outer: Vec<OuterScope<'a>>,
    declared: FxHashMap<(ScopeId, Name), VarId>,
    scopes: Vec<ScopeFacts>,
    variables: Vec<VariableFacts>,
    unbound: Vec<(RefId, ScopeId, Access)>,
}

impl Resolver<'_> {
    pub fn new() -> Self {
        Resolver {
            arenas: Arenas::roomy(),
            names: NameTable::new(),
            outer: Vec::new(),
            declared: FxHashMap::with_capacity_and_hasher(USUAL_NODES, Default::default()),
            scopes: Vec::with_capacity(USUAL_NODES),
            variables: Vec::with_capacity(USUAL_NODES),
            unbound: Vec::with_capacity(4 * USUAL_NODES),
        }
    }

    pub fn scope_facts(&mut self, scope: ScopeId) -> &mut ScopeFacts {
        &mut self.scopes[scope.index()]
    }

    pub fn facts(&mut self, variable: VarId) -> &mut VariableFacts {
        &mut self.variables[variable.index()]
    }

    pub fn add_scope(&mut self, kind: ScopeKind, parent: Option<ScopeId>, function: Option<FunctionId>) -> ScopeId {
        let depth = parent.map_or(0, |parent| self.scopes[parent.index()].depth + 1);
        self.scopes.push(ScopeFacts { depth, ..ScopeFacts::default() });
        self.arenas.add(Scope {
            kind,
            parent,
            function,
            variables: Vec::new(),
            functions: Vec::new(),
            slot_count: 0,
            undefined_slot_count: 0,
            context_depth: 0,
            object: None,
            disposal: Disposal::None,
        })
    }

    /// Adds a variable that cannot be found by its name.
    pub fn add_variable(&mut self, scope: ScopeId, name: Name, kind: VariableKind) -> VarId {
        let location = Location::Local(0);
        let variable = self.add_unlisted(Variable { name, kind, scope, location, immutable: false, needs_hole: false });
        self.arenas[scope].variables.push(variable);
        variable
    }

    fn add_unlisted(&mut self, variable: Variable) -> VarId {
        self.variables.push(VariableFacts {
            referenced: false,
            captured: false,
            in_cell: false,
            writes: 0,
            initialized_from: u32::MAX,
            register: None,
        });
        self.arenas.add(variable)
    }

    /// The variable of `scope` with this name, which is added if it is new.
    pub fn declare(&mut self, scope: ScopeId, name: Name, kind: VariableKind) -> VarId {
        self.declared(scope, name).unwrap_or_else(|| {
            let variable = self.add_variable(scope, name, kind);
            self.declared.insert((scope, name), variable);
            variable
        })
    }

    pub fn declared(&self, scope: ScopeId, name: Name) -> Option<VarId> {
        self.declared.get(&(scope, name)).copied()
    }

    pub fn declared_kind(&self, scope: ScopeId, name: Name) -> Option<VariableKind> {
        match self.declared(scope, name) {
            Some(variable) => Some(self.arenas[variable].kind),
            None => self.outer_variable(scope, name).map(|variable| variable.kind),
        }
    }

    /// Adds a reference that will be bound by looking outward from `scope`. References must be added in the order
    /// in which they are evaluated.
    pub fn refer(&mut self, scope: ScopeId, name: Name, access: Access) -> RefId {
        let reference = self.add_reference(name, Binding::Global, access == Access::Initialize);
        self.unbound.push((reference, scope, access));
        reference
    }

    /// Adds a reference that is bound already.
    pub fn add_reference(&mut self, name: Name, binding: Binding, initializes: bool) -> RefId {
        self.arenas.add(Reference { name, binding, initializes, needs_check: false, dynamic: None })
    }

    /// Notes that the references added from now on are evaluated after `variable` is initialized.
    pub fn mark_initialized(&mut self, variable: VarId) {
        let next = self.arenas.references.len() as u32;
        let facts = self.facts(variable);
        facts.initialized_from = facts.initialized_from.min(next);
    }

    /// Notes a use of `variable` by the code of `function`.
    pub fn mark_used(&mut self, variable: VarId, function: Option<FunctionId>) {
        let is_foreign = self.arenas[self.arenas[variable].scope].function != function;
        let facts = self.facts(variable);
        facts.referenced = true;
        facts.captured |= is_foreign;
    }

    pub fn count_writes(&mut self, variable: VarId, count: u8) {
        let facts = self.facts(variable);
        facts.writes = facts.writes.saturating_add(count);
    }

    /// Notes that a direct eval is called in `scope`.
    pub fn expose_to_eval(&mut self, scope: ScopeId) {
        let mut next = Some(scope);
        while let Some(scope) = next.filter(|&scope| !self.scopes[scope.index()].visible_to_eval) {
            self.scope_facts(scope).visible_to_eval = true;
            next = self.arenas[scope].parent;
        }
    }

    /// Binds every reference and places every variable.
    pub fn finish(&mut self) {
        self.bind_references();
        self.allocate_variables();
    }
}

impl VariableKind {
    /// Whether it is an error to use such a variable before its declaration has run.
    pub(crate) fn has_dead_zone(self) -> bool {
        use VariableKind::*;
        matches!(self, Parameter | CatchParameter | Let | Const | Import)
    }

    /// Whether a `var` of the same name may not be hoisted past it.
    pub(crate) fn is_lexical(self) -> bool {
        use VariableKind::*;
        matches!(self, Let | BlockFunction | Const | Import)
    }
}
