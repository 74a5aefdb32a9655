//! Finds the files of a suite, runs its tests in parallel, and judges and counts the outcomes.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::{Ending, Finished, KnownFailures};

/// How many lines of a failing test's output are shown.
const SHOWN_LINES: usize = 40;

/// What became of one test.
#[derive(Debug)]
pub enum Outcome {
    Passed,
    Skipped,
    Failed(Failure),
}

/// Why a test failed.
#[derive(Debug)]
pub struct Failure {
    /// One line, such as `exit status 1`.
    pub reason: String,
    /// The last lines that the test wrote.
    pub output: String,
    /// The shell command that repeats the test, if it could be started.
    pub command: Option<String>,
    /// Whether the test did not come to an orderly end. No list of known failures excuses that.
    pub is_abnormal: bool,
}

impl Failure {
    /// The failure of a test whose process ended as `finished` tells.
    pub fn of_process(finished: &Finished, command: String) -> Self {
        let reason = match finished.ending {
            Ending::Exited(status) => format!("exit status {status}"),
            Ending::Crashed(status) => format!("crashed ({status})"),
            Ending::TimedOut => format!("timed out after {:.0?}", finished.elapsed),
        };
        let lines: Vec<&str> = finished.stdout.lines().chain(finished.stderr.lines()).collect();
        let output = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
        Self { reason, output, command: Some(command), is_abnormal: !matches!(finished.ending, Ending::Exited(_)) }
    }

    /// The failure of a test that could not be read or started.
    pub fn not_started(error: impl fmt::Display) -> Self {
        Self { reason: format!("could not start: {error}"), output: String::new(), command: None, is_abnormal: true }
    }
}

/// A test's outcome beside what was expected of it.
#[derive(Debug)]
pub struct Record {
    pub name: String,
    pub outcome: Outcome,
    pub elapsed: Duration,
    /// Whether the list of known failures has the test.
    pub is_listed: bool,
}

impl Record {
    /// Whether this outcome makes the run fail: a new failure, a crash, a time-out, or the pass of a listed test.
    pub fn is_unexpected(&self) -> bool {
        match &self.outcome {
            Outcome::Passed => self.is_listed,
            Outcome::Skipped => false,
            Outcome::Failed(failure) => failure.is_abnormal || !self.is_listed,
        }
    }

    fn report(&self, out: &mut impl Write) -> io::Result<()> {
        let Outcome::Failed(failure) = &self.outcome else {
            return writeln!(out, "UNEXPECTED PASS {}: remove it from the known failures", self.name);
        };
        writeln!(out, "FAIL {}: {}", self.name, failure.reason)?;
        failure.output.lines().try_for_each(|line| writeln!(out, "    {line}"))?;
        failure.command.iter().try_for_each(|command| writeln!(out, "  repeat: {command}"))
    }
}

/// The counts of a run. Known failures count as failed, but do not make the run fail.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub known_failures: usize,
    pub unexpected_passes: usize,
}

impl Tally {
    /// Counts `records`.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut tally = Self::default();
        for record in records {
            match record.outcome {
                Outcome::Passed => {
                    tally.passed += 1;
                    tally.unexpected_passes += usize::from(record.is_unexpected());
                }
                Outcome::Skipped => tally.skipped += 1,
                Outcome::Failed(_) => {
                    tally.failed += 1;
                    tally.known_failures += usize::from(!record.is_unexpected());
                }
            }
        }
        tally
    }

    /// Whether every outcome was the expected one.
    pub fn is_success(&self) -> bool {
        self.failed == self.known_failures && self.unexpected_passes == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.known_failures > 0 {
            writeln!(out, "known failures: {} of {}", self.known_failures, self.failed)?;
        }
        if self.unexpected_passes > 0 {
            writeln!(out, "unexpected passes: {}", self.unexpected_passes)?;
        }
        write!(out, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

/// The files at or under `path` that have one of `extensions`, in order of name.
pub fn find_files(path: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file() && extensions.iter().any(|&wanted| extension == wanted) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Runs named `tests`, `jobs` at a time or else one for each processor, and prints unexpected outcomes as they come.
/// A progress bar is drawn if standard error is a terminal. The records are in the order of `tests`.
pub fn run_suite<T: Sync>(
    tests: &[(String, T)],
    jobs: Option<usize>,
    known: &KnownFailures,
    run: impl Fn(&T) -> Outcome + Sync,
) -> io::Result<Vec<Record>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").map_err(io::Error::other)?;
    let progress = ProgressBar::new(tests.len() as u64).with_style(style);
    let run_one = |(name, test): &(String, T)| {
        let start = Instant::now();
        let outcome = run(test);
        let record = Record { name: name.clone(), outcome, elapsed: start.elapsed(), is_listed: known.contains(name) };
        if record.is_unexpected() {
            progress.suspend(|| record.report(&mut minijs_os::Patient(io::stdout().lock())))?;
        }
        progress.inc(1);
        Ok(record)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build().map_err(io::Error::other)?;
    let records = pool.install(|| tests.par_iter().with_max_len(1).map(run_one).collect());
    progress.finish_and_clear();
    records
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(ending: Ending, list: &str) -> Tally {
        let known = KnownFailures::parse(list).unwrap();
        let run = |&ending: &Ending| {
            let finished = Finished { ending, stdout: String::new(), stderr: String::new(), elapsed: Duration::ZERO };
            match ending {
                Ending::Exited(0) => Outcome::Passed,
                _ => Outcome::Failed(Failure::of_process(&finished, "true".to_owned())),
            }
        };
        Tally::of(&run_suite(&[("example.js".to_owned(), ending)], Some(1), &known, run).unwrap())
    }

    const LISTED: &str = "# cause\nexample.js";

    #[test]
    fn only_a_listed_failure_is_excused() {
        assert!(!tally(Ending::Exited(1), "").is_success());
        let excused = tally(Ending::Exited(1), LISTED);
        assert!(excused.is_success());
        assert_eq!(excused.to_string(), "known failures: 1 of 1\n0 passed, 1 failed, 0 skipped");
    }

    #[test]
    fn a_listed_test_must_not_pass() {
        assert!(tally(Ending::Exited(0), "").is_success());
        assert!(!tally(Ending::Exited(0), LISTED).is_success());
    }

    #[test]
    fn a_time_out_is_never_known() {
        assert!(!tally(Ending::TimedOut, LISTED).is_success());
    }
}
