//! Finds out what the linker takes by trying it. Its name says little: `cc` may run GNU ld, gold, lld or mold.

use std::path::PathBuf;
use std::process::Command;

/// It unwinds, so that a flag that breaks unwinding is noticed too.
const PROBE: &str = "fn main() { std::panic::catch_unwind(|| panic!()).unwrap_err(); }";

pub struct Linker {
    rustc: PathBuf,
    scratch: PathBuf,
    /// The flags for rustc that have worked so far.
    flags: Vec<String>,
}

impl Linker {
    pub fn new(rustc: PathBuf, scratch: PathBuf) -> Self {
        Linker { rustc, scratch, flags: Vec::new() }
    }

    /// Whether a program links and runs with `flag` added to those that have worked. If so, the flag is kept.
    pub fn try_flag(&mut self, flag: &str) -> bool {
        let source = self.scratch.join("probe.rs");
        let program = self.scratch.join("probe");
        let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
        let works = std::fs::write(&source, PROBE).is_ok()
            && succeeds(Command::new(&self.rustc).arg(&source).arg("-o").arg(&program).args(&self.flags).arg(flag))
            && succeeds(&mut Command::new(&program));
        if works {
            self.flags.push(flag.to_owned());
        }
        works
    }
}
