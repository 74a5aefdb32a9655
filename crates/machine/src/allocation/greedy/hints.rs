//! Which register each value would like, so that it need not be moved later.

use regalloc2::{Function as _, OperandConstraint, OperandKind, VReg};

use super::webs::{Web, Webs};
use crate::allocation::masks::{Mask, fixed_register};
use crate::allocation::problem::Problem;
use crate::ir::Function;

/// Where a value is headed.
#[derive(Clone, Copy, Default)]
struct Goal {
    /// The web that goes on in its register: that of the parameter which it is passed for, or of the result which
    /// overwrites it.
    web: Option<u32>,
    /// The register in which its first such use demands it.
    fixed: Option<u8>,
}

#[derive(Clone, Copy, Default)]
struct Habit {
    /// Where the web last was.
    register: Option<u8>,
    /// Up to this instruction it is in a loop whose header expects it there.
    pinned_until: u32,
}

pub(super) struct Hints {
    goals: Vec<Goal>,
    habits: Vec<Habit>,
}

impl Hints {
    pub fn new(function: &Function, problem: &Problem, webs: &Webs) -> Self {
        let mut goals = vec![Goal::default(); problem.num_vregs()];
        for id in function.block_ids().rev() {
            let block = function.block(id);
            for (position, argument) in problem.arguments(id).iter().enumerate() {
                let parameter = problem.parameters(block.successors[0])[position];
                let fixed = goals[parameter.vreg()].fixed;
                goals[argument.vreg()] = Goal { web: Some(webs.of(parameter) as u32), fixed };
            }
            for index in block.instructions.clone().rev() {
                let operands = problem.demanded_operands(index);
                for operand in operands {
                    if let OperandConstraint::Reuse(input) = operand.constraint() {
                        let inherited = goals[operand.vreg().vreg()];
                        let goal = &mut goals[operands[input].vreg().vreg()];
                        *goal = Goal { web: goal.web.or(inherited.web), fixed: goal.fixed.or(inherited.fixed) };
                    } else if let Some(fixed) = fixed_register(operand).filter(|_| operand.kind() == OperandKind::Use) {
                        goals[operand.vreg().vreg()].fixed = Some(fixed as u8);
                    }
                }
            }
        }
        Self { goals, habits: vec![Habit::default(); problem.num_vregs()] }
    }

    fn habit(&self, value: VReg, web: Web) -> Habit {
        match (self.habits[web], self.goals[value.vreg()].web) {
            (Habit { register: None, .. }, Some(next)) => self.habits[next as usize],
            (own, _) => own,
        }
    }

    /// The register in which the header of a loop around `now` expects the value, if any.
    pub fn pinned(&self, value: VReg, web: Web, now: u32) -> Mask {
        let habit = self.habit(value, web);
        habit.register.filter(|_| now < habit.pinned_until).map_or(0, |register| 1 << register)
    }

    /// The register that would spare a move, if any.
    pub fn liked(&self, value: VReg, web: Web) -> Mask {
        self.habit(value, web).register.or(self.goals[value.vreg()].fixed).map_or(0, |register| 1 << register)
    }

    pub fn note(&mut self, web: Web, register: usize, now: u32) {
        if now >= self.habits[web].pinned_until {
            self.habits[web].register = Some(register as u8);
        }
    }

    pub fn pin(&mut self, web: Web, register: usize, until: u32) {
        let pinned_until = until.max(self.habits[web].pinned_until);
        self.habits[web] = Habit { register: Some(register as u8), pinned_until };
    }
}
