//! The routines that all compiled code shares.
//!
//! Each that calls the runtime first stores its return address in the word below its caller's frame, where a function
//! would have saved it. They have no unwind information, so that a backtrace ends at them.

use std::arch::naked_asm;
use std::mem::offset_of;

use minijs_machine::{Resumption, Routines, Runtime, SavedRegisters};

/// How many arguments of each kind [`preserving`] passes on.
pub const WORD_ARGUMENTS: u8 = 5;
pub const FLOAT_ARGUMENTS: u8 = 2;

/// The addresses of the routines that depend on the runtime.
pub struct Stubs {
    pub routines: Routines,
    pub preserving: u64,
    pub preserving_with_floats: u64,
    pub exit: u64,
    pub equal_bytes: u64,
    /// The offset in the context of the arguments of a preserving call, the floats after the words.
    pub argument_area: i32,
}

fn address(stub: unsafe extern "C" fn()) -> u64 {
    stub as usize as u64
}

impl Stubs {
    pub fn of<R: Runtime>() -> Self {
        Self {
            routines: Routines {
                trampoline: address(trampoline::<R>) as usize,
                detour: address(detour::<R>) as usize,
                fault: address(fault::<R>) as usize,
            },
            preserving: address(preserving::<R, 0>),
            preserving_with_floats: address(preserving::<R, 29>),
            exit: address(exit::<R>),
            equal_bytes: address(equal_bytes::<R>),
            argument_area: R::ARGUMENT_AREA,
        }
    }
}

/// Loads or stores the first `$count` registers of a kind, one after another from an offset in the frame.
macro_rules! each_register {
    ($instruction:literal, $kind:literal, $count:literal, $offset:literal, $size:literal) => {
        concat!(
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28\n",
            ".if \\n < ", $count, "\n",
            $instruction, " ", $kind, "\\n, [sp, #(", $offset, " + ", $size, " * \\n)]\n",
            ".endif\n.endr",
        )
    };
}

/// Calls the function in `x5` with the three registers that compiled code expects, and saves those that it destroys.
#[unsafe(naked)]
unsafe extern "C" fn trampoline<R: Runtime>() {
    naked_asm!(
        "stp x29, x30, [sp, #-160]!",
        "mov x29, sp",
        "stp x19, x20, [sp, #16]", "stp x21, x22, [sp, #32]", "stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]", "stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]", "stp d10, d11, [sp, #112]", "stp d12, d13, [sp, #128]", "stp d14, d15, [sp, #144]",
        "mov x26, x0", "ldr x27, 2f", "ldr x28, 3f",
        "mov x9, x5",
        ".if {passes_array}",
        "ldr x5, [x1, #8]",
        "mov x6, #{absent}", "mov x7, x6", "mov x10, x6",
        "cbz w2, 4f", "ldr x6, [x1, #16]",
        "cmp w2, #2", "b.lo 4f", "ldr x7, [x1, #24]",
        "b.eq 4f", "ldr x10, [x1, #32]",
        "4:",
        ".endif",
        "blr x9",
        "ldp x19, x20, [sp, #16]", "ldp x21, x22, [sp, #32]", "ldp x23, x24, [sp, #48]",
        "ldp x25, x26, [sp, #64]", "ldp x27, x28, [sp, #80]",
        "ldp d8, d9, [sp, #96]", "ldp d10, d11, [sp, #112]", "ldp d12, d13, [sp, #128]", "ldp d14, d15, [sp, #144]",
        "ldp x29, x30, [sp], #160",
        "ret",
        "2: .quad {first}",
        "3: .quad {second}",
        first = const R::PINNED_CONSTANTS[0],
        second = const R::PINNED_CONSTANTS[1],
        passes_array = const R::ABSENT_WORD.is_some() as u8,
        absent = const if let Some(word) = R::ABSENT_WORD { word } else { 0 },
    )
}

/// Calls the function in `x16` with the context and the arguments, and leaves its result in `x16` and `d31`. No register
/// that the allocator gives out changes, save floats beyond the first `FLOATS`. Those that the function might not save
/// lie on the stack, where a collector sees them.
#[unsafe(naked)]
unsafe extern "C" fn preserving<R: Runtime, const FLOATS: usize>() {
    naked_asm!(
        "mov x17, sp",
        "str x17, [x26, #{frame_link}]",
        "sub sp, sp, #{size}",
        "str x30, [sp, #({size} - 8)]",
        each_register!("str", "x", "16", "0", "8"),
        each_register!("str", "q", "{floats}", "128", "16"),
        "mov x0, x26",
        "ldp x1, x2, [x26, #{area}]",
        "ldp x3, x4, [x26, #({area} + 16)]",
        "ldr x5, [x26, #({area} + 32)]",
        "ldp d0, d1, [x26, #({area} + 40)]",
        "blr x16",
        "mov x16, x0",
        "fmov d31, d0",
        each_register!("ldr", "x", "16", "0", "8"),
        each_register!("ldr", "q", "{floats}", "128", "16"),
        "ldr x30, [sp, #({size} - 8)]",
        "add sp, sp, #{size}",
        "ret",
        floats = const FLOATS,
        size = const 128 + 16 * FLOATS + 16,
        area = const R::ARGUMENT_AREA,
        frame_link = const R::FRAME_LINK,
    )
}

