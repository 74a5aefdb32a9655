//! Constants, arithmetic and comparisons.

use minijs_machine::Type::{F32, F64, I32, I64};
use minijs_machine::{Binary, Condition, Dividend, Division, Op, Operand, Relation, Rounding, Type, Unary};
use wasmparser::Operator;

use super::draft::integer_of_size;
use super::{Translator, Unhandled};
use crate::runtime::Trap;

/// The result for two constants, where that is simple.
fn fold(op: Binary, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        Binary::Add => left.wrapping_add(right),
        Binary::Sub => left.wrapping_sub(right),
        Binary::Mul => left.wrapping_mul(right),
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        _ => return None,
    })
}

fn least(ty: Type) -> Operand {
    Operand::Constant(if ty == I32 { i32::MIN.into() } else { i64::MIN })
}

impl Translator<'_> {
    fn integer_binary(&mut self, op: Binary) {
        let right = self.pop();
        let (ty, left) = self.pop_typed();
        let result: Operand = match (left, right) {
            (Operand::Constant(left), Operand::Constant(right)) if let Some(bits) = fold(op, left, right) => {
                Operand::Constant(bits)
            }
            (_, Operand::Constant(0)) if !matches!(op, Binary::Mul | Binary::And) => left,
            (Operand::Constant(_), _) if op.commutes() => self.draft.binary(op, ty, right, left).into(),
            (_, Operand::Constant(0xFFFF_FFFF)) if op == Binary::And => {
                self.draft.unary(Unary::ZeroExtend, I32, I64, left).into()
            }
            _ => self.draft.binary(op, ty, left, right).into(),
        };
        self.push(ty, result);
    }

    fn rotate_right(&mut self) {
        match self.pop_typed() {
            (ty, Operand::Constant(count)) => self.push(ty, Operand::Constant(count.wrapping_neg())),
            (ty, count) => {
                let opposite = self.draft.unary(Unary::Negate, ty, ty, count);
                self.push(ty, opposite);
            }
        }
        self.integer_binary(Binary::RotateLeft);
    }

    fn divide(&mut self, is_signed: bool, gives_remainder: bool) {
        let divisor = self.pop();
        let (ty, dividend) = self.pop_typed();
        let left = self.draft.ir.in_register(ty, dividend);
        match divisor {
            Operand::Constant(divisor @ 2..) if ty == I32 => {
                let kind = if is_signed { Dividend::Signed } else { Dividend::Unsigned };
                let result = self.draft.ir.early_register(I32);
                self.draft.ir.sequence(|ir| match gives_remainder {
                    true => ir.remainder_by_constant(result, left, kind, divisor as u32),
                    false => ir.quotient_by_constant(result, left, kind, divisor as u32),
                });
                return self.push(ty, result);
            }
            Operand::Constant(divisor @ 2..) if !is_signed && divisor.count_ones() == 1 => {
                let result = match gives_remainder {
                    true => self.draft.binary(Binary::And, ty, left, Operand::Constant(divisor - 1)),
                    false => self.draft.binary(Binary::ShiftRight, ty, left, divisor.ilog2() as i32),
                };
                return self.push(ty, result);
            }
            _ => {}
        }
        let by_zero = if gives_remainder { Trap::RemainderByZero } else { Trap::DivisionByZero };
        self.draft.trap_if(Condition::equal(ty, divisor, 0), by_zero);
        let has_positive_divisor = !is_signed || matches!(divisor, Operand::Constant(1..));
        let right = self.draft.ir.in_register(ty, divisor);
        if !has_positive_divisor && !gives_remainder {
            let overflow = self.draft.exit(Trap::DivisionOverflow);
            self.draft.ir.rarely(Condition::equal(ty, right, -1), |ir| {
                ir.jump_if(Condition::equal(ty, left, least(ty)), overflow)
            });
        }
        let result = self.draft.ir.register(ty);
        let division = Division { is_signed, gives_remainder, has_positive_divisor };
        self.draft.ir.push(Op::Divide { division, ty, result, left, right });
        self.push(ty, result);
    }

    /// An operation whose result has its operand's type.
    fn unary(&mut self, op: Unary) {
        let (ty, value) = self.pop_typed();
        let result = self.draft.unary(op, ty, ty, value);
        self.push(ty, result);
    }

    fn float_binary(&mut self, op: Binary) {
        let right = if matches!(op, Binary::Min | Binary::Max) { self.pop_register().into() } else { self.pop() };
        let (ty, left) = self.pop_typed();
        let result = self.draft.binary(op, ty, left, right);
        self.push(ty, result);
    }

    fn copy_sign(&mut self) {
        let sign = self.pop();
        let (ty, magnitude) = self.pop_typed();
        let integer = integer_of_size(ty);
        let [magnitude, sign] = [magnitude, sign].map(|value| self.draft.float_bits(ty, value));
        let difference = self.draft.binary(Binary::Xor, integer, magnitude, sign);
        let sign_change = self.draft.binary(Binary::And, integer, difference, least(integer));
        let bits = self.draft.binary(Binary::Xor, integer, sign_change, magnitude);
        let result = self.draft.unary(Unary::Reinterpret, integer, ty, bits);
        self.push(ty, result);
    }

    fn pop_comparison(&mut self, relation: Relation, is_swapped: bool) -> Condition {
        let right = self.pop();
        let (ty, left) = self.pop_typed();
        let mut operands = if is_swapped { [right, left] } else { [left, right] };
        if ty.is_float() {
            operands = operands.map(|operand| self.draft.ir.in_register(ty, operand).into());
        }
        Condition::new(relation, ty, operands[0], operands[1])
    }

    fn compare(&mut self, relation: Relation) {
        let condition = self.pop_comparison(relation, false);
        self.push_condition(condition);
    }

    fn compare_swapped(&mut self, relation: Relation) {
        let condition = self.pop_comparison(relation, true);
        self.push_condition(condition);
    }

    #[inline]
    pub(super) fn numeric_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        use Operator::*;
        match operator {
            I32Const { value } => self.push(I32, value),
            I64Const { value } => self.push(I64, Operand::Constant(value)),
            F32Const { value } => self.push(F32, Operand::bits(value.bits().into())),
            F64Const { value } => self.push(F64, Operand::bits(value.bits())),

            I32Add | I64Add => self.integer_binary(Binary::Add),
            I32Sub | I64Sub => self.integer_binary(Binary::Sub),
            I32Mul | I64Mul => self.integer_binary(Binary::Mul),
            I32And | I64And => self.integer_binary(Binary::And),
            I32Or | I64Or => self.integer_binary(Binary::Or),
            I32Xor | I64Xor => self.integer_binary(Binary::Xor),
            I32Shl | I64Shl => self.integer_binary(Binary::ShiftLeft),
            I32ShrS | I64ShrS => self.integer_binary(Binary::ShiftRightSigned),
            I32ShrU | I64ShrU => self.integer_binary(Binary::ShiftRight),
            I32Rotl | I64Rotl => self.integer_binary(Binary::RotateLeft),
            I32Rotr | I64Rotr => self.rotate_right(),
            I32DivS | I64DivS => self.divide(true, false),
            I32DivU | I64DivU => self.divide(false, false),
            I32RemS | I64RemS => self.divide(true, true),
            I32RemU | I64RemU => self.divide(false, true),
            I32Clz | I64Clz => self.unary(Unary::LeadingZeros),
            I32Ctz | I64Ctz => self.unary(Unary::TrailingZeros),
            I32Popcnt | I64Popcnt => self.unary(Unary::CountOnes),

            F32Add | F64Add => self.float_binary(Binary::Add),
            F32Sub | F64Sub => self.float_binary(Binary::Sub),
            F32Mul | F64Mul => self.float_binary(Binary::Mul),
            F32Div | F64Div => self.float_binary(Binary::Div),
            F32Min | F64Min => self.float_binary(Binary::Min),
            F32Max | F64Max => self.float_binary(Binary::Max),
            F32Copysign | F64Copysign => self.copy_sign(),
            F32Abs | F64Abs => self.unary(Unary::Abs),
            F32Neg | F64Neg => self.unary(Unary::Negate),
            F32Sqrt | F64Sqrt => self.unary(Unary::Sqrt),
            F32Ceil | F64Ceil => self.unary(Unary::Round(Rounding::Up)),
            F32Floor | F64Floor => self.unary(Unary::Round(Rounding::Down)),
            F32Trunc | F64Trunc => self.unary(Unary::Round(Rounding::TowardZero)),
            F32Nearest | F64Nearest => self.unary(Unary::Round(Rounding::TiesToEven)),

            I32Eqz | I64Eqz => {
                let condition = self.pop_condition();
                self.push_condition(!condition);
            }
            I32Eq | I64Eq | F32Eq | F64Eq | RefEq => self.compare(Relation::Equal),
            I32Ne | I64Ne | F32Ne | F64Ne => {
                let condition = self.pop_comparison(Relation::Equal, false);
                self.push_condition(!condition);
            }
            I32LtS | I64LtS | F32Lt | F64Lt => self.compare(Relation::Less),
            I32LeS | I64LeS | F32Le | F64Le => self.compare(Relation::LessEqual),
            I32GtS | I64GtS | F32Gt | F64Gt => self.compare_swapped(Relation::Less),
            I32GeS | I64GeS | F32Ge | F64Ge => self.compare_swapped(Relation::LessEqual),
            I32LtU | I64LtU => self.compare(Relation::Below),
            I32LeU | I64LeU => self.compare(Relation::BelowEqual),
            I32GtU | I64GtU => self.compare_swapped(Relation::Below),
            I32GeU | I64GeU => self.compare_swapped(Relation::BelowEqual),
            _ => return Some(operator),
        }
        None
    }
}
