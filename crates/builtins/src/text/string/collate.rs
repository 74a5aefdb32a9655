//! `localeCompare` with no locale data: dictionary order by letters, then by accents, then with lower case first.

use std::cmp::Ordering;

use icu_normalizer::DecomposingNormalizerBorrowed;
use minijs_object::{Args, Chars, JsResult, Value, Vm};

use super::receiver;

/// The ASCII characters that sort before digits and letters, in the order that most locales give them.
const SIGNS: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

pub(super) fn locale_compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (left, right) = (receiver(vm, args)?.flat(vm), args.get(0).to_js_string(vm)?.flat(vm));
    let order = match (left.chars(), right.chars()) {
        (Chars::Latin1(left), Chars::Latin1(right)) if left.is_ascii() && right.is_ascii() => {
            compare(left.iter().map(|&byte| byte.into()), right.iter().map(|&byte| byte.into()))
        }
        (left, right) => {
            let decomposer = DecomposingNormalizerBorrowed::new_nfd();
            let [left, right] = [left, right].map(|chars| decomposer.normalize(&chars.to_rust_string()).into_owned());
            compare(left.chars(), right.chars())
        }
    };
    Ok(Value::int32(order as i32))
}

/// Orders decomposed text.
fn compare(left: impl Iterator<Item = char> + Clone, right: impl Iterator<Item = char> + Clone) -> Ordering {
    fn letters(text: impl Iterator<Item = char>) -> impl Iterator<Item = (usize, char)> {
        text.filter(|&character| !is_accent(character)).map(letter_rank)
    }
    let accent = |character| is_accent(character).then_some(character);
    let case = |character: char| (character.is_uppercase(), character);
    letters(left.clone())
        .cmp(letters(right.clone()))
        .then_with(|| left.clone().map(accent).cmp(right.clone().map(accent)))
        .then_with(|| left.map(case).cmp(right.map(case)))
}

fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36F}').contains(&character)
}

/// Signs come first, then digits and letters without their case.
fn letter_rank(character: char) -> (usize, char) {
    if character.is_alphanumeric() {
        return (usize::MAX, character.to_lowercase().next().unwrap_or(character));
    }
    (SIGNS.iter().position(|&sign| char::from(sign) == character).unwrap_or(SIGNS.len()), character)
}
