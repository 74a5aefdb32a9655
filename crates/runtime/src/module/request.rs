//! Finding the module that one `import` asks for: in the realm's map, or else through the host.

use std::cell::RefCell;

use std::sync::Arc;

use minijs_bytecode::FunctionInfo;
use minijs_heap::{Gc, Owner, Trace, Tracer};
use minijs_object::{ErrorKind, Intrinsic, JsResult, Object, Throw, Value, Vm, payload};
use minijs_parser::{ProgramKind, Source};
use rustc_hash::FxHashMap;

use super::Module;
use crate::{Promise, SourceLocation, State, parse, throw_error_at};

/// How the host finds modules. Each method may run JavaScript, and so may import in turn.
pub trait ModuleLoader {
    /// Whether an import may have an attribute with this key.
    fn supports_attribute(&self, vm: &mut Vm, key: &str) -> JsResult<bool>;

    /// The name of the module that is meant. A realm has one module for each name and `type` attribute.
    fn resolve(&self, vm: &mut Vm, request: &ImportRequest) -> JsResult<String>;

    /// Makes the module with a name that `resolve` gave.
    fn load(&self, vm: &mut Vm, name: &str, request: &ImportRequest) -> JsResult<Fetched>;

    /// Fills a module's `import.meta`.
    fn init_meta(&self, vm: &mut Vm, name: &str, meta: Gc<Object>) -> JsResult<()>;
}

/// A module whose own imports need not be loaded yet.
#[derive(Clone, Copy)]
pub enum Fetched {
    Now(Gc<Module>),
    /// A promise that no script sees, which the host will fulfill with the module itself.
    Later(Gc<Promise>),
}

impl Fetched {
    /// What it has become by now. A load that failed is forgotten, so that it can be tried again.
    fn current(self) -> Option<Self> {
        let Fetched::Later(promise) = self else { return Some(self) };
        match promise.result() {
            None => Some(self),
            Some(Ok(module)) => Some(Fetched::Now(Module::from_job(module))),
            Some(Err(_)) => None,
        }
    }
}

/// A realm's modules.
#[derive(Default)]
struct ModuleMap {
    /// By name and `type` attribute.
    loaded: RefCell<FxHashMap<(String, Option<String>), Fetched>>,
    /// Those that are found by their names alone, with no loader.
    defined: RefCell<FxHashMap<String, Gc<Module>>>,
}

payload!(ModuleMap, "ModuleMap");

impl Trace for ModuleMap {
    fn trace(&self, tracer: &mut Tracer) {
        for fetched in self.loaded.borrow().values() {
            match fetched {
                Fetched::Now(module) => module.trace(tracer),
                Fetched::Later(promise) => promise.trace(tracer),
            }
        }
        self.defined.borrow().values().for_each(|module| module.trace(tracer));
    }
}

impl ModuleMap {
    fn find(&self, key: &(String, Option<String>)) -> Option<Fetched> {
        self.loaded.borrow().get(key)?.current()
    }
}

impl Module {
    /// Makes this the module of every import that its realm's loader resolves to its name.
    pub fn register(&self, vm: &mut Vm) {
        let modules = self.realm.extension::<ModuleMap>(vm);
        modules.loaded.borrow_mut().insert((self.name.to_string(), None), Fetched::Now(self.gc()));
        modules.barrier();
    }

    /// Registers it, and also makes it the module of every import whose specifier is its name.
    pub fn define(&self, vm: &mut Vm) {
        self.register(vm);
        let modules = self.realm.extension::<ModuleMap>(vm);
        modules.defined.borrow_mut().insert(self.name.to_string(), self.gc());
        modules.barrier();
    }
}

/// An `import` that is to be satisfied.
#[derive(Clone)]
pub struct ImportRequest {
    pub specifier: String,
    pub attributes: Vec<(String, String)>,
    /// The name of the importing script or module.
    pub referrer: String,
    /// Where the import is written, unless the host made it.
    pub location: Option<SourceLocation>,
    pub is_dynamic: bool,
}

payload!(ImportRequest, "ImportRequest", {});

