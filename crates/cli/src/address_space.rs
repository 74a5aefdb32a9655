//! Shares out a limited address space, as under `ulimit -v`, so that no part of the process finds it all taken.

use minijs_os::{Mapping, address_space_limit, page_size, stack_pointer, thread_stack};

/// Above this there is room for everything.
const AMPLE: usize = 16 << 30;
/// The most of the main thread's stack that is claimed in advance.
const CLAIMED_STACK: usize = 8 << 20;

/// Constructors run in the order of their numbers, and that of mimalloc has 101.
#[used]
// SAFETY: the section holds pointers to C functions, and this one needs nothing to be set up before it runs.
#[unsafe(link_section = ".init_array.00100")]
static PREPARE: extern "C" fn() = prepare;

extern "C" fn prepare() {
    let limit = address_space_limit();
    if limit >= AMPLE {
        return;
    }
    claim_stack();
    // Left to itself, mimalloc reserves a gigabyte whenever that just fits.
    let kilobytes = (limit / 32) >> 10;
    // SAFETY: the call only sets an option, and there is no other thread yet.
    unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_arena_reserve, kilobytes as _) };
}

/// The main thread's stack takes address space as it grows, and if there is none the process gets a signal. A read at its
/// far end makes it grow now, at the cost of one page.
fn claim_stack() {
    let here = stack_pointer();
    let end = (thread_stack().start + page_size()).max(here.saturating_sub(CLAIMED_STACK));
    if end < here && Mapping::new(here - end + page_size()).is_some() {
        // SAFETY: the address is within this thread's stack limit, and the space for it has just been found free.
        unsafe { std::ptr::read_volatile(end as *const u8) };
    }
}
