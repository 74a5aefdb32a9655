//! Memory for machine code, which is never writable and executable at once.
//!
//! An arena and its code belong to one thread. So while a page is briefly writable no code on it can be running,
//! though some may be waiting on the stack.

use std::cell::{Cell, OnceCell, RefCell};
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::system::{self, Access};
use crate::{Mapping, Runs, page_size};

/// The usual size, in which all code is within reach of a 32-bit jump.
const ARENA_SIZE: usize = 128 << 20;
/// The alignment of each piece of code: a cache line.
const UNIT: usize = 64;
/// Shorter code may be followed by a gap.
const SMALL: usize = 512;

struct Pool {
    mapping: Mapping,
    free: RefCell<Runs>,
    /// Whether any of it has been executable, so that a page may hold code that is in use.
    has_code: Cell<bool>,
    /// The state of the sequence that [`Pool::next_gap`] follows.
    phase: Cell<u32>,
}

impl Pool {
    /// One unit or none, in an order that does not repeat.
    ///
    /// Small methods are often alike and compiled in a row. If they lie multiples of 128 bytes apart, the processor takes
    /// the paths through them for one, and mispredicts each call that chooses among them.
    fn next_gap(&self) -> u32 {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        self.phase.update(|phase| phase.wrapping_add(GOLDEN_RATIO));
        self.phase.get() >> 31
    }
}

/// A source of [`ExecutableMemory`]. It maps nothing until it is first used, and its clones share one pool.
#[derive(Clone)]
pub struct CodeArena {
    pool: Rc<OnceCell<Option<Pool>>>,
    size: usize,
}

impl Default for CodeArena {
    fn default() -> Self {
        Self { pool: Rc::default(), size: ARENA_SIZE }
    }
}

impl CodeArena {
    pub fn new() -> Self {
        Self::default()
    }

    /// An arena with room for `size` bytes of code.
    pub fn with_size(size: usize) -> Self {
        Self { pool: Rc::default(), size: size.next_multiple_of(page_size()) }
    }

    fn pool(&self) -> Option<&Pool> {
        let map = || {
            let mapping = Mapping::for_code(self.size)?;
            Some(Pool {
                mapping,
                free: RefCell::new(Runs::new(0..(self.size / UNIT) as u32)),
                has_code: Cell::new(false),
                phase: Cell::new(0),
            })
        };
        self.pool.get_or_init(map).as_ref()
    }

    /// Where all its code is and will be, unless the system gives no address space.
    pub fn addresses(&self) -> Option<Range<usize>> {
        self.pool().map(|pool| pool.mapping.start()..pool.mapping.start() + self.size)
    }

    /// Makes an executable copy of `code`. Fails if the arena is full or the system forbids executable memory.
    pub fn allocate(&self, code: &[u8]) -> Option<ExecutableMemory> {
        self.reserve(code.len()).filter(|memory| memory.write(0, code))
    }

    /// Room for code that has to know where it will be. It is not accessible until it has been written.
    pub fn reserve(&self, length: usize) -> Option<ExecutableMemory> {
        let pool = self.pool()?;
        let mut units = u32::try_from(length.div_ceil(UNIT).max(1)).ok()?;
        if length < SMALL {
            units += pool.next_gap();
        }
        let first = pool.free.borrow_mut().take(units)?;
        let start = pool.mapping.start() + first as usize * UNIT;
        Some(ExecutableMemory { arena: self.clone(), units: first..first + units, start, length })
    }
}

/// One piece of machine code, which is freed when this is dropped.
pub struct ExecutableMemory {
    arena: CodeArena,
    units: Range<u32>,
    start: usize,
    length: usize,
}

impl ExecutableMemory {
    #[inline]
    pub fn as_ptr(&self) -> *const u8 {
        self.start as *const u8
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start..self.start + self.length
    }

    /// Overwrites some places, each given by its offset, in code that must not run again as it is.
    ///
    /// If the system refuses, the process aborts. Frames may be waiting to return into the code, and after an error
    /// or a caught panic it would still be run.
    pub fn patch<'a>(&self, patches: impl IntoIterator<Item = (usize, &'a [u8])>) {
        if !self.try_patch(patches) {
            abort("the system refused to make machine code writable");
        }
    }

    /// Overwrites one place, and says whether the system allowed it.
    #[must_use]
    pub fn write(&self, offset: usize, bytes: &[u8]) -> bool {
        self.try_patch([(offset, bytes)])
    }

    /// Other code on the same pages is executable afterwards, whatever the result.
    fn try_patch<'a>(&self, patches: impl IntoIterator<Item = (usize, &'a [u8])>) -> bool {
        if !self.protect(Access::Data) {
            // A call that fails may have changed its first pages.
            self.protect(Access::Code);
            return false;
        }
        let (mut lowest, mut highest) = (self.length, 0);
        for (offset, bytes) in patches {
            if offset.saturating_add(bytes.len()) > self.length {
                abort("a patch lies outside its machine code");
            }
            // SAFETY: the place is within this code, which is writable now.
            unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), (self.start + offset) as *mut u8, bytes.len()) };
            (lowest, highest) = (lowest.min(offset), highest.max(offset + bytes.len()));
        }
        let is_executable = self.protect(Access::Code);
        let had_code = self.arena.pool().is_some_and(|pool| pool.has_code.replace(is_executable));
        if had_code && !is_executable {
            abort("the system refused to make machine code executable again");
        }
        if lowest < highest {
            system::synchronize_code(self.start + lowest..self.start + highest);
        }
        is_executable
    }

    fn protect(&self, access: Access) -> bool {
        // SAFETY: the pages are the arena's, and none of its code runs before they are executable again.
        unsafe { system::protect_code(self.pages(), access) }
    }

    fn pages(&self) -> Range<usize> {
        let page = page_size();
        self.start / page * page..(self.start + self.units.len() * UNIT).next_multiple_of(page)
    }
}

#[cold]
fn abort(reason: &str) -> ! {
    _ = writeln!(std::io::stderr(), "minijs cannot go on: {reason}");
    std::process::abort()
}

impl Drop for ExecutableMemory {
    fn drop(&mut self) {
        let Some(pool) = self.arena.pool() else { return };
        let free = pool.free.borrow_mut().give_back(self.units.clone());
        let [start, end] = [free.start, free.end].map(|unit| pool.mapping.start() + unit as usize * UNIT);
        let pages = self.pages();
        // SAFETY: the range is within a free run, so no code is on the whole pages in it.
        unsafe { pool.mapping.discard(start.max(pages.start)..end.min(pages.end)) };
    }
}
