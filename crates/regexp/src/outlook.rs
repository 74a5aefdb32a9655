//! A cheap summary of what may come next in the input.

use std::ops::{BitAnd, BitOr, Sub};

use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::Encoding;

/// What the input may hold next: exact for Latin-1 units, with one bit for all wider ones and one for its edge.
///
/// The compiler works out the outlook under which each path through a pattern could succeed. A path that the next
/// unit rules out is not tried, and a choice between paths with disjoint outlooks is never revisited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Outlook {
    latin1: [u64; 4],
    pub wide: bool,
    pub edge: bool,
}

impl Outlook {
    pub const NOTHING: Outlook = Outlook { latin1: [0; 4], wide: false, edge: false };
    pub const EDGE: Outlook = Outlook { edge: true, ..Outlook::NOTHING };

    pub fn anything(encoding: Encoding) -> Outlook {
        Outlook { latin1: [u64::MAX; 4], wide: encoding == Encoding::Utf16, edge: true }
    }

    /// The units with which a member of `set` can begin or end.
    pub fn of(set: &CharSet, encoding: Encoding) -> Outlook {
        let narrow = set.ranges().iter().take_while(|range| range.0 < 256);
        let wide = encoding == Encoding::Utf16 && set.overlaps(256, LAST_CODE_POINT);
        narrow.fold(Outlook { wide, ..Outlook::NOTHING }, |all, &range| all | Outlook::of_latin1(range))
    }

    /// The Latin-1 units of an inclusive range.
    pub fn of_latin1((first, last): (u32, u32)) -> Outlook {
        let mut latin1 = [0; 4];
        for word in first / 64..=last.min(255) / 64 {
            let (low, high) = (first.saturating_sub(word * 64), (last - word * 64).min(63));
            latin1[word as usize] = (u64::MAX << low) & (u64::MAX >> (63 - high));
        }
        Outlook { latin1, ..Outlook::NOTHING }
    }

    /// The units that this allows.
    pub fn units(self) -> CharSet {
        let mut ranges = Vec::new();
        for (base, mut word) in (0..).step_by(64).zip(self.latin1) {
            while word != 0 {
                let low = word.trailing_zeros();
                let high = low + (word >> low).trailing_ones() - 1;
                ranges.push((base + low, base + high));
                word &= (u64::MAX << high) << 1;
            }
        }
        ranges.extend(self.wide.then_some((256, 0xFFFF)));
        CharSet::new(ranges)
    }

    /// The members of `set` with which nothing that this allows can begin.
    pub fn removed_from(self, set: &CharSet) -> CharSet {
        let astral = CharSet::new(Vec::from_iter(self.wide.then_some((0x1_0000, LAST_CODE_POINT))));
        set.difference(&self.units().union(&astral))
    }

    #[inline]
    pub fn allows_unit(&self, unit: u32) -> bool {
        self.latin1.get(unit as usize / 64).map_or(self.wide, |word| word >> (unit % 64) & 1 != 0)
    }

    /// Whether `next` may come next, where `None` is the edge of the input.
    #[inline]
    pub fn allows(&self, next: Option<u32>) -> bool {
        next.map_or(self.edge, |unit| self.allows_unit(unit))
    }

    pub fn overlaps(self, other: Outlook) -> bool {
        self & other != Outlook::NOTHING
    }

    pub fn covers(self, other: Outlook) -> bool {
        self & other == other
    }

    /// The one unit that is allowed, if nothing else is.
    pub fn only_unit(&self) -> Option<u8> {
        let count: u32 = self.latin1.iter().map(|word| word.count_ones()).sum();
        let word = self.latin1.iter().position(|&word| word != 0)?;
        (count == 1 && !self.wide && !self.edge).then(|| word as u8 * 64 + self.latin1[word].trailing_zeros() as u8)
    }
}

impl BitOr for Outlook {
    type Output = Outlook;

    fn bitor(self, other: Outlook) -> Outlook {
        let latin1 = std::array::from_fn(|word| self.latin1[word] | other.latin1[word]);
        Outlook { latin1, wide: self.wide | other.wide, edge: self.edge | other.edge }
    }
}

/// What may come next once `other` has been ruled out by a test of the next unit.
impl Sub for Outlook {
    type Output = Outlook;

    fn sub(self, other: Outlook) -> Outlook {
        let latin1 = std::array::from_fn(|word| self.latin1[word] & !other.latin1[word]);
        Outlook { latin1, wide: self.wide & !other.wide, edge: self.edge & !other.edge }
    }
}

impl BitAnd for Outlook {
    type Output = Outlook;

    fn bitand(self, other: Outlook) -> Outlook {
        let latin1 = std::array::from_fn(|word| self.latin1[word] & other.latin1[word]);
        Outlook { latin1, wide: self.wide & other.wide, edge: self.edge & other.edge }
    }
}
