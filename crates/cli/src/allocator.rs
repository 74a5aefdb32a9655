//! The allocator, and its use of huge pages.
//!
//! Left to itself, mimalloc would put the first allocations in huge pages, and so add 4 MB to every run. It is built
//! not to, and huge pages are asked for here, for the memory that only larger runs reach.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Allows huge pages again, which mimalloc has turned off for the whole process, the JavaScript heap included.
#[cfg(target_os = "linux")]
pub fn use_huge_pages_when_large() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Most of the gigabyte that mimalloc reserves at first, and fills from the bottom.
    const ADVISED: usize = 960 << 20;
    let early_allocation = std::hint::black_box(Box::new(0u8));
    let start = (&raw const *early_allocation as usize).next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
    // SAFETY: neither call changes any memory's contents, and if either fails the pages just stay small.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 0usize, 0usize, 0usize, 0usize);
        libc::madvise(start as *mut _, ADVISED, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn use_huge_pages_when_large() {}
