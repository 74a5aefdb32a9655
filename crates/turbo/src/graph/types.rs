//! What is known of a value wherever it is used: a set of types, and a range for the integers among them.

use std::fmt;

use bitflags::bitflags;

bitflags! {
    /// A union of types. A Tagged value whose only numbers are `INT32` is boxed as an int32.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Types: u32 {
        const INT32 = 1;
        /// An integer beyond int32, of at most 53 bits.
        const WIDE_INTEGER = 1 << 1;
        const MINUS_ZERO = 1 << 2;
        /// NaN, an infinity, or an integer of more than 53 bits.
        const EXTREME = 1 << 3;
        const FRACTION = 1 << 4;
        const UNDEFINED = 1 << 5;
        const NULL = 1 << 6;
        const BOOLEAN = 1 << 7;
        const HOLE = 1 << 8;
        const INTERNED_STRING = 1 << 9;
        /// A string that is not known to be interned.
        const OTHER_STRING = 1 << 10;
        const SYMBOL = 1 << 11;
        const BIGINT = 1 << 12;
        const ARRAY = 1 << 13;
        const CLOSURE = 1 << 14;
        const OTHER_CALLABLE = 1 << 15;
        const OTHER_OBJECT = 1 << 16;
        /// A cell that is no JavaScript value, such as a context.
        const INTERNAL = 1 << 17;
        /// Bits that are no value.
        const RAW = 1 << 18;

        const INTEGER = Self::INT32.bits() | Self::WIDE_INTEGER.bits();
        const NUMBER = Self::INTEGER.bits() | Self::MINUS_ZERO.bits() | Self::EXTREME.bits() | Self::FRACTION.bits();
        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const ODDBALL = Self::NULLISH.bits() | Self::BOOLEAN.bits();
        const STRING = Self::INTERNED_STRING.bits() | Self::OTHER_STRING.bits();
        const CALLABLE = Self::CLOSURE.bits() | Self::OTHER_CALLABLE.bits();
        const OBJECT = Self::ARRAY.bits() | Self::CALLABLE.bits() | Self::OTHER_OBJECT.bits();
        const CELL = Self::STRING.bits() | Self::SYMBOL.bits() | Self::BIGINT.bits() | Self::OBJECT.bits()
            | Self::INTERNAL.bits();
        const UNIQUE = Self::OBJECT.bits() | Self::SYMBOL.bits() | Self::ODDBALL.bits();
        /// What a script can hold.
        const VALUE = Self::NUMBER.bits() | Self::STRING.bits() | Self::BIGINT.bits() | Self::UNIQUE.bits();
        /// What a shortcut gives.
        const ANSWER = Self::VALUE.bits() | Self::HOLE.bits();
        /// What an interpreter register can hold.
        const ANY = Self::VALUE.bits() | Self::HOLE.bits() | Self::INTERNAL.bits();
    }
}

const MAX_SAFE: i64 = (1 << 53) - 1;

/// The integers from `min` to `max`; none when `min > max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const EMPTY: Self = Self::new(MAX_SAFE, -MAX_SAFE);
    pub const INT32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const NATURAL: Self = Self::new(0, i32::MAX as i64);
    pub const UINT32: Self = Self::new(0, u32::MAX as i64);
    pub const SAFE: Self = Self::new(-MAX_SAFE, MAX_SAFE);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    pub const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    pub fn contains(self, value: i64) -> bool {
        self.min <= value && value <= self.max
    }

    #[inline]
    pub fn within(self, other: Self) -> bool {
        self.is_empty() || (other.min <= self.min && self.max <= other.max)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        let range = Self::new(self.min.max(other.min), self.max.min(other.max));
        if range.is_empty() { Self::EMPTY } else { range }
    }

    /// The range of an operation that is monotonic in each operand.
    pub fn combine(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let corner = |left, right| Self::exactly(operation(left, right));
        corner(self.min, other.min)
            .union(corner(self.min, other.max))
            .union(corner(self.max, other.min))
            .union(corner(self.max, other.max))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub types: Types,
    pub range: Range,
}

impl Type {
    pub const NONE: Self = Self { types: Types::empty(), range: Range::EMPTY };

    /// The integers of a range; those that a double cannot hold exactly are `EXTREME`.
    #[inline]
    pub fn integers(range: Range) -> Self {
        let safe = range.intersect(Range::SAFE);
        let mut types = Types::empty();
        types.set(Types::INT32, !safe.intersect(Range::INT32).is_empty());
        types.set(Types::WIDE_INTEGER, !safe.within(Range::INT32));
        types.set(Types::EXTREME, !range.within(Range::SAFE));
        Self { types, range: safe }
    }

    pub fn number(value: f64) -> Self {
        if value == 0.0 && value.is_sign_negative() {
            Types::MINUS_ZERO.into()
        } else if value.is_nan() || value.abs() > MAX_SAFE as f64 {
            Types::EXTREME.into()
        } else if value.fract() == 0.0 {
            Self::integers(Range::exactly(value as i64))
        } else {
            Types::FRACTION.into()
        }
    }

    #[inline]
    pub fn is(self, types: Types) -> bool {
        types.contains(self.types)
    }

    #[inline]
    pub fn may_be(self, types: Types) -> bool {
        self.types.intersects(types)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { types: self.types | other.types, range: self.range.union(other.range) }
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        let integers = Self::integers(self.range.intersect(other.range));
        Self { types: (self.types & other.types).difference(Types::INTEGER) | integers.types, range: integers.range }
    }
}

impl From<Types> for Type {
    fn from(types: Types) -> Self {
        let range = if types.contains(Types::WIDE_INTEGER) {
            Range::SAFE
        } else if types.contains(Types::INT32) {
            Range::INT32
        } else {
            Range::EMPTY
        };
        Self { types, range }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut rest = self.types;
        let mut parts = Vec::new();
        if ![Range::EMPTY, Range::INT32, Range::SAFE].contains(&self.range) {
            parts.push(format!("{}..{}", self.range.min, self.range.max));
            rest -= Types::INTEGER;
        }
        // The unions are declared after their parts.
        for flag in <Types as bitflags::Flags>::FLAGS.iter().rev() {
            if rest.contains(*flag.value()) {
                parts.push(flag.name().to_lowercase());
                rest -= *flag.value();
            }
        }
        f.write_str(&parts.join("|"))
    }
}
