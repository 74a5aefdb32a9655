//! Calls.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{self as ir, Argument, Call, Callee, Convention, Register};

use super::{Emitter, place};
use crate::asm::{Mem, Operand};
use crate::registers::{self, CALLEE, CONTEXT, FLOAT_SCRATCH, SCRATCH, SPARE, STACK, TEMPORARY};
use crate::stubs;

impl Emitter<'_> {
    pub(super) fn call(&mut self, call: &Call) {
        let [word, float] = if call.convention == Convention::Preserving {
            self.preserving_call(call);
            [SCRATCH, FLOAT_SCRATCH]
        } else {
            self.plain_call(call);
            [0, 0]
        };
        match call.result {
            // C leaves the upper half of a 32-bit result undefined.
            Some((I32, result)) => emit!(self.asm; mov W(self.number(result)), W(word)),
            Some((ty, result)) if ty.is_float() => self.asm.move_any(ty, self.place(result), Operand::Float(float)),
            Some((ty, result)) => self.asm.move_any(ty, self.place(result), Operand::General(word)),
            None => {}
        }
    }

    pub(super) fn call_address(&mut self, address: u64) {
        self.asm.mov_immediate(true, TEMPORARY, address as i64);
        emit!(self.asm; blr X(TEMPORARY));
    }

    fn load_code(&mut self, target: u8, pointer: Register, offset: i32) {
        let pointer = if pointer.is_virtual() { CALLEE } else { self.number(pointer) };
        self.asm.load(I64, false, target, Mem::at(pointer, offset));
    }

    pub(super) fn tail_call(&mut self, call: &Call) {
        let Callee::Indirect(pointer, offset) = call.callee else { unreachable!("a tail call is indirect") };
        self.pass_in_registers(call);
        self.load_code(SCRATCH, pointer, offset);
        self.give_up_frame();
        emit!(self.asm; br X(SCRATCH));
    }

    fn pass_in_registers(&mut self, call: &Call) {
        for (argument, index) in Argument::numbered(&call.arguments) {
            // The allocator has already put each virtual register in its place.
            if !matches!(argument, Argument::Value(_, ir::Operand::Register(register)) if register.is_virtual()) {
                self.pass(argument, place(registers::argument(argument.ty(), index)));
            }
        }
    }

    /// Code that owns the pinned registers is walked by the return address in the word below each frame. A callee that is
    /// handed the context may be Rust, which saves that address where it likes, so the caller has to put it there.
    fn may_leave_walked_code(&self, call: &Call) -> bool {
        let first = call.arguments.first();
        self.backend.pinned.is_none()
            && matches!(first, Some(Argument::Value(_, ir::Operand::Register(register))) if *register == Register::CONTEXT)
    }

    fn plain_call(&mut self, call: &Call) {
        self.asm.end_patchable();
        self.pass_in_registers(call);
        match call.callee {
            Callee::Direct(address) => self.call_address(address),
            Callee::Indirect(pointer, offset) => {
                self.load_code(TEMPORARY, pointer, offset);
                if self.may_leave_walked_code(call) {
                    emit!(self.asm; adr x30, 12; stp xzr, x30, [sp, -16]!; blr X(TEMPORARY); add sp, sp, 16);
                } else {
                    emit!(self.asm; blr X(TEMPORARY));
                }
            }
            Callee::Attached(index) => emit!(self.asm; bl =>self.attachments[index]),
            Callee::EqualBytes => unreachable!("that routine is preserving"),
        }
        if let Some(exit) = call.lazy_exit {
            self.exit_offsets[exit.index()] = self.asm.offset() as u32;
            self.asm.start_patchable();
        }
    }

    pub(super) fn argument_place(&self, index: u8) -> Mem {
        Mem::at(CONTEXT, self.backend.stubs.argument_area + 8 * i32::from(index))
    }

    fn preserving_call(&mut self, call: &Call) {
        for (argument, index) in Argument::numbered(&call.arguments) {
            let is_float = argument.ty().is_float();
            let (first, count) =
                if is_float { (stubs::WORD_ARGUMENTS, stubs::FLOAT_ARGUMENTS) } else { (0, stubs::WORD_ARGUMENTS) };
            assert!(index < count, "a preserving call has too many arguments");
            self.pass(argument, Operand::Mem(self.argument_place(first + index)));
        }
        match call.callee {
            Callee::Direct(address) => self.call_through_stub(address),
            Callee::EqualBytes => self.call_address(self.backend.stubs.equal_bytes),
            Callee::Indirect(..) | Callee::Attached(_) => unreachable!("a preserving call is direct"),
        }
    }

    /// Calls a function through the preserving stub. Its arguments are in their places.
    pub(super) fn call_through_stub(&mut self, function: u64) {
        let stubs = &self.backend.stubs;
        let has_live_floats = self.current.is_some_and(|index| self.plan.allocation.has_live_floats(index));
        self.asm.mov_immediate(true, SCRATCH, function as i64);
        self.call_address(if has_live_floats { stubs.preserving_with_floats } else { stubs.preserving });
    }

    /// An `I32` is extended with zeros, as one in a register is.
    fn pass(&mut self, argument: &Argument, target: Operand) {
        let spare = if let Operand::General(register) = target { register } else { SPARE };
        let source = match *argument {
            Argument::FrameAddress(offset) => {
                self.asm.add_immediate(true, spare, STACK, offset.into());
                Operand::General(spare)
            }
            Argument::Value(I32, ref operand) => {
                Operand::General(self.asm.in_general(I32, self.operand(I32, operand), spare))
            }
            Argument::Value(ty, ref operand) => self.operand(ty, operand),
        };
        self.asm.move_any(if argument.ty().is_float() { F64 } else { I64 }, target, source);
    }
}
