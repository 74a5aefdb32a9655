//! Finding modules through the host, and `import()`.

use std::cell::RefCell;

use minijs_bytecode::Pc;
use minijs_heap::{Gc, Rooted, Trace, Tracer};
use minijs_object::{Boxed, ErrorKind, Intrinsic, JsResult, Template, Throw, Value, Vm, payload};
use minijs_parser::{Position, Program, ProgramKind, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use crate::{Handlers, Job, Promise, SourceLocation, State, enqueue_job, parse, referrer_of, throw_error_at};

/// How the host finds modules. An error is a message that says what is wrong, without the importer's place.
pub trait ModuleLoader {
    /// The name of the module that `specifier` means in the script or module named `referrer`. A realm has one
    /// module for each name.
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String>;

    /// The text of a module.
    fn load(&self, name: &str) -> Result<String, String>;

    /// The properties of a module's `import.meta`.
    fn meta(&self, name: &str) -> Vec<(&'static str, String)> {
        vec![("url", name.into())]
    }
}

/// A realm's modules, by name and by whether they are JSON.
#[derive(Default)]
struct ModuleMap(RefCell<FxHashMap<(String, bool), Gc<Module>>>);

payload!(ModuleMap, "ModuleMap");

impl Trace for ModuleMap {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.borrow().values().for_each(|module| module.trace(tracer));
    }
}

/// An `import` that is to be satisfied.
struct Request {
    specifier: String,
    attributes: Vec<(String, String)>,
    referrer: String,
    location: SourceLocation,
    is_dynamic: bool,
}

payload!(Request, "Request", {});

impl Request {
    fn fail(&self, vm: &mut Vm, kind: ErrorKind, problem: &str) -> Throw {
        throw_import_error(vm, kind, problem, &self.location.source, self.location.position)
    }

    /// Checks the attributes, and tells whether they ask for JSON.
    fn wants_json(&self, vm: &mut Vm) -> JsResult<bool> {
        if let Some((key, _)) = self.attributes.iter().find(|(key, _)| key != "type") {
            let kind = if self.is_dynamic { ErrorKind::TypeError } else { ErrorKind::SyntaxError };
            return Err(self.fail(vm, kind, &format!("Import attribute \"{key}\" is not supported")));
        }
        match self.attributes.first() {
            Some((_, kind)) if kind != "json" => {
                Err(self.fail(vm, ErrorKind::TypeError, &format!("Module type \"{kind}\" is not supported")))
            }
            attribute => Ok(attribute.is_some()),
        }
    }

    /// Finds or makes the module, but not those that it imports in turn.
    fn fetch(&self, vm: &mut Vm) -> JsResult<Gc<Module>> {
        let is_json = self.wants_json(vm)?;
        let Some(loader) = State::of(vm).module_loader.clone() else {
            let problem = format!("Cannot find module '{}': this engine has no module loader", self.specifier);
            return Err(self.fail(vm, ErrorKind::TypeError, &problem));
        };
        let name = loader.resolve(&self.specifier, &self.referrer);
        let key = (name.map_err(|problem| self.fail(vm, ErrorKind::Error, &problem))?, is_json);
        if let Some(&known) = vm.realm().extension::<ModuleMap>(vm).0.borrow().get(&key) {
            return Ok(known);
        }
        let (name, _) = key;
        if !is_json && name.ends_with(".json") {
            let problem = format!("Module '{}' needs the attribute `with {{ type: \"json\" }}`", self.specifier);
            return Err(self.fail(vm, ErrorKind::TypeError, &problem));
        }
        let text = loader.load(&name).map_err(|problem| self.fail(vm, ErrorKind::Error, &problem))?;
        if is_json {
            return self.json_module(vm, &name, &text);
        }
        let program = parse(vm, Source::new(&name, text), ProgramKind::Module)?;
        Module::from_program(vm, program)
    }

    fn json_module(&self, vm: &mut Vm, name: &str, text: &str) -> JsResult<Gc<Module>> {
        let (parse, text) = (vm.intrinsic(Intrinsic::JsonParse), vm.try_string(text)?);
        let parsed = vm.call(parse.into(), Value::UNDEFINED, &[text.into()]);
        match vm.catch(parsed)? {
            Ok(value) => {
                let module = Module::with_default_export(vm, name, value);
                module.register(vm, true);
                Ok(module)
            }
            Err(error) => {
                let message = error.get(vm, vm.names.message)?.describe();
                Err(self.fail(vm, ErrorKind::SyntaxError, &format!("{name}: {message}")))
            }
        }
    }
}

/// Throws an error whose message ends with the place of the import that caused it.
pub(super) fn throw_import_error(
    vm: &mut Vm,
    kind: ErrorKind,
    problem: &str,
    source: &std::rc::Rc<Source>,
    position: Position,
) -> Throw {
    let place = source.line_column(position);
    let message = format!("{problem} (imported from {}:{}:{})", source.name(), place.line, place.column);
    throw_error_at(vm, kind, &message, SourceLocation { source: source.clone(), position })
}

