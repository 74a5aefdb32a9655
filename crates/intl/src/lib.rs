//! Internal to minijs, with no stable API: ECMA-402, which is the `Intl` namespace and the locale-sensitive methods.
//!
//! Each service reads its options, in the spec's order, into a plain `Settings` value. That is the key of a [`cache`]
//! of formatters, so a `toLocaleString` in a loop only reads options and formats. ICU4X collates, segments, converts
//! calendars, selects plurals and joins lists. Numbers and dates are formatted here, from the tables in [`data`].

#[macro_use]
mod options;

mod cache;
mod case;
mod class;
mod collator;
mod data;
mod date_time_format;
mod display_names;
mod duration_format;
mod list_format;
mod locale;
mod namespace;
mod number_format;
mod numerals;
mod parts;
mod plural_rules;
mod relative_time_format;
mod segmenter;

use minijs_object::Definition;

pub use self::case::{Case, special_case_mapping};
pub use self::collator::{locale_compare, locale_compare_query};
pub use self::date_time_format::{DateParts, date_to_locale_string};
pub use self::number_format::number_to_locale_string;

/// The namespace and all that is in it.
pub const DEFINITIONS: &[&Definition] = &[
    &namespace::INTL,
    &collator::DEFINITION,
    &date_time_format::DEFINITION,
    &display_names::DEFINITION,
    &duration_format::DEFINITION,
    &list_format::DEFINITION,
    &locale::DEFINITION,
    &number_format::DEFINITION,
    &plural_rules::DEFINITION,
    &relative_time_format::DEFINITION,
    &segmenter::DEFINITION,
    &segmenter::SEGMENTS,
    &segmenter::SEGMENT_ITERATOR,
    #[cfg(feature = "temporal")]
    &date_time_format::TEMPORAL_TO_LOCALE_STRING,
];
