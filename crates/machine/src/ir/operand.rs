//! Types, registers, addresses and operands.

use std::num::NonZeroU32;

/// The type of a register, or the width of an operation.
///
/// An `I32` is held with its upper half clear, so an operation on `I64` may read it as an unsigned number. An operation
/// on a narrower integer than its operand reads the low bits. Only memory and extensions have `I8` and `I16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    V128,
    /// Only for a back end whose [`widest_vector`](crate::Backend::widest_vector) it is.
    V256,
}

impl Type {
    /// Whether it is held in the registers for floats, as vectors are too.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::V128 | Self::V256)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, Self::V128 | Self::V256)
    }

    /// In bytes.
    #[inline]
    pub fn size(self) -> usize {
        1 << self.size_log2()
    }

    /// The base 2 logarithm of its size in bytes.
    #[inline]
    pub fn size_log2(self) -> u8 {
        match self {
            Self::I8 => 0,
            Self::I16 => 1,
            Self::I32 | Self::F32 => 2,
            Self::I64 | Self::F64 => 3,
            Self::V128 => 4,
            Self::V256 => 5,
        }
    }
}

/// A virtual register, or one of the six fixed ones that every back end has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(NonZeroU32);

impl Register {
    /// Free for use within a sequence. See [`Op::keeps_scratch`](super::Op::keeps_scratch).
    pub const SCRATCH: Self = Self::new(1);
    pub const FLOAT_SCRATCH: Self = Self::new(2);
    /// The runtime's own pointer, which never changes while machine code runs.
    pub const CONTEXT: Self = Self::new(3);
    /// The lowest address of the frame, which is also the stack pointer.
    pub const FRAME: Self = Self::new(4);
    /// Only for code that [owns them](crate::Runtime::OWNS_PINNED). No call changes them but a `Managed` one, and
    /// that only as the front end's own functions do.
    pub const PINNED: [Self; 2] = [Self::new(5), Self::new(6)];
    pub(crate) const FIRST_VIRTUAL: usize = 7;

    pub(crate) const fn new(index: usize) -> Self {
        Self(NonZeroU32::new(index as u32).expect("no register has the index 0"))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize
    }

    #[inline]
    pub fn is_virtual(self) -> bool {
        self.index() >= Self::FIRST_VIRTUAL
    }

    /// The address this many bytes past the one in the register.
    #[inline]
    pub const fn at(self, offset: i32) -> Address {
        Address { base: Some(self), ..Address::absolute(offset) }
    }
}

/// One of 64 disjoint parts of memory. A load and a store in different classes never touch the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AliasClass(pub u8);

impl AliasClass {
    pub const COUNT: usize = 64;
    /// Overlaps every class.
    pub const ANY: Self = Self(Self::COUNT as u8);
    /// The variables of a draft.
    pub(crate) const VARIABLE: Self = Self(Self::COUNT as u8 + 1);
}

/// `base + (index << shift) + offset`. The index has no sign, and the shift is at most 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Option<Register>,
    pub index: Option<Register>,
    pub shift: u8,
    pub offset: i32,
    pub class: AliasClass,
    /// A pointer that has to be in a register or in the frame during the access, for a collector to find.
    pub owner: Option<Register>,
    /// The access may hit a guard page, which takes an exit. So it is never dropped, narrowed, or moved past an effect.
    pub may_fault: bool,
}

impl Address {
    #[inline]
    pub const fn absolute(offset: i32) -> Self {
        Self { base: None, index: None, shift: 0, offset, class: AliasClass::ANY, owner: None, may_fault: false }
    }

    #[inline]
    pub fn indexed(self, index: Register, shift: u8) -> Self {
        Self { index: Some(index), shift, ..self }
    }

    #[inline]
    pub(crate) fn for_each_register(&self, visit: &mut impl FnMut(Register)) {
        for register in [self.base, self.index, self.owner].into_iter().flatten() {
            visit(register);
        }
    }
}

/// What an operation reads. An operation has at most one operand in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    /// The bits of a constant. Those beyond the operation's width do not matter.
    Constant(i64),
    Memory(Address),
}

impl Operand {
    #[inline]
    pub fn bits(bits: u64) -> Self {
        Self::Constant(bits as i64)
    }

    #[inline]
    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Memory(_))
    }

    /// Whether the operand is this register, or has it in its address.
    pub fn mentions(&self, register: Register) -> bool {
        let mut is_found = false;
        self.for_each_register(&mut |other| is_found |= other == register);
        is_found
    }

    #[inline]
    pub(crate) fn for_each_register(&self, visit: &mut impl FnMut(Register)) {
        match self {
            Self::Register(register) => visit(*register),
            Self::Constant(_) => {}
            Self::Memory(address) => address.for_each_register(visit),
        }
    }
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Address> for Operand {
    #[inline]
    fn from(address: Address) -> Self {
        Self::Memory(address)
    }
}

impl From<i32> for Operand {
    #[inline]
    fn from(value: i32) -> Self {
        Self::Constant(value.into())
    }
}

impl From<f64> for Operand {
    #[inline]
    fn from(value: f64) -> Self {
        Self::bits(value.to_bits())
    }
}
