//! Expressions and destructuring patterns.

use serde::{Deserialize, Serialize};

use crate::{ClassId, ExprId, FunctionId, Name, Position, PrivateId, RefId, ScopeId, VarId};
use num_bigint::BigInt;

/// An expression, or the target of an assignment or declaration.
#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Where an error that this node raises is reported.
    pub position: Position,
    /// Whether evaluating it may assign to an identifier, nested functions aside. When false, a variable's register
    /// that was read as an earlier operand need not be copied first.
    pub assigns: bool,
}

/// The forms of [`Expr`]. Parentheses leave no node.
///
/// A *target* is an `Identifier`, one of the five property forms, a pattern, or (in sloppy code) a `Call`, which is
/// evaluated and then throws a ReferenceError.
#[derive(Debug)]
pub enum ExprKind {
    /// The global `undefined` where nothing shadows it.
    Undefined,
    Null,
    Boolean(bool),
    /// A numeric literal, with a leading minus folded in.
    Number(f64),
    BigInt(Box<BigInt>),
    String(Name),
    RegExp {
        pattern: Name,
        flags: Name,
    },
    /// An untagged template. Each substitution is converted to a string and followed by its text.
    Template {
        head: Name,
        spans: Box<[(ExprId, Name)]>,
    },
    /// The cached strings array of a tagged template, which is a `Call` with this as its first argument.
    TemplateObject(Box<[TemplateString]>),
    /// An array literal, whose elements may be `Spread` or `Elision`.
    Array(Box<[ExprId]>),
    /// A hole in an array literal.
    Elision,
    /// `...value` in an array literal or an argument list.
    Spread(ExprId),
    Object(Box<ObjectLiteral>),
    Function(FunctionId),
    Class(ClassId),

    Identifier(RefId),
    /// `this`. Its binding is always a variable, which needs a check only inside derived constructors.
    This(RefId),
    NewTarget(VarId),
    ImportMeta,

    /// `object.name`.
    Member {
        object: ExprId,
        name: Name,
    },
    /// `object[key]`.
    Index {
        object: ExprId,
        key: ExprId,
    },
    /// `object.#name`.
    PrivateMember {
        object: ExprId,
        name: PrivateId,
    },
    /// `super.name`, looked up on the prototype of the object in `home`.
    SuperMember {
        this: RefId,
        home: VarId,
        name: Name,
    },
    /// `super[key]`.
    SuperIndex {
        this: RefId,
        home: VarId,
        key: ExprId,
    },
    /// `#name in object`.
    PrivateIn {
        name: PrivateId,
        object: ExprId,
    },

    /// A whole optional chain, which is `undefined` once an `Optional` inside it finds a nullish value.
    /// `a?.b.c` is `Chain(Member(Member(Optional(a), b), c))` and `a.b?.()` is `Chain(Call(Optional(Member(a, b))))`.
    /// As a callee, as in `(a?.b)()`, it keeps its receiver.
    Chain(ExprId),
    /// The operand of a `?.`. As a callee it keeps its receiver.
    Optional(ExprId),

    Call {
        callee: ExprId,
        arguments: Box<[ExprId]>,
    },
    /// `eval(...)`: a direct eval if the callee turns out to be the realm's `eval`, else a plain call.
    Eval(Box<EvalCall>),
    New {
        callee: ExprId,
        arguments: Box<[ExprId]>,
    },
    SuperCall(Box<SuperCall>),
    /// `import(specifier, options)`.
    Import {
        specifier: ExprId,
        options: Option<ExprId>,
    },
    /// `%Name(...)`.
    Native {
        name: Name,
        arguments: Box<[ExprId]>,
    },

