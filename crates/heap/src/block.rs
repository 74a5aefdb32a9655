//! The record that is kept, on the side, for each block of a region.

use std::cell::Cell;
use std::ops::Range;

use crate::SizeClass;
use crate::marks::{BlockMarks, GRANULE};

pub(crate) const BLOCK_SIZE: usize = 16 << 10;
/// The unit in which a sparse block's memory is given back. A system with larger pages keeps it.
pub(crate) const PAGE_SIZE: usize = 4 << 10;
/// A bit for each page of a block.
pub(crate) const ALL_PAGES: u8 = (1 << (BLOCK_SIZE / PAGE_SIZE)) - 1;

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

/// A block's size class and state. All zeros describes a free block.
#[repr(C)]
pub(crate) struct Block {
    pub(crate) usage: Cell<Usage>,
    pub(crate) class: Cell<SizeClass>,
    /// The pages that may have been touched since they were last given back.
    pub(crate) resident: Cell<u8>,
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

    /// The offset of the first marked cell of a small block at or after the cell at `offset`.
    #[inline]
    fn next_marked(&self, marks: &BlockMarks, offset: usize) -> Option<usize> {
        Some(self.index_at(marks.next_from(offset)? + GRANULE - 1) * self.cell_size.get() as usize)
    }

    /// The offsets of the first run of unmarked cells of a small block at or after the cell at `offset`.
    #[inline]
    pub(crate) fn next_free_run(&self, marks: &BlockMarks, mut offset: usize) -> Option<Range<usize>> {
        let size = self.cell_size.get() as usize;
        let end = self.capacity() * size;
        while offset < end && marks.contains(offset) {
            offset += size;
        }
        (offset < end).then(|| offset..self.next_marked(marks, offset).unwrap_or(end))
    }

    /// As [`Block::next_free_run`], from where allocation has come to. It reads no marks if nothing survived here.
    #[inline]
    pub(crate) fn next_unused_run(&self, marks: &BlockMarks) -> Option<Range<usize>> {
        let offset = usize::from(self.allocated_through.get());
        if self.survivors.get() > 0 {
            return self.next_free_run(marks, offset);
        }
        let end = self.capacity() * self.cell_size.get() as usize;
        (offset < end).then_some(offset..end)
    }

    pub(crate) fn free_runs<'a>(&'a self, marks: &'a BlockMarks) -> impl Iterator<Item = Range<usize>> + 'a {
        std::iter::successors(self.next_free_run(marks, 0), |run| self.next_free_run(marks, run.end))
    }

    /// The offsets of the marked cells.
    pub(crate) fn marked_cells<'a>(&'a self, marks: &'a BlockMarks) -> impl Iterator<Item = usize> + 'a {
        let count = if self.usage.get() == Usage::Small { self.capacity() } else { 1 };
        (0..count).map(|index| index * self.cell_size.get() as usize).filter(|&offset| marks.contains(offset))
    }
}
