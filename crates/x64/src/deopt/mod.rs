//! The deoptimizer: turns an optimized frame that has stopped at an exit into the interpreter's frames.
//!
//! An eager exit is a failed check. A lazy one is a return into code that was invalidated during the call, whose result
//! or exception is then in `rax`. Either way the optimized frame stays on the stack, and returns what this gives.

mod table;
mod values;

use minijs_bytecode::Reg;
use minijs_heap::Gc;
use minijs_interpreter::{FrameDescription, Resumption, finish_deoptimized, rewrite_osr_frame};
use minijs_object::{Closure, Code, Frame, Value, Vm};
use minijs_runtime::Deoptimization;
use minijs_turbo::graph::{FrameState, Reason};

use crate::asm::{NEAR_CALL_SIZE, RAX};
use crate::frame;
use crate::install::Installed;
use crate::stubs::SavedRegisters;
use table::ExitEntry;
pub use table::{Record, Role, Source, States, Table};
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
        state.registers.iter().zip(live).for_each(|(&register, &value)| set(Reg(register), value));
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
/// The frame has called one of its code's exits, which would return to `return_address`, with these registers.
pub unsafe extern "C" fn deoptimize(
    vm: &mut Vm,
    registers: &SavedRegisters,
    return_address: usize,
    frame: *const Frame,
) -> Value {
    // SAFETY: the prologue filled the header.
    let (code, caller) = unsafe { ((*frame).optimized_code().expect("the frame is optimized"), (*frame).caller) };
    let installed = Installed::of(&code);
    let exit = installed.table.exit_at(return_address - NEAR_CALL_SIZE - installed.memory.addresses().start);
    // SAFETY: the prologue of OSR code stored this word.
    let osr_registers = installed
        .is_osr
        .then(|| unsafe { frame.byte_offset(frame::OSR_REGISTERS.offset as isize).cast::<*mut Value>().read() });
    let register_file = osr_registers.map(|first| {
        let count = code.template().feedback.get().expect("an optimized function has feedback").register_count;
        // SAFETY: the interpreted frame has this many, and nothing writes them until the frames have been rebuilt.
        unsafe { std::slice::from_raw_parts(first, count.into()) }
    });
    let machine = Machine { registers, frame, osr_registers: register_file };
    vm.top_frame = frame;
    record_exit(vm, code, exit);
    let frames = vm.without_collection(|vm| {
        // SAFETY: collection is paused, and the exit is the machine's.
        let values = unsafe { StateValues::new(vm, &code, &installed.table, exit, &machine) };
        values.frames().fold(Vec::new(), |mut frames, (state, values)| {
            frames.push(RebuiltFrame::new(state, &values, frames.last(), &machine));
            frames
        })
    });
    // SAFETY: after a call, `rax` holds a value or the exception sentinel.
    let returned = exit.is_lazy.then(|| unsafe { Value::from_bits(registers.general[usize::from(RAX.0)]) });
    let resumption = match (returned, frames.last().and_then(|frame| frame.new_object)) {
        _ if vm.termination().is_some() => Resumption::Throw,
        (None, _) => Resumption::Retry,
        (Some(result), _) if result.is_exception() => Resumption::Throw,
        (Some(result), Some(new_object)) if !result.is_object() => Resumption::Deliver(new_object),
        (Some(result), _) => Resumption::Deliver(result),
    };
    let descriptions: Vec<_> = frames.iter().map(RebuiltFrame::description).collect();
    // SAFETY: the frames are those of a state in the function's bytecode, and nothing has been collected since.
    unsafe {
        match osr_registers {
            Some(registers) => rewrite_osr_frame(vm, registers, &descriptions, resumption),
            None => finish_deoptimized(vm, &descriptions, resumption, caller),
        }
    }
}

/// Sees to it that a guess that failed is not made again.
fn record_exit(vm: &mut Vm, code: Gc<Code>, exit: ExitEntry) {
    let (template, pc) = (code.units()[exit.origin.unit.0 as usize].template, exit.origin.pc);
    if let Some(feedback) = template.feedback.get().filter(|_| !exit.reason.is_soft()) {
        feedback.count_deoptimization(pc);
    }
    if exit.reason == Reason::Forced {
        vm.checks_since_forced_exit = 0;
    }
    let (reason, is_soft, is_lazy) = (exit.reason.text(), exit.reason.is_soft(), exit.is_lazy);
    if let Some(tiering) = minijs_runtime::tiering(vm) {
        tiering.on_deoptimization(vm, &Deoptimization { code, template, pc, reason, is_soft, is_lazy });
    }
    code.watchpoint().fire(vm);
}
