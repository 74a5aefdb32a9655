//! The command line.

use clap::{Args, CommandFactory, FromArgMatches, Parser};
use minijs::Options;
use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

const USAGE: &str = "minijs [FLAGS] FILE... [-- ARG...]
       minijs [FLAGS] -e CODE | -p CODE
       minijs [FLAGS]
       minijs run [FLAGS] FILE [ARG...]
       minijs test [FLAGS] PATH...";

/// Runs JavaScript files in order in one global. With nothing to run, starts the REPL.
#[derive(Parser)]
#[command(name = "minijs", version, override_usage = USAGE, args_override_self = true)]
struct Arguments {
    /// Scripts, or modules if they end in .mjs; "-" is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run FILE as a module
    #[arg(long, value_name = "FILE")]
    module: Vec<PathBuf>,
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Vec<String>,
    /// Run CODE and print its result
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    print: Vec<String>,
    /// Enter the REPL after the files have run
    #[arg(short, long)]
    interactive: bool,
    /// Check the syntax, and run nothing
    #[arg(short, long)]
    check: bool,
    /// The scripts' `arguments`
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

/// Something to run.
pub enum Input {
    Script(PathBuf),
    Module(PathBuf),
    Code { text: String, print: bool },
}

impl Input {
    fn file(path: PathBuf) -> Self {
        match path.extension() {
            Some(extension) if extension == "mjs" || extension == "mts" => Input::Module(path),
            _ => Input::Script(path),
        }
    }
}

/// The inputs of the commonest command lines, which have no flags. A short run notices the setting up of clap.
fn plain_inputs(words: &[OsString]) -> Option<Vec<Input>> {
    let is_file = |word: &OsString| word.as_encoded_bytes().first().is_some_and(|&first| first != b'-');
    match words {
        [flag, code] if flag == "-e" || flag == "-p" => {
            Some(vec![Input::Code { text: code.to_str()?.to_owned(), print: flag == "-p" }])
        }
        _ => words.iter().map(|word| is_file(word).then(|| Input::file(word.into()))).collect(),
    }
}

/// What the command line asks for.
pub struct Invocation {
    pub inputs: Vec<Input>,
    pub arguments: Vec<String>,
    pub is_interactive: bool,
    pub checks_only: bool,
    pub flags: Flags,
}

impl Invocation {
    /// Reads the command line, the program's name first. On a bad flag or `--help` it prints and exits.
    pub fn parse(command_line: impl Iterator<Item = OsString>) -> Self {
        let mut command_line: Vec<_> = command_line.collect();
        crate::hashbang::mark_arguments(&mut command_line, takes_next_word);
        if let Some(inputs) = command_line.get(1..).and_then(plain_inputs) {
            return Invocation {
                inputs,
                arguments: Vec::new(),
                is_interactive: false,
                checks_only: false,
                flags: Flags::default(),
            };
        }
        let matches = Arguments::command().get_matches_from(normalize(command_line.into_iter()));
        let parsed = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut inputs: Vec<_> = (places("files").zip(parsed.files.into_iter().map(Input::file)))
            .chain(places("module").zip(parsed.module.into_iter().map(Input::Module)))
            .chain(places("eval").zip(parsed.eval.into_iter().map(|text| Input::Code { text, print: false })))
            .chain(places("print").zip(parsed.print.into_iter().map(|text| Input::Code { text, print: true })))
            .collect();
        inputs.sort_by_key(|&(place, _)| place);
        let inputs = inputs.into_iter().map(|(_, input)| input).collect();
        Invocation {
            inputs,
            arguments: parsed.arguments,
            is_interactive: parsed.interactive,
            checks_only: parsed.check,
            flags: parsed.flags,
        }
    }
}

/// Whether the word after `flag` is its value.
fn takes_next_word(flag: &str) -> bool {
    let flag = normalize_flag(flag);
    let is_named = |argument: &clap::Arg| match flag.strip_prefix("--") {
        Some(long) => argument.get_long() == Some(long),
        None => argument.get_short().is_some_and(|short| flag.ends_with(short)),
    };
    let takes_word = |argument: &clap::Arg| argument.get_action().takes_values() && !argument.is_require_equals_set();
    Arguments::command().get_arguments().any(|argument| is_named(argument) && takes_word(argument))
}

/// Respells the flags, but neither code nor the scripts' arguments, as [`normalize_flag`] does.
pub fn normalize(command_line: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let (mut flags_ended, mut is_code) = (false, false);
    command_line.map(move |argument| {
        let text = argument.to_str().filter(|_| !flags_ended && !is_code);
        flags_ended |= text == Some("--");
        is_code = matches!(text, Some("-e" | "-p" | "--eval" | "--print"));
        text.map(normalize_flag).map_or(argument, OsString::from)
    })
}

/// As in d8, `_` in a flag's name is `-`, and `--nofoo` is `--no-foo`.
pub fn normalize_flag(argument: &str) -> String {
    let Some(flag) = argument.strip_prefix("--") else { return argument.to_owned() };
    let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
    let name = name.replace('_', "-");
    match name.strip_prefix("no") {
        Some(negated) => format!("--no-{}{value}", negated.trim_start_matches('-')),
        None => format!("--{name}{value}"),
    }
}

/// The flags that set up the engine and the shell.
#[derive(Args, Clone, Default)]
pub struct Flags {
    /// Stop with status 124 after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub timeout: Option<Duration>,
    /// Limit objects, strings and buffers
    #[arg(long, value_name = "MB", help_heading = "Limits")]
    max_heap_size: Option<NonZeroU32>,
    /// Limit the stack
    #[arg(long, value_name = "KB", help_heading = "Limits")]
    stack_size: Option<NonZeroU32>,

