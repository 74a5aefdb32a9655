//! Character access on strings.

use minijs_object::Value;

use super::Call;
use crate::assembler::Assembler;
use crate::graph::{Class, Likely, MinusZero, NodeId, Operator, Relation, Types};
use crate::specialization::string_element;
use crate::{fields, lowering};

pub(super) fn reduce(asm: &mut Assembler, name: &str, call: Call) -> Option<NodeId> {
    asm.may_speculate(asm.current_origin).then_some(())?;
    match (name, call.arguments) {
        ("charCodeAt", _) => {
            at_index(asm, call, Value::NAN, |asm, index| asm.binary(Operator::StringCharCode, call.receiver, index))
        }
        ("charAt", _) => {
            let empty = asm.vm.empty_string().into();
            at_index(asm, call, empty, |asm, index| string_element(asm, call.receiver, index))
        }
        ("fromCharCode", &[code]) => {
            let bits = asm.unary(Operator::CheckTruncateToInt32(true), code);
            let unit = asm.binary(Operator::Int32And, bits, 0xFFFF);
            Some(lowering::string_of_unit(asm, unit))
        }
        ("fromCodePoint", &[code]) if asm.has_never_failed(asm.current_origin) && asm.ty(code).may_be(Types::INT32) => {
            let unit = asm.check_int32(code, MinusZero::IsZero);
            asm.binary(Operator::CheckBounds, unit, 0x10000);
            Some(lowering::string_of_unit(asm, unit))
        }
        _ => None,
    }
}

/// Reads at the index that is the first argument; one that is out of bounds gives `missing`.
fn at_index(
    asm: &mut Assembler,
    call: Call,
    missing: Value,
    read: impl FnOnce(&mut Assembler, NodeId) -> NodeId,
) -> Option<NodeId> {
    let index = call.arguments.first().copied().unwrap_or_else(|| asm.int32(0));
    (asm.ty(call.receiver).may_be(Types::STRING) && asm.ty(index).may_be(Types::INT32)).then_some(())?;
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
