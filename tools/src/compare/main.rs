//! Runs the same programs on minijs and on each installed peer, and prints the ratios as Markdown.

mod engines;
mod measure;
mod programs;
mod report;
mod shares;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use engines::{Engine, Peer};
use measure::{Meter, Problem, Speed};
use minijs_harness::parse_seconds;
use programs::{Group, Program, Sources};
use report::Row;

/// Start-up takes about a millisecond, so one run would be mostly noise.
const STARTUP_RUNS: usize = 101;

/// Compares minijs with V8, JavaScriptCore and QuickJS. Run it from the repository's root, after tools/install-peers.
#[derive(Parser)]
struct Options {
    /// The groups of programs to run [default: all]
    groups: Vec<Group>,
    /// The minijs binary
    #[arg(long, default_value = "target/release/minijs")]
    engine: PathBuf,
    /// Also run minijs with these flags, separated by spaces, in a column of its own; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    flags: Vec<String>,
    /// The peers to run, of those that are installed
    #[arg(long, value_delimiter = ',', default_value = "v8,jsc,quickjs")]
    peers: Vec<Peer>,
    /// Run no peer
    #[arg(long, conflicts_with = "peers")]
    no_peers: bool,
    /// Run only the programs with these names
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    only: Vec<String>,
    /// Run each part of Octane for one second or one iteration, with no warm-up
    #[arg(long)]
    short: bool,
    /// Take the median of this many runs
    #[arg(long, value_name = "N", default_value = "1")]
    runs: NonZeroUsize,
    /// Time processes by their processor time, which is steadier on a busy machine. Octane times itself by the clock
    #[arg(long)]
    cpu_time: bool,
    /// Also print peak resident memory
    #[arg(long)]
    memory: bool,
    /// Only show where minijs spends each program's time. It needs perf, and an --engine with symbols
    #[arg(long)]
    shares: bool,
    /// The time limit for one program on one engine
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = parse_seconds)]
    timeout: Duration,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(is_correct) => ExitCode::from(u8::from(!is_correct)),
        Err(error) => {
            eprintln!("compare: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Prints the tables, and tells whether minijs was free of failures and wrong outputs.
fn run(options: &Options) -> Result<bool> {
    let sources = Sources {
        benches: resolve("benches", "run this from the repository's root")?,
        packages: resolve("target/workloads/node_modules", "run tools/install-peers")?,
        short_octane: options.short,
    };
    let engines = find_engines(options, &sources)?;
    let meter = Meter {
        directory: sources.packages.clone(),
        timeout: options.timeout,
        uses_cpu_time: options.cpu_time,
        one_line: Group::Startup.programs(&sources)?.pop().context("there is no start-up script")?,
    };

    let selected = select_programs(options, &sources)?;
    if options.shares {
        for (group, programs) in selected {
            println!("## {}\n\n{}", group.title(), shares::table(&meter, &engines[0], &programs)?);
        }
        return Ok(true);
    }
    let mut is_correct = true;
    for (group, programs) in selected {
        let names: Vec<&str> = engines
            .iter()
            .map(|engine| if group == Group::Startup { engine.shell_name() } else { &engine.name })
            .collect();
        let measure = |program| measure_row(&meter, &engines, group, program, options.runs.get());
        let rows = programs.iter().map(measure).collect::<Result<Vec<_>>>()?;
        print_speeds(group, &names, &rows);
        if options.memory || group == Group::Startup {
            println!("{}", report::memory_table(&names, &rows));
        }
        let mut cells = rows.iter().flat_map(|row| engines.iter().zip(&row.cells));
        is_correct &=
            cells.all(|(engine, cell)| engine.peer.is_some() || matches!(cell, Ok(_) | Err(Problem::TimedOut)));
    }
    Ok(is_correct)
}

fn print_speeds(group: Group, names: &[&str], rows: &[Row]) {
    if group != Group::Packages {
        return println!("## {}\n\n{}", group.title(), report::speed_table(names, rows));
    }
    let firsts: Vec<Row> = rows.iter().map(Row::first_iterations).collect();
    println!("## Packages: loading and the first iteration\n\n{}", report::speed_table(names, &firsts));
    println!("## Packages: the steady state\n\n{}", report::speed_table(names, rows));
    println!("Both together: {}\n", report::overall_means(names, &firsts.iter().chain(rows).collect::<Vec<_>>()));
}

fn resolve(path: impl AsRef<Path>, advice: &str) -> Result<PathBuf> {
    path.as_ref().canonicalize().with_context(|| format!("cannot find {} ({advice})", path.as_ref().display()))
}

fn find_engines(options: &Options, sources: &Sources) -> Result<Vec<Engine>> {
    let minijs = resolve(&options.engine, "run cargo build --release")?;
    let mut engines = vec![Engine::minijs(&minijs, "")];
    engines.extend(options.flags.iter().map(|flags| Engine::minijs(&minijs, flags)));
    if !options.no_peers {
        let (programs, support) = (std::path::absolute("target/peers/conda/bin")?, sources.benches.join("support"));
        engines.extend(options.peers.iter().filter_map(|&peer| Engine::find_peer(peer, &programs, &support)));
    }
    Ok(engines)
}

fn select_programs(options: &Options, sources: &Sources) -> Result<Vec<(Group, Vec<Program>)>> {
    let mut selected = Vec::new();
    for &group in if options.groups.is_empty() { Group::value_variants() } else { &options.groups } {
        let mut programs = group.programs(sources)?;
        if !options.only.is_empty() {
            programs.retain(|program| options.only.iter().any(|name| name.eq_ignore_ascii_case(&program.name)));
        }
        if !programs.is_empty() {
            selected.push((group, programs));
        }
    }
    for name in &options.only {
        let mut programs = selected.iter().flat_map(|(_, programs)| programs);
        ensure!(programs.any(|program| name.eq_ignore_ascii_case(&program.name)), "no program is named {name}");
    }
    Ok(selected)
}

fn measure_row(meter: &Meter, engines: &[Engine], group: Group, program: &Program, runs: usize) -> Result<Row> {
    let mut cells = meter.measure(engines, program, runs)?;
    if group == Group::Startup {
        for (cell, time) in cells.iter_mut().zip(meter.time_in_turn(engines, program, STARTUP_RUNS)?) {
            cell.iter_mut().for_each(|measurement| measurement.speed = Speed::Time(time));
        }
    }
    for (engine, cell) in engines.iter().zip(&cells) {
        eprintln!("{} on {}: {}", program.name, engine.name, report::format_speed(cell));
    }
    Ok(Row { program: program.name.clone(), cells })
}
