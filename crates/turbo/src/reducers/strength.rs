//! Replaces operators with cheaper ones that give the same result for the types of their inputs.

use super::carry::carry_of;
use crate::graph::{Graph, MinusZero, NodeId, Operator, Range, Relation, Rep, Rounding, Types};
use crate::reducer::{Host, Reducer, Reduction};
use crate::typer::{exact_result, product_may_be_minus_zero};

/// What ToInt32 takes modulo 2^32, with no fraction to drop.
const WHOLE: Types = Types::INTEGER.union(Types::MINUS_ZERO);

pub struct StrengthReduction;

impl<H: Host> Reducer<H> for StrengthReduction {
    fn name(&self) -> &'static str {
        "strength reduction"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        let operator = graph.operator(node);
        let value = match operator {
            Operator::CheckInt32(_) if graph.operator(graph.input(node, 0)) == Operator::Uint32ToFloat64 => {
                let bits = graph.input(graph.input(node, 0), 0);
                graph.set_input(node, 0, bits);
                graph.set_operator(node, Operator::CheckedUint32ToInt32);
                return Reduction::Changed;
            }
            Operator::CheckInt32(_) | Operator::CheckNumber(_) | Operator::CheckTruncateToInt32(_) => {
                reduce_number_check(graph, node)
            }
            Operator::Uint32ToFloat64 => Some(graph.input(node, 0))
                .filter(|&bits| graph.ty(bits).is(Types::INT32) && graph.ty(bits).range.within(Range::NATURAL)),
            Operator::TruncateToInt32 => reduce_truncation(graph, node),
            _ if operator.output() == Rep::Bit => reduce_test(graph, node),
            _ if operator.input(0) == Rep::Float64 && operator.output() == Rep::Float64 => reduce_float64(graph, node),
            _ if operator.input(0) == Rep::Int32 && operator.output() == Rep::Int32 => {
                reduce_int32(graph, node).or_else(|| reduce_checked(graph, node))
            }
            _ => None,
        };
        Reduction::maybe(graph, node, value)
    }
}

fn reduce_number_check(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    let input = graph.input(node, 0);
    let ty = graph.ty(input);
    match graph.operator(node) {
        _ if ty.is(Types::INT32) => Some(input),
        Operator::CheckInt32(MinusZero::IsZero | MinusZero::Either) if ty.is(Types::INT32 | Types::MINUS_ZERO) => {
            Some(truncate(graph, input))
        }
        Operator::CheckNumber(_) if ty.is(Types::NUMBER) => Some(input),
        Operator::CheckTruncateToInt32(_) if ty.is(Types::NUMBER) => Some(truncate(graph, input)),
        Operator::CheckNumber(true) | Operator::CheckTruncateToInt32(true) if ty.is(Types::BOOLEAN) => {
            Some(graph.pure(Operator::Change(Rep::Bit, Rep::Int32), &[input]))
        }
        _ => None,
    }
}

fn truncate(graph: &mut Graph, input: NodeId) -> NodeId {
    graph.pure(Operator::TruncateToInt32, &[input])
}

fn truncated_pair(graph: &mut Graph, operator: Operator, left: NodeId, right: NodeId) -> NodeId {
    let inputs = [truncate(graph, left), truncate(graph, right)];
    graph.pure(operator, &inputs)
}

fn are_within(graph: &Graph, nodes: [NodeId; 2], types: Types, range: Range) -> bool {
    nodes.iter().all(|&node| graph.ty(node).is(types) && graph.ty(node).range.within(range))
}

/// Pushes ToInt32 into the arithmetic below it, wherever doubles would have been exact.
fn reduce_truncation(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    let input = graph.input(node, 0);
    if graph.ty(input).is(Types::INT32) {
        return Some(input);
    }
    let [left, right] = graph.padded_inputs(input);
    let within = |range| are_within(graph, [left, right], WHOLE, range);
    let exact = || within(Range::SAFE) && graph.ty(input).is(WHOLE);
    let operator = match graph.operator(input) {
        Operator::Uint32ToFloat64 => return Some(left),
        Operator::Phi(_) => return truncate_phi(graph, input),
        Operator::Float64Round(Rounding::TowardZero) => return Some(truncate(graph, left)),
        Operator::Float64Negate => {
            let zero = graph.int32(0);
            return Some(truncated_pair(graph, Operator::Int32Sub, zero, left));
        }
        Operator::Float64Add if exact() => Operator::Int32Add,
        Operator::Float64Sub if exact() => Operator::Int32Sub,
        Operator::Float64Mul if exact() => Operator::Int32Mul,
        Operator::Float64Div if within(Range::INT32) => Operator::Int32Div,
        Operator::Float64Div if within(Range::UINT32) => Operator::Uint32Div,
        Operator::Float64Div => return carry_of(graph, input),
        Operator::Float64Mod if within(Range::INT32) => Operator::Int32Mod,
        Operator::Float64Mod if within(Range::UINT32) => Operator::Uint32Mod,
        _ => return None,
    };
    Some(truncated_pair(graph, operator, left, right))
}

