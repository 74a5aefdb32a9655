//! The assembler: dynasm, with what it takes to load any constant, reach any address and branch any distance.

macro_rules! emit {
    ($asm:expr; $($code:tt)*) => { dynasmrt::dynasm!($asm.ops; .arch aarch64; $($code)*) };
}

/// An instruction on general registers that are all of 64 bits or all of 32. Other operands follow a semicolon.
macro_rules! sized {
    ($asm:expr, $is_wide:expr; $name:ident $($register:expr),+ $(; $($rest:tt)+)?) => {
        if $is_wide {
            emit!($asm; $name $(X($register)),+ $(, $($rest)+)?)
        } else {
            emit!($asm; $name $(W($register)),+ $(, $($rest)+)?)
        }
    };
}

/// An instruction on floats that are all doubles or all singles.
macro_rules! precise {
    ($asm:expr, $is_double:expr; $name:ident $($register:expr),+ $(; $($rest:tt)+)?) => {
        if $is_double {
            emit!($asm; $name $(D($register)),+ $(, $($rest)+)?)
        } else {
            emit!($asm; $name $(S($register)),+ $(, $($rest)+)?)
        }
    };
}

mod branches;
mod constants;
mod memory;

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};
use rustc_hash::FxHashMap;

pub use branches::Cond;
pub use constants::{arithmetic_immediate, is_logical_immediate};
pub use memory::Mem;

pub type Label = DynamicLabel;

/// Registers are named by their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    General(u8),
    Float(u8),
    Mem(Mem),
    Imm(i64),
}

pub struct Assembler {
    pub ops: VecAssembler<Aarch64Relocation>,
    /// The code may be too large for the short forms to reach.
    pub is_large: bool,
    /// What the pinned registers hold, unless the code uses them as it likes.
    pub pinned: Option<[i64; 2]>,
    words: FxHashMap<u64, Label>,
    vectors: FxHashMap<u128, Label>,
    /// The offset of an instruction that a patch may overwrite.
    patchable: Option<usize>,
}

impl Assembler {
    pub fn new(pinned: Option<[i64; 2]>, is_large: bool) -> Self {
        let (words, vectors) = Default::default();
        Self { ops: VecAssembler::new(0), is_large, pinned, words, vectors, patchable: None }
    }

    pub fn offset(&self) -> usize {
        self.ops.offset().0
    }

    pub fn label(&mut self) -> Label {
        self.ops.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        self.end_patchable();
        self.ops.dynamic_label(label);
    }

    /// Says that the next instruction may be overwritten, so that it must be no other path's.
    pub fn start_patchable(&mut self) {
        self.patchable = Some(self.offset());
    }

    pub fn end_patchable(&mut self) {
        if self.patchable == Some(self.offset()) {
            emit!(self; nop);
        }
    }

    pub fn align(&mut self, alignment: usize) {
        while !self.offset().is_multiple_of(alignment) {
            emit!(self; nop);
        }
    }

    /// Adds the constant pool. It gives nothing if some branch or load does not reach.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        self.align(if self.vectors.is_empty() { 8 } else { 16 });
        for (bits, label) in self.vectors {
            self.ops.dynamic_label(label);
            self.ops.extend(bits.to_le_bytes());
        }
        for (bits, label) in self.words {
            self.ops.dynamic_label(label);
            self.ops.push_u64(bits);
        }
        self.ops.finalize().ok()
    }
}
