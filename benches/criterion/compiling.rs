//! The time from source text to a checked outline, to bytecode, and to machine code.

use criterion::{BatchSize, Criterion, Throughput};
use minijs::Value;
use minijs_parser::{Options, ProgramKind, Source, check};

use crate::engine_with;
use crate::running::WORKLOADS;

pub fn parsing(criterion: &mut Criterion) {
    let source = include_str!("../../js-tests/mjsunit.js");
    let mut group = criterion.benchmark_group("parsing");
    group.throughput(Throughput::Bytes(source.len() as u64));
    group.bench_function("mjsunit.js", |bencher| {
        bencher.iter(|| check(&Source::new("bench", source).into(), ProgramKind::Script, Options::default()).unwrap())
    });
}

/// The first call of a function that has been pre-parsed and has next to nothing to do, so that compiling is what counts.
pub fn first_call(criterion: &mut Criterion) {
    for (tier, optimize) in [("bytecode", false), ("machine-code", true)] {
        let mut group = criterion.benchmark_group(format!("compile/{tier}"));
        for (name, source) in WORKLOADS {
            let prepare = || {
                let mut engine = engine_with(|tuning| (tuning.optimize, tuning.always_optimize) = (optimize, optimize));
                let function: Value = engine.eval(source).unwrap();
                (function, engine)
            };
            group.bench_function(name, |bencher| {
                bencher.iter_batched_ref(
                    prepare,
                    |(function, engine)| function.call::<f64>(engine, (1,)).unwrap(),
                    BatchSize::PerIteration,
                )
            });
        }
    }
}
