//! Says where minijs spends a program's time, from the samples that Linux's `perf` takes.

use anyhow::{Context, Result, ensure};
use minijs_harness::run_process;

use crate::engines::Engine;
use crate::measure::{Meter, uncached};
use crate::programs::Program;
use crate::report::line;

/// Each part of the engine, with the texts that mark its threads and symbols. The first that matches counts.
const PARTS: [(&str, &[&str]); 7] = [
    ("machine code", &["[JIT]"]),
    ("compiler", &["minijs compiler", "minijs_turbo", "minijs_machine", "minijs_x64", "regalloc2", "minijs::tiering"]),
    ("parser", &["minijs_parser", "minijs_bytecode", "boa_"]),
    ("collector", &["minijs_heap", "Trace>::trace"]),
    ("interpreter", &["minijs_interpreter::dispatch", "minijs_interpreter::entry"]),
    ("slow paths", &["minijs_interpreter"]),
    ("builtins", &["minijs_", "num_bigint"]),
];

/// The percentage of each part, and last that of the rest: the allocator, the C library and the kernel.
type Shares = [f64; PARTS.len() + 1];

pub fn table(meter: &Meter, engine: &Engine, programs: &[Program]) -> Result<String> {
    let mut text = line("Program", PARTS.iter().map(|&(name, _)| name).chain(["other"]).map(str::to_owned));
    text += &line("---", std::iter::repeat_n("---:".to_owned(), PARTS.len() + 1));
    for program in programs {
        let shares = sum_report(&profile(meter, engine, program)?);
        text += &line(&program.name, shares.iter().map(|share| format!("{share:.0}%")));
    }
    Ok(text)
}

/// `perf`'s report: a line for each symbol, which starts with its percentage.
fn profile(meter: &Meter, engine: &Engine, program: &Program) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let samples = folder.path().join("perf.data");
    let mut words = engine.command_line(&program.scripts);
    words.insert(1, "--perf-basic-prof".into());
    let mut record = uncached("perf");
    record.args(["record", "--quiet", "--output"]).arg(&samples).args(words).current_dir(&meter.directory);
    run_process(&mut record, &[], meter.timeout).context("cannot run perf")?;
    let report =
        uncached("perf").args(["report", "--stdio", "--sort=comm,dso,symbol", "--input"]).arg(&samples).output()?;
    ensure!(report.status.success(), "perf has no samples of {}", program.name);
    Ok(String::from_utf8_lossy(&report.stdout).into_owned())
}

fn sum_report(report: &str) -> Shares {
    let mut shares = Shares::default();
    for row in report.lines() {
        let Some((percentage, place)) = row.split_once('%') else { continue };
        let Ok(percentage) = percentage.trim().parse::<f64>() else { continue };
        let part = PARTS.iter().position(|(_, marks)| marks.iter().any(|mark| place.contains(mark)));
        shares[part.unwrap_or(PARTS.len())] += percentage;
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::sum_report;

    #[test]
    fn each_sample_counts_for_one_part() {
        let report = "\
# Overhead  Command  Shared Object  Symbol
    50.00%  minijs          [JIT] tid 7  [.] blur
    20.00%  minijs compiler minijs       [.] mi_malloc
    10.00%  minijs          minijs       [.] minijs_interpreter::dispatch::run
     5.00%  minijs          minijs       [.] minijs_interpreter::operations::load::load
    15.00%  minijs          libc.so.6    [.] memcpy";
        assert_eq!(sum_report(report), [50.0, 20.0, 0.0, 0.0, 10.0, 5.0, 0.0, 15.0]);
    }
}
