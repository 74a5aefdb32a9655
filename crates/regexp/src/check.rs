//! The instructions that only look at the text, for the interpreter and for the rare cases of machine code.

use crate::input::{CodeUnit, Direction, splits_pair};
use crate::program::{Class, Instruction, UNSET, Unit};
use crate::unicode::Folding;

/// Runs an instruction that can only move the position or fail. Gives the new position.
#[inline(always)]
pub(crate) fn check<U: CodeUnit>(
    instruction: &Instruction,
    classes: &[Class],
    text: &[U],
    registers: &[u32],
    position: usize,
) -> Option<usize> {
    let read = |pair: u32| registers.as_chunks().0[pair as usize];
    let has = |class: u32, side: Direction| {
        side.unit(text, position).is_some_and(|unit| classes[class as usize].contains(unit))
    };
    let holds = match *instruction {
        Instruction::Text { ref units, direction } => {
            let (found, next) = direction.take(text, position, units.len())?;
            let passes = |(test, &unit): (&Unit, &U)| match *test {
                Unit::Exact(expected) => unit.into() == u32::from(expected),
                Unit::In(class) => classes[class as usize].contains(unit.into()),
            };
            return units.iter().zip(found).all(passes).then_some(next);
        }
        Instruction::CodePoint { class, direction } => {
            let (code_point, next) = direction.code_point(text, position)?;
            return classes[class as usize].contains(code_point).then_some(next);
        }
        Instruction::BackReference { group, folding, direction } => {
            return match_again(text, read(group), position, folding, direction);
        }
        Instruction::AtEdge(side) => side.unit(text, position).is_none(),
        Instruction::Beside { class, side, negated } => has(class, side) != negated,
        Instruction::Boundary { class, negated } => {
            (has(class, Direction::Backward) != has(class, Direction::Forward)) != negated
        }
        Instruction::OutsidePair => !splits_pair(text, position),
        Instruction::RequireProgress { pair, min } => {
            let [count, start] = read(pair);
            start as usize != position || (min > 0 && count <= min)
        }
        Instruction::Fail => false,
        _ => unreachable!("{instruction:?} is not a test"),
    };
    holds.then_some(position)
}

/// Matches the text of a group at `position`, and gives the position beyond it.
fn match_again<U: CodeUnit>(
    text: &[U],
    [start, end]: [u32; 2],
    position: usize,
    folding: Folding,
    direction: Direction,
) -> Option<usize> {
    if start == UNSET {
        return Some(position);
    }
    let captured = &text[start as usize..end as usize];
    let (found, next) = direction.take(text, position, captured.len())?;
    // Case folding never changes the number of units, and a pair is compared at its lead.
    let canonical = |units: &[U], index: usize| match folding {
        Folding::Simple if splits_pair(units, index) => 0,
        Folding::Simple => Direction::Forward.code_point(units, index).map_or(0, |found| folding.canonicalize(found.0)),
        _ => folding.canonicalize(units[index].into()),
    };
    let folds_alike = || (0..found.len()).all(|index| canonical(captured, index) == canonical(found, index));
    (captured == found || folding != Folding::Exact && folds_alike()).then_some(next)
}
