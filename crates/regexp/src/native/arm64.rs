//! The assembler for AArch64. Its operations do what those for x86-64 say.

#![allow(clippy::useless_conversion, reason = "dynasm converts the number of each register")]

use std::mem::offset_of;

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler};

use super::operands::{Label, Register, Relation, VectorRange, Word};
use super::{Entry, Search, Status};

/// Assembles with names for the registers that have one job throughout. `x17` holds nothing between operations.
macro_rules! emit {
    ($asm:expr; $($code:tt)*) => {
        dynasmrt::dynasm!($asm.ops
            ; .arch aarch64
            ; .alias text, x0
            ; .alias position, x2
            ; .alias registers, x3
            ; .alias search, x4
            ; .alias top, x5
            ; .alias stack_end, x6
            ; .alias stop_flag, x7
            ; .alias constants, x8
            ; .alias attempt, x9
            ; .alias unit, x14
            ; .alias spare, x15
            ; $($code)*
        )
    };
}

const ENTRY_SIZE: u32 = size_of::<Entry>() as u32;
const REGISTERS: u8 = 3;
const TOP: u8 = 5;
const CONSTANTS: u8 = 8;
const TEMPORARY: u8 = 17;

fn number(register: Register) -> u8 {
    match register {
        Register::Length => 1,
        Register::Position => 2,
        Register::Attempt => 9,
        Register::Covered => 10,
        Register::Shortest => 11,
        Register::Beyond => 12,
        Register::Unit => 14,
        Register::Spare => 15,
    }
}

pub struct Assembler {
    pub ops: VecAssembler<Aarch64Relocation>,
    /// Whether a unit has two bytes.
    is_wide: bool,
    /// `unit = x17(spare, unit, position, registers)`, which keeps the other named registers.
    to_rust: Label,
}

impl Assembler {
    pub fn new(is_wide: bool) -> Self {
        let mut ops = VecAssembler::new(0);
        Self { to_rust: ops.new_dynamic_label(), ops, is_wide }
    }

    pub fn prologue(&mut self, constants: Label) {
        emit!(self
            ; stp x29, x30, [sp, -16]!
            ; mov x29, sp
            ; mov attempt, position
            ; adr constants, =>constants
            ; ldr top, [search, offset_of!(Search, stack) as u32]
            ; ldr stack_end, [search, offset_of!(Search, stack_end) as u32]
            ; ldr stop_flag, [search, offset_of!(Search, stop) as u32]
        );
    }

    pub fn leave(&mut self, status: Status) {
        if matches!(status, Status::StackFull) {
            emit!(self; str attempt, [search, offset_of!(Search, attempt) as u32]);
        }
        emit!(self; movz w0, status as u32; ldp x29, x30, [sp], 16; ret);
    }

    pub fn shared_routines(&mut self) {
        emit!(self; =>self.to_rust; stp x12, x30, [sp, -112]!);
        for first in (0..12).step_by(2) {
            emit!(self; stp X(first), X(first + 1), [sp, 16 + 8 * i32::from(first)]);
        }
        emit!(self; mov x0, spare; mov x1, unit; blr x17; mov unit, x0);
        for first in (0..12).step_by(2) {
            emit!(self; ldp X(first), X(first + 1), [sp, 16 + 8 * i32::from(first)]);
        }
        emit!(self; ldp x12, x30, [sp], 112; ret);
    }

    fn constant(&mut self, target: u8, value: u64) {
        emit!(self; movz X(target), value as u32 & 0xFFFF);
        for shift in [16, 32, 48].into_iter().filter(|shift| value >> shift & 0xFFFF != 0) {
            emit!(self; movk X(target), (value >> shift) as u32 & 0xFFFF, lsl shift);
        }
    }

    fn call_rust(&mut self, function: *const ()) {
        self.constant(TEMPORARY, function as u64);
        emit!(self; bl =>self.to_rust);
    }

    pub fn call_with_search(&mut self, function: *const (), argument: usize) {
        emit!(self; mov spare, search);
        self.constant(number(Register::Unit), argument as u64);
        self.call_rust(function);
    }

