//! Proves that each exit finds each value of its state where the exit map says.
//!
//! It runs the allocated code on symbols: each location holds the set of virtual registers whose value it is sure to
//! have. That uses only the moves and the instructions' results, and not what the allocator believes.

use regalloc2::{Function as _, Inst, OperandKind, OperandPos};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Allocation, ExitTime, Location, RegisterFile, Step};
use crate::ir::{Block, BlockId, ExitId, Function, Register};

#[derive(Clone, Default)]
struct Contents(FxHashMap<Location, SmallVec<[Register; 2]>>);

impl Contents {
    fn holds(&self, location: Location, register: Register) -> bool {
        self.0.get(&location).is_some_and(|registers| registers.contains(&register))
    }

    fn copy(&mut self, from: Location, to: Location) {
        let registers = self.0.get(&from).cloned().unwrap_or_default();
        self.0.insert(to, registers);
    }

    /// Keeps only what also holds on another path, and says whether that dropped anything.
    fn meet(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for (&location, registers) in &mut self.0 {
            let count = registers.len();
            registers.retain(|register| other.holds(location, *register));
            has_changed |= registers.len() != count;
        }
        has_changed
    }

    /// Gives the parameters of `target` their new values, all at once.
    fn pass_arguments(&mut self, source: &Block, target: &Block) {
        for registers in self.0.values_mut() {
            let pairs = source.arguments.iter().zip(&target.parameters);
            let gained: SmallVec<[Register; 2]> =
                pairs.filter(|(argument, _)| registers.contains(argument)).map(|(_, &parameter)| parameter).collect();
            registers.retain(|register| !target.parameters.contains(register));
            registers.extend(gained);
        }
    }
}

struct Checker<'a> {
    function: &'a Function,
    allocation: &'a Allocation,
    file: RegisterFile,
    /// Where the map says that the register with this position in an exit's state is.
    claim: &'a dyn Fn(ExitId, usize) -> Location,
}

pub(super) fn check_exits(function: &Function, allocation: &Allocation, file: RegisterFile) -> Result<(), String> {
    let claim = |exit, position| allocation.location_at_exit(exit, position);
    Checker { function, allocation, file, claim: &claim }.run()
}

impl Checker<'_> {
    /// What is known only shrinks from one round to the next, so a fault in any round is a fault.
    ///
    /// A value from an earlier iteration of a loop cannot be taken for the current one: on the path that enters the loop
    /// no location holds it, so none does at the header.
    fn run(&self) -> Result<(), String> {
        let mut at_start: Vec<Option<Contents>> = vec![None; self.function.blocks.len()];
        let mut is_pending = vec![false; at_start.len()];
        at_start[0] = Some(Contents::default());
        is_pending[0] = true;
        while let Some(index) = is_pending.iter().position(|&is_pending| is_pending) {
            is_pending[index] = false;
            let mut contents = at_start[index].clone().expect("a pending block has been reached");
            self.run_block(BlockId(index as u32), &mut contents)?;
            let block = &self.function.blocks[index];
            for &successor in &block.successors {
                contents.pass_arguments(block, self.function.block(successor));
                is_pending[successor.index()] |= match &mut at_start[successor.index()] {
                    Some(known) => known.meet(&contents),
                    unreached => {
                        *unreached = Some(contents.clone());
                        true
                    }
                };
            }
        }
        Ok(())
    }

    fn run_block(&self, block: BlockId, contents: &mut Contents) -> Result<(), String> {
        for step in self.allocation.steps(block) {
            match step {
                Step::Move { from, to } => contents.copy(from, to),
                Step::Instruction(index) => self.run_instruction(index, contents)?,
            }
        }
        Ok(())
    }

    fn run_instruction(&self, index: usize, contents: &mut Contents) -> Result<(), String> {
        let problem = &self.allocation.problem;
        let time = problem.instructions[index].exit_time;
        contents.0.remove(&Location::General(self.file.scratch));
        contents.0.remove(&Location::Float(self.file.float_scratch));
        self.write_results(index, OperandPos::Early, contents);
        self.check_exit(index, contents, |register| time == ExitTime::Early || time == ExitTime::Undone(register))?;
        for clobber in problem.inst_clobbers(Inst::new(index)) {
            contents.0.remove(&self.allocation.location(regalloc2::Allocation::reg(clobber)));
        }
        self.write_results(index, OperandPos::Late, contents);
        self.check_exit(index, contents, |register| time != ExitTime::Early && time != ExitTime::Undone(register))
    }

    fn write_results(&self, index: usize, position: OperandPos, contents: &mut Contents) {
        let operands = self.allocation.problem.demanded_operands(index);
        for (operand, (register, location)) in operands.iter().zip(self.allocation.locations(index)) {
            if operand.kind() == OperandKind::Def && operand.pos() == position {
                contents.0.insert(location, smallvec![register]);
            }
        }
    }

    fn check_exit(
        &self,
        index: usize,
        contents: &Contents,
        is_read_now: impl Fn(Register) -> bool,
    ) -> Result<(), String> {
        let Some(exit) = self.function.instructions[index].exit else { return Ok(()) };
        for (position, &register) in self.function.state_at(exit).iter().enumerate() {
            let location = (self.claim)(exit, position);
            if is_read_now(register) && !contents.holds(location, register) {
                return Err(format!(
                    "exit{} would look for {register} in {location:?}, which does not hold it",
                    exit.0
                ));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
