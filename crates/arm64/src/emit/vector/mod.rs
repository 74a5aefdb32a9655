//! Operations on vectors, in NEON. Most are one instruction. The others work in the temporaries, and write their
//! results last.

/// An instruction whose registers all have the arrangement for a lane, of those that are listed.
macro_rules! each {
    ($asm:expr, $lane:expr, [$($types:pat => $arrangement:ident),+]; $name:ident $registers:tt) => {
        match $lane {
            $($types => each!(@one $asm, $arrangement; $name $registers),)+
            _ => unreachable!("{} takes no lanes of {}", stringify!($name), $lane),
        }
    };
    (@one $asm:expr, $arrangement:ident; $name:ident ($($register:expr),+ $(; $($rest:tt)+)?)) => {
        emit!($asm; $name $(V($register).$arrangement),+ $(, $($rest)+)?)
    };
}

macro_rules! integers {
    ($asm:expr, $lane:expr; $($instruction:tt)+) => { each!($asm, $lane, [I8 => B16, I16 => H8, I32 => S4, I64 => D2]; $($instruction)+) };
}

macro_rules! short_integers {
    ($asm:expr, $lane:expr; $($instruction:tt)+) => { each!($asm, $lane, [I8 => B16, I16 => H8, I32 => S4]; $($instruction)+) };
}

macro_rules! floats {
    ($asm:expr, $lane:expr; $($instruction:tt)+) => { each!($asm, $lane, [F32 => S4, F64 => D2]; $($instruction)+) };
}

macro_rules! bytes {
    ($asm:expr; $($instruction:tt)+) => { each!(@one $asm, B16; $($instruction)+) };
}

mod conversions;
mod lanes;

