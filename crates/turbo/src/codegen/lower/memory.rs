//! Loads, stores, allocation and the write barrier.

use minijs_heap::SizeClass;
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::{Address, AliasClass, Argument, Builder, Condition, Op, Operand, Register, Type, Unary};
use minijs_object::{JsString, Kind, Object, layout};

use super::Lowering;
use super::boxing::{has_flags, is_cell, routine};
use crate::codegen::routines;
use crate::graph::{self, Element, Field, NodeId, Operator, Traits, Types, Width};
use crate::vectorizer::type_of_element;

/// A constant index up to this becomes a displacement.
const MAX_FOLDED_INDEX: i32 = 1 << 24;

fn type_of_width(width: Width) -> Type {
    match width {
        Width::Tagged | Width::Word => I64,
        Width::Uint32 => I32,
        Width::Uint8 => I8,
    }
}

fn alias_class(class: graph::AliasClass) -> AliasClass {
    const { assert!(graph::AliasClass::COUNT <= AliasClass::COUNT) };
    AliasClass(class.index() as u8)
}

/// Tells the collector that an old cell may now point at a young one.
pub fn write_barrier(ir: &mut Builder, owner: Register) {
    let needs_remembering = !Condition::equal(I8, owner.at(layout::HEADER_STATE), 0);
    ir.rarely(needs_remembering, |ir| ir.call(routine(routines::remember as _, [Argument::word(owner)])));
}

