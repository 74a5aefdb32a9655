//! Cuts the units into ranges, each of which lies wholly inside or outside each of some sets.

use std::ops::Range;

use crate::charset::CharSet;
pub(super) use crate::program::EDGE;

/// The average number of parts in a set above which the work could grow with the square of the pattern's size. Sets that
/// do not tell wide units apart stay below it.
const MAX_PARTS_PER_SET: usize = 512;

pub(super) struct Partition {
    sets: Vec<CharSet>,
    /// Where each part starts, and then where the last one ends.
    bounds: Vec<u32>,
}

impl Partition {
    pub fn new(sets: Vec<CharSet>) -> Partition {
        let ranges = sets.iter().flat_map(CharSet::ranges);
        let mut bounds: Vec<u32> = ranges.flat_map(|&(first, last)| [first, last + 1]).collect();
        bounds.sort_unstable();
        bounds.dedup();
        Partition { sets, bounds }
    }

    pub fn len(&self) -> usize {
        self.bounds.len().saturating_sub(1)
    }

    /// The first and last unit of a part.
    pub fn range(&self, part: usize) -> (u32, u32) {
        (self.bounds[part], self.bounds[part + 1] - 1)
    }

    fn runs_of(&self, set: usize) -> impl Iterator<Item = Range<usize>> {
        let part_from = |unit| self.bounds.partition_point(|&bound| bound < unit);
        self.sets[set].ranges().iter().map(move |&(first, last)| part_from(first)..part_from(last + 1))
    }

    /// The parts that make up the set with this index, in order.
    pub fn parts_of(&self, set: usize) -> impl Iterator<Item = usize> {
        self.runs_of(set).flatten()
    }

    pub fn is_affordable(&self) -> bool {
        let parts = || (0..self.sets.len()).flat_map(|set| self.runs_of(set)).map(|run| run.len()).sum::<usize>();
        self.len() <= MAX_PARTS_PER_SET || parts() <= MAX_PARTS_PER_SET * self.sets.len()
    }
}
