//! Moving an activation between the stack and its coroutine.

use minijs_bytecode::{Instruction, Reg};
use minijs_heap::Gc;
use minijs_object::{JsResult, Value, Vm};
use minijs_runtime::Coroutine;

use crate::control::{self, Next};
use crate::entry::prepare;
use crate::frame::{InterpretedFrame, push_argv};

fn coroutine_of(value: Value) -> Gc<Coroutine> {
    value.downcast().expect("the register holds the function's coroutine")
}

#[inline]
pub(crate) fn resume_mode(coroutine: Value) -> Value {
    Value::int32(coroutine_of(coroutine).mode() as i32)
}

/// Saves the registers that are live at a suspend point, and ends the frame with `value`.
#[inline(never)]
pub(crate) fn suspend(vm: &mut Vm, frame: InterpretedFrame, coroutine: Value, point: u32, value: Value) -> Next {
    let (coroutine, feedback, registers) = (coroutine_of(coroutine), frame.feedback(), frame.register_file());
    for (saved, register) in coroutine.registers().iter().zip(&feedback.bytecode().suspend_points[point as usize].live)
    {
        saved.set_unbarriered(registers[register.index()].get());
    }
    coroutine.suspend_at(point);
    control::leave(vm, frame, value)
}

/// Runs a coroutine on from its suspend point, until it suspends again or ends.
pub(crate) fn resume(vm: &mut Vm, coroutine: Gc<Coroutine>, sent: Value) -> JsResult<Value> {
    let feedback = prepare(vm, coroutine.callee)?;
    let (top, caller, saved) = (vm.stack.top, vm.top_frame, coroutine.registers());
    // SAFETY: `prepare` saw room for these two values and the frame.
    let frame = unsafe {
        let argv = push_argv(vm, &[coroutine.callee.into(), saved[Reg::THIS.index()].get()]);
        InterpretedFrame::push(vm, feedback, argv, caller, std::ptr::null())
    };
    let (point, registers) = (&feedback.bytecode().suspend_points[coroutine.point() as usize], frame.register_file());
    for (saved, register) in saved.iter().zip(&point.live) {
        registers[register.index()].set(saved.get());
    }
    if let Instruction::Suspend { dst, .. } = feedback.bytecode().instructions[point.pc as usize] {
        registers[dst.index()].set(sent);
    }
    frame.set_pc(point.pc + 1);

    let result = control::finish(vm, Next::TopFrame);
    (vm.stack.top, vm.top_frame) = (top, caller);
    result.into_result()
}
