//! The engines under comparison, and how each is told to run a list of files as global scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

/// Another engine to compare minijs with.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Peer {
    V8,
    Jsc,
    Quickjs,
}

/// One column of the comparison.
pub struct Engine {
    pub name: String,
    /// `None` for minijs.
    pub peer: Option<Peer>,

    program: PathBuf,
    /// The arguments before the scripts.
    arguments: Vec<OsString>,
}

impl Engine {
    /// minijs with `flags`, which spaces separate.
    pub fn minijs(program: &Path, flags: &str) -> Self {
        let name = format!("minijs {flags}").trim().to_owned();
        Self {
            name,
            peer: None,

            program: program.into(),
            arguments: flags.split_whitespace().map(Into::into).collect(),
        }
    }

    /// `peer`, if it is in the folder `programs` or on the `PATH`. `support` holds the scripts that adapt each shell.
    pub fn find_peer(peer: Peer, programs: &Path, support: &Path) -> Option<Self> {
        let adapter = |file: &str| support.join(file).into_os_string();
        let (name, file, arguments) = match peer {
            Peer::V8 => ("V8", "node", vec![adapter("node.cjs")]),
            Peer::Jsc => ("JavaScriptCore", "jsc", vec![adapter("jsc.js")]),
            Peer::Quickjs => {
                ("QuickJS", "qjs", vec!["--script".into(), "--std".into(), "-I".into(), adapter("quickjs.js")])
            }
        };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(programs.to_owned()).chain(std::env::split_paths(&path));
        let program = folders.map(|folder| folder.join(file)).find(|program| program.is_file())?;
        Some(Self { name: name.to_owned(), peer: Some(peer), program, arguments })
    }

    /// Its name in a table of whole processes, where a peer is its shell and not only its engine.
    pub fn shell_name(&self) -> &str {
        if self.peer == Some(Peer::V8) { "node" } else { &self.name }
    }

    /// The program and arguments that run `scripts` in order, in one global. A module is run by node's rules.
    pub fn command_line(&self, scripts: &[PathBuf]) -> Vec<OsString> {
        let mut words = vec![self.program.clone().into_os_string()];
        match (self.peer, scripts.iter().any(|script| script.extension().is_some_and(|extension| extension == "mjs"))) {
            (Some(Peer::V8), true) => {}
            (None, true) => words.extend(["run".into()].into_iter().chain(self.arguments.iter().cloned())),
            _ => words.extend(self.arguments.iter().cloned()),
        }
        for (index, script) in scripts.iter().enumerate() {
            if self.peer == Some(Peer::Quickjs) && index + 1 < scripts.len() {
                words.push("-I".into());
            }
            words.push(script.into());
        }
        words
    }
}
