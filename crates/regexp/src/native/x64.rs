//! The assembler for x86-64.

#![allow(clippy::useless_conversion, reason = "dynasm converts the number of each register")]

use std::mem::offset_of;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler};

use super::operands::{Label, Register, Relation, VectorRange, Word};
use super::{Entry, Search, Status};

/// Assembles with names for the registers that have one job throughout.
macro_rules! emit {
    ($asm:expr; $($code:tt)*) => {
        dynasmrt::dynasm!($asm.ops
            ; .arch x64
            ; .alias text, rdi
            ; .alias position, rdx
            ; .alias registers, r8
            ; .alias top, r9
            ; .alias stack_end, r10
            ; .alias stop_flag, r11
            ; .alias attempt, rbx
            ; .alias search, r13
            ; .alias constants, rbp
            ; $($code)*
        )
    };
}

const ENTRY_SIZE: i8 = size_of::<Entry>() as i8;

fn number(register: Register) -> u8 {
    match register {
        Register::Unit => 0,
        Register::Spare => 1,
        Register::Position => 2,
        Register::Attempt => 3,
        Register::Length => 6,
        Register::Covered => 12,
        Register::Shortest => 14,
        Register::Beyond => 15,
    }
}

pub struct Assembler {
    pub ops: VecAssembler<X64Relocation>,
    /// Whether a unit has two bytes.
    is_wide: bool,
    /// Calls the function in `rax`, and keeps the named registers.
    to_rust: Label,
}

impl Assembler {
    pub fn new(is_wide: bool) -> Self {
        let mut ops = VecAssembler::new(0);
        Self { to_rust: ops.new_dynamic_label(), ops, is_wide }
    }

