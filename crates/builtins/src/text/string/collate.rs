//! `localeCompare` with no locale data: dictionary order by letters, then by accents, then with lower case first.

use std::cmp::Ordering;

use icu_normalizer::DecomposingNormalizerBorrowed;
use minijs_object::{Args, Chars, JsResult, Value, Vm};

use super::receiver;
use super::unicode::is_ascii;

/// The ASCII characters that sort before digits and letters, in the order that most locales give them.
const SIGNS: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

pub(super) fn locale_compare(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let (left, right) = (receiver(vm, args)?.try_flat(vm)?, args.get(0).to_flat_string(vm)?);
    let are_ascii = vm.all_pieces(left.chars(), is_ascii)? && vm.all_pieces(right.chars(), is_ascii)?;
    let order = match (left.chars(), right.chars()) {
        (Chars::Latin1(left), Chars::Latin1(right)) if are_ascii => {
            compare(vm, [left, right], |bytes| bytes.iter().map(|&byte| char::from(byte)))?
        }
        (left, right) => {
            let decomposer = DecomposingNormalizerBorrowed::new_nfd();
            compare(vm, [left, right], |chars| {
                let decoded = char::decode_utf16(chars.iter());
                decomposer.normalize_iter(decoded.map(|next| next.unwrap_or(char::REPLACEMENT_CHARACTER)))
            })?
        }
    };
    Ok(Value::int32(order as i32))
}

/// Orders two texts, which `decompose` reads only as far as it has to.
fn compare<T: Copy, I: Iterator<Item = char>>(
    vm: &mut Vm,
    texts: [T; 2],
    decompose: impl Fn(T) -> I,
) -> JsResult<Ordering> {
    let letters = |text| decompose(text).filter(|&character| !is_accent(character)).map(letter_rank);
    let accents = |text| decompose(text).map(|character| is_accent(character).then_some(character));
    let cases = |text| decompose(text).map(|character| (character.is_uppercase(), character));
    let mut order = compare_items(vm, texts.map(letters))?;
    if order.is_eq() {
        order = compare_items(vm, texts.map(accents))?;
    }
    if order.is_eq() { compare_items(vm, texts.map(cases)) } else { Ok(order) }
}

/// [`Iterator::cmp`], serving interrupts.
fn compare_items(vm: &mut Vm, [mut left, mut right]: [impl Iterator<Item: Ord>; 2]) -> JsResult<Ordering> {
    loop {
        let (a, b) = (left.next(), right.next());
        if a != b || a.is_none() {
            return Ok(a.cmp(&b));
        }
        vm.poll_interrupts()?;
    }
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
