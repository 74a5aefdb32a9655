//! `BigInt`.

use minijs_object::definition::{method, to_string_tag};
use minijs_object::shortcut::on_primitive_arguments;
use minijs_object::{
    Args, BigInt, BuiltinId, Definition, Gc, Intrinsic, JsResult, Native, PreferredType, Value, Vm, query_method,
    shortcut,
};

use super::number::to_radix;

pub(super) static BIGINT: Definition = Definition::class(
    Intrinsic::BigInt,
    Intrinsic::BigIntPrototype,
    &Native::constructor("BigInt", 1, convert)
        .with_query(shortcut!(on_primitive_arguments, convert))
        .known_as(BuiltinId::BigInt),
)
.statics(&[
    query_method!("BigInt.asUintN", 2, on_primitive_arguments, |vm, args| wrap(vm, args, false))
        .known_as(BuiltinId::BigIntAsUintN),
    query_method!("BigInt.asIntN", 2, on_primitive_arguments, |vm, args| wrap(vm, args, true))
        .known_as(BuiltinId::BigIntAsIntN),
])
.members(&[
    method("BigInt.prototype.toLocaleString", 0, to_locale_string),
    method("BigInt.prototype.toString", 0, to_string),
    method("BigInt.prototype.valueOf", 0, |vm, args| this_bigint(vm, args, "valueOf").map(Value::from)),
    to_string_tag("BigInt"),
]);

fn convert(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.new_target().is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, PreferredType::Number)?;
    match primitive.as_number() {
        Some(number) => BigInt::from_f64(vm, number).map(Value::from),
        None => primitive.to_bigint(vm).map(Value::from),
    }
}

#[inline(always)]
fn wrap(vm: &mut Vm, args: Args, is_signed: bool) -> JsResult<Value> {
    let bits = args.get(0).to_index(vm, "Invalid value: not (convertible to) a safe integer")?;
    args.get(1).as_bigint().map_or_else(|| args.get(1).to_bigint(vm), Ok)?.wrap(vm, bits, is_signed).map(Value::from)
}

fn this_bigint(vm: &mut Vm, args: Args, method: &str) -> JsResult<Gc<BigInt>> {
    let bigint = args.this().unwrapped().as_bigint();
    bigint.ok_or_else(|| vm.type_error(format!("BigInt.prototype.{method} requires that 'this' be a BigInt")))
}

#[cfg(feature = "intl")]
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bigint = this_bigint(vm, args, "toLocaleString")?;
    minijs_intl::number_to_locale_string(vm, bigint.into(), args)
}

#[cfg(not(feature = "intl"))]
fn to_locale_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let digits = this_bigint(vm, args, "toLocaleString")?.to_digits(vm, 10)?;
    vm.try_string(&super::digits::group_thousands(&digits)).map(Value::from)
}

fn to_string(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (bigint, radix) = (this_bigint(vm, args, "toString")?, to_radix(vm, args.get(0))?);
    let digits = bigint.to_digits(vm, radix)?;
    vm.try_string(&digits).map(Value::from)
}
