//! `call`, `apply` and bound functions, which become calls of their targets.
//!
//! An `apply` of an arguments object or a rest parameter is left to [`super::arguments`].

use minijs_heap::Gc;
use minijs_object::BoundFunction;

use super::{Call, targets};
use crate::assembler::Assembler;
use crate::graph::{NodeId, Types};

/// A bound function with more arguments than this is left as it is.
const MAX_BOUND_ARGUMENTS: usize = 16;

pub(super) fn call(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let receiver = call.argument(asm, 0);
    targets::call(asm, &[&[call.receiver, receiver], call.arguments_from(1)].concat())
}

/// `apply` with no list of arguments.
pub(super) fn apply(asm: &mut Assembler, call: Call) -> Option<NodeId> {
    let [receiver, list] = [0, 1].map(|index| call.argument(asm, index));
    if asm.ty(list).is(Types::NULLISH) { targets::call(asm, &[call.receiver, receiver]) } else { None }
}

pub(super) fn call_bound(asm: &mut Assembler, bound: Gc<BoundFunction>, call: Call) -> Option<NodeId> {
    if bound.arguments.len() > MAX_BOUND_ARGUMENTS {
        return None;
    }
    let fixed = [bound.target.into(), bound.this].into_iter().chain(bound.arguments.iter());
    let inputs: Vec<NodeId> = fixed.map(|value| asm.constant(value)).chain(call.arguments.iter().copied()).collect();
    targets::call(asm, &inputs)
}