    /// Parse and compile every function at once
    #[arg(long, help_heading = "Tiers")]
    no_lazy: bool,
    /// Use only the interpreter
    #[arg(long, visible_alias = "jitless", help_heading = "Tiers")]
    no_opt: bool,
    /// Optimize every function at its first call and every loop at its first back edge
    #[arg(long, help_heading = "Tiers")]
    always_opt: bool,
    /// How soon code counts as hot
    #[arg(long, value_name = "N", help_heading = "Tiers")]
    interrupt_budget: Option<u32>,
    /// Do not enter optimized code in the middle of a loop
    #[arg(long, help_heading = "Tiers")]
    no_use_osr: bool,
    /// Compile on the main thread only
    #[arg(long, help_heading = "Tiers")]
    no_concurrent_recompilation: bool,
    /// Do not fold a live frame's values into its loop
    #[arg(long, help_heading = "Tiers")]
    no_frame_specialization: bool,
    /// Do not fold captured constants, nor a live frame's values
    #[arg(long, help_heading = "Tiers")]
    no_context_specialization: bool,
    /// Do not specialize property accesses to shapes
    #[arg(long, help_heading = "Tiers")]
    no_native_context_specialization: bool,
    /// Do not replace calls of builtins, call, apply and bound functions
    #[arg(long, help_heading = "Tiers")]
    no_call_reducer: bool,
    /// Do not inline
    #[arg(long, help_heading = "Tiers")]
    no_turbo_inlining: bool,
    /// Do not remove allocations
    #[arg(long, help_heading = "Tiers")]
    no_turbo_escape: bool,
    /// Do not use vector instructions for loops
    #[arg(long, help_heading = "Tiers")]
    no_vectorize: bool,
    /// Use only the instructions of the oldest supported processor, and so no AVX
    #[arg(long, help_heading = "Tiers")]
    no_cpu_extensions: bool,
    /// Check WebAssembly's accesses to memory in its code, and install no signal handler
    #[arg(long, help_heading = "Tiers")]
    no_guard_pages: bool,

