//! `===` on values of unknown types. Only doubles, BigInts, ropes and two-byte strings reach Rust.

use minijs_object::{JsString, Kind, layout};
use minijs_turbo::graph::{NodeId, Types};

use super::Lowering;
use super::classes::{compare_kind, jump_unless_cell};
use super::conditions::{Answers, Condition};
use crate::asm::Size::{Byte, Dword, Qword};
use crate::asm::{Alu, Cond, Gpr, NUMBER_TAG, Operand, SCRATCH};
use crate::emit::Emitter;
use crate::stubs;

impl Lowering<'_> {
    pub(super) fn strict_equality(&mut self, [left, right]: [NodeId; 2]) -> Condition {
        let (left_types, right_types) = (self.types(left), self.types(right));
        let both_may_be = |types| left_types.intersects(types) && right_types.intersects(types);
        let both = left_types | right_types;
        let numbers = both_may_be(Types::NUMBER) && both.intersects(Types::NUMBER - Types::INT32);
        let contents =
            (both_may_be(Types::STRING) && both.intersects(Types::OTHER_STRING)) || both_may_be(Types::BIGINT);
        if !numbers && !contents {
            return self.compare(Qword, Cond::EQUAL, [left, right]);
        }
        let (are_cells, are_strings) = (Types::CELL.contains(both), Types::STRING.contains(both & Types::CELL));
        Condition::branching((self.gpr(left), self.gpr(right)), move |asm, (left, right), answers| {
            if !are_cells {
                asm.mov(Qword, SCRATCH, left);
                asm.alu(Alu::Or, Qword, SCRATCH, right);
            }
            if numbers {
                let number = asm.out_of_line(move |asm| compare_with_number(asm, left, right, answers));
                asm.test(Qword, SCRATCH, NUMBER_TAG);
                asm.jump_if(Cond::NOT_ZERO, number);
            }
            asm.cmp(Qword, left, right);
            if !contents {
                return Cond::EQUAL;
            }
            asm.jump_if(Cond::EQUAL, answers.yes);
            if !are_cells {
                jump_unless_cell(asm, SCRATCH, answers.no);
            }
            if are_strings {
                return compare_strings(asm, left, right, answers);
            }
            let primitive = asm.out_of_line(move |asm| compare_with_primitive(asm, left, right, answers));
            compare_kind(asm, left, Kind::FIRST_OBJECT);
            asm.jump_if(Cond::BELOW, primitive);
            Cond::BELOW
        })
    }
}

fn compare_in_rust(asm: &mut Emitter, left: Gpr, right: Gpr, answers: Answers) {
    asm.call_preserving(stubs::strict_equals as _, &[left.into(), right.into()], &[]);
    asm.cmp(Dword, SCRATCH, 0);
    answers.give(asm, Cond::NOT_ZERO);
}

/// At least one of the values is a number.
fn compare_with_number(asm: &mut Emitter, left: Gpr, right: Gpr, answers: Answers) {
    let mixed = asm.label();
    asm.jump_unless_int32(left, mixed);
    asm.jump_unless_int32(right, mixed);
    asm.cmp(Dword, left, right);
    answers.give(asm, Cond::EQUAL);
    asm.bind(mixed);
    asm.jump_unless_number(left, answers.no);
    asm.jump_unless_number(right, answers.no);
    compare_in_rust(asm, left, right, answers);
}

/// The values are different cells, of which the left is no object.
fn compare_with_primitive(asm: &mut Emitter, left: Gpr, right: Gpr, answers: Answers) {
    let other = asm.label();
    compare_kind(asm, left, Kind::String);
    asm.jump_if(Cond::NOT_EQUAL, other);
    compare_kind(asm, right, Kind::String);
    asm.jump_if(Cond::NOT_EQUAL, answers.no);
    let equal = compare_strings(asm, left, right, answers);
    answers.give(asm, equal);
    asm.bind(other);
    compare_in_rust(asm, left, right, answers);
}

/// The values are different strings.
fn compare_strings(asm: &mut Emitter, left: Gpr, right: Gpr, answers: Answers) -> Cond {
    let characters = asm.out_of_line(move |asm| {
        asm.store(Qword, stubs::argument_place(0), left);
        asm.store(Qword, stubs::argument_place(1), right);
        asm.call(Operand::bits(stubs::equal_strings_stub as *const () as u64));
        asm.cmp(Dword, SCRATCH, 0);
        answers.give(asm, Cond::NOT_ZERO);
    });
    asm.mov(Dword, SCRATCH, left.at(layout::STRING_LENGTH));
    asm.cmp(Dword, SCRATCH, right.at(layout::STRING_LENGTH));
    asm.jump_if(Cond::NOT_EQUAL, answers.no);
    for string in [left, right] {
        asm.test(Byte, string.at(layout::HEADER_FLAGS), i32::from(JsString::INTERNED));
        asm.jump_if(Cond::ZERO, characters);
    }
    Cond::ZERO
}
