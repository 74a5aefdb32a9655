//! `minijs test`: runs mjsunit-style tests, each in a process of its own.

mod junit;
mod test_file;
mod variant;

use minijs_os::Patient;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::time::Duration;

use clap::{Args, Parser};
use minijs_harness::{
    Ending, Failure, KnownFailures, Outcome, Tally, find_files, parse_seconds, run_process, run_suite, shell_command,
};

use self::test_file::{HARNESS_NAME, TestFile};
use self::variant::Variant;
use crate::flags::{Flags, normalize, normalize_flag};

const BUILT_IN_HARNESS: &str = include_str!("mjsunit.js");
const ALLOW_NATIVES: &str = "--allow-natives-syntax";

/// Holds files that tests import or load, and is not searched.
const FIXTURES_FOLDER: &str = "fixtures";

/// Runs the .js and .mjs files under each path as mjsunit-style tests.
///
/// A test passes if it ends with no uncaught error. The nearest mjsunit.js at or above it is loaded first, or else
/// the built-in one. Comments that start with "// Flags:" and "// Files:" name its flags and the scripts that it needs.
/// Flags of the engine, such as --max-heap-size=100, are passed on to every test. Folders named "fixtures" are
/// not searched.
#[derive(Parser)]
#[command(name = "minijs test")]
struct Options {
    /// Test files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The modes in which to run each test
    #[arg(long, value_delimiter = ',', default_value = "default")]
    variants: Vec<Variant>,
    /// The time limit for one test
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// How many tests to run at once [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Leave out the tests whose paths contain this text
    #[arg(long, value_name = "TEXT")]
    exclude: Vec<String>,
    /// Load this harness, whatever mjsunit.js is near
    #[arg(long, value_name = "FILE")]
    harness: Option<PathBuf>,
    /// Tests that are expected to fail: groups of a "# cause" line, then a name to each line
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run the tests with this program instead of this one: another build, or a script that starts an emulator
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,
    #[arg(skip)]
    engine_flags: Vec<String>,
}

/// Runs the command with the `arguments` that follow `test`.
pub(crate) fn main(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let is_for_engine = |argument: &OsString| {
        argument.to_str().is_some_and(|text| is_engine_flag(text) && !text.starts_with("--timeout"))
    };
    let (engine_flags, own): (Vec<_>, Vec<_>) = normalize(arguments).partition(is_for_engine);
    let mut options = Options::parse_from(std::iter::once("minijs test".into()).chain(own));
    options.engine_flags = engine_flags.into_iter().flat_map(OsString::into_string).collect();
    match run(&options) {
        Ok(tally) => ExitCode::from(u8::from(!tally.is_success())),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("minijs test: {error}");
            ExitCode::from(2)
        }
    }
}

/// Whether `flag`, in any spelling and with any value, is one that the engine takes.
fn is_engine_flag(flag: &str) -> bool {
    static ENGINE: LazyLock<clap::Command> = LazyLock::new(|| Flags::augment_args(clap::Command::new("minijs")));

    let flag = normalize_flag(flag);
    let name = flag.strip_prefix("--").and_then(|flag| flag.split('=').next());
    let mut known = ENGINE.get_arguments().flat_map(clap::Arg::get_long_and_visible_aliases).flatten();
    known.any(|known| Some(known) == name)
}

fn run(options: &Options) -> io::Result<Tally> {
    let known = options.known_failures.as_deref().map(KnownFailures::load).transpose().map_err(io::Error::other)?;
    let files = find_tests(options)?;
    let runs: Vec<_> = files
        .iter()
        .flat_map(|file| options.variants.iter().map(move |&variant| (variant.label(&file.name), (file, variant))))
        .collect();
    let engine = options.engine.clone().map_or_else(std::env::current_exe, Ok)?;
    let records = run_suite(&runs, options.jobs, &known.unwrap_or_default(), |&(file, variant)| {
        run_test(options, &engine, file, variant).unwrap_or_else(|error| Outcome::Failed(Failure::not_started(error)))
    })?;

    let tally = Tally::of(&records);
    writeln!(Patient(io::stdout()), "{tally}")?;
    if let Some(path) = &options.junit {
        junit::write(path, &records)
            .map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(tally)
}

fn find_tests(options: &Options) -> io::Result<Vec<TestFile>> {
    let mut tests = Vec::new();
    for path in &options.paths {
        path.metadata().map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))?;
        let mut files = find_files(path, &["js", "mjs"])?;
        let is_fixture = |file: &Path| file.iter().skip(path.iter().count()).any(|folder| folder == FIXTURES_FOLDER);
        files.retain(|file| !file.ends_with(HARNESS_NAME) && !is_fixture(file));
        if files.is_empty() {
            return Err(io::Error::other(format!("no tests in {}", path.display())));
        }
        files.retain(|file| !options.exclude.iter().any(|text| file.to_string_lossy().contains(text)));
        tests.extend(files.into_iter().map(TestFile::locate));
    }
    Ok(tests)
}

fn run_test(options: &Options, engine: &Path, test: &TestFile, variant: Variant) -> io::Result<Outcome> {
    let directives = test.read_directives()?;
    let mode: Vec<&str> =
        variant.flags().iter().copied().chain(options.engine_flags.iter().map(String::as_str)).collect();
    if variant.contradicts(&directives.flags, &mode) {
        return Ok(Outcome::Skipped);
    }
    let harness = options.harness.as_deref().or(test.harness.as_deref());
    let mut command = Command::new(engine);
    command.args(&mode).args(directives.flags.iter().filter(|flag| is_engine_flag(flag)));
    // A suite's harness may use natives whether or not a test asks for them.
    let allows_natives = command.get_args().any(|flag| normalize_flag(&flag.to_string_lossy()) == ALLOW_NATIVES);
    command.args((harness.is_some() && !allows_natives).then_some(ALLOW_NATIVES));
    command.arg(harness.unwrap_or(Path::new("-"))).args(&directives.files);
    command.args(directives.is_module.then_some("--module")).arg(&test.path);

    let input = if harness.is_some() { "" } else { BUILT_IN_HARNESS };
    let finished = run_process(&mut command, input.as_bytes(), options.timeout)?;
    if finished.ending == Ending::Exited(0) {
        return Ok(Outcome::Passed);
    }
    // Only this runner can supply the built-in harness.
    if harness.is_none() {
        command = Command::new(engine);
        command.arg("test").args(&mode).arg(&test.path);
    }
    Ok(Outcome::Failed(Failure::of_process(&finished, shell_command(&command))))
}
