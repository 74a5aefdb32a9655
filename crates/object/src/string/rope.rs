//! Concatenation, and flattening without recursion.
//!
//! A loop that appends to a string and reads it each time would copy all of it each time. So a rope that starts with
//! an earlier flattened one is written to a buffer with room to spare, and later ropes extend that buffer in place.
//!
//! A loop that only appends would leave a long chain of halves for the collector to trace and for flattening to walk. So
//! once a short rope has been appended to a few times it moves to such a buffer, and short parts are then copied there.

use std::convert::Infallible;

use minijs_heap::Gc;
use smallvec::SmallVec;

use super::{JsString, MIN_SHARED_LENGTH, Unit};
use crate::{JsResult, Vm};

/// Header flag: the string is a buffer that no program sees, whose header word counts the characters in use.
const BUFFER: u8 = 64;
/// Header flag: the string was made by appending to a buffer.
const GROWING: u8 = 128;

/// Shorter ropes are cheap enough to copy again.
const MIN_BUFFERED_LENGTH: usize = 256;
/// A rope moves to a buffer when it has been appended to this often, unless it is long by then.
const APPENDS_BEFORE_BUFFERING: u32 = 12;
/// A longer part is cheaper to point at than to copy, and a longer rope is left as it is.
const MAX_APPENDED_LENGTH: usize = 128;
const MAX_MOVED_LENGTH: usize = 1024;
/// Moving to a larger buffer serves no interrupts, so past this length ropes take over again.
const MAX_GROWN_LENGTH: usize = 1 << 20;

impl Vm {
    /// `left + right`.
    #[inline(always)]
    pub fn concat(&mut self, left: Gc<JsString>, right: Gc<JsString>) -> JsResult<Gc<JsString>> {
        if left.is_empty() {
            return Ok(right);
        }
        if right.is_empty() {
            return Ok(left);
        }
        let length = left.len() + right.len();
        let width = (left.header.flags.get() | right.header.flags.get()) & JsString::TWO_BYTE;
        if length < MIN_SHARED_LENGTH {
            return Ok(if width == 0 { self.join::<u8>(left, right) } else { self.join::<u16>(left, right) });
        }
        if length > self.max_rope_length() {
            return Err(self.invalid_string_length());
        }
        let appends = left.appends();
        let is_growing = left.has(GROWING) || (appends >= APPENDS_BEFORE_BUFFERING && length <= MAX_MOVED_LENGTH);
        if is_growing && right.len() <= MAX_APPENDED_LENGTH {
            let appended = if width == 0 { self.append::<u8>(left, right) } else { self.append::<u16>(left, right) };
            if let Some(string) = appended {
                return Ok(string);
            }
        }
        let rope = JsString::new(JsString::ROPE | width, length, left.address(), right.address());
        rope.lookup.set(appends + 1);
        Ok(self.allocate(rope))
    }

    /// `left + right` as a flat string at the end of a buffer, if that takes little copying for each append.
    #[inline(never)]
    fn append<U: Unit>(&mut self, left: Gc<JsString>, right: Gc<JsString>) -> Option<Gc<JsString>> {
        let length = left.len() + right.len();
        let mut buffer = if left.is_rope() { None } else { Some(left.buffer_that_it_ends::<U>()?) };
        let mut first_char = left.chars.get();
        if buffer.is_none_or(|buffer| buffer.used_length() + right.len() > buffer.len()) {
            // Only the first to append to a string may pay for moving it.
            left.header.flags.set(left.header.flags.get() & !GROWING);
            if length > MAX_GROWN_LENGTH {
                return None;
            }
            let larger = self.allocate_inline_string::<U>((2 * length).max(MAX_APPENDED_LENGTH));
            larger.add_flags(BUFFER);
            larger.append_all::<U>(&left);
            (buffer, first_char) = (Some(larger), larger.chars.get());
        }
        let buffer = buffer?;
        buffer.append_all::<U>(&right);
        Some(self.allocate(JsString::new(JsString::BORROWED | GROWING | U::FLAG, length, first_char, buffer.address())))
    }

    /// The two are too short to be ropes.
    #[inline(never)]
    fn join<U: Unit>(&mut self, left: Gc<JsString>, right: Gc<JsString>) -> Gc<JsString> {
        self.string_with::<U>(left.len() + right.len(), |units| {
            let (first, second) = units.split_at_mut(left.len());
            left.flat_chars().copy_to(first);
            right.flat_chars().copy_to(second);
        })
    }
}

impl JsString {
    #[inline]
    pub(super) fn halves(&self) -> Option<(Gc<Self>, Gc<Self>)> {
        // SAFETY: both fields of a rope are strings, which it keeps alive.
        self.is_rope()
            .then(|| unsafe { (Gc::<Self>::from_address(self.chars.get()), Gc::<Self>::from_address(self.link.get())) })
    }

    /// How many ropes lie on the way down the left side. A rope has no hash, so it keeps this in that place.
    #[inline]
    fn appends(&self) -> u32 {
        if self.is_rope() { self.lookup.get() } else { 0 }
    }

    /// Writes the last `target.len()` characters, which must begin at the start of a leaf.
    #[inline(always)]
    pub(super) fn copy_to<U: Unit>(&self, target: &mut [U]) {
        if self.is_rope() {
            let Ok(()) = self.copy_leaves_to(target, || Ok::<_, Infallible>(()));
        } else {
            self.flat_chars().copy_to(target);
        }
    }

