//! Internal to minijs, with no stable API: the AArch64 back end for the machine IR.
//!
//! `select` says which registers each instruction needs, and `emit` assembles it once it has them, through `asm`.
//! `stubs` has the routines that all code shares. `registers` says what each register is for.
//!
//! It compiles on any processor, so that the lints see it everywhere. Only AArch64 builds link it.

#![allow(clippy::useless_conversion, reason = "dynasm converts the number of each register")]

#[macro_use]
mod asm;
mod emit;
mod listing;
mod registers;
mod select;
mod stubs;

use minijs_machine::{
    Assembled, Backend, Binary, Demands, Landmarks, Op, Patch, Plan, RegisterFile, Routines, Runtime, Type,
};

use stubs::Stubs;

pub struct Arm64 {
    /// The pinned constants, unless the code owns their registers.
    pinned: Option<[i64; 2]>,
    /// See [`Runtime::STACK_LIMIT`].
    stack_limit: i32,
    stubs: Stubs,
}

impl Arm64 {
    /// A back end whose code runs in `R`. It uses nothing beyond ARMv8.0.
    pub fn new<R: Runtime>() -> Self {
        let pinned = (!R::OWNS_PINNED).then(|| R::PINNED_CONSTANTS.map(|bits| bits as i64));
        Self { pinned, stack_limit: R::STACK_LIMIT, stubs: Stubs::of::<R>() }
    }
}

impl Backend for Arm64 {
    fn register_file(&self) -> RegisterFile {
        registers::FILE
    }

    fn select(&self, ops: &[Op], demands: &mut Demands) {
        select::select(ops, demands);
    }

    /// Conditional branches and loads of constants reach 1 MB. Larger code is assembled again, with longer forms.
    fn assemble(&self, plan: &Plan) -> Assembled {
        [false, true]
            .into_iter()
            .find_map(|is_large| emit::assemble(self, plan, is_large))
            .expect("long forms reach 128 MB")
    }

    fn invalidate(&self, landmarks: &Landmarks, lazy_exits: &[u32]) -> Vec<Patch> {
        const JUMP: u32 = 0x1400_0000;
        const CALL: u32 = 0x9400_0000;
        let branch = |opcode: u32, offset: usize, target: usize| {
            let words = (target.wrapping_sub(offset) / 4) as u32 & 0x03FF_FFFF;
            Patch { offset, bytes: (opcode | words).to_le_bytes().into_iter().collect() }
        };
        let returns = lazy_exits.iter().map(|&offset| branch(CALL, offset as usize, landmarks.exit_handler));
        returns.chain(landmarks.fallback.map(|fallback| branch(JUMP, 0, fallback))).collect()
    }

    fn disassemble(&self, code: &[u8], landmarks: &Landmarks) -> Vec<(usize, String)> {
        listing::disassemble(&code[..landmarks.data])
    }

    fn routines(&self) -> Routines {
        self.stubs.routines
    }

    fn widest_vector(&self) -> Type {
        Type::V128
    }

    fn registers_for_constants(&self) -> usize {
        8
    }

    fn takes_constant(&self, op: Binary, ty: Type, bits: i64) -> bool {
        let is_pinned = self.pinned.is_some_and(|pinned| pinned.contains(&bits));
        is_pinned
            || match op {
                Binary::Add | Binary::Sub => asm::arithmetic_immediate(bits.unsigned_abs()).is_some(),
                Binary::And | Binary::Or | Binary::Xor => asm::is_logical_immediate(ty == Type::I64, bits),
                _ => false,
            }
    }

    /// The architecture does not promise that for a store that is not aligned.
    fn faults_before_storing(&self) -> bool {
        false
    }
}
