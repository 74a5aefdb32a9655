//! How the shell treats source files: `--check`, `--no-lazy`, files that are valid only as modules, and the code cache.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

/// A folder of files with a cache of its own, which takes sources of any size.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Project(TempDir::new().unwrap());
        for (name, text) in files {
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("MINIJS_CACHE", "cache")
            .env("MINIJS_CACHE_THRESHOLD", "0");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    fn check(&self, arguments: &[&str], status: i32, expected: &str) {
        check_output(self.command(arguments).output().unwrap(), status, expected);
    }

    fn entries(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("cache")).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    }

    /// Identifies the only entry's file. An entry that is not used is replaced by another file.
    fn entry_identity(&self) -> u64 {
        let [entry] = &self.entries()[..] else { panic!("there is not just one entry") };
        // The link keeps the file's number from being given to its replacement.
        let identity = fs::metadata(entry).unwrap().ino();
        _ = fs::hard_link(entry, self.path(&identity.to_string()));
        identity
    }
}

/// A success must print exactly `expected`, and a failure must mention it.
#[track_caller]
fn check_output(output: Output, status: i32, expected: &str) {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    if status == 0 {
        assert_eq!((stdout.trim_end(), stderr.as_str()), (expected, ""));
    } else {
        assert!(stderr.contains(expected), "{stderr}");
    }
}

const PROGRAM: &str = r#"
    class Counter {
      #count = 10n ** 20n;
      static tag = (strings) => strings.raw[0];
      next(step) { return () => eval("this.#count += step"); }
    }
    function rarely(x) { const y = x * 2; return function inner() { return `${x} ${y} ${inner}`.slice(0, 22); }; }
    print(new Counter().next(1n)(), Counter.tag`\n`, arguments.length > 0 ? rarely(3)() : "");
    try { Counter.missing.call(); } catch (error) { print(error.stack.split("\n")[1].trim()); }
"#;
const PRINTED: &str = "100000000000000000001 \\n \nat main.js:9:27";

#[test]
fn check_runs_nothing_and_finds_errors_in_functions_that_are_never_called() {
    let project = Project::new(&[
        ("good.js", "print('ran')"),
        ("bad.js", "print('ran');\nfunction never() { let a; let a; }"),
        ("good.mjs", "import 'missing'; await 1"),
    ]);
    for flags in [&["--check"][..], &["--check", "--no-lazy"]] {
        project.check(&[flags, &["good.js", "good.mjs"]].concat(), 0, "");
        project.check(&[flags, &["good.js", "bad.js"]].concat(), 1, "bad.js:2:31");
    }
    project.check(&["--check"], 2, "--check needs a file");
    assert!(project.entries().is_empty());
}

#[test]
fn no_lazy_compiles_functions_that_are_never_called() {
    let too_large =
        format!("function never() {{ {}{} }}", format!("f({}", "0,".repeat(500)).repeat(140), ")".repeat(140));
    let project = Project::new(&[("main.js", &too_large)]);
    project.check(&["main.js"], 0, "");
    project.check(&["--no-lazy", "main.js"], 1, "RangeError: Function is too large");
}

#[test]
fn a_js_file_that_is_valid_only_as_a_module_runs_as_one() {
    let project = Project::new(&[
        ("imports.js", "import { a } from './exports.js'; print(a, this)"),
        ("exports.js", "export const a = await 1"),
        ("both.js", "print(typeof this)"),
        ("broken-module.js", "export const a = 1;\nlet b c"),
        ("broken-script.js", "with (a) b;\nlet b c"),
        ("loads.js", "write('once'); load('broken-script.js')"),
    ]);
    project.check(&["imports.js"], 0, "1 undefined");
    project.check(&["--check", "imports.js", "exports.js"], 0, "");
    project.check(&["both.js"], 0, "object");
    project.check(&["broken-module.js"], 1, "SyntaxError: Unexpected identifier 'c'");
    project.check(&["broken-script.js"], 1, "SyntaxError: Unexpected identifier 'c'");
    assert_eq!(project.command(&["loads.js"]).output().unwrap().stdout, b"once");
}

