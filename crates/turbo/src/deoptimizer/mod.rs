//! The deoptimizer: turns an optimized frame that has stopped at an exit into the interpreter's frames.
//!
//! An eager exit is a failed check. A lazy one is a return into code that was invalidated during the call, whose result
//! or exception is then in a register. Either way the optimized frame stays on the stack, and returns what this gives.

mod table;
mod values;

use minijs_bytecode::Reg;
use minijs_heap::Gc;
use minijs_interpreter::{FrameDescription, Resumption, finish_deoptimized, rewrite_osr_frame};
use minijs_machine::SavedRegisters;
use minijs_object::{Closure, Code, Frame, Value, Vm};
use minijs_runtime::Deoptimization;

use crate::codegen::{Installed, OSR_REGISTERS};
use crate::graph::{FrameState, Reason};
use table::ExitEntry;
pub use table::{ExitCause, Record, Role, Source, States, Table};
use values::{Machine, StateValues};

/// What a [`FrameDescription`] borrows.
struct RebuiltFrame {
    arguments: Vec<Value>,
    registers: Vec<Value>,
    pc: u32,
    /// The object that the call in progress is constructing.
    new_object: Option<Value>,
}

impl RebuiltFrame {
    fn new(state: &FrameState, values: &[Value], outer: Option<&Self>, machine: &Machine) -> Self {
        let closure = values[0].downcast::<Closure>().expect("a frame state starts with its callee");
        let feedback = closure.template.feedback.get().expect("an optimized function has feedback");
        let (new_object, rest) = values[1..].split_at(state.has_receiver.into());
        let (actual, live) = rest.split_at(state.argument_count as usize);
        let mut registers = vec![Value::UNDEFINED; feedback.register_count.into()];
        let mut set = |register: Reg, value| registers[usize::from(register.0)] = value;
        set(Reg::CONTEXT, closure.context.into());
        set(Reg::CALLEE, values[0]);
        if let (None, Some(new_target)) = (outer, machine.osr_register(Reg::NEW_TARGET.0)) {
            set(Reg::NEW_TARGET, new_target);
        }
        for (&register, &value) in state.registers.iter().zip(live) {
            set(Reg(register), value);
        }
        let arguments = match outer {
            None => machine.header().arguments().to_vec(),
            Some(outer) => {
                let this = outer.new_object.unwrap_or(registers[usize::from(Reg::THIS.0)]);
                [&[values[0], this], actual].concat()
            }
        };
        Self { arguments, registers, pc: state.origin.pc, new_object: new_object.first().copied() }
    }

    fn description(&self) -> FrameDescription<'_> {
        FrameDescription { arguments: &self.arguments, registers: &self.registers, pc: self.pc }
    }
}

/// # Safety
/// The frame has taken its code's exit at `address`, with these registers.
pub unsafe fn deoptimize(vm: &mut Vm, registers: &SavedRegisters, address: usize, frame: *const Frame) -> Value {
    // SAFETY: the code's entry filled the header.
    let header = unsafe { &*frame };
    let code = header.optimized_code().expect("the frame is optimized");
    let installed = Installed::of(&code);
    let exit = installed.table.exit_at(address - installed.memory.addresses().start).expect("an exit is there");
    let mut osr_registers = None;
    let mut machine = Machine { registers, frame, osr_registers: None };
    if installed.is_osr {
        // SAFETY: the entry of OSR code stored this word.
        let first = unsafe { frame.byte_offset(OSR_REGISTERS.offset as isize).cast::<*mut Value>().read() };
        let count = code.template().feedback.get().expect("an optimized function has feedback").register_count;
        // SAFETY: the interpreted frame has this many, and nothing writes them until the frames have been rebuilt.
        machine.osr_registers = Some(unsafe { std::slice::from_raw_parts(first, count.into()) });
        osr_registers = Some(first);
    }
    vm.top_frame = frame;
    if exit.reason == Reason::OuterLoop {
        // The interpreter is about to take the loop's back edge, and is to ask for code there.
        code.template().feedback.get().expect("an optimized function has feedback").back_edges.fire_after(1);
    } else if exit.reason != Reason::Hot {
        record_exit(vm, code, exit);
    } else if let Some(tiering) = minijs_runtime::tiering(vm) {
        // Nothing has gone wrong, so the code stays valid. The saved registers are on the stack, which the collector scans.
        tiering.on_hot_exit(vm, code, header.arguments()[0].downcast().expect("only closures are optimized"));
    }
    let frames = vm.without_collection(|vm| {
        // SAFETY: collection is paused, and the exit is the machine's.
        let values = unsafe { StateValues::new(vm, &code, &installed.table, exit, &machine) };
        let mut frames = Vec::new();
        for (state, values) in values.frames() {
            frames.push(RebuiltFrame::new(state, &values, frames.last(), &machine));
        }
        frames
    });
    let resumption = if vm.termination().is_some() {
        Resumption::Throw
    } else if exit.is_lazy {
        // SAFETY: a call gives a value or the exception sentinel.
        let result = unsafe { Value::from_bits(registers.call_result) };
        after_call(result, frames.last().and_then(|frame| frame.new_object))
    } else {
        Resumption::Retry
    };
    let descriptions: Vec<_> = frames.iter().map(RebuiltFrame::description).collect();
    // SAFETY: the frames are those of a state in the function's bytecode, and nothing has been collected since.
    unsafe {
        match osr_registers {
            Some(registers) => rewrite_osr_frame(vm, registers, &descriptions, resumption),
            None => finish_deoptimized(vm, &descriptions, resumption, header.caller),
        }
    }
}

/// How to go on when a call has given `result`. `new_object` is what the call was constructing.
fn after_call(result: Value, new_object: Option<Value>) -> Resumption {
    match new_object {
        _ if result.is_exception() => Resumption::Throw,
        Some(new_object) if !result.is_object() => Resumption::Deliver(new_object),
        _ => Resumption::Deliver(result),
    }
}

/// Sees to it that a guess that failed is not made again.
fn record_exit(vm: &mut Vm, code: Gc<Code>, exit: ExitEntry) {
    let template = code.units()[exit.origin.unit.0 as usize].template;
    let pc = exit.origin.pc;
    let is_soft = exit.reason.is_soft();
    let installed = Installed::of(&code);
    installed.exits.update(|count| count.saturating_add(1));
    // One guess may fail many times before its code is replaced.
    if !is_soft
        && !installed.blamed.borrow().contains(&exit.origin)
        && let Some(feedback) = template.feedback.get()
    {
        installed.blamed.borrow_mut().push(exit.origin);
        feedback.count_deoptimization(pc);
    }
    if exit.reason == Reason::Forced {
        vm.checks_since_forced_exit = 0;
    }
    let exit = Deoptimization { code, template, pc, reason: exit.reason.text(), is_soft, is_lazy: exit.is_lazy };
    if !minijs_runtime::tiering(vm).is_some_and(|tiering| tiering.on_deoptimization(vm, &exit)) {
        code.watchpoint().fire(vm);
    }
}
