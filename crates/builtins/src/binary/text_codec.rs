//! The base64 and hexadecimal methods of `Uint8Array`.
//!
//! The decoders are ours because they must stop where the target is full, and keep what came before an error.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use minijs_heap::Gc;
use minijs_object::{Args, Chars, ElementType, Flat, JsResult, TypedArray, Value, Vm};

use super::typed_construct::check_in_bounds;
use crate::options::Options;

/// What to do with fewer than four characters at the end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

/// What a decoder has made so far.
#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// How many characters those bytes stand for.
    read: usize,
}

#[derive(Clone, Copy)]
enum Decoder {
    Base64 { is_url_safe: bool, last_chunk: LastChunk },
    Hex,
}

impl Decoder {
    fn base64(vm: &mut Vm, options: Value) -> JsResult<Self> {
        let options = Options::new(vm, options)?;
        let handlings = [
            ("loose", LastChunk::Loose),
            ("strict", LastChunk::Strict),
            ("stop-before-partial", LastChunk::StopBeforePartial),
        ];
        Ok(Self::Base64 {
            is_url_safe: is_url_safe(vm, options)?,
            last_chunk: options.choice(vm, "lastChunkHandling", &handlings)?,
        })
    }

    /// Decodes at most `limit` bytes.
    fn decode(self, vm: &mut Vm, text: Chars, limit: usize) -> (Decoded, JsResult<()>) {
        let mut decoded = Decoded::default();
        let outcome = match self {
            Self::Base64 { is_url_safe, last_chunk } => {
                decode_base64(vm, text, is_url_safe, last_chunk, limit, &mut decoded)
            }
            Self::Hex => decode_hex(vm, text, limit, &mut decoded),
        };
        (decoded, outcome)
    }
}

fn is_url_safe(vm: &mut Vm, options: Options) -> JsResult<bool> {
    options.choice(vm, "alphabet", &[("base64", false), ("base64url", true)])
}

fn decode_hex(vm: &mut Vm, text: Chars, limit: usize, decoded: &mut Decoded) -> JsResult<()> {
    const MALFORMED: &str = "Input string must contain hex characters in even length";
    if !text.len().is_multiple_of(2) {
        return Err(vm.syntax_error(MALFORMED));
    }
    let digit = |at| char::from_u32(text.at(at).into()).and_then(|digit| digit.to_digit(16));
    while decoded.read < text.len() && decoded.bytes.len() < limit {
        let (high, low) = digit(decoded.read).zip(digit(decoded.read + 1)).ok_or_else(|| vm.syntax_error(MALFORMED))?;
        decoded.bytes.push((high << 4 | low) as u8);
        decoded.read += 2;
        vm.poll_interrupts()?;
    }
    Ok(())
}

fn sextet(character: u8, is_url_safe: bool) -> Option<u8> {
    match (character, is_url_safe) {
        (b'A'..=b'Z', _) => Some(character - b'A'),
        (b'a'..=b'z', _) => Some(character - b'a' + 26),
        (b'0'..=b'9', _) => Some(character - b'0' + 52),
        (b'+', false) | (b'-', true) => Some(62),
        (b'/', false) | (b'_', true) => Some(63),
        _ => None,
    }
}

fn decode_base64(
    vm: &mut Vm,
    text: Chars,
    is_url_safe: bool,
    last_chunk: LastChunk,
    limit: usize,
    decoded: &mut Decoded,
) -> JsResult<()> {
    const INVALID: &str = "Found a character that cannot be part of a valid base64 string";
    const INCOMPLETE: &str = "The base64 input ends in the middle of a chunk";

    let characters = text.iter().map(|unit| u8::try_from(unit).unwrap_or(u8::MAX)).enumerate();
    let mut characters = characters.filter(|(_, character)| !character.is_ascii_whitespace()).peekable();
    // The sextets of the present chunk, from the top of 24 bits down.
    let (mut chunk, mut count) = (0u32, 0usize);
    while decoded.bytes.len() < limit
        && let Some((at, character)) = characters.next_if(|&(_, character)| character != b'=')
    {
        chunk |= u32::from(sextet(character, is_url_safe).ok_or_else(|| vm.syntax_error(INVALID))?) << (18 - 6 * count);
        if count > limit - decoded.bytes.len() {
            return Ok(());
        }
        count += 1;
        if count == 4 {
            decoded.bytes.extend_from_slice(&chunk.to_be_bytes()[1..]);
            (decoded.read, chunk, count) = (at + 1, 0, 0);
            vm.poll_interrupts()?;
        }
    }
    if decoded.bytes.len() == limit {
        return Ok(());
    }
    let padding = std::iter::from_fn(|| characters.next_if(|&(_, character)| character == b'=')).count();
    if characters.next().is_some() || (padding > 0 && (count < 2 || count + padding > 4)) {
        return Err(vm.syntax_error(INVALID));
    }
    if count > 0 {
        match last_chunk {
            LastChunk::StopBeforePartial if count + padding < 4 => return Ok(()),
            LastChunk::Loose if padding == 0 && count > 1 => {}
            _ if count + padding < 4 => return Err(vm.syntax_error(INCOMPLETE)),
            LastChunk::Strict if chunk.to_be_bytes()[count] != 0 => {
                return Err(vm.syntax_error("The base64 input ends with extra bits"));
            }
            _ => {}
        }
        decoded.bytes.extend_from_slice(&chunk.to_be_bytes()[1..count]);
    }
    decoded.read = text.len();
    Ok(())
}

