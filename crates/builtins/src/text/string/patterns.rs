//! The methods that take a pattern: each defers to an object's symbol method, or else treats it as text.

use minijs_object::{Args, Chars, JsResult, PropertyKey, Split, Value, ValueArray, Vm};
use minijs_regexp::Flags;

use super::{Finder, require_receiver};
use crate::text::regexp::{self, Direct, is_regexp};
use crate::text::replacer::{Replacement, Replacer};

/// Calls the pattern's method for `symbol`, if it has one, with the receiver and perhaps the second argument.
#[inline(always)]
fn defer(vm: &mut Vm, args: Args, symbol: PropertyKey, extra: bool) -> JsResult<Option<Value>> {
    let (receiver, pattern) = (require_receiver(vm, args)?, args.get(0));
    if !pattern.is_object() {
        return Ok(None);
    }
    let Some(method) = pattern.get_method(vm, symbol)? else { return Ok(None) };
    let argv = [method, pattern, receiver, args.get(1)];
    vm.call_argv(&argv[..if extra { 4 } else { 3 }]).map(Some)
}

/// `match`, `matchAll` and `search`, which make a regular expression of a pattern that has no method of its own.
/// `direct` does what the original method does.
#[inline(always)]
fn defer_or_compile(
    vm: &mut Vm,
    args: Args,
    symbol: PropertyKey,
    direct: impl FnOnce(&Direct, &mut Vm) -> JsResult<Value>,
    flags: Flags,
) -> JsResult<Value> {
    if let Some(search) = Direct::new(vm, args.get(0), args.this(), Value::UNDEFINED)? {
        return direct(&search, vm);
    }
    if let Some(result) = defer(vm, args, symbol, false)? {
        return Ok(result);
    }
    let string = args.this().to_js_string(vm)?;
    let regexp = regexp::create(vm, args.get(0), flags)?;
    vm.invoke(regexp, symbol, &[string.into()])
}

/// Refuses a regular expression that would match only once.
fn require_global(vm: &mut Vm, args: Args) -> JsResult<()> {
    require_receiver(vm, args)?;
    if !regexp::is_pristine_global(vm, args.get(0)) && is_regexp(vm, args.get(0))? {
        let flags = args.get(0).get(vm, vm.names.flags)?.require_coercible(vm, args.path())?.to_js_string(vm)?;
        if !flags.try_flat(vm)?.chars().iter().any(|letter| letter == u16::from(b'g')) {
            return Err(vm.type_error(format!("{} called with a non-global RegExp argument", args.path())));
        }
    }
    Ok(())
}

