//! Upper and lower case.

use std::sync::LazyLock;

use minijs_object::{Args, Chars, Gc, JsResult, JsString, Value, Vm};
use smallvec::SmallVec;

use super::receiver;
use super::unicode::transform;

/// Longer text is converted in stretches, between which interrupts are served.
const MAX_AT_ONCE: usize = 1 << 23;

/// The Latin, Greek, Cyrillic and Armenian letters of most languages lie below this.
const TABLE_SIZE: u16 = 0x590;

static LOWER: LazyLock<Case> =
    LazyLock::new(|| Case::new(str::to_lowercase, |letter| only_unit(letter.to_lowercase())));
static UPPER: LazyLock<Case> =
    LazyLock::new(|| Case::new(str::to_uppercase, |letter| only_unit(letter.to_uppercase())));

struct Case {
    of_text: fn(&str) -> String,
    of_letter: fn(char) -> Option<u16>,
    /// `of_letter` for the first code units.
    table: Vec<Option<u16>>,
}

impl Case {
    fn new(of_text: fn(&str) -> String, of_letter: fn(char) -> Option<u16>) -> Self {
        // What a capital sigma becomes depends on its place in the word.
        let entry = |unit: u16| char::from_u32(unit.into()).filter(|&letter| letter != 'Σ').and_then(of_letter);
        Self { of_text, of_letter, table: (0..TABLE_SIZE).map(entry).collect() }
    }

    /// Converts a text that is not long, if each code unit becomes one other whatever its neighbours are.
    fn of_each_unit(&self, chars: Chars) -> Option<SmallVec<[u16; 64]>> {
        let convert = |unit: u16| match self.table.get(usize::from(unit)) {
            Some(&entry) => entry,
            None => char::from_u32(unit.into()).and_then(self.of_letter),
        };
        (chars.len() <= Vm::PIECE_LENGTH).then(|| chars.iter().map(convert).collect())?
    }
}

fn only_unit(mut letters: impl ExactSizeIterator<Item = char>) -> Option<u16> {
    let letter = letters.next().filter(|_| letters.len() == 0)?;
    u16::try_from(letter).ok()
}

pub(super) fn to_lower_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    convert(vm, string, u8::to_ascii_lowercase, &LOWER)
}

pub(super) fn to_upper_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    convert(vm, string, u8::to_ascii_uppercase, &UPPER)
}

pub(super) fn to_locale_lower_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    #[cfg(feature = "intl")]
    if let Some(special) = minijs_intl::special_case_mapping(vm, args.get(0), minijs_intl::Case::Lower)? {
        return string.try_flat(vm).and_then(|flat| transform(vm, flat.chars(), special));
    }
    convert(vm, string, u8::to_ascii_lowercase, &LOWER)
}

pub(super) fn to_locale_upper_case(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    #[cfg(feature = "intl")]
    if let Some(special) = minijs_intl::special_case_mapping(vm, args.get(0), minijs_intl::Case::Upper)? {
        return string.try_flat(vm).and_then(|flat| transform(vm, flat.chars(), special));
    }
    convert(vm, string, u8::to_ascii_uppercase, &UPPER)
}

#[inline]
fn convert(vm: &mut Vm, string: Gc<JsString>, ascii: impl Fn(&u8) -> u8, case: &LazyLock<Case>) -> JsResult<Value> {
    match string.try_flat(vm)?.chars() {
        Chars::Latin1(bytes) if bytes.len() <= MAX_AT_ONCE && bytes.is_ascii() => {
            if bytes.iter().all(|byte| ascii(byte) == *byte) {
                return Ok(string.into());
            }
            vm.check_string_length(bytes.len())?;
            let fill = |converted: &mut [u8]| converted.iter_mut().zip(bytes).for_each(|(to, from)| *to = ascii(from));
            Ok(vm.latin1_string_with(bytes.len(), fill).into())
        }
        chars => match case.of_each_unit(chars) {
            Some(units) => Ok(vm.string_from_utf16(&units).into()),
            None => transform(vm, chars, case.of_text),
        },
    }
}
