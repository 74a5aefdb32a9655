//! Resolving names to the cells that hold them, across re-exports.

use minijs_bytecode::Program;
use minijs_heap::Gc;
use minijs_object::{ErrorKind, JsResult, KeyList, Namespace, Object, PropertyCell, PropertyKey, Value, Vm};
use minijs_parser::{Name, Position};
use rustc_hash::FxHashSet;

use super::request::throw_import_error;
use super::{Export, Module};
use crate::SourceLocation;

/// What a module exports under a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resolution {
    Cell(Gc<PropertyCell>),
    Missing,
    /// Two `export *`s disagree.
    Ambiguous,
}

/// The exports that one resolution has looked at, which cuts cycles.
type Visited = FxHashSet<(Gc<Module>, PropertyKey)>;

/// Connects the imports of the modules. If one fails, none of them counts as linked.
pub(super) fn link(vm: &mut Vm, graph: &[Gc<Module>]) -> JsResult<()> {
    for module in graph.iter().rev() {
        let Some(body) = module.body.get() else { continue };
        let program = body.template.info().program();
        for export in &program.module.indirect_exports {
            module.require(vm, program, export.request, export.import_name, export.position)?;
        }
        for import in &program.module.imports {
            let cell = module.require(vm, program, import.request, import.import_name, import.position)?;
            body.context.set(import.slot, cell.into());
        }
    }
    graph.iter().for_each(|module| module.is_linked.set(true));
    Ok(())
}

impl Module {
    /// The cell for a name that this module takes from another, or the SyntaxError that says why there is none.
    fn require(
        &self,
        vm: &mut Vm,
        program: &Program,
        request: u32,
        name: Option<Name>,
        position: Position,
    ) -> JsResult<Gc<PropertyCell>> {
        let problem = match self.resolve_import(vm, request, name, &mut Visited::default())? {
            Resolution::Cell(cell) => return Ok(cell),
            Resolution::Missing => "does not provide an export named",
            Resolution::Ambiguous => "contains conflicting star exports for name",
        };
        let specifier = program.text(program.module.requests[request as usize].specifier);
        let name = program.text(name.expect("a namespace always resolves"));
        let problem = format!("The requested module '{specifier}' {problem} '{name}'");
        let location = SourceLocation { source: program.source.clone(), position };
        Err(throw_import_error(vm, ErrorKind::SyntaxError, &problem, location))
    }

    /// Resolves a name, or with `None` the namespace, in one of this module's dependencies.
    fn resolve_import(
        &self,
        vm: &mut Vm,
        request: u32,
        name: Option<Name>,
        visited: &mut Visited,
    ) -> JsResult<Resolution> {
        let exporter = self.dependency(request);
        let Some(name) = name else { return exporter.namespace_cell(vm).map(Resolution::Cell) };
        let name = self.key(vm, name);
        exporter.resolve_export(vm, name, visited)
    }

    /// ResolveExport.
    fn resolve_export(&self, vm: &mut Vm, name: PropertyKey, visited: &mut Visited) -> JsResult<Resolution> {
        vm.check_stack()?;
        if !visited.insert((self.gc(), name)) {
            return Ok(Resolution::Missing);
        }
        let export = self.exports.borrow().get(&name).copied();
        match export {
            Some(Export::Local(cell)) => Ok(Resolution::Cell(cell)),
            Some(Export::Indirect(index)) => {
                let entry = self.program().expect("it has source").module.indirect_exports[index];
                self.resolve_import(vm, entry.request, entry.import_name, visited)
            }
            None if name == vm.names.default => Ok(Resolution::Missing),
            None => self.resolve_star_export(vm, name, visited),
        }
    }

    fn resolve_star_export(&self, vm: &mut Vm, name: PropertyKey, visited: &mut Visited) -> JsResult<Resolution> {
        let mut found = Resolution::Missing;
        for exporter in self.star_dependencies() {
            match exporter.resolve_export(vm, name, visited)? {
                Resolution::Missing => {}
                resolution if found == Resolution::Missing || found == resolution => found = resolution,
                _ => return Ok(Resolution::Ambiguous),
            }
        }
        Ok(found)
    }

    /// The names that this module and those behind its `export *`s list. Not all of them need resolve.
    fn candidate_names(&self, vm: &Vm) -> KeyList {
        let mut seen = FxHashSet::default();
        let mut names = FxHashSet::default();
        let mut pending = vec![self.gc()];
        while let Some(module) = pending.pop() {
            if seen.insert(module) {
                names.extend(module.exports.borrow().keys().copied());
                pending.extend(module.star_dependencies());
            }
        }
        let mut names = vm.root(Vec::from_iter(names));
        names.edit(&vm.heap).sort_by_cached_key(|name| match name.as_string() {
            Some(string) => string.to_utf16(),
            None => name.to_string().encode_utf16().collect(),
        });
        names
    }

    /// The namespace object of a module whose imports are loaded.
    pub fn namespace(&self, vm: &mut Vm) -> JsResult<Gc<Object>> {
        self.namespace_cell(vm)?.get().to_object(vm)
    }

    /// The cell exists before the object does, since a namespace may contain itself.
    fn namespace_cell(&self, vm: &mut Vm) -> JsResult<Gc<PropertyCell>> {
        if let Some(cell) = self.namespace.get() {
            return Ok(cell);
        }
        let cell = PropertyCell::new(vm, Value::HOLE, true);
        self.namespace.set(self, Some(cell));
        let namespace = self.create_namespace(vm).inspect_err(|_| self.namespace.set(self, None))?;
        cell.set(vm, namespace.into());
        Ok(cell)
    }

    fn create_namespace(&self, vm: &mut Vm) -> JsResult<Gc<Namespace>> {
        let mut bindings = vm.new_list();
        for &name in self.candidate_names(vm).iter() {
            if let Resolution::Cell(cell) = self.resolve_export(vm, name, &mut Visited::default())? {
                bindings.push((name, cell));
            }
        }
        Ok(Namespace::new(vm, &bindings))
    }
}
