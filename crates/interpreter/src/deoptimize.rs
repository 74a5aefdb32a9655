//! Taking over from optimized code, given the frames that it stood for.

use minijs_bytecode::Pc;
use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Frame, Value, Vm};

use crate::control::{self, Next};
use crate::frame::{InterpretedFrame, push_argv};

/// One activation, as the interpreter would have had it.
///
/// Each but the innermost is in the middle of the instruction at its `pc`, which is given the next one's result, or for
/// a frame with a `new.target`, its receiver unless that result is an object.
#[derive(Clone, Copy)]
pub struct FrameDescription<'a> {
    /// The callee, `this`, then the actual arguments, which may be left out if the function does not ask for them.
    pub arguments: &'a [Value],
    /// All the function's registers. Those that are dead may hold anything, but the fixed ones before `this` may not.
    pub registers: &'a [Value],
    pub pc: Pc,
}

/// How the innermost frame goes on.
#[derive(Clone, Copy, Debug)]
pub enum Resumption {
    /// It runs the instruction at its pc.
    Retry,
    /// That instruction has been run, and this is its result or its condition.
    Deliver(Value),
    /// That instruction has thrown the pending exception.
    Throw,
}

impl FrameDescription<'_> {
    fn feedback(&self) -> Gc<Feedback> {
        let callee = self.arguments[0].downcast::<Closure>().expect("only closures are optimized");
        callee.template.feedback.get().expect("an optimized function has feedback")
    }

    fn fill(&self, frame: InterpretedFrame) {
        assert_eq!(self.registers.len(), frame.register_file().len());
        frame.register_file().iter().zip(self.registers).for_each(|(register, &value)| register.set(value));
        frame.set_pc(self.pc);
    }

    /// # Safety
    /// As for [`InterpretedFrame::push`], with room for the arguments too.
    unsafe fn push(&self, vm: &mut Vm, caller: *const Frame, outer: Option<InterpretedFrame>) -> InterpretedFrame {
        let return_to = outer.map_or(std::ptr::null(), InterpretedFrame::instruction);
        // SAFETY: by the caller's promise.
        let frame = unsafe {
            let argv = push_argv(vm, self.arguments);
            InterpretedFrame::push(vm, self.feedback(), argv, caller, return_to)
        };
        self.fill(frame);
        frame
    }
}

/// Whether the frames fit. They may use the stack's reserve, since optimized code has already made these calls.
fn make_room(vm: &mut Vm, frames: &[FrameDescription]) -> bool {
    let words = frames.iter().map(|frame| frame.arguments.len() + InterpretedFrame::words(frame.feedback())).sum();
    vm.stack.reserve_past_limit(words)
}

/// Pushes the frames that `outer` had inlined, and gives the innermost of all.
///
/// # Safety
/// `outer` is the topmost frame, and the stack has room.
unsafe fn push_inlined(vm: &mut Vm, outer: InterpretedFrame, inlined: &[FrameDescription]) -> InterpretedFrame {
    // SAFETY: by the caller's promise.
    inlined.iter().fold(outer, |outer, description| unsafe { description.push(vm, outer.head().as_ptr(), Some(outer)) })
}

/// Interprets `frames`, outermost first, to the end, and gives what the optimized function's entry should return.
/// Nothing is allocated before they are copied, so they need not be rooted.
///
/// # Safety
/// The frames describe a state that their bytecode can reach, and `caller` is the optimized frame's caller.
pub unsafe fn finish_deoptimized(
    vm: &mut Vm,
    frames: &[FrameDescription],
    resumption: Resumption,
    caller: *const Frame,
) -> Value {
    vm.top_frame = caller;
    if !make_room(vm, frames) {
        return Value::from_result(Err(vm.stack_overflow()));
    }
    let top = vm.stack.top;
    // SAFETY: there is room.
    let innermost = unsafe {
        let outermost = frames[0].push(vm, caller, None);
        push_inlined(vm, outermost, &frames[1..])
    };
    let next = match resumption {
        Resumption::Retry => Next::TopFrame,
        Resumption::Deliver(result) => {
            control::deliver(innermost, result);
            Next::TopFrame
        }
        Resumption::Throw => control::unwind(vm, innermost),
    };
    let result = control::finish(vm, next);
    (vm.stack.top, vm.top_frame) = (top, caller);
    result
}

/// Puts `frames` in place of the interpreted frame that entered OSR code, and gives what that code should return to
/// it at once: [`Value::DEOPTIMIZED`], or [`Value::EXCEPTION`] if they do not catch what is thrown.
///
/// # Safety
/// `registers` is what the code was entered with, and no description borrows them. The frames describe a state that
/// their bytecode can reach.
pub unsafe fn rewrite_osr_frame(
    vm: &mut Vm,
    registers: *mut Value,
    frames: &[FrameDescription],
    resumption: Resumption,
) -> Value {
    // SAFETY: the frame has waited on the stack while the code ran.
    let outermost = unsafe { InterpretedFrame::around(registers) };
    frames[0].fill(outermost);
    outermost.reactivate(vm);
    if !make_room(vm, &frames[1..]) {
        return Value::from_result(Err(vm.stack_overflow()));
    }
    // SAFETY: the frame is the topmost again, and there is room.
    let mut frame = unsafe { push_inlined(vm, outermost, &frames[1..]) };
    match resumption {
        Resumption::Retry => {}
        Resumption::Deliver(result) => control::deliver(frame, result),
        Resumption::Throw => {
            while !control::try_catch(vm, frame) {
                if frame == outermost {
                    return Value::EXCEPTION;
                }
                frame = frame.pop(vm);
            }
        }
    }
    vm.stack.deoptimized_registers = frame.registers();
    Value::DEOPTIMIZED
}