impl Lowering<'_> {
    fn field_address(&mut self, field: Field) -> Address {
        let [base] = self.inputs();
        // A property that a store adds is in no class of loads, but its slot may have been read under another name.
        let class = if field.clobbers() == 0 { AliasClass::ANY } else { alias_class(field.class) };
        Address { class, ..self.address(base, field.offset) }
    }

    fn small_index(&self, index: NodeId) -> Option<i32> {
        self.int32_constant(index).filter(|index| (0..MAX_FOLDED_INDEX).contains(index))
    }

    fn element_address(&mut self, element: Element) -> Address {
        let [base, index, owner] = self.inputs();
        let shift = type_of_element(element).size_log2();
        let address = match self.small_index(index) {
            Some(index) => self.address(base, index << shift),
            None => self.address(base, 0).indexed(self.register(index), shift),
        };
        // A pointer into dense elements keeps them alive by itself; one into a buffer does not.
        match element {
            Element::Volatile(_) => address,
            Element::Tagged(_) => Address { class: alias_class(element.class()), ..address },
            _ => Address { class: alias_class(element.class()), owner: self.registers[owner], ..address },
        }
    }

    pub(super) fn lower_interior(&mut self, offset: i32) {
        let [cell] = self.inputs();
        let address = self.address(cell, offset);
        let result = self.result();
        self.ir.push(Op::AddressOf { ty: I64, result, address });
    }

    pub(super) fn lower_load_field(&mut self, field: Field) {
        let address = self.field_address(field);
        let result = self.result();
        self.ir.load(type_of_width(field.width), result, address);
    }

    pub(super) fn lower_load_element(&mut self, element: Element) {
        self.prefetch_later_element(element);
        let address = self.element_address(element);
        let result = self.result();
        match type_of_element(element) {
            F32 => self.ir.unary(Unary::Widen, F32, result, address),
            ty => self.ir.push(Op::Load {
                ty,
                is_signed: matches!(element, Element::Int8 | Element::Int16),
                result,
                address,
            }),
        }
    }

    pub(super) fn lower_store_field(&mut self, field: Field) {
        let [_, value] = self.inputs();
        let address = self.field_address(field);
        self.ir.store(type_of_width(field.width), address, self.operand(value));
    }

    pub(super) fn lower_store_element(&mut self, element: Element) {
        let [_, _, _, mut value] = self.inputs();
        let address = self.element_address(element);
        if element != Element::Float32 {
            return self.ir.store(type_of_element(element), address, self.operand(value));
        }
        if self.graph.operator(value) == Operator::Float64RoundToFloat32 {
            value = self.graph.input(value, 0);
        }
        let value = self.register(value);
        self.ir.sequence(|ir| {
            ir.unary(Unary::Narrow, F64, Register::FLOAT_SCRATCH, value);
            ir.store(F32, address, Register::FLOAT_SCRATCH);
        });
    }

    /// The stores are instructions of their own, with no collection between them.
    pub(super) fn lower_allocate(&mut self, size: usize) {
        if self.registers[self.node].is_some() {
            // It is an array that has been made with its store.
            return;
        }
        if let Some(array) = self.array_for_store(size) {
            return self.allocate_with_store(array, size);
        }
        let cell = self.allocate_result(size);
        for (index, word) in self.graph.inputs(self.node).enumerate() {
            self.ir.store(I64, cell.at(index as i32 * 8), self.operand(word));
        }
    }

    /// The array that is allocated next, if the current node is its store and is small enough to lie in the same cell.
    fn array_for_store(&self, size: usize) -> Option<NodeId> {
        let graph = self.graph;
        let mut following = self.cfg[self.block].body().skip(self.position + 1);
        let next = following.find(|&node| graph.operator(node).has(Traits::EFFECT))?;
        if graph.operator(next) != Operator::Allocate(layout::OBJECT_SIZE as u32) || graph.input_count(next) != 3 {
            return None;
        }
        let [header, slots, elements] = graph.operands(next);
        let is_array = self.constant(header)?.to_le_bytes()[layout::HEADER_KIND as usize] == Kind::Array as u8;
        let is_owner = graph.operator(elements) == Operator::Interior(layout::STORE_ELEMENTS)
            && graph.input(elements, 0) == self.node;
        let is_small = size <= layout::STORE_ELEMENTS as usize + 8 * Object::MAX_INLINE_ELEMENTS;
        (is_array && is_owner && is_small && self.constant(slots).is_some()).then_some(next)
    }

    /// The store has no header of its own: the array's pointer to it lies there.
    fn allocate_with_store(&mut self, array: NodeId, store_size: usize) {
        let cell = self.allocate_result(layout::OBJECT_ELEMENTS as usize + store_size);
        self.registers[array] = Some(cell);
        let fixed = self.graph.inputs(array).take(2).map(|word| self.operand(word));
        let mut words: Vec<Operand> = fixed.collect();
        let (store, elements) = (self.result(), self.ir.register(I64));
        for (result, offset) in [(store, 0), (elements, layout::STORE_ELEMENTS)] {
            self.ir.push(Op::AddressOf { ty: I64, result, address: cell.at(layout::OBJECT_ELEMENTS + offset) });
        }
        words.push(elements.into());
        words.extend(self.graph.inputs(self.node).skip(1).map(|word| self.operand(word)));
        for (index, word) in (0..).zip(words) {
            self.ir.store(I64, cell.at(index * 8), word);
        }
    }

    /// Makes the current node's value a new cell, which is yet to be filled.
    pub(super) fn allocate_result(&mut self, size: usize) -> Register {
        let cell = self.result();
        let refill = |ir: &mut Builder| {
            ir.call(routine(routines::allocate as _, [Argument::word(size as i32)]).giving(I64, cell));
        };
        if let Some(class) = SizeClass::of(size) {
            let cursor = Register::CONTEXT.at(layout::allocation_cursor(class));
            let limit = Register::CONTEXT.at(layout::allocation_cursor(class) + 8);
            let bump = |ir: &mut Builder, exhausted| {
                ir.load(I64, cell, cursor);
                ir.push(Op::AddressOf { ty: I64, result: Register::SCRATCH, address: cell.at(class.size() as i32) });
                ir.jump_if(!Condition::below_equal(I64, Register::SCRATCH, limit), exhausted);
                ir.store(I64, cursor, Register::SCRATCH);
            };
            self.ir.fast_and_slow(bump, refill);
        } else {
            refill(&mut self.ir);
        }
        cell
    }

    pub(super) fn lower_write_barrier(&mut self) {
        let [owner, value] = self.inputs();
        let is_young = owner == self.last_allocation && matches!(self.graph.operator(owner), Operator::Allocate(_));
        let is_boxed_number = matches!(self.graph.operator(value), Operator::Change(..) | Operator::BoxCanonical);
        if is_young || is_boxed_number || !self.types(value).intersects(Types::CELL) {
            return;
        }
        let owner = self.register(owner);
        if self.is_known_cell(value) {
            return write_barrier(&mut self.ir, owner);
        }
        let value = self.register(value);
        self.ir.sequence(|ir| {
            let done = ir.label();
            ir.jump_if(!is_cell(value), done);
            write_barrier(ir, owner);
            ir.bind(done);
        });
    }

    pub(super) fn lower_char_code(&mut self) {
        let [string, index] = self.inputs();
        let string = self.register(string);
        let in_characters = match self.small_index(index) {
            Some(offset) => Register::SCRATCH.at(offset),
            None => Register::SCRATCH.at(0).indexed(self.register(index), 0),
        };
        let result = self.result();
        let read = |ir: &mut Builder, ty: Type| {
            let shift = ty.size_log2();
            ir.load(I64, Register::SCRATCH, string.at(layout::STRING_CHARS));
            ir.load(ty, result, Address { shift, offset: in_characters.offset << shift, ..in_characters });
        };
        self.ir.sequence(|ir| {
            let start = ir.label();
            ir.bind(start);
            let rope = ir.out_of_line(|ir| {
                ir.call(routine(routines::flatten as _, [Argument::word(string)]).removable());
                ir.jump(start);
            });
            ir.fast_and_slow(
                |ir, other| {
                    ir.jump_if(has_flags(string, JsString::ROPE | JsString::TWO_BYTE), other);
                    read(ir, I8);
                },
                |ir| {
                    ir.jump_if(has_flags(string, JsString::ROPE), rope);
                    read(ir, I16);
                },
            );
        });
    }
}
