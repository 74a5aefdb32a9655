//! Strings: Latin-1 or UTF-16, and either flat or a rope of two others.
//!
//! A flat string's `chars` points at its characters, which are inline or belong to the `link`ed owner. A rope
//! keeps its halves in the same two fields, and becomes a flat string in place when it is first read.
//! A two-byte string may happen to hold only Latin-1 characters, but an interned one never does.

mod builder;
mod chars;
mod intern;
mod join;
mod recent;
mod rope;
mod short;

use std::cell::Cell;
use std::fmt;

use minijs_heap::{Gc, Header, MAX_SMALL_SIZE, Trace, Tracer};

pub use self::builder::StringBuilder;
pub use self::chars::{Chars, Flat, Unit};
pub(crate) use self::intern::InternTable;
pub(crate) use self::recent::RecentStrings;
pub use self::recent::Split;
use crate::{JsResult, Kind, Vm, cell_type};

/// A string. The layout is known to machine code: see [`crate::layout`].
#[repr(C)]
pub struct JsString {
    header: Header,
    pub(crate) length: u32,
    /// What is known of where the text is in the table of interned strings. A rope keeps a count of its own here.
    lookup: Cell<u32>,
    /// The address of the first character, or of a rope's left half.
    pub(crate) chars: Cell<usize>,
    /// The start of inline characters, the owner of `BORROWED` ones, or a rope's right half.
    pub(crate) link: Cell<usize>,
}

cell_type!(JsString, Kind::String);

/// Slices and ropes shorter than this are copied instead.
const MIN_SHARED_LENGTH: usize = 13;
/// A slice up to this long is copied too if its owner is so long that sharing could waste far more than it saves.
const MAX_COPIED_LENGTH: usize = 1024;

impl JsString {
    /// The longest string, in code units.
    pub const MAX_LENGTH: usize = (1 << 29) - 24;

    /// Header flag: `chars` and `link` are the two halves.
    pub const ROPE: u8 = 1;
    /// Header flag: each character takes two bytes.
    pub const TWO_BYTE: u8 = 2;
    /// Header flag: no other interned string is equal to this one.
    pub const INTERNED: u8 = 4;
    /// Header flag: `link` owns the characters.
    pub const BORROWED: u8 = 8;
    /// Header flag, on interned strings only: the text is an array index.
    pub const INDEX: u8 = 16;
    /// Header flag: `lookup` names the equal interned string.
    pub const FORWARDED: u8 = 32;

    const INLINE_OFFSET: usize = std::mem::offset_of!(Self, link);

