//! The carry out of 32 bits, which code that builds wide integers from halves takes as `sum / 2 ** 32 | 0`.

use crate::graph::{Binary, Graph, NodeId, Operator, Range, Types};

/// How far down a sum is followed.
const MAX_DEPTH: u32 = 8;

/// The whole part of a quotient, if that is a natural sum or product of 32-bit integers over 2^32.
pub fn carry_of(graph: &mut Graph, quotient: NodeId) -> Option<NodeId> {
    let [sum, divisor] = graph.padded_inputs(quotient);
    let is_carry = graph.operator(quotient) == Operator::Float64Div
        && graph.as_number(divisor) == Some(2f64.powi(32))
        && graph.ty(sum).is(Types::INTEGER)
        && graph.ty(sum).range.min >= 0;
    let inputs = [is_carry.then(|| as_int64(graph, sum, MAX_DEPTH))??, graph.word(32)];
    let high = graph.pure(Operator::Int64(Binary::ShiftRight), &inputs);
    Some(graph.pure(Operator::Int64ToInt32, &[high]))
}

/// The same arithmetic in 64 bits, if doubles do it exactly.
fn as_int64(graph: &mut Graph, node: NodeId, depth: u32) -> Option<NodeId> {
    let ty = graph.ty(node);
    if !ty.is(Types::INTEGER | Types::MINUS_ZERO) || !ty.range.within(Range::SAFE) {
        return None;
    }
    if let Some(number) = graph.as_number(node) {
        return Some(graph.word(number as i64 as u64));
    }
    let [left, right] = graph.padded_inputs(node);
    let op = match graph.operator(node) {
        _ if ty.is(Types::INT32) => return Some(graph.pure(Operator::Int32ToInt64, &[node])),
        Operator::Uint32ToFloat64 => return Some(graph.pure(Operator::Uint32ToInt64, &[left])),
        Operator::Float64Add => Binary::Add,
        Operator::Float64Sub => Binary::Sub,
        Operator::Float64Mul => Binary::Mul,
        _ => return None,
    };
    let depth = depth.checked_sub(1)?;
    let inputs = [as_int64(graph, left, depth)?, as_int64(graph, right, depth)?];
    Some(graph.pure(Operator::Int64(op), &inputs))
}
