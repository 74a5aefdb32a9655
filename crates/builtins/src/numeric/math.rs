//! The `Math` namespace.

use std::collections::BTreeMap;
use std::f64::consts;

use minijs_object::definition::{constant, method, to_string_tag};
use minijs_object::number::math::{self, LibraryFunction};
use minijs_object::{Args, BuiltinId, Definition, Intrinsic, JsResult, MathFunction, Value, Vm, float16, number};
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use num_traits::float::FloatCore;
use smallvec::SmallVec;

/// A method that converts one argument to a number and gives a function of it.
macro_rules! unary {
    ($path:literal, $function:expr) => {
        method($path, 1, |vm, args| args.get(0).to_number(vm).map(|number| Value::from($function(number))))
    };
}

/// A method that the `libm` crate computes.
macro_rules! library {
    ($path:literal, $function:ident) => {
        unary!($path, LibraryFunction::$function.code())
            .known_as(BuiltinId::Math(MathFunction::Library(LibraryFunction::$function)))
    };
}

/// Like `unary!`, with two arguments.
macro_rules! binary {
    ($path:literal, $function:expr) => {
        method($path, 2, |vm, args| Ok(Value::from($function(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?))))
    };
}

pub(super) static MATH: Definition = Definition::object(Intrinsic::Math).members(&[
    unary!("Math.abs", f64::abs).known_as(BuiltinId::Math(MathFunction::Abs)),
    library!("Math.acos", Acos),
    library!("Math.acosh", Acosh),
    library!("Math.asin", Asin),
    library!("Math.asinh", Asinh),
    library!("Math.atan", Atan),
    library!("Math.atanh", Atanh),
    binary!("Math.atan2", math::atan2).known_as(BuiltinId::Math(MathFunction::Atan2)),
    unary!("Math.ceil", f64::ceil).known_as(BuiltinId::Math(MathFunction::Ceil)),
    library!("Math.cbrt", Cbrt),
    library!("Math.expm1", Expm1),
    unary!("Math.clz32", |number| number::to_int32(number).leading_zeros())
        .known_as(BuiltinId::Math(MathFunction::Clz32)),
    library!("Math.cos", Cos),
    library!("Math.cosh", Cosh),
    library!("Math.exp", Exp),
    unary!("Math.floor", f64::floor).known_as(BuiltinId::Math(MathFunction::Floor)),
    unary!("Math.fround", |number| f64::from(number as f32)).known_as(BuiltinId::Math(MathFunction::Fround)),
    unary!("Math.f16round", |number| float16::from_bits(float16::to_bits(number))),
    method("Math.hypot", 2, hypot).known_as(BuiltinId::Math(MathFunction::Hypot)),
    binary!("Math.imul", |left, right| number::to_int32(left).wrapping_mul(number::to_int32(right)))
        .known_as(BuiltinId::Math(MathFunction::Imul)),
    library!("Math.log", Log),
    library!("Math.log1p", Log1p),
    library!("Math.log2", Log2),
    library!("Math.log10", Log10),
    method("Math.max", 2, |vm, args| extreme(vm, args, f64::NEG_INFINITY, i32::max, number::max))
        .known_as(BuiltinId::Math(MathFunction::Max)),
    method("Math.min", 2, |vm, args| extreme(vm, args, f64::INFINITY, i32::min, number::min))
        .known_as(BuiltinId::Math(MathFunction::Min)),
    binary!("Math.pow", number::power).known_as(BuiltinId::Math(MathFunction::Pow)),
    method("Math.random", 0, |_, _| Ok(Value::double(math::random()))).known_as(BuiltinId::Math(MathFunction::Random)),
    unary!("Math.round", number::round).known_as(BuiltinId::Math(MathFunction::Round)),
    unary!("Math.sign", |number: f64| if number == 0.0 { number } else { number.signum() })
        .known_as(BuiltinId::Math(MathFunction::Sign)),
    library!("Math.sin", Sin),
    library!("Math.sinh", Sinh),
    unary!("Math.sqrt", f64::sqrt).known_as(BuiltinId::Math(MathFunction::Sqrt)),
    method("Math.sumPrecise", 1, sum_precise),
    library!("Math.tan", Tan),
    library!("Math.tanh", Tanh),
    unary!("Math.trunc", f64::trunc).known_as(BuiltinId::Math(MathFunction::Trunc)),
    constant("E", consts::E),
    constant("LN10", consts::LN_10),
    constant("LN2", consts::LN_2),
    constant("LOG10E", consts::LOG10_E),
    constant("LOG2E", consts::LOG2_E),
    constant("PI", consts::PI),
    constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    constant("SQRT2", consts::SQRT_2),
    to_string_tag("Math"),
]);

