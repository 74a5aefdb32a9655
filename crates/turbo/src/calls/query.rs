//! Builtins that only look at their receiver, such as `Map.prototype.get`.
//!
//! Their usual case is a plain call into Rust, with no frame, after which all that was known about memory still holds.

use minijs_object::{QueryFn, Value};

use super::Call;
use crate::assembler::Assembler;
use crate::graph::{Helper, NodeId, Reason};

pub(super) fn reduce(asm: &mut Assembler, query: QueryFn, call: Call) -> Option<NodeId> {
    (call.arguments.len() <= 1 && asm.may_guess(asm.current_origin)).then_some(())?;
    let inputs = [call.receiver, call.argument(asm, 0)];
    let answer = asm.call_helper(Helper::Query(query as usize), &inputs);
    let has_none = asm.identical(answer, Value::HOLE);
    asm.check_not(has_none, Reason::WrongType);
    Some(answer)
}
