//! `TextEncoder`, and `TextDecoder` for UTF-8 and UTF-16.

use crate::support::{bytes_of, define, define_natives, option};
use minijs_object::{
    Args, Attributes, ElementType, Gc, Intrinsic, JsResult, Native, Object, StringBuilder, TypedArray,
};
use minijs_object::{Value, Vm, payload};
use std::cell::{Cell, RefCell};

const BYTE_ORDER_MARK: u16 = 0xFEFF;

struct Encoder;
payload!(Encoder, "TextEncoder", {});

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

struct Decoder {
    encoding: Encoding,
    fatal: bool,
    keeps_mark: bool,
    /// The start of a character that the next chunk of a stream will finish.
    pending: RefCell<Vec<u8>>,
    is_past_start: Cell<bool>,
}
payload!(Decoder, "TextDecoder", {});

static ENCODER: Native = Native::constructor("TextEncoder", 0, |vm, args| {
    let prototype = instance_prototype(vm, args)?;
    Ok(vm.new_payload(prototype, Encoder).to_value())
});
static ENCODER_MEMBERS: [Native; 3] = [
    Native::function("TextEncoder.prototype.encode", 0, encode),
    Native::function("TextEncoder.prototype.encodeInto", 2, encode_into),
    Native::getter("TextEncoder.prototype.encoding", |vm, args| {
        args.this_payload::<Encoder>(vm).map(|_| vm.string("utf-8").into())
    }),
];

static DECODER: Native = Native::constructor("TextDecoder", 0, construct_decoder);
static DECODER_MEMBERS: [Native; 4] = [
    Native::function("TextDecoder.prototype.decode", 0, decode),
    Native::getter("TextDecoder.prototype.encoding", |vm, args| {
        let label = args.this_payload::<Decoder>(vm)?.encoding.label();
        Ok(vm.string(label).into())
    }),
    Native::getter("TextDecoder.prototype.fatal", |vm, args| Ok(args.this_payload::<Decoder>(vm)?.fatal.into())),
    Native::getter("TextDecoder.prototype.ignoreBOM", |vm, args| {
        Ok(args.this_payload::<Decoder>(vm)?.keeps_mark.into())
    }),
];

/// Defines `TextEncoder` and `TextDecoder` in the running realm.
pub fn install_text_coding(vm: &mut Vm) -> JsResult<()> {
    for (native, members) in [(&ENCODER, &ENCODER_MEMBERS[..]), (&DECODER, &DECODER_MEMBERS[..])] {
        let (constructor, prototype, tag) = (vm.new_native(native), vm.new_object(), vm.string(native.path));
        constructor.add(vm, vm.names.prototype, prototype.into(), Attributes::NONE);
        prototype.add(vm, vm.names.constructor, constructor.into(), Attributes::HIDDEN);
        prototype.add(vm, vm.symbols.to_string_tag, tag.into(), Attributes::CONFIGURABLE);
        define_natives(vm, prototype, members, &[])?;
        define(vm, vm.global_object(), native.path, constructor.into())?;
    }
    Ok(())
}

fn instance_prototype(vm: &mut Vm, args: Args) -> JsResult<Gc<Object>> {
    let new_target = args.require_new(vm)?;
    vm.prototype_from_constructor(new_target, Intrinsic::ObjectPrototype)
}

fn encode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Encoder>(vm)?;
    let text = args.get(0).defined().map(|text| text.to_rust_string(vm)).transpose()?;
    TypedArray::from_bytes(vm, text.unwrap_or_default().as_bytes()).map(Value::from)
}