#[inline(always)]
fn extreme(
    vm: &mut Vm,
    args: Args,
    start: f64,
    of_int32s: fn(i32, i32) -> i32,
    of_doubles: fn(f64, f64) -> f64,
) -> JsResult<Value> {
    let of_all = |first: i32| args.rest(1).iter().try_fold(first, |best, next| Some(of_int32s(best, next.as_int32()?)));
    match args.get(0).as_int32().and_then(of_all) {
        Some(best) => Ok(Value::int32(best)),
        None => fold(vm, args, start, of_doubles),
    }
}

#[inline]
fn fold(vm: &mut Vm, args: Args, initial: f64, combine: fn(f64, f64) -> f64) -> JsResult<Value> {
    args.all().iter().try_fold(initial, |all, &next| Ok(combine(all, next.to_number(vm)?))).map(Value::from)
}

fn hypot(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let numbers: SmallVec<[f64; 4]> = args.all().iter().map(|value| value.to_number(vm)).collect::<JsResult<_>>()?;
    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    if let [x, y] = numbers[..] {
        return Ok(math::hypot(x, y).into());
    }
    if numbers.len() < 2 || largest == 0.0 || largest.is_infinite() {
        return Ok(numbers.into_iter().fold(0.0, libm::hypot).into());
    }
    // Scaling by a power of two is exact, and keeps the squares in range.
    let (_, exponent) = libm::frexp(largest);
    let (mut sum, mut lost) = (0.0, 0.0);
    for square in numbers.iter().map(|&number| libm::ldexp(number, -exponent).powi(2)) {
        let rounded = sum + square;
        // What that addition has rounded away.
        lost += square.min(sum) - (rounded - square.max(sum));
        sum = rounded;
    }
    Ok(libm::ldexp((sum + lost).sqrt(), exponent).into())
}

fn sum_precise(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut sum = ExactSum::default();
    args.get(0).iterate(vm, |vm, value| {
        let number = value.as_number().ok_or_else(|| vm.type_error("Math.sumPrecise can only add numbers"))?;
        sum.add(number);
        Ok(())
    })?;
    Ok(sum.total().into())
}

/// A sum of doubles that is rounded only at the end.
#[derive(Default)]
struct ExactSum {
    /// For each power of two, the sum of the integer mantissas that it scales. It is empty while only -0 was added.
    mantissas: BTreeMap<i16, i128>,
    /// The sum of the infinities and NaNs.
    not_finite: f64,
}

impl ExactSum {
    fn add(&mut self, number: f64) {
        if !number.is_finite() {
            self.not_finite += number;
        } else if number != 0.0 || number.is_sign_positive() {
            let (mantissa, exponent, sign) = number.integer_decode();
            *self.mantissas.entry(exponent).or_default() += i128::from(sign) * i128::from(mantissa);
        }
    }

    fn total(&self) -> f64 {
        if !self.not_finite.is_finite() {
            return self.not_finite;
        }
        let Some((&lowest, _)) = self.mantissas.first_key_value() else { return -0.0 };
        let total: BigInt =
            self.mantissas.iter().map(|(exponent, &sum)| BigInt::from(sum) << (exponent - lowest)).sum();
        // The top 64 bits round as the whole does, if their last one is set for any that were dropped.
        let dropped = total.bits().saturating_sub(64);
        let is_inexact = total.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let top = (total.magnitude() >> dropped).to_u64().expect("at most 64 bits are left") | u64::from(is_inexact);
        let magnitude = libm::scalbn(top as f64, i32::from(lowest) + dropped as i32);
        if total.sign() == Sign::Minus { -magnitude } else { magnitude }
    }
}
