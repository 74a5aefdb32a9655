//! Liveness and loop analysis, and sources of extreme shapes.

mod common;

use std::sync::Arc;

use minijs_bytecode::{FunctionInfo, Liveness, LoopAnalysis, Opcode, ProgramKind, Reg, RegisterSet};

fn function(source: &str) -> Arc<FunctionInfo> {
    common::compile_all(source, ProgramKind::Script).unwrap().swap_remove(1)
}

fn first(function: &FunctionInfo, opcode: Opcode) -> u32 {
    function.compile().unwrap().instructions.iter().position(|it| it.opcode() == opcode).unwrap() as u32
}

/// Which of the first three parameters, `a`, `b` and `c`, are in a set.
fn parameters(set: &RegisterSet) -> String {
    (0..)
        .zip("abc".chars())
        .filter(|&(index, _)| set.contains(Reg::FIRST_PARAMETER.offset(index)))
        .map(|it| it.1)
        .collect()
}

#[test]
fn a_back_edge_keeps_registers_live() {
    let function = function("function f(a, b, c) { c = 0; while (a) { c = -b; a = ~c } }");
    let liveness = Liveness::new(function.compile().unwrap());
    assert_eq!(parameters(&liveness.live_in(0)), "ab");
    assert_eq!(parameters(&liveness.live_in(first(&function, Opcode::BitNot))), "bc");
    assert_eq!(parameters(&liveness.live_out(first(&function, Opcode::BitNot))), "ab");
}

#[test]
fn a_handler_sees_the_old_value_of_a_destination() {
    let function = function("function f(a, b, c) { try { a = -b } catch { return a } c = ~c }");
    let liveness = Liveness::new(function.compile().unwrap());
    assert_eq!(parameters(&liveness.live_in(first(&function, Opcode::Negate))), "abc");
    assert_eq!(parameters(&liveness.live_in(first(&function, Opcode::BitNot))), "c");
}

#[test]
fn an_outer_loop_assigns_what_its_inner_loops_do() {
    let function = function("function f(a, b, c) { do { do a++; while (c); b++ } while (c); while (c) c-- }");
    let analysis = LoopAnalysis::new(function.compile().unwrap());
    let found: Vec<_> = analysis.loops().iter().map(|it| (it.parent, it.depth, parameters(&it.assigned))).collect();
    assert_eq!(found, [(None, 0, "ab".into()), (Some(0), 1, "a".into()), (None, 0, "c".into())]);
    assert_eq!(analysis.innermost_at(first(&function, Opcode::Inc)), Some(1));
    assert_eq!(analysis.innermost_at(first(&function, Opcode::Return)), None);
}

#[test]
fn long_sources_need_few_registers() {
    let many = |piece: &str, separator| vec![piece; 70_000].join(separator);
    let bodies = [many("a", "+"), many("a", ","), format!("[{}]", many("a", ",")), format!("a({})", many("a", ","))];
    for body in bodies {
        let function = function(&format!("function f(a) {{ return {body} }}"));
        assert!(function.compile().unwrap().register_count < 100);
    }
}

#[test]
fn a_long_array_of_constants_takes_constant_code() {
    let function = function(&format!("function f() {{ return [{}] }}", "1,'a',-2.5,,".repeat(1000)));
    assert_eq!(function.compile().unwrap().instructions.len(), 3);
}

#[test]
fn a_frame_that_cannot_be_addressed_is_refused() {
    let source = format!("{}0{}", format!("f({}", "0,".repeat(500)).repeat(140), ")".repeat(140));
    let error = common::compile_all(&source, ProgramKind::Script).unwrap_err();
    assert_eq!(error.message, "Function is too large or too deeply nested to compile");
}
