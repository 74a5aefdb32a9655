//! The flags of a regular expression.

use std::fmt::{self, Write};

bitflags::bitflags! {
    /// The letters that follow a pattern.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const HAS_INDICES = 1 << 0;
        const GLOBAL = 1 << 1;
        const IGNORE_CASE = 1 << 2;
        const MULTILINE = 1 << 3;
        const DOT_ALL = 1 << 4;
        const UNICODE = 1 << 5;
        const UNICODE_SETS = 1 << 6;
        const STICKY = 1 << 7;
    }
}

/// The letter of each flag, from the lowest bit up.
const LETTERS: &[u8; 8] = b"dgimsuvy";

impl Flags {
    /// Reads flag letters. Gives `None` for an unknown or repeated one, or for `u` together with `v`.
    pub fn parse(letters: impl IntoIterator<Item = u16>) -> Option<Flags> {
        let mut flags = Flags::empty();
        for letter in letters {
            let flag = Flags::from_letter(letter)?;
            if flags.contains(flag) {
                return None;
            }
            flags |= flag;
        }
        (!flags.contains(Flags::UNICODE | Flags::UNICODE_SETS)).then_some(flags)
    }

    pub(crate) fn from_letter(letter: u16) -> Option<Flags> {
        LETTERS.iter().position(|&known| u16::from(known) == letter).map(|bit| Flags::from_bits_retain(1 << bit))
    }

    /// Whether pattern and input are read as code points rather than code units.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.intersects(Flags::UNICODE | Flags::UNICODE_SETS)
    }
}

/// The letters, in alphabetical order.
impl fmt::Display for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|flag| formatter.write_char(LETTERS[flag.bits().trailing_zeros() as usize].into()))
    }
}
