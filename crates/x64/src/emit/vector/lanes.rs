//! Moving lanes: within vectors, and between vectors and scalars.

use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::Vector;

use super::{FIRST, Lanes, by_lane};
use crate::asm::packed::*;
use crate::asm::{Cond, Extend, Gpr, Operand, Size, Xmm};

/// The index for which `pshufb` gives 0.
const NO_BYTE: u8 = 0x80;

/// The words that a shuffle picks, if it moves whole words.
fn as_words(picks: [u8; 16]) -> Option<[u8; 4]> {
    let words: [u8; 4] = std::array::from_fn(|word| picks[4 * word] / 4);
    (0..16).all(|index| picks[index] == 4 * words[index / 4] + index as u8 % 4).then_some(words)
}

/// The instruction that takes lanes from two operands in turn as this shuffle does.
fn as_interleaving(picks: [u8; 16]) -> Option<Packed> {
    let candidates = [
        (1, 0, PUNPCKLBW),
        (2, 0, PUNPCKLWD),
        (4, 0, PUNPCKLDQ),
        (8, 0, PUNPCKLQDQ),
        (1, 8, PUNPCKHBW),
        (2, 8, PUNPCKHWD),
        (4, 8, PUNPCKHDQ),
        (8, 8, PUNPCKHQDQ),
    ];
    let matches = |&(size, start, _): &(u8, u8, Packed)| {
        (0..16).zip(picks).all(|(at, pick)| pick == at / size % 2 * 16 + start + at / (2 * size) * size + at % size)
    };
    candidates.into_iter().find(matches).map(|(.., instruction)| instruction)
}

fn word_order(words: [u8; 4]) -> u8 {
    words.into_iter().rev().fold(0, |order, word| order << 2 | word & 3)
}

impl Lanes<'_> {
    pub fn splat(&mut self, target: Xmm, scalar: Operand) {
        let source = if let Operand::Xmm(source) = scalar {
            source
        } else {
            self.asm.float_mov(target, scalar);
            target
        };
        match self.lane.size() {
            size if self.asm.features.avx2 => {
                let broadcast = [VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ][size.ilog2() as usize];
                self.asm.packed_unary(broadcast, target, source);
            }
            1 => self.with_constant(PSHUFB, target, source, I8, 0),
            2 => {
                self.asm.packed_unary(PSHUFLW, target, source);
                self.asm.immediate_byte(0);
                self.pick_words(target, target, 0);
            }
            4 => self.pick_words(target, source, 0),
            _ => self.pick_words(target, source, 0b01_00_01_00),
        }
    }

    fn scalar_size(&self) -> Size {
        if self.lane == I64 { Size::Qword } else { Size::Dword }
    }

    pub fn extract(&mut self, target: Operand, source: Xmm, index: u8) {
        match target {
            Operand::Xmm(target) if index == 0 => self.asm.packed_mov(target, source),
            Operand::Xmm(target) => self.pick_words(target, source, if self.lane == F32 { index } else { 0b11_10 }),
            _ => {
                let instruction = by_lane(self.lane, &[PEXTRB, PEXTRW, PEXTRD, PEXTRD]);
                self.asm.extract(instruction, self.scalar_size(), target, source, index);
            }
        }
    }

    pub fn replace(&mut self, target: Xmm, source: Xmm, index: u8, scalar: Operand) {
        if self.lane == F64 {
            return self.asm.packed(if index == 0 { MOVSD } else { PUNPCKLQDQ }, target, source, scalar);
        }
        let instruction = by_lane(self.lane, &[PINSRB, PINSRW, PINSRD, PINSRD, INSERTPS]);
        self.asm.packed_sized(instruction, self.scalar_size(), target, source, scalar);
        self.asm.immediate_byte(if self.lane == F32 { index << 4 } else { index });
    }

    /// One of the operations that give a scalar for all the lanes.
    pub fn summarize(&mut self, op: Vector, target: Gpr, source: Xmm) {
        match (op, self.lane) {
            (Vector::AnyTrue, _) => {
                self.asm.packed_unary(PTEST, source, source);
                self.asm.set(Cond::NOT_ZERO, target);
            }
            (Vector::AllTrue, _) => {
                self.asm.packed(PXOR, FIRST, FIRST, FIRST);
                self.operation(Vector::Equal, FIRST, [FIRST, source, source]);
                self.asm.packed_unary(PTEST, FIRST, FIRST);
                self.asm.set(Cond::ZERO, target);
            }
            (_, I8) => self.asm.top_bits(PMOVMSKB, target, source),
            (_, I16) => {
                self.asm.packed(PACKSSWB, FIRST, source, source);
                self.asm.top_bits(PMOVMSKB, target, FIRST);
                self.asm.extend(Extend::Uint8, target, target);
            }
            (_, I32 | F32) => self.asm.top_bits(MOVMSKPS, target, source),
            _ => self.asm.top_bits(MOVMSKPD, target, source),
        }
    }

    pub fn shuffle(&mut self, picks: [u8; 16], target: Xmm, left: Xmm, right: Xmm) {
        if picks[0] >= 16 {
            return self.shuffle(picks.map(|pick| pick ^ 16), target, right, left);
        }
        let picks = if left == right { picks.map(|pick| pick % 16) } else { picks };
        let is_from_left = picks.iter().all(|&pick| pick < 16);
        match as_words(picks) {
            Some(words) if is_from_left => self.pick_words(target, left, word_order(words)),
            Some(words @ [_, 0..4, 4..8, 4..8]) => {
                self.asm.packed(SHUFPS, target, left, right);
                self.asm.immediate_byte(word_order(words));
            }
            _ if is_from_left => self.pick_bytes(target, left, picks),
            _ if let Some(instruction) = as_interleaving(picks) => self.asm.packed(instruction, target, left, right),
            _ if picks.windows(2).all(|pair| pair[1] == pair[0] + 1) => {
                self.asm.packed(PALIGNR, target, right, left);
                self.asm.immediate_byte(picks[0]);
            }
            _ => {
                self.pick_bytes(target, left, picks.map(|pick| if pick < 16 { pick } else { NO_BYTE }));
                self.pick_bytes(FIRST, right, picks.map(|pick| pick.checked_sub(16).unwrap_or(NO_BYTE)));
                self.asm.packed(POR, target, target, FIRST);
            }
        }
    }

    fn pick_bytes(&mut self, target: Xmm, source: Xmm, picks: [u8; 16]) {
        let picks = self.asm.vector_constant(u128::from_le_bytes(picks));
        self.asm.packed(PSHUFB, target, source, picks);
    }
}
