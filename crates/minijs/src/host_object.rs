//! Objects that own Rust data.

use crate::function::CONSTRUCTOR;
use crate::{Call, Context, Error, Result, Value};
use minijs_heap::Gc;
use minijs_object::{self as js, Attributes, Intrinsic, Object, PropertyDescriptor, Vm, payload};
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

pub(crate) fn new(vm: &mut Vm, prototype: Gc<Object>, data: Rc<dyn Any>) -> Gc<Object> {
    vm.new_payload(prototype, HostData { data: Contained::new(data) }).object()
}

pub(crate) fn data<T: 'static>(value: js::Value) -> Option<Rc<T>> {
    Rc::clone(&value.payload::<HostData>()?.data).downcast().ok()
}

impl Context {
    /// An object that owns `data`, which is dropped once the object is collected. It inherits from `prototype`, or
    /// from `Object.prototype` if that is not an object.
    pub fn new_host_object<T: 'static>(&mut self, prototype: &Value, data: T) -> Result<Value> {
        let prototype = prototype.raw(self.vm())?;
        let data = Contained::new(Rc::new(data));
        self.make(|vm| {
            let prototype = prototype.as_object().unwrap_or_else(|| vm.intrinsic(Intrinsic::ObjectPrototype));
            Ok(new(vm, prototype, Rc::<T>::clone(&data)))
        })
    }

    /// A class whose instances own what `construct` returns. Define its methods on its `prototype`, or let
    /// [`Class`](crate::Class) do that.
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
        let body = move |context: &mut Context, call: &Call, prototype: &Value| {
            let data = construct(context, call)?;
            context.new_host_object(prototype, data)
        };
        self.new_constructor(name, 0, body).map(|(class, _)| class)
    }

    /// A constructor and its `prototype`. `construct` is given the prototype that the new object is to have.
    pub(crate) fn new_constructor(
        &mut self,
        name: &str,
        length: usize,
        construct: impl Fn(&mut Context, &Call, &Value) -> Result<Value> + 'static,
    ) -> Result<(Value, Value)> {
        let without_new = format!("Class constructor {name} cannot be invoked without 'new'");
        let body = move |context: &mut Context, call: &Call| {
            call.new_target.object(context).map_err(|_| Error::type_error(&without_new))?;
            let prototype = call.new_target.get(context, "prototype")?;
            construct(context, call, &prototype)
        };
        let class = self.new_host_function(&CONSTRUCTOR, name, length, Box::new(body))?;
        let prototype = self.new_object()?;
        prototype.define(self, "constructor", &class)?;
        let constructor = class.object(self)?;
        let descriptor = PropertyDescriptor::data(prototype.raw(self.vm())?, Attributes::NONE);
        self.run(|vm| constructor.define_or_throw(vm, vm.names.prototype, &descriptor))?;
        Ok((class, prototype))
    }
}

impl Value {
    /// The data of a host object that owns a `T`.
    pub fn host_data<T: 'static>(&self, context: &Context) -> Result<Rc<T>> {
        self.expect(context.vm(), std::any::type_name::<T>(), data)
    }
}

/// Takes a host object that owns a `T`.
impl<T: 'static> crate::FromJs for Rc<T> {
    fn from_js(context: &mut Context, value: &Value) -> Result<Self> {
        value.host_data(context)
    }
}
