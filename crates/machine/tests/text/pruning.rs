//! Unused instructions, and loads that their users can do.

use insta::assert_snapshot;
use minijs_machine::Type::{I8, I32, I64};
use minijs_machine::{Address, AliasClass, Binary, Builder, Call, Callee, Condition, Convention, Register, Target};

use crate::{exit_reading, pruned};

#[test]
fn what_only_unused_instructions_use_is_dropped_too() {
    let text = pruned(|ir, [left, right]| {
        let [sum, product, saved] = [(); 3].map(|()| ir.register(I64));
        ir.binary(Binary::Add, I64, sum, left, right);
        ir.binary(Binary::Mul, I64, product, sum, sum);
        ir.binary(Binary::Sub, I64, saved, left, right);
        let exit = exit_reading(ir, &[saved]);
        ir.jump_if(Condition::equal(I64, left, 0), Target::Exit(exit));
        left
    });
    assert_snapshot!(text, @r"
    B0
      v4 = sub.i64 v0, v1
      if equal.i64 v0, 0 goto exit0  ; exit0 reads (v4)
      return v0
    ");
}

#[test]
fn an_unused_call_goes_with_its_stores_only_if_it_is_removable() {
    let text = pruned(|ir, [value, _]| {
        for (site, is_removable) in [(1, true), (2, false)] {
            let call = Call::new(Convention::System, Callee::Direct(0x1000), []).giving(I64, ir.register(I64));
            ir.sequence(|ir| {
                ir.store(I32, Register::FRAME.at(0), site);
                ir.call(Call { is_removable, ..call });
            });
        }
        value
    });
    assert_snapshot!(text, @r"
    B0
      + store.i32 [frame], 2
      | v3 = call.system 0x1000()
      return v0
    ");
}

fn in_class(pointer: Register, class: u8) -> Address {
    Address { class: AliasClass(class), ..pointer.at(8) }
}

/// Whether a load of class 1 is folded into an addition, with `between` between the two.
fn is_folded(between: impl FnOnce(&mut Builder, Register, Register)) -> bool {
    let text = pruned(|ir, [pointer, addend]| {
        let loaded = ir.register(I64);
        ir.load(I64, loaded, in_class(pointer, 1));
        between(ir, pointer, loaded);
        let sum = ir.register(I64);
        ir.binary(Binary::Add, I64, sum, loaded, addend);
        sum
    });
    assert_ne!(text.contains("= load"), text.contains("add.i64 v1, [v0 + 8]"), "{text}");
    !text.contains("= load")
}

#[test]
fn a_load_is_folded_past_what_cannot_change_it() {
    assert!(is_folded(|_, _, _| {}));
    assert!(is_folded(|ir, pointer, _| ir.store(I64, in_class(pointer, 2), 0)));
}

#[test]
fn a_load_is_not_folded_past_what_may_change_it() {
    assert!(!is_folded(|ir, pointer, _| ir.store(I64, in_class(pointer, 1), 0)));
    assert!(!is_folded(|ir, pointer, _| ir.store(I64, pointer.at(0), 0)));
    assert!(!is_folded(|ir, _, _| ir.call(Call::new(Convention::Preserving, Callee::Direct(0x1000), []))));
}

#[test]
fn a_load_is_not_folded_into_another_block_or_if_an_exit_reads_it() {
    assert!(!is_folded(|ir, _, _| ir.go_to(minijs_machine::BlockId(1), Vec::new())));
    assert!(!is_folded(|ir, pointer, loaded| {
        let exit = exit_reading(ir, &[loaded]);
        ir.jump_if(Condition::equal(I64, pointer, 0), Target::Exit(exit));
    }));
}

#[test]
fn a_byte_is_compared_in_memory_only_with_a_byte() {
    let text = pruned(|ir, [pointer, _]| {
        for constant in [255, 256] {
            let byte = ir.register(I32);
            ir.load(I8, byte, pointer.at(4));
            let exit = exit_reading(ir, &[]);
            ir.jump_if(Condition::equal(I32, byte, constant), Target::Exit(exit));
        }
        pointer
    });
    assert_snapshot!(text, @r"
    B0
      if equal.i8 [v0 + 4], 255 goto exit0  ; exit0 reads ()
      v3 = load.i8 [v0 + 4]
      if equal.i32 v3, 256 goto exit1  ; exit1 reads ()
      return v0
    ");
}
