//! No script takes the process down: each limit holds, with and without the optimizer.
//!
//! Every run of the shell is under the system's own caps on memory and processor time, so a limit that fails ends in a signal.
#![cfg(unix)]

use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use minijs::{Engine, ErrorKind, Global};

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

/// The shell gives up on a script that does not stop, and with the same status, so this asks the engine itself.
#[test]
fn an_interrupt_stops_a_long_builtin_before_its_end() {
    let setup = "
        const big = (1n << 8000000n) - 1n, bigger = (1n << 16000000n) - 3n, exponent = 10000000n;
        const bytes = new Uint8Array(1 << 27), floats = new Float64Array(bytes.buffer);
        floats[1] = 1;
        for (let n = 2; n < floats.length; n *= 2) floats.copyWithin(n, 0, n);
        let integers = [3, 1, 2, 5];
        while (integers.length < 2e6) integers = integers.concat(integers);
        const flat = (unit, count) => { const text = unit.repeat(count); text.charAt(1); return text };
        const digits = flat('7', 1e6), blanks = flat('\\n', 5e7), wide = flat('\\u0101', 2e7);
        const leaf = (x) => x;
        for (let i = 0; i < 99; i++) bytes.subarray(0, 1e4).reduce(leaf);
        var isDone = false;";
    let operations = [
        "big * big",
        "bigger / big",
        "3n ** exponent",
        "BigInt(digits)",
        "floats.sort()",
        "floats.indexOf(2)",
        "new Int8Array(floats)",
        "bytes.join('')",
        "bytes.toHex()",
        "bytes.reduce(leaf)",
        "integers.sort()",
        "blanks.trim()",
        "btoa(blanks)",
        "JSON.stringify(blanks)",
        "wide.localeCompare(wide)",
        "wide.toWellFormed()",
        "'abc'.repeat(1e8).charAt(1)",
        "parseInt(blanks)",
        "integers.includes(NaN)",
        "Object.preventExtensions(integers.slice())",
    ];
    let mut engine = Engine::new();
    engine.install(Global::Base64).unwrap();
    engine.eval::<()>(setup).unwrap();
    let (started, start) = mpsc::channel();
    let begin = engine.new_function("begin", move || started.send(()).unwrap()).unwrap();
    engine.set_global("begin", begin).unwrap();
    let handle = engine.interrupt_handle();
    std::thread::spawn(move || {
        for () in start {
            std::thread::sleep(Duration::from_millis(2));
            handle.interrupt();
        }
    });
    for operation in operations {
        // On a busy machine the interrupt may come only after the operation.
        let is_stopped = (0..20).any(|_| {
            let error = engine.eval::<()>(&format!("isDone = false; begin(); isDone = [{operation}]; for (;;);"));
            assert_eq!(error.unwrap_err().kind(), ErrorKind::Interrupted, "{operation}");
            engine.eval::<bool>("isDone === false").unwrap()
        });
        assert!(is_stopped, "{operation} ran to its end");
    }
}

#[test]
fn work_that_is_done_in_pieces_comes_out_whole() {
    check(&[], include_str!("pieces.js"), 0, "whole");
}

#[test]
fn a_search_of_wide_text_takes_linear_time() {
    let script = r"const [text, part] = ['\u0102'.repeat(3e5), '\u0201'.repeat(1e5)];
        print(text.indexOf(part), text.lastIndexOf(part))";
    check(&[], script, 0, "-1 -1");
}

#[test]
fn the_heap_limit_counts_all_that_a_script_can_pile_up() {
    let scripts = [
        "for (let list = null; ; ) list = { list }",
        "for (const a = []; ; ) a.push(0.5)",
        "for (const a = []; ; ) a.push(new ArrayBuffer(1e5))",
        "for (const a = []; ; ) a.push('x'.repeat(1e5).toUpperCase())",
        "for (const map = new Map(); ; ) map.set(map.size, 0)",
        "for (const a = []; ; ) a.push(Function(`/*${' '.repeat(1e4)}${a.length}*/`))",
        "for (;;) queueMicrotask(Object)",
        "for (;;) setTimeout(Object)",
        "/(a|ab)*c/.test('a'.repeat(2e6))",
        "'x'.repeat(5e8).toUpperCase()",
        "new Uint8Array(2e9)",
        "new Array(3e7).fill(0)",
    ];
    check_stopped("--max-heap-size=6", 1, "heap limit", &scripts);
}

#[test]
fn the_heap_limit_counts_the_keys_of_dictionaries() {
    // The slots of these copies take 2 MB, and their keys 7 MB.
    let script = "const keys = {}, copies = [];
        for (let i = 0; i < 1000; i++) keys['k' + i] = 0;
        while (copies.length < 250) copies.push({ ...keys })";
    check_stopped("--max-heap-size=4", 1, "heap limit", &[script]);
}

#[test]
fn a_timer_that_is_cleared_gives_its_memory_back() {
    let script = "const many = Array(100); for (let i = 0; i < 1500; i++) clearTimeout(setTimeout(Object, 0, ...many))";
    check(&["--max-heap-size=6"], script, 0, "");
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
    let longer_than_the_heap = "let s = '\\u1234'.repeat(31); for (let i = 0; i < 24; i++) s += s; s.charCodeAt(5)";
    for tier in TIERS {
        check(&["--max-heap-size=32", tier], longer_than_the_heap, 1, "RangeError: Invalid string length");
    }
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
