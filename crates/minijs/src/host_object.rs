//! Objects that own Rust data.

use crate::function::CONSTRUCTOR;
use crate::{Call, Context, Error, Result, Value};
use minijs_object::{self as js, Attributes, Intrinsic, PropertyDescriptor, payload};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

/// The host's data inside the heap. The collector drops it, and must not be unwound, so a panic there goes no further.
pub(crate) struct Contained<T>(Option<T>);

impl<T> Contained<T> {
    pub fn new(data: T) -> Self {
        Contained(Some(data))
    }
}

impl<T> std::ops::Deref for Contained<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only dropping takes the data")
    }
}

impl<T> Drop for Contained<T> {
    fn drop(&mut self) {
        // The panic hook has reported it already.
        let _ = catch_unwind(AssertUnwindSafe(|| self.0 = None));
    }
}

struct HostData {
    data: Contained<Rc<dyn Any>>,
}
payload!(HostData, "Object", {});

impl Context {
    /// An object that owns `data`, which is dropped once the object is collected. It inherits from `prototype`, or
    /// from `Object.prototype` if that is not an object.
    pub fn new_host_object<T: 'static>(&mut self, prototype: &Value, data: T) -> Result<Value> {
        let (prototype, data) = (prototype.raw(self.vm())?, HostData { data: Contained::new(Rc::new(data)) });
        self.make(|vm| {
            let prototype = prototype.as_object().unwrap_or_else(|| vm.intrinsic(Intrinsic::ObjectPrototype));
            Ok(vm.new_payload(prototype, data).object())
        })
    }

    /// A class whose instances own what `construct` returns. Define its methods on its `prototype`.
    ///
    /// ```
    /// use std::cell::Cell;
    ///
    /// struct Counter(Cell<u32>);
    ///
    /// let mut engine = minijs::Engine::new();
    /// let class = engine.new_class("Counter", |context, call| Ok(Counter(Cell::new(call.argument(context, 0)?))))?;
    /// let next = engine.new_variadic_function("next", |context, call| {
    ///     let counter = call.this().host_data::<Counter>(context)?;
    ///     Ok(counter.0.replace(counter.0.get() + 1))
    /// })?;
    /// class.get::<minijs::Value>(&mut engine, "prototype")?.define(&mut engine, "next", next)?;
    /// engine.set_global("Counter", class)?;
    /// assert_eq!(engine.eval::<u32>("const counter = new Counter(5); counter.next(); counter.next()")?, 6);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn new_class<T: 'static>(
        &mut self,
        name: &str,
        construct: impl Fn(&mut Context, &Call) -> Result<T> + 'static,
    ) -> Result<Value> {
        let without_new = format!("Class constructor {name} cannot be invoked without 'new'");
        let body = move |context: &mut Context, call: &Call| {
            call.new_target.object(context).map_err(|_| Error::type_error(&without_new))?;
            let prototype = call.new_target.get(context, "prototype")?;
            let data = construct(context, call)?;
            context.new_host_object(&prototype, data)
        };
        let (class, prototype) = (self.new_host_function(&CONSTRUCTOR, name, 0, Box::new(body))?, self.new_object()?);
        prototype.define(self, "constructor", &class)?;
        let (constructor, descriptor) =
            (class.object(self)?, PropertyDescriptor::data(prototype.raw(self.vm())?, Attributes::NONE));
        self.run(|vm| constructor.define_or_throw(vm, vm.names.prototype, &descriptor)).map(|()| class)
    }
}

impl Value {
    /// The data of a host object that owns a `T`.
    pub fn host_data<T: 'static>(&self, context: &Context) -> Result<Rc<T>> {
        let narrow = |value: js::Value| Rc::clone(&value.payload::<HostData>()?.data).downcast().ok();
        self.expect(context.vm(), std::any::type_name::<T>(), narrow)
    }
}

/// Takes a host object that owns a `T`.
impl<T: 'static> crate::FromJs for Rc<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        value.host_data(context)
    }
}
