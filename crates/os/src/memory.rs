//! Address space: reserving it, and giving its pages back.

use std::ops::Range;

/// Anonymous pages, which read as zero and take no memory until they are touched.
pub struct Mapping {
    start: usize,
    size: usize,
}

impl Mapping {
    /// Maps `size` readable and writable bytes.
    pub fn new(size: usize) -> Option<Self> {
        Self::near(0, size, libc::PROT_READ | libc::PROT_WRITE)
    }

    /// Sets `size` bytes of address space aside. No access is allowed until they are [committed](Self::commit).
    pub fn reserve(size: usize) -> Option<Self> {
        Self::near(0, size, libc::PROT_NONE)
    }

    /// Makes whole pages readable and writable, and says whether the system allowed it.
    #[must_use]
    pub fn commit(&self, addresses: Range<usize>) -> bool {
        assert!(self.start <= addresses.start && addresses.end <= self.start + self.size);
        // SAFETY: the pages are ours, and no access that was allowed stops being so.
        unsafe { libc::mprotect(addresses.start as *mut _, addresses.len(), libc::PROT_READ | libc::PROT_WRITE) == 0 }
    }

    pub(crate) fn near(hint: usize, size: usize, protection: i32) -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: without MAP_FIXED no existing mapping is affected.
        let start = unsafe { libc::mmap(hint as *mut _, size, protection, flags, -1, 0) };
        (start != libc::MAP_FAILED).then(|| Self { start: start as usize, size })
    }

    /// Maps `size` bytes at a multiple of `alignment`, a power of two. It does not reserve more and
    /// trim, which an address-space limit might forbid.
    pub fn aligned(size: usize, alignment: usize) -> Option<Self> {
        let mut hint = Self::new(size)?.start & !(alignment - 1);
        while hint != 0 {
            let mapping = Self::near(hint, size, libc::PROT_READ | libc::PROT_WRITE)?;
            if mapping.start.is_multiple_of(alignment) {
                return Some(mapping);
            }
            hint -= alignment;
        }
        // Where addresses are handed out from the bottom up, as under valgrind, the room is above.
        let hint = Self::near(0, size + alignment, libc::PROT_NONE)?.start.next_multiple_of(alignment);
        Self::near(hint, size, libc::PROT_READ | libc::PROT_WRITE).filter(|mapping| mapping.start == hint)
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

/// The size of the system's pages, in bytes.
pub fn page_size() -> usize {
    // SAFETY: the call has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The most that the process may map, by its resource limits.
pub fn address_space_limit() -> usize {
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `limit` is valid for the write.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur as usize
    });
    limits[0].min(limits[1])
}
