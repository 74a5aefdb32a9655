//! Instructions on vectors. Like those on scalars they take three operands, and make do with moves without AVX.

use dynasmrt::DynasmApi;
use minijs_machine::Type;

use super::Prefix::{X66, XF2, XF3};
use super::{Assembler, FLOAT_SCRATCH, Gpr, Map, Mem, Opcode, Operand, Prefix, Size, Xmm};

/// An instruction, named as in Intel's manual.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed(Opcode);

macro_rules! instructions {
    ($($prefix:expr, $map:ident: $($name:ident $byte:literal)*;)*) => {$($(
        pub const $name: Packed = Packed(Opcode { prefix: $prefix, map: Map::$map, byte: $byte });
    )*)*};
}

instructions! {
    Prefix::None, Basic:
        MOVUPS 0x10 MOVUPS_STORE 0x11 MOVAPS 0x28 MOVMSKPS 0x50 SQRTPS 0x51 ADDPS 0x58 MULPS 0x59 CVTPS2PD 0x5A
        CVTDQ2PS 0x5B SUBPS 0x5C MINPS 0x5D DIVPS 0x5E MAXPS 0x5F CMPPS 0xC2 SHUFPS 0xC6;
    X66, Basic:
        MOVMSKPD 0x50 SQRTPD 0x51 ADDPD 0x58 MULPD 0x59 CVTPD2PS 0x5A SUBPD 0x5C MINPD 0x5D DIVPD 0x5E MAXPD 0x5F
        PUNPCKLBW 0x60 PUNPCKLWD 0x61 PUNPCKLDQ 0x62 PACKSSWB 0x63 PCMPGTB 0x64 PCMPGTW 0x65 PCMPGTD 0x66 PACKUSWB 0x67
        PUNPCKHBW 0x68 PUNPCKHWD 0x69 PUNPCKHDQ 0x6A PACKSSDW 0x6B PUNPCKLQDQ 0x6C PUNPCKHQDQ 0x6D PSHUFD 0x70
        PCMPEQB 0x74 PCMPEQW 0x75 PCMPEQD 0x76 CMPPD 0xC2 PINSRW 0xC4 PSRLW 0xD1 PSRLD 0xD2 PSRLQ 0xD3 PADDQ 0xD4
        PMULLW 0xD5 PMOVMSKB 0xD7 PSUBUSB 0xD8 PSUBUSW 0xD9 PMINUB 0xDA PAND 0xDB PADDUSB 0xDC PADDUSW 0xDD PMAXUB 0xDE
        PANDN 0xDF PAVGB 0xE0 PSRAW 0xE1 PSRAD 0xE2 PAVGW 0xE3 CVTTPD2DQ 0xE6 PSUBSB 0xE8 PSUBSW 0xE9 PMINSW 0xEA
        POR 0xEB PADDSB 0xEC PADDSW 0xED PMAXSW 0xEE PXOR 0xEF PSLLW 0xF1 PSLLD 0xF2 PSLLQ 0xF3 PMULUDQ 0xF4
        PMADDWD 0xF5 PSUBB 0xF8 PSUBW 0xF9 PSUBD 0xFA PSUBQ 0xFB PADDB 0xFC PADDW 0xFD PADDD 0xFE;
    XF3, Basic: CVTTPS2DQ 0x5B CVTDQ2PD 0xE6;
    XF2, Basic: MOVSD 0x10 PSHUFLW 0x70;
    X66, Extended:
        PSHUFB 0x00 PMADDUBSW 0x04 PMULHRSW 0x0B PTEST 0x17 PABSB 0x1C PABSW 0x1D PABSD 0x1E PMOVSXBW 0x20 PMOVSXBD 0x21
        PMOVSXBQ 0x22 PMOVSXWD 0x23 PMOVSXWQ 0x24 PMOVSXDQ 0x25 PMULDQ 0x28 PCMPEQQ 0x29 PACKUSDW 0x2B PMOVZXBW 0x30
        PMOVZXBD 0x31 PMOVZXBQ 0x32 PMOVZXWD 0x33 PMOVZXWQ 0x34 PMOVZXDQ 0x35 PCMPGTQ 0x37 PMINSB 0x38 PMINSD 0x39
        PMINUW 0x3A PMINUD 0x3B PMAXSB 0x3C PMAXSD 0x3D PMAXUW 0x3E PMAXUD 0x3F PMULLD 0x40 VPBROADCASTD 0x58
        VPBROADCASTQ 0x59 VPBROADCASTB 0x78 VPBROADCASTW 0x79;
    X66, WithImmediate:
        VPERMQ 0x00 ROUNDPS 0x08 ROUNDPD 0x09 PALIGNR 0x0F PEXTRB 0x14 PEXTRW 0x15 PEXTRD 0x16 PINSRB 0x20 INSERTPS 0x21
        PINSRD 0x22 VINSERTI128 0x38 VEXTRACTI128 0x39;
}

