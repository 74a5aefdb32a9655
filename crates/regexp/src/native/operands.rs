//! What the operations of an assembler take.
//!
//! An assembler also keeps, in registers that it does not show: the text, the search's registers and arguments, the top
//! and the end of the backtracking stack, the flag that stops a search, and the address of the constants.

use std::mem::offset_of;

use super::Entry;

pub use dynasmrt::DynamicLabel as Label;

/// The registers that hold numbers. Each is below 2³², and a position counts units.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Register {
    /// The character that is being tested. Many operations change this one and the next.
    Unit,
    Spare,
    Position,
    Length,
    /// Where this attempt started, and the last start that is known to fail if it does.
    Attempt,
    Covered,
    /// Temporaries that outlast a call of Rust.
    Shortest,
    Beyond,
}

/// Numbers are compared without a sign.
#[derive(Clone, Copy)]
pub enum Relation {
    Equal,
    NotEqual,
    Below,
    BelowEqual,
    Above,
    AboveEqual,
}

/// 32 bits of memory.
#[derive(Clone, Copy)]
pub enum Word {
    /// At this offset among the search's registers.
    Register(i32),
    /// The first or second value of the entry on top of the backtracking stack.
    Entry(i32),
}

impl Word {
    /// The first half of a pair of the search's registers. The second follows it.
    pub fn first_of(pair: u32) -> Self {
        Self::Register(8 * pair as i32)
    }

    pub fn second_of(pair: u32) -> Self {
        Self::Register(8 * pair as i32 + 4)
    }

    /// From the search's registers, or from the entry.
    pub fn offset(self) -> i32 {
        match self {
            Self::Register(offset) => offset,
            Self::Entry(value) => offset_of!(Entry, values) as i32 + 4 * value,
        }
    }
}

/// The offsets among the constants of two vectors: the first unit of a range in each lane, and how many more it has.
#[derive(Clone, Copy)]
pub struct VectorRange {
    pub first: i32,
    pub span: Option<i32>,
}
