//! Encodings, checked against a disassembler.

use iced_x86::{Decoder, DecoderOptions, Formatter};

use super::Size::{Byte, Dword, Qword, Word};
use super::*;

const MODERN: Features = Features { avx: true, avx2: true, bmi: true };
const CONSTANTS: [i64; 2] = [1 << 60, 1 << 61];
const OLD: Features = Features::OLDEST;

/// Checks the instructions, which are separated by semicolons, and their length.
#[track_caller]
fn check(features: Features, assemble: impl Fn(&mut Assembler), expected: &str, length: usize) {
    let mut asm = Assembler::new(features, Some(CONSTANTS), 0);
    assemble(&mut asm);
    let end = asm.mark();
    let linked = asm.finish();
    let end = linked.offset_of(end);
    let code = linked.code;
    let mut formatter = crate::listing::formatter();
    let format = |instruction| {
        let mut text = String::new();
        formatter.format(&instruction, &mut text);
        text
    };
    let found: Vec<String> = Decoder::new(64, &code[..end], DecoderOptions::NONE).into_iter().map(format).collect();
    assert_eq!((found.join("; ").as_str(), end), (expected, length));
}

#[test]
fn addresses_take_their_shortest_form() {
    let absolute = Mem { base: None, index: Some((R9, 2)), offset: 64 };
    for (address, text, length) in [
        (RAX.at(0), "[rax]", 2),
        (RBP.at(0), "[rbp]", 3),
        (CONTEXT.at(0), "[r13]", 4),
        (RSP.at(8), "[rsp+8]", 4),
        (R12.at(0), "[r12]", 4),
        (RSI.at(-128), "[rsi-0x80]", 3),
        (RSI.at(128), "[rsi+0x80]", 6),
        (RBP.indexed(R12, 3), "[rbp+r12*8]", 5),
        (absolute, "[r9*4+0x40]", 8),
    ] {
        check(MODERN, |asm| asm.mov(Dword, RCX, address), &format!("mov ecx, {text}"), length);
    }
}

#[test]
fn constants_take_their_shortest_form() {
    check(MODERN, |asm| asm.mov(Dword, RAX, -1), "mov eax, 0xffffffff", 5);
    check(MODERN, |asm| asm.mov(Qword, R8, Operand::Imm(CONSTANTS[0] + 5)), "lea r8, [r14+5]", 4);
    check(MODERN, |asm| asm.mov(Qword, RAX, Operand::bits(1 << 32)), "mov rax, 0x100000000", 10);
    check(MODERN, |asm| asm.alu(Alu::Add, Dword, RBX, 127), "add ebx, 0x7f", 3);
    check(MODERN, |asm| asm.cmp(Qword, RBX, 0), "test rbx, rbx", 3);
    check(MODERN, |asm| asm.cmp(Qword, RBX, Operand::bits(1 << 32)), "cmp rbx, [8]", 7);
}

#[test]
fn narrow_stores_name_the_low_byte() {
    check(MODERN, |asm| asm.store(Byte, RAX.at(0), RSI), "mov [rax], sil", 3);
    check(MODERN, |asm| asm.store(Word, RAX.at(0), 0x1_0002), "mov word ptr [rax], 2", 5);
    check(MODERN, |asm| asm.test(Dword, RDI, 1), "test dil, 1", 4);
}

#[test]
fn without_avx_an_operand_in_the_target_is_kept() {
    let subtract = |asm: &mut Assembler| asm.float(FloatOp::Sub, Qword, Xmm(1), Xmm(9), Xmm(1));
    check(MODERN, subtract, "vsubsd xmm1, xmm9, xmm1", 4);
    check(OLD, subtract, "movaps xmm15, xmm1; movaps xmm1, xmm9; subsd xmm1, xmm15", 13);
}

#[test]
fn a_vector_shift_names_its_direction_and_width() {
    let shift = |op, ty| {
        move |asm: &mut Assembler| {
            asm.set_vector_type(ty);
            asm.packed_shift(op, Xmm(1), Xmm(2), 3);
        }
    };
    check(MODERN, shift(packed::PSRAD, minijs_machine::Type::V256), "vpsrad ymm1, ymm2, 3", 5);
    check(OLD, shift(packed::PSLLQ, minijs_machine::Type::V128), "movaps xmm1, xmm2; psllq xmm1, 3", 8);
}

#[test]
fn a_near_jump_is_short() {
    let skip = |asm: &mut Assembler| {
        let over = asm.label();
        asm.jump_if(Cond::LESS, over);
        asm.mov(Dword, RAX, RCX);
        asm.bind(over);
    };
    check(MODERN, skip, "jl 4; mov eax, ecx", 4);
}

#[test]
fn no_label_is_among_the_bytes_that_a_patch_overwrites() {
    let patchable = |asm: &mut Assembler| {
        let next = asm.label();
        asm.start_patchable();
        asm.jump_if(Cond::LESS, next);
        asm.bind(next);
    };
    check(MODERN, patchable, "jl 5; nop [rax]", 5);
}
