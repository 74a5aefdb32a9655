//! What the heuristic inlines, and what it says when it does not.

use minijs_turbo::journal::Refusal;
use minijs_turbo::{Effort, Options};

use crate::check::{compile_in, engine, options, specialized};

fn outcomes(script: &str) -> Vec<Result<(), Refusal>> {
    specialized(script).0.inlining.iter().map(|decision| decision.outcome).collect()
}

fn sum_of(terms: usize) -> String {
    vec!["x"; terms].join(" + ")
}

#[test]
fn small_functions_inline_deeply_even_from_one_template() {
    specialized("let f = () => 30; for (let i = 0; i < 12; i++) f = (g => () => g() + 1)(f); f(); f")
        .scheduled()
        .has("Return 42");
}

#[test]
fn a_closure_is_inlined_into_itself_only_once() {
    assert_eq!(outcomes("function f(n) { return n && f(n - 1); } f(3); f"), [Ok(()), Err(Refusal::Recursive)]);
}

#[test]
fn light_code_inlines_small_callees_and_counts_the_other_calls() {
    let script = format!(
        "const small = x => x, large = x => {}; function f(x) {{ return large(small(x)); }} f(1); f",
        sum_of(100)
    );
    let compile = compile_in(&mut engine(), &script, true, Options { effort: Effort::Light, ..options() });
    let outcomes: Vec<_> = compile.0.inlining.iter().map(|decision| decision.outcome).collect();
    assert_eq!(outcomes, [Ok(()), Err(Refusal::Postponed)]);
    compile.scheduled().has_times("SpendBudget", 1);
}

#[test]
fn constructors_inline() {
    let script =
        "class A { constructor(x) { this.x = x; } } class B extends A {} function f() { return new B(42).x; } f(); f";
    specialized(script).scheduled().has("Return 42").lacks("Allocate");
}

#[test]
fn each_target_of_a_polymorphic_call_inlines() {
    specialized("function f(g) { return g(); } f(() => 41); f(() => 42); f")
        .scheduled()
        .has("Phi(Int32) 41, 42")
        .lacks("= Call");
}

#[test]
fn each_target_of_a_polymorphic_new_inlines() {
    specialized("function f(C) { return new C(); } f(class {}); f(class {}); f")
        .scheduled()
        .has_times("Allocate", 2)
        .lacks("= Call");
}

#[test]
fn a_megamorphic_call_does_not() {
    let script = "function f(g) { return g(); } [() => 1, () => 2, () => 3, () => 4, () => 5, () => 6].forEach(f); f";
    specialized(script).scheduled().has("Call v");
}

#[test]
fn large_rare_and_suspending_callees_are_refused() {
    let call = |g: &str, condition: &str| {
        format!("var g = {g}; function f(i) {{ if ({condition}) g(1); }} for (let i = 0; i < 50; i++) f(i); f")
    };
    assert_eq!(outcomes(&call(&format!("x => {}", sum_of(60)), "true")), [Ok(())]);
    assert_eq!(outcomes(&call(&format!("x => {}", sum_of(60)), "i == 0")), [Err(Refusal::TooRare)]);
    assert_eq!(outcomes(&call(&format!("x => {}", sum_of(2000)), "true")), [Err(Refusal::TooLarge)]);
    assert_eq!(outcomes(&call("async function () {}", "true")), [Err(Refusal::Suspends)]);
    // Only what comes before a generator's first suspension counts.
    assert_eq!(outcomes(&call(&format!("function* (x) {{ yield {}; }}", sum_of(2000)), "true")), [Ok(())]);
}

#[test]
fn the_budget_goes_to_the_most_frequent_calls() {
    let script = format!(
        "var rare = x => {0}, often = x => {0};
        function f() {{ {1} for (let i = 0; i < 9; i++) often(1); }} f(); f",
        sum_of(150),
        "rare(1);".repeat(20)
    );
    let decisions = specialized(&script).0.inlining;
    assert_eq!((decisions[0].callee.as_str(), decisions[0].outcome), ("often", Ok(())));
    assert_eq!(decisions.last().unwrap().outcome, Err(Refusal::OverBudget));
}
