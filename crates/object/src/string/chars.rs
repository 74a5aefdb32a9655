//! Views of a flat string's characters.

use std::cmp::Ordering;
use std::ops::{Bound, RangeBounds};

use minijs_heap::Gc;

use super::JsString;

/// A flat string that stays alive for as long as this guard does. Keep it on the stack.
pub struct Flat(pub(super) Gc<JsString>);

impl Flat {
    #[inline(always)]
    pub fn chars(&self) -> Chars<'_> {
        self.0.flat_chars()
    }

    #[inline(always)]
    pub fn string(&self) -> Gc<JsString> {
        self.0
    }
}

impl Drop for Flat {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.keep_alive();
    }
}

/// The element type of a string of one width: `u8` or `u16`.
pub trait Unit: Copy + Eq + Ord + Into<u16> + Into<u32> + From<u8> + 'static {
    /// The header flag of strings of this width.
    const FLAG: u8;

    /// Keeps as many low bits as fit.
    fn truncate(unit: u16) -> Self;

    fn wrap(units: &[Self]) -> Chars<'_>;

    fn unwrap(chars: Chars<'_>) -> Option<&[Self]>;
}

macro_rules! unit {
    ($type:ty, $variant:ident, $flag:expr) => {
        impl Unit for $type {
            const FLAG: u8 = $flag;

            #[inline(always)]
            fn truncate(unit: u16) -> Self {
                unit as Self
            }

            #[inline(always)]
            fn wrap(units: &[Self]) -> Chars<'_> {
                Chars::$variant(units)
            }

            #[inline(always)]
            fn unwrap(chars: Chars<'_>) -> Option<&[Self]> {
                if let Chars::$variant(units) = chars { Some(units) } else { None }
            }
        }
    };
}
unit!(u8, Latin1, 0);
unit!(u16, Utf16, JsString::TWO_BYTE);

/// Code units in either width. Comparisons are by code unit, whatever the widths.
#[derive(Debug, Clone, Copy)]
pub enum Chars<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates an expression with the slice inside a [`Chars`], once for each width.
#[macro_export]
macro_rules! with_chars {
    ($chars:expr, |$units:ident| $body:expr) => {
        match $chars {
            $crate::Chars::Latin1($units) => $body,
            $crate::Chars::Utf16($units) => $body,
        }
    };
}

impl<'a> Chars<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_chars!(self, |units| units.len())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(bytes) => bytes.get(index).map(|&byte| byte.into()),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    /// The unit at `index`, which must be in range.
    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        match self {
            Self::Latin1(bytes) => bytes[index].into(),
            Self::Utf16(units) => units[index],
        }
    }

    /// The code point that starts at `index`, which must be in range, and how many units it takes.
    #[inline]
    pub fn code_point_at(self, index: usize) -> (u32, usize) {
        let first = u32::from(self.at(index));
        match self.get(index + 1).map(u32::from) {
            Some(second @ 0xDC00..=0xDFFF) if (0xD800..=0xDBFF).contains(&first) => {
                (0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00), 2)
            }
            _ => (first, 1),
        }
    }

    #[inline(always)]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        with_chars!(self, |units| Unit::wrap(&units[start..end]))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// Whether every unit is below 256.
    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Utf16(units) => units.chunks(32).all(|chunk| chunk.iter().fold(0, |all, unit| all | unit) < 256),
        }
    }

    /// Copies into a slice of the same length, which is wide enough for these units.
    #[inline(always)]
    pub fn copy_to<U: Unit>(self, target: &mut [U]) {
        match (U::unwrap(self), self) {
            (Some(same_width), _) => super::short::copy(target, same_width),
            (None, Self::Latin1(bytes)) => target.iter_mut().zip(bytes).for_each(|(to, &from)| *to = from.into()),
            (None, Self::Utf16(units)) => target.iter_mut().zip(units).for_each(|(to, &from)| *to = U::truncate(from)),
        }
    }

    /// Converts to UTF-8, with U+FFFD for each lone surrogate.
    pub fn to_rust_string(self) -> String {
        match self {
            Self::Latin1(bytes) => match str::from_utf8(bytes) {
                Ok(text) if text.is_ascii() => text.to_owned(),
                _ => bytes.iter().map(|&byte| char::from(byte)).collect(),
            },
            Self::Utf16(units) => String::from_utf16_lossy(units),
        }
    }

    /// The array index (an integer below 2^32 - 1) of which this is the canonical text.
    #[inline]
    pub fn to_array_index(self) -> Option<u32> {
        let first = self.get(0).filter(|unit| (0x30..=0x39).contains(unit))?;
        if self.len() > 10 || (first == u16::from(b'0') && self.len() > 1) {
            return None;
        }
        let digit = |unit: u16| Some(u64::from(unit.wrapping_sub(0x30))).filter(|&digit| digit < 10);
        let number = self.iter().try_fold(0, |number, unit| Some(number * 10 + digit(unit)?))?;
        u32::try_from(number).ok().filter(|&index| index != u32::MAX)
    }
}

impl PartialEq for Chars<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => super::short::are_equal(left, right),
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            (Self::Latin1(bytes), Self::Utf16(units)) | (Self::Utf16(units), Self::Latin1(bytes)) => {
                bytes.len() == units.len() && bytes.iter().zip(units).all(|(&byte, &unit)| u16::from(byte) == unit)
            }
        }
    }
}

impl Eq for Chars<'_> {}

impl PartialEq<&str> for Chars<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.iter().eq(other.encode_utf16())
    }
}

impl Ord for Chars<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => super::short::compare(left, right),
            (Self::Utf16(left), Self::Utf16(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Chars<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
