//! Internal to minijs, with no stable API: the x86-64 back end for the machine IR.
//!
//! `select` says which registers each instruction needs, and `emit` assembles it once it has them, through `asm`.
//! `stubs` has the routines that all code shares. `r13` holds the context, `r14` and `r15` the pinned constants, and
//! `r11` and `xmm15` are the scratch registers.

#![cfg(target_arch = "x86_64")]

mod asm;
mod emit;
mod listing;
mod registers;
mod select;
mod stubs;

use minijs_machine::{Assembled, Backend, Demands, Landmarks, Op, Patch, Plan, RegisterFile, Routines, Runtime, Type};

pub use asm::Features;
use asm::NEAR_CALL_SIZE;
use stubs::Stubs;

pub struct X64 {
    features: Features,
    /// The pinned constants, unless the code owns their registers.
    pinned: Option<[i64; 2]>,
    /// See [`Runtime::STACK_LIMIT`].
    stack_limit: i32,
    stubs: Stubs,
}

impl X64 {
    /// A back end whose code uses these features, which the processor must have, and runs in `R`.
    pub fn new<R: Runtime>(features: Features) -> Self {
        let pinned = (!R::OWNS_PINNED).then(|| R::PINNED_CONSTANTS.map(|bits| bits as i64));
        Self { features, pinned, stack_limit: R::STACK_LIMIT, stubs: Stubs::of::<R>() }
    }
}

impl Backend for X64 {
    fn register_file(&self) -> RegisterFile {
        registers::FILE
    }

    fn select(&self, ops: &[Op], demands: &mut Demands) {
        match ops {
            [op] => self.select_alone(op, demands),
            _ => select::select_sequence(ops, demands),
        }
    }

    fn assemble(&self, plan: &Plan) -> Assembled {
        emit::assemble(self, plan)
    }

    fn invalidate(&self, landmarks: &Landmarks, lazy_exits: &[u32]) -> Vec<Patch> {
        const CALL: u8 = 0xE8;
        const JUMP: u8 = 0xE9;
        let branch = |opcode, offset: usize, target: usize| {
            let distance = target.wrapping_sub(offset + NEAR_CALL_SIZE) as u32;
            Patch { offset, bytes: [opcode].into_iter().chain(distance.to_le_bytes()).collect() }
        };
        let returns = lazy_exits.iter().map(|&offset| branch(CALL, offset as usize, landmarks.exit_handler));
        returns.chain(landmarks.fallback.map(|fallback| branch(JUMP, 0, fallback))).collect()
    }

    fn disassemble(&self, code: &[u8], landmarks: &Landmarks) -> Vec<(usize, String)> {
        listing::disassemble(code, landmarks.data)
    }

    fn routines(&self) -> Routines {
        self.stubs.routines
    }

    fn widest_vector(&self) -> Type {
        if self.features.avx2 { Type::V256 } else { Type::V128 }
    }
}
