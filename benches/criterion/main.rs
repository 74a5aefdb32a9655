//! Benchmarks of each part of the engine: `cargo bench -p minijs-benches [-- FILTER]`.

mod compiling;
mod embedding;
mod requests;
mod running;

use criterion::{criterion_group, criterion_main};
use minijs::{Engine, Options, Tuning};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An engine whose tuning `adjust` has changed. It compiles on the measured thread.
fn engine_with(adjust: impl FnOnce(&mut Tuning)) -> Engine {
    let mut options = Options::default();
    options.tuning.concurrent_compilation = false;
    adjust(&mut options.tuning);
    Engine::with_options(options).expect("there is room for an engine")
}

criterion_group!(
    benches,
    compiling::parsing,
    compiling::first_call,
    running::execution,
    running::allocation,
    embedding::minijs,
    requests::minijs,
);
#[cfg(feature = "rquickjs")]
criterion_group!(peer, embedding::rquickjs, requests::rquickjs);

#[cfg(feature = "rquickjs")]
criterion_main!(benches, peer);
#[cfg(not(feature = "rquickjs"))]
criterion_main!(benches);
