//! Arithmetic on integers. The IR has three operands where the machine mostly has two, and any of them may share a
//! register.

use dynasmrt::dynasm;
use minijs_machine::{self as ir, Binary, Division, Register, Target, Type};

use super::Emitter;
use crate::asm::Size::Dword;
use crate::asm::{Alu, Assembler, Cond, Gpr, Mem, Operand, RAX, RBP, RDX, SCRATCH, Shift, Size, Unary};
use crate::select::CheckedForm;

fn alu(op: Binary) -> Alu {
    match op {
        Binary::Add => Alu::Add,
        Binary::Sub => Alu::Sub,
        Binary::And => Alu::And,
        Binary::Or => Alu::Or,
        Binary::Xor => Alu::Xor,
        _ => unreachable!("{op:?} is an instruction of another kind"),
    }
}

pub fn shift(op: Binary) -> Shift {
    match op {
        Binary::ShiftLeft => Shift::Shl,
        Binary::ShiftRight => Shift::Shr,
        Binary::ShiftRightSigned => Shift::Sar,
        Binary::RotateLeft => Shift::Rol,
        _ => unreachable!("{op:?} is no shift"),
    }
}

impl Emitter<'_> {
    pub(super) fn integer_binary(&mut self, op: Binary, size: Size, result: Gpr, left: Operand, right: Operand) {
        let narrow_constant = match right {
            Operand::Imm(bits) => i32::try_from(bits).ok(),
            _ => None,
        };
        match (op, left, right, narrow_constant) {
            _ if op.is_shift() => self.shift(shift(op), size, result, left, right),
            // As a base, `rbp` would need a displacement.
            (Binary::Add, Operand::Gpr(RBP), Operand::Gpr(right), _) if result != RBP => {
                self.sum(size, result, right.indexed(RBP, 0));
            }
            (Binary::Add, Operand::Gpr(left), Operand::Gpr(right), _) => self.sum(size, result, left.indexed(right, 0)),
            (Binary::Add, Operand::Gpr(left), _, Some(addend)) => self.sum(size, result, left.at(addend)),
            (Binary::Sub, Operand::Gpr(left), _, Some(subtrahend)) if subtrahend != i32::MIN => {
                self.sum(size, result, left.at(-subtrahend));
            }
            (Binary::Mul, Operand::Gpr(left), _, Some(factor)) if size == Dword => {
                self.multiply_by_constant(result, left, factor);
            }
            (Binary::Xor, _, _, Some(-1)) => {
                self.asm.mov(size, result, left);
                self.asm.unary(Unary::Not, size, result);
            }
            (Binary::Sub, ..) if right.mentions(result) && left != result.into() => {
                self.asm.mov(size, result, right);
                self.asm.unary(Unary::Neg, size, result);
                self.asm.alu(Alu::Add, size, result, left);
            }
            _ if right.mentions(result) && left != result.into() => self.in_place(op, size, result, right, left),
            _ => self.in_place(op, size, result, left, right),
        }
    }

    /// `right` does not mention `result`, unless `left` is that register.
    fn in_place(&mut self, op: Binary, size: Size, result: Gpr, left: Operand, right: Operand) {
        if op == Binary::Mul {
            return self.asm.imul(size, result, left, right);
        }
        self.asm.mov(size, result, left);
        self.asm.alu(alu(op), size, result, right);
    }

    pub(super) fn sum(&mut self, size: Size, result: Gpr, sum: Mem) {
        match sum {
            Mem { base, index: None, offset } if base == Some(result) => self.asm.alu(Alu::Add, size, result, offset),
            Mem { base, index: Some((other, 0)), offset: 0 } if base == Some(result) => {
                self.asm.alu(Alu::Add, size, result, other);
            }
            _ => self.asm.lea(size, result, sum),
        }
    }

    fn multiply_by_constant(&mut self, result: Gpr, value: Gpr, factor: i32) {
        match factor {
            2 | 3 | 5 | 9 => self.asm.lea(Dword, result, value.indexed(value, (factor - 1).ilog2() as u8)),
            _ if factor.count_ones() == 1 => {
                self.shift(Shift::Shl, Dword, result, value.into(), Operand::Imm(factor.trailing_zeros().into()));
            }
            _ => self.asm.imul(Dword, result, value, factor),
        }
    }

    fn shift(&mut self, shift: Shift, size: Size, result: Gpr, value: Operand, count: Operand) {
        match count {
            Operand::Imm(count) if size == Dword && count & 31 == 0 => self.asm.zero_extend(result, value),
            Operand::Imm(count) if shift == Shift::Rol && self.asm.features.bmi => {
                self.asm.rotate_right(
                    size,
                    result,
                    value,
                    count.wrapping_neg() as u8 & if size == Dword { 31 } else { 63 },
                );
            }
            Operand::Imm(count) => {
                self.asm.mov(size, result, value);
                self.asm.shift(shift, size, result, count as u32 & if size == Dword { 31 } else { 63 });
            }
            Operand::Gpr(count) if Assembler::counts_in_rcx(self.asm.features, shift) => {
                self.asm.shift_by(shift, size, SCRATCH, value, count);
                self.asm.mov(size, result, SCRATCH);
            }
            Operand::Gpr(count) => self.asm.shift_by(shift, size, result, value, count),
            _ => unreachable!("a count is a constant or in a register"),
        }
    }

    pub(super) fn checked(
        &mut self,
        op: Binary,
        result: Register,
        left: Register,
        right: &ir::Operand,
        otherwise: Target,
    ) {
        let function = self.plan.function;
        let is_alone = self.current.is_some_and(|index| function.ops(&function.instructions[index]).len() == 1);
        let form = CheckedForm::of(op, left, right, is_alone);
        let result = self.gpr(result);
        let left = self.place(left);
        let right = self.operand(Type::I32, right);
        let mut on_overflow = self.label_of(otherwise);
        if form == CheckedForm::InPlace {
            on_overflow = self.out_of_line(move |emitter| {
                emitter.asm.alu(if op == Binary::Add { Alu::Sub } else { Alu::Add }, Dword, result, right);
                emitter.asm.jump(on_overflow);
            });
        }
        let target = if form == CheckedForm::InScratch { SCRATCH } else { result };
        self.in_place(op, Dword, target, left, right);
        self.asm.jump_if(Cond::OVERFLOW, on_overflow);
        self.asm.mov(Dword, result, target);
    }

    /// The quotient ends up in `rax` and the remainder in `rdx`, in neither of which an operand is.
    pub(super) fn divide(&mut self, division: Division, size: Size, dividend: Gpr, divisor: Gpr) {
        let divide = self.asm.label();
        let done = self.asm.label();
        self.asm.mov(size, RAX, dividend);
        if !division.has_positive_divisor {
            // The processor faults on 0, and on -1 with the least dividend. For both, the quotient is the product.
            let unusual = self.out_of_line(move |emitter| {
                emitter.asm.cmp(size, divisor, -1);
                emitter.asm.jump_if(Cond::LESS, divide);
                emitter.asm.mov(Dword, RDX, 0);
                emitter.asm.imul(size, RAX, RAX, divisor);
                emitter.asm.jump(done);
            });
            self.asm.cmp(size, divisor, 0);
            self.asm.jump_if(if division.is_signed { Cond::LESS_EQUAL } else { Cond::ZERO }, unusual);
        }
        self.asm.bind(divide);
        if division.is_signed {
            if size == Dword {
                dynasm!(self.asm.ops; .arch x64; cdq);
            } else {
                dynasm!(self.asm.ops; .arch x64; cqo);
            }
            self.asm.unary(Unary::Idiv, size, divisor);
        } else {
            self.asm.mov(Dword, RDX, 0);
            self.asm.unary(Unary::Div, size, divisor);
        }
        self.asm.bind(done);
    }
}
