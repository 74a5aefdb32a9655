//! Instructions on floats, whose [`Size`] is their precision. They take three operands, and make do with moves where there is no AVX.

use dynasmrt::DynasmApi;
use minijs_machine::Rounding;

use super::Prefix::{X66, XF2, XF3};
use super::{Assembler, FLOAT_SCRATCH, Gpr, Map, Mem, Opcode, Operand, Prefix, Size, Xmm};

/// By their opcodes. The bitwise ones read 16 bytes, so their operands are registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    And = 0x54,
    Or = 0x56,
    Xor = 0x57,
    Add = 0x58,
    Mul = 0x59,
    Sub = 0x5C,
    Min = 0x5D,
    Div = 0x5E,
    Max = 0x5F,
    /// An immediate that names the relation follows.
    Compare = 0xC2,
}

impl FloatOp {
    pub fn commutes(self) -> bool {
        !matches!(self, Self::Sub | Self::Div | Self::Min | Self::Max | Self::Compare)
    }

    fn opcode(self, precision: Size) -> Opcode {
        let is_bitwise = matches!(self, Self::And | Self::Or | Self::Xor);
        Opcode::basic(if is_bitwise { Prefix::None } else { scalar(precision) }, self as u8)
    }
}

fn scalar(precision: Size) -> Prefix {
    if precision == Size::Qword { XF2 } else { XF3 }
}

/// The immediate of the instructions that round.
pub fn rounding_mode(rounding: Rounding) -> u8 {
    const NO_INEXACT_FLAG: u8 = 8;
    let mode = match rounding {
        Rounding::TiesToEven => 0,
        Rounding::Down => 1,
        Rounding::Up => 2,
        Rounding::TowardZero => 3,
    };
    mode | NO_INEXACT_FLAG
}

impl Assembler {
    /// With AVX, `merged` is the first source, or gives the bits that the result leaves alone.
    fn vector(&mut self, opcode: Opcode, size: Size, register: u8, merged: Xmm, operand: Operand) {
        if self.features.avx {
            return self.encode_vex(opcode, size == Size::Qword, false, register, merged.0, operand);
        }
        self.encode_sse(opcode, size, register, operand);
    }

    fn vector_pair(&mut self, prefix: Prefix, byte: u8, size: Size, register: u8, operand: Operand) {
        self.vector(Opcode::basic(prefix, byte), size, register, Xmm(0), operand);
    }

    /// An operation that keeps the rest of its target, done so that it does not wait for the target's old value.
    fn merging(&mut self, opcode: Opcode, size: Size, target: Xmm, source: Operand) {
        let merged = match source {
            Operand::Xmm(source) if self.features.avx || source == target => source,
            _ => {
                self.float_mov(target, 0.0);
                target
            }
        };
        self.vector(opcode, size, target.0, merged, source);
    }

    pub fn float_mov(&mut self, target: Xmm, source: impl Into<Operand>) {
        match source.into() {
            Operand::Xmm(source) if source == target => {}
            source @ Operand::Xmm(_) => self.vector_pair(Prefix::None, 0x28, Size::Dword, target.0, source),
            source @ Operand::Gpr(_) => self.vector_pair(X66, 0x6E, Size::Qword, target.0, source),
            Operand::Imm(0) => self.float(FloatOp::Xor, Size::Qword, target, target, target),
            source => self.vector_pair(XF2, 0x10, Size::Dword, target.0, source),
        }
    }

    pub fn float_store(&mut self, target: Mem, source: Xmm) {
        self.vector_pair(XF2, 0x11, Size::Dword, source.0, target.into());
    }

    pub fn float_bits(&mut self, size: Size, target: Gpr, source: Xmm) {
        self.vector_pair(X66, 0x7E, size, source.0, target.into());
    }

    /// Without AVX it may need the scratch register, which is then neither operand.
    pub fn float(&mut self, op: FloatOp, precision: Size, target: Xmm, left: Xmm, right: impl Into<Operand>) {
        let mut right = right.into();
        if !self.features.avx && target != left {
            if right == target.into() {
                if op.commutes() {
                    return self.float(op, precision, target, target, left);
                }
                self.float_mov(FLOAT_SCRATCH, right);
                right = FLOAT_SCRATCH.into();
            }
            self.float_mov(target, left);
        }
        self.vector(op.opcode(precision), Size::Dword, target.0, left, right);
    }

    /// Gives all ones if `left` is less than `right`, and else zero.
    pub fn float_less_mask(&mut self, target: Xmm, left: Xmm, right: Xmm) {
        const LESS: u8 = 1;
        self.float(FloatOp::Compare, Size::Qword, target, left, right);
        self.ops.push(LESS);
    }

    /// Sets the flags as for unsigned numbers; a NaN gives unordered, equal and below at once.
    pub fn float_cmp(&mut self, precision: Size, left: Xmm, right: impl Into<Operand>) {
        let prefix = if precision == Size::Qword { X66 } else { Prefix::None };
        self.vector_pair(prefix, 0x2E, Size::Dword, left.0, right.into());
    }

    pub fn sqrt(&mut self, precision: Size, target: Xmm, source: Xmm) {
        self.merging(Opcode::basic(scalar(precision), 0x51), Size::Dword, target, source.into());
    }

    pub fn round(&mut self, rounding: Rounding, precision: Size, target: Xmm, source: Xmm) {
        let byte = if precision == Size::Qword { 0x0B } else { 0x0A };
        self.merging(Opcode { prefix: X66, map: Map::WithImmediate, byte }, Size::Dword, target, source.into());
        self.ops.push(rounding_mode(rounding));
    }

    /// To a double.
    pub fn int_to_float(&mut self, size: Size, target: Xmm, source: impl Into<Operand>) {
        self.merging(Opcode::basic(XF2, 0x2A), size, target, source.into());
    }

    pub fn int_to_single(&mut self, size: Size, target: Xmm, source: Operand) {
        self.merging(Opcode::basic(XF3, 0x2A), size, target, source);
    }

    /// Rounds toward zero. What does not fit gives the least integer.
    pub fn float_to_int(&mut self, size: Size, target: Gpr, source: impl Into<Operand>) {
        self.vector_pair(XF2, 0x2C, size, target.0, source.into());
    }

    pub fn narrow_float(&mut self, target: Xmm, source: Xmm) {
        self.merging(Opcode::basic(XF2, 0x5A), Size::Dword, target, source.into());
    }

    pub fn widen_float(&mut self, target: Xmm, source: impl Into<Operand>) {
        self.merging(Opcode::basic(XF3, 0x5A), Size::Dword, target, source.into());
    }

    pub fn float32_load(&mut self, target: Xmm, source: Mem) {
        self.vector_pair(XF3, 0x10, Size::Dword, target.0, source.into());
    }

    pub fn float32_store(&mut self, target: Mem, source: Xmm) {
        self.vector_pair(XF3, 0x11, Size::Dword, source.0, target.into());
    }
}
