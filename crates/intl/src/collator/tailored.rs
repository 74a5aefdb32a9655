//! The weights of Latin characters in a locale that has an order of its own, as Swedish and Polish have.
//!
//! They are found by asking the locale's collator. A character gets none if what follows it can change its weight, as
//! `h` changes that of `c` in Czech, or if it has two, as `ä` has in a German phone book.

use std::cmp::Ordering;

use icu_collator::CollatorBorrowed;
use icu_collator::provider::CollationData;

use super::latin::{self, Weights};

/// Whether an entry of a tailoring lets a letter's weight depend on another letter. The layout is that of ICU's `CE32`.
fn depends_on_letters(entry: u32) -> bool {
    const PREFIX: u32 = 0xC8;
    const CONTRACTION: u32 = 0xC9;
    const GOES_ON_WITH_A_LETTER: u32 = 0x800;
    entry & 0xFF == PREFIX || (entry & 0xFF == CONTRACTION && entry & GOES_ON_WITH_A_LETTER != 0)
}

/// `primary` compares by primary weights alone. Only characters that have a weight in `root` get one.
pub(super) fn weights(primary: &CollatorBorrowed, tailoring: Option<&CollationData>, root: &Weights) -> Weights {
    let compare = |left: &[u16], right: &[u16]| primary.compare_utf16(left, right);
    let mut units: Vec<u16> = (0..root.len() as u16).filter(|&unit| root[usize::from(unit)] != 0).collect();
    units.retain(|&unit| compare(&[unit], &[]) == Ordering::Greater);
    units.sort_by(|&left, &right| compare(&[left], &[right]));

    let is_contextual = |unit: u16| tailoring.is_some_and(|data| depends_on_letters(data.trie.get32(unit.into())));
    let mut weights = [0; _];
    let mut weight = 0_u8;
    let mut last_single = None;
    for same in units.chunk_by(|&left, &right| compare(&[left], &[right]).is_eq()) {
        // U+FFFF sorts last, so this finds a character that starts with the weight of the one before it.
        if last_single.is_some_and(|last| compare(&same[..1], &[last, 0xFFFF]).is_lt()) {
            continue;
        }
        last_single = Some(same[0]);
        weight = weight.checked_add(1).expect("there are under 256 letters");
        for &unit in same {
            // An accented letter is collated as its base and then its accent.
            if !is_contextual(unit) && !latin::bases(unit).into_iter().any(is_contextual) {
                weights[usize::from(unit)] = weight;
            }
        }
    }
    weights
}
