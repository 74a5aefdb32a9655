//! What an instruction's operands and results have been, beyond int32.

use crate::{Kind, Value};

bitflags::bitflags! {
    /// Empty means that the instruction saw only int32s, or never ran: the int32 path records nothing.
    ///
    /// Once any operand is not an int32, every operand is recorded, an int32 as `NUMBER`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Hint: u8 {
        /// Int32 operands gave a result that is not one: too large, a fraction or negative zero.
        const OVERFLOW = 1;
        const NUMBER = 2;
        /// `undefined`, `null` or a boolean.
        const ODDBALL = 4;
        const STRING = 8;
        /// Comes with `STRING`. Without it, the strings could have been compared by address.
        const UNINTERNED = 16;
        const BIGINT = 32;
        const SYMBOL = 64;
        const OBJECT = 128;
    }
}

impl Hint {
    /// A `Test` or `JumpIfTest` records its answers instead of its operand.
    pub const WAS_TRUE: Self = Self::from_bits_retain(1);
    pub const WAS_FALSE: Self = Self::from_bits_retain(2);

    /// A `StepNative` records how its iterators were advanced: see [`Stepped`](crate::Stepped).
    pub const STEPPED_VALUE: Self = Self::from_bits_retain(1);
    pub const STEPPED_PAIR: Self = Self::from_bits_retain(2);
    pub const STEPPED_SLOWLY: Self = Self::from_bits_retain(4);

    /// The kind of one operand.
    #[inline]
    pub fn of(value: Value) -> Self {
        match (value.as_string(), value.kind()) {
            (Some(string), _) if string.is_interned() => Self::STRING,
            (Some(_), _) => Self::STRING | Self::UNINTERNED,
            (_, Some(Kind::BigInt)) => Self::BIGINT,
            (_, Some(Kind::Symbol)) => Self::SYMBOL,
            (_, Some(_)) => Self::OBJECT,
            _ if value.is_number() => Self::NUMBER,
            _ => Self::ODDBALL,
        }
    }
}