    /// Goes from right to left, so that the usual left-leaning rope needs no stack. It calls `pause` between pieces.
    #[inline(never)]
    fn copy_leaves_to<U: Unit, E>(&self, target: &mut [U], mut pause: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let mut pending = SmallVec::<[Gc<Self>; 16]>::new();
        let mut end = target.len();
        let mut piece_start = end.saturating_sub(Vm::PIECE_LENGTH);
        let mut node = self.gc();
        while end > 0 {
            while let Some((left, right)) = node.halves() {
                pending.push(left);
                node = right;
            }
            let (leaf, start) = (node.flat_chars(), end - node.len());
            while start < piece_start {
                leaf.slice(piece_start - start..end - start).copy_to(&mut target[piece_start..end]);
                (end, piece_start) = (piece_start, piece_start.saturating_sub(Vm::PIECE_LENGTH));
                pause()?;
            }
            leaf.slice(..end - start).copy_to(&mut target[start..end]);
            end = start;
            node = pending.pop().unwrap_or(node);
        }
        Ok(())
    }

    /// Up to `count` units from the start, or else from the end. It leaves a rope as it is.
    pub(crate) fn units_at_edge(&self, count: usize, at_start: bool) -> Vec<u16> {
        let (mut units, mut pending) = (Vec::new(), vec![self.gc()]);
        while let Some(node) = pending.pop().filter(|_| units.len() < count) {
            match node.halves() {
                Some((left, right)) => pending.extend(if at_start { [right, left] } else { [left, right] }),
                None if at_start => units.extend(node.flat_chars().iter().take(count - units.len())),
                None => units.extend(node.flat_chars().iter().rev().take(count - units.len())),
            }
        }
        if !at_start {
            units.reverse();
        }
        units
    }

    #[inline(never)]
    pub(super) fn flatten(&self, vm: &mut Vm) {
        let Ok(()) = self.flatten_with(vm, |_| Ok::<_, Infallible>(()));
    }

    #[inline(never)]
    pub(super) fn try_flatten(&self, vm: &mut Vm) -> JsResult<()> {
        self.flatten_with(vm, Vm::poll_interrupts)
    }

    /// If `pause` fails, this stays a rope.
    fn flatten_with<E>(&self, vm: &mut Vm, pause: impl Fn(&mut Vm) -> Result<(), E>) -> Result<(), E> {
        let (buffer, first_char) =
            if self.is_two_byte() { self.write_out::<u16, E>(vm, pause) } else { self.write_out::<u8, E>(vm, pause) }?;
        self.chars.set(first_char);
        self.lookup.set(0);
        self.link.set(buffer.address());
        self.header.flags.set(self.header.flags.get() & !Self::ROPE | Self::BORROWED);
        self.header.barrier();
        Ok(())
    }

    /// Puts the characters in a buffer, and gives it with the address at which they start.
    fn write_out<U: Unit, E>(
        &self,
        vm: &mut Vm,
        pause: impl Fn(&mut Vm) -> Result<(), E>,
    ) -> Result<(Gc<Self>, usize), E> {
        let mut capacity = self.len();
        if let Some(prefix) = self.buffered_prefix::<U>() {
            let (buffer, added) = (prefix.owner(), self.len() - prefix.len());
            if buffer.used_length() + added <= buffer.len() {
                buffer.append_suffix_of::<U, E>(self, added, || pause(vm))?;
                return Ok((buffer, prefix.chars.get()));
            }
            if added <= prefix.len() {
                capacity = (capacity + capacity / 2).min(vm.max_rope_length()).max(capacity);
            }
        }
        let buffer = vm.allocate_inline_string::<U>(capacity);
        buffer.add_flags(BUFFER);
        buffer.append_suffix_of::<U, E>(self, self.len(), || pause(vm))?;
        Ok((buffer, buffer.chars.get()))
    }

    /// This rope's first leaf, if it ends where the used part of a buffer of this width does.
    fn buffered_prefix<U: Unit>(&self) -> Option<Gc<Self>> {
        let mut leaf = self.gc();
        while let Some((left, _)) = leaf.halves() {
            if left.len() < MIN_BUFFERED_LENGTH {
                return None;
            }
            leaf = left;
        }
        leaf.buffer_that_it_ends::<U>().map(|_| leaf)
    }

    /// The buffer of this width whose used part ends where this flat string does.
    #[inline]
    fn buffer_that_it_ends<U: Unit>(&self) -> Option<Gc<Self>> {
        let owner = self.owner();
        let used_end = || owner.chars.get() + owner.used_length() * size_of::<U>();
        let is_buffer = owner.header.flags.get() == BUFFER | U::FLAG;
        (is_buffer && self.chars.get() + self.len() * size_of::<U>() == used_end()).then_some(owner)
    }

    /// How many characters of this buffer have been written.
    fn used_length(&self) -> usize {
        self.header.word.get() as usize
    }

    /// Adds the last `count` characters of `rope` to this buffer.
    fn append_suffix_of<U: Unit, E>(
        &self,
        rope: &Self,
        count: usize,
        pause: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        self.extend(count, |room: &mut [U]| rope.copy_leaves_to(room, pause))
    }

    #[inline]
    fn append_all<U: Unit>(&self, string: &Self) {
        let Ok(()) = self.extend(string.len(), |room: &mut [U]| {
            string.copy_to(room);
            Ok::<_, Infallible>(())
        });
    }

    /// Adds `count` characters to this buffer, all of which `fill` writes unless it fails.
    #[inline(always)]
    fn extend<U: Unit, E>(&self, count: usize, fill: impl FnOnce(&mut [U]) -> Result<(), E>) -> Result<(), E> {
        let used = self.used_length();
        assert!(used + count <= self.len());
        let start = std::ptr::with_exposed_provenance_mut::<U>(self.chars.get());
        // SAFETY: the range is inside the buffer and past its used part, so no string refers to it.
        fill(unsafe { std::slice::from_raw_parts_mut(start.add(used), count) })?;
        self.header.word.set((used + count) as u32);
        Ok(())
    }
}