pub(super) fn match_(vm: &mut Vm, args: Args) -> JsResult<Value> {
    defer_or_compile(vm, args, vm.symbols.r#match, Direct::match_, Flags::empty())
}

pub(super) fn match_all(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_global(vm, args)?;
    defer_or_compile(vm, args, vm.symbols.match_all, Direct::match_all, Flags::GLOBAL)
}

pub(super) fn search(vm: &mut Vm, args: Args) -> JsResult<Value> {
    defer_or_compile(vm, args, vm.symbols.search, Direct::search, Flags::empty())
}

pub(super) fn replace(vm: &mut Vm, args: Args) -> JsResult<Value> {
    replace_up_to(vm, args, 1)
}

pub(super) fn replace_all(vm: &mut Vm, args: Args) -> JsResult<Value> {
    require_global(vm, args)?;
    replace_up_to(vm, args, usize::MAX)
}

fn replace_up_to(vm: &mut Vm, args: Args, count: usize) -> JsResult<Value> {
    let converted = if args.get(1).is_callable() { Value::UNDEFINED } else { args.get(1) };
    if let Some(search) = Direct::new(vm, args.get(0), args.this(), converted)? {
        let replacement = Replacement::new(vm, args.get(1))?;
        return search.replace(vm, replacement);
    }
    if let Some(result) = defer(vm, args, vm.symbols.replace, true)? {
        return Ok(result);
    }
    let subject = args.this().to_flat_string(vm)?;
    let needle = args.get(0).to_flat_string(vm)?;
    let mut replacer = Replacer::new(&subject, Replacement::new(vm, args.get(1))?, None);
    let (finder, length) = (Finder::new(subject.chars(), needle.chars()), needle.chars().len());
    let mut from = 0;
    for _ in 0..count {
        let Some(start) = finder.find(vm, from)? else { break };
        replacer.replace(vm, &[start as u32, (start + length) as u32][..])?;
        from = start + length.max(1);
    }
    replacer.finish(vm)
}

/// A shorter text is more likely a path or a name.
const WORD_LIST_LENGTHS: std::ops::Range<usize> = 24..1024;

/// The result of a `split` starts with room for this many.
pub(crate) const USUAL_PIECES: usize = 6;

/// The most pieces that a `split` may give.
pub(crate) fn split_limit(vm: &mut Vm, limit: Value) -> JsResult<u32> {
    limit.defined().map_or(Ok(u32::MAX), |limit| limit.to_uint32(vm))
}

pub(super) fn split(vm: &mut Vm, args: Args) -> JsResult<Value> {
    if let Some(search) = Direct::new(vm, args.get(0), args.this(), args.get(1))? {
        return search.split(vm, args.get(1));
    }
    if let Some(result) = defer(vm, args, vm.symbols.split, true)? {
        return Ok(result);
    }
    let subject = args.this().to_flat_string(vm)?;
    let limit = split_limit(vm, args.get(1))?;
    let separator = args.get(0).to_flat_string(vm)?;
    let (string, length) = (subject.string(), separator.chars().len());
    if length == 0 {
        return split_units(vm, subject.chars().slice(..string.len().min(limit as usize)));
    }
    let is_literal = string.is_interned() && string.len() < WORD_LIST_LENGTHS.end;
    let may_recur = is_literal && args.get(0).is_string() && limit == u32::MAX;
    let is_repeated = match if may_recur { vm.note_split(string, separator.string()) } else { Split::First } {
        Split::Known(pieces) => return Ok(pieces.to_array(vm).into()),
        Split::Repeated => true,
        Split::First => false,
    };
    let finder = args.get(0).defined().map(|_| Finder::new(subject.chars(), separator.chars()));
    // The pieces of a literal such as "add sub mul" are as likely to be compared, or used as keys, as literals are.
    let is_word_list =
        is_repeated || is_literal && WORD_LIST_LENGTHS.contains(&string.len()) && separator.chars() != "/";
    let pieces = vm.new_array_with_capacity(USUAL_PIECES)?;
    let mut start = 0;
    for _ in 0..limit {
        let end = finder.as_ref().map_or(Ok(None), |finder| finder.find(vm, start))?;
        let stop = end.unwrap_or(string.len());
        let piece = if is_word_list {
            vm.intern_chars(subject.chars().slice(start..stop))
        } else {
            string.substring(vm, start, stop)
        };
        pieces.push(vm, piece.into())?;
        let Some(end) = end else { break };
        start = end + length;
        vm.poll_interrupts()?;
    }
    if is_repeated {
        let copy = ValueArray::from_fn(vm, pieces.array_length() as usize, |index| {
            pieces.fast_element(index as u32).unwrap_or_default()
        });
        vm.remember_split(string, separator.string(), copy);
    }
    Ok(pieces.into())
}

fn split_units(vm: &mut Vm, chars: Chars) -> JsResult<Value> {
    // The engine keeps the strings of Latin-1 characters alive.
    if let Chars::Latin1(bytes) = chars
        && bytes.len() <= Vm::PIECE_LENGTH
    {
        let pieces: Vec<Value> = bytes.iter().map(|&byte| vm.char_string(byte.into()).into()).collect();
        return vm.try_array_from(&pieces).map(Value::from);
    }
    let pieces = vm.new_array_with_capacity(chars.len())?;
    for unit in chars.iter() {
        let piece = vm.char_string(unit);
        pieces.push(vm, piece.into())?;
        vm.poll_interrupts()?;
    }
    Ok(pieces.into())
}
