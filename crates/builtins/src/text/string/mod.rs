//! `String`: the constructor, the table of methods, and the methods that pick out or join characters.

mod case;
#[cfg(not(feature = "intl"))]
mod collate;
mod find;
mod html;
mod iterator;
mod patterns;
mod search;
mod unicode;

use minijs_object::definition::{Member, alias, method};
use minijs_object::number::is_space;
use minijs_object::shortcut::{on_primitive_arguments, on_primitives};
use minijs_object::{
    Args, BuiltinId, Chars, Definition, Flat, Gc, Intrinsic, JsResult, JsString, Native, StringBuilder, Value, Vm,
    query_method, shortcut,
};

pub(crate) use self::find::Finder;
pub(crate) use self::patterns::{USUAL_PIECES, split_limit};

pub(crate) static DEFINITIONS: &[&Definition] = &[&STRING, &iterator::PROTOTYPE];

static STRING: Definition = Definition::class(
    Intrinsic::String,
    Intrinsic::StringPrototype,
    &Native::constructor("String", 1, construct)
        .with_query(shortcut!(on_primitive_arguments, construct))
        .known_as(BuiltinId::String),
)
.made_by(|vm, prototype| vm.new_wrapper(prototype, vm.empty_string().into()))
.statics(&[
    method("String.fromCharCode", 1, from_char_code).known_as(BuiltinId::StringFromCharCode),
    method("String.fromCodePoint", 1, from_code_point).known_as(BuiltinId::StringFromCodePoint),
    method("String.raw", 1, raw),
])
.members(METHODS);

const METHODS: &[Member] = &[
    method("String.prototype.anchor", 1, |vm, args| html::wrap(vm, args, "a", Some("name"))),
    query_method!("String.prototype.at", 1, on_primitives, at),
    method("String.prototype.big", 0, |vm, args| html::wrap(vm, args, "big", None)),
    method("String.prototype.blink", 0, |vm, args| html::wrap(vm, args, "blink", None)),
    method("String.prototype.bold", 0, |vm, args| html::wrap(vm, args, "b", None)),
    method("String.prototype.charAt", 1, char_at).known_as(BuiltinId::StringCharAt),
    method("String.prototype.charCodeAt", 1, char_code_at).known_as(BuiltinId::StringCharCodeAt),
    query_method!("String.prototype.codePointAt", 1, on_primitives, code_point_at)
        .known_as(BuiltinId::StringCodePointAt),
    method("String.prototype.concat", 1, concat),
    query_method!("String.prototype.endsWith", 1, on_primitives, search::ends_with).known_as(BuiltinId::StringEndsWith),
    method("String.prototype.fontcolor", 1, |vm, args| html::wrap(vm, args, "font", Some("color"))),
    method("String.prototype.fontsize", 1, |vm, args| html::wrap(vm, args, "font", Some("size"))),
    method("String.prototype.fixed", 0, |vm, args| html::wrap(vm, args, "tt", None)),
    query_method!("String.prototype.includes", 1, on_primitives, search::includes),
    query_method!("String.prototype.indexOf", 1, on_primitives, search::index_of),
    method("String.prototype.isWellFormed", 0, unicode::is_well_formed),
    method("String.prototype.italics", 0, |vm, args| html::wrap(vm, args, "i", None)),
    query_method!("String.prototype.lastIndexOf", 1, on_primitives, search::last_index_of),
    method("String.prototype.link", 1, |vm, args| html::wrap(vm, args, "a", Some("href"))),
    #[cfg(feature = "intl")]
    method("String.prototype.localeCompare", 1, minijs_intl::locale_compare)
        .with_query(minijs_intl::locale_compare_query),
    #[cfg(not(feature = "intl"))]
    method("String.prototype.localeCompare", 1, collate::locale_compare),
    method("String.prototype.match", 1, patterns::match_),
    method("String.prototype.matchAll", 1, patterns::match_all),
    method("String.prototype.normalize", 0, unicode::normalize),
    query_method!("String.prototype.padEnd", 1, on_primitives, |vm, args| pad(vm, args, Side::End)),
    query_method!("String.prototype.padStart", 1, on_primitives, |vm, args| pad(vm, args, Side::Start)),
    query_method!("String.prototype.repeat", 1, on_primitives, repeat),
    method("String.prototype.replace", 2, patterns::replace),
    method("String.prototype.replaceAll", 2, patterns::replace_all),
    method("String.prototype.search", 1, patterns::search),
    query_method!("String.prototype.slice", 2, on_primitives, slice).known_as(BuiltinId::StringSlice),
    method("String.prototype.small", 0, |vm, args| html::wrap(vm, args, "small", None)),
    method("String.prototype.split", 2, patterns::split),
    method("String.prototype.strike", 0, |vm, args| html::wrap(vm, args, "strike", None)),
    method("String.prototype.sub", 0, |vm, args| html::wrap(vm, args, "sub", None)),
    query_method!("String.prototype.substr", 2, on_primitives, substr),
    query_method!("String.prototype.substring", 2, on_primitives, substring).known_as(BuiltinId::StringSubstring),
    method("String.prototype.sup", 0, |vm, args| html::wrap(vm, args, "sup", None)),
    query_method!("String.prototype.startsWith", 1, on_primitives, search::starts_with)
        .known_as(BuiltinId::StringStartsWith),
    query_method!("String.prototype.toString", 0, on_primitives, value_of),
    method("String.prototype.toWellFormed", 0, unicode::to_well_formed),
    query_method!("String.prototype.trim", 0, on_primitives, |vm, args| trim(vm, args, &[Side::Start, Side::End])),
    query_method!("String.prototype.trimStart", 0, on_primitives, |vm, args| trim(vm, args, &[Side::Start])),
    alias("trimLeft", "trimStart"),
    query_method!("String.prototype.trimEnd", 0, on_primitives, |vm, args| trim(vm, args, &[Side::End])),
    alias("trimRight", "trimEnd"),
    method("String.prototype.toLocaleLowerCase", 0, case::to_locale_lower_case),
    method("String.prototype.toLocaleUpperCase", 0, case::to_locale_upper_case),
    query_method!("String.prototype.toLowerCase", 0, on_primitives, case::to_lower_case),
    query_method!("String.prototype.toUpperCase", 0, on_primitives, case::to_upper_case),
    query_method!("String.prototype.valueOf", 0, on_primitives, value_of),
    query_method!("String.prototype[Symbol.iterator]", 0, on_primitives, iterator::create),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Start,
    End,
}

