//! The full way to provide modules: with the engine at hand, of any kind, and now or later.

use crate::context::State;
use crate::{Context, NativeModule, Result, Value};
use minijs_heap::Gc;
use minijs_object::{JsResult, Kind, Object, Vm};
use minijs_runtime::{Fetched, ImportRequest, Module, SourceLocation};
use std::pin::Pin;
use std::rc::Rc;

/// What an `import` asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModuleRequest {
    /// As it is written.
    pub specifier: String,
    /// The name of the script or module that imports.
    pub referrer: String,
    /// The keys and values of its `with { ... }`.
    pub attributes: Vec<(String, String)>,
    /// Whether it comes from `import()` or from the host, and not from a declaration.
    pub is_dynamic: bool,
    place: Place,
}

#[derive(Clone)]
struct Place(Option<SourceLocation>);

impl std::fmt::Debug for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl ModuleRequest {
    fn new(request: &ImportRequest) -> Self {
        ModuleRequest {
            specifier: request.specifier.clone(),
            referrer: request.referrer.clone(),
            attributes: request.attributes.clone(),
            is_dynamic: request.is_dynamic,
            place: Place(request.location.clone()),
        }
    }

    /// Where the import is written. One that comes from the host is nowhere.
    pub fn location(&self) -> Option<crate::Location> {
        self.place.0.as_ref().map(|place| crate::Location::new(&place.source, place.position))
    }

    /// The value of one attribute.
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// What a module is made from.
#[non_exhaustive]
pub enum ModuleSource {
    /// The text of an ES module. An import that has a `type` attribute refuses it.
    JavaScript(String),
    /// An ES module that is compiled already. It keeps the name that it was compiled with.
    Compiled(crate::CompiledModule),
    /// JSON text, whose value is the default export.
    Json(String),
    /// Values from Rust.
    Native(NativeModule),
    /// One of the others, once this future has finished. It runs as a [task](Context::spawn).
    Pending(Pin<Box<dyn Future<Output = Result<ModuleSource>>>>),
}

impl std::fmt::Debug for ModuleSource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ModuleSource").finish_non_exhaustive()
    }
}

/// Provides the modules that scripts import. Unlike a [`ModuleLoader`](crate::ModuleLoader), it can run scripts, see
/// attributes, give native modules and answer later. An error that it returns is thrown as a host function's is.
///
/// ```
/// use minijs::{Context, Engine, Error, ModuleHost, ModuleRequest, ModuleSource, Result, Value};
///
/// struct Remote;
///
/// async fn download(name: String) -> Result<ModuleSource> {
///     match name.as_str() {
///         "answer" => Ok(ModuleSource::JavaScript("export default 42".into())),
///         _ => Err(Error::new(format!("There is no module '{name}'")).with_code("NOT_FOUND")),
///     }
/// }
///
/// impl ModuleHost for Remote {
///     fn load(&self, _: &mut Context, name: &str, _: &ModuleRequest) -> Result<ModuleSource> {
///         Ok(ModuleSource::Pending(Box::pin(download(name.to_owned()))))
///     }
/// }
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut engine = Engine::new();
/// engine.set_module_host(Remote);
/// let promise: Value = engine.eval("import('answer').then(module => module.default)")?;
/// assert_eq!(engine.resolve_async::<i32>(&promise).await?, 42);
/// # Ok::<(), minijs::Error>(()) }).unwrap();
/// ```
pub trait ModuleHost {
    /// The name of the module that a request means. By default, the specifier is the name.
    fn resolve(&self, _context: &mut Context, request: &ModuleRequest) -> Result<String> {
        Ok(request.specifier.clone())
    }

    /// The module with a name that `resolve` gave. A realm asks once for each name and `type` attribute, unless the
    /// answer fails.
    fn load(&self, context: &mut Context, name: &str, request: &ModuleRequest) -> Result<ModuleSource>;

    /// Fills a module's `import.meta`, when that is first used. By default, its `url` is the module's name.
    fn init_meta(&self, context: &mut Context, name: &str, meta: &Value) -> Result<()> {
        meta.set(context, "url", name)
    }

