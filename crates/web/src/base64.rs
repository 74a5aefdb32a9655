//! `atob` and `btoa`.

use crate::dom_exception::dom_error;
use crate::idl::required;
use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{NO_PAD, STANDARD};
use minijs_object::{Args, Chars, JsResult, Value, Vm};

const FORGIVING: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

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
    let mut text = String::with_capacity(length);
    for piece in bytes.chunks(3 * Vm::PIECE_LENGTH) {
        STANDARD.encode_string(piece, &mut text);
        vm.poll_interrupts()?;
    }
    Ok(vm.string(&text).into())
}

pub(crate) fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let text = latin1_argument(vm, args, |byte| !byte.is_ascii_whitespace())?;
    let unpadded = text.strip_suffix(b"==").or(text.strip_suffix(b"=")).filter(|_| text.len().is_multiple_of(4));
    let mut bytes = Vec::with_capacity(text.len().div_ceil(4) * 3);
    for piece in unpadded.unwrap_or(&text).chunks(4 * Vm::PIECE_LENGTH) {
        FORGIVING.decode_vec(piece, &mut bytes).map_err(|_| {
            dom_error(vm, "InvalidCharacterError", "The string to be decoded is not correctly encoded.")
        })?;
        vm.poll_interrupts()?;
    }
    vm.try_string_from_chars(Chars::Latin1(&bytes)).map(Value::from)
}