    Unary {
        operator: UnaryOperator,
        operand: ExprId,
    },
    /// `++` and `--`.
    Update {
        increment: bool,
        prefix: bool,
        target: ExprId,
    },
    Binary {
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
    },
    Logical {
        operator: LogicalOperator,
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        test: ExprId,
        consequent: ExprId,
        alternate: ExprId,
    },
    /// The comma operator, with two operands or more.
    Sequence(Box<[ExprId]>),
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target += value` and the like.
    CompoundAssign {
        operator: BinaryOperator,
        target: ExprId,
        value: ExprId,
    },
    /// `target &&= value` and the like.
    LogicalAssign {
        operator: LogicalOperator,
        target: ExprId,
        value: ExprId,
    },

    Yield(Option<ExprId>),
    /// `yield* iterable`.
    YieldAll(ExprId),
    Await(ExprId),

    /// A target only. `None` elements are elisions.
    ArrayPattern(Box<ArrayPattern>),
    /// A target only.
    ObjectPattern(Box<ObjectPattern>),
}

/// One piece of a tagged template's text.
#[derive(Clone, Copy, Debug)]
pub struct TemplateString {
    /// `None` if the text has an invalid escape.
    pub cooked: Option<Name>,
    pub raw: Name,
}

/// A call that may be a direct eval.
#[derive(Debug)]
pub struct EvalCall {
    /// An `Identifier`.
    pub callee: ExprId,
    pub arguments: Box<[ExprId]>,
    /// An index in [`SyntaxTree::eval_sites`](crate::SyntaxTree::eval_sites). The eval's top-level function is closed
    /// over the innermost context at the call, and needs no receiver.
    pub site: u32,
}

/// `super(...)`.
#[derive(Debug)]
pub struct SuperCall {
    pub arguments: Box<[ExprId]>,
    /// Holds the running constructor, whose prototype is the one to call.
    pub constructor: VarId,
    pub new_target: VarId,
    /// Receives the result, and must still hold the hole by then.
    pub this: VarId,
    /// Holds the class's instance initializer, to call on the result.
    pub initializer: Option<VarId>,
}

/// The key of a property in a literal, a class or a pattern.
#[derive(Clone, Copy, Debug)]
pub enum PropertyKey {
    /// A literal key that is not an array index.
    Named(Name),
    /// A computed key, or a literal number or array index (then a `Number`, `BigInt` or `String` node).
    Computed(ExprId),
}

/// Tells methods from accessors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    Method,
    Getter,
    Setter,
}

/// `{ ... }` as an expression.
#[derive(Debug)]
pub struct ObjectLiteral {
    pub properties: Box<[Property]>,
    /// Present if there are methods. It is entered around the whole literal.
    pub scope: Option<ScopeId>,
    /// The variable of `scope` that must hold the object, if a method uses `super`.
    pub home: Option<VarId>,
}

/// A member of an object literal. Under a computed key, a method or an
/// [anonymous function](crate::SyntaxTree::is_anonymous_function) is named at run time.
#[derive(Clone, Copy, Debug)]
pub enum Property {
    Value {
        key: PropertyKey,
        value: ExprId,
    },
    Method {
        key: PropertyKey,
        kind: MethodKind,
        function: FunctionId,
    },
    Spread(ExprId),
    /// `__proto__: value`.
    Prototype(ExprId),
}

/// A target with the value that it takes in place of `undefined`.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub target: ExprId,
    pub default: Option<ExprId>,
}

/// `[a, , b = 1, ...rest]` as a target.
#[derive(Debug)]
pub struct ArrayPattern {
    pub elements: Box<[Option<Element>]>,
    pub rest: Option<ExprId>,
}

/// `{ a, b: c = 1, ...rest }` as a target.
#[derive(Debug)]
pub struct ObjectPattern {
    pub properties: Box<[(PropertyKey, Element)]>,
    pub rest: Option<ExprId>,
}

/// A prefix operator other than `++` and `--`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Minus,
    Plus,
    Not,
    BitNot,
    TypeOf,
    Void,
    Delete,
}

/// An operator that always evaluates both operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    /// `>>`.
    Sar,
    /// `>>>`.
    Shr,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    InstanceOf,
}

/// An operator that may skip its right operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}
