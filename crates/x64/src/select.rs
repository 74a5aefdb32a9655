//! Instruction selection: which machine instruction will do for an operation, and so where its operands have to be.
//!
//! `emit` copes with any registers, so most demands here only save it a move or let it read a spill slot directly.

use minijs_machine::{
    Argument, Binary, Call, Callee, Condition, Convention, Demands, ExitTime, Op, Operand, Register, Relation, Type,
    Unary,
};

use crate::X64;
use crate::asm::{Assembler, RAX, RCX, RDX};
use crate::registers::{self, location};

/// How an operation that may overflow is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckedForm {
    /// It overwrites its left operand, and undoes that on the way to its exit, so that no copy is kept for the state.
    InPlace,
    /// A multiplication by a constant, which has three operands.
    Direct,
    /// It works in the scratch register, and writes its result only once that is known to fit.
    InScratch,
}

impl CheckedForm {
    pub fn of(op: Binary, left: Register, right: &Operand, is_alone: bool) -> Self {
        match (op, right) {
            _ if !is_alone => Self::InScratch,
            (Binary::Mul, Operand::Constant(_)) => Self::Direct,
            (Binary::Mul, _) => Self::InScratch,
            _ if right.mentions(left) => Self::InScratch,
            _ => Self::InPlace,
        }
    }
}

/// In a sequence, all that is not an argument of a call is in a register.
pub fn select_sequence(ops: &[Op], demands: &mut Demands) {
    for result in ops.iter().filter_map(Op::result) {
        demands.result(result);
    }
    for op in ops {
        select_plainly(op, demands);
    }
}

fn select_plainly(op: &Op, demands: &mut Demands) {
    match op {
        Op::Parameter { result, index } => {
            let ty = demands.function().type_of(*result);
            demands.fixed_result(*result, registers::argument(ty, *index));
        }
        Op::Call(call) => select_call(call, demands),
        Op::TailCall(call) => select_arguments(call, demands),
        Op::Return(Operand::Register(value)) => {
            let ty = demands.function().type_of(*value);
            demands.fixed_input(*value, registers::result(ty));
        }
        _ => op.for_each_input(|input| demands.input(input)),
    }
}

fn select_arguments(call: &Call, demands: &mut Demands) {
    let is_preserving = call.convention == Convention::Preserving;
    for (argument, ty, index) in registers::numbered(call) {
        match argument {
            Argument::Value(_, operand) if is_preserving => demands.operand_anywhere(operand),
            Argument::Value(_, Operand::Register(register)) => {
                demands.fixed_input(*register, registers::argument(ty, index))
            }
            _ => {}
        }
    }
    if let Callee::Indirect(pointer, _) = call.callee {
        demands.fixed_input(pointer, location(RAX));
    }
}

fn select_call(call: &Call, demands: &mut Demands) {
    select_arguments(call, demands);
    if call.convention == Convention::Preserving {
        return;
    }
    demands.clobber(registers::destroyed_by(call.convention));
    if let Some((ty, result)) = call.result {
        demands.fixed_result(result, registers::result(ty));
    }
}

