//! Room for recursion over deeply nested source, on whatever stack the caller has.

use std::fmt;

use minijs_os::{Mapping, page_size};

/// What one level of a recursion may use.
const RED_ZONE: usize = 128 << 10;
/// What a fresh piece of stack has beyond what was asked for.
const SPARE: usize = 1 << 20;

/// There is no address space left for more stack.
#[derive(Clone, Copy, Debug)]
pub struct OutOfMemory;

impl fmt::Display for OutOfMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Out of memory while compiling")
    }
}

/// Runs one level of a recursion, on a fresh piece of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(step: impl FnOnce() -> T) -> Result<T, OutOfMemory> {
    with_room(RED_ZONE, step)
}

/// Runs `step` with at least `bytes` of stack.
#[inline]
pub(crate) fn with_room<T>(bytes: usize, step: impl FnOnce() -> T) -> Result<T, OutOfMemory> {
    if stacker::remaining_stack().is_some_and(|remaining| remaining >= bytes) {
        return Ok(step());
    }
    on_new_stack(bytes + SPARE, step)
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(bytes: usize, step: impl FnOnce() -> T) -> Result<T, OutOfMemory> {
    // stacker panics if it cannot map the stack and its guard pages, so try that first.
    drop(Mapping::new(bytes + 3 * page_size()).ok_or(OutOfMemory)?);
    Ok(stacker::grow(bytes, step))
}
