//! The differential tester: generated programs must print the same in the interpreter, in the optimizer under each
//! stress flag, and on node.

mod engine;
mod generate;
mod grammar;
mod loops;
mod shrink;
mod tree;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;
use minijs_harness::{parse_seconds, shell_command};

use engine::{Batch, Engine, MODES, Outcome, PRELUDE};
use tree::Program;

/// Compares minijs's optimizer with its interpreter, and with node, on generated programs.
#[derive(Parser)]
struct Options {
    /// The shell to test
    #[arg(long, default_value = "target/release/minijs")]
    minijs: PathBuf,
    /// The shell whose interpreter gives the expected answers, such as a native one beside an emulated one [default:
    /// the shell to test]
    #[arg(long)]
    reference: Option<PathBuf>,
    /// Also compare with this node
    #[arg(long)]
    node: Option<PathBuf>,
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to try
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// How large they are, or of what kind
    #[arg(long, default_value = "full")]
    size: generate::Size,
    /// Start no more batches after this many seconds
    #[arg(long, value_parser = parse_seconds)]
    duration: Option<Duration>,
    /// The modes to compare with the interpreter [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(MODES.iter().map(|mode| mode.0)))]
    modes: Vec<String>,
    /// Run each batch in only one of the modes, taking them in turn
    #[arg(long)]
    rotate: bool,
    /// Programs for each process
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u64).range(1..))]
    batch: u64,
    /// Processes at a time [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
    /// Stop after this many failures
    #[arg(long, default_value_t = 5)]
    max_failures: usize,
    /// How long to spend on shrinking each failure, in seconds
    #[arg(long, default_value = "60", value_parser = parse_seconds)]
    shrink_time: Duration,
    /// Where to write failing programs
    #[arg(long, default_value = "target/differential")]
    out: PathBuf,
    /// Print the program for the seed, and run nothing
    #[arg(long)]
    print: bool,
}

#[derive(Default)]
struct Totals {
    programs: usize,
    /// Programs that reached optimized code, that did so by OSR, that deoptimized, and that had a loop vectorized.
    reached: [usize; 4],
    failures: usize,
}

