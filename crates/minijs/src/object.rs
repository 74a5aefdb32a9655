//! Properties, calls and bytes.

use crate::{Context, Error, FromJs, IntoArguments, IntoJs, Result, Value};
use minijs_object::{self as js, ArrayBuffer, Attributes, DataView, PropertyDescriptor, TypedArray, Vm};
use smallvec::SmallVec;

impl Context {
    /// `{}`.
    pub fn new_object(&mut self) -> Result<Value> {
        self.make(|vm| Ok(vm.new_object()))
    }

    /// An `ArrayBuffer` with a copy of `bytes`.
    pub fn new_array_buffer(&mut self, bytes: &[u8]) -> Result<Value> {
        self.make(|vm| ArrayBuffer::from_bytes(vm, bytes))
    }

    /// A `Uint8Array` with a copy of `bytes`.
    pub fn new_uint8_array(&mut self, bytes: &[u8]) -> Result<Value> {
        self.make(|vm| TypedArray::from_bytes(vm, bytes))
    }
}

/// The values of `handles`, which keep them alive, after `leading`.
fn raw_values(vm: &Vm, leading: &[js::Value], handles: &[Value]) -> Result<SmallVec<[js::Value; 8]>> {
    if handles.len() > js::MAX_ARGUMENTS {
        return Err(Error::range_error("Too many arguments in function call"));
    }
    let mut values = SmallVec::from_slice(leading);
    for handle in handles {
        values.push(handle.raw(vm)?);
    }
    Ok(values)
}

impl Value {
    /// `self[key]`.
    pub fn get<T: FromJs>(&self, context: &mut Context, key: impl IntoJs) -> Result<T> {
        let key = key.into_js(context)?;
        let (target, key) = (self.raw(context.vm())?, key.raw(context.vm())?);
        context.make(|vm| key.to_property_key(vm).and_then(|key| target.get(vm, key)))?.to_rust(context)
    }

    /// `self[key] = value`, as strict code does it.
    pub fn set(&self, context: &mut Context, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        let (key, value) = (key.into_js(context)?, value.into_js(context)?);
        let (target, key, value) = (self.raw(context.vm())?, key.raw(context.vm())?, value.raw(context.vm())?);
        context.run(|vm| key.to_property_key(vm).and_then(|key| target.set(vm, key, value, true)))
    }

    /// Defines a property as built-in methods are: writable, configurable and not enumerable.
    pub fn define(&self, context: &mut Context, key: impl IntoJs, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(context)?;
        let descriptor = PropertyDescriptor::data(value.raw(context.vm())?, Attributes::HIDDEN);
        self.define_property(context, key, &descriptor)
    }

    /// Defines an accessor property that is configurable and not enumerable.
    pub fn define_accessor(
        &self,
        context: &mut Context,
        key: impl IntoJs,
        getter: Option<&Value>,
        setter: Option<&Value>,
    ) -> Result<()> {
        let function = |value: Option<&Value>| match value {
            Some(value) => value.expect(context.vm(), "a function", js::Value::as_callable).map(js::Value::from),
            None => Ok(js::Value::UNDEFINED),
        };
        let (get, set) = (Some(function(getter)?), Some(function(setter)?));
        let descriptor = PropertyDescriptor {
            get,
            set,
            enumerable: Some(false),
            configurable: Some(true),
            value: None,
            writable: None,
        };
        self.define_property(context, key, &descriptor)
    }

    fn define_property(&self, context: &mut Context, key: impl IntoJs, descriptor: &PropertyDescriptor) -> Result<()> {
        let key = key.into_js(context)?;
        let (object, key) = (self.object(context)?, key.raw(context.vm())?);
        context.run(|vm| key.to_property_key(vm).and_then(|key| object.define_or_throw(vm, key, descriptor)))
    }

    /// `Object.getOwnPropertyNames(self)`.
    pub fn own_keys(&self, context: &mut Context) -> Result<Vec<String>> {
        let value = self.raw(context.vm())?;
        context.run(|vm| {
            let keys = value.to_object(vm)?.own_keys(vm)?;
            Ok(keys.iter().filter(|key| !key.is_symbol()).map(|key| key.to_string()).collect())
        })
    }

    /// `Object.getPrototypeOf(self)`.
    pub fn prototype(&self, context: &mut Context) -> Result<Value> {
        let value = self.raw(context.vm())?;
        context.make(|vm| value.to_object(vm)?.get_prototype_of(vm))
    }

    /// `self(...arguments)`. The arguments are a tuple, or a `Vec`.
    pub fn call<T: FromJs>(&self, context: &mut Context, arguments: impl IntoArguments) -> Result<T> {
        self.call_on(context, &Value::UNDEFINED, arguments)
    }

    /// `self.call(this, ...arguments)`.
    pub fn call_on<T: FromJs>(&self, context: &mut Context, this: &Value, arguments: impl IntoArguments) -> Result<T> {
        let handles = arguments.into_arguments(context)?;
        let vm = context.vm();
        let argv = raw_values(vm, &[self.raw(vm)?, this.raw(vm)?], handles.as_ref())?;
        context.make(|vm| vm.call_argv(&argv))?.to_rust(context)
    }

    /// `self[key](...arguments)`.
    pub fn call_method<T: FromJs>(
        &self,
        context: &mut Context,
        key: impl IntoJs,
        arguments: impl IntoArguments,
    ) -> Result<T> {
        self.get::<Value>(context, key)?.call_on(context, self, arguments)
    }

    /// `new self(...arguments)`.
    pub fn construct(&self, context: &mut Context, arguments: impl IntoArguments) -> Result<Value> {
        let handles = arguments.into_arguments(context)?;
        let (constructor, values) = (self.raw(context.vm())?, raw_values(context.vm(), &[], handles.as_ref())?);
        context
            .make(|vm| constructor.require_constructor(vm).and_then(|constructor| vm.construct(constructor, &values)))
    }

    /// The bytes of a buffer, a typed array or a `DataView`, in place. Nothing can run while they are borrowed:
    ///
    /// ```compile_fail,E0499
    /// let mut engine = minijs::Engine::new();
    /// let buffer: minijs::Value = engine.eval("buffer = new ArrayBuffer(8)").unwrap();
    /// let bytes = buffer.bytes(&mut engine).unwrap();
    /// engine.eval::<()>("buffer.transfer()").unwrap();
    /// bytes[0] = 1;
    /// ```
    pub fn bytes<'a>(&'a self, context: &'a mut Context) -> Result<&'a mut [u8]> {
        let is_bytes =
            |value: &js::Value| value.is::<ArrayBuffer>() || value.is::<TypedArray>() || value.is::<DataView>();
        let value = self.expect(context.vm(), "a buffer or a view of one", |value| Some(value).filter(is_bytes))?;
        Ok(minijs_web::bytes_of(context.vm_mut(), value).unwrap_or_default())
    }

    /// Detaches an `ArrayBuffer`, so that it and its views become empty.
    pub fn detach(&self, context: &mut Context) -> Result<()> {
        let narrow = |value: js::Value| value.downcast::<ArrayBuffer>().filter(|buffer| !buffer.is_shared());
        let buffer = self.expect(context.vm(), "an ArrayBuffer", narrow)?;
        context.run(|vm| {
            if !buffer.is_detachable() {
                return Err(vm.type_error("The buffer of a WebAssembly.Memory cannot be detached"));
            }
            buffer.detach(vm);
            Ok(())
        })
    }
}
