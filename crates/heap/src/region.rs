//! Address space from the operating system, and the layout of a heap's region.
//!
//! A region starts at a multiple of 4 GB. So the low half of an address names a cell, and the upper half leads to the
//! tables at the region's start: first the remembered set, then one [`Block`] record for each block.

use std::cell::RefCell;
use std::ops::Range;

use crate::block::{BLOCK_SIZE, Block};
use crate::{Gc, Header};

pub(crate) const REGION_MASK: usize = u32::MAX as usize;
const MAX_REGION_SIZE: usize = REGION_MASK + 1;
const MIN_REGION_SIZE: usize = 16 << 20;
const BLOCK_TABLE_OFFSET: usize = 64;
/// Small heaps stay in small pages, so that they stay small.
#[cfg(target_os = "linux")]
const HUGE_PAGE_THRESHOLD: usize = 2 << 20;

/// Anonymous pages, which read as zero and take no memory until they are touched.
pub struct Mapping {
    start: usize,
    pub(crate) size: usize,
}

impl Mapping {
    /// Maps `size` readable and writable bytes.
    pub fn new(size: usize) -> Option<Self> {
        Self::near(0, size, libc::PROT_READ | libc::PROT_WRITE)
    }

    pub(crate) fn near(hint: usize, size: usize, protection: i32) -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: without MAP_FIXED no existing mapping is affected.
        let start = unsafe { libc::mmap(hint as *mut _, size, protection, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| Self { start: start as usize, size })
    }

    /// Maps `size` bytes at a multiple of 4 GB without reserving more, which an address-space limit might forbid.
    fn aligned(size: usize) -> Option<Self> {
        let mut hint = Self::new(size)?.start & !REGION_MASK;
        while hint != 0 {
            let mapping = Self::near(hint, size, libc::PROT_READ | libc::PROT_WRITE)?;
            if mapping.start & REGION_MASK == 0 {
                return Some(mapping);
            }
            hint -= MAX_REGION_SIZE;
        }
        // Where addresses are handed out from the bottom up, as under valgrind, the room is above.
        let hint = Self::near(0, size + MAX_REGION_SIZE, libc::PROT_NONE)?.start.next_multiple_of(MAX_REGION_SIZE);
        Self::near(hint, size, libc::PROT_READ | libc::PROT_WRITE).filter(|mapping| mapping.start == hint)
    }

    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// Gives the whole pages within `addresses` back to the system.
    ///
    /// # Safety
    /// Nothing needs their contents any longer.
    pub unsafe fn discard(&self, addresses: Range<usize>) {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        let page = page_size();
        let (start, end) = (addresses.start.next_multiple_of(page), addresses.end / page * page);
        if start < end {
            // SAFETY: the pages are ours, and the caller gives up their contents.
            unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `near` mapped, and its users are gone.
        unsafe { libc::munmap(self.start as *mut _, self.size) };
    }
}

pub(crate) fn page_size() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The most that the process may map, by its resource limits.
fn address_space_limit() -> usize {
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `limit` is valid for the write.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur as usize
    });
    limits[0].min(limits[1])
}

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
            .find_map(|size| Mapping::aligned(size.next_multiple_of(MIN_REGION_SIZE)))?;
        let count = mapping.size / BLOCK_SIZE;
        let first = (BLOCK_TABLE_OFFSET + count * size_of::<Block>()).div_ceil(BLOCK_SIZE);
        // SAFETY: the mapping is fresh, and the set fits before the block table.
        unsafe { (mapping.start as *mut RememberedSet).write(RememberedSet::default()) };
        // The last block stays unused, so that a pointer just past a cell is still within the region.
        Some(Self { mapping, blocks: first as u32..count as u32 - 1 })
    }

    /// Asks for huge pages for the rest of the region, if with these blocks the heap outgrows small ones.
    #[cfg(target_os = "linux")]
    pub(crate) fn note_growth(&self, grown: Range<u32>) {
        let threshold = self.address_of(self.blocks.start) + HUGE_PAGE_THRESHOLD;
        if (self.address_of(grown.start)..self.address_of(grown.end)).contains(&threshold) {
            let size = self.address_of(self.blocks.end) - threshold;
            // SAFETY: the advice changes no contents.
            unsafe { libc::madvise(threshold as *mut _, size, libc::MADV_HUGEPAGE) };
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn note_growth(&self, _grown: Range<u32>) {}

    #[inline]
    pub(crate) fn base(&self) -> usize {
        self.mapping.start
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
