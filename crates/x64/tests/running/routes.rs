//! Jumps that go past a branch on what they pass.

use minijs_machine::Type::I64;
use minijs_machine::*;

use crate::Harness;

/// What the first way passes to the merge. It is long enough to be found in the code.
const MARK: i64 = 0x1234_5678;

/// `flag = first < second ? MARK : 0; return flag == MARK ? answer(flag) : second`.
fn predicate_and_test(answer: impl FnOnce(Register, Register) -> Register) -> Harness {
    let [yes, no, merge, marked, unmarked] = [1, 2, 3, 4, 5].map(BlockId);
    let mut ir = Builder::default();
    let [first, second] = [ir.register(I64), ir.register(I64)];
    ir.sequence(|ir| (1..).zip([first, second]).for_each(|(index, result)| ir.push(Op::Parameter { result, index })));
    ir.push(Op::Branch { condition: Condition::less(I64, first, second), if_true: yes, if_false: no });
    ir.end_block([yes, no]);
    for bits in [MARK, 0] {
        let passed = ir.constant(I64, bits);
        ir.go_to(merge, vec![passed]);
    }
    let flag = ir.block_parameter(I64);
    let condition = Condition::equal(I64, flag, Operand::bits(MARK as u64));
    ir.push(Op::Branch { condition, if_true: marked, if_false: unmarked });
    ir.end_block([marked, unmarked]);
    for result in [answer(first, flag), second] {
        ir.push(Op::Return(result.into()));
        ir.end_block([]);
    }
    Harness::of(&ir.finish())
}

fn count_marks(harness: &Harness) -> usize {
    let mark = (MARK as u32).to_le_bytes();
    harness.0[0].1.code.windows(mark.len()).filter(|&bytes| bytes == mark).count()
}

#[test]
fn a_flag_that_is_only_tested_is_neither_set_nor_tested() {
    let harness = predicate_and_test(|first, _| first);
    assert_eq!([harness.run(3, 8), harness.run(9, 4)], [Ok(3), Ok(4)]);
    assert_eq!(count_marks(&harness), 0);
}

#[test]
fn a_flag_that_is_used_later_is_still_set() {
    let harness = predicate_and_test(|_, flag| flag);
    assert_eq!([harness.run(3, 8), harness.run(9, 4)], [Ok(MARK as u64), Ok(4)]);
    assert_eq!(count_marks(&harness), 1);
}