    pub fn prologue(&mut self, constants: Label) {
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov search, r8
            ; mov registers, rcx
            ; mov attempt, rdx
            ; lea constants, [=>constants]
            ; mov top, [BYTE search + offset_of!(Search, stack) as i8]
            ; mov stack_end, [BYTE search + offset_of!(Search, stack_end) as i8]
            ; mov stop_flag, [BYTE search + offset_of!(Search, stop) as i8]
        );
    }

    pub fn leave(&mut self, status: Status) {
        if matches!(status, Status::StackFull) {
            emit!(self; mov [BYTE search + offset_of!(Search, attempt) as i8], attempt);
        }
        emit!(self; mov eax, status as i32; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    /// With the return addresses and the prologue's pushes, these make the stack pointer a multiple of 16.
    pub fn shared_routines(&mut self) {
        emit!(self
            ; =>self.to_rust
            ; push rdi; push rsi; push rdx; push r8; push r9; push r10; push r11; push rax
            ; movq rdi, xmm0
            ; mov rsi, rcx
            ; mov rcx, registers
            ; call rax
            ; pop rcx; pop r11; pop r10; pop r9; pop r8; pop rdx; pop rsi; pop rdi
            ; ret
        );
    }

    /// `Unit = function(search, argument, Position, registers)`.
    pub fn call_with_search(&mut self, function: *const (), argument: usize) {
        emit!(self; movq xmm0, search; mov rcx, QWORD argument as i64; mov rax, QWORD function as i64; call =>self.to_rust);
    }

    /// `Unit = function(argument, Unit)`.
    pub fn call_with_unit(&mut self, function: *const (), argument: usize) {
        emit!(self; mov ecx, eax; mov rax, QWORD argument as i64; movq xmm0, rax; mov rax, QWORD function as i64; call =>self.to_rust);
    }

    pub fn jump(&mut self, target: Label) {
        emit!(self; jmp =>target);
    }

    fn jump_if(&mut self, relation: Relation, target: Label) {
        match relation {
            Relation::Equal => emit!(self; je =>target),
            Relation::NotEqual => emit!(self; jne =>target),
            Relation::Below => emit!(self; jb =>target),
            Relation::BelowEqual => emit!(self; jbe =>target),
            Relation::Above => emit!(self; ja =>target),
            Relation::AboveEqual => emit!(self; jae =>target),
        }
    }

    pub fn branch(&mut self, left: Register, relation: Relation, right: Register, target: Label) {
        emit!(self; cmp Rq(number(left)), Rq(number(right)));
        self.jump_if(relation, target);
    }

    /// Compares 32 bits.
    pub fn branch_on_constant(&mut self, left: Register, relation: Relation, right: u32, target: Label) {
        match i8::try_from(right as i32) {
            Ok(short) => emit!(self; cmp Rd(number(left)), BYTE i32::from(short)),
            Err(_) => emit!(self; cmp Rd(number(left)), right as i32),
        }
        self.jump_if(relation, target);
    }

    /// Jumps if whether a bit is set, in the byte for `Unit` of a table among the constants, equals `when`.
    pub fn branch_on_table(&mut self, table: i32, bit: u8, when: bool, target: Label) {
        emit!(self; test BYTE [constants + rax + table], bit as i8);
        self.jump_if(if when { Relation::NotEqual } else { Relation::Equal }, target);
    }

    /// Jumps by the distance from the constants that a table among them has for `Spare`.
    pub fn jump_through_table(&mut self, table: i32) {
        emit!(self; movsxd rcx, DWORD [constants + rcx * 4 + table]; add rcx, constants; jmp rcx);
    }

    pub fn branch_if_stopped(&mut self, target: Label) {
        emit!(self; cmp BYTE [stop_flag], 0; jne =>target);
    }

    pub fn set(&mut self, target: Register, value: u32) {
        emit!(self; mov Rd(number(target)), value as i32);
    }

    /// In 64 bits, so that a sum that is out of range compares above every position.
    pub fn add(&mut self, target: Register, source: Register, addend: i32) {
        let (target, source) = (number(target), number(source));
        match i8::try_from(addend) {
            Ok(0) => emit!(self; mov Rq(target), Rq(source)),
            Ok(short) if target == source => emit!(self; add Rq(target), BYTE short),
            Ok(short) => emit!(self; lea Rq(target), [BYTE Rq(source) + short]),
            Err(_) => emit!(self; lea Rq(target), [Rq(source) + addend]),
        }
    }

    /// Makes `target` no greater than `limit`, or with `raises` no less.
    pub fn clamp(&mut self, target: Register, limit: Register, raises: bool) {
        let (target, limit) = (number(target), number(limit));
        emit!(self; cmp Rq(target), Rq(limit));
        if raises { emit!(self; cmovb Rq(target), Rq(limit)) } else { emit!(self; cmova Rq(target), Rq(limit)) }
    }

    /// `Unit = (Unit << 10) + Spare + addend`, in 32 bits.
    pub fn join_surrogates(&mut self, addend: u32) {
        emit!(self; shl eax, 10; lea eax, [rax + rcx + addend as i32]);
    }

    /// Loads 1, 2 or 4 bytes, from `offset` units after a position.
    pub fn load_text(&mut self, target: Register, at: Register, offset: i32, bytes: i32) {
        let (target, at) = (number(target), number(at));
        macro_rules! load {
            ($name:ident $size:ident) => {
                match (self.is_wide, offset) {
                    (false, 0) => emit!(self; $name Rd(target), $size [text + Rq(at) * 1]),
                    (false, _) => emit!(self; $name Rd(target), $size [text + Rq(at) * 1 + offset]),
                    (true, 0) => emit!(self; $name Rd(target), $size [text + Rq(at) * 2]),
                    (true, _) => emit!(self; $name Rd(target), $size [text + Rq(at) * 2 + 2 * offset]),
                }
            };
        }
        match bytes {
            1 => load!(movzx BYTE),
            2 => load!(movzx WORD),
            _ => load!(mov DWORD),
        }
    }

    pub fn load(&mut self, target: Register, source: Word) {
        match source {
            Word::Register(offset) => emit!(self; mov Rd(number(target)), [registers + offset]),
            Word::Entry(_) => emit!(self; mov Rd(number(target)), [BYTE top + source.offset() as i8]),
        }
    }

    pub fn store(&mut self, target: Word, source: Register) {
        match target {
            Word::Register(offset) => emit!(self; mov [registers + offset], Rd(number(source))),
            Word::Entry(_) => emit!(self; mov [BYTE top + target.offset() as i8], Rd(number(source))),
        }
    }

    /// Sets every bit of a pair of the search's registers.
    pub fn clear_pair(&mut self, pair: u32) {
        emit!(self; mov QWORD [registers + Word::first_of(pair).offset()], -1);
    }

    pub fn push_entry(&mut self) {
        emit!(self; add top, BYTE ENTRY_SIZE);
    }

    pub fn pop_entry(&mut self) {
        emit!(self; sub top, BYTE ENTRY_SIZE);
    }

    /// Has the entry on top resume at a label, or jumps if the stack has no room for it.
    pub fn fill_entry(&mut self, resume: Label, full: Label) {
        emit!(self; cmp top, stack_end; jae =>full; lea rax, [=>resume]; mov [top], rax);
    }

    pub fn resume_entry(&mut self) {
        emit!(self; jmp QWORD [top]);
    }

    /// Puts the height of the backtracking stack in `Unit`.
    pub fn get_height(&mut self) {
        emit!(self; mov rax, top; sub rax, [BYTE search + offset_of!(Search, stack) as i8]);
    }

    pub fn set_height(&mut self) {
        emit!(self; mov top, [BYTE search + offset_of!(Search, stack) as i8]; add top, rax);
    }

    /// Finds the lanes whose unit, counting from `offset` units after the position, is in one of the ranges. Unless it is
    /// the first such test, only the lanes that the earlier ones found are kept.
    pub fn find_lanes(&mut self, offset: i32, ranges: &[VectorRange], is_first: bool) {
        match self.is_wide {
            false => emit!(self; movdqu xmm0, [text + position + offset]),
            true => emit!(self; movdqu xmm0, [text + position * 2 + 2 * offset]),
        }
        emit!(self; pxor xmm1, xmm1; pxor xmm3, xmm3);
        for &VectorRange { first, span } in ranges {
            emit!(self; movdqa xmm2, xmm0);
            // Only a unit in the range leaves zero after a wrapping and then a saturating subtraction.
            match (self.is_wide, span) {
                (false, None) => emit!(self; pcmpeqb xmm2, [constants + first]),
                (true, None) => emit!(self; pcmpeqw xmm2, [constants + first]),
                (false, Some(span)) => {
                    emit!(self; psubb xmm2, [constants + first]; psubusb xmm2, [constants + span]; pcmpeqb xmm2, xmm3)
                }
                (true, Some(span)) => {
                    emit!(self; psubw xmm2, [constants + first]; psubusw xmm2, [constants + span]; pcmpeqw xmm2, xmm3)
                }
            }
            emit!(self; por xmm1, xmm2);
        }
        if is_first { emit!(self; pmovmskb eax, xmm1) } else { emit!(self; pmovmskb ecx, xmm1; and eax, ecx) }
    }

    /// Moves the position on to the first lane that was found, or jumps if there is none.
    pub fn advance_to_lane(&mut self, none: Label) {
        emit!(self; test eax, eax; jz =>none; bsf eax, eax);
        if self.is_wide {
            emit!(self; shr eax, 1);
        }
        emit!(self; add position, rax);
    }
}
