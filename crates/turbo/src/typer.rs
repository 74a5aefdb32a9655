//! The type of each operator's result, and the analysis that carries types around loops.

use minijs_object::Value;

use crate::graph::{Element, Graph, MinusZero, NodeId, Operator, Parameter, Range, Rep, Role, Type, Types, Width};
use crate::reducer::{Host, Reducer, Reduction};

/// Narrows a node's type when those of its inputs have narrowed.
pub struct Typer;

impl<H: Host> Reducer<H> for Typer {
    fn name(&self) -> &'static str {
        "typer"
    }

    fn reduce(&mut self, host: &mut H, node: NodeId) -> Reduction {
        let graph: &mut Graph = host;
        if follows_inputs(graph, node) {
            let ty = type_of(graph, node).intersect(graph.ty(node));
            graph.set_type(node, ty);
        }
        Reduction::Unchanged
    }
}

/// Finds the least types that hold around loops, starting from none.
pub fn type_graph(graph: &mut Graph) {
    let mut nodes = graph.live_nodes();
    nodes.retain(|&node| follows_inputs(graph, node));
    nodes.iter().for_each(|&node| graph.set_type(node, Type::NONE));
    let mut changed = true;
    while changed {
        changed = false;
        for &node in &nodes {
            let old = graph.ty(node);
            let mut new = type_of(graph, node).union(old);
            if graph.has_back_edge(node) {
                new = widen(old, new);
            }
            changed |= new != old;
            graph.set_type(node, new);
        }
    }
}

/// Moves a bound that has moved on to the next of a few, so that a counter is not followed step by step.
fn widen(old: Type, new: Type) -> Type {
    if old.range.is_empty() || new.range == old.range {
        return new;
    }
    let mut range = new.range;
    if range.min < old.range.min {
        range.min = [0, -1, Range::INT32.min].into_iter().find(|&min| min <= range.min).unwrap_or(Range::SAFE.min);
    }
    if range.max > old.range.max {
        range.max =
            [Range::INT32.max, Range::UINT32.max].into_iter().find(|&max| max >= range.max).unwrap_or(Range::SAFE.max);
    }
    new.union(Type::integers(range))
}

fn follows_inputs(graph: &Graph, node: NodeId) -> bool {
    match graph.operator(node) {
        Operator::Phi(_) | Operator::Select(_) | Operator::BoxCanonical | Operator::Change(..) => true,
        Operator::LoadField(_) | Operator::LoadElement(_) | Operator::CallHelper(_) => false,
        operator => matches!(operator.output(), Rep::Int32 | Rep::Float64) && graph.input_count(node) > 0,
    }
}

/// The type of a new node. Whoever adds a cell constant, an allocation or a call may narrow it.
pub fn initial_type(graph: &Graph, node: NodeId) -> Type {
    match graph.operator(node) {
        Operator::Phi(rep) if graph.has_back_edge(node) => types_of_rep(rep).into(),
        _ => type_of(graph, node),
    }
}

fn types_of_rep(rep: Rep) -> Types {
    match rep {
        Rep::None => Types::empty(),
        Rep::Tagged | Rep::Any => Types::ANY,
        Rep::Int32 => Types::INT32,
        Rep::Float64 => Types::NUMBER,
        Rep::Bit => Types::BOOLEAN,
        Rep::Word => Types::RAW,
    }
}

