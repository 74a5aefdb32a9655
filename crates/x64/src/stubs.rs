//! The routines that all compiled code shares.
//!
//! They have no unwind information, so that a backtrace ends at them. None keeps anything below the stack pointer, since
//! Windows has no red zone.

use std::arch::naked_asm;
use std::mem::offset_of;

use minijs_machine::{Resumption, Routines, Runtime, SavedRegisters, Type};

use crate::asm::{CONTEXT, Mem, NEAR_CALL_SIZE};

/// How many arguments of each kind [`preserving`] passes on.
const WORD_ARGUMENTS: u8 = 5;
const FLOAT_ARGUMENTS: u8 = 2;

/// The addresses of the routines that depend on the runtime.
pub struct Stubs {
    pub routines: Routines,
    pub preserving: u64,
    pub preserving_with_floats: u64,
    pub preserving_with_vectors: u64,
    pub exit: u64,
    pub equal_bytes: u64,
    argument_area: i32,
}

pub fn address(stub: unsafe extern "C" fn()) -> u64 {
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
            preserving_with_floats: address(preserving::<R, 8>),
            preserving_with_vectors: address(preserving::<R, 16>),
            exit: address(exit::<R>),
            equal_bytes: address(equal_bytes::<R>),
            argument_area: R::ARGUMENT_AREA,
        }
    }

    /// Where an argument of a preserving call is put: the floats after the words, or on Windows among them.
    pub fn argument_place(&self, ty: Type, index: u8) -> Mem {
        let (first, count) =
            if ty.is_float() && !cfg!(windows) { (WORD_ARGUMENTS, FLOAT_ARGUMENTS) } else { (0, WORD_ARGUMENTS) };
        assert!(index < count, "a preserving call has too many arguments");
        CONTEXT.at(self.argument_area + 8 * i32::from(first + index))
    }
}

/// On Windows, calls the C function in `r11`, whose arguments are where System V has them.
///
/// Windows takes four arguments in registers, chosen by position, and the rest on the stack above 32 bytes that are the
/// callee's ("x64 calling convention" in Microsoft's documentation). It saves all that System V does, and more.
#[unsafe(naked)]
pub unsafe extern "C" fn to_system() {
    naked_asm!(
        "sub rsp, 56",
        "mov [rsp + 32], r8",
        "mov [rsp + 40], r9",
        "mov r9, rcx",
        "mov r8, rdx",
        "mov rdx, rsi",
        "mov rcx, rdi",
        "call r11",
        "add rsp, 56",
        "ret",
    )
}

/// Calls the function in `r9` with the three registers that compiled code expects, and saves those that it destroys.
#[unsafe(naked)]
unsafe extern "C" fn trampoline<R: Runtime>() {
    naked_asm!(
        // The seventh push aligns the stack.
        "push rbx", "push rbp", "push r12", "push r13", "push r14", "push r15", "push rax",
        "mov r13, rdi", "mov r14, {first}", "mov r15, {second}",
        "mov rax, r9",
        ".if {passes_array}",
        "mov r9, [rsi + 8]",
        "mov r10d, {absent}", "mov ebx, r10d", "mov ebp, r10d",
        "cmp edx, 1", "jb 2f", "mov r10, [rsi + 16]",
        "je 2f", "mov rbx, [rsi + 24]",
        "cmp edx, 2", "je 2f", "mov rbp, [rsi + 32]",
        "2:",
        ".endif",
        "call rax",
        "pop rcx", "pop r15", "pop r14", "pop r13", "pop r12", "pop rbp", "pop rbx",
        "ret",
        first = const R::PINNED_CONSTANTS[0] as i64,
        second = const R::PINNED_CONSTANTS[1] as i64,
        passes_array = const R::ABSENT_WORD.is_some() as u8,
        absent = const if let Some(word) = R::ABSENT_WORD { word } else { 0 },
    )
}

