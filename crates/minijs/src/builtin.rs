//! Telling the built-in classes apart, whatever scripts have done to prototypes and tags.

use crate::{Context, Result, Value};
use minijs_heap::Gc;
use minijs_object::{self as js, ArrayBuffer, Closure, Kind, Object, TypedArray, Unpacked};
use minijs_runtime::{Coroutine, CoroutineKind};

impl Value {
    /// The built-in class of an object, by what it holds inside, which no script can change or imitate. A primitive
    /// has none.
    ///
    /// It is the name of a global constructor, such as `Array`, `Date`, `Map`, `Uint8Array`, `Proxy` or `Number`;
    /// `Error` for an error of any type; the `Symbol.toStringTag` of an object that has no such constructor, such as
    /// `Module`, `Generator`, `Map Iterator` or `AsyncFunction`; `Arguments`; or else `Function` or `Object`.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let [real, fake]: [minijs::Value; 2] = engine.eval("[new (class extends Map {}), Object.create(Map.prototype)]")?;
    /// assert_eq!((real.builtin_class(&engine)?, fake.builtin_class(&engine)?), (Some("Map"), Some("Object")));
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn builtin_class(&self, context: &Context) -> Result<Option<&'static str>> {
        Ok(self.raw(context.vm())?.as_object().map(class_of))
    }
}

pub(crate) fn class_of(object: Gc<Object>) -> &'static str {
    if let Some(class) = object.payload_class() {
        return class.name;
    }
    if let Some(array) = object.downcast::<TypedArray>() {
        return array.element_type().array_name();
    }
    if let Some(buffer) = object.downcast::<ArrayBuffer>() {
        return if buffer.is_shared() { "SharedArrayBuffer" } else { "ArrayBuffer" };
    }
    if let Some(coroutine) = object.downcast::<Coroutine>() {
        return if coroutine.kind() == CoroutineKind::Generator { "Generator" } else { "AsyncGenerator" };
    }
    if let Some(closure) = object.downcast::<Closure>() {
        let info = closure.template.info();
        return match (info.is_async(), info.is_generator()) {
            (false, false) => "Function",
            (false, true) => "GeneratorFunction",
            (true, false) => "AsyncFunction",
            (true, true) => "AsyncGeneratorFunction",
        };
    }
    match object.kind() {
        Kind::Array => "Array",
        Kind::Arguments | Kind::MappedArguments => "Arguments",
        Kind::Error => "Error",
        Kind::Promise => "Promise",
        Kind::DataView => "DataView",
        Kind::Namespace => "Module",
        Kind::Proxy => "Proxy",
        Kind::Wrapper | Kind::StringWrapper => wrapper_class(object.value().unwrapped()),
        _ if object.is_callable() => "Function",
        _ => "Object",
    }
}

fn wrapper_class(primitive: js::Value) -> &'static str {
    match primitive.unpack() {
        Unpacked::Boolean(_) => "Boolean",
        Unpacked::Number(_) => "Number",
        Unpacked::String(_) => "String",
        Unpacked::Symbol(_) => "Symbol",
        _ => "BigInt",
    }
}
