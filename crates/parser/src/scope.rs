//! Scopes, variables and resolved references.
//!
//! Everything is resolved statically, so nothing is looked up by name in a context at run time. `this`, `new.target`,
//! home objects, private names, computed field keys and the objects of `with` and sloppy `eval` are variables too.

use serde::{Deserialize, Serialize};

use crate::{FunctionId, Name, RefId, ScopeId, VarId};

/// The construct that a scope belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Script,
    Module,
    Eval,
    /// A function's parameters, and its body too unless they contain expressions.
    Function,
    /// The body of a function whose parameters contain expressions.
    FunctionBody,
    Block,
    Switch,
    Catch,
    With,
    Class,
    ObjectLiteral,
}

/// Whether a scope has `using` declarations, whose resources are disposed of on every way out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disposal {
    None,
    Sync,
    /// At least one is an `await using`.
    Async,
}

/// A scope. To *enter* one: create its context if it [has one](Self::has_context), put the hole in those of its
/// variables that are in registers and have [`needs_hole`](Variable::needs_hole), then create its `functions`.
#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The chain goes on through copies of the contexts around the function.
    pub parent: Option<ScopeId>,
    /// The function whose code enters it. `None` for a copy of a scope around the tree's own function.
    pub function: Option<FunctionId>,
    pub variables: Vec<VarId>,
    /// Function declarations, to be created in this order and stored through their references.
    pub functions: Vec<(RefId, FunctionId)>,
    /// The size of its context.
    pub slot_count: u32,
    /// How many leading slots start as `undefined`. The rest start as the hole.
    pub undefined_slot_count: u32,
    /// How many contexts the chain has inside this scope, its own included. From scope `a`, a slot of scope `b` is
    /// `a.context_depth - b.context_depth` parents up from the innermost context.
    pub context_depth: u32,
    /// The variable that holds the object of a `with`; or, in a function that has a sloppy direct eval, the object
    /// for the `var`s that evals declare, which is `undefined` until one does.
    pub object: Option<VarId>,
    pub disposal: Disposal,
}

impl Scope {
    /// Whether entering it creates a context. A module's scope always has one.
    pub fn has_context(&self) -> bool {
        self.slot_count > 0 || self.kind == ScopeKind::Module
    }
}

/// How a variable was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// A `var`, a function declared at the top of a function, or `arguments`.
    Var,
    Parameter,
    /// A `catch` parameter that is a plain name.
    CatchParameter,
    /// A `let`, a class declaration, or a name in a `catch` pattern.
    Let,
    /// A function declared in a block or at the top of a module.
    BlockFunction,
    /// A `const`, a `using`, or a class's name inside it. A write throws a TypeError.
    Const,
    /// An imported binding. A write throws a TypeError.
    Import,
    /// A function expression's own name. A write throws a TypeError in strict code and is otherwise ignored.
    FunctionName,
    /// Not named in the source: `this`, a home object, a private name and so on.
    Hidden,
}

/// Where a variable's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Location {
    /// The register of the parameter with this index.
    Parameter(u16),
    /// The function's local register with this index. Scopes that do not overlap share registers, but a `var` has
    /// its own, so it starts as `undefined`.
    Local(u16),
    /// The frame's receiver register.
    This,
    /// The frame's `new.target` register.
    NewTarget,
    /// The frame's callee register.
    Callee,
    /// A slot in the context of the variable's scope.
    Slot(u32),
    /// A cell, held by this immutable slot of the module's context.
    Cell(u32),
}

/// A declared or hidden variable.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub kind: VariableKind,
    pub scope: ScopeId,
    pub location: Location,
    /// It has one write, which runs at most once for each context: once it holds something other than `undefined`
    /// or the hole, it holds that for good.
    pub immutable: bool,
    /// Some reference checks it, so it must hold the hole from the start of its scope.
    pub needs_hole: bool,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Variable(VarId),
    /// A script-level `let`, `const` or `class`, or a property of the global object.
    Global,
}

/// One occurrence of a name.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Name,
    /// What it means, unless one of its [dynamic scopes](crate::SyntaxTree::dynamic_scopes) has the name.
    pub binding: Binding,
    /// It is the target of a lexical declaration, a parameter or a hoisted function, so the store is allowed on a
    /// constant. If global, it initializes a script-level binding. The target of a `var` is an ordinary write.
    pub initializes: bool,
    /// The variable may still hold the hole here, which is a ReferenceError for reads and writes alike.
    pub needs_check: bool,
    /// The innermost scope with an `object` between the reference and its binding.
    pub dynamic: Option<ScopeId>,
}

/// What a script or a sloppy eval declares outside itself, before any of its code runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OuterDeclarations {
    /// The `var` names that are not also in `functions`.
    pub vars: Vec<Name>,
    /// The names of the top-level functions. Their closures come from the top scope's `functions`.
    pub functions: Vec<Name>,
    /// Names that only sloppy block-level functions declare. On the global object, each is declared only if it can be,
    /// and is no error otherwise.
    pub block_functions: Vec<Name>,
    /// A script's `let`, `const` and `class` names, with whether each is constant.
    pub lexicals: Vec<(Name, bool)>,
}