    /// The length in code units.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    fn has(&self, flag: u8) -> bool {
        self.header.flags.get() & flag != 0
    }

    fn add_flags(&self, flags: u8) {
        self.header.flags.set(self.header.flags.get() | flags);
    }

    #[inline(always)]
    pub fn is_rope(&self) -> bool {
        self.has(Self::ROPE)
    }

    #[inline(always)]
    pub fn is_two_byte(&self) -> bool {
        self.has(Self::TWO_BYTE)
    }

    #[inline(always)]
    pub fn is_interned(&self) -> bool {
        self.has(Self::INTERNED)
    }

    /// The string that the characters of this flat one live in.
    #[inline]
    fn owner(&self) -> Gc<Self> {
        debug_assert!(!self.is_rope());
        // SAFETY: the flag says that `link` is a string, which this one keeps alive.
        if self.has(Self::BORROWED) { unsafe { Gc::<Self>::from_address(self.link.get()) } } else { self.gc() }
    }

    /// The characters of a string that is known to be flat.
    #[inline(always)]
    fn flat_chars(&self) -> Chars<'_> {
        debug_assert!(!self.is_rope());
        let start = std::ptr::with_exposed_provenance::<u8>(self.chars.get());
        // SAFETY: a flat string points at `length` characters of its width, which never change and which it keeps alive.
        unsafe {
            if self.is_two_byte() {
                Chars::Utf16(std::slice::from_raw_parts(start.cast(), self.len()))
            } else {
                Chars::Latin1(std::slice::from_raw_parts(start, self.len()))
            }
        }
    }

    /// Flattens the string and gives a guard through which to read it. The guard keeps the characters alive, so
    /// allocating and calling are fine while it is held.
    #[inline(always)]
    pub fn flat(&self, vm: &mut Vm) -> Flat {
        if self.is_rope() {
            self.flatten(vm);
        }
        Flat(self.gc())
    }

    /// Like [`JsString::flat`], but it serves interrupts. Whatever can throw uses this one.
    #[inline(always)]
    pub fn try_flat(&self, vm: &mut Vm) -> JsResult<Flat> {
        if self.is_rope() {
            self.try_flatten(vm)?;
        }
        Ok(Flat(self.gc()))
    }

    /// Like [`JsString::flat`], unless that would have to allocate.
    #[inline(always)]
    pub fn as_flat(&self) -> Option<Flat> {
        (!self.is_rope()).then(|| Flat(self.gc()))
    }

    /// The code unit at `index`.
    #[inline]
    pub fn code_unit(&self, vm: &mut Vm, index: usize) -> JsResult<Option<u16>> {
        Ok(self.try_flat(vm)?.chars().get(index))
    }

    /// The part from `start` up to `end`, which must be in range. Long parts share this string's characters.
    #[inline]
    pub fn substring(&self, vm: &mut Vm, start: usize, end: usize) -> Gc<Self> {
        if start == 0 && end == self.len() {
            return self.gc();
        }
        let flat = self.flat(vm);
        let part = flat.chars().slice(start..end);
        if part.len() < MIN_SHARED_LENGTH || self.is_dwarfed(part.len()) {
            return vm.string_from_chars(part);
        }
        let flags = Self::BORROWED | (self.header.flags.get() & Self::TWO_BYTE);
        let first = self.chars.get() + (start << u8::from(self.is_two_byte()));
        vm.allocate(Self::new(flags, part.len(), first, self.owner().address()))
    }

    /// Whether a slice of this flat string would keep alive at least the square of its `length`.
    #[inline]
    fn is_dwarfed(&self, length: usize) -> bool {
        length <= MAX_COPIED_LENGTH && length * length <= self.owner().len()
    }

    #[inline(always)]
    fn new(flags: u8, length: usize, chars: usize, link: usize) -> Self {
        let header = Header::new(0, Kind::String as u8, 0, flags);
        Self { header, length: length as u32, lookup: Cell::new(0), chars: Cell::new(chars), link: Cell::new(link) }
    }

    /// Whether the two have the same code units.
    #[inline]
    pub fn equals(&self, vm: &mut Vm, other: Gc<Self>) -> bool {
        if self.gc() == other {
            return true;
        }
        if self.length != other.length || (self.is_interned() && other.is_interned()) {
            return false;
        }
        self.flat(vm).chars() == other.flat(vm).chars()
    }

    /// Orders by code units.
    pub fn compare(&self, vm: &mut Vm, other: Gc<Self>) -> JsResult<std::cmp::Ordering> {
        let (left, right) = (self.try_flat(vm)?, other.try_flat(vm)?);
        vm.compare_texts(left.chars(), right.chars())
    }

    /// Converts to UTF-8, with U+FFFD for each lone surrogate.
    pub fn to_rust_string(&self) -> String {
        match self.as_flat() {
            Some(flat) => flat.chars().to_rust_string(),
            None => String::from_utf16_lossy(&self.to_utf16()),
        }
    }

    /// Copies the code units out.
    pub fn to_utf16(&self) -> Vec<u16> {
        let mut units = vec![0; self.len()];
        self.copy_to(&mut units);
        units
    }
}

impl Trace for JsString {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some((left, right)) = self.halves() {
            left.trace(tracer);
            right.trace(tracer);
        } else if self.has(Self::BORROWED) {
            self.owner().trace(tracer);
        }
        self.forwarded().trace(tracer);
    }
}

impl fmt::Display for JsString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_rust_string())
    }
}

impl Vm {
    /// Allocates a string with room for `length` inline characters, which the caller must then write.
    #[inline(always)]
    fn allocate_inline_string<U: Unit>(&mut self, length: usize) -> Gc<JsString> {
        let size = (JsString::INLINE_OFFSET + length * size_of::<U>()).max(size_of::<JsString>());
        let string = self.allocate_sized(JsString::new(U::FLAG, length, 0, 0), size);
        string.chars.set(string.address() + JsString::INLINE_OFFSET);
        string
    }

    /// Makes a flat string of `length` units, all of which `fill` must write.
    #[inline(always)]
    fn string_with<U: Unit>(&mut self, length: usize, fill: impl FnOnce(&mut [U])) -> Gc<JsString> {
        self.string_and_outcome(length, |_, units| fill(units)).0
    }

    /// As [`Vm::string_with`], for a `fill` that may stop, in which case the string is not to be used.
    #[inline(always)]
    pub fn string_and_outcome<U: Unit, T>(
        &mut self,
        length: usize,
        fill: impl FnOnce(&mut Self, &mut [U]) -> T,
    ) -> (Gc<JsString>, T) {
        let string = self.allocate_inline_string::<U>(length);
        let start = std::ptr::with_exposed_provenance_mut(string.chars.get());
        // SAFETY: the new string has room for `length` units, in mapped memory that nothing else refers to yet.
        (string, fill(self, unsafe { std::slice::from_raw_parts_mut(start, length) }))
    }

    #[inline(always)]
    pub fn empty_string(&self) -> Gc<JsString> {
        self.names.empty.name()
    }

    /// The string of one code unit. Latin-1 ones are interned and kept in a table.
    #[inline(always)]
    pub fn char_string(&mut self, unit: u16) -> Gc<JsString> {
        self.char_strings.get(usize::from(unit)).copied().flatten().unwrap_or_else(|| self.new_char_string(unit))
    }

