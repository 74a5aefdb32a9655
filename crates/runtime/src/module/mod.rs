//! ES modules: their records, and how they are loaded, linked and evaluated.
//!
//! A module gets its context, its own cells and its hoisted functions as soon as it is made, since nothing can observe
//! that. Linking then only has to put the exporters' cells into the slots of its imports.

mod evaluate;
mod import;
mod link;
mod load;
mod request;
mod synthetic;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use minijs_bytecode::{FunctionInfo, Program};
use minijs_heap::{Field, Gc, Header, trace_fields};
use minijs_object::{Boxed, Closure, Context, JsResult, Kind, Object, PropertyCell, PropertyKey, Realm, Value, Vm};
use minijs_parser::ast::ModuleEntries;
use minijs_parser::{Location, Name};
use rustc_hash::FxHashMap;

use self::evaluate::Evaluation;
pub use self::import::Obstacle;
use self::load::GraphLoad;
pub use self::request::{Fetched, ImportRequest, ModuleLoader};
use self::synthetic::Initializer;
use crate::{Promise, State, top_level_template};

/// What one of a module's own export entries refers to.
#[derive(Clone, Copy)]
enum Export {
    Local(Gc<PropertyCell>),
    /// An index among the module's indirect exports.
    Indirect(usize),
}

impl minijs_heap::Trace for Export {
    fn trace(&self, tracer: &mut minijs_heap::Tracer) {
        if let Export::Local(cell) = self {
            cell.trace(tracer);
        }
    }
}

/// A source text module, or a synthetic one: JSON, or values from the host.
#[repr(C)]
pub struct Module {
    header: Header,
    name: Box<str>,
    realm: Gc<Realm>,
    /// Runs the top level, in the module's context. A synthetic module has none.
    body: Field<Option<Gc<Closure>>>,
    /// Gives the exports of a module of the host's, until it has been evaluated.
    initializer: Field<Option<Gc<Boxed<Initializer>>>>,
    exports: RefCell<FxHashMap<PropertyKey, Export>>,
    /// The module of each request, once it has been loaded.
    dependencies: RefCell<Vec<Option<Gc<Module>>>>,
    is_linked: Cell<bool>,
    /// Holds the namespace object, once that has been made.
    namespace: Field<Option<Gc<PropertyCell>>>,
    meta: Field<Option<Gc<Object>>>,
    evaluation: Evaluation,
}

trace_fields!(Module { realm, body, initializer, exports, dependencies, namespace, meta, evaluation });

impl Module {
    fn new(vm: &mut Vm, name: &str) -> Gc<Self> {
        vm.allocate(Self {
            header: Kind::Module.header(),
            name: name.into(),
            realm: vm.realm(),
            body: Field::new(None),
            initializer: Field::new(None),
            exports: RefCell::default(),
            dependencies: RefCell::default(),
            is_linked: Cell::new(false),
            namespace: Field::new(None),
            meta: Field::new(None),
            evaluation: Evaluation::default(),
        })
    }

    /// Makes a module of the running realm, with the name of its source.
    pub fn from_program(vm: &mut Vm, top_level: Arc<FunctionInfo>) -> JsResult<Gc<Self>> {
        let program = top_level.program().clone();
        let module = Self::new(vm, program.source.name());
        let entries = &program.module;
        let context = Context::new(vm, module.realm.context(), entries.slot_count, entries.undefined_slot_count);
        let template = top_level_template(vm, top_level, module.into());
        let body = Closure::new(vm, template, context);
        module.body.set(&*module, Some(body));
        module.dependencies.replace(vec![None; program.module.requests.len()]);

        for local in &program.module.local_cells {
            let value = if local.starts_undefined { Value::UNDEFINED } else { Value::HOLE };
            context.set(local.slot, PropertyCell::new(vm, value, false).into());
        }
        for export in &program.module.local_exports {
            let name = module.key(vm, export.export_name);
            module.add_export(name, Export::Local(cell_in(context, export.slot)));
        }
        for (index, export) in program.module.indirect_exports.iter().enumerate() {
            let name = module.key(vm, export.export_name);
            module.add_export(name, Export::Indirect(index));
        }
        hoist_functions(vm, body);
        Ok(module)
    }

    /// The name that its loader resolved it to.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Loads and links all that it imports, and starts to evaluate it. The promise settles when that has finished.
    pub fn run(&self, vm: &mut Vm) -> JsResult<Gc<Promise>> {
        vm.in_realm(self.realm, |vm| match GraphLoad::start(vm, self.gc(), true)? {
            Some(later) => Ok(later),
            None => self.evaluate(vm),
        })
    }

    /// `import.meta`.
    pub fn meta(&self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        if let Some(meta) = self.meta.get() {
            return Ok(meta);
        }
        let meta = vm.new_object_with_prototype(None);
        if let Some(loader) = State::of(vm).module_loader.clone() {
            loader.init_meta(vm, &self.name, meta)?;
        }
        self.meta.set(self, Some(meta));
        Ok(meta)
    }

    fn from_job(value: Value) -> Gc<Self> {
        value.downcast().expect("the job has a module")
    }

    fn add_export(&self, name: PropertyKey, export: Export) {
        self.exports.borrow_mut().insert(name, export);
        self.header.barrier();
    }

    fn program(&self) -> Option<Arc<Program>> {
        self.body.get().map(|body| body.template.info().program().clone())
    }

    /// The key for a name in this module's source.
    fn key(&self, vm: &mut Vm, name: Name) -> PropertyKey {
        let program = self.program().expect("only a source text module has names");
        PropertyKey::from_interned(vm.intern_text(program.text(name)))
    }

    fn dependency(&self, request: u32) -> Gc<Self> {
        self.dependencies.borrow()[request as usize].expect("the graph is loaded")
    }

    fn loaded_dependencies(&self) -> Vec<Gc<Self>> {
        self.dependencies.borrow().iter().flatten().copied().collect()
    }

    /// Gives the module that the request has from now on, which is the first that it was given.
    fn set_dependency(&self, request: usize, module: Gc<Self>) -> Gc<Self> {
        let dependency = *self.dependencies.borrow_mut()[request].get_or_insert(module);
        self.header.barrier();
        dependency
    }

    /// The modules that it re-exports with `export *`.
    fn star_dependencies(&self) -> Vec<Gc<Self>> {
        let of = |entries: &ModuleEntries| entries.star_exports.iter().map(|&it| self.dependency(it)).collect();
        self.program().map_or_else(Vec::new, |program| of(&program.module))
    }
}

fn cell_in(context: Gc<Context>, slot: u32) -> Gc<PropertyCell> {
    context.get(slot).downcast().expect("the slot holds a cell")
}

/// Creates the functions that another module of a cycle could reach before this one has run.
fn hoist_functions(vm: &mut Vm, body: Gc<Closure>) {
    for (index, &location) in body.template.info().program().module.hoisted_functions.iter().enumerate() {
        let template = body.template.child(vm, index);
        match location {
            Location::Slot(slot) => body.context.set(slot, Closure::new(vm, template, body.context).into()),
            Location::Cell(slot) => {
                let closure = Closure::new(vm, template, body.context);
                cell_in(body.context, slot).set(vm, closure.into());
            }
            _ => {}
        }
    }
}
