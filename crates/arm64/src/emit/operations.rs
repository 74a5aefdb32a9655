//! From the IR's operations and operands to those of the machine, and the operations that only move data.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use minijs_machine::Type::{F32, F64, I64, V128};
use minijs_machine::{self as ir, Op, Register, Target, Type};

use super::Emitter;
use crate::asm::{Mem, Operand};
use crate::registers::{PINNED, TEMPORARY};

/// The operands.
impl Emitter<'_> {
    pub(super) fn place(&self, register: Register) -> Operand {
        self.places[register.index()]
    }

    /// The number of a register of either kind.
    pub(super) fn number(&self, register: Register) -> u8 {
        let (Operand::General(number) | Operand::Float(number)) = self.place(register) else {
            unreachable!("{register} is in no register")
        };
        number
    }

    pub(super) fn address(&self, address: &ir::Address) -> Mem {
        let index = address.index.map(|index| (self.number(index), address.shift));
        Mem { base: address.base.map(|base| self.number(base)), index, offset: address.offset }
    }

    /// A narrow constant is extended by its sign, and a pinned one is its register.
    pub(super) fn operand(&self, ty: Type, operand: &ir::Operand) -> Operand {
        match *operand {
            ir::Operand::Register(register) => self.place(register),
            ir::Operand::Memory(ref address) => Operand::Mem(self.address(address)),
            ir::Operand::Constant(bits) => {
                match (ty, self.asm.pinned.iter().flatten().position(|&pinned| pinned == bits)) {
                    (I64, Some(index)) => Operand::General(PINNED[index]),
                    (I64 | F64, _) => Operand::Imm(bits),
                    _ => Operand::Imm((bits as i32).into()),
                }
            }
        }
    }
}

impl Emitter<'_> {
    pub(super) fn operation(&mut self, op: &Op) {
        match *op {
            // The allocator knows which register it comes in.
            Op::Parameter { .. } => {}
            Op::Identity { result } => self.identity(self.number(result)),
            Op::Move { ty, result, ref source } => self.asm.move_any(ty, self.place(result), self.operand(ty, source)),
            Op::Load { ty, is_signed, result, ref address } => {
                self.asm.load(ty, is_signed, self.number(result), self.address(address))
            }
            Op::LoadWidened { widening, result, ref address, .. } => {
                self.load_widened(widening, self.number(result), self.address(address))
            }
            Op::Store { ty, ref address, ref value } => {
                self.asm.store(ty, self.address(address), self.operand(ty, value))
            }
            Op::Prefetch(word) => self.asm.prefetch(self.number(word)),
            Op::AddressOf { ty, result, ref address } => {
                self.asm.address_of(ty == I64, self.number(result), self.address(address))
            }
            Op::Unary { op, ty: ty @ (F32 | F64), result, ref source } => {
                self.float_unary(op, ty, self.number(result), self.operand(ty, source))
            }
            Op::Unary { op, ty, result, ref source } => {
                self.integer_unary(op, ty, self.number(result), self.operand(ty, source))
            }
            Op::Binary { op, ty, result, left, ref right } if ty.is_float() => {
                self.float_binary(op, ty, self.number(result), self.number(left), self.operand(ty, right));
            }
            Op::Binary { op, ty, result, left, ref right } => {
                self.integer_binary(op, ty, self.number(result), self.place(left), self.operand(ty, right));
            }
            Op::Divide { division, ty, result, left, right } => {
                self.divide(division, ty == I64, [result, left, right].map(|register| self.number(register)))
            }
            Op::Checked { op, result, left, ref right, otherwise } => self.checked(op, result, left, right, otherwise),
            Op::Truncate { result, source, otherwise } => {
                self.truncate(self.number(result), self.number(source), otherwise)
            }
            Op::ExactInt32 { result, source, takes_minus_zero, otherwise } => {
                self.exact_int32(self.number(result), self.place(source), takes_minus_zero, otherwise);
            }
            Op::Set { result, ref condition } => {
                let cond = self.compare(condition);
                self.asm.set(cond, self.number(result));
            }
            Op::Select { ty, result, ref condition, ref if_true, if_false } => {
                let cond = self.compare(condition);
                let if_true = self.asm.in_general(ty, self.operand(ty, if_true), TEMPORARY);
                self.asm.select(cond, ty == I64, self.number(result), if_true, self.number(if_false));
            }
            Op::VectorConstant { result, bits: [low, high], .. } => {
                self.asm.float_immediate(V128, self.number(result), u128::from(high) << 64 | u128::from(low));
            }
            Op::Vector(ref vector) => self.vector(vector),
            Op::Call(ref call) => self.call(call),
            Op::TailCall(ref call) => self.tail_call(call),
            Op::Bind(label) => {
                let label = self.label_of(Target::Label(label));
                self.asm.bind(label);
            }
            Op::Jump(target) => {
                let target = self.label_of(target);
                self.go_to(target);
            }
            Op::JumpIf { ref condition, target } => {
                let target = self.label_of(target);
                self.jump_if(condition, target);
            }
            Op::Branch { ref condition, if_true, if_false } => self.branch(condition, if_true, if_false),
            Op::Switch(ref switch) => self.switch(switch),
            Op::Return(ref value) => {
                // The allocator has put a float in its place.
                let value = self.operand(I64, value);
                if !matches!(value, Operand::Float(_)) {
                    self.asm.mov(I64, 0, value);
                }
                self.leave();
            }
            Op::ReturnIf { ref condition, ref value } => self.return_if(condition, self.operand(I64, value)),
            Op::Trap => emit!(self.asm; brk 0),
        }
    }

    fn identity(&mut self, target: u8) {
        let word = self.asm.label();
        emit!(self.asm; ldr X(target), =>word);
        let add_word = move |emitter: &mut Self| {
            emitter.asm.align(8);
            emitter.asm.bind(word);
            let earlier = emitter.landmarks.identity.replace(emitter.asm.offset());
            assert!(earlier.is_none(), "a function reads its identity once");
            emitter.asm.ops.push_u64(0);
        };
        if !self.asm.is_large {
            return self.defer(add_word);
        }
        let next = self.asm.label();
        self.asm.jump(next);
        add_word(self);
        self.asm.bind(next);
    }
}
