//! Finding one string in another, in linear time and in either width.

use std::borrow::Cow;
use std::cell::OnceCell;

use memchr::memmem;
use minijs_object::{Chars, JsResult, Unit, Vm};

/// After this many false starts, a search pays for setting up a smarter one.
const MAX_FALSE_STARTS: usize = 4;

/// How many places are tried between polls for interrupts, unless the needle is longer.
const WINDOW: usize = 1 << 20;

/// Finds the occurrences of a needle in a haystack.
pub(crate) struct Finder<'a> {
    haystack: Chars<'a>,
    /// The bytes of the needle in the haystack's width, or `None` if it cannot occur.
    needle: Option<Cow<'a, [u8]>>,
    searcher: OnceCell<Box<memmem::Finder<'static>>>,
}

/// The first occurrence of `needle` at or after `start`. The usual search needs no [`Finder`].
#[inline(always)]
pub(crate) fn find_once(vm: &mut Vm, haystack: Chars, needle: Chars, mut start: usize) -> JsResult<Option<usize>> {
    if let (Chars::Latin1(bytes), Chars::Latin1(wanted @ &[first, ..])) = (haystack, needle)
        && bytes.len() <= WINDOW
    {
        for _ in 0..MAX_FALSE_STARTS {
            let Some(offset) = bytes.get(start..).and_then(|rest| find_byte(rest, first)) else { return Ok(None) };
            start += offset;
            let Some(candidate) = bytes.get(start..start + wanted.len()) else { return Ok(None) };
            if wanted.len() == 1 || Chars::Latin1(candidate) == Chars::Latin1(wanted) {
                return Ok(Some(start));
            }
            start += 1;
        }
    }
    find_with_finder(vm, haystack, needle, start)
}

#[inline(never)]
fn find_with_finder(vm: &mut Vm, haystack: Chars, needle: Chars, start: usize) -> JsResult<Option<usize>> {
    Finder::new(haystack, needle).find(vm, start)
}

fn bytes(chars: Chars<'_>) -> &[u8] {
    match chars {
        Chars::Latin1(bytes) => bytes,
        Chars::Utf16(units) => bytemuck::cast_slice(units),
    }
}

impl<'a> Finder<'a> {
    #[inline(always)]
    pub fn new(haystack: Chars<'a>, needle: Chars<'a>) -> Self {
        let needle = match (haystack, needle) {
            _ if needle.len() > haystack.len() => None,
            (Chars::Latin1(_), Chars::Utf16(units)) => {
                needle.fits_latin1().then(|| units.iter().map(|&unit| u8::truncate(unit)).collect())
            }
            (Chars::Utf16(_), Chars::Latin1(_)) => Some(needle.iter().flat_map(u16::to_ne_bytes).collect()),
            _ => Some(Cow::Borrowed(bytes(needle))),
        };
        Self { haystack, needle, searcher: OnceCell::new() }
    }

    /// How far to shift a count of units to get a count of bytes.
    fn shift(&self) -> u8 {
        matches!(self.haystack, Chars::Utf16(_)).into()
    }

    /// The length of the needle, if it can occur.
    fn needle_length(&self) -> Option<usize> {
        self.needle.as_ref().map(|needle| needle.len() >> self.shift())
    }

    /// The first occurrence at or after `start`.
    #[inline(always)]
    pub fn find(&self, vm: &mut Vm, start: usize) -> JsResult<Option<usize>> {
        match (self.haystack, self.needle.as_deref()) {
            (Chars::Latin1(bytes), Some(&[byte])) if bytes.len() <= WINDOW => {
                Ok(bytes.get(start..).and_then(|rest| find_byte(rest, byte)).map(|offset| start + offset))
            }
            _ => self.find_by_windows(vm, start),
        }
    }

    fn find_by_windows(&self, vm: &mut Vm, mut start: usize) -> JsResult<Option<usize>> {
        let Some(length) = self.needle_length() else { return Ok(None) };
        loop {
            let next = start + WINDOW.max(length);
            let end = self.haystack.len().min(next + length);
            let found = self.find_in(self.haystack.slice(..end), start);
            if found.is_some() || end == self.haystack.len() {
                return Ok(found);
            }
            start = next;
            vm.poll_interrupts()?;
        }
    }

    /// The last occurrence at or before `last`.
    pub fn find_last(&self, vm: &mut Vm, mut last: usize) -> JsResult<Option<usize>> {
        let Some(length) = self.needle_length() else { return Ok(None) };
        loop {
            let first = last.saturating_sub(WINDOW.max(length));
            let found = self.find_last_in(self.haystack.slice(first..self.haystack.len().min(last + length)));
            if found.is_some() || first == 0 {
                return Ok(found.map(|offset| first + offset));
            }
            last = first;
            vm.poll_interrupts()?;
        }
    }

