//! The loops that pass over text, sixteen bytes at a time where they can: the search for a start, and runs.

use super::emitter::Emitter;
use super::operands::Register::*;
use super::operands::Relation::*;
use super::operands::{Label, VectorRange, Word};
use crate::ast::UNBOUNDED;
use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::{FIRST_ASTRAL, FIRST_LEAD, LAST_TRAIL};
use crate::outlook::Outlook;
use crate::program::{Instruction, Run};

/// The most ranges that a vector is compared with.
const MAX_VECTOR_RANGES: usize = 6;
/// A set that is more common than this turns up too soon for vectors to pay.
const MAX_VECTOR_FREQUENCY: u32 = 24;

/// A rough measure of how often text has a member of `set`.
fn frequency(set: &CharSet) -> u32 {
    let weight = |unit: u8| match unit {
        b' ' => 12,
        b'a' | b'e' | b'i' | b'n' | b'o' | b'r' | b's' | b't' => 5,
        b'a'..=b'z' => 2,
        _ => 1,
    };
    (b' '..=b'~').filter(|&unit| set.contains(unit.into())).map(weight).sum()
}

fn suits_vectors(set: &CharSet) -> bool {
    set.ranges().len() <= MAX_VECTOR_RANGES && frequency(set) <= MAX_VECTOR_FREQUENCY
}

