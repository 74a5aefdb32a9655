//! Functions written in Rust: their static descriptors and the arguments that they are given.

use minijs_heap::Gc;

use crate::{BuiltinId, JsResult, NativeFunction, Object, Shortcut, Value, Vm};

/// The body of a built-in function.
pub type NativeFn = fn(&mut Vm, Args) -> JsResult<Value>;

/// Advances the iterator that is given, as its `next` would, and gives the value, or `None` at the end.
pub type StepFn = fn(&mut Vm, Value) -> JsResult<Option<Value>>;

/// Advances an iterator if that runs no JavaScript and cannot fail. With the flag, only one that gives pairs.
pub type QuickStepFn = fn(&mut Vm, Value, bool) -> Stepped;

/// What a [`QuickStepFn`] did.
#[derive(Clone, Copy)]
pub enum Stepped {
    Value(Value),
    /// The two elements of the array that `next` would give.
    Pair(Value, Value),
    End,
    /// Nothing: this step takes the iterator's [`StepFn`].
    Refused,
}

/// A [`QuickStepFn`], with the forms in which optimized code calls it. Those give the hole at the end, and the running
/// realm, a cell that no program can hold, for a refusal. Make one with [`quick_step!`](crate::quick_step).
#[derive(Clone, Copy)]
pub struct QuickStep {
    pub run: QuickStepFn,
    pub item: extern "C" fn(&mut Vm, Value) -> Value,
    /// Gives the second half of a pair, and leaves the first in [`Vm::stepped_key`].
    pub half_of_pair: extern "C" fn(&mut Vm, Value) -> Value,
}

#[macro_export]
macro_rules! quick_step {
    ($run:expr) => {{
        use $crate::{Value, Vm};
        extern "C" fn step<const ONLY_PAIRS: bool>(vm: &mut Vm, iterator: Value) -> Value {
            $run(vm, iterator, ONLY_PAIRS).for_optimized_code(vm, ONLY_PAIRS)
        }
        $crate::QuickStep { run: $run, item: step::<false>, half_of_pair: step::<true> }
    }};
}

impl Stepped {
    /// See [`QuickStep`].
    #[inline(always)]
    pub fn for_optimized_code(self, vm: &mut Vm, splits_pairs: bool) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Pair(key, value) if splits_pairs => {
                vm.stepped_key = key;
                value
            }
            Self::Pair(key, value) => vm.array_from(&[key, value]).into(),
            Self::End => Value::HOLE,
            Self::Refused => vm.realm().into(),
        }
    }
}

/// How a built-in function is used, which decides its `name` and whether `new` works on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NativeRole {
    Function,
    Constructor,
    Getter,
    Setter,
}

/// Describes a built-in function. One descriptor serves every realm.
pub struct Native {
    pub call: NativeFn,
    /// Such as `"Math.floor"` or `"Array.prototype[Symbol.iterator]"`. The last part is the function's `name`.
    pub path: &'static str,
    pub length: u8,
    pub role: NativeRole,
    pub id: Option<BuiltinId>,
    pub step: Option<StepFn>,
    pub quick_step: Option<QuickStep>,
    pub shortcut: Option<Shortcut>,
}

impl Native {
    /// A function that is not a constructor. An empty path makes it anonymous.
    pub const fn function(path: &'static str, length: u8, call: NativeFn) -> Self {
        Self { call, path, length, role: NativeRole::Function, id: None, step: None, quick_step: None, shortcut: None }
    }

    /// A function that can be called with `new` as well as without: see [`Args::new_target`].
    pub const fn constructor(path: &'static str, length: u8, call: NativeFn) -> Self {
        Self { role: NativeRole::Constructor, ..Self::function(path, length, call) }
    }

    pub const fn getter(path: &'static str, call: NativeFn) -> Self {
        Self { role: NativeRole::Getter, ..Self::function(path, 0, call) }
    }

    pub const fn setter(path: &'static str, call: NativeFn) -> Self {
        Self { role: NativeRole::Setter, ..Self::function(path, 1, call) }
    }

