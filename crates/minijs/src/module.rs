//! ES modules, and the host's way of finding them.

use crate::context::State;
use crate::{Context, Result, Value};
use minijs_object::{self as js};
use minijs_parser::ProgramKind;
use minijs_runtime::Module;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

/// Finds the modules that scripts import. Without one, every import fails.
pub trait ModuleLoader {
    /// The name of the module that `specifier` means in the script or module named `referrer`. A realm has one module
    /// for each name. By default, the specifier is the name.
    fn resolve(&self, specifier: &str, _referrer: &str) -> Result<String> {
        Ok(specifier.to_owned())
    }

    /// The text of a module: JavaScript, or JSON if the import says `with { type: "json" }`.
    fn load(&self, name: &str) -> Result<String>;

    /// A module's `import.meta.url`. By default, its name.
    fn url(&self, name: &str) -> String {
        name.to_owned()
    }
}

struct Loader<L> {
    host: L,
    state: Rc<State>,
    engine: js::InterruptHandle,
}

impl<L> Loader<L> {
    /// Like a host function's, the loader's panic ends the script and goes on from the call that started it.
    fn ask(&self, question: impl FnOnce(&L) -> Result<String>) -> Result<String, String> {
        match catch_unwind(AssertUnwindSafe(|| question(&self.host))) {
            Ok(answer) => answer.map_err(|error| error.message().to_owned()),
            Err(panic) => {
                self.state.panic.set(Some(panic));
                self.engine.request_termination();
                Err("The module loader panicked".to_owned())
            }
        }
    }
}

impl<L: ModuleLoader> minijs_runtime::ModuleLoader for Loader<L> {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String> {
        self.ask(|host| host.resolve(specifier, referrer))
    }

    fn load(&self, name: &str) -> Result<String, String> {
        self.ask(|host| host.load(name))
    }

    fn meta(&self, name: &str) -> Vec<(&'static str, String)> {
        self.ask(|host| Ok(host.url(name))).into_iter().map(|url| ("url", url)).collect()
    }
}

/// What a module's evaluation resolves to.
static NAMESPACE: js::Native = js::Native::function("", 0, |vm, args| {
    let module = args.captured(0).downcast::<Module>().expect("it captures a module");
    let namespace = module.namespace(vm)?;
    // Resolving would call an export named `then`, as `import()` does.
    args.captured(1)
        .downcast::<minijs_runtime::Promise>()
        .expect("it captures a promise")
        .fulfill(vm, namespace.into());
    Ok(js::Value::UNDEFINED)
});

impl Context {
    /// Sets how `import` finds modules, in all realms.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader + 'static) {
        let loader = Loader { host: loader, state: self.state().clone(), engine: self.vm().interrupt_handle().clone() };
        minijs_runtime::State::of_mut(self.vm_mut()).module_loader = Some(Rc::new(loader));
    }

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
        let program = self.parse(name, source.into(), ProgramKind::Module)?;
        self.make(|vm| {
            let module = Module::from_program(vm, program)?;
            let (evaluation, result) = (module.run(vm)?, minijs_runtime::Promise::new(vm));
            let fulfill = vm.new_native_closure(&NAMESPACE, &[module.into(), result.into()]);
            let [_, reject] = result.resolving_functions(vm);
            evaluation.then(vm, fulfill.into(), reject, None);
            Ok(result)
        })
    }
}