impl Emitter<'_> {
    /// Finds each start that is worth an attempt, and falls into the code of the first instruction.
    pub fn search_loop(&mut self) {
        let exits = self.exits;
        let begin = self.label();
        self.asm.jump(begin);
        self.bind(exits.attempt_failed);
        if self.program.anchored {
            self.asm.jump(exits.no_match);
            return self.bind(begin);
        }
        self.poll();
        if self.program.instructions.iter().any(|first| matches!(first, Instruction::Run(Run { leads: true, .. }))) {
            // The attempt may have failed before it came to the run.
            self.asm.clamp(Attempt, Covered, true);
            let resume = self.label();
            self.asm.add(Position, Attempt, 1);
            self.asm.jump(resume);
            self.bind(begin);
            self.asm.set(Covered, 0);
            self.bind(resume);
        } else {
            self.asm.add(Position, Attempt, 1);
            self.bind(begin);
        }
        let found = self.label();
        if self.program.tries_start {
            self.asm.branch_on_constant(Position, Equal, 0, found);
        }
        if self.program.prefix.is_empty() {
            self.find_first();
        } else {
            self.find_prefix();
        }
        self.bind(found);
        self.asm.add(Attempt, Position, 0);
    }

    /// The head of a loop that takes one unit each time round, and is entered at `test`.
    fn step(&mut self, again: Label, test: Label) {
        self.bind(again);
        self.asm.add(Position, Position, 1);
        self.bind(test);
    }

    /// The search for a pattern that may match at the end of the input.
    fn find_first(&mut self) {
        let (again, test, found) = (self.label(), self.label(), self.label());
        self.asm.branch(Position, Above, Length, self.exits.no_match);
        if self.program.first != Outlook::anything(self.encoding) {
            self.asm.jump(test);
            self.step(again, test);
            self.asm.branch(Position, Equal, Length, found);
            self.load_unit(0);
            self.branch_on_outlook(self.program.first, false, again);
            self.bind(found);
        }
    }

    /// Looks for the two rarest units of the prefix together.
    fn find_prefix(&mut self) {
        let prefix = &self.program.prefix;
        let mut rarest: Vec<_> = (0..).zip(prefix).map(|(offset, outlook)| (offset, outlook.units())).collect();
        rarest.sort_by_cached_key(|(_, units)| (!suits_vectors(units), frequency(units)));
        rarest.truncate(2);
        let (again, test, found) = (self.label(), self.label(), self.label());
        let last_offset = prefix.len() as i32 - 1;

        let vectors: Vec<_> = rarest.iter().filter(|(_, units)| suits_vectors(units)).cloned().collect();
        if !vectors.is_empty() {
            self.skip_vectors(&vectors, last_offset, test);
            self.asm.jump(found);
        } else {
            self.asm.jump(test);
        }
        self.step(again, test);
        self.asm.add(Unit, Position, last_offset);
        self.asm.branch(Unit, AboveEqual, Length, self.exits.no_match);
        for (offset, _) in rarest {
            self.load_unit(offset);
            self.branch_on_outlook(prefix[offset as usize], false, again);
        }
        self.bind(found);
    }

    /// Moves on to the first position where, at each offset, there is one of its units. Leaves for `near_end` where a
    /// vector at `last_offset` would pass the end of the text.
    fn skip_vectors(&mut self, wanted: &[(i32, CharSet)], last_offset: i32, near_end: Label) {
        let lanes = 16 / self.unit_size();
        let again = self.label();
        self.asm.add(Position, Position, -lanes);
        self.bind(again);
        self.asm.add(Position, Position, lanes);
        self.asm.add(Unit, Position, last_offset + lanes);
        self.asm.branch(Unit, Above, Length, near_end);
        for (index, (offset, units)) in wanted.iter().enumerate() {
            let range = |&(first, last): &(u32, u32)| VectorRange {
                first: self.vector(first),
                span: (first != last).then(|| self.vector(last - first)),
            };
            let ranges: Vec<_> = units.ranges().iter().map(range).collect();
            self.asm.find_lanes(*offset, &ranges, index == 0);
        }
        self.asm.advance_to_lane(again);
    }

    pub fn run(&mut self, run: &Run, index: usize) {
        let set = &self.program.classes[run.class as usize].set;
        let others = set.complement();
        let retreats = run.retreat_to != Outlook::NOTHING;
        if run.min > 0 || retreats {
            self.asm.add(Shortest, Position, run.min as i32);
        }
        // If the class takes every pair and every lone half, there is no need to tell them apart.
        if run.code_points
            && (others.overlaps(FIRST_LEAD, LAST_TRAIL) || others.overlaps(FIRST_ASTRAL, LAST_CODE_POINT))
        {
            self.take_code_points(run);
        } else {
            self.take_units(run, others.intersection(&self.all_units()));
        }
        if run.leads {
            self.asm.add(Covered, Position, 0);
        }
        if run.min > 0 {
            self.asm.branch(Position, Below, Shortest, self.failure(index));
        }
        if retreats {
            self.push_entry(index);
            self.asm.store(Word::Entry(0), Shortest);
            self.asm.store(Word::Entry(1), Position);
        }
    }

    fn take_units(&mut self, run: &Run, stoppers: CharSet) {
        let (again, test, done) = (self.label(), self.label(), self.label());
        if run.max != UNBOUNDED {
            self.asm.add(Beyond, Position, run.max as i32);
            self.asm.clamp(Beyond, Length, false);
            self.asm.jump(test);
        } else if stoppers.ranges().is_empty() {
            return self.asm.add(Position, Length, 0);
        } else if suits_vectors(&stoppers) {
            self.skip_vectors(&[(0, stoppers)], 0, test);
            self.asm.jump(done);
        } else {
            self.asm.jump(test);
        }
        self.step(again, test);
        self.asm.branch(Position, AboveEqual, if run.max == UNBOUNDED { Length } else { Beyond }, done);
        self.load_unit(0);
        self.branch_on_unit(run.class, true, again);
        self.bind(done);
    }

    fn take_code_points(&mut self, run: &Run) {
        let (again, done) = (self.label(), self.label());
        self.bind(again);
        self.code_point(run.class, done);
        self.asm.jump(again);
        self.bind(done);
    }

    /// Resumes at the entry of a run, by ending it at the next place that is worth trying.
    pub fn shorten_run(&mut self, run: &Run, index: usize) {
        let (again, spent) = (self.label(), self.label());
        self.poll();
        self.asm.load(Shortest, Word::Entry(0));
        self.asm.load(Position, Word::Entry(1));
        self.bind(again);
        self.asm.branch(Position, BelowEqual, Shortest, spent);
        self.asm.add(Position, Position, -1);
        self.load_unit(0);
        self.branch_on_outlook(run.retreat_to, false, again);
        if run.code_points {
            self.branch_inside_pair(again);
        }
        self.asm.store(Word::Entry(1), Position);
        self.asm.jump(self.starts[index + 1]);
        self.bind(spent);
        self.asm.pop_entry();
        self.asm.jump(self.failure(index));
    }
}