    /// Marks this as an iterator's `next` that `step` can stand in for.
    pub const fn with_step(self, step: StepFn) -> Self {
        Self { step: Some(step), ..self }
    }

    pub const fn known_as(self, id: BuiltinId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Gives it a [`Shortcut::Query`]. That of a constructor is only taken with at least one argument, and without `new`.
    pub const fn with_query(self, query: crate::ShortcutFn) -> Self {
        Self { shortcut: Some(Shortcut::Query(query)), ..self }
    }

    /// Gives a constructor a [`Shortcut::Construct`].
    pub const fn with_construct(self, construct: crate::shortcut::ShortcutFn) -> Self {
        Self { shortcut: Some(Shortcut::Construct(construct)), ..self }
    }

    /// The initial value of the `name` property.
    pub fn name(&self) -> String {
        let prefix = match self.role {
            NativeRole::Getter => "get ",
            NativeRole::Setter => "set ",
            NativeRole::Function | NativeRole::Constructor => "",
        };
        [prefix, last_part(self.path)].concat()
    }
}

/// The `floor` of `Math.floor`, or the `[Symbol.iterator]` of `Array.prototype[Symbol.iterator]`.
pub(crate) fn last_part(path: &str) -> &str {
    let start = if path.ends_with(']') { path.rfind('[') } else { path.rfind('.').map(|dot| dot + 1) };
    &path[start.unwrap_or(0)..]
}

/// What a built-in function was called with. The caller keeps all of it alive.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// The callee, `this`, then the arguments.
    argv: &'a [Value],
    new_target: Value,
}

impl<'a> Args<'a> {
    /// `argv` is the callee, `this`, then the arguments. `new_target` is undefined for a plain call.
    #[inline(always)]
    pub fn new(argv: &'a [Value], new_target: Value) -> Self {
        debug_assert!(argv.len() >= 2);
        Self { argv, new_target }
    }

    /// The function that is running.
    #[inline(always)]
    pub fn callee(self) -> Gc<Object> {
        self.argv[0].as_object().expect("a callee is an object")
    }

    /// The path of the running function, for messages. A shortcut has none, and its messages are never seen.
    #[inline(always)]
    pub fn path(self) -> &'static str {
        self.argv[0].downcast::<NativeFunction>().map_or("", |function| function.native.path)
    }

    /// The receiver, as it was passed.
    #[inline(always)]
    pub fn this(self) -> Value {
        self.argv[1]
    }

    /// The constructor that `new` was applied to, or `None` in a plain call.
    #[inline(always)]
    pub fn new_target(self) -> Option<Gc<Object>> {
        self.new_target.as_object()
    }

    /// An argument, or `undefined` if there are fewer.
    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        self.optional(index).unwrap_or(Value::UNDEFINED)
    }

    /// An argument, if it was passed.
    #[inline(always)]
    pub fn optional(self, index: usize) -> Option<Value> {
        self.argv.get(index + 2).copied()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.argv.len() - 2
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// All the arguments.
    #[inline(always)]
    pub fn all(self) -> &'a [Value] {
        self.rest(0)
    }

    /// The arguments from `start` on.
    #[inline(always)]
    pub fn rest(self, start: usize) -> &'a [Value] {
        self.argv.get(start + 2..).unwrap_or_default()
    }

    /// `this`, then the arguments: the layout of a call of `this` whose receiver is the first argument.
    #[inline(always)]
    pub fn with_this(self) -> &'a [Value] {
        &self.argv[1..]
    }

    /// A value that the running function captured: see [`Vm::new_native_closure`].
    #[inline]
    pub fn captured(self, index: usize) -> Value {
        self.native_callee().captured(index)
    }

    /// Replaces a value that the running function captured.
    pub fn set_captured(self, index: usize, value: Value) {
        self.native_callee().set_captured(index, value);
    }

    #[inline]
    fn native_callee(self) -> Gc<NativeFunction> {
        self.argv[0].downcast().expect("only built-in functions capture values")
    }
}
