//! `isFinite`, `isNaN`, `parseFloat` and `parseInt`.

use minijs_object::shortcut::on_primitive_arguments;
use minijs_object::{
    Args, BuiltinId, Chars, Definition, Intrinsic, JsResult, Native, NumberTest, Value, Vm, number, shortcut,
};

pub(super) static IS_FINITE: Definition = Definition::function(
    Intrinsic::IsFinite,
    &Native::function("isFinite", 1, is_finite)
        .with_query(shortcut!(on_primitive_arguments, is_finite))
        .known_as(BuiltinId::NumberTest(NumberTest::IsFinite)),
);

pub(super) static IS_NAN: Definition = Definition::function(
    Intrinsic::IsNaN,
    &Native::function("isNaN", 1, is_nan)
        .with_query(shortcut!(on_primitive_arguments, is_nan))
        .known_as(BuiltinId::NumberTest(NumberTest::IsNaN)),
);

pub(super) static PARSE_FLOAT: Definition = Definition::function(
    Intrinsic::ParseFloat,
    &Native::function("parseFloat", 1, parse_float).with_query(shortcut!(on_primitive_arguments, parse_float)),
);

pub(super) static PARSE_INT: Definition = Definition::function(
    Intrinsic::ParseInt,
    &Native::function("parseInt", 2, parse_int)
        .known_as(BuiltinId::ParseInt)
        .with_query(shortcut!(on_primitive_arguments, parse_int)),
);

fn is_finite(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_finite().into())
}

fn is_nan(vm: &mut Vm, args: Args) -> JsResult<Value> {
    Ok(args.get(0).to_number(vm)?.is_nan().into())
}

fn parse_float(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_flat_string(vm)?;
    let start = vm.end_of_run(text.chars(), 0, number::is_space)?;
    Ok(number::read_decimal(vm, text.chars().slice(start..))?.map_or(Value::NAN, |(number, _)| number.into()))
}

fn parse_int(vm: &mut Vm, args: Args) -> JsResult<Value> {
    // `parseInt(x)` is a common way to truncate, which is what it does to a number that prints with no exponent.
    if let Some(number) = args.get(0).as_number().filter(|number| (1.0..1e15).contains(&number.abs()))
        && (args.get(1).is_undefined() || args.get(1) == Value::int32(10))
    {
        return Ok(number.trunc().into());
    }
    let text = args.get(0).to_flat_string(vm)?;
    let radix = args.get(1).to_int32(vm)? as u32;
    Ok(integer_prefix(vm, text.chars(), radix)?.map_or(Value::NAN, Value::from))
}

/// The integer that `text` starts with. A `radix` of zero means 10, or 16 after `0x`.
fn integer_prefix(vm: &mut Vm, text: Chars, radix: u32) -> JsResult<Option<f64>> {
    let is_one_of = move |index, signs: &[u8]| number::is_one_of(text, index, signs);
    let sign = vm.end_of_run(text, 0, number::is_space)?;
    let unsigned = sign + usize::from(is_one_of(sign, b"+-"));
    let (radix, start) = match radix {
        0 | 16 if is_one_of(unsigned, b"0") && is_one_of(unsigned + 1, b"xX") => (16, unsigned + 2),
        0 => (10, unsigned),
        2..=36 => (radix, unsigned),
        _ => return Ok(None),
    };
    let magnitude = number::read_integer(vm, text, start, radix)?;
    Ok(magnitude.map(|(magnitude, _)| if is_one_of(sign, b"-") { -magnitude } else { magnitude }))
}
