//! The `minijs` binary, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};
use tempfile::TempDir;

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// A folder of files, and the shell run inside it.
struct Folder(TempDir);

impl Folder {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, contents) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        Folder(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
        command.args(arguments).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with_input(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_with_input(arguments, "")
    }
}

fn run(arguments: &[&str]) -> Outcome {
    Folder::new(&[]).run(arguments)
}

impl Outcome {
    #[track_caller]
    fn prints(&self, expected: &str) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (Some(0), expected, ""));
    }

    #[track_caller]
    fn fails(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        parts.iter().for_each(|part| assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr));
    }
}

#[test]
fn inputs_run_in_order_in_one_global() {
    let folder =
        Folder::new(&[("a.js", b"\xEF\xBB\xBF#!/usr/bin/env minijs\r\nlet log = ['a']"), ("b.js", b"log.push('b')")]);
    let arguments =
        ["a.js", "-e", "log.push('e')", "-", "--module", "b.js", "-p", "[...log, ...arguments]", "--", "--no_x"];
    folder.run_with_input(&arguments, "log.push('-')").prints("[ 'a', 'e', '-', 'b', '--no_x' ]\n");
}

#[test]
fn flags_are_spelled_as_in_d8() {
    run(&["--noopt", "--expose_gc", "--no_use_osr", "-p", "typeof gc"]).prints("function\n");
    run(&["-p", "--[5][0]"]).prints("4\n");
    run(&["--frobnicate"]).fails(2, &["--frobnicate"]);
    run(&["--timeout=-1", "-e", ""]).fails(2, &["positive number"]);
}

#[test]
fn bytecode_is_listed_for_the_chosen_function() {
    let outcome = run(&["--print-bytecode", "--turbo-filter=half", "-e", "const half = x => x / 2; half(half(1) * 3)"]);
    assert_eq!((outcome.stdout.matches("Div").count(), outcome.stdout.matches("Mul").count()), (1, 0));
}

#[test]
fn unreadable_files_are_named() {
    run(&["missing.js"]).fails(2, &["missing.js", "No such file"]);
    Folder::new(&[("latin.js", b"\n'\xE9'")]).run(&["latin.js"]).fails(2, &["latin.js", "not UTF-8 (line 2)"]);
}

#[test]
fn errors_show_their_place() {
    let folder = Folder::new(&[("app.js", b"function f(user) {\n  user.save();\n}\nf({});"), ("bad.js", b"\nlet 1")]);
    let expected = "app.js:2:8\n  |\n2 |   user.save();\n  |        ^\nTypeError: user.save is not a function\n    at f (app.js:2:8)\n    at app.js:4:1\n";
    folder.run(&["app.js"]).fails(1, &[expected]);
    folder.run(&["bad.js"]).fails(1, &["bad.js:2:5", "SyntaxError: Unexpected number"]);
    folder.run(&["-e", "load('bad.js')"]).fails(1, &["bad.js:2:5"]);
    run(&["-e", "throw { code: 7 }"]).fails(1, &["<eval>:1:", "Uncaught { code: 7 }"]);
}

#[test]
fn unhandled_rejections_fail_except_for_test262() {
    run(&["-e", "Promise.reject(new Error('lost'))"]).fails(1, &["Error: lost"]);
    run(&["-e", "const p = Promise.reject(1); queueMicrotask(() => p.catch(print))"]).prints("1\n");
    run(&["--expose-262", "-e", "Promise.reject(1)"]).prints("");
}

#[test]
fn limits_cannot_be_caught() {
    run(&["--timeout=0.1", "-e", "for (;;) try { for (;;); } catch {}"]).fails(124, &["time limit"]);
    run(&["--timeout=0.1", "-e", "setTimeout(print, 1e9)"]).fails(124, &["time limit"]);
    run(&["--max-heap-size=8", "-e", "for (const a = [];;) try { a.push(Array(999).fill(0)) } catch {}"])
        .fails(1, &["heap limit"]);
    run(&["-e", "try { quit(7) } finally { quit(8) }"]).fails(7, &[]);
}

#[test]
fn the_stack_size_bounds_recursion() {
    let recurse = "(function down(n) { return n && 1 + down(n - 1) })(100000)";
    run(&["--stack-size=200", "-p", recurse]).fails(1, &["RangeError: Maximum call stack size exceeded"]);
    run(&["--stack-size=100000", "-p", recurse]).prints("100000\n");
}

#[test]
fn timers_run_after_jobs_until_cleared() {
    let script = "let n = 0; clearTimeout(setTimeout(print, 0, 'never')); setTimeout(print, 0, 'timer');
        const id = setInterval(() => { print(++n); if (n == 2) clearInterval(id) }, 1); Promise.resolve('job').then(print)";
    run(&["-e", script]).prints("job\ntimer\n1\n2\n");
}

