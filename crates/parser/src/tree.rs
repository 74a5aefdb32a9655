//! The resolved syntax tree of one function, and the ids of its parts.

use serde::{Deserialize, Serialize};

use crate::ast::{Class, Expr, ExprKind, Function, ModuleEntries, PrivateName, Stmt};
use crate::{Binding, Environment, EvalSite, Name, OuterDeclarations, Reference, Scope, Text, Variable};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// Declares each arena of a tree once, with its id type and the indexing that goes with it.
macro_rules! arenas {
    ($($field:ident: $id:ident => $node:ident,)*) => {
        #[derive(Debug, Default)]
        pub(crate) struct Arenas {
            $(pub(crate) $field: Vec<$node>,)*
        }

        $(
            #[doc = concat!("Names a [`", stringify!($node), "`] of a [`SyntaxTree`].")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub struct $id(pub(crate) u32);

            impl $id {
                /// A dense index, for side tables.
                pub fn index(self) -> usize {
                    self.0 as usize
                }
            }

            impl Node for $node {
                type Id = $id;

                fn add_to(self, arenas: &mut Arenas) -> $id {
                    arenas.$field.push(self);
                    $id(arenas.$field.len() as u32 - 1)
                }
            }

            impl Index<$id> for Arenas {
                type Output = $node;

                fn index(&self, id: $id) -> &$node {
                    &self.$field[id.index()]
                }
            }

            impl IndexMut<$id> for Arenas {
                fn index_mut(&mut self, id: $id) -> &mut $node {
                    &mut self.$field[id.index()]
                }
            }

            impl Index<$id> for SyntaxTree {
                type Output = $node;

                fn index(&self, id: $id) -> &$node {
                    &self.arenas[id]
                }
            }
        )*
    };
}

arenas! {
    expressions: ExprId => Expr,
    statements: StmtId => Stmt,
    functions: FunctionId => Function,
    classes: ClassId => Class,
    private_names: PrivateId => PrivateName,
    scopes: ScopeId => Scope,
    variables: VarId => Variable,
    references: RefId => Reference,
}

/// Something that lives in one of the arenas.
pub(crate) trait Node {
    type Id;

    fn add_to(self, arenas: &mut Arenas) -> Self::Id;
}

/// A usual function has no more statements, scopes or variables than this, and four times as many expressions.
pub(crate) const USUAL_NODES: usize = 14;

impl Arenas {
    /// With room for a usual function, which saves growing each list several times.
    pub(crate) fn roomy() -> Self {
        Arenas {
            expressions: Vec::with_capacity(4 * USUAL_NODES),
            references: Vec::with_capacity(4 * USUAL_NODES),
            statements: Vec::with_capacity(USUAL_NODES),
            scopes: Vec::with_capacity(USUAL_NODES),
            variables: Vec::with_capacity(USUAL_NODES),
            ..Arenas::default()
        }
    }

    pub(crate) fn add<T: Node>(&mut self, node: T) -> T::Id {
        node.add_to(self)
    }
}

/// The goal that a source was parsed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ProgramKind {
    /// Its top-level function is called with the global `this` and returns the completion value.
    Script,
    /// A script that may `await` at its top level, and may declare its `let`s and `const`s again.
    Repl,
    /// Eval code. Its global declarations can be deleted. An indirect eval is called with the global `this`.
    Eval,
    /// Its top-level function is called with `undefined` as `this`.
    Module,
}

/// The tree of one function or top level, with its scopes. Index it with any of the id types.
///
/// The functions inside it are [deferred](Function::deferred), but for the ones that a class makes up: initializers and
/// default constructors.
#[derive(Debug)]
pub struct SyntaxTree {
    pub kind: ProgramKind,
    pub environment: Arc<Environment>,
    pub eval_sites: Box<[EvalSite]>,
    /// Empty unless it is the top level of a script or a sloppy eval.
    pub declarations: OuterDeclarations,
    /// Where the `var`s and functions of `declarations` go. `None` is the global object. Otherwise it is the `object`
    /// variable of the function around a direct eval: make that object, with no prototype, if it is still `undefined`,
    /// and give it each missing name as `undefined`. The hoisted functions are then ordinary writes.
    pub declaration_object: Option<VarId>,
    /// Empty unless it is the top level of a module.
    pub module: ModuleEntries,
    pub(crate) arenas: Arenas,
}

impl SyntaxTree {
    /// The function that it is the tree of.
    pub const ROOT: FunctionId = FunctionId(0);

    /// The characters of `name`.
    pub fn text(&self, name: Name) -> Text<'_> {
        self.environment.names.text(name)
    }

    /// Whether `expression` is a function or class that still has no name, and so takes one from a computed key.
    pub fn is_anonymous_function(&self, expression: ExprId) -> bool {
        match self[expression].kind {
            ExprKind::Function(function) => self[function].header.name == Name::EMPTY,
            ExprKind::Class(class) => self[self[class].constructor].header.name == Name::EMPTY,
            _ => false,
        }
    }

    /// The scopes whose `object` may have the name of `reference`, innermost first. The first that does is the base of
    /// the reference: a `With` object by `HasProperty` and `Symbol.unscopables`, and then it is also a call's receiver;
    /// any other if it is not `undefined` and has the property.
    pub fn dynamic_scopes(&self, reference: RefId) -> impl Iterator<Item = &Scope> {
        let reference = self[reference];
        let declaration = match reference.binding {
            Binding::Variable(variable) => Some(self[variable]),
            Binding::Global => None,
        };
        // An eval's `var` shadows a function expression's own name, which is kept in the same scope.
        let end = declaration.and_then(|variable| match variable.kind {
            crate::VariableKind::FunctionName => self[variable.scope].parent,
            _ => Some(variable.scope),
        });
        std::iter::successors(reference.dynamic, |&scope| self[scope].parent)
            .take_while(move |&scope| Some(scope) != end)
            .map(|scope| &self[scope])
            .filter(|scope| scope.object.is_some())
    }
}
