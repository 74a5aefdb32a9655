//! Functions of the IR, built by hand and compared as text.

mod building;
mod pruning;
mod verifying;

use minijs_machine::Type::I64;
use minijs_machine::{Builder, ExitId, Function, Op, Register, prune, verify};

/// A function of two integers. `build` adds its body up to the last return, and gives what that returns.
fn function(build: impl FnOnce(&mut Builder, [Register; 2]) -> Register) -> Function {
    let mut ir = Builder::default();
    let parameters = [ir.register(I64), ir.register(I64)];
    ir.sequence(|ir| {
        ir.push(Op::Parameter { result: parameters[0], index: 1 });
        ir.push(Op::Parameter { result: parameters[1], index: 2 });
    });
    let result = build(&mut ir, parameters);
    ir.push(Op::Return(result.into()));
    ir.end_block([]);
    ir.finish()
}

/// The text of a sound function after pruning, without the lines that read `v0` and `v1`.
fn pruned(build: impl FnOnce(&mut Builder, [Register; 2]) -> Register) -> String {
    let mut function = function(build);
    verify(&function).unwrap();
    prune(&mut function);
    verify(&function).unwrap();
    function.to_string().lines().filter(|line| !line.contains("= parameter")).collect::<Vec<_>>().join("\n")
}

fn exit_reading(ir: &mut Builder, registers: &[Register]) -> ExitId {
    let state = ir.state(registers.iter().copied());
    ir.exit(state)
}
