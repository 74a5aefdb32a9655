//! The `per_request` example: a fresh engine for each request, under limits, with a library that is compiled once.

#[path = "../../crates/minijs/examples/per_request.rs"]
#[expect(dead_code, reason = "the example's `main` is not measured")]
mod example;

use criterion::{Criterion, Throughput};

const REQUESTS_PER_THREAD: u32 = 8;

/// Serves requests on a thread for each processor.
fn measure(criterion: &mut Criterion, engine: &str, serve: impl Fn(u32) -> String + Sync) {
    assert_eq!(serve(100), "discount 139");
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let serve_all = || {
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| (0..REQUESTS_PER_THREAD).map(&serve).for_each(drop));
            }
        });
    };
    let mut group = criterion.benchmark_group("embedding/per-request");
    group.throughput(Throughput::Elements(threads as u64 * u64::from(REQUESTS_PER_THREAD)));
    group.sample_size(20).bench_function(engine, |bencher| bencher.iter(serve_all));
}

pub fn minijs(criterion: &mut Criterion) {
    let library = minijs::CompiledScript::new("library.js", example::library()).unwrap();
    measure(criterion, "minijs", |request| example::serve(&library, request).unwrap());
}

#[cfg(feature = "rquickjs")]
pub fn rquickjs(criterion: &mut Criterion) {
    use rquickjs::{Context, Function, Module, Runtime, WriteOptions};
    use std::time::{Duration, Instant};

    // Without its source text, which is the quickest form to load.
    let options = WriteOptions { strip_source: true, ..WriteOptions::default() };
    let compiler = Context::full(&Runtime::new().unwrap()).unwrap();
    let bytecode = compiler
        .with(|context| Module::declare(context, "library.js", example::library()).unwrap().write(options).unwrap());

    measure(criterion, "rquickjs", |request| {
        let runtime = Runtime::new().unwrap();
        runtime.set_memory_limit(32 << 20);
        let deadline = Instant::now() + Duration::from_secs(5);
        runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline)));
        Context::full(&runtime).unwrap().with(|context| {
            // SAFETY: this build of QuickJS wrote the bytecode, which outlives the runtime.
            unsafe { Module::load(context.clone(), &bytecode) }.unwrap().eval().unwrap();
            let handle: Function = context.globals().get("handle").unwrap();
            handle.call((request * 37 % example::RULES, vec![120, 80, request])).unwrap()
        })
    });
}
