//! Error objects, and the stack that each one captures when it is made.
//!
//! Capturing copies a few words for each frame. The text of `stack` is made when that is first read.

use std::fmt;

use minijs_bytecode::Pc;
use minijs_heap::{Field, Gc, trace_fields};
use minijs_parser::{LineColumn, ProgramKind};

use crate::{
    Activation, Attributes, Intrinsic, JsResult, JsString, Kind, Object, Property, PropertyDescriptor, Shape, Template,
    Throw, Value, ValueArray, Vm, payload,
};

/// `Error.stackTraceLimit` is taken to be at most this.
const MAX_CAPTURED_FRAMES: usize = 10_000;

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

/// One frame of a captured stack.
#[derive(Clone, Copy)]
pub struct CapturedFrame {
    /// What was running and where, unless the function is built in.
    pub place: Option<(Gc<Template>, Pc)>,
    pub callee: Option<Gc<Object>>,
    pub receiver: Value,
    pub is_constructor: bool,
}

impl minijs_heap::Trace for CapturedFrame {
    fn trace(&self, tracer: &mut minijs_heap::Tracer) {
        self.to_values().trace(tracer);
    }
}

impl CapturedFrame {
    const WORDS: usize = 4;

    fn to_values(self) -> [Value; Self::WORDS] {
        let (template, pc) = self.place.map_or((Value::NULL, 0), |(template, pc)| (template.into(), pc));
        [template, Value::int32((pc << 1 | u32::from(self.is_constructor)) as i32), self.callee.into(), self.receiver]
    }

    fn from_values([template, packed, callee, receiver]: [Value; Self::WORDS]) -> Self {
        let packed = packed.as_int32().unwrap_or(0) as u32;
        let place = template.downcast().map(|template| (template, packed >> 1));
        Self { place, callee: callee.as_object(), receiver, is_constructor: packed & 1 != 0 }
    }

    pub fn line_column(&self) -> Option<LineColumn> {
        self.place.map(|(template, pc)| template.info().line_column_at(pc))
    }

    pub fn function_name(&self) -> Option<String> {
        let name = match self.place {
            Some((template, _)) => template.info().debug_name().to_string(),
            None => self.callee?.declared_name()?,
        };
        (!name.is_empty()).then_some(name)
    }

    pub fn is_eval(&self) -> bool {
        self.place.is_some_and(|(template, _)| template.info().program().kind == ProgramKind::Eval)
    }
}

/// A line of a trace, without its `at`. It says nothing of the receiver, which an inlined call does not keep, so that
/// it is the same in every tier.
impl fmt::Display for CapturedFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_constructor { "new " } else { "" };
        let (Some((template, _)), Some(LineColumn { line, column })) = (self.place, self.line_column()) else {
            let path = self.callee.and_then(|callee| callee.native()).map_or("", |native| native.path);
            return write!(f, "{prefix}{} (<anonymous>)", path.replace(".prototype", ""));
        };
        let place = format!("{}:{line}:{column}", template.info().source().name());
        match self.function_name() {
            Some(name) => write!(f, "{prefix}{name} ({place})"),
            None if self.is_constructor => write!(f, "new <anonymous> ({place})"),
            None => f.write_str(&place),
        }
    }
}

/// What an object with a `stack` keeps under its private key.
pub struct CapturedStack {
    frames: Gc<ValueArray>,
    /// The value of `stack`, or the hole until that is first read or written.
    pub formatted: Field<Value>,
}

payload!(CapturedStack, "CapturedStack");
trace_fields!(CapturedStack { frames, formatted });

impl CapturedStack {
    /// Innermost first.
    pub fn frames(&self) -> impl Iterator<Item = CapturedFrame> + '_ {
        let (frames, _) = self.frames.fields().as_chunks();
        frames.iter().map(|fields| CapturedFrame::from_values(fields.each_ref().map(Field::get)))
    }
}

