//! Builds a flat string from pieces, staying in Latin-1 for as long as they do.

use std::fmt;

use minijs_heap::Gc;

use super::{Chars, JsString};
use crate::{JsResult, Vm};

/// Growing by less would soon call for more.
const MIN_GROWTH: usize = 64;

/// A growing string. Pushing never fails: past the longest string it drops text, and [`StringBuilder::finish`]
/// throws. A loop that can go on for long should call [`StringBuilder::check`] as it goes.
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Takes over from `narrow` at the first unit above 255.
    wide: Option<Vec<u16>>,
    overflowed: bool,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self { narrow: Vec::with_capacity(capacity.min(JsString::MAX_LENGTH)), ..Self::default() }
    }

    /// What has been pushed so far.
    #[inline]
    pub fn chars(&self) -> Chars<'_> {
        self.wide.as_deref().map_or(Chars::Latin1(&self.narrow), Chars::Utf16)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.chars().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Drops all but the first `length` units.
    pub fn truncate(&mut self, length: usize) {
        match &mut self.wide {
            Some(wide) => wide.truncate(length),
            None => self.narrow.truncate(length),
        }
    }

    #[inline]
    fn has_room(&mut self, count: usize) -> bool {
        self.overflowed |= self.len() + count > JsString::MAX_LENGTH;
        !self.overflowed
    }

    fn widen(&mut self) -> &mut Vec<u16> {
        self.wide.get_or_insert_with(|| std::mem::take(&mut self.narrow).into_iter().map(u16::from).collect())
    }

    /// Adds one Latin-1 character.
    #[inline]
    pub fn push_byte(&mut self, byte: u8) {
        match &mut self.wide {
            Some(wide) => wide.push(byte.into()),
            None => self.narrow.push(byte),
        }
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) => self.push_byte(byte),
            Err(_) => self.widen().push(unit),
        }
    }

    /// Adds a code point, which may be a surrogate.
    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) {
        match code_point.checked_sub(0x10000) {
            Some(high) => self.widen().extend([0xD800 | (high >> 10) as u16, 0xDC00 | (high & 0x3FF) as u16]),
            None => self.push_unit(code_point as u16),
        }
    }

    #[inline]
    pub fn push_char(&mut self, character: char) {
        self.push_code_point(character.into());
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_chars(Chars::Latin1(text.as_bytes()));
        } else if self.has_room(text.chars().count()) {
            text.chars().for_each(|character| self.push_char(character));
        }
    }

    #[inline(always)]
    pub fn push_chars(&mut self, chars: Chars) {
        /// Filling a fixed number of bytes, and then writing over them, takes no call.
        const SHORT: usize = 16;
        let start = self.narrow.len();
        // A builder that has been widened has no narrow capacity.
        if let Chars::Latin1(bytes) = chars
            && bytes.len() <= SHORT
            && self.narrow.capacity() - start >= SHORT
        {
            self.narrow.extend_from_slice(&[0; SHORT]);
            self.narrow.truncate(start + bytes.len());
            super::short::copy(&mut self.narrow[start..], bytes);
        } else {
            self.push_any_chars(chars);
        }
    }

    #[inline(never)]
    fn push_any_chars(&mut self, chars: Chars) {
        if !self.has_room(chars.len()) {
            return;
        }
        match (&mut self.wide, chars) {
            (None, Chars::Latin1(bytes)) => {
                self.narrow.reserve(bytes.len().max(MIN_GROWTH));
                self.narrow.extend_from_slice(bytes);
            }
            (Some(wide), Chars::Latin1(bytes)) => wide.extend(bytes.iter().map(|&byte| u16::from(byte))),
            (None, Chars::Utf16(units)) if chars.fits_latin1() => {
                self.narrow.extend(units.iter().map(|&unit| unit as u8));
            }
            (_, Chars::Utf16(units)) => self.widen().extend_from_slice(units),
        }
    }

    /// Adds a string. A rope is read where it is, not flattened.
    #[inline]
    pub fn push_string(&mut self, string: Gc<JsString>) {
        if !string.is_rope() {
            self.push_chars(string.flat_chars());
        } else if self.has_room(string.len()) {
            let (start, end) = (self.len(), self.len() + string.len());
            if string.is_two_byte() || self.wide.is_some() {
                let wide = self.widen();
                wide.resize(end, 0);
                string.copy_to(&mut wide[start..]);
            } else {
                self.narrow.resize(end, 0);
                string.copy_to(&mut self.narrow[start..]);
            }
        }
    }

    /// [`StringBuilder::push_chars`] for text that may be very long.
    #[inline]
    pub fn append(&mut self, vm: &mut Vm, chars: Chars) -> JsResult<()> {
        if chars.len() > Vm::PIECE_LENGTH {
            return self.append_long(vm, chars);
        }
        self.push_chars(chars);
        Ok(())
    }

    /// [`StringBuilder::push_string`] for a string that may be very long.
    #[inline]
    pub fn append_string(&mut self, vm: &mut Vm, string: Gc<JsString>) -> JsResult<()> {
        if string.len() > Vm::PIECE_LENGTH {
            vm.check_string_length(self.len() + string.len())?;
            let flat = string.try_flat(vm)?;
            return self.append_long(vm, flat.chars());
        }
        self.push_string(string);
        Ok(())
    }

    #[cold]
    fn append_long(&mut self, vm: &mut Vm, chars: Chars) -> JsResult<()> {
        vm.check_string_length(self.len() + chars.len())?;
        vm.text_in_pieces(chars, |piece| self.push_chars(piece))
    }

    /// Throws if the text has grown too long for a string or for the heap.
    #[inline]
    pub fn check(&self, vm: &mut Vm) -> JsResult<()> {
        vm.check_string_length(if self.overflowed { usize::MAX } else { self.len() })
    }

    pub fn finish(self, vm: &mut Vm) -> JsResult<Gc<JsString>> {
        self.check(vm)?;
        vm.try_string_from_chars(self.chars())
    }
}

impl fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
