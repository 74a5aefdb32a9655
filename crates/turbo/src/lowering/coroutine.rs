//! Suspending a generator or an async function. Resuming one is an OSR entry.

use minijs_bytecode::Reg;
use minijs_runtime::CoroutineState;

use crate::assembler::Assembler;
use crate::fields;
use crate::graph::NodeId;

pub fn suspend(asm: &mut Assembler, coroutine: NodeId, point: u32, saved: &[(Reg, NodeId)]) {
    for (index, &(_, value)) in saved.iter().enumerate() {
        // `this` is listed even where it is dead.
        let value = if value.is_some() { value } else { asm.undefined() };
        asm.store(fields::coroutine_register(index), coroutine, coroutine, value);
    }
    asm.store(fields::COROUTINE_POINT, coroutine, coroutine, point as i32);
    asm.store(fields::COROUTINE_STATE, coroutine, coroutine, CoroutineState::Suspended as i32);
}

pub fn resume_mode(asm: &mut Assembler, coroutine: NodeId) -> NodeId {
    asm.load(fields::COROUTINE_MODE, coroutine)
}
