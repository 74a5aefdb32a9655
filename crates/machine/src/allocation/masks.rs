//! Sets of machine registers as words: the general ones in the low half, and those for floats in the high half.

use regalloc2::{MachineEnv, Operand, OperandConstraint, PReg, RegClass};

pub(super) type Mask = u64;

/// The bit of a register in a mask.
pub(super) fn number(register: PReg) -> usize {
    register.hw_enc() + if register.class() == RegClass::Int { 0 } else { 32 }
}

pub(super) fn register(number: usize) -> PReg {
    PReg::new(number % 32, if number < 32 { RegClass::Int } else { RegClass::Float })
}

pub(super) fn mask(registers: impl IntoIterator<Item = PReg>) -> Mask {
    registers.into_iter().fold(0, |mask, register| mask | 1 << number(register))
}

pub(super) fn contains(mask: Mask, number: usize) -> bool {
    mask >> number & 1 != 0
}

pub(super) fn members(mask: Mask) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The registers that may be given out, by class.
pub(super) fn usable(environment: &MachineEnv) -> [Mask; 2] {
    [0, 1].map(|class| {
        mask(environment.preferred_regs_by_class[class]) | mask(environment.non_preferred_regs_by_class[class])
    })
}

/// The register that an operand has to be in, if it has to be in a particular one.
pub(super) fn fixed_register(operand: &Operand) -> Option<usize> {
    match operand.constraint() {
        OperandConstraint::FixedReg(register) => Some(number(register)),
        _ => None,
    }
}
