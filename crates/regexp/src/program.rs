//! The instructions of the backtracking machine, which the interpreter runs and the back end translates.
//!
//! The machine has a position, 32-bit registers in pairs, and a stack. An instruction that fails pops the stack, which
//! undoes writes to registers on the way to the latest choice. Pair `n` holds the start and end of group `n`, and the
//! pairs after the groups serve loops and lookarounds.

use crate::charset::CharSet;
use crate::input::{Direction, Encoding};
use crate::outlook::Outlook;
use crate::unicode::Folding;

/// The value of both registers of a group that has not matched.
pub(crate) const UNSET: u32 = u32::MAX;

/// Stands for the edge of the input among the units of a [`Case`].
pub(crate) const EDGE: u32 = 0x1_0000;

/// An index into [`Program::instructions`].
pub(crate) type Target = u32;
/// An index into [`Program::classes`].
pub(crate) type ClassId = u32;
/// Stands for registers `2n` and `2n + 1`.
pub(crate) type Pair = u32;

/// A pattern compiled for one encoding.
#[derive(Debug)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    pub classes: Vec<Class>,
    pub group_count: u32,
    pub pair_count: u32,
    /// Whether only the position at which the search starts is tried.
    pub anchored: bool,
    /// The most units by which a match can start before the end of the input.
    pub reach_from_end: usize,
    /// No match has fewer units.
    pub shortest: usize,
    /// Whether the start of the input is tried whatever it holds, so that `prefix` and `first` leave out what needs `^`.
    pub tries_start: bool,
    /// What every match has at each of its first few units. It is empty if a match can be.
    pub prefix: Vec<Outlook>,
    /// What comes next where a match starts.
    pub first: Outlook,
}

/// A set of characters, with a bitmap for the common ones.
#[derive(Debug)]
pub(crate) struct Class {
    pub outlook: Outlook,
    pub set: CharSet,
}

impl Class {
    #[inline]
    pub fn contains(&self, character: u32) -> bool {
        self.outlook.allows_unit(character) && (character < 256 || self.set.contains(character))
    }
}

/// A test of one code unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Exact(u16),
    In(ClassId),
}

#[derive(Debug)]
pub(crate) enum Instruction {
    /// Consumes one unit for each test. The tests are in the order of the text, whatever the direction.
    Text {
        units: Box<[Unit]>,
        direction: Direction,
    },
    /// Consumes a code point of the class, which may be a surrogate pair.
    CodePoint {
        class: ClassId,
        direction: Direction,
    },
    Run(Run),
    /// Consumes the text of a group again, if the group is set.
    BackReference {
        group: Pair,
        folding: Folding,
        direction: Direction,
    },

    /// Fails unless the edge of the input lies on this side.
    AtEdge(Direction),
    /// Fails unless a unit of the class lies on this side, or if `negated`, unless none does.
    Beside {
        class: ClassId,
        side: Direction,
        negated: bool,
    },
    /// Fails unless exactly one side has a unit of the class, or if `negated`, unless both or neither have.
    Boundary {
        class: ClassId,
        negated: bool,
    },
    /// Fails between the halves of a surrogate pair.
    OutsidePair,

    Jump(Target),
    /// Jumps if the outlook does not allow what lies on this side.
    JumpUnless {
        outlook: Outlook,
        side: Direction,
        target: Target,
    },
    Switch(Switch),
    /// Goes on, and comes back to try the target at this position if that fails.
    Choice(Target),
    Fail,
    Match,

    /// Has the pair's values put back when the machine backtracks past this point.
    Preserve(Pair),
    /// Writes the position to a register.
    Save(u32),
    /// Makes a group unset.
    Clear(Pair),

    /// Zeroes a loop's count of iterations, which is the first of its pair.
    ResetCount(Pair),
    /// Counts an iteration, and saves in the second of the pair where it starts.
    BeginIteration(Pair),
    /// Jumps if the count is below the bound, or if not `below`, if it has reached it.
    JumpIfCount {
        pair: Pair,
        below: bool,
        bound: u32,
        target: Target,
    },
    /// Fails if the iteration consumed nothing and is not one of the first `min`. With no `min` the count is unused.
    RequireProgress {
        pair: Pair,
        min: u32,
    },

    /// Saves the height of the stack and the position, at the start of a lookaround.
    Mark(Pair),
    /// Drops the choices made since the `Mark`, and goes back to its position.
    Rewind(Pair),
}

/// Consumes as many characters of a class as it can, forward, with at most one entry on the stack.
#[derive(Debug)]
pub(crate) struct Run {
    pub class: ClassId,
    /// The bounds count units. A run of code points has no `max`, and a `min` of at most 1.
    pub min: u32,
    pub max: u32,
    pub code_points: bool,
    /// The characters before which it is worth ending the run early. If there are none, it is never shortened.
    pub retreat_to: Outlook,
    /// Whether the run begins the pattern, so that if this attempt fails, so would all that start inside the run.
    pub leads: bool,
}

/// Jumps by what lies on one side, or goes on if no case has that.
#[derive(Debug)]
pub(crate) struct Switch {
    /// In order, and disjoint.
    pub cases: Box<[Case]>,
    pub side: Direction,
}

/// An inclusive range of units, which may end with [`EDGE`], and where they lead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub first: u32,
    pub last: u32,
    pub target: Target,
}

impl Switch {
    /// Where a unit leads, or `None` for the edge of the input.
    #[inline]
    pub fn target(&self, next: Option<u32>) -> Option<Target> {
        let unit = next.unwrap_or(EDGE);
        let case = self.cases.get(self.cases.partition_point(|case| case.last < unit))?;
        (case.first <= unit).then_some(case.target)
    }
}

impl Case {
    pub fn outlook(&self, encoding: Encoding) -> Outlook {
        let mut outlook = Outlook::of_latin1((self.first, self.last));
        outlook.wide = encoding == Encoding::Utf16 && self.last > 0xFF && self.first < EDGE;
        outlook.edge = self.last == EDGE;
        outlook
    }
}

impl Instruction {
    /// Visits each place that this may jump to.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub fn for_each_target(&self, mut visit: impl FnMut(Target)) {
        match *self {
            Instruction::Jump(target)
            | Instruction::Choice(target)
            | Instruction::JumpUnless { target, .. }
            | Instruction::JumpIfCount { target, .. } => visit(target),
            Instruction::Switch(ref switch) => switch.cases.iter().for_each(|case| visit(case.target)),
            _ => {}
        }
    }

    pub fn map_targets(&mut self, map: impl Fn(Target) -> Target) {
        match self {
            Instruction::Jump(target)
            | Instruction::Choice(target)
            | Instruction::JumpUnless { target, .. }
            | Instruction::JumpIfCount { target, .. } => *target = map(*target),
            Instruction::Switch(switch) => switch.cases.iter_mut().for_each(|case| case.target = map(case.target)),
            _ => {}
        }
    }
}
