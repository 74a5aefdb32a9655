//! Tests and conversions of values of every type, against the interpreter.

use minijs_object::Value;
use minijs_turbo::graph::{Class, Operator, Reason, Types};

use crate::harness::{EXITED, Engine, canonical};

const SAMPLES: [&str; 22] = [
    "undefined",
    "null",
    "true",
    "false",
    "0",
    "7",
    "-0",
    "3.5 * 2",
    "NaN",
    "''",
    "'ab'",
    "'a' + String('b')",
    "'ac'",
    "'x'.repeat(20) + 'y'.repeat(20)",
    "'\\u0100b'",
    "Symbol()",
    "0n",
    "5n",
    "2n + 3n",
    "[]",
    "Math.abs",
    "(() => {})",
];

fn samples(engine: &mut Engine) -> Vec<(&'static str, Value)> {
    SAMPLES.into_iter().map(|text| (text, engine.eval(text))).chain([("7 as a double", Value::double(7.0))]).collect()
}

/// Checks a unary operator against a JavaScript function, with the operand's type narrowed to each of `types`.
fn check(operator: Operator, expected: &str, types: &[Types]) {
    let engine = &mut Engine::new();
    let (samples, expected) = (samples(engine), engine.eval(expected));
    for &types in types {
        let compiled = engine.compile(|builder| {
            let value = builder.argument(0);
            builder.graph.set_type(value, types.into());
            builder.add(operator, &[value])
        });
        for &(text, value) in samples.iter().filter(|sample| types.contains(type_of(sample.1))) {
            let wanted = engine.vm.call(expected, Value::UNDEFINED, &[value]).unwrap();
            assert_eq!(
                canonical(engine.call(&compiled, &[value])),
                canonical(wanted),
                "{operator:?} {text}\n{}",
                compiled.listing
            );
        }
    }
}

fn type_of(value: Value) -> Types {
    let tests = [
        (value.is_number(), Types::NUMBER),
        (value.is_nullish(), Types::NULLISH),
        (value.is_boolean(), Types::BOOLEAN),
        (value.is_string(), Types::STRING),
        (value.is_symbol(), Types::SYMBOL),
        (value.is_bigint(), Types::BIGINT),
    ];
    tests.into_iter().find(|test| test.0).map_or(Types::OBJECT, |test| test.1)
}

fn unions() -> [Types; 7] {
    let or_nullish = |types| types | Types::NULLISH;
    let (number, string) = (or_nullish(Types::NUMBER), or_nullish(Types::STRING));
    [Types::VALUE, Types::CELL, Types::ODDBALL, number, string, or_nullish(Types::OBJECT), Types::UNIQUE]
}

#[test]
fn truthiness() {
    check(Operator::ToBoolean, "v => !!v", &unions());
}

#[test]
fn classes() {
    for (class, expected) in [
        (Class::Number, "v => typeof v == 'number'"),
        (Class::Boolean, "v => typeof v == 'boolean'"),
        (Class::String, "v => typeof v == 'string'"),
        (Class::Symbol, "v => typeof v == 'symbol'"),
        (Class::BigInt, "v => typeof v == 'bigint'"),
        (Class::Callable, "v => typeof v == 'function'"),
        (Class::Closure, "v => typeof v == 'function' && v != Math.abs"),
        (Class::Nullish, "v => v == null"),
        (Class::Object, "v => Object(v) === v"),
        (Class::Array, "Array.isArray"),
        (Class::Unique, "v => !['number', 'string', 'bigint'].includes(typeof v)"),
    ] {
        check(Operator::Is(class), expected, &unions());
    }
}

#[test]
fn oddballs_are_converted_only_if_asked() {
    let (number, oddball) = ("typeof v == 'number'", "v == null || typeof v == 'boolean'");
    for (operator, passes, result) in [
        (Operator::CheckNumber(false), number.to_string(), "v"),
        (Operator::CheckNumber(true), format!("{number} || {oddball}"), "+v"),
        (Operator::CheckTruncateToInt32(false), number.to_string(), "v | 0"),
        (Operator::CheckTruncateToInt32(true), format!("{number} || {oddball}"), "v | 0"),
    ] {
        check(operator, &format!("v => {passes} ? {result} : null"), &[Types::VALUE]);
    }
}

#[test]
fn strict_equality_as_a_value_and_as_a_check() {
    let engine = &mut Engine::new();
    let (lefts, rights, expected) = (samples(engine), samples(engine), engine.eval("(a, b) => a === b"));
    for is_checked in [false, true] {
        let compiled = engine.compile(|builder| {
            let inputs = [builder.argument(0), builder.argument(1)];
            let equal = builder.add(Operator::StrictEqual, &inputs);
            if !is_checked {
                return equal;
            }
            builder.add(Operator::Check(Reason::WrongValue, false), &[equal]);
            builder.constant(Value::FALSE)
        });
        for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
            let wanted = engine.vm.call(expected, Value::UNDEFINED, &[left.1, right.1]).unwrap();
            let wanted = if is_checked && wanted == Value::TRUE { EXITED } else { wanted };
            assert_eq!(engine.call(&compiled, &[left.1, right.1]), wanted, "{} === {}", left.0, right.0);
        }
    }
}

#[test]
fn a_code_unit_is_read_from_any_kind_of_string() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(|builder| {
        let inputs = [builder.argument(0), builder.int32_argument(1)];
        builder.add(Operator::StringCharCode, &inputs)
    });
    for (text, unit) in
        [("'a\\xe9'", 0xE9), ("'a\\u0100'", 0x100), ("'a' + 'b'.repeat(30)", 98), ("'a' + '\\u0101'.repeat(30)", 0x101)]
    {
        let string = engine.eval(text);
        assert_eq!(engine.call(&compiled, &[string, Value::int32(1)]), Value::int32(unit), "{text}");
    }
}

#[test]
fn strings_of_one_length_differ_wherever_a_character_does() {
    let engine = &mut Engine::new();
    let compiled = engine.compile(|builder| {
        let inputs = [builder.argument(0), builder.argument(1)];
        builder.add(Operator::StrictEqual, &inputs)
    });
    for length in [1, 7, 8, 9, 17] {
        let mut marked_at =
            |at| engine.eval(&format!("Array.from({{ length: {length} }}, (_, i) => i == {at} ? 1 : 0).join('')"));
        let (plain, others) = (marked_at(length), (0..=length).map(&mut marked_at).collect::<Vec<_>>());
        for (at, other) in others.into_iter().enumerate() {
            assert_eq!(engine.call(&compiled, &[plain, other]), Value::boolean(at == length), "{at} of {length}");
        }
    }
}
