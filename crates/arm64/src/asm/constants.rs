//! Constants, in as few instructions as they can be had.

use dynasmrt::aarch64::{encode_logical_immediate_32bit, encode_logical_immediate_64bit};
use dynasmrt::{DynasmApi, DynasmLabelApi};
use minijs_machine::Type;

use super::Assembler;
use crate::registers::{PINNED, STACK, TEMPORARY};

/// The twelve bits that an addition can take for this value, and whether they are shifted left by twelve.
pub fn arithmetic_immediate(value: u64) -> Option<(u32, bool)> {
    match value {
        0..0x1000 => Some((value as u32, false)),
        _ => (value & !0xFF_F000 == 0).then_some(((value >> 12) as u32, true)),
    }
}

pub fn is_logical_immediate(is_wide: bool, bits: i64) -> bool {
    if is_wide {
        encode_logical_immediate_64bit(bits as u64).is_some()
    } else {
        encode_logical_immediate_32bit(bits as u32).is_some()
    }
}

impl Assembler {
    /// Leaves the flags alone.
    pub fn mov_immediate(&mut self, is_wide: bool, target: u8, bits: i64) {
        let bits = if is_wide { bits as u64 } else { (bits as u32).into() };
        let is_wide = bits > u32::MAX.into();
        let pieces =
            || (0..if is_wide { 64 } else { 32 }).step_by(16).map(|shift| (shift, (bits >> shift) as u32 & 0xFFFF));
        let count = |filler| pieces().filter(|&(_, piece)| piece != filler).count();
        let filler = if count(0xFFFF) < count(0) { 0xFFFF } else { 0 };
        let near_pinned =
            self.pinned.map(|[pinned, _]| bits.wrapping_sub(pinned as u64)).filter(|&offset| offset < 0x1000);
        match count(filler) {
            0 | 1 => {}
            _ if let Some(offset) = near_pinned => return self.add_immediate(true, target, PINNED[0], offset as i64),
            _ if is_logical_immediate(is_wide, bits as i64) && is_wide => {
                return emit!(self; orr XSP(target), xzr, bits);
            }
            _ if is_logical_immediate(is_wide, bits as i64) => return emit!(self; orr WSP(target), wzr, bits as u32),
            3.. if !self.is_large => {
                let word = self.pool_word(bits);
                return emit!(self; ldr X(target), =>word);
            }
            _ => {}
        }
        let (first, piece) = pieces().find(|&(_, piece)| piece != filler).unwrap_or((0, filler));
        match filler {
            0 => sized!(self, is_wide; movz target; piece, lsl first),
            _ => sized!(self, is_wide; movn target; piece ^ 0xFFFF, lsl first),
        }
        for (shift, piece) in pieces().filter(|&(shift, piece)| shift != first && piece != filler) {
            sized!(self, is_wide; movk target; piece, lsl shift);
        }
    }

    fn pool_word(&mut self, bits: u64) -> super::Label {
        *self.words.entry(bits).or_insert_with(|| self.ops.new_dynamic_label())
    }

    /// Either register may be the stack pointer. If the addend is large, the source is not the temporary.
    pub fn add_immediate(&mut self, is_wide: bool, target: u8, source: u8, addend: i64) {
        let Some((value, is_shifted)) = arithmetic_immediate(addend.unsigned_abs()) else {
            self.mov_immediate(is_wide, TEMPORARY, addend);
            return self.add_scaled(is_wide, target, source, TEMPORARY, 0);
        };
        let shift = if is_shifted { 12 } else { 0 };
        match (is_wide, addend < 0) {
            (true, false) => emit!(self; add XSP(target), XSP(source), value, lsl shift),
            (true, true) => emit!(self; sub XSP(target), XSP(source), value, lsl shift),
            (false, false) => emit!(self; add WSP(target), WSP(source), value, lsl shift),
            (false, true) => emit!(self; sub WSP(target), WSP(source), value, lsl shift),
        }
    }

    /// `base + (index << shift)`. The target and the base may be the stack pointer.
    pub fn add_scaled(&mut self, is_wide: bool, target: u8, base: u8, index: u8, shift: u8) {
        if base == STACK || target == STACK {
            emit!(self; add XSP(target), XSP(base), X(index), uxtx shift.into());
        } else {
            sized!(self, is_wide; add target, base, index; lsl shift.into());
        }
    }

    /// It may use the temporary.
    pub fn float_immediate(&mut self, ty: Type, target: u8, bits: u128) {
        let bits = if ty == Type::F32 { (bits as u32).into() } else { bits };
        match u64::try_from(bits) {
            Ok(0) => emit!(self; movi V(target).B16, 0),
            Ok(word) if !self.is_large => {
                let word = self.pool_word(word);
                emit!(self; ldr D(target), =>word);
            }
            Err(_) if !self.is_large => {
                let vector = *self.vectors.entry(bits).or_insert_with(|| self.ops.new_dynamic_label());
                emit!(self; ldr Q(target), =>vector);
            }
            low_half => {
                self.mov_immediate(true, TEMPORARY, bits as i64);
                emit!(self; fmov D(target), X(TEMPORARY));
                if low_half.is_err() {
                    self.mov_immediate(true, TEMPORARY, (bits >> 64) as i64);
                    emit!(self; ins V(target).D[1], X(TEMPORARY));
                }
            }
        }
    }
}
