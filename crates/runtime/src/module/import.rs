//! Imports that are made while a program runs: `import()`, and the host's own.

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Boxed, JsResult, Object, Template, Value, Vm};
use rustc_hash::FxHashSet;

use super::Module;
use super::load::GraphLoad;
use super::request::{Fetched, ImportRequest};
use crate::{Handlers, Job, Promise, SourceLocation, enqueue_job, referrer_of};

/// Why a module cannot be imported without waiting.
pub enum Obstacle {
    /// The host has not given all of its graph yet.
    Loading,
    /// This module of its graph has a top-level `await`.
    Awaits(Gc<Module>),
    /// This module of its graph is in the middle of being evaluated.
    Evaluating(Gc<Module>),
}

impl Module {
    /// `import(specifier, options)` at `pc` of a function: a promise for the namespace.
    pub fn import_dynamically(
        vm: &mut Vm,
        importer: Gc<Template>,
        pc: Pc,
        specifier: Value,
        options: Value,
    ) -> JsResult<Gc<Promise>> {
        let referrer = referrer_of(vm, importer);
        let position = importer.info().bytecode().expect("the importer is running").position_at(pc);
        let request = specifier.to_rust_string(vm).and_then(|specifier| {
            Ok(ImportRequest {
                specifier,
                attributes: read_attributes(vm, options)?,
                referrer: match referrer.downcast::<Self>() {
                    Some(module) => module.name.to_string(),
                    None => referrer.to_rust_string(vm)?,
                },
                location: Some(SourceLocation { source: importer.info().source().clone(), position }),
                is_dynamic: true,
            })
        });
        match vm.catch(request)? {
            Ok(request) => Ok(request.import(vm)),
            Err(error) => {
                let promise = Promise::new(vm);
                promise.reject(vm, error);
                Ok(promise)
            }
        }
    }

    /// The first thing in its graph, which is loaded, that keeps it from being evaluated to its end now.
    fn obstacle(&self) -> Option<Obstacle> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![self.gc()];
        while let Some(module) = pending.pop() {
            if module.has_top_level_await() {
                return Some(Obstacle::Awaits(module));
            }
            if module.is_evaluating() {
                return Some(Obstacle::Evaluating(module));
            }
            if seen.insert(module) {
                pending.extend(module.loaded_dependencies());
            }
        }
        None
    }
}

impl ImportRequest {
    /// A promise for the namespace.
    pub fn import(self, vm: &mut Vm) -> Gc<Promise> {
        let promise = Promise::new(vm);
        let request = Boxed::new(vm, self).to_value();
        // A job, so that no module starts to evaluate in the middle of another.
        let values = [promise.into(), request, vm.realm().into(), Value::UNDEFINED];
        enqueue_job(vm, Job { run: continue_import, values });
        promise
    }

    /// Evaluates the module and gives its namespace. If there is an obstacle, none of its graph is run.
    pub fn import_now(&self, vm: &mut Vm) -> JsResult<Result<Gc<Object>, Obstacle>> {
        let Fetched::Now(module) = self.fetch(vm)? else { return Ok(Err(Obstacle::Loading)) };
        if GraphLoad::start(vm, module, false)?.is_some() {
            return Ok(Err(Obstacle::Loading));
        }
        if let Some(obstacle) = module.obstacle() {
            return Ok(Err(obstacle));
        }
        let evaluation = module.evaluate(vm)?;
        evaluation.mark_handled();
        match evaluation.result() {
            Some(Err(error)) => Err(vm.throw(error)),
            _ => module.namespace(vm).map(Ok),
        }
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

fn continue_import(vm: &mut Vm, [promise, request, realm, _]: [Value; 4]) -> JsResult<()> {
    static ON_FETCHED: Handlers = Handlers {
        fulfilled: |vm, [promise, .., module]| run_imported(vm, promise, Module::from_job(module)),
        rejected: fail_import,
    };
    // A copy, since nothing keeps the cell alive while the loader runs.
    let request = ImportRequest::clone(&request.boxed::<ImportRequest>().expect("the job has a request"));
    let fetched = vm.in_realm(realm.downcast().expect("the job has a realm"), |vm| request.fetch(vm));
    match vm.catch(fetched)? {
        Ok(Fetched::Now(module)) => return run_imported(vm, promise, module),
        Ok(Fetched::Later(answer)) => answer.react(vm, &ON_FETCHED, [promise; 3]),
        Err(error) => import_promise(promise).reject(vm, error),
    }
    Ok(())
}

fn run_imported(vm: &mut Vm, promise: Value, module: Gc<Module>) -> JsResult<()> {
    static ON_EVALUATED: Handlers = Handlers {
        fulfilled: |vm, [promise, module, ..]| {
            let namespace = Module::from_job(module).namespace(vm);
            import_promise(promise).complete(vm, namespace.map(Value::from))
        },
        rejected: fail_import,
    };
    let started = module.run(vm);
    match vm.catch(started)? {
        Ok(evaluation) => evaluation.react(vm, &ON_EVALUATED, [promise, module.into(), Value::UNDEFINED]),
        Err(error) => import_promise(promise).reject(vm, error),
    }
    Ok(())
}

fn fail_import(vm: &mut Vm, [promise, .., error]: [Value; 4]) -> JsResult<()> {
    import_promise(promise).reject(vm, error);
    Ok(())
}

fn import_promise(value: Value) -> Gc<Promise> {
    value.downcast().expect("the job has a promise")
}
