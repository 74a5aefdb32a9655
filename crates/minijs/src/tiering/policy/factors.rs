//! Notes what hot loops multiply and divide by. A modulus or a scale is often the same in every activation, and then
//! entry code can have it as a constant, as code for one frame does.

use minijs_bytecode::{Instruction, LoopAnalysis, Reg};
use minijs_object::Factor;
use minijs_runtime::LiveFrame;
use rustc_hash::FxHashMap;

/// A function has entry code long before this many looks, if it is ever to have any.
const MAX_LOOKS: u8 = 12;

pub(super) fn note_factors(frame: &LiveFrame) {
    let (tier, bytecode) = (&frame.callee.template.tier, frame.feedback.bytecode());
    if tier.looks_at_factors.get() >= MAX_LOOKS {
        return;
    }
    tier.looks_at_factors.update(|looks| looks + 1);
    let analysis = LoopAnalysis::new(bytecode);
    let Some(inner) = analysis.with_header(frame.pc).map(|index| &analysis.loops()[index]) else { return };
    let mut outermost = inner;
    while let Some(parent) = outermost.parent {
        outermost = &analysis.loops()[parent];
    }
    let operands = factors_in(&bytecode.instructions[inner.header as usize..inner.back_edge as usize]);
    let (header, call) = (outermost.header, frame.feedback.calls.count());
    let mut factors = tier.factors.borrow_mut();
    for register in operands.into_iter().filter(|&register| !outermost.assigned.contains(register)) {
        // A comparison would not tell one zero from the other.
        let number = frame.registers[register.index()].as_number().filter(|number| number.is_normal());
        match factors.iter_mut().find(|factor| (factor.header, factor.register) == (header, register)) {
            Some(factor) if factor.number != number => factor.number = None,
            Some(factor) => factor.is_confirmed |= call != factor.first_call,
            None => factors.push(Factor { header, register, number, first_call: call, is_confirmed: false }),
        }
    }
}

/// The registers by which some instructions multiply or divide. A copy stands for its source.
fn factors_in(instructions: &[Instruction]) -> Vec<Reg> {
    let mut sources = FxHashMap::default();
    let mut factors = Vec::new();
    for &instruction in instructions {
        let source = |register| sources.get(&register).copied().unwrap_or(register);
        match instruction {
            Instruction::Mul { left, right, .. } => factors.extend([left, right].map(source)),
            Instruction::Div { right, .. } | Instruction::Mod { right, .. } => factors.push(source(right)),
            _ => {}
        }
        match (instruction, instruction.definition()) {
            (Instruction::Move { dst, src }, _) => sources.insert(dst, src),
            (_, result) => result.and_then(|result| sources.remove(&result)),
        };
    }
    factors
}
