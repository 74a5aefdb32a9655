//! What outlasts a function's tree: its names, and the contexts that its inner functions and evals can see.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ast::{FunctionKind, PrivateKind};
use crate::resolve::Timing;
use crate::{Location, Name, Names, ScopeKind, Text, VariableKind};

/// The names and the contexts of one function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Environment {
    pub names: Names,
    /// Empty if no code inside the function is parsed later.
    pub(crate) scopes: Box<[ContextScope]>,
    /// The function around this one, and the place in it.
    #[serde(skip)]
    pub(crate) outer: Option<(Arc<Environment>, Place)>,
}

/// A scope that has a context.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ContextScope {
    pub kind: ScopeKind,
    pub slot_count: u32,
    pub parent: Option<Link>,
    /// See [`Scope::object`](crate::Scope::object).
    pub object: Option<OuterVariable>,
    /// Both lists are sorted by the [hash](Text::short_hash) that comes first in each entry.
    pub variables: Box<[(u32, OuterVariable)]>,
    pub private_names: Box<[(u32, OuterPrivateName)]>,
}

/// A variable that lives in a context.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct OuterVariable {
    pub name: Name,
    pub kind: VariableKind,
    pub location: Location,
    pub immutable: bool,
    /// Code whose [`Place::order`] is at least this is reached only after the initialization.
    pub initialized_from: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct OuterPrivateName {
    pub name: Name,
    pub symbol: OuterVariable,
    pub kind: PrivateKind<OuterVariable>,
}

/// The way out to the next context of the same function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
    /// An index in [`Environment::scopes`].
    pub scope: u32,
    /// The timing of the last scope on the way.
    pub timing: Timing,
}

/// A place in a function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    pub link: Option<Link>,
    /// How many of the function's references are evaluated before it.
    pub order: u32,
}

/// What code that is parsed later needs to know of where it stands. A scope is named by its context depth, or by 0 if
/// it has no context, in which case the code needs nothing from it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    pub place: Place,
    /// The nearest function that is not an arrow.
    pub receiver_depth: u32,
    pub receiver_kind: FunctionKind,
    pub this_is_initialized: bool,
    /// The class or object literal that `super` refers to, and whether the code is static.
    pub home: Option<(u32, bool)>,
}

/// A function that has been pre-parsed only. [`parse_function`](crate::parse_function) builds its tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Deferred {
    /// An index in [`Outline::functions`](crate::Outline::functions).
    pub(crate) outline: u32,
    pub(crate) surroundings: Surroundings,
}

/// What the code of a direct eval inherits from the place of the call.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EvalSite {
    pub(crate) surroundings: Surroundings,
    pub(crate) strict: bool,
    /// The scope that takes a sloppy eval's `var`s, or 0 if they are global.
    pub(crate) var_depth: u32,
    /// That scope holds parameters whose initializers are still running, and a `var` may not share a name with them.
    pub(crate) in_parameters: bool,
}

/// One of the contexts around a place, as it is seen from there.
#[derive(Clone, Copy)]
pub(crate) struct OuterScope<'a> {
    pub names: &'a Names,
    pub scope: &'a ContextScope,
    pub timing: Timing,
    pub order: u32,
}

impl Environment {
    /// Ties an environment that was read from a file to the one around its function.
    pub fn set_outer(&mut self, outer: Arc<Environment>, function: &Deferred) {
        self.outer = Some((outer, function.surroundings.place));
    }

    /// The contexts around `place`, innermost first.
    pub(crate) fn scopes_around(&self, place: Place) -> Vec<OuterScope<'_>> {
        let mut scopes = Vec::new();
        let mut next = Some((self, place));
        while let Some((environment, Place { mut link, order })) = next {
            while let Some(Link { scope, timing }) = link {
                let scope = &environment.scopes[scope as usize];
                scopes.push(OuterScope { names: &environment.names, scope, timing, order });
                link = scope.parent;
            }
            next = environment.outer.as_ref().map(|(outer, place)| (&**outer, *place));
        }
        scopes
    }

    /// Whether the code of an eval at `site` can use the private name `name`.
    pub(crate) fn has_private_name(&self, site: &EvalSite, name: &str) -> bool {
        let mut table = crate::names::NameTable::new();
        let name = table.intern_utf16(&name.encode_utf16().collect::<Vec<_>>());
        self.scopes_around(site.surroundings.place).iter().any(|outer| outer.private_name(table.text(name)).is_some())
    }
}

impl<'a> OuterScope<'a> {
    pub fn variable(&self, text: Text<'_>, hash: u32) -> Option<&'a OuterVariable> {
        with_hash(&self.scope.variables, hash).find(|variable| self.names.text(variable.name) == text)
    }

    pub fn private_name(&self, text: Text<'_>) -> Option<&'a OuterPrivateName> {
        if self.timing == Timing::Heritage {
            return None;
        }
        with_hash(&self.scope.private_names, text.short_hash()).find(|private| self.names.text(private.name) == text)
    }
}

fn with_hash<T>(entries: &[(u32, T)], hash: u32) -> impl Iterator<Item = &T> {
    let first = entries.partition_point(|entry| entry.0 < hash);
    entries[first..].iter().take_while(move |entry| entry.0 == hash).map(|entry| &entry.1)
}