/// Whether traces show an activation. They leave out bound functions, proxies and the built-in ways to forward a call.
fn is_shown(activation: &Activation) -> bool {
    const FORWARDERS: [&str; 5] =
        ["", "Function.prototype.call", "Function.prototype.apply", "Reflect.apply", "Reflect.construct"];
    let native = activation.callee.and_then(|callee| callee.native());
    activation.place.is_some() || native.is_some_and(|native| !FORWARDERS.contains(&native.path))
}

fn runs(activation: &Activation, function: Gc<Object>) -> bool {
    let template = function.downcast::<crate::Closure>().map(|closure| closure.template);
    activation
        .callee
        .map_or_else(|| activation.place.map(|(template, _)| template) == template, |callee| callee == function)
}

impl Vm {
    /// The running stack, less the frames from the innermost call of `hidden` inwards. `None` if
    /// `Error.stackTraceLimit` is not a number.
    fn capture_frames(&mut self, hidden: Option<Gc<Object>>) -> Option<Gc<ValueArray>> {
        let limit = self.intrinsic(Intrinsic::Error).peek(self, self.names.stack_trace_limit)?.as_number()? as usize;
        // `new.target` need not be running, and then only the constructor that is making the error is left out.
        let skipped =
            hidden.map_or(0, |hidden| self.activations().position(|call| runs(&call, hidden)).unwrap_or(0) + 1);
        let mut activations = self.activations().skip(skipped).peekable();
        let mut values = Vec::new();
        while values.len() < limit.min(MAX_CAPTURED_FRAMES) * CapturedFrame::WORDS
            && let Some(activation) = activations.next()
        {
            if is_shown(&activation) {
                let Activation { place, callee, receiver, .. } = activation;
                let is_constructor = activations.peek().is_some_and(Activation::is_constructing);
                values.extend(
                    CapturedFrame { place, callee, receiver: receiver.unwrap_or_default(), is_constructor }.to_values(),
                );
            }
        }
        drop(activations);
        // The frames are still running, so they keep these alive.
        Some(ValueArray::new(self, &values))
    }

    fn new_captured_stack(&mut self, hidden: Option<Gc<Object>>) -> Value {
        let (frames, formatted) = match self.capture_frames(hidden) {
            Some(frames) => (frames, Value::HOLE),
            None => (ValueArray::new(self, &[]), Value::UNDEFINED),
        };
        crate::Boxed::new(self, CapturedStack { frames, formatted: Field::new(formatted) }).to_value()
    }

    /// `Error.captureStackTrace`: gives `object` a `stack` that starts at the caller of `hidden`.
    pub fn capture_stack_trace(&mut self, object: Gc<Object>, hidden: Gc<Object>) -> JsResult<()> {
        let stack = self.new_captured_stack(Some(hidden));
        let property = Property::accessor(self.stack_accessor(), Attributes::CONFIGURABLE);
        object.define_or_throw(self, self.names.stack, &PropertyDescriptor::from(property))?;
        object.set_private(self, self.private_keys.stack, stack);
        Ok(())
    }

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
        let message = self.string(&message[..message.floor_char_boundary(JsString::MAX_LENGTH)]);
        let prototype = self.intrinsic(kind.prototype());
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

    /// The path of the running function, for messages.
    pub fn path(self) -> &'static str {
        self.callee().native().map_or("", |native| native.path)
    }

    /// The TypeError for this method being called on the wrong kind of thing.
    #[cold]
    pub fn incompatible_receiver(self, vm: &mut Vm) -> Throw {
        vm.incompatible_receiver(self.path(), self.this())
    }
}

impl Object {
    /// The stack that was captured for this object itself.
    pub fn captured_stack(&self, vm: &mut Vm) -> Option<Gc<crate::Boxed<CapturedStack>>> {
        self.get_private(vm, vm.private_keys.stack)?.value.boxed()
    }
}
