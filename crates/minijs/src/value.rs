//! The handle through which Rust holds a JavaScript value.

use crate::{Context, Error, FromJs, IntoJs, Result};
use minijs_heap::{Gc, Rooted};
use minijs_object::{self as js, Unpacked, Vm};
use minijs_web::InspectOptions;
use std::fmt;

/// The type of a value: what `typeof` says, with `null` on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// `undefined`.
    Undefined,
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A double.
    Number,
    /// An integer of any size.
    BigInt,
    /// A string.
    String,
    /// A symbol.
    Symbol,
    /// An object that cannot be called.
    Object,
    /// An object that can be called.
    Function,
}

#[derive(Clone)]
enum Held {
    Immediate(js::Value),
    /// The type is kept here because the engine may be gone when it is asked for.
    Cell(Rooted<js::Value>, Type),
}

/// A JavaScript value, which stays alive for as long as this handle or a clone of it does.
///
/// Reading it takes the engine that it belongs to. With any other, the result is a `TypeError`; so a handle may
/// outlive its engine, but is then of no use. It cannot go to another thread:
///
/// ```compile_fail,E0277
/// let mut engine = minijs::Engine::new();
/// let value: minijs::Value = engine.eval("({})").unwrap();
/// std::thread::spawn(move || drop(value));
/// ```
#[derive(Clone)]
pub struct Value(Held);

fn type_of(value: js::Value) -> Type {
    match value.unpack() {
        Unpacked::Undefined => Type::Undefined,
        Unpacked::Null => Type::Null,
        Unpacked::Boolean(_) => Type::Boolean,
        Unpacked::Number(_) => Type::Number,
        Unpacked::String(_) => Type::String,
        Unpacked::Symbol(_) => Type::Symbol,
        Unpacked::BigInt(_) => Type::BigInt,
        Unpacked::Object(object) if object.is_callable() => Type::Function,
        Unpacked::Object(_) => Type::Object,
    }
}

#[cold]
pub(crate) fn foreign_value() -> Error {
    Error::type_error("The value belongs to another engine")
}

#[cold]
pub(crate) fn mismatch(expected: &str, value: js::Value) -> Error {
    Error::type_error(format!("Expected {expected}, but got {}", value.describe_with_type()))
}

impl Value {
    /// `undefined`, in any engine.
    pub const UNDEFINED: Value = Value(Held::Immediate(js::Value::UNDEFINED));
    /// `null`, in any engine.
    pub const NULL: Value = Value(Held::Immediate(js::Value::NULL));

    #[inline]
    pub(crate) fn hold(vm: &Vm, value: js::Value) -> Self {
        Value(if value.is_cell() { Held::Cell(vm.root(value), type_of(value)) } else { Held::Immediate(value) })
    }

    #[inline]
    pub(crate) fn raw(&self, vm: &Vm) -> Result<js::Value> {
        match &self.0 {
            Held::Immediate(value) => Ok(*value),
            Held::Cell(root, _) if root.belongs_to(&vm.heap) => Ok(**root),
            Held::Cell(..) => Err(foreign_value()),
        }
    }

    /// What `narrow` makes of this value, or else the error that `expected` was expected.
    #[inline]
    pub(crate) fn expect<T>(&self, vm: &Vm, expected: &str, narrow: impl FnOnce(js::Value) -> Option<T>) -> Result<T> {
        let value = self.raw(vm)?;
        narrow(value).ok_or_else(|| mismatch(expected, value))
    }

    pub(crate) fn object(&self, context: &Context) -> Result<Gc<js::Object>> {
        self.expect(context.vm(), "an object", js::Value::as_object)
    }

    /// Its type.
    pub fn type_of(&self) -> Type {
        match self.0 {
            Held::Immediate(value) => type_of(value),
            Held::Cell(_, kind) => kind,
        }
    }

    /// Converts it to a Rust type, if it has the matching JavaScript type.
    pub fn to_rust<T: FromJs>(&self, context: &mut Context) -> Result<T> {
        T::from_js(context, self)
    }

    /// `String(value)`.
    pub fn coerce_to_string(&self, context: &mut Context) -> Result<String> {
        let value = self.raw(context.vm())?;
        context.run(|vm| value.as_symbol().map_or_else(|| value.to_rust_string(vm), |_| Ok(value.describe())))
    }

    /// `+value`.
    pub fn coerce_to_number(&self, context: &mut Context) -> Result<f64> {
        let value = self.raw(context.vm())?;
        context.run(|vm| value.to_number(vm))
    }

    /// `Object.is(self, other)`.
    pub fn same_value(&self, context: &mut Context, other: &Value) -> Result<bool> {
        let (value, other) = (self.raw(context.vm())?, other.raw(context.vm())?);
        context.run(|vm| Ok(value.same_value(vm, other)))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Held::Immediate(value) => formatter.write_str(&value.describe()),
            Held::Cell(_, kind) => kind.fmt(formatter),
        }
    }
}

impl Context {
    /// Converts a Rust value.
    pub fn new_value(&mut self, value: impl IntoJs) -> Result<Value> {
        value.into_js(self)
    }

    /// Shows a value as node's `util.inspect` does, with terminal colours if `colors` is set.
    pub fn inspect(&mut self, value: &Value, colors: bool) -> Result<String> {
        let value = value.raw(self.vm())?;
        self.run(|vm| minijs_web::inspect(vm, value, &InspectOptions { colors, ..InspectOptions::default() }))
    }
}
