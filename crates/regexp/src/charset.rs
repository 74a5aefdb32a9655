//! Sets of code points.

use std::ops::RangeInclusive;

pub(crate) const LAST_CODE_POINT: u32 = 0x10_FFFF;

/// A set of code points, as sorted inclusive ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CharSet {
    ranges: Vec<(u32, u32)>,
}

impl CharSet {
    /// The union of any inclusive ranges.
    pub fn new(ranges: impl Into<Vec<(u32, u32)>>) -> CharSet {
        let mut ranges = ranges.into();
        // The stable sort merges runs that are already in order, as those of a union are.
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet { ranges }
    }

    pub fn single(code_point: u32) -> CharSet {
        CharSet::range(code_point, code_point)
    }

    pub fn range(first: u32, last: u32) -> CharSet {
        CharSet { ranges: vec![(first, last)] }
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.ranges
    }

    /// The one member, if there is exactly one.
    pub fn as_single(&self) -> Option<u32> {
        match self.ranges[..] {
            [(first, last)] if first == last => Some(first),
            _ => None,
        }
    }

    pub fn contains(&self, code_point: u32) -> bool {
        self.overlaps(code_point, code_point)
    }

    /// Whether any member lies in `first..=last`.
    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.1 < first)).is_some_and(|range| range.0 <= last)
    }

    pub fn union(&self, other: &CharSet) -> CharSet {
        CharSet::new([self.ranges(), other.ranges()].concat())
    }

    pub fn complement(&self) -> CharSet {
        let mut ranges = Vec::with_capacity(self.ranges.len() + 1);
        let mut next = 0;
        for &(first, last) in &self.ranges {
            if first > next {
                ranges.push((next, first - 1));
            }
            next = last + 1;
        }
        if next <= LAST_CODE_POINT {
            ranges.push((next, LAST_CODE_POINT));
        }
        CharSet { ranges }
    }

    pub fn difference(&self, other: &CharSet) -> CharSet {
        self.complement().union(other).complement()
    }

    pub fn intersection(&self, other: &CharSet) -> CharSet {
        self.difference(&other.complement())
    }
}

impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> CharSet {
        CharSet::new(ranges.into_iter().map(RangeInclusive::into_inner).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touching_ranges_merge() {
        assert_eq!(CharSet::new([(7, 9), (1, 3), (4, 4), (8, 8)]).ranges(), [(1, 4), (7, 9)]);
    }

    #[test]
    fn set_operations_keep_the_ends_of_ranges() {
        let (left, right) = (CharSet::new([(0, 5), (10, 20)]), CharSet::range(5, 10));
        assert_eq!(left.intersection(&right).ranges(), [(5, 5), (10, 10)]);
        assert_eq!(left.difference(&right).ranges(), [(0, 4), (11, 20)]);
        assert_eq!(left.complement().ranges(), [(6, 9), (21, LAST_CODE_POINT)]);
    }
}
