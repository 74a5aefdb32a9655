//! The routines that all optimized code shares, and the Rust functions behind its slow cases.

use std::arch::naked_asm;
use std::mem::offset_of;

use minijs_heap::{Gc, Header};
use minijs_object::{Closure, Frame, JsString, Value, Vm, layout, number, operators};

use crate::asm::{Mem, RSP};

/// How many arguments of each kind [`preserving_stub`] passes on.
pub const WORD_ARGUMENTS: usize = 5;
pub const FLOAT_ARGUMENTS: usize = 2;

/// Where an argument for [`preserving_stub`] is put, the floats after the words: in the red zone, below where the
/// return address will be.
pub const fn argument_place(index: usize) -> Mem {
    RSP.at(-16 - 8 * index as i32)
}

/// Every register, as it was in the optimized code.
#[repr(C)]
pub struct SavedRegisters {
    pub general: [u64; 16],
    pub float: [u64; 16],
}

/// Calls the function in `r11` with the engine and the arguments, and leaves its result in `r11` and `xmm15`. No other
/// general register changes, nor with `KEEPS_FLOATS` any other at all. Those that the function might not save lie on the
/// stack, where the collector sees them.
#[unsafe(naked)]
pub unsafe extern "C" fn preserving_stub<const KEEPS_FLOATS: bool>() {
    naked_asm!(
        "sub rsp, {size}",
        ".set .Lsaved, 0",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10",
        "mov [rsp + .Lsaved], \\register",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        ".if {keeps_floats}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        "movsd [rsp + 64 + 8 * \\n], xmm\\n",
        ".endr",
        ".endif",
        "lea rax, [rsp + {size} + 8]",
        "mov [r13 + {top_frame}], rax",
        "mov rdi, r13",
        "mov rsi, [rax - 16]",
        "mov rdx, [rax - 24]",
        "mov rcx, [rax - 32]",
        "mov r8, [rax - 40]",
        "mov r9, [rax - 48]",
        "movsd xmm0, [rax - 56]",
        "movsd xmm1, [rax - 64]",
        "call r11",
        "mov r11, rax",
        "movaps xmm15, xmm0",
        ".if {keeps_floats}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        "movsd xmm\\n, [rsp + 64 + 8 * \\n]",
        ".endr",
        ".endif",
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10",
        "pop \\register",
        ".endr",
        "add rsp, {size} - 64",
        "ret",
        keeps_floats = const KEEPS_FLOATS as u8,
        size = const ((8 + 15 * KEEPS_FLOATS as usize + WORD_ARGUMENTS + FLOAT_ARGUMENTS) * 8) | 8,
        top_frame = const layout::VM_TOP_FRAME,
    )
}

/// Takes two strings of the same length as [`preserving_stub`] takes arguments, and leaves in `r11` whether they are
/// equal. It compares flat Latin-1 strings by itself, from the end, and keeps what it needs in the red zone.
#[unsafe(naked)]
pub unsafe extern "C" fn equal_strings_stub() {
    naked_asm!(
        ".irp argument, 8, 16",
        "mov r11, [rsp - \\argument]",
        "test byte ptr [r11 + {flags}], {not_plain}",
        "jnz 7f",
        ".endr",
        "mov [rsp - 24], rax",
        "mov [rsp - 32], rcx",
        "mov [rsp - 40], rdx",
        "mov rax, [rsp - 8]",
        "mov ecx, [rax + {length}]",
        "mov rax, [rax + {chars}]",
        "mov r11, [r11 + {chars}]",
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
        "mov rax, [rsp - 24]",
        "mov rcx, [rsp - 32]",
        "mov rdx, [rsp - 40]",
        "ret",
        "7: lea r11, [rip + {in_rust}]",
        "jmp {preserving}",
        flags = const layout::HEADER_FLAGS,
        not_plain = const JsString::ROPE | JsString::TWO_BYTE,
        length = const layout::STRING_LENGTH,
        chars = const layout::STRING_CHARS,
        in_rust = sym strict_equals,
        preserving = sym preserving_stub::<true>,
    )
}

