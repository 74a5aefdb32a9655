//! Operators on `v128`. The relaxed ones behave as their strict relatives do, on every processor.

use minijs_machine::Half::{self, High, Low};
use minijs_machine::Rounding::{Down, TiesToEven, TowardZero, Up};
use minijs_machine::Sign::{self, Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64, V128};
use minijs_machine::Vector::{self, *};
use minijs_machine::{Binary, Op, Operand, Register, Type, Widening};
use wasmparser::{MemArg, Operator};

use super::{Translator, Unhandled};

/// How an operator is made of one operation of the machine IR.
enum Form {
    /// With this many operands.
    Plain(usize),
    Swapped,
    Negated,
}

/// Each row has an operation, how it is used, and its operators with the lanes of their operands.
macro_rules! operations {
    ($operator:expr; $($op:expr, $form:expr => $($($name:ident)|+ $lane:ident),+;)*) => {
        match $operator {
            $($($(Operator::$name)|+ => Some(($op, $form, $lane)),)+)*
            _ => None,
        }
    };
}

fn one_operation(operator: &Operator) -> Option<(Vector, Form, Type)> {
    use Form::{Negated, Plain, Swapped};
    operations! { operator;
        Splat, Plain(1) => I8x16Splat I8, I16x8Splat I16, I32x4Splat I32, I64x2Splat I64, F32x4Splat F32, F64x2Splat F64;
        Swizzle, Plain(2) => I8x16Swizzle | I8x16RelaxedSwizzle I8;
        Not, Plain(1) => V128Not I8;
        And, Plain(2) => V128And I8;
        AndNot, Plain(2) => V128AndNot I8;
        Or, Plain(2) => V128Or I8;
        Xor, Plain(2) => V128Xor I8;
        SelectBits, Plain(3) => V128Bitselect | I8x16RelaxedLaneselect | I16x8RelaxedLaneselect I8,
            I32x4RelaxedLaneselect | I64x2RelaxedLaneselect I8;
        AnyTrue, Plain(1) => V128AnyTrue I8;
        AllTrue, Plain(1) => I8x16AllTrue I8, I16x8AllTrue I16, I32x4AllTrue I32, I64x2AllTrue I64;
        TopBits, Plain(1) => I8x16Bitmask I8, I16x8Bitmask I16, I32x4Bitmask I32, I64x2Bitmask I64;

        Equal, Plain(2) => I8x16Eq I8, I16x8Eq I16, I32x4Eq I32, I64x2Eq I64, F32x4Eq F32, F64x2Eq F64;
        Equal, Negated => I8x16Ne I8, I16x8Ne I16, I32x4Ne I32, I64x2Ne I64, F32x4Ne F32, F64x2Ne F64;
        Less(Signed), Plain(2) => I8x16LtS I8, I16x8LtS I16, I32x4LtS I32, I64x2LtS I64, F32x4Lt F32, F64x2Lt F64;
        Less(Signed), Swapped => I8x16GtS I8, I16x8GtS I16, I32x4GtS I32, I64x2GtS I64, F32x4Gt F32, F64x2Gt F64;
        LessEqual(Signed), Plain(2) => I8x16LeS I8, I16x8LeS I16, I32x4LeS I32, I64x2LeS I64, F32x4Le F32, F64x2Le F64;
        LessEqual(Signed), Swapped => I8x16GeS I8, I16x8GeS I16, I32x4GeS I32, I64x2GeS I64, F32x4Ge F32, F64x2Ge F64;
        Less(Unsigned), Plain(2) => I8x16LtU I8, I16x8LtU I16, I32x4LtU I32;
        Less(Unsigned), Swapped => I8x16GtU I8, I16x8GtU I16, I32x4GtU I32;
        LessEqual(Unsigned), Plain(2) => I8x16LeU I8, I16x8LeU I16, I32x4LeU I32;
        LessEqual(Unsigned), Swapped => I8x16GeU I8, I16x8GeU I16, I32x4GeU I32;

        Add, Plain(2) => I8x16Add I8, I16x8Add I16, I32x4Add I32, I64x2Add I64, F32x4Add F32, F64x2Add F64;
        Sub, Plain(2) => I8x16Sub I8, I16x8Sub I16, I32x4Sub I32, I64x2Sub I64, F32x4Sub F32, F64x2Sub F64;
        Mul, Plain(2) => I16x8Mul I16, I32x4Mul I32, I64x2Mul I64, F32x4Mul F32, F64x2Mul F64;
        Div, Plain(2) => F32x4Div F32, F64x2Div F64;
        Negate, Plain(1) => I8x16Neg I8, I16x8Neg I16, I32x4Neg I32, I64x2Neg I64, F32x4Neg F32, F64x2Neg F64;
        Abs, Plain(1) => I8x16Abs I8, I16x8Abs I16, I32x4Abs I32, I64x2Abs I64, F32x4Abs F32, F64x2Abs F64;
        Sqrt, Plain(1) => F32x4Sqrt F32, F64x2Sqrt F64;
        Round(Up), Plain(1) => F32x4Ceil F32, F64x2Ceil F64;
        Round(Down), Plain(1) => F32x4Floor F32, F64x2Floor F64;
        Round(TowardZero), Plain(1) => F32x4Trunc F32, F64x2Trunc F64;
        Round(TiesToEven), Plain(1) => F32x4Nearest F32, F64x2Nearest F64;
        Min(Signed), Plain(2) => I8x16MinS I8, I16x8MinS I16, I32x4MinS I32,
            F32x4Min | F32x4RelaxedMin F32, F64x2Min | F64x2RelaxedMin F64;
        Max(Signed), Plain(2) => I8x16MaxS I8, I16x8MaxS I16, I32x4MaxS I32,
            F32x4Max | F32x4RelaxedMax F32, F64x2Max | F64x2RelaxedMax F64;
        Min(Unsigned), Plain(2) => I8x16MinU I8, I16x8MinU I16, I32x4MinU I32;
        Max(Unsigned), Plain(2) => I8x16MaxU I8, I16x8MaxU I16, I32x4MaxU I32;
        PseudoMin, Plain(2) => F32x4PMin F32, F64x2PMin F64;
        PseudoMax, Plain(2) => F32x4PMax F32, F64x2PMax F64;
        AddSaturating(Signed), Plain(2) => I8x16AddSatS I8, I16x8AddSatS I16;
        AddSaturating(Unsigned), Plain(2) => I8x16AddSatU I8, I16x8AddSatU I16;
        SubSaturating(Signed), Plain(2) => I8x16SubSatS I8, I16x8SubSatS I16;
        SubSaturating(Unsigned), Plain(2) => I8x16SubSatU I8, I16x8SubSatU I16;
        Average, Plain(2) => I8x16AvgrU I8, I16x8AvgrU I16;
        MulFractions, Plain(2) => I16x8Q15MulrSatS | I16x8RelaxedQ15mulrS I16;
        CountOnes, Plain(1) => I8x16Popcnt I8;
        Dot, Plain(2) => I32x4DotI16x8S I16;
        AddPairs(Signed), Plain(1) => I16x8ExtAddPairwiseI8x16S I8, I32x4ExtAddPairwiseI16x8S I16;
        AddPairs(Unsigned), Plain(1) => I16x8ExtAddPairwiseI8x16U I8, I32x4ExtAddPairwiseI16x8U I16;
        MulWide(Low, Signed), Plain(2) => I64x2ExtMulLowI32x4S I32;
        MulWide(High, Signed), Plain(2) => I64x2ExtMulHighI32x4S I32;
        MulWide(Low, Unsigned), Plain(2) => I64x2ExtMulLowI32x4U I32;
        MulWide(High, Unsigned), Plain(2) => I64x2ExtMulHighI32x4U I32;

        Extend(Low, Signed), Plain(1) => I16x8ExtendLowI8x16S I8, I32x4ExtendLowI16x8S I16, I64x2ExtendLowI32x4S I32,
            F64x2PromoteLowF32x4 F32;
        Extend(High, Signed), Plain(1) => I16x8ExtendHighI8x16S I8, I32x4ExtendHighI16x8S I16, I64x2ExtendHighI32x4S I32;
        Extend(Low, Unsigned), Plain(1) => I16x8ExtendLowI8x16U I8, I32x4ExtendLowI16x8U I16, I64x2ExtendLowI32x4U I32;
        Extend(High, Unsigned), Plain(1) => I16x8ExtendHighI8x16U I8, I32x4ExtendHighI16x8U I16, I64x2ExtendHighI32x4U I32;
        Narrow(Signed), Plain(2) => I8x16NarrowI16x8S I16, I16x8NarrowI32x4S I32;
        Narrow(Unsigned), Plain(2) => I8x16NarrowI16x8U I16, I16x8NarrowI32x4U I32;
        Narrow(Signed), Plain(1) => F32x4DemoteF64x2Zero F64;
        IntToSingle(Signed), Plain(1) => F32x4ConvertI32x4S I32;
        IntToSingle(Unsigned), Plain(1) => F32x4ConvertI32x4U I32;
        IntToDouble(Low, Signed), Plain(1) => F64x2ConvertLowI32x4S I32;
        IntToDouble(Low, Unsigned), Plain(1) => F64x2ConvertLowI32x4U I32;
        FloatToInt(Signed), Plain(1) => I32x4TruncSatF32x4S | I32x4RelaxedTruncF32x4S F32,
            I32x4TruncSatF64x2SZero | I32x4RelaxedTruncF64x2SZero F64;
        FloatToInt(Unsigned), Plain(1) => I32x4TruncSatF32x4U | I32x4RelaxedTruncF32x4U F32,
            I32x4TruncSatF64x2UZero | I32x4RelaxedTruncF64x2UZero F64;
    }
}

