//! The transfers of control that the dispatch loop leaves out of line: unwinding, uncommon returns, and OSR.
//!
//! Each starts with an interpreted frame on top, whose pc has been written down.

use minijs_bytecode::{Instruction, Liveness, Operand, Pc, Reg};
use minijs_heap::Gc;
use minijs_object::{Code, Value, Vm};
use minijs_runtime::LiveFrame;

use crate::dispatch;
use crate::frame::InterpretedFrame;

/// What the dispatch loop returns when it has stopped at the header of a loop that has become hot. No function gives this.
const AT_HOT_LOOP: Value = Value::DEOPTIMIZED;

/// Where the dispatch loop goes on.
#[must_use]
pub(crate) enum Next {
    /// In `vm.top_frame`, which is interpreted, at its pc.
    TopFrame,
    /// Nowhere: its entry frame is done, with this result or [`Value::EXCEPTION`]. Or it is [`AT_HOT_LOOP`].
    Exit(Value),
}

/// Moves `frame` to its handler for the pending exception, if it has one.
pub(crate) fn try_catch(vm: &mut Vm, frame: InterpretedFrame) -> bool {
    let feedback = frame.feedback();
    let Some(handler) = feedback.bytecode().handler_at(frame.pc()) else { return false };
    let Ok(exception) = vm.take_exception() else { return false };
    frame.register_file()[handler.register.index()].set(exception);
    frame.set_pc(handler.target);
    true
}

/// Looks for a handler of the pending exception, from `frame` outwards.
#[inline(never)]
pub(crate) fn unwind(vm: &mut Vm, mut frame: InterpretedFrame) -> Next {
    frame.reactivate(vm);
    while !try_catch(vm, frame) {
        if frame.is_entry() {
            return Next::Exit(Value::EXCEPTION);
        }
        frame = frame.pop(vm);
    }
    Next::TopFrame
}

/// Ends `frame` with a result, or with an exception that its own handlers have had their chance at.
#[inline(never)]
pub(crate) fn leave(vm: &mut Vm, frame: InterpretedFrame, result: Value) -> Next {
    if frame.is_entry() {
        return Next::Exit(result);
    }
    if result.is_exception() {
        let caller = frame.pop(vm);
        return unwind(vm, caller);
    }
    let is_construction = frame.register_file()[Reg::NEW_TARGET.index()].get().is_object();
    let result = if is_construction { frame.result_or_receiver(result) } else { result };
    deliver(frame.pop(vm), result);
    Next::TopFrame
}

/// Completes the instruction at the frame's pc, which something else has run, with its result or its condition.
pub(crate) fn deliver(frame: InterpretedFrame, result: Value) {
    let instruction = frame.feedback().bytecode().instructions[frame.pc() as usize];
    if let Some(dst) = instruction.definition() {
        frame.register_file()[dst.index()].set(result);
    }
    let mut when = match instruction {
        Instruction::JumpIfTrue { .. } => Some(true),
        Instruction::JumpIfFalse { .. } => Some(false),
        _ => None,
    };
    instruction.for_each_operand(|operand| {
        if let Operand::When(outcome) = operand {
            when = Some(outcome);
        }
    });
    let target = instruction.target().filter(|_| when.is_none_or(|when| result == Value::boolean(when)));
    frame.set_pc(target.unwrap_or(frame.pc() + 1));
}

/// Takes a back edge at which an interrupt is pending or the loop has become hot.
#[inline(never)]
pub(crate) fn back_edge(vm: &mut Vm, frame: InterpretedFrame, header: Pc) -> Next {
    if vm.poll_interrupts().is_err() {
        return unwind(vm, frame);
    }
    frame.set_pc(header);
    if frame.feedback().back_edges.is_due() { Next::Exit(AT_HOT_LOOP) } else { Next::TopFrame }
}