fn type_of(graph: &Graph, node: NodeId) -> Type {
    let operator = graph.operator(node);
    let input = |index| graph.ty(graph.input(node, index));
    if let Some(number) = graph.as_number(node) {
        return Type::number(number);
    }
    match operator {
        Operator::Constant(bits) => constant_types(bits).into(),
        Operator::Phi(_) => graph.inputs(node).fold(Type::NONE, |ty, input| ty.union(graph.ty(input))),
        Operator::Select(_) => input(1).union(input(2)),
        Operator::Change(Rep::Bit, Rep::Int32) => Type::integers(Range::new(0, 1)),
        Operator::Change(..) | Operator::BoxCanonical => input(0),
        Operator::Parameter(Parameter::Argc) => Type::integers(Range::NATURAL),
        Operator::Parameter(Parameter::Callee) => Types::CLOSURE.into(),
        Operator::Parameter(Parameter::Context) => Types::INTERNAL.into(),
        Operator::Parameter(Parameter::NewTarget) => (Types::CALLABLE | Types::UNDEFINED).into(),
        Operator::Parameter(Parameter::Argument(_)) | Operator::Call | Operator::Catch => Types::VALUE.into(),
        Operator::Allocate(_) => Types::CELL.into(),
        Operator::LoadField(field)
            if matches!(field.role, Role::Length | Role::Capacity) || field.width == Width::Uint8 =>
        {
            Type::integers(Range::NATURAL)
        }
        Operator::LoadField(field) => field.types.into(),
        Operator::LoadElement(element) => element_type(element),
        Operator::CallHelper(helper) => helper.result_types().into(),
        Operator::BoxBigInt(_) | Operator::BigIntArithmetic(_) => Types::BIGINT.into(),
        Operator::Int64ToFloat64 => (Types::INTEGER | Types::EXTREME).into(),
        Operator::StringCharCode => Type::integers(Range::new(0, 0xFFFF)),
        Operator::CheckInt32(minus_zero) => {
            let zero = minus_zero != MinusZero::Fails && input(0).may_be(Types::MINUS_ZERO);
            let range = input(0).range.intersect(Range::INT32);
            Type::integers(if zero { range.union(Range::exactly(0)) } else { range })
        }
        Operator::CheckNumber(false) => input(0).intersect(Types::NUMBER.into()),
        Operator::TruncateToInt32 | Operator::CheckTruncateToInt32(_) if input(0).is(Types::INT32) => input(0),
        Operator::Uint32ToFloat64 => Type::integers(unsigned(int32_range(input(0)))),
        _ if operator.input(0) == Rep::Int32 && operator.output() == Rep::Int32 => {
            let last = graph.input_count(node) - 1;
            Type::integers(int32_result(operator, int32_range(input(0)), int32_range(input(last))))
        }
        _ if operator.input(0) == Rep::Float64 && operator.output() == Rep::Float64 => {
            float64_result(operator, input(0), input(graph.input_count(node) - 1))
        }
        _ => types_of_rep(operator.output()).into(),
    }
}

fn constant_types(bits: u64) -> Types {
    let oddballs = [
        (Value::UNDEFINED, Types::UNDEFINED),
        (Value::NULL, Types::NULL),
        (Value::TRUE, Types::BOOLEAN),
        (Value::FALSE, Types::BOOLEAN),
        (Value::HOLE, Types::HOLE),
    ];
    oddballs.into_iter().find(|(value, _)| value.bits() == bits).map_or(Types::CELL, |(_, types)| types)
}

fn element_type(element: Element) -> Type {
    Type::integers(match element {
        Element::Tagged(types) => return types.into(),
        Element::Volatile(types) => return types.into(),
        Element::Float32 | Element::Float64 => return Types::NUMBER.into(),
        Element::Int64 => return Types::RAW.into(),
        Element::Int8 => Range::new(-128, 127),
        Element::Uint8 => Range::new(0, 255),
        Element::Int16 => Range::new(-32768, 32767),
        Element::Uint16 => Range::new(0, 65535),
        Element::Int32 | Element::Uint32 => Range::INT32,
    })
}

fn int32_range(ty: Type) -> Range {
    ty.range.intersect(Range::INT32)
}

/// The range of the same bits, read without sign.
fn unsigned(range: Range) -> Range {
    if range.within(Range::NATURAL) { range } else { Range::UINT32 }
}

/// The range of an addition, subtraction or multiplication if nothing wrapped or failed.
pub fn exact_result(operator: Operator, left: Range, right: Range) -> Option<Range> {
    Some(match operator {
        Operator::Int32Add | Operator::CheckedInt32Add | Operator::Float64Add => {
            left.combine(right, i64::saturating_add)
        }
        Operator::Int32Sub | Operator::CheckedInt32Sub | Operator::Float64Sub => {
            left.combine(right, i64::saturating_sub)
        }
        Operator::Int32Mul | Operator::CheckedInt32Mul(_) | Operator::Float64Mul => {
            left.combine(right, i64::saturating_mul)
        }
        _ => return None,
    })
}

/// Whether a product of integers from these ranges can be -0.
pub fn product_may_be_minus_zero(left: Range, right: Range) -> bool {
    (left.contains(0) && right.min < 0) || (right.contains(0) && left.min < 0)
}

