//! Short sequences that several operators share: boxing, conversions, and calls that preserve every register.

use minijs_object::{Value, layout};
use minijs_turbo::graph::MinusZero;

use super::Emitter;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, FLOAT_SCRATCH, Gpr, Label, Mem, NUMBER_TAG, Operand, RAX, SCRATCH, Size, VM, Xmm};
use crate::{frame, stubs};

impl Emitter {
    /// Stores 64 bits from anywhere.
    pub fn store_word(&mut self, target: Mem, source: Operand) {
        match source {
            Operand::Xmm(source) => self.float_store(target, source),
            _ => self.store(Qword, target, source),
        }
    }

    /// Moves 64 bits between any two places.
    pub fn move_word(&mut self, target: Operand, source: Operand) {
        match target {
            Operand::Gpr(target) => self.mov(Qword, target, source),
            Operand::Xmm(target) => self.float_mov(target, source),
            Operand::Mem(target) => self.store_word(target, source),
            Operand::Imm(_) => unreachable!("a constant is no place"),
        }
    }

    /// Jumps unless the value is boxed as an int32.
    pub fn jump_unless_int32(&mut self, value: impl Into<Operand>, target: Label) {
        self.cmp(Qword, value, NUMBER_TAG);
        self.jump_if(Cond::BELOW, target);
    }

    pub fn jump_unless_number(&mut self, value: impl Into<Operand>, target: Label) {
        self.test(Qword, value, NUMBER_TAG);
        self.jump_if(Cond::ZERO, target);
    }

    pub fn box_int32(&mut self, target: Gpr, value: Gpr) {
        self.lea(Qword, target, NUMBER_TAG.indexed(value, 0));
    }

    /// The double is not a NaN with a payload. Subtracting the tag adds the offset of doubles.
    pub fn box_double(&mut self, target: Gpr, value: Xmm) {
        self.float_bits(target, value);
        self.alu(Alu::Sub, Qword, target, NUMBER_TAG);
    }

    pub fn unbox_double(&mut self, target: Xmm, value: Gpr) {
        self.lea(Qword, SCRATCH, NUMBER_TAG.indexed(value, 0));
        self.float_mov(target, SCRATCH);
    }

    /// Leaves in the scratch register the number for `null` or a boolean, or takes one of the other ways.
    pub fn oddball_to_int32(&mut self, value: Gpr, if_undefined: Label, if_other: Label) {
        let done = self.label();
        self.cmp(Qword, value, Value::UNDEFINED);
        self.jump_if(Cond::EQUAL, if_undefined);
        self.lea(Qword, SCRATCH, value.at(-(Value::FALSE.bits() as i32)));
        self.cmp(Qword, SCRATCH, 1);
        self.jump_if(Cond::BELOW_EQUAL, done);
        self.cmp(Qword, value, Value::NULL);
        self.jump_if(Cond::NOT_EQUAL, if_other);
        self.mov(Dword, SCRATCH, 0);
        self.bind(done);
    }

    /// Converts a double to the integer of this size that equals it, or jumps. -0 becomes 0.
    pub fn float_to_exact_int(&mut self, size: Size, target: Gpr, value: Xmm, inexact: Label) {
        self.float_to_int(size, target, value);
        self.int_to_float(size, FLOAT_SCRATCH, target);
        self.float_cmp(value, FLOAT_SCRATCH);
        self.jump_if(Cond::NOT_EQUAL, inexact);
        self.jump_if(Cond::UNORDERED, inexact);
    }

    /// Leaves in the scratch register the int32 that a double equals, or jumps.
    pub fn float_to_exact_int32(&mut self, value: Xmm, minus_zero: MinusZero, inexact: Label) {
        self.float_to_exact_int(Dword, SCRATCH, value, inexact);
        if minus_zero == MinusZero::Fails {
            self.cmp(Dword, SCRATCH, 0);
            self.rarely(Cond::ZERO, move |emitter| {
                emitter.float_bits(SCRATCH, value);
                emitter.cmp(Qword, SCRATCH, 0);
                emitter.jump_if(Cond::NOT_ZERO, inexact);
            });
        }
    }

    /// For a value that is not boxed as an int32: sets the zero flag if it is a double that equals one, and then leaves
    /// that in the scratch register. It is a call because nearly every unboxing needs it.
    pub fn call_exact_int32(&mut self, value: Gpr, minus_zero: MinusZero) {
        let stub =
            if minus_zero == MinusZero::Fails { stubs::exact_int32_stub } else { stubs::int32_or_minus_zero_stub };
        self.mov(Qword, SCRATCH, value);
        self.call(Operand::bits(stub as *const () as u64));
    }

    /// JavaScript's ToInt32.
    pub fn truncate_to_int32(&mut self, target: Gpr, value: Xmm) {
        self.float_to_int(Qword, SCRATCH, value);
        // Only the least integer, which stands for all that do not fit, overflows here.
        self.cmp(Qword, SCRATCH, 1);
        self.rarely(Cond::OVERFLOW, move |emitter| emitter.call_preserving(stubs::to_int32 as _, &[], &[value.into()]));
        self.zero_extend(target, SCRATCH);
    }

    /// Calls a Rust function with the engine and these arguments, and with the frame linked. Only the scratch registers
    /// change, and they hold the result. No argument is in the general one.
    pub fn call_preserving(&mut self, function: *const (), words: &[Operand], floats: &[Operand]) {
        assert!(words.len() <= stubs::WORD_ARGUMENTS && floats.len() <= stubs::FLOAT_ARGUMENTS);
        for (index, &argument) in words.iter().enumerate().chain((stubs::WORD_ARGUMENTS..).zip(floats)) {
            self.store_word(stubs::argument_place(index), argument);
        }
        self.mov(Qword, SCRATCH, Operand::bits(function as u64));
        let stub =
            if self.current.has_live_floats { stubs::preserving_stub::<true> } else { stubs::preserving_stub::<false> };
        self.call(Operand::bits(stub as *const () as u64));
    }

    pub fn write_barrier(&mut self, owner: Gpr) {
        self.cmp(Size::Byte, owner.at(layout::HEADER_STATE), 0);
        self.rarely(Cond::NOT_ZERO, move |emitter| emitter.call_preserving(stubs::remember as _, &[owner.into()], &[]));
    }

    /// Tells stack traces which call site the frame is at.
    pub fn set_site(&mut self, site: u32) {
        self.store(Dword, frame::SITE, site as i32);
    }

    pub fn set_realm(&mut self, realm: u64) {
        self.store(Qword, VM.at(layout::VM_REALM), Operand::bits(realm));
    }

    /// Returns the exception sentinel if the scratch register holds it.
    pub fn leave_if_scratch_is_exception(&mut self) {
        let epilogue = self.epilogue;
        let leave = self.out_of_line(move |emitter| {
            emitter.mov(Dword, RAX, SCRATCH);
            emitter.jump(epilogue);
        });
        self.cmp(Qword, SCRATCH, Value::EXCEPTION);
        self.jump_if(Cond::EQUAL, leave);
    }
}
