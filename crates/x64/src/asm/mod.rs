//! The assembler: dynasm, with the shortest encoding chosen for whatever is only known at run time.
//!
//! dynasm gives every register that is chosen at run time a prefix, every such base an index byte, and every such
//! displacement and jump 32 bits. So it assembles fixed sequences, labels and jumps, while the operands that the register
//! allocator chose are encoded here. `link` makes jumps short where they reach.

mod float;
mod integer;
mod link;
mod operand;
pub mod packed;
#[cfg(test)]
mod tests;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, VecAssembler};
use rustc_hash::FxHashMap;

pub use float::{FloatOp, rounding_mode};
pub use integer::{Alu, Extend, Shift, Unary};
pub use link::Label;
use link::Link;
pub use operand::*;

/// The instruction set extensions that code may use, beyond SSE4.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    pub avx: bool,
    pub avx2: bool,
    /// BMI1, BMI2 and `lzcnt`.
    pub bmi: bool,
}

impl Features {
    pub const OLDEST: Self = Self { avx: false, avx2: false, bmi: false };

    /// Whether this processor has SSE4.2 and `popcnt`. Counting ones and ordering `I64` lanes need them.
    pub fn has_every_operation() -> bool {
        is_x86_feature_detected!("sse4.2") && is_x86_feature_detected!("popcnt")
    }

    /// Those of this processor, unless it lacks even SSE4.1.
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse4.1").then(|| Self {
            avx: is_x86_feature_detected!("avx"),
            avx2: is_x86_feature_detected!("avx2"),
            bmi: is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt"),
        })
    }
}

/// The length of a `call` or `jmp` with a 32-bit displacement.
pub const NEAR_CALL_SIZE: usize = 5;

pub struct Assembler {
    /// The draft, for the `dynasm!` macro. It has no labels.
    pub ops: VecAssembler<X64Relocation>,
    pub features: Features,
    /// What the [`PINNED`] registers hold, unless the code uses them as it likes.
    pub pinned: Option<[i64; 2]>,
    is_wide: bool,
    /// The number of each constant's word.
    pool: FxHashMap<i64, u32>,
    vector_pool: FxHashMap<u128, u32>,
    /// Each with its offset in the draft.
    links: Vec<(u32, Link)>,
    label_count: u32,
}

impl Assembler {
    /// It has room for about this many instructions.
    pub fn new(features: Features, pinned: Option<[i64; 2]>, instructions: usize) -> Self {
        let mut ops = VecAssembler::new(0);
        ops.reserve_ops(8 * instructions);
        let links = Vec::with_capacity(3 * instructions);
        let (pool, vector_pool) = Default::default();
        Self { ops, features, pinned, is_wide: false, pool, vector_pool, links, label_count: 0 }
    }

    /// Encodes an instruction with legacy prefixes, which an immediate of `trailing` bytes will follow.
    fn encode(&mut self, size: Size, opcode: &[u8], register: u8, operand: Operand, trailing: usize) {
        if size == Size::Word {
            self.ops.push(0x66);
        }
        let rex = u8::from(size == Size::Qword) << 3 | extension_bits(register, operand);
        // Without a prefix, byte registers 4 to 7 are the high halves of the first four.
        let names_low_byte = size == Size::Byte && (register >= 4 || matches!(operand, Operand::Gpr(Gpr(4..))));
        if rex != 0 || names_low_byte {
            self.ops.push(0x40 | rex);
        }
        self.ops.extend(opcode);
        self.encode_operands(register, operand, trailing);
    }

    fn encode_sse(&mut self, opcode: Opcode, size: Size, register: u8, operand: Operand) {
        self.ops.extend([None, Some(0x66), Some(0xF3), Some(0xF2)][opcode.prefix as usize]);
        let trailing = opcode.trailing();
        match opcode.map {
            Map::Basic => self.encode(size, &[0x0F, opcode.byte], register, operand, trailing),
            Map::Extended => self.encode(size, &[0x0F, 0x38, opcode.byte], register, operand, trailing),
            Map::WithImmediate => self.encode(size, &[0x0F, 0x3A, opcode.byte], register, operand, trailing),
        }
    }

