//! Conversions between the types of numbers.

use minijs_machine::Sign::{self, Signed, Unsigned};
use minijs_machine::Type::{F32, F64, I8, I16, I32, I64};
use minijs_machine::{Binary, Condition, Operand, Register, Relation, Type, Unary};
use wasmparser::Operator;

use super::{Translator, Unhandled};
use crate::runtime::Trap;

const TWO_TO_63: f64 = (1u64 << 63) as f64;

/// The doubles just outside those that truncate to an integer type, and that type's least and greatest bits.
fn range(ty: Type, sign: Sign) -> ([f64; 2], [i64; 2]) {
    match (ty, sign) {
        (I32, Signed) => ([-2_147_483_649.0, 2_147_483_648.0], [i32::MIN.into(), i32::MAX.into()]),
        (I32, Unsigned) => ([-1.0, 4_294_967_296.0], [0, -1]),
        (_, Signed) => ([(-TWO_TO_63).next_down(), TWO_TO_63], [i64::MIN, i64::MAX]),
        (_, Unsigned) => ([-1.0, 2.0 * TWO_TO_63], [0, -1]),
    }
}

impl Translator<'_> {
    fn convert(&mut self, op: Unary, from: Type, to: Type) {
        let value = self.pop_unsigned();
        let result = self.draft.unary(op, from, to, value);
        self.push(to, result);
    }

    /// Extends the low bits of the top by their sign.
    pub(super) fn extend_sign(&mut self, from: Type, to: Type) {
        if from != I32 {
            self.convert(Unary::SignExtend, from, I32);
        }
        if to == I64 {
            self.convert(Unary::SignExtend, I32, I64);
        }
    }

    fn pop_double(&mut self) -> Register {
        match self.pop_typed() {
            (F32, value) => self.draft.unary(Unary::Widen, F32, F64, value),
            (_, value) => self.draft.ir.in_register(F64, value),
        }
    }

    /// The result is unspecified if the value is out of range.
    fn truncate_in_range(&mut self, value: Register, to: Type, sign: Sign) -> Register {
        if sign == Signed {
            return self.draft.unary(Unary::FloatToInt(to), F64, to, value);
        }
        let small = self.draft.unary(Unary::FloatToInt(I64), F64, I64, value);
        if to == I32 {
            return self.draft.unary(Unary::ZeroExtend, I32, I32, small);
        }
        let limit = self.draft.ir.in_register(F64, TWO_TO_63.into());
        let excess = self.draft.binary(Binary::Sub, F64, value, limit);
        let excess = self.draft.unary(Unary::FloatToInt(I64), F64, I64, excess);
        let large = self.draft.binary(Binary::Xor, I64, excess, Operand::Constant(i64::MIN));
        self.draft.select(I64, Condition::less(F64, value, limit), small.into(), large.into())
    }

    fn truncate_float(&mut self, to: Type, sign: Sign, saturates: bool) {
        let value = self.pop_double();
        let (bounds, [least, greatest]) = range(to, sign);
        let [below, above] = bounds.map(|bound| self.draft.ir.in_register(F64, bound.into()));
        if !saturates {
            self.draft.trap_if(!Condition::less(F64, below, value), Trap::Unrepresentable);
            self.draft.trap_if(!Condition::less(F64, value, above), Trap::Unrepresentable);
        }
        let mut result = self.truncate_in_range(value, to, sign);
        if saturates {
            for (condition, replacement) in [
                (Condition::new(Relation::LessEqual, F64, value, below), least),
                (Condition::new(Relation::LessEqual, F64, above, value), greatest),
                (Condition::is_nan(value), 0),
            ] {
                result = self.draft.select(to, condition, Operand::Constant(replacement), result.into());
            }
        }
        self.push(to, result);
    }

    /// With its top bit set, the number is halved first. Keeping its lowest bit makes it round as it would have.
    fn convert_unsigned_word(&mut self, op: Unary, to: Type) {
        let value = self.pop_register();
        let is_large = Condition::less(I64, value, 0);
        let half = self.draft.binary(Binary::ShiftRight, I64, value, 1);
        let lowest = self.draft.binary(Binary::And, I64, value, 1);
        let half = self.draft.binary(Binary::Or, I64, half, lowest);
        let small = self.draft.select(I64, is_large, half.into(), value.into());
        let float = self.draft.unary(op, I64, to, small);
        let doubled = self.draft.binary(Binary::Add, to, float, float);
        let result = self.draft.select(to, is_large, doubled.into(), float.into());
        self.push(to, result);
    }

    #[inline]
    pub(super) fn conversion_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        match operator {
            I32WrapI64 => match self.pop() {
                constant @ Operand::Constant(_) => self.push(I32, constant),
                value => {
                    let low = self.draft.unary(Unary::ZeroExtend, I32, I32, value);
                    self.push(I32, low);
                }
            },
            I64ExtendI32U => {
                let value = self.pop_unsigned();
                self.push(I64, value);
            }
            I64ExtendI32S | I64Extend32S => self.extend_sign(I32, I64),
            I32Extend8S => self.extend_sign(I8, I32),
            I32Extend16S => self.extend_sign(I16, I32),
            I64Extend8S => self.extend_sign(I8, I64),
            I64Extend16S => self.extend_sign(I16, I64),

            I32TruncF32S | I32TruncF64S => self.truncate_float(I32, Signed, false),
            I32TruncF32U | I32TruncF64U => self.truncate_float(I32, Unsigned, false),
            I64TruncF32S | I64TruncF64S => self.truncate_float(I64, Signed, false),
            I64TruncF32U | I64TruncF64U => self.truncate_float(I64, Unsigned, false),
            I32TruncSatF32S | I32TruncSatF64S => self.truncate_float(I32, Signed, true),
            I32TruncSatF32U | I32TruncSatF64U => self.truncate_float(I32, Unsigned, true),
            I64TruncSatF32S | I64TruncSatF64S => self.truncate_float(I64, Signed, true),
            I64TruncSatF32U | I64TruncSatF64U => self.truncate_float(I64, Unsigned, true),

            F32ConvertI32S => self.convert(Unary::IntToSingle, I32, F32),
            F32ConvertI32U | F32ConvertI64S => self.convert(Unary::IntToSingle, I64, F32),
            F32ConvertI64U => self.convert_unsigned_word(Unary::IntToSingle, F32),
            F64ConvertI32S => self.convert(Unary::IntToFloat, I32, F64),
            F64ConvertI32U | F64ConvertI64S => self.convert(Unary::IntToFloat, I64, F64),
            F64ConvertI64U => self.convert_unsigned_word(Unary::IntToFloat, F64),
            F32DemoteF64 => self.convert(Unary::Narrow, F64, F32),
            F64PromoteF32 => self.convert(Unary::Widen, F32, F64),

            I32ReinterpretF32 => self.convert(Unary::Reinterpret, F32, I32),
            I64ReinterpretF64 => self.convert(Unary::Reinterpret, F64, I64),
            F32ReinterpretI32 => self.convert(Unary::Reinterpret, I32, F32),
            F64ReinterpretI64 => self.convert(Unary::Reinterpret, I64, F64),
            _ => return Some(operator),
        }
        None
    }
}