#[test]
fn modules_load_relative_to_their_importer() {
    let folder = Folder::new(&[
        ("main.mjs", b"import { b } from './lib/a.mjs'; print(b, await new Promise(done => setTimeout(done, 1, 2)))"),
        ("lib/a.mjs", b"export { default as b } from '../b.json' with { type: 'json' }"),
        ("b.json", b"1"),
        ("lost.mjs", b"\nimport './gone.mjs'"),
        ("bare.mjs", b"import 'lodash'"),
        ("name.mjs", b"import { c } from './lib/a.mjs'"),
        ("stuck.mjs", b"await new Promise(() => {})"),
    ]);
    folder.run(&["main.mjs"]).prints("1 2\n");
    folder.run(&["lost.mjs"]).fails(1, &["lost.mjs:2:8", "Cannot find module './gone.mjs'"]);
    folder.run(&["bare.mjs"]).fails(1, &["bare.mjs:1:8", "'lodash'"]);
    folder.run(&["name.mjs"]).fails(1, &["name.mjs:1:10", "\nSyntaxError: ", "'c'"]);
    folder.run(&["stuck.mjs"]).fails(1, &["never finished"]);
}

#[test]
fn scripts_read_and_write_files_and_standard_input() {
    let script = "writeFile('f', readline()); write(read('f'), readbuffer('f').byteLength, readline())";
    Folder::new(&[]).run_with_input(&["-e", script], "é\r\n").prints("é 2 undefined");
}

#[test]
fn a_closed_output_ends_the_run_quietly() {
    let folder = Folder::new(&[]);
    let mut child = folder.command(&["-e", "for (;;) console.log('y')"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn the_console_formats_as_node_does() {
    Folder::new(&[])
        .run_with_input(&["-"], include_str!("console/values.js"))
        .prints(include_str!("console/values.out"));
}

#[test]
fn inspection_takes_the_options_of_node() {
    Folder::new(&[])
        .run_with_input(&["-"], include_str!("console/options.js"))
        .prints(include_str!("console/options.out"));
}

#[test]
fn file_urls_work_in_folders_whose_names_need_escapes() {
    let main = "const beside = (name) => new URL(name, import.meta.url);
        const modules = [beside('x%20y.mjs'), beside('x y.mjs').pathname, './x y.mjs', './x%20y.mjs'];
        const [first, ...others] = await Promise.all(modules.map((specifier) => import(specifier)));
        writeFile(beside('out'), first.default);
        print(others.every((other) => other === first), read(beside('out').href), d8.file.exists(beside('out')));
        await import('file://elsewhere/a.mjs').catch((error) => print(error.message.includes('this machine')));";
    for name in ["a b", "é", "100%#?"] {
        let path = format!("{name}/main.mjs");
        let folder = Folder::new(&[(&path, main.as_bytes()), (&format!("{name}/x y.mjs"), b"export default 'ok'")]);
        folder.run(&[&path]).prints("true ok true\ntrue\n");
    }
}

#[test]
fn the_words_after_a_command_are_its_arguments() {
    let folder = Folder::new(&[
        ("tool.js", b"#!/usr/bin/env minijs\r\nprint(arguments.join('|'))"),
        ("tool.mjs", b"#!/usr/bin/env -S /opt/bin/minijs --no-opt\nprint(arguments.join('|'))"),
        ("other.js", b"#!/opt/minijs/bin/node\nprint('other')"),
        ("data.txt", b"print('run')"),
    ]);
    folder.run(&["tool.js", "data.txt", "--no_opt", "--help"]).prints("data.txt|--no_opt|--help\n");
    folder.run(&["tool.js", "--", "a", "--", "b"]).prints("a|--|b\n");
    folder.run(&["--no-opt", "--timeout", "60", "tool.mjs", "-e", "1"]).prints("-e|1\n");
    folder.run(&["--module", "tool.js", "-v"]).prints("-v\n");
    folder.run(&["other.js", "tool.js", "data.txt"]).prints("other\n\nrun\n");
}

#[test]
fn the_repl_can_follow_the_files() {
    let folder = Folder::new(&[("a.js", b"let n = 6; const id = setInterval(() => {}, 1)"), ("bad.js", b"n++; n.x.y")]);
    folder.run_with_input(&["-i", "a.js"], "clearInterval(id)\nn * 7").prints("42\n");
    let outcome = folder.run_with_input(&["-i", "a.js", "bad.js"], "clearInterval(id)\nn");
    outcome.fails(0, &["bad.js:1:", "TypeError"]);
    assert_eq!(outcome.stdout, "7\n");
    folder.run(&["-i", "-e", "quit(3)"]).fails(3, &[]);
}

#[test]
fn a_profile_with_no_file_lists_the_hottest_functions_with_their_tiers() {
    let script = b"function spin() { for (let i = 0; i < 1e5; i++); }
        for (const end = Date.now() + 300; Date.now() < end;) spin();";
    let folder = Folder::new(&[("spin.js", script)]);
    folder.run(&["--no-opt", "--cpu-prof", "spin.js"]).fails(0, &["self ms", "interpreted    spin  spin.js:1:1\n"]);
    if cfg!(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64"))) {
        let outcome = folder.run(&["--always-opt", "--no-turbo-inlining", "--cpu-prof", "spin.js"]);
        let row = outcome.stderr.lines().find(|row| row.ends_with("spin  spin.js:1:1"));
        assert!(row.is_some_and(|row| row.contains("optimized")), "{}", outcome.stderr);
    }
}
