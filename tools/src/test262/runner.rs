//! Runs one test262 file on the engine, in each of its modes, and decides whether it passed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use minijs_harness::{Ending, Failure, Finished, Outcome, run_process, shell_command};

use crate::metadata::{Metadata, Mode, Scope};

const STRICT_DIRECTIVE: &str = "\"use strict\";";

/// What is the same for every test of a run. The paths are absolute.
pub struct Runner {
    pub engine: PathBuf,
    pub engine_flags: Vec<String>,
    pub harness: PathBuf,
    pub scope: Scope,
    pub timeout: Duration,
}

impl Runner {
    pub fn run(&self, test: &Path) -> Outcome {
        self.run_modes(test).unwrap_or_else(|error| Outcome::Failed(Failure::not_started(error)))
    }

    fn run_modes(&self, test: &Path) -> Result<Outcome> {
        let source = std::fs::read_to_string(test)?;
        let metadata = Metadata::parse(&source)?;
        if !self.scope.contains(&metadata, &source) {
            return Ok(Outcome::Skipped);
        }
        for &mode in metadata.modes() {
            let mut command = self.command(test, &metadata, mode);
            let input = if mode == Mode::Strict { format!("{STRICT_DIRECTIVE}{source}") } else { String::new() };
            let finished = run_process(&mut command, input.as_bytes(), self.timeout)?;
            if let Err(expected) = check(&metadata, &finished) {
                let mut failure = Failure::of_process(&finished, repeating_command(&command, test, mode));
                failure.reason += &format!(", expected {expected}");
                return Ok(Outcome::Failed(failure));
            }
        }
        Ok(Outcome::Passed)
    }

    fn command(&self, test: &Path, metadata: &Metadata, mode: Mode) -> Command {
        let mut command = Command::new(&self.engine);
        command.arg("--expose-262").args(&self.engine_flags);
        command.args(metadata.harness_files().iter().map(|file| self.harness.join(file)));
        match mode {
            Mode::Script => command.arg(test),
            Mode::Module => command.arg("--module").arg(test),
            // The changed source comes on standard input, whose imports are relative to the working directory.
            Mode::Strict => command.arg("-").current_dir(test.parent().unwrap_or(test)),
        };
        command
    }
}

fn repeating_command(command: &Command, test: &Path, mode: Mode) -> String {
    let line = shell_command(command);
    if mode != Mode::Strict {
        return line;
    }
    let enter = shell_command(Command::new("cd").args(command.get_current_dir()));
    let add_directive =
        shell_command(Command::new("sed").arg(format!("1s/^/{STRICT_DIRECTIVE}/")).args(test.file_name()));
    format!("({enter} && {add_directive} | {line})")
}

/// The error says what the test was expected to do.
fn check(metadata: &Metadata, finished: &Finished) -> Result<(), String> {
    if let Some(negative) = &metadata.negative {
        let threw = finished.ending == Ending::Exited(1) && reports_error(&finished.stderr, &negative.error_name);
        return threw.then_some(()).ok_or_else(|| format!("an uncaught {}", negative.error_name));
    }
    if finished.ending != Ending::Exited(0) {
        return Err("status 0".to_owned());
    }
    let completed = finished.stdout.lines().any(|line| line == "Test262:AsyncTestComplete")
        && !finished.stdout.contains("Test262:AsyncTestFailure");
    (completed || !metadata.has_flag("async")).then_some(()).ok_or_else(|| "$DONE() with no error".to_owned())
}

/// Whether the engine's report of an uncaught error names `error_name` as the error, not merely in quoted source.
fn reports_error(stderr: &str, error_name: &str) -> bool {
    stderr.lines().any(|line| {
        let line = line.strip_prefix("Uncaught ").unwrap_or(line);
        line.split([':', ' ']).next() == Some(error_name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(yaml: &str, status: i32, stdout: &str, stderr: &str) -> bool {
        let metadata = Metadata::parse(&format!("/*---\n{yaml}\n---*/")).unwrap();
        let (stdout, stderr) = (stdout.to_owned(), stderr.to_owned());
        check(&metadata, &Finished { ending: Ending::Exited(status), stdout, stderr, elapsed: Duration::ZERO }).is_ok()
    }

    #[test]
    fn a_negative_test_needs_the_named_error() {
        let yaml = "negative:\n  phase: parse\n  type: SyntaxError";
        assert!(passes(yaml, 1, "", "a.js:1:1\nSyntaxError: Unexpected token"));
        assert!(!passes(yaml, 1, "", "1 | new SyntaxError()\nTypeError: not a SyntaxError"));
        assert!(!passes(yaml, 0, "", ""));
    }

    #[test]
    fn an_async_test_must_report_completion_and_no_failure() {
        let yaml = "flags: [async]";
        assert!(passes(yaml, 0, "Test262:AsyncTestComplete\n", ""));
        assert!(!passes(yaml, 0, "", ""));
        assert!(!passes(yaml, 0, "Test262:AsyncTestFailure:Error\nTest262:AsyncTestComplete\n", ""));
    }
}