    /// Whether an import may have an attribute with this key. By default, only `type`.
    fn supports_attribute(&self, key: &str) -> bool {
        key == "type"
    }
}

struct Host<H> {
    host: H,
    state: Rc<State>,
}

impl<H: ModuleHost> minijs_runtime::ModuleLoader for Host<H> {
    fn supports_attribute(&self, vm: &mut Vm, key: &str) -> JsResult<bool> {
        self.state.call_host(vm, |_| Ok(self.host.supports_attribute(key)))
    }

    fn resolve(&self, vm: &mut Vm, request: &ImportRequest) -> JsResult<String> {
        let name = self.state.lend(vm, |context| self.host.resolve(context, &ModuleRequest::new(request)));
        locate_failure(vm, request, name)
    }

    fn load(&self, vm: &mut Vm, name: &str, request: &ImportRequest) -> JsResult<Fetched> {
        let source = self.state.lend(vm, |context| self.host.load(context, name, &ModuleRequest::new(request)));
        match locate_failure(vm, request, source)? {
            ModuleSource::Pending(future) => load_later(vm, &self.state, name, request, future),
            source => make_module(vm, &self.state, name, request, source).map(Fetched::Now),
        }
    }

    fn init_meta(&self, vm: &mut Vm, name: &str, meta: Gc<Object>) -> JsResult<()> {
        let meta = Value::hold(vm, meta.into());
        self.state.lend(vm, |context| self.host.init_meta(context, name, &meta))
    }
}

/// Gives an error that the host has thrown the place of the import, unless it is about some other place.
fn locate_failure<T>(vm: &mut Vm, request: &ImportRequest, result: JsResult<T>) -> JsResult<T> {
    vm.catch(result)?.map_err(|thrown| {
        if let Some(error) = thrown.as_object().filter(|object| object.kind() == Kind::Error)
            && let Some(location) = &request.location
            && SourceLocation::of(vm, error).is_none()
        {
            location.clone().attach_to(vm, error);
        }
        vm.throw(thrown)
    })
}

fn make_module(
    vm: &mut Vm,
    state: &Rc<State>,
    name: &str,
    request: &ImportRequest,
    source: ModuleSource,
) -> JsResult<Gc<Module>> {
    match source {
        ModuleSource::JavaScript(text) => request.source_module(vm, name, text),
        ModuleSource::Compiled(module) => request.compiled_module(vm, module.0),
        ModuleSource::Json(text) => request.json_module(vm, name, &text),
        ModuleSource::Native(module) => module.instantiate(vm, state, name),
        ModuleSource::Pending(_) => unreachable!("the future has been awaited"),
    }
}

fn load_later(
    vm: &mut Vm,
    state: &Rc<State>,
    name: &str,
    request: &ImportRequest,
    future: Pin<Box<dyn Future<Output = Result<ModuleSource>>>>,
) -> JsResult<Fetched> {
    let source = async move {
        let mut source = future.await?;
        while let ModuleSource::Pending(future) = source {
            source = future.await?;
        }
        Ok(source)
    };
    let name = name.to_owned();
    let request = request.clone();
    let answer = state.start_task(vm, source, move |vm, state, answer, source: Result<ModuleSource>| {
        let source = source.map_err(|error| state.throw(vm, &error));
        let module = locate_failure(vm, &request, source).and_then(|it| make_module(vm, state, &name, &request, it));
        match vm.catch(module)? {
            Ok(module) => answer.fulfill(vm, module.into()),
            Err(error) => answer.reject(vm, error),
        }
        Ok(())
    })?;
    // A failure is reported by the imports that wait for it.
    answer.mark_handled();
    Ok(Fetched::Later(answer))
}

impl Context {
    /// Sets how `import` finds modules, in all realms, in place of any earlier loader or host.
    pub fn set_module_host(&mut self, host: impl ModuleHost + 'static) {
        let host = Host { host, state: self.state().clone() };
        minijs_runtime::State::of_mut(self.vm_mut()).module_loader = Some(Rc::new(host));
    }
}
