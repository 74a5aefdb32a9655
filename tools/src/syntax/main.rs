//! The differential tester of the front end. A program must be valid to minijs just when it is to node, and then have
//! the tree that acorn gives it, and compile. Where node and acorn disagree, either verdict passes and is counted.

mod generate;
mod print;
mod print_expression;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitCode, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Parser;
use minijs_parser::{ParseError, ProgramKind, Source, SourceOrigin, Unit};
use serde::Serialize;

use generate::{Grammar, Program};

/// The printers recurse down every chain.
const STACK_SIZE: usize = 1 << 30;
/// About how much text the oracle gets at a time.
const BATCH_BYTES: usize = 64 << 10;

/// Compares minijs's front end with node and acorn, on generated programs or on files.
#[derive(Parser)]
struct Options {
    /// Folders whose .js, .cjs and .mjs files to use, in place of generated programs
    folders: Vec<PathBuf>,
    /// The node to compare with
    #[arg(long, default_value = "node")]
    node: PathBuf,
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to try
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// Show the kinds of harmless difference too, each with its shortest program
    #[arg(long)]
    verbose: bool,
}

/// A program, with what minijs makes of it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    #[serde(skip)]
    name: String,
    text: String,
    is_module: bool,
    error: Option<String>,
    tree: String,
}

impl Case {
    fn new(name: String, Program { text, is_module }: Program) -> Self {
        let kind = if is_module { ProgramKind::Module } else { ProgramKind::Script };
        let source = Arc::new(Source::new(&name, text.as_str()));
        let error = minijs_parser::check(&source, kind, Default::default()).err().map(|error| error.message);
        // A late error or a panic stands in for the tree, and so differs from acorn's.
        let tree = match error {
            Some(_) => String::new(),
            None => match std::panic::catch_unwind(|| compile_and_print(&source, kind)) {
                Ok(printed) => printed.unwrap_or_else(|error| format!("{LATE_FAILURE}: {error}")),
                Err(_) => format!("{LATE_FAILURE}: a panic"),
            },
        };
        Case { name, text, is_module, error, tree }
    }
}

const LATE_FAILURE: &str = "it passed the pre-parser, but then there was";

fn compile_and_print(source: &Arc<Source>, kind: ProgramKind) -> Result<String, ParseError> {
    let options = Default::default();
    minijs_bytecode::compile(source, kind, SourceOrigin::Host, options)?.compile_all(options)?;
    let (outline, tree) = minijs_parser::parse(source, kind, SourceOrigin::Host, options)?;
    Ok(print::print(Unit { source, kind, outline: &outline, options }, &tree))
}

/// A file is a module if its name says so, or if it is valid only as one.
fn file_case(path: &Path) -> Option<Case> {
    let extension = path.extension()?.to_str().filter(|extension| ["js", "cjs", "mjs"].contains(extension))?;
    let text = std::fs::read_to_string(path).ok()?;
    let source = Arc::new(Source::new("", text.as_str()));
    let is_valid = |kind| minijs_parser::check(&source, kind, Default::default()).is_ok();
    // One that is valid as neither is tried as a module, so that node has the chance to accept it.
    let is_module = extension == "mjs" || extension == "js" && !is_valid(ProgramKind::Script);
    Some(Case::new(path.display().to_string(), Program { text, is_module }))
}

/// `oracle.cjs`, running.
struct Oracle {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Oracle {
    fn start(node: &Path) -> Result<Self> {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax/oracle.cjs");
        let mut process = Command::new(node)
            .args(["--experimental-vm-modules", "--no-warnings", "--stack-size=4000"])
            .arg(script)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", node.display()))?;
        let input = process.stdin.take().expect("it is piped");
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Oracle { process, input, output })
    }

    /// An outcome and its detail for each case.
    fn judge(&mut self, cases: &[Case]) -> Result<Vec<(String, String)>> {
        // node's reader would take these two for the ends of lines.
        let request = serde_json::to_string(cases)?.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
        writeln!(self.input, "{request}")?;
        let mut answer = Vec::new();
        self.output.read_until(b'\n', &mut answer)?;
        serde_json::from_slice(&answer).context("the oracle gave no answer; is `npm ci --prefix tools/lint` done?")
    }

    fn stop(mut self) -> Result<()> {
        drop(self.input);
        self.process.wait()?;
        Ok(())
    }
}

/// The cases that had one outcome with one detail.
struct Group {
    count: u64,
    shortest: Case,
}

fn run(options: &Options) -> Result<bool> {
    let grammar = Grammar::new();
    let mut cases: Box<dyn Iterator<Item = Case>> = if options.folders.is_empty() {
        let seeds = options.seed..options.seed + options.count;
        Box::new(seeds.map(|seed| Case::new(format!("seed {seed}"), grammar.program(seed))))
    } else {
        let entries = options.folders.iter().flat_map(walkdir::WalkDir::new).flatten();
        Box::new(entries.filter_map(|entry| file_case(entry.path())))
    };
    let mut oracle = Oracle::start(&options.node)?;
    let mut groups = BTreeMap::<(String, String), Group>::new();
    loop {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES
            && let Some(case) = cases.next()
        {
            bytes += case.text.len() + 1;
            batch.push(case);
        }
        if batch.is_empty() {
            break;
        }
        for (verdict, case) in oracle.judge(&batch)?.into_iter().zip(batch) {
            let is_our_fault = case.tree.starts_with(LATE_FAILURE) || case.tree.contains("IS-RESOLVED-WRONGLY");
            let verdict = if is_our_fault { ("FAILED".to_owned(), format!("{:.300}", case.tree)) } else { verdict };
            add(&mut groups, verdict, case);
        }
    }
    oracle.stop()?;
    Ok(report(&groups, options.verbose))
}

fn add(groups: &mut BTreeMap<(String, String), Group>, verdict: (String, String), case: Case) {
    match groups.get_mut(&verdict) {
        None => _ = groups.insert(verdict, Group { count: 1, shortest: case }),
        Some(group) => {
            group.count += 1;
            if case.text.len() < group.shortest.text.len() {
                group.shortest = case;
            }
        }
    }
}

/// Tells whether nothing failed.
fn report(groups: &BTreeMap<(String, String), Group>, verbose: bool) -> bool {
    let mut totals = BTreeMap::<&str, u64>::new();
    for ((outcome, detail), Group { count, shortest }) in groups {
        *totals.entry(outcome).or_default() += count;
        if outcome == "FAILED" || verbose && !detail.is_empty() {
            let goal = if shortest.is_module { "module" } else { "script" };
            let excerpt: String = shortest.text.chars().take(400).collect();
            println!("{outcome} ({count}): {detail}\n    {}, a {goal}: {excerpt:?}", shortest.name);
        }
    }
    totals.iter().for_each(|(outcome, count)| println!("{count:>9} {outcome}"));
    !totals.contains_key("FAILED")
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || run(&options))?;
    let has_passed = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
