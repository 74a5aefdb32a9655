//! A parsed and resolved program, and the ids of its parts.

use crate::ast::{Class, Expr, ExprKind, Function, ModuleEntries, PrivateName, Stmt};
use crate::{Binding, Name, Names, OuterDeclarations, Reference, Scope, Source, Text, Variable};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// Declares each arena of a program once, with its id type and the indexing that goes with it.
macro_rules! arenas {
    ($($field:ident: $id:ident => $node:ident,)*) => {
        #[derive(Debug, Default)]
        pub(crate) struct Arenas {
            $(pub(crate) $field: Vec<$node>,)*
        }

        impl Arenas {
            pub(crate) fn shrink_to_fit(&mut self) {
                $(self.$field.shrink_to_fit();)*
            }
        }

        $(
            #[doc = concat!("Names a [`", stringify!($node), "`] of a [`Program`].")]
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

            impl Index<$id> for Program {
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

impl Arenas {
    pub(crate) fn add<T: Node>(&mut self, node: T) -> T::Id {
        node.add_to(self)
    }
}

/// The goal that a source was parsed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// A syntax tree with its scopes. Index it with any of the id types.
#[derive(Debug)]
pub struct Program {
    pub kind: ProgramKind,
    pub source: Rc<Source>,
    pub names: Names,
    pub declarations: OuterDeclarations,
    /// Empty unless it is a module.
    pub module: ModuleEntries,
    /// Something of the engine's that must last just as long as the program does.
    pub companion: std::cell::OnceCell<Box<dyn std::any::Any>>,
    pub(crate) arenas: Arenas,
    pub(crate) eval_sites: rustc_hash::FxHashMap<ScopeId, crate::lower::EvalSite>,
}

impl Program {
    /// The function whose body is the program's top level.
    pub const TOP_LEVEL: FunctionId = FunctionId(0);

    /// The characters of `name`.
    pub fn text(&self, name: Name) -> Text<'_> {
        self.names.text(name)
    }

    /// All its functions, each before the ones inside it.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..self.arenas.functions.len() as u32).map(FunctionId)
    }

    /// Whether `expression` is a function or class that still has no name, and so takes one from a computed key.
    pub fn is_anonymous_function(&self, expression: ExprId) -> bool {
        match self[expression].kind {
            ExprKind::Function(function) => self[function].name == Name::EMPTY,
            ExprKind::Class(class) => self[self[class].constructor].name == Name::EMPTY,
            _ => false,
        }
    }

    /// Whether it spells out a read of `arguments` or `caller` on a function: a sloppy one of its own by name, or
    /// `arguments.callee`.
    pub fn inspects_calls(&self) -> bool {
        let find = |text: &str| self.names.find(Text::Latin1(text.as_bytes()));
        let (arguments, caller, callee) = (find("arguments"), find("caller"), find("callee"));
        let mut suspects = rustc_hash::FxHashSet::default();
        for expression in &self.arenas.expressions {
            if let ExprKind::Member { object, name } = expression.kind
                && [arguments, caller].contains(&Some(name))
            {
                match self[object].kind {
                    ExprKind::Identifier(reference) => _ = suspects.insert(self[reference].name),
                    ExprKind::Member { object, name } if Some(name) == callee => {
                        let is_arguments = |reference: RefId| Some(self[reference].name) == arguments;
                        if matches!(self[object].kind, ExprKind::Identifier(reference) if is_arguments(reference)) {
                            return true;
                        }
                    }
                    _ => {}
                }
            }
        }
        !suspects.is_empty()
            && self.arenas.functions.iter().any(|function| !function.strict && suspects.contains(&function.name))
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
