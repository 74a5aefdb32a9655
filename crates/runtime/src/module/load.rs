//! Loading all that a module imports, at once or as the host's answers come.

use std::cell::{Cell, RefCell};

use minijs_heap::{Gc, Owner};
use minijs_object::{Boxed, JsResult, Value, Vm, payload};
use rustc_hash::FxHashSet;

use super::request::{Fetched, ImportRequest};
use super::{Module, link};
use crate::{Capability, Handlers, Promise, PromiseState, SourceLocation};

/// The loading of one module's graph.
pub(super) struct GraphLoad {
    root: Gc<Module>,
    /// The modules reached so far that are not linked, as a list and as a set.
    unlinked: RefCell<Vec<Gc<Module>>>,
    seen: RefCell<FxHashSet<Gc<Module>>>,
    /// How many of their imports the host has yet to answer.
    unanswered: Cell<usize>,
    /// Stands for the root's evaluation, if there is anything to wait for before that can start.
    promise: Gc<Promise>,
}

payload!(GraphLoad, "GraphLoad", { root, unlinked, promise });

type Load = Gc<Boxed<GraphLoad>>;

impl GraphLoad {
    /// Loads as much as the host gives at once, and links the graph if that is all of it. If it is not, the result is
    /// the promise of the root's evaluation, which starts by itself only if `evaluates_later` is set.
    pub(super) fn start(vm: &mut Vm, root: Gc<Module>, evaluates_later: bool) -> JsResult<Option<Gc<Promise>>> {
        let promise = Promise::new(vm);
        // This walk counts as one answer, so that no other can be taken for the last before it has ended.
        let unanswered = Cell::new(1);
        let load = Self { root, unlinked: RefCell::default(), seen: RefCell::default(), unanswered, promise };
        let load = Boxed::new(vm, load);
        let walked = walk(vm, load, root);
        if walked.is_ok() && load.unanswered.get() == 1 {
            return load.link(vm).map(|()| None);
        }
        if walked.is_ok() && evaluates_later {
            load.unanswered.update(|count| count - 1);
        } else {
            // Nobody waits for the rest.
            promise.mark_handled();
        }
        walked.map(|()| Some(promise))
    }

    fn link(&self, vm: &mut Vm) -> JsResult<()> {
        let unlinked = vm.root(self.unlinked.take());
        link::link(vm, &unlinked)
    }

    fn fail(&self, vm: &mut Vm, error: Value) {
        if self.promise.state() == PromiseState::Pending {
            self.promise.reject(vm, error);
        }
    }
}

/// Fetches what `start` imports, and so on, as far as the host answers at once.
fn walk(vm: &mut Vm, load: Load, start: Gc<Module>) -> JsResult<()> {
    // Each of these is kept alive by its importer.
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        if !module.is_linked.get() && load.seen.borrow_mut().insert(module) {
            load.unlinked.borrow_mut().push(module);
            load.barrier();
            fetch_dependencies(vm, load, module)?;
            pending.extend(module.loaded_dependencies().into_iter().rev());
        }
    }
    Ok(())
}

fn fetch_dependencies(vm: &mut Vm, load: Load, module: Gc<Module>) -> JsResult<()> {
    static ON_ANSWER: Handlers = Handlers {
        fulfilled: |vm, [load, importer, index, module]| {
            let module = Module::from_job(module);
            let index = index.as_int32().expect("the job has an index") as usize;
            let dependency = Module::from_job(importer).set_dependency(index, module);
            let load = load_of(load);
            let result = vm.in_realm(module.realm, |vm| go_on(vm, load, dependency));
            if let Err(error) = vm.catch(result)? {
                load.fail(vm, error);
            }
            Ok(())
        },
        rejected: |vm, [load, .., error]| {
            load_of(load).fail(vm, error);
            Ok(())
        },
    };
    let Some(program) = module.program() else { return Ok(()) };
    let text = |name| program.text(name).to_string();
    for (index, request) in program.module.requests.iter().enumerate() {
        if module.dependencies.borrow()[index].is_some() {
            continue;
        }
        vm.poll_interrupts()?;
        let request = ImportRequest {
            specifier: text(request.specifier),
            attributes: request.attributes.iter().map(|&(key, value)| (text(key), text(value))).collect(),
            referrer: module.name.to_string(),
            location: Some(SourceLocation { source: program.source.clone(), position: request.position }),
            is_dynamic: false,
        };
        match request.fetch(vm)? {
            Fetched::Now(dependency) => _ = module.set_dependency(index, dependency),
            Fetched::Later(answer) => {
                load.unanswered.update(|count| count + 1);
                answer.react(vm, &ON_ANSWER, [load.to_value(), module.into(), Value::int32(index as i32)]);
            }
        }
    }
    Ok(())
}

/// Takes a module that the host has given late. After the last, it starts the evaluation.
fn go_on(vm: &mut Vm, load: Load, answer: Gc<Module>) -> JsResult<()> {
    walk(vm, load, answer)?;
    load.unanswered.update(|count| count - 1);
    if load.unanswered.get() == 0 {
        load.link(vm)?;
        let evaluation = load.root.evaluate(vm)?;
        evaluation.then(vm, Value::UNDEFINED, Value::UNDEFINED, Some(Capability::Direct(load.promise)));
    }
    Ok(())
}

fn load_of(value: Value) -> Load {
    value.boxed().expect("the job has a load")
}