/// Runs `vm.top_frame` from its pc, until a frame that was entered from outside the dispatch loop is done.
///
/// # Safety
/// As for [`dispatch::run`].
#[inline(always)]
pub(crate) unsafe fn run(vm: &mut Vm) -> Value {
    // SAFETY: by the caller's promise.
    let result = unsafe { dispatch::run(vm) };
    if result == AT_HOT_LOOP { run_from_hot_loop(vm) } else { result }
}

/// Optimized code may run for long. It is entered from here, and not from the dispatch loop, whose stale words would keep
/// the values that it last handled alive meanwhile.
#[inline(never)]
fn run_from_hot_loop(vm: &mut Vm) -> Value {
    loop {
        // SAFETY: `back_edge` has left an interpreted frame on top.
        let frame = unsafe { InterpretedFrame::top(vm) };
        let result = match offer(vm, frame).map_or(Next::TopFrame, |code| replace(vm, frame, code)) {
            Next::Exit(result) => result,
            // SAFETY: by the meaning of `TopFrame`.
            Next::TopFrame => unsafe { dispatch::run(vm) },
        };
        if result != AT_HOT_LOOP {
            return result;
        }
    }
}

/// Shows the running frame to the optimizer, which may give code to finish it.
#[inline(never)]
fn offer(vm: &mut Vm, frame: InterpretedFrame) -> Option<Gc<Code>> {
    let (feedback, arguments) = (frame.feedback(), frame.argv());
    // SAFETY: the frame has this many registers, and does not run while the hook does.
    let registers = unsafe { std::slice::from_raw_parts(frame.registers(), feedback.register_count.into()) };
    let callee = arguments[0].downcast().expect("only closures are interpreted");
    let live = LiveFrame { feedback, callee, registers, arguments, pc: frame.pc() };
    let code = minijs_runtime::tiering(vm)?.on_hot_loop(vm, &live)?;
    // Shared code is entered too often for this to be cheap.
    if callee.template.tier.osr_code.borrow().iter().all(|&(_, shared)| shared != code) {
        clear_dead_registers(frame);
    }
    Some(code)
}

/// The frame waits on the stack while its code runs, where the collector takes each word for a pointer.
fn clear_dead_registers(frame: InterpretedFrame) {
    let feedback = frame.feedback();
    let live = Liveness::new(feedback.bytecode()).live_in(frame.pc());
    for register in (Reg::FIRST_PARAMETER.0..feedback.register_count).filter(|&number| !live.contains(Reg(number))) {
        // SAFETY: the frame has this register.
        unsafe { frame.registers().add(register.into()).write(Value::UNDEFINED) };
    }
}

/// On-stack replacement: runs the rest of the frame's activation in `code`.
#[inline]
fn replace(vm: &mut Vm, frame: InterpretedFrame, code: Gc<Code>) -> Next {
    let argv = frame.argv();
    // The optimized frame takes this one's place in the chain.
    vm.top_frame = frame.caller();
    // SAFETY: the code was made to be entered at this pc, and takes the registers' address in place of `new.target`.
    let result =
        unsafe { vm.enter(code.entry(), argv.as_ptr(), argv.len() - 2, Value::from_bits(frame.registers() as u64)) };
    if let Some(tiering) = minijs_runtime::tiering(vm) {
        tiering.on_loop_code_end(code);
    }
    if result != Value::DEOPTIMIZED {
        return leave(vm, frame, result);
    }
    // SAFETY: `rewrite_osr_frame` left the innermost of the frames that it made there.
    unsafe { InterpretedFrame::around(vm.stack.deoptimized_registers) }.reactivate(vm);
    Next::TopFrame
}

/// Runs what an out-of-line step says, outside any dispatch loop.
#[inline]
pub(crate) fn finish(vm: &mut Vm, next: Next) -> Value {
    match next {
        // SAFETY: by the meaning of `TopFrame`.
        Next::TopFrame => unsafe { run(vm) },
        Next::Exit(result) => result,
    }
}
