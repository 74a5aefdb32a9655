//! Functions and classes.

use serde::{Deserialize, Serialize};

use crate::ast::{Element, MethodKind, PropertyKey};
use crate::{Deferred, ExprId, FunctionId, Name, Position, ScopeId, StmtId, VarId};
use std::ops::Range;

/// How a function may be called, and which bindings it has of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionKind {
    /// The body of a script, a module or an eval.
    TopLevel,
    /// A `function` declaration or expression.
    Normal,
    Arrow,
    /// A method, getter or setter.
    Method,
    BaseConstructor,
    DerivedConstructor,
    /// A class's field initializers, or one of its static blocks.
    Initializer,
}

/// What is known of a function before it is parsed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionHeader {
    pub kind: FunctionKind,
    /// Also true of a top level that has an `await`.
    pub is_async: bool,
    pub is_generator: bool,
    pub strict: bool,
    /// The `name` property where the source settles it, with any `get ` or `set `; else [`Name::EMPTY`].
    pub name: Name,
    /// For traces and listings: `name`, or else the property that the function is assigned to.
    pub debug_name: Name,
    /// The `length` property.
    pub length: u32,
    /// What `toString` gives. For a constructor, the whole class.
    pub source_range: Range<Position>,
    /// Whether the parameters are plain names, with no default and no rest.
    pub has_simple_parameters: bool,
    /// How many distinct `this.name = ...` stores it has, plus its class's fields if it is a constructor.
    pub this_property_count: u32,
}

/// A function. Its code runs in this order:
///
/// 1. Enter `scope`.
/// 2. Set `this`, `new_target`, `callee`, `self_binding` and `arguments`. Only the ones in use are present, and only
///    those whose location is not their own register need a store.
/// 3. In a base constructor, call `initializer` on `this`.
/// 4. Assign the arguments to `parameters` and `rest`. A target whose location is its own parameter register needs no store.
/// 5. If `body_scope` differs from `scope`, enter it and make the `parameter_copies`.
/// 6. Create the hoisted functions of `body_scope`, and run `body`.
#[derive(Debug)]
pub struct Function {
    pub header: FunctionHeader,
    /// Present if it has been pre-parsed only. All that follows is then empty.
    pub deferred: Option<Deferred>,

    pub parameters: Box<[Element]>,
    pub rest: Option<ExprId>,
    /// The parameters' scope. Its parent is the scope in which closures of this function are made.
    pub scope: ScopeId,
    /// The body's scope: `scope` itself unless the parameters contain expressions.
    pub body_scope: ScopeId,
    /// `(from, to)`: each `var` of a separate body scope that starts with the value of the parameter of its name.
    pub parameter_copies: Box<[(VarId, VarId)]>,
    /// An arrow's expression body is one `Return`.
    pub body: Box<[StmtId]>,
    /// A constructor that the class did not spell out. A derived one passes its arguments on without iterating, and
    /// has an empty `body`.
    pub is_default_constructor: bool,

    /// Always present in a derived constructor, where it starts as the hole.
    pub this: Option<VarId>,
    pub new_target: Option<VarId>,
    /// The running function, for `super(...)`.
    pub callee: Option<VarId>,
    /// The name by which a function expression refers to itself.
    pub self_binding: Option<VarId>,
    pub arguments: Option<VarId>,
    /// Present if the arguments object must alias the parameters: for each parameter, its slot in the context of
    /// `scope`, or `None` if a later one has the same name. When absent in a sloppy function with simple parameters,
    /// the aliasing cannot be observed, but `callee` still can.
    pub mapped_parameters: Option<Box<[Option<u32>]>>,
    /// Whether mapped parameters may change by their names, and not only through the arguments object.
    pub assigns_mapped_parameters: bool,
    /// In a constructor: the variable of the class scope that holds the instance initializer.
    pub initializer: Option<VarId>,

    /// How many [`Location::Local`](crate::Location::Local) registers it needs.
    pub local_count: u16,
}

/// A class. Its definition runs in this order, as strict code:
///
/// 1. Enter `scope` and make the `private_symbols`.
/// 2. Evaluate `heritage`, make the constructor and the prototype, and store them in `static_home` and `home`.
/// 3. Define the `members`.
/// 4. Store a closure of `instance_initializer` in its variable, and the constructor in `binding`.
/// 5. Call `static_initializer` on the constructor.
#[derive(Debug)]
pub struct Class {
    pub scope: ScopeId,
    /// The class's own name, inside it.
    pub binding: Option<VarId>,
    /// Each variable gets a new private symbol, described by the variable's name.
    pub private_symbols: Box<[VarId]>,
    pub heritage: Option<ExprId>,
    /// It carries the class's name and source range.
    pub constructor: FunctionId,
    /// Holds the prototype, if `super` needs it.
    pub home: Option<VarId>,
    /// Holds the constructor, if `super` needs it.
    pub static_home: Option<VarId>,
    pub members: Box<[ClassMember]>,
    pub instance_initializer: Option<(VarId, FunctionId)>,
    pub static_initializer: Option<FunctionId>,
}

/// What a class definition does for one of its elements.
#[derive(Clone, Copy, Debug)]
pub enum ClassMember {
    /// Defines a public method or accessor, which is named at run time if the key is computed.
    Method { key: PropertyKey, kind: MethodKind, is_static: bool, function: FunctionId },
    /// Stores a closure of a private method or accessor in its variable.
    PrivateMethod { variable: VarId, function: FunctionId },
    /// Converts a field's computed key to a property key and stores it in its variable.
    FieldKey { variable: VarId, key: ExprId },
}

/// A `#name` that a class declares.
#[derive(Clone, Copy, Debug)]
pub struct PrivateName {
    /// With its `#`.
    pub name: Name,
    /// Holds the private symbol that an object must have: the field's own, or the class's brand.
    pub symbol: VarId,
    pub kind: PrivateKind,
}

/// What a private name stands for. Methods and accessors are not stored on objects, but in these variables.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PrivateKind<V = VarId> {
    Field,
    Method(V),
    Accessor { getter: Option<V>, setter: Option<V> },
}

impl<V> PrivateKind<V> {
    pub(crate) fn map<W>(self, mut convert: impl FnMut(V) -> W) -> PrivateKind<W> {
        match self {
            PrivateKind::Field => PrivateKind::Field,
            PrivateKind::Method(method) => PrivateKind::Method(convert(method)),
            PrivateKind::Accessor { getter, setter } => {
                PrivateKind::Accessor { getter: getter.map(&mut convert), setter: setter.map(convert) }
            }
        }
    }
}
