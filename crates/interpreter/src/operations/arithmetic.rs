//! Arithmetic and conversions: the int32 and double cases inline, the rest through the shared operators.

use minijs_object::number::{power, remainder, to_int32};
use minijs_object::{Hint, JsResult, PreferredType, Value, Vm, operators};

use super::{Origin, Site};

pub(crate) trait Operator {
    /// Whether doubles are common enough, and cheap enough, to handle in the dispatch loop.
    const INLINES_DOUBLES: bool;
    /// The result, if it is an int32.
    fn on_int32(left: i32, right: i32) -> Option<i32>;
    fn on_doubles(left: f64, right: f64) -> Value;
    fn on_values(vm: &mut Vm, left: Value, right: Value) -> JsResult<Value>;
}

macro_rules! operators {
    ($($name:ident($general:expr, inline: $inline:literal) |$a:ident, $b:ident| $int32:expr, $doubles:expr;)*) => {$(
        pub(crate) struct $name;

        #[allow(unused_variables, reason = "a unary operator ignores its right operand")]
        impl Operator for $name {
            const INLINES_DOUBLES: bool = $inline;

            #[inline(always)]
            fn on_int32($a: i32, $b: i32) -> Option<i32> {
                $int32
            }

            #[inline(always)]
            fn on_doubles($a: f64, $b: f64) -> Value {
                $doubles
            }

            #[inline(always)]
            fn on_values(vm: &mut Vm, left: Value, right: Value) -> JsResult<Value> {
                $general(vm, left, right)
            }
        }
    )*};
}

operators! {
    Add(operators::add, inline: true) |a, b| a.checked_add(b), Value::double(a + b);
    Sub(operators::sub, inline: true) |a, b| a.checked_sub(b), Value::double(a - b);
    Mul(operators::mul, inline: true)
        |a, b| a.checked_mul(b).filter(|&product| product != 0 || (a | b) >= 0), Value::double(a * b);
    Div(operators::div, inline: true) |a, b| Value::number(f64::from(a) / f64::from(b)).as_int32(), Value::number(a / b);
    Mod(operators::rem, inline: false)
        |a, b| a.checked_rem(b).filter(|&rest| rest != 0 || a >= 0), Value::number(remainder(a, b));
    Exp(operators::exp, inline: false)
        |a, b| a.checked_pow(b.try_into().ok()?), Value::number(power(a, b));
    BitAnd(operators::bit_and, inline: false) |a, b| Some(a & b), Value::int32(to_int32(a) & to_int32(b));
    BitOr(operators::bit_or, inline: false) |a, b| Some(a | b), Value::int32(to_int32(a) | to_int32(b));
    BitXor(operators::bit_xor, inline: false) |a, b| Some(a ^ b), Value::int32(to_int32(a) ^ to_int32(b));
    Shl(operators::shl, inline: false)
        |a, b| Some(a.wrapping_shl(b as u32)), Value::int32(to_int32(a).wrapping_shl(to_int32(b) as u32));
    Sar(operators::sar, inline: false)
        |a, b| Some(a.wrapping_shr(b as u32)), Value::int32(to_int32(a).wrapping_shr(to_int32(b) as u32));
    Shr(operators::shr, inline: false)
        |a, b| (a as u32).wrapping_shr(b as u32).try_into().ok(), (to_int32(a) as u32).wrapping_shr(to_int32(b) as u32).into();

    Inc(|vm, a, _| operators::increment(vm, a), inline: true) |a, b| a.checked_add(1), Value::double(a + 1.0);
    Dec(|vm, a, _| operators::decrement(vm, a), inline: true) |a, b| a.checked_sub(1), Value::double(a - 1.0);
    Negate(|vm, a, _| operators::negate(vm, a), inline: true) |a, b| a.checked_neg().filter(|_| a != 0), Value::double(-a);
    BitNot(|vm, a, _| operators::bit_not(vm, a), inline: false) |a, b| Some(!a), Value::int32(!to_int32(a));
    ToNumber(|vm, a: Value, _| a.to_number(vm).map(Value::number), inline: true) |a, b| Some(a), Value::number(a);
    ToNumeric(|vm, a: Value, _| a.to_numeric(vm), inline: true) |a, b| Some(a), Value::number(a);
}

#[inline(always)]
pub(crate) fn binary<O: Operator>(vm: &mut Vm, at: Site, left: Value, right: Value) -> JsResult<Value> {
    if let (Some(left), Some(right)) = (left.as_int32(), right.as_int32()) {
        if let Some(result) = O::on_int32(left, right) {
            return Ok(Value::int32(result));
        }
    } else if O::INLINES_DOUBLES
        && let (Some(left), Some(right)) = (left.as_number(), right.as_number())
    {
        std::hint::cold_path();
        at.add_hint(Hint::NUMBER);
        return Ok(O::on_doubles(left, right));
    }
    general::<O>(vm, at.miss(), left, right)
}

#[inline(always)]
pub(crate) fn unary<O: Operator>(vm: &mut Vm, at: Site, operand: Value) -> JsResult<Value> {
    binary::<O>(vm, at, operand, operand)
}

#[inline(never)]
fn general<O: Operator>(vm: &mut Vm, origin: Origin, left: Value, right: Value) -> JsResult<Value> {
    let (Some(left_number), Some(right_number)) = (left.as_number(), right.as_number()) else {
        origin.record_operands(left, right);
        let result = O::on_values(vm, left, right)?;
        result.as_bigint().inspect(|result| origin.feedback.add_hint(origin.pc, Hint::of_bigint(result)));
        return Ok(result);
    };
    let result = O::on_doubles(left_number, right_number);
    let operands = if left.is_int32() && right.is_int32() { Hint::empty() } else { Hint::NUMBER };
    origin.feedback.add_hint(origin.pc, if result.is_int32() { operands } else { operands | Hint::OVERFLOW });
    Ok(result)
}

#[inline(never)]
pub(crate) fn to_string(vm: &mut Vm, origin: Origin, value: Value) -> JsResult<Value> {
    origin.record_operands(value, value);
    value.to_js_string(vm).map(Value::from)
}

#[inline(always)]
pub(crate) fn to_property_key(vm: &mut Vm, at: Site, key: Value, object: Value) -> JsResult<Value> {
    if !key.is_object() {
        return Ok(key);
    }
    at.outline(vm, move |vm, origin| {
        origin.record_operands(key, key);
        if object.is_nullish() { Ok(key) } else { key.to_primitive(vm, PreferredType::String) }
    })
}
