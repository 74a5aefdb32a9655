//! Internal to minijs, with no stable API: the `Temporal` namespace.
//!
//! `temporal_rs` does all the arithmetic, parsing and printing. This crate does what a program can observe: it reads
//! arguments, property bags and options in the spec's order, and wraps the results. Each class is a table, written
//! with the macros of [`table`], in which an argument's type says how it is converted.

#[macro_use]
mod table;

mod class;
mod convert;
mod duration;
mod fields;
mod instant;
mod now;
mod options;
mod plain_date;
mod plain_date_time;
mod plain_month_day;
mod plain_time;
mod plain_year_month;
mod zoned_date_time;

use minijs_object::definition::{intrinsic, to_string_tag};
use minijs_object::{Definition, Intrinsic};

pub use class::Temporal;
pub use duration::duration_amounts;
pub use instant::instant_from_milliseconds;

/// The namespace and all that is in it.
pub const DEFINITIONS: &[&Definition] = &[
    &TEMPORAL,
    &now::NOW,
    &duration::DEFINITION,
    &instant::DEFINITION,
    &plain_date::DEFINITION,
    &plain_date_time::DEFINITION,
    &plain_month_day::DEFINITION,
    &plain_time::DEFINITION,
    &plain_year_month::DEFINITION,
    &zoned_date_time::DEFINITION,
];

static TEMPORAL: Definition = Definition::object(Intrinsic::Temporal).members(&[
    intrinsic("Now", Intrinsic::TemporalNow),
    intrinsic("PlainDate", Intrinsic::TemporalPlainDate),
    intrinsic("PlainTime", Intrinsic::TemporalPlainTime),
    intrinsic("PlainDateTime", Intrinsic::TemporalPlainDateTime),
    intrinsic("ZonedDateTime", Intrinsic::TemporalZonedDateTime),
    intrinsic("Duration", Intrinsic::TemporalDuration),
    intrinsic("Instant", Intrinsic::TemporalInstant),
    intrinsic("PlainYearMonth", Intrinsic::TemporalPlainYearMonth),
    intrinsic("PlainMonthDay", Intrinsic::TemporalPlainMonthDay),
    to_string_tag("Temporal"),
]);