impl Assembler {
    /// Whether the instructions that follow work on 256 bits.
    pub fn set_vector_type(&mut self, ty: Type) {
        self.is_wide = ty == Type::V256;
    }

    /// An operand that has these 16 bytes in each half.
    pub fn vector_constant(&mut self, bits: u128) -> Operand {
        let next = self.vector_pool.len() as u32;
        Operand::Vector(*self.vector_pool.entry(bits).or_insert(next))
    }

    fn encode_packed(&mut self, Packed(opcode): Packed, size: Size, register: u8, first: Xmm, operand: Operand) {
        if self.features.avx {
            self.encode_vex(opcode, size == Size::Qword, self.is_wide, register, first.0, operand);
        } else {
            self.encode_sse(opcode, size, register, operand);
        }
    }

    /// An instruction with one source.
    pub fn packed_unary(&mut self, op: Packed, target: Xmm, source: impl Into<Operand>) {
        self.encode_packed(op, Size::Dword, target.0, Xmm(0), source.into());
    }

    pub fn packed_mov(&mut self, target: Xmm, source: impl Into<Operand>) {
        match source.into() {
            Operand::Xmm(source) if source == target => {}
            source @ Operand::Xmm(_) => self.packed_unary(MOVAPS, target, source),
            source => self.packed_unary(MOVUPS, target, source),
        }
    }

    pub fn packed_store(&mut self, target: Mem, source: Xmm) {
        self.packed_unary(MOVUPS_STORE, source, target);
    }

    /// Without AVX it needs the scratch register if `right` alone is in the target.
    pub fn packed(&mut self, op: Packed, target: Xmm, left: Xmm, right: impl Into<Operand>) {
        self.packed_sized(op, Size::Dword, target, left, right.into());
    }

    /// As [`Self::packed`], where `right` is a general register of this size.
    pub fn packed_sized(&mut self, op: Packed, size: Size, target: Xmm, left: Xmm, mut right: Operand) {
        if !self.features.avx && target != left {
            if right == target.into() {
                self.packed_mov(FLOAT_SCRATCH, right);
                right = FLOAT_SCRATCH.into();
            }
            self.packed_mov(target, left);
        }
        self.encode_packed(op, size, target.0, left, right);
    }

    /// The byte that ends the instruction just assembled.
    pub fn immediate_byte(&mut self, byte: u8) {
        self.ops.push(byte);
    }

    /// Takes one of the shifts by a register, and shifts by a constant instead.
    pub fn packed_shift(&mut self, Packed(by_register): Packed, target: Xmm, source: Xmm, count: u8) {
        // The low digit of the opcode gives the lane, and the high one the direction.
        let opcode = Opcode::basic(X66, 0x70 | by_register.byte & 3);
        let extension = (by_register.byte >> 4) * 2 - 24;
        if self.features.avx {
            self.encode_vex(opcode, false, self.is_wide, extension, target.0, source.into());
        } else {
            self.packed_mov(target, source);
            self.encode_sse(opcode, Size::Dword, extension, target.into());
        }
        self.ops.push(count);
    }

    /// One of the instructions that gather the top bits of the lanes.
    pub fn top_bits(&mut self, op: Packed, target: Gpr, source: Xmm) {
        self.encode_packed(op, Size::Dword, target.0, Xmm(0), source.into());
    }

    /// An instruction whose target is named where others have their source.
    pub fn extract(&mut self, op: Packed, size: Size, target: impl Into<Operand>, source: Xmm, index: u8) {
        self.encode_packed(op, size, source.0, Xmm(0), target.into());
        self.ops.push(index);
    }

    pub fn permute_quarters(&mut self, target: Xmm, order: u8) {
        self.encode_packed(VPERMQ, Size::Qword, target.0, Xmm(0), target.into());
        self.ops.push(order);
    }

    /// Code that follows may use SSE, which is slow while the upper halves are in use.
    pub fn clear_upper_halves(&mut self) {
        self.ops.extend([0xC5, 0xF8, 0x77]);
    }
}
