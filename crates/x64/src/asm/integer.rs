//! Instructions on general registers.

use dynasmrt::DynasmApi;

use super::Size::{Byte, Dword, Qword, Word};
use super::{Assembler, Cond, Features, Gpr, Map, Mem, Opcode, Operand, PINNED, Prefix, RCX, SCRATCH, Size};

/// The two-operand instructions, numbered as their opcodes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Rol = 0,
    Shl = 4,
    Shr = 5,
    Sar = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not = 2,
    Neg = 3,
    Mul = 4,
    Div = 6,
    Idiv = 7,
}

/// The widening moves to 32 bits, by their opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extend {
    Uint8 = 0xB6,
    Uint16 = 0xB7,
    Int8 = 0xBE,
    Int16 = 0xBF,
}

/// The immediate that stands for `bits` in an instruction of this size, if there is one.
fn immediate(size: Size, bits: i64) -> Option<i32> {
    if size == Qword { i32::try_from(bits).ok() } else { Some(bits as i32) }
}

impl Assembler {
    /// Most opcodes come in pairs, of which the even one is for bytes.
    fn encode_sized(&mut self, size: Size, opcode: u8, register: u8, operand: Operand, trailing: usize) {
        self.encode(size, &[opcode | u8::from(size != Byte)], register, operand, trailing);
    }

    fn encode_with_immediate(&mut self, size: Size, opcode: u8, extension: u8, operand: Operand, value: i32) {
        let length = match size {
            Byte => 1,
            Word => 2,
            Dword | Qword => 4,
        };
        self.encode_sized(size, opcode, extension, operand, length);
        self.ops.extend(&value.to_le_bytes()[..length]);
    }

    /// Leaves the flags alone. A move of a register to itself is dropped, so it does not clear the upper half.
    pub fn mov(&mut self, size: Size, target: Gpr, source: impl Into<Operand>) {
        match source.into() {
            Operand::Gpr(source) if source == target => {}
            Operand::Imm(bits) => self.mov_immediate(target, if size == Qword { bits } else { (bits as u32).into() }),
            source => self.encode_sized(size, 0x8A, target.0, source, 0),
        }
    }

    fn mov_immediate(&mut self, target: Gpr, bits: i64) {
        let rex = 0x40 | target.0 >> 3;
        let opcode = 0xB8 | target.0 & 7;
        if let Ok(value) = u32::try_from(bits) {
            if rex != 0x40 {
                self.ops.push(rex);
            }
            self.ops.push(opcode);
            self.ops.push_u32(value);
        } else if let Some([pinned, _]) = self.pinned
            && let Ok(offset) = i32::try_from(bits.wrapping_sub(pinned))
        {
            self.lea(Qword, target, PINNED[0].at(offset));
        } else {
            self.ops.extend([rex | 8, opcode]);
            self.ops.push_i64(bits);
        }
    }

    /// Copies the lower half of `source` and clears the upper.
    pub fn zero_extend(&mut self, target: Gpr, source: impl Into<Operand>) {
        self.encode_sized(Dword, 0x8A, target.0, source.into(), 0);
    }

    /// Widens 32 bits to 64.
    pub fn sign_extend(&mut self, target: Gpr, source: impl Into<Operand>) {
        self.encode(Qword, &[0x63], target.0, source.into(), 0);
    }

    pub fn extend(&mut self, kind: Extend, target: Gpr, source: impl Into<Operand>) {
        let source = source.into();
        let is_byte_register = matches!((kind, source), (Extend::Uint8 | Extend::Int8, Operand::Gpr(_)));
        self.encode(if is_byte_register { Byte } else { Dword }, &[0x0F, kind as u8], target.0, source, 0);
    }

