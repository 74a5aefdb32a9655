//! Starting and importing ES modules. The files beside this one have the host's ways of providing them.

mod host;
mod loader;
mod native;

pub use self::host::{ModuleHost, ModuleRequest, ModuleSource};
pub use self::loader::ModuleLoader;
pub use self::native::NativeModule;

use crate::{Context, Error, ErrorKind, Result, Value};
use minijs_object as js;
use minijs_parser::ProgramKind;
use minijs_runtime::{ImportRequest, Module, Obstacle, Promise};

/// What a module's evaluation resolves to.
static NAMESPACE: js::Native = js::Native::function("", 0, |vm, args| {
    let module = args.captured(0).downcast::<Module>().expect("it captures a module");
    let promise = args.captured(1).downcast::<Promise>().expect("it captures a promise");
    let namespace = module.namespace(vm)?;
    // Resolving would call an export named `then`, as `import()` does.
    promise.fulfill(vm, namespace.into());
    Ok(js::Value::UNDEFINED)
});

fn request(specifier: &str, referrer: &str) -> ImportRequest {
    ImportRequest {
        specifier: specifier.to_owned(),
        attributes: Vec::new(),
        referrer: referrer.to_owned(),
        location: None,
        is_dynamic: true,
    }
}

fn refusal(specifier: &str, obstacle: Obstacle) -> Error {
    let (kind, reason) = match obstacle {
        Obstacle::Loading => (ErrorKind::ModuleAwaits, "its loader is asynchronous".to_owned()),
        Obstacle::Awaits(module) => (ErrorKind::ModuleAwaits, format!("{} has a top-level await", module.name())),
        Obstacle::Evaluating(module) => (ErrorKind::ModuleCycle, format!("{} is being evaluated", module.name())),
    };
    Error::of_kind(kind, &format!("Cannot import '{specifier}' synchronously: {reason}"))
}

impl Context {
    /// Starts a module, which others can import as `name`, and gives the promise of its namespace.
    ///
    /// ```
    /// let mut engine = minijs::Engine::new();
    /// let evaluation = engine.eval_module("main", "export const answer = await 42")?;
    /// let exports: minijs::Value = engine.resolve(&evaluation)?;
    /// assert_eq!(exports.get::<i32>(&mut engine, "answer")?, 42);
    /// # Ok::<(), minijs::Error>(())
    /// ```
    pub fn eval_module(&mut self, name: &str, source: impl Into<String>) -> Result<Value> {
        let top_level = self.parse(name, source.into(), ProgramKind::Module)?;
        self.start_module(top_level)
    }

    pub(crate) fn start_module(&mut self, top_level: std::sync::Arc<minijs_bytecode::FunctionInfo>) -> Result<Value> {
        self.make(|vm| {
            let module = Module::from_program(vm, top_level)?;
            module.register(vm);
            let evaluation = module.run(vm)?;
            let result = Promise::new(vm);
            let fulfill = vm.new_native_closure(&NAMESPACE, &[module.into(), result.into()]);
            let [_, reject] = result.resolving_functions(vm);
            evaluation.then(vm, fulfill.into(), reject, None);
            Ok(result)
        })
    }

    /// Does what `import(specifier)` would in the script or module named `referrer`: gives the promise of a namespace.
    pub fn import_module(&mut self, specifier: &str, referrer: &str) -> Result<Value> {
        self.make(|vm| Ok(request(specifier, referrer).import(vm)))
    }

    /// Imports and evaluates a module without running any job, and gives its namespace.
    ///
    /// If that would mean waiting, it runs none of the module's graph, and fails with [`ErrorKind::ModuleAwaits`] or
    /// [`ErrorKind::ModuleCycle`].
    pub fn import_module_sync(&mut self, specifier: &str, referrer: &str) -> Result<Value> {
        self.run(|vm| {
            Ok(match request(specifier, referrer).import_now(vm)? {
                Ok(namespace) => Ok(Value::hold(vm, namespace.into())),
                Err(obstacle) => Err(refusal(specifier, obstacle)),
            })
        })?
    }
}
