//! The methods that look for one string in another.

use minijs_object::{Args, Chars, Gc, JsResult, JsString, Value, Vm};

use super::{Finder, clamped, position_value, receiver};
use crate::text::regexp::is_regexp;

fn position_or_minus_one(position: Option<usize>) -> Value {
    position.map_or(Value::int32(-1), position_value)
}

/// The first argument as a string. A regular expression is refused.
#[inline(always)]
fn plain_needle(vm: &mut Vm, args: Args) -> JsResult<Gc<JsString>> {
    if args.get(0).is_object() && is_regexp(vm, args.get(0))? {
        return Err(vm.type_error(format!("First argument to {} must not be a regular expression", args.path())));
    }
    args.get(0).to_js_string(vm)
}

#[inline(always)]
fn find(vm: &mut Vm, string: Gc<JsString>, needle: Gc<JsString>, start: Value) -> JsResult<Option<usize>> {
    let start = clamped(vm, start, string.len(), 0)?;
    let (string, needle) = (string.try_flat(vm)?, needle.try_flat(vm)?);
    super::find::find_once(vm, string.chars(), needle.chars(), start)
}

#[inline(always)]
fn occurs_at(vm: &mut Vm, string: Gc<JsString>, needle: Gc<JsString>, start: usize) -> JsResult<Value> {
    let end = start + needle.len();
    if end > string.len() {
        return Ok(Value::FALSE);
    }
    let (string, needle) = (string.try_flat(vm)?, needle.try_flat(vm)?);
    let part = string.chars().slice(start..end);
    if part.len() <= Vm::PIECE_LENGTH {
        return Ok((part == needle.chars()).into());
    }
    Ok(vm.compare_texts(part, needle.chars())?.is_eq().into())
}

#[inline]
pub(super) fn index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (receiver(vm, args)?, args.get(0).to_js_string(vm)?);
    find(vm, string, needle, args.get(1)).map(position_or_minus_one)
}

pub(super) fn last_index_of(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (receiver(vm, args)?, args.get(0).to_js_string(vm)?);
    let start = match args.get(1).defined() {
        // `min` drops a NaN, which stands for the end.
        Some(start) => start.to_number(vm)?.min(string.len() as f64) as usize,
        None => string.len(),
    };
    let (string, needle) = (string.try_flat(vm)?, needle.try_flat(vm)?);
    if let (Chars::Latin1(bytes), Chars::Latin1(&[byte])) = (string.chars(), needle.chars())
        && start <= Vm::PIECE_LENGTH
    {
        return Ok(position_or_minus_one(memchr::memrchr(byte, &bytes[..bytes.len().min(start + 1)])));
    }
    Finder::new(string.chars(), needle.chars()).find_last(vm, start).map(position_or_minus_one)
}

#[inline]
pub(super) fn includes(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (receiver(vm, args)?, plain_needle(vm, args)?);
    Ok(find(vm, string, needle, args.get(1))?.is_some().into())
}

pub(super) fn starts_with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (receiver(vm, args)?, plain_needle(vm, args)?);
    let start = clamped(vm, args.get(1), string.len(), 0)?;
    occurs_at(vm, string, needle, start)
}

pub(super) fn ends_with(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (string, needle) = (receiver(vm, args)?, plain_needle(vm, args)?);
    let end = clamped(vm, args.get(1), string.len(), string.len())?;
    end.checked_sub(needle.len()).map_or(Ok(Value::FALSE), |start| occurs_at(vm, string, needle, start))
}