impl X64 {
    /// For an instruction that is one operation.
    pub(crate) fn select_alone(&self, op: &Op, demands: &mut Demands) {
        match *op {
            Op::Load { ref address, .. } | Op::LoadWidened { ref address, .. } => demands.address(address),
            Op::Store { ty, ref address, ref value } if !ty.is_vector() => {
                demands.address(address);
                // The arguments of a call are often long-lived, and would be reloaded only to be stored.
                if address.base == Some(Register::FRAME) {
                    demands.operand_anywhere(value);
                } else {
                    demands.readable_operand(value);
                }
            }
            Op::Unary { op, ty, result, ref source } => match (op, *source) {
                (Unary::Negate, Operand::Register(source)) if !ty.is_float() => {
                    return demands.result_replacing(result, source);
                }
                (
                    Unary::Negate | Unary::Abs | Unary::Sqrt | Unary::Round(_) | Unary::Narrow | Unary::Reinterpret,
                    _,
                ) => {
                    demands.operand(source);
                }
                _ => demands.readable_operand(source),
            },
            Op::Binary { op, ty, result, left, ref right } if !ty.is_float() => {
                return self.select_integer(op, result, left, right, demands);
            }
            Op::Binary { op, left, ref right, .. } => {
                demands.input(left);
                match op {
                    Binary::Add | Binary::Sub | Binary::Mul | Binary::Div => demands.readable_operand(right),
                    _ => demands.operand(right),
                }
                if op == Binary::Rem {
                    demands.clobber(registers::DIVISION);
                }
            }
            Op::Divide { division, result, left, right, .. } => {
                demands.lasting_input(left);
                demands.lasting_input(right);
                demands.clobber(registers::DIVISION);
                return demands.fixed_result(result, location(if division.gives_remainder { RDX } else { RAX }));
            }
            Op::Checked { op, result, left, ref right, .. } => {
                demands.readable_operand(right);
                match CheckedForm::of(op, left, right, true) {
                    CheckedForm::InPlace => {
                        demands.exit_time = ExitTime::Undone(left);
                        return demands.result_replacing(result, left);
                    }
                    CheckedForm::Direct => demands.exit_time = ExitTime::Late,
                    CheckedForm::InScratch => {}
                }
                demands.readable_operand(&left.into());
            }
            Op::Truncate { source, .. } | Op::ExactInt32 { source, .. } => {
                demands.input(source);
                demands.exit_time = ExitTime::Late;
            }
            Op::Set { ref condition, .. } | Op::JumpIf { ref condition, .. } | Op::Branch { ref condition, .. } => {
                self.select_condition(condition, demands);
            }
            Op::Select { result, ref condition, ref if_true, if_false, .. } => {
                self.select_condition(condition, demands);
                demands.operand_anywhere(if_true);
                return demands.result_replacing(result, if_false);
            }
            Op::Switch(ref switch) => {
                demands.input(switch.value);
                if !crate::emit::needs_jump_table(switch) {
                    return;
                }
            }
            Op::Vector(ref vector) if !crate::emit::is_one_instruction(vector) => {
                op.for_each_input(|input| demands.lasting_input(input));
                demands.clobber(registers::VECTOR_SEQUENCE);
            }
            _ => select_plainly(op, demands),
        }
        if let Some(result) = op.result() {
            demands.result(result);
        }
    }

    fn select_integer(&self, op: Binary, result: Register, left: Register, right: &Operand, demands: &mut Demands) {
        match (op, *right) {
            // These are `lea`, or another instruction with three operands.
            (Binary::Add, Operand::Register(_)) | (Binary::Add | Binary::Sub | Binary::Mul, Operand::Constant(_)) => {
                demands.input(left);
                demands.operand(right);
                demands.result(result);
            }
            (Binary::RotateLeft, Operand::Constant(_)) if self.features.bmi => {
                demands.input(left);
                demands.result(result);
            }
            (_, Operand::Register(count)) if op.is_shift() => {
                if Assembler::counts_in_rcx(self.features, crate::emit::shift(op)) {
                    demands.fixed_input(count, location(RCX));
                } else {
                    demands.input(count);
                }
                demands.readable_operand(&left.into());
                demands.result(result);
            }
            _ => {
                demands.readable_operand(right);
                demands.result_replacing(result, left);
            }
        }
    }

    /// One operand of a comparison may be in memory.
    fn select_condition(&self, condition: &Condition, demands: &mut Demands) {
        let Condition { relation, ty, left, right, .. } = condition;
        let prefers_left = match *right {
            // An order of floats is tested from the greater side.
            _ if ty.is_float() => matches!(relation, Relation::Less | Relation::LessEqual),
            Operand::Constant(bits) => {
                *ty != Type::I64
                    || i32::try_from(bits).is_ok()
                    || self.pinned.is_some_and(|pinned| pinned.contains(&bits))
            }
            _ => left.is_memory(),
        };
        let (in_register, anywhere) = if prefers_left { (right, left) } else { (left, right) };
        demands.operand(in_register);
        demands.readable_operand(anywhere);
    }
}
