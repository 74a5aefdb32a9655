//! `minijs test`, run as a user runs it, on small suites in temporary folders.

use std::process::Command;

use tempfile::TempDir;

struct Suite(TempDir);

struct Report {
    status: i32,
    text: String,
}

impl Suite {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, source) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, source).unwrap();
        }
        Self(folder)
    }

    fn run(&self, arguments: &[&str]) -> Report {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
        let output = command.arg("test").args(arguments).current_dir(&self.0).output().unwrap();
        Report {
            status: output.status.code().unwrap(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }
}

impl Report {
    #[track_caller]
    fn ends(&self, status: i32, last_line: &str) -> &Self {
        assert_eq!((self.status, self.text.lines().last()), (status, Some(last_line)), "{}", self.text);
        self
    }

    #[track_caller]
    fn shows(&self, part: &str) -> &Self {
        assert!(self.text.contains(part), "no {part:?} in:\n{}", self.text);
        self
    }
}

#[test]
fn a_failure_shows_both_values_at_its_line_and_how_to_repeat_it() {
    let suite = Suite::new(&[("good.mjs", "export {}; assertTrue(true);"), ("bad.js", "\nassertEquals(1, 2);")]);
    let report = suite.run(&["."]);
    report.ends(1, "1 passed, 1 failed, 0 skipped").shows("expected 1, found 2").shows("bad.js:2:1");
    report.shows("minijs test ./bad.js");
}

#[test]
fn the_command_to_repeat_has_each_flag_once() {
    let suite = Suite::new(&[("mjsunit.js", ""), ("bad.js", "// Flags: --allow-natives-syntax\nthrow 1;")]);
    let report = suite.run(&["bad.js"]);
    assert_eq!(report.text.matches("--allow-natives-syntax").count(), 1, "{}", report.text);
}

#[test]
fn late_failures_count_once_and_spare_the_other_tests() {
    let suite = Suite::new(&[
        ("promise.js", "Promise.resolve().then(() => assertTrue(false));"),
        ("timer.js", "setTimeout(() => assertTrue(false));"),
        ("leaks.js", "globalThis.leaked = true;"),
        ("sees-no-leak.js", "assertFalse('leaked' in globalThis);"),
    ]);
    suite.run(&["."]).ends(1, "2 passed, 2 failed, 0 skipped");
}

#[test]
fn a_hang_is_a_failure_that_no_list_excuses() {
    let suite = Suite::new(&[("hang.js", "for (;;);"), ("known.txt", "# slow\nhang.js")]);
    let report = suite.run(&["hang.js", "--timeout=0.2", "--known-failures=known.txt"]);
    report.ends(1, "0 passed, 1 failed, 0 skipped").shows("timed out");
}

#[test]
fn the_nearest_harness_and_the_named_files_load_first() {
    let suite = Suite::new(&[
        ("mjsunit.js", "throw 'too far';"),
        ("inner/mjsunit.js", "var loaded = ['harness'];"),
        ("inner/helper.js", "loaded.push('helper');"),
        (
            "inner/deep/order.js",
            "// Files: test/mjsunit/helper.js\nif (loaded.join() !== 'harness,helper') throw loaded;",
        ),
    ]);
    suite.run(&["inner/deep"]).ends(0, "1 passed, 0 failed, 0 skipped");
}

#[test]
fn flags_are_honoured_ignored_or_make_a_variant_skip() {
    let suite = Suite::new(&[("flags.js", "// Flags: --expose_gc --harmony-anything\n// Flags: --opt\ngc();")]);
    suite.run(&[".", "--variants=default,no-opt"]).ends(0, "1 passed, 0 failed, 1 skipped");
}

#[test]
fn engine_flags_reach_every_test() {
    let suite = Suite::new(&[("needs-gc.js", "gc();")]);
    suite.run(&["--expose-gc", "."]).ends(0, "1 passed, 0 failed, 0 skipped");
}

#[test]
fn known_failures_must_fail() {
    let suite = Suite::new(&[("bad.js", "throw 1;"), ("good.js", ""), ("known.txt", "# cause\nbad.js\ngood.js")]);
    suite.run(&["bad.js", "--known-failures=known.txt"]).ends(0, "0 passed, 1 failed, 0 skipped");
    suite
        .run(&["good.js", "--known-failures=known.txt"])
        .ends(1, "1 passed, 0 failed, 0 skipped")
        .shows("UNEXPECTED PASS");
}

#[test]
fn a_path_with_no_tests_is_an_error() {
    let suite = Suite::new(&[("empty/mjsunit.js", ""), ("empty/fixtures/helper.js", "")]);
    suite.run(&["empty"]).ends(2, "minijs test: no tests in empty");
    assert_eq!(suite.run(&["missing"]).shows("cannot read missing").status, 2);
}

#[test]
fn the_junit_report_escapes_what_a_test_prints() {
    let suite = Suite::new(&[("noisy.js", "print('<a>\\0&'); quit(3);"), ("quiet.js", "")]);
    suite.run(&[".", "--junit=report.xml"]).ends(1, "1 passed, 1 failed, 0 skipped");
    let xml = std::fs::read_to_string(suite.0.path().join("report.xml")).unwrap();
    assert!(xml.contains(r#"<testsuites tests="2" failures="1" skipped="0">"#), "{xml}");
    assert!(xml.contains("<failure message=\"exit status 3\">&lt;a&gt;\u{FFFD}&amp;</failure>"), "{xml}");
}

#[test]
fn a_promise_that_never_settles_fails_at_its_assertion() {
    let suite = Suite::new(&[
        ("result.js", "assertPromiseResult(Promise.resolve());\nassertPromiseResult(new Promise(() => {}));"),
        ("throws.js", "assertThrowsAsync(new Promise(() => {}));"),
        ("d8.js", "testRunner.waitUntilDone();"),
        ("d8-done.js", "testRunner.waitUntilDone(); testRunner.waitUntilDone(); setTimeout(testRunner.notifyDone);"),
        ("late.js", "assertPromiseResult(new Promise((done) => setTimeout(done, 1)));"),
    ]);
    suite.run(&["."]).ends(1, "2 passed, 3 failed, 0 skipped").shows("it never did").shows("result.js:2:1");
}

#[test]
fn nan_is_not_near_any_number() {
    let suite =
        Suite::new(&[("nan.js", "assertEqualsDelta(1, NaN, 1);"), ("same.js", "assertEqualsDelta(NaN, NaN, 1);")]);
    suite.run(&["."]).ends(1, "1 passed, 1 failed, 0 skipped").shows("found NaN");
}

#[test]
fn large_values_are_shown_by_their_differences() {
    let rows = "const rows = () => Array.from({ length: 200 }, (_, id) => ({ id, tags: ['a'] }));
        const found = rows(); found[150].tags[0] = 'b'; delete found[160].id; assertEquals(rows(), found);";
    let text = "assertEquals('same\\n'.repeat(99) + 'one', 'same\\n'.repeat(99) + 'two');";
    let report = Suite::new(&[("rows.js", rows), ("text.js", text)]).run(&["."]);
    report.shows(r#"value[150].tags[0]: expected "a", found "b""#).shows("value[160].id: missing");
    report.shows("at index 495, line 100");
}

#[test]
#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn code_that_was_expected_to_be_optimized_must_be() {
    let natives = "// Flags: --allow-natives-syntax\n";
    let suite = Suite::new(&[
        ("call.js", &format!("{natives}expectOptimized(() => {{}});")),
        ("loop.js", &format!("{natives}(function f() {{ expectOptimizedFrame(%GetOptimizationStatus(f)); }})();")),
    ]);
    suite.run(&["."]).ends(1, "0 passed, 2 failed, 0 skipped");
    suite.run(&[".", "--variants=no-opt"]).ends(0, "2 passed, 0 failed, 0 skipped");
}
