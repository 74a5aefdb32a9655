//! Works out which entry is on top of the backtracking stack, so that most failures are direct jumps.

use crate::outlook::Outlook;
use crate::program::{Instruction, Program};

/// The entry on top of the stack when an instruction starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Top {
    /// The one at the bottom, which ends the attempt.
    Bottom,
    /// One that the instruction with this index pushed.
    PushedBy(usize),
    Unknown,
}

/// What is known on entry to an instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    /// `None` if the instruction cannot be reached.
    pub top: Option<Top>,
    /// Whether a later instruction jumps back to it.
    pub is_loop_head: bool,
}

pub(super) fn analyze(program: &Program) -> Vec<Arrival> {
    let mut arrivals = vec![Arrival::default(); program.instructions.len()];
    let mut pending = vec![(0, Top::Bottom)];
    // For the pair of each lookaround: the top at its `Mark`, and its `Rewind` once that has been reached.
    let mut marks = vec![(Top::Unknown, None); program.pair_count as usize];
    while let Some((index, arriving)) = pending.pop() {
        let known = arrivals[index].top;
        let top = if known.is_none_or(|known| known == arriving) { arriving } else { Top::Unknown };
        if arrivals[index].top.replace(top) == Some(top) {
            continue;
        }
        let instruction = &program.instructions[index];
        instruction.for_each_target(|target| {
            arrivals[target as usize].is_loop_head |= target as usize <= index;
            pending.push((target as usize, top));
        });
        let after = match *instruction {
            Instruction::Jump(_) | Instruction::Fail | Instruction::Match => continue,
            Instruction::Choice(_) | Instruction::Preserve(_) => Top::PushedBy(index),
            Instruction::Run(ref run) if run.retreat_to != Outlook::NOTHING => Top::PushedBy(index),
            Instruction::Mark(pair) => {
                let (marked, rewind) = &mut marks[pair as usize];
                *marked = top;
                pending.extend(rewind.map(|rewind: usize| (rewind + 1, top)));
                top
            }
            Instruction::Rewind(pair) => {
                marks[pair as usize].1 = Some(index);
                marks[pair as usize].0
            }
            _ => top,
        };
        pending.push((index + 1, after));
    }
    arrivals
}
