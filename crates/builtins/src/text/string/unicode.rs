//! Well-formedness and normalization.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use minijs_object::{Args, Chars, JsResult, StringBuilder, Value, Vm};

use super::receiver;

/// About how much text is converted at a time.
const STRETCH_BYTES: usize = 1 << 16;

pub(super) fn is_ascii(chars: Chars) -> bool {
    matches!(chars, Chars::Latin1(bytes) if bytes.is_ascii())
}

fn has_lone_surrogate(vm: &mut Vm, chars: Chars) -> JsResult<bool> {
    let is_whole = |piece: Chars| char::decode_utf16(piece.iter()).all(|next| next.is_ok());
    Ok(matches!(chars, Chars::Utf16(_)) && !vm.all_pieces(chars, is_whole)?)
}

pub(super) fn is_well_formed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flat = receiver(vm, args)?.try_flat(vm)?;
    Ok((!has_lone_surrogate(vm, flat.chars())?).into())
}

pub(super) fn to_well_formed(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let flat = receiver(vm, args)?.try_flat(vm)?;
    if !has_lone_surrogate(vm, flat.chars())? {
        return Ok(flat.string().into());
    }
    let mut result = StringBuilder::new();
    vm.text_in_pieces(flat.chars(), |piece| result.push_str(&piece.to_rust_string()))?;
    Ok(result.finish(vm)?.into())
}

/// Whether no conversion looks across the gap between two characters, so that a long text may be cut there.
fn is_boundary(before: Option<char>, after: char) -> bool {
    // These combine with nothing before them, and end the search for what makes a sigma final.
    let is_plain = |character: char| match character {
        ..'\u{2B0}' => character.is_alphanumeric(),
        _ => matches!(character, '\u{410}'..='\u{44F}' | '\u{4E00}'..='\u{9FFF}'),
    };
    matches!(after, ' ' | '\n') || (is_plain(after) && before.is_some_and(is_plain))
}

/// Converts each stretch of text between lone surrogates, which Rust's strings cannot hold and which stay as they are.
pub(super) fn transform(vm: &mut Vm, chars: Chars, convert: fn(&str) -> String) -> JsResult<Value> {
    vm.check_allocation(2 * chars.len())?;
    let mut result = StringBuilder::with_capacity(chars.len());
    let mut stretch = String::with_capacity(chars.len().min(STRETCH_BYTES));
    for decoded in char::decode_utf16(chars.iter()) {
        match decoded {
            Ok(next) if stretch.len() >= STRETCH_BYTES && is_boundary(stretch.chars().next_back(), next) => {
                result.push_str(&convert(&std::mem::replace(&mut stretch, next.into())));
            }
            Ok(character) => stretch.push(character),
            Err(lone) => {
                result.push_str(&convert(&stretch));
                result.push_unit(lone.unpaired_surrogate());
                stretch.clear();
            }
        }
        vm.poll_interrupts()?;
    }
    result.push_str(&convert(&stretch));
    Ok(result.finish(vm)?.into())
}

pub(super) fn normalize(vm: &mut Vm, args: Args) -> JsResult<Value> {
    let string = receiver(vm, args)?;
    let form = args.get(0).defined().map(|form| form.to_js_string(vm)).transpose()?;
    let convert: fn(&str) -> String = match form.map(|form| form.to_rust_string()).as_deref() {
        None | Some("NFC") => |text| ComposingNormalizerBorrowed::new_nfc().normalize(text).into(),
        Some("NFD") => |text| DecomposingNormalizerBorrowed::new_nfd().normalize(text).into(),
        Some("NFKC") => |text| ComposingNormalizerBorrowed::new_nfkc().normalize(text).into(),
        Some("NFKD") => |text| DecomposingNormalizerBorrowed::new_nfkd().normalize(text).into(),
        Some(_) => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    let flat = string.try_flat(vm)?;
    if vm.all_pieces(flat.chars(), is_ascii)? { Ok(string.into()) } else { transform(vm, flat.chars(), convert) }
}
