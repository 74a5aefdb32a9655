//! Switches: a table of jumps for many Latin-1 cases, and a binary search for the others.

use super::emitter::Emitter;
use super::operands::Label;
use super::operands::Register::Unit;
use super::operands::Relation::AboveEqual;
use crate::input::Direction;
use crate::program::{Case, EDGE, Switch};

/// Up to this many cases are compared one after another.
const MAX_LINEAR_CASES: usize = 3;
/// From this many Latin-1 cases, a table is used.
const MIN_TABLE_CASES: usize = 6;

impl Emitter<'_> {
    /// Falls into the next instruction if no case applies.
    pub fn switch(&mut self, switch: &Switch, index: usize) {
        let otherwise = self.starts[index + 1];
        for case in &switch.cases {
            let known = if switch.side == Direction::Forward { case.outlook(self.encoding) } else { self.ahead };
            self.jump_target(case.target, known);
        }
        let at_edge = switch.target(None).map_or(otherwise, |target| self.starts[target as usize]);
        self.load_beside(switch.side, at_edge);
        let narrow = clip(&switch.cases, 0, 0xFF);
        if narrow.len() < MIN_TABLE_CASES {
            return self.search_cases(&clip(&switch.cases, 0, EDGE - 1), otherwise);
        }
        let outside_table = self.label();
        let (lowest, highest) = (narrow[0].first, narrow[narrow.len() - 1].last);
        let targets = (lowest..=highest).map(|unit| switch.target(Some(unit)).unwrap_or(index as u32 + 1));
        let table = self.jump_table(targets);
        self.branch_on_register_in(Unit, (lowest, highest), false, outside_table);
        self.asm.jump_through_table(table);
        self.bind(outside_table);
        self.search_cases(&clip(&switch.cases, 0x100, EDGE - 1), otherwise);
    }

    /// Jumps for the unit in `Unit`.
    fn search_cases(&mut self, cases: &[Case], otherwise: Label) {
        if cases.len() <= MAX_LINEAR_CASES {
            for case in cases {
                self.compare_range((case.first, case.last), true, self.starts[case.target as usize]);
            }
            return self.asm.jump(otherwise);
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let is_upper = self.label();
        self.asm.branch_on_constant(Unit, AboveEqual, upper[0].first, is_upper);
        self.search_cases(lower, otherwise);
        self.bind(is_upper);
        self.search_cases(upper, otherwise);
    }
}

/// The cases as far as they lie in `first..=last`.
fn clip(cases: &[Case], first: u32, last: u32) -> Vec<Case> {
    let inside = cases.iter().filter(|case| case.first <= last && case.last >= first);
    inside.map(|case| Case { first: case.first.max(first), last: case.last.min(last), ..*case }).collect()
}
