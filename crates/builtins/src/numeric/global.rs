//! `isFinite`, `isNaN`, `parseFloat` and `parseInt`.

use minijs_object::{Args, Chars, Definition, Intrinsic, JsResult, Native, Value, Vm, number};
use smallvec::SmallVec;

pub(super) static IS_FINITE: Definition = Definition::function(
    Intrinsic::IsFinite,
    &Native::function("isFinite", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_finite().into())),
);

pub(super) static IS_NAN: Definition = Definition::function(
    Intrinsic::IsNaN,
    &Native::function("isNaN", 1, |vm, args| Ok(args.get(0).to_number(vm)?.is_nan().into())),
);

pub(super) static PARSE_FLOAT: Definition =
    Definition::function(Intrinsic::ParseFloat, &Native::function("parseFloat", 1, parse_float));

pub(super) static PARSE_INT: Definition =
    Definition::function(Intrinsic::ParseInt, &Native::function("parseInt", 2, parse_int));

/// Applies `parse` to the first word of `chars`. A number is inside that word, and the rest may be very long.
fn parse_first_word(chars: Chars, parse: impl FnOnce(&str) -> Option<f64>) -> Value {
    let units = chars.iter().skip_while(|&unit| char::from_u32(unit.into()).is_some_and(number::is_space));
    let bytes = units.map_while(|unit| u8::try_from(unit).ok());
    let word: SmallVec<[u8; 32]> =
        bytes.take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).collect();
    str::from_utf8(&word).ok().and_then(parse).map_or(Value::NAN, Value::from)
}

fn parse_float(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_js_string(vm)?.flat(vm);
    Ok(parse_first_word(text.chars(), |word| number::parse_float_prefix(word).map(|(number, _)| number)))
}

fn parse_int(vm: &mut Vm, args: Args) -> JsResult<Value> {
    // `parseInt(x)` is a common way to truncate, which is what it does to a number that prints with no exponent.
    if let Some(number) = args.get(0).as_number().filter(|number| (1.0..1e15).contains(&number.abs()))
        && (args.get(1).is_undefined() || args.get(1) == Value::int32(10))
    {
        return Ok(number.trunc().into());
    }
    let text = args.get(0).to_js_string(vm)?.flat(vm);
    let radix = args.get(1).to_int32(vm)? as u32;
    Ok(parse_first_word(text.chars(), |word| integer_prefix(word, radix)))
}

/// The integer that `word` starts with. A `radix` of zero means 10, or 16 after `0x`.
fn integer_prefix(word: &str, radix: u32) -> Option<f64> {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (radix, digits) = match (radix, number::split_radix_prefix(unsigned)) {
        (0 | 16, Some((16, digits))) => (16, digits),
        (0, _) => (10, unsigned),
        (2..=36, _) => (radix, unsigned),
        _ => return None,
    };
    let magnitude = number::parse_integer(digits.split(|digit: char| !digit.is_digit(radix)).next()?, radix)?;
    Some(if word.starts_with('-') { -magnitude } else { magnitude })
}
