//! The rules within one instruction: on every path through it, what an operation reads is still there.
//!
//! These are the mistakes that would otherwise show only when the allocator happens to give two registers one place.

use super::{Verdict, ensure};
use crate::ir::*;

/// What is sure to be intact at a point, with one bit for each thing.
type Intact = u64;

/// The registers that come from other instructions, and those of the exit's state.
const INPUTS: Intact = 1;
const SCRATCH: Intact = 1 << 1;
const FLOAT_SCRATCH: Intact = 1 << 2;
const FIRST_RESULT: Intact = 1 << 3;

struct Walk<'a> {
    function: &'a Function,
    instruction: &'a Instruction,
    ops: &'a [Op],
    results: &'a [Register],
    /// Those of the block, if the instruction ends it.
    successors: Option<&'a [BlockId]>,
    /// What is intact before each operation, and after the last in line, once a path has been found to there.
    before: Vec<Option<Intact>>,
    pending: Vec<usize>,
}

pub(super) fn verify(
    function: &Function,
    instruction: &Instruction,
    results: &[Register],
    successors: Option<&[BlockId]>,
) -> Verdict {
    let ops = function.ops(instruction);
    let end = ops.len();
    let mut walk =
        Walk { function, instruction, ops, results, successors, before: vec![None; end + 1], pending: vec![] };
    walk.reach(0, INPUTS);
    while let Some(index) = walk.pending.pop() {
        if index < end {
            walk.step(index)?;
        }
    }
    let Some(at_end) = walk.before[end] else {
        return ensure(successors.is_some(), || "it never goes on, but does not end its block".into());
    };
    ensure(successors.is_none(), || "it ends its block, but may go on".into())?;
    // An early register may be a temporary, which nothing reads later.
    let is_missing =
        |result: &&Register| !function.registers[result.index()].is_early && at_end & walk.bit(**result) == 0;
    results.iter().find(is_missing).map_or(Ok(()), |result| Err(format!("{result} is not written on every path")))
}

impl Walk<'_> {
    fn bit(&self, register: Register) -> Intact {
        match register {
            Register::SCRATCH => SCRATCH,
            Register::FLOAT_SCRATCH => FLOAT_SCRATCH,
            _ if !register.is_virtual() => 0,
            _ => {
                self.results.iter().position(|&result| result == register).map_or(INPUTS, |index| FIRST_RESULT << index)
            }
        }
    }

    fn reach(&mut self, index: usize, intact: Intact) {
        let merged = self.before[index].unwrap_or(Intact::MAX) & intact;
        if self.before[index].replace(merged) != Some(merged) {
            self.pending.push(index);
        }
    }

    fn step(&mut self, index: usize) -> Verdict {
        let op = &self.ops[index];
        let mut intact = self.before[index].expect("it has been reached");
        self.check_inputs(op, intact)?;
        if !op.keeps_scratch() {
            intact &= !(SCRATCH | FLOAT_SCRATCH);
        }
        if matches!(op, Op::Call(call) if call.convention != Convention::Preserving) {
            intact = 0;
        }
        let result_bit = op.result().map_or(0, |result| self.bit(result));
        let is_late = op.result().is_some_and(|result| !self.function.registers[result.index()].is_early);
        // An operation that fails may already have written its result, but by itself it looks after its own exit.
        let on_jump = if is_late && self.ops.len() > 1 { intact & !INPUTS } else { intact } & !result_bit;
        match op {
            Op::Branch { if_true, if_false, .. } => self.check_successors([if_true, if_false])?,
            Op::Switch(switch) => self.check_successors(switch.targets.iter().chain([&switch.default]))?,
            _ => op.target().map_or(Ok(()), |target| self.jump(target, on_jump))?,
        }
        if op.falls_through() {
            let in_line = self.function.ops_in_line(self.instruction).len();
            ensure(index < in_line || index + 1 < self.ops.len(), || {
                "a part out of line does not end with a jump".into()
            })?;
            let next = if index + 1 == in_line { self.ops.len() } else { index + 1 };
            self.reach(next, if is_late { intact & !INPUTS } else { intact } | result_bit);
        }
        Ok(())
    }

    fn check_inputs(&self, op: &Op, mut intact: Intact) -> Verdict {
        // These have read their operands by the time that the back end needs a scratch register.
        let reads_first = match op {
            Op::Set { condition, .. } => {
                Op::JumpIf { condition: *condition, target: Target::Label(Label(0)) }.keeps_scratch()
            }
            Op::Select { if_true, if_false, .. } => !if_true.mentions(Register::SCRATCH) && if_false.is_virtual(),
            Op::ExactInt32 { source, .. } => *source == Register::SCRATCH,
            Op::Call(_) => true,
            _ => false,
        };
        if !op.keeps_scratch() && !reads_first {
            intact &= !(SCRATCH | FLOAT_SCRATCH);
        }
        let mut lost = None;
        op.for_each_input(|input| {
            if self.bit(input) & !intact != 0 {
                lost = Some(input);
            }
        });
        lost.map_or(Ok(()), |input| Err(format!("{input} may not hold its value at `{op}`")))
    }

    fn check_successors<'b>(&self, targets: impl IntoIterator<Item = &'b BlockId>) -> Verdict {
        for target in targets {
            ensure(self.successors.is_some_and(|all| all.contains(target)), || format!("{target} is no successor"))?;
        }
        Ok(())
    }

    fn jump(&mut self, target: Target, intact: Intact) -> Verdict {
        match target {
            Target::Block(block) => self.check_successors([&block]),
            Target::Exit(exit) => {
                let is_own = self.instruction.exit == Some(exit) && !self.function.exits[exit.index()].is_lazy;
                ensure(is_own, || "it has two exits".into())?;
                ensure(intact & INPUTS != 0, || format!("a result may have overwritten the state of {target}"))
            }
            Target::Label(label) => {
                let bound_at = self.ops.iter().position(|op| matches!(op, Op::Bind(bound) if *bound == label));
                self.reach(bound_at.ok_or_else(|| format!("{target} is not bound in this instruction"))?, intact);
                Ok(())
            }
        }
    }
}
