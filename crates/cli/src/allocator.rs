//! The allocator, and its use of huge pages.
//!
//! Left to itself, mimalloc would put the first allocations in huge pages, and so add 4 MB to every run. It is built
//! not to, and huge pages are asked for here, for the memory that only larger runs reach.

#[cfg(target_os = "linux")]
use std::sync::atomic::{AtomicBool, Ordering};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Whether the parent process left huge pages allowed. By `main`, mimalloc has turned them off either way.
#[cfg(target_os = "linux")]
static WERE_HUGE_PAGES_ALLOWED: AtomicBool = AtomicBool::new(false);

/// Constructors run in the order of their numbers, and that of mimalloc has 101.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds pointers to C functions, and this one needs nothing to be set up before it runs.
#[unsafe(link_section = ".init_array.00100")]
static NOTE_INHERITED_SETTING: extern "C" fn() = {
    extern "C" fn note() {
        // SAFETY: the call only reads a setting.
        let setting = unsafe { libc::prctl(libc::PR_GET_THP_DISABLE, 0usize, 0usize, 0usize, 0usize) };
        WERE_HUGE_PAGES_ALLOWED.store(setting == 0, Ordering::Relaxed);
    }
    note
};

/// Allows huge pages again, if it is mimalloc that has turned them off. That setting is for the whole process, the
/// JavaScript heap included.
#[cfg(target_os = "linux")]
pub fn use_huge_pages_when_large() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Most of the gigabyte that mimalloc reserves at first, and fills from the bottom.
    const ADVISED: usize = 896 << 20;
    /// A virtual machine may have to get each huge page from its host, at ten times the cost of as many small ones.
    const IN_SMALL_PAGES: usize = 64 << 20;
    if !WERE_HUGE_PAGES_ALLOWED.load(Ordering::Relaxed) {
        return;
    }
    let early_allocation = std::hint::black_box(Box::new(0u8));
    let start = (&raw const *early_allocation as usize).next_multiple_of(HUGE_PAGE) + IN_SMALL_PAGES;
    // SAFETY: neither call changes any memory's contents, and if either fails the pages just stay small.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 0usize, 0usize, 0usize, 0usize);
        libc::madvise(start as *mut _, ADVISED, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
pub fn use_huge_pages_when_large() {}
