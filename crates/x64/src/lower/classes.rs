//! Tests of what a value is, and of its truthiness. Each leaves out the cases that the value's types rule out.

use minijs_object::{JsString, Kind, Object, Value, layout};
use minijs_turbo::graph::{Class, NodeId, Operator, Rep, Types};

use super::Lowering;
use super::conditions::{Answers, Condition};
use crate::asm::Size::{Byte, Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, Gpr, Label, NOT_CELL_MASK, NUMBER_TAG, Operand, SCRATCH};
use crate::emit::Emitter;
use crate::stubs;

pub fn jump_unless_cell(asm: &mut Emitter, value: impl Into<Operand>, target: Label) {
    asm.test(Qword, value, NOT_CELL_MASK);
    asm.jump_if(Cond::NOT_ZERO, target);
}

pub fn compare_kind(asm: &mut Emitter, cell: Gpr, kind: Kind) {
    asm.cmp(Byte, cell.at(layout::HEADER_KIND), kind as i32);
}

fn has_flag(asm: &mut Emitter, cell: Gpr, flag: u8) -> Cond {
    asm.test(Byte, cell.at(layout::HEADER_FLAGS), i32::from(flag));
    Cond::NOT_ZERO
}

/// Whether a cell that has one of `types` is in a class of cells.
fn test_cell(asm: &mut Emitter, cell: Gpr, types: Types, class: Class, answers: Answers) -> Cond {
    let mut kind_is = |cond, kind| {
        compare_kind(asm, cell, kind);
        cond
    };
    match class {
        Class::String => kind_is(Cond::EQUAL, Kind::String),
        Class::Symbol => kind_is(Cond::EQUAL, Kind::Symbol),
        Class::BigInt => kind_is(Cond::EQUAL, Kind::BigInt),
        Class::Array => kind_is(Cond::EQUAL, Kind::Array),
        Class::Closure => kind_is(Cond::EQUAL, Kind::Closure),
        Class::Object => kind_is(Cond::ABOVE_EQUAL, Kind::FIRST_OBJECT),
        Class::Unique => {
            compare_kind(asm, cell, Kind::FIRST_OBJECT);
            asm.jump_if(Cond::ABOVE_EQUAL, answers.yes);
            test_cell(asm, cell, types, Class::Symbol, answers)
        }
        Class::InternedString | Class::Callable => {
            let (owner, flag) = if class == Class::Callable {
                (Class::Object, Object::CALLABLE)
            } else {
                (Class::String, JsString::INTERNED)
            };
            if !owner.types().0.contains(types & Types::CELL) {
                let is_owner = test_cell(asm, cell, types, owner, answers);
                asm.jump_if(!is_owner, answers.no);
            }
            has_flag(asm, cell, flag)
        }
        _ => unreachable!("{class:?} is no class of cells"),
    }
}

