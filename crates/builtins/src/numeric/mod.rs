//! Numbers and dates.

mod bigint;
mod date;
mod digits;
mod global;
mod math;
mod number;

use minijs_object::Definition;

pub static DEFINITIONS: &[&Definition] = &[
    &bigint::BIGINT,
    &date::DATE_CLASS,
    &global::IS_FINITE,
    &global::IS_NAN,
    &global::PARSE_FLOAT,
    &global::PARSE_INT,
    &math::MATH,
    &number::NUMBER,
];
