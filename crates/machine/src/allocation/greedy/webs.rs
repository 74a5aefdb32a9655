//! Webs: a block's parameter together with the arguments for it that are never live at the same time.
//!
//! A web is in effect a variable of the source. Its values share one spill slot and try to share one register, so that
//! passing one to the next costs nothing. Most values are a web by themselves.

use std::ops::Range;

use regalloc2::{Function as _, OperandConstraint, OperandKind, VReg};

use super::liveness::Liveness;
use super::outline::Outline;
use crate::allocation::accumulate;
use crate::allocation::problem::Problem;
use crate::ir::Function;

/// A web has the number of one of its values.
pub(super) type Web = usize;

#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    pub instruction: u32,
    /// What it gains by finding the value in a register.
    pub weight: f32,
}

pub(super) struct Webs {
    /// For each value.
    webs: Vec<u32>,
    /// For each web, the points from its first to its last.
    pub spans: Vec<Range<u32>>,
    /// Sorted by web and then by instruction.
    uses: Vec<Use>,
    first_uses: Vec<u32>,
}

impl Webs {
    pub fn new(function: &Function, problem: &Problem, outline: &Outline, liveness: &Liveness) -> Self {
        let count = problem.num_vregs();
        let mut webs = Self {
            webs: (0..count as u32).collect(),
            spans: vec![0..0; count],
            uses: Vec::new(),
            first_uses: Vec::new(),
        };
        webs.join_arguments(function, problem, outline, liveness);
        for value in 0..count {
            let web = webs.find(value);
            for range in liveness.ranges(value) {
                let span = &mut webs.spans[web];
                *span = if span.end == 0 { range } else { span.start.min(range.start)..span.end.max(range.end) };
            }
        }
        webs.list_uses(function, problem, outline, liveness);
        webs
    }

    #[inline]
    pub fn of(&self, value: VReg) -> Web {
        self.webs[value.vreg()] as usize
    }

    /// The uses that matter for speed.
    #[inline]
    pub fn uses(&self, web: Web) -> &[Use] {
        &self.uses[self.first_uses[web] as usize..self.first_uses[web + 1] as usize]
    }

    /// Follows a value to its web, and shortens the way for the next time.
    fn find(&mut self, value: usize) -> Web {
        let mut web = value;
        while self.webs[web] as usize != web {
            web = self.webs[web] as usize;
        }
        let mut passed = value;
        while passed != web {
            passed = std::mem::replace(&mut self.webs[passed], web as u32) as usize;
        }
        web
    }

    /// The jumps that run most often have the first choice.
    fn join_arguments(&mut self, function: &Function, problem: &Problem, outline: &Outline, liveness: &Liveness) {
        let mut jumps: Vec<_> = function.block_ids().filter(|&id| !problem.arguments(id).is_empty()).collect();
        if jumps.is_empty() {
            return;
        }
        jumps.sort_by(|&left, &right| outline.weight(right).total_cmp(&outline.weight(left)));
        // The ranges of each web that has been looked at.
        let mut ranges: Vec<Vec<Range<u32>>> = vec![Vec::new(); self.webs.len()];
        let mut joined = Vec::new();
        for id in jumps {
            let parameters = problem.parameters(function.block(id).successors[0]);
            for (argument, parameter) in problem.arguments(id).iter().zip(parameters) {
                let (left, right) = (self.find(parameter.vreg()), self.find(argument.vreg()));
                if left == right {
                    continue;
                }
                for web in [left, right] {
                    if ranges[web].is_empty() {
                        ranges[web].extend(liveness.ranges(web));
                    }
                }
                if join_if_apart(&ranges[left], &ranges[right], &mut joined) {
                    std::mem::swap(&mut ranges[left], &mut joined);
                    ranges[right] = Vec::new();
                    self.webs[right] = left as u32;
                }
            }
        }
    }

    /// A use in a cold block counts only for a value that is made in one.
    fn list_uses(&mut self, function: &Function, problem: &Problem, outline: &Outline, liveness: &Liveness) {
        let mut found: Vec<(u32, Use)> = Vec::with_capacity(2 * function.instructions.len());
        for id in function.block_ids() {
            let block = function.block(id);
            let mut note = |value: VReg, instruction: usize, share: f32| {
                if !block.is_cold || function.block(liveness.origins[value.vreg()]).is_cold {
                    let found_use = Use { instruction: instruction as u32, weight: share * outline.weight(id) };
                    found.push((self.webs[value.vreg()], found_use));
                }
            };
            for index in block.instructions.clone() {
                for input in problem.demanded_operands(index).iter().filter(|it| it.kind() == OperandKind::Use) {
                    note(input.vreg(), index, if input.constraint() == OperandConstraint::Any { 0.5 } else { 1.0 });
                }
            }
            for (position, &argument) in problem.arguments(id).iter().enumerate() {
                if self.of(argument) != self.of(problem.parameters(block.successors[0])[position]) {
                    note(argument, block.instructions.end - 1, 0.5);
                }
            }
        }
        // A counting sort, which fills each web's part from its end.
        self.first_uses = vec![0; self.webs.len() + 1];
        for &(web, _) in &found {
            self.first_uses[web as usize] += 1;
        }
        accumulate(&mut self.first_uses);
        self.uses = vec![Use::default(); found.len()];
        for &(web, found_use) in found.iter().rev() {
            self.first_uses[web as usize] -= 1;
            self.uses[self.first_uses[web as usize] as usize] = found_use;
        }
    }
}

/// Puts the union of two sorted lists in `joined`, unless they overlap.
fn join_if_apart<'a>(mut left: &'a [Range<u32>], mut right: &'a [Range<u32>], joined: &mut Vec<Range<u32>>) -> bool {
    joined.clear();
    loop {
        let is_right_next = match (left.first(), right.first()) {
            (None, None) => return true,
            (Some(first), Some(second)) => second.start < first.start,
            (first, _) => first.is_none(),
        };
        let list = if is_right_next { &mut right } else { &mut left };
        let next = list.split_off_first().expect("it is not empty");
        match joined.last_mut() {
            Some(last) if next.start < last.end => return false,
            Some(last) if next.start == last.end => last.end = next.end,
            _ => joined.push(next.clone()),
        }
    }
}
