//! Keeps boa's recursion within the stack.
//!
//! boa recurses in two ways. Parsing recurses for each level of nesting and reads input as it goes, so a reader that
//! fails near the end of the stack stops it. Cloning, checking and dropping the tree also recurse down left-leaning
//! chains such as `a + a + ...` and read nothing, so room for the tree's height is set aside beforehand.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use minijs_os::stack_pointer;

use crate::error::EarlyError;
use crate::stack;

/// What boa may use between two reads, and what the frames around it need.
const SLACK: usize = 128 << 10;
const STACK_PER_LEVEL: usize = 1024;
/// The stack for nesting that a first attempt needs, and the most that any gets.
const LEAST_NESTING_STACK: usize = 128 << 10;
const MOST_NESTING_STACK: usize = 512 << 20;

/// The point of the stack that parsing must not pass.
pub(crate) struct Guard<'a> {
    limit: usize,
    stop: Option<&'a AtomicBool>,
    tripped: Cell<bool>,
}

impl<'a> Guard<'a> {
    pub fn reader(&'a self, bytes: &'a [u8]) -> Reader<'a> {
        Reader { bytes, guard: self }
    }

    pub fn has_tripped(&self) -> bool {
        self.tripped.get()
    }
}

/// Hands boa its input until the guard trips, or parsing is to stop.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    guard: &'a Guard<'a>,
}

impl io::Read for Reader<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if stack_pointer() < self.guard.limit {
            self.guard.tripped.set(true);
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        if self.guard.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.bytes.read(buffer)
    }
}

/// Runs `attempt` with a guard, for a tree of at most this `height`, on ever larger stacks until the guard holds.
pub(crate) fn guarded<T>(
    height: usize,
    stop: Option<&AtomicBool>,
    mut attempt: impl FnMut(&Guard<'_>) -> Result<T, EarlyError>,
) -> Result<T, EarlyError> {
    let reserve = SLACK + STACK_PER_LEVEL * height;
    let mut nesting = LEAST_NESTING_STACK;
    while nesting <= MOST_NESTING_STACK {
        let result = stack::with_room(reserve + nesting, || {
            let room = stacker::remaining_stack().unwrap_or(0).saturating_sub(reserve).max(nesting);
            let guard = Guard { limit: stack_pointer().saturating_sub(room), stop, tripped: Cell::new(false) };
            let result = attempt(&guard);
            nesting = room * 4;
            (!guard.has_tripped()).then_some(result)
        })?;
        if let Some(result) = result {
            return result;
        }
    }
    Err(EarlyError::too_deep())
}
