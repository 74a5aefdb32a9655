//! `Boolean`, `Number` and `String` as conversions, and the tests of numbers.

use minijs_heap::Gc;
use minijs_object::number::MAX_SAFE_INTEGER;
use minijs_object::{NativeFunction, NumberTest};

use super::{Call, shortcut};
use crate::assembler::Assembler;
use crate::graph::{Class, Likely, NodeId, Operator, Relation, Rep, Rounding, Types};

pub(super) fn to_boolean(asm: &mut Assembler, call: Call) -> NodeId {
    let value = call.argument(asm, 0);
    asm.unary(Operator::ToBoolean, value)
}

/// The argument of a conversion, if it is known to have the wanted type already.
pub(super) fn unless_needed(asm: &mut Assembler, call: Call, wanted: Types) -> Option<NodeId> {
    call.arguments.first().copied().filter(|&value| asm.ty(value).is(wanted))
}

/// `parseInt(x)` is often given a number, and one that is boxed as an int32 is its own answer.
pub(super) fn parse_int(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    let value = match *call.arguments {
        [value] => value,
        [value, radix] if asm.as_int32(radix) == Some(10) => value,
        _ => return None,
    };
    if asm.ty(value).is(Types::INT32) {
        return Some(value);
    }
    if !asm.ty(value).may_be(Types::INT32) {
        return None;
    }
    let is_int32 = asm.is_in(Class::BoxedInt32, value);
    let in_rust = |asm: &mut Assembler| {
        shortcut::reduce(asm, builtin, call).unwrap_or_else(|| shortcut::call_in_full(asm, builtin, call))
    };
    Some(asm.if_else(is_int32, Likely::Either, |_| value, in_rust))
}

pub(super) fn test_number(asm: &mut Assembler, test: NumberTest, call: Call) -> Option<NodeId> {
    let value = call.argument(asm, 0);
    if !asm.may_guess(asm.current_origin) && !asm.ty(value).is(Types::NUMBER) {
        return None;
    }
    let number = asm.check_number(value, false);
    Some(match test {
        NumberTest::IsNaN => {
            let is_ordered = asm.binary(Operator::Float64Compare(Relation::Equal), number, number);
            asm.not(is_ordered)
        }
        NumberTest::IsFinite => is_finite_and_equal(asm, number, number),
        NumberTest::IsInteger => is_integer(asm, number),
        NumberTest::IsSafeInteger => {
            let (magnitude, limit) = (asm.unary(Operator::Float64Abs, number), asm.number(MAX_SAFE_INTEGER));
            let is_small = asm.binary(Operator::Float64Compare(Relation::LessEqual), magnitude, limit);
            let is_integer = is_integer(asm, number);
            asm.select(Rep::Bit, is_small, is_integer, minijs_object::Value::FALSE)
        }
    })
}

fn is_integer(asm: &mut Assembler, number: NodeId) -> NodeId {
    let whole = asm.unary(Operator::Float64Round(Rounding::TowardZero), number);
    is_finite_and_equal(asm, number, whole)
}

/// The difference of two infinities is NaN.
fn is_finite_and_equal(asm: &mut Assembler, first: NodeId, second: NodeId) -> NodeId {
    let difference = asm.binary(Operator::Float64Sub, first, second);
    asm.binary(Operator::Float64Compare(Relation::Equal), difference, 0)
}
