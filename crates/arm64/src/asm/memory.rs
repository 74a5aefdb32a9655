//! Loads, stores and moves. An address that no instruction can take is worked out in the temporary.

use dynasmrt::DynasmApi;
use minijs_machine::Type::{self, F32, F64, I8, I16, I32, I64, V128};

use super::{Assembler, Operand, arithmetic_immediate};
use crate::registers::{FLOAT_TEMPORARY, SPARE, STACK, TEMPORARY};

/// `base + (index << shift) + offset`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mem {
    pub base: Option<u8>,
    pub index: Option<(u8, u8)>,
    pub offset: i32,
}

impl Mem {
    pub const fn at(base: u8, offset: i32) -> Self {
        Self { base: Some(base), index: None, offset }
    }
}

/// The ways in which an instruction can name memory, each after a base.
#[derive(Clone, Copy)]
enum Mode {
    /// A multiple of the size of the access, of twelve bits.
    Scaled(u32),
    /// Nine bits, with a sign.
    Unscaled(i32),
    /// With a shift that is 0, or that of the size of the access.
    Indexed(u8, u32),
}

fn offset_mode(ty: Type, offset: i32) -> Option<Mode> {
    let size = ty.size() as i32;
    match offset {
        0.. if offset % size == 0 && offset / size < 0x1000 => Some(Mode::Scaled(offset as u32)),
        -256..256 => Some(Mode::Unscaled(offset)),
        _ => None,
    }
}

/// One access, by the names of its scaled and its unscaled instruction.
macro_rules! access {
    ($asm:expr, $place:expr; $scaled:ident $unscaled:ident $kind:ident($register:expr)) => {
        match $place {
            (base, Mode::Scaled(offset)) => emit!($asm; $scaled $kind($register), [XSP(base), offset]),
            (base, Mode::Unscaled(offset)) => emit!($asm; $unscaled $kind($register), [XSP(base), offset]),
            (base, Mode::Indexed(index, shift)) => emit!($asm; $scaled $kind($register), [XSP(base), X(index), lsl shift]),
        }
    };
}

impl Assembler {
    fn place(&mut self, ty: Type, Mem { base, index, offset }: Mem) -> (u8, Mode) {
        let Some((index, shift)) = index else {
            if let Some(place) = base.zip(offset_mode(ty, offset)) {
                return place;
            }
            self.mov_immediate(true, TEMPORARY, offset.into());
            return base.map_or((TEMPORARY, Mode::Scaled(0)), |base| (base, Mode::Indexed(TEMPORARY, 0)));
        };
        let takes_index = shift == 0 || shift == ty.size_log2();
        let base = match (base, offset_mode(ty, offset)) {
            (Some(base), _) if offset == 0 && takes_index => base,
            (Some(base), Some(mode)) => {
                self.add_scaled(true, TEMPORARY, base, index, shift);
                return (TEMPORARY, mode);
            }
            _ => {
                self.address_of(true, TEMPORARY, Mem { base, index: None, offset });
                TEMPORARY
            }
        };
        if takes_index {
            return (base, Mode::Indexed(index, shift.into()));
        }
        self.add_scaled(true, TEMPORARY, base, index, shift);
        (TEMPORARY, Mode::Scaled(0))
    }

    pub fn address_of(&mut self, is_wide: bool, target: u8, Mem { base, index, offset }: Mem) {
        match (base, index) {
            (None, None) => self.mov_immediate(is_wide, target, offset.into()),
            (Some(base), None) => self.add_immediate(is_wide, target, base, offset.into()),
            (Some(base), Some((index, shift))) if arithmetic_immediate(offset.unsigned_abs().into()).is_some() => {
                self.add_scaled(is_wide, target, base, index, shift);
                if offset != 0 {
                    self.add_immediate(is_wide, target, target, offset.into());
                }
            }
            (_, Some((index, shift))) => {
                self.address_of(is_wide, TEMPORARY, Mem { base, index: None, offset });
                self.add_scaled(is_wide, target, TEMPORARY, index, shift);
            }
        }
    }