    #[inline(never)]
    fn new_char_string(&mut self, unit: u16) -> Gc<JsString> {
        match self.char_strings.get(usize::from(unit)) {
            Some(_) => {
                let string = self.intern_chars(Chars::Latin1(&[unit as u8]));
                self.char_strings[usize::from(unit)] = Some(string);
                string
            }
            None => self.string_with(1, |units| units[0] = unit),
        }
    }

    /// Copies text whose length the caller has bounded: see [`Vm::check_string_length`].
    pub fn string(&mut self, text: &str) -> Gc<JsString> {
        if text.is_ascii() {
            return self.string_from_latin1(text.as_bytes());
        }
        self.string_from_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// Copies text of any length.
    pub fn try_string(&mut self, text: &str) -> JsResult<Gc<JsString>> {
        self.check_string_length(text.len())?;
        if text.len() <= Self::PIECE_LENGTH {
            return Ok(self.string(text));
        }
        let (mut copy, mut rest) = (StringBuilder::with_capacity(text.len()), text);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(Self::PIECE_LENGTH));
            copy.push_str(piece);
            rest = after;
            self.poll_interrupts()?;
        }
        copy.finish(self)
    }

    #[inline(always)]
    pub fn string_from_latin1(&mut self, bytes: &[u8]) -> Gc<JsString> {
        match *bytes {
            [] => self.empty_string(),
            [byte] => self.char_string(byte.into()),
            _ => self.string_with(bytes.len(), |units| short::copy(units, bytes)),
        }
    }

    /// A Latin-1 string of a length that the caller has bounded, all of which `fill` must write.
    #[inline(always)]
    pub fn latin1_string_with(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) -> Gc<JsString> {
        if length > 1 {
            return self.string_with(length, fill);
        }
        let mut byte = [0];
        fill(&mut byte[..length]);
        self.string_from_latin1(&byte[..length])
    }

    /// Copies code units, as Latin-1 if they fit.
    pub fn string_from_utf16(&mut self, units: &[u16]) -> Gc<JsString> {
        match *units {
            [] => self.empty_string(),
            [unit] => self.char_string(unit),
            _ => self.copy_string(Chars::Utf16(units)),
        }
    }

    #[inline(always)]
    pub fn string_from_chars(&mut self, chars: Chars) -> Gc<JsString> {
        match chars {
            Chars::Latin1(bytes) => self.string_from_latin1(bytes),
            Chars::Utf16(units) => self.string_from_utf16(units),
        }
    }

    /// Copies characters of any number.
    #[inline]
    pub fn try_string_from_chars(&mut self, chars: Chars) -> JsResult<Gc<JsString>> {
        if chars.len() > MAX_SMALL_SIZE { self.string_from_parts(&[chars]) } else { Ok(self.string_from_chars(chars)) }
    }

    /// A flat string of the parts, one after another.
    pub fn string_from_parts(&mut self, parts: &[Chars]) -> JsResult<Gc<JsString>> {
        let length = parts.iter().map(|part| part.len()).sum();
        self.check_string_length(length)?;
        if let Some(&only) = parts.iter().find(|part| part.len() == length && length <= 1) {
            return Ok(self.string_from_chars(only));
        }
        for &part in parts {
            if !self.all_pieces(part, |piece| piece.fits_latin1())? {
                return self.join_parts::<u16>(parts, length);
            }
        }
        self.join_parts::<u8>(parts, length)
    }

    fn join_parts<U: Unit>(&mut self, parts: &[Chars], length: usize) -> JsResult<Gc<JsString>> {
        let (string, outcome) = self.string_and_outcome(length, |vm, mut rest: &mut [U]| {
            let mut copy = |piece: Chars| piece.copy_to(rest.split_off_mut(..piece.len()).expect("there is room"));
            parts.iter().filter(|part| !part.is_empty()).try_for_each(|&part| vm.text_in_pieces(part, &mut copy))
        });
        outcome.map(|()| string)
    }

    /// A new cell with these characters, in the narrowest width.
    fn copy_string(&mut self, chars: Chars) -> Gc<JsString> {
        if chars.fits_latin1() {
            self.string_with::<u8>(chars.len(), |units| chars.copy_to(units))
        } else {
            self.string_with::<u16>(chars.len(), |units| chars.copy_to(units))
        }
    }

    /// Throws unless a string of `length` code units may be made.
    #[inline]
    pub fn check_string_length(&mut self, length: usize) -> JsResult<()> {
        if length > JsString::MAX_LENGTH {
            return Err(self.invalid_string_length());
        }
        self.check_allocation(length)
    }

    #[cold]
    #[inline(never)]
    fn invalid_string_length(&mut self) -> crate::Throw {
        self.range_error("Invalid string length")
    }
}