/// The type of the scalar that stands for a lane.
fn scalar(lane: Type) -> Type {
    if lane.size() < 4 { I32 } else { lane }
}

fn twice(lane: Type) -> Type {
    [I16, I32, I64][usize::from(lane.size_log2())]
}

impl Translator<'_> {
    fn vector(&mut self, op: Vector, lane: Type, operands: &[Register]) -> Register {
        self.draft.ir.vector(op, V128, lane, operands)
    }

    /// The deepest comes first.
    fn pop_registers<const COUNT: usize>(&mut self) -> [Register; COUNT] {
        let mut registers = [(); COUNT].map(|()| self.pop_register());
        registers.reverse();
        registers
    }

    fn push_vector(&mut self, op: Vector, lane: Type, operands: &[Register]) {
        let result = self.vector(op, lane, operands);
        let ty = match op {
            Extract(_) => scalar(lane),
            _ if op.gives_scalar() => I32,
            _ => V128,
        };
        self.push(ty, result);
    }

    fn apply(&mut self, op: Vector, form: Form, lane: Type) {
        let count = if let Form::Plain(count) = form { count } else { 2 };
        let mut operands: smallvec::SmallVec<[Register; 3]> = (0..count).map(|_| self.pop_register()).collect();
        if !matches!(form, Form::Swapped) {
            operands.reverse();
        }
        self.push_vector(op, lane, &operands);
        if matches!(form, Form::Negated) {
            self.apply(Not, Form::Plain(1), lane);
        }
    }

    /// To the right with this sign, or else to the left.
    fn shift(&mut self, right: Option<Sign>, lane: Type) {
        let op = |count| right.map_or(ShiftLeft(count), |sign| ShiftRight(sign, count));
        let mask = 8 * lane.size() as u8 - 1;
        let count = self.pop();
        let value = self.pop_register();
        if let Operand::Constant(count) = count {
            return self.push_vector(op(Some(count as u8 & mask)), lane, &[value]);
        }
        let count = self.draft.binary(Binary::And, I32, count, i32::from(mask));
        self.push_vector(op(None), lane, &[value, count]);
    }

    fn wide_products(&mut self, half: Half, sign: Sign, lane: Type, operands: [Register; 2]) -> Register {
        let operands = operands.map(|operand| self.vector(Extend(half, sign), lane, &[operand]));
        self.vector(Mul, twice(lane), &operands)
    }

    fn multiply_wide(&mut self, half: Half, sign: Sign, lane: Type) {
        let operands = self.pop_registers();
        let products = self.wide_products(half, sign, lane, operands);
        self.push(V128, products);
    }

    fn multiply_and(&mut self, op: Vector, lane: Type) {
        let [left, right, addend] = self.pop_registers();
        let product = self.vector(Mul, lane, &[left, right]);
        self.push_vector(op, lane, &[addend, product]);
    }

    /// Multiplies bytes with a sign, and adds neighbouring products with saturation.
    fn dot_of_bytes(&mut self, operands: [Register; 2]) -> Register {
        let sums = [Low, High].map(|half| {
            let operands = operands.map(|operand| self.vector(Extend(half, Signed), I8, &[operand]));
            self.vector(Dot, I16, &operands)
        });
        self.vector(Narrow(Signed), I32, &sums)
    }

    fn load_widened(&mut self, argument: MemArg, from: Type, sign: Sign) {
        let address = self.pop_address(argument, 8, false);
        let result = self.draft.ir.register(V128);
        self.draft.ir.push(Op::LoadWidened {
            ty: V128,
            widening: Widening { from, to: twice(from), sign },
            result,
            address,
        });
        self.push(V128, result);
    }

    fn load_splat(&mut self, argument: MemArg, lane: Type) {
        self.load(argument, lane, scalar(lane));
        self.apply(Splat, Form::Plain(1), lane);
    }

    fn load_into(&mut self, vector: Register, argument: MemArg, lane: Type, index: u8) {
        self.load(argument, lane, scalar(lane));
        let value = self.pop_register();
        self.push_vector(Replace(index), lane, &[vector, value]);
    }

    fn load_lane(&mut self, argument: MemArg, lane: Type, index: u8) {
        let vector = self.pop_register();
        self.load_into(vector, argument, lane, index);
    }

    fn load_alone(&mut self, argument: MemArg, lane: Type) {
        let zeros = self.draft.ir.vector_constant(V128, 0);
        self.load_into(zeros, argument, lane, 0);
    }

    fn extract(&mut self, lane: Type, index: u8) {
        self.apply(Extract(index), Form::Plain(1), lane);
    }

    fn extract_signed(&mut self, lane: Type, index: u8) {
        self.extract(lane, index);
        self.extend_sign(lane, I32);
    }

    fn store_lane(&mut self, argument: MemArg, lane: Type, index: u8) {
        self.extract(lane, index);
        self.store(argument, lane);
    }

    fn replace(&mut self, lane: Type, index: u8) {
        self.apply(Replace(index), Form::Plain(2), lane);
    }

    pub(super) fn simd_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        if let Some((op, form, lane)) = one_operation(&operator) {
            self.apply(op, form, lane);
            return None;
        }
        match operator {
            V128Const { value } => {
                let constant = self.draft.ir.vector_constant(V128, value.into());
                self.push(V128, constant);
            }
            I8x16Shuffle { lanes } => self.apply(Shuffle(lanes), Form::Plain(2), I8),
            V128Load { memarg } => self.load(memarg, V128, V128),
            V128Store { memarg } => self.store(memarg, V128),
            V128Load8x8S { memarg } => self.load_widened(memarg, I8, Signed),
            V128Load8x8U { memarg } => self.load_widened(memarg, I8, Unsigned),
            V128Load16x4S { memarg } => self.load_widened(memarg, I16, Signed),
            V128Load16x4U { memarg } => self.load_widened(memarg, I16, Unsigned),
            V128Load32x2S { memarg } => self.load_widened(memarg, I32, Signed),
            V128Load32x2U { memarg } => self.load_widened(memarg, I32, Unsigned),
            V128Load8Splat { memarg } => self.load_splat(memarg, I8),
            V128Load16Splat { memarg } => self.load_splat(memarg, I16),
            V128Load32Splat { memarg } => self.load_splat(memarg, F32),
            V128Load64Splat { memarg } => self.load_splat(memarg, F64),
            V128Load32Zero { memarg } => self.load_alone(memarg, I32),
            V128Load64Zero { memarg } => self.load_alone(memarg, I64),
            V128Load8Lane { memarg, lane } => self.load_lane(memarg, I8, lane),
            V128Load16Lane { memarg, lane } => self.load_lane(memarg, I16, lane),
            V128Load32Lane { memarg, lane } => self.load_lane(memarg, I32, lane),
            V128Load64Lane { memarg, lane } => self.load_lane(memarg, I64, lane),
            V128Store8Lane { memarg, lane } => self.store_lane(memarg, I8, lane),
            V128Store16Lane { memarg, lane } => self.store_lane(memarg, I16, lane),
            V128Store32Lane { memarg, lane } => self.store_lane(memarg, I32, lane),
            V128Store64Lane { memarg, lane } => self.store_lane(memarg, I64, lane),
            I8x16ExtractLaneS { lane } => self.extract_signed(I8, lane),
            I8x16ExtractLaneU { lane } => self.extract(I8, lane),
            I16x8ExtractLaneS { lane } => self.extract_signed(I16, lane),
            I16x8ExtractLaneU { lane } => self.extract(I16, lane),
            I32x4ExtractLane { lane } => self.extract(I32, lane),
            I64x2ExtractLane { lane } => self.extract(I64, lane),
            F32x4ExtractLane { lane } => self.extract(F32, lane),
            F64x2ExtractLane { lane } => self.extract(F64, lane),
            I8x16ReplaceLane { lane } => self.replace(I8, lane),
            I16x8ReplaceLane { lane } => self.replace(I16, lane),
            I32x4ReplaceLane { lane } => self.replace(I32, lane),
            I64x2ReplaceLane { lane } => self.replace(I64, lane),
            F32x4ReplaceLane { lane } => self.replace(F32, lane),
            F64x2ReplaceLane { lane } => self.replace(F64, lane),
            I8x16Shl => self.shift(None, I8),
            I16x8Shl => self.shift(None, I16),
            I32x4Shl => self.shift(None, I32),
            I64x2Shl => self.shift(None, I64),
            I8x16ShrS => self.shift(Some(Signed), I8),
            I16x8ShrS => self.shift(Some(Signed), I16),
            I32x4ShrS => self.shift(Some(Signed), I32),
            I64x2ShrS => self.shift(Some(Signed), I64),
            I8x16ShrU => self.shift(Some(Unsigned), I8),
            I16x8ShrU => self.shift(Some(Unsigned), I16),
            I32x4ShrU => self.shift(Some(Unsigned), I32),
            I64x2ShrU => self.shift(Some(Unsigned), I64),
            I16x8ExtMulLowI8x16S => self.multiply_wide(Low, Signed, I8),
            I16x8ExtMulLowI8x16U => self.multiply_wide(Low, Unsigned, I8),
            I16x8ExtMulHighI8x16S => self.multiply_wide(High, Signed, I8),
            I16x8ExtMulHighI8x16U => self.multiply_wide(High, Unsigned, I8),
            I32x4ExtMulLowI16x8S => self.multiply_wide(Low, Signed, I16),
            I32x4ExtMulLowI16x8U => self.multiply_wide(Low, Unsigned, I16),
            I32x4ExtMulHighI16x8S => self.multiply_wide(High, Signed, I16),
            I32x4ExtMulHighI16x8U => self.multiply_wide(High, Unsigned, I16),
            F32x4RelaxedMadd => self.multiply_and(Add, F32),
            F64x2RelaxedMadd => self.multiply_and(Add, F64),
            F32x4RelaxedNmadd => self.multiply_and(Sub, F32),
            F64x2RelaxedNmadd => self.multiply_and(Sub, F64),
            I16x8RelaxedDotI8x16I7x16S => {
                let operands = self.pop_registers();
                let sums = self.dot_of_bytes(operands);
                self.push(V128, sums);
            }
            I32x4RelaxedDotI8x16I7x16AddS => {
                let [left, right, addend] = self.pop_registers();
                let sums = self.dot_of_bytes([left, right]);
                let sums = self.vector(AddPairs(Signed), I16, &[sums]);
                self.push_vector(Add, I32, &[sums, addend]);
            }
            _ => return Some(operator),
        }
        None
    }
}
