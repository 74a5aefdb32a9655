//! The simple way to provide modules: from a name to text.

use crate::context::State;
use crate::{Context, Result};
use minijs_heap::Gc;
use minijs_object::{Attributes, ErrorKind, JsResult, Object, Vm};
use minijs_runtime::{Fetched, ImportRequest};
use std::rc::Rc;

/// Finds the text of the modules that scripts import. [`ModuleHost`](crate::ModuleHost) can do more.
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
}

impl<L> Loader<L> {
    /// A failure keeps only its message, to which the place of the import is added.
    fn ask(&self, vm: &mut Vm, request: &ImportRequest, ask: impl FnOnce(&L) -> Result<String>) -> JsResult<String> {
        let answer = self.state.call_host(vm, |_| Ok(ask(&self.host)))?;
        answer.map_err(|error| request.fail(vm, ErrorKind::Error, error.message()))
    }
}

impl<L: ModuleLoader> minijs_runtime::ModuleLoader for Loader<L> {
    fn supports_attribute(&self, _: &mut Vm, key: &str) -> JsResult<bool> {
        Ok(key == "type")
    }

    fn resolve(&self, vm: &mut Vm, request: &ImportRequest) -> JsResult<String> {
        if let Some(kind) = request.module_type().filter(|&kind| kind != "json") {
            return Err(request.fail(vm, ErrorKind::TypeError, &format!("Module type \"{kind}\" is not supported")));
        }
        self.ask(vm, request, |host| host.resolve(&request.specifier, &request.referrer))
    }

    fn load(&self, vm: &mut Vm, name: &str, request: &ImportRequest) -> JsResult<Fetched> {
        let is_json = request.module_type().is_some();
        if !is_json && name.ends_with(".json") {
            let problem = format!("Module '{}' needs the attribute `with {{ type: \"json\" }}`", request.specifier);
            return Err(request.fail(vm, ErrorKind::TypeError, &problem));
        }
        let text = self.ask(vm, request, |host| host.load(name))?;
        let module = if is_json { request.json_module(vm, name, &text) } else { request.source_module(vm, name, text) };
        module.map(Fetched::Now)
    }

    fn init_meta(&self, vm: &mut Vm, name: &str, meta: Gc<Object>) -> JsResult<()> {
        let url = self.state.call_host(vm, |_| Ok(self.host.url(name)))?;
        let url = vm.try_string(&url)?;
        let key = vm.key("url");
        meta.add(vm, key, url.into(), Attributes::DEFAULT);
        Ok(())
    }
}

impl Context {
    /// Sets how `import` finds modules, in all realms, in place of any earlier loader or host. With neither, only the
    /// modules given to [`Context::define_module`] can be imported.
    pub fn set_module_loader(&mut self, loader: impl ModuleLoader + 'static) {
        let loader = Loader { host: loader, state: self.state().clone() };
        minijs_runtime::State::of_mut(self.vm_mut()).module_loader = Some(Rc::new(loader));
    }
}
