//! The characters that a JSON string cannot hold as they are.

use minijs_object::{Chars, Gc, JsResult, JsString, StringBuilder, Unit, Vm};

/// How many units from the start are neither quotes, backslashes nor control characters.
#[inline]
pub(super) fn plain_length<U: Unit>(units: &[U]) -> usize {
    let mut skipped = 0;
    if let Chars::Latin1(bytes) = U::wrap(units) {
        const ONES: u64 = u64::MAX / 255;
        // Flags the lowest byte that is below `bound`. Its borrow may flag higher ones.
        let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES << 7);
        for chunk in bytes.as_chunks().0 {
            let word = u64::from_le_bytes(*chunk);
            let special = below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5C), 1);
            if special != 0 {
                return skipped + special.trailing_zeros() as usize / 8;
            }
            skipped += 8;
        }
    }
    skipped + units[skipped..].iter().take_while(|&&unit| !matches!(unit.into(), 0..0x20_u16 | 0x22 | 0x5C)).count()
}

/// The characters with a short escape, each after its letter.
pub(super) const SHORT_ESCAPES: [(u8, u8); 7] =
    [(b'"', b'"'), (b'\\', b'\\'), (b'n', b'\n'), (b't', b'\t'), (b'r', b'\r'), (b'b', 0x08), (b'f', 0x0C)];

/// QuoteJSONString.
#[inline]
pub(super) fn push_quoted(vm: &mut Vm, text: &mut StringBuilder, string: Gc<JsString>) -> JsResult<()> {
    let flat = string.try_flat(vm)?;
    text.push_byte(b'"');
    vm.text_in_pieces(flat.chars(), |piece| match piece {
        Chars::Latin1(bytes) => push_escaped(text, bytes),
        Chars::Utf16(units) => push_escaped_utf16(text, units),
    })?;
    text.push_byte(b'"');
    Ok(())
}

fn push_escaped_utf16(text: &mut StringBuilder, units: &[u16]) {
    let (mut start, mut end) = (0, 0);
    for decoded in char::decode_utf16(units.iter().copied()) {
        if decoded.is_err() {
            push_escaped(text, &units[start..end]);
            push_escape(text, units[end]);
            start = end + 1;
        }
        end += decoded.map_or(1, char::len_utf16);
    }
    push_escaped(text, &units[start..]);
}

#[inline]
fn push_escaped<U: Unit>(text: &mut StringBuilder, mut units: &[U]) {
    loop {
        let (plain, rest) = units.split_at(plain_length(units));
        text.push_chars(U::wrap(plain));
        let Some((&special, rest)) = rest.split_first() else { return };
        push_escape(text, special.into());
        units = rest;
    }
}

fn push_escape(text: &mut StringBuilder, unit: u16) {
    match SHORT_ESCAPES.iter().find(|escape| u16::from(escape.1) == unit) {
        Some(&(letter, _)) => text.push_chars(Chars::Latin1(&[b'\\', letter])),
        None => text.push_str(&format!("\\u{unit:04x}")),
    }
}
