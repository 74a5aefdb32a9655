//! Stands for `node/mod.rs` in a build without the node layer, which therefore never wakes.

use crate::files::FileLoader;
use minijs::{Context, Error, Result};
use std::path::Path;
use std::time::Instant;

pub struct Layer;

impl Layer {
    pub fn new(_file: Option<&Path>, _arguments: &[String]) -> Self {
        Layer
    }

    pub fn attach(&self, context: &mut Context) {
        context.set_module_loader(FileLoader);
    }

    pub fn set_main(&self, _name: &str) {}

    pub fn is_awake(&self) -> bool {
        false
    }

    pub fn next_due(&self) -> Option<Instant> {
        None
    }

    pub fn run_jobs(&mut self, context: &mut Context) -> Result<()> {
        context.run_jobs()
    }

    pub fn turn(&mut self, _: &mut Context, _limit: Instant) -> Result<()> {
        Ok(())
    }

    pub fn offer(&self, _: &mut Context, error: Error) -> Result<()> {
        Err(error)
    }

    pub fn announce_idleness(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    pub fn finish(&self, _: &mut Context, outcome: Result<()>) -> Result<()> {
        outcome
    }

    pub fn hint(&self, _: &Error) -> Option<String> {
        None
    }
}

pub fn to_javascript(_name: &str, source: String) -> Result<String> {
    Ok(source)
}

pub mod command {
    use crate::report::Failure;
    use std::process::ExitCode;

    pub fn main_if_asked() -> Option<ExitCode> {
        let is_asked = std::env::args_os().nth(1).is_some_and(|command| command == "run");
        is_asked.then(|| Failure::Usage("this minijs was built without the node layer".to_owned()).report())
    }
}
