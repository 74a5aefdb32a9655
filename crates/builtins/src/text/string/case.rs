//! Upper and lower case.

use minijs_object::{Args, Chars, Gc, JsResult, JsString, Value, Vm};

use super::receiver;
use super::unicode::transform;

/// Longer text is converted in stretches, between which interrupts are served.
const MAX_AT_ONCE: usize = 1 << 23;

pub(super) fn to_lower_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    convert(vm, string, u8::to_ascii_lowercase, str::to_lowercase)
}

pub(super) fn to_upper_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    convert(vm, string, u8::to_ascii_uppercase, str::to_uppercase)
}

pub(super) fn to_locale_lower_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    #[cfg(feature = "intl")]
    if let Some(special) = minijs_intl::special_case_mapping(vm, args.get(0), minijs_intl::Case::Lower)? {
        return string.try_flat(vm).and_then(|flat| transform(vm, flat.chars(), special));
    }
    convert(vm, string, u8::to_ascii_lowercase, str::to_lowercase)
}

pub(super) fn to_locale_upper_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    #[cfg(feature = "intl")]
    if let Some(special) = minijs_intl::special_case_mapping(vm, args.get(0), minijs_intl::Case::Upper)? {
        return string.try_flat(vm).and_then(|flat| transform(vm, flat.chars(), special));
    }
    convert(vm, string, u8::to_ascii_uppercase, str::to_uppercase)
}

#[inline]
fn convert(
    vm: &mut Vm,
    string: Gc<JsString>,
    ascii: impl Fn(&u8) -> u8,
    general: fn(&str) -> String,
) -> JsResult<Value> {
    match string.try_flat(vm)?.chars() {
        Chars::Latin1(bytes) if bytes.len() <= MAX_AT_ONCE && bytes.is_ascii() => {
            if bytes.iter().all(|byte| ascii(byte) == *byte) {
                return Ok(string.into());
            }
            vm.check_string_length(bytes.len())?;
            let fill = |converted: &mut [u8]| converted.iter_mut().zip(bytes).for_each(|(to, from)| *to = ascii(from));
            Ok(vm.latin1_string_with(bytes.len(), fill).into())
        }
        chars => transform(vm, chars, general),
    }
}
