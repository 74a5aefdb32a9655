//! Structs and arrays.

use minijs_heap::SizeClass;
use minijs_machine::Type::{I32, I64, V128};
use minijs_machine::{Address, Argument, Binary, Condition, Op, Operand, Register, Vector};
use minijs_object::layout::{OBJECT_ELEMENTS, OBJECT_SLOTS, OPAQUE_CLASS, allocation_cursor, empty_elements};
use wasmparser::Operator;

use super::draft::{Operands, leaf, routine};
use super::{Translator, Unhandled};
use crate::layout::{ELEMENTS, LENGTH, SEGMENT_LENGTH};
use crate::runtime::{Trap, helpers};
use crate::types::{DefinedType, ValType};

impl Translator<'_> {
    /// A new object whose data the caller fills in at once.
    fn allocate(&mut self, ty: &'static DefinedType, size: usize) -> Register {
        let ir = &mut self.draft.ir;
        let cell = ir.early_register(I64);
        let refill = routine(helpers::allocate as _, [Argument::word(size as i32)]).giving(I64, cell);
        if let Some(class) = SizeClass::of(size) {
            let [cursor, limit] = [0, 8].map(|offset| Register::CONTEXT.at(allocation_cursor(class) + offset));
            let bump = |ir: &mut minijs_machine::Builder, exhausted| {
                ir.load(I64, cell, cursor);
                ir.push(Op::AddressOf { ty: I64, result: Register::SCRATCH, address: cell.at(class.size() as i32) });
                ir.jump_if(!Condition::below_equal(I64, Register::SCRATCH, limit), exhausted);
                ir.store(I64, cursor, Register::SCRATCH);
            };
            ir.fast_and_slow(bump, |ir| ir.call(refill));
        } else {
            ir.call(refill);
        }
        for (offset, word) in [
            (0, self.target.opaque_header),
            (OBJECT_SLOTS, 0),
            (OBJECT_ELEMENTS, empty_elements() as u64),
            (OPAQUE_CLASS, ty.address() as u64),
        ] {
            ir.store(I64, cell.at(offset), Operand::bits(word));
        }
        cell
    }

    fn new_struct(&mut self, ty: &'static DefinedType, is_default: bool) {
        let (fields, size) = ty.fields();
        let values: Operands = if is_default {
            fields.iter().map(|field| self.default_value(field.ty)).collect()
        } else {
            self.pop_many(fields.len())
        };
        let cell = self.allocate(ty, size);
        for (field, value) in fields.iter().zip(values) {
            self.draft.ir.store(field.ty.machine(), cell.at(field.offset), value);
        }
        self.push(I64, cell);
    }

    fn new_fixed_array(&mut self, ty: &'static DefinedType, length: u32) {
        let element = ty.element();
        let values = self.pop_many(length as usize);
        let cell = self.allocate(ty, ELEMENTS as usize + (values.len() * element.size()).next_multiple_of(8));
        self.draft.ir.store(I64, cell.at(LENGTH), length as i32);
        for (offset, value) in (ELEMENTS..).step_by(element.size()).zip(values) {
            self.draft.ir.store(element.machine(), cell.at(offset), value);
        }
        self.push(I64, cell);
    }

    /// Pushes an array of zero bits.
    fn new_array(&mut self, ty: &'static DefinedType, length: Operand) -> Operand {
        let arguments = [Operand::bits(ty.address() as u64), length].map(Argument::word);
        let array = self.draft.call_or_trap(routine(helpers::new_array as _, arguments), Trap::Pending);
        self.push(I64, array);
        array.into()
    }

    fn call_on_array(&mut self, helper: *const (), arguments: [Operand; 5]) {
        self.draft.call_or_trap(leaf(helper, arguments.map(Argument::word)), Trap::ArrayBounds);
    }

    fn fill(&mut self, element: ValType, [array, start, count]: [Operand; 3], value: Operand) {
        let [low, high] = match element {
            ValType::V128 => {
                let vector = self.draft.ir.in_register(V128, value);
                [0, 1].map(|lane| self.draft.ir.vector(Vector::Extract(lane), V128, I64, &[vector]).into())
            }
            ValType::F32 | ValType::F64 => [self.draft.float_bits(element.machine(), value), 0.into()],
            _ => [value, 0.into()],
        };
        self.call_on_array(helpers::fill_array as _, [array, start, count, low, high]);
    }

    /// Pops an array and an index, checks both, and gives the array and the element's place.
    fn pop_element(&mut self, element: ValType) -> (Register, Address) {
        let index = self.pop_register();
        let array = self.pop_object();
        self.draft.trap_if(!Condition::below(I32, index, array.at(LENGTH)), Trap::ArrayBounds);
        let (index, shift) = match element.machine().size_log2() {
            4 => (self.draft.binary(Binary::Add, I64, index, index), 3),
            shift => (index, shift),
        };
        (array, array.at(ELEMENTS).indexed(index, shift))
    }

    fn push_field(&mut self, ty: ValType, is_signed: bool, address: Address) {
        let value = self.draft.load_extending(ty.machine(), is_signed, address);
        self.push(if ty.size() < 4 { I32 } else { ty.machine() }, value);
    }

    fn new_array_from_data(&mut self, ty: &'static DefinedType, segment: u32) {
        let [count, from] = [self.pop_unsigned(), self.pop_unsigned()];
        let segment = self.data_segment(segment);
        let size = self.draft.binary(Binary::Mul, I64, count, ty.element().size() as i32);
        let end = self.draft.binary(Binary::Add, I64, size, from);
        self.draft.trap_if(!Condition::below_equal(I64, end, segment.at(SEGMENT_LENGTH)), Trap::DataSegmentBounds);
        let array = self.new_array(ty, count);
        self.call_on_array(helpers::init_array_from_data as _, [array, 0.into(), segment.into(), from, count]);
    }

    fn new_array_from_elements(&mut self, ty: &'static DefinedType, segment: u32) {
        let [count, from] = [self.pop_unsigned(), self.pop_unsigned()];
        let segment = self.element_segment(segment).into();
        let check = leaf(helpers::has_elements as _, [segment, from, count].map(Argument::word));
        self.draft.call_or_trap(check, Trap::ElementSegmentBounds);
        let array = self.new_array(ty, count);
        self.call_on_array(helpers::init_array_from_elements as _, [array, 0.into(), segment, from, count]);
    }

    fn init_array(&mut self, helper: *const (), segment: Register) {
        let [start, from, count] = self.pop_three();
        let array = self.pop_object();
        self.call_on_array(helper, [array.into(), start, segment.into(), from, count]);
    }

    pub(super) fn aggregate_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        let types = &self.module.types;
        match operator {
            StructNew { struct_type_index } => self.new_struct(types.get(struct_type_index), false),
            StructNewDefault { struct_type_index } => self.new_struct(types.get(struct_type_index), true),
            StructGet { struct_type_index, field_index }
            | StructGetS { struct_type_index, field_index }
            | StructGetU { struct_type_index, field_index } => {
                let field = types.get(struct_type_index).fields().0[field_index as usize];
                let object = self.pop_object();
                self.push_field(field.ty, matches!(operator, StructGetS { .. }), object.at(field.offset));
            }
            StructSet { struct_type_index, field_index } => {
                let field = types.get(struct_type_index).fields().0[field_index as usize];
                let value = self.pop();
                let object = self.pop_object();
                self.store_in_cell(field.ty, object, object.at(field.offset), value);
            }
            ArrayNew { array_type_index } | ArrayNewDefault { array_type_index } => {
                let ty = types.get(array_type_index);
                let length = self.pop_unsigned();
                let value = if matches!(operator, ArrayNew { .. }) {
                    self.pop()
                } else {
                    Operand::bits(ty.element().default_bits())
                };
                let array = self.new_array(ty, length);
                if value != 0.into() {
                    self.fill(ty.element(), [array, 0.into(), length], value);
                }
            }
            ArrayNewFixed { array_type_index, array_size } => {
                self.new_fixed_array(types.get(array_type_index), array_size)
            }
            ArrayNewData { array_type_index, array_data_index } => {
                self.new_array_from_data(types.get(array_type_index), array_data_index);
            }
            ArrayNewElem { array_type_index, array_elem_index } => {
                self.new_array_from_elements(types.get(array_type_index), array_elem_index);
            }
            ArrayGet { array_type_index } | ArrayGetS { array_type_index } | ArrayGetU { array_type_index } => {
                let element = types.get(array_type_index).element();
                let (_, address) = self.pop_element(element);
                self.push_field(element, matches!(operator, ArrayGetS { .. }), address);
            }
            ArraySet { array_type_index } => {
                let element = types.get(array_type_index).element();
                let value = self.pop();
                let (array, address) = self.pop_element(element);
                self.store_in_cell(element, array, address, value);
            }
            ArrayLen => {
                let array = self.pop_object();
                self.push_field(ValType::I32, false, array.at(LENGTH));
            }
            ArrayFill { array_type_index } => {
                let [start, value, count] = self.pop_three();
                let array = self.pop_object();
                self.fill(types.get(array_type_index).element(), [array.into(), start, count], value);
            }
            ArrayCopy { .. } => {
                let [count, from] = [self.pop_unsigned(), self.pop_unsigned()];
                let source = self.pop_object();
                let start = self.pop_unsigned();
                let array = self.pop_object();
                self.call_on_array(helpers::copy_array as _, [array.into(), start, source.into(), from, count]);
            }
            ArrayInitData { array_data_index, .. } => {
                let segment = self.data_segment(array_data_index);
                self.init_array(helpers::init_array_from_data as _, segment);
            }
            ArrayInitElem { array_elem_index, .. } => {
                let segment = self.element_segment(array_elem_index);
                self.init_array(helpers::init_array_from_elements as _, segment);
            }
            _ => return Some(operator),
        }
        None
    }
}
