//! Searching: the memory that searches share, their limits and their results.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use minijs_os::CodeArena;

use crate::error::Abort;
use crate::input::{Input, splits_pair};
use crate::interpreter::{Entry, Interpreter};
use crate::program::{Program, UNSET};
use crate::regex::Regex;

/// A backtracking stack starts with room for this many entries.
const INITIAL_STACK_ENTRIES: usize = 256;
/// A stack with room for more entries than this is freed after its search.
pub(crate) const KEPT_STACK_ENTRIES: usize = 1 << 15;

/// What may end a search early.
pub struct Limits<'a> {
    /// Raised, perhaps by another thread, to stop the search.
    pub stop: &'a AtomicBool,
    /// The most memory that the backtracking stack may take.
    pub stack_bytes: usize,
}

impl Limits<'_> {
    /// The capacity to give a stack that is full at `length` entries.
    #[cold]
    pub(crate) fn grow_stack<T>(&self, length: usize) -> Result<usize, Abort> {
        let most = self.stack_bytes.min(u32::MAX as usize) / size_of::<T>();
        let capacity = (length * 2).min(most).max(INITIAL_STACK_ENTRIES);
        if capacity > length { Ok(capacity) } else { Err(Abort::StackFull) }
    }
}

/// Where the groups of a match lie. Group 0 is the whole match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Captures<'a>(&'a [u32]);

impl<'a> Captures<'a> {
    /// The inverse of [`Captures::positions`].
    #[inline]
    pub fn from_positions(positions: &'a [u32]) -> Self {
        Captures(positions)
    }

    /// The start and end of each group.
    #[inline]
    pub fn positions(self) -> &'a [u32] {
        self.0
    }

    #[inline]
    pub fn group_count(self) -> usize {
        self.0.len() / 2
    }

    #[inline]
    pub fn whole(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }

    /// The units of a group, if there is such a group and it took part in the match.
    #[inline]
    pub fn group(self, group: usize) -> Option<Range<usize>> {
        let &[start, end] = self.0.as_chunks().0.get(group)?;
        (start != UNSET).then_some(start as usize..end as usize)
    }
}

/// The working memory of searches, which any number of patterns can share.
#[derive(Default)]
pub struct Matcher {
    /// A search uses one set, while the other holds the latest match.
    registers: [Vec<u32>; 2],
    latest: bool,
    /// How many of the latest match's registers hold its groups.
    latest_length: usize,
    stack: Vec<Entry>,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    runner: Option<crate::native::Runner>,
}

impl Matcher {
    /// The `threshold` at which machine code has usually paid for itself.
    pub const USUAL_THRESHOLD: u32 = 64;

    /// From now on a pattern is compiled to machine code, where the processor allows, once it has made `threshold`
    /// searches. A search of a long text counts as several.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_variables))]
    pub fn enable_machine_code(&mut self, arena: CodeArena, threshold: u32) {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        self.runner.replace(crate::native::Runner::new(arena, threshold));
    }

    /// Finds the first match that starts at `start` or, unless the pattern is sticky, after it.
    ///
    /// # Panics
    /// If the input has 2³¹ units or more.
    #[inline(always)]
    pub fn search(
        &mut self,
        regex: &Regex,
        input: Input,
        mut start: usize,
        limits: &Limits,
    ) -> Result<Option<Captures<'_>>, Abort> {
        assert!(input.len() < i32::MAX as usize, "positions have to fit in registers");
        if start > input.len() {
            return Ok(None);
        }
        let compiled = regex.compiled(input.encoding());
        let program = &compiled.program;
        start = start.max(input.len().saturating_sub(program.reach_from_end));
        if let Input::Utf16(text) = input
            && regex.flags().is_unicode()
            && splits_pair(text, start)
        {
            start -= 1;
        }
        // A lexer tries pattern after pattern at one place, and most fail here.
        if input.len() - start < program.shortest || program.anchored && !program.first.allows(input.unit(start)) {
            return Ok(None);
        }
        let registers = &mut self.registers[usize::from(!self.latest)];
        if registers.len() < 2 * program.pair_count as usize {
            registers.resize(2 * program.pair_count as usize, UNSET);
        }
        #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_labels))]
        let found = 'search: {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            if let Some(runner) = &mut self.runner
                && let Some(found) = runner.search(compiled, input, start, registers, limits)
            {
                break 'search found;
            }
            self.interpret(program, input, start, limits)
        };
        if !found? {
            return Ok(None);
        }
        self.latest = !self.latest;
        self.latest_length = 2 * program.group_count as usize;
        Ok(Some(self.latest_match()))
    }

    /// What the latest successful search found. Before the first, that is an empty match.
    #[inline(always)]
    pub fn latest_match(&self) -> Captures<'_> {
        Captures(if self.latest_length == 0 {
            &[0, 0]
        } else {
            &self.registers[usize::from(self.latest)][..self.latest_length]
        })
    }

    #[inline(never)]
    fn interpret(&mut self, program: &Program, input: Input, start: usize, limits: &Limits) -> Result<bool, Abort> {
        let (registers, stack) = (&mut self.registers[usize::from(!self.latest)][..], &mut self.stack);
        registers[..2 * program.group_count as usize].fill(UNSET);
        let found = match input {
            Input::Latin1(text) => Interpreter { program, text, registers, stack, limits }.search(start),
            Input::Utf16(text) => Interpreter { program, text, registers, stack, limits }.search(start),
        };
        if self.stack.capacity() > KEPT_STACK_ENTRIES {
            self.stack = Vec::new();
        }
        found
    }
}
