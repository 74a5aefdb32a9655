//! `call`, `apply`, `bind` and bound functions, which become calls of their targets.
//!
//! An `apply` of an arguments object or a rest parameter is left to [`super::arguments`].

use minijs_heap::Gc;

use minijs_object::{
    BoundFunction, CallSite, Closure, ElementsKind, Hint, NativeFunction, Object, Pristine, RealmShape,
};

use super::{Call, targets};
use crate::assembler::Assembler;
use crate::graph::{Class, Helper, NodeId, Operator, ShapeSet, Types};
use crate::specialization::dense_test;
use crate::{fields, lowering};

/// A bound function with more arguments than this is left as it is.
const MAX_BOUND_ARGUMENTS: usize = 16;

pub(super) fn call(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let receiver = call.argument(asm, 0);
    targets::call(asm, &[&[call.receiver, receiver], call.arguments_from(1)].concat())
}

/// `apply` and `Reflect.apply`, with an array.
pub(super) fn apply_array(asm: &mut Assembler, [callee, receiver, list]: [NodeId; 3]) -> Option<NodeId> {
    let origin = asm.current_origin;
    if let Some(elements) = targets::new_array_elements(asm, list, asm.flow.effect, origin) {
        return targets::call(asm, &[&[callee, receiver], &elements[..]].concat());
    }
    let expects_array = asm.ty(list).may_be(Types::ARRAY) && !asm.hint(origin).contains(Hint::OBJECT);
    if expects_array { call_with_packed(asm, [callee, receiver, list]) } else { None }
}

/// `callee(...list)`, if the site has only spread plain arrays without holes.
pub fn spread_array(asm: &mut Assembler, site: &CallSite, inputs @ [_, _, list]: [NodeId; 3]) -> Option<NodeId> {
    let expects_array = site.count() > 0 && !asm.hint(asm.current_origin).contains(Hint::OBJECT);
    if !expects_array || !asm.depend_on_pristine(Pristine::ArrayIteration) {
        return None;
    }
    let shape = asm.feedback(asm.current_origin).realm.shape(asm.vm, RealmShape::Array);
    let shapes = ShapeSet::new(&[asm.shape_id(shape)]);
    asm.unary(Operator::CheckShape(shapes), list);
    call_with_packed(asm, inputs)
}

fn call_with_packed(asm: &mut Assembler, [callee, receiver, list]: [NodeId; 3]) -> Option<NodeId> {
    if !asm.has_never_failed(asm.current_origin) || asm.is_undecided_arguments(list) {
        return None;
    }
    targets::require_callable(asm, callee)?;
    asm.check_class(Class::Array, list);
    asm.unary(Operator::CheckTag(dense_test(0, ElementsKind::HOLEY_BIT)), list);
    let elements = asm.load(fields::ELEMENTS, list);
    let length = asm.load(fields::LENGTH, elements);
    Some(asm.call_helper(Helper::CallWithArguments, &[callee, receiver, elements, length]))
}

pub(super) fn apply(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let [receiver, list] = [0, 1].map(|index| call.argument(asm, index));
    if asm.ty(list).is(Types::NULLISH) {
        return targets::call(asm, &[call.receiver, receiver]);
    }
    apply_array(asm, [call.receiver, receiver, list])
}

/// `bind` on a known function that no property has been added to or read from.
pub(super) fn bind(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    let realm = asm.feedback(asm.current_origin).realm;
    let shape = realm.shape(asm.vm, RealmShape::Function);
    let template = match asm.cell_of::<Closure>(call.receiver) {
        Some(closure) => (closure.object.shape() == shape).then_some(closure.template)?,
        None => lowering::allocated_closure(asm, call.receiver)?.0,
    };
    if builtin.realm != realm || call.arguments.len() > MAX_BOUND_ARGUMENTS || !asm.may_guess(asm.current_origin) {
        return None;
    }
    let shapes = ShapeSet::new(&[asm.shape_id(shape)]);
    asm.unary(Operator::CheckShape(shapes), call.receiver);
    let (this, is_constructor) = (call.argument(asm, 0), template.closure_flags() & Object::CONSTRUCTOR != 0);
    Some(lowering::allocate_bound_function(asm, call.receiver, is_constructor, this, call.arguments_from(1)))
}

pub(super) fn call_bound(asm: &mut Assembler, bound: Gc<BoundFunction>, call: Call) -> Option<NodeId> {
    if bound.arguments.len() > MAX_BOUND_ARGUMENTS {
        return None;
    }
    let fixed = [bound.target.into(), bound.this].into_iter().chain(bound.arguments.iter());
    let inputs: Vec<NodeId> = fixed.map(|value| asm.constant(value)).chain(call.arguments.iter().copied()).collect();
    targets::call(asm, &inputs)
}
