//! Finds the values of literals, and of simple arithmetic on them such as `1 << 24` or `!0`.

use minijs_parser::ExprId;
use minijs_parser::ast::{BinaryOperator, ExprKind, UnaryOperator};

use super::Generator;
use crate::Constant;

/// Bounds the work for each node, so that long chains of operators take linear time.
const MAX_DEPTH: u32 = 4;

/// The int32 that is the same number. Minus zero is not one.
pub(super) fn as_int32(number: f64) -> Option<i32> {
    let integer = number as i32;
    (f64::from(integer).to_bits() == number.to_bits()).then_some(integer)
}

/// ToBoolean, where that needs no string table.
pub(super) fn truthiness(constant: &Constant) -> Option<bool> {
    match *constant {
        Constant::Undefined | Constant::Null => Some(false),
        Constant::Boolean(value) => Some(value),
        Constant::Number(value) => Some(value != 0.0 && !value.is_nan()),
        _ => None,
    }
}

impl Generator<'_> {
    /// The value of an expression, if it is known and computing it has no effect.
    pub(super) fn fold(&self, expression: ExprId) -> Option<Constant> {
        self.fold_within(expression, MAX_DEPTH)
    }

    pub(super) fn fold_int32(&self, expression: ExprId) -> Option<i32> {
        as_int32(self.fold_number(expression, MAX_DEPTH)?)
    }

    fn fold_number(&self, expression: ExprId, depth: u32) -> Option<f64> {
        match self.fold_within(expression, depth)? {
            Constant::Number(value) => Some(value),
            _ => None,
        }
    }

    fn fold_within(&self, expression: ExprId, depth: u32) -> Option<Constant> {
        let depth = depth.checked_sub(1)?;
        Some(match self.tree[expression].kind {
            ExprKind::Undefined => Constant::Undefined,
            ExprKind::Null => Constant::Null,
            ExprKind::Elision => Constant::Hole,
            ExprKind::Boolean(value) => Constant::Boolean(value),
            ExprKind::Number(value) => Constant::Number(value),
            ExprKind::BigInt(ref value) => Constant::BigInt(value.clone()),
            ExprKind::String(name) => Constant::String(name),
            ExprKind::Unary { operator, operand } => fold_unary(operator, &self.fold_within(operand, depth)?)?,
            ExprKind::Binary { operator, left, right } => {
                let right = self.fold_number(right, depth)?;
                Constant::Number(fold_binary(operator, self.fold_number(left, depth)?, right)?)
            }
            _ => return None,
        })
    }
}

fn fold_unary(operator: UnaryOperator, operand: &Constant) -> Option<Constant> {
    Some(match (operator, operand) {
        (UnaryOperator::Void, _) => Constant::Undefined,
        (UnaryOperator::Not, _) => Constant::Boolean(!truthiness(operand)?),
        (UnaryOperator::Plus, &Constant::Number(value)) => Constant::Number(value),
        (UnaryOperator::Minus, &Constant::Number(value)) if !value.is_nan() => Constant::Number(-value),
        (UnaryOperator::BitNot, &Constant::Number(value)) => Constant::Number((!as_int32(value)?).into()),
        _ => return None,
    })
}

fn fold_binary(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let bitwise = |operation: fn(i32, i32) -> i32| Some(f64::from(operation(as_int32(left)?, as_int32(right)?)));
    let result = match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Sub => left - right,
        BinaryOperator::Mul => left * right,
        BinaryOperator::Div => left / right,
        BinaryOperator::BitAnd => bitwise(|a, b| a & b)?,
        BinaryOperator::BitOr => bitwise(|a, b| a | b)?,
        BinaryOperator::BitXor => bitwise(|a, b| a ^ b)?,
        BinaryOperator::Shl => bitwise(|a, b| a.wrapping_shl(b as u32))?,
        BinaryOperator::Sar => bitwise(|a, b| a.wrapping_shr(b as u32))?,
        _ => return None,
    };
    // The processor's own NaN may have a bit pattern that values reserve.
    Some(if result.is_nan() { f64::NAN } else { result })
}
