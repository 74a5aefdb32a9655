//! Reads the sections of a module that has been validated.

use std::ops::Range;

use wasmparser::{ConstExpr, DataKind, ElementItems, ElementKind, ExternalKind, Parser, Payload, TableInit, TypeRef};

use super::*;

fn span(range: Range<u64>) -> Span {
    range.start as usize..range.end as usize
}

fn expression(expression: &ConstExpr) -> Span {
    span(expression.get_binary_reader().range())
}

fn memory_limits(ty: wasmparser::MemoryType) -> Limits {
    Limits { is_64: ty.memory64, minimum: ty.initial, maximum: ty.maximum }
}

/// Adds an item, and gives its index.
fn add<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

impl Module {
    /// `has_tail_calls` is what [`validate`] gave.
    pub fn decode(bytes: Vec<u8>, has_tail_calls: bool) -> Self {
        let mut module = Self { has_tail_calls, ..Self::default() };
        let mut parser = Parser::new(0);
        parser.set_features(FEATURES);
        parser.parse_all(&bytes).for_each(|payload| valid(module.section(valid(payload))));
        module.bytes = bytes;
        module.layout = InstanceLayout::of(&module);
        module
    }

    fn section(&mut self, payload: Payload) -> wasmparser::Result<()> {
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    self.types.add_group(&group?.into_types().collect::<Vec<_>>());
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    self.import(import?);
                }
                self.imported_functions = self.functions.len() as u32;
            }
            Payload::FunctionSection(functions) => {
                for ty in functions {
                    self.functions.push(self.types.get(ty?));
                }
            }
            Payload::TableSection(tables) => {
                for table in tables {
                    let table = table?;
                    let initializer =
                        if let TableInit::Expr(value) = &table.init { Some(expression(value)) } else { None };
                    self.table(table.ty, initializer);
                }
            }
            Payload::MemorySection(memories) => {
                for memory in memories {
                    self.memories.push(memory_limits(memory?));
                }
            }
            Payload::TagSection(tags) => {
                for tag in tags {
                    self.tags.push(self.types.get(tag?.func_type_idx));
                }
            }
            Payload::GlobalSection(globals) => {
                for global in globals {
                    let global = global?;
                    self.global(global.ty, Some(expression(&global.init_expr)));
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    self.export(export?);
                }
            }
            Payload::ElementSection(segments) => {
                for segment in segments {
                    self.element_segment(segment?)?;
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    self.data_segment(segment?);
                }
            }
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::CodeSectionEntry(body) => self.bodies.push(span(body.range())),
            Payload::CustomSection(section) => {
                let start = section.data_offset() as usize;
                self.custom_sections.push((section.name().into(), start..start + section.data().len()));
            }
            _ => {}
        }
        Ok(())
    }

    fn table(&mut self, ty: wasmparser::TableType, initializer: Option<Span>) -> u32 {
        let element = ValType::Ref(self.types.reference(ty.element_type));
        let limits = Limits { is_64: ty.table64, minimum: ty.initial, maximum: ty.maximum };
        add(&mut self.tables, TableDeclaration { element, limits, initializer })
    }

    fn global(&mut self, ty: wasmparser::GlobalType, initializer: Option<Span>) -> u32 {
        add(
            &mut self.globals,
            GlobalDeclaration { ty: self.types.value(ty.content_type), is_mutable: ty.mutable, initializer },
        )
    }

    fn import(&mut self, import: wasmparser::Import) {
        let (kind, index) = match import.ty {
            TypeRef::Func(ty) | TypeRef::FuncExact(ty) => {
                (ExternKind::Function, add(&mut self.functions, self.types.get(ty)))
            }
            TypeRef::Table(ty) => (ExternKind::Table, self.table(ty, None)),
            TypeRef::Memory(ty) => (ExternKind::Memory, add(&mut self.memories, memory_limits(ty))),
            TypeRef::Global(ty) => (ExternKind::Global, self.global(ty, None)),
            TypeRef::Tag(ty) => (ExternKind::Tag, add(&mut self.tags, self.types.get(ty.func_type_idx))),
        };
        self.imports.push(Import { module: import.module.into(), name: import.name.into(), kind, index });
    }

    fn export(&mut self, export: wasmparser::Export) {
        let kind = match export.kind {
            ExternalKind::Func | ExternalKind::FuncExact => ExternKind::Function,
            ExternalKind::Table => ExternKind::Table,
            ExternalKind::Memory => ExternKind::Memory,
            ExternalKind::Global => ExternKind::Global,
            ExternalKind::Tag => ExternKind::Tag,
        };
        self.exports.push(Export { name: export.name.into(), kind, index: export.index });
    }

    fn element_segment(&mut self, segment: wasmparser::Element) -> wasmparser::Result<()> {
        let mode = match segment.kind {
            ElementKind::Passive => Mode::Passive,
            ElementKind::Declared => Mode::Declared,
            ElementKind::Active { table_index, offset_expr } => {
                Mode::Active(table_index.unwrap_or(0), expression(&offset_expr))
            }
        };
        let contents = match segment.items {
            ElementItems::Functions(indices) => Items::Functions(indices.into_iter().collect::<Result<_, _>>()?),
            ElementItems::Expressions(_, items) => Items::Expressions(
                items.into_iter().map(|item| item.map(|item| expression(&item))).collect::<Result<_, _>>()?,
            ),
        };
        self.elements.push(Segment { mode, contents });
        Ok(())
    }

    fn data_segment(&mut self, segment: wasmparser::Data) {
        let mode = match segment.kind {
            DataKind::Passive => Mode::Passive,
            DataKind::Active { memory_index, offset_expr } => Mode::Active(memory_index, expression(&offset_expr)),
        };
        let end = segment.range.end as usize;
        self.data.push(Segment { mode, contents: end - segment.data.len()..end });
    }
}
