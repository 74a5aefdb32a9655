//! The characters and slices of strings.

use minijs_object::Value;

use super::Call;
use crate::assembler::Assembler;
use crate::graph::{Class, Helper, Likely, MinusZero, NodeId, Operator, Relation, Rep, Types};
use crate::specialization::string_element;
use crate::{fields, lowering};

/// A constant prefix or suffix up to this long is compared in line.
const MAX_AFFIX_LENGTH: usize = 8;

pub(super) fn char_code_at(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    at_index(asm, call, Value::NAN, |asm, index| asm.binary(Operator::StringCharCode, call.receiver, index))
}

pub(super) fn char_at(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let empty = asm.vm.empty_string().into();
    at_index(asm, call, empty, |asm, index| string_element(asm, call.receiver, index))
}

pub(super) fn code_point_at(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let string = call.receiver;
    at_index(asm, call, Value::UNDEFINED, |asm, index| {
        let first = asm.binary(Operator::StringCharCode, string, index);
        let is_lead = is_surrogate(asm, first, 0xD800);
        let mut arms = vec![(asm.branch(is_lead, Likely::False), first)];
        let (next, length) = (asm.binary(Operator::Int32Add, index, 1), asm.load(fields::STRING_LENGTH, string));
        let has_next = asm.binary(Operator::Uint32Compare(Relation::Less), next, length);
        arms.push((asm.branch(has_next, Likely::True), first));
        let second = asm.binary(Operator::StringCharCode, string, next);
        let is_trail = is_surrogate(asm, second, 0xDC00);
        arms.push((asm.branch(is_trail, Likely::True), first));
        let high = asm.binary(Operator::Int32Shl, first, 10);
        let sum = asm.binary(Operator::Int32Add, high, second);
        let code_point = asm.binary(Operator::Int32Add, sum, 0x10000 - (0xD800 << 10) - 0xDC00);
        arms.push((asm.flow, code_point));
        asm.join(arms)
    })
}

/// Whether a code unit is one of the 1,024 from `first` on.
pub fn is_surrogate(asm: &mut Assembler, unit: NodeId, first: i32) -> NodeId {
    let high_bits = asm.binary(Operator::Int32And, unit, 0xFC00);
    asm.binary(Operator::Int32Compare(Relation::Equal), high_bits, first)
}

pub(super) fn from_char_code(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let (&[code], true) = (call.arguments, asm.may_speculate(asm.current_origin)) else { return None };
    let bits = asm.unary(Operator::CheckTruncateToInt32(true), code);
    let unit = asm.binary(Operator::Int32And, bits, 0xFFFF);
    Some(lowering::string_of_unit(asm, unit))
}

pub(super) fn from_code_point(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let &[code] = call.arguments else { return None };
    if !asm.has_never_failed(asm.current_origin) || !asm.ty(code).may_be(Types::INT32) {
        return None;
    }
    let unit = asm.check_int32(code, MinusZero::IsZero);
    asm.binary(Operator::CheckBounds, unit, 0x10000);
    Some(lowering::string_of_unit(asm, unit))
}

pub(super) fn slice(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let (length, indices) = two_indices(asm, call)?;
    let [start, end] = indices.map(|index| {
        let is_negative = asm.binary(Operator::Int32Compare(Relation::Less), index, 0);
        let from_end = asm.binary(Operator::Int32Add, length, index);
        let index = asm.select(Rep::Int32, is_negative, from_end, index);
        clamp(asm, index, length)
    });
    let end = asm.binary(Operator::Float64Max, start, end);
    Some(asm.call_helper(Helper::Substring, &[call.receiver, start, end]))
}

pub(super) fn substring(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let (length, indices) = two_indices(asm, call)?;
    let [first, second] = indices.map(|index| clamp(asm, index, length));
    let [start, end] = [Operator::Float64Min, Operator::Float64Max].map(|extreme| asm.binary(extreme, first, second));
    Some(asm.call_helper(Helper::Substring, &[call.receiver, start, end]))
}

