//! The text that is searched, and the decoding of its surrogate pairs.

/// The text to search, in either of the engine's encodings.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl Input<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Input::Latin1(text) => text.len(),
            Input::Utf16(text) => text.len(),
        }
    }

    #[inline]
    pub(crate) fn unit(self, index: usize) -> Option<u32> {
        match self {
            Input::Latin1(text) => Direction::Forward.unit(text, index),
            Input::Utf16(text) => Direction::Forward.unit(text, index),
        }
    }

    #[inline]
    pub(crate) fn encoding(self) -> Encoding {
        match self {
            Input::Latin1(_) => Encoding::Latin1,
            Input::Utf16(_) => Encoding::Utf16,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Latin1,
    Utf16,
}

/// The way in which a part of a pattern moves over the text: backward inside a lookbehind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The `length` units that lie this way from `position`, and the position beyond them.
    #[inline]
    pub fn take<U>(self, text: &[U], position: usize, length: usize) -> Option<(&[U], usize)> {
        match self {
            Direction::Forward => Some((text.get(position..position + length)?, position + length)),
            Direction::Backward => position.checked_sub(length).map(|start| (&text[start..position], start)),
        }
    }

    /// The unit that lies this way from `position`.
    #[inline]
    pub fn unit<U: CodeUnit>(self, text: &[U], position: usize) -> Option<u32> {
        let index = if self == Direction::Forward { position } else { position.wrapping_sub(1) };
        text.get(index).map(|&unit| unit.into())
    }

    /// The code point that lies this way from `position`, and the position beyond it.
    #[inline]
    pub fn code_point<U: CodeUnit>(self, text: &[U], position: usize) -> Option<(u32, usize)> {
        if let Some((&[lead, trail], next)) = self.take(text, position, 2)
            && let Some(code_point) = join_surrogates(lead.into(), trail.into())
        {
            return Some((code_point, next));
        }
        self.take(text, position, 1).map(|(units, next)| (units[0].into(), next))
    }
}

/// A Latin-1 or UTF-16 code unit.
pub(crate) trait CodeUnit: Copy + Eq + Into<u32> {
    /// The index of the first `unit` in `text`.
    fn find(text: &[Self], unit: u8) -> Option<usize>;
}

impl CodeUnit for u8 {
    fn find(text: &[u8], unit: u8) -> Option<usize> {
        memchr::memchr(unit, text)
    }
}

impl CodeUnit for u16 {
    fn find(text: &[u16], unit: u8) -> Option<usize> {
        text.iter().position(|&found| found == u16::from(unit))
    }
}

pub(crate) const FIRST_LEAD: u32 = 0xD800;
pub(crate) const FIRST_TRAIL: u32 = 0xDC00;
pub(crate) const LAST_TRAIL: u32 = 0xDFFF;
pub(crate) const FIRST_ASTRAL: u32 = 0x1_0000;

/// The code point that two units stand for, if they are a surrogate pair.
#[inline]
pub(crate) fn join_surrogates(lead: u32, trail: u32) -> Option<u32> {
    ((FIRST_LEAD..FIRST_TRAIL).contains(&lead) && (FIRST_TRAIL..=LAST_TRAIL).contains(&trail))
        .then(|| FIRST_ASTRAL + ((lead - FIRST_LEAD) << 10) + (trail - FIRST_TRAIL))
}

/// Whether `position` lies between the halves of a surrogate pair.
#[inline]
pub(crate) fn splits_pair<U: CodeUnit>(text: &[U], position: usize) -> bool {
    position > 0 && position < text.len() && join_surrogates(text[position - 1].into(), text[position].into()).is_some()
}
