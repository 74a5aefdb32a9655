//! What the builder makes, and how it prints.

use insta::assert_snapshot;
use minijs_machine::Type::{I32, I64};
use minijs_machine::{
    Argument, Binary, BlockId, Call, Callee, Condition, Convention, Dividend, Op, Operand, Register, Target,
};

use crate::{exit_reading, pruned};

#[test]
fn a_loop_passes_its_values_as_block_parameters() {
    let text = pruned(|ir, [limit, _]| {
        let zero = ir.constant(I32, 0);
        ir.go_to(BlockId(1), vec![zero]);
        let counter = ir.block_parameter(I32);
        ir.push(Op::Branch {
            condition: Condition::less(I32, counter, limit),
            if_true: BlockId(2),
            if_false: BlockId(3),
        });
        ir.end_block([BlockId(2), BlockId(3)]);
        let next = ir.register(I32);
        let otherwise = Target::Exit(exit_reading(ir, &[counter]));
        ir.push(Op::Checked { op: Binary::Add, result: next, left: counter, right: 1.into(), otherwise });
        ir.go_to(BlockId(1), vec![next]);
        counter
    });
    assert_snapshot!(text, @r"
    B0
      v2 = move.i32 0
      goto B1(v2)
    B1(v3: i32)
      if less.i32 v3, v0 goto B2 else B3
    B2
      v4 = checked_add.i32 v3, 1 else exit0  ; exit0 reads (v3)
      goto B1(v4)
    B3
      return v3
    ");
}

#[test]
fn a_slow_path_is_part_of_its_instruction() {
    let text = pruned(|ir, [pointer, _]| {
        let result = ir.register(I64);
        let call = Call::new(Convention::Preserving, Callee::Direct(0x1000), [Argument::word(pointer)]);
        ir.fast_and_slow(
            |ir, slow| {
                ir.load(I64, Register::SCRATCH, pointer.at(-8));
                ir.jump_if(Condition::equal(I64, Register::SCRATCH, 0), slow);
                ir.mov(I64, result, Register::SCRATCH);
            },
            |ir| ir.call(call.giving(I64, result)),
        );
        result
    });
    assert_snapshot!(text, @r"
    B0
      + scratch = load.i64 [v0 - 8]
      | if equal.i64 scratch, 0 goto L1
      | v2 = move.i64 scratch
      | L0:
      : L1:
      : v2 = call.preserving 0x1000(v0)
      : goto L0
      return v2
    ");
}

#[test]
fn a_constant_is_shared_until_a_call_destroys_its_register() {
    let text = pruned(|ir, [value, _]| {
        let store = |ir: &mut minijs_machine::Builder| {
            let base = ir.in_register(I64, Operand::bits(1 << 40));
            ir.store(I64, base.at(0), value);
        };
        store(ir);
        store(ir);
        ir.call(Call::new(Convention::System, Callee::Direct(0x1000), []));
        store(ir);
        value
    });
    assert_snapshot!(text, @r"
    B0
      v2 = move.i64 0x10000000000
      store.i64 [v2], v0
      store.i64 [v2], v0
      call.system 0x1000()
      v3 = move.i64 0x10000000000
      store.i64 [v3], v0
      return v0
    ");
}

#[test]
fn a_constant_moves_to_the_right_of_a_comparison_and_two_decide_it() {
    let value = Register::SCRATCH;
    assert_eq!(Condition::less(I32, 5, value).to_string(), "not less_equal.i32 scratch, 5");
    assert_eq!(Condition::below_equal(I32, 5, value).to_string(), "not below.i32 scratch, 5");
    assert_eq!(Condition::less(I32, -1, 5).answer(), Some(true));
    assert_eq!(Condition::below(I32, -1, 5).answer(), Some(false));
    assert_eq!(Condition::equal(I32, Operand::bits(1 << 32), 0).answer(), Some(true));
    assert_eq!(Condition::equal(I64, Operand::bits(1 << 32), 0).answer(), Some(false));
}

#[test]
fn a_division_by_a_constant_is_a_multiplication() {
    let text = pruned(|ir, [dividend, _]| {
        let result = ir.early_register(I32);
        ir.sequence(|ir| ir.quotient_by_constant(result, dividend, Dividend::Natural, 10));
        result
    });
    assert_snapshot!(text, @r"
    B0
      + v2 = mul.i64 v0, 0xcccccccd
      | v2 = shift_right.i64 v2, 35
      return v2
    ");
}
