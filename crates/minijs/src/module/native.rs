//! Modules that are made of Rust values.

use crate::context::State;
use crate::function::Maker;
use crate::{AsyncHostFunction, Context, HostFunction, IntoJs, Result, Value};
use minijs_heap::Gc;
use minijs_object::{JsResult, Vm};
use minijs_runtime::Module;
use std::cell::Cell;
use std::rc::Rc;

/// A module whose exports come from Rust. They are made when it is first imported, so until then it costs next to
/// nothing. Give it to [`Context::define_module`], or return it from a [`ModuleHost`](crate::ModuleHost).
///
/// ```
/// use minijs::{Engine, NativeModule, Value};
///
/// let mut engine = Engine::new();
/// let geometry = NativeModule::new().value("unit", "cm").function("hypot", f64::hypot);
/// engine.define_module("geometry", geometry)?;
///
/// let main = engine.eval_module("main", "import { hypot, unit } from 'geometry'; export default hypot(3, 4) + unit")?;
/// assert_eq!(engine.resolve::<Value>(&main)?.get::<String>(&mut engine, "default")?, "5cm");
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct NativeModule {
    /// Some exports, and how to make the object that has them as properties.
    object: Option<(Vec<String>, Maker)>,
    exports: Vec<(String, Maker)>,
}

impl NativeModule {
    /// A module with no exports yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A module that exports the properties with these names of the object that `make` gives. That is called in the
    /// module's turn among the modules of a graph, as a module's body is, and the properties are read once.
    pub fn from_object(
        names: impl IntoIterator<Item: Into<String>>,
        make: impl FnOnce(&mut Context) -> Result<Value> + 'static,
    ) -> Self {
        Self { object: Some((names.into_iter().map(Into::into).collect(), Box::new(make))), exports: Vec::new() }
    }

    /// Exports a value, which may be a [`Class`](crate::Class). The default export is named `default`.
    pub fn value(self, name: &str, value: impl IntoJs + 'static) -> Self {
        self.export(name, Box::new(|context| value.into_js(context)))
    }

    /// Exports a function, as [`Context::new_function`] makes it.
    pub fn function<P>(self, name: &str, body: impl HostFunction<P>) -> Self {
        self.export(name, crate::function::maker(name, body))
    }

    /// Exports a function, as [`Context::new_async_function`] makes it.
    pub fn async_function<P>(self, name: &str, body: impl AsyncHostFunction<P, Output: IntoJs>) -> Self {
        let own_name = name.to_owned();
        self.export(name, Box::new(move |context| context.new_async_function(&own_name, body)))
    }

    fn export(mut self, name: &str, make: Maker) -> Self {
        self.exports.push((name.to_owned(), make));
        self
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.object.iter().flat_map(|(names, _)| names).chain(self.exports.iter().map(|(name, _)| name))
    }

    /// An object with a property for each export.
    fn evaluate(self, context: &mut Context) -> Result<Value> {
        let values = context.make(|vm| Ok(vm.new_object_with_prototype(None)))?;
        if let Some((names, make)) = self.object {
            let object = make(context)?;
            for name in names {
                let value: Value = object.get(context, name.as_str())?;
                values.set(context, name, value)?;
            }
        }
        for (name, make) in self.exports {
            let value = make(context)?;
            values.set(context, name, value)?;
        }
        Ok(values)
    }

    pub(super) fn instantiate(self, vm: &mut Vm, state: &Rc<State>, name: &str) -> JsResult<Gc<Module>> {
        let names: Vec<String> = self.names().cloned().collect();
        let module = Cell::new(self);
        let evaluate = move |context: &mut Context| module.take().evaluate(context);
        let function = state.lend(vm, |context| context.new_function("", evaluate)?.object(context))?;
        Ok(Module::synthetic(vm, name, &names, function))
    }
}

impl std::fmt::Debug for NativeModule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("NativeModule").field(&self.names().collect::<Vec<_>>()).finish()
    }
}

impl Context {
    /// Lets the current realm import `module` as `name`. No loader is needed for that, and none is asked.
    pub fn define_module(&mut self, name: &str, module: NativeModule) -> Result<()> {
        let state = self.state().clone();
        self.run(|vm| module.instantiate(vm, &state, name).map(|module| module.define(vm)))
    }
}
