//! The memory in which the interpreter keeps its frames. The collector scans the part in use conservatively.

use minijs_os::Mapping;
use std::ops::Range;
use std::ptr::null_mut;

use crate::Value;

/// Enough for 10,000 frames of 50 registers.
const DEFAULT_SIZE: usize = 5 << 20;
/// The room past the limit for the frames of deoptimized code, which must not fail for calls that it has made.
const RESERVE: usize = 2 << 20;

/// A stack of values that grows upwards. Its memory is mapped on first use.
pub struct ValueStack {
    /// The first word that is not in use.
    pub top: *mut Value,
    limit: *mut Value,
    /// The registers of the frame in which to go on, while OSR code returns [`Value::DEOPTIMIZED`].
    pub deoptimized_registers: *mut Value,
    size: usize,
    memory: Option<Mapping>,
}

impl Default for ValueStack {
    fn default() -> Self {
        Self::with_size(DEFAULT_SIZE)
    }
}

impl ValueStack {
    /// A stack that overflows at `size` bytes.
    pub fn with_size(size: usize) -> Self {
        Self { top: null_mut(), limit: null_mut(), deoptimized_registers: null_mut(), size, memory: None }
    }

    /// Whether `words` more are within the limit of the memory that is already mapped.
    #[inline(always)]
    pub fn has_room_for(&self, words: usize) -> bool {
        self.top.wrapping_add(words) <= self.limit
    }

    /// Maps the memory if it must, and says whether `words` more are within the limit.
    #[inline(always)]
    pub fn reserve(&mut self, words: usize) -> bool {
        self.has_room_for(words) || (self.map() && self.has_room_for(words))
    }

    /// Like [`reserve`](Self::reserve), with the room past the limit too.
    pub fn reserve_past_limit(&mut self, words: usize) -> bool {
        self.map() && self.top.wrapping_add(words) <= self.limit.wrapping_byte_add(RESERVE)
    }

    #[cold]
    fn map(&mut self) -> bool {
        if self.memory.is_none() {
            let Some(memory) = Mapping::new(self.size.saturating_add(RESERVE)) else { return false };
            self.top = memory.start() as *mut Value;
            self.limit = self.top.wrapping_byte_add(self.size);
            self.memory = Some(memory);
        }
        true
    }

    pub(super) fn used(&self) -> Range<usize> {
        self.memory.as_ref().map_or(0..0, |memory| memory.start()..self.top as usize)
    }
}
