//! What an instruction's operands and results have been, beyond int32.

use crate::{BigInt, Kind, Value};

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
    /// The iterator gave an array's values or entries, or a string's characters, or went over a `Map` or a `Set`, or was of
    /// any other kind.
    pub const STEPPED_ARRAY: Self = Self::from_bits_retain(8);
    pub const STEPPED_STRING: Self = Self::from_bits_retain(16);
    pub const STEPPED_MAP: Self = Self::from_bits_retain(32);
    pub const STEPPED_SET: Self = Self::from_bits_retain(64);
    pub const STEPPED_OTHER: Self = Self::from_bits_retain(128);
    /// These come with `BIGINT`: an operand or a result did not fit in 64 bits with a sign, or without one.
    pub const NOT_INT64: Self = Self::OVERFLOW;
    pub const NOT_UINT64: Self = Self::UNINTERNED;

    /// The kind of one operand.
    #[inline]
    pub fn of(value: Value) -> Self {
        match (value.as_string(), value.kind()) {
            (Some(string), _) if string.is_interned() => Self::STRING,
            (Some(_), _) => Self::STRING | Self::UNINTERNED,
            _ if let Some(bigint) = value.as_bigint() => Self::of_bigint(&bigint),
            (_, Some(Kind::Symbol)) => Self::SYMBOL,
            (_, Some(_)) => Self::OBJECT,
            _ if value.is_number() => Self::NUMBER,
            _ => Self::ODDBALL,
        }
    }

    pub fn of_bigint(bigint: &BigInt) -> Self {
        let value = bigint.to_i128().unwrap_or(i128::MAX);
        let mut hint = Self::BIGINT;
        hint.set(Self::NOT_INT64, i64::try_from(value).is_err());
        hint.set(Self::NOT_UINT64, u64::try_from(value).is_err());
        hint
    }
}
