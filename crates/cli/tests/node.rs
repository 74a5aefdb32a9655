//! `minijs run`, and the node layer in the plain shell.
#![cfg(feature = "node")]

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const PACKAGE: (&str, &str) =
    ("node_modules/greet/index.js", "exports.greet = name => `hello ${name} on ${typeof process}`");

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(files: &[(&str, &str)], arguments: &[&str], input: &str) -> Output {
    let folder = folder(files);
    let mut child = command(arguments).current_dir(folder.path()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// Checks the status and all of standard output, and that standard error contains `complaint`.
#[track_caller]
fn check(output: Output, status: i32, printed: &str, complaint: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), (Some(status), printed), "{stderr}");
    assert!(stderr.contains(complaint), "{stderr}");
}

/// These files pass on node too, which is the judge of what they expect.
#[test]
fn the_tests_of_the_modules_pass() {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../node/tests/modules").read_dir().unwrap();
    let outcomes = files.map(|file| {
        let path = file.unwrap().path();
        let output = command(&["run", "--timeout=300"]).arg(&path).output().unwrap();
        (!output.status.success()).then(|| format!("{}:\n{}", path.display(), String::from_utf8_lossy(&output.stderr)))
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(outcomes.len() > 20);
    let failures: Vec<_> = outcomes.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_program_sees_nothing_of_the_plain_shell() {
    let program = "console.log(typeof print, typeof read, typeof quit, typeof global, this === exports)";
    check(run(&[("a.js", program)], &["run", "a.js"], ""), 0, "undefined undefined undefined object true\n", "");
}

#[test]
fn a_program_can_come_from_standard_input() {
    check(run(&[], &["run", "-", "word"], "console.log(process.argv[2], typeof require)"), 0, "word function\n", "");
}

#[test]
fn a_missing_file_or_a_bad_flag_is_a_usage_error() {
    check(run(&[], &["run", "none.js"], ""), 2, "", "cannot read 'none.js'");
    check(run(&[("a.js", "")], &["run", "--bogus", "a.js"], ""), 2, "", "--bogus");
}

#[test]
fn the_limits_hold_in_the_event_loop() {
    check(run(&[], &["run", "--timeout=0.5", "-e", "setTimeout(() => {}, 1e8)"], ""), 124, "", "time limit");
    let hoarder =
        "process.on('uncaughtException', () => {}); const kept = []; setInterval(() => kept.push(Array(1e6).fill(0)))";
    check(run(&[], &["run", "--max-heap-size=30", "-e", hoarder], ""), 1, "", "heap limit");
}

#[test]
fn the_run_ends_quietly_when_its_reader_has_gone() {
    let mut child = command(&["run", "-e", "for (;;) process.stdout.write('line\\n')"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    check(child.wait_with_output().unwrap(), 0, "", "");
}

#[test]
fn a_paused_standard_input_lets_the_process_end() {
    let program = "process.stdin.on('data', (data) => { console.log(`${data}`); process.stdin.pause() })";
    let mut child = command(&["run", "--timeout=300", "-e", program]).spawn().unwrap();
    let mut still_open = child.stdin.take().unwrap();
    still_open.write_all(b"a").unwrap();
    check(child.wait_with_output().unwrap(), 0, "a\n", "");
}

#[test]
fn what_is_out_of_scope_loads_and_says_so_when_used() {
    let program = "const http = require('http'); console.log('loaded'); http.get('x')";
    check(run(&[], &["run", "-e", program], ""), 1, "loaded\n", "minijs does not have node:http");
}

#[test]
fn the_first_import_of_a_package_wakes_the_layer_in_the_plain_shell() {
    let program = "print(typeof process);
        const early = setTimeout(print, 1e6, 'never');
        const { greet } = await import('greet');
        clearTimeout(early);
        const { readFile } = await import('node:fs/promises');
        print(greet(await readFile('name', 'utf8')), process.argv[2]);
        setImmediate(() => process.exitCode = 3)";
    let files = [PACKAGE, ("a.mjs", program), ("name", "you")];
    check(run(&files, &["a.mjs", "--", "word"], ""), 3, "undefined\nhello you on object word\n", "");
}

#[test]
fn the_repl_imports_packages() {
    let input = "const { greet } = await import('greet')\ngreet('you')\nawait (await import('timers/promises')).setTimeout(1, 2)\n";
    check(run(&[PACKAGE], &[], input), 0, "'hello you on object'\n2\n", "");
}

#[test]
#[cfg(feature = "typescript")]
fn the_plain_shell_strips_types() {
    let files = [("a.ts", "import { b } from './b.ts'; print(b as number)"), ("b.ts", "export const b: number = 1")];
    check(run(&files, &["a.ts"], ""), 0, "1\n", "");
}

#[test]
fn a_missing_package_is_named_with_its_importer() {
    let output = run(&[("a.mjs", "import 'none'")], &["a.mjs"], "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("a.mjs:1:"));
    check(output, 1, "", "Cannot find package 'none' imported from /");
}

#[test]
fn a_plain_script_that_needs_node_gets_a_hint() {
    check(run(&[], &["-e", "require('fs')"], ""), 1, "", "minijs run");
    assert!(!String::from_utf8_lossy(&run(&[], &["-e", "other"], "").stderr).contains("hint"));
}
