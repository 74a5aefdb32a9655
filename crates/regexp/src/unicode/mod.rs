//! The sets of characters that patterns can name, and case folding.

mod case;
mod properties;

pub(crate) use case::Folding;
pub(crate) use properties::{code_point_property, is_name_part, is_name_start, string_property};

use crate::charset::CharSet;

/// `\d`
pub(crate) fn digits() -> CharSet {
    CharSet::range(0x30, 0x39)
}

/// `\w`, before case folding.
pub(crate) fn word_characters() -> CharSet {
    CharSet::new([(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)])
}

/// What `.` refuses, and what `^` and `$` look for under the `m` flag.
pub(crate) fn line_terminators() -> CharSet {
    CharSet::new([(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)])
}

/// `\s`
pub(crate) fn white_space() -> CharSet {
    let singles = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|space| space..=space);
    singles.into_iter().chain([0x09..=0x0D, 0x2000..=0x200A, 0x2028..=0x2029]).collect()
}