fn encode_into(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Encoder>(vm)?;
    let text = args.get(0).to_rust_string(vm)?;
    let target = args.get(1).downcast::<TypedArray>().filter(|array| array.element_type() == ElementType::Uint8);
    let target = target.ok_or_else(|| vm.type_error("The \"dest\" argument must be an instance of Uint8Array"))?;
    let fitting = &text[..text.floor_char_boundary(target.byte_length())];
    let mut read = 0;
    vm.in_pieces_from(fitting.len(), false, |vm, piece| {
        let bytes = &fitting.as_bytes()[piece.clone()];
        target.bytes_mut(vm)[piece].copy_from_slice(bytes);
        // A character counts at its first byte, and twice if it has four.
        read += bytes.iter().map(|&byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum::<usize>();
    })?;
    let result = vm.new_object();
    for (name, count) in [("read", read), ("written", fitting.len())] {
        let key = vm.key(name);
        result.create_data_property(vm, key, count.into())?;
    }
    Ok(result.into())
}

impl Encoding {
    fn named(label: &str) -> Option<Self> {
        match label.trim_ascii().to_ascii_lowercase().as_str() {
            "utf-8" | "utf8" | "unicode-1-1-utf-8" => Some(Encoding::Utf8),
            "utf-16" | "utf-16le" | "ucs-2" | "unicode" => Some(Encoding::Utf16 { big_endian: false }),
            "utf-16be" => Some(Encoding::Utf16 { big_endian: true }),
            _ => None,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 { big_endian: false } => "utf-16le",
            Encoding::Utf16 { big_endian: true } => "utf-16be",
        }
    }

    /// Decodes whole characters into `text`. Gives how many bytes at the end begin another, and whether all was valid.
    fn decode(self, bytes: &[u8], text: &mut StringBuilder) -> (usize, bool) {
        let mut is_valid = true;
        let Encoding::Utf16 { big_endian } = self else {
            let mut chunks = bytes.utf8_chunks().peekable();
            while let Some(chunk) = chunks.next() {
                text.push_str(chunk.valid());
                let Err(error) = str::from_utf8(chunk.invalid()) else { continue };
                if error.error_len().is_none() && chunks.peek().is_none() {
                    return (chunk.invalid().len(), is_valid);
                }
                text.push_char(char::REPLACEMENT_CHARACTER);
                is_valid = false;
            }
            return (0, is_valid);
        };
        let unit = |&pair: &[u8; 2]| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let (pairs, _) = bytes.as_chunks();
        let whole = pairs.len() - usize::from(pairs.last().is_some_and(|last| (0xD800..0xDC00).contains(&unit(last))));
        for decoded in char::decode_utf16(pairs[..whole].iter().map(unit)) {
            is_valid &= decoded.is_ok();
            text.push_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        (bytes.len() - 2 * whole, is_valid)
    }
}

fn construct_decoder(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = instance_prototype(vm, args)?;
    let label = args.get(0).defined().map_or(Ok("utf-8".into()), |label| label.to_rust_string(vm))?;
    let encoding =
        Encoding::named(&label).ok_or_else(|| vm.range_error(format!("The \"{label}\" encoding is not supported")))?;
    let (fatal, keeps_mark) =
        (option(vm, args.get(1), "fatal")?.to_boolean(), option(vm, args.get(1), "ignoreBOM")?.to_boolean());
    let decoder = Decoder { encoding, fatal, keeps_mark, pending: RefCell::default(), is_past_start: Cell::new(false) };
    Ok(vm.new_payload(prototype, decoder).to_value())
}

fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let decoder = args.this_payload::<Decoder>(vm)?;
    let continues = option(vm, args.get(1), "stream")?.to_boolean();
    let length = match bytes_of(vm, args.get(0)) {
        Some(input) => input.len(),
        None if args.get(0).is_undefined() => 0,
        None => return Err(vm.type_error("The \"input\" argument must be an ArrayBuffer or a view of one")),
    };
    let (mut pending, mut text, mut is_valid) = (decoder.pending.take(), StringBuilder::new(), true);
    vm.in_pieces(0..length, |vm, piece| {
        pending.extend_from_slice(&bytes_of(vm, args.get(0)).unwrap_or_default()[piece]);
        let (unfinished, was_valid) = decoder.encoding.decode(&pending, &mut text);
        pending.drain(..pending.len() - unfinished);
        is_valid &= was_valid;
        text.check(vm)
    })?;
    if !continues && !pending.is_empty() {
        text.push_char(char::REPLACEMENT_CHARACTER);
        is_valid = false;
    }
    let was_past_start = decoder.is_past_start.replace(false);
    if decoder.fatal && !is_valid {
        return Err(vm.type_error(format!("The encoded data was not valid for encoding {}", decoder.encoding.label())));
    }
    if continues {
        decoder.pending.replace(pending);
        decoder.is_past_start.set(was_past_start || !text.is_empty());
    }
    let has_mark = !decoder.keeps_mark && !was_past_start && text.chars().get(0) == Some(BYTE_ORDER_MARK);
    let text = text.finish(vm)?;
    Ok(text.substring(vm, usize::from(has_mark), text.len()).into())
}
