//! `atob` and `btoa`.

use crate::dom_exception::dom_error;
use crate::idl::required;
use base64_simd::{STANDARD, forgiving_decode_inplace};
use minijs_object::{Args, Chars, JsResult, Value, Vm};

/// The argument as a string of bytes.
fn latin1_argument(vm: &mut Vm, args: Args, is_kept: impl Fn(&u8) -> bool) -> JsResult<Vec<u8>> {
    let text = required(vm, args, 0, "input")?.to_flat_string(vm)?;
    if !text.chars().fits_latin1() {
        return Err(dom_error(vm, "InvalidCharacterError", "Invalid character"));
    }
    let mut bytes = Vec::with_capacity(text.chars().len());
    vm.text_in_pieces(text.chars(), |piece| match piece {
        Chars::Latin1(piece) if piece.iter().fold(true, |all, byte| all & is_kept(byte)) => {
            bytes.extend_from_slice(piece)
        }
        _ => bytes.extend(piece.iter().map(|unit| unit as u8).filter(&is_kept)),
    })?;
    Ok(bytes)
}

pub(crate) fn encode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bytes = latin1_argument(vm, args, |_| true)?;
    let length = bytes.len().div_ceil(3) * 4;
    vm.check_string_length(length)?;
    let mut text = Vec::with_capacity(length);
    for piece in bytes.chunks(3 * Vm::PIECE_LENGTH) {
        STANDARD.encode_append(piece, &mut text);
        vm.poll_interrupts()?;
    }
    vm.try_string_from_chars(Chars::Latin1(&text)).map(Value::from)
}

pub(crate) fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut text = latin1_argument(vm, args, |byte| !byte.is_ascii_whitespace())?;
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
