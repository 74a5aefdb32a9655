//! Runs test262 on a `minijs` binary and checks the outcomes against a list of known failures.

mod metadata;
mod runner;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use minijs_harness::{KnownFailures, Record, Tally, find_files, parse_seconds, run_suite};

use metadata::Scope;
use runner::Runner;

/// Runs test262 on minijs. A file passes when it passes in every mode that its flags ask for.
#[derive(Parser)]
struct Options {
    /// The test262 folder, which holds `harness`, `test` and `features.txt`
    folder: PathBuf,
    /// Folders or files under `test` to run, such as built-ins/Math [default: all]
    paths: Vec<PathBuf>,
    /// The minijs binary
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
    /// Run only the tests whose last outcome was unexpected
    #[arg(long)]
    rerun: bool,
    /// Where the names for --rerun are kept
    #[arg(long, value_name = "FILE", default_value = "target/test262-unexpected.txt")]
    rerun_file: PathBuf,
    /// How many tests to run at once [default: one for each processor]
    #[arg(short, long)]
    jobs: Option<usize>,
    /// The time limit for one test in one mode
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(tally) => ExitCode::from(u8::from(!tally.is_success())),
        Err(error) => {
            eprintln!("test262: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<Tally> {
    let folder = resolve(&options.folder)?;
    let features = std::fs::read_to_string(folder.join("features.txt"))
        .with_context(|| format!("{} has no features.txt", folder.display()))?;
    let runner = Runner {
        engine: resolve(&options.engine)?,
        engine_flags: options.flags.split_whitespace().map(str::to_owned).collect(),
        harness: folder.join("harness"),
        scope: Scope::new(&features),
        timeout: options.timeout,
    };
    let known = options.known_failures.as_deref().map(KnownFailures::load).transpose().map_err(anyhow::Error::msg)?;
    let unexpected_before = std::fs::read_to_string(&options.rerun_file).unwrap_or_default();
    let unexpected_before: BTreeSet<&str> = unexpected_before.lines().collect();

    let tests = select_tests(options, &folder.join("test"), &unexpected_before)?;
    let records = run_suite(&tests, options.jobs, &known.unwrap_or_default(), |test| runner.run(test))?;
    save_unexpected(&options.rerun_file, unexpected_before, &records)?;

    let tally = Tally::of(&records);
    let mut out = io::stdout().lock();
    print_areas(&mut out, &records)?;
    writeln!(out, "\n{tally}")?;
    Ok(tally)
}

fn resolve(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}

/// The tests to run, each with its name: its path under `root`.
fn select_tests(options: &Options, root: &Path, unexpected: &BTreeSet<&str>) -> Result<Vec<(String, PathBuf)>> {
    let everything = [PathBuf::new()];
    let mut tests = BTreeMap::new();
    for path in if options.paths.is_empty() { &everything[..] } else { &options.paths } {
        for file in find_files(&root.join(path), &["js"])? {
            let name = file.strip_prefix(root)?.to_string_lossy().into_owned();
            let is_excluded = name.contains("_FIXTURE") || options.exclude.iter().any(|text| name.contains(text));
            if !is_excluded && (!options.rerun || unexpected.contains(name.as_str())) {
                tests.insert(name, file);
            }
        }
    }
    ensure!(options.rerun || !tests.is_empty(), "no tests match");
    Ok(tests.into_iter().step_by(options.sample.get()).collect())
}

/// Updates the names for `--rerun`. Tests that did not run this time keep their entries.
fn save_unexpected<'a>(file: &Path, mut names: BTreeSet<&'a str>, records: &'a [Record]) -> Result<()> {
    for record in records {
        if record.is_unexpected() {
            names.insert(&record.name);
        } else {
            names.remove(record.name.as_str());
        }
    }
    file.parent().map(std::fs::create_dir_all).transpose()?;
    let text: String = names.iter().flat_map(|name| [name, "\n"]).collect();
    std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// Prints a Markdown table with a row for each area, which is the first two folders of a test's name.
fn print_areas(out: &mut impl Write, records: &[Record]) -> io::Result<()> {
    let mut areas: BTreeMap<String, Vec<&Record>> = BTreeMap::new();
    for record in records {
        let folder = record.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        areas.entry(folder.split('/').take(2).collect::<Vec<_>>().join("/")).or_default().push(record);
    }
    writeln!(out, "\n| {:42} | Passed | Failed | Skipped |   Share |", "Area")?;
    writeln!(out, "|{:-<44}|-------:|-------:|--------:|--------:|", "")?;
    let rows = areas.iter().map(|(area, records)| (area.as_str(), Tally::of(records.iter().copied())));
    for (area, Tally { passed, failed, skipped, .. }) in rows.chain([("all", Tally::of(records))]) {
        let share = match passed + failed {
            0 => "-".to_owned(),
            in_scope => format!("{:.2}%", 100.0 * passed as f64 / in_scope as f64),
        };
        writeln!(out, "| {area:42} | {passed:6} | {failed:6} | {skipped:7} | {share:>7} |")?;
    }
    Ok(())
}
