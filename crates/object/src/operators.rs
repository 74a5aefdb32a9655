//! The language's operators, on any values. Numbers take an inlined path, and all else a call.

use std::cmp::Ordering;

use minijs_heap::Gc;

use crate::bigint::BigIntOperator;
use crate::number::{self, to_int32};
use crate::{BigInt, JsResult, PreferredType, Unpacked, Value, Vm};

macro_rules! arithmetic {
    ($($(#[$doc:meta])* $name:ident, $bigint:ident, |$left:ident, $right:ident| $numbers:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(vm: &mut Vm, left: Value, right: Value) -> JsResult<Value> {
            let on_numbers = |$left: f64, $right: f64| Value::from($numbers);
            match (left.as_number(), right.as_number()) {
                (Some(left), Some(right)) => Ok(on_numbers(left, right)),
                _ => match (left.as_bigint(), right.as_bigint()) {
                    (Some(left), Some(right)) => BigIntOperator::$bigint.apply(vm, left, right).map(Value::from),
                    _ => convert_and_apply(vm, left, right, BigIntOperator::$bigint, on_numbers),
                },
            }
        }
    )*};
}

arithmetic! {
    /// `+` on values that are not to be concatenated.
    add_numeric, Add, |left, right| left + right;
    /// `-`
    sub, Subtract, |left, right| left - right;
    /// `*`
    mul, Multiply, |left, right| left * right;
    /// `/`
    div, Divide, |left, right| left / right;
    /// `%`
    rem, Remainder, |left, right| number::remainder(left, right);
    /// `**`
    exp, Exponentiate, |left, right| number::power(left, right);
    /// `&`
    bit_and, And, |left, right| to_int32(left) & to_int32(right);
    /// `|`
    bit_or, Or, |left, right| to_int32(left) | to_int32(right);
    /// `^`
    bit_xor, Xor, |left, right| to_int32(left) ^ to_int32(right);
    /// `<<`
    shl, ShiftLeft, |left, right| to_int32(left).wrapping_shl(to_int32(right) as u32);
    /// `>>`
    sar, ShiftRight, |left, right| to_int32(left).wrapping_shr(to_int32(right) as u32);
    /// `>>>`
    shr, UnsignedShiftRight, |left, right| (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32);
}

fn convert_and_apply(
    vm: &mut Vm,
    left: Value,
    right: Value,
    on_bigints: BigIntOperator,
    on_numbers: fn(f64, f64) -> Value,
) -> JsResult<Value> {
    let (left, right) = (left.to_numeric(vm)?, right.to_numeric(vm)?);
    if let (Some(left), Some(right)) = (left.as_bigint(), right.as_bigint()) {
        return on_bigints.apply(vm, left, right).map(Value::from);
    }
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(on_numbers(left, right)),
        _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
    }
}

/// `+`
#[inline]
pub fn add(vm: &mut Vm, left: Value, right: Value) -> JsResult<Value> {
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        Ok((left + right).into())
    } else if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        vm.concat(left, right).map(Value::from)
    } else if let (Some(left), Some(right)) = (left.as_bigint(), right.as_bigint()) {
        BigIntOperator::Add.apply(vm, left, right).map(Value::from)
    } else if let (Some(left), Some(right)) = (left.as_string(), right.as_int32()) {
        let right = vm.integer_string(right);
        vm.concat(left, right).map(Value::from)
    } else {
        convert_and_add(vm, left, right)
    }
}

fn convert_and_add(vm: &mut Vm, left: Value, right: Value) -> JsResult<Value> {
    let left = left.to_primitive(vm, PreferredType::Default)?;
    let right = right.to_primitive(vm, PreferredType::Default)?;
    if !left.is_string() && !right.is_string() {
        return add_numeric(vm, left, right);
    }
    let (left, right) = (left.to_js_string(vm)?, right.to_js_string(vm)?);
    vm.concat(left, right).map(Value::from)
}

/// Applies a unary operator, which for a BigInt is a binary one with a constant on the right.
#[inline]
fn unary(vm: &mut Vm, value: Value, on_number: fn(f64) -> f64, on_bigint: (BigIntOperator, i64)) -> JsResult<Value> {
    let numeric = value.to_numeric(vm)?;
    let Some(bigint) = numeric.as_bigint() else {
        return Ok(on_number(numeric.as_number().expect("a numeric value is a number or a BigInt")).into());
    };
    let constant = BigInt::from_i64(vm, on_bigint.1);
    on_bigint.0.apply(vm, bigint, constant).map(Value::from)
}

/// Unary `-`
pub fn negate(vm: &mut Vm, value: Value) -> JsResult<Value> {
    unary(vm, value, |number| -number, (BigIntOperator::Multiply, -1))
}

