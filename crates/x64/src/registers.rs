//! The registers that the allocator may use, and the System V convention, which compiled code follows on every
//! system.

use minijs_machine::{Argument, Call, Convention, Location, Op, RegisterFile, RegisterSet, Type};

use crate::asm::{FLOAT_SCRATCH, Gpr, R8, R9, R10, R12, RAX, RBP, RBX, RCX, RDI, RDX, RSI, SCRATCH, Xmm};

/// Only a managed call has more than the first six.
const ARGUMENTS: [Gpr; 9] = [RDI, RSI, RDX, RCX, R8, R9, R10, RBX, RBP];

/// All but the scratch register.
const FLOATS: u32 = (1 << FLOAT_SCRATCH.0) - 1;

const fn bits(registers: &[Gpr]) -> u32 {
    match registers {
        [] => 0,
        [first, rest @ ..] => 1 << first.0 | bits(rest),
    }
}

/// The registers that need no prefix are preferred.
pub const FILE: RegisterFile = RegisterFile {
    preferred: RegisterSet { general: bits(&[RAX, RCX, RDX, RBX, RBP, RSI, RDI]), float: 0xFF },
    others: RegisterSet { general: bits(&[R8, R9, R10, R12]), float: FLOATS & !0xFF },
    scratch: SCRATCH.0,
    float_scratch: FLOAT_SCRATCH.0,
};

/// What a division or a wide multiplication destroys.
pub const DIVISION: RegisterSet = RegisterSet { general: bits(&[RAX, RDX]), float: 0 };

/// What an operation on vectors that takes several instructions destroys.
pub const VECTOR_TEMPORARIES: [Xmm; 2] = [Xmm(13), Xmm(14)];
pub const VECTOR_SEQUENCE: RegisterSet =
    RegisterSet { general: 0, float: 1 << VECTOR_TEMPORARIES[0].0 | 1 << VECTOR_TEMPORARIES[1].0 };

pub fn destroyed_by(convention: Convention) -> RegisterSet {
    const CALLER_SAVED: u32 = bits(&[RAX, RCX, RDX, RSI, RDI, R8, R9, R10]);
    match convention {
        Convention::System => RegisterSet { general: CALLER_SAVED, float: FLOATS },
        Convention::Managed => RegisterSet { general: CALLER_SAVED | bits(&[RBX, RBP, R12]), float: FLOATS },
        Convention::Preserving => RegisterSet::default(),
    }
}

pub const fn location(register: Gpr) -> Location {
    Location::General(register.0)
}

/// The register of the argument with this number among the integers, or among the floats.
pub fn argument(ty: Type, index: u8) -> Location {
    match index {
        _ if ty.is_float() => Location::Float(index),
        Op::CALLEE => location(RAX),
        _ => location(ARGUMENTS[usize::from(index)]),
    }
}

pub fn result(ty: Type) -> Location {
    if ty.is_float() { Location::Float(0) } else { location(RAX) }
}

/// Each argument of a call, with its type and its number among the integers or among the floats. For the sake of
/// [`stubs::to_system`](crate::stubs), a call of a Windows function numbers both kinds together.
pub fn numbered(call: &Call) -> impl Iterator<Item = (&Argument, Type, u8)> {
    let is_by_position = cfg!(windows) && call.convention != Convention::Managed;
    let arguments = (0..).zip(Argument::numbered(&call.arguments));
    arguments.map(move |(position, (argument, index))| {
        (argument, argument.ty(), if is_by_position { position } else { index })
    })
}
