//! Concatenation, and flattening without recursion.
//!
//! A loop that appends to a string and reads it each time would copy all of it each time. So a rope that starts with
//! an earlier flattened one is written to a buffer with room to spare, and later ropes extend that buffer in place.

use minijs_heap::Gc;
use smallvec::SmallVec;

use super::{JsString, MIN_SHARED_LENGTH, Unit};
use crate::{JsResult, Vm};

/// Header flag: the string is a buffer that no program sees, whose `hash` counts the characters in use.
const BUFFER: u8 = 64;

/// Shorter ropes are cheap enough to copy again.
const MIN_BUFFERED_LENGTH: usize = 256;

impl Vm {
    /// `left + right`.
    #[inline]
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
        if length > self.max_rope_length {
            return Err(self.range_error("Invalid string length"));
        }
        Ok(self.allocate(JsString::new(JsString::ROPE | width, length, left.address(), right.address())))
    }

    #[inline]
    fn join<U: Unit>(&mut self, left: Gc<JsString>, right: Gc<JsString>) -> Gc<JsString> {
        self.string_with::<U>(left.len() + right.len(), |units| {
            let (first, second) = units.split_at_mut(left.len());
            left.copy_to(first);
            right.copy_to(second);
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

    /// Writes the last `target.len()` characters, which must begin at the start of a leaf.
    #[inline]
    pub(super) fn copy_to<U: Unit>(&self, target: &mut [U]) {
        if self.is_rope() { self.copy_leaves_to(target) } else { self.flat_chars().copy_to(target) }
    }

    /// Goes from right to left, so that the usual left-leaning rope needs no stack.
    fn copy_leaves_to<U: Unit>(&self, target: &mut [U]) {
        let mut pending = SmallVec::<[Gc<Self>; 16]>::new();
        let mut end = target.len();
        let mut node = self.gc();
        while end > 0 {
            while let Some((left, right)) = node.halves() {
                pending.push(left);
                node = right;
            }
            let start = end - node.len();
            match &mut target[start..end] {
                [only] => *only = U::truncate(node.flat_chars().at(0)),
                part => node.flat_chars().copy_to(part),
            }
            end = start;
            node = pending.pop().unwrap_or(node);
        }
    }

    #[cold]
    pub(super) fn flatten(&self, vm: &mut Vm) {
        let (buffer, first_char) =
            if self.is_two_byte() { self.write_out::<u16>(vm) } else { self.write_out::<u8>(vm) };
        self.chars.set(first_char);
        self.link.set(buffer.address());
        self.header.flags.set(self.header.flags.get() & !Self::ROPE | Self::BORROWED);
        self.header.barrier();
    }

    /// Puts the characters in a buffer, and gives it with the address at which they start.
    fn write_out<U: Unit>(&self, vm: &mut Vm) -> (Gc<Self>, usize) {
        let mut capacity = self.len();
        if let Some(prefix) = self.buffered_prefix::<U>() {
            let (buffer, added) = (prefix.owner(), self.len() - prefix.len());
            if buffer.hash.get() as usize + added <= buffer.len() {
                buffer.append_suffix_of::<U>(self, added);
                return (buffer, prefix.chars.get());
            }
            if added <= prefix.len() {
                capacity = (capacity + capacity / 2).min(vm.max_rope_length).max(capacity);
            }
        }
        let buffer = vm.allocate_inline_string::<U>(capacity);
        buffer.add_flags(BUFFER);
        buffer.append_suffix_of::<U>(self, self.len());
        (buffer, buffer.chars.get())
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
        let owner = leaf.owner();
        let used_end = || owner.chars.get() + owner.hash.get() as usize * size_of::<U>();
        let is_buffer = owner.header.flags.get() == BUFFER | U::FLAG;
        (is_buffer && leaf.chars.get() + leaf.len() * size_of::<U>() == used_end()).then_some(leaf)
    }

    /// Adds the last `count` characters of `rope` to this buffer.
    fn append_suffix_of<U: Unit>(&self, rope: &Self, count: usize) {
        let used = self.hash.get() as usize;
        assert!(used + count <= self.len());
        let start = std::ptr::with_exposed_provenance_mut::<U>(self.chars.get());
        // SAFETY: the range is inside the buffer and past its used part, so no string refers to it.
        rope.copy_leaves_to(unsafe { std::slice::from_raw_parts_mut(start.add(used), count) });
        self.hash.set((used + count) as u32);
    }
}
