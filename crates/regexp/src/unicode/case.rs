//! Which characters are the same under the `i` flag.

use std::sync::OnceLock;

use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::charset::{CharSet, LAST_CODE_POINT};
use crate::input::FIRST_ASTRAL;

/// A rule that sorts characters into classes that match each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folding {
    /// Every character stands alone.
    Exact,
    /// By upper case, one code unit at a time: `i` without `u` or `v`.
    Uppercase,
    /// By Unicode's simple case folding: `i` with `u` or `v`.
    Simple,
}

/// The only characters beyond ASCII that fold into it, each with its ASCII letter: the long s and the Kelvin sign.
const FOLDED_INTO_ASCII: [(u32, u8); 2] = [(0x17F, b's'), (0x212A, b'k')];

impl Folding {
    /// The character that stands for the class of `code_point`.
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(character) = char::from_u32(code_point) else { return code_point };
        match self {
            Folding::Exact => code_point,
            Folding::Simple => CaseMapper::new().simple_fold(character).into(),
            Folding::Uppercase => {
                let mut upper = character.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None) if code_point < FIRST_ASTRAL && upper.is_ascii() == character.is_ascii() => {
                        upper.into()
                    }
                    _ => code_point,
                }
            }
        }
    }

    /// `set` with every character that matches one of its members.
    pub fn close(self, set: CharSet) -> CharSet {
        if self == Folding::Exact {
            return set;
        }
        let mut ranges = set.ranges().to_vec();
        if set.overlaps(0x80, LAST_CODE_POINT) {
            self.add_equivalents(&set, &mut ranges);
        } else {
            self.add_ascii_equivalents(&set, &mut ranges);
        }
        CharSet::new(ranges)
    }

    /// Spares the usual pattern the building of the table.
    fn add_ascii_equivalents(self, set: &CharSet, ranges: &mut Vec<(u32, u32)>) {
        for &(first, last) in set.ranges() {
            for alphabet in [u32::from(b'A'), u32::from(b'a')] {
                let (first, last) = (first.max(alphabet), last.min(alphabet + 25));
                if first <= last {
                    ranges.push((first ^ 0x20, last ^ 0x20));
                }
            }
        }
        for (other, letter) in FOLDED_INTO_ASCII {
            if self == Folding::Simple && (set.contains(letter.into()) || set.contains(u32::from(letter) ^ 0x20)) {
                ranges.push((other, other));
            }
        }
    }

    fn add_equivalents(self, set: &CharSet, ranges: &mut Vec<(u32, u32)>) {
        static TABLES: [OnceLock<Vec<(u32, u32)>>; 2] = [const { OnceLock::new() }; 2];
        let pairs = TABLES[usize::from(self == Folding::Simple)].get_or_init(|| self.equivalent_pairs());
        for &(first, last) in set.ranges() {
            let members =
                pairs[pairs.partition_point(|pair| pair.0 < first)..].iter().take_while(|pair| pair.0 <= last);
            ranges.extend(members.filter(|pair| !(first..=last).contains(&pair.1)).map(|pair| (pair.1, pair.1)));
        }
    }

    /// Every ordered pair of different characters that match each other, sorted.
    fn equivalent_pairs(self) -> Vec<(u32, u32)> {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut members: Vec<_> = cased.map(|member| (self.canonicalize(member), member)).collect();
        members.sort_unstable();
        let mut pairs = Vec::new();
        for class in members.chunk_by(|left, right| left.0 == right.0) {
            for &(_, member) in class {
                pairs.extend(class.iter().filter(|other| other.1 != member).map(|other| (member, other.1)));
            }
        }
        pairs.sort_unstable();
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closures_agree_with_canonical_forms() {
        for folding in [Folding::Uppercase, Folding::Simple] {
            for code_point in 0..0x2_0000 {
                let canonical = folding.canonicalize(code_point);
                if canonical != code_point {
                    let closure = folding.close(CharSet::single(code_point));
                    assert!(closure.contains(canonical), "{code_point:x}");
                    assert_eq!(closure, folding.close(CharSet::single(canonical)), "{code_point:x}");
                }
            }
        }
    }
}
