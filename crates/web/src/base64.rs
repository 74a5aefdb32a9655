//! `atob` and `btoa`.

use crate::support::{define_natives, dom_error};
use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{NO_PAD, STANDARD};
use minijs_object::{Args, JsResult, Native, Value, Vm};

const FORGIVING: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

static FUNCTIONS: [Native; 2] = [Native::function("atob", 1, decode), Native::function("btoa", 1, encode)];

/// Defines `atob` and `btoa` in the running realm.
pub fn install_base64(vm: &mut Vm) -> JsResult<()> {
    define_natives(vm, vm.global_object(), &FUNCTIONS, &[])
}

/// The argument as a string of bytes.
fn latin1_argument(vm: &mut Vm, args: Args) -> JsResult<Vec<u8>> {
    let argument = args.optional(0).ok_or_else(|| vm.type_error("The \"input\" argument must be specified"))?;
    let text = argument.to_js_string(vm)?.flat(vm);
    let bytes: Result<Vec<_>, _> = text.chars().iter().map(u8::try_from).collect();
    bytes.map_err(|_| dom_error(vm, "InvalidCharacterError", "Invalid character"))
}

fn encode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let bytes = latin1_argument(vm, args)?;
    vm.check_string_length(bytes.len().div_ceil(3) * 4)?;
    Ok(vm.string(&STANDARD.encode(bytes)).into())
}

fn decode(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let mut text = latin1_argument(vm, args)?;
    text.retain(|byte| !byte.is_ascii_whitespace());
    let unpadded = text.strip_suffix(b"==").or(text.strip_suffix(b"=")).filter(|_| text.len().is_multiple_of(4));
    match FORGIVING.decode(unpadded.unwrap_or(&text)) {
        Ok(bytes) => Ok(vm.string_from_latin1(&bytes).into()),
        Err(_) => Err(dom_error(vm, "InvalidCharacterError", "The string to be decoded is not correctly encoded.")),
    }
}
