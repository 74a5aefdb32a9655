//! Keeps boa's recursion within the stack.
//!
//! boa recurses in two ways. Parsing recurses for each level of nesting and reads input as it goes, so a reader that
//! fails near the end of the stack stops it. Cloning, checking and dropping the tree also recurse down left-leaning
//! chains such as `a + a + ...` and read nothing, so room for the longest chain is set aside beforehand.

use super::scanner::{Group, Scanner, TokenKind};
use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

/// The stack that nesting may use. It is reserved, and only committed as far as it is touched.
const NESTING_STACK: usize = 128 << 20;
/// What boa may use between two reads, and what the frames around it need.
const SLACK: usize = 256 << 10;
const STACK_PER_LINK: usize = 1536;
const MAX_CHAIN: usize = 1_000_000;
/// Up to this many links, the length of the source is a good enough bound.
const UNMEASURED_CHAIN: usize = 128 << 10;

/// The source is nested too deeply.
pub(crate) struct TooDeep;

/// The point of the stack that parsing must not pass.
pub(crate) struct Guard<'a> {
    limit: usize,
    stop: Option<&'a AtomicBool>,
    tripped: Cell<bool>,
}

impl<'a> Guard<'a> {
    fn allowing(bytes: usize, stop: Option<&'a AtomicBool>) -> Self {
        Guard { limit: stack_pointer().saturating_sub(bytes), stop, tripped: Cell::new(false) }
    }

    pub fn reader(&'a self, bytes: &'a [u8]) -> Reader<'a> {
        Reader { bytes, guard: self }
    }

    pub fn has_tripped(&self) -> bool {
        self.tripped.get()
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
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

/// Runs `parse` with a guard: on this stack if that is enough, and else on a large one.
pub(crate) fn guarded<T>(
    source: &[u8],
    stop: Option<&AtomicBool>,
    mut parse: impl FnMut(&Guard<'_>) -> T,
) -> Result<T, TooDeep> {
    let links = if source.len() / 2 <= UNMEASURED_CHAIN { source.len() / 2 } else { longest_chain(source) };
    if links > MAX_CHAIN {
        return Err(TooDeep);
    }
    let reserve = SLACK + STACK_PER_LINK * links.max(UNMEASURED_CHAIN.min(source.len() / 2));
    let mut attempt = |nesting| {
        let guard = Guard::allowing(nesting, stop);
        let result = parse(&guard);
        if guard.has_tripped() { Err(TooDeep) } else { Ok(result) }
    };
    let spare = stacker::remaining_stack().unwrap_or(0).saturating_sub(reserve);
    if spare >= SLACK
        && let Ok(result) = attempt(spare.min(NESTING_STACK))
    {
        return Ok(result);
    }
    stacker::grow(NESTING_STACK + reserve, || attempt(NESTING_STACK))
}

/// A bound on how many operators lie on one path down the tree.
fn longest_chain(source: &[u8]) -> usize {
    #[derive(Clone, Copy, Default)]
    struct Level {
        /// Operators since the last break between expressions, and the deepest group among them.
        run: usize,
        deepest_group: usize,
        longest: usize,
    }
    let (mut outer, mut level) = (Vec::new(), Level::default());
    for token in Scanner::new(source, 0) {
        let is_operator_word = token.kind == TokenKind::Word && token.is_any(&["in", "instanceof"]);
        let separates_list = matches!(token.group, Group::Arguments | Group::Object | Group::Array);
        match token.kind {
            TokenKind::Open => outer.push(std::mem::take(&mut level)),
            TokenKind::Close => {
                let inner = level.longest;
                level = outer.pop().unwrap_or(level);
                level.deepest_group = level.deepest_group.max(inner);
                level.run += 1;
            }
            TokenKind::Word if token.after_operand && !is_operator_word => (level.run, level.deepest_group) = (0, 0),
            TokenKind::Punctuator if token.is(";") || token.is(",") && separates_list => {
                (level.run, level.deepest_group) = (0, 0);
            }
            TokenKind::Punctuator | TokenKind::OtherLiteral => level.run += 1,
            _ => level.run += usize::from(is_operator_word),
        }
        level.longest = level.longest.max(level.run + level.deepest_group);
    }
    outer.iter().map(|level| level.longest).sum::<usize>() + level.longest
}