struct Tester {
    options: Options,
    interpreter: Engine,
    modes: Vec<Engine>,
    node: Option<Engine>,
    next_batch: AtomicU64,
    started: Instant,
    totals: Mutex<Totals>,
    progress: ProgressBar,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    if options.print {
        print!("{PRELUDE}\n{}", generate::generate(options.seed, options.size).root);
        return Ok(ExitCode::SUCCESS);
    }
    let jobs = options.jobs.unwrap_or(std::thread::available_parallelism()?.get());
    let tester = Tester::new(options);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(|| tester.work())).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;
    tester.progress.finish_and_clear();

    let Totals { programs, reached: [optimized, osr, deoptimized, vectorized], failures } = *tester.totals();
    println!("{programs} programs: {optimized} reached optimized code, {osr} OSR, {deoptimized} deoptimization");
    println!("{vectorized} had a loop vectorized, and {failures} failed");
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Tester {
    fn new(options: Options) -> Tester {
        let wanted =
            MODES.iter().filter(|(name, _)| options.modes.is_empty() || options.modes.iter().any(|m| m == name));
        Tester {
            interpreter: Engine::minijs(options.reference.as_ref().unwrap_or(&options.minijs), "no-opt", "--no-opt"),
            modes: wanted.map(|(name, flags)| Engine::minijs(&options.minijs, name, flags)).collect(),
            node: options.node.as_deref().map(Engine::node),
            next_batch: AtomicU64::new(0),
            started: Instant::now(),
            totals: Mutex::default(),
            progress: ProgressBar::new(options.count),
            options,
        }
    }

    fn totals(&self) -> std::sync::MutexGuard<'_, Totals> {
        self.totals.lock().expect("a worker panicked")
    }

    fn should_stop(&self) -> bool {
        self.totals().failures >= self.options.max_failures
            || self.options.duration.is_some_and(|duration| self.started.elapsed() > duration)
    }

    fn work(&self) -> Result<()> {
        let Options { seed, count, batch, rotate, size, .. } = self.options;
        loop {
            let number = self.next_batch.fetch_add(1, Ordering::Relaxed);
            if number * batch >= count || self.should_stop() {
                return Ok(());
            }
            let offsets = number * batch..count.min((number + 1) * batch);
            let mut programs: Vec<_> = offsets.map(|offset| generate::generate(seed + offset, size)).collect();
            programs.sort_by_key(|program| program.tampers);
            let turn = number as usize % self.modes.len();
            self.test_batch(&programs, if rotate { &self.modes[turn..=turn] } else { &self.modes })?;
            self.progress.inc(programs.len() as u64);
        }
    }

    fn test_batch(&self, programs: &[Program], modes: &[Engine]) -> Result<()> {
        let batch = Batch::write(programs)?;
        let expected = self.interpreter.run(&batch)?;
        let mut events: [HashSet<u64>; 4] = Default::default();
        for engine in modes.iter().chain(&self.node) {
            let found = engine.run(&batch)?;
            let suspects: Vec<_> = programs.iter().filter(|program| !agree(&expected, &found, program)).collect();
            let [optimized, osr, deoptimized, vectorized] = &found.events;
            events[0].extend(optimized.union(osr));
            events[1].extend(osr);
            events[2].extend(deoptimized);
            events[3].extend(vectorized);
            if !suspects.is_empty() {
                self.investigate(engine, programs, &suspects, &found)?;
                break;
            }
        }
        let mut totals = self.totals();
        totals.programs += programs.len();
        totals.reached.iter_mut().zip(events).for_each(|(total, seeds)| *total += seeds.len());
        Ok(())
    }

    /// Reports the first suspect that also fails alone, shrunk, or else the whole batch.
    fn investigate(&self, engine: &Engine, batch: &[Program], suspects: &[&Program], found: &Outcome) -> Result<()> {
        for &suspect in suspects {
            let (expected, alone) = self.run_alone(engine, suspect)?;
            if agree(&expected, &alone, suspect) {
                continue;
            }
            // A program that shrinking has broken fails in both engines, so a failure of both cannot be shrunk.
            let ended = |expected: &Outcome, found: &Outcome| (expected.results.len(), found.results.len());
            let symptom = ended(&expected, &alone);
            let deadline = Instant::now() + self.options.shrink_time;
            self.progress.suspend(|| println!("shrinking seed {}, which fails in {}", suspect.seed, engine.name));
            let mut still_fails = |program: &Program| {
                let fails_alike = |(a, b): (Outcome, Outcome)| !agree(&a, &b, program) && ended(&a, &b) == symptom;
                symptom != (0, 0) && Instant::now() < deadline && self.run_alone(engine, program).is_ok_and(fails_alike)
            };
            let small = shrink::shrink(suspect.clone(), &mut still_fails);
            return self.report(engine, &[small], &(expected.complaints + &alone.complaints));
        }
        self.report(engine, batch, &format!("seed {} fails only in its batch\n{}", suspects[0].seed, found.complaints))
    }

    fn run_alone(&self, engine: &Engine, program: &Program) -> Result<(Outcome, Outcome)> {
        let batch = Batch::write(std::slice::from_ref(program))?;
        Ok((self.interpreter.run(&batch)?, engine.run(&batch)?))
    }

    fn report(&self, engine: &Engine, programs: &[Program], complaints: &str) -> Result<()> {
        let folder = self.options.out.join(format!("{}-{}", programs[0].seed, engine.name));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("0-prelude.js"), PRELUDE)?;
        for (position, program) in programs.iter().enumerate() {
            fs::write(folder.join(format!("1-{position:04}-{}", program.file_name())), program.root.to_string())?;
        }
        let command = format!("{} {}/*.js", shell_command(&engine.command()), folder.display());
        self.progress.suspend(|| println!("differs from --no-opt: {command}\n{complaints}"));
        self.totals().failures += 1;
        Ok(())
    }
}

/// Whether the program ran to its end in both engines, with one result.
fn agree(expected: &Outcome, found: &Outcome, program: &Program) -> bool {
    expected.results.get(&program.seed).is_some_and(|result| found.results.get(&program.seed) == Some(result))
}
