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
    #[cfg(target_arch = "aarch64")]
    {
        let pointer;
        // SAFETY: this only reads a register.
        unsafe { std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        pointer
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let marker = 0usize;
        std::hint::black_box(&raw const marker) as usize
    }
}

/// The addresses of the stack that the system gave to this thread.
pub fn thread_stack() -> Range<usize> {
    thread_local!(static BOUNDS: OnceCell<Range<usize>> = const { OnceCell::new() });
    BOUNDS.with(|bounds| bounds.get_or_init(crate::system::thread_stack).clone())
}

/// The callee-saved registers, in which callers may hold pointers.
#[cfg(all(target_arch = "x86_64", not(windows)))]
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

/// The callee-saved registers, in which callers may hold pointers. Windows has more of them, vector registers too.
#[cfg(all(target_arch = "x86_64", windows))]
#[inline(always)]
pub fn saved_registers() -> [usize; 28] {
    let mut registers = [0; 28];
    // SAFETY: this writes 28 words to `registers`.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15", "movups [rax + 16 * \\n - 32], xmm\\n", ".endr",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers
}

/// The callee-saved registers, in which callers may hold pointers.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub fn saved_registers() -> [usize; 19] {
    let mut registers = [0; 19];
    // SAFETY: this writes 19 words to `registers`.
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, #16]", "stp x23, x24, [x0, #32]", "stp x25, x26, [x0, #48]",
            "stp x27, x28, [x0, #64]", "stp d8, d9, [x0, #80]", "stp d10, d11, [x0, #96]", "stp d12, d13, [x0, #112]",
            "stp d14, d15, [x0, #128]", "str x29, [x0, #144]",
            in("x0") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers
}

/// The callee-saved registers, in which callers may hold pointers.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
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
