//! Linux, macOS and their like.

use std::ops::Range;

use super::Access;

fn protection(access: Access) -> i32 {
    match access {
        Access::None => libc::PROT_NONE,
        Access::Data => libc::PROT_READ | libc::PROT_WRITE,
        Access::Code => libc::PROT_READ | libc::PROT_EXEC,
    }
}

fn map_with(hint: usize, size: usize, protection: i32, flags: i32) -> Option<usize> {
    let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: without MAP_FIXED no existing mapping is affected.
    let start = unsafe { libc::mmap(hint as *mut _, size, protection, flags, -1, 0) };
    (start != libc::MAP_FAILED).then_some(start as usize)
}

/// Maps pages of zeros, at the hint if that is free.
pub fn map(hint: usize, size: usize, access: Access) -> Option<usize> {
    map_with(hint, size, protection(access), 0)
}

/// Pages take no memory until they are touched, so a large mapping can be usable at once.
pub const LAZY_ACCESS: Access = Access::Data;

/// On Apple silicon, code lies in pages that are mapped for it, and each thread sees them either writable or executable
/// ("Porting just-in-time compilers to Apple silicon"). The hardened runtime asks for such pages on Intel's too.
pub fn map_for_code(size: usize) -> Option<usize> {
    cfg_select! {
        all(target_os = "macos", target_arch = "aarch64") => {
            map_with(0, size, libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC, libc::MAP_JIT)
        }
        target_os = "macos" => { map_with(0, size, libc::PROT_NONE, libc::MAP_JIT) }
        _ => { map(0, size, Access::None) }
    }
}

/// # Safety
/// It is the whole of one mapping, which nothing uses any more.
pub unsafe fn unmap(pages: Range<usize>) {
    // SAFETY: by the caller's promise.
    unsafe { libc::munmap(pages.start as *mut _, pages.len()) };
}

/// # Safety
/// The pages are the caller's, and nothing will use them in a way that is no longer allowed.
pub unsafe fn protect(pages: Range<usize>, access: Access) -> bool {
    // SAFETY: by the caller's promise.
    unsafe { libc::mprotect(pages.start as *mut _, pages.len(), protection(access)) == 0 }
}

/// As [`protect`], for pages from [`map_for_code`].
///
/// # Safety
/// As for that. On Apple silicon it applies to all such pages, as this thread sees them.
pub unsafe fn protect_code(pages: Range<usize>, access: Access) -> bool {
    cfg_select! {
        all(target_os = "macos", target_arch = "aarch64") => {
            _ = pages;
            // SAFETY: by the caller's promise.
            unsafe { libc::pthread_jit_write_protect_np((access == Access::Code).into()) };
            true
        }
        // SAFETY: by the caller's promise.
        _ => { unsafe { protect(pages, access) } }
    }
}

/// Makes sure that this thread runs the code that it has just written there.
pub fn synchronize_code(code: Range<usize>) {
    cfg_select! {
        all(target_os = "macos", target_arch = "aarch64") => {
            unsafe extern "C" {
                fn sys_icache_invalidate(start: usize, length: usize);
            }
            // SAFETY: it only cleans caches, for addresses that are mapped.
            unsafe { sys_icache_invalidate(code.start, code.len()) };
        }
        // The sequence is that of the Arm Architecture Reference Manual, under "Concurrent modification and execution
        // of instructions". A thread that moves to another core is synchronized by the kernel's return to it.
        target_arch = "aarch64" => {
            use std::arch::asm;
            // SAFETY: Linux lets programs read the sizes of cache lines, and clean the lines of pages that they can read.
            unsafe {
                let sizes: usize;
                asm!("mrs {}, ctr_el0", out(reg) sizes, options(nomem, nostack, preserves_flags));
                let lines = |size: usize| (code.start & !(size - 1)..code.end).step_by(size);
                lines(4 << (sizes >> 16 & 15)).for_each(|line| asm!("dc cvau, {}", in(reg) line, options(nostack, preserves_flags)));
                asm!("dsb ish", options(nostack, preserves_flags));
                lines(4 << (sizes & 15)).for_each(|line| asm!("ic ivau, {}", in(reg) line, options(nostack, preserves_flags)));
                asm!("dsb ish", "isb", options(nostack, preserves_flags));
            }
        }
        // On x86 the caches are coherent.
        _ => { _ = code; }
    }
}

/// # Safety
/// The pages are the caller's, and nothing needs their contents. Afterwards they hold anything.
pub unsafe fn discard(pages: Range<usize>) {
    let advice = cfg_select! {
        target_os = "macos" => libc::MADV_FREE,
        _ => libc::MADV_DONTNEED,
    };
    // SAFETY: by the caller's promise.
    unsafe { libc::madvise(pages.start as *mut _, pages.len(), advice) };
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
        if limit.rlim_cur == libc::RLIM_INFINITY { usize::MAX } else { limit.rlim_cur as usize }
    });
    limits[0].min(limits[1])
}

#[cfg(not(target_vendor = "apple"))]
pub fn thread_stack() -> Range<usize> {
    #[cfg(target_os = "linux")]
    if let Some(stack) = main_stack() {
        return stack;
    }
    let (mut start, mut size) = (std::ptr::null_mut(), 0);
    let mut attributes = std::mem::MaybeUninit::uninit();
    // SAFETY: the attributes are read and destroyed only after the first call has initialized them.
    unsafe {
        let status = libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr());
        assert_eq!(status, 0, "cannot find this thread's stack");
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    start as usize..start as usize + size
}

/// The main thread's stack, if this runs on it. The C library would read and parse the process's whole map for that.
#[cfg(target_os = "linux")]
fn main_stack() -> Option<Range<usize>> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the calls only ask about this process, and `limit` is valid for the write.
    let (is_first_thread, file_name) = unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        (libc::syscall(libc::SYS_gettid) == libc::getpid().into(), libc::getauxval(libc::AT_EXECFN) as usize)
    };
    // The kernel puts the program's name at the very top.
    let highest = file_name + libc::PATH_MAX as usize + page_size();
    let stack = highest.checked_sub(usize::try_from(limit.rlim_cur).ok()?)?..file_name & !(size_of::<usize>() - 1);
    (is_first_thread && stack.contains(&crate::stack_pointer())).then_some(stack)
}

#[cfg(target_vendor = "apple")]
pub fn thread_stack() -> Range<usize> {
    // SAFETY: the calls only ask about the running thread.
    unsafe {
        let end = libc::pthread_get_stackaddr_np(libc::pthread_self()) as usize;
        end - libc::pthread_get_stacksize_np(libc::pthread_self())..end
    }
}
