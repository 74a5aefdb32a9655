//! Rust types as JavaScript classes.

mod instance;
mod method;
mod traced;

pub use self::instance::{HostClass, Instance};
pub use self::method::HostMethod;
pub(crate) use self::traced::TracedValues;
pub use self::traced::{Traced, Tracer};

use crate::function::{Body, FUNCTION, Maker};
use crate::{AsyncHostFunction, Call, Context, Error, HostFunction, IntoJs, Result, Value};
use std::marker::PhantomData;
use std::rc::Rc;

/// A function that is yet to be made.
struct Function {
    length: usize,
    body: Body,
}

impl Function {
    fn of_method<T, P, F: HostMethod<T, P, Output: IntoJs>>(method: F) -> Self {
        let body = move |context: &mut Context, call: &Call| method.invoke(context, call)?.into_js(context);
        Function { length: F::LENGTH, body: Box::new(body) }
    }

    fn make(self, context: &mut Context, name: &str) -> Result<Value> {
        context.new_host_function(&FUNCTION, name, self.length, self.body)
    }
}

#[derive(Default)]
struct Accessor {
    getter: Option<Function>,
    setter: Option<Function>,
}

/// Describes the class whose instances own a `T`. Converting it, as [`Context::set_global`] does, gives the
/// constructor; from then on, a `T` that is converted in that realm becomes an instance. Scripts can extend the class.
///
/// ```
/// use minijs::{Class, Engine, HostClass};
///
/// struct Counter { count: u32 }
///
/// impl HostClass for Counter {}
///
/// let class = Class::<Counter>::new("Counter")
///     .constructor(|count: u32| Counter { count })
///     .method("add", |this: &mut Counter, step: u32| this.count += step)
///     .method("doubled", |this: &Counter| Counter { count: 2 * this.count })
///     .getter("count", |this: &Counter| this.count)
///     .setter("count", |this: &mut Counter, count: u32| this.count = count)
///     .static_function("zero", || Counter { count: 0 })
///     .static_value("MAX", u32::MAX);
///
/// let mut engine = Engine::new();
/// engine.set_global("Counter", class)?;
/// assert_eq!(engine.eval::<u32>("const counter = new Counter(20); counter.add(1); counter.doubled().count")?, 42);
/// # Ok::<(), minijs::Error>(())
/// ```
#[must_use]
pub struct Class<T> {
    name: String,
    constructor: Option<Function>,
    methods: Vec<(String, Function)>,
    accessors: Vec<(String, Accessor)>,
    statics: Vec<(String, Maker)>,
    data: PhantomData<fn(T)>,
}

impl<T: HostClass> Class<T> {
    /// A class with no members, which scripts cannot construct.
    pub fn new(name: &str) -> Self {
        Class {
            name: name.to_owned(),
            constructor: None,
            methods: Vec::new(),
            accessors: Vec::new(),
            statics: Vec::new(),
            data: PhantomData,
        }
    }

    /// Lets scripts use `new`. `body` is like that of [`Context::new_function`], and gives a `T` or a `Result` of one.
    pub fn constructor<P, F: HostFunction<P>>(mut self, body: F) -> Self {
        let body = Box::new(move |context: &mut Context, call: &Call| body.invoke(context, call));
        self.constructor = Some(Function { length: F::LENGTH, body });
        self
    }

    /// Adds a method. The instance is borrowed while `body` runs, and a call that conflicts with that, as a callback
    /// might make, throws a `TypeError`.
    pub fn method<P>(mut self, name: &str, body: impl HostMethod<T, P, Output: IntoJs>) -> Self {
        self.methods.push((name.to_owned(), Function::of_method(body)));
        self
    }

    /// Adds a method that returns a promise. `body` is like that of [`Context::new_async_function`], and its first
    /// argument is the receiver, which it takes as an [`Instance<T>`].
    pub fn async_method<P, F: AsyncHostFunction<P, Output: IntoJs>>(mut self, name: &str, body: F) -> Self {
        let function = Rc::new(body);
        let body =
            Box::new(move |context: &mut Context, call: &Call| context.start(&function, &call.with_this_first()));
        self.methods.push((name.to_owned(), Function { length: F::LENGTH.saturating_sub(1), body }));
        self
    }

    /// Adds a property that is read by calling `body`, which is like a method's.
    pub fn getter<P>(mut self, name: &str, body: impl HostMethod<T, P, Output: IntoJs>) -> Self {
        self.accessor(name).getter = Some(Function::of_method(body));
        self
    }

    /// Adds a property that is written by calling `body`, which is like a method's.
    pub fn setter<P>(mut self, name: &str, body: impl HostMethod<T, P, Output: IntoJs>) -> Self {
        self.accessor(name).setter = Some(Function::of_method(body));
        self
    }

    /// Adds a function to the constructor, as [`Context::new_function`] makes it.
    pub fn static_function<P>(mut self, name: &str, body: impl HostFunction<P>) -> Self {
        self.statics.push((name.to_owned(), crate::function::maker(name, body)));
        self
    }

    /// Adds a property to the constructor.
    pub fn static_value(mut self, name: &str, value: impl IntoJs + 'static) -> Self {
        self.statics.push((name.to_owned(), Box::new(|context| value.into_js(context))));
        self
    }

    fn accessor(&mut self, name: &str) -> &mut Accessor {
        let index = self.accessors.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.accessors.push((name.to_owned(), Accessor::default()));
            self.accessors.len() - 1
        });
        &mut self.accessors[index].1
    }
}

/// Makes the instance that `new` gives, with the prototype that a subclass asks for.
fn construct<T: HostClass>(context: &mut Context, call: &Call, prototype: &Value, body: &Body) -> Result<Value> {
    let instance = body(context, call)?.to_rust::<Instance<T>>(context)?.into_js(context)?;
    let object = instance.object(context)?;
    if let Some(prototype) = prototype.raw(context.vm())?.as_object()
        && object.prototype() != Some(prototype)
    {
        context.run(|vm| object.set_prototype_of(vm, Some(prototype)))?;
    }
    Ok(instance)
}

impl<T: HostClass> IntoJs for Class<T> {
    fn into_js(self, context: &mut Context) -> Result<Value> {
        let length = self.constructor.as_ref().map_or(0, |constructor| constructor.length);
        let refusal = format!("{} cannot be constructed by a script", self.name);
        let (class, prototype) = context.new_constructor(&self.name, length, move |context, call, prototype| {
            let constructor = self.constructor.as_ref().ok_or_else(|| Error::type_error(&refusal))?;
            construct::<T>(context, call, prototype, &constructor.body)
        })?;
        instance::set_prototype::<T>(context, &prototype)?;
        for (name, method) in self.methods {
            let method = method.make(context, &name)?;
            prototype.define(context, name, method)?;
        }
        for (name, accessor) in self.accessors {
            let getter = accessor.getter.map(|getter| getter.make(context, &format!("get {name}"))).transpose()?;
            let setter = accessor.setter.map(|setter| setter.make(context, &format!("set {name}"))).transpose()?;
            prototype.define_accessor(context, name, getter.as_ref(), setter.as_ref())?;
        }
        for (name, make) in self.statics {
            let value = make(context)?;
            class.define(context, name, value)?;
        }
        Ok(class)
    }
}

impl<T> std::fmt::Debug for Class<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Class").field(&self.name).finish()
    }
}