use dynasmrt::DynasmApi;
use minijs_machine::Sign::{Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::{Rounding, Sign, Type, Vector, VectorOp};

use super::Emitter;
use crate::registers::{FLOAT_SPARE, FLOAT_TEMPORARY, TEMPORARY};

const FIRST: u8 = FLOAT_TEMPORARY;
const SECOND: u8 = FLOAT_SPARE;

impl Emitter<'_> {
    pub(super) fn vector(&mut self, &VectorOp { op, lane, result, inputs, .. }: &VectorOp) {
        let target = self.number(result);
        let [left, second, third] = inputs.map(|input| input.map(|input| self.number(input)));
        let left = left.expect("every operation has an operand");
        let right = second.unwrap_or(left);
        let asm = &mut self.asm;
        match op {
            Vector::Not => bytes!(asm; not (target, left)),
            Vector::And => bytes!(asm; and (target, left, right)),
            Vector::AndNot => bytes!(asm; bic (target, left, right)),
            Vector::Or => bytes!(asm; orr (target, left, right)),
            Vector::Xor => bytes!(asm; eor (target, left, right)),
            Vector::SelectBits => self.select_bits(target, third.unwrap_or(left), left, right),
            Vector::Splat => self.splat(lane, target, left),
            Vector::Extract(index) => self.extract(lane, target, left, index.into()),
            Vector::Replace(index) => self.replace(lane, target, left, index.into(), right),
            Vector::Shuffle(picks) => self.shuffle(picks, target, left, right),
            Vector::Swizzle => emit!(asm; tbl V(target).B16, {V(left).B16 * 1}, V(right).B16),
            Vector::AnyTrue | Vector::AllTrue => self.test_lanes(op, lane, target, left),
            Vector::TopBits => self.top_bits(lane, target, left),
            Vector::Extend(half, sign) => self.extend(lane, half, sign, target, left),
            Vector::IntToDouble(half, sign) => self.int_to_double(half, sign, target, left),
            Vector::MulWide(half, sign) => self.multiply_wide(half, sign, target, left, right),
            Vector::Narrow(sign) => self.narrow(lane, sign, target, left, second),
            Vector::FloatToInt(sign) => self.float_to_int(lane, sign, target, left, None),
            Vector::Truncate => self.float_to_int(lane, Signed, target, left, second),
            Vector::AddPairs(sign) => self.add_pairs(lane, sign, target, left),
            Vector::ShiftLeft(count) => self.shift(lane, None, target, left, count.ok_or(right)),
            Vector::ShiftRight(sign, count) => self.shift(lane, Some(sign), target, left, count.ok_or(right)),
            _ if lane.is_float() => self.float_lanes(op, lane, target, left, right),
            _ => self.integer_lanes(op, lane, target, left, right),
        }
    }

    /// There is an instruction for each operand that the result may overwrite.
    fn select_bits(&mut self, target: u8, mask: u8, if_set: u8, if_clear: u8) {
        let asm = &mut self.asm;
        if target == if_clear {
            bytes!(asm; bit (target, if_set, mask));
        } else if target == if_set {
            bytes!(asm; bif (target, if_clear, mask));
        } else {
            self.copy_vector(target, mask);
            bytes!(self.asm; bsl (target, if_set, if_clear));
        }
    }

    fn copy_vector(&mut self, target: u8, source: u8) {
        if target != source {
            bytes!(self.asm; mov (target, source));
        }
    }

    fn float_lanes(&mut self, op: Vector, lane: Type, target: u8, left: u8, right: u8) {
        let asm = &mut self.asm;
        match op {
            Vector::Add => floats!(asm, lane; fadd (target, left, right)),
            Vector::Sub => floats!(asm, lane; fsub (target, left, right)),
            Vector::Mul => floats!(asm, lane; fmul (target, left, right)),
            Vector::Div => floats!(asm, lane; fdiv (target, left, right)),
            Vector::Min(_) => floats!(asm, lane; fmin (target, left, right)),
            Vector::Max(_) => floats!(asm, lane; fmax (target, left, right)),
            Vector::Negate => floats!(asm, lane; fneg (target, left)),
            Vector::Abs => floats!(asm, lane; fabs (target, left)),
            Vector::Sqrt => floats!(asm, lane; fsqrt (target, left)),
            Vector::Round(Rounding::Down) => floats!(asm, lane; frintm (target, left)),
            Vector::Round(Rounding::Up) => floats!(asm, lane; frintp (target, left)),
            Vector::Round(Rounding::TowardZero) => floats!(asm, lane; frintz (target, left)),
            Vector::Round(Rounding::TiesToEven) => floats!(asm, lane; frintn (target, left)),
            Vector::Equal => floats!(asm, lane; fcmeq (target, left, right)),
            Vector::Less(_) => floats!(asm, lane; fcmgt (target, right, left)),
            Vector::LessEqual(_) => floats!(asm, lane; fcmge (target, right, left)),
            Vector::PseudoMin | Vector::PseudoMax => {
                let (greater, lesser) = if op == Vector::PseudoMin { (left, right) } else { (right, left) };
                floats!(asm, lane; fcmgt (FIRST, greater, lesser));
                self.select_bits(target, FIRST, right, left);
            }
            _ => unreachable!("{op:?} takes no floats"),
        }
    }

    fn integer_lanes(&mut self, op: Vector, lane: Type, target: u8, left: u8, right: u8) {
        let asm = &mut self.asm;
        match op {
            Vector::Add => integers!(asm, lane; add (target, left, right)),
            Vector::Sub => integers!(asm, lane; sub (target, left, right)),
            Vector::Negate => integers!(asm, lane; neg (target, left)),
            Vector::Abs => integers!(asm, lane; abs (target, left)),
            // Long multiplication, with digits of 32 bits.
            Vector::Mul if lane == I64 => emit!(asm
                ; rev64 V(FIRST).S4, V(right).S4
                ; mul V(FIRST).S4, V(FIRST).S4, V(left).S4
                ; uaddlp V(FIRST).D2, V(FIRST).S4
                ; shl V(FIRST).D2, V(FIRST).D2, 32
                ; xtn V(SECOND).S2, V(left).D2
                ; xtn V(target).S2, V(right).D2
                ; umlal V(FIRST).D2, V(SECOND).S2, V(target).S2
                ; mov V(target).B16, V(FIRST).B16
            ),
            Vector::Mul => short_integers!(asm, lane; mul (target, left, right)),
            Vector::Min(Signed) => short_integers!(asm, lane; smin (target, left, right)),
            Vector::Min(Unsigned) => short_integers!(asm, lane; umin (target, left, right)),
            Vector::Max(Signed) => short_integers!(asm, lane; smax (target, left, right)),
            Vector::Max(Unsigned) => short_integers!(asm, lane; umax (target, left, right)),
            Vector::AddSaturating(Signed) => short_integers!(asm, lane; sqadd (target, left, right)),
            Vector::AddSaturating(Unsigned) => short_integers!(asm, lane; uqadd (target, left, right)),
            Vector::SubSaturating(Signed) => short_integers!(asm, lane; sqsub (target, left, right)),
            Vector::SubSaturating(Unsigned) => short_integers!(asm, lane; uqsub (target, left, right)),
            Vector::Average => short_integers!(asm, lane; urhadd (target, left, right)),
            Vector::MulFractions => emit!(asm; sqrdmulh V(target).H8, V(left).H8, V(right).H8),
            Vector::CountOnes => bytes!(asm; cnt (target, left)),
            Vector::Equal => integers!(asm, lane; cmeq (target, left, right)),
            Vector::Less(Signed) => integers!(asm, lane; cmgt (target, right, left)),
            Vector::Less(Unsigned) => integers!(asm, lane; cmhi (target, right, left)),
            Vector::LessEqual(Signed) => integers!(asm, lane; cmge (target, right, left)),
            Vector::LessEqual(Unsigned) => integers!(asm, lane; cmhs (target, right, left)),
            Vector::Dot => emit!(asm
                ; smull V(FIRST).S4, V(left).H4, V(right).H4
                ; smull2 V(SECOND).S4, V(left).H8, V(right).H8
                ; addp V(target).S4, V(FIRST).S4, V(SECOND).S4
            ),
            Vector::IntToSingle(Signed) => emit!(asm; scvtf V(target).S4, V(left).S4),
            Vector::IntToSingle(Unsigned) => emit!(asm; ucvtf V(target).S4, V(left).S4),
            _ => unreachable!("{op:?} takes no integers"),
        }
    }

    /// To the right with this sign, or else to the left. The count is a constant, or else in a general register.
    fn shift(&mut self, lane: Type, right: Option<Sign>, target: u8, source: u8, count: Result<u8, u8>) {
        let asm = &mut self.asm;
        match (count.map(u32::from), right) {
            (Ok(0), _) => self.copy_vector(target, source),
            (Ok(count), None) => integers!(asm, lane; shl (target, source; count)),
            (Ok(count), Some(Signed)) => integers!(asm, lane; sshr (target, source; count)),
            (Ok(count), Some(Unsigned)) => integers!(asm, lane; ushr (target, source; count)),
            // These take a count from the low byte of each lane, and shift to the right by a negative one.
            (Err(mut count), _) => {
                if right.is_some() {
                    emit!(asm; neg W(TEMPORARY), W(count));
                    count = TEMPORARY;
                }
                emit!(asm; dup V(FIRST).B16, W(count));
                match right {
                    Some(Signed) => integers!(asm, lane; sshl (target, source, FIRST)),
                    _ => integers!(asm, lane; ushl (target, source, FIRST)),
                }
            }
        }
    }
}
