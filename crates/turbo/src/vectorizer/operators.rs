//! What each operator of the graph is in a kernel.

use minijs_machine::Rounding;
use minijs_machine::Sign::{Signed, Unsigned};
use minijs_machine::Vector::{self, *};

use super::analysis::{Analysis, Known};
use super::bounds::int32_range;
use super::values::{Kind, Value, ValueId, exact_range};
use super::{Linear, Obstacle};
use crate::graph::{MinusZero, NodeId, Operator, Range, Relation, Rep};

impl Analysis<'_> {
    /// Gives what stands for the node's value, if it has one.
    pub fn read_node(&mut self, node: NodeId) -> Result<Option<Known>, Obstacle> {
        let [first, second] = self.graph.padded_inputs(node);
        match self.graph.operator(node) {
            Operator::Poll => {}
            Operator::StoreElement(element) => self.store(node, element)?,
            Operator::Check(_, expected) => self.stop_if(first, !expected)?,
            Operator::CheckBounds => {
                let (index, length) = self.linear(first).zip(self.linear(second)).ok_or(Obstacle::IrregularIndex)?;
                self.keep_in_bounds(&index, &length);
            }
            _ if let Some(linear) = self.as_linear(node) => return Ok(Some(Known::Linear(linear))),
            _ => return self.as_value(node).map(|value| Some(Known::Value(value))),
        }
        Ok(None)
    }

    fn as_linear(&mut self, node: NodeId) -> Option<Linear> {
        use Operator::*;
        let [left, right] = self.graph.padded_inputs(node);
        let operator = self.graph.operator(node);
        let scaled =
            |linear: &Linear, factor: i64| (factor.abs() <= 1 << 16).then(|| Linear::default().plus(factor, linear));
        let linear = match operator {
            Int32Add | CheckedInt32Add => self.linear(left)?.plus(1, &self.linear(right)?),
            Int32Sub | CheckedInt32Sub => self.linear(left)?.plus(-1, &self.linear(right)?),
            Int32Shl => scaled(&self.linear(left)?, 1 << (self.graph.as_int32(right)? & 31))?,
            // With a positive factor, no product is -0.
            Int32Mul | CheckedInt32Mul(_) => {
                let (value, factor) = if self.graph.as_int32(left).is_some() { (right, left) } else { (left, right) };
                scaled(&self.linear(value)?, self.graph.as_int32(factor).filter(|&factor| factor > 0)?.into())?
            }
            _ => return None,
        };
        linear.is_small().then(|| {
            self.keep_within_int32(&linear);
            linear
        })
    }

    fn as_value(&mut self, node: NodeId) -> Result<ValueId, Obstacle> {
        let operator = self.graph.operator(node);
        let unsupported = Obstacle::Operation(operator.name());
        if let Operator::LoadElement(element) = operator {
            return self.load(node, element);
        }
        if self.graph.rep(node) == Rep::Tagged
            || self.graph.inputs(node).any(|input| self.graph.rep(input) == Rep::Tagged)
        {
            return Err(unsupported);
        }
        let operands = self.graph.inputs(node).map(|input| self.value(input)).collect::<Result<Vec<_>, _>>()?;
        let is_index = |&operand: &ValueId| matches!(self.values[operand].value, Value::Linear(..));
        self.has_index_conditions |= self.graph.rep(node) == Rep::Bit && operands.iter().any(is_index);
        match (operator, &operands[..]) {
            (Operator::Select(_), &[condition, if_true, if_false]) => {
                Ok(self.values.select(condition, if_true, if_false))
            }
            (_, &[operand]) => self.unary(node, operand)?.ok_or(unsupported),
            (_, &[left, right]) => self.binary(operator, left, right)?.ok_or(unsupported),
            _ => Err(unsupported),
        }
    }

    fn unary(&mut self, node: NodeId, operand: ValueId) -> Result<Option<ValueId>, Obstacle> {
        let values = &mut self.values;
        let operator = self.graph.operator(node);
        let kind = values[operand].kind;
        Ok(Some(match operator {
            Operator::Not => values.not(operand),
            Operator::ToBoolean if kind == Kind::Int => {
                let zero = values.int(0);
                let is_zero = values.equal(operand, zero);
                values.not(is_zero)
            }
            Operator::Float64Negate => values.unary(Negate, operand),
            Operator::Float64Abs => values.unary(Abs, operand),
            Operator::Float64Sqrt => values.unary(Sqrt, operand),
            Operator::Float64Round(mode) => values.unary(Round(mode), operand),
            Operator::Float64RoundToFloat32 => values.single(operand),
            // As in scalar code: it rounds up, and takes 1 off if that went more than half too far.
            Operator::Float64RoundHalfUp => {
                let [half, one] = [0.5, 1.0].map(|constant| values.float(constant));
                let ceiling = values.unary(Round(Rounding::Up), operand);
                let [halfway, lower] = [half, one].map(|constant| values.binary(Sub, ceiling, constant));
                let is_too_far = values.less(operand, halfway);
                values.select(is_too_far, lower, ceiling)
            }
            Operator::Uint32ToFloat64 => values.float_of(Unsigned, operand),
            Operator::CheckedUint32ToInt32 => {
                let is_too_large = values.is_negative(operand);
                self.guard(is_too_large)?;
                operand
            }
            Operator::CheckInt32(minus_zero) if kind == Kind::Float => self.exact_int32(operand, minus_zero)?,
            Operator::Change(..)
            | Operator::TruncateToInt32
            | Operator::CheckTruncateToInt32(_)
            | Operator::CheckInt32(_) => {
                let [one, zero] = [1, 0].map(|constant| values.int(constant));
                let number = if kind == Kind::Mask { values.select(operand, one, zero) } else { operand };
                match (kind == Kind::Float, self.graph.rep(node)) {
                    (true, Rep::Int32) => values.int_of(number, int32_range(self.graph, node)),
                    (false, Rep::Int32) => number,
                    (false, Rep::Float64) => values.float_of(Signed, number),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn exact_int32(&mut self, number: ValueId, minus_zero: MinusZero) -> Result<ValueId, Obstacle> {
        let values = &mut self.values;
        let integer = values.int_of(number, Range::INT32);
        let again = values.float_of(Signed, integer);
        let is_exact = values.equal(number, again);
        let mut fails = values.not(is_exact);
        if minus_zero == MinusZero::Fails {
            let [one, least] = [1.0, f64::NEG_INFINITY].map(|constant| values.float(constant));
            let reciprocal = values.binary(Div, one, number);
            let is_minus_zero = values.equal(reciprocal, least);
            fails = values.either(fails, is_minus_zero);
        }
        self.guard(fails).map(|()| integer)
    }

    fn binary(&mut self, operator: Operator, left: ValueId, right: ValueId) -> Result<Option<ValueId>, Obstacle> {
        use Operator::*;
        let values = &mut self.values;
        let constant = if let Value::Int(constant) = values[right].value { Some(constant) } else { None };
        let op = match (operator, constant) {
            (Int32Add | Float64Add, _) => Add,
            (Int32Sub | Float64Sub, _) => Sub,
            (Int32Mul | Float64Mul, _) => Mul,
            (Float64Div, _) => Div,
            (Int32And, _) => And,
            (Int32Or, _) => Or,
            (Int32Xor, _) => Xor,
            (Float64Min, _) => Min(Signed),
            (Float64Max, _) => Max(Signed),
            (Int32Shl | Int32Sar | Int32Shr, Some(count)) => {
                let count = Some(count as u8 & 31);
                let sign = if operator == Int32Sar { Signed } else { Unsigned };
                return Ok(Some(
                    values.unary(if operator == Int32Shl { ShiftLeft(count) } else { ShiftRight(sign, count) }, left),
                ));
            }
            (Int32Div | Int32Mod | Uint32Div | Uint32Mod, Some(divisor @ 2..)) => {
                return Ok(Some(self.divide(operator, left, divisor)));
            }
            (Int32Compare(relation) | Uint32Compare(relation) | Float64Compare(relation), _) => {
                let are_natural = values[left].range.min >= 0 && values[right].range.min >= 0;
                let sign = if matches!(operator, Uint32Compare(_)) && !are_natural { Unsigned } else { Signed };
                let op = match relation {
                    Relation::Equal => Equal,
                    Relation::Less => Less(sign),
                    Relation::LessEqual => LessEqual(sign),
                };
                return Ok(Some(values.add(Value::Compare(op, left, right))));
            }
            (CheckedInt32Add, _) => return self.checked(Add, left, right).map(Some),
            (CheckedInt32Sub, _) => return self.checked(Sub, left, right).map(Some),
            (CheckedInt32Mul(minus_zero), _) => return self.checked_product(left, right, minus_zero).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(values.binary(op, left, right)))
    }

    /// The quotient of two int32s is never so near an integer that a double rounds it to that.
    fn divide(&mut self, operator: Operator, dividend: ValueId, divisor: i32) -> ValueId {
        let values = &mut self.values;
        let is_signed = matches!(operator, Operator::Int32Div | Operator::Int32Mod);
        let range = if is_signed || values[dividend].range.min >= 0 { values[dividend].range } else { Range::UINT32 };
        let exact = values.float_of(if is_signed { Signed } else { Unsigned }, dividend);
        let by = values.float(divisor.into());
        let exact = values.binary(Div, exact, by);
        let quotient = values.int_of(exact, Range::new(range.min / i64::from(divisor), range.max / i64::from(divisor)));
        if matches!(operator, Operator::Int32Div | Operator::Uint32Div) {
            return quotient;
        }
        let divisor = values.int(divisor);
        let multiple = values.binary(Mul, quotient, divisor);
        values.binary(Sub, dividend, multiple)
    }

    fn may_overflow(&self, op: Vector, left: ValueId, right: ValueId) -> bool {
        !exact_range(op, self.values[left].range, self.values[right].range).within(Range::INT32)
    }

    fn checked(&mut self, op: Vector, left: ValueId, right: ValueId) -> Result<ValueId, Obstacle> {
        let result = self.values.binary(op, left, right);
        if self.values[result].is_recurrent {
            self.checked_sums.push(result);
        } else if self.may_overflow(op, left, right) {
            // A sum has overflowed if its sign is that of neither term.
            let (sum, terms) = if op == Add { (result, [left, right]) } else { (left, [result, right]) };
            let [first, second] = terms.map(|term| self.values.binary(Xor, sum, term));
            let both = self.values.binary(And, first, second);
            let overflows = self.values.is_negative(both);
            self.guard(overflows)?;
        }
        Ok(result)
    }

    fn checked_product(&mut self, left: ValueId, right: ValueId, minus_zero: MinusZero) -> Result<ValueId, Obstacle> {
        let product = self.values.binary(Mul, left, right);
        if self.may_overflow(Mul, left, right) {
            let values = &mut self.values;
            let [first, second] = [left, right].map(|factor| values.float_of(Signed, factor));
            let exact = values.binary(Mul, first, second);
            let (magnitude, limit) = (values.unary(Abs, exact), values.float(i32::MAX.into()));
            let overflows = values.less(limit, magnitude);
            self.guard(overflows)?;
        }
        for (zero, negative) in [(left, right), (right, left)] {
            if minus_zero == MinusZero::Fails && self.values[zero].range.contains(0) {
                let constant = self.values.int(0);
                let (is_zero, is_negative) = (self.values.equal(zero, constant), self.values.is_negative(negative));
                let is_minus_zero = self.values.both(is_zero, is_negative);
                self.guard(is_minus_zero)?;
            }
        }
        Ok(product)
    }
}
