//! Operations on vectors: those that are one instruction, and the way to the others.

mod arithmetic;
mod conversions;
mod lanes;

use minijs_machine::Sign::{Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::{Type, Vector, VectorOp, Widening};

use super::Emitter;
use crate::asm::packed::*;
use crate::asm::{Assembler, FLOAT_SCRATCH, Mem, Operand, Xmm, rounding_mode};
use crate::registers::VECTOR_TEMPORARIES;

/// An operation of several instructions may use these, and its result is in none of its operands' registers.
const FIRST: Xmm = FLOAT_SCRATCH;
const SECOND: Xmm = VECTOR_TEMPORARIES[0];
const THIRD: Xmm = VECTOR_TEMPORARIES[1];

/// The predicates of `cmpps` and `cmppd`.
const EQUAL: u8 = 0;
const LESS: u8 = 1;
const LESS_EQUAL: u8 = 2;
const UNORDERED: u8 = 3;

/// How one instruction takes an operation's operands.
enum Form {
    Unary(Packed),
    Binary(Packed),
    Swapped(Packed),
    Comparison(u8),
}

/// The entry for a lane, from those for `I8`, `I16`, `I32`, `I64` and as many floats as there are.
fn by_lane(lane: Type, instructions: &[Packed]) -> Packed {
    instructions[lane as usize]
}

fn by_precision(lane: Type, single: Packed, double: Packed) -> Packed {
    if lane == F32 { single } else { double }
}

fn form(op: Vector, lane: Type) -> Option<Form> {
    let each = |instructions: &[Packed]| Form::Binary(by_lane(lane, instructions));
    Some(match (op, lane) {
        (Vector::And, _) => Form::Binary(PAND),
        (Vector::Or, _) => Form::Binary(POR),
        (Vector::Xor, _) => Form::Binary(PXOR),
        (Vector::AndNot, _) => Form::Swapped(PANDN),
        (Vector::Add, _) => each(&[PADDB, PADDW, PADDD, PADDQ, ADDPS, ADDPD]),
        (Vector::Sub, _) => each(&[PSUBB, PSUBW, PSUBD, PSUBQ, SUBPS, SUBPD]),
        (Vector::Mul, I16) => Form::Binary(PMULLW),
        (Vector::Mul, I32) => Form::Binary(PMULLD),
        (Vector::Mul, F32 | F64) => Form::Binary(by_precision(lane, MULPS, MULPD)),
        (Vector::Div, _) => Form::Binary(by_precision(lane, DIVPS, DIVPD)),
        (Vector::Sqrt, _) => Form::Unary(by_precision(lane, SQRTPS, SQRTPD)),
        (Vector::PseudoMin, _) => Form::Swapped(by_precision(lane, MINPS, MINPD)),
        (Vector::PseudoMax, _) => Form::Swapped(by_precision(lane, MAXPS, MAXPD)),
        (Vector::Abs, I8 | I16 | I32) => Form::Unary(by_lane(lane, &[PABSB, PABSW, PABSD])),
        (Vector::Min(Signed), I8 | I16 | I32) => each(&[PMINSB, PMINSW, PMINSD]),
        (Vector::Min(Unsigned), I8 | I16 | I32) => each(&[PMINUB, PMINUW, PMINUD]),
        (Vector::Max(Signed), I8 | I16 | I32) => each(&[PMAXSB, PMAXSW, PMAXSD]),
        (Vector::Max(Unsigned), I8 | I16 | I32) => each(&[PMAXUB, PMAXUW, PMAXUD]),
        (Vector::AddSaturating(Signed), _) => each(&[PADDSB, PADDSW]),
        (Vector::AddSaturating(Unsigned), _) => each(&[PADDUSB, PADDUSW]),
        (Vector::SubSaturating(Signed), _) => each(&[PSUBSB, PSUBSW]),
        (Vector::SubSaturating(Unsigned), _) => each(&[PSUBUSB, PSUBUSW]),
        (Vector::Average, _) => each(&[PAVGB, PAVGW]),
        (Vector::Dot, _) => Form::Binary(PMADDWD),
        (Vector::IntToSingle(Signed), _) => Form::Unary(CVTDQ2PS),
        (Vector::Equal, F32 | F64) => Form::Comparison(EQUAL),
        (Vector::Less(_), F32 | F64) => Form::Comparison(LESS),
        (Vector::LessEqual(_), F32 | F64) => Form::Comparison(LESS_EQUAL),
        (Vector::Equal, _) => each(&[PCMPEQB, PCMPEQW, PCMPEQD, PCMPEQQ]),
        (Vector::Less(Signed), _) => Form::Swapped(by_lane(lane, &[PCMPGTB, PCMPGTW, PCMPGTD, PCMPGTQ])),
        _ => return None,
    })
}

/// Whether an operation needs no temporary, and may write its result over any operand.
pub fn is_one_instruction(&VectorOp { op, lane, .. }: &VectorOp) -> bool {
    match op {
        Vector::Not | Vector::Round(_) | Vector::Splat | Vector::Extend(..) | Vector::Replace(_) => true,
        Vector::ShiftLeft(Some(_)) | Vector::ShiftRight(Unsigned, Some(_)) => lane != I8,
        Vector::ShiftRight(Signed, Some(_)) => matches!(lane, I16 | I32),
        _ => op.gives_scalar() || form(op, lane).is_some(),
    }
}

/// Assembles operations on lanes of one type.
struct Lanes<'a> {
    asm: &'a mut Assembler,
    ty: Type,
    lane: Type,
}

