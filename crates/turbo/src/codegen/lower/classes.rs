//! Tests of what a value is, and of its truthiness. Each leaves out the cases that the value's types rule out.

use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{Argument, Binary, Builder, Condition, Operand, Register, Relation};
use minijs_object::{JsString, Kind, Object, Value, layout};

use super::Lowering;
use super::boxing::{
    boxed, double_in_scratch, has_flags, has_kind, is_boxed_int32, is_cell, is_number, is_object_cell, is_value,
    routine,
};
use super::conditions::Answers;
use crate::codegen::routines;
use crate::graph::{Class, NodeId, Operator, Rep, Types};

/// Whether a cell that has one of `types` is in a class of cells.
fn test_cell(ir: &mut Builder, cell: Register, types: Types, class: Class, answers: Answers) -> Condition {
    let mut flagged = |owner: Class, flag| {
        if !owner.types().0.contains(types & Types::CELL) {
            let is_owner = test_cell(ir, cell, types, owner, answers);
            ir.jump_if(!is_owner, answers.no);
        }
        has_flags(cell, flag)
    };
    match class {
        Class::String => has_kind(cell, Kind::String),
        Class::Symbol => has_kind(cell, Kind::Symbol),
        Class::BigInt => has_kind(cell, Kind::BigInt),
        Class::Array => has_kind(cell, Kind::Array),
        Class::Closure => has_kind(cell, Kind::Closure),
        Class::Object => is_object_cell(cell),
        Class::InternedString => flagged(Class::String, JsString::INTERNED),
        Class::Callable => flagged(Class::Object, Object::CALLABLE),
        Class::Unique => {
            ir.jump_if(is_object_cell(cell), answers.yes);
            has_kind(cell, Kind::Symbol)
        }
        _ => unreachable!("{class:?} is no class of cells"),
    }
}

/// The two values differ in one bit, which the second has.
fn is_either(ir: &mut Builder, value: Register, first: Value, second: Value) -> Condition {
    ir.binary(Binary::Or, I64, Register::SCRATCH, value, Operand::bits(first.bits() ^ second.bits()));
    is_value(Register::SCRATCH, second)
}

impl Lowering<'_> {
    pub(super) fn class_test(&mut self, node: NodeId, class: Class, answers: Answers) -> Condition {
        let types = self.types(node);
        let (wholly_in, reaching_in) = class.types();
        if wholly_in.contains(types) || !reaching_in.intersects(types) {
            return Condition::constant(reaching_in.intersects(types));
        }
        let is_known_cell = self.is_known_cell(node);
        let value = self.register(node);
        let ir = &mut self.ir;
        match class {
            Class::BoxedInt32 => is_boxed_int32(value),
            Class::Number => is_number(value),
            Class::Cell => is_cell(value),
            Class::Boolean => is_either(ir, value, Value::FALSE, Value::TRUE),
            Class::Nullish => is_either(ir, value, Value::NULL, Value::UNDEFINED),
            _ if class != Class::Unique && wholly_in.contains(types & Types::CELL) => is_cell(value),
            _ if is_known_cell => test_cell(ir, value, types, class, answers),
            _ => {
                let if_no_cell = match class {
                    Class::Unique if types.intersects(Types::NUMBER) => {
                        ir.out_of_line(|ir| answers.give(ir, !is_number(value)))
                    }
                    Class::Unique => answers.yes,
                    _ => answers.no,
                };
                ir.jump_if(!is_cell(value), if_no_cell);
                test_cell(ir, value, types, class, answers)
            }
        }
    }

    pub(super) fn truthiness(&mut self, node: NodeId, answers: Answers) -> Condition {
        match (self.graph.rep(node), self.graph.operator(node)) {
            (Rep::Bit, _) => self.condition(node, answers),
            (Rep::Int32, _) => self.is_not_zero(node),
            (Rep::Float64, _) => is_truthy_double(self.register(node)),
            (_, Operator::Change(..)) => self.truthiness(self.graph.input(node, 0), answers),
            _ if self.is(node, Types::ODDBALL) => is_value(self.operand(node), Value::TRUE),
            _ if self.is(node, Types::OBJECT | Types::SYMBOL | Types::NULLISH) => is_cell(self.register(node)),
            _ => {
                let types = self.types(node);
                let value = self.register(node);
                test_truthiness(&mut self.ir, value, types, answers)
            }
        }
    }
}

fn is_truthy_double(value: Register) -> Condition {
    Condition::new(Relation::Apart, F64, value, 0.0)
}

fn is_truthy_string(string: Register) -> Condition {
    !Condition::equal(I32, string.at(layout::STRING_LENGTH), 0)
}

/// Every oddball is at most `undefined`, and `true` is the only truthy one.
fn test_truthiness(ir: &mut Builder, value: Register, types: Types, answers: Answers) -> Condition {
    if types.intersects(Types::BOOLEAN) {
        ir.jump_if(is_value(value, Value::TRUE), answers.yes);
    }
    if types.intersects(Types::ODDBALL | Types::HOLE) {
        ir.jump_if(Condition::below_equal(I64, value, boxed(Value::UNDEFINED)), answers.no);
    }
    if !types.intersects(Types::CELL) {
        return test_number_truthiness(ir, value, answers);
    }
    if types.intersects(Types::NUMBER) {
        let number = ir.out_of_line(|ir| {
            let is_truthy = test_number_truthiness(ir, value, answers);
            answers.give(ir, is_truthy);
        });
        ir.jump_if(is_number(value), number);
    }
    if Types::STRING.contains(types & Types::CELL) {
        return is_truthy_string(value);
    }
    let primitive = ir.out_of_line(|ir| test_primitive_truthiness(ir, value, answers));
    ir.jump_if(!is_object_cell(value), primitive);
    Condition::constant(true)
}

fn test_number_truthiness(ir: &mut Builder, value: Register, answers: Answers) -> Condition {
    let double = ir.out_of_line(|ir| {
        double_in_scratch(ir, value);
        answers.give(ir, is_truthy_double(Register::FLOAT_SCRATCH));
    });
    ir.jump_if(!is_boxed_int32(value), double);
    !Condition::equal(I32, value, 0)
}

fn test_primitive_truthiness(ir: &mut Builder, cell: Register, answers: Answers) {
    let other = ir.label();
    ir.jump_if(!has_kind(cell, Kind::String), other);
    answers.give(ir, is_truthy_string(cell));
    ir.bind(other);
    answers.give_result_of(ir, routine(routines::to_boolean as _, [Argument::word(cell)]));
}
