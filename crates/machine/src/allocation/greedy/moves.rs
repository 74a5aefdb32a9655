//! Puts the moves in order, so that none overwrites what another has yet to read.

use regalloc2::{Allocation, Edit, Function as _, Inst, MachineEnv, Output, ProgPoint, RegClass, SpillSlot};
use smallvec::{SmallVec, smallvec};

use crate::allocation::problem::Problem;

/// The moves before one instruction, in the order in which they happen. Those of one phase happen as if at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// Stores of what has just been defined.
    Definitions,
    /// Stores of what is about to lose its register.
    Stores,
    /// What the instruction needs, or for a jump what its target needs.
    Operands,
    /// Stores for the sake of the loop that the jump enters.
    LoopEntry,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub instruction: u32,
    pub phase: Phase,
    pub class: RegClass,
    pub from: Allocation,
    pub to: Allocation,
}

struct Resolver<'a> {
    problem: &'a Problem,
    environment: &'a MachineEnv,
    output: &'a mut Output,
    /// A slot that is large enough for any class, once one has been needed.
    spare_slot: Option<Allocation>,
}

pub(super) fn resolve(mut moves: Vec<Move>, problem: &Problem, environment: &MachineEnv, output: &mut Output) {
    moves.retain(|it| it.from != it.to);
    moves.sort_by_key(|it| (it.instruction, it.phase));
    output.edits.reserve(moves.len());
    let mut resolver = Resolver { problem, environment, output, spare_slot: None };
    for group in moves.chunk_by(|left, right| (left.instruction, left.phase) == (right.instruction, right.phase)) {
        if group.len() > 1 && group[0].phase == Phase::Operands {
            resolver.resolve_group(group);
        } else {
            group.iter().for_each(|&only| resolver.emit(only));
        }
    }
}

impl Resolver<'_> {
    fn resolve_group(&mut self, group: &[Move]) {
        // For each move, the one that overwrites its source, and how many have yet to read its target.
        let overwriters: SmallVec<[Option<usize>; 8]> =
            group.iter().map(|reader| group.iter().position(|writer| writer.to == reader.from)).collect();
        let mut readers: SmallVec<[u32; 8]> = smallvec![0; group.len()];
        for &overwriter in overwriters.iter().flatten() {
            readers[overwriter] += 1;
        }
        let mut is_done: SmallVec<[bool; 8]> = smallvec![false; group.len()];
        for first in 0..group.len() {
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| readers[index] == 0 && !is_done[index]) {
                self.emit(group[index]);
                is_done[index] = true;
                next = overwriters[index];
                if let Some(overwriter) = next {
                    readers[overwriter] -= 1;
                }
            }
        }
        // Only cycles are left.
        for first in 0..group.len() {
            let mut cycle: SmallVec<[Move; 4]> = SmallVec::new();
            let mut index = first;
            while !std::mem::replace(&mut is_done[index], true) {
                cycle.push(group[index]);
                index = overwriters[index].expect("the move is part of a cycle");
            }
            if let [last, others @ ..] = &cycle[..] {
                self.emit_cycle(*last, others);
            }
        }
    }

    /// Sets the source of `last` aside while the others are done.
    fn emit_cycle(&mut self, last: Move, others: &[Move]) {
        // A slot can be shared by webs of one class only, so the whole cycle is of one class.
        let needs_scratch = others.iter().any(|it| it.from.is_stack() && it.to.is_stack());
        let aside = if needs_scratch { self.spare_slot() } else { self.scratch(last.class) };
        self.emit(Move { to: aside, ..last });
        others.iter().for_each(|&other| self.emit(other));
        self.emit(Move { from: aside, ..last });
    }

    fn scratch(&self, class: RegClass) -> Allocation {
        Allocation::reg(self.environment.scratch_by_class[class as usize].expect("each class has a scratch register"))
    }

    fn spare_slot(&mut self) -> Allocation {
        *self.spare_slot.get_or_insert_with(|| {
            let slot = SpillSlot::new(self.output.num_spillslots);
            self.output.num_spillslots += self.problem.spillslot_size(RegClass::Float);
            Allocation::stack(slot)
        })
    }

    fn emit(&mut self, Move { instruction, class, mut from, to, .. }: Move) {
        let point = ProgPoint::before(Inst::new(instruction as usize));
        if from.is_stack() && to.is_stack() {
            let scratch = self.scratch(class);
            self.output.edits.push((point, Edit::Move { from, to: scratch }));
            from = scratch;
        }
        self.output.edits.push((point, Edit::Move { from, to }));
    }
}
