//! Loads, stores, allocation and the write barrier.

use minijs_heap::SizeClass;
use minijs_object::{JsString, layout};
use minijs_turbo::graph::{Element, Field, NodeId, Operator, Rep, Types, Width};

use super::Lowering;
use super::classes::jump_unless_cell;
use crate::asm::Size::{Byte, Dword, Qword, Word};
use crate::asm::{Cond, Extend, FLOAT_SCRATCH, Mem, Operand, SCRATCH, Size, VM};
use crate::emit::{Address, Emitter, Input};
use crate::lir::Effect;
use crate::stubs;

/// A constant index up to this becomes a displacement.
const MAX_FOLDED_INDEX: i32 = 1 << 24;

fn size_of_width(width: Width) -> Size {
    match width {
        Width::Tagged | Width::Word => Qword,
        Width::Uint32 => Dword,
        Width::Uint8 => Byte,
    }
}

fn size_of_element(element: Element) -> Size {
    match element {
        Element::Int8 | Element::Uint8 => Byte,
        Element::Int16 | Element::Uint16 => Word,
        Element::Int32 | Element::Uint32 | Element::Float32 => Dword,
        Element::Tagged(_) | Element::Property | Element::Float64 => Qword,
    }
}

impl Lowering<'_> {
    /// The address that a load or store touches.
    pub(super) fn address_of_access(&mut self, access: NodeId) -> Address {
        let element = match self.graph.operator(access) {
            Operator::LoadField(field) | Operator::StoreField(field) => {
                return self.address(self.graph.input(access, 0), field.offset);
            }
            Operator::LoadElement(element) | Operator::StoreElement(element) => element,
            operator => unreachable!("{} touches no memory", operator.name()),
        };
        let ([base, index, owner], shift) = (self.graph.operands(access), size_of_element(element) as u8);
        // A pointer into dense elements keeps them alive by itself; one into a buffer does not.
        if !matches!(element, Element::Tagged(_) | Element::Property) {
            self.anywhere(owner);
        }
        match self.int32_constant(index).filter(|index| (0..MAX_FOLDED_INDEX).contains(index)) {
            Some(index) => self.address(base, index << shift),
            None => Address { index: Some((self.gpr(index), shift)), ..self.address(base, 0) },
        }
    }

    pub(super) fn lower_interior(&mut self, offset: i32) {
        let [cell] = self.inputs();
        let operands = (self.address(cell, offset), self.gpr_result());
        self.emit(operands, |asm, (address, result)| asm.lea(Qword, result, address));
    }

    fn load(&mut self, size: Size, is_signed: bool) {
        let operands = (self.address_of_access(self.node), self.gpr_result());
        self.emit(operands, move |asm, (address, result)| match size {
            Byte => asm.extend(if is_signed { Extend::Int8 } else { Extend::Uint8 }, result, address),
            Word => asm.extend(if is_signed { Extend::Int16 } else { Extend::Uint16 }, result, address),
            Dword | Qword => asm.mov(size, result, address),
        });
    }

    pub(super) fn lower_load_field(&mut self, field: Field) {
        self.load(size_of_width(field.width), false);
    }

    pub(super) fn lower_load_element(&mut self, element: Element) {
        if element.rep() != Rep::Float64 {
            return self.load(size_of_element(element), matches!(element, Element::Int8 | Element::Int16));
        }
        let operands = (self.address_of_access(self.node), self.xmm_result());
        self.emit(operands, move |asm, (address, result)| match element {
            Element::Float32 => asm.widen_float(result, address),
            _ => asm.float_mov(result, address),
        });
    }

    fn store(&mut self, size: Size, value: NodeId) {
        let operands = (self.address_of_access(self.node), self.register_or_constant(value));
        self.emit(operands, move |asm, (address, value)| match size {
            Qword => asm.store_word(address, value),
            _ => asm.store(size, address, value),
        });
    }

    pub(super) fn lower_store_field(&mut self, field: Field) {
        self.store(size_of_width(field.width), self.graph.input(self.node, 1));
    }

    pub(super) fn lower_store_element(&mut self, element: Element) {
        let mut value = self.graph.input(self.node, 3);
        if element != Element::Float32 {
            return self.store(size_of_element(element), value);
        }
        if self.graph.operator(value) == Operator::Float64RoundToFloat32 {
            value = self.graph.input(value, 0);
        }
        let operands = (self.address_of_access(self.node), self.xmm(value));
        self.emit(operands, |asm, (address, value)| {
            asm.narrow_float(FLOAT_SCRATCH, value);
            asm.float32_store(address, FLOAT_SCRATCH);
        });
    }

    /// The stores are instructions of their own, with no collection between them.
    pub(super) fn lower_allocate(&mut self, size: usize) {
        let (cell, result) = (self.node, self.gpr_result());
        self.emit(result, move |asm, result| {
            let refill = move |asm: &mut Emitter| {
                asm.call_preserving(stubs::allocate as _, &[Operand::Imm(size as i64)], &[]);
                asm.mov(Qword, result, SCRATCH);
            };
            let Some(class) = SizeClass::of(size) else { return refill(asm) };
            let [cursor, limit] = [0, 8].map(|field| VM.at(layout::allocation_cursor(class) + field));
            let bump = |asm: &mut Emitter, exhausted| {
                asm.mov(Qword, result, cursor);
                asm.lea(Qword, SCRATCH, result.field(class.size()));
                asm.cmp(Qword, SCRATCH, limit);
                asm.jump_if(Cond::ABOVE, exhausted);
                asm.store(Qword, cursor, SCRATCH);
            };
            asm.fast_and_slow(bump, refill);
        });
        for (index, word) in self.graph.inputs(cell).enumerate() {
            let operands: (Address, Input) = (self.address(cell, index as i32 * 8), self.anywhere(word));
            self.emit_as(Effect::Required, operands, |asm, (address, word)| asm.store(Qword, address, word));
        }
    }

    pub(super) fn lower_write_barrier(&mut self) {
        let [owner, value] = self.inputs();
        let is_boxed_number = matches!(self.graph.operator(value), Operator::Change(..) | Operator::BoxCanonical);
        if owner == self.newest_cell || is_boxed_number || !self.types(value).intersects(Types::CELL) {
            return;
        }
        let operands = (self.gpr(owner), (!self.is_cell(value)).then(|| self.register_or_memory(value)));
        self.emit(operands, |asm, (owner, value)| {
            let done = asm.label();
            value.inspect(|&value| jump_unless_cell(asm, value, done));
            asm.write_barrier(owner);
            asm.bind(done);
        });
    }

    pub(super) fn lower_char_code(&mut self) {
        let [string, index] = self.inputs();
        let offset = self.int32_constant(index).filter(|index| (0..MAX_FOLDED_INDEX).contains(index));
        let operands = (self.gpr(string), offset.is_none().then(|| self.gpr(index)), self.gpr_result());
        self.emit(operands, move |asm, (string, index, result)| {
            let read = move |asm: &mut Emitter, kind, shift: u8| {
                let index = index.map(|index| (index, shift));
                asm.mov(Qword, SCRATCH, string.at(layout::STRING_CHARS));
                asm.extend(kind, result, Mem { base: Some(SCRATCH), index, offset: offset.unwrap_or(0) << shift });
            };
            let (flags, start) = (string.at(layout::HEADER_FLAGS), asm.label());
            asm.bind(start);
            asm.fast_and_slow(
                |asm, other| {
                    asm.test(Byte, flags, i32::from(JsString::ROPE | JsString::TWO_BYTE));
                    asm.jump_if(Cond::NOT_ZERO, other);
                    read(asm, Extend::Uint8, 0);
                },
                move |asm| {
                    let rope = asm.out_of_line(move |asm| {
                        asm.call_preserving(stubs::flatten as _, &[string.into()], &[]);
                        asm.jump(start);
                    });
                    asm.test(Byte, flags, i32::from(JsString::ROPE));
                    asm.jump_if(Cond::NOT_ZERO, rope);
                    read(asm, Extend::Uint16, 1);
                },
            );
        });
    }
}
