//! Rust closures as JavaScript functions.

use crate::context::State;
use crate::convert::for_each_tuple;
use crate::host_object::Contained;
use crate::{Context, Error, Fallible, FromJs, IntoJs, Result, Value};
use minijs_object::{self as js, Args, Boxed, JsResult, Native, PropertyDescriptor, Vm, payload};
use smallvec::SmallVec;
use std::fmt::Display;
use std::rc::Rc;

/// What a host function was called with.
#[derive(Debug)]
pub struct Call {
    this: Value,
    arguments: SmallVec<[Value; 4]>,
    pub(crate) new_target: Value,
}

impl Call {
    /// The receiver.
    pub fn this(&self) -> &Value {
        &self.this
    }

    /// Converts one argument, which is `undefined` if there are fewer.
    #[inline]
    pub fn argument<T: FromJs>(&self, context: &mut Context, index: usize) -> Result<T> {
        self.arguments.get(index).map_or(&Value::UNDEFINED, |argument| argument).to_rust(context)
    }

    /// All the arguments.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// The same call with its receiver as one more argument, before the others.
    pub(crate) fn with_this_first(&self) -> Self {
        let arguments = [&self.this].into_iter().chain(&self.arguments).cloned().collect();
        Call { this: Value::UNDEFINED, arguments, new_target: Value::UNDEFINED }
    }
}

/// A closure of up to eight parameters that are [`FromJs`], which may follow a `&mut Context`. Its result is
/// [`IntoJs`].
pub trait HostFunction<Parameters>: 'static {
    /// How many arguments it takes.
    const LENGTH: usize;

    /// Converts the arguments, calls it, and converts the result.
    fn invoke(&self, context: &mut Context, call: &Call) -> Result<Value>;
}

macro_rules! host_function {
    ($($parameter:ident $index:tt),*) => {
        host_function!(@implement ($($parameter,)*); context; $($parameter $index),*);
        host_function!(
            @implement fn(&mut Context, ($($parameter,)*)); context, context: &mut Context; $($parameter $index),*
        );
    };
    (@implement $marker:ty; $context:ident $(, $lent:ident: $lent_type:ty)?; $($parameter:ident $index:tt),*) => {
        impl<Body, Output: IntoJs, $($parameter: FromJs),*> HostFunction<$marker> for Body
        where
            Body: Fn($($lent_type,)? $($parameter),*) -> Output + 'static,
        {
            const LENGTH: usize = <[usize]>::len(&[$($index),*]);

            #[inline]
            fn invoke(&self, $context: &mut Context, _call: &Call) -> Result<Value> {
                let _arguments = ($(_call.argument::<$parameter>($context, $index)?,)*);
                self($($lent,)? $(_arguments.$index),*).into_js($context)
            }
        }

        impl<Body, Output: IntoJs, Failure, $($parameter: FromJs),*> HostFunction<$marker> for Fallible<Body>
        where
            Body: Fn($($lent_type,)? $($parameter),*) -> Result<Output, Failure> + 'static,
            Failure: Display + 'static,
        {
            const LENGTH: usize = <[usize]>::len(&[$($index),*]);

            #[inline]
            fn invoke(&self, $context: &mut Context, _call: &Call) -> Result<Value> {
                let _arguments = ($(_call.argument::<$parameter>($context, $index)?,)*);
                (self.0)($($lent,)? $(_arguments.$index),*).map_err(Error::other).into_js($context)
            }
        }
    };
}
for_each_tuple!(host_function);

pub(crate) type Body = Box<dyn Fn(&mut Context, &Call) -> Result<Value>>;

/// Makes a value once there is a realm to make it in.
pub(crate) type Maker = Box<dyn FnOnce(&mut Context) -> Result<Value>>;

pub(crate) fn maker<P>(name: &str, body: impl HostFunction<P>) -> Maker {
    let name = name.to_owned();
    Box::new(move |context| context.new_function(&name, body))
}

/// What a host function captures.
struct HostClosure {
    body: Contained<Body>,
    state: Rc<State>,
}
payload!(HostClosure, "HostClosure", {});

pub(crate) static FUNCTION: Native = Native::function("", 0, enter);
pub(crate) static CONSTRUCTOR: Native = Native::constructor("", 0, enter);

fn enter(vm: &mut Vm, args: Args) -> JsResult<js::Value> {
    let closure = args.captured(0).boxed::<HostClosure>().expect("a host function captures its closure");
    let call = Call {
        this: Value::hold(vm, args.this()),
        arguments: args.all().iter().map(|&argument| Value::hold(vm, argument)).collect(),
        new_target: Value::hold(vm, args.new_target().into()),
    };
    closure.state.lend(vm, |context| (closure.body)(context, &call)?.raw(context.vm()))
}

impl Context {
    /// A function that converts its arguments, calls `body` and converts the result. If that is an `Err`, it is thrown.
    /// For other error types than this crate's, see [`fallible`](crate::fallible).
    ///
    /// ```
    /// use minijs::{Context, Engine, Value};
    ///
    /// let mut engine = Engine::new();
    /// let apply = |context: &mut Context, callback: Value, text: String| {
    ///     callback.call::<i32>(context, (text.parse::<i32>()?,))
    /// };
    /// let apply = engine.new_function("apply", apply)?;
    /// engine.set_global("apply", apply)?;
    /// assert_eq!(engine.eval::<i32>("apply(n => 2 * n, '21')")?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    ///
    /// A panic in `body` unwinds the script, which cannot catch it, and goes on from the call that started the script.
    /// The values that `body` captures stay alive for as long as the function does, and so a function that captures
    /// something that leads back to it lives as long as the engine.
    pub fn new_function<P, F: HostFunction<P>>(&mut self, name: &str, body: F) -> Result<Value> {
        self.new_host_function(&FUNCTION, name, F::LENGTH, Box::new(move |context, call| body.invoke(context, call)))
    }

    /// Like [`Context::new_function`], for a `body` that wants the receiver or all the arguments.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let twice = engine.new_variadic_function("twice", |context, call| {
    ///     let callback: minijs::Value = call.argument(context, 0)?;
    ///     let once: f64 = callback.call(context, (1,))?;
    ///     callback.call::<f64>(context, (once,))
    /// })?;
    /// engine.set_global("twice", twice)?;
    /// assert_eq!(engine.eval::<i32>("twice(x => x * 3)")?, 9);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn new_variadic_function<T: IntoJs>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Context, &Call) -> Result<T> + 'static,
    ) -> Result<Value> {
        self.new_host_function(&FUNCTION, name, 0, Box::new(move |context, call| body(context, call)?.into_js(context)))
    }

    pub(crate) fn new_host_function(
        &mut self,
        native: &'static Native,
        name: &str,
        length: usize,
        body: Body,
    ) -> Result<Value> {
        let closure = HostClosure { body: Contained::new(body), state: self.state().clone() };
        self.make(|vm| {
            let closure = Boxed::new(vm, closure);
            let function = vm.new_native_closure(native, &[closure.to_value()]);
            let name = vm.try_string(name)?;
            function.define_or_throw(
                vm,
                vm.names.length,
                &PropertyDescriptor::value(js::Value::int32(length as i32)),
            )?;
            function.define_or_throw(vm, vm.names.name, &PropertyDescriptor::value(name.into()))?;
            Ok(function)
        })
    }
}