/// Called by a function's code when one of its exits has called that, so that two return addresses lie below the frame.
/// It gives the function's result.
#[unsafe(naked)]
pub unsafe extern "C" fn deoptimize_stub() {
    naked_asm!(
        "sub rsp, {size}",
        ".set .Lsaved, 0",
        ".irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12",
        "mov [rsp + .Lsaved], \\register",
        ".set .Lsaved, .Lsaved + 8",
        ".endr",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14",
        "movsd [rsp + {floats} + 8 * \\n], xmm\\n",
        ".endr",
        "mov rdi, r13",
        "mov rsi, rsp",
        "mov rdx, [rsp + {size} + 8]",
        "lea rcx, [rsp + {size} + 16]",
        "call {deoptimize}",
        "add rsp, {size}",
        "ret",
        size = const size_of::<SavedRegisters>(),
        floats = const offset_of!(SavedRegisters, float),
        deoptimize = sym crate::deopt::deoptimize,
    )
}

/// Takes in `r11` a value that is not boxed as an int32. If it is a double that equals an int32, and is not -0, this
/// leaves that in `r11` and sets the zero flag. Only the scratch registers change.
#[unsafe(naked)]
pub unsafe extern "C" fn exact_int32_stub() {
    naked_asm!(
        "add r11, r14",
        "mov [rsp - 8], r11",
        "cvttsd2si r11d, qword ptr [rsp - 8]",
        "xorps xmm15, xmm15",
        "cvtsi2sd xmm15, r11d",
        // The bits are compared. What is no number unboxes to a NaN.
        "movq r11, xmm15",
        "cmp r11, [rsp - 8]",
        "cvttsd2si r11d, xmm15",
        "ret",
    )
}

/// As [`exact_int32_stub`], but it takes -0 for 0.
#[unsafe(naked)]
pub unsafe extern "C" fn int32_or_minus_zero_stub() {
    naked_asm!(
        "cmp r11, [rip + 3f]",
        "jne {exact}",
        "xor r11d, r11d",
        "ret",
        "3: .quad {minus_zero}",
        exact = sym exact_int32_stub,
        minus_zero = const Value::double(-0.0).bits(),
    )
}

/// Where a call goes that its optimized code will not take, being invalid or seeing the stack limit.
///
/// # Safety
/// It is called as an [`Entry`](minijs_object::Entry), on a closure.
pub unsafe extern "C" fn interpret(
    vm: &mut Vm,
    argv: *const Value,
    argc: usize,
    new_target: Value,
    caller: *const Frame,
) -> Value {
    // SAFETY: by the calling convention.
    let closure = unsafe { *argv }.downcast::<Closure>().expect("only closures are optimized");
    if closure.code.get().is_some_and(|code| !code.is_valid()) {
        closure.install_code(vm, None);
    }
    let entry = vm.interpreter_entry();
    // SAFETY: it is given what this entry was given.
    unsafe { entry(vm, argv, argc, new_target, caller) }
}

pub extern "C" fn allocate(vm: &mut Vm, size: usize) -> *mut u8 {
    vm.allocate_slowly(size).as_ptr()
}

pub extern "C" fn remember(_: &mut Vm, owner: Gc<Header>) {
    owner.remember();
}

pub extern "C" fn poll(vm: &mut Vm) -> Value {
    Value::from_result(vm.poll_interrupts().map(|()| Value::UNDEFINED))
}

pub extern "C" fn catch(vm: &mut Vm) -> Value {
    Value::from_result(vm.take_exception())
}

pub extern "C" fn flatten(vm: &mut Vm, string: Gc<JsString>) {
    string.flat(vm);
}

pub extern "C" fn strict_equals(vm: &mut Vm, left: Value, right: Value) -> u32 {
    operators::strict_equals(vm, left, right).into()
}

pub extern "C" fn to_boolean(_: &mut Vm, value: Value) -> u32 {
    value.to_boolean().into()
}

pub extern "C" fn to_int32(_: &mut Vm, value: f64) -> i32 {
    number::to_int32(value)
}

pub extern "C" fn remainder(_: &mut Vm, dividend: f64, divisor: f64) -> f64 {
    number::remainder(dividend, divisor)
}
