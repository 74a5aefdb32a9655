//! What compiled code runs in: the engine as a back end sees it, and the Rust that the code calls.

pub mod helpers;
mod transfer;
mod trap;
mod unwind;

use minijs_machine::{Resumption, Runtime, SavedRegisters};
use minijs_object::{Value, Vm, layout};
pub use transfer::Transfer;
pub use trap::Trap;
pub use unwind::{Position, frames, walkable};

use crate::code::Engine;
use crate::layout::Record;

/// The context of compiled code is the [`Vm`].
pub struct WasmRuntime;

impl Runtime for WasmRuntime {
    /// Those of JavaScript's code, which has to find them again. In between, the registers hold the instance and the
    /// base of its first memory.
    const PINNED_CONSTANTS: [u64; 2] = [Value::NUMBER_TAG, Value::NOT_CELL_MASK];
    const OWNS_PINNED: bool = true;
    const STACK_LIMIT: i32 = layout::VM_STACK_LIMIT;
    const FRAME_LINK: i32 = layout::VM_FOREIGN_FRAME;
    const ARGUMENT_AREA: i32 = layout::VM_ARGUMENT_AREA;
    const ABSENT_WORD: Option<u16> = Some(layout::ABSENT_WORD);

    /// Every exit is a trap or a throw.
    unsafe extern "C" fn on_exit(
        context: *mut u8,
        registers: &mut SavedRegisters,
        address: usize,
        frame: *const u8,
    ) -> u64 {
        // SAFETY: the code was entered with the engine.
        let vm: &mut Vm = unsafe { &mut *context.cast() };
        let engine = Engine::of(vm);
        let frame = frame as usize;
        let (trap, position) = engine.code_at(address).exit_at(address);
        if trap != Trap::Pending && vm.termination().is_none() {
            engine.exit.set(Some((frame, position)));
            // SAFETY: the frame is that of the code which has stopped.
            _ = unsafe { walkable(vm, frame, |vm| Err::<(), _>(trap.throw(vm))) };
            engine.exit.set(None);
        }
        // SAFETY: likewise. A function catches what it throws itself without taking an exit.
        registers.resumption = unsafe { unwind::find_catcher(vm, frames(&engine, frame).skip(1)) };
        0
    }

    /// A call comes here if its function has no code yet, or has seen the stack limit.
    unsafe extern "C" fn on_detour(context: *mut u8, callee: *mut u8, resumption: &mut Resumption) {
        // SAFETY: the code was entered with the engine, and every call goes through a record.
        let (vm, record): (&mut Vm, &Record) = unsafe { (&mut *context.cast(), &*callee.cast()) };
        let engine = Engine::of(vm);
        let caller = resumption.frame;
        let prepare = |vm: &mut Vm| {
            // SAFETY: only the records of instances are ever without code.
            let address = unsafe { engine.ensure_code(vm, record) }?;
            let lowest = caller.saturating_sub(engine.code_at(address).frame_size);
            if lowest < vm.stack_limit() {
                return Err(trap::stack_overflow(vm));
            }
            vm.poll_interrupts().map(|()| address)
        };
        // SAFETY: the caller's frame is waiting for this call.
        *resumption = unsafe {
            match walkable(vm, caller, prepare) {
                Ok(address) => Resumption { frame: 0, address },
                Err(_) => unwind::find_catcher(vm, frames(&engine, caller)),
            }
        };
    }
}