#[test]
fn a_cached_program_does_what_it_did_and_can_call_functions_that_were_not_saved() {
    let project = Project::new(&[("main.js", PROGRAM)]);
    project.check(&["main.js"], 0, PRINTED);
    let identity = project.entry_identity();
    project.check(&["main.js"], 0, PRINTED);
    project.check(&["main.js", "--", "more"], 0, &PRINTED.replace(" \n", " 3 6 function inner() {\n"));
    assert_eq!(project.entry_identity(), identity);
}

#[test]
fn cached_modules_link_and_run() {
    let library = "export function twice(x) { return 2 * x } export default class {}";
    let project = Project::new(&[
        ("main.mjs", "import C, { twice } from './b.mjs'; print(twice(4), C.name)"),
        ("b.mjs", library),
    ]);
    for _ in 0..2 {
        project.check(&["main.mjs"], 0, "8 default");
        assert_eq!(project.entries().len(), 2);
    }
}

#[test]
fn a_changed_source_or_option_gets_an_entry_of_its_own() {
    let project = Project::new(&[("main.js", "print(1)")]);
    project.check(&["main.js"], 0, "1");
    fs::write(project.path("main.js"), "%NeverOptimizeFunction(() => {}); print(2)").unwrap();
    project.check(&["--allow-natives-syntax", "main.js"], 0, "2");
    project.check(&["main.js"], 1, "SyntaxError");
    assert_eq!(project.entries().len(), 2);
}

#[test]
fn a_damaged_or_exposed_entry_is_replaced() {
    let project = Project::new(&[("main.js", PROGRAM)]);
    project.check(&["main.js"], 0, PRINTED);
    let entry = &project.entries()[0];
    let whole = fs::read(entry).unwrap();
    let flipped = |index: usize| [&whole[..index], &[!whole[index]], &whole[index + 1..]].concat();
    let last = whole.len() - 1;
    for bytes in
        [Vec::new(), whole[..last / 2].to_vec(), flipped(0), flipped(last / 2), flipped(last - 10), flipped(last)]
    {
        fs::write(entry, bytes).unwrap();
        project.check(&["main.js"], 0, PRINTED);
        assert_eq!(fs::read(entry).unwrap(), whole);
    }
    fs::set_permissions(entry, fs::Permissions::from_mode(0o666)).unwrap();
    project.check(&["main.js"], 0, PRINTED);
    assert_eq!(fs::metadata(entry).unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_cache_that_is_off_or_cannot_be_written_changes_nothing() {
    let project = Project::new(&[("main.js", PROGRAM), ("file", "")]);
    for setting in ["off", "file", "file/inside"] {
        check_output(project.command(&["main.js"]).env("MINIJS_CACHE", setting).output().unwrap(), 0, PRINTED);
    }
    check_output(project.command(&["main.js"]).env_remove("MINIJS_CACHE_THRESHOLD").output().unwrap(), 0, PRINTED);
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 2);
}

#[test]
fn several_processes_can_fill_one_cache_at_once() {
    let project = Project::new(&[("main.js", PROGRAM)]);
    let children: Vec<_> = (0..8).map(|_| project.command(&["main.js"]).spawn().unwrap()).collect();
    children.into_iter().for_each(|child| check_output(child.wait_with_output().unwrap(), 0, PRINTED));
    assert_eq!(project.entries().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn under_an_address_space_limit_a_script_runs_or_hears_about_memory() {
    let long = "var total = (total ?? 0) + [1, 2].map(x => x * 2).length;\n".repeat(1200) + "print(total)";
    let deep = format!("print({}2400{})", "[".repeat(3000), "][0]".repeat(3000));
    let project = Project::new(&[("long.js", &long), ("deep.js", &deep)]);
    for kilobytes in [200_000, 300_000, 1_100_000, 1_800_000] {
        for file in ["long.js", "deep.js"] {
            let line = format!("ulimit -v {kilobytes}; MINIJS_CACHE=off exec \"$0\" {file}");
            let mut shell = Command::new("sh");
            let output =
                shell.args(["-c", &line, env!("CARGO_BIN_EXE_minijs")]).current_dir(project.0.path()).output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            let is_about_memory = stderr.contains("memory") || stderr.contains("address space");
            let is_refused = output.status.code() == Some(1) && is_about_memory && kilobytes < 1_800_000;
            assert!(output.stdout == b"2400\n" || is_refused, "{line}: {stderr}");
        }
    }
}
