//! What an engine is made with.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

/// The limits and settings of an [`Engine`](crate::Engine).
///
/// ```
/// let mut options = minijs::Options::default();
/// options.heap_limit = Some(64 << 20);
/// options.time_limit = Some(std::time::Duration::from_secs(1));
/// let engine = minijs::Engine::with_options(options)?;
/// # Ok::<(), minijs::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The most bytes that objects, strings and buffers may take.
    pub heap_limit: Option<usize>,
    /// How long each call from the host into the engine may run. For a limit on many calls, or on waiting, see
    /// [`Context::set_deadline`](crate::Context::set_deadline).
    pub time_limit: Option<Duration>,
    /// The most bytes of the thread's stack that scripts may use. They never use more than the thread has.
    pub stack_limit: Option<usize>,
    /// The language tag, such as `de-CH`, that `Intl` and the `toLocale…` methods use when a script names none. It is
    /// `en-US` if this is `None` or there is no data for it, and without the `intl` feature.
    pub locale: Option<String>,
    /// Let WebAssembly leave its bounds checks to the processor, which is faster. That installs a handler for `SIGSEGV`
    /// (`SIGBUS` on macOS), which passes other faults on, and sets 8 GB of address space aside for each memory. The
    /// checks stay in the code on Windows, and under a limit on address space.
    pub guard_pages: bool,
    /// How code is optimized, stressed and traced.
    pub tuning: Tuning,
}

impl Options {
    /// Only the tag's shape is checked here, so that start-up touches no locale data.
    pub(crate) fn checked_locale(&self) -> crate::Result<Option<String>> {
        let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
        match &self.locale {
            Some(tag) if !tag.split('-').all(is_subtag) => {
                Err(crate::Error::range_error(format!("the locale {tag:?} is not a language tag such as \"de-CH\"")))
            }
            locale => Ok(locale.clone()),
        }
    }
}

/// Switches for those who study the engine or the speed of a script. None changes what a script computes.
///
/// Traces go to standard error, and listings to standard output. Where there is no optimizer, its switches do nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// Parse and compile each function at its first call, and not with the source around it.
    pub lazy: bool,
    /// Compile hot code to machine code.
    pub optimize: bool,
    /// Optimize every function at its first call and every loop at its first back edge.
    pub always_optimize: bool,
    /// How soon code counts as hot.
    pub interrupt_budget: Option<u32>,
    /// Enter optimized code in the middle of a loop.
    pub osr: bool,
    /// Compile on a background thread.
    pub concurrent_compilation: bool,

    /// Fold the values of a live frame into its loop. It needs `context_specialization`.
    pub frame_specialization: bool,
    /// Fold a closure's captured constants into its code.
    pub context_specialization: bool,
    /// Turn property accesses into shape checks and direct loads.
    pub native_context_specialization: bool,
    /// Replace calls of builtins, `call`, `apply` and bound functions.
    pub call_reducer: bool,
    /// Inline calls.
    pub inlining: bool,
    /// Remove allocations that do not escape.
    pub escape_analysis: bool,
    /// Do several iterations of a loop over typed arrays at once, in vector instructions.
    pub vectorize: bool,
    /// Use the instructions that this processor has beyond the oldest that is supported, such as AVX2.
    pub processor_extensions: bool,

    /// Fail every n-th check in optimized code.
    pub deoptimize_every: Option<NonZeroU32>,
    /// Collect garbage after every so many allocations.
    pub gc_interval: Option<NonZeroU32>,
    /// Check the heap at each collection.
    pub verify_heap: bool,
    /// Check the graph after each phase of the optimizer.
    pub verify_graph: bool,

    /// Trace each optimized function.
    pub trace_optimization: bool,
    /// Trace each entry into optimized code from a loop.
    pub trace_osr: bool,
    /// Trace each deoptimization.
    pub trace_deoptimization: bool,
    /// Trace each collection.
    pub trace_gc: bool,
    /// List each function's bytecode when it is made.
    pub print_bytecode: bool,
    /// List each optimized graph.
    pub print_graph: bool,
    /// List each function's machine code.
    pub print_code: bool,
    /// Limit the listings to functions of this name.
    pub filter: Option<String>,

    /// Write a page that shows every compile to this file.
    pub graph_viewer: Option<PathBuf>,
    /// Write a sampling profile to this file, in the `.cpuprofile` format, when the engine is dropped.
    pub cpu_profile: Option<PathBuf>,
    /// List the hottest functions and their tiers on standard error, when the engine is dropped.
    pub print_profile: bool,
    /// Write a map of the machine code for Linux `perf`.
    pub perf_map: bool,
    /// Allow `%Name(...)` calls, which let scripts steer the optimizer.
    pub natives_syntax: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning {
            lazy: true,
            optimize: true,
            always_optimize: false,
            interrupt_budget: None,
            osr: true,
            concurrent_compilation: true,
            frame_specialization: true,
            context_specialization: true,
            native_context_specialization: true,
            call_reducer: true,
            inlining: true,
            escape_analysis: true,
            vectorize: true,
            processor_extensions: true,
            deoptimize_every: None,
            gc_interval: None,
            verify_heap: false,
            verify_graph: false,
            trace_optimization: false,
            trace_osr: false,
            trace_deoptimization: false,
            trace_gc: false,
            print_bytecode: false,
            print_graph: false,
            print_code: false,
            filter: None,
            graph_viewer: None,
            cpu_profile: None,
            print_profile: false,
            perf_map: false,
            natives_syntax: false,
        }
    }
}
