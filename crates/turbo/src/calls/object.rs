//! Builtins that ask a simple question about a value.

use minijs_heap::Gc;
use minijs_object::{ElementsKind, Kind, NativeFunction};

use super::Call;
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{Class, Likely, NodeId, Operator, Reason, Relation, Rounding, Types};
use crate::specialization::{has_own_enumerated, typed_array_storage};

pub(super) fn reduce(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    let (path, value) = (builtin.native.path, call.argument(asm, 0));
    let may_guess = asm.may_guess(asm.current_origin);
    match path {
        "Object.prototype.hasOwnProperty" => has_own(asm, builtin, call, [call.receiver, value]),
        "Object.hasOwn" => call.arguments.get(1).and_then(|&key| has_own(asm, builtin, call, [value, key])),
        "Array.isArray" if may_guess => Some(is_array(asm, value)),
        "TypedArray.prototype.length" if may_guess => Some(typed_array_length(asm, call.receiver)),
        "isNaN" | "Number.isNaN" | "isFinite" | "Number.isFinite" | "Number.isInteger"
            if may_guess || asm.ty(value).is(Types::NUMBER) =>
        {
            let number = asm.check_number(value, false);
            Some(test_number(asm, path, number))
        }
        _ => None,
    }
}

fn has_own(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call, [object, key]: [NodeId; 2]) -> Option<NodeId> {
    has_own_enumerated(asm, object, key, |asm| {
        let callee = asm.constant(builtin);
        let answer = asm.emit(Operator::Call, &[&[callee, call.receiver], call.arguments].concat());
        asm.keep_as_it_is(answer);
        asm.typed(answer, Types::BOOLEAN)
    })
}

fn test_number(asm: &mut Assembler, path: &str, number: NodeId) -> NodeId {
    let equal = Operator::Float64Compare(Relation::Equal);
    if path.ends_with("isNaN") {
        let is_ordered = asm.binary(equal, number, number);
        return asm.not(is_ordered);
    }
    // The difference is NaN for an infinity.
    let whole = if path.ends_with("isFinite") {
        number
    } else {
        asm.unary(Operator::Float64Round(Rounding::TowardZero), number)
    };
    let difference = asm.binary(Operator::Float64Sub, number, whole);
    asm.binary(equal, difference, 0)
}

pub(super) fn has_kind(asm: &mut Assembler, object: NodeId, kind: Kind) -> NodeId {
    let found = asm.load(fields::KIND, object);
    asm.binary(Operator::Int32Compare(Relation::Equal), found, kind as i32)
}

fn is_array(asm: &mut Assembler, value: NodeId) -> NodeId {
    let is_object = asm.is_in(Class::Object, value);
    asm.if_then(is_object, Likely::Either, |asm| {
        let is_proxy = has_kind(asm, value, Kind::Proxy);
        asm.check_not(is_proxy, Reason::WrongType);
    });
    asm.is_in(Class::Array, value)
}

fn typed_array_length(asm: &mut Assembler, array: NodeId) -> NodeId {
    if asm.cell_of::<minijs_object::TypedArray>(array).is_none_or(|array| !array.is_direct()) {
        asm.check_class(Class::Object, array);
        let is_typed_array = has_kind(asm, array, Kind::TypedArray);
        asm.check(is_typed_array, Reason::WrongType);
        let tag = asm.load(fields::FIXED_TAG, array);
        let is_resizable =
            asm.binary(Operator::Int32Compare(Relation::Equal), tag, i32::from(ElementsKind::RESIZABLE_VIEW.0));
        asm.check_not(is_resizable, Reason::WrongElements);
    }
    typed_array_storage(asm, array).1
}