impl ImportRequest {
    /// The value of its `type` attribute.
    pub fn module_type(&self) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == "type").map(|(_, value)| value.as_str())
    }

    /// Throws an error about this import.
    pub fn fail(&self, vm: &mut Vm, kind: ErrorKind, problem: &str) -> Throw {
        match self.location.clone() {
            Some(location) => throw_import_error(vm, kind, problem, location),
            None => vm.throw_error(kind, problem),
        }
    }

    /// Finds or makes the module in the running realm, but not those that it imports in turn.
    pub(super) fn fetch(&self, vm: &mut Vm) -> JsResult<Fetched> {
        let modules = vm.realm().extension::<ModuleMap>(vm);
        if self.attributes.is_empty()
            && let Some(&module) = modules.defined.borrow().get(&self.specifier)
        {
            return Ok(Fetched::Now(module));
        }
        let loader = State::of(vm).module_loader.clone();
        self.check_attributes(vm, loader.as_deref())?;
        let Some(loader) = loader else {
            let problem = format!("Cannot find module '{}': this engine has no module loader", self.specifier);
            return Err(self.fail(vm, ErrorKind::TypeError, &problem));
        };
        let key = (loader.resolve(vm, self)?, self.module_type().map(str::to_owned));
        if let Some(known) = modules.find(&key) {
            return Ok(known);
        }
        let fetched = loader.load(vm, &key.0, self)?;
        // What the loader ran may have imported the same module.
        if let Some(known) = modules.find(&key) {
            return Ok(known);
        }
        modules.loaded.borrow_mut().insert(key, fetched);
        modules.barrier();
        Ok(fetched)
    }

    fn check_attributes(&self, vm: &mut Vm, loader: Option<&dyn ModuleLoader>) -> JsResult<()> {
        for (key, _) in &self.attributes {
            let is_supported = match loader {
                Some(loader) => loader.supports_attribute(vm, key)?,
                None => key == "type",
            };
            if !is_supported {
                let kind = if self.is_dynamic { ErrorKind::TypeError } else { ErrorKind::SyntaxError };
                return Err(self.fail(vm, kind, &format!("Import attribute \"{key}\" is not supported")));
            }
        }
        Ok(())
    }

    /// The module that answers this import with source text.
    pub fn source_module(&self, vm: &mut Vm, name: &str, text: String) -> JsResult<Gc<Module>> {
        self.check_is_code(vm)?;
        let top_level = parse(vm, Source::new(name, text), ProgramKind::Module)?;
        Module::from_program(vm, top_level)
    }

    /// The module that answers this import with code that is compiled already.
    pub fn compiled_module(&self, vm: &mut Vm, top_level: Arc<FunctionInfo>) -> JsResult<Gc<Module>> {
        self.check_is_code(vm)?;
        Module::from_program(vm, top_level)
    }

    /// The `type` attribute is there so that what is taken for data can never run.
    fn check_is_code(&self, vm: &mut Vm) -> JsResult<()> {
        if let Some(kind) = self.module_type() {
            let problem = format!("Module '{}' is not of type \"{kind}\"", self.specifier);
            return Err(self.fail(vm, ErrorKind::TypeError, &problem));
        }
        Ok(())
    }

    /// The module that answers this import with JSON.
    pub fn json_module(&self, vm: &mut Vm, name: &str, text: &str) -> JsResult<Gc<Module>> {
        let parse = vm.intrinsic(Intrinsic::JsonParse);
        let text = vm.try_string(text)?;
        let parsed = vm.call(parse.into(), Value::UNDEFINED, &[text.into()]);
        match vm.catch(parsed)? {
            Ok(value) => Ok(Module::with_default_export(vm, name, value)),
            Err(error) => {
                let message = error.get(vm, vm.names.message)?.describe();
                Err(self.fail(vm, ErrorKind::SyntaxError, &format!("{name}: {message}")))
            }
        }
    }
}

/// Throws an error whose message ends with the place of the import that caused it.
pub(super) fn throw_import_error(vm: &mut Vm, kind: ErrorKind, problem: &str, location: SourceLocation) -> Throw {
    let place = location.source.line_column(location.position);
    let message = format!("{problem} (imported from {}:{}:{})", location.source.name(), place.line, place.column);
    throw_error_at(vm, kind, &message, location)
}
