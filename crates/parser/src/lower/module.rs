//! Imports and exports.

use super::pattern::Role;
use super::{Lowered, Lowering};
use crate::ast::{DeclarationKind, Declarator, ImportEntry, IndirectExport, LocalCell, LocalExport, ModuleEntries};
use crate::ast::{ModuleRequest, Stmt};
use crate::front::Mark;
use crate::program::Arenas;
use crate::{Location, Name, Position, StmtId, VarId, VariableKind};
use boa_ast::declaration::{
    ExportDeclaration, ImportAttribute, ImportDeclaration, ImportKind, ModuleSpecifier, ReExportKind,
};
use boa_ast::expression::Identifier;
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::operations::bound_names;
use boa_ast::{Expression, ModuleItem, Spanned};
use boa_interner::Sym;
use rustc_hash::{FxHashMap, FxHashSet};

/// A module's entries, before its variables have slots.
#[derive(Default)]
pub(super) struct ModuleBuilder {
    entries: ModuleEntries,
    /// The variable of each of the entries' imports.
    imported: Vec<VarId>,
    /// Pairs of local and exported name.
    exports: Vec<(Name, Name)>,
    /// Where the last specifier was found.
    cursor: Position,
}

impl ModuleBuilder {
    /// The entries, given the module's own variables with the names that they are exported as.
    pub fn finish(mut self, exports: &[(VarId, Name)], arenas: &Arenas) -> ModuleEntries {
        let slot = |variable: VarId| match arenas[variable].location {
            Location::Cell(slot) => slot,
            _ => unreachable!("imports and exports live in cells"),
        };
        for (entry, &variable) in self.entries.imports.iter_mut().zip(&self.imported) {
            entry.slot = slot(variable);
        }
        let mut seen = FxHashSet::default();
        for &(variable, export_name) in exports {
            self.entries.local_exports.push(LocalExport { export_name, slot: slot(variable) });
            if seen.insert(variable) {
                let starts_undefined = arenas[variable].kind == VariableKind::Var;
                self.entries.local_cells.push(LocalCell { slot: slot(variable), starts_undefined });
            }
        }
        self.entries
    }
}

