//! Calls.

use minijs_machine::{self as ir, Argument, Call, Callee, Convention, Type};

use super::{Emitter, place};
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, FLOAT_SCRATCH, Operand, RAX, RSP, SCRATCH};
use crate::{registers, stubs};

impl Emitter<'_> {
    pub(super) fn call(&mut self, call: &Call) {
        let result = match call.convention {
            Convention::Preserving => self.preserving_call(call),
            Convention::System | Convention::Managed => self.plain_call(call),
        };
        match call.result {
            // C leaves the upper half of a 32-bit result undefined.
            Some((Type::I32, register)) => self.asm.zero_extend(self.gpr(register), result),
            Some((_, register)) => self.move_word(self.place(register), result),
            None => {}
        }
    }

    pub(super) fn tail_call(&mut self, call: &Call) {
        let Callee::Indirect(_, offset) = call.callee else { unreachable!("a tail call is indirect") };
        self.pass_in_registers(call);
        self.asm.alu(Alu::Add, Qword, RSP, self.frame_size);
        self.asm.jump_indirect(RAX.at(offset));
    }

    fn pass_in_registers(&mut self, call: &Call) {
        for (argument, ty, index) in registers::numbered(call) {
            // The allocator has already put each virtual register in its place.
            if !matches!(argument, Argument::Value(_, ir::Operand::Register(register)) if register.is_virtual()) {
                self.pass(argument, place(registers::argument(ty, index)));
            }
        }
    }

    /// Gives the place of the result.
    fn plain_call(&mut self, call: &Call) -> Operand {
        self.asm.end_patchable();
        self.pass_in_registers(call);
        match call.callee {
            Callee::Direct(address) if cfg!(windows) && call.convention == Convention::System => {
                self.asm.mov(Qword, SCRATCH, Operand::bits(address));
                self.asm.call(Operand::bits(stubs::address(stubs::to_system)));
            }
            Callee::Direct(address) => self.asm.call(Operand::bits(address)),
            Callee::Indirect(pointer, offset) if pointer.is_virtual() => self.asm.call(RAX.at(offset)),
            Callee::Indirect(pointer, offset) => self.asm.call(self.gpr(pointer).at(offset)),
            Callee::Attached(index) => self.asm.call_label(self.attachments[index]),
            Callee::EqualBytes => unreachable!("that routine is preserving"),
        }
        if let Some(exit) = call.lazy_exit {
            self.labels.of_exits[exit.index()] = Some(self.asm.mark());
            self.asm.start_patchable();
        }
        place(registers::result(call.result.map_or(Type::I64, |(ty, _)| ty)))
    }

    /// Gives the place of the result.
    fn preserving_call(&mut self, call: &Call) -> Operand {
        for (argument, ty, index) in registers::numbered(call) {
            self.pass(argument, self.backend.stubs.argument_place(ty, index).into());
        }
        match call.callee {
            Callee::Direct(address) => self.call_through_stub(address),
            Callee::EqualBytes => self.asm.call(Operand::bits(self.backend.stubs.equal_bytes)),
            Callee::Indirect(..) | Callee::Attached(_) => unreachable!("a preserving call is direct"),
        }
        if call.result.is_some_and(|(ty, _)| ty.is_float()) { FLOAT_SCRATCH.into() } else { SCRATCH.into() }
    }

    /// Calls a function through the preserving stub. Its arguments are in their places.
    pub(super) fn call_through_stub(&mut self, function: u64) {
        let stubs = &self.backend.stubs;
        let has_live_floats = self.current.is_some_and(|index| self.plan.allocation.has_live_floats(index));
        self.asm.mov(Qword, SCRATCH, Operand::bits(function));
        let stub = match self.plan.function.widest_vector {
            _ if !has_live_floats => stubs.preserving,
            None => stubs.preserving_with_floats,
            Some(Type::V128) => stubs.preserving_with_vectors,
            Some(_) => unreachable!("a function with the widest vectors makes no call"),
        };
        self.asm.call(Operand::bits(stub));
    }

    /// An `I32` is extended with zeros, as one in a register is.
    fn pass(&mut self, argument: &Argument, target: Operand) {
        let spare = if let Operand::Gpr(register) = target { register } else { SCRATCH };
        let source = match *argument {
            Argument::FrameAddress(offset) => {
                self.asm.lea(Qword, spare, RSP.at(offset));
                spare.into()
            }
            Argument::Value(Type::I32, ir::Operand::Constant(bits)) => Operand::Imm((bits as u32).into()),
            Argument::Value(Type::I32, ir::Operand::Memory(ref address)) => {
                self.asm.mov(Dword, spare, self.address(address));
                spare.into()
            }
            Argument::Value(ty, ref operand) => self.operand(ty, operand),
        };
        self.move_word(target, source);
    }
}
