//! The check of exits, on a processor with three registers.

use super::*;
use crate::flow::Flow;
use crate::ir::Type::I64;
use crate::ir::{Binary, Condition, Op, Target};
use crate::{Assembled, Backend, Builder, Demands, Landmarks, Patch, Plan, RegisterSet};

struct ThreeRegisters;

impl Backend for ThreeRegisters {
    fn register_file(&self) -> RegisterFile {
        let preferred = RegisterSet { general: 0b111, float: 1 };
        RegisterFile { preferred, others: RegisterSet::default(), scratch: 3, float_scratch: 1 }
    }

    fn select(&self, ops: &[Op], demands: &mut Demands) {
        ops.iter().filter_map(Op::result).for_each(|result| demands.result(result));
        ops.iter().for_each(|op| op.for_each_input(|input| demands.input(input)));
    }

    fn assemble(&self, _: &Plan) -> Assembled {
        unreachable!("the tests stop after allocation")
    }

    fn invalidate(&self, _: &Landmarks, _: &[u32]) -> Vec<Patch> {
        unreachable!("the tests stop after allocation")
    }

    fn disassemble(&self, _: &[u8], _: &Landmarks) -> Vec<(usize, String)> {
        unreachable!("the tests stop after allocation")
    }

    fn widest_vector(&self) -> crate::Type {
        crate::Type::V128
    }

    fn routines(&self) -> crate::Routines {
        unreachable!("the tests stop after allocation")
    }
}

/// An endless loop with a guard whose state has a counter and five values that nothing else uses.
fn crowded_loop() -> (Function, Vec<Register>) {
    let mut builder = Builder::default();
    let mut values: Vec<Register> = (0..5).map(|bits| builder.constant(I64, bits)).collect();
    let zero = builder.constant(I64, 0);
    builder.go_to(BlockId(1), vec![zero]);
    let counter = builder.block_parameter(I64);
    values.push(counter);
    let next = builder.register(I64);
    builder.binary(Binary::Add, I64, next, counter, 1);
    let state = builder.state(values.iter().copied());
    let exit = builder.exit(state);
    builder.jump_if(Condition::equal(I64, next, 100), Target::Exit(exit));
    builder.go_to(BlockId(1), vec![next]);
    (builder.finish(), values)
}

#[test]
fn the_places_that_the_allocator_reports_pass_and_those_of_other_values_do_not() {
    let (function, values) = crowded_loop();
    let allocation = Allocation::new(&function, Some(&Flow::new(&function)), &ThreeRegisters, true).unwrap();
    assert!(allocation.frame_size() > 0, "some values are spilled");
    let file = ThreeRegisters.register_file();
    for (wrong, value) in values.iter().enumerate().skip(1) {
        let claim =
            |exit, position| allocation.location_at_exit(exit, if position == wrong { wrong - 1 } else { position });
        let fault = Checker { function: &function, allocation: &allocation, file, claim: &claim }.run().unwrap_err();
        assert!(fault.starts_with(&format!("exit0 would look for {value} in")), "{fault}");
    }
}
