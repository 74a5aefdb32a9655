//! Error objects, and the common errors.

mod stack;

use minijs_heap::Gc;

pub use self::stack::CapturedStack;
use crate::{Attributes, Intrinsic, JsResult, JsString, Kind, Object, Shape, Throw, Value, Vm};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    AggregateError,
    EvalError,
    RangeError,
    ReferenceError,
    SuppressedError,
    SyntaxError,
    TypeError,
    UriError,
}

impl ErrorKind {
    pub const fn prototype(self) -> Intrinsic {
        match self {
            Self::Error => Intrinsic::ErrorPrototype,
            Self::AggregateError => Intrinsic::AggregateErrorPrototype,
            Self::EvalError => Intrinsic::EvalErrorPrototype,
            Self::RangeError => Intrinsic::RangeErrorPrototype,
            Self::ReferenceError => Intrinsic::ReferenceErrorPrototype,
            Self::SuppressedError => Intrinsic::SuppressedErrorPrototype,
            Self::SyntaxError => Intrinsic::SyntaxErrorPrototype,
            Self::TypeError => Intrinsic::TypeErrorPrototype,
            Self::UriError => Intrinsic::UriErrorPrototype,
        }
    }
}

impl Vm {
    /// An error object with a `stack`, which leaves out the frames from the innermost call of `hidden` inwards.
    pub fn new_error_object(&mut self, prototype: Gc<Object>, hidden: Option<Gc<Object>>) -> Gc<Object> {
        let (stack, accessor) = (self.new_captured_stack(hidden), self.stack_accessor());
        let shape = Shape::root(self, Some(prototype), Kind::Error, 4);
        let shape = shape.with_property(self, self.private_keys.stack, Attributes::DEFAULT);
        let shape = shape.with_property(self, self.names.stack, Attributes::ACCESSOR | Attributes::CONFIGURABLE);
        self.new_object_of_shape(shape, &[stack, accessor.into()])
    }

    /// An error of the running realm.
    pub fn new_error(&mut self, kind: ErrorKind, message: &str) -> Gc<Object> {
        self.new_error_of(kind.prototype(), message)
    }

    pub fn new_error_of(&mut self, prototype: Intrinsic, message: &str) -> Gc<Object> {
        let message = self.string(&message[..message.floor_char_boundary(JsString::MAX_LENGTH)]);
        let prototype = self.intrinsic(prototype);
        let error = self.new_error_object(prototype, None);
        error.add(self, self.names.message, message.into(), Attributes::HIDDEN);
        error
    }

    /// The SuppressedError for an `error` that was thrown while disposing of a resource, after `suppressed` was.
    pub fn new_suppressed_error(&mut self, error: Value, suppressed: Value) -> Value {
        let object = self.new_error(ErrorKind::SuppressedError, "An error was suppressed during disposal");
        object.add(self, self.names.error, error, Attributes::HIDDEN);
        object.add(self, self.names.suppressed, suppressed, Attributes::HIDDEN);
        object.into()
    }

    /// Throws a new error: `return Err(vm.throw_error(kind, message))`.
    #[cold]
    #[inline(never)]
    pub fn throw_error(&mut self, kind: ErrorKind, message: &str) -> Throw {
        let error = self.new_error(kind, message);
        self.throw(error.into())
    }

    #[cold]
    pub fn type_error(&mut self, message: impl AsRef<str>) -> Throw {
        self.throw_error(ErrorKind::TypeError, message.as_ref())
    }

    #[cold]
    pub fn range_error(&mut self, message: impl AsRef<str>) -> Throw {
        self.throw_error(ErrorKind::RangeError, message.as_ref())
    }

    #[cold]
    pub fn reference_error(&mut self, message: impl AsRef<str>) -> Throw {
        self.throw_error(ErrorKind::ReferenceError, message.as_ref())
    }

    #[cold]
    pub fn syntax_error(&mut self, message: impl AsRef<str>) -> Throw {
        self.throw_error(ErrorKind::SyntaxError, message.as_ref())
    }

    /// The TypeError for the method at `path` being called on the wrong kind of thing.
    #[cold]
    pub fn incompatible_receiver(&mut self, path: &str, receiver: Value) -> Throw {
        self.type_error(format!("Method {path} called on incompatible receiver {}", receiver.describe()))
    }
}

impl crate::Args<'_> {
    /// What a constructor of errors makes of its message, which is at this position, and of the options after that.
    pub fn new_error(
        self,
        vm: &mut Vm,
        prototype: Intrinsic,
        message: usize,
        has_options: bool,
    ) -> JsResult<Gc<Object>> {
        let new_target = self.new_target().unwrap_or(self.callee());
        let prototype = vm.prototype_from_constructor(new_target, prototype)?;
        let error = vm.new_error_object(prototype, Some(new_target));
        if let Some(message) = self.get(message).defined() {
            let message = message.to_js_string(vm)?;
            error.add(vm, vm.names.message, message.into(), Attributes::HIDDEN);
        }
        if let Some(options) = self.get(message + 1).as_object().filter(|_| has_options)
            && let Some(cause) = options.get_if_present(vm, vm.names.cause)?
        {
            error.add(vm, vm.names.cause, cause, Attributes::HIDDEN);
        }
        Ok(error)
    }

    /// `new.target`, or else the TypeError for calling this constructor without `new`.
    #[inline]
    pub fn require_new(self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        self.new_target().ok_or_else(|| vm.type_error(format!("Constructor {} requires 'new'", self.path())))
    }

    /// The prototype for what this constructor makes, or else the TypeError for calling it without `new`.
    #[inline]
    pub fn prototype_for_new(self, vm: &mut Vm, default: Intrinsic) -> JsResult<Gc<Object>> {
        let new_target = self.require_new(vm)?;
        // A built-in constructor's `prototype` cannot be changed.
        if new_target == self.callee() {
            Ok(vm.intrinsic(default))
        } else {
            vm.prototype_from_constructor(new_target, default)
        }
    }

    /// The receiver if it is an object that holds a `T`, or else the TypeError that names this method.
    #[inline(always)]
    pub fn this_payload<T: crate::Payload>(self, vm: &mut Vm) -> JsResult<Gc<crate::Instance<T>>> {
        self.this().payload().ok_or_else(|| self.incompatible_receiver(vm))
    }

    /// The TypeError for this method of a primitive's prototype being called on something else.
    #[cold]
    pub fn wrong_receiver(self, vm: &mut Vm, class: &str) -> Throw {
        vm.type_error(format!("{} requires that 'this' be a {class}", self.path()))
    }

    /// The TypeError for this method being called on the wrong kind of thing.
    // Passing `self` on would have every call copy it first, with a wide load that stalls on the caller's stores.
    #[inline(always)]
    pub fn incompatible_receiver(self, vm: &mut Vm) -> Throw {
        vm.incompatible_receiver(self.path(), self.this())
    }
}
