//! Runs each program in `cases/`, all of kinds that other engines have got wrong, and compares what it prints with the
//! `.out` file beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn programs() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "js")).collect()
}

fn check_all(flags: &[&str]) {
    let programs = programs();
    assert!(!programs.is_empty());
    for program in programs {
        let output = Command::new(env!("CARGO_BIN_EXE_minijs")).args(flags).arg(&program).output().unwrap();
        let expected = fs::read_to_string(program.with_extension("out")).unwrap();
        assert!(output.status.success(), "{}: {}", program.display(), String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{}", program.display());
    }
}

#[test]
fn cases_print_their_output() {
    check_all(&[]);
}

#[test]
fn cases_print_their_output_when_always_optimized() {
    check_all(&["--always-opt"]);
}
