//! The assembler: dynasm, with the shortest encoding chosen for whatever is only known at run time.
//!
//! dynasm gives every register that is chosen at run time a prefix, every such base an index byte, and every such
//! displacement and jump 32 bits. So it assembles fixed sequences, labels and jumps, while the operands that the register
//! allocator chose are encoded here. Jumps are made short by assembling twice: see [`Assembler::short_jumps`].

mod float;
mod integer;
mod operand;
#[cfg(test)]
mod tests;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use rustc_hash::FxHashMap;

pub use dynasmrt::DynamicLabel as Label;
pub use float::FloatOp;
pub use integer::{Alu, Extend, Shift, Unary};
pub use operand::*;

/// The instruction set extensions that code may use, beyond SSE4.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    pub avx: bool,
    /// BMI2 and `lzcnt`.
    pub bmi: bool,
}

impl Features {
    /// Those of this processor, unless it lacks even SSE4.1.
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse4.1").then(|| Self {
            avx: is_x86_feature_detected!("avx"),
            bmi: is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt"),
        })
    }
}

/// The length of a `call` or `jmp` with a 32-bit displacement.
pub const NEAR_CALL_SIZE: usize = 5;

/// A 32-bit field that is to hold the distance from the end of its instruction to a word of the pool.
struct PoolUse {
    field: usize,
    end: usize,
    word: usize,
}

pub struct Assembler {
    /// For the `dynasm!` macro.
    pub ops: VecAssembler<X64Relocation>,
    pub features: Features,
    /// What the [`PINNED`] registers hold.
    pub pinned: [i64; 2],
    /// The end of the bytes that a patch may overwrite.
    patchable_end: usize,
    pool: FxHashMap<i64, usize>,
    pool_uses: Vec<PoolUse>,
    /// Where each jump starts, and its target.
    jumps: Vec<(usize, Label)>,
    /// Which jumps can be short, once a draft has been measured.
    short_jumps: Option<Vec<bool>>,
}

macro_rules! conditional_jump {
    ($ops:expr, $cond:expr, $short:expr, $target:expr; $($code:literal $mnemonic:ident)*) => {
        match ($cond, $short) {
            $(
                ($code, true) => dynasm!($ops; .arch x64; $mnemonic BYTE =>$target),
                ($code, false) => dynasm!($ops; .arch x64; $mnemonic =>$target),
            )*
            _ => unreachable!("a condition code has four bits"),
        }
    };
}

impl Assembler {
    /// Without `short_jumps` it makes a draft, in which every jump and all padding is as long as it can be.
    pub fn new(features: Features, pinned: [i64; 2], short_jumps: Option<Vec<bool>>) -> Self {
        let ops = VecAssembler::new(0);
        Self {
            ops,
            features,
            pinned,
            patchable_end: 0,
            pool: FxHashMap::default(),
            pool_uses: Vec::new(),
            jumps: Vec::new(),
            short_jumps,
        }
    }

    /// Which of the draft's jumps reach with one byte. No distance grows when the same code is assembled again.
    pub fn short_jumps(&self) -> Vec<bool> {
        let reaches = |&(start, target): &(usize, Label)| {
            i8::try_from(self.offset_of(target) as isize - (start + 2) as isize).is_ok()
        };
        self.jumps.iter().map(reaches).collect()
    }

    /// The code, followed by its pool.
    pub fn finish(self) -> Vec<u8> {
        let mut code = self.ops.finalize().expect("every label is bound, and every jump reaches");
        let pool = code.len().next_multiple_of(8);
        code.resize(pool + self.pool.len() * 8, 0);
        for (bits, word) in self.pool {
            code[pool + word * 8..][..8].copy_from_slice(&bits.to_le_bytes());
        }
        for PoolUse { field, end, word } in self.pool_uses {
            code[field..][..4].copy_from_slice(&((pool + word * 8 - end) as u32).to_le_bytes());
        }
        code
    }

    pub fn offset(&self) -> usize {
        self.ops.offset().0
    }

    pub fn offset_of(&self, label: Label) -> usize {
        self.ops.labels().resolve_dynamic(label).expect("the label is bound").0
    }

