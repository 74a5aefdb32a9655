//! The layout of a heap's region.
//!
//! A region starts at a multiple of 4 GB. So the low half of an address names a cell, and the upper half leads to the
//! tables at the region's start: the remembered set, one [`Block`] record for each block, and two [`MarkTable`]s.
//!
//! A whole region is followed by an *annex*. No cell can start there, but one that starts in the region's last block can
//! extend into it. It serves a huge allocation that cannot be refused when the region is nearly full.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use minijs_os::{Mapping, address_space_limit};
use rustc_hash::FxHashSet;

use crate::block::{BLOCK_SIZE, Block};
use crate::marks::{BlockMarks, MarkTable};
use crate::{Gc, Header, prefault};

pub(crate) const REGION_MASK: usize = u32::MAX as usize;
const MAX_REGION_SIZE: usize = REGION_MASK + 1;
const MIN_REGION_SIZE: usize = 16 << 20;
const ANNEX_SIZE: usize = MAX_REGION_SIZE / 4;
const BLOCK_TABLE_OFFSET: usize = 64;
/// Small heaps stay in small pages, so that they stay small.
const HUGE_PAGE_THRESHOLD: usize = 2 << 20;
/// From this size of the heap, marking misses the address cache often enough for the bitmaps to get huge pages too.
const HUGE_BITMAP_THRESHOLD: usize = 192 << 20;
/// From this size of the heap, the huge page after the one in use is got in advance.
const PREFAULT_THRESHOLD: usize = 3 << 20;
/// Up to this size, a heap does without huge pages if they are slow to get. A system seldom has more small ones at hand.
const MAX_WITHOUT_HUGE_PAGES: usize = 64 << 20;
const HUGE_PAGE_SIZE: usize = 2 << 20;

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
    pub(crate) mapping: Arc<Mapping>,
    /// The indices of the blocks that can hold cells. Those before them hold the tables.
    pub(crate) blocks: Range<u32>,
    /// The cells that survived the last collection.
    pub(crate) old: MarkTable,
    /// The cells that the full collection under way has reached.
    pub(crate) reached: MarkTable,
    /// The huge pages that have been split for good.
    split_pages: FxHashSet<usize>,
}

impl Region {
    /// Reserves as much as the system allows, leaving most of a limited address space to the rest of the process.
    pub(crate) fn reserve() -> Option<Self> {
        let most = (address_space_limit() / 3).clamp(MIN_REGION_SIZE, MAX_REGION_SIZE + ANNEX_SIZE);
        let annexed = Some(most).filter(|&size| size == MAX_REGION_SIZE + ANNEX_SIZE);
        let plain = std::iter::successors(Some(most.min(MAX_REGION_SIZE)), |size| Some(size / 2));
        let mapping = (annexed.into_iter().chain(plain))
            .take_while(|&size| size >= MIN_REGION_SIZE)
            .find_map(|size| Mapping::aligned(size.next_multiple_of(MIN_REGION_SIZE), MAX_REGION_SIZE))?;
        let count = mapping.size().min(MAX_REGION_SIZE) / BLOCK_SIZE;
        let table_size = count * size_of::<BlockMarks>();
        let old = (BLOCK_TABLE_OFFSET + count * size_of::<Block>()).next_multiple_of(size_of::<BlockMarks>());
        let first = (old + 2 * table_size).div_ceil(BLOCK_SIZE);
        mapping.prepare(mapping.start()..mapping.start() + first * BLOCK_SIZE).then_some(())?;
        // SAFETY: the mapping is fresh, and the set fits before the block table.
        unsafe { (mapping.start() as *mut RememberedSet).write(RememberedSet::default()) };
        Some(Self {
            // The last block is left out, so that a pointer just past a cell is still within the region.
            blocks: first as u32..count as u32 - 1,
            old: MarkTable::at(mapping.start() + old),
            reached: MarkTable::at(mapping.start() + old + table_size),
            split_pages: FxHashSet::default(),
            mapping: Arc::new(mapping),
        })
    }

    /// The block in which a cell that extends into the annex starts.
    pub(crate) fn annex_block(&self) -> u32 {
        self.blocks.end
    }

    /// The size of the largest cell that the annex takes, or zero if there is none.
    pub(crate) fn annex_size(&self) -> usize {
        self.mapping.size().saturating_sub(MAX_REGION_SIZE)
    }

    /// The bytes of the region that are kept for the allocations that are made before the client can stop.
    pub(crate) fn reserve_size(&self) -> usize {
        self.blocks.len() / if self.annex_size() > 0 { 8 } else { 4 } * BLOCK_SIZE
    }

    /// Keeps the system from joining the pages around `address` into a huge one, which would fill their gaps again.
    pub(crate) fn keep_pages_small(&mut self, address: usize) {
        let start = address / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
        if self.split_pages.insert(start) {
            self.mapping.avoid_huge_pages(start..start + HUGE_PAGE_SIZE);
        }
    }

    /// Where the system says at once that it has no memory, that ends the process as any failed allocation does.
    pub(crate) fn prepare(&self, addresses: Range<usize>) {
        if !self.mapping.prepare(addresses.clone()) {
            std::alloc::handle_alloc_error(
                std::alloc::Layout::array::<u8>(addresses.len()).expect("it is part of a region"),
            );
        }
    }

    /// Readies new blocks. It asks for huge pages for the rest of the region, if with these the heap outgrows small ones.
    pub(crate) fn note_growth(&self, grown: Range<u32>) {
        let start = self.address_of(self.blocks.start);
        let grown = self.address_of(grown.start)..self.address_of(grown.end);
        self.prepare(grown.clone());
        if grown.contains(&(start + HUGE_PAGE_THRESHOLD)) {
            self.mapping.prefer_huge_pages(start + HUGE_PAGE_THRESHOLD..self.address_of(self.blocks.end));
        }
        if grown.contains(&(start + HUGE_BITMAP_THRESHOLD)) {
            self.mapping.prefer_huge_pages(self.base()..start);
        }
        let end = self.address_of(self.blocks.end);
        let page_at = |first| prefault::Page {
            addresses: first..first + HUGE_PAGE_SIZE,
            fallback_end: end.min(start + MAX_WITHOUT_HUGE_PAGES),
        };
        let first_huge_page = (start + HUGE_PAGE_THRESHOLD).next_multiple_of(HUGE_PAGE_SIZE);
        if grown.contains(&first_huge_page) {
            page_at(first_huge_page).get(&self.mapping);
        }
        let next = grown.end.next_multiple_of(HUGE_PAGE_SIZE);
        let has_begun_page = next != grown.start.next_multiple_of(HUGE_PAGE_SIZE);
        if has_begun_page && grown.end >= start + PREFAULT_THRESHOLD && next < end {
            prefault::request(&self.mapping, page_at(next));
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
        debug_assert!(self.blocks.contains(&index) || index == self.annex_block());
        // SAFETY: block indices are those of this region.
        unsafe { block_of(self.address_of(index)) }
    }

    /// A block's part of one of this region's tables.
    #[inline]
    pub(crate) fn marks(&self, table: MarkTable, index: u32) -> &BlockMarks {
        // SAFETY: block indices are those of this region.
        unsafe { table.of_block(self.address_of(index)) }
    }

    #[inline]
    pub(crate) fn old_marks(&self, index: u32) -> &BlockMarks {
        self.marks(self.old, index)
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
