//! Runs the tests of the WebAssembly specification on a `minijs` binary: its scripts, and those of its JavaScript API.

mod legacy;
mod script;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use minijs_harness::{
    Ending, Failure, KnownFailures, Outcome, Tally, find_files, parse_seconds, run_process, run_suite, shell_command,
};

/// Runs the WebAssembly specification's tests. A file passes when all its assertions hold.
#[derive(Parser)]
struct Options {
    /// The suite's folder, which holds `core`, `legacy`, `js-api` and `harness`
    folder: PathBuf,
    /// Run only the tests whose names contain one of these texts
    filters: Vec<String>,
    /// The engine: minijs, or node for comparison
    #[arg(long, default_value = "target/release/minijs")]
    engine: PathBuf,
    /// More flags for the engine, separated by spaces
    #[arg(long, allow_hyphen_values = true, default_value = "")]
    flags: String,
    /// Leave out the tests whose names contain this text
    #[arg(long, value_name = "TEXT")]
    exclude: Vec<String>,
    /// Run only every Nth test
    #[arg(long, value_name = "N", default_value = "1")]
    sample: NonZeroUsize,
    /// The tests that are expected to fail, grouped by cause
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Where the programs that the tests become are written
    #[arg(long, value_name = "FOLDER", default_value = "target/wasm-suite")]
    output: PathBuf,
    /// The time limit for one test
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = parse_seconds)]
    timeout: Duration,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(tally) => ExitCode::from(u8::from(!tally.is_success())),
        Err(error) => {
            eprintln!("wasm-suite: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<Tally> {
    let known = options.known_failures.as_deref().map(KnownFailures::load).transpose().map_err(anyhow::Error::msg)?;
    let mut tests = Vec::new();
    for file in find_files(&options.folder, &["wast", "js"])? {
        let name = file.strip_prefix(&options.folder)?.to_string_lossy().into_owned();
        let mentions = |texts: &[String]| texts.iter().any(|text| name.contains(text));
        let is_wanted = (options.filters.is_empty() || mentions(&options.filters)) && !mentions(&options.exclude);
        if is_wanted && (name.ends_with(".wast") || name.ends_with(".any.js")) {
            tests.push((name.clone(), name));
        }
    }
    ensure!(!tests.is_empty(), "no tests match");
    let tests: Vec<_> = tests.into_iter().step_by(options.sample.get()).collect();
    std::fs::create_dir_all(&options.output)?;
    let run_one =
        |name: &String| run_test(options, name).unwrap_or_else(|error| Outcome::Failed(Failure::not_started(error)));
    let tally = Tally::of(&run_suite(&tests, None, &known.unwrap_or_default(), run_one)?);
    writeln!(std::io::stdout(), "{tally}")?;
    Ok(tally)
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A test of the JavaScript API, after the harness and the scripts that its head names.
fn api_program(folder: &Path, test: &Path) -> Result<String> {
    let text = read(test)?;
    let mut parts = vec!["globalThis.self = globalThis;".to_owned(), read(&folder.join("harness/testharness.js"))?];
    parts.push(include_str!("report.js").to_owned());
    for script in text.lines().filter_map(|line| line.strip_prefix("// META: script=")) {
        let shared = folder.join("js-api").join(script.trim_start_matches("/wasm/jsapi/"));
        parts.push(read(&if script.starts_with('/') { shared } else { test.with_file_name(script) })?);
    }
    parts.extend([text, "done();".to_owned()]);
    // They are global code, also where the engine takes a file for a module.
    Ok(format!("(0, eval)({});", serde_json::to_string(&parts.join("\n"))?))
}

fn run_test(options: &Options, name: &str) -> Result<Outcome> {
    let test = options.folder.join(name);
    let program = if name.ends_with(".wast") {
        script::to_js(&legacy::unfold(&read(&test)?)?)?
    } else {
        api_program(&options.folder, &test)?
    };
    let path = options.output.join(name.replace(['/', '\\'], "-") + ".js");
    std::fs::write(&path, program)?;
    let mut command = Command::new(&options.engine);
    command.args(options.flags.split_whitespace()).arg(&path);
    let finished = run_process(&mut command, &[], options.timeout)?;
    let has_passed = matches!(finished.ending, Ending::Exited(0)) && finished.stdout.trim_end() == "all passed";
    Ok(if has_passed {
        Outcome::Passed
    } else {
        Outcome::Failed(Failure::of_process(&finished, shell_command(&command)))
    })
}