    pub fn label(&mut self) -> Label {
        self.ops.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        self.end_patchable();
        self.ops.dynamic_label(label);
    }

    /// Says that the next bytes may be overwritten with a near call or jump, so that nothing else may lead into them.
    pub fn start_patchable(&mut self) {
        self.patchable_end = self.offset() + NEAR_CALL_SIZE;
    }

    /// Pads to the end of the bytes that a patch may overwrite.
    pub fn end_patchable(&mut self) {
        while self.offset() < self.patchable_end {
            dynasm!(self.ops; .arch x64; nop);
        }
    }

    /// Notes a jump that starts here, and says whether it can be short.
    fn start_jump(&mut self, target: Label) -> bool {
        match &self.short_jumps {
            Some(short) => {
                self.jumps.push((0, target));
                short[self.jumps.len() - 1]
            }
            None => {
                self.jumps.push((self.offset(), target));
                false
            }
        }
    }

    pub fn jump(&mut self, target: Label) {
        if self.start_jump(target) {
            dynasm!(self.ops; .arch x64; jmp BYTE =>target);
        } else {
            dynasm!(self.ops; .arch x64; jmp =>target);
        }
    }

    pub fn jump_if(&mut self, cond: Cond, target: Label) {
        let short = self.start_jump(target);
        conditional_jump!(self.ops, cond.0, short, target;
            0 jo 1 jno 2 jb 3 jae 4 je 5 jne 6 jbe 7 ja 8 js 9 jns 10 jp 11 jnp 12 jl 13 jge 14 jle 15 jg);
    }

    /// Pads with as few no-ops as it can.
    pub fn align(&mut self, alignment: usize) {
        const NOPS: [&[u8]; 8] = [
            &[0x90],
            &[0x66, 0x90],
            &[0x0F, 0x1F, 0],
            &[0x0F, 0x1F, 0x40, 0],
            &[0x0F, 0x1F, 0x44, 0, 0],
            &[0x66, 0x0F, 0x1F, 0x44, 0, 0],
            &[0x0F, 0x1F, 0x80, 0, 0, 0, 0],
            &[0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0],
        ];
        let is_draft = self.short_jumps.is_none();
        let mut padding = if is_draft { alignment - 1 } else { self.offset().wrapping_neg() % alignment };
        while padding > 0 {
            let nop = NOPS[padding.min(NOPS.len()) - 1];
            self.ops.extend(nop);
            padding -= nop.len();
        }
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

    /// Encodes an instruction with a VEX prefix. `second` is its further register, or 0 if it has none.
    fn encode_vex(&mut self, opcode: Opcode, wide: bool, register: u8, second: u8, operand: Operand) {
        let extension = extension_bits(register, operand);
        let last = (!second & 15) << 3 | opcode.prefix as u8;
        if opcode.map == Map::Basic && !wide && extension & 3 == 0 {
            self.ops.extend([0xC5, !extension >> 2 << 7 | last]);
        } else {
            self.ops.extend([0xC4, !extension << 5 | opcode.map as u8, u8::from(wide) << 7 | last]);
        }
        self.ops.push(opcode.byte);
        self.encode_operands(register, operand, usize::from(opcode.map == Map::WithImmediate));
    }

    fn encode_operands(&mut self, register: u8, operand: Operand, trailing: usize) {
        let register = (register & 7) << 3;
        match operand {
            Operand::Gpr(Gpr(number)) | Operand::Xmm(Xmm(number)) => self.ops.push(0xC0 | register | number & 7),
            Operand::Mem(address) => self.encode_address(register, address),
            Operand::Imm(bits) => {
                self.ops.push(register | 5);
                let field = self.offset();
                let next_word = self.pool.len();
                let word = *self.pool.entry(bits).or_insert(next_word);
                self.pool_uses.push(PoolUse { field, end: field + 4 + trailing, word });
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
        Operand::Imm(_) => (0, 0),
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

#[derive(Clone, Copy)]
struct Opcode {
    prefix: Prefix,
    map: Map,
    byte: u8,
}

impl Opcode {
    const fn basic(prefix: Prefix, byte: u8) -> Self {
        Self { prefix, map: Map::Basic, byte }
    }
}
