//! Compiles source text, and checks every function against what the instruction table guarantees.

use std::sync::Arc;

use minijs_bytecode::{Bytecode, FunctionInfo, Instruction, Liveness, LoopAnalysis, ProgramKind, Source};
use minijs_parser::{ParseError, SourceOrigin};

/// Compiles and verifies all the functions of a program, and gives them with each before the ones inside it.
pub fn compile_all(source: &str, kind: ProgramKind) -> Result<Vec<Arc<FunctionInfo>>, ParseError> {
    let source = Source::new("test.js", source).into();
    let mut functions = vec![minijs_bytecode::compile(&source, kind, SourceOrigin::Host, Default::default())?];
    let mut next = 0;
    while let Some(function) = functions.get(next).cloned() {
        let bytecode = function.compile()?;
        verify_control_flow(bytecode);
        verify_registers(bytecode);
        functions.extend(bytecode.functions.iter().cloned());
        next += 1;
    }
    Ok(functions)
}

fn verify_control_flow(bytecode: &Bytecode) {
    let loops = LoopAnalysis::new(bytecode);
    assert!(bytecode.loops.first().is_none_or(|first| first.header > 0), "a loop starts the function");
    assert!(bytecode.loops.is_sorted_by(|a, b| a.header < b.header), "loops share a header");
    let mut is_reached = vec![false; bytecode.instructions.len()];
    is_reached[0] = true;
    for (pc, instruction) in (0..).zip(&bytecode.instructions) {
        assert!(is_reached[pc as usize], "{pc} is unreachable");
        let mut follow = |target: u32| {
            assert!(target > pc || matches!(instruction, Instruction::JumpLoop { .. }), "{pc} jumps back");
            let entered = loops.innermost_at(target).map(|index| &loops.loops()[index]);
            assert!(entered.is_none_or(|it| it.contains(pc) || it.header == target), "{pc} jumps into a loop");
            is_reached[target as usize] = true;
        };
        bytecode.for_each_successor(pc, &mut follow);
        if let Some(handler) = bytecode.handler_at(pc).filter(|_| instruction.can_throw()) {
            follow(handler.target);
        }
    }
}

fn verify_registers(bytecode: &Bytecode) {
    let liveness = Liveness::new(bytecode);
    assert!(liveness.live_in(0).iter().all(|live| live.0 < bytecode.locals_end), "a temporary is live at entry");
    for (pc, instruction) in (0..).zip(&bytecode.instructions) {
        let mut registers = instruction.uses().into_iter().chain(instruction.definition());
        assert!(registers.all(|register| register.0 < bytecode.register_count), "{pc} is outside the frame");
        if let Instruction::Call { dst, base, .. } | Instruction::Construct { dst, base, .. } = *instruction {
            assert!(liveness.live_out(pc).iter().all(|live| live < base || live == dst), "{pc} keeps its window");
        }
    }
}
