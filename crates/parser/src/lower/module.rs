//! Imports and exports, from the pre-parser's outline of them.

use boa_ast::Expression;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::Role;
use super::{Lowered, Lowering};
use crate::ast::{DeclarationKind, Declarator, ImportEntry, IndirectExport, LocalCell, LocalExport, ModuleEntries};
use crate::ast::{ModuleRequest, Stmt};
use crate::outline::{ModuleName, ModuleOutline, RequestOutline};
use crate::tree::Arenas;
use crate::{Binding, Location, Name, Position, ScopeId, StmtId, VarId, VariableKind};

type Attributes = Box<[(Name, Name)]>;

/// A module's entries, before its variables have slots.
#[derive(Default)]
pub(super) struct ModuleBuilder {
    entries: ModuleEntries,
    request_indices: FxHashMap<(Name, Attributes), u32>,
    /// The variable of each of the entries' imports.
    imported: Vec<VarId>,
    /// The module's own variables, with the names that they are exported as.
    exported: Vec<(VarId, Name)>,
}

impl ModuleBuilder {
    pub fn finish(mut self, scope: ScopeId, arenas: &Arenas) -> ModuleEntries {
        let slot = |variable: VarId| match arenas[variable].location {
            Location::Cell(slot) => slot,
            _ => unreachable!("imports and exports live in cells"),
        };
        for (entry, &variable) in self.entries.imports.iter_mut().zip(&self.imported) {
            entry.slot = slot(variable);
        }
        let mut seen = FxHashSet::default();
        for (variable, export_name) in self.exported {
            self.entries.local_exports.push(LocalExport { export_name, slot: slot(variable) });
            if seen.insert(variable) {
                let starts_undefined = arenas[variable].kind == VariableKind::Var;
                self.entries.local_cells.push(LocalCell { slot: slot(variable), starts_undefined });
            }
        }
        let scope = &arenas[scope];
        for &(reference, _) in &scope.functions {
            let Binding::Variable(variable) = arenas[reference].binding else { unreachable!("a module declares it") };
            self.entries.hoisted_functions.push(arenas[variable].location);
        }
        ModuleEntries { slot_count: scope.slot_count, undefined_slot_count: scope.undefined_slot_count, ..self.entries }
    }
}

impl Lowering<'_> {
    fn module_name(&mut self, name: ModuleName) -> Name {
        match name {
            ModuleName::At(position) => self.name_at(position),
            ModuleName::Default => self.default_name(),
        }
    }

    /// `default` is reserved, so a variable of that name is out of the source's reach.
    pub(super) fn default_name(&mut self) -> Name {
        self.resolver.names.intern_ascii("default")
    }

    /// Lists the modules that this one names, and declares what it imports from them.
    pub(super) fn module_requests(&mut self, outline: &ModuleOutline) {
        for declaration in &outline.requests {
            let request = self.request_index(declaration);
            for &(import_name, position) in &declaration.imports {
                let import_name = import_name.map(|name| self.module_name(name));
                let local = self.name_at(position);
                let variable = self.resolver.declare(self.context.scope, local, VariableKind::Import);
                self.resolver.facts(variable).in_cell = true;
                self.module.imported.push(variable);
                self.module.entries.imports.push(ImportEntry { request, import_name, slot: 0, position });
            }
            for &(import_name, export_name) in &declaration.re_exports {
                let import_name = import_name.map(|name| self.module_name(name));
                let export_name = self.module_name(export_name);
                let export = IndirectExport { export_name, request, import_name, position: declaration.specifier };
                self.module.entries.indirect_exports.push(export);
            }
            if declaration.exports_all {
                self.module.entries.star_exports.push(request);
            }
        }
    }

    fn request_index(&mut self, request: &RequestOutline) -> u32 {
        let specifier = self.name_at(request.specifier);
        let mut attributes: Box<[_]> =
            request.attributes.iter().map(|&(key, value)| (self.name_at(key), self.name_at(value))).collect();
        attributes.sort_by_cached_key(|&(key, _)| self.resolver.names.text(key).to_utf16());
        let requests = &mut self.module.entries.requests;
        *self.module.request_indices.entry((specifier, attributes.clone())).or_insert_with(|| {
            requests.push(ModuleRequest { specifier, attributes, position: request.specifier });
            requests.len() as u32 - 1
        })
    }

    /// `export default value`.
    pub(super) fn export_default(&mut self, value: &Expression, position: Position) -> Lowered<StmtId> {
        let name = self.default_name();
        let value = Some(self.named_expression(value, name)?);
        let target = self.name_target(name, position, Role::Declare(VariableKind::Const))?;
        let declarators = Box::new([Declarator { target, value }]);
        Ok(self.add_statement(Stmt::Declaration { kind: DeclarationKind::Const, declarators }))
    }

    /// Puts each exported variable in a cell. An exported import becomes a re-export.
    pub(super) fn module_exports(&mut self, outline: &ModuleOutline) {
        let imports: FxHashMap<VarId, usize> = self.module.imported.iter().copied().zip(0..).collect();
        for &(local, exported) in &outline.exports {
            let local = self.module_name(local);
            let export_name = self.module_name(exported);
            let variable = self.resolver.declared(self.context.scope, local).expect("the pre-parser has checked it");
            if let Some(&index) = imports.get(&variable) {
                let ImportEntry { request, import_name, position, .. } = self.module.entries.imports[index];
                self.module.entries.indirect_exports.push(IndirectExport {
                    export_name,
                    request,
                    import_name,
                    position,
                });
            } else {
                self.resolver.facts(variable).in_cell = true;
                self.module.exported.push((variable, export_name));
            }
        }
    }
}