/// RequireObjectCoercible on the receiver.
#[inline]
fn require_receiver(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if args.this().is_nullish() { args.this().require_coercible(vm, args.path()) } else { Ok(args.this()) }
}

/// The receiver as a string.
#[inline]
fn receiver(vm: &mut Vm, args: Args) -> JsResult<Gc<JsString>> {
    match args.this().as_string() {
        Some(string) => Ok(string),
        None => require_receiver(vm, args)?.to_js_string(vm),
    }
}

/// ToIntegerOrInfinity, saturated, which no string is long enough to notice.
#[inline]
fn integer(vm: &mut Vm, value: Value) -> JsResult<i64> {
    Ok(match value.as_int32() {
        Some(integer) => integer.into(),
        None => value.to_integer(vm)? as i32 as i64,
    })
}

/// A position in `0..=length`, or `default` for `undefined`.
#[inline]
fn clamped(vm: &mut Vm, value: Value, length: usize, default: usize) -> JsResult<usize> {
    Ok(if value.is_undefined() { default } else { integer(vm, value)?.clamp(0, length as i64) as usize })
}

/// Like [`clamped`], but a negative position counts from the end.
#[inline]
fn relative(vm: &mut Vm, value: Value, length: usize, default: usize) -> JsResult<usize> {
    Ok(value.to_relative_index(vm, length as u64, default as u64)? as usize)
}

/// A position or length in a string, as a number.
#[inline]
pub(crate) fn position_value(position: usize) -> Value {
    Value::int32(position as i32)
}

