//! Instruction selection. Nearly every instruction has three operands in any registers, so there is little to choose.

use minijs_machine::{
    Argument, Binary, Call, Callee, Convention, Demands, ExitTime, Location, Op, Operand, Register, Type,
};

use crate::registers::{self, CALLEE};

/// Whether an operation that may overflow overwrites its left operand, and undoes that on the way to its exit.
pub fn is_checked_in_place(op: Binary, left: Register, right: &Operand) -> bool {
    op != Binary::Mul && !right.mentions(left) && !right.is_memory()
}

pub fn select(ops: &[Op], demands: &mut Demands) {
    match *ops {
        [Op::Checked { op, result, left, ref right, .. }] if is_checked_in_place(op, left, right) => {
            demands.operand(right);
            demands.exit_time = ExitTime::Undone(left);
            return demands.result_replacing(result, left);
        }
        [Op::Truncate { .. } | Op::ExactInt32 { .. }] => demands.exit_time = ExitTime::Late,
        _ => {}
    }
    for result in ops.iter().filter_map(Op::result) {
        demands.result(result);
    }
    for op in ops {
        select_inputs(op, demands);
    }
}

fn select_inputs(op: &Op, demands: &mut Demands) {
    match op {
        Op::Parameter { result, index } => {
            let ty = demands.function().type_of(*result);
            demands.fixed_result(*result, registers::argument(ty, *index));
        }
        Op::Return(Operand::Register(value)) => {
            let ty = demands.function().type_of(*value);
            demands.fixed_input(*value, registers::argument(ty, 0));
        }
        Op::Call(call) if call.convention != Convention::Preserving => {
            select_arguments(call, demands);
            demands.clobber(registers::destroyed_by(call.convention));
            if let Some((ty, result)) = call.result {
                demands.fixed_result(result, registers::argument(ty, 0));
            }
        }
        Op::TailCall(call) => select_arguments(call, demands),
        Op::Load { address, .. } | Op::LoadWidened { address, .. } => demands.address(address),
        // The arguments of a call are often long-lived, and would be given a register only to be stored.
        Op::Store { ty: Type::I64, address, value } if address.base == Some(Register::FRAME) => {
            demands.operand_anywhere(value)
        }
        Op::Store { address, value, .. } => {
            demands.address(address);
            demands.operand(value);
        }
        _ => op.for_each_input(|input| demands.input(input)),
    }
}

fn select_arguments(call: &Call, demands: &mut Demands) {
    for (argument, index) in Argument::numbered(&call.arguments) {
        if let Argument::Value(ty, Operand::Register(register)) = *argument {
            demands.fixed_input(register, registers::argument(ty, index));
        }
    }
    if let Callee::Indirect(pointer, _) = call.callee {
        demands.fixed_input(pointer, Location::General(CALLEE));
    }
}
