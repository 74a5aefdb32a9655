//! Mark bits. A region has two tables of them: one says which cells are old, and the other which cells a full
//! collection has reached so far. The second is all zeros between full collections.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::block::BLOCK_SIZE;
use crate::region::REGION_MASK;
use crate::size_class::MIN_CELL_SIZE;

/// No two cells start in one granule, so one bit for each is enough.
pub(crate) const GRANULE: usize = MIN_CELL_SIZE;
const WORDS_PER_BLOCK: usize = BLOCK_SIZE / GRANULE / 64;

/// The bits of one block.
#[repr(transparent)]
pub(crate) struct BlockMarks([Cell<u64>; WORDS_PER_BLOCK]);

impl BlockMarks {
    #[inline(always)]
    fn bit(&self, cell: usize) -> (&Cell<u64>, u64) {
        let granule = cell / GRANULE;
        (&self.0[granule / 64 % WORDS_PER_BLOCK], 1 << (granule % 64))
    }

    /// `cell` is an address or an offset within the block.
    #[inline(always)]
    pub(crate) fn contains(&self, cell: usize) -> bool {
        let (word, bit) = self.bit(cell);
        word.get() & bit != 0
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().filter(|word| word.get() != 0).map(|word| word.get().count_ones() as usize).sum()
    }

    /// About how many runs of marked cells of this size there are.
    pub(crate) fn runs(&self, cell_size: usize) -> usize {
        // A cell's neighbour starts one of these two distances below it.
        let distances = [cell_size / GRANULE, cell_size.div_ceil(GRANULE)];
        let starts =
            |word: u64| distances.iter().fold(word, |starts, &distance| starts & !word.unbounded_shl(distance as u32));
        self.0.iter().map(|word| starts(word.get()).count_ones() as usize).sum()
    }

    /// The offset of the first marked granule at or after the one that holds `offset`.
    #[inline]
    pub(crate) fn next_from(&self, offset: usize) -> Option<usize> {
        let granule = offset / GRANULE;
        let mut index = granule / 64;
        let mut word = self.0.get(index)?.get() & (u64::MAX << (granule % 64));
        while word == 0 {
            index += 1;
            word = self.0.get(index)?.get();
        }
        Some((index * 64 + word.trailing_zeros() as usize) * GRANULE)
    }

    pub(crate) fn clear(&self) {
        self.0.iter().for_each(|word| word.set(0));
    }

    /// Replaces these bits by those of `other`, which are cleared.
    pub(crate) fn take_from(&self, other: &BlockMarks) {
        self.0.iter().zip(&other.0).for_each(|(word, other)| word.set(other.take()));
    }
}

/// The bits of a whole region.
#[derive(Clone, Copy)]
pub(crate) struct MarkTable(*const BlockMarks);

impl MarkTable {
    pub(crate) fn at(address: usize) -> Self {
        Self(address as *const BlockMarks)
    }

    /// The bits of the block that holds `address`.
    ///
    /// # Safety
    /// `address` lies in this table's region, which is live.
    #[inline(always)]
    pub(crate) unsafe fn of_block<'a>(self, address: usize) -> &'a BlockMarks {
        // SAFETY: the table has bits for each block of the region.
        unsafe { &*self.0.add((address & REGION_MASK) / BLOCK_SIZE) }
    }

    /// # Safety
    /// As for [`MarkTable::of_block`].
    #[inline(always)]
    unsafe fn bit<'a>(self, cell: usize) -> (&'a AtomicU64, u64) {
        let granule = (cell & REGION_MASK) / GRANULE;
        // SAFETY: the table has a bit for each granule of the region. While two threads mark, they use only these words.
        (unsafe { &*self.0.cast::<AtomicU64>().add(granule / 64) }, 1 << (granule % 64))
    }

    /// # Safety
    /// As for [`MarkTable::of_block`].
    #[inline(always)]
    pub(crate) unsafe fn contains(self, cell: usize) -> bool {
        // SAFETY: by the caller's promise.
        let (word, bit) = unsafe { self.bit(cell) };
        word.load(Relaxed) & bit != 0
    }

    /// Marks a cell, and says whether it was unmarked. `is_shared` says that another thread may be marking too.
    ///
    /// # Safety
    /// As for [`MarkTable::of_block`].
    #[inline(always)]
    pub(crate) unsafe fn mark(self, cell: usize, is_shared: bool) -> bool {
        // SAFETY: by the caller's promise.
        let (word, bit) = unsafe { self.bit(cell) };
        let before = word.load(Relaxed);
        if before & bit != 0 {
            return false;
        }
        if is_shared {
            return word.fetch_or(bit, Relaxed) & bit == 0;
        }
        word.store(before | bit, Relaxed);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_cells_count_as_one_run() {
        for cell_size in [GRANULE, GRANULE * 3 / 2, GRANULE * 2] {
            let marks = BlockMarks(std::array::from_fn(|_| Cell::new(0)));
            for cell in [0, 1, 2, 5, 6, 9] {
                let (word, bit) = marks.bit(cell * cell_size);
                word.set(word.get() | bit);
            }
            assert_eq!(marks.runs(cell_size), 3, "{cell_size}");
        }
    }
}
