//! Address space: reserving it, and giving its pages back.

use std::ops::Range;

use crate::system::{self, Access, LAZY_ACCESS, page_size};

/// Anonymous pages, which read as zero and take no memory until they are touched.
pub struct Mapping {
    start: usize,
    size: usize,
}

impl Mapping {
    /// Maps `size` readable and writable bytes.
    pub fn new(size: usize) -> Option<Self> {
        Self::near(0, size, Access::Data)
    }

    /// Sets `size` bytes of address space aside. No access is allowed until they are [committed](Self::commit).
    pub fn reserve(size: usize) -> Option<Self> {
        Self::near(0, size, Access::None)
    }

    /// Makes whole pages readable and writable, and says whether the system allowed it.
    #[must_use]
    pub fn commit(&self, addresses: Range<usize>) -> bool {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        // Some systems refuse an empty range.
        // SAFETY: the pages are ours, and no access that was allowed stops being so.
        addresses.is_empty() || unsafe { system::protect(addresses, Access::Data) }
    }

    fn near(hint: usize, size: usize, access: Access) -> Option<Self> {
        system::map(hint, size, access).map(|start| Self { start, size })
    }

    pub(crate) fn for_code(size: usize) -> Option<Self> {
        system::map_for_code(size).map(|start| Self { start, size })
    }

    /// Maps `size` bytes at a multiple of `alignment`, a power of two. Each part is [prepared](Self::prepare) before it is
    /// used. It does not reserve more and trim, which an address-space limit might forbid.
    pub fn aligned(size: usize, alignment: usize) -> Option<Self> {
        let mut hint = Self::near(0, size, LAZY_ACCESS)?.start & !(alignment - 1);
        while hint != 0 {
            let mapping = Self::near(hint, size, LAZY_ACCESS)?;
            if mapping.start.is_multiple_of(alignment) {
                return Some(mapping);
            }
            hint -= alignment;
        }
        // Where addresses are handed out from the bottom up, as on Windows and under valgrind, the room is above.
        let hint = Self::near(0, size + alignment, Access::None)?.start.next_multiple_of(alignment);
        Self::near(hint, size, LAZY_ACCESS).filter(|mapping| mapping.start == hint)
    }

    /// Readies part of an [aligned](Self::aligned) mapping, and says whether the system has the memory for it.
    #[inline]
    #[must_use]
    pub fn prepare(&self, addresses: Range<usize>) -> bool {
        LAZY_ACCESS == Access::Data || self.commit(addresses)
    }

    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Asks for huge pages for `addresses`, on systems that take such advice.
    pub fn prefer_huge_pages(&self, addresses: Range<usize>) {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents.
        unsafe {
            libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_HUGEPAGE);
        }
    }

    /// Has the system give memory to whole pages now, and not when they are first written, if it takes such advice.
    pub fn populate(&self, addresses: Range<usize>) {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents. Before Linux 5.14 it is refused.
        unsafe {
            libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_POPULATE_WRITE);
        }
    }

    /// Asks for no huge pages for `addresses`, on systems that take such advice.
    pub fn avoid_huge_pages(&self, addresses: Range<usize>) {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents.
        unsafe {
            libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_NOHUGEPAGE);
        }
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
            unsafe { system::discard(start..end) };
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `near` mapped, and its users are gone.
        unsafe { system::unmap(self.start..self.start + self.size) };
    }
}