    /// Goes through the scratch register when the source is memory or a wide constant.
    pub fn store(&mut self, size: Size, target: Mem, source: impl Into<Operand>) {
        match source.into() {
            Operand::Gpr(source) => self.encode_sized(size, 0x88, source.0, target.into(), 0),
            Operand::Imm(bits) if let Some(value) = immediate(size, bits) => {
                self.encode_with_immediate(size, 0xC6, 0, target.into(), value);
            }
            source => {
                self.mov(if size == Qword { Qword } else { Dword }, SCRATCH, source);
                self.store(size, target, SCRATCH);
            }
        }
    }

    /// The register that holds `source`, which is the scratch register if it was in none.
    pub fn in_register(&mut self, size: Size, source: Operand) -> Gpr {
        if let Operand::Gpr(register) = source {
            return register;
        }
        self.mov(size, SCRATCH, source);
        SCRATCH
    }

    pub fn prefetch(&mut self, address: Mem) {
        const INTO_ALL_CACHES: u8 = 1;
        self.encode(Dword, &[0x0F, 0x18], INTO_ALL_CACHES, address.into(), 0);
    }

    pub fn lea(&mut self, size: Size, target: Gpr, address: Mem) {
        self.encode(size, &[0x8D], target.0, address.into(), 0);
    }

    /// Goes through the scratch register when neither operand is a register or a narrow constant.
    pub fn alu(&mut self, alu: Alu, size: Size, left: impl Into<Operand>, right: impl Into<Operand>) {
        let opcode = (alu as u8) << 3;
        match (left.into(), right.into()) {
            (left, Operand::Imm(bits)) if let Some(value) = immediate(size, bits) => match i8::try_from(value) {
                Ok(short) if size != Byte => {
                    self.encode(size, &[0x83], alu as u8, left, 1);
                    self.ops.push_i8(short);
                }
                _ => self.encode_with_immediate(size, 0x80, alu as u8, left, value),
            },
            (Operand::Gpr(left), right) => self.encode_sized(size, opcode | 2, left.0, right, 0),
            (left, right) => {
                let right = self.in_register(size, right);
                self.encode_sized(size, opcode, right.0, left, 0);
            }
        }
    }

    pub fn cmp(&mut self, size: Size, left: impl Into<Operand>, right: impl Into<Operand>) {
        match (left.into(), right.into()) {
            (left @ Operand::Gpr(_), Operand::Imm(0)) => self.test(size, left, left),
            (left, right) => self.alu(Alu::Cmp, size, left, right),
        }
    }

    /// With a constant mask, only the zero flag is to be relied on.
    pub fn test(&mut self, size: Size, left: impl Into<Operand>, right: impl Into<Operand>) {
        match (left.into(), right.into()) {
            (left, Operand::Imm(bits)) if let Some(mask) = immediate(size, bits) => {
                self.encode_with_immediate(if u8::try_from(mask).is_ok() { Byte } else { size }, 0xF6, 0, left, mask);
            }
            (Operand::Gpr(register), other) | (other, Operand::Gpr(register)) => {
                self.encode_sized(size, 0x84, register.0, other, 0);
            }
            (left, right) => {
                self.mov(size, SCRATCH, right);
                self.test(size, left, SCRATCH);
            }
        }
    }

    pub fn unary(&mut self, unary: Unary, size: Size, operand: impl Into<Operand>) {
        self.encode_sized(size, 0xF6, unary as u8, operand.into(), 0);
    }

    /// `target = left * right`, where `right` is not in `target` unless `left` is too.
    pub fn imul(&mut self, size: Size, target: Gpr, left: impl Into<Operand>, right: impl Into<Operand>) {
        match right.into() {
            Operand::Imm(bits) if let Some(factor) = immediate(size, bits) => match i8::try_from(factor) {
                Ok(short) => {
                    self.encode(size, &[0x6B], target.0, left.into(), 1);
                    self.ops.push_i8(short);
                }
                Err(_) => self.encode_with_immediate(size, 0x68, target.0, left.into(), factor),
            },
            right => {
                self.mov(size, target, left);
                self.encode(size, &[0x0F, 0xAF], target.0, right, 0);
            }
        }
    }