/// Carries an unsigned value such as `hash >>> 0` around a loop as its bits.
fn truncate_phi(graph: &mut Graph, phi: NodeId) -> Option<NodeId> {
    let is_unsigned = |input: NodeId| graph.operator(input) == Operator::Uint32ToFloat64;
    let is_free =
        |input: NodeId| is_unsigned(input) || graph.as_number(input).is_some() || graph.ty(input).is(Types::INT32);
    if !graph.inputs(phi).any(is_unsigned) || !graph.inputs(phi).all(is_free) {
        return None;
    }
    let inputs: Vec<NodeId> = graph.inputs(phi).collect();
    let inputs: Vec<NodeId> = inputs.into_iter().map(|input| truncate(graph, input)).collect();
    Some(graph.pinned(Operator::Phi(Rep::Int32), &inputs, graph.control(phi)))
}

fn reduce_float64(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    let [left, right] = graph.padded_inputs(node);
    let operator = graph.operator(node);
    let int32_operands = are_within(graph, [left, right], Types::INT32, Range::INT32);
    let fits = graph.ty(node).is(Types::INT32);
    let integer = match operator {
        Operator::Float64Round(_) | Operator::Float64RoundHalfUp if !graph.ty(left).may_be(Types::FRACTION) => {
            return Some(left);
        }
        Operator::Float64Round(Rounding::Down) => {
            return reduce_floored_quotient(graph, left).or_else(|| carry_of(graph, left));
        }
        Operator::Float64Mul | Operator::Float64Div if graph.as_number(right) == Some(1.0) => return Some(left),
        Operator::Float64Mul if graph.as_number(left) == Some(1.0) => return Some(right),
        Operator::Float64Div => {
            let reciprocal = exact_reciprocal(graph.as_number(right)?)?;
            let reciprocal = graph.number(reciprocal);
            let keeps_truncation = graph.ty(left).is(WHOLE);
            return (!keeps_truncation).then(|| graph.pure(Operator::Float64Mul, &[left, reciprocal]));
        }
        Operator::Float64Min | Operator::Float64Max if int32_operands => {
            let less = graph.pure(Operator::Int32Compare(Relation::Less), &[left, right]);
            let [if_less, otherwise] = if operator == Operator::Float64Min { [left, right] } else { [right, left] };
            return Some(graph.pure(Operator::Select(Rep::Int32), &[less, if_less, otherwise]));
        }
        Operator::Float64Add if fits && int32_operands => Operator::Int32Add,
        Operator::Float64Sub if fits && int32_operands => Operator::Int32Sub,
        Operator::Float64Mul if fits && int32_operands => Operator::Int32Mul,
        Operator::Float64Mod if fits && are_within(graph, [left, right], Types::INTEGER, Range::UINT32) => {
            Operator::Uint32Mod
        }
        _ => return None,
    };
    Some(truncated_pair(graph, integer, left, right))
}

/// The reciprocal of a power of two.
pub fn exact_reciprocal(divisor: f64) -> Option<f64> {
    (divisor.to_bits() << 12 == 0 && divisor.is_normal()).then(|| 1.0 / divisor)
}

/// `Math.floor(a / b)`, for a natural `a` and a positive `b`.
fn reduce_floored_quotient(graph: &mut Graph, quotient: NodeId) -> Option<NodeId> {
    let operands @ [_, divisor] = graph.padded_inputs(quotient);
    let applies = graph.operator(quotient) == Operator::Float64Div
        && are_within(graph, operands, Types::INT32, Range::NATURAL)
        && graph.ty(divisor).range.min > 0;
    applies.then(|| graph.pure(Operator::Uint32Div, &operands))
}

