//! A quick answer for the most common comparisons: of Latin text.
//!
//! In the root order each of these characters has one primary weight, whatever follows it, and the first difference in
//! those weights decides. All else is left to ICU4X.

use std::cmp::Ordering;

/// The ASCII characters that are not ignored, in the root order. A capital has the weight of its small letter.
const ORDER: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

/// The letter that each character from U+00C0 on is a form of, or a space where there is no single one.
const BASES: &[u8; 0xC0] = b"aaaaaa ceeeeiiiidnooooo ouuuuy  aaaaaa ceeeeiiiidnooooo ouuuuy y\
    aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiii   jjkk llllllllllnnnnnn   oooooo  rrrrrrsssssssstttt  \
    uuuuuuuuuuuuwwyyyzzzzzzs";

const FIRST_ACCENTED: usize = 0xC0;
const FIRST_COMBINING_MARK: u16 = 0x300;

/// The weight of each character up to the end of Latin Extended-A, or 0 for one that takes more than a weight.
pub(super) type Weights = [u8; FIRST_ACCENTED + BASES.len()];

static WEIGHTS: Weights = weights(true);
static WEIGHTS_WITHOUT_DIGITS: Weights = weights(false);

/// A numeric collator takes runs of digits as numbers.
pub(super) fn root_weights(is_numeric: bool) -> &'static Weights {
    if is_numeric { &WEIGHTS_WITHOUT_DIGITS } else { &WEIGHTS }
}

const fn weights(has_digits: bool) -> Weights {
    let mut weights = [0; _];
    let mut index = 0;
    while index < ORDER.len() {
        if has_digits || !ORDER[index].is_ascii_digit() {
            weights[ORDER[index] as usize] = index as u8 + 1;
            weights[ORDER[index].to_ascii_uppercase() as usize] = index as u8 + 1;
        }
        index += 1;
    }
    index = 0;
    while index < BASES.len() {
        if BASES[index] != b' ' {
            weights[FIRST_ACCENTED + index] = weights[BASES[index] as usize];
        }
        index += 1;
    }
    weights
}

/// The letter that a character is a form of, in both cases, or else the character itself.
pub(super) fn bases(unit: u16) -> [u16; 2] {
    let base = usize::from(unit).checked_sub(FIRST_ACCENTED).map(|index| BASES[index]);
    base.map_or([unit; 2], |base| [base, base.to_ascii_uppercase()].map(u16::from))
}

/// The order of two texts, if they are the same or their letters tell them apart. With `IS_TAILORED`, a combining mark
/// may change the weight of the letter before it.
#[inline(always)]
pub(super) fn compare<const IS_TAILORED: bool, A: Copy + Into<u16>, B: Copy + Into<u16>>(
    weights: &Weights,
    left: &[A],
    right: &[B],
) -> Option<Ordering> {
    let weight = |unit: u16| weights.get(usize::from(unit)).copied().filter(|&weight| weight != 0);
    let mut are_identical = true;
    for index in 0..left.len().min(right.len()) {
        let (a, b) = (left[index], right[index]);
        let order = weight(a.into())?.cmp(&weight(b.into())?);
        if order.is_ne() {
            let following =
                [left.get(index + 1).map(|&unit| unit.into()), right.get(index + 1).map(|&unit| unit.into())];
            let may_be_marked =
                IS_TAILORED && following.into_iter().flatten().any(|unit: u16| unit >= FIRST_COMBINING_MARK);
            return (!may_be_marked).then_some(order);
        }
        are_identical &= a.into() == b.into();
    }
    match (left.get(right.len()), right.get(left.len())) {
        (Some(&next), _) => weight(next.into()).and(Some(Ordering::Greater)),
        (_, Some(&next)) => weight(next.into()).and(Some(Ordering::Less)),
        _ if are_identical => Some(Ordering::Equal),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use icu_collator::CollatorBorrowed;

    use super::*;

    #[test]
    fn every_answer_is_that_of_the_root_collation() {
        let collator = CollatorBorrowed::try_new(Default::default(), Default::default()).unwrap();
        let units = 0..WEIGHTS.len() as u16;
        for (a, b) in units.clone().flat_map(|a| units.clone().map(move |b| (a, b))) {
            // The second letters would decide if the first ones wrongly had one weight.
            let left = [a, u16::from(b'a')];
            let right = [b, u16::from(b'z')];
            if let Some(order) = compare::<false, _, _>(&WEIGHTS, &left, &right) {
                assert_eq!(order, collator.compare_utf16(&left, &right), "U+{a:04X} and U+{b:04X}");
            }
        }
    }
}