    pub fn call_with_unit(&mut self, function: *const (), argument: usize) {
        self.constant(number(Register::Spare), argument as u64);
        self.call_rust(function);
    }

    pub fn jump(&mut self, target: Label) {
        emit!(self; b =>target);
    }

    fn jump_if(&mut self, relation: Relation, target: Label) {
        match relation {
            Relation::Equal => emit!(self; b.eq =>target),
            Relation::NotEqual => emit!(self; b.ne =>target),
            Relation::Below => emit!(self; b.lo =>target),
            Relation::BelowEqual => emit!(self; b.ls =>target),
            Relation::Above => emit!(self; b.hi =>target),
            Relation::AboveEqual => emit!(self; b.hs =>target),
        }
    }

    pub fn branch(&mut self, left: Register, relation: Relation, right: Register, target: Label) {
        emit!(self; cmp X(number(left)), X(number(right)));
        self.jump_if(relation, target);
    }

    pub fn branch_on_constant(&mut self, left: Register, relation: Relation, right: u32, target: Label) {
        if right < 0x1000 {
            emit!(self; cmp WSP(number(left)), right);
        } else {
            self.constant(TEMPORARY, right.into());
            emit!(self; cmp W(number(left)), w17);
        }
        self.jump_if(relation, target);
    }

    fn offset_by(&mut self, target: u8, source: u8, addend: i32) {
        let magnitude = addend.unsigned_abs();
        match (magnitude < 0x1000, addend < 0) {
            (true, false) => emit!(self; add XSP(target), XSP(source), magnitude),
            (true, true) => emit!(self; sub XSP(target), XSP(source), magnitude),
            (false, _) => {
                self.constant(16, i64::from(addend) as u64);
                emit!(self; add X(target), X(source), x16);
            }
        }
    }

    /// A base and an offset that an access can take. They may be in the temporary.
    fn reach(&mut self, base: u8, offset: i32) -> (u8, u32) {
        if (0..0x1000).contains(&offset) {
            return (base, offset as u32);
        }
        self.offset_by(TEMPORARY, base, offset);
        (TEMPORARY, 0)
    }

    pub fn branch_on_table(&mut self, table: i32, bit: u8, when: bool, target: Label) {
        emit!(self; add x17, constants, unit);
        let (base, offset) = self.reach(TEMPORARY, table);
        emit!(self; ldrb w17, [X(base), offset]; tst w17, u32::from(bit));
        self.jump_if(if when { Relation::NotEqual } else { Relation::Equal }, target);
    }

    pub fn jump_through_table(&mut self, table: i32) {
        self.offset_by(TEMPORARY, CONSTANTS, table);
        emit!(self; ldrsw x17, [x17, spare, lsl 2]; add x17, x17, constants; br x17);
    }

    pub fn branch_if_stopped(&mut self, target: Label) {
        emit!(self; ldrb w17, [stop_flag]; cbnz w17, =>target);
    }

    pub fn set(&mut self, target: Register, value: u32) {
        self.constant(number(target), value.into());
    }

    pub fn add(&mut self, target: Register, source: Register, addend: i32) {
        self.offset_by(number(target), number(source), addend);
    }

    pub fn clamp(&mut self, target: Register, limit: Register, raises: bool) {
        let (target, limit) = (number(target), number(limit));
        emit!(self; cmp X(target), X(limit));
        if raises {
            emit!(self; csel X(target), X(limit), X(target), lo)
        } else {
            emit!(self; csel X(target), X(limit), X(target), hi)
        }
    }

    pub fn join_surrogates(&mut self, addend: u32) {
        self.constant(TEMPORARY, addend.into());
        emit!(self; add w14, w15, w14, lsl 10; add w14, w14, w17);
    }

    /// The address of the unit that lies `offset` units after a position, in the temporary.
    fn text_address(&mut self, at: u8, offset: i32) {
        emit!(self; add x17, text, X(at), lsl u32::from(self.is_wide));
        if offset != 0 {
            self.offset_by(TEMPORARY, TEMPORARY, offset << u8::from(self.is_wide));
        }
    }

