//! The phases that make constants and checks pay.

use crate::check::{Graph, generic};

fn optimized(f: &str, arguments: &str) -> Graph {
    generic(&format!("var f = {f}; f({arguments}); f({arguments}); f")).scheduled()
}

#[test]
fn constants_and_branches_fold() {
    optimized("x => { const k = 6; return k * 7 > 40 ? k * 7 : x; }", "1").has("Return 42").lacks("Branch");
}

#[test]
fn a_loop_variable_that_never_changes_needs_no_phi() {
    optimized("(x, n) => { while (n--) { const y = x; x = y; } return x; }", "1, 3").has_times("Phi", 1);
}

#[test]
fn equal_computations_are_done_once() {
    optimized("(x, y) => (x ^ y) + (x ^ y)", "1, 2").has_times("Int32Xor", 1).has_times("CheckInt32", 2);
}

#[test]
fn a_load_is_repeated_only_after_a_store_that_may_alias_it() {
    optimized("(o, p) => { const x = o.x; p.y = 1; return x + o.x; }", "{ x: 1 }, { y: 1 }").has_times("LoadField", 1);
    optimized("(o, p) => { const x = o.x; p.x = 1; return x + o.x; }", "{ x: 1 }, { x: 1 }").has_times("LoadField", 2);
}

#[test]
fn a_shape_check_outlives_a_call_only_if_no_object_leaves_the_shape() {
    let f = "o => { const x = o.x; Date.now(); return x + o.x; }";
    optimized(f, "{ x: 1 }").has_times("CheckShape", 1);
    optimized(f, "(({ x: 1 }).y = 2, { x: 1 })").has_times("CheckShape", 2);
}

#[test]
fn a_field_that_has_held_only_integers_is_read_with_no_check() {
    optimized("o => o.x | 1", "{ x: 1 }").lacks("CheckInt32");
    optimized("o => o.x | 1", "(({ x: 'text' }), { x: 1 })").has("Check").has_times("Check", 2);
}

#[test]
fn an_object_from_a_field_that_has_held_one_shape_needs_no_shape_check() {
    optimized("o => o.part.x", "{ part: { x: 1 } }").has_times("CheckShape", 1);
    optimized("o => o.part.x", "(({ part: { y: 1 } }), { part: { x: 1 } })").has_times("CheckShape", 2);
}

#[test]
fn a_store_checks_that_its_field_admits_the_value() {
    optimized("(o, v) => { o.x = v; }", "{ x: 1 }, 2").has("CheckInt32");
    optimized("(o, v) => { o.x = v; }", "{ x: 1 }, 'text'").has_times("Check", 1);
}

#[test]
fn invariant_loads_and_checks_leave_the_loop() {
    optimized("(o, n) => { let s = 0; for (let i = 0; i < n; i++) s ^= o.x; return s; }", "{ x: 1 }, 3")
        .loops()
        .lacks("Load")
        .lacks("Check");
}

#[test]
fn a_load_that_the_loop_may_change_or_skip_stays() {
    optimized("(o, p, n) => { for (let i = 0; i < n; i++) p.x = o.x + 1; }", "{ x: 1 }, { x: 1 }, 3")
        .loops()
        .has("LoadField");
    optimized("(o, n) => { let s = 0; for (let i = 0; i < n; i++) if (i & 1) s ^= o.x; return s; }", "{ x: 1 }, 3")
        .loops()
        .has("CheckShape");
}

#[test]
fn a_counter_needs_no_bounds_or_overflow_check() {
    let sum = |header: &str, index: &str| {
        optimized(&format!("a => {{ let s = 0; for ({header}) s ^= a[{index}]; return s; }}"), "[1, 2, 3]")
    };
    sum("let i = 0; i < a.length; i++", "i").loops().lacks("Check");
    sum("let i = a.length - 1; i >= 0; i--", "i").loops().lacks("Check");
    sum("let i = 0; i < 2; i++", "i").loops().has("CheckBounds");
    sum("let i = 0; i < a.length && i < 2; i++", "i + 1").loops().has("CheckBounds");
}

#[test]
fn truncated_arithmetic_stays_in_integers() {
    optimized("(a, b, c) => (a + b + c) | 0", "2e9, 2e9, 1").has_times("Int32Add", 2).lacks("Float64").lacks("Checked");
    optimized("a => (a / 10) | 0", "15").has("Int32Div").lacks("Float64");
    optimized("(a, b) => (a * b) | 0", "2e9, 2e9").has("Float64Mul");
    optimized("(a, b) => { const sum = a + b; return (sum | 0) + sum; }", "1, 2").has("CheckedInt32Add");
}

#[test]
fn a_truncation_is_pushed_into_a_shared_sum_only_once() {
    let doublings = "a = a + a;".repeat(20);
    optimized(&format!("a => {{ a = a >>> 0; {doublings} return a | 0; }}"), "-1").has_times("Int32Add", 20);
}

#[test]
fn an_unsigned_loop_variable_is_carried_as_its_bits() {
    let hash = "n => { let h = 4e9; for (let i = 0; i < n; i++) h = Math.imul(h ^ i, 16777619) >>> 0; return h; }";
    optimized(hash, "9").lacks("Truncate");
}

#[test]
fn a_loop_variable_with_an_unknown_first_value_is_unboxed() {
    optimized("(x, n) => { while (n-- > 0) x = x * 0.5; return x; }", "1.5, 3").has("Phi(Float64)").has("Phi(Int32)");
}

#[test]
fn objects_arrays_closures_and_contexts_that_do_not_escape_are_removed() {
    for body in [
        "const o = { x }; if (x > 1) o.x = 2; return o.x;",
        "const [a, b] = [x, 2]; return a + b;",
        "const o = { inner: { x }, self: null }; o.self = o; return o.self.inner.x + 1;",
        "let sum = 0; const add = y => { sum += y; }; for (let i = 0; i < x; i++) add(i); return sum;",
    ] {
        optimized(&format!("x => {{ {body} }}"), "3").lacks("Allocate");
    }
}

#[test]
fn an_object_that_escapes_is_kept_with_all_that_it_holds() {
    optimized("x => { const o = { inner: { x } }; if (x > 1) return o; }", "3").has_times("Allocate", 2);
    optimized("i => [1, 2, 3][i]", "1").has("Allocate");
}
