//! Operations on vectors. They are those of WebAssembly, at either width.

use super::{Register, Rounding, Type};

/// How an integer, or each lane of a vector of them, is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// The lanes of an operand that a widening operation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    Low,
    High,
}

/// What is done to each lane. A comparison gives all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vector {
    /// Puts a scalar in every lane.
    Splat,
    /// One lane of a `V128`, as a scalar. `I8` and `I16` are extended with zeros.
    Extract(u8),
    /// A `V128` with one lane replaced by the second operand.
    Replace(u8),
    /// Picks each byte from the 32 of two `V128`s.
    Shuffle([u8; 16]),
    /// Picks bytes of the first `V128` by those of the second. An index above 15 gives 0.
    Swizzle,
    Not,
    And,
    /// The bits of the first operand that the second lacks.
    AndNot,
    Or,
    Xor,
    /// Takes each bit from the first operand where the third has a 1, and else from the second.
    SelectBits,
    Add,
    Sub,
    /// Of any lanes but `I8`.
    Mul,
    Div,
    Negate,
    Abs,
    Sqrt,
    Round(Rounding),
    /// Of floats, as [`Binary::Min`](super::Binary::Min), and the sign is ignored. Not of `I64`.
    Min(Sign),
    Max(Sign),
    /// Of floats: the second operand if it is less than the first, and else the first.
    PseudoMin,
    PseudoMax,
    /// Of `I8` and `I16`, as are the next two.
    AddSaturating(Sign),
    SubSaturating(Sign),
    /// Without a sign, rounding up.
    Average,
    /// Multiplies `I16`s as fractions of 15 bits, rounding and saturating.
    MulFractions,
    /// Of `I8`.
    CountOnes,
    Equal,
    /// Floats and `I64` have a sign.
    Less(Sign),
    LessEqual(Sign),
    /// By this count, or without one by a scalar operand. The count is less than the lane's width.
    ShiftLeft(Option<u8>),
    ShiftRight(Sign, Option<u8>),
    /// The scalar 1 if any bit is set, and else 0.
    AnyTrue,
    /// The scalar 1 if no lane of a `V128` is zero, and else 0.
    AllTrue,
    /// A scalar with the top bit of each lane of a `V128`.
    TopBits,
    /// Makes half of the lanes twice as wide: integers, or `F32`.
    Extend(Half, Sign),
    /// Makes the lanes of two operands half as wide. Integers are read with a sign, and saturate to this range.
    /// For `F64`, a missing second operand stands for zeros.
    Narrow(Sign),
    /// The `I64` products of half of the `I32` lanes of two `V128`s.
    MulWide(Half, Sign),
    /// Adds neighbouring `I8` or `I16` lanes into lanes twice as wide.
    AddPairs(Sign),
    /// Multiplies `I16`s with a sign, and adds neighbouring products into `I32`s.
    Dot,
    /// `I32` to `F32`.
    IntToSingle(Sign),
    /// Half of the `I32` lanes to `F64`.
    IntToDouble(Half, Sign),
    /// The floats of a `V128` to `I32`, rounding toward zero and saturating. NaN gives 0, as do the lanes left over.
    FloatToInt(Sign),
    /// The `F64` lanes of two operands to `I32`, rounding toward zero. What does not fit gives the least or the greatest
    /// integer, and a NaN the least or 0.
    Truncate,
}

impl Vector {
    pub fn gives_scalar(self) -> bool {
        matches!(self, Self::Extract(_) | Self::AnyTrue | Self::AllTrue | Self::TopBits)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct VectorOp {
    pub op: Vector,
    /// `V128` or `V256`.
    pub ty: Type,
    /// The type of the operands' lanes.
    pub lane: Type,
    pub result: Register,
    pub inputs: [Option<Register>; 3],
}

/// How a load makes the lanes that it reads wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Widening {
    pub from: Type,
    /// A wider integer, or `F64` from `F32`.
    pub to: Type,
    pub sign: Sign,
}
