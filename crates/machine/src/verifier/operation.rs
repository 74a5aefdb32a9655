//! The rules for the operands of one operation.

use super::{Verdict, ensure};
use crate::ir::Type::{F32, F64, I8, I16, I32, I64};
use crate::ir::*;

pub(super) fn verify(function: &Function, op: &Op) -> Verdict {
    let rules = Rules { function };
    if let Some(result) = op.result() {
        ensure(result != Register::CONTEXT && result != Register::FRAME, || format!("{result} cannot be written"))?;
    }
    match *op {
        Op::Parameter { .. } | Op::Bind(_) | Op::Jump(_) | Op::Trap => Ok(()),
        Op::Identity { result: word } | Op::Prefetch(word) => rules.register(I64, word),
        Op::Move { ty, result, source } => rules.all(ty, &[result.into(), source]),
        Op::Load { ty, result, address, .. }
        | Op::LoadWidened { ty, result, address, .. }
        | Op::AddressOf { ty, result, address } => rules.all(ty, &[result.into(), address.into()]),
        Op::Store { ty, address, value } => rules.all(ty, &[address.into(), value]),
        Op::Unary { op, ty, result, source } => {
            let result_type = unary_result(op, ty).ok_or_else(|| format!("{op:?} does not take {ty}"))?;
            ensure(!matches!(source, Operand::Constant(_)), || "a unary operation takes no constant".into())?;
            rules.register(result_type, result)?;
            rules.all(ty, &[source])
        }
        Op::Binary { op, ty, result, left, right } => {
            ensure(takes(op, ty, right), || format!("{op:?} does not take these operands"))?;
            rules.all(ty, &[result.into(), left.into(), right])
        }
        Op::Divide { ty, result, left, right, .. } => rules.all(ty, &[result.into(), left.into(), right.into()]),
        Op::Checked { op, result, left, right, .. } => {
            ensure(matches!(op, Binary::Add | Binary::Sub | Binary::Mul), || format!("{op:?} cannot overflow"))?;
            rules.all(I32, &[result.into(), left.into(), right])
        }
        Op::Truncate { result, source, .. } => {
            rules.register(I64, result)?;
            rules.register(F64, source)
        }
        Op::ExactInt32 { result, .. } => rules.register(I32, result),
        Op::Set { result, condition } => {
            rules.register(I32, result)?;
            rules.condition(&condition)
        }
        Op::Select { ty, result, condition, if_true, if_false } => {
            ensure(matches!(ty, I32 | I64) && !if_true.is_memory(), || "only integer registers are selected".into())?;
            rules.all(ty, &[result.into(), if_true, if_false.into()])?;
            rules.condition(&condition)
        }
        Op::VectorConstant { ty, result, .. } => rules.register(ty, result),
        Op::Vector(ref vector) => rules.vector(vector),
        Op::Call(ref call) | Op::TailCall(ref call) => rules.call(call),
        Op::JumpIf { condition, .. } | Op::Branch { condition, .. } => rules.condition(&condition),
        Op::Switch(ref switch) => rules.register(I32, switch.value),
        Op::Return(Operand::Register(_)) => Ok(()),
        Op::Return(value) => rules.all(I64, &[value]),
        Op::ReturnIf { condition, value } => {
            rules.all(I64, &[value])?;
            rules.condition(&condition)
        }
    }
}

fn unary_result(op: Unary, ty: Type) -> Option<Type> {
    match (op, ty) {
        (Unary::Negate | Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes, I32 | I64) => Some(ty),
        (Unary::Negate | Unary::Abs | Unary::Sqrt | Unary::Round(_), F32 | F64) => Some(ty),
        (Unary::Reinterpret, F32) => Some(I32),
        (Unary::ZeroExtend | Unary::SignExtend, I8 | I16 | I32) | (Unary::Reinterpret, F64) => Some(I64),
        (Unary::IntToFloat, I32 | I64) | (Unary::Reinterpret, I64) | (Unary::Widen, F32) => Some(F64),
        (Unary::FloatToInt(integer @ (I32 | I64)), F64) => Some(integer),
        (Unary::Narrow, F64) | (Unary::IntToSingle, I32 | I64) | (Unary::Reinterpret, I32) => Some(F32),
        _ => None,
    }
}

