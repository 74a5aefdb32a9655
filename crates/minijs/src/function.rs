//! Rust closures as JavaScript functions.

use crate::context::{Parts, State};
use crate::convert::for_each_tuple;
use crate::host_object::Contained;
use crate::{Context, FromJs, IntoJs, Result, Value};
use minijs_object::{self as js, Args, Boxed, JsResult, Native, PropertyDescriptor, Vm, payload};
use smallvec::SmallVec;
use std::ptr::NonNull;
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
}

/// A closure of up to eight parameters that are [`FromJs`], whose result is [`IntoJs`].
pub trait HostFunction<Parameters>: 'static {
    /// How many parameters it has.
    const LENGTH: usize;

    /// Converts the arguments, calls it, and converts the result.
    fn invoke(&self, context: &mut Context, call: &Call) -> Result<Value>;
}

macro_rules! host_function {
    ($($parameter:ident $index:tt),*) => {
        impl<Body, Output: IntoJs, $($parameter: FromJs),*> HostFunction<($($parameter,)*)> for Body
        where
            Body: Fn($($parameter),*) -> Output + 'static,
        {
            const LENGTH: usize = <[usize]>::len(&[$($index),*]);

            #[inline]
            fn invoke(&self, context: &mut Context, _call: &Call) -> Result<Value> {
                self($(_call.argument::<$parameter>(context, $index)?),*).into_js(context)
            }
        }
    };
}
for_each_tuple!(host_function);

pub(crate) type Body = Box<dyn Fn(&mut Context, &Call) -> Result<Value>>;

/// What a host function captures.
struct HostClosure {
    body: Contained<Body>,
    state: Rc<State>,
}
payload!(HostClosure, "HostClosure", {});

static FUNCTION: Native = Native::function("", 0, enter);
pub(crate) static CONSTRUCTOR: Native = Native::constructor("", 0, enter);

fn enter(vm: &mut Vm, args: Args) -> JsResult<js::Value> {
    let closure = args.captured(0).boxed::<HostClosure>().expect("a host function captures its closure");
    let call = Call {
        this: Value::hold(vm, args.this()),
        arguments: args.all().iter().map(|&argument| Value::hold(vm, argument)).collect(),
        new_target: Value::hold(vm, args.new_target().into()),
    };
    closure.state.call_host(vm, |vm| {
        let mut parts = Parts { vm: NonNull::from(vm), state: closure.state.clone() };
        let context = parts.context_mut();
        (closure.body)(context, &call)?.raw(context.vm())
    })
}

impl Context {
    /// A function that converts its arguments, calls `body` and converts the result. If that is an `Err`, it is thrown.
    ///
    /// A panic in `body` unwinds the script, which cannot catch it, and goes on from the call that started the script.
    /// The values that `body` captures stay alive for as long as the function does, and so a function that captures
    /// something that leads back to it lives as long as the engine.
    pub fn new_function<P, F: HostFunction<P>>(&mut self, name: &str, body: F) -> Result<Value> {
        self.new_host_function(&FUNCTION, name, F::LENGTH, Box::new(move |context, call| body.invoke(context, call)))
    }

    /// Like [`Context::new_function`], for a `body` that wants the engine, the receiver or all the arguments.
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
