//! Seeded property tests of strings, shapes and elements against simple models, with the collector under stress.

mod elements;
mod shapes;
mod strings;

use minijs_heap::HeapOptions;
use minijs_object::{Layers, Vm};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Runs `check` on lists of up to `max_steps` generated steps, each list in a new engine that collects often.
fn check_steps<S: Strategy>(step: S, max_steps: usize, check: impl Fn(&mut Vm, Vec<S::Value>)) {
    let config = Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&proptest::collection::vec(step, 1..max_steps), |steps| {
        let mut vm = Vm::create(HeapOptions::default(), Layers::default()).expect("address space");
        vm.heap.set_options(HeapOptions { stress_interval: Some(23), verify: true, limit: None });
        check(&mut vm, steps);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
