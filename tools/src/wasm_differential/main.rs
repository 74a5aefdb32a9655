//! Runs random modules from `wasm-smith` on node, and on minijs in each tier and with both kinds of bounds check.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Result, ensure};
use arbitrary::Unstructured;
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Parser;
use minijs_harness::{Ending, Failure, KnownFailures, Outcome, Tally, run_process, run_suite, shell_command};
use wasm_smith::{Config, Module};

const MODULES_PER_PROGRAM: u64 = 250;
/// How many calls and iterations a module may make in all.
const FUEL: u32 = 2000;
/// With its usual stack, node may run out of that before a module runs out of fuel.
const NODE_FLAGS: &str = "--stack-size=7000";
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The first is also the reference if there is no node.
const VARIANTS: [&str; 6] = [
    "--interrupt-budget=4000000000 --no-guard-pages",
    "--interrupt-budget=4000000000 --no-cpu-extensions",
    "--always-opt --turbo-verify",
    "--always-opt --no-guard-pages --no-cpu-extensions",
    "--interrupt-budget=1 --no-concurrent-recompilation --turbo-verify",
    "--interrupt-budget=1 --no-concurrent-recompilation --no-guard-pages --gc-interval=200",
];

/// Compares the results, traps, globals and memories of random WebAssembly modules.
#[derive(Parser)]
struct Options {
    /// The minijs binary
    #[arg(long, default_value = "target/release/minijs")]
    minijs: PathBuf,
    /// The engine to compare with [default: minijs's baseline code]
    #[arg(long)]
    node: Option<PathBuf>,
    /// How many modules to run
    #[arg(long, default_value = "1000")]
    count: u64,
    /// The first module's seed. Each has the next
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Where a program that shows a difference is kept
    #[arg(long, value_name = "FOLDER", default_value = "target/wasm-differential")]
    output: PathBuf,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(tally) => ExitCode::from(u8::from(!tally.is_success())),
        Err(error) => {
            eprintln!("wasm-differential: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<Tally> {
    std::fs::create_dir_all(&options.output)?;
    let end = options.seed + options.count;
    let batches = (options.seed..end)
        .step_by(MODULES_PER_PROGRAM as usize)
        .map(|first| first..end.min(first + MODULES_PER_PROGRAM));
    let tests: Vec<_> = batches.map(|seeds| (format!("seeds {seeds:?}"), seeds)).collect();
    let run_one = |seeds: &Range<u64>| {
        compare(options, seeds.clone()).unwrap_or_else(|error| Outcome::Failed(Failure::not_started(error)))
    };
    let tally = Tally::of(&run_suite(&tests, None, &KnownFailures::default(), run_one)?);
    writeln!(std::io::stdout(), "{} modules in {} variants. Programs: {tally}", options.count, VARIANTS.len())?;
    Ok(tally)
}

/// What may differ between engines is left out: relaxed SIMD, the bits of NaNs, and sizes near their limits.
fn config(random: &mut fastrand::Rng) -> Config {
    let has_gc = random.u8(..3) == 0;
    Config {
        canonicalize_nans: true,
        relaxed_simd_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        compact_imports_enabled: false,
        limit_arrays_in_const_exprs: true,
        // Otherwise most functions end at their first access.
        disallow_traps: !has_gc && random.bool(),
        gc_enabled: has_gc,
        simd_enabled: random.bool(),
        exceptions_enabled: random.bool(),
        export_everything: true,
        max_imports: 0,
        min_types: 2,
        max_types: 12,
        min_funcs: 1,
        max_funcs: 6,
        max_globals: 10,
        max_tags: 3,
        max_data_segments: 2,
        max_element_segments: 2,
        max_instructions: 600,
        min_memories: 1,
        max_memories: 2,
        max_tables: 2,
        max_memory32_bytes: 3 << 16,
        max_memory64_bytes: 3 << 16,
        memory_max_size_required: true,
        max_table_elements: 50,
        table_max_size_required: true,
        ..Config::default()
    }
}

fn generate(seed: u64) -> Result<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(seed);
    loop {
        let mut choices = vec![0; 16 << 10];
        random.fill(&mut choices);
        if let Ok(mut module) = Module::new(config(&mut random), &mut Unstructured::new(&choices)) {
            module.ensure_termination(FUEL)?;
            return Ok(module.to_bytes());
        }
    }
}

fn output_of(engine: &Path, flags: &str, program: &Path) -> Result<(String, String)> {
    let mut command = Command::new(engine);
    command.args(flags.split_whitespace()).arg(program);
    let finished = run_process(&mut command, &[], TIME_LIMIT)?;
    let command = shell_command(&command);
    let last = finished.stdout.lines().last().unwrap_or_default();
    ensure!(
        matches!(finished.ending, Ending::Exited(0)),
        "{command} failed after {last:.20}: {:.600}",
        finished.stderr
    );
    Ok((finished.stdout, command))
}

fn compare(options: &Options, seeds: Range<u64>) -> Result<Outcome> {
    let path = options.output.join(format!("{}.js", seeds.start));
    let mut program = [include_str!("../wasm_suite/bits.js"), include_str!("exercise.js")].concat();
    for seed in seeds {
        program += &format!("exercise({seed}, {:?});\n", BASE64_STANDARD.encode(generate(seed)?));
    }
    std::fs::write(&path, program)?;
    let mut reference =
        options.node.as_ref().map(|node| output_of(node, NODE_FLAGS, &path)).transpose()?.map(|(text, _)| text);
    for flags in VARIANTS {
        let (found, command) = output_of(&options.minijs, flags, &path)?;
        let expected = reference.get_or_insert_with(|| found.clone());
        if found != *expected {
            let (expected, found) =
                expected.lines().zip(found.lines()).find(|(expected, found)| expected != found).unwrap_or_default();
            let output = format!("expected {expected}\n   found {found}");
            return Ok(Outcome::Failed(Failure {
                reason: "a difference".into(),
                output,
                command: Some(command),
                is_abnormal: false,
            }));
        }
    }
    std::fs::remove_file(path)?;
    Ok(Outcome::Passed)
}
