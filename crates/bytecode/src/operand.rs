//! What instructions are made of: registers, indices into a function's tables, and small enumerations.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Runtime;

/// A register of an interpreted frame.
///
/// The four fixed registers come first, then the parameters, then the locals (`undefined` at entry), then the
/// temporaries (garbage at entry, and never read before they are written).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Reg(pub u16);

impl Reg {
    /// The closure's context. Never written.
    pub const CONTEXT: Reg = Reg(0);
    /// `new.target`, which is `undefined` in a call. Never written.
    pub const NEW_TARGET: Reg = Reg(1);
    /// The running closure. Never written.
    pub const CALLEE: Reg = Reg(2);
    /// The receiver: the hole in a derived constructor until `super()` has returned.
    pub const THIS: Reg = Reg(3);
    pub const FIRST_PARAMETER: Reg = Reg(4);

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The register `count` places after this one.
    #[inline(always)]
    pub const fn offset(self, count: u16) -> Reg {
        Reg(self.0 + count)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Reg::CONTEXT => f.write_str("context"),
            Reg::NEW_TARGET => f.write_str("new.target"),
            Reg::CALLEE => f.write_str("callee"),
            Reg::THIS => f.write_str("this"),
            Reg(index) => write!(f, "r{index}"),
        }
    }
}

/// The index of an instruction in its function.
pub type Pc = u32;

/// A question about a value that runs no JavaScript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum ValueTest {
    TypeofUndefined,
    /// `null`, or an object that cannot be called.
    TypeofObject,
    TypeofBoolean,
    TypeofNumber,
    TypeofString,
    TypeofSymbol,
    TypeofBigInt,
    TypeofFunction,
    /// Any object, callable or not.
    IsObject,
    /// An array whose iteration cannot be told from reading `length` and each index in turn. May say no to any value.
    PristineArray,
    /// A native `next` method that [`StepNative`](crate::Instruction::StepNative) can run.
    NativeStep,
}

/// What a value that must be an object is, for the TypeError when it is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum ObjectCheck {
    Iterator,
    IteratorResult,
    ConstructorResult,
}

impl ObjectCheck {
    /// The TypeError's message, given the offending value as text.
    pub fn message(self, value: &str) -> String {
        match self {
            ObjectCheck::Iterator => "Result of the Symbol.iterator method is not an object".into(),
            ObjectCheck::IteratorResult => format!("Iterator result {value} is not an object"),
            ObjectCheck::ConstructorResult => "Derived constructors may only return object or undefined".into(),
        }
    }
}

/// How a coroutine was resumed. [`ResumeMode`](crate::Instruction::ResumeMode) gives it as an int32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum ResumeMode {
    Next = 0,
    Throw = 1,
    Return = 2,
}

/// Declares each role that an operand can have, as a type alias and as a variant of [`Operand`].
macro_rules! operand_roles {
    ($($(#[$doc:meta])* $role:ident = $type:ty;)*) => {
        /// The type of an operand in each role.
        pub mod role {
            use super::*;
            $($(#[$doc])* pub type $role = $type;)*
        }

        /// An operand together with its role.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operand {
            $($(#[$doc])* $role($type),)*
        }
    };
}

operand_roles! {
    /// The register that is written.
    Def = Reg;
    /// A register that is read.
    Use = Reg;
    /// The first of a window of consecutive registers that are read; the next operand gives its size.
    Base = Reg;
    /// The size of a window.
    Count = u16;
    /// The size of a call's window, less two for the callee and the receiver or `new.target`.
    Argc = u16;
    /// Where a jump goes.
    Target = Pc;
    /// The outcome of the condition for which a jump is taken.
    When = bool;
    /// Whether a failure throws.
    Strict = bool;
    Int = i32;
    /// How many parents to walk up from a context.
    Depth = u16;
    Slot = u32;
    /// An index into `Bytecode::constants`.
    Const = u32;
    /// An index into `Bytecode::property_sites`.
    PropertySite = u32;
    /// An index into `Bytecode::global_sites`.
    GlobalSite = u32;
    /// An index below `Bytecode::keyed_site_count`.
    KeyedSite = u32;
    /// An index below `Bytecode::call_site_count`.
    CallSite = u32;
    /// An index into `Bytecode::literal_sites`.
    LiteralSite = u32;
    /// An index into `Bytecode::scopes`.
    Scope = u32;
    /// An index into `Bytecode::functions`.
    Function = u32;
    /// An index into `Bytecode::switch_tables`.
    Table = u32;
    /// An index into `Bytecode::loops`.
    LoopIndex = u32;
    /// An index into `Bytecode::suspend_points`.
    Point = u32;
    Question = ValueTest;
    Check = ObjectCheck;
    Helper = Runtime;
}