    /// Encodes an instruction with a VEX prefix, whose W and L bits are `wide` and `long`. `second` is its further
    /// register, or 0 if it has none.
    fn encode_vex(&mut self, opcode: Opcode, wide: bool, long: bool, register: u8, second: u8, operand: Operand) {
        let extension = extension_bits(register, operand);
        let last = (!second & 15) << 3 | u8::from(long) << 2 | opcode.prefix as u8;
        if opcode.map == Map::Basic && !wide && extension & 3 == 0 {
            self.ops.extend([0xC5, !extension >> 2 << 7 | last]);
        } else {
            self.ops.extend([0xC4, !extension << 5 | opcode.map as u8, u8::from(wide) << 7 | last]);
        }
        self.ops.push(opcode.byte);
        self.encode_operands(register, operand, opcode.trailing());
    }

    fn encode_operands(&mut self, register: u8, operand: Operand, trailing: usize) {
        let register = (register & 7) << 3;
        match operand {
            Operand::Gpr(Gpr(number)) | Operand::Xmm(Xmm(number)) => self.ops.push(0xC0 | register | number & 7),
            Operand::Mem(address) => self.encode_address(register, address),
            Operand::Imm(bits) => {
                self.ops.push(register | 5);
                let next_word = self.pool.len() as u32;
                let word = *self.pool.entry(bits).or_insert(next_word);
                self.link(Link::PoolWord { word, trailing: trailing as u8 });
                self.ops.push_u32(0);
            }
            Operand::Vector(index) => {
                self.ops.push(register | 5);
                self.link(Link::PoolVector { index, trailing: trailing as u8 });
                self.ops.push_u32(0);
            }
        }
    }

    fn encode_address(&mut self, register: u8, Mem { base, index, offset }: Mem) {
        let scaled = index.map_or(4 << 3, |(index, shift)| shift << 6 | (index.0 & 7) << 3);
        let Some(base) = base.map(|base| base.0 & 7) else {
            self.ops.extend([register | 4, scaled | 5]);
            return self.ops.push_i32(offset);
        };
        let mode = match i8::try_from(offset) {
            Ok(0) if base != 5 => 0,
            Ok(_) => 0x40,
            Err(_) => 0x80,
        };
        if index.is_some() || base == 4 {
            self.ops.extend([mode | register | 4, scaled | base]);
        } else {
            self.ops.push(mode | register | base);
        }
        match mode {
            0x40 => self.ops.push_i8(offset as i8),
            0x80 => self.ops.push_i32(offset),
            _ => {}
        }
    }
}

/// The R, X and B bits, which name the upper eight registers.
fn extension_bits(register: u8, operand: Operand) -> u8 {
    let (index, base) = match operand {
        Operand::Gpr(Gpr(number)) | Operand::Xmm(Xmm(number)) => (0, number),
        Operand::Mem(Mem { base, index, .. }) => (index.map_or(0, |(index, _)| index.0), base.map_or(0, |base| base.0)),
        Operand::Imm(_) | Operand::Vector(_) => (0, 0),
    };
    register >> 3 << 2 | index >> 3 << 1 | base >> 3
}

/// A mandatory prefix, numbered as VEX does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefix {
    None,
    X66,
    XF3,
    XF2,
}

/// An opcode map, numbered as VEX does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Map {
    /// `0F`.
    Basic = 1,
    /// `0F 38`.
    Extended,
    /// `0F 3A`, whose instructions end in one immediate byte.
    WithImmediate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Opcode {
    prefix: Prefix,
    map: Map,
    byte: u8,
}

impl Opcode {
    const fn basic(prefix: Prefix, byte: u8) -> Self {
        Self { prefix, map: Map::Basic, byte }
    }

    /// The length of the immediate that follows its operands.
    fn trailing(self) -> usize {
        usize::from(matches!((self.map, self.byte), (Map::WithImmediate, _) | (Map::Basic, 0x70..=0x73 | 0xC2..=0xC6)))
    }
}
