//! The functions of `Math`.

use minijs_object::{Hint, MathFunction};

use super::Call;
use crate::assembler::Assembler;
use crate::graph::{Helper, Likely, MinusZero, NodeId, Operator, Relation, Rep, Rounding, Types};
use crate::lowering;

pub(super) fn reduce(asm: &mut Assembler, function: MathFunction, call: Call) -> Option<NodeId> {
    use MathFunction::*;
    let unary = match function {
        Floor => Operator::Float64Round(Rounding::Down),
        Ceil => Operator::Float64Round(Rounding::Up),
        Trunc => Operator::Float64Round(Rounding::TowardZero),
        Round => Operator::Float64RoundHalfUp,
        Fround => Operator::Float64RoundToFloat32,
        Sqrt => Operator::Float64Sqrt,
        Library(function) => Operator::CallHelper(Helper::Unary(function)),
        Abs => return numbers(asm, call, 1).map(|operands| absolute(asm, operands[0])),
        Sign => return numbers(asm, call, 1).map(|operands| sign(asm, operands[0])),
        Min => return extreme(asm, Operator::Float64Min, call),
        Max => return extreme(asm, Operator::Float64Max, call),
        Imul => return truncated(asm, Operator::Int32Mul, call, 2),
        Clz32 => return truncated(asm, Operator::Int32Clz, call, 1),
        Pow => return numbers(asm, call, 2).map(|operands| lowering::power(asm, operands[0], operands[1])),
        Atan2 => return numbers(asm, call, 2).map(|operands| asm.call_helper(Helper::Atan2, &operands)),
        Hypot if call.arguments.len() != 2 => return None,
        Hypot => return numbers(asm, call, 2).map(|operands| asm.call_helper(Helper::Hypot, &operands)),
        Random => return Some(asm.call_helper(Helper::Random, &[])),
    };
    let rounds = matches!(unary, Operator::Float64Round(_) | Operator::Float64RoundHalfUp);
    let operand =
        if rounds { numbers(asm, call, 1)?[0] } else { asm.check_number(plain_arguments(asm, call, 1)?[0], true) };
    Some(asm.unary(unary, operand))
}

/// The first `count` arguments, if converting them can be checked to run no JavaScript.
fn plain_arguments<'a>(asm: &Assembler, call: Call<'a>, count: usize) -> Option<&'a [NodeId]> {
    let may_check = asm.may_speculate(asm.current_origin);
    let is_plain = |&argument: &NodeId| {
        asm.ty(argument).is(Types::NUMBER) || (may_check && asm.ty(argument).may_be(Types::NUMBER))
    };
    call.arguments.get(..count).filter(|arguments| arguments.iter().all(is_plain))
}

/// Arguments that have been int32s are kept so, for the functions that can then do without doubles.
fn numbers(asm: &mut Assembler, call: Call, count: usize) -> Option<Vec<NodeId>> {
    let (origin, arguments) = (asm.current_origin, plain_arguments(asm, call, count)?);
    let saw_only_int32s = asm.hint(origin) == Hint::empty() && asm.may_guess(origin) && asm.has_run(origin);
    let unbox = |&argument: &NodeId| match saw_only_int32s && !asm.ty(argument).is(Types::NUMBER) {
        true => asm.check_int32(argument, MinusZero::Fails),
        false => asm.check_number(argument, true),
    };
    Some(arguments.iter().map(unbox).collect())
}

fn truncated(asm: &mut Assembler, operator: Operator, call: Call, count: usize) -> Option<NodeId> {
    let arguments = plain_arguments(asm, call, count)?;
    let operands: Vec<NodeId> =
        arguments.iter().map(|&argument| asm.unary(Operator::CheckTruncateToInt32(true), argument)).collect();
    Some(asm.emit(operator, &operands))
}

fn absolute(asm: &mut Assembler, operand: NodeId) -> NodeId {
    if !asm.ty(operand).is(Types::INT32) {
        return asm.unary(Operator::Float64Abs, operand);
    }
    let is_negative = asm.binary(Operator::Int32Compare(Relation::Less), operand, 0);
    let negated = asm.binary(Operator::Int32Sub, 0, operand);
    let bits = asm.select(Rep::Int32, is_negative, negated, operand);
    asm.unary(Operator::Uint32ToFloat64, bits)
}

fn sign(asm: &mut Assembler, operand: NodeId) -> NodeId {
    let is_int32 = asm.ty(operand).is(Types::INT32);
    let less = if is_int32 { Operator::Int32Compare(Relation::Less) } else { Operator::Float64Compare(Relation::Less) };
    let (is_positive, is_negative) = (asm.binary(less, 0, operand), asm.binary(less, operand, 0));
    let not_positive = asm.select(Rep::Int32, is_negative, -1, 0);
    let sign = asm.select(Rep::Int32, is_positive, 1, not_positive);
    if is_int32 {
        return sign;
    }
    // Both zeros and NaN are their own sign.
    let has_sign = asm.or(is_positive, is_negative);
    asm.if_else(has_sign, Likely::True, |_| sign, |_| operand)
}

fn extreme(asm: &mut Assembler, operator: Operator, call: Call) -> Option<NodeId> {
    numbers(asm, call, call.arguments.len())?.into_iter().reduce(|first, second| asm.binary(operator, first, second))
}
