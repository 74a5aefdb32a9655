//! Statements. Function declarations leave none: they are listed in [`Scope::functions`](crate::Scope::functions).

use crate::{ExprId, FunctionId, Name, PrivateId, RefId, ScopeId, StmtId, VarId};

/// A statement. It has no position of its own: use its expression's.
#[derive(Debug)]
pub enum Stmt {
    /// `;`, `debugger`, and what is left of a hoisted declaration.
    Empty,
    Expression(ExprId),
    /// A declaration with its declarators. `class C {}` is a `Let`, and `export default value` a `Const`.
    Declaration {
        kind: DeclarationKind,
        declarators: Box<[Declarator]>,
    },
    /// Where a sloppy block-level function is declared: copies the block's binding to the `var` of the same name. If
    /// `to` is global, the copy is skipped when a script-level `let`, `const` or `class` has that name.
    HoistBlockFunction {
        from: RefId,
        to: RefId,
    },
    Block(Block),
    If {
        test: ExprId,
        consequent: StmtId,
        alternate: Option<StmtId>,
    },
    While {
        test: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        test: ExprId,
    },
    For(Box<For>),
    ForEach(Box<ForEach>),
    Switch(Box<Switch>),
    Labelled {
        label: Name,
        body: StmtId,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<ExprId>),
    Throw(ExprId),
    Try(Box<Try>),
    /// Evaluates `object`, converts it to an object, enters `scope` and stores it in that scope's `object` variable.
    With {
        object: ExprId,
        scope: ScopeId,
        body: StmtId,
    },

    /// In a class's initializer: defines a field on `this`. Under a computed key, an
    /// [anonymous function](crate::SyntaxTree::is_anonymous_function) is named at run time.
    Field {
        key: FieldKey,
        value: Option<ExprId>,
    },
    /// In a class's initializer: adds the private symbol in this variable to `this`, which admits it to the class's
    /// private methods and accessors.
    Brand(VarId),
    /// In a class's static initializer: calls this function on `this`.
    StaticBlock(FunctionId),
}

/// A list of statements in a scope of its own.
#[derive(Debug)]
pub struct Block {
    pub scope: ScopeId,
    pub body: Box<[StmtId]>,
}

/// The keyword of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

/// `target = value` in a declaration. Without a value a `var` does nothing and a `let` is initialized to `undefined`.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub target: ExprId,
    pub value: Option<ExprId>,
}

/// `for (init; test; update) body`.
#[derive(Debug)]
pub struct For {
    /// Entered around the whole loop.
    pub scope: ScopeId,
    /// Whether the head is a `let`. If so and `scope` has a context, it is cloned after `init` and before each `update`.
    pub per_iteration: bool,
    pub init: Option<StmtId>,
    pub test: Option<ExprId>,
    pub update: Option<ExprId>,
    pub body: StmtId,
}

/// Which protocol a [`ForEach`] follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForEachKind {
    In,
    Of,
    AwaitOf,
}

/// `for (target in subject) body` and its `of` forms. The initializer of `for (var x = 1 in o)` is a statement before it.
#[derive(Debug)]
pub struct ForEach {
    pub kind: ForEachKind,
    /// Entered around `subject` alone. It has the head's lexical names, which are never initialized.
    pub subject_scope: ScopeId,
    pub subject: ExprId,
    /// Entered afresh in each iteration, around the assignment to `target` and the body.
    pub scope: ScopeId,
    pub declaration: Option<DeclarationKind>,
    pub target: ExprId,
    pub body: StmtId,
}

/// `switch (discriminant) { cases }`.
#[derive(Debug)]
pub struct Switch {
    pub discriminant: ExprId,
    /// Entered after the discriminant is evaluated.
    pub scope: ScopeId,
    pub cases: Box<[Case]>,
}

/// A `case`, or `default` if it has no test.
#[derive(Debug)]
pub struct Case {
    pub test: Option<ExprId>,
    pub body: Box<[StmtId]>,
}

/// `try`, with a handler, a finalizer or both.
#[derive(Debug)]
pub struct Try {
    pub block: Block,
    pub handler: Option<Catch>,
    pub finalizer: Option<Block>,
}

/// `catch (parameter) body`.
#[derive(Debug)]
pub struct Catch {
    /// Holds the parameter's names, and encloses the body's scope.
    pub scope: ScopeId,
    pub parameter: Option<ExprId>,
    pub body: Block,
}

/// The key of a class field.
#[derive(Clone, Copy, Debug)]
pub enum FieldKey {
    /// A literal key that is not an array index.
    Named(Name),
    /// The variable in which the class definition left the property key.
    Computed(VarId),
    Private(PrivateId),
}
