//! `Object.create`, and the builtins that ask a simple question about a value.

use minijs_heap::Gc;
use minijs_object::{ElementsKind, Kind, NativeFunction, Object, Value};

use super::Call;
use super::shortcut::{self, call_in_full};
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{Class, Likely, NodeId, Operator, Presence, Reason, Relation, Types};
use crate::specialization::{has_own_enumerated, typed_array_storage};

/// `Object.create` of `null`, or of a constant that is a prototype already.
pub(super) fn create(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let &[prototype] = call.arguments else { return None };
    let prototype = asm.value_of(prototype)?;
    let is_ready = prototype.as_object().map_or(prototype.is_null(), |object| object.has_flag(Object::PROTOTYPE));
    let shape = is_ready.then(|| asm.vm.new_object_with_prototype(prototype.as_object()).shape())?;
    Some(crate::lowering::allocate_object(asm, shape, &[]))
}

pub(super) fn has_own(
    asm: &mut Assembler,
    builtin: Gc<NativeFunction>,
    call: Call,
    [object, key]: [NodeId; 2],
) -> Option<NodeId> {
    has_own_enumerated(asm, object, key, |asm| {
        let answer = call_in_full(asm, builtin, call);
        asm.typed(answer, Types::BOOLEAN)
    })
    .or_else(|| {
        // The pass that does away with an arguments object has to see its uses as they are.
        if asm.is_undecided_arguments(object) {
            return None;
        }
        let probe = Operator::ProbePresence(asm.vm.caches.load.probe(asm.vm.names.length), Presence::Own);
        let cached = asm.binary(probe, object, key);
        let ask = |asm: &mut Assembler| {
            shortcut::reduce(asm, builtin, call).unwrap_or_else(|| call_in_full(asm, builtin, call))
        };
        let answer = asm.branch_on_answer(cached, ask);
        Some(asm.identical(answer, Value::TRUE))
    })
}

/// `Object.is`, which is a comparison of bits unless an operand is a number, a string or a BigInt.
pub(super) fn same_value(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    let &[left, right] = call.arguments else { return None };
    if asm.ty(left).is(Types::INT32) && asm.ty(right).is(Types::INT32) {
        return Some(asm.binary(Operator::Int32Compare(Relation::Equal), left, right));
    }
    if asm.ty(left).is(Types::UNIQUE) || asm.ty(right).is(Types::UNIQUE) {
        return Some(asm.identical(left, right));
    }
    let [yes, no] = [true, false].map(|answer| asm.boolean(answer));
    let are_identical = asm.identical(left, right);
    let differ = asm.not(are_identical);
    let mut arms = vec![(asm.branch(differ, Likely::Either), yes)];
    for operand in [left, right] {
        let is_unique = asm.is_in(Class::Unique, operand);
        let has_contents = asm.not(is_unique);
        arms.push((asm.branch(has_contents, Likely::Either), no));
    }
    let [is_left_number, is_right_number] = [left, right].map(|operand| asm.is_in(Class::Number, operand));
    let are_alike = asm.identical(is_left_number, is_right_number);
    arms.push((asm.branch(are_alike, Likely::Either), no));
    let by_contents = shortcut::reduce(asm, builtin, call).unwrap_or_else(|| call_in_full(asm, builtin, call));
    arms.push((asm.flow, by_contents));
    Some(asm.join(arms))
}

pub(super) fn has_kind(asm: &mut Assembler, object: NodeId, kind: Kind) -> NodeId {
    let found = asm.load(fields::KIND, object);
    asm.binary(Operator::Int32Compare(Relation::Equal), found, kind as i32)
}

pub(super) fn is_array(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let value = *call.arguments.first().filter(|_| asm.may_guess(asm.current_origin))?;
    let is_object = asm.is_in(Class::Object, value);
    asm.if_then(is_object, Likely::Either, |asm| {
        let is_proxy = has_kind(asm, value, Kind::Proxy);
        asm.check_not(is_proxy, Reason::WrongType);
    });
    Some(asm.is_in(Class::Array, value))
}

pub(super) fn typed_array_length(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let array = asm.may_guess(asm.current_origin).then_some(call.receiver)?;
    if asm.cell_of::<minijs_object::TypedArray>(array).is_none_or(|array| !array.is_direct()) {
        asm.check_class(Class::Object, array);
        let is_typed_array = has_kind(asm, array, Kind::TypedArray);
        asm.check(is_typed_array, Reason::WrongType);
        let tag = asm.load(fields::FIXED_TAG, array);
        let is_resizable =
            asm.binary(Operator::Int32Compare(Relation::Equal), tag, i32::from(ElementsKind::RESIZABLE_VIEW.0));
        asm.check_not(is_resizable, Reason::WrongElements);
    }
    Some(typed_array_storage(asm, array).1)
}
