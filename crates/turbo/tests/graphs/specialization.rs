//! Frame, context, global object and native context specialization.

use minijs_turbo::{Options, Speculation};

use crate::check::{compile_in, engine, generic, options, osr, specialized, with_foreign};

const MODULUS: &str =
    "function f(base, n) { let sum = 0; for (let i = 0; i < n; i++) sum ^= i % base; return sum; } f(7, 500)";

#[test]
fn frame_values_become_constants() {
    insta::assert_snapshot!(osr(MODULUS, true).scheduled().0, @"
    B0 Start
    B1 Loop from B0, B2
      v1 = Phi(Int32) 100, v0
      v3 = Phi(Int32) 1, v2
      v4 = Int32Compare(Less) v1, 500
      Branch(Either) v4
    B2 IfTrue from B1
      v0 = Int32Add v1, 1
      Poll
      v5 = Uint32Mod v1, 7
      v2 = Int32Xor v3, v5
    B3 IfFalse from B1
      v6 = Change(Int32, Tagged) v3
      Return v6
    ");
}

#[test]
fn generic_osr_code_reads_the_frame() {
    osr(MODULUS, false).scheduled().has("OsrValue").lacks(", 7");
}

#[test]
fn a_register_that_the_loop_assigns_is_only_a_first_value() {
    osr("function f(step) { for (let i = 0; i < 500; i += step) step = 3 - step; } f(1)", true)
        .scheduled()
        .has_times("Phi", 2);
}

#[test]
fn an_immutable_slot_of_a_known_context_is_folded() {
    insta::assert_snapshot!(specialized("var f = (k => () => k)(42); f(); f").inlined().0, @"
    B0 Start
      Return 42
    ");
}

#[test]
fn a_slot_of_an_unknown_context_is_left_alone() {
    generic("var f = (k => () => k)(42); f(); f").inlined().has("LoadContext").lacks("42");
}

#[test]
fn a_mutable_slot_keeps_its_access_and_loses_the_walk() {
    let script = "var f = (a => b => () => { a = a + b; return a; })(1)(2); f(); f";
    specialized(script).after("graph building").has("depth: 1");
    specialized(script).inlined().has("LoadContext").has("StoreContext").lacks("depth: 1");
}

#[test]
fn a_slot_that_holds_undefined_or_the_hole_is_not_folded() {
    specialized("var f = (function () { if (false) { var x = 1; } return a => a + x; })(); f(1); f")
        .inlined()
        .has("LoadContext");
    specialized("var f; (function () { f = () => x; return; const x = 1; })(); f").inlined().has("LoadContext");
}

#[test]
fn the_walk_passes_through_contexts_that_the_code_creates() {
    let script = "var f = (k => x => { const g = () => x + k; return g(); })(42); f(1); f";
    specialized(script).scheduled().has(", 42").lacks("Allocate").lacks("ContextSlot");
}

#[test]
fn a_global_that_has_had_one_value_is_folded() {
    generic("var k = 42; function f() { return k; } f(); f").inlined().has("Return 42");
}

#[test]
fn a_global_that_has_had_one_type_is_loaded_without_a_check() {
    generic("var k = 1; k = 2; function f() { return k | 1; } f(); f").scheduled().has("LoadField(Cell").lacks("Check");
    generic("var k = 1; k = 'a'; k = 2; function f() { return k | 1; } f(); f").scheduled().has("CheckInt32");
}

#[test]
fn a_global_accessor_is_not_folded() {
    let script = "Object.defineProperty(globalThis, 'k', { get: () => 42 }); function f() { return k; } f(); f";
    generic(script).inlined().has("Generic(LoadGlobal)");
}

#[test]
fn an_inlined_body_has_its_own_realms_globals() {
    with_foreign("var k = 2; () => k", "var k = 40; function f() { return k + foreign(); } f(); f")
        .scheduled()
        .has("Return 42");
}

#[test]
fn a_monomorphic_load_is_a_check_and_a_load() {
    insta::assert_snapshot!(generic("function f(o) { return o.y; } f({ x: 1, y: 2 }); f").inlined().0, @"
    B0 Start
      v0 = Parameter(Argument(0))
      CheckShape(S0) v0
      v1 = LoadField(Property +32) v0
      Return v1
    ");
}

#[test]
fn shapes_that_agree_share_a_load() {
    let script = "function f(o) { return o.x; } f({ x: 1 }); f({ x: 1, y: 2 }); f({ y: 1, x: 2 }); f";
    generic(script).inlined().has_times("LoadField(Property", 2).has_times("Branch", 1);
}

#[test]
fn a_megamorphic_load_stays_generic() {
    let script = "function f(o) { return o.x; } for (const key of 'abcdefghijkl') f({ [key]: 1, x: 2 }); f";
    generic(script).inlined().has("Generic(GetNamed)").lacks("CheckShape");
}

#[test]
fn a_load_that_never_ran_leaves_the_code() {
    generic("function f(o) { return o && o.x; } f(null); f").inlined().has("Deoptimize(NeverRan)");
}

#[test]
fn methods_and_accessors_of_prototypes_are_constants() {
    let script =
        "class A { get x() { return 40; } y() { return 2; } } function f(a) { return a.x + a.y(); } f(new A); f";
    generic(script).scheduled().has_times("CheckShape", 1).has("Return 42");
}

#[test]
fn a_field_of_a_constant_is_folded_until_it_is_overwritten() {
    generic("const o = { k: 42 }; function f() { return o.k; } f(); f").inlined().has("Return 42");
    generic("const o = { k: 41 }; o.k++; function f() { return o.k; } f(); f").inlined().has("LoadField(Property");
}

#[test]
fn elements_are_accessed_directly() {
    generic("function f(a, i) { a[i] = a[i + 1]; } f([1, 2], 0); f")
        .scheduled()
        .has("LoadElement")
        .has("StoreElement")
        .lacks("= Call");
    generic("function f(a, i) { return a[i]; } f(new Proxy([], {}), 0); f").inlined().has("Generic(GetKeyed)");
}

#[test]
fn without_deoptimization_nothing_needs_a_check_or_a_dependency() {
    let script = "var k = 42; function f(o) { return o.x + k + 'abc'.length; } f({ x: 1 }); f";
    let compile = compile_in(&mut engine(), script, true, Options { speculation: Speculation::None, ..options() });
    compile.inlined().has("Generic(GetNamed)").has("Generic(LoadGlobal)").has(", 3");
    compile.scheduled().lacks("Check").lacks("Deoptimize");
}

#[test]
fn one_fixpoint_leads_from_a_frame_constant_to_a_folded_global() {
    let script = "
        var scale = 42;
        const wrap = callee => function () { return callee.apply(this, arguments); };
        function drive(f, n) { let sum = 0; for (let i = 0; i < n; i++) sum ^= f(i); return sum; }
        for (const other of [x => 1, x => 2, x => 3, x => 4, x => 5, x => 6]) drive(wrap(other), 2), drive(other, 2);
        drive(wrap(x => x & scale), 500)";
    osr(script, true).scheduled().has(", 42").lacks("Call").lacks("Load");
    osr(script, false).scheduled().has("Call");
}