fn construct(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = match (args.optional(0), args.get(0).as_symbol()) {
        (None, _) => vm.empty_string(),
        (_, Some(symbol)) if args.new_target().is_none() => {
            let mut text = StringBuilder::new();
            text.push_str("Symbol(");
            if let Some(description) = symbol.description() {
                text.push_string(description);
            }
            text.push_byte(b')');
            text.finish(vm)?
        }
        (Some(value), _) => value.to_js_string(vm)?,
    };
    let Some(new_target) = args.new_target() else { return Ok(string.into()) };
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::StringPrototype)?;
    Ok(vm.new_wrapper(Some(prototype), string.into()).into())
}

fn from_char_code(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let [code] = *args.all() {
        let unit = code.to_int32(vm)? as u16;
        return Ok(vm.char_string(unit).into());
    }
    if args.len() <= Vm::PIECE_LENGTH
        && args.all().iter().all(|code| code.as_int32().is_some_and(|code| code as u32 <= 0xFF))
    {
        let fill =
            |bytes: &mut [u8]| bytes.iter_mut().zip(args.all()).for_each(|(byte, code)| *byte = code.bits() as u8);
        return Ok(vm.latin1_string_with(args.len(), fill).into());
    }
    let mut text = StringBuilder::with_capacity(args.len());
    for code in args.all() {
        text.push_unit(code.to_int32(vm)? as u16);
    }
    Ok(text.finish(vm)?.into())
}

fn from_code_point(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let [code] = args.all()
        && let Some(character) = code.as_int32().and_then(|code| char::from_u32(code as u32))
    {
        return Ok(vm.string_from_utf16(character.encode_utf16(&mut [0; 2])).into());
    }
    let mut text = StringBuilder::with_capacity(args.len());
    for code in args.all() {
        let number = code.to_number(vm)?;
        if f64::from(number as u32) != number || number as u32 > u32::from(char::MAX) {
            return Err(vm.range_error(format!("Invalid code point {}", code.describe())));
        }
        text.push_code_point(number as u32);
    }
    Ok(text.finish(vm)?.into())
}

fn raw(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let literals = args.get(0).to_object(vm)?.get(vm, vm.names.raw)?.to_object(vm)?;
    let mut substitutions = args.rest(1).iter();
    let mut text = StringBuilder::new();
    for index in 0..literals.length_of_array_like(vm)? {
        if index > 0
            && let Some(substitution) = substitutions.next()
        {
            let substitution = substitution.to_js_string(vm)?;
            text.append_string(vm, substitution)?;
        }
        let literal = literals.get_index(vm, index)?.to_js_string(vm)?;
        text.append_string(vm, literal)?;
        text.check(vm)?;
        vm.poll_interrupts()?;
    }
    Ok(text.finish(vm)?.into())
}

fn value_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let value = args.this().unwrapped();
    if value.is_string() { Ok(value) } else { Err(args.wrong_receiver(vm, "String")) }
}

/// The receiver, and the first argument if it is an index into that.
#[inline]
fn receiver_and_index(vm: &mut Vm, args: Args, wraps: bool) -> JsResult<Option<(Flat, usize)>> {
    let (string, position) = (receiver(vm, args)?, integer(vm, args.get(0))?);
    match usize::try_from(position + if wraps && position < 0 { string.len() as i64 } else { 0 }) {
        Ok(index) if index < string.len() => Ok(Some((string.try_flat(vm)?, index))),
        _ => Ok(None),
    }
}

fn at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let found = receiver_and_index(vm, args, true)?;
    Ok(found.map_or(Value::UNDEFINED, |(flat, index)| vm.char_string(flat.chars().at(index)).into()))
}

fn char_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let found = receiver_and_index(vm, args, false)?;
    Ok(found.map_or(vm.empty_string(), |(flat, index)| vm.char_string(flat.chars().at(index))).into())
}

fn char_code_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let found = receiver_and_index(vm, args, false)?;
    Ok(found.map_or(Value::NAN, |(flat, index)| Value::int32(flat.chars().at(index).into())))
}

fn code_point_at(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let found = receiver_and_index(vm, args, false)?;
    Ok(found.map_or(Value::UNDEFINED, |(flat, index)| Value::int32(flat.chars().code_point_at(index).0 as i32)))
}

/// [`JsString::substring`], serving interrupts while a rope is flattened.
#[inline]
fn part(vm: &mut Vm, string: Gc<JsString>, start: usize, end: usize) -> JsResult<Gc<JsString>> {
    if start == end {
        return Ok(vm.empty_string());
    }
    if end - start < string.len() {
        string.try_flat(vm)?;
    }
    Ok(string.substring(vm, start, end))
}

