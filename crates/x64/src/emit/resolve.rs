//! What an instruction knows of its operands before register allocation, and how each becomes a machine operand.

use minijs_turbo::graph::BlockId;

use super::Emitter;
use crate::asm::{Gpr, Label, Mem, Operand, Xmm};

/// Something that selection chose, whose place is known only when its instruction is assembled.
pub trait Resolve: Copy + 'static {
    type Resolved;

    fn resolve(self, emitter: &Emitter) -> Self::Resolved;
}

/// The operand with this index, in a general register.
#[derive(Clone, Copy)]
pub struct GprSlot(pub u16);

/// The operand with this index, in a floating-point register.
#[derive(Clone, Copy)]
pub struct XmmSlot(pub u16);

#[derive(Clone, Copy)]
pub struct Address {
    pub base: Option<GprSlot>,
    pub index: Option<(GprSlot, u8)>,
    pub offset: i32,
}

/// A value that may be anywhere.
#[derive(Clone, Copy)]
pub enum Input {
    /// The operand with this index, in a register or a spill slot.
    Slot(u16),
    Constant(i64),
    /// A load that was folded into its user.
    Memory(Address),
}

/// The way to the deoptimizer from one check.
#[derive(Clone, Copy)]
pub struct ExitId(pub u32);

impl Resolve for GprSlot {
    type Resolved = Gpr;

    fn resolve(self, emitter: &Emitter) -> Gpr {
        let Operand::Gpr(register) = emitter.operands[usize::from(self.0)] else { unreachable!("not a register") };
        register
    }
}

impl Resolve for XmmSlot {
    type Resolved = Xmm;

    fn resolve(self, emitter: &Emitter) -> Xmm {
        let Operand::Xmm(register) = emitter.operands[usize::from(self.0)] else { unreachable!("not a register") };
        register
    }
}

impl Resolve for Address {
    type Resolved = Mem;

    fn resolve(self, emitter: &Emitter) -> Mem {
        let index = self.index.map(|(index, shift)| (index.resolve(emitter), shift));
        Mem { base: self.base.resolve(emitter), index, offset: self.offset }
    }
}

impl Resolve for Input {
    type Resolved = Operand;

    fn resolve(self, emitter: &Emitter) -> Operand {
        match self {
            Self::Slot(index) => emitter.operands[usize::from(index)],
            Self::Constant(bits) => Operand::Imm(bits),
            Self::Memory(address) => address.resolve(emitter).into(),
        }
    }
}

impl Resolve for ExitId {
    type Resolved = Label;

    fn resolve(self, emitter: &Emitter) -> Label {
        emitter.exit_labels[self.0 as usize]
    }
}

impl Resolve for BlockId {
    type Resolved = Label;

    fn resolve(self, emitter: &Emitter) -> Label {
        emitter.block_labels[self.index()]
    }
}

impl<T: Resolve> Resolve for Option<T> {
    type Resolved = Option<T::Resolved>;

    fn resolve(self, emitter: &Emitter) -> Self::Resolved {
        self.map(|operand| operand.resolve(emitter))
    }
}

impl Resolve for () {
    type Resolved = ();

    fn resolve(self, _: &Emitter) {}
}

macro_rules! resolve_tuples {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Resolve),*> Resolve for ($($name,)*) {
            type Resolved = ($($name::Resolved,)*);

            fn resolve(self, emitter: &Emitter) -> Self::Resolved {
                ($(self.$index.resolve(emitter),)*)
            }
        }
    )*};
}

resolve_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
