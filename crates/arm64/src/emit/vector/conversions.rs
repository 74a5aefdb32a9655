//! From one type of lane to another.

use dynasmrt::DynasmApi;
use minijs_machine::Half::{self, High, Low};
use minijs_machine::Sign::{self, Signed, Unsigned};
use minijs_machine::Type::{self, F32, F64, I8, I16, I32, I64};
use minijs_machine::Widening;

use super::{Emitter, FIRST, SECOND};
use crate::asm::Mem;

impl Emitter<'_> {
    pub(in crate::emit) fn load_widened(&mut self, Widening { from, to, sign }: Widening, target: u8, source: Mem) {
        match to.size() / from.size() {
            2 => self.asm.load(F64, false, target, source),
            4 => self.asm.load(F32, false, target, source),
            _ => unreachable!("no front end widens lanes eightfold"),
        }
        self.extend(from, Low, sign, target, target);
        if to.size() == 4 * from.size() {
            self.extend(if from == I8 { I16 } else { I32 }, Low, sign, target, target);
        }
    }

    pub(super) fn extend(&mut self, lane: Type, half: Half, sign: Sign, target: u8, source: u8) {
        macro_rules! extend {
            ($wide:ident, $low:ident, $whole:ident) => {
                match (half, sign) {
                    (Low, Signed) => emit!(self.asm; sshll V(target).$wide, V(source).$low, 0),
                    (Low, Unsigned) => emit!(self.asm; ushll V(target).$wide, V(source).$low, 0),
                    (High, Signed) => emit!(self.asm; sshll2 V(target).$wide, V(source).$whole, 0),
                    (High, Unsigned) => emit!(self.asm; ushll2 V(target).$wide, V(source).$whole, 0),
                }
            };
        }
        match (lane, half) {
            (I8, _) => extend!(H8, B8, B16),
            (I16, _) => extend!(S4, H4, H8),
            (I32, _) => extend!(D2, S2, S4),
            (_, Low) => emit!(self.asm; fcvtl V(target).D2, V(source).S2),
            (_, High) => emit!(self.asm; fcvtl2 V(target).D2, V(source).S4),
        }
    }

    pub(super) fn int_to_double(&mut self, half: Half, sign: Sign, target: u8, source: u8) {
        self.extend(I32, half, sign, target, source);
        emit!(self.asm; scvtf V(target).D2, V(target).D2);
    }

    pub(super) fn multiply_wide(&mut self, half: Half, sign: Sign, target: u8, left: u8, right: u8) {
        match (half, sign) {
            (Low, Signed) => emit!(self.asm; smull V(target).D2, V(left).S2, V(right).S2),
            (Low, Unsigned) => emit!(self.asm; umull V(target).D2, V(left).S2, V(right).S2),
            (High, Signed) => emit!(self.asm; smull2 V(target).D2, V(left).S4, V(right).S4),
            (High, Unsigned) => emit!(self.asm; umull2 V(target).D2, V(left).S4, V(right).S4),
        }
    }

    pub(super) fn add_pairs(&mut self, lane: Type, sign: Sign, target: u8, source: u8) {
        match (lane, sign) {
            (I8, Signed) => emit!(self.asm; saddlp V(target).H8, V(source).B16),
            (I8, Unsigned) => emit!(self.asm; uaddlp V(target).H8, V(source).B16),
            (_, Signed) => emit!(self.asm; saddlp V(target).S4, V(source).H8),
            (_, Unsigned) => emit!(self.asm; uaddlp V(target).S4, V(source).H8),
        }
    }

    /// One instruction fills the low half and clears the high one, which another then fills.
    pub(super) fn narrow(&mut self, lane: Type, sign: Sign, target: u8, left: u8, right: Option<u8>) {
        let result = if right == Some(target) { FIRST } else { target };
        macro_rules! narrow {
            ($low:ident $high:ident: $half:ident, $whole:ident, $wide:ident) => {{
                emit!(self.asm; $low V(result).$half, V(left).$wide);
                if let Some(right) = right {
                    emit!(self.asm; $high V(result).$whole, V(right).$wide);
                }
            }};
        }
        match (lane, sign) {
            (I16, Signed) => narrow!(sqxtn sqxtn2: B8, B16, H8),
            (I16, Unsigned) => narrow!(sqxtun sqxtun2: B8, B16, H8),
            (I32, Signed) => narrow!(sqxtn sqxtn2: H4, H8, S4),
            (I32, Unsigned) => narrow!(sqxtun sqxtun2: H4, H8, S4),
            (I64, Signed) => narrow!(sqxtn sqxtn2: S2, S4, D2),
            (I64, Unsigned) => narrow!(uqxtn uqxtn2: S2, S4, D2),
            _ => narrow!(fcvtn fcvtn2: S2, S4, D2),
        }
        self.copy_vector(target, result);
    }

    /// The instructions saturate, and give 0 for a NaN.
    pub(super) fn float_to_int(&mut self, lane: Type, sign: Sign, target: u8, left: u8, right: Option<u8>) {
        let mut convert = |target: u8, source: u8| {
            match sign {
                Signed => floats!(self.asm, lane; fcvtzs (target, source)),
                Unsigned => floats!(self.asm, lane; fcvtzu (target, source)),
            }
            target
        };
        if lane == F32 {
            convert(target, left);
            return;
        }
        let (left, right) = (convert(FIRST, left), right.map(|right| convert(SECOND, right)));
        self.narrow(I64, sign, target, left, right);
    }
}