impl Lowering<'_> {
    pub(super) fn class_test(&mut self, node: NodeId, class: Class) -> Condition {
        let (types, (wholly_in, reaching_in)) = (self.types(node), class.types());
        if wholly_in.contains(types) || !reaching_in.intersects(types) {
            return Condition::constant(reaching_in.intersects(types));
        }
        match class {
            Class::BoxedInt32 => Condition::straight(self.register_or_memory(node), |asm, value| {
                asm.cmp(Qword, value, NUMBER_TAG);
                Cond::ABOVE_EQUAL
            }),
            Class::Number => self.has_any_bit(node, NUMBER_TAG),
            Class::Cell => self.has_any_bit(node, NOT_CELL_MASK).negated_if(true),
            Class::Boolean => self.is_either(node, Value::FALSE, Value::TRUE),
            Class::Nullish => self.is_either(node, Value::NULL, Value::UNDEFINED),
            _ => self.cell_class_test(node, class),
        }
    }

    fn has_any_bit(&mut self, node: NodeId, mask: Gpr) -> Condition {
        Condition::straight(self.register_or_memory(node), move |asm, value| {
            asm.test(Qword, value, mask);
            Cond::NOT_ZERO
        })
    }

    /// The two values differ in one bit, which the second has.
    fn is_either(&mut self, node: NodeId, first: Value, second: Value) -> Condition {
        Condition::straight(self.readable(node), move |asm, value| {
            asm.mov(Qword, SCRATCH, value);
            asm.alu(Alu::Or, Qword, SCRATCH, Operand::bits(first.bits() ^ second.bits()));
            asm.cmp(Qword, SCRATCH, second);
            Cond::EQUAL
        })
    }

    fn cell_class_test(&mut self, node: NodeId, class: Class) -> Condition {
        let (types, is_cell) = (self.types(node), self.is_cell(node));
        if class != Class::Unique && class.types().0.contains(types & Types::CELL) {
            return self.has_any_bit(node, NOT_CELL_MASK).negated_if(true);
        }
        Condition::branching(self.gpr(node), move |asm, value, answers| {
            if class == Class::Unique && !is_cell {
                let immediate = asm.out_of_line(move |asm| {
                    asm.jump_unless_number(value, answers.yes);
                    asm.jump(answers.no);
                });
                jump_unless_cell(asm, value, if types.intersects(Types::NUMBER) { immediate } else { answers.yes });
            } else if !is_cell {
                jump_unless_cell(asm, value, answers.no);
            }
            test_cell(asm, value, types, class, answers)
        })
    }

    pub(super) fn truthiness(&mut self, node: NodeId) -> Condition {
        match (self.graph.rep(node), self.graph.operator(node)) {
            (Rep::Bit, _) => self.condition(node),
            (Rep::Int32, _) => self.is_not_zero(node),
            (Rep::Float64, _) => Condition::straight(self.xmm(node), |asm, value| {
                asm.float_cmp(value, 0.0);
                Cond::NOT_EQUAL
            }),
            (_, Operator::Change(..)) => self.truthiness(self.graph.input(node, 0)),
            _ if self.is(node, Types::ODDBALL) => self.is_value(node, Value::TRUE),
            _ if self.is(node, Types::OBJECT | Types::SYMBOL | Types::NULLISH) => {
                self.has_any_bit(node, NOT_CELL_MASK).negated_if(true)
            }
            _ => {
                let types = self.types(node);
                Condition::branching(self.gpr(node), move |asm, value, answers| {
                    test_truthiness(asm, value, types, answers)
                })
            }
        }
    }
}

/// Every oddball is at most `undefined`, and `true` is the only truthy one.
fn test_truthiness(asm: &mut Emitter, value: Gpr, types: Types, answers: Answers) -> Cond {
    if types.intersects(Types::BOOLEAN) {
        asm.cmp(Qword, value, Value::TRUE);
        asm.jump_if(Cond::EQUAL, answers.yes);
    }
    if types.intersects(Types::ODDBALL | Types::HOLE) {
        asm.cmp(Qword, value, Value::UNDEFINED);
        asm.jump_if(Cond::BELOW_EQUAL, answers.no);
    }
    if !types.intersects(Types::CELL) {
        return test_number_truthiness(asm, value, answers);
    }
    if types.intersects(Types::NUMBER) {
        let number = asm.out_of_line(move |asm| {
            let truthy = test_number_truthiness(asm, value, answers);
            answers.give(asm, truthy);
        });
        asm.test(Qword, value, NUMBER_TAG);
        asm.jump_if(Cond::NOT_ZERO, number);
    }
    if !Types::STRING.contains(types & Types::CELL) {
        let primitive = asm.out_of_line(move |asm| test_primitive_truthiness(asm, value, answers));
        compare_kind(asm, value, Kind::FIRST_OBJECT);
        asm.jump_if(Cond::BELOW, primitive);
        return Cond::ABOVE_EQUAL;
    }
    asm.cmp(Dword, value.at(layout::STRING_LENGTH), 0);
    Cond::NOT_EQUAL
}

fn test_number_truthiness(asm: &mut Emitter, value: Gpr, answers: Answers) -> Cond {
    let double = asm.out_of_line(move |asm| {
        asm.unbox_double(FLOAT_SCRATCH, value);
        asm.float_cmp(FLOAT_SCRATCH, 0.0);
        answers.give(asm, Cond::NOT_EQUAL);
    });
    asm.jump_unless_int32(value, double);
    asm.cmp(Dword, value, 0);
    Cond::NOT_ZERO
}

fn test_primitive_truthiness(asm: &mut Emitter, cell: Gpr, answers: Answers) {
    let other = asm.label();
    compare_kind(asm, cell, Kind::String);
    asm.jump_if(Cond::NOT_EQUAL, other);
    asm.cmp(Dword, cell.at(layout::STRING_LENGTH), 0);
    answers.give(asm, Cond::NOT_EQUAL);
    asm.bind(other);
    asm.call_preserving(stubs::to_boolean as _, &[cell.into()], &[]);
    asm.cmp(Dword, SCRATCH, 0);
    answers.give(asm, Cond::NOT_ZERO);
}
