//! Runs a batch of programs in one process of an engine, and reads what each printed and which tiers it reached.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use minijs_harness::{Ending, run_process};

use crate::tree::Program;

pub const PRELUDE: &str = include_str!("prelude.js");

/// The flags of each way in which minijs is compared with its own interpreter.
pub const MODES: &[(&str, &str)] = &[
    ("default", ""),
    ("always-opt", "--always-opt --turbo-verify"),
    ("hasty", "--interrupt-budget=4 --no-concurrent-recompilation --turbo-verify"),
    ("eager", "--interrupt-budget=20 --no-concurrent-recompilation --turbo-verify"),
    ("warm", "--interrupt-budget=200 --no-concurrent-recompilation --turbo-verify"),
    ("old-processor", "--interrupt-budget=20 --no-concurrent-recompilation --no-cpu-extensions"),
    ("background", "--interrupt-budget=50"),
    ("generic", "--interrupt-budget=50 --no-concurrent-recompilation --no-context-specialization"),
    ("deopt", "--interrupt-budget=50 --no-concurrent-recompilation --deopt-every-n-times=97"),
    ("gc", "--interrupt-budget=50 --no-concurrent-recompilation --gc-interval=1000 --verify-heap"),
];

/// What the trace lines have that show a program reaching optimized code, OSR, deoptimization and vector code.
pub const EVENTS: [&str; 4] = ["[opt]", "[osr]", "[deopt]", " vectorized, "];

/// Makes node run its arguments as global scripts, with the promise jobs of each before the next.
const NODE_LOADER: &str = "(async () => { for (const f of process.argv.slice(1)) {
  vm.runInThisContext(fs.readFileSync(f, 'utf8'), f);
  await new Promise(setImmediate);
} })()";

const BASE_TIME_LIMIT: Duration = Duration::from_secs(10);
const TIME_LIMIT_PER_PROGRAM: Duration = Duration::from_secs(4);

pub struct Engine {
    pub name: &'static str,
    executable: PathBuf,
    flags: Vec<&'static str>,
    trace_flags: &'static [&'static str],
}

#[derive(Default)]
pub struct Outcome {
    /// What each program that ran to its end printed, by seed.
    pub results: HashMap<u64, String>,
    /// For each of [`EVENTS`], the seeds of the programs in which it happened.
    pub events: [HashSet<u64>; 4],
    /// Standard error without the trace lines, and how the process ended if it failed.
    pub complaints: String,
}

impl Engine {
    pub fn minijs(executable: &Path, name: &'static str, flags: &'static str) -> Engine {
        let trace_flags = &["--trace-opt", "--trace-osr", "--trace-deopt"];
        Engine { name, executable: executable.into(), flags: flags.split_whitespace().collect(), trace_flags }
    }

    pub fn node(executable: &Path) -> Engine {
        Engine { name: "node", executable: executable.into(), flags: vec!["-e", NODE_LOADER], trace_flags: &[] }
    }

    /// The command that runs the files which are added to it.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.flags);
        command
    }

    pub fn run(&self, batch: &Batch) -> Result<Outcome> {
        let limit = BASE_TIME_LIMIT + TIME_LIMIT_PER_PROGRAM * batch.files.len() as u32;
        let finished = run_process(self.command().args(self.trace_flags).args(&batch.files), b"", limit)
            .with_context(|| format!("cannot run {}", self.executable.display()))?;
        let mut outcome = Outcome::parse(&finished.stdout, &finished.stderr);
        if finished.ending != Ending::Exited(0) {
            outcome.complaints += &format!("{}: {:?}\n", self.name, finished.ending);
        }
        Ok(outcome)
    }
}

impl Outcome {
    fn parse(stdout: &str, stderr: &str) -> Outcome {
        let result = |line: &str| line.split_once(' ').and_then(|(seed, rest)| Some((seed.parse().ok()?, rest.into())));
        let mut outcome = Outcome { results: stdout.lines().filter_map(result).collect(), ..Outcome::default() };
        for line in stderr.lines() {
            for (_, seeds) in EVENTS.iter().zip(&mut outcome.events).filter(|(event, _)| line.contains(**event)) {
                seeds.extend(seed_in_trace(line));
            }
            if !EVENTS.iter().any(|event| line.starts_with(event)) {
                outcome.complaints += &format!("{line}\n");
            }
        }
        outcome
    }
}

fn seed_in_trace(line: &str) -> Option<u64> {
    line.split_once("program-")?.1.split_once(".js")?.0.parse().ok()
}

/// Programs written to a temporary folder, after the prelude.
pub struct Batch {
    _folder: tempfile::TempDir,
    files: Vec<PathBuf>,
}

impl Batch {
    pub fn write(programs: &[Program]) -> Result<Batch> {
        let folder = tempfile::tempdir()?;
        let sources = programs.iter().map(|program| (program.file_name(), program.root.to_string()));
        let mut files = Vec::new();
        for (name, source) in [("prelude.js".to_owned(), PRELUDE.to_owned())].into_iter().chain(sources) {
            let path = folder.path().join(name);
            fs::write(&path, source)?;
            files.push(path);
        }
        Ok(Batch { _folder: folder, files })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trace_lines_count_for_the_program_that_they_name() {
        let stderr =
            "[opt] see prelude.js:6:1\n[osr] f /tmp/program-12.js:3:1\n[deopt] f program-13.js:4:2\npanicked\n";
        let outcome = Outcome::parse("12 3:-7\n", stderr);
        assert_eq!(outcome.results[&12], "3:-7");
        assert_eq!(outcome.events, [HashSet::new(), HashSet::from([12]), HashSet::from([13]), HashSet::new()]);
        assert_eq!(outcome.complaints, "panicked\n");
    }
}
