//! `Number`.

use minijs_object::definition::{constant, intrinsic, method};
use minijs_object::number::{self, MAX_SAFE_INTEGER};
use minijs_object::shortcut::{on_primitive_arguments, on_primitives};
use minijs_object::{
    Args, BuiltinId, Definition, Intrinsic, JsResult, Native, NumberTest, Value, Vm, query_method, shortcut,
};

use super::digits;

/// The most digits that the formatting methods give.
const MAX_DIGITS: f64 = 100.0;
/// From this magnitude on, a number's usual text has an exponent.
const EXPONENT_THRESHOLD: f64 = 1e21;

pub(super) static NUMBER: Definition = Definition::class(
    Intrinsic::Number,
    Intrinsic::NumberPrototype,
    &Native::constructor("Number", 1, construct)
        .with_query(shortcut!(on_primitive_arguments, construct))
        .known_as(BuiltinId::Number),
)
.made_by(|vm, parent| vm.new_wrapper(parent, Value::int32(0)))
.statics(&[
    method("Number.isFinite", 1, |_, args| test(args, f64::is_finite))
        .known_as(BuiltinId::NumberTest(NumberTest::IsFinite)),
    method("Number.isInteger", 1, |_, args| test(args, is_integer))
        .known_as(BuiltinId::NumberTest(NumberTest::IsInteger)),
    method("Number.isNaN", 1, |_, args| test(args, f64::is_nan)).known_as(BuiltinId::NumberTest(NumberTest::IsNaN)),
    method("Number.isSafeInteger", 1, |_, args| test(args, is_safe_integer))
        .known_as(BuiltinId::NumberTest(NumberTest::IsSafeInteger)),
    intrinsic("parseFloat", Intrinsic::ParseFloat),
    intrinsic("parseInt", Intrinsic::ParseInt),
    constant("MAX_VALUE", f64::MAX),
    constant("MIN_VALUE", 0f64.next_up()),
    constant("NaN", f64::NAN),
    constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    constant("POSITIVE_INFINITY", f64::INFINITY),
    constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
    constant("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
    constant("EPSILON", f64::EPSILON),
])
.members(&[
    method("Number.prototype.toExponential", 1, to_exponential),
    query_method!("Number.prototype.toFixed", 1, on_primitives, to_fixed),
    method("Number.prototype.toPrecision", 1, to_precision),
    query_method!("Number.prototype.toString", 1, on_primitives, to_string),
    method("Number.prototype.valueOf", 0, |vm, args| this_number(vm, args, "valueOf").map(Value::from)),
    method("Number.prototype.toLocaleString", 0, to_locale_string),
]);

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let numeric = args.optional(0).unwrap_or(Value::int32(0)).to_numeric(vm)?;
    let value = numeric.as_bigint().map_or(numeric, |bigint| bigint.to_f64().into());
    let Some(new_target) = args.new_target() else { return Ok(value) };
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::NumberPrototype)?;
    Ok(vm.new_wrapper(Some(prototype), value).into())
}

fn test(args: Args, predicate: fn(f64) -> bool) -> JsResult<Value> {
    Ok(args.get(0).as_number().is_some_and(predicate).into())
}

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0
}

fn is_safe_integer(number: f64) -> bool {
    is_integer(number) && number.abs() <= MAX_SAFE_INTEGER
}

fn this_number(vm: &mut Vm, args: Args, method: &str) -> JsResult<f64> {
    let number = args.this().unwrapped().as_number();
    number.ok_or_else(|| vm.type_error(format!("Number.prototype.{method} requires that 'this' be a Number")))
}

/// Checks the count of digits that `what` asks for.
fn check_digits(vm: &mut Vm, digits: f64, least: f64, what: &str) -> JsResult<usize> {
    if !(least..=MAX_DIGITS).contains(&digits) {
        return Err(vm.range_error(format!("{what} argument must be between {least} and {MAX_DIGITS}")));
    }
    Ok(digits as usize)
}

fn to_exponential(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toExponential")?;
    let places = args.get(0).to_integer(vm)?;
    if !value.is_finite() {
        return Ok(number::to_js_string(vm, value).into());
    }
    let places = check_digits(vm, places, 0.0, "toExponential()")?;
    Ok(vm.string(&digits::exponential(value, args.get(0).defined().map(|_| places))).into())
}

fn to_fixed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toFixed")?;
    let places = args.get(0).to_integer(vm)?;
    let places = check_digits(vm, places, 0.0, "toFixed() digits")?;
    let text =
        if value.abs() < EXPONENT_THRESHOLD { digits::fixed(value, places) } else { number::to_rust_string(value) };
    Ok(vm.string(&text).into())
}

fn to_precision(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toPrecision")?;
    let digits = args.get(0).to_integer(vm)?;
    if args.get(0).is_undefined() || !value.is_finite() {
        return Ok(number::to_js_string(vm, value).into());
    }
    let digits = check_digits(vm, digits, 1.0, "toPrecision()")?;
    Ok(vm.string(&digits::precision(value, digits)).into())
}

/// The argument of `toString` on a number or a BigInt.
pub(super) fn to_radix(vm: &mut Vm, value: Value) -> JsResult<u32> {
    let radix = if value.is_undefined() { 10.0 } else { value.to_integer(vm)? };
    if !(2.0..=36.0).contains(&radix) {
        return Err(vm.range_error("toString() radix must be between 2 and 36"));
    }
    Ok(radix as u32)
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toString")?;
    let radix = to_radix(vm, args.get(0))?;
    if radix == 10 || !value.is_finite() {
        return Ok(number::to_js_string(vm, value).into());
    }
    if f64::from(value as u32) == value {
        return Ok(vm.string_from_latin1(digits::small_in_radix(value as u32, radix, &mut [0; _])).into());
    }
    Ok(vm.string(&digits::in_radix(value, radix)).into())
}

#[cfg(feature = "intl")]
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toLocaleString")?;
    minijs_intl::number_to_locale_string(vm, value.into(), args)
}

/// As the `en-US` locale writes a number: grouped digits, and at most three after the point.
#[cfg(not(feature = "intl"))]
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = this_number(vm, args, "toLocaleString")?;
    let shortest = value.to_string();
    let text = match shortest.split_once('.') {
        _ if !value.is_finite() => shortest.replace("inf", "∞"),
        Some((_, fraction)) if fraction.len() > 3 => {
            digits::group_thousands(digits::fixed(value, 3).trim_end_matches('0').trim_end_matches('.'))
        }
        _ => digits::group_thousands(&shortest),
    };
    Ok(vm.string(&text).into())
}