/// Checks for a string and one or two int32s. It gives the length, and those two, of which the second defaults to it.
fn two_indices(asm: &mut Assembler, call: Call) -> Option<(NodeId, [NodeId; 2])> {
    let origin = asm.current_origin;
    let may_be_int32s = call.arguments.iter().all(|&index| asm.ty(index).may_be(Types::INT32));
    if !(1..=2).contains(&call.arguments.len())
        || !may_be_int32s
        || !asm.has_never_failed(origin)
        || !asm.hint(origin).is_empty()
    {
        return None;
    }
    asm.check_class(Class::String, call.receiver);
    let length = asm.load(fields::STRING_LENGTH, call.receiver);
    let indices = [call.arguments[0], call.arguments.get(1).copied().unwrap_or(length)];
    Some((length, indices.map(|index| asm.check_int32(index, MinusZero::IsZero))))
}

fn clamp(asm: &mut Assembler, index: NodeId, length: NodeId) -> NodeId {
    let natural = asm.binary(Operator::Float64Max, index, 0);
    asm.binary(Operator::Float64Min, natural, length)
}

pub(super) fn starts_with(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let prefix = constant_affix(asm, call)?;
    let start = match *call.arguments {
        [_] => asm.int32(0),
        [_, start] if asm.ty(start).may_be(Types::INT32) => {
            let start = asm.check_int32(start, MinusZero::IsZero);
            asm.binary(Operator::CheckBounds, start, i32::MAX);
            start
        }
        _ => return None,
    };
    let length = asm.load(fields::STRING_LENGTH, call.receiver);
    let last_start = asm.binary(Operator::Int32Sub, length, prefix.len() as i32);
    let has_room = asm.binary(Operator::Int32Compare(Relation::LessEqual), start, last_start);
    Some(occurs_at(asm, call.receiver, &prefix, start, has_room))
}

pub(super) fn ends_with(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let suffix = constant_affix(asm, call).filter(|_| call.arguments.len() == 1)?;
    let length = asm.load(fields::STRING_LENGTH, call.receiver);
    let start = asm.binary(Operator::Int32Sub, length, suffix.len() as i32);
    let has_room = asm.binary(Operator::Int32Compare(Relation::LessEqual), 0, start);
    Some(occurs_at(asm, call.receiver, &suffix, start, has_room))
}

/// The code units of the first argument, if that is a short constant. It checks that the receiver is a string.
fn constant_affix(asm: &mut Assembler, call: Call) -> Option<Vec<u16>> {
    let affix = asm.value_of(*call.arguments.first()?)?.as_string()?;
    if !(1..=MAX_AFFIX_LENGTH).contains(&affix.len()) || !asm.has_never_failed(asm.current_origin) {
        return None;
    }
    asm.check_class(Class::String, call.receiver);
    Some(affix.to_utf16())
}

fn occurs_at(asm: &mut Assembler, string: NodeId, units: &[u16], start: NodeId, has_room: NodeId) -> NodeId {
    let [yes, no] = [true, false].map(|answer| asm.boolean(answer));
    let mut arms = vec![(asm.branch(has_room, Likely::Either), no)];
    for (offset, &unit) in (0..).zip(units) {
        let index = asm.binary(Operator::Int32Add, start, offset);
        let found = asm.binary(Operator::StringCharCode, string, index);
        let is_same = asm.binary(Operator::Int32Compare(Relation::Equal), found, i32::from(unit));
        arms.push((asm.branch(is_same, Likely::Either), no));
    }
    arms.push((asm.flow, yes));
    asm.join(arms)
}

/// Reads at the index that is the first argument; one that is out of bounds gives `missing`.
fn at_index(
    asm: &mut Assembler,
    call: Call,
    missing: Value,
    read: impl FnOnce(&mut Assembler, NodeId) -> NodeId,
) -> Option<NodeId> {
    let index = call.arguments.first().copied().unwrap_or_else(|| asm.int32(0));
    let may_apply = asm.ty(call.receiver).may_be(Types::STRING) && asm.ty(index).may_be(Types::INT32);
    if !may_apply || !asm.may_speculate(asm.current_origin) {
        return None;
    }
    asm.check_class(Class::String, call.receiver);
    let index = asm.check_int32(index, MinusZero::IsZero);
    let length = asm.load(fields::STRING_LENGTH, call.receiver);
    if asm.has_never_failed(asm.current_origin) {
        asm.binary(Operator::CheckBounds, index, length);
        return Some(read(asm, index));
    }
    let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), index, length);
    Some(asm.if_else(is_inside, Likely::True, |asm| read(asm, index), |asm| asm.constant(missing)))
}