impl Lowering<'_> {
    pub(super) fn module_items(&mut self, items: &[ModuleItem]) -> Lowered<Box<[StmtId]>> {
        let mut body = Vec::new();
        for item in items {
            match item {
                ModuleItem::ImportDeclaration(import) => self.import(import)?,
                ModuleItem::ExportDeclaration(export) => body.extend(self.export(export)?),
                ModuleItem::StatementListItem(item) => self.statement_item(item, &mut body)?,
            }
        }
        Ok(body.into())
    }

    /// The index of a request, and the place of this mention of it.
    fn request(&mut self, specifier: ModuleSpecifier, attributes: &[ImportAttribute]) -> (u32, Position) {
        let specifier = self.name(specifier.sym());
        let mut attributes: Box<[_]> =
            attributes.iter().map(|pair| (self.name(pair.key()), self.name(pair.value()))).collect();
        attributes.sort_by_cached_key(|&(key, _)| self.names.text(key).to_utf16());
        let position = self.find_specifier(specifier);
        let requests = &mut self.module.entries.requests;
        let known = requests.iter().position(|other| other.specifier == specifier && other.attributes == attributes);
        let index = known.unwrap_or_else(|| {
            requests.push(ModuleRequest { specifier, attributes, position });
            requests.len() - 1
        });
        (index as u32, position)
    }

    /// boa keeps no place for a specifier, so this finds the next string that spells it.
    fn find_specifier(&mut self, specifier: Name) -> Position {
        let (source, text) = (self.tree.source, self.names.text(specifier).to_string());
        let from = self.module.cursor.max(self.last_position) as usize;
        let is_quote = |index: usize| matches!(source.get(index), Some(b'"' | b'\''));
        let found = memchr::memmem::find_iter(&source[from..], &text)
            .map(|offset| from + offset)
            .find(|&start| start > from && is_quote(start - 1) && is_quote(start + text.len()));
        self.module.cursor = found.map_or(from, |start| start + text.len()) as Position;
        found.map_or(from, |start| start - 1) as Position
    }

    fn import(&mut self, import: &ImportDeclaration) -> Lowered<()> {
        let mut bindings: Vec<_> = import.default().map(|binding| (binding, Some(Sym::DEFAULT))).into_iter().collect();
        match import.kind() {
            ImportKind::DefaultOrUnnamed => {}
            ImportKind::Namespaced { binding } => bindings.push((*binding, None)),
            ImportKind::Named { names } => {
                bindings.extend(names.iter().map(|name| (name.binding(), Some(name.export_name()))))
            }
        }
        let (request, _) = self.request(import.specifier(), import.attributes());
        for (binding, import_name) in bindings {
            let (name, position) = (self.name(binding.sym()), self.start(&binding));
            let import_name = import_name.map(|name| self.name(name));
            if let Some(variable) = self.declare_lexical(name, VariableKind::Import)? {
                self.resolver.facts(variable).in_cell = true;
                self.module.imported.push(variable);
                self.module.entries.imports.push(ImportEntry { request, import_name, slot: 0, position });
            }
        }
        Ok(())
    }

    fn add_export(&mut self, local: Sym, exported: Sym) {
        let names = (self.name(local), self.name(exported));
        self.module.exports.push(names);
    }

    fn export(&mut self, export: &ExportDeclaration) -> Lowered<Option<StmtId>> {
        let (default_local, statement) = match export {
            ExportDeclaration::ReExport { kind: ReExportKind::Named { names }, specifier, attributes }
                if attributes.is_empty() && self.tree.has_mark(specifier.sym(), Mark::Piece) =>
            {
                names.iter().for_each(|name| self.add_export(name.private_name(), name.alias()));
                return Ok(None);
            }
            ExportDeclaration::ReExport { specifier, .. } if self.tree.has_mark(specifier.sym(), Mark::Piece) => {
                return self.error("Unexpected token 'with'");
            }
            ExportDeclaration::ReExport { kind, specifier, attributes } => {
                let (request, position) = self.request(*specifier, attributes);
                self.re_export(kind, request, position);
                return Ok(None);
            }
            ExportDeclaration::List(names) => {
                names.iter().for_each(|name| self.add_export(name.private_name(), name.alias()));
                return Ok(None);
            }
            ExportDeclaration::VarStatement(vars) => {
                bound_names(vars).into_iter().for_each(|name| self.add_export(name, name));
                return self.variable_declaration(DeclarationKind::Var, vars.0.as_ref()).map(Some);
            }
            ExportDeclaration::Declaration(declaration) => {
                bound_names(declaration).into_iter().for_each(|name| self.add_export(name, name));
                return self.declaration(declaration);
            }
            ExportDeclaration::DefaultFunctionDeclaration(node) => {
                (node.name().sym(), self.function_declaration(node.into())?)
            }
            ExportDeclaration::DefaultGeneratorDeclaration(node) => {
                (node.name().sym(), self.function_declaration(node.into())?)
            }
            ExportDeclaration::DefaultAsyncFunctionDeclaration(node) => {
                (node.name().sym(), self.function_declaration(node.into())?)
            }
            ExportDeclaration::DefaultAsyncGeneratorDeclaration(node) => {
                (node.name().sym(), self.function_declaration(node.into())?)
            }
            ExportDeclaration::DefaultClassDeclaration(class) => {
                (class.name().sym(), Some(self.class_declaration(class)?))
            }
            ExportDeclaration::DefaultAssignmentExpression(expression) => {
                let expression = self.exported_value(expression);
                // `default` is reserved, so the variable of that name is out of the source's reach.
                let name = self.name(Sym::DEFAULT);
                let value = Some(self.named_expression(expression, name)?);
                let identifier = Identifier::new(Sym::DEFAULT, expression.span());
                let target = self.identifier_target(identifier, Role::Declare(VariableKind::Const))?;
                let declarators = Box::new([Declarator { target, value }]);
                (
                    Sym::DEFAULT,
                    Some(self.add_statement(Stmt::Declaration { kind: DeclarationKind::Const, declarators })),
                )
            }
        };
        self.add_export(default_local, Sym::DEFAULT);
        Ok(statement)
    }

    fn exported_value<'e>(&self, expression: &'e Expression) -> &'e Expression {
        if let Expression::Assign(assign) = expression
            && let AssignTarget::Identifier(name) = assign.lhs()
            && self.tree.has_mark(name.sym(), Mark::Exported)
        {
            return assign.rhs();
        }
        expression
    }

    fn re_export(&mut self, kind: &ReExportKind, request: u32, position: Position) {
        let names: Vec<_> = match kind {
            ReExportKind::Namespaced { name: None } => return self.module.entries.star_exports.push(request),
            ReExportKind::Namespaced { name: Some(name) } => vec![(None, *name)],
            ReExportKind::Named { names } => {
                names.iter().map(|name| (Some(name.private_name()), name.alias())).collect()
            }
        };
        for (import_name, export_name) in names {
            let (import_name, export_name) = (import_name.map(|name| self.name(name)), self.name(export_name));
            self.module.entries.indirect_exports.push(IndirectExport { export_name, request, import_name, position });
        }
    }

    /// Puts each exported variable in a cell and gives it with its exported name. An exported import becomes a re-export.
    pub(super) fn exported_variables(&mut self) -> Lowered<Vec<(VarId, Name)>> {
        self.check_exports()?;
        let module = &mut self.module;
        let imports: FxHashMap<_, _> = module.imported.iter().zip(&module.entries.imports).collect();
        let mut locals = Vec::new();
        for &(local, export_name) in &module.exports {
            let Some(variable) = self.resolver.declared(self.context.scope, local) else { continue };
            if let Some(&&ImportEntry { request, import_name, position, .. }) = imports.get(&variable) {
                module.entries.indirect_exports.push(IndirectExport { export_name, request, import_name, position });
            } else {
                self.resolver.facts(variable).in_cell = true;
                locals.push((variable, export_name));
            }
        }
        Ok(locals)
    }

    /// boa makes these checks too, but within one piece only.
    fn check_exports(&self) -> Lowered<()> {
        let ModuleBuilder { exports, entries, .. } = &self.module;
        if let Some(&(name, _)) =
            exports.iter().find(|export| self.resolver.declared(self.context.scope, export.0).is_none())
        {
            return self.error(format!("Export '{}' is not defined in module", self.names.text(name)));
        }
        let re_exported = entries.indirect_exports.iter().map(|export| export.export_name);
        let mut seen = FxHashSet::default();
        match exports.iter().map(|export| export.1).chain(re_exported).find(|&name| !seen.insert(name)) {
            Some(name) => self.error(format!("Duplicate export of '{}'", self.names.text(name))),
            None => Ok(()),
        }
    }
}