fn takes(op: Binary, ty: Type, right: Operand) -> bool {
    let is_integer = matches!(ty, I32 | I64);
    let is_float = matches!(ty, F32 | F64);
    match op {
        Binary::Add | Binary::Sub | Binary::Mul => is_integer || is_float,
        Binary::And => is_integer || (ty == F64 && !right.is_memory()),
        Binary::Or | Binary::Xor => is_integer,
        Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftRightSigned | Binary::RotateLeft => {
            is_integer && !right.is_memory()
        }
        Binary::Div => is_float,
        Binary::Rem => ty == F64 && !right.is_memory(),
        Binary::Min | Binary::Max => is_float && matches!(right, Operand::Register(_)),
        Binary::LessMask => ty == F64 && matches!(right, Operand::Register(_)),
    }
}

struct Rules<'a> {
    function: &'a Function,
}

impl Rules<'_> {
    /// Integers of different widths may stand for each other, as [`Type`] explains.
    fn register(&self, ty: Type, register: Register) -> Verdict {
        let held = self.function.type_of(register);
        let fits = if ty.is_float() { held == ty || register == Register::FLOAT_SCRATCH } else { !held.is_float() };
        ensure(fits, || format!("{register} is an {held}, where an {ty} is needed"))
    }

    fn all(&self, ty: Type, operands: &[Operand]) -> Verdict {
        let in_memory = operands.iter().filter(|operand| operand.is_memory()).count();
        ensure(in_memory <= 1, || "two operands are in memory".into())?;
        for operand in operands {
            match *operand {
                Operand::Register(register) => self.register(ty, register)?,
                Operand::Constant(_) => {}
                Operand::Memory(Address { base, index, shift, .. }) => {
                    ensure(shift <= 3 && index != Some(Register::FRAME), || "the address has a bad index".into())?;
                    base.into_iter().chain(index).try_for_each(|register| self.register(I64, register))?;
                }
            }
        }
        Ok(())
    }

    fn condition(&self, &Condition { relation, ty, left, right, .. }: &Condition) -> Verdict {
        let is_integer = !ty.is_float() && !matches!(left, Operand::Constant(_));
        let is_allowed = match relation {
            Relation::Equal | Relation::Less | Relation::LessEqual => is_integer || matches!(ty, F32 | F64),
            Relation::Below | Relation::BelowEqual | Relation::SharesBits => is_integer,
            Relation::Unordered | Relation::Apart => matches!(ty, F32 | F64),
        };
        ensure(is_allowed, || format!("{relation:?} does not take these operands"))?;
        self.all(ty, &[left, right])
    }

    fn vector(&self, &VectorOp { op, ty, lane, result, inputs }: &VectorOp) -> Verdict {
        ensure(ty.is_vector() && !lane.is_vector(), || "its lanes or its vector have the wrong type".into())?;
        if !op.gives_scalar() {
            self.register(ty, result)?;
        }
        for (index, input) in inputs.into_iter().flatten().enumerate() {
            let expected = match (op, index) {
                (Vector::Splat, _) | (Vector::Replace(_), 1) => lane,
                (Vector::ShiftLeft(_) | Vector::ShiftRight(..), 1) => I32,
                _ => ty,
            };
            self.register(expected, input)?;
        }
        Ok(())
    }

    fn call(&self, call: &Call) -> Verdict {
        let is_preserving = call.convention == Convention::Preserving;
        let is_callable = match call.callee {
            Callee::Direct(_) => true,
            Callee::Indirect(..) | Callee::Attached(_) => !is_preserving,
            Callee::EqualBytes => is_preserving,
        };
        ensure(is_callable, || "the callee does not suit the convention".into())?;
        ensure(!is_preserving || call.lazy_exit.is_none(), || "a preserving call has no lazy exit".into())?;
        for argument in &call.arguments {
            if let Argument::Value(ty, operand) = *argument {
                ensure(is_preserving || !operand.is_memory(), || "an argument is in memory".into())?;
                ensure(!operand.mentions(Register::SCRATCH), || "an argument is in the scratch register".into())?;
                self.all(ty, &[operand])?;
            }
        }
        call.result.map_or(Ok(()), |(ty, result)| self.register(ty, result))
    }
}
