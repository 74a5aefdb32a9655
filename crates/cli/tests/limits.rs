//! No script takes the process down: each limit holds, with and without the optimizer.
//!
//! Every run is under the system's own caps on memory and processor time, so a limit that fails ends in a signal.
#![cfg(unix)]

use std::process::Command;

const CAPS: &str = "ulimit -d 2097152; ulimit -t 120; exec \"$0\" \"$@\"";
const TIERS: [&str; 2] = ["--no-opt", "--always-opt"];

/// Runs a script, and checks its status and that it printed `expected` on one of its outputs.
fn check(flags: &[&str], script: &str, status: i32, expected: &str) {
    let mut command = Command::new("sh");
    let output = command.args(["-c", CAPS, env!("CARGO_BIN_EXE_minijs")]).args(flags).args(["-e", script]).output();
    let output = output.unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let start = &printed[..printed.floor_char_boundary(400)];
    assert!(output.status.code() == Some(status), "{flags:?} {script}: {}\n{start}", output.status);
    assert!(printed.contains(expected), "{flags:?} {script}: expected {expected:?}\n{start}");
}

/// Each script must be stopped by the limit that `flag` sets, whatever it does to catch that.
fn check_stopped(flag: &str, status: i32, message: &str, scripts: &[&str]) {
    for (script, tier) in scripts.iter().flat_map(|script| TIERS.map(|tier| (script, tier))) {
        check(&[flag, tier], &format!("try {{ {script} }} catch {{ quit(7) }}"), status, message);
    }
}

/// Each script must throw a RangeError with this message, which it can catch and go on from.
fn check_range_errors(message: &str, scripts: &[&str]) {
    for (script, tier) in scripts.iter().flat_map(|script| TIERS.map(|tier| (script, tier))) {
        let script = format!("try {{ {script} }} catch (error) {{ print('caught', String(error)) }}");
        check(&["--stack-size=1000", tier], &script, 0, &format!("caught RangeError: {message}"));
    }
}

/// Evaluates the source that a JavaScript expression gives. `list(n, f)` joins `f(0)` to `f(n - 1)`.
fn check_source(generator: &str, result: &str) {
    let list = "const list = (length, piece) => Array.from({ length }, (_, i) => piece(i)).join('');";
    let script = format!("{list} try {{ print('=', Function({generator})()) }} catch (e) {{ print('=', e.name) }}");
    check(&[], &script, 0, &format!("= {result}\n"));
}

#[test]
fn the_time_limit_stops_whatever_is_running() {
    let scripts = [
        "for (;;) try { for (let i = 0; ; i = i + 1 | 0); } finally { continue }",
        "(function* () { for (;;) yield })().forEach(() => {})",
        "(function tree(n) { return n && tree(n - 1) + tree(n - 1) })(99)",
        "/(a*)*b/.test('a'.repeat(99))",
        "Iterator.from({ next: Object }).drop(Infinity).next()",
        "let a = []; for (let i = 0; i < 99; i++) a = [a, a]; a.flat(Infinity)",
        "let a = []; for (let i = 0; i < 99; i++) a = [a, a]; JSON.stringify(a)",
        "const endless = new Proxy({}, { getPrototypeOf: () => endless }); for (const key in endless);",
        "String.raw({ raw: { length: Infinity } })",
        "for (;;) String(1n << 2000000n)",
        "(function again() { Promise.resolve().then(again) })()",
    ];
    check_stopped("--timeout=0.05", 124, "time limit", &scripts);
}

#[test]
fn the_heap_limit_counts_all_that_a_script_can_pile_up() {
    let scripts = [
        "for (let list = null; ; ) list = { list }",
        "for (const a = []; ; ) a.push(0.5)",
        "for (const a = []; ; ) a.push(new ArrayBuffer(1e5))",
        "for (const a = []; ; ) a.push('x'.repeat(1e5).toUpperCase())",
        "for (const map = new Map(); ; ) map.set(map.size, 0)",
        "for (const a = []; ; ) a.push(Function(`/*${' '.repeat(1e4)}*/`))",
        "for (;;) queueMicrotask(Object)",
        "/(a|ab)*c/.test('a'.repeat(2e6))",
        "'x'.repeat(5e8).toUpperCase()",
        "new Uint8Array(2e9)",
        "new Array(3e7).fill(0)",
    ];
    check_stopped("--max-heap-size=6", 1, "heap limit", &scripts);
}

#[test]
fn recursion_of_any_kind_is_a_range_error() {
    let nested = |wrap: &str, then: &str| format!("let x = []; for (let i = 0; i < 4e4; i++) x = {wrap}; {then}");
    let scripts = [
        "(function f() { f() })()",
        "({ get x() { return this.x } }).x",
        "(function f() { [1, 2].sort(f) })()",
        "`${{ toString() { return `${this}` } }}`",
        "(function* g() { yield* g() })().next()",
        "(function f() { eval('f()') })()",
        "new (class A { field = new A() })()",
        "JSON.parse('['.repeat(1e5))",
        &nested("new Proxy(x, {})", "x.length"),
        &nested("[x]", "JSON.stringify(x)"),
        &nested("[x]", "x.flat(Infinity)"),
        &nested("[x]", "String(x)"),
    ];
    check_range_errors("Maximum call stack size exceeded", &scripts);
    check(&[], "RegExp('('.repeat(1e5) + ')'.repeat(1e5))", 1, "SyntaxError");
}

#[test]
fn a_plain_function_recurses_ten_thousand_deep() {
    for tier in TIERS {
        check(&[tier], "print((function down(n) { return n && 1 + down(n - 1) })(10000))", 0, "10000");
    }
}

#[test]
fn what_is_too_large_is_refused_before_it_takes_memory() {
    check_range_errors("Invalid string length", &["'x'.repeat(2 ** 30)", "for (let s = 'x'; ; ) s += s"]);
    check_range_errors("Invalid array length", &["new Array(2 ** 32)", "[].length = 2 ** 32"]);
    check_range_errors("Array buffer allocation failed", &["new ArrayBuffer(2 ** 52)"]);
    check_range_errors("Invalid typed array length", &["new Float64Array(2 ** 40)"]);
    check_range_errors("Maximum BigInt size exceeded", &["1n << 2n ** 40n", "3n ** 2n ** 40n"]);
    check_range_errors("", &["Math.max.apply(null, { length: 2 ** 31 })"]);
}

#[test]
fn deeply_nested_source_runs() {
    check_source("'return ' + '('.repeat(1000) + 7 + ')'.repeat(1000)", "7");
    check_source("'let n = 0;' + 'try {'.repeat(1000) + '} finally { n++ }'.repeat(1000) + 'return n'", "1000");
    check_source("'const x = 4999;' + list(5000, i => `if (x === ${i}) return ${i}; else `) + ';'", "4999");
}

#[test]
fn long_source_runs() {
    check_source("'const x = 1; return 0' + '+x'.repeat(1e5)", "100000");
    check_source("'var ' + list(1e5, i => `v${i},`) + 'last = 5; v99999 = last; return v99999'", "5");
}

#[test]
fn source_beyond_the_limits_is_refused() {
    check_source("'('.repeat(1e6)", "RangeError");
    check_source("('f(' + '0,'.repeat(500)).repeat(140) + ')'.repeat(140)", "RangeError");
}