fn concat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut joined = receiver(vm, args)?;
    for value in args.all() {
        let next = value.to_js_string(vm)?;
        joined = vm.concat(joined, next)?;
    }
    Ok(joined.into())
}

#[inline]
fn slice(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let start = relative(vm, args.get(0), string.len(), 0)?;
    let end = relative(vm, args.get(1), string.len(), string.len())?;
    part(vm, string, start, end.max(start)).map(Value::from)
}

#[inline]
fn substring(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let start = clamped(vm, args.get(0), string.len(), 0)?;
    let end = clamped(vm, args.get(1), string.len(), string.len())?;
    part(vm, string, start.min(end), start.max(end)).map(Value::from)
}

fn substr(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let start = relative(vm, args.get(0), string.len(), 0)?;
    let count = clamped(vm, args.get(1), string.len() - start, string.len() - start)?;
    part(vm, string, start, start + count).map(Value::from)
}

fn trim(vm: &mut Vm, args: Args, sides: &[Side]) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let flat = string.try_flat(vm)?;
    let is_blank = |index| char::from_u32(flat.chars().at(index).into()).is_some_and(is_space);
    let (mut start, mut end) = (0, string.len());
    if sides.contains(&Side::Start) {
        start = vm.end_of_run(flat.chars(), 0, is_space)?;
    }
    while sides.contains(&Side::End) && start < end && is_blank(end - 1) {
        end -= 1;
        vm.poll_interrupts()?;
    }
    Ok(string.substring(vm, start, end).into())
}

/// `count` copies of `string`, as a rope that doubles at each level.
fn repeated(vm: &mut Vm, string: Gc<JsString>, count: usize) -> JsResult<Gc<JsString>> {
    vm.check_string_length(string.len().saturating_mul(count))?;
    let mut result = vm.empty_string();
    for bit in (0..usize::BITS - count.leading_zeros()).rev() {
        result = vm.concat(result, result)?;
        if count >> bit & 1 != 0 {
            result = vm.concat(result, string)?;
        }
        // Otherwise flattening would visit a leaf for every few characters.
        if result.len() < MAX_FLATTENED_REPEAT {
            result.try_flat(vm)?;
        }
    }
    Ok(result)
}

const MAX_FLATTENED_REPEAT: usize = 1024;

fn repeat(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let count = args.get(0).to_integer(vm)?;
    if count < 0.0 || count.is_infinite() {
        return Err(vm.range_error(format!("Invalid count value: {}", args.get(0).describe())));
    }
    Ok(repeated(vm, string, count as usize)?.into())
}

/// Padding up to this length with one character is done in one go.
const MAX_FLAT_PADDED: usize = 64;

fn pad(vm: &mut Vm, args: Args, side: Side) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let missing = (integer(vm, args.get(0))? - string.len() as i64).max(0) as usize;
    if missing == 0 {
        return Ok(string.into());
    }
    let filler = match args.get(1).defined() {
        Some(filler) => filler.to_js_string(vm)?,
        None => vm.char_string(b' '.into()),
    };
    if filler.is_empty() {
        return Ok(string.into());
    }
    if let (Some(Chars::Latin1(text)), Some(Chars::Latin1(&[byte]))) =
        (string.as_flat().as_ref().map(Flat::chars), filler.as_flat().as_ref().map(Flat::chars))
        && text.len() + missing <= MAX_FLAT_PADDED
    {
        let fill = |padded: &mut [u8]| {
            padded.fill(byte);
            Chars::Latin1(text).copy_to(&mut padded[if side == Side::Start { missing } else { 0 }..][..text.len()]);
        };
        return Ok(vm.latin1_string_with(text.len() + missing, fill).into());
    }
    let whole = repeated(vm, filler, missing / filler.len())?;
    let rest = part(vm, filler, 0, missing % filler.len())?;
    let padding = vm.concat(whole, rest)?;
    Ok(if side == Side::Start { vm.concat(padding, string)? } else { vm.concat(string, padding)? }.into())
}
