//! `atob` and `btoa`.

use crate::dom_exception::dom_error;
use crate::idl::required;
use base64_simd::{AsOut, STANDARD, forgiving_decode_inplace};
use minijs_object::{Args, Chars, Flat, JsResult, Value, Vm};

/// The argument as a string whose characters are all bytes.
fn latin1_argument(vm: &mut Vm, args: Args) -> JsResult<Flat> {
    let text = required(vm, args, 0, "input")?.to_flat_string(vm)?;
    match text.chars() {
        Chars::Latin1(_) => Ok(text),
        wide if wide.fits_latin1() => Value::from(vm.try_string_from_chars(wide)?).to_flat_string(vm),
        _ => Err(dom_error(vm, "InvalidCharacterError", "Invalid character")),
    }
}

fn bytes_of(text: &Flat) -> &[u8] {
    let Chars::Latin1(bytes) = text.chars() else { unreachable!("a copy has the narrowest width") };
    bytes
}

pub(crate) fn encode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let input = latin1_argument(vm, args)?;
    let length = STANDARD.encoded_length(bytes_of(&input).len());
    if length == 0 {
        return Ok(vm.empty_string().into());
    }
    vm.check_string_length(length)?;
    let (text, outcome) = vm.string_and_outcome(length, |vm, output: &mut [u8]| {
        let mut pieces = bytes_of(&input).chunks(3 * Vm::PIECE_LENGTH).zip(output.chunks_mut(4 * Vm::PIECE_LENGTH));
        pieces.try_for_each(|(bytes, place)| {
            _ = STANDARD.encode(bytes, place.as_out());
            vm.poll_interrupts()
        })
    });
    outcome.map(|()| text.into())
}

pub(crate) fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let input = latin1_argument(vm, args)?;
    let mut text = Vec::with_capacity(bytes_of(&input).len());
    for piece in bytes_of(&input).chunks(Vm::PIECE_LENGTH) {
        if piece.iter().fold(true, |all, &byte| all & (byte > b' ')) {
            text.extend_from_slice(piece);
        } else {
            text.extend(piece.iter().filter(|byte| !byte.is_ascii_whitespace()));
        }
        vm.poll_interrupts()?;
    }
    let (length, mut decoded) = (text.len(), 0);
    for start in (0..length).step_by(4 * Vm::PIECE_LENGTH) {
        let end = length.min(start + 4 * Vm::PIECE_LENGTH);
        // Only the last piece may be padded, and so give fewer bytes.
        let count = match forgiving_decode_inplace(&mut text[start..end]) {
            Ok(bytes) if end == length || bytes.len() == 3 * Vm::PIECE_LENGTH => bytes.len(),
            _ => {
                return Err(dom_error(
                    vm,
                    "InvalidCharacterError",
                    "The string to be decoded is not correctly encoded.",
                ));
            }
        };
        text.copy_within(start..start + count, decoded);
        decoded += count;
        vm.poll_interrupts()?;
    }
    vm.try_string_from_chars(Chars::Latin1(&text[..decoded])).map(Value::from)
}
