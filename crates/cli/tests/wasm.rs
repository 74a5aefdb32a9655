//! What the shell promises about WebAssembly beyond the specification, whose own tests `wasm-suite` runs.
#![cfg(all(feature = "wasm", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::process::Command;

/// Baseline code, optimized code, and explicit checks of bounds.
const TIERS: [&str; 3] = ["--interrupt-budget=4000000000", "--always-opt", "--no-guard-pages"];
const SPIN: &str = r#"(func $spin (export "spin") (loop $again (br $again)))"#;
const SUM: &str = r#"(func $sum (export "sum") (param $n i32) (result i32) (local $total i32)
    (loop $again
      (local.set $total (i32.add (local.get $total) (local.get $n)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $total))"#;

/// Runs a script in which `bytes` is the module and `load(imports)` gives its exports. Returns the status and all output.
fn run(flags: &[&str], module: &str, script: &str) -> (i32, String) {
    let text = wast::parser::ParseBuffer::new(module).unwrap();
    let bytes = wast::parser::parse::<wast::Wat>(&text).unwrap().encode().unwrap();
    let prelude = format!(
        "const bytes = new Uint8Array({bytes:?});
         const load = (imports) => new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;"
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_minijs"));
    let output = command.args(flags).args(["-e", &prelude, "-e", script]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn check(flags: &[&str], module: &str, script: &str, status: i32, parts: &[&str]) {
    let (found, output) = run(flags, module, script);
    assert!(found == status && parts.iter().all(|part| output.contains(part)), "{flags:?}: status {found}\n{output}");
}

#[test]
fn a_trap_names_the_functions_on_the_stack() {
    let module = r#"(memory 1)
        (func $inner (result i32) (i32.load (i32.const 65533)))
        (func $outer (export "outer") (result i32) (i32.add (call $inner) (i32.const 1)))"#;
    let script = "function caller() { load().outer() } try { caller() } catch (error) { print(error.stack) }";
    for tier in TIERS {
        let parts = ["RuntimeError: memory access out of bounds\n    at inner (", "at outer (", "at caller ("];
        check(&[tier], module, script, 0, &parts);
    }
}

#[test]
fn endless_recursion_is_a_range_error() {
    let module = r#"(func $f (export "f") (result i32) (i32.add (call $f) (i32.const 1)))"#;
    for tier in TIERS {
        check(&[tier], module, "try { load().f() } catch (error) { print(error.name) }", 0, &["RangeError"]);
    }
}

#[test]
fn the_time_limit_stops_a_loop_that_catches_everything() {
    let module = format!(r#"{SPIN} (func (export "f") (loop $again (try_table (catch_all $again) (call $spin))))"#);
    for tier in TIERS {
        check(&[tier, "--timeout=0.2"], &module, "load().f()", 124, &[]);
    }
}

#[test]
fn the_heap_limit_holds_for_memories_and_structs() {
    let module = r#"(memory 1) (type $node (struct (field (ref null $node))))
        (func (export "grow") (result i32) (memory.grow (i32.const 2000)))
        (func (export "hoard") (local $list (ref null $node))
          (loop $again (local.set $list (struct.new $node (local.get $list))) (br $again)))"#;
    check(&["--max-heap-size=16"], module, "try { load().grow() } catch { quit(7) }", 1, &["heap limit"]);
    check(&["--max-heap-size=16"], module, "try { load().hoard() } catch { quit(7) }", 1, &["heap limit"]);
}

#[test]
fn a_hot_loop_moves_to_better_code_and_keeps_its_locals() {
    let flags = ["--no-concurrent-recompilation", "--print-opt-code"];
    check(&flags, SUM, "print('=', load().sum(3e6))", 0, &["sum", "= -1124226208\n"]);
}

#[test]
fn the_profile_names_webassembly_functions() {
    check(&["--cpu-prof"], SUM, "load().sum(5e8)", 0, &[" sum "]);
}

#[test]
fn a_malformed_module_is_refused_with_an_offset() {
    let script = "bytes[bytes.length - 1] = 0xff; bytes[8] = 99; try { load() } catch (error) { print(error) }";
    check(&[], SUM, script, 0, &["CompileError", "@+"]);
}

#[test]
fn there_is_no_webassembly_without_machine_code() {
    check(&["--jitless"], SUM, "print(typeof WebAssembly)", 0, &["undefined\n"]);
}

#[test]
fn only_growth_detaches_a_memory() {
    let script = "const { memory } = load(), before = memory.buffer;
        try { before.transfer() } catch (error) { print(error.name) }
        memory.grow(1);
        print(before.byteLength, memory.buffer.byteLength)";
    check(&[], r#"(memory (export "memory") 1)"#, script, 0, &["TypeError\n0 131072\n"]);
}

#[test]
fn values_and_errors_cross_in_both_directions_in_hot_code() {
    let module = r#"(import "host" "f" (func $f (param i64 f32 externref) (result f64)))
        (func (export "g") (param i64 f32 externref) (result f64)
          (call $f (local.get 0) (local.get 1) (local.get 2)))"#;
    let script =
        "const { g } = load({ host: { f(a, b, c) { if (c.fails) throw new Error(); return Number(a) + b + c.n } } });
        let total = 0, caught = 0;
        for (let n = 0; n < 5000; n++) try { total += g(-1n, 0.5, { n, fails: n % 100 == 0 }) } catch { caught++ }
        print(total, caught)";
    for tier in TIERS {
        check(&[tier], module, script, 0, &["12372525 50\n"]);
    }
}
