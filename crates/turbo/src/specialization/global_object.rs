//! Folds the cells of globals and of module bindings to their values, or to loads of a known type.

use minijs_bytecode::Instruction;
use minijs_heap::Gc;
use minijs_object::{CellState, LoadPlan, PropertyCell};

use super::queries::{global_object_of, native_context_of};
use crate::assembler::Assembler;
use crate::editor::Editor;
use crate::fields;
use crate::graph::{Class, Field, MinusZero, NodeId, Operator, Reason, Role, Types};
use crate::reducer::{Reducer, Reduction};

pub struct GlobalObjectSpecialization;

impl Reducer<Editor<'_>> for GlobalObjectSpecialization {
    fn name(&self) -> &'static str {
        "global object specialization"
    }

    fn reduce(&mut self, editor: &mut Editor, node: NodeId) -> Reduction {
        match editor.generic(node) {
            Some(Instruction::LoadGlobalOrUndefined { site, .. }) => {
                let cell = global_cell(editor, node, site);
                Assembler::rewrite(editor, node, |asm| match cell {
                    Some(cell) => load_cell(asm, cell, Binding::Global),
                    None => load_missing(asm, node, site),
                })
            }
            Some(Instruction::LoadGlobal { site, .. }) => {
                let cell = global_cell(editor, node, site);
                Assembler::rewrite(editor, node, |asm| load_cell(asm, cell?, Binding::Global))
            }
            Some(Instruction::StoreGlobal { site, .. }) => {
                let (cell, value) = (global_cell(editor, node, site), editor.input(node, 0));
                Assembler::rewrite(editor, node, |asm| store_cell(asm, cell?, Binding::Global, value))
            }
            Some(Instruction::StoreCell { .. }) => {
                let (cell, value) = (editor.cell_of(editor.input(node, 0)), editor.input(node, 1));
                Assembler::rewrite(editor, node, |asm| store_cell(asm, cell?, Binding::Module, value))
            }
            _ => reduce_module_load(editor, node),
        }
    }
}

/// Whose cell it is. A module's may also be reached through a pointer that is not constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Global,
    Module,
}

/// The cell that the name stands for now, whether or not this site has run.
fn global_cell(editor: &mut Editor, node: NodeId, site: u32) -> Option<Gc<PropertyCell>> {
    let name = editor.feedback(editor.origin(node)).globals[site as usize].name;
    native_context_of(editor, node).lexical(name).or_else(|| {
        match global_object_of(editor, node).plan_load(editor.vm, name)? {
            LoadPlan::Cell(cell) => Some(cell),
            _ => None,
        }
    })
}

/// As in `typeof window`, where there is none.
fn load_missing(asm: &mut Assembler, node: NodeId, site: u32) -> Option<NodeId> {
    let name = asm.feedback(asm.current_origin).globals[site as usize].name;
    let watchpoints = native_context_of(asm, node).watch_missing_global(asm.vm, name)?;
    watchpoints.into_iter().all(|watchpoint| asm.depend_on(watchpoint)).then(|| asm.undefined())
}

fn reduce_module_load(editor: &mut Editor, node: NodeId) -> Reduction {
    match editor.operator(node) {
        Operator::LoadField(field) if field.role == Role::Cell && field.types.contains(Types::HOLE) => {
            let cell = editor.cell_of(editor.input(node, 0));
            Assembler::rewrite(editor, node, |asm| load_cell(asm, cell?, Binding::Module))
        }
        _ => Reduction::Unchanged,
    }
}

/// Makes the code depend on the cell staying in use and in its state.
fn watch(asm: &mut Assembler, cell: Gc<PropertyCell>) -> Option<CellState> {
    let watchpoint = (!cell.get().is_hole()).then(|| cell.watch(asm.vm))?;
    asm.depend_on(watchpoint).then(|| cell.state())
}

fn value_field(cell: Gc<PropertyCell>, binding: Binding) -> Field {
    let types = match cell.state() {
        CellState::Int32 => Types::INT32,
        CellState::Number => Types::NUMBER,
        CellState::String => Types::STRING,
        CellState::Object => Types::OBJECT,
        _ => Types::VALUE,
    };
    fields::cell_value((binding == Binding::Global).then_some(cell.address() as u64), types)
}

pub fn load_cell(asm: &mut Assembler, cell: Gc<PropertyCell>, binding: Binding) -> Option<NodeId> {
    Some(match watch(asm, cell)? {
        CellState::Declared | CellState::Constant => asm.constant(cell.get()),
        _ => {
            let base = asm.constant(cell);
            asm.load(value_field(cell, binding), base)
        }
    })
}

pub fn store_cell(asm: &mut Assembler, cell: Gc<PropertyCell>, binding: Binding, mut value: NodeId) -> Option<NodeId> {
    let needs_check = cell.state() != CellState::Mutable;
    if cell.is_read_only()
        || cell.state() == CellState::Declared
        || (needs_check && !asm.may_speculate(asm.current_origin))
    {
        return None;
    }
    match watch(asm, cell)? {
        CellState::Declared | CellState::Constant => {
            asm.check_identical(value, cell.get(), Reason::WrongValue);
            return Some(value);
        }
        CellState::Int32 => value = asm.check_int32(value, MinusZero::Fails),
        CellState::Number => asm.check_class(Class::Number, value),
        CellState::String => asm.check_class(Class::String, value),
        CellState::Object => asm.check_class(Class::Object, value),
        CellState::Mutable => {}
    }
    let base = asm.constant(cell);
    asm.store(value_field(cell, binding), base, base, value);
    Some(value)
}