fn this_bytes(vm: &mut Vm, args: Args) -> JsResult<Gc<TypedArray>> {
    let array = args.this().downcast::<TypedArray>().filter(|array| array.element_type() == ElementType::Uint8);
    array.ok_or_else(|| args.incompatible_receiver(vm))
}

fn text_argument(vm: &mut Vm, args: Args) -> JsResult<Flat> {
    let text = args.get(0).as_string().ok_or_else(|| vm.type_error("input argument must be a string"))?;
    text.try_flat(vm)
}

fn decode_to_new(vm: &mut Vm, text: Flat, decoder: Decoder) -> JsResult<Value> {
    let (decoded, outcome) = decoder.decode(vm, text.chars(), usize::MAX);
    outcome?;
    TypedArray::from_bytes(vm, &decoded.bytes).map(Value::from)
}

fn decode_into(vm: &mut Vm, args: Args, target: Gc<TypedArray>, text: Flat, decoder: Decoder) -> JsResult<Value> {
    let limit = check_in_bounds(vm, args, target)?.len();
    let (decoded, outcome) = decoder.decode(vm, text.chars(), limit);
    target.bytes_mut(vm)[..decoded.bytes.len()].copy_from_slice(&decoded.bytes);
    outcome?;
    let result = vm.new_object();
    for (name, count) in [("read", decoded.read), ("written", decoded.bytes.len())] {
        let key = vm.key(name);
        result.create_data_property(vm, key, count.into())?;
    }
    Ok(result.into())
}

pub fn from_base64(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (text, decoder) = (text_argument(vm, args)?, Decoder::base64(vm, args.get(1))?);
    decode_to_new(vm, text, decoder)
}

pub fn from_hex(vm: &mut Vm, args: Args) -> JsResult<Value> {
    text_argument(vm, args).and_then(|text| decode_to_new(vm, text, Decoder::Hex))
}

pub fn set_from_base64(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, text, decoder) = (this_bytes(vm, args)?, text_argument(vm, args)?, Decoder::base64(vm, args.get(1))?);
    decode_into(vm, args, target, text, decoder)
}

pub fn set_from_hex(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (target, text) = (this_bytes(vm, args)?, text_argument(vm, args)?);
    decode_into(vm, args, target, text, Decoder::Hex)
}

pub fn to_base64(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (array, options) = (this_bytes(vm, args)?, Options::new(vm, args.get(0))?);
    let engine = match (is_url_safe(vm, options)?, options.get(vm, "omitPadding")?.to_boolean()) {
        (false, false) => STANDARD,
        (false, true) => STANDARD_NO_PAD,
        (true, false) => URL_SAFE,
        (true, true) => URL_SAFE_NO_PAD,
    };
    check_in_bounds(vm, args, array)?;
    vm.check_string_length(array.len().div_ceil(3) * 4)?;
    let mut text = String::with_capacity(array.len().div_ceil(3) * 4);
    vm.in_pieces(0..array.len().div_ceil(3), |vm, triples| {
        engine.encode_string(&array.bytes(vm)[3 * triples.start..array.len().min(3 * triples.end)], &mut text);
        Ok(())
    })?;
    vm.try_string_from_chars(Chars::Latin1(text.as_bytes())).map(Value::from)
}

pub fn to_hex(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let array = this_bytes(vm, args).and_then(|array| check_in_bounds(vm, args, array))?;
    vm.check_string_length(2 * array.len())?;
    let mut text = Vec::with_capacity(2 * array.len());
    vm.in_pieces(0..array.len(), |vm, piece| {
        let digits = array.bytes(vm)[piece].iter().flat_map(|byte| [byte >> 4, byte & 15]);
        text.extend(digits.map(|digit| b"0123456789abcdef"[usize::from(digit)]));
        Ok(())
    })?;
    vm.try_string_from_chars(Chars::Latin1(&text)).map(Value::from)
}