/// Calls the function in `r11` with the context and the arguments, and leaves its result in `r11` and `xmm15`. No other
/// general register changes, nor the first `FLOAT_BYTES` of any other. Those that the function might not save lie on the
/// stack, where a collector sees them.
#[unsafe(naked)]
unsafe extern "C" fn preserving<R: Runtime, const FLOAT_BYTES: usize>() {
    naked_asm!(
        "sub rsp, {size}",
        ".set .Lsaved, 0",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10",
        "mov [rsp + .Lsaved], \\register",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        ".if {float_bytes} == 8",
        "movsd [rsp + 64 + 8 * \\n], xmm\\n",
        ".elseif {float_bytes} == 16",
        "movups [rsp + 64 + 16 * \\n], xmm\\n",
        ".endif",
        ".endr",
        "lea rax, [rsp + {size} + 8]",
        "mov [r13 + {frame_link}], rax",
        "mov rdi, r13",
        "mov rsi, [r13 + {area} + 0]",
        "mov rdx, [r13 + {area} + 8]",
        "mov rcx, [r13 + {area} + 16]",
        "mov r8, [r13 + {area} + 24]",
        "mov r9, [r13 + {area} + 32]",
        ".if {is_windows}",
        "movq xmm1, rsi",
        "movq xmm2, rdx",
        "movq xmm3, rcx",
        "call {to_system}",
        ".else",
        "movsd xmm0, [r13 + {area} + 40]",
        "movsd xmm1, [r13 + {area} + 48]",
        "call r11",
        ".endif",
        "mov r11, rax",
        "movaps xmm15, xmm0",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        ".if {float_bytes} == 8",
        "movsd xmm\\n, [rsp + 64 + 8 * \\n]",
        ".elseif {float_bytes} == 16",
        "movups xmm\\n, [rsp + 64 + 16 * \\n]",
        ".endif",
        ".endr",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10",
        "pop \\register",
        ".endr",
        "add rsp, {size} - 64",
        "ret",
        is_windows = const cfg!(windows) as u8,
        to_system = sym to_system,
        float_bytes = const FLOAT_BYTES,
        size = const (64 + 15 * FLOAT_BYTES) | 8,
        area = const R::ARGUMENT_AREA,
        frame_link = const R::FRAME_LINK,
    )
}

/// Called by a function's exit handler when one of its exits has called that, so that two return addresses lie below
/// the frame. It gives the function's result, or unwinds.
#[unsafe(naked)]
unsafe extern "C" fn exit<R: Runtime>() {
    naked_asm!(
        "sub rsp, {size}",
        ".set .Lsaved, {general}",
        ".irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12",
        "mov [rsp + .Lsaved], \\register",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        "movsd [rsp + {floats} + 8 * \\n], xmm\\n",
        ".endr",
        "mov [rsp + {call_result}], rax",
        "mov qword ptr [rsp + {resumed_frame}], 0",
        "mov rdi, r13",
        "mov rsi, rsp",
        "mov rdx, [rsp + {size} + 8]",
        "sub rdx, {call_size}",
        "lea rcx, [rsp + {size} + 16]",
        "call {on_exit}",
        "mov rcx, [rsp + {resumed_frame}]",
        "test rcx, rcx",
        "jnz 2f",
        "add rsp, {size}",
        "ret",
        "2: mov r11, [rsp + {resumed_address}]",
        "mov rsp, rcx",
        "jmp r11",
        resumed_frame = const offset_of!(SavedRegisters, resumption.frame),
        resumed_address = const offset_of!(SavedRegisters, resumption.address),
        size = const size_of::<SavedRegisters>().next_multiple_of(16),
        general = const offset_of!(SavedRegisters, general),
        floats = const offset_of!(SavedRegisters, float),
        call_result = const offset_of!(SavedRegisters, call_result),
        call_size = const NEAR_CALL_SIZE,
        on_exit = sym on_exit::<R>,
    )
}

/// These two give the runtime's functions the same convention on every system.
unsafe extern "sysv64" fn on_exit<R: Runtime>(
    context: *mut u8,
    registers: &mut SavedRegisters,
    address: usize,
    frame: *const u8,
) -> u64 {
    // SAFETY: the stub passes on what compiled code has given it.
    unsafe { R::on_exit(context, registers, address, frame) }
}

unsafe extern "sysv64" fn on_detour<R: Runtime>(context: *mut u8, callee: *mut u8, resumption: &mut Resumption) {
    // SAFETY: likewise.
    unsafe { R::on_detour(context, callee, resumption) }
}

