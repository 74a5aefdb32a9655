//! Runs one program on one engine, checks what it prints, and takes its score or time and its peak memory.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use minijs_harness::{Ending, Failure, run_process, shell_command};

use crate::engines::{Engine, Peer};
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

/// One engine's runs of one program.
#[derive(Default)]
struct Series {
    runs: Vec<Measurement>,
    /// Empty if the program reports its own figures.
    startups: Vec<Duration>,
    problem: Option<Problem>,
}

impl Series {
    fn median(mut self) -> Cell {
        if let Some(problem) = self.problem {
            return Err(problem);
        }
        let first_iteration = median(self.runs.iter().filter_map(|run| run.first_iteration).collect());
        self.runs.sort_by(|a, b| a.speed.rate().total_cmp(&b.speed.rate()));
        let mut run = self.runs.swap_remove(self.runs.len() / 2);
        if let (Speed::Time(time), Some(startup)) = (&mut run.speed, median(self.startups)) {
            *time = time.saturating_sub(startup).max(SHORTEST_TIME);
        }
        Ok(Measurement { first_iteration, ..run })
    }
}

fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort_unstable();
    times.get(times.len() / 2).copied()
}

pub struct Meter {
    /// The working directory of every run, to which the library jobs' inputs are relative.
    pub directory: PathBuf,
    pub timeout: Duration,
    /// Whether a process's time is its processor time, not the clock's.
    pub uses_cpu_time: bool,
    /// The program whose time is the start-up.
    pub one_line: Program,
}

impl Meter {
    /// Each engine's median of `runs` runs. A machine's speed can change by half within a minute, so the engines take
    /// turns, and the start-up that is taken off a process's time is measured beside each run.
    pub fn measure(&self, engines: &[Engine], program: &Program, runs: usize) -> Result<Vec<Cell>> {
        let mut series: Vec<Series> = engines.iter().map(|_| Series::default()).collect();
        let mut turns: Vec<_> = engines.iter().zip(&mut series).collect();
        // V8 runs first, since the others' output may be checked against its own.
        turns.sort_by_key(|(engine, _)| engine.peer != Some(Peer::V8));
        let mut v8_output = None;
        for _ in 0..runs {
            for (engine, series) in turns.iter_mut().filter(|(_, series)| series.problem.is_none()) {
                if matches!(program.expected, Expected::Text(_) | Expected::SameAsV8) {
                    series.startups.push(self.startup(engine)?);
                }
                match self.measure_once(engine, program, v8_output.as_deref())? {
                    Ok(run) => series.runs.push(run),
                    Err(problem) => series.problem = Some(problem),
                }
                if engine.peer == Some(Peer::V8) {
                    v8_output = series.runs.first().map(|run| run.output.clone());
                }
            }
        }
        if v8_output.is_none() && matches!(program.expected, Expected::SameAsV8 | Expected::Job) {
            eprintln!("{}: the output is not checked, since V8 gave none", program.name);
        }
        Ok(series.into_iter().map(Series::median).collect())
    }

    /// Each engine's median time over `runs` runs with no wrapper, whose own start would count in so short a process.
    pub fn time_in_turn(&self, engines: &[Engine], program: &Program, runs: usize) -> Result<Vec<Duration>> {
        let mut times = vec![Vec::new(); engines.len()];
        for _ in 0..runs {
            for (engine, times) in engines.iter().zip(&mut times) {
                let words = engine.command_line(&program.scripts);
                times.push(run_process(uncached(&words[0]).args(&words[1..]), &[], self.timeout)?.elapsed);
            }
        }
        Ok(times.into_iter().filter_map(median).collect())
    }

    /// An engine's start-up, measured just as the programs are, so that the wrappers' time is part of it.
    fn startup(&self, engine: &Engine) -> Result<Duration> {
        match self.measure_once(engine, &self.one_line, None)? {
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
        let time = if self.uses_cpu_time { Duration::from_secs_f64(user + system) } else { finished.elapsed };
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