    /// `prfm pldl1keep, [base]`.
    pub fn prefetch(&mut self, base: u8) {
        emit!(self; .u32 0xF980_0000 | u32::from(base) << 5);
    }

    /// The target is a general register, or for a float or a vector one of theirs.
    pub fn load(&mut self, ty: Type, is_signed: bool, target: u8, source: Mem) {
        let place = self.place(ty, source);
        match (ty, is_signed) {
            (I8, false) => access!(self, place; ldrb ldurb W(target)),
            (I8, true) => access!(self, place; ldrsb ldursb W(target)),
            (I16, false) => access!(self, place; ldrh ldurh W(target)),
            (I16, true) => access!(self, place; ldrsh ldursh W(target)),
            (I32, _) => access!(self, place; ldr ldur W(target)),
            (I64, _) => access!(self, place; ldr ldur X(target)),
            (F32, _) => access!(self, place; ldr ldur S(target)),
            (F64, _) => access!(self, place; ldr ldur D(target)),
            _ => access!(self, place; ldr ldur Q(target)),
        }
    }

    /// It may use the spare register too.
    pub fn store(&mut self, ty: Type, target: Mem, source: Operand) {
        let (ty, source) = match source {
            Operand::Float(register) if !ty.is_float() => (F64, register),
            Operand::Float(register) => (ty, register),
            _ if ty == V128 => (ty, self.in_float(ty, source, FLOAT_TEMPORARY)),
            _ => {
                let ty = [I8, I16, I32, I64][usize::from(ty.size_log2())];
                // Here the stack pointer's number means zero.
                (ty, if source == Operand::Imm(0) { STACK } else { self.in_general(ty, source, SPARE) })
            }
        };
        let place = self.place(ty, target);
        match ty {
            I8 => access!(self, place; strb sturb W(source)),
            I16 => access!(self, place; strh sturh W(source)),
            I32 => access!(self, place; str stur W(source)),
            I64 => access!(self, place; str stur X(source)),
            F32 => access!(self, place; str stur S(source)),
            F64 => access!(self, place; str stur D(source)),
            _ => access!(self, place; str stur Q(source)),
        }
    }

    /// A move of a register to itself is dropped, so it does not clear the upper half.
    pub fn mov(&mut self, ty: Type, target: u8, source: Operand) {
        match source {
            Operand::General(source) if source == target => {}
            Operand::General(STACK) => self.add_immediate(true, target, STACK, 0),
            Operand::General(source) => sized!(self, ty == I64; mov target, source),
            Operand::Float(source) => emit!(self; fmov X(target), D(source)),
            Operand::Mem(source) => self.load(ty, false, target, source),
            Operand::Imm(bits) => self.mov_immediate(ty == I64, target, bits),
        }
    }

    pub fn float_mov(&mut self, ty: Type, target: u8, source: Operand) {
        match source {
            Operand::Float(source) if source == target => {}
            Operand::Float(source) => emit!(self; mov V(target).B16, V(source).B16),
            Operand::General(source) => emit!(self; fmov D(target), X(source)),
            Operand::Mem(source) => self.load(ty, false, target, source),
            Operand::Imm(bits) => self.float_immediate(ty, target, (bits as u64).into()),
        }
    }

    /// The register that holds an integer, which is `spare` if it was in none, or in the stack pointer.
    pub fn in_general(&mut self, ty: Type, value: Operand, spare: u8) -> u8 {
        match value {
            Operand::General(register) if register != STACK => return register,
            _ => self.mov(ty, spare, value),
        }
        spare
    }

    pub fn in_float(&mut self, ty: Type, value: Operand, spare: u8) -> u8 {
        if let Operand::Float(register) = value {
            return register;
        }
        self.float_mov(ty, spare, value);
        spare
    }

    /// Moves a value between any two places.
    pub fn move_any(&mut self, ty: Type, target: Operand, source: Operand) {
        match target {
            Operand::General(target) => self.mov(ty, target, source),
            Operand::Float(target) => self.float_mov(ty, target, source),
            Operand::Mem(target) => self.store(ty, target, source),
            Operand::Imm(_) => unreachable!("a constant is no place"),
        }
    }
}
