//! Computes operators whose result follows from constant inputs, or from the types of their inputs.

use minijs_object::{Value, number};

use crate::graph::{Class, Graph, MinusZero, NodeId, Operator, Range, Relation, Rep, Rounding, Type, Types};
use crate::reducer::{Host, Reducer, Reduction};

pub struct ConstantFolding;

impl<H: Host> Reducer<H> for ConstantFolding {
    fn name(&self) -> &'static str {
        "constant folding"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        let operator = graph.operator(node);
        let value = match operator.output() {
            _ if graph.input_count(node) == 0 => None,
            Rep::Bit => fold_test(graph, node).map(|answer| graph.boolean(answer)),
            Rep::Int32 | Rep::Float64 => fold_number(graph, node).map(|number| graph.number(number)),
            Rep::None if check_passes(graph, node) => Some(NodeId::NONE),
            _ => None,
        };
        Reduction::maybe(graph, node, value)
    }
}

fn check_passes(graph: &Graph, node: NodeId) -> bool {
    let ty = |index| graph.ty(graph.input(node, index));
    match graph.operator(node) {
        Operator::CheckClass(class) => is_in(ty(0), class) == Some(true),
        Operator::CheckBounds => ty(0).range.within(Range::new(0, ty(1).range.min - 1)),
        Operator::WriteBarrier => !ty(1).may_be(Types::CELL),
        _ => false,
    }
}

/// Whether the values of a type are all in a class, or none are.
pub fn is_in(ty: Type, class: Class) -> Option<bool> {
    let (inside, touching) = class.types();
    decide(ty.is(inside), !ty.may_be(touching))
}

fn decide(always: bool, never: bool) -> Option<bool> {
    (always != never).then_some(always)
}

fn fold_test(graph: &Graph, node: NodeId) -> Option<bool> {
    let [left, right] = graph.padded_inputs(node);
    let (left_type, right_type) = (graph.ty(left), graph.ty(right));
    match graph.operator(node) {
        Operator::Not => graph.as_boolean(left).map(|value| !value),
        Operator::Is(class) => is_in(left_type, class),
        Operator::ToBoolean => {
            graph.truth_of(left).or(decide(left_type.is(Types::OBJECT | Types::SYMBOL), left_type.is(Types::NULLISH)))
        }
        Operator::Identical => {
            let constants = graph.operator(left).is_constant() && graph.operator(right).is_constant();
            decide(left == right, (constants && left != right) || !may_be_equal(left_type, right_type))
        }
        Operator::StrictEqual => (!may_be_equal(left_type, right_type)).then_some(false),
        Operator::Int32Compare(relation) => compare(relation, left_type.range, right_type.range),
        Operator::Uint32Compare(relation) => {
            let exactly = |node| graph.as_int32(node).map(|bits| Range::exactly((bits as u32).into()));
            let natural = |ty: Type| if ty.range.within(Range::NATURAL) { ty.range } else { Range::UINT32 };
            compare(
                relation,
                exactly(left).unwrap_or(natural(left_type)),
                exactly(right).unwrap_or(natural(right_type)),
            )
        }
        Operator::Float64Compare(relation) => {
            let (left, right) = (graph.as_number(left)?, graph.as_number(right)?);
            Some(match relation {
                Relation::Equal => left == right,
                Relation::Less => left < right,
                Relation::LessEqual => left <= right,
            })
        }
        _ => None,
    }
}

fn may_be_equal(left: Type, right: Type) -> bool {
    left.may_be(right.types)
        || [Types::NUMBER, Types::STRING].into_iter().any(|kind| left.may_be(kind) && right.may_be(kind))
}

/// The outcome of a comparison, if it is the same for all integers in the ranges.
pub fn compare(relation: Relation, left: Range, right: Range) -> Option<bool> {
    match relation {
        Relation::Equal => decide(left.min == left.max && left == right, left.intersect(right).is_empty()),
        Relation::Less => decide(left.max < right.min, left.min >= right.max),
        Relation::LessEqual => decide(left.max <= right.min, left.min > right.max),
    }
}

fn fold_number(graph: &Graph, node: NodeId) -> Option<f64> {
    let operator = graph.operator(node);
    let ty = graph.ty(node);
    if operator.is_pure() && ty.is(Types::INTEGER) && ty.range.min == ty.range.max {
        return Some(ty.range.min as f64);
    }
    let last = graph.input(node, graph.input_count(node) - 1);
    let (left, right) = (graph.as_number(graph.input(node, 0))?, graph.as_number(last)?);
    let exact = |number: f64| Value::number(number).as_int32().map(f64::from);
    match operator {
        Operator::CheckInt32(MinusZero::Fails) => exact(left),
        Operator::CheckInt32(_) => exact(left + 0.0),
        Operator::CheckedInt32Add => exact(left + right),
        Operator::CheckedInt32Sub => exact(left - right),
        Operator::CheckedInt32Mul(_) => exact(left * right),
        Operator::CheckedInt32Div => exact(left / right),
        Operator::CheckedInt32Mod => exact(left % right),
        Operator::CheckedUint32ToInt32 => (left >= 0.0).then_some(left),
        Operator::TruncateToInt32 => Some(number::to_int32(left).into()),
        Operator::Uint32ToFloat64 => Some((left as i32 as u32).into()),
        _ if operator.output() == Rep::Int32 => fold_int32(operator, left as i32, right as i32).map(f64::from),
        _ => fold_float64(operator, left, right),
    }
}

fn fold_int32(operator: Operator, left: i32, right: i32) -> Option<i32> {
    let (unsigned_left, unsigned_right) = (left as u32, right as u32);
    Some(match operator {
        Operator::Int32Add => left.wrapping_add(right),
        Operator::Int32Sub => left.wrapping_sub(right),
        Operator::Int32Mul => left.wrapping_mul(right),
        Operator::Int32Div | Operator::Int32Mod | Operator::Uint32Div | Operator::Uint32Mod if right == 0 => 0,
        Operator::Int32Div => left.wrapping_div(right),
        Operator::Int32Mod => left.wrapping_rem(right),
        Operator::Uint32Div => (unsigned_left / unsigned_right) as i32,
        Operator::Uint32Mod => (unsigned_left % unsigned_right) as i32,
        Operator::Int32And => left & right,
        Operator::Int32Or => left | right,
        Operator::Int32Xor => left ^ right,
        Operator::Int32Shl => left.wrapping_shl(unsigned_right),
        Operator::Int32Sar => left.wrapping_shr(unsigned_right),
        Operator::Int32Shr => unsigned_left.wrapping_shr(unsigned_right) as i32,
        Operator::Int32Clz => left.leading_zeros() as i32,
        _ => return None,
    })
}

fn fold_float64(operator: Operator, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        Operator::Float64Add => left + right,
        Operator::Float64Sub => left - right,
        Operator::Float64Mul => left * right,
        Operator::Float64Div => left / right,
        Operator::Float64Mod => left % right,
        Operator::Float64Negate => -left,
        Operator::Float64Abs => left.abs(),
        Operator::Float64Sqrt => left.sqrt(),
        Operator::Float64Round(Rounding::Down) => left.floor(),
        Operator::Float64Round(Rounding::Up) => left.ceil(),
        Operator::Float64Round(Rounding::TowardZero) => left.trunc(),
        Operator::Float64RoundToFloat32 => f64::from(left as f32),
        _ => return None,
    })
}
