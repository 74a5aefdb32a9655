//! How much a call or a loop's turn runs at least. The more that is, the sooner a compile pays.

use minijs_bytecode::{Bytecode, Instruction, Pc};

/// Thresholds are for calls and turns of up to this many instructions.
const USUAL_CALL: u32 = 48;
const USUAL_TURN: u32 = 24;
/// Feedback from far fewer runs would miss too much.
const MAX_SPEED_UP: u64 = 16;

/// A threshold of calls, made lower if each call runs many instructions.
pub(super) fn scale_calls(threshold: u64, bytecode: &Bytecode) -> u64 {
    if bytecode.instructions.len() <= USUAL_CALL as usize {
        return threshold;
    }
    let ends_call =
        |instruction: &Instruction| matches!(instruction, Instruction::Return { .. } | Instruction::Suspend { .. });
    let distances = distances(bytecode, 0, bytecode.instructions.len() as Pc - 1);
    let at_ends = distances.into_iter().zip(&bytecode.instructions).filter(|(_, instruction)| ends_call(instruction));
    scale(threshold, at_ends.filter_map(|(distance, _)| distance).min().unwrap_or(0), USUAL_CALL)
}

/// A threshold of back edges, made lower if each turn runs many instructions.
pub(super) fn scale_turns(threshold: u64, shortest_turn: u32) -> u64 {
    scale(threshold, shortest_turn, USUAL_TURN)
}

fn scale(threshold: u64, length: u32, usual: u32) -> u64 {
    (threshold * u64::from(usual) / u64::from(length.max(usual))).max(threshold.div_ceil(MAX_SPEED_UP))
}

/// The fewest instructions in a turn of any loop, or 0 if that is no more than usual.
pub(super) fn shortest_turn(bytecode: &Bytecode) -> u32 {
    /// Nested loops are each searched, so this keeps the work linear.
    const MAX_LOOPS: usize = 8;
    if bytecode.loops.len() > MAX_LOOPS
        || bytecode.loops.iter().any(|range| range.back_edge - range.header <= USUAL_TURN)
    {
        return 0;
    }
    let turns =
        bytecode.loops.iter().filter_map(|range| distances(bytecode, range.header, range.back_edge).pop().flatten());
    turns.min().unwrap_or(0)
}

/// The length of the shortest way from `first` to each instruction up to `last`. All jumps that shorten one go ahead.
fn distances(bytecode: &Bytecode, first: Pc, last: Pc) -> Vec<Option<u32>> {
    let mut distances = vec![None; (last - first) as usize + 1];
    distances[0] = Some(0);
    for pc in first..=last {
        let Some(distance) = distances[(pc - first) as usize] else { continue };
        let instruction = bytecode.instructions[pc as usize];
        let cases = match instruction {
            Instruction::Switch { table, .. } => &bytecode.switch_tables[table as usize].targets[..],
            _ => &[],
        };
        let following = instruction.falls_through().then_some(pc + 1);
        for next in
            cases.iter().copied().chain(instruction.target()).chain(following).filter(|&next| pc < next && next <= last)
        {
            let known = &mut distances[(next - first) as usize];
            *known = Some(known.unwrap_or(u32::MAX).min(distance + 1));
        }
    }
    distances
}
