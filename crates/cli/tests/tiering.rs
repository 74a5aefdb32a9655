//! Which code the optimizer makes of itself, as its traces tell.

#![cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::process::Command;

/// The trace lines of a module, which has to end well.
fn traces(flags: &[&str], source: &str) -> Vec<String> {
    let module = tempfile::Builder::new().suffix(".mjs").tempfile().unwrap();
    std::fs::write(module.path(), source).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_minijs"))
        .args([
            "--trace-opt",
            "--trace-osr",
            "--trace-deopt",
            "--interrupt-budget=200",
            "--no-concurrent-recompilation",
        ])
        .args(flags)
        .arg(module.path())
        .output()
        .unwrap();
    let traces = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{traces}");
    traces.lines().map(String::from).collect()
}

fn count(traces: &[String], parts: &[&str]) -> usize {
    traces.iter().filter(|line| parts.iter().all(|part| line.contains(part))).count()
}

const LOOP: &str = "let sum = 0; for (let i = 0; i < 5000; i++) sum += i;";

#[test]
fn hot_loops_reach_optimized_code_wherever_they_are() {
    for source in [
        LOOP.to_string(),
        format!("await 0; {LOOP} await 0;"),
        format!("[...(function* () {{ yield 0; {LOOP} }})()]"),
        format!("(async () => {{ await 0; {LOOP} }})()"),
        format!("try {{ {LOOP} }} finally {{ globalThis.done = true; }}"),
        format!("try {{}} finally {{ {LOOP} }}"),
        format!("class Table {{ static {{ {LOOP} }} }}"),
        format!("new Function('with (Math) {{ eval(\"\"); {LOOP} }}')()"),
    ] {
        assert_eq!(count(&traces(&[], &source), &["[osr]", "frame-specialized"]), 1, "{source}");
    }
}

#[test]
fn loops_that_suspend_are_resumed_in_optimized_code() {
    for source in [
        "for (const _ of (function* () { for (let i = 0; i < 5000; i++) yield i; })());",
        "for (let i = 0; i < 5000; i++) await i;",
    ] {
        let traces = traces(&[], source);
        assert!(count(&traces, &["[osr]", "generic code on resuming"]) > 0, "{traces:#?}");
    }
}

#[test]
fn each_of_a_few_long_activations_is_specialized_and_the_function_gets_no_entry_code() {
    let traces = traces(&[], &format!("function long() {{ {LOOP} }} long(); long();"));
    assert_eq!(count(&traces, &["[opt] long", "frame-specialized"]), 2);
    assert_eq!(count(&traces, &["[opt] long"]), 2);
}

#[test]
fn an_outer_loop_that_replaces_a_folded_object_gets_code_of_its_own() {
    let compiles = |setup: &str, inner: &str| {
        let source = format!(
            "(() => {{ {setup} for (let round = 0; round < 9; round++) {{
                {inner} for (let i = 0; i < (round ? 5000 : 2); i++) batch.push(i);
            }} }})()"
        );
        count(&traces(&[], &source), &["[opt]", "frame-specialized"])
    };
    assert_eq!(compiles("const batch = [];", ""), 1);
    assert_eq!(compiles("", "const batch = [];"), 2);
}

#[test]
fn entry_code_outlasts_a_rare_exit_but_not_a_frequent_one() {
    let compiles = |period: u32| {
        let source = format!(
            "function f(x) {{ if (x < 0) return Math.abs(x); {} return x; }}
            new Array(9000).fill(0).map((_, i) => (i > 999 && i % {period} === 0 ? -1 : 1)).forEach(f);",
            "x = (x * 3 + 1) & 255;".repeat(80)
        );
        count(&traces(&["--interrupt-budget=1500", "--no-turbo-inlining"], &source), &["[opt] f "])
    };
    assert_eq!((compiles(4000), compiles(2)), (1, 2));
}

#[test]
fn an_inlined_rest_array_has_the_kind_that_feedback_expects() {
    let source = "function sum(...list) { let total = 0; for (const n of list) total += n; return total; }
        for (let i = 0; i < 50000; i++) sum(i, 1, 2);";
    assert_eq!(count(&traces(&[], source), &["wrong elements kind"]), 0);
}

#[test]
fn a_function_with_many_short_activations_gets_entry_code() {
    let traces =
        traces(&[], "function short() { for (let i = 0; i < 50; i++); } for (let i = 0; i < 40; i++) short();");
    assert_eq!(count(&traces, &["[opt] short", "context-specialized code,"]), 1, "{traces:#?}");
    assert_eq!(count(&traces, &["[osr] short"]), 0);
}

#[test]
fn light_code_is_replaced_only_when_it_has_made_many_calls() {
    let compiles = |calls: u32| {
        let source = format!(
            "function large(x) {{ {} return x; }}
            function caller(x) {{ return large(x); }}
            new Array({calls}).fill(1).forEach(caller);",
            "x = (x * 3 + 1) & 255;".repeat(20)
        );
        let traces = traces(&[], &source);
        (count(&traces, &["[opt] caller", "light"]), count(&traces, &["[opt] caller"]))
    };
    assert_eq!((compiles(1000), compiles(20_000)), ((1, 1), (1, 2)));
}

#[test]
fn flags_turn_specializations_and_osr_off() {
    for flag in ["--no-frame-specialization", "--no-context-specialization"] {
        let traces = traces(&[flag], LOOP);
        assert_eq!((count(&traces, &["[osr]", "generic"]), count(&traces, &["specialized"])), (1, 0), "{flag}");
    }
    assert_eq!(count(&traces(&["--no-use-osr"], LOOP), &["[osr]"]), 0);
    assert_eq!(traces(&["--no-opt"], LOOP), [""; 0]);
}

#[test]
fn a_lost_bet_is_named_and_not_made_again() {
    let source = "const add = (a, b) => a + b;
        for (const value of [1, 0.5, 1, 0.5]) new Array(2000).fill(value).reduce(add);";
    let traces = traces(&[], source);
    assert_eq!(count(&traces, &["[deopt] add", ".mjs:1:", "eager, not an int32"]), 1, "{traces:#?}");
    assert_eq!(count(&traces, &["[deopt]"]), 1);
}

#[test]
fn a_wrapper_that_forwards_its_arguments_allocates_nothing() {
    let kernel = include_str!("../../../benches/kernels/call-apply.js").replace("2e7", "2e6");
    let traces = traces(&["--trace-gc"], &kernel);
    let after_entry = traces.iter().skip_while(|line| !line.starts_with("[osr] walk"));
    assert_eq!(after_entry.count(), 1, "{traces:#?}");
}

#[test]
fn a_function_that_is_too_large_stays_in_the_interpreter() {
    let source = format!("let x = 0; if (x) {{ {} }} {LOOP}", "x = x * x + 1;".repeat(40_000));
    assert_eq!(traces(&[], &source), [""; 0]);
}
