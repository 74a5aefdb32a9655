//! `minijs run`: one program, by node's rules.

use super::{Layer, absolute, own_name};
use crate::files::{self, STANDARD_INPUT};
use crate::flags::{self, Flags};
use crate::globals;
use crate::report::Failure;
use crate::shell::Shell;
use clap::Parser;
use minijs_node::{Node, Preload, Program, Settings};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Set by `node:child_process` for a command that names this program, which the script takes to be node.
const AS_NODE: &str = "MINIJS_AS_NODE";

const USAGE: &str = "minijs run [FLAGS] FILE [ARG...]
       minijs run [FLAGS] -e CODE | -p CODE [ARG...]";

/// Runs one file by node's rules. Every word after it is the script's.
#[derive(Parser, Default)]
#[command(name = "minijs", version, override_usage = USAGE, args_override_self = true)]
struct Arguments {
    /// The file, or "-" for standard input, and its arguments
    #[arg(value_name = "FILE", trailing_var_arg = true)]
    words: Vec<OsString>,
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run CODE and print its result
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    print: Option<String>,
    /// First require MODULE
    #[arg(short, long, value_name = "MODULE")]
    require: Vec<String>,
    /// First import MODULE
    #[arg(long, value_name = "MODULE")]
    import: Vec<String>,
    /// Add the variables in FILE to process.env
    #[arg(long, value_name = "FILE")]
    env_file: Vec<String>,
    /// Add a condition for the "exports" and "imports" of packages
    #[arg(short = 'C', long, value_name = "NAME")]
    conditions: Vec<String>,
    /// Do not print warnings
    #[arg(long)]
    no_warnings: bool,
    /// Do not emit warnings of deprecation
    #[arg(long)]
    no_deprecation: bool,
    /// Node's flags for what minijs always does.
    #[arg(long, hide = true, action = clap::ArgAction::Count, aliases = ["experimental-strip-types", "experimental-require-module"])]
    enable_source_maps: u8,
    #[command(flatten)]
    flags: Flags,
}

/// Runs the command and gives its status, unless the command line is the plain shell's.
pub fn main_if_asked() -> Option<ExitCode> {
    let mut words = std::env::args_os().peekable();
    let is_called_node =
        words.next().is_some_and(|name| Path::new(&name).file_stem().is_some_and(|stem| stem == "node"));
    if words.next_if(|command| command == "run").is_none() && !is_called_node && std::env::var_os(AS_NODE).is_none() {
        return None;
    }
    let (arguments, flag_words) = parse(words.collect());
    let flags = arguments.flags.clone();
    Some(crate::with_stack_for(&flags, move || {
        let node = Node::new(arguments.settings(flag_words));
        match Shell::without_globals(&arguments.flags, Layer { node: node.clone(), due: None }) {
            Ok(mut shell) => {
                let outcome = run(&mut shell, &node, arguments);
                crate::conclude(shell, outcome)
            }
            Err(error) => Failure::from(error).report(),
        }
    }))
}

/// Gives the words that were flags too. On a bad flag or `--help` it prints and exits.
fn parse(mut words: Vec<OsString>) -> (Arguments, Vec<String>) {
    // A short run notices the setting up of clap.
    if words.first().is_some_and(|first| !first.as_encoded_bytes().starts_with(b"-")) {
        return (Arguments { words, ..Arguments::default() }, Vec::new());
    }
    let command_line = [OsString::from("minijs")].into_iter().chain(words.iter().cloned());
    let mut arguments = Arguments::parse_from(flags::normalize(command_line));
    // The script gets its words as they were written.
    arguments.words = words.split_off(words.len() - arguments.words.len());
    let flags = words.iter().filter(|word| *word != "--").map(|word| word.to_string_lossy().into_owned());
    (arguments, flags.collect())
}

impl Arguments {
    fn code(&self) -> Option<&String> {
        self.eval.as_ref().or(self.print.as_ref())
    }

    fn file(&self) -> Option<&Path> {
        let first = self.words.first().filter(|&word| self.code().is_none() && word != STANDARD_INPUT);
        first.map(Path::new)
    }

    fn settings(&self, flag_words: Vec<String>) -> Settings {
        let mut words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        if let Some(file) = self.file() {
            words[0] = absolute(file);
        }
        Settings {
            argv0: own_name(),
            flags: flag_words,
            arguments: words,
            conditions: self.conditions.clone(),
            hides_warnings: self.no_warnings,
            hides_deprecations: self.no_deprecation,
        }
    }
}

fn run(shell: &mut Shell, node: &Node, arguments: Arguments) -> Result<(), Failure> {
    globals::install_web(&mut shell.engine, &shell.host)?;
    let prints_result = arguments.print.is_some();
    let program = match (arguments.file(), arguments.code().cloned()) {
        (Some(file), _) => match node.find_main(Path::new(&absolute(file))) {
            Some(found) => Program::File(found),
            // It may be a pipe, as in `minijs run <(...)`. Otherwise this says what is wrong.
            None => read_program(file, &file.display().to_string())?,
        },
        (None, Some(source)) => Program::Text { name: "[eval]".to_owned(), source, prints_result },
        (None, None) if arguments.words.is_empty() && std::io::IsTerminal::is_terminal(&std::io::stdin()) => {
            return Err(Failure::Usage(format!("name a file to run\nUsage: {USAGE}")));
        }
        (None, None) => read_program(Path::new(STANDARD_INPUT), "[stdin]")?,
    };
    let preloads: Vec<_> = (arguments.env_file.into_iter().rev().map(Preload::EnvironmentFile))
        .chain(arguments.require.into_iter().map(Preload::Require))
        .chain(arguments.import.into_iter().map(Preload::Import))
        .collect();
    node.run(&mut shell.engine, &preloads, &program, shell.deadline).map_err(|error| match error.kind() {
        minijs::ErrorKind::Interrupted => Failure::Timeout,
        _ => Failure::Script(error),
    })
}

fn read_program(path: &Path, name: &str) -> Result<Program, Failure> {
    let source = files::read_text(path).map_err(Failure::Usage)?;
    Ok(Program::Text { name: name.to_owned(), source, prints_result: false })
}