/// See [`Routines::fault`]. It makes the stack look as if the faulting instruction had been an exit's call.
#[unsafe(naked)]
unsafe extern "C" fn fault<R: Runtime>() {
    naked_asm!(
        "add r11, {call_size}",
        "push r11",
        "call {exit}",
        "ud2",
        call_size = const NEAR_CALL_SIZE,
        exit = sym exit::<R>,
    )
}

const _: () = assert!(offset_of!(Resumption, frame) == 0 && offset_of!(Resumption, address) == 8);

/// See [`Routines::detour`]. The frame has the [`Resumption`], then the arguments, where a collector sees them.
#[unsafe(naked)]
unsafe extern "C" fn detour<R: Runtime>() {
    naked_asm!(
        "sub rsp, {size}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movups [rsp + 16 + 16 * \\n], xmm\\n",
        ".endr",
        ".set .Lsaved, 144",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9",
        "mov [rsp + .Lsaved], \\register",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        "lea rcx, [rsp + {size} + 8]",
        "mov [rsp], rcx",
        "mov rcx, [rcx - 8]",
        "mov [rsp + 8], rcx",
        "mov rdi, r13",
        "mov rsi, rax",
        "mov rdx, rsp",
        "call {on_detour}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movups xmm\\n, [rsp + 16 + 16 * \\n]",
        ".endr",
        ".set .Lsaved, 144",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9",
        "mov \\register, [rsp + .Lsaved]",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        "mov r11, [rsp + 8]",
        "lea r10, [rsp + {size}]",
        "cmp qword ptr [rsp], 0",
        "cmovne r10, [rsp]",
        "mov rsp, r10",
        "jmp r11",
        size = const 200,
        on_detour = sym on_detour::<R>,
    )
}

/// Takes two addresses and a length as [`preserving`] takes arguments, and leaves in `r11` whether the bytes are equal.
/// It compares from the end.
#[unsafe(naked)]
unsafe extern "C" fn equal_bytes<R: Runtime>() {
    naked_asm!(
        "push rax",
        "push rcx",
        "push rdx",
        "mov rax, [r13 + {area}]",
        "mov r11, [r13 + {area} + 8]",
        "mov ecx, [r13 + {area} + 16]",
        "2: cmp ecx, 8",
        "jb 4f",
        "sub ecx, 8",
        "mov rdx, [rax + rcx]",
        "cmp rdx, [r11 + rcx]",
        "je 2b",
        "jmp 5f",
        "3: sub ecx, 1",
        "movzx edx, byte ptr [rax + rcx]",
        "cmp dl, [r11 + rcx]",
        "jne 5f",
        "4: test ecx, ecx",
        "jnz 3b",
        "5: sete dl",
        "movzx r11d, dl",
        "pop rdx",
        "pop rcx",
        "pop rax",
        "ret",
        area = const R::ARGUMENT_AREA,
    )
}

/// Takes in `r11` the bits of a double. If that equals an int32, and is not -0, this leaves the int32 in `r11` and sets
/// the zero flag. Only the scratch registers change.
#[unsafe(naked)]
pub unsafe extern "C" fn exact_int32() {
    naked_asm!(
        "push r11",
        "cvttsd2si r11d, qword ptr [rsp]",
        "xorps xmm15, xmm15",
        "cvtsi2sd xmm15, r11d",
        "movq r11, xmm15",
        "cmp r11, [rsp]",
        "pop r11",
        "cvttsd2si r11d, xmm15",
        "ret",
    )
}

/// As [`exact_int32`], but it takes -0 for 0.
#[unsafe(naked)]
pub unsafe extern "C" fn int32_or_minus_zero() {
    naked_asm!(
        "cmp r11, [rip + 3f]",
        "jne {exact}",
        "xor r11d, r11d",
        "ret",
        "3: .quad {minus_zero}",
        exact = sym exact_int32,
        minus_zero = const (-0.0f64).to_bits(),
    )
}

/// For a preserving call.
pub extern "C" fn float_remainder(_context: *mut u8, dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}
