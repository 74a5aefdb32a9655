//! Tables and element segments.

use minijs_machine::Type::I64;
use minijs_machine::{Address, Argument, Condition, Operand, Register};
use wasmparser::Operator;

use super::draft::{INSTANCE, leaf, routine};
use super::references::NULL;
use super::{Translator, Unhandled};
use crate::layout::{TABLE_BASE, TABLE_LENGTH};
use crate::runtime::{Trap, helpers};

impl Translator<'_> {
    fn table(&mut self, index: u32) -> Register {
        self.draft.load(I64, INSTANCE.at(self.module.layout.tables.at(index)))
    }

    pub(super) fn element_segment(&mut self, index: u32) -> Register {
        self.draft.load(I64, INSTANCE.at(self.module.layout.element_segments.at(index)))
    }

    /// Checks an index, and gives the table and the element's place.
    pub(super) fn table_element(&mut self, table: u32, index: Operand) -> (Register, Address) {
        let table = self.table(table);
        let index = self.draft.ir.in_register(I64, index);
        self.draft.trap_if(!Condition::below(I64, index, table.at(TABLE_LENGTH)), Trap::TableBounds);
        (table, self.draft.load(I64, table.at(TABLE_BASE)).at(0).indexed(index, 3))
    }

    fn call_on_table(&mut self, helper: *const (), arguments: &[Operand]) {
        self.draft.call_or_trap(leaf(helper, arguments.iter().copied().map(Argument::word)), Trap::TableBounds);
    }

    pub(super) fn table_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        match operator {
            Operator::TableGet { table } => {
                let index = self.pop_unsigned();
                let (_, element) = self.table_element(table, index);
                let value = self.draft.load(I64, element);
                self.push(I64, value);
            }
            Operator::TableSet { table } => {
                let value = self.pop();
                let index = self.pop_unsigned();
                let (cell, element) = self.table_element(table, index);
                self.store_in_cell(self.module.tables[table as usize].element, cell, element, value);
            }
            Operator::TableSize { table } => {
                let cell = self.table(table);
                let length = self.draft.load(I64, cell.at(TABLE_LENGTH));
                self.push_size(self.module.tables[table as usize].limits, length);
            }
            Operator::TableGrow { table } => {
                let arguments = [self.table(table).into(), self.pop_unsigned(), self.pop()];
                let before = self.draft.call_for_word(routine(helpers::grow_table as _, arguments.map(Argument::word)));
                self.push_size(self.module.tables[table as usize].limits, before);
            }
            Operator::TableFill { table } => {
                let [start, value, count] = self.pop_three();
                let arguments = [self.table(table).into(), start, value, count];
                self.call_on_table(helpers::fill_table as _, &arguments);
            }
            Operator::TableCopy { dst_table, src_table } => {
                let [start, from, count] = self.pop_three();
                let arguments = [self.table(dst_table).into(), start, self.table(src_table).into(), from, count];
                self.call_on_table(helpers::copy_table as _, &arguments);
            }
            Operator::TableInit { elem_index, table } => {
                let [start, from, count] = self.pop_three();
                let arguments = [self.table(table).into(), start, self.element_segment(elem_index).into(), from, count];
                self.call_on_table(helpers::init_table as _, &arguments);
            }
            Operator::ElemDrop { elem_index } => {
                self.draft.ir.store(I64, INSTANCE.at(self.module.layout.element_segments.at(elem_index)), NULL);
            }
            _ => return Some(operator),
        }
        None
    }
}
