//! How a back end says where the registers of one instruction have to be.
//!
//! Demands for a fixed register of the IR, and for reading what the instruction itself writes, are ignored. Several
//! demands for one register are merged into the strictest.

use regalloc2::{OperandConstraint, OperandKind, OperandPos, PRegSet, RegClass, VReg};

use super::{Location, RegisterSet};
use crate::ir::{Address, Function, Operand, Register};

/// When an exit reads its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitTime {
    /// Before the instruction has written its result, which may so take the register of a value that dies here.
    Early,
    /// After the instruction has written its result and its clobbers.
    Late,
    /// Late, but with the instruction undone, so that this input is back in the result's register.
    Undone(Register),
}

pub struct Demands<'a> {
    pub(super) function: &'a Function,
    /// The epoch of the instruction.
    pub(super) epoch: u32,
    pub(super) operands: Vec<regalloc2::Operand>,
    pub(super) clobbers: PRegSet,
    /// It is `Early` unless the back end says otherwise, or the exit is lazy.
    pub exit_time: ExitTime,
}

pub(super) fn vreg(function: &Function, register: Register) -> VReg {
    VReg::new(register.index(), if function.type_of(register).is_float() { RegClass::Float } else { RegClass::Int })
}

impl Demands<'_> {
    pub fn function(&self) -> &Function {
        self.function
    }

    /// Gives the index of the operand, if there is one.
    fn read(&mut self, register: Register, constraint: OperandConstraint, position: OperandPos) -> Option<usize> {
        if !register.is_virtual() {
            return None;
        }
        let vreg = vreg(self.function, register);
        for (index, earlier) in self.operands.iter_mut().enumerate().filter(|(_, earlier)| earlier.vreg() == vreg) {
            if earlier.kind() == OperandKind::Def {
                return None;
            }
            let strictest = match (earlier.constraint(), constraint) {
                (OperandConstraint::FixedReg(first), OperandConstraint::FixedReg(second)) if first != second => {
                    continue;
                }
                (OperandConstraint::Any, _) | (_, OperandConstraint::FixedReg(_)) => constraint,
                (earlier, _) => earlier,
            };
            let latest = if position == OperandPos::Late { position } else { earlier.pos() };
            *earlier = regalloc2::Operand::new(vreg, strictest, OperandKind::Use, latest);
            return Some(index);
        }
        self.operands.push(regalloc2::Operand::new(vreg, constraint, OperandKind::Use, position));
        Some(self.operands.len() - 1)
    }

    fn write(&mut self, register: Register, constraint: OperandConstraint) {
        if !register.is_virtual() {
            return;
        }
        let vreg = vreg(self.function, register);
        let is_early = self.function.registers[register.index()].is_early;
        let position =
            if is_early && constraint == OperandConstraint::Reg { OperandPos::Early } else { OperandPos::Late };
        let operand = regalloc2::Operand::new(vreg, constraint, OperandKind::Def, position);
        match self.operands.iter_mut().find(|earlier| earlier.vreg() == vreg) {
            Some(earlier) if constraint != OperandConstraint::Reg => *earlier = operand,
            Some(_) => {}
            None => self.operands.push(operand),
        }
    }

    /// An input in a machine register.
    pub fn input(&mut self, register: Register) {
        self.read(register, OperandConstraint::Reg, OperandPos::Early);
    }

    /// An input in a machine register that neither the result nor a clobber takes.
    pub fn lasting_input(&mut self, register: Register) {
        self.read(register, OperandConstraint::Reg, OperandPos::Late);
    }

    pub fn fixed_input(&mut self, register: Register, location: Location) {
        self.read(register, OperandConstraint::FixedReg(location.preg()), OperandPos::Early);
    }

    pub fn address(&mut self, address: &Address) {
        for register in [address.base, address.index].into_iter().flatten() {
            self.input(register);
        }
        if let Some(owner) = address.owner {
            self.read(owner, OperandConstraint::Any, OperandPos::Early);
        }
    }

    /// If the operand is a register, it has to be in a machine register.
    pub fn operand(&mut self, operand: &Operand) {
        match operand {
            Operand::Register(register) => self.input(*register),
            Operand::Constant(_) => {}
            Operand::Memory(address) => self.address(address),
        }
    }

    /// If the operand is a register, it may also be in a spill slot.
    pub fn operand_anywhere(&mut self, operand: &Operand) {
        match operand {
            Operand::Register(register) => _ = self.read(*register, OperandConstraint::Any, OperandPos::Early),
            _ => self.operand(operand),
        }
    }

    /// As [`Self::operand_anywhere`], unless it was only just computed, and is better not sent through memory.
    pub fn readable_operand(&mut self, operand: &Operand) {
        match operand {
            Operand::Register(register) if self.function.registers[register.index()].epoch == self.epoch => {
                self.input(*register);
            }
            _ => self.operand_anywhere(operand),
        }
    }

    /// A result in a machine register. In a sequence, results are demanded before inputs.
    pub fn result(&mut self, register: Register) {
        self.write(register, OperandConstraint::Reg);
    }

    pub fn fixed_result(&mut self, register: Register, location: Location) {
        self.write(register, OperandConstraint::FixedReg(location.preg()));
        self.clobbers.remove(location.preg());
    }

    /// A result in the machine register that holds `input` at the start. No other input is in that.
    pub fn result_replacing(&mut self, register: Register, input: Register) {
        match self.read(input, OperandConstraint::Reg, OperandPos::Early) {
            Some(index) if !self.function.registers[register.index()].is_early => {
                self.write(register, OperandConstraint::Reuse(index));
            }
            _ => self.result(register),
        }
    }

    /// The registers that the instruction destroys. They are demanded before a fixed result.
    pub fn clobber(&mut self, registers: RegisterSet) {
        self.clobbers.union_from(registers.pregs());
    }
}
