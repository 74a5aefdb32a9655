//! Moving lanes: within vectors, and between vectors and scalars.

use dynasmrt::DynasmApi;
use minijs_machine::Type::{self, F32, I8, I16, I32, I64, V128};
use minijs_machine::Vector;

use super::{Emitter, FIRST, SECOND};
use crate::registers::{FLOAT_SCRATCH, TEMPORARY};

impl Emitter<'_> {
    pub(super) fn splat(&mut self, lane: Type, target: u8, scalar: u8) {
        match lane {
            I8 => emit!(self.asm; dup V(target).B16, W(scalar)),
            I16 => emit!(self.asm; dup V(target).H8, W(scalar)),
            I32 => emit!(self.asm; dup V(target).S4, W(scalar)),
            I64 => emit!(self.asm; dup V(target).D2, X(scalar)),
            F32 => emit!(self.asm; dup V(target).S4, V(scalar).S[0]),
            _ => emit!(self.asm; dup V(target).D2, V(scalar).D[0]),
        }
    }

    pub(super) fn extract(&mut self, lane: Type, target: u8, source: u8, index: u32) {
        match lane {
            I8 => emit!(self.asm; umov W(target), V(source).B[index]),
            I16 => emit!(self.asm; umov W(target), V(source).H[index]),
            I32 => emit!(self.asm; umov W(target), V(source).S[index]),
            I64 => emit!(self.asm; umov X(target), V(source).D[index]),
            F32 => emit!(self.asm; dup S(target), V(source).S[index]),
            _ => emit!(self.asm; dup D(target), V(source).D[index]),
        }
    }

    pub(super) fn replace(&mut self, lane: Type, target: u8, source: u8, index: u32, scalar: u8) {
        let result = if lane.is_float() && target == scalar { FIRST } else { target };
        self.copy_vector(result, source);
        match lane {
            I8 => emit!(self.asm; ins V(result).B[index], W(scalar)),
            I16 => emit!(self.asm; ins V(result).H[index], W(scalar)),
            I32 => emit!(self.asm; ins V(result).S[index], W(scalar)),
            I64 => emit!(self.asm; ins V(result).D[index], X(scalar)),
            F32 => emit!(self.asm; ins V(result).S[index], V(scalar).S[0]),
            _ => emit!(self.asm; ins V(result).D[index], V(scalar).D[0]),
        }
        self.copy_vector(target, result);
    }

    pub(super) fn shuffle(&mut self, picks: [u8; 16], target: u8, left: u8, right: u8) {
        if picks[0] >= 16 {
            return self.shuffle(picks.map(|pick| pick ^ 16), target, right, left);
        }
        if picks.windows(2).all(|pair| pair[1] == pair[0] + 1) {
            return bytes!(self.asm; ext (target, left, right; picks[0].into()));
        }
        let picks = if left == right { picks.map(|pick| pick % 16) } else { picks };
        self.asm.float_immediate(V128, FLOAT_SCRATCH, u128::from_le_bytes(picks));
        if picks.iter().all(|&pick| pick < 16) {
            return emit!(self.asm; tbl V(target).B16, {V(left).B16 * 1}, V(FLOAT_SCRATCH).B16);
        }
        self.copy_vector(FIRST, left);
        self.copy_vector(SECOND, right);
        emit!(self.asm; tbl V(target).B16, {V(FIRST).B16 * 2}, V(FLOAT_SCRATCH).B16);
    }

    /// `AnyTrue` or `AllTrue`.
    pub(super) fn test_lanes(&mut self, op: Vector, lane: Type, target: u8, mut source: u8) {
        if op == Vector::AllTrue {
            integers!(self.asm, lane; cmeq (FIRST, source; 0));
            source = FIRST;
        }
        emit!(self.asm; umaxp V(FIRST).S4, V(source).S4, V(source).S4; fmov X(TEMPORARY), D(FIRST); cmp XSP(TEMPORARY), 0);
        if op == Vector::AllTrue { emit!(self.asm; cset W(target), eq) } else { emit!(self.asm; cset W(target), ne) }
    }

    /// Each negative lane keeps the bit that it stands for, and the lanes are added.
    pub(super) fn top_bits(&mut self, lane: Type, target: u8, source: u8) {
        let bits = 8 * lane.size();
        let weights = (0..128 / bits).fold(0, |weights, index| weights | 1 << (index % 8) << (index * bits));
        self.asm.float_immediate(V128, SECOND, weights);
        integers!(self.asm, lane; cmlt (FIRST, source; 0));
        bytes!(self.asm; and (FIRST, FIRST, SECOND));
        match lane {
            I8 => emit!(self.asm
                ; ext V(SECOND).B16, V(FIRST).B16, V(FIRST).B16, 8
                ; zip1 V(FIRST).B16, V(FIRST).B16, V(SECOND).B16
                ; addv H(FIRST), V(FIRST).H8
            ),
            I16 => emit!(self.asm; addv H(FIRST), V(FIRST).H8),
            _ => emit!(self.asm; addv S(FIRST), V(FIRST).S4),
        }
        emit!(self.asm; fmov W(target), S(FIRST));
    }
}
