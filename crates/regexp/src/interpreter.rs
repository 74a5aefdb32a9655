//! Runs a program, one instruction at a time.

use std::sync::atomic::Ordering;

use crate::check::check;
use crate::error::Abort;
use crate::input::{CodeUnit, Direction, splits_pair};
use crate::matcher::Limits;
use crate::outlook::Outlook;
use crate::program::{Instruction, Program, Run, UNSET};

/// An entry of the backtracking stack. The instruction that pushed it says what the values mean.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    instruction: u32,
    values: [u32; 2],
}

pub(crate) struct Interpreter<'a, U> {
    pub program: &'a Program,
    pub text: &'a [U],
    pub registers: &'a mut [u32],
    pub stack: &'a mut Vec<Entry>,
    pub limits: &'a Limits<'a>,
}

/// The state of one attempt at a match.
struct Thread {
    /// The index of the next instruction.
    next: usize,
    position: usize,
    /// The last start that is known to fail if this attempt does.
    covered: usize,
}

/// What an instruction comes to.
enum Step {
    Continue,
    Fail,
    Match,
}

impl<U: CodeUnit> Interpreter<'_, U> {
    /// Finds the first match at or after `start`, and leaves its groups in the registers.
    pub fn search(&mut self, mut start: usize) -> Result<bool, Abort> {
        self.stack.clear();
        if self.program.anchored {
            return Ok(self.attempt(start)?.is_none());
        }
        if self.program.tries_start && start == 0 {
            match self.attempt(0)? {
                None => return Ok(true),
                Some(next_start) => start = next_start,
            }
        }
        let only_unit = self.program.first.only_unit();
        while let Some(candidate) = self.find_candidate(start, only_unit) {
            match self.attempt(candidate)? {
                None => return Ok(true),
                Some(next_start) => start = next_start,
            }
        }
        Ok(false)
    }

    /// The first position from `start` that has what every match begins with.
    fn find_candidate(&self, mut start: usize, only_unit: Option<u8>) -> Option<usize> {
        let Program { first, prefix, .. } = self.program;
        loop {
            let rest = self.text.get(start..)?;
            start += match only_unit {
                Some(unit) => U::find(rest, unit)?,
                None => {
                    rest.iter().position(|&unit| first.allows_unit(unit.into())).or(first.edge.then_some(rest.len()))?
                }
            };
            let window = self.text.get(start..start + prefix.len())?;
            if prefix.iter().zip(window).all(|(outlook, &unit)| outlook.allows_unit(unit.into())) {
                return Some(start);
            }
            start += 1;
        }
    }

    /// Tries to match at `start`. Gives `None` on success, and otherwise the next start that is worth trying.
    fn attempt(&mut self, start: usize) -> Result<Option<usize>, Abort> {
        let mut thread = Thread { next: 0, position: start, covered: start };
        loop {
            match self.step(&mut thread)? {
                Step::Continue => {}
                Step::Fail if self.backtrack(&mut thread)? => {}
                Step::Fail => return Ok(Some(thread.covered + 1)),
                Step::Match => {
                    self.set_pair(0, [start as u32, thread.position as u32]);
                    return Ok(None);
                }
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, thread: &mut Thread) -> Result<Step, Abort> {
        let (index, position) = (thread.next, thread.position);
        thread.next += 1;
        let instruction = &self.program.instructions[index];
        match *instruction {
            Instruction::Run(ref run) => return self.run(run, index, thread),
            Instruction::Jump(target) => {
                self.poll()?;
                thread.next = target as usize;
            }
            Instruction::JumpUnless { ref outlook, side, target } => {
                if !outlook.allows(side.unit(self.text, position)) {
                    thread.next = target as usize;
                }
            }
            Instruction::Switch(ref switch) => {
                if let Some(target) = switch.target(switch.side.unit(self.text, position)) {
                    thread.next = target as usize;
                }
            }
            Instruction::JumpIfCount { pair, below, bound, target } => {
                if (self.pair(pair)[0] < bound) == below {
                    thread.next = target as usize;
                }
            }
            Instruction::Choice(_) => self.push(index, [position as u32, 0])?,
            Instruction::Match => return Ok(Step::Match),
            Instruction::Preserve(pair) => self.push(index, self.pair(pair))?,
            Instruction::Save(register) => self.registers[register as usize] = position as u32,
            Instruction::Clear(pair) => self.set_pair(pair, [UNSET; 2]),
            Instruction::ResetCount(pair) => self.set_pair(pair, [0; 2]),
            Instruction::BeginIteration(pair) => {
                self.set_pair(pair, [self.pair(pair)[0].wrapping_add(1), position as u32]);
            }
            Instruction::Mark(pair) => self.set_pair(pair, [self.stack.len() as u32, position as u32]),
            Instruction::Rewind(pair) => {
                let [height, marked] = self.pair(pair);
                self.stack.truncate(height as usize);
                thread.position = marked as usize;
            }
            _ => match check(instruction, &self.program.classes, self.text, self.registers, position) {
                Some(next) => thread.position = next,
                None => return Ok(Step::Fail),
            },
        }
        Ok(Step::Continue)
    }

    #[inline(always)]
    fn run(&mut self, run: &Run, index: usize, thread: &mut Thread) -> Result<Step, Abort> {
        let class = &self.program.classes[run.class as usize];
        let mut end = thread.position;
        if run.code_points {
            while let Some((code_point, next)) = Direction::Forward.code_point(self.text, end)
                && class.contains(code_point)
            {
                end = next;
            }
        } else {
            let rest = &self.text[end..];
            let rest = &rest[..rest.len().min(run.max as usize)];
            end += rest.iter().position(|&unit| !class.contains(unit.into())).unwrap_or(rest.len());
        }
        if run.leads {
            thread.covered = end;
        }
        let shortest = thread.position + run.min as usize;
        if end > shortest && run.retreat_to != Outlook::NOTHING {
            self.push(index, [shortest as u32, end as u32])?;
        }
        thread.position = end;
        Ok(if end < shortest { Step::Fail } else { Step::Continue })
    }

    /// Goes back to the latest choice. Tells whether there was one.
    #[inline(always)]
    fn backtrack(&mut self, thread: &mut Thread) -> Result<bool, Abort> {
        self.poll()?;
        while let Some(Entry { instruction, values }) = self.stack.pop() {
            match self.program.instructions[instruction as usize] {
                Instruction::Preserve(pair) => self.set_pair(pair, values),
                Instruction::Choice(target) => {
                    (thread.next, thread.position) = (target as usize, values[0] as usize);
                    return Ok(true);
                }
                Instruction::Run(ref run) => {
                    let can_end_at = |&end: &usize| {
                        run.retreat_to.allows_unit(self.text[end].into())
                            && !(run.code_points && splits_pair(self.text, end))
                    };
                    if let Some(end) = (values[0] as usize..values[1] as usize).rfind(can_end_at) {
                        self.stack.push(Entry { instruction, values: [values[0], end as u32] });
                        (thread.next, thread.position) = (instruction as usize + 1, end);
                        return Ok(true);
                    }
                }
                ref other => unreachable!("{other:?} pushes nothing"),
            }
        }
        Ok(false)
    }

    #[inline]
    fn push(&mut self, instruction: usize, values: [u32; 2]) -> Result<(), Abort> {
        if self.stack.len() == self.stack.capacity() {
            let capacity = self.limits.grow_stack::<Entry>(self.stack.len())?;
            self.stack.try_reserve_exact(capacity - self.stack.len()).map_err(|_| Abort::StackFull)?;
        }
        self.stack.push(Entry { instruction: instruction as u32, values });
        Ok(())
    }

    #[inline]
    fn poll(&self) -> Result<(), Abort> {
        if self.limits.stop.load(Ordering::Relaxed) { Err(Abort::Stopped) } else { Ok(()) }
    }

    #[inline]
    fn pair(&self, pair: u32) -> [u32; 2] {
        self.registers.as_chunks().0[pair as usize]
    }

    #[inline]
    fn set_pair(&mut self, pair: u32, values: [u32; 2]) {
        self.registers.as_chunks_mut().0[pair as usize] = values;
    }
}
