//! `===` on values of unknown types. Only doubles, BigInts, ropes and two-byte strings reach Rust.

use minijs_machine::Type::{I8, I16, I32, I64};
use minijs_machine::{Argument, Binary, Builder, Call, Callee, Condition, Convention, Register, Relation, Target};
use minijs_object::{JsString, Kind, layout};

use super::Lowering;
use super::boxing::{has_flags, has_kind, is_boxed_int32, is_cell, is_number, is_object_cell, routine};
use super::conditions::Answers;
use crate::codegen::routines;
use crate::graph::{NodeId, Types};

const SCRATCH: Register = Register::SCRATCH;

/// A comparison in progress.
#[derive(Clone, Copy)]
struct Equality {
    left: Register,
    right: Register,
    answers: Answers,
    /// Where the general case starts.
    in_rust: Target,
}

impl Lowering<'_> {
    pub(super) fn strict_equality(&mut self, [left, right]: [NodeId; 2], answers: Answers) -> Condition {
        let spellings = &self.graph.spellings;
        let [left, right] = if spellings.contains_key(&left) { [right, left] } else { [left, right] };
        let spelling = spellings.get(&right);
        let left_types = self.types(left);
        let right_types = self.types(right);
        let both_may_be = |types| left_types.intersects(types) && right_types.intersects(types);
        let both = left_types | right_types;
        let compares_numbers = both_may_be(Types::NUMBER) && both.intersects(Types::NUMBER - Types::INT32);
        let compares_contents =
            (both_may_be(Types::STRING) && both.intersects(Types::OTHER_STRING)) || both_may_be(Types::BIGINT);
        if !compares_numbers && !compares_contents {
            return self.compare(Relation::Equal, I64, [left, right]);
        }
        let left = self.register(left);
        let right = self.register(right);
        let ir = &mut self.ir;
        let in_rust = ir.out_of_line(|ir| {
            let call = routine(routines::strict_equals as _, [Argument::word(left), Argument::word(right)]);
            answers.give_result_of(ir, call);
        });
        let equality = Equality { left, right, answers, in_rust };
        if let Some(spelling) = spelling {
            return equality.with_spelling(ir, left_types, spelling);
        }
        let are_cells = Types::CELL.contains(both);
        if !are_cells {
            ir.binary(Binary::Or, I64, SCRATCH, left, right);
        }
        if compares_numbers {
            let number = ir.out_of_line(|ir| equality.with_number(ir));
            ir.jump_if(is_number(SCRATCH), number);
        }
        let are_identical = Condition::equal(I64, left, right);
        if !compares_contents {
            return are_identical;
        }
        ir.jump_if(are_identical, answers.yes);
        if !are_cells {
            ir.jump_if(!is_cell(SCRATCH), answers.no);
        }
        if Types::STRING.contains(both & Types::CELL) {
            return equality.of_strings(ir);
        }
        let primitive = ir.out_of_line(|ir| equality.with_primitive(ir));
        ir.jump_if(!is_object_cell(left), primitive);
        Condition::constant(false)
    }
}

impl Equality {
    /// At least one of the values is a number.
    fn with_number(self, ir: &mut Builder) {
        let Self { left, right, answers, in_rust } = self;
        let mixed = ir.label();
        ir.jump_if(!is_boxed_int32(left), mixed);
        ir.jump_if(!is_boxed_int32(right), mixed);
        answers.give(ir, Condition::equal(I32, left, right));
        ir.bind(mixed);
        ir.jump_if(!is_number(left), answers.no);
        ir.jump_if(!is_number(right), answers.no);
        ir.jump(in_rust);
    }

    /// The values are different cells, of which the left is no object.
    fn with_primitive(self, ir: &mut Builder) {
        ir.jump_if(!has_kind(self.left, Kind::String), self.in_rust);
        ir.jump_if(!has_kind(self.right, Kind::String), self.answers.no);
        let are_equal = self.of_strings(ir);
        self.answers.give(ir, are_equal);
    }

    /// The right value is the interned string with these characters.
    fn with_spelling(self, ir: &mut Builder, left_types: Types, spelling: &[u8]) -> Condition {
        let Self { left, right, answers, in_rust } = self;
        let characters = ir.out_of_line(|ir| {
            ir.jump_if(has_flags(left, JsString::ROPE | JsString::TWO_BYTE), in_rust);
            let mut offset = 0;
            for ty in [I32, I16, I8] {
                while let Some(piece) = spelling.get(offset..offset + ty.size()) {
                    let expected = piece.iter().rev().fold(0, |bits: i32, &byte| bits << 8 | i32::from(byte));
                    ir.load(I64, SCRATCH, left.at(layout::STRING_CHARS));
                    ir.load(ty, SCRATCH, SCRATCH.at(offset as i32));
                    ir.jump_if(!Condition::equal(I32, SCRATCH, expected), answers.no);
                    offset += piece.len();
                }
            }
            ir.jump(answers.yes);
        });
        ir.jump_if(Condition::equal(I64, left, right), answers.yes);
        if !Types::CELL.contains(left_types) {
            ir.jump_if(!is_cell(left), answers.no);
        }
        if !Types::STRING.contains(left_types & Types::CELL) {
            ir.jump_if(!has_kind(left, Kind::String), answers.no);
        }
        ir.load(I32, SCRATCH, left.at(layout::STRING_LENGTH));
        ir.jump_if(!Condition::equal(I32, SCRATCH, spelling.len() as i32), answers.no);
        ir.jump_if(!has_flags(left, JsString::INTERNED), characters);
        Condition::constant(false)
    }

    /// The values are different strings.
    fn of_strings(self, ir: &mut Builder) -> Condition {
        let Self { left, right, answers, in_rust } = self;
        let characters = ir.out_of_line(|ir| {
            for string in [left, right] {
                ir.jump_if(has_flags(string, JsString::ROPE | JsString::TWO_BYTE), in_rust);
            }
            let arguments = [
                Argument::word(left.at(layout::STRING_CHARS)),
                Argument::word(right.at(layout::STRING_CHARS)),
                Argument::int32(left.at(layout::STRING_LENGTH)),
            ];
            answers.give_result_of(ir, Call::new(Convention::Preserving, Callee::EqualBytes, arguments));
        });
        ir.load(I32, SCRATCH, left.at(layout::STRING_LENGTH));
        ir.jump_if(!Condition::equal(I32, SCRATCH, right.at(layout::STRING_LENGTH)), answers.no);
        for string in [left, right] {
            ir.jump_if(!has_flags(string, JsString::INTERNED), characters);
        }
        Condition::constant(false)
    }
}