/// `~`
pub fn bit_not(vm: &mut Vm, value: Value) -> JsResult<Value> {
    unary(vm, value, |number| (!to_int32(number)).into(), (BigIntOperator::Xor, -1))
}

/// The new value of `++`.
pub fn increment(vm: &mut Vm, value: Value) -> JsResult<Value> {
    unary(vm, value, |number| number + 1.0, (BigIntOperator::Add, 1))
}

/// The new value of `--`.
pub fn decrement(vm: &mut Vm, value: Value) -> JsResult<Value> {
    unary(vm, value, |number| number - 1.0, (BigIntOperator::Subtract, 1))
}

/// The order that `<` and its kin test. `None` if the values have none, as with NaN.
#[inline]
pub fn compare(vm: &mut Vm, left: Value, right: Value) -> JsResult<Option<Ordering>> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(left.partial_cmp(&right)),
        _ => match (left.as_bigint(), right.as_bigint()) {
            (Some(left), Some(right)) => Ok(Some(left.compare(&right))),
            _ => match (left.as_string(), right.as_string()) {
                (Some(left), Some(right)) => left.compare(vm, right).map(Some),
                _ => convert_and_compare(vm, left, right),
            },
        },
    }
}

fn convert_and_compare(vm: &mut Vm, left: Value, right: Value) -> JsResult<Option<Ordering>> {
    let left = left.to_primitive(vm, PreferredType::Number)?;
    let right = right.to_primitive(vm, PreferredType::Number)?;
    if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        left.compare(vm, right).map(Some)
    } else if let Some(left) = left.as_bigint() {
        compare_bigint(vm, left, right)
    } else if let Some(right) = right.as_bigint() {
        Ok(compare_bigint(vm, right, left)?.map(Ordering::reverse))
    } else {
        Ok(left.to_number(vm)?.partial_cmp(&right.to_number(vm)?))
    }
}

fn compare_bigint(vm: &mut Vm, bigint: Gc<BigInt>, primitive: Value) -> JsResult<Option<Ordering>> {
    Ok(match primitive.unpack() {
        Unpacked::BigInt(other) => Some(bigint.compare(&other)),
        Unpacked::String(text) => BigInt::from_string(vm, text)?.map(|other| bigint.compare(&other)),
        _ => bigint.compare_to_number(primitive.to_number(vm)?),
    })
}

/// `<`
#[inline]
pub fn less(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    Ok(compare(vm, left, right)?.is_some_and(Ordering::is_lt))
}

/// `<=`
#[inline]
pub fn less_equal(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    Ok(compare(vm, left, right)?.is_some_and(Ordering::is_le))
}

/// `>`
#[inline]
pub fn greater(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    Ok(compare(vm, left, right)?.is_some_and(Ordering::is_gt))
}

/// `>=`
#[inline]
pub fn greater_equal(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    Ok(compare(vm, left, right)?.is_some_and(Ordering::is_ge))
}

/// `===`
#[inline]
pub fn strict_equals(vm: &mut Vm, left: Value, right: Value) -> bool {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => left == right,
        _ => same_non_number(vm, left, right),
    }
}

/// The spec's SameValue, which `Object.is` tests.
#[inline]
pub fn same_value(vm: &mut Vm, left: Value, right: Value) -> bool {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Value::double(left) == Value::double(right),
        _ => same_non_number(vm, left, right),
    }
}

/// The spec's SameValueZero: as `===`, except that NaN equals itself.
#[inline]
pub fn same_value_zero(vm: &mut Vm, left: Value, right: Value) -> bool {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => left == right || (left.is_nan() && right.is_nan()),
        _ => same_non_number(vm, left, right),
    }
}

#[inline]
fn same_non_number(vm: &mut Vm, left: Value, right: Value) -> bool {
    if left == right {
        true
    } else if let Some(left) = left.as_string() {
        right.as_string().is_some_and(|right| left.equals(vm, right))
    } else {
        left.as_bigint().is_some_and(|left| right.as_bigint().is_some_and(|right| left.equals(&right)))
    }
}

/// `==`
pub fn loose_equals(vm: &mut Vm, left: Value, right: Value) -> JsResult<bool> {
    if left.is_nullish() || right.is_nullish() {
        return Ok(left.is_nullish() && right.is_nullish());
    }
    if left.is_object() && right.is_object() {
        return Ok(left == right);
    }
    let left = left.to_primitive(vm, PreferredType::Default)?;
    let right = right.to_primitive(vm, PreferredType::Default)?;
    let never_converts = |value: Value| value.is_nullish() || value.is_symbol();
    if (left.is_string() && right.is_string()) || never_converts(left) || never_converts(right) {
        return Ok(strict_equals(vm, left, right));
    }
    Ok(compare(vm, left, right)? == Some(Ordering::Equal))
}
