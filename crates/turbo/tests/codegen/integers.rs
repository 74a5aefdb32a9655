//! 32-bit arithmetic at its edges.

use minijs_object::Value;
use minijs_turbo::graph::{MinusZero, NodeId, Operator, Relation, Rep};

use crate::harness::{Builder, Compiled, EXITED, Engine, check_binary};

const EDGES: [i32; 16] = [0, 1, -1, 2, 3, -4, 7, -7, 31, 32, 255, 65535, 1 << 30, i32::MAX, i32::MIN + 1, i32::MIN];

fn check(operator: Operator, expected: impl Fn(i32, i32) -> Value) {
    check_binary(operator, &EDGES, (Builder::int32_argument, Builder::int32, Value::int32), expected);
}

fn wrapping(operator: Operator, expected: fn(i32, i32) -> i32) {
    check(operator, |left, right| Value::int32(expected(left, right)));
}

/// It has to give what arithmetic on doubles gives, or exit if that is no int32.
fn checked(operator: Operator, expected: fn(f64, f64) -> f64) {
    check(operator, |left, right| {
        Some(Value::number(expected(left.into(), right.into()))).filter(|value| value.is_int32()).unwrap_or(EXITED)
    });
}

#[test]
fn sums_and_products_wrap() {
    wrapping(Operator::Int32Add, i32::wrapping_add);
    wrapping(Operator::Int32Sub, i32::wrapping_sub);
    wrapping(Operator::Int32Mul, i32::wrapping_mul);
}

#[test]
fn bitwise_operators_and_shifts() {
    wrapping(Operator::Int32And, |left, right| left & right);
    wrapping(Operator::Int32Or, |left, right| left | right);
    wrapping(Operator::Int32Xor, |left, right| left ^ right);
    wrapping(Operator::Int32Shl, |left, right| left.wrapping_shl(right as u32));
    wrapping(Operator::Int32Sar, |left, right| left.wrapping_shr(right as u32));
    wrapping(Operator::Int32Shr, |left, right| (left as u32).wrapping_shr(right as u32) as i32);
}

#[test]
fn wrapping_division_gives_zero_for_a_divisor_of_zero() {
    wrapping(Operator::Int32Div, |left, right| if right == 0 { 0 } else { left.wrapping_div(right) });
    wrapping(Operator::Int32Mod, |left, right| left.checked_rem(right).unwrap_or(0));
    wrapping(Operator::Uint32Div, |left, right| (left as u32).checked_div(right as u32).unwrap_or(0) as i32);
    wrapping(Operator::Uint32Mod, |left, right| (left as u32).checked_rem(right as u32).unwrap_or(0) as i32);
}

#[test]
fn checked_sums_and_products_exit_unless_the_result_is_an_int32() {
    checked(Operator::CheckedInt32Add, |left, right| left + right);
    checked(Operator::CheckedInt32Sub, |left, right| left - right);
    checked(Operator::CheckedInt32Mul(MinusZero::Fails), |left, right| left * right);
    checked(Operator::CheckedInt32Mul(MinusZero::IsZero), |left, right| left * right + 0.0);
}

#[test]
fn checked_division_exits_unless_the_result_is_an_int32() {
    checked(Operator::CheckedInt32Div, |left, right| left / right);
    checked(Operator::CheckedInt32Mod, |left, right| left % right);
}

#[test]
fn comparisons_with_and_without_sign() {
    let comparison =
        |operator, expected: fn(i32, i32) -> bool| check(operator, |left, right| Value::boolean(expected(left, right)));
    comparison(Operator::Int32Compare(Relation::Equal), |left, right| left == right);
    comparison(Operator::Int32Compare(Relation::Less), |left, right| left < right);
    comparison(Operator::Int32Compare(Relation::LessEqual), |left, right| left <= right);
    comparison(Operator::Uint32Compare(Relation::Less), |left, right| (left as u32) < right as u32);
    comparison(Operator::Uint32Compare(Relation::LessEqual), |left, right| left as u32 <= right as u32);
}

/// Gives the code, for a look at its instructions.
fn check_unary(
    engine: &mut Engine,
    build: impl Fn(&mut Builder, NodeId) -> NodeId,
    expected: impl Fn(i32) -> i32,
) -> Compiled {
    let compiled = engine.compile(|builder| {
        let value = builder.int32_argument(0);
        build(builder, value)
    });
    for value in EDGES.into_iter().chain([0x1234_5680, -0x1234_5680]) {
        assert_eq!(
            engine.call(&compiled, &[Value::int32(value)]),
            Value::int32(expected(value)),
            "{value}\n{}",
            compiled.listing
        );
    }
    compiled
}

fn with_constant(builder: &mut Builder, operator: Operator, value: NodeId, constant: i32) -> NodeId {
    let constant = builder.int32(constant);
    builder.add(operator, &[value, constant])
}

#[test]
fn a_natural_number_is_divided_by_a_constant_without_a_division() {
    let engine = &mut Engine::new();
    for divisor in [3, 7, 8, 10, 641, 1_000_000_007, i32::MAX] {
        let remainder = |builder: &mut Builder, value| {
            let natural = with_constant(builder, Operator::Int32And, value, i32::MAX);
            with_constant(builder, Operator::CheckedInt32Mod, natural, divisor)
        };
        let compiled = check_unary(engine, remainder, |value| (value & i32::MAX) % divisor);
        assert_eq!(compiled.count("idiv") + compiled.count("div"), 0);
    }
}

#[test]
fn pairs_of_shifts_become_rotations_and_extensions() {
    let engine = &mut Engine::new();
    let rotate = |builder: &mut Builder, value| {
        let halves = [(Operator::Int32Shl, 5), (Operator::Int32Shr, 27)];
        let halves = halves.map(|(shift, count)| with_constant(builder, shift, value, count));
        builder.add(Operator::Int32Or, &halves)
    };
    let compiled = check_unary(engine, rotate, |value| value.rotate_left(5));
    assert_eq!(compiled.count("rol") + compiled.count("rorx"), 1);
    for (up, down, extensions) in [(24, 24, 1), (16, 16, 1), (24, 16, 0)] {
        let extend = |builder: &mut Builder, value| {
            let high = with_constant(builder, Operator::Int32Shl, value, up);
            with_constant(builder, Operator::Int32Sar, high, down)
        };
        assert_eq!(check_unary(engine, extend, |value| value << up >> down).count("movsx"), extensions);
    }
}

#[test]
fn leading_zeros_are_counted() {
    for engine in &mut Engine::for_each_processor() {
        check_unary(
            engine,
            |builder, value| builder.add(Operator::Int32Clz, &[value]),
            |value| value.leading_zeros() as i32,
        );
    }
}

#[test]
fn a_select_on_a_comparison_is_a_conditional_move() {
    let at_most_nine = |builder: &mut Builder, value| {
        let (is_less, nine) =
            (with_constant(builder, Operator::Int32Compare(Relation::Less), value, 9), builder.int32(9));
        builder.add(Operator::Select(Rep::Int32), &[is_less, value, nine])
    };
    assert_eq!(check_unary(&mut Engine::new(), at_most_nine, |value| value.min(9)).count("cmovge"), 1);
}
