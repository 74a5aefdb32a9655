//! Instances, and what they are made of.

pub mod aggregate;
pub mod constant;
pub mod exception;
pub mod function;
pub mod global;
pub mod instance;
pub mod instantiate;
pub mod memory;
pub mod table;
pub mod values;

use std::ops::Range;

/// The `count` items from `start` on, if they lie within `length`.
pub fn within(start: u64, count: u64, length: usize) -> Option<Range<usize>> {
    let end = start.checked_add(count).filter(|&end| end <= length as u64)?;
    Some(start as usize..end as usize)
}
