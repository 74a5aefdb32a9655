//! Windows. The functions do what those for Unix say.

use std::ops::Range;

use windows_sys::Win32::System::Diagnostics::Debug::FlushInstructionCache;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_EXECUTE_READ, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc,
    VirtualFree, VirtualProtect,
};
use windows_sys::Win32::System::SystemInformation::{GetSystemInfo, SYSTEM_INFO};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetCurrentThreadStackLimits};

use super::Access;

/// The guard pages at the end of a stack, and the room that the system keeps there to report an overflow.
const STACK_GUARD: usize = 64 << 10;

/// Windows promises memory for every page that is committed, touched or not ("Reserving and Committing Memory"). So a
/// large mapping is only reserved at first.
pub const LAZY_ACCESS: Access = Access::None;

fn protection(access: Access) -> u32 {
    match access {
        Access::None => PAGE_NOACCESS,
        Access::Data => PAGE_READWRITE,
        Access::Code => PAGE_EXECUTE_READ,
    }
}

pub fn map(hint: usize, size: usize, access: Access) -> Option<usize> {
    let kind = if access == Access::None { MEM_RESERVE } else { MEM_RESERVE | MEM_COMMIT };
    // SAFETY: reserving fails where anything is mapped already.
    let at = |address: usize| unsafe { VirtualAlloc(address as *const _, size, kind, protection(access)) } as usize;
    [hint, 0].into_iter().map(at).find(|&start| start != 0)
}

pub fn map_for_code(size: usize) -> Option<usize> {
    map(0, size, Access::None)
}

/// # Safety
/// It is the whole of one mapping, which nothing uses any more.
pub unsafe fn unmap(pages: Range<usize>) {
    // SAFETY: by the caller's promise.
    unsafe { VirtualFree(pages.start as *mut _, 0, MEM_RELEASE) };
}

/// # Safety
/// The pages are the caller's, and nothing will use them in a way that is no longer allowed.
pub unsafe fn protect(pages: Range<usize>, access: Access) -> bool {
    let (start, mut earlier) = (pages.start as *const _, 0);
    // SAFETY: by the caller's promise. Committing a page again keeps its contents.
    pages.is_empty()
        || unsafe {
            !VirtualAlloc(start, pages.len(), MEM_COMMIT, protection(access)).is_null()
                && VirtualProtect(start, pages.len(), protection(access), &mut earlier) != 0
        }
}

pub use protect as protect_code;

/// The documentation of `VirtualProtect` asks for this after any change to code.
pub fn synchronize_code(code: Range<usize>) {
    // SAFETY: it only cleans caches.
    unsafe { FlushInstructionCache(GetCurrentProcess(), code.start as *const _, code.len()) };
}

/// # Safety
/// The pages are the caller's, and nothing needs their contents. Afterwards they hold anything.
pub unsafe fn discard(pages: Range<usize>) {
    // SAFETY: by the caller's promise. The protection is ignored.
    unsafe { VirtualAlloc(pages.start as *const _, pages.len(), MEM_RESET, PAGE_NOACCESS) };
}

pub fn page_size() -> usize {
    let mut info = SYSTEM_INFO::default();
    // SAFETY: `info` is valid for the write.
    unsafe { GetSystemInfo(&mut info) };
    info.dwPageSize as usize
}

pub fn address_space_limit() -> usize {
    usize::MAX
}

pub fn thread_stack() -> Range<usize> {
    let (mut start, mut end) = (0, 0);
    // SAFETY: both are valid for the writes.
    unsafe { GetCurrentThreadStackLimits(&mut start, &mut end) };
    start + STACK_GUARD..end
}
