//! The code that the generator makes for common constructs.

mod common;

use insta::assert_snapshot;
use minijs_bytecode::{Instruction, ProgramKind};

/// The listing of the first function in a script.
fn listing(source: &str) -> String {
    common::compile_all(source, ProgramKind::Script).unwrap()[1].disassemble()
}

macro_rules! listings {
    ($($name:ident: $source:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_snapshot!(stringify!($name), listing($source), $source);
        }
    )*};
}

listings! {
    loops_work_on_registers_in_place: "function f(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i] * 2; return s }",
    an_operand_is_copied_only_if_a_later_one_assigns: "function f(a, b) { return a + b + (a + (a = 1)) }",
    a_variable_is_written_only_at_the_end: "function f(a, b) { a = b || a; b = b++ }",
    conditions_become_jumps: "function f(a) { if (a != null && (typeof a === 'string' || !(0 < a))) return 1 }",
    constants_fold: "function f() { return [1 << 24, -1, !0, void 0, 0 * -1] }",
    only_reads_that_may_be_early_are_checked: "function f() { if (g) x; let x = 1; return x }",
    captured_loop_variables_are_copied: "function f() { for (let i = 0; i < 3; i++) g(() => i) }",
    dense_cases_use_a_table: "function f(a) { switch (a) { case 1: case 2: return 1; case 4: case 5: a++ } return a }",
    a_finalizer_is_compiled_once: "function f() { while (g()) try { if (h()) break; return 1 } finally { k() } }",
    for_of_has_three_ways_to_step: "function f(a) { for (const x of a) if (g(x)) return x }",
    simple_array_patterns_read_by_index: "function f([a, b = 1]) { return a + b }",
    suspension_keeps_only_live_registers: "async function f(a, b) { return b + await a }",
    with_is_resolved_without_names_in_contexts: "function f(o, a) { with (o) a() }",
    an_object_literal_is_made_at_once: "function f(x) { return { x, y: 1, [x]: 2 } }",
}

#[test]
fn errors_can_name_the_callee() {
    for callee in ["user.save", "a[i].b", "f(...).g", "this.x", "a?.b", "(intermediate value).x"] {
        let source = format!("{}()", callee.replace("...", "").replace("intermediate value", "a + b"));
        let function = &common::compile_all(&source, ProgramKind::Script).unwrap()[0];
        let instructions = &function.compile().unwrap().instructions;
        let call = instructions.iter().rposition(|it| matches!(it, Instruction::Call { .. })).unwrap();
        assert_eq!(function.subject_at(call as u32).as_deref(), Some(callee));
    }
}