    /// Trace each optimized function
    #[arg(long, help_heading = "Tracing")]
    trace_opt: bool,
    /// Trace each entry into optimized code from a loop
    #[arg(long, help_heading = "Tracing")]
    trace_osr: bool,
    /// Trace each deoptimization
    #[arg(long, help_heading = "Tracing")]
    trace_deopt: bool,
    /// Trace each garbage collection
    #[arg(long, help_heading = "Tracing")]
    trace_gc: bool,
    /// List bytecode
    #[arg(long, help_heading = "Tracing")]
    print_bytecode: bool,
    /// List optimized graphs
    #[arg(long, help_heading = "Tracing")]
    print_graph: bool,
    /// List machine code
    #[arg(long, help_heading = "Tracing")]
    print_opt_code: bool,
    /// List only functions of this name
    #[arg(long, value_name = "NAME", help_heading = "Tracing")]
    turbo_filter: Option<String>,
    /// Write a page that shows every compile
    #[arg(long, value_name = "FILE.html", require_equals = true, help_heading = "Tracing")]
    trace_turbo: Option<PathBuf>,
    /// List the hottest functions, or write a profile for Chrome DevTools or VS Code
    #[arg(long, value_name = "FILE.cpuprofile", require_equals = true, help_heading = "Tracing")]
    cpu_prof: Option<Option<PathBuf>>,
    /// Write a map of the machine code for Linux perf
    #[arg(long, help_heading = "Tracing")]
    perf_basic_prof: bool,

    /// Fail every N-th check in optimized code
    #[arg(long, value_name = "N", help_heading = "Testing")]
    deopt_every_n_times: Option<u32>,
    /// Collect garbage after every N allocations
    #[arg(long, value_name = "N", help_heading = "Testing")]
    gc_interval: Option<u32>,
    /// Check the heap at each collection
    #[arg(long, help_heading = "Testing")]
    verify_heap: bool,
    /// Check the graph after each phase
    #[arg(long, help_heading = "Testing")]
    turbo_verify: bool,
    /// Allow %Name(...) calls
    #[arg(long, help_heading = "Testing")]
    allow_natives_syntax: bool,
    /// Define gc()
    #[arg(long, help_heading = "Testing")]
    pub expose_gc: bool,
    /// Define test262's $262, and ignore unhandled rejections
    #[arg(long, help_heading = "Testing")]
    pub expose_262: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

impl Flags {
    /// Whether the engine writes a report as it ends.
    pub fn writes_report(&self) -> bool {
        self.trace_turbo.is_some() || self.cpu_prof.is_some()
    }

    pub fn engine_options(&self) -> Options {
        let mut options = Options::default();
        options.locale = crate::locale::of_environment();
        options.heap_limit = self.max_heap_size.map(|megabytes| (megabytes.get() as usize).saturating_mul(1 << 20));
        options.stack_limit = self.stack_size.map(|kilobytes| (kilobytes.get() as usize).saturating_mul(1 << 10));
        options.guard_pages = !self.no_guard_pages;
        let tuning = &mut options.tuning;
        tuning.lazy = !self.no_lazy;
        tuning.optimize = !self.no_opt;
        tuning.always_optimize = self.always_opt;
        tuning.interrupt_budget = self.interrupt_budget;
        tuning.osr = !self.no_use_osr;
        tuning.concurrent_compilation = !self.no_concurrent_recompilation;
        tuning.frame_specialization = !self.no_frame_specialization;
        tuning.context_specialization = !self.no_context_specialization;
        tuning.native_context_specialization = !self.no_native_context_specialization;
        tuning.call_reducer = !self.no_call_reducer;
        tuning.inlining = !self.no_turbo_inlining;
        tuning.escape_analysis = !self.no_turbo_escape;
        tuning.vectorize = !self.no_vectorize;
        tuning.processor_extensions = !self.no_cpu_extensions;
        tuning.deoptimize_every = self.deopt_every_n_times.and_then(NonZeroU32::new);
        tuning.gc_interval = self.gc_interval.and_then(NonZeroU32::new);
        tuning.verify_heap = self.verify_heap;
        tuning.verify_graph = self.turbo_verify;
        tuning.trace_optimization = self.trace_opt;
        tuning.trace_osr = self.trace_osr;
        tuning.trace_deoptimization = self.trace_deopt;
        tuning.trace_gc = self.trace_gc;
        tuning.print_bytecode = self.print_bytecode;
        tuning.print_graph = self.print_graph;
        tuning.print_code = self.print_opt_code;
        tuning.filter = self.turbo_filter.clone();
        tuning.graph_viewer = self.trace_turbo.clone();
        tuning.cpu_profile = self.cpu_prof.clone().flatten();
        tuning.print_profile = self.cpu_prof == Some(None);
        tuning.perf_map = self.perf_basic_prof;
        tuning.natives_syntax = self.allow_natives_syntax;
        options
    }
}