impl Module {
    pub(super) fn register(&self, vm: &mut Vm, is_json: bool) {
        let modules = self.realm.extension::<ModuleMap>(vm);
        modules.0.borrow_mut().insert((self.name.to_string(), is_json), self.gc());
        modules.erase().barrier();
    }

    /// Loads all that this module needs, and gives the modules among those, itself included, that are not yet linked.
    pub(super) fn load_graph(&self, vm: &mut Vm) -> JsResult<Rooted<Vec<Gc<Self>>>> {
        let mut graph = vm.new_list();
        let mut seen = FxHashSet::default();
        let mut pending = vec![self.gc()];
        while let Some(module) = pending.pop() {
            if !module.is_linked.get() && seen.insert(module) {
                graph.push(module);
                if let Some(program) = module.program() {
                    module.fetch_dependencies(vm, &program)?;
                }
                pending.extend(module.dependencies.borrow().iter().rev());
            }
        }
        Ok(graph)
    }

    fn fetch_dependencies(&self, vm: &mut Vm, program: &Program) -> JsResult<()> {
        let text = |name| program.text(name).to_string();
        let loaded = self.dependencies.borrow().len();
        for request in &program.module.requests[loaded..] {
            vm.poll_interrupts()?;
            let request = Request {
                specifier: text(request.specifier),
                attributes: request.attributes.iter().map(|&(key, value)| (text(key), text(value))).collect(),
                referrer: self.name.to_string(),
                location: SourceLocation { source: program.source.clone(), position: request.position },
                is_dynamic: false,
            };
            let dependency = request.fetch(vm)?;
            self.dependencies.borrow_mut().push(dependency);
            self.header.barrier();
        }
        Ok(())
    }

    /// `import(specifier, options)` at `pc` of a function: a promise for the namespace.
    pub fn import_dynamically(
        vm: &mut Vm,
        importer: Gc<Template>,
        pc: Pc,
        specifier: Value,
        options: Value,
    ) -> JsResult<Gc<Promise>> {
        let promise = Promise::new(vm);
        let referrer = referrer_of(vm, importer);
        let position = importer.info().bytecode().expect("the importer is running").position_at(pc);
        let request = specifier.to_rust_string(vm).and_then(|specifier| {
            Ok(Request {
                specifier,
                attributes: read_attributes(vm, options)?,
                referrer: match referrer.downcast::<Self>() {
                    Some(module) => module.name.to_string(),
                    None => referrer.to_rust_string(vm)?,
                },
                location: SourceLocation { source: importer.info().source().clone(), position },
                is_dynamic: true,
            })
        });
        match vm.catch(request)? {
            // A job, so that no module starts to evaluate in the middle of another.
            Ok(request) => {
                let request = Boxed::new(vm, request).to_value();
                let values = [promise.into(), request, vm.realm().into(), Value::UNDEFINED];
                enqueue_job(vm, Job { run: continue_dynamic_import, values });
            }
            Err(error) => promise.reject(vm, error),
        }
        Ok(promise)
    }
}

/// The attributes in the second argument of `import()`.
fn read_attributes(vm: &mut Vm, options: Value) -> JsResult<Vec<(String, String)>> {
    let mut attributes = Vec::new();
    let Some(options) = options.defined() else { return Ok(attributes) };
    let options =
        options.as_object().ok_or_else(|| vm.type_error("The second argument of import() must be an object"))?;
    let with = vm.key("with");
    let Some(with) = options.get(vm, with)?.defined() else { return Ok(attributes) };
    let with = with.as_object().ok_or_else(|| vm.type_error("The 'with' option must be an object"))?;
    for &key in with.enumerable_own_keys(vm)?.iter() {
        let value = with.get(vm, key)?.as_string();
        let value = value.ok_or_else(|| vm.type_error("Import attribute value must be a string"))?;
        attributes.push((key.to_string(), value.to_rust_string()));
    }
    Ok(attributes)
}

fn continue_dynamic_import(vm: &mut Vm, [promise, request, realm, _]: [Value; 4]) -> JsResult<()> {
    static ON_EVALUATED: Handlers = Handlers {
        fulfilled: |vm, [promise, module, ..]| {
            let namespace = Module::from_job(module).namespace(vm);
            import_promise(promise).complete(vm, namespace.map(Value::from))
        },
        rejected: |vm, [promise, .., error]| {
            import_promise(promise).reject(vm, error);
            Ok(())
        },
    };
    let request = request.boxed::<Request>().expect("the job has a request");
    vm.in_realm(realm.downcast().expect("the job has a realm"), |vm| {
        let started = request.fetch(vm).and_then(|module| Ok((module, module.run(vm)?)));
        match vm.catch(started)? {
            Ok((module, evaluation)) => evaluation.react(vm, &ON_EVALUATED, [promise, module.into(), Value::UNDEFINED]),
            Err(error) => import_promise(promise).reject(vm, error),
        }
        Ok(())
    })
}

fn import_promise(value: Value) -> Gc<Promise> {
    value.downcast().expect("the job has a promise")
}
