//! Arithmetic on doubles, and conversions from them, at their edges.

use minijs_object::{Value, number};
use minijs_turbo::graph::{Element, MinusZero, Operator, Relation, Rounding, Types};

use crate::harness::{Builder, EXITED, Engine, canonical, check_binary};

const TWO_63: f64 = (1u64 << 63) as f64;
const EDGES: [f64; 16] = [
    0.0,
    -0.0,
    1.0,
    -1.5,
    0.499_999_999_999_999_94,
    -0.5,
    7.0,
    2_147_483_647.0,
    2_147_483_648.0,
    -2_147_483_648.0,
    4_503_599_627_370_497.0,
    TWO_63 - 1024.0,
    TWO_63,
    1e21,
    f64::NEG_INFINITY,
    f64::NAN,
];

fn check(operator: Operator, expected: impl Fn(f64, f64) -> Value) {
    check_binary(operator, &EDGES, (Builder::float_argument, Builder::float, Value::number), expected);
}

fn arithmetic(operator: Operator, expected: fn(f64, f64) -> f64) {
    check(operator, |left, right| Value::number(expected(left, right)));
}

/// The operand is unboxed first if `unboxes`.
fn check_unary(operator: Operator, unboxes: bool, expected: impl Fn(f64) -> Value) {
    for mut engine in Engine::for_each_processor() {
        let compiled = engine.compile(|builder| {
            let value = if unboxes { builder.float_argument(0) } else { builder.argument(0) };
            builder.add(operator, &[value])
        });
        for (value, boxed) in
            EDGES.into_iter().flat_map(|value| [(value, Value::number(value)), (value, Value::double(value))])
        {
            let found = engine.call(&compiled, &[boxed]);
            assert_eq!(canonical(found), canonical(expected(value)), "{operator:?} {value}\n{}", compiled.listing);
        }
    }
}

#[test]
fn the_four_operations() {
    arithmetic(Operator::Float64Add, |left, right| left + right);
    arithmetic(Operator::Float64Sub, |left, right| left - right);
    arithmetic(Operator::Float64Mul, |left, right| left * right);
    arithmetic(Operator::Float64Div, |left, right| left / right);
}

#[test]
fn remainders_are_exact() {
    arithmetic(Operator::Float64Mod, |left, right| left % right);
}

#[test]
fn minimum_and_maximum_know_nan_and_minus_zero() {
    arithmetic(Operator::Float64Min, number::min);
    arithmetic(Operator::Float64Max, number::max);
}

#[test]
fn no_relation_holds_for_nan() {
    check(Operator::Float64Compare(Relation::Equal), |left, right| Value::boolean(left == right));
    check(Operator::Float64Compare(Relation::Less), |left, right| Value::boolean(left < right));
    check(Operator::Float64Compare(Relation::LessEqual), |left, right| Value::boolean(left <= right));
}

#[test]
fn rounding_and_signs() {
    let check =
        |operator, expected: fn(f64) -> f64| check_unary(operator, true, |value| Value::number(expected(value)));
    check(Operator::Float64Negate, |value| -value);
    check(Operator::Float64Abs, f64::abs);
    check(Operator::Float64Sqrt, f64::sqrt);
    check(Operator::Float64Round(Rounding::Down), f64::floor);
    check(Operator::Float64Round(Rounding::Up), f64::ceil);
    check(Operator::Float64Round(Rounding::TowardZero), f64::trunc);
    check(Operator::Float64Round(Rounding::TiesToEven), f64::round_ties_even);
    check(Operator::Float64RoundHalfUp, number::round);
    check(Operator::Float64RoundToFloat32, |value| (value as f32).into());
    check(Operator::BoxCanonical, |value| value);
}

#[test]
fn an_int32_is_taken_however_it_is_boxed() {
    let exact = |value| Some(Value::number(value)).filter(|value| value.is_int32()).unwrap_or(EXITED);
    for unboxes in [false, true] {
        check_unary(Operator::CheckInt32(MinusZero::Fails), unboxes, exact);
        check_unary(Operator::CheckInt32(MinusZero::IsZero), unboxes, |value| exact(value + 0.0));
        check_unary(Operator::TruncateToInt32, unboxes, |value| Value::int32(number::to_int32(value)));
    }
}

#[test]
fn a_nan_with_a_payload_is_boxed_as_the_canonical_one() {
    let (engine, payload) = (&mut Engine::new(), [u64::MAX]);
    let compiled = engine.compile(|builder| {
        let inputs = [builder.graph.word(payload.as_ptr() as u64), builder.int32(0), builder.argument(0)];
        let (loaded, one) = (builder.add(Operator::LoadElement(Element::Float64), &inputs), builder.float(1.0));
        builder.graph.set_type(loaded, Types::NUMBER.into());
        builder.add(Operator::Float64Add, &[loaded, one])
    });
    assert_eq!(engine.call(&compiled, &[]).bits(), Value::NAN.bits());
}
