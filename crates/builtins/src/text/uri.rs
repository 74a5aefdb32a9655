//! Percent-encoding: the four URI functions, `escape` and `unescape`.

use minijs_object::{Args, Chars, Definition, ErrorKind, Intrinsic, JsResult, Native, StringBuilder, Throw, Value, Vm};

pub(crate) static DEFINITIONS: &[&Definition] = &[
    &Definition::function(
        Intrinsic::DecodeUri,
        &Native::function("decodeURI", 1, |vm, args| decode(vm, args, RESERVED)),
    ),
    &Definition::function(
        Intrinsic::DecodeUriComponent,
        &Native::function("decodeURIComponent", 1, |vm, args| decode(vm, args, b"")),
    ),
    &Definition::function(
        Intrinsic::EncodeUri,
        &Native::function("encodeURI", 1, |vm, args| encode(vm, args, const { &UNRESERVED.with(RESERVED) })),
    ),
    &Definition::function(
        Intrinsic::EncodeUriComponent,
        &Native::function("encodeURIComponent", 1, |vm, args| encode(vm, args, &UNRESERVED)),
    ),
    &Definition::function(Intrinsic::Escape, &Native::function("escape", 1, escape)),
    &Definition::function(Intrinsic::Unescape, &Native::function("unescape", 1, unescape)),
];

/// The characters that separate the parts of a URI.
const RESERVED: &[u8] = b";/?:@&=+$,#";
const PERCENT: u16 = b'%' as u16;
const ROOM_FOR_ESCAPES: usize = 64;

/// A set of bytes.
struct Bytes([bool; 256]);

const ALPHANUMERIC: Bytes = Bytes([false; 256]).with(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
const UNRESERVED: Bytes = ALPHANUMERIC.with(b"-_.!~*'()");

impl Bytes {
    const fn with(mut self, mut members: &[u8]) -> Self {
        while let [member, others @ ..] = members {
            self.0[*member as usize] = true;
            members = others;
        }
        self
    }

    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

fn malformed(vm: &mut Vm) -> Throw {
    vm.throw_error(ErrorKind::UriError, "URI malformed")
}

/// Appends `prefix` and then each byte as two hexadecimal digits.
fn push_escape(text: &mut StringBuilder, prefix: &str, bytes: &[u8]) {
    prefix.bytes().for_each(|byte| text.push_byte(byte));
    for digit in bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]) {
        text.push_byte(b"0123456789ABCDEF"[usize::from(digit)]);
    }
}

/// The value of the `count` hexadecimal digits at `start`, which are at most four.
pub(crate) fn hex_at(chars: Chars, start: usize, count: usize) -> Option<u16> {
    let digit = |index| char::from_u32(chars.get(index)?.into())?.to_digit(16);
    (start..start + count).try_fold(0, |value, index| Some(value << 4 | digit(index)? as u16))
}

fn encode(vm: &mut Vm, args: Args, kept: &Bytes) -> JsResult<Value> {
    let flat = args.get(0).to_flat_string(vm)?;
    let chars = flat.chars();
    let is_kept = |character: char| u8::try_from(character).is_ok_and(|byte| kept.contains(byte));
    let mut start = vm.end_of_run(chars, 0, is_kept)?;
    if start == chars.len() {
        return Ok(flat.string().into());
    }
    let mut text = StringBuilder::with_capacity(chars.len() + ROOM_FOR_ESCAPES);
    text.append(vm, chars.slice(..start))?;
    while start < chars.len() {
        let (code_point, length) = chars.code_point_at(start);
        let character = char::from_u32(code_point).ok_or_else(|| malformed(vm))?;
        if is_kept(character) {
            text.push_byte(character as u8);
        } else {
            character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_escape(&mut text, "%", &[byte]));
            text.check(vm)?;
        }
        start += length;
        vm.poll_interrupts()?;
    }
    Ok(text.finish(vm)?.into())
}

fn decode(vm: &mut Vm, args: Args, left_escaped: &[u8]) -> JsResult<Value> {
    let flat = args.get(0).to_flat_string(vm)?;
    let chars = flat.chars();
    let mut text = StringBuilder::with_capacity(chars.len());
    let mut index = 0;
    while let Some(unit) = chars.get(index) {
        vm.poll_interrupts()?;
        if unit != PERCENT {
            text.push_unit(unit);
            index += 1;
            continue;
        }
        let character = escaped_character(chars, index).ok_or_else(|| malformed(vm))?;
        let end = index + 3 * character.len_utf8();
        if character.is_ascii() && left_escaped.contains(&(character as u8)) {
            text.push_chars(chars.slice(index..end));
        } else {
            text.push_char(character);
        }
        index = end;
    }
    Ok(text.finish(vm)?.into())
}

/// The character whose UTF-8 bytes are escaped from `start` on.
fn escaped_character(chars: Chars, start: usize) -> Option<char> {
    let byte_at = |index| (chars.get(index)? == PERCENT).then(|| hex_at(chars, index + 1, 2))?.map(|byte| byte as u8);
    let mut bytes = [byte_at(start)?; 4];
    let length = bytes[0].leading_ones().clamp(1, 4) as usize;
    for (offset, byte) in bytes[..length].iter_mut().enumerate().skip(1) {
        *byte = byte_at(start + 3 * offset)?;
    }
    str::from_utf8(&bytes[..length]).ok()?.chars().next()
}

fn escape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flat = args.get(0).to_flat_string(vm)?;
    let mut text = StringBuilder::with_capacity(flat.chars().len());
    for unit in flat.chars().iter() {
        match unit.to_be_bytes() {
            [0, byte] if const { &ALPHANUMERIC.with(b"@*_+-./") }.contains(byte) => text.push_byte(byte),
            [0, byte] => push_escape(&mut text, "%", &[byte]),
            bytes => push_escape(&mut text, "%u", &bytes),
        }
        text.check(vm)?;
        vm.poll_interrupts()?;
    }
    Ok(text.finish(vm)?.into())
}

fn unescape(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flat = args.get(0).to_flat_string(vm)?;
    let chars = flat.chars();
    let mut text = StringBuilder::with_capacity(chars.len());
    let mut index = 0;
    while let Some(unit) = chars.get(index) {
        vm.poll_interrupts()?;
        let escape = match unit {
            PERCENT if chars.get(index + 1) == Some(b'u'.into()) => hex_at(chars, index + 2, 4).map(|unit| (unit, 6)),
            PERCENT => hex_at(chars, index + 1, 2).map(|unit| (unit, 3)),
            _ => None,
        };
        let (unit, length) = escape.unwrap_or((unit, 1));
        text.push_unit(unit);
        index += length;
    }
    Ok(text.finish(vm)?.into())
}
