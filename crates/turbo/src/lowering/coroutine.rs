//! Makes the coroutine of a generator or an async function in line.

use minijs_bytecode::Runtime;
use minijs_object::{Closure, ElementsKind, Kind, RealmShape, Shape};
use minijs_runtime::{Coroutine, CoroutineKind, Promise};

use super::allocation::{MAX_VALUES, allocate_with_shape};
use crate::assembler::Assembler;
use crate::graph::NodeId;

/// What a helper that makes a coroutine for a call of `callee` gives, if its shape is known.
pub fn create(asm: &mut Assembler, helper: Runtime, callee: NodeId) -> Option<NodeId> {
    let kind = match helper {
        Runtime::CreateGenerator => CoroutineKind::Generator,
        Runtime::CreateAsyncGenerator => CoroutineKind::AsyncGenerator,
        Runtime::CreateAsyncFunction => CoroutineKind::AsyncFunction,
        _ => return None,
    };
    let feedback = asm.feedback(asm.current_origin);
    let register_count = feedback.saved_register_count;
    if usize::from(register_count) > MAX_VALUES {
        return None;
    }
    let undefined = asm.undefined();
    let (shape, first) = if kind == CoroutineKind::AsyncFunction {
        let promise_shape = feedback.realm.shape(asm.vm, RealmShape::Promise);
        let words = [undefined, asm.word(Promise::FIRST_FLAGS)];
        let promise = allocate_with_shape(asm, promise_shape, (ElementsKind::HOLEY_ANY, 0), None, &words);
        (Shape::root(asm.vm, None, Kind::Coroutine, 0), promise)
    } else {
        let function = asm.cell_of::<Closure>(callee)?;
        let shape = function.generator_shape()?;
        let watchpoint = function.watch_prototype_property(asm.vm);
        if !asm.depend_on(watchpoint) {
            return None;
        }
        (shape, undefined)
    };
    let mut words =
        vec![callee, first, undefined, asm.word(register_count.into()), asm.word(Coroutine::first_flags(kind))];
    words.extend(std::iter::repeat_n(undefined, register_count.into()));
    Some(allocate_with_shape(asm, shape, (ElementsKind::HOLEY_ANY, 0), None, &words))
}
