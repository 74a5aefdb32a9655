//! The commands that start with a dot.

use std::ops::ControlFlow;
use std::path::Path;

use minijs::Result;

use super::Session;
use crate::{files, output};

pub(super) const NAMES: [&str; 4] = [".break", ".exit", ".help", ".load"];

const HELP: &str = "\
.break      Drop the unfinished input
.exit       Leave
.help       Show this help
.load FILE  Run a file as if it had been typed

Tab completes names, Ctrl-R searches the history, and _ is the last result.
Ctrl-C stops running code or drops the input. Ctrl-D leaves.
";

/// The command on a line and its argument. In the middle of an input, other names after a dot are properties.
pub(super) fn parse(line: &str, starts_input: bool) -> Option<(&str, &str)> {
    let line = line.trim();
    let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = command.strip_prefix('.')?;
    let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    (if starts_input { is_word } else { matches!(line, ".break" | ".exit") }).then_some((command, argument.trim()))
}

impl Session<'_> {
    pub(super) fn run_command(&mut self, command: &str, argument: &str) -> Result<ControlFlow<()>> {
        match command {
            ".exit" => return Ok(ControlFlow::Break(())),
            ".break" => self.unfinished.clear(),
            ".help" => output::write(HELP)?,
            ".load" if argument.is_empty() => output::write_error("Usage: .load FILE\n"),
            ".load" => match files::read_text(Path::new(argument)) {
                Ok(source) => {
                    let started = self.shell.engine.eval_interactive(argument, &source);
                    self.conclude(started)?;
                }
                Err(reason) => output::write_error(&format!("minijs: {reason}\n")),
            },
            _ => output::write_error(&format!("Unknown command {command}. Type .help for the list.\n")),
        }
        Ok(ControlFlow::Continue(()))
    }
}