    pub fn load_text(&mut self, target: Register, at: Register, offset: i32, bytes: i32) {
        let (target, at) = (number(target), number(at));
        match (offset, bytes, self.is_wide) {
            (0, 1, _) => return emit!(self; ldrb W(target), [text, X(at)]),
            (0, 2, true) => return emit!(self; ldrh W(target), [text, X(at), lsl 1]),
            _ => self.text_address(at, offset),
        }
        match bytes {
            1 => emit!(self; ldrb W(target), [x17]),
            2 => emit!(self; ldrh W(target), [x17]),
            _ => emit!(self; ldr W(target), [x17]),
        }
    }

    fn place(&mut self, word: Word) -> (u8, u32) {
        self.reach(if matches!(word, Word::Entry(_)) { TOP } else { REGISTERS }, word.offset())
    }

    pub fn load(&mut self, target: Register, source: Word) {
        let (base, offset) = self.place(source);
        emit!(self; ldr W(number(target)), [X(base), offset]);
    }

    pub fn store(&mut self, target: Word, source: Register) {
        let (base, offset) = self.place(target);
        emit!(self; str W(number(source)), [X(base), offset]);
    }

    pub fn clear_pair(&mut self, pair: u32) {
        let (base, offset) = self.place(Word::first_of(pair));
        emit!(self; movn x16, 0; str x16, [X(base), offset]);
    }

    pub fn push_entry(&mut self) {
        emit!(self; add top, top, ENTRY_SIZE);
    }

    pub fn pop_entry(&mut self) {
        emit!(self; sub top, top, ENTRY_SIZE);
    }

    pub fn fill_entry(&mut self, resume: Label, full: Label) {
        emit!(self; cmp top, stack_end; b.hs =>full; adr x17, =>resume; str x17, [top]);
    }

    pub fn resume_entry(&mut self) {
        emit!(self; ldr x17, [top]; br x17);
    }

    pub fn get_height(&mut self) {
        emit!(self; ldr x17, [search, offset_of!(Search, stack) as u32]; sub unit, top, x17);
    }

    pub fn set_height(&mut self) {
        emit!(self; ldr x17, [search, offset_of!(Search, stack) as u32]; add top, x17, unit);
    }

    /// The lanes that have been found are in `v4`.
    pub fn find_lanes(&mut self, offset: i32, ranges: &[VectorRange], is_first: bool) {
        self.text_address(number(Register::Position), offset);
        emit!(self; ldr q0, [x17]; movi v1.b16, 0);
        for &VectorRange { first, span } in ranges {
            for (register, offset) in [(2, Some(first)), (3, span)] {
                if let Some((base, offset)) = offset.map(|offset| self.reach(CONSTANTS, offset)) {
                    emit!(self; ldr Q(register), [X(base), offset]);
                }
            }
            match (self.is_wide, span) {
                (false, None) => emit!(self; cmeq v2.b16, v0.b16, v2.b16),
                (true, None) => emit!(self; cmeq v2.h8, v0.h8, v2.h8),
                (false, Some(_)) => emit!(self; sub v2.b16, v0.b16, v2.b16; cmhs v2.b16, v3.b16, v2.b16),
                (true, Some(_)) => emit!(self; sub v2.h8, v0.h8, v2.h8; cmhs v2.h8, v3.h8, v2.h8),
            }
            emit!(self; orr v1.b16, v1.b16, v2.b16);
        }
        if is_first { emit!(self; mov v4.b16, v1.b16) } else { emit!(self; and v4.b16, v4.b16, v1.b16) }
    }

    /// The narrowing shift leaves four bits for each byte.
    pub fn advance_to_lane(&mut self, none: Label) {
        emit!(self
            ; shrn v4.b8, v4.h8, 4
            ; fmov x17, d4
            ; cbz x17, =>none
            ; rbit x17, x17
            ; clz x17, x17
            ; add position, position, x17, lsr 2 + u32::from(self.is_wide)
        );
    }
}
