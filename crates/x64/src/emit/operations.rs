//! From the IR's operations and operands to those of the machine, and the operations that only move data.

use dynasmrt::{DynasmApi, dynasm};
use minijs_machine::{self as ir, Op, Register, Target, Type};

use super::Emitter;
use crate::asm::Size::{Byte, Dword, Qword, Word};
use crate::asm::{Alu, Extend, Gpr, Mem, Operand, PINNED, RAX, SCRATCH, Size, Xmm};

pub(super) fn size(ty: Type) -> Size {
    match ty {
        Type::I8 => Byte,
        Type::I16 => Word,
        Type::I32 | Type::F32 => Dword,
        Type::I64 | Type::F64 => Qword,
        Type::V128 | Type::V256 => unreachable!("a vector is no scalar"),
    }
}

/// The operands.
impl Emitter<'_> {
    pub(super) fn place(&self, register: Register) -> Operand {
        self.places[register.index()]
    }

    pub(super) fn gpr(&self, register: Register) -> Gpr {
        let Operand::Gpr(gpr) = self.place(register) else { unreachable!("{register} is in no general register") };
        gpr
    }

    pub(super) fn xmm(&self, register: Register) -> Xmm {
        let Operand::Xmm(xmm) = self.place(register) else { unreachable!("{register} is in no float register") };
        xmm
    }

    pub(super) fn address(&self, address: &ir::Address) -> Mem {
        let index = address.index.map(|index| (self.gpr(index), address.shift));
        Mem { base: address.base.map(|base| self.gpr(base)), index, offset: address.offset }
    }

    /// A narrow constant is extended by its sign, and a pinned one is its register.
    pub(super) fn operand(&self, ty: Type, operand: &ir::Operand) -> Operand {
        match *operand {
            ir::Operand::Register(register) => self.place(register),
            ir::Operand::Memory(ref address) => self.address(address).into(),
            ir::Operand::Constant(bits) => {
                match (ty, self.asm.pinned.iter().flatten().position(|&pinned| pinned == bits)) {
                    (Type::I64, Some(index)) => PINNED[index].into(),
                    (Type::I64 | Type::F64, _) => Operand::Imm(bits),
                    _ => (bits as i32).into(),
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
            Op::Identity { result } => {
                dynasm!(self.asm.ops; .arch x64; mov r11, QWORD 0);
                let earlier = self.identity_end.replace(self.asm.mark());
                assert!(earlier.is_none(), "a function reads its identity once");
                self.asm.mov(Qword, self.gpr(result), SCRATCH);
            }
            Op::Move { ty, result, ref source } if ty.is_vector() => {
                self.move_vector(ty, self.place(result), self.operand(ty, source));
            }
            Op::Store { ty, ref address, ref value } if ty.is_vector() => {
                self.move_vector(ty, self.address(address).into(), self.operand(ty, value));
            }
            Op::LoadWidened { ty, widening, result, ref address } => {
                self.load_widened(ty, widening, self.xmm(result), self.address(address));
            }
            Op::VectorConstant { ty, result, bits } => self.vector_constant(ty, self.xmm(result), bits),
            Op::Vector(ref vector) => self.vector(vector),
            Op::Move { ty, result, ref source } => match (self.place(result), self.operand(ty, source)) {
                (Operand::Gpr(result), Operand::Imm(0)) => self.asm.alu(Alu::Xor, Dword, result, result),
                (Operand::Gpr(result), source) => self.asm.mov(size(ty), result, source),
                (result, source) => self.move_word(result, source),
            },
            Op::Load { ty, is_signed, result, ref address } => self.load(ty, is_signed, result, self.address(address)),
            Op::Store { ty, ref address, ref value } => match (ty, self.operand(ty, value)) {
                (Type::F32, Operand::Xmm(value)) => self.asm.float32_store(self.address(address), value),
                (_, Operand::Xmm(value)) => self.asm.float_store(self.address(address), value),
                (_, value) => self.asm.store(size(ty), self.address(address), value),
            },
            Op::Prefetch(word) => self.asm.prefetch(self.gpr(word).at(0)),
            Op::AddressOf { ty, result, ref address } => self.sum(size(ty), self.gpr(result), self.address(address)),
            Op::Unary { op, ty, result, ref source } => self.unary(op, ty, result, self.operand(ty, source)),
            Op::Binary { op, ty, result, left, ref right } if ty.is_float() => {
                self.float_binary(op, size(ty), self.xmm(result), self.xmm(left), self.operand(ty, right));
            }
            Op::Binary { op, ty, result, left, ref right } => {
                self.integer_binary(op, size(ty), self.gpr(result), self.place(left), self.operand(ty, right));
            }
            Op::Divide { division, ty, right, left, .. } => {
                self.divide(division, size(ty), self.gpr(left), self.gpr(right))
            }
            Op::Checked { op, result, left, ref right, otherwise } => self.checked(op, result, left, right, otherwise),
            Op::Truncate { result, source, otherwise } => self.truncate(self.gpr(result), self.xmm(source), otherwise),
            Op::ExactInt32 { result, source, takes_minus_zero, otherwise } => {
                self.exact_int32(self.gpr(result), self.place(source), takes_minus_zero, otherwise);
            }
            Op::Set { result, ref condition } => {
                let cond = self.set_flags(condition);
                self.asm.set(cond, self.gpr(result));
            }
            Op::Select { ty, result, ref condition, ref if_true, if_false } => {
                self.select(size(ty), self.gpr(result), condition, self.operand(ty, if_true), self.gpr(if_false));
            }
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
            // The allocator has put it in its place.
            Op::Return(ir::Operand::Register(value)) if matches!(self.place(value), Operand::Xmm(_)) => self.leave(),
            Op::Return(ref value) => {
                self.asm.mov(Qword, RAX, self.operand(Type::I64, value));
                self.leave();
            }
            Op::ReturnIf { ref condition, ref value } => self.return_if(condition, self.operand(Type::I64, value)),
            Op::Trap => dynasm!(self.asm.ops; .arch x64; ud2),
        }
    }

    fn load(&mut self, ty: Type, is_signed: bool, result: Register, address: Mem) {
        match ty {
            Type::I8 | Type::I16 => self.asm.extend(extension(ty, is_signed), self.gpr(result), address),
            Type::I32 | Type::I64 => self.asm.mov(size(ty), self.gpr(result), address),
            Type::F32 => self.asm.float32_load(self.xmm(result), address),
            Type::F64 => self.asm.float_mov(self.xmm(result), address),
            Type::V128 | Type::V256 => self.move_vector(ty, self.place(result), address.into()),
        }
    }

    /// Moves 64 bits between any two places.
    pub(super) fn move_word(&mut self, target: Operand, source: Operand) {
        match (target, source) {
            (Operand::Gpr(target), _) => self.asm.mov(Qword, target, source),
            (Operand::Xmm(target), _) => self.asm.float_mov(target, source),
            (Operand::Mem(target), Operand::Xmm(source)) => self.asm.float_store(target, source),
            (Operand::Mem(target), _) => self.asm.store(Qword, target, source),
            (Operand::Imm(_) | Operand::Vector(_), _) => unreachable!("a constant is no place"),
        }
    }

    fn unary(&mut self, op: ir::Unary, ty: Type, result: Register, source: Operand) {
        use ir::Unary::*;
        match (op, source) {
            (Negate, _) if !ty.is_float() => {
                self.asm.mov(size(ty), self.gpr(result), source);
                self.asm.unary(crate::asm::Unary::Neg, size(ty), self.gpr(result));
            }
            (LeadingZeros, _) => self.asm.leading_zeros(size(ty), self.gpr(result), source),
            (TrailingZeros, _) => self.asm.trailing_zeros(size(ty), self.gpr(result), source),
            (CountOnes, _) => self.asm.count_ones(size(ty), self.gpr(result), source),
            (IntToSingle, _) => self.asm.int_to_single(size(ty), self.xmm(result), source),
            (ZeroExtend, _) if ty == Type::I32 => self.asm.zero_extend(self.gpr(result), source),
            (SignExtend, _) if ty == Type::I32 => self.asm.sign_extend(self.gpr(result), source),
            (ZeroExtend | SignExtend, _) => self.asm.extend(extension(ty, op == SignExtend), self.gpr(result), source),
            (IntToFloat, _) => self.asm.int_to_float(size(ty), self.xmm(result), source),
            (FloatToInt(integer), _) => self.asm.float_to_int(size(integer), self.gpr(result), source),
            (Reinterpret, Operand::Xmm(source)) => self.asm.float_bits(size(ty), self.gpr(result), source),
            (Reinterpret, Operand::Mem(source)) if ty == Type::I32 => self.asm.float32_load(self.xmm(result), source),
            (Reinterpret, Operand::Mem(source)) if ty == Type::F32 => self.asm.mov(Dword, self.gpr(result), source),
            (Reinterpret, _) => self.move_word(self.place(result), source),
            (Widen, _) => self.asm.widen_float(self.xmm(result), source),
            (Negate | Abs | Sqrt | Round(_) | Narrow, _) => self.float_unary(op, size(ty), self.xmm(result), source),
        }
    }
}

fn extension(ty: Type, is_signed: bool) -> Extend {
    match (ty, is_signed) {
        (Type::I8, false) => Extend::Uint8,
        (Type::I8, true) => Extend::Int8,
        (_, false) => Extend::Uint16,
        (_, true) => Extend::Int16,
    }
}
