//! The record that is kept, on the side, for each block of a region.

use std::cell::Cell;
use std::ops::Range;

use crate::SizeClass;
use crate::size_class::MIN_CELL_SIZE;

pub(crate) const BLOCK_SIZE: usize = 16 << 10;
/// No two cells start in one granule, so one mark bit for each is enough.
const GRANULE: usize = MIN_CELL_SIZE;
const MARK_WORDS: usize = BLOCK_SIZE / GRANULE / 64;

pub(crate) type Marks = [u64; MARK_WORDS];

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Usage {
    Free = 0,
    /// Cells of one size class.
    Small,
    /// The start of a cell that fills a run of blocks.
    Large,
    /// A later block of such a run.
    Continuation,
}

/// A block's size class and marks. All zeros describes a free block.
#[repr(C)]
pub(crate) struct Block {
    pub(crate) usage: Cell<Usage>,
    pub(crate) class: Cell<SizeClass>,
    /// Whether the pages may have been touched since they were last given back.
    pub(crate) resident: Cell<bool>,
    /// How many free runs were handed out since the last collection. It saturates.
    pub(crate) runs: Cell<u8>,
    /// The size of each cell; for a continuation, the distance back to the cell's first block.
    pub(crate) cell_size: Cell<u32>,
    /// 2^32 / `cell_size`, rounded up, which divides an offset exactly.
    reciprocal: Cell<u32>,
    /// Every cell below this offset is marked or was allocated since the last collection.
    pub(crate) allocated_through: Cell<u16>,
    /// How many cells were marked after the last collection.
    pub(crate) survivors: Cell<u16>,
    marks: [Cell<u64>; MARK_WORDS],
}

impl Block {
    pub(crate) fn make_small(&self, class: SizeClass) {
        self.usage.set(Usage::Small);
        self.class.set(class);
        self.cell_size.set(class.size() as u32);
        self.reciprocal.set((1u64 << 32).div_ceil(class.size() as u64) as u32);
    }

    /// The number of cells that a small block holds.
    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.index_at(BLOCK_SIZE)
    }

    #[inline(always)]
    fn index_at(&self, offset: usize) -> usize {
        (offset * self.reciprocal.get() as usize) >> 32
    }

    /// The start of the cell around `address`, which lies in this block.
    #[inline(always)]
    pub(crate) fn cell_around(&self, address: usize) -> usize {
        let offset = address % BLOCK_SIZE;
        let size = self.cell_size.get() as usize;
        match self.usage.get() {
            Usage::Small => address - offset + self.index_at(offset) * size,
            Usage::Continuation => address - offset - size,
            Usage::Large | Usage::Free => address - offset,
        }
    }

    #[inline(always)]
    fn mark_bit(&self, cell: usize) -> (&Cell<u64>, u64) {
        let granule = cell / GRANULE;
        (&self.marks[granule / 64 % MARK_WORDS], 1 << (granule % 64))
    }

    /// `cell` is an address or an offset within the block.
    #[inline(always)]
    pub(crate) fn is_marked(&self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        word.get() & bit != 0
    }

    /// Marks a cell, and says whether it was unmarked.
    #[inline(always)]
    pub(crate) fn mark(&self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        let was_clear = word.get() & bit == 0;
        if was_clear {
            word.set(word.get() | bit);
        }
        was_clear
    }

    pub(crate) fn replace_marks(&self, marks: Marks) -> Marks {
        std::array::from_fn(|index| self.marks[index].replace(marks[index]))
    }

    pub(crate) fn count_marks(&self) -> usize {
        self.marks.iter().filter(|word| word.get() != 0).map(|word| word.get().count_ones() as usize).sum()
    }

    /// The offset of the first marked cell of a small block at or after the cell at `offset`.
    #[inline]
    fn next_marked(&self, offset: usize) -> Option<usize> {
        let granule = offset / GRANULE;
        let mut index = granule / 64;
        let mut word = self.marks[index].get() & (u64::MAX << (granule % 64));
        while word == 0 {
            index += 1;
            word = self.marks.get(index)?.get();
        }
        let granule = index * 64 + word.trailing_zeros() as usize;
        Some(self.index_at(granule * GRANULE + GRANULE - 1) * self.cell_size.get() as usize)
    }

    /// The offsets of the first run of unmarked cells of a small block at or after the cell at `offset`.
    #[inline]
    pub(crate) fn next_free_run(&self, mut offset: usize) -> Option<Range<usize>> {
        let size = self.cell_size.get() as usize;
        let end = self.capacity() * size;
        while offset < end && self.is_marked(offset) {
            offset += size;
        }
        (offset < end).then(|| offset..self.next_marked(offset).unwrap_or(end))
    }

    /// The offsets of the marked cells.
    pub(crate) fn marked_cells(&self) -> impl Iterator<Item = usize> {
        let count = if self.usage.get() == Usage::Small { self.capacity() } else { 1 };
        (0..count).map(|index| index * self.cell_size.get() as usize).filter(|&offset| self.is_marked(offset))
    }
}