impl Lanes<'_> {
    /// A constant with these bits in every lane of this type.
    fn repeated(&mut self, lane: Type, bits: u64) -> Operand {
        let one_in_each_lane = u128::MAX / ((1 << (8 * lane.size())) - 1);
        self.asm.vector_constant(one_in_each_lane * u128::from(bits))
    }

    fn with_constant(&mut self, op: Packed, target: Xmm, source: Xmm, lane: Type, bits: u64) {
        let constant = self.repeated(lane, bits);
        self.asm.packed(op, target, source, constant);
    }

    fn load_constant(&mut self, target: Xmm, lane: Type, bits: u64) {
        let constant = self.repeated(lane, bits);
        self.asm.packed_mov(target, constant);
    }

    fn top_bit(&self) -> u64 {
        1 << (8 * self.lane.size() - 1)
    }

    fn compare_floats(&mut self, predicate: u8, target: Xmm, left: Xmm, right: Xmm) {
        self.asm.packed(by_precision(self.lane, CMPPS, CMPPD), target, left, right);
        self.asm.immediate_byte(predicate);
    }

    fn pick_words(&mut self, target: Xmm, source: Xmm, order: u8) {
        self.asm.packed_unary(PSHUFD, target, source);
        self.asm.immediate_byte(order);
    }

    /// An operation whose operands are all vectors. Those that it does not have stand in any register.
    fn operation(&mut self, op: Vector, target: Xmm, [left, right, third]: [Xmm; 3]) {
        match form(op, self.lane) {
            Some(Form::Unary(instruction)) => return self.asm.packed_unary(instruction, target, left),
            Some(Form::Binary(instruction)) => return self.asm.packed(instruction, target, left, right),
            Some(Form::Swapped(instruction)) => return self.asm.packed(instruction, target, right, left),
            Some(Form::Comparison(predicate)) => return self.compare_floats(predicate, target, left, right),
            None => {}
        }
        match op {
            Vector::Not => self.with_constant(PXOR, target, left, I8, 0xFF),
            Vector::Round(rounding) => {
                self.asm.packed_unary(by_precision(self.lane, ROUNDPS, ROUNDPD), target, left);
                self.asm.immediate_byte(rounding_mode(rounding));
            }
            Vector::SelectBits => {
                self.asm.packed(PXOR, target, left, right);
                self.asm.packed(PAND, target, target, third);
                self.asm.packed(PXOR, target, target, right);
            }
            Vector::Shuffle(picks) => self.shuffle(picks, target, left, right),
            Vector::Swizzle => {
                // An index with its top bit set gives 0.
                self.with_constant(PADDUSB, FIRST, right, I8, 0x70);
                self.asm.packed(PSHUFB, target, left, FIRST);
            }
            Vector::Negate => self.negate(target, left),
            Vector::Abs => self.abs(target, left),
            Vector::Mul => self.multiply_quadwords(target, left, right),
            Vector::Min(_) => self.float_extreme(by_precision(self.lane, MINPS, MINPD), POR, target, left, right),
            Vector::Max(_) => self.float_extreme(by_precision(self.lane, MAXPS, MAXPD), PAND, target, left, right),
            Vector::MulFractions => self.multiply_fractions(target, left, right),
            Vector::CountOnes => self.count_ones(target, left),
            Vector::Less(sign) => {
                self.less_or_equal(sign, target, right, left);
                self.operation(Vector::Not, target, [target; 3]);
            }
            Vector::LessEqual(sign) => self.less_or_equal(sign, target, left, right),
            Vector::AddPairs(sign) => self.add_pairs(sign, target, left),
            Vector::MulWide(half, sign) => self.multiply_wide(half, sign, target, left, right),
            Vector::Extend(half, sign) => self.extend(half, sign, target, left),
            Vector::IntToSingle(_) => self.unsigned_to_single(target, left),
            Vector::IntToDouble(half, sign) => self.int_to_double(half, sign, target, left),
            Vector::FloatToInt(sign) => self.float_to_int(sign, target, left),
            _ => unreachable!("{op:?} does not take vectors of {}", self.lane),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn move_vector(&mut self, ty: Type, target: Operand, source: Operand) {
        self.asm.set_vector_type(ty);
        match (target, source) {
            (Operand::Xmm(target), _) => self.asm.packed_mov(target, source),
            (Operand::Mem(target), Operand::Xmm(source)) => self.asm.packed_store(target, source),
            _ => unreachable!("a vector moves to or from a register"),
        }
    }

    pub(super) fn vector_constant(&mut self, ty: Type, target: Xmm, [low, high]: [u64; 2]) {
        self.asm.set_vector_type(ty);
        match u128::from(high) << 64 | u128::from(low) {
            0 => self.asm.packed(PXOR, target, target, target),
            bits => {
                let constant = self.asm.vector_constant(bits);
                self.asm.packed_mov(target, constant);
            }
        }
    }

    pub(super) fn load_widened(&mut self, ty: Type, widening: Widening, target: Xmm, source: Mem) {
        self.asm.set_vector_type(ty);
        self.asm.packed_unary(conversions::widening_move(widening), target, source);
    }

    pub(super) fn vector(&mut self, &VectorOp { op, ty, lane, result, inputs }: &VectorOp) {
        let result = self.place(result);
        let [first, second, third] = inputs.map(|input| input.map(|input| self.place(input)));
        let xmm = |operand| match operand {
            Some(Operand::Xmm(register)) => register,
            _ => FLOAT_SCRATCH,
        };
        let (target, left) = (xmm(Some(result)), xmm(first));
        self.asm.set_vector_type(ty);
        let mut lanes = Lanes { asm: &mut self.asm, ty, lane };
        match (op, result, second.or(first)) {
            (Vector::Splat, _, Some(scalar)) => lanes.splat(target, scalar),
            (Vector::Extract(index), ..) => lanes.extract(result, left, index),
            (Vector::Replace(index), _, Some(scalar)) => lanes.replace(target, left, index, scalar),
            (_, Operand::Gpr(result), _) => lanes.summarize(op, result, left),
            (Vector::ShiftLeft(count), ..) => lanes.shift(None, target, left, count, second),
            (Vector::ShiftRight(sign, count), ..) => lanes.shift(Some(sign), target, left, count, second),
            (Vector::Narrow(sign), ..) if lane != F64 => lanes.narrow(sign, target, left, xmm(second)),
            (Vector::Narrow(_), ..) => lanes.narrow_doubles(CVTPD2PS, target, left, second),
            (Vector::Truncate, ..) => lanes.narrow_doubles(CVTTPD2DQ, target, left, second),
            _ => lanes.operation(op, target, [left, xmm(second), xmm(third)]),
        }
    }
}

const _: () = assert!(I8 as u8 == 0 && I64 as u8 == 3 && F64 as u8 == 5, "`by_lane` relies on the order of the types");
