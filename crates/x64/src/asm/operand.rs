//! Registers, addresses and condition codes.

/// A general register, by its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gpr(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xmm(pub u8);

pub const RAX: Gpr = Gpr(0);
pub const RCX: Gpr = Gpr(1);
pub const RDX: Gpr = Gpr(2);
pub const RBX: Gpr = Gpr(3);
pub const RSP: Gpr = Gpr(4);
pub const RBP: Gpr = Gpr(5);
pub const RSI: Gpr = Gpr(6);
pub const RDI: Gpr = Gpr(7);
pub const R8: Gpr = Gpr(8);
pub const R9: Gpr = Gpr(9);
pub const R10: Gpr = Gpr(10);
/// Holds nothing from one instruction of the IR to the next.
pub const SCRATCH: Gpr = Gpr(11);
pub const R12: Gpr = Gpr(12);
pub const CONTEXT: Gpr = Gpr(13);
/// These hold the runtime's pinned constants.
pub const PINNED: [Gpr; 2] = [Gpr(14), Gpr(15)];
pub const FLOAT_SCRATCH: Xmm = Xmm(15);

/// `base + (index << shift) + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mem {
    pub base: Option<Gpr>,
    pub index: Option<(Gpr, u8)>,
    pub offset: i32,
}

impl Gpr {
    pub const fn at(self, offset: i32) -> Mem {
        Mem { base: Some(self), index: None, offset }
    }

    pub const fn indexed(self, index: Gpr, shift: u8) -> Mem {
        Mem { base: Some(self), index: Some((index, shift)), offset: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Gpr(Gpr),
    Xmm(Xmm),
    Mem(Mem),
    /// An immediate where the instruction has room for one, and else a word in the constant pool.
    Imm(i64),
    /// The vector with this number in the constant pool.
    Vector(u32),
}

impl Operand {
    pub fn bits(bits: u64) -> Self {
        Self::Imm(bits as i64)
    }

    /// Whether it is this register, or has it in its address.
    pub fn mentions(self, register: Gpr) -> bool {
        self == Self::Gpr(register) || matches!(self, Self::Mem(address) if address.mentions(register))
    }
}

impl Mem {
    pub fn mentions(self, register: Gpr) -> bool {
        self.base == Some(register) || self.index.is_some_and(|(index, _)| index == register)
    }
}

impl From<Gpr> for Operand {
    fn from(register: Gpr) -> Self {
        Self::Gpr(register)
    }
}

impl From<Xmm> for Operand {
    fn from(register: Xmm) -> Self {
        Self::Xmm(register)
    }
}

impl From<Mem> for Operand {
    fn from(address: Mem) -> Self {
        Self::Mem(address)
    }
}

impl From<i32> for Operand {
    fn from(value: i32) -> Self {
        Self::Imm(value.into())
    }
}

impl From<f64> for Operand {
    fn from(value: f64) -> Self {
        Self::bits(value.to_bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Dword,
    Qword,
}

/// A condition code, by its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cond(pub(super) u8);

impl Cond {
    pub const OVERFLOW: Self = Self(0);
    pub const BELOW: Self = Self(2);
    pub const ABOVE_EQUAL: Self = Self(3);
    pub const EQUAL: Self = Self(4);
    pub const NOT_EQUAL: Self = Self(5);
    pub const ZERO: Self = Self::EQUAL;
    pub const NOT_ZERO: Self = Self::NOT_EQUAL;
    pub const BELOW_EQUAL: Self = Self(6);
    pub const ABOVE: Self = Self(7);
    pub const UNORDERED: Self = Self(10);
    pub const LESS: Self = Self(12);
    pub const LESS_EQUAL: Self = Self(14);
}

impl std::ops::Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
