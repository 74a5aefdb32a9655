//! Builtins whose usual case runs no JavaScript, such as `Map.prototype.get` and `String.prototype.slice`.
//!
//! That case is a plain call into Rust, with no frame, after which all that was known about memory still holds.

use minijs_heap::Gc;
use minijs_object::{BuiltinId, NativeFunction, NativeRole, Shortcut, Value};

use super::Call;
use crate::assembler::Assembler;
use crate::fields;
use crate::graph::{Helper, Likely, NodeId, Operator, Types};

pub(super) fn reduce(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> Option<NodeId> {
    let (shortcut, origin) = (builtin.native.shortcut?, asm.current_origin);
    let fewest_arguments = usize::from(builtin.native.role == NativeRole::Constructor);
    // Only a getter would see the third argument of `Reflect.get`.
    let most_arguments = if builtin.native.id == Some(BuiltinId::ReflectGet) { 3 } else { 2 };
    // A shortcut makes its objects in the running realm.
    if !(fewest_arguments..=most_arguments).contains(&call.arguments.len())
        || builtin.realm != asm.feedback(origin).realm
    {
        return None;
    }
    // The pass that does away with an arguments object has to see its uses as they are.
    if asm.is_undecided_arguments(call.receiver) {
        return None;
    }
    let inputs = [call.receiver, call.argument(asm, 0), call.argument(asm, 1)];
    let command = match shortcut {
        Shortcut::Query(query) => {
            let answer = asm.call_helper(Helper::Query(query as usize), &inputs);
            return Some(asm.answer_or(answer, |asm| call_in_full(asm, builtin, call)));
        }
        Shortcut::Construct(_) => return None,
        Shortcut::Command(command) => Helper::Command(command as usize),
        Shortcut::Search(search) => Helper::Search(search as usize, fields::property_class(asm.vm.names.last_index)),
    };
    let answer = asm.call_helper(command, &inputs);
    if asm.has_never_failed(origin) {
        asm.commit_unless(answer, Value::HOLE);
        return Some(answer);
    }
    let has_refused = asm.identical(answer, Value::HOLE);
    let commit = |asm: &mut Assembler| {
        asm.emit(Operator::Commit, &[]);
        answer
    };
    Some(asm.if_else(has_refused, Likely::False, |asm| call_in_full(asm, builtin, call), commit))
}

/// `new constructor()`.
pub(super) fn construct(asm: &mut Assembler, constructor: Gc<NativeFunction>, arguments: &[NodeId]) -> Option<NodeId> {
    let Shortcut::Construct(construct) = constructor.native.shortcut? else { return None };
    if !arguments.is_empty() || constructor.realm != asm.feedback(asm.current_origin).realm {
        return None;
    }
    let nothing = asm.undefined();
    let object = asm.call_helper(Helper::Query(construct as usize), &[nothing; 3]);
    Some(asm.typed(object, Types::OBJECT))
}

/// A call that no reducer will look at again.
pub(super) fn call_in_full(asm: &mut Assembler, builtin: Gc<NativeFunction>, call: Call) -> NodeId {
    let callee = asm.constant(builtin);
    let result = asm.emit(Operator::Call, &[&[callee, call.receiver], call.arguments].concat());
    asm.keep_as_it_is(result);
    result
}
