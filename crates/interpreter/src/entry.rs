//! The entry of closures that have no optimized code.

use minijs_heap::Gc;
use minijs_object::{Closure, Feedback, Frame, JsResult, Value, Vm};

use crate::control;
use crate::frame::InterpretedFrame;

minijs_os::managed! {
    /// # Safety
    /// It is called as an [`Entry`](minijs_object::Entry), on a closure.
    pub(crate) unsafe fn interpret(
        vm: *mut Vm,
        argv: *const Value,
        argc: usize,
        new_target: Value,
        caller: *const Frame,
    ) -> Value {
        // SAFETY: by the calling convention.
        let (vm, argv, closure) = unsafe {
            (&mut *vm, std::slice::from_raw_parts(argv, argc + 2), Gc::<Closure>::from_address((*argv).bits() as usize))
        };
        // SAFETY: these are an entry's own arguments.
        vm.contain_panic(|vm| Ok(unsafe { run(vm, closure, argv, new_target, caller) })).unwrap_or(Value::EXCEPTION)
    }
}

/// # Safety
/// The arguments are those that [`interpret`] was called with.
#[inline(always)]
unsafe fn run(vm: &mut Vm, closure: Gc<Closure>, argv: &[Value], new_target: Value, caller: *const Frame) -> Value {
    vm.top_frame = caller;
    vm.set_realm(closure.template.realm());
    let Ok(feedback) = prepare(vm, closure) else { return Value::EXCEPTION };
    if feedback.calls.tick()
        && let Some(tiering) = minijs_runtime::tiering(vm)
    {
        tiering.on_hot_call(vm, closure, feedback);
        if !vm.is_interpreted(&closure) {
            // SAFETY: it is the closure's entry, with the arguments that this one was given.
            return unsafe { vm.enter(closure.entry.get(), argv.as_ptr(), argv.len() - 2, new_target) };
        }
    }
    let top = vm.stack.top;
    // SAFETY: `prepare` saw room for the frame, and the arguments outlive this call.
    let result = unsafe {
        let frame = InterpretedFrame::push(vm, feedback, argv, caller, std::ptr::null());
        frame.initialize_registers(feedback, closure, argv, new_target);
        control::run(vm)
    };
    (vm.stack.top, vm.top_frame) = (top, caller);
    result
}

/// Compiles the function if it must, and checks both stacks.
#[inline(always)]
pub(crate) fn prepare(vm: &mut Vm, closure: Gc<Closure>) -> JsResult<Gc<Feedback>> {
    vm.check_stack()?;
    let feedback = closure.template.ensure_feedback(vm)?;
    // A resumed coroutine also keeps its callee and receiver on the stack.
    if vm.stack.reserve(InterpretedFrame::words(feedback) + 2) { Ok(feedback) } else { Err(vm.stack_overflow()) }
}
