//! The `Array` constructor, and the methods that work on one end of an array.

use minijs_heap::Gc;
use minijs_object::{BuiltinId, ElementsKind, NativeFunction, Value};

use super::Call;
use crate::assembler::Assembler;
use crate::graph::{Class, Element, Helper, Likely, MinusZero, NodeId, Operator, Relation, Rep, Types};
use crate::helpers::MAX_NEW_ARRAY_LENGTH;
use crate::specialization::{DenseStore, Widening, dense_test, inherited};
use crate::{fields, lowering};

/// `new Array(length)` with a constant length up to this is allocated in line.
const MAX_INLINE_LENGTH: i32 = 16;

/// Growing a store makes room for at least this many more elements.
const MAX_PUSHED: usize = 4;

pub(super) fn push(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    if !(1..=MAX_PUSHED).contains(&call.arguments.len()) {
        return None;
    }
    let (elements, length) = dense_elements(asm, call.receiver)?;
    let store =
        DenseStore { object: call.receiver, index: length, value: call.arguments[0], widening: Widening::ToAnything };
    Some(store.append(asm, elements, &call.arguments[1..]))
}

pub(super) fn pop(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let (elements, length) = dense_elements(asm, call.receiver)?;
    let is_empty = asm.binary(Operator::Int32Compare(Relation::Equal), length, 0);
    let take = |asm: &mut Assembler| take_last(asm, call.receiver, elements, length);
    Some(asm.if_else(is_empty, Likely::Either, |asm| asm.undefined(), take))
}

/// Checks that the receiver is a dense array that inherits no elements, and gives its elements and length.
fn dense_elements(asm: &mut Assembler, array: NodeId) -> Option<(NodeId, NodeId)> {
    let may_check = asm.may_guess(asm.current_origin) && asm.ty(array).may_be(Types::ARRAY);
    if !may_check {
        return None;
    }
    asm.check_class(Class::Array, array);
    inherited::require_no_elements(asm, array)?;
    asm.unary(Operator::CheckTag(dense_test(0, 0)), array);
    let elements = asm.load(fields::ELEMENTS, array);
    Some((elements, asm.load(fields::LENGTH, elements)))
}

pub(super) fn at(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let relative = *call.arguments.first().filter(|&&index| asm.ty(index).may_be(Types::INT32))?;
    let (elements, length) = dense_elements(asm, call.receiver)?;
    let relative = asm.check_int32(relative, MinusZero::IsZero);
    let is_negative = asm.binary(Operator::Int32Compare(Relation::Less), relative, 0);
    let from_end = asm.binary(Operator::Int32Add, length, relative);
    let index = asm.select(Rep::Int32, is_negative, from_end, relative);
    let is_inside = asm.binary(Operator::Uint32Compare(Relation::Less), index, length);
    Some(asm.if_else(is_inside, Likely::Either, |asm| read_element(asm, elements, index), |asm| asm.undefined()))
}

const ELEMENT_OR_HOLE: Element = Element::Tagged(Types::VALUE.union(Types::HOLE));

/// The element at an index in bounds, with `undefined` for a hole.
fn read_element(asm: &mut Assembler, elements: NodeId, index: NodeId) -> NodeId {
    let value = asm.emit(Operator::LoadElement(ELEMENT_OR_HOLE), &[elements, index, elements]);
    let is_hole = asm.identical(value, Value::HOLE);
    asm.select(Rep::Tagged, is_hole, Value::UNDEFINED, value)
}

fn take_last(asm: &mut Assembler, array: NodeId, elements: NodeId, length: NodeId) -> NodeId {
    let (index, hole) = (asm.binary(Operator::Int32Sub, length, 1), asm.hole());
    let value = read_element(asm, elements, index);
    asm.emit(Operator::StoreElement(ELEMENT_OR_HOLE), &[elements, index, elements, hole]);
    asm.store(fields::LENGTH, array, elements, index);
    value
}

/// `new Array(...)`, with the constructor of the running realm.
pub(super) fn construct(asm: &mut Assembler, constructor: Gc<NativeFunction>, arguments: &[NodeId]) -> Option<NodeId> {
    if constructor.native.id != Some(BuiltinId::Array) || constructor.realm != asm.feedback(asm.current_origin).realm {
        return None;
    }
    let length = match *arguments {
        [] => return Some(lowering::allocate_array(asm, ElementsKind::INT32, &[])),
        [length] => length,
        _ => return None,
    };
    if let Some(length @ 1..=MAX_INLINE_LENGTH) = asm.as_int32(length) {
        let holes = vec![asm.hole(); length as usize];
        return Some(lowering::allocate_array(asm, ElementsKind::HOLEY_INT32, &holes));
    }
    let may_fit = asm.ty(length).range.min < MAX_NEW_ARRAY_LENGTH.into() && asm.ty(length).may_be(Types::INT32);
    if !may_fit || !asm.has_never_failed(asm.current_origin) {
        return None;
    }
    let length = asm.check_int32(length, MinusZero::IsZero);
    asm.binary(Operator::CheckBounds, length, MAX_NEW_ARRAY_LENGTH);
    let realm = asm.constant(constructor.realm);
    Some(asm.call_helper(Helper::NewArray, &[realm, length]))
}
