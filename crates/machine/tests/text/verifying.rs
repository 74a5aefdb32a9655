//! Each function here breaks one rule.

use insta::assert_snapshot;
use minijs_machine::Type::{F64, I64};
use minijs_machine::{Binary, BlockId, Builder, Condition, Op, Operand, Register, Target, verify};

use crate::{exit_reading, function};

/// The fault, without the instruction that it quotes.
fn fault(build: impl FnOnce(&mut Builder, [Register; 2]) -> Register) -> String {
    let message = verify(&function(build)).unwrap_err();
    message.split(", in `").next().unwrap().to_owned()
}

fn branch(ir: &mut Builder, value: Register, if_true: BlockId, if_false: BlockId) {
    ir.push(Op::Branch { condition: Condition::equal(I64, value, 0), if_true, if_false });
    ir.end_block([if_true, if_false]);
}

#[test]
fn a_definition_dominates_its_uses() {
    let fault = fault(|ir, [value, _]| {
        branch(ir, value, BlockId(1), BlockId(2));
        let one = ir.constant(I64, 1);
        ir.go_to(BlockId(3), Vec::new());
        ir.go_to(BlockId(3), Vec::new());
        one
    });
    assert_snapshot!(fault, @"B3: v2 is not defined on every path here");
}

#[test]
fn only_one_instruction_writes_a_register() {
    let fault = fault(|ir, [value, _]| {
        let one = ir.constant(I64, 1);
        ir.mov(I64, one, value);
        one
    });
    assert_snapshot!(fault, @"B0: v2 is defined twice");
}

#[test]
fn no_edge_is_critical() {
    let fault = fault(|ir, [value, _]| {
        branch(ir, value, BlockId(1), BlockId(2));
        ir.go_to(BlockId(2), Vec::new());
        value
    });
    assert_snapshot!(fault, @"B0: its edge to B2 needs a block of its own");
}

#[test]
fn arguments_have_the_types_of_the_parameters() {
    let fault = fault(|ir, [value, _]| {
        ir.go_to(BlockId(1), vec![value]);
        ir.block_parameter(F64);
        value
    });
    assert_snapshot!(fault, @"B0: its arguments do not match the parameters of B1");
}

#[test]
fn an_integer_is_no_float() {
    let fault = fault(|ir, [left, right]| {
        let sum = ir.register(F64);
        ir.binary(Binary::Add, F64, sum, left, right);
        left
    });
    assert_snapshot!(fault, @"B0: v0 is an i64, where an f64 is needed");
}

#[test]
fn only_an_early_result_is_written_before_the_last_input_is_read() {
    let in_two_steps = |ir: &mut Builder, result, [left, right]: [Register; 2]| {
        ir.sequence(|ir| {
            ir.mov(I64, result, left);
            ir.binary(Binary::Add, I64, result, result, right);
        });
        result
    };
    let fault = fault(|ir, inputs| {
        let result = ir.register(I64);
        in_two_steps(ir, result, inputs)
    });
    assert_snapshot!(fault, @"B0: v1 may not hold its value at `v2 = add.i64 v2, v1`");
    let sound = function(|ir, inputs| {
        let result = ir.early_register(I64);
        in_two_steps(ir, result, inputs)
    });
    assert_eq!(verify(&sound), Ok(()));
}

#[test]
fn a_result_is_not_written_before_an_exit() {
    let fault = fault(|ir, [pointer, other]| {
        let result = ir.register(I64);
        let exit = exit_reading(ir, &[other]);
        ir.sequence(|ir| {
            ir.load(I64, result, pointer.at(0));
            ir.jump_if(Condition::equal(I64, result, 0), Target::Exit(exit));
        });
        result
    });
    assert_snapshot!(fault, @"B0: a result may have overwritten the state of exit0");
}

#[test]
fn a_result_is_written_on_the_slow_path_too() {
    let fault = fault(|ir, [value, _]| {
        let result = ir.register(I64);
        let fast = |ir: &mut Builder, slow| {
            ir.jump_if(Condition::equal(I64, value, 0), slow);
            ir.mov(I64, result, value);
        };
        ir.fast_and_slow(fast, |_| {});
        result
    });
    assert_snapshot!(fault, @"B0: v2 is not written on every path");
}

#[test]
fn the_scratch_register_does_not_outlast_a_store_of_a_wide_constant() {
    let fault = fault(|ir, [pointer, _]| {
        ir.sequence(|ir| {
            ir.load(I64, Register::SCRATCH, pointer.at(0));
            ir.store(I64, pointer.at(0), Operand::bits(1 << 40));
            ir.store(I64, pointer.at(8), Register::SCRATCH);
        });
        pointer
    });
    assert_snapshot!(fault, @"B0: scratch may not hold its value at `store.i64 [v0 + 8], scratch`");
}

#[test]
fn the_scratch_register_does_not_outlast_its_instruction() {
    let fault = fault(|ir, [pointer, _]| {
        ir.load(I64, Register::SCRATCH, pointer.at(0));
        Register::SCRATCH
    });
    assert_snapshot!(fault, @"B0: scratch may not hold its value at `return scratch`");
}
