//! The native stack's bounds and the registers, which Rust has no portable way to see.

use std::cell::OnceCell;
use std::ops::Range;

/// An address in the caller's frame, or just below it.
#[inline(always)]
pub fn stack_pointer() -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        let pointer;
        // SAFETY: this only reads a register.
        unsafe { std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        pointer
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let marker = 0usize;
        std::hint::black_box(&raw const marker) as usize
    }
}

/// The addresses of the stack that the system gave to this thread.
pub fn thread_stack() -> Range<usize> {
    thread_local!(static BOUNDS: OnceCell<Range<usize>> = const { OnceCell::new() });
    BOUNDS.with(|bounds| bounds.get_or_init(query_thread_stack).clone())
}

#[cfg(not(target_vendor = "apple"))]
fn query_thread_stack() -> Range<usize> {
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
    let highest = file_name + libc::PATH_MAX as usize + crate::page_size();
    let stack = highest.checked_sub(usize::try_from(limit.rlim_cur).ok()?)?..file_name & !(size_of::<usize>() - 1);
    (is_first_thread && stack.contains(&stack_pointer())).then_some(stack)
}

#[cfg(target_vendor = "apple")]
fn query_thread_stack() -> Range<usize> {
    // SAFETY: the calls only ask about the running thread.
    unsafe {
        let end = libc::pthread_get_stackaddr_np(libc::pthread_self()) as usize;
        end - libc::pthread_get_stacksize_np(libc::pthread_self())..end
    }
}

/// The callee-saved registers, in which callers may hold pointers.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn saved_registers() -> [usize; 6] {
    let mut registers = [0; 6];
    // SAFETY: this writes six words to `registers`.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
            "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers
}

/// The callee-saved registers, in which callers may hold pointers.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn saved_registers() -> [usize; 128] {
    #[repr(align(16))]
    struct JumpBuffer([usize; 128]);
    unsafe extern "C" {
        fn _setjmp(buffer: *mut usize) -> i32;
    }
    let mut buffer = JumpBuffer([0; 128]);
    // SAFETY: the buffer is larger than any `jmp_buf`, and nothing jumps to it, so the call returns once.
    unsafe { _setjmp(buffer.0.as_mut_ptr()) };
    buffer.0
}
