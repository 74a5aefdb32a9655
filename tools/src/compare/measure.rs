//! Runs one program on one engine, checks what it prints, and takes its score or time and its peak memory.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use minijs_harness::{Ending, Failure, run_process, shell_command};

use crate::engines::Engine;
use crate::programs::{Expected, Program};

/// The status with which coreutils' `timeout` reports that the limit was reached.
const TIMEOUT_STATUS: i32 = 124;

/// What is left of a time without the start-up is noise below this.
const SHORTEST_TIME: Duration = Duration::from_millis(1);

/// How fast a run was.
#[derive(Clone, Copy)]
pub enum Speed {
    Score(f64),
    Time(Duration),
}

impl Speed {
    /// A figure that is proportional to speed.
    pub fn rate(self) -> f64 {
        match self {
            Self::Score(score) => score,
            Self::Time(time) => time.as_secs_f64().recip(),
        }
    }
}

#[derive(Clone)]
pub struct Measurement {
    pub speed: Speed,
    /// For a job, whose speed is that of its steady state: the time to load it and to run it once.
    pub first_iteration: Option<Duration>,
    pub peak_kilobytes: u64,
    pub output: String,
}

/// Why a run has no figure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    TimedOut,
    Failed,
    WrongOutput,
}

pub type Cell = Result<Measurement, Problem>;

pub struct Meter {
    /// The working directory of every run, to which the library jobs' inputs are relative.
    pub directory: PathBuf,
    pub timeout: Duration,
    /// Whether a process's time is its processor time, not the clock's.
    pub uses_cpu_time: bool,
}

impl Meter {
    /// The median of `runs` runs. `v8_output` is what V8 printed for this program, if it has run.
    pub fn measure(&self, engine: &Engine, program: &Program, runs: usize, v8_output: Option<&str>) -> Result<Cell> {
        let mut measurements = Vec::new();
        for _ in 0..runs {
            match self.measure_once(engine, program, v8_output)? {
                Ok(measurement) => measurements.push(measurement),
                problem => return Ok(problem),
            }
        }
        measurements.sort_by(|a, b| a.speed.rate().total_cmp(&b.speed.rate()));
        Ok(Ok(measurements.swap_remove(runs / 2)))
    }

    /// Each engine's median time over `runs` runs with no wrapper, whose own start would count in so short a process.
    /// The engines take turns, so that a change in the machine's speed falls on all alike.
    pub fn time_in_turn(&self, engines: &[Engine], program: &Program, runs: usize) -> Result<Vec<Duration>> {
        let mut times = vec![Vec::new(); engines.len()];
        for _ in 0..runs {
            for (engine, times) in engines.iter().zip(&mut times) {
                let words = engine.command_line(&program.scripts);
                times.push(run_process(uncached(&words[0]).args(&words[1..]), &[], self.timeout)?.elapsed);
            }
        }
        Ok(times.iter_mut().map(|times| *times.select_nth_unstable(runs / 2).1).collect())
    }

    /// An engine's start-up, measured just as the programs are, so that the wrappers' time is part of it.
    pub fn startup(&self, engine: &Engine, one_line: &Program, runs: usize) -> Result<Duration> {
        match self.measure(engine, one_line, runs, None)? {
            Ok(Measurement { speed: Speed::Time(time), .. }) => Ok(time),
            _ => anyhow::bail!("{} cannot run a one-line script", engine.name),
        }
    }

    fn measure_once(&self, engine: &Engine, program: &Program, v8_output: Option<&str>) -> Result<Cell> {
        // A child's peak memory starts at that of its parent, so the engine has to be the child of a small program.
        let usage_file = tempfile::NamedTempFile::new()?;
        let mut command = uncached("time");
        command.args(["--quiet", "--format=%M %U %S", "--output"]).arg(usage_file.path());
        command.args(["timeout", "--foreground", "--kill-after=1", &self.timeout.as_secs_f64().to_string()]);
        command.args(engine.command_line(&program.scripts)).current_dir(&self.directory);
        let finished = run_process(&mut command, &[], self.timeout + Duration::from_secs(10))
            .context("cannot run GNU time, which tools/install-peers installs")?;

        let usage = std::fs::read_to_string(usage_file.path())?;
        let usage: Vec<f64> = usage.split_whitespace().filter_map(|figure| figure.parse().ok()).collect();
        let [peak_kilobytes, user, system] = usage[..] else { return Ok(Err(Problem::Failed)) };
        let whole = if self.uses_cpu_time { Duration::from_secs_f64(user + system) } else { finished.elapsed };
        let time = whole.saturating_sub(engine.startup).max(SHORTEST_TIME);
        let measurement = Measurement {
            speed: Speed::Time(time),
            first_iteration: None,
            peak_kilobytes: peak_kilobytes as u64,
            output: finished.stdout.clone(),
        };
        let cell = check(program, finished.ending, measurement, v8_output);
        if cell.as_ref().is_err_and(|&problem| problem != Problem::TimedOut) {
            let failure = Failure::of_process(&finished, String::new());
            eprintln!("{}\n  in {}: {}", failure.output, self.directory.display(), shell_command(&command));
        }
        Ok(cell)
    }
}

/// A command under which minijs keeps no bytecode from an earlier run.
pub fn uncached(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("MINIJS_CACHE", "off");
    command
}

/// Checks the status and output of a run, and takes its figures from the output if the program reports its own.
fn check(program: &Program, ending: Ending, mut run: Measurement, v8_output: Option<&str>) -> Cell {
    match ending {
        Ending::Exited(0) => {}
        Ending::Exited(TIMEOUT_STATUS) | Ending::TimedOut => return Err(Problem::TimedOut),
        _ => return Err(Problem::Failed),
    }
    let figure = |prefix: &str| -> Result<f64, Problem> {
        run.output.lines().find_map(|line| line.strip_prefix(prefix)?.parse().ok()).ok_or(Problem::WrongOutput)
    };
    let is_right = match &program.expected {
        Expected::Score => {
            run.speed = Speed::Score(figure(&format!("{}: ", program.name))?);
            true
        }
        Expected::Job => {
            run.first_iteration = Some(Duration::from_secs_f64(figure("first ")? / 1e3));
            run.speed = Speed::Time(Duration::from_secs_f64(figure("steady ")? / 1e3));
            v8_output.is_none_or(|text| text.lines().next() == run.output.lines().next())
        }
        Expected::Text(text) => *text == run.output,
        Expected::SameAsV8 => v8_output.is_none_or(|text| text == run.output),
    };
    if is_right { Ok(run) } else { Err(Problem::WrongOutput) }
}
