//! The instructions of the backtracking machine, which the interpreter runs and the back end translates.
//!
//! The machine has a position, 32-bit registers in pairs, and a stack. An instruction that fails pops the stack, which
//! undoes writes to registers on the way to the latest choice. Pair `n` holds the start and end of group `n`, and the
//! pairs after the groups serve loops and lookarounds.

use crate::charset::CharSet;
use crate::input::Direction;
use crate::outlook::Outlook;
use crate::unicode::Folding;

/// The value of both registers of a group that has not matched.
pub(crate) const UNSET: u32 = u32::MAX;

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

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Instruction::Jump(target)
            | Instruction::Choice(target)
            | Instruction::JumpUnless { target, .. }
            | Instruction::JumpIfCount { target, .. } => Some(target),
            _ => None,
        }
    }
}