fn reduce_int32(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    use Operator::{Int32Add, Int32And, Int32Div, Int32Mul, Int32Or, Int32Sar, Int32Shl, Int32Shr, Int32Sub, Int32Xor};
    let operator = graph.operator(node);
    let [left, right] = graph.padded_inputs(node);
    let commutes = matches!(operator, Int32Add | Int32Mul | Int32And | Int32Or | Int32Xor);
    if commutes && graph.as_int32(left).is_some() && graph.as_int32(right).is_none() {
        return Some(graph.pure(operator, &[right, left]));
    }
    let constant = graph.as_int32(right)?;
    let mut with_constant = |operator, operand, constant| {
        let constant = graph.int32(constant);
        Some(graph.pure(operator, &[operand, constant]))
    };
    match (operator, constant) {
        (Int32Add | Int32Sub | Int32Or | Int32Xor | Int32Shl | Int32Sar | Int32Shr, 0)
        | (Operator::CheckedInt32Add | Operator::CheckedInt32Sub, 0)
        | (Int32Mul | Int32Div | Operator::CheckedInt32Mul(_) | Operator::CheckedInt32Div, 1)
        | (Int32And, -1) => Some(left),
        (Int32Sub, _) => with_constant(Int32Add, left, constant.wrapping_neg()),
        (Int32Mul, 2..) if constant.count_ones() == 1 => {
            with_constant(Int32Shl, left, constant.trailing_zeros() as i32)
        }
        (Int32And, 0..) if constant.wrapping_add(1).count_ones() == 1 => {
            graph.ty(left).range.within(Range::new(0, constant.into())).then_some(left)
        }
        (Int32Add, _) if graph.operator(left) == Int32Add => {
            let [operand, inner] = graph.operands(left);
            let sum = graph.as_int32(inner)?.wrapping_add(constant);
            let sum = graph.int32(sum);
            Some(graph.pure(Int32Add, &[operand, sum]))
        }
        _ => None,
    }
}

fn reduce_checked(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    let operands @ [left, right] = graph.padded_inputs(node);
    let (left_range, right_range) = (graph.ty(left).range, graph.ty(right).range);
    if graph.operator(node) == Operator::CheckedUint32ToInt32 {
        return left_range.within(Range::NATURAL).then_some(left);
    }
    let cheaper = cheaper_int32(graph.operator(node), left_range, right_range).filter(Operator::is_pure)?;
    Some(graph.pure(cheaper, &operands))
}

/// An operator that checks less or runs faster, and gives the same result for operands in these ranges.
pub fn cheaper_int32(operator: Operator, left: Range, right: Range) -> Option<Operator> {
    let fits = exact_result(operator, left, right).is_some_and(|range| range.within(Range::INT32));
    let no_minus_zero = !product_may_be_minus_zero(left, right);
    let natural = left.min >= 0 && right.min > 0;
    Some(match operator {
        Operator::CheckedInt32Add if fits => Operator::Int32Add,
        Operator::CheckedInt32Sub if fits => Operator::Int32Sub,
        Operator::CheckedInt32Mul(minus_zero) if fits && (no_minus_zero || minus_zero == MinusZero::IsZero) => {
            Operator::Int32Mul
        }
        Operator::CheckedInt32Mul(MinusZero::Fails) if no_minus_zero => Operator::CheckedInt32Mul(MinusZero::IsZero),
        Operator::CheckedInt32Mod | Operator::Int32Mod if natural => Operator::Uint32Mod,
        Operator::Int32Div if natural => Operator::Uint32Div,
        _ => return None,
    })
}

fn reduce_test(graph: &mut Graph, node: NodeId) -> Option<NodeId> {
    let operands @ [left, right] = graph.padded_inputs(node);
    let (left_type, right_type) = (graph.ty(left), graph.ty(right));
    let both = left_type.union(right_type);
    let operator = match graph.operator(node) {
        Operator::Not => return (graph.operator(left) == Operator::Not).then(|| graph.input(left, 0)),
        Operator::ToBoolean if left_type.is(Types::BOOLEAN) => return Some(left),
        Operator::ToBoolean if graph.operator(left) == Operator::Change(Rep::Bit, Rep::Int32) => {
            return Some(graph.input(left, 0));
        }
        Operator::Identical if left_type.is(Types::BOOLEAN) => {
            return Some(if graph.as_boolean(right)? { left } else { graph.pure(Operator::Not, &[left]) });
        }
        Operator::StrictEqual if both.is(Types::NUMBER) => Operator::Float64Compare(Relation::Equal),
        Operator::StrictEqual
            if left_type.is(Types::UNIQUE)
                || right_type.is(Types::UNIQUE)
                || both.is(Types::UNIQUE | Types::INTERNED_STRING) =>
        {
            Operator::Identical
        }
        Operator::Float64Compare(relation) if are_within(graph, operands, WHOLE, Range::INT32) => {
            return Some(truncated_pair(graph, Operator::Int32Compare(relation), left, right));
        }
        Operator::Float64Compare(relation) if are_within(graph, operands, WHOLE, Range::UINT32) => {
            return Some(truncated_pair(graph, Operator::Uint32Compare(relation), left, right));
        }
        _ => return None,
    };
    Some(graph.pure(operator, &operands))
}
