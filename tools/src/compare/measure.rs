//! Runs one program on one engine, checks what it prints, and takes its score or time and its peak memory.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use minijs_harness::{Ending, Failure, Finished, run_process, shell_command};

use crate::engines::Engine;
use crate::programs::{Expected, Program};

/// The status with which coreutils' `timeout` reports that the limit was reached.
const TIMEOUT_STATUS: i32 = 124;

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

pub struct Measurement {
    pub speed: Speed,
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
                times.push(run_process(Command::new(&words[0]).args(&words[1..]), &[], self.timeout)?.elapsed);
            }
        }
        Ok(times.iter_mut().map(|times| *times.select_nth_unstable(runs / 2).1).collect())
    }

    fn measure_once(&self, engine: &Engine, program: &Program, v8_output: Option<&str>) -> Result<Cell> {
        // A child's peak memory starts at that of its parent, so the engine has to be the child of a small program.
        let usage_file = tempfile::NamedTempFile::new()?;
        let mut command = Command::new("time");
        command.args(["--quiet", "--format=%M %U %S", "--output"]).arg(usage_file.path());
        command.args(["timeout", "--foreground", "--kill-after=1", &self.timeout.as_secs_f64().to_string()]);
        command.args(engine.command_line(&program.scripts)).current_dir(&self.directory);
        let finished = run_process(&mut command, &[], self.timeout + Duration::from_secs(10))
            .context("cannot run GNU time, which tools/install-peers installs")?;

        let usage = std::fs::read_to_string(usage_file.path())?;
        let usage: Vec<f64> = usage.split_whitespace().filter_map(|figure| figure.parse().ok()).collect();
        let [peak_kilobytes, user, system] = usage[..] else { return Ok(Err(Problem::Failed)) };
        let time = if self.uses_cpu_time { Duration::from_secs_f64(user + system) } else { finished.elapsed };
        let speed = check(program, &finished, v8_output).map(|score| score.map_or(Speed::Time(time), Speed::Score));
        if speed.is_err_and(|problem| problem != Problem::TimedOut) {
            let failure = Failure::of_process(&finished, String::new());
            eprintln!("{}\n  in {}: {}", failure.output, self.directory.display(), shell_command(&command));
        }
        Ok(speed.map(|speed| Measurement { speed, peak_kilobytes: peak_kilobytes as u64, output: finished.stdout }))
    }
}

/// Checks the status and output of a run, and gives its score if the program reports one.
fn check(program: &Program, finished: &Finished, v8_output: Option<&str>) -> Result<Option<f64>, Problem> {
    match finished.ending {
        Ending::Exited(0) => {}
        Ending::Exited(TIMEOUT_STATUS) | Ending::TimedOut => return Err(Problem::TimedOut),
        _ => return Err(Problem::Failed),
    }
    let expected = match &program.expected {
        Expected::Score => {
            let prefix = format!("{}: ", program.name);
            let score = finished.stdout.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok());
            return score.map(Some).ok_or(Problem::WrongOutput);
        }
        Expected::Text(text) => Some(text.as_str()),
        Expected::SameAsV8 => v8_output,
    };
    if expected.is_some_and(|text| text != finished.stdout) { Err(Problem::WrongOutput) } else { Ok(None) }
}
