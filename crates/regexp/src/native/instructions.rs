//! The code for each instruction, and for resuming at the entries that it pushes.

use std::sync::atomic::{AtomicBool, Ordering};

use dynasmrt::DynasmApi;

use super::emitter::Emitter;
use super::operands::Register::{self, Beyond, Length, Position, Shortest, Spare};
use super::operands::Relation::*;
use super::operands::{Label, Word};
use crate::input::{Direction, FIRST_ASTRAL, FIRST_LEAD, FIRST_TRAIL, LAST_TRAIL};
use crate::outlook::Outlook;
use crate::program::{ClassId, Instruction, Pair, Target, UNSET, Unit};
use crate::unicode::Folding;

const LEADS: (u32, u32) = (FIRST_LEAD, FIRST_TRAIL - 1);
const TRAILS: (u32, u32) = (FIRST_TRAIL, LAST_TRAIL);

impl Emitter<'_> {
    /// Gives `None` if `stop` is raised meanwhile.
    pub fn instructions(&mut self, stop: &AtomicBool) -> Option<()> {
        let program = self.program;
        let reachable: Vec<_> =
            program.instructions.iter().enumerate().filter(|&(index, _)| self.arrivals[index].top.is_some()).collect();
        for &(index, instruction) in &reachable {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            self.ahead = self.ahead | self.ahead_by_jump[index];
            if self.arrivals[index].is_loop_head {
                self.ahead = Outlook::anything(self.encoding);
            }
            self.offsets[index] = self.asm.ops.offset().0;
            self.bind(self.starts[index]);
            self.instruction(instruction, index);
        }
        self.ahead = Outlook::anything(self.encoding);
        for (index, instruction) in reachable {
            self.resumption(instruction, index);
        }
        Some(())
    }

    fn instruction(&mut self, instruction: &Instruction, index: usize) {
        let fail = self.failure(index);
        match *instruction {
            Instruction::Text { ref units, direction } => self.text(units, direction, fail),
            Instruction::CodePoint { class, direction: Direction::Forward } => self.code_point(class, fail),
            Instruction::BackReference { group, folding: Folding::Exact, direction: Direction::Forward } => {
                self.back_reference(group, fail);
            }
            Instruction::CodePoint { .. } | Instruction::BackReference { .. } => self.check_in_rust(instruction, fail),
            Instruction::Run(ref run) => self.run(run, index),
            Instruction::Rewind(pair) => {
                self.asm.load(Register::Unit, Word::first_of(pair));
                self.asm.set_height();
                self.asm.load(Position, Word::second_of(pair));
            }
            _ => return self.stationary(instruction, index, fail),
        }
        self.ahead = Outlook::anything(self.encoding);
    }

    /// An instruction that leaves the position where it is.
    fn stationary(&mut self, instruction: &Instruction, index: usize, fail: Label) {
        match *instruction {
            Instruction::AtEdge(side) => self.branch_on_edge(side, false, fail),
            Instruction::Beside { class, side, negated } => self.branch_beside(class, side, negated, fail),
            Instruction::Boundary { class, negated } => self.boundary(class, negated, fail),
            Instruction::OutsidePair => self.branch_inside_pair(fail),
            Instruction::Jump(target) => {
                if target as usize <= index {
                    self.poll();
                }
                let target = self.jump_target(target, self.ahead);
                self.leave_for(target);
            }
            Instruction::JumpUnless { outlook, side, target } => self.jump_unless(outlook, side, target),
            Instruction::Switch(ref switch) => self.switch(switch, index),
            Instruction::Choice(target) => {
                self.jump_target(target, self.ahead);
                self.push_entry(index);
                self.asm.store(Word::Entry(0), Position);
            }
            Instruction::Fail => self.leave_for(fail),
            Instruction::Match => self.leave_for(self.exits.matched),
            Instruction::Preserve(pair) => {
                self.push_entry(index);
                self.copy_pair([Word::Entry(0), Word::Entry(1)], [Word::first_of(pair), Word::second_of(pair)]);
            }
            _ => self.register_instruction(instruction, fail),
        }
    }

    /// Jumps, so that nothing falls into the next instruction.
    fn leave_for(&mut self, target: Label) {
        self.asm.jump(target);
        self.ahead = Outlook::NOTHING;
    }

    fn register_instruction(&mut self, instruction: &Instruction, fail: Label) {
        match *instruction {
            Instruction::Save(register) => self.asm.store(Word::Register(4 * register as i32), Position),
            Instruction::Clear(pair) => self.asm.clear_pair(pair),
            Instruction::ResetCount(pair) => {
                self.asm.set(Spare, 0);
                self.asm.store(Word::first_of(pair), Spare);
            }
            Instruction::BeginIteration(pair) => {
                self.asm.load(Spare, Word::first_of(pair));
                self.asm.add(Spare, Spare, 1);
                self.asm.store(Word::first_of(pair), Spare);
                self.asm.store(Word::second_of(pair), Position);
            }
            Instruction::JumpIfCount { pair, below, bound, target } => {
                let target = self.jump_target(target, self.ahead);
                self.asm.load(Spare, Word::first_of(pair));
                self.asm.branch_on_constant(Spare, if below { Below } else { AboveEqual }, bound, target);
            }
            Instruction::RequireProgress { pair, min } => {
                let excused = self.label();
                if min > 0 {
                    self.asm.load(Spare, Word::first_of(pair));
                    self.asm.branch_on_constant(Spare, BelowEqual, min, excused);
                }
                self.asm.load(Spare, Word::second_of(pair));
                self.asm.branch(Position, Equal, Spare, fail);
                self.bind(excused);
            }
            Instruction::Mark(pair) => {
                self.asm.get_height();
                self.asm.store(Word::first_of(pair), Register::Unit);
                self.asm.store(Word::second_of(pair), Position);
            }
            _ => unreachable!("{instruction:?} does more than use a register"),
        }
    }

    fn resumption(&mut self, instruction: &Instruction, index: usize) {
        self.bind(self.resumptions[index]);
        match *instruction {
            Instruction::Choice(target) => {
                self.poll();
                self.asm.load(Position, Word::Entry(0));
                self.asm.pop_entry();
                self.asm.jump(self.starts[target as usize]);
            }
            Instruction::Preserve(pair) => {
                self.copy_pair([Word::first_of(pair), Word::second_of(pair)], [Word::Entry(0), Word::Entry(1)]);
                self.asm.pop_entry();
                self.asm.jump(self.failure(index));
            }
            Instruction::Run(ref run) if run.retreat_to != Outlook::NOTHING => self.shorten_run(run, index),
            _ => {}
        }
    }

    /// Half by half, since one wide load would stall on the separate stores of the halves.
    fn copy_pair(&mut self, target: [Word; 2], source: [Word; 2]) {
        for (target, source) in target.into_iter().zip(source) {
            self.asm.load(Spare, source);
            self.asm.store(target, Spare);
        }
    }

    fn text(&mut self, units: &[Unit], direction: Direction, fail: Label) {
        let count = units.len() as i32;
        if direction == Direction::Backward {
            self.asm.branch_on_constant(Position, Below, count as u32, fail);
            self.asm.add(Position, Position, -count);
            return self.compare_units(units, 0, fail);
        }
        if count > 1 || self.ahead.edge {
            self.asm.add(Spare, Position, count);
            self.asm.branch(Spare, Above, Length, fail);
        }
        let first_is_known = match units[0] {
            Unit::Exact(unit) => self.ahead.only_unit().map(u16::from) == Some(unit),
            Unit::In(class) => !self.ahead.wide && self.program.classes[class as usize].outlook.covers(self.ahead),
        };
        let known = usize::from(first_is_known);
        self.compare_units(&units[known..], known as i32, fail);
        self.asm.add(Position, Position, count);
    }

    /// Tests units from `offset` units after the position, comparing up to four bytes of exact ones at a time.
    fn compare_units(&mut self, mut units: &[Unit], mut offset: i32, fail: Label) {
        let size = self.unit_size();
        while let Some(&first) = units.first() {
            let exact = |unit: &Unit| if let Unit::Exact(unit) = *unit { Some(u32::from(unit)) } else { None };
            let mut values: Vec<u32> = units.iter().map_while(exact).take(4 / size as usize).collect();
            values.truncate(if values.len() == 3 { 2 } else { 4 });
            let packed = values.iter().rev().fold(0, |packed, value| packed << (8 * size) | value);
            self.asm.load_text(Register::Unit, Position, offset, values.len().max(1) as i32 * size);
            match first {
                Unit::In(class) => self.branch_on_unit(class, false, fail),
                Unit::Exact(_) => self.asm.branch_on_constant(Register::Unit, NotEqual, packed, fail),
            }
            let done = values.len().max(1);
            (units, offset) = (&units[done..], offset + done as i32);
        }
    }

    /// Consumes a code point of the class, or jumps with the position unchanged.
    pub fn code_point(&mut self, class: ClassId, fail: Label) {
        let decoded = self.label();
        self.asm.branch(Position, AboveEqual, Length, fail);
        self.asm.add(Beyond, Position, 1);
        self.load_unit(0);
        self.compare_range(LEADS, false, decoded);
        self.asm.branch(Beyond, AboveEqual, Length, decoded);
        self.asm.load_text(Spare, Beyond, 0, self.unit_size());
        self.branch_on_register_in(Spare, TRAILS, false, decoded);
        self.asm.join_surrogates(FIRST_ASTRAL.wrapping_sub(FIRST_LEAD << 10));
        self.asm.add(Beyond, Beyond, 1);
        self.bind(decoded);
        self.branch_on_code_point(class, false, fail);
        self.asm.add(Position, Beyond, 0);
    }

    /// Compares the text of a group, unit by unit.
    fn back_reference(&mut self, group: Pair, fail: Label) {
        let (again, done) = (self.label(), self.label());
        self.asm.load(Shortest, Word::first_of(group));
        self.asm.load(Beyond, Word::second_of(group));
        self.asm.branch_on_constant(Shortest, Equal, UNSET, done);
        self.bind(again);
        self.asm.branch(Shortest, AboveEqual, Beyond, done);
        self.asm.branch(Position, AboveEqual, Length, fail);
        self.load_unit(0);
        self.asm.load_text(Spare, Shortest, 0, self.unit_size());
        self.asm.branch(Register::Unit, NotEqual, Spare, fail);
        self.asm.add(Position, Position, 1);
        self.asm.add(Shortest, Shortest, 1);
        self.asm.jump(again);
        self.bind(done);
    }

    fn check_in_rust(&mut self, instruction: &Instruction, fail: Label) {
        self.asm.call_with_search(super::run_check as *const (), std::ptr::from_ref(instruction).expose_provenance());
        self.asm.branch(Register::Unit, Above, Length, fail);
        self.asm.add(Position, Register::Unit, 0);
    }

    /// Jumps if whether the edge of the input lies on this side equals `when`.
    fn branch_on_edge(&mut self, side: Direction, when: bool, target: Label) {
        let relation = if when { Equal } else { NotEqual };
        match side {
            Direction::Forward => self.asm.branch(Position, relation, Length, target),
            Direction::Backward => self.asm.branch_on_constant(Position, relation, 0, target),
        }
    }

    /// Loads the unit on this side, or jumps if there is none.
    pub fn load_beside(&mut self, side: Direction, at_edge: Label) {
        if side == Direction::Backward || self.ahead.edge {
            self.branch_on_edge(side, true, at_edge);
        }
        self.load_unit(if side == Direction::Forward { 0 } else { -1 });
    }

    fn jump_unless(&mut self, outlook: Outlook, side: Direction, target: Target) {
        let target =
            self.jump_target(target, if side == Direction::Forward { self.ahead - outlook } else { self.ahead });
        let allowed = self.label();
        self.load_beside(side, if outlook.edge { allowed } else { target });
        self.branch_on_outlook(outlook, false, target);
        self.bind(allowed);
        if side == Direction::Forward {
            self.ahead = self.ahead & outlook;
        }
    }

    /// Jumps if whether a unit of the class lies on this side equals `when`.
    fn branch_beside(&mut self, class: ClassId, side: Direction, when: bool, target: Label) {
        let other = self.label();
        self.load_beside(side, if when { other } else { target });
        self.branch_on_unit(class, when, target);
        self.bind(other);
    }

    fn boundary(&mut self, class: ClassId, negated: bool, fail: Label) {
        let (after_word, done) = (self.label(), self.label());
        self.branch_beside(class, Direction::Backward, true, after_word);
        self.branch_beside(class, Direction::Forward, negated, fail);
        self.asm.jump(done);
        self.bind(after_word);
        self.branch_beside(class, Direction::Forward, !negated, fail);
        self.bind(done);
    }

    /// Jumps if the position lies between the halves of a surrogate pair.
    pub fn branch_inside_pair(&mut self, target: Label) {
        let outside = self.label();
        self.load_beside(Direction::Forward, outside);
        self.compare_range(TRAILS, false, outside);
        self.load_beside(Direction::Backward, outside);
        self.compare_range(LEADS, true, target);
        self.bind(outside);
    }
}
