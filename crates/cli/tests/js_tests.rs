//! Runs the repository's `js-tests` with `minijs test`, in every variant.

use std::process::Command;

fn check(variant: &str) {
    let output = Command::new(env!("CARGO_BIN_EXE_minijs"))
        .args(["test", "js-tests", "--timeout=300", "--variants", variant])
        .env("LC_ALL", "en_US.UTF-8")
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .output()
        .unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{stdout}{stderr}");
}

#[test]
fn pass_by_default() {
    check("default");
}

#[test]
fn pass_in_the_interpreter() {
    check("no-opt");
}

#[test]
fn pass_when_always_optimized() {
    check("always-opt");
}

#[test]
fn pass_under_stress() {
    check("stress");
}
