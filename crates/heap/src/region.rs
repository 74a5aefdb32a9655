//! The layout of a heap's region.
//!
//! A region starts at a multiple of 4 GB. So the low half of an address names a cell, and the upper half leads to the
//! tables at the region's start: first the remembered set, then one [`Block`] record for each block.

use std::cell::RefCell;
use std::ops::Range;

use minijs_os::{Mapping, address_space_limit};

use crate::block::{BLOCK_SIZE, Block};
use crate::{Gc, Header};

pub(crate) const REGION_MASK: usize = u32::MAX as usize;
const MAX_REGION_SIZE: usize = REGION_MASK + 1;
const MIN_REGION_SIZE: usize = 16 << 20;
const BLOCK_TABLE_OFFSET: usize = 64;
/// Small heaps stay in small pages, so that they stay small.
const HUGE_PAGE_THRESHOLD: usize = 2 << 20;

pub(crate) type RememberedSet = RefCell<Vec<Gc<Header>>>;

/// # Safety
/// `address` lies in a live region.
pub(crate) unsafe fn remembered_set<'a>(address: usize) -> &'a RememberedSet {
    // SAFETY: `Region::reserve` put the set there.
    unsafe { &*((address & !REGION_MASK) as *const RememberedSet) }
}

/// The record of the block that holds `address`.
///
/// # Safety
/// `address` lies in a live region.
#[inline(always)]
pub(crate) unsafe fn block_of<'a>(address: usize) -> &'a Block {
    let table = ((address & !REGION_MASK) + BLOCK_TABLE_OFFSET) as *const Block;
    // SAFETY: the table has a record for each block of the region, and all zeros is a valid record.
    unsafe { &*table.add((address & REGION_MASK) / BLOCK_SIZE) }
}

/// The address space of one heap.
pub(crate) struct Region {
    pub(crate) mapping: Mapping,
    /// The indices of the blocks that can hold cells. Those before them hold the tables.
    pub(crate) blocks: Range<u32>,
}

impl Region {
    /// Reserves as much as the system allows, leaving most of a limited address space to the rest of the process.
    pub(crate) fn reserve() -> Option<Self> {
        let most = (address_space_limit() / 3).clamp(MIN_REGION_SIZE, MAX_REGION_SIZE);
        let mapping = std::iter::successors(Some(most), |size| Some(size / 2))
            .take_while(|&size| size >= MIN_REGION_SIZE)
            .find_map(|size| Mapping::aligned(size.next_multiple_of(MIN_REGION_SIZE), MAX_REGION_SIZE))?;
        let count = mapping.size() / BLOCK_SIZE;
        let first = (BLOCK_TABLE_OFFSET + count * size_of::<Block>()).div_ceil(BLOCK_SIZE);
        // SAFETY: the mapping is fresh, and the set fits before the block table.
        unsafe { (mapping.start() as *mut RememberedSet).write(RememberedSet::default()) };
        // The last block stays unused, so that a pointer just past a cell is still within the region.
        Some(Self { mapping, blocks: first as u32..count as u32 - 1 })
    }

    /// Asks for huge pages for the rest of the region, if with these blocks the heap outgrows small ones.
    pub(crate) fn note_growth(&self, grown: Range<u32>) {
        let threshold = self.address_of(self.blocks.start) + HUGE_PAGE_THRESHOLD;
        if (self.address_of(grown.start)..self.address_of(grown.end)).contains(&threshold) {
            self.mapping.prefer_huge_pages(threshold..self.address_of(self.blocks.end));
        }
    }

    #[inline]
    pub(crate) fn base(&self) -> usize {
        self.mapping.start()
    }

    #[inline]
    pub(crate) fn address_of(&self, index: u32) -> usize {
        self.base() + index as usize * BLOCK_SIZE
    }

    #[inline]
    pub(crate) fn block(&self, index: u32) -> &Block {
        debug_assert!(self.blocks.contains(&index));
        // SAFETY: block indices come from `self.blocks`.
        unsafe { block_of(self.address_of(index)) }
    }

    pub(crate) fn remembered(&self) -> &RememberedSet {
        // SAFETY: the region is live while it is borrowed.
        unsafe { remembered_set(self.base()) }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        drop(self.remembered().take());
    }
}
