//! Wires WebAssembly into an engine.

use std::time::Instant;

use minijs_builtins::StandardLibrary;
use minijs_object::{Definitions, Gc, JsResult, JsString, Library, Value, Vm};
use minijs_wasm::{Compile, Settings, WasmRuntime};

use crate::backend::{backend, has_every_operation};
use crate::tiering::report::{add_to_perf_map, print, trace};
use crate::{Options, Tuning};

/// The standard library, and the `WebAssembly` object.
pub struct LibraryWithWasm;

impl Library for LibraryWithWasm {
    fn definitions(&self) -> &'static Definitions {
        static DEFINITIONS: Definitions = minijs_builtins::DEFINITIONS.with(&[minijs_wasm::DEFINITIONS]);
        &DEFINITIONS
    }

    fn compile_regexp(&self, vm: &mut Vm, source: Gc<JsString>, flags: Gc<JsString>) -> JsResult<Value> {
        StandardLibrary.compile_regexp(vm, source, flags)
    }

    fn new_regexp(&self, vm: &mut Vm, compiled: Value) -> Value {
        StandardLibrary.new_regexp(vm, compiled)
    }
}

pub fn install(vm: &mut Vm, options: &Options) {
    let tuning = &options.tuning;
    let is_reported = tuning.trace_optimization || tuning.trace_osr || tuning.print_code || tuning.perf_map;
    let reporter = || {
        let (tuning, started) = (tuning.clone(), Instant::now());
        Box::new(move |compile: &Compile| report(&tuning, started, compile)) as _
    };
    let is_limited = !tuning.processor_extensions;
    let settings = Settings {
        backend: Box::new(move || backend::<WasmRuntime>(is_limited).filter(|_| has_every_operation())),
        guard_pages: options.guard_pages,
        always_optimize: tuning.always_optimize,
        budget: tuning.interrupt_budget,
        osr: tuning.osr,
        concurrent: tuning.concurrent_compilation,
        verify: tuning.verify_graph,
        listing: tuning.print_code,
        report: is_reported.then(reporter),
    };
    minijs_wasm::install(vm, settings);
}

fn report(tuning: &Tuning, started: Instant, compile: &Compile) {
    let Compile { url, function, .. } = compile;
    let name = if compile.name.is_empty() { "<anonymous>" } else { compile.name };
    let tier = if compile.is_optimized { "optimized" } else { "baseline" };
    let osr = if compile.is_osr { " for OSR" } else { "" };
    let title = format!("{name} ({url}:wasm-function[{function}]): {tier} code{osr}");
    if tuning.trace_optimization && compile.is_optimized {
        let milliseconds = compile.time.as_secs_f64() * 1e3;
        trace(started, "opt", &format!("{title}, {} bytes in {milliseconds:.2} ms", compile.addresses.len()));
    }
    if tuning.trace_osr && compile.is_osr {
        trace(started, "osr", &title);
    }
    if let Some(listing) = compile.listing.filter(|_| tuning.filter.as_ref().is_none_or(|name| name == compile.name)) {
        print(format_args!("--- {title}\n{listing}"));
    }
    if tuning.perf_map {
        add_to_perf_map(compile.addresses.clone(), &title);
    }
}
