//! `TextEncoder`, and `TextDecoder` for all the encodings of the Encoding standard.

use std::cell::RefCell;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use minijs_object::{Args, ElementType, ErrorKind, JsResult, StringBuilder, TypedArray, Value, Vm, payload};

use crate::idl::{Dictionary, Interface, coded_error, invalid_argument, operation, read_only};
use crate::support::{bytes_of, record};

struct Encoder;
payload!(Encoder, "TextEncoder", {});

pub(crate) static TEXT_ENCODER: Interface = Interface::new("TextEncoder", 0, |vm, args| {
    let prototype = TEXT_ENCODER.prototype_for_new(vm, args)?;
    Ok(vm.new_payload(prototype, Encoder).to_value())
})
.members(&[
    operation("TextEncoder.prototype.encode", 0, encode),
    operation("TextEncoder.prototype.encodeInto", 2, encode_into),
    read_only("TextEncoder.prototype.encoding", |vm, args| {
        args.this_payload::<Encoder>(vm).map(|_| vm.string("utf-8").into())
    }),
]);

fn encode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Encoder>(vm)?;
    let text = args.get(0).defined().map(|text| text.to_rust_string(vm)).transpose()?;
    TypedArray::from_bytes(vm, text.unwrap_or_default().as_bytes()).map(Value::from)
}

fn encode_into(vm: &mut Vm, args: Args) -> JsResult<Value> {
    args.this_payload::<Encoder>(vm)?;
    let text = args.get(0).to_rust_string(vm)?;
    let target = args.get(1).downcast::<TypedArray>().filter(|array| array.element_type() == ElementType::Uint8);
    let target = target.ok_or_else(|| invalid_argument(vm, "dest", "an instance of Uint8Array"))?;
    let fitting = &text[..text.floor_char_boundary(target.byte_length())];
    let mut read = 0;
    vm.in_pieces_from(fitting.len(), false, |vm, piece| {
        let bytes = &fitting.as_bytes()[piece.clone()];
        target.bytes_mut(vm)[piece].copy_from_slice(bytes);
        // A character counts at its first byte, and twice if it has four.
        read += bytes.iter().map(|&byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum::<usize>();
    })?;
    Ok(record(vm, &[("read", read.into()), ("written", fitting.len().into())]).into())
}

struct Decoder {
    encoding: &'static Encoding,
    is_fatal: bool,
    keeps_mark: bool,
    /// Set between the chunks of a stream.
    stream: RefCell<Option<encoding_rs::Decoder>>,
}
payload!(Decoder, "TextDecoder", {});

pub(crate) static TEXT_DECODER: Interface = Interface::new("TextDecoder", 0, construct_decoder).members(&[
    operation("TextDecoder.prototype.decode", 0, decode),
    read_only("TextDecoder.prototype.encoding", |vm, args| {
        let name = args.this_payload::<Decoder>(vm)?.name();
        Ok(vm.string(&name).into())
    }),
    read_only("TextDecoder.prototype.fatal", |vm, args| Ok(args.this_payload::<Decoder>(vm)?.is_fatal.into())),
    read_only("TextDecoder.prototype.ignoreBOM", |vm, args| Ok(args.this_payload::<Decoder>(vm)?.keeps_mark.into())),
]);

fn construct_decoder(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let prototype = TEXT_DECODER.prototype_for_new(vm, args)?;
    let label = args.get(0).defined().map_or(Ok("utf-8".into()), |label| label.to_rust_string(vm))?;
    let options = Dictionary::of(vm, args.get(1))?;
    let is_fatal = options.flag(vm, "fatal")?;
    let keeps_mark = options.flag(vm, "ignoreBOM")?;
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        let message = format!("The \"{label}\" encoding is not supported");
        return Err(coded_error(vm, ErrorKind::RangeError, "ERR_ENCODING_NOT_SUPPORTED", &message));
    };
    Ok(vm.new_payload(prototype, Decoder { encoding, is_fatal, keeps_mark, stream: RefCell::default() }).to_value())
}

fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let decoder = args.this_payload::<Decoder>(vm)?;
    let continues = Dictionary::of(vm, args.get(1))?.flag(vm, "stream")?;
    let length = match bytes_of(vm, args.get(0)) {
        Some(input) => input.len(),
        None if args.get(0).is_undefined() => 0,
        None => return Err(invalid_argument(vm, "input", "an ArrayBuffer or a view of one")),
    };
    decoder.decode(vm, args.get(0), 0..length, continues)
}

/// The text in a range of the bytes of a buffer, without its byte-order mark.
pub(crate) fn decode_utf8(vm: &mut Vm, source: Value, range: Range<usize>) -> JsResult<Value> {
    let decoder = Decoder { encoding: UTF_8, is_fatal: false, keeps_mark: false, stream: RefCell::default() };
    decoder.decode(vm, source, range, false)
}

impl Decoder {
    fn name(&self) -> String {
        self.encoding.name().to_ascii_lowercase()
    }

    fn decode(&self, vm: &mut Vm, source: Value, range: Range<usize>, continues: bool) -> JsResult<Value> {
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None if self.keeps_mark => self.encoding.new_decoder_without_bom_handling(),
            None => self.encoding.new_decoder_with_bom_removal(),
        };
        let mut text = StringBuilder::new();
        let mut decoded = String::new();
        let mut is_valid = true;
        vm.in_pieces(range.clone(), |vm, piece| {
            let is_last = !continues && piece.end == range.end;
            decoded.clear();
            decoded.reserve(stream.max_utf8_buffer_length(piece.len()).expect("a piece is short"));
            let input = &bytes_of(vm, source).unwrap_or_default()[piece];
            let (_, _, had_errors) = stream.decode_to_string(input, &mut decoded, is_last);
            is_valid &= !had_errors;
            text.push_str(&decoded);
            text.check(vm)
        })?;
        if self.is_fatal && !is_valid {
            let message = format!("The encoded data was not valid for encoding {}", self.name());
            return Err(coded_error(vm, ErrorKind::TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", &message));
        }
        if continues {
            self.stream.replace(Some(stream));
        }
        text.finish(vm).map(Value::from)
    }
}