    pub fn shift(&mut self, shift: Shift, size: Size, target: Gpr, count: u32) {
        if count != 0 {
            self.encode(size, &[0xC1], shift as u8, target.into(), 1);
            self.ops.push(count as u8);
        }
    }

    /// Whether a shift of this kind takes its count in `rcx`.
    pub fn counts_in_rcx(features: Features, shift: Shift) -> bool {
        !features.bmi || shift == Shift::Rol
    }

    /// If the count has to be in `rcx`, that is not the target.
    pub fn shift_by(&mut self, shift: Shift, size: Size, target: Gpr, source: Operand, count: Gpr) {
        if Self::counts_in_rcx(self.features, shift) {
            debug_assert!(count == RCX && target != RCX);
            self.mov(size, target, source);
            return self.encode(size, &[0xD3], shift as u8, target.into(), 0);
        }
        let prefix = match shift {
            Shift::Sar => Prefix::XF3,
            Shift::Shr => Prefix::XF2,
            _ => Prefix::X66,
        };
        let opcode = Opcode { prefix, map: Map::Extended, byte: 0xF7 };
        self.encode_vex(opcode, size == Qword, false, target.0, count.0, source);
    }

    /// With BMI2, a rotation that leaves its source alone.
    pub fn rotate_right(&mut self, size: Size, target: Gpr, source: Operand, count: u8) {
        let opcode = Opcode { prefix: Prefix::XF2, map: Map::WithImmediate, byte: 0xF0 };
        self.encode_vex(opcode, size == Qword, false, target.0, 0, source);
        self.ops.push(count);
    }

    pub fn leading_zeros(&mut self, size: Size, target: Gpr, source: Operand) {
        let highest_bit = if size == Qword { 63 } else { 31 };
        if self.features.bmi {
            return self.encode_sse(Opcode::basic(Prefix::XF3, 0xBD), size, target.0, source);
        }
        self.encode(size, &[0x0F, 0xBD], target.0, source, 0);
        self.cmov(Cond::ZERO, Dword, target, 2 * highest_bit + 1);
        self.alu(Alu::Xor, Dword, target, highest_bit);
    }

    pub fn trailing_zeros(&mut self, size: Size, target: Gpr, source: Operand) {
        if self.features.bmi {
            return self.encode_sse(Opcode::basic(Prefix::XF3, 0xBC), size, target.0, source);
        }
        self.encode(size, &[0x0F, 0xBC], target.0, source, 0);
        self.cmov(Cond::ZERO, Dword, target, if size == Qword { 64 } else { 32 });
    }

    pub fn count_ones(&mut self, size: Size, target: Gpr, source: Operand) {
        self.encode_sse(Opcode::basic(Prefix::XF3, 0xB8), size, target.0, source);
    }

    /// Goes through the scratch register when the source is a constant.
    pub fn cmov(&mut self, cond: Cond, size: Size, target: Gpr, source: impl Into<Operand>) {
        let source = match source.into() {
            constant @ Operand::Imm(_) => self.in_register(size, constant).into(),
            source => source,
        };
        self.encode(size, &[0x0F, 0x40 | cond.0], target.0, source, 0);
    }

    /// Sets the whole register to 0 or 1.
    pub fn set(&mut self, cond: Cond, target: Gpr) {
        self.encode(Byte, &[0x0F, 0x90 | cond.0], 0, SCRATCH.into(), 0);
        self.extend(Extend::Uint8, target, SCRATCH);
    }

    /// Calls the address that the operand holds.
    pub fn call(&mut self, target: impl Into<Operand>) {
        self.encode(Dword, &[0xFF], 2, target.into(), 0);
    }

    /// Jumps to the address that the operand holds.
    pub fn jump_indirect(&mut self, target: impl Into<Operand>) {
        self.encode(Dword, &[0xFF], 4, target.into(), 0);
    }
}