/// The range of a 32-bit operator's result. A unary one has its operand on both sides.
pub fn int32_result(operator: Operator, left: Range, right: Range) -> Range {
    if left.is_empty() || right.is_empty() {
        return Range::EMPTY;
    }
    let natural = left.min >= 0 && right.min >= 0;
    let count = if right.within(Range::new(0, 31)) { right } else { Range::new(0, 31) };
    let magnitude = |range: Range| range.max.max(-range.min);
    let range = match operator {
        Operator::CheckedInt32Add | Operator::CheckedInt32Sub | Operator::CheckedInt32Mul(_) => {
            exact_result(operator, left, right).map_or(Range::INT32, |range| range.intersect(Range::INT32))
        }
        Operator::CheckedUint32ToInt32 => left.intersect(Range::NATURAL),
        Operator::Int32Div | Operator::CheckedInt32Div | Operator::Uint32Div if natural => {
            Range::new(0, left.max / right.min.max(1))
        }
        Operator::Int32Div | Operator::CheckedInt32Div => Range::new(-magnitude(left), magnitude(left)),
        Operator::Int32Mod | Operator::CheckedInt32Mod => remainder(left, magnitude(right)),
        Operator::Uint32Mod if right.min >= 0 => remainder(unsigned(left), right.max),
        Operator::Int32And if left.min >= 0 || right.min >= 0 => {
            Range::new(0, unsigned(left).max.min(unsigned(right).max))
        }
        Operator::Int32Or if right == Range::exactly(0) => left,
        Operator::Int32Or | Operator::Int32Xor if natural => {
            Range::new(0, (left.max.max(right.max) as u64 + 1).next_power_of_two() as i64 - 1)
        }
        Operator::Int32Shl => left.combine(count, |value, count| value << count),
        Operator::Int32Sar => left.combine(count, |value, count| value >> count),
        Operator::Int32Shr => unsigned(left).combine(count, |value, count| value >> count),
        Operator::Int32Clz => Range::new(0, 32),
        _ => exact_result(operator, left, right).unwrap_or(Range::INT32),
    };
    if range.within(Range::INT32) { range } else { Range::INT32 }
}

/// A remainder has the sign of its dividend, and is smaller than its divisor.
fn remainder(dividend: Range, divisor_magnitude: i64) -> Range {
    let limit = (divisor_magnitude - 1).max(0);
    Range::new(dividend.min.clamp(-limit, 0), dividend.max.clamp(0, limit))
}

fn float64_result(operator: Operator, left: Type, right: Type) -> Type {
    let whole = Type::from(Types::NUMBER - Types::FRACTION);
    let both = left.union(right);
    let integers = both.is(Types::INTEGER | Types::MINUS_ZERO);
    let with_zero = |ty: Type| if ty.may_be(Types::MINUS_ZERO) { ty.range.union(Range::exactly(0)) } else { ty.range };
    let (left_range, right_range) = (with_zero(left), with_zero(right));
    let and = |range: Range, types: Types, present: bool| {
        Type::integers(range).union(if present { types.into() } else { Type::NONE })
    };
    if left.types.is_empty() || right.types.is_empty() {
        return Type::NONE;
    }
    match operator {
        Operator::Float64Add | Operator::Float64Sub | Operator::Float64Mul if integers => {
            let signed_zero = operator == Operator::Float64Mul && product_may_be_minus_zero(left_range, right_range);
            let range = exact_result(operator, left_range, right_range).unwrap_or(Range::SAFE);
            and(range, Types::MINUS_ZERO, signed_zero || both.may_be(Types::MINUS_ZERO))
        }
        Operator::Float64Mod if integers => {
            let range = remainder(left_range, right_range.max.max(-right_range.min));
            let ty = and(range, Types::MINUS_ZERO, left_range.min < 0 || left.may_be(Types::MINUS_ZERO));
            ty.union(and(Range::EMPTY, Types::EXTREME, right_range.contains(0)))
        }
        Operator::Float64Min | Operator::Float64Max => both.intersect(Types::NUMBER.into()),
        Operator::Float64Round(_) | Operator::Float64RoundHalfUp => whole,
        Operator::Float64Div | Operator::Float64Sqrt => Types::NUMBER.into(),
        _ if both.may_be(Types::FRACTION) => Types::NUMBER.into(),
        _ => whole,
    }
}