/// Called by a function's exit handler, with the address after the exit in `x16`. It gives the function's result, or
/// unwinds.
#[unsafe(naked)]
unsafe extern "C" fn exit<R: Runtime>() {
    naked_asm!(
        "mov x17, sp",
        "sub sp, sp, #{size}",
        "stp x30, x16, [x17, #-16]",
        each_register!("str", "x", "26", "{general}", "8"),
        each_register!("str", "d", "29", "{floats}", "8"),
        "str x0, [sp, #{call_result}]",
        "str xzr, [sp, #{resumed_frame}]",
        "mov x0, x26",
        "mov x1, sp",
        "sub x2, x16, #4",
        "mov x3, x17",
        "bl {on_exit}",
        "ldr x17, [sp, #{resumed_frame}]",
        "cbnz x17, 2f",
        "ldr x30, [sp, #({size} - 16)]",
        "add sp, sp, #{size}",
        "ret",
        "2: ldr x30, [sp, #{resumed_address}]",
        "mov sp, x17",
        "ret",
        size = const size_of::<SavedRegisters>().next_multiple_of(16) + 16,
        general = const offset_of!(SavedRegisters, general),
        floats = const offset_of!(SavedRegisters, float),
        call_result = const offset_of!(SavedRegisters, call_result),
        resumed_frame = const offset_of!(SavedRegisters, resumption.frame),
        resumed_address = const offset_of!(SavedRegisters, resumption.address),
        on_exit = sym R::on_exit,
    )
}

/// See [`Routines::fault`].
#[unsafe(naked)]
unsafe extern "C" fn fault<R: Runtime>() {
    naked_asm!("add x16, x16, #4", "bl {exit}", "brk #0", exit = sym exit::<R>)
}

const _: () = assert!(offset_of!(Resumption, frame) == 0 && offset_of!(Resumption, address) == 8);

/// See [`Routines::detour`]. The frame has the [`Resumption`], then the arguments, where a collector sees them.
#[unsafe(naked)]
unsafe extern "C" fn detour<R: Runtime>() {
    naked_asm!(
        "mov x17, sp",
        "sub sp, sp, #{size}",
        "str x30, [x17, #-8]",
        "stp x17, x30, [sp]",
        each_register!("str", "q", "8", "16", "16"),
        each_register!("str", "x", "9", "144", "8"),
        "mov x0, x26",
        "mov x1, x8",
        "mov x2, sp",
        "bl {on_detour}",
        each_register!("ldr", "q", "8", "16", "16"),
        each_register!("ldr", "x", "9", "144", "8"),
        "ldp x16, x17, [sp]",
        "ldr x30, [sp, #({size} - 8)]",
        "add sp, sp, #{size}",
        "cbz x16, 2f",
        "mov sp, x16",
        "2: br x17",
        size = const 224,
        on_detour = sym R::on_detour,
    )
}

/// Takes two addresses and a length as [`preserving`] takes arguments, and leaves in `x16` whether the bytes are equal.
/// It compares from the end.
#[unsafe(naked)]
unsafe extern "C" fn equal_bytes<R: Runtime>() {
    naked_asm!(
        "stp x0, x1, [sp, #-32]!",
        "str x2, [sp, #16]",
        "ldp x0, x1, [x26, #{area}]",
        "ldr w2, [x26, #({area} + 16)]",
        "2: cmp x2, #8",
        "b.lo 4f",
        "sub x2, x2, #8",
        "ldr x16, [x0, x2]",
        "ldr x17, [x1, x2]",
        "cmp x16, x17",
        "b.eq 2b",
        "b 5f",
        "3: sub x2, x2, #1",
        "ldrb w16, [x0, x2]",
        "ldrb w17, [x1, x2]",
        "cmp w16, w17",
        "b.ne 5f",
        "4: cmp x2, #0",
        "b.ne 3b",
        "5: cset x16, eq",
        "ldr x2, [sp, #16]",
        "ldp x0, x1, [sp], #32",
        "ret",
        area = const R::ARGUMENT_AREA,
    )
}

/// For a preserving call.
pub extern "C" fn float_remainder(_context: *mut u8, dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}
