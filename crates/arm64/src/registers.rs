//! What each register is for, and the convention for calls.
//!
//! Apple's and Microsoft's systems reserve `x18`, and Apple's need `x29` to stay a frame pointer ("Writing ARM64 code for
//! Apple platforms"), so neither is ever touched. Their conventions differ from the standard one only for arguments on
//! the stack or narrower than 32 bits, which no call here has.

use minijs_machine::{Convention, Location, Op, RegisterFile, RegisterSet, Type};

/// The IR's scratch register.
pub const SCRATCH: u8 = 16;
/// Holds nothing from one operation to the next. Addresses are worked out in it.
pub const TEMPORARY: u8 = 17;
pub const CONTEXT: u8 = 26;
pub const PINNED: [u8; 2] = [27, 28];
/// The link register, which every function saves on entry, and which is then a second temporary.
pub const SPARE: u8 = 30;
/// Depending on the instruction, this number means zero instead.
pub const STACK: u8 = 31;
/// The pointer through which a function is called.
pub const CALLEE: u8 = 8;

pub const FLOAT_SCRATCH: u8 = 31;
/// They are neighbours, as a lookup in a table of two registers needs.
pub const FLOAT_TEMPORARY: u8 = 29;
pub const FLOAT_SPARE: u8 = 30;

const CALLER_SAVED: u32 = 0xFFFF;
/// `x19` to `x25`.
const CALLEE_SAVED: u32 = 0x7F << 19;
const FLOATS: u32 = (1 << FLOAT_TEMPORARY) - 1;

pub const FILE: RegisterFile = RegisterFile {
    preferred: RegisterSet { general: CALLER_SAVED, float: FLOATS },
    others: RegisterSet { general: CALLEE_SAVED, float: 0 },
    scratch: SCRATCH,
    float_scratch: FLOAT_SCRATCH,
};

/// C keeps only the lower halves of `v8` to `v15`, so they count as destroyed.
pub fn destroyed_by(convention: Convention) -> RegisterSet {
    match convention {
        Convention::System => RegisterSet { general: CALLER_SAVED, float: FLOATS },
        Convention::Managed => RegisterSet { general: CALLER_SAVED | CALLEE_SAVED, float: FLOATS },
        Convention::Preserving => RegisterSet::default(),
    }
}

/// The register of the argument with this number among the integers, or among the floats. A result is in the first.
pub fn argument(ty: Type, index: u8) -> Location {
    match index {
        _ if ty.is_float() => Location::Float(index),
        Op::CALLEE => Location::General(CALLEE),
        // Only a managed call has a ninth.
        CALLEE => Location::General(10),
        _ => Location::General(index),
    }
}