    #[inline]
    fn find_in(&self, haystack: Chars, mut start: usize) -> Option<usize> {
        let (needle, shift) = (self.needle.as_deref()?, self.shift());
        if start > haystack.len() {
            return None;
        }
        if needle.is_empty() {
            return Some(start);
        }
        for _ in 0..MAX_FALSE_STARTS {
            start += match haystack {
                Chars::Latin1(bytes) => find_byte(&bytes[start..], needle[0]),
                Chars::Utf16(units) => find_unit(&units[start..], u16::from_ne_bytes([needle[0], needle[1]])),
            }?;
            if needle.len() == 1 << shift || bytes(haystack)[start << shift..].starts_with(needle) {
                return Some(start);
            }
            start += 1;
        }
        let searcher = self.searcher.get_or_init(|| Box::new(memmem::Finder::new(needle).into_owned()));
        for _ in 0..MAX_FALSE_STARTS {
            let offset = searcher.find(&bytes(haystack)[start << shift..])?;
            start += offset >> shift;
            if offset.is_multiple_of(1 << shift) {
                return Some(start);
            }
            // The bytes matched across the halves of units.
            start += 1;
        }
        find_by_units(units(&bytes(haystack)[start << shift..]), units(needle)).map(|offset| start + offset)
    }

    fn find_last_in(&self, haystack: Chars) -> Option<usize> {
        let (needle, shift, haystack) = (self.needle.as_deref()?, self.shift(), bytes(haystack));
        let mut end = haystack.len();
        if let [byte] = *needle {
            return memchr::memrchr(byte, &haystack[..end]);
        }
        for _ in 0..MAX_FALSE_STARTS {
            let offset = memmem::rfind(&haystack[..end], needle)?;
            if offset.is_multiple_of(1 << shift) {
                return Some(offset >> shift);
            }
            end = offset + needle.len() - 1;
        }
        let from_end = find_by_units(units(&haystack[..end]).rev(), units(needle).rev())?;
        Some((end - needle.len()) / 2 - from_end)
    }
}

fn units(bytes: &[u8]) -> impl DoubleEndedIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair))
}

/// Knuth, Morris and Pratt's search, for text in which a search by bytes keeps matching across the halves of units.
#[cold]
fn find_by_units(mut haystack: impl Iterator<Item = u16>, needle: impl Iterator<Item = u16>) -> Option<usize> {
    let needle: Vec<u16> = needle.collect();
    // How much of the needle has matched after one more unit. `borders[n]` is what is left of a match of `n + 1`.
    let advance = |borders: &[u32], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(needle[matched] == unit)
    };
    let (mut borders, mut matched) = (vec![0], 0);
    for &unit in &needle[1..] {
        matched = advance(&borders, matched, unit);
        borders.push(matched as u32);
    }
    matched = 0;
    let last = haystack.position(|unit| {
        matched = advance(&borders, matched, unit);
        matched == needle.len()
    })?;
    Some(last + 1 - needle.len())
}

/// A separator is mostly near, where `memchr` would cost more to call than it saves.
#[inline(always)]
fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    let (near, far) = bytes.split_at(bytes.len().min(8));
    let search_far = || memchr::memchr(wanted, far).map(|offset| near.len() + offset);
    near.iter().position(|&byte| byte == wanted).or_else(|| if far.is_empty() { None } else { search_far() })
}

/// Tests whole chunks without branching, which the compiler turns into vector code.
fn find_unit(units: &[u16], wanted: u16) -> Option<usize> {
    let lacks = |chunk: &&[u16; 16]| !chunk.iter().fold(false, |found, &unit| found | (unit == wanted));
    let skipped = 16 * units.as_chunks().0.iter().take_while(lacks).count();
    units[skipped..].iter().position(|&unit| unit == wanted).map(|index| skipped + index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_across_the_halves_of_units_are_passed_over() {
        let (decoy, a, b) = ([0x0102; 40], 0x0201, 0x0303);
        let haystack = [&decoy[..], &[a, b, a, a, a, b, a, a], &decoy].concat();
        for needle in [&[a][..], &[a, a], &[a, a, a], &[a, a, a, a]] {
            let finder = Finder::new(Chars::Utf16(&haystack), Chars::Utf16(needle));
            let mut windows = haystack.windows(needle.len());
            assert_eq!(finder.find_in(finder.haystack, 0), windows.clone().position(|window| window == needle));
            assert_eq!(finder.find_last_in(finder.haystack), windows.rposition(|window| window == needle));
        }
    }
}
