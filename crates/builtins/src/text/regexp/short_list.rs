//! A list of values that the collector sees, and that takes no allocation while it is short.

use std::ops::Deref;

use minijs_object::{Gc, JsString, Value, ValueList, Vm};
use minijs_regexp::Captures;

const INLINE_CAPACITY: usize = 16;

/// It has to stay on the stack.
pub(crate) struct ShortList {
    inline: [Value; INLINE_CAPACITY],
    length: usize,
    /// Has all the values once there are too many.
    spilled: Option<ValueList>,
}

impl ShortList {
    #[inline]
    pub fn new() -> Self {
        Self { inline: [Value::HOLE; INLINE_CAPACITY], length: 0, spilled: None }
    }

    #[inline]
    pub fn extend<const COUNT: usize>(&mut self, vm: &Vm, values: [Value; COUNT]) {
        for value in values {
            match self.inline.get_mut(self.length) {
                Some(place) => *place = value,
                None => self.spilled.get_or_insert_with(|| vm.root(self.inline.to_vec())).push(value),
            }
            self.length += 1;
        }
    }

    /// Appends the text of each group, or `undefined` for one that is unset.
    #[inline]
    pub fn push_groups(&mut self, vm: &mut Vm, subject: Gc<JsString>, captures: Captures) {
        for group in 0..captures.group_count() {
            let text = group_text(vm, subject, captures, group);
            self.extend(vm, [text]);
        }
    }
}

impl Deref for ShortList {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.spilled.as_deref().map_or_else(|| &self.inline[..self.length], Vec::as_slice)
    }
}

/// The text of a group, or `undefined` if it is unset.
#[inline]
pub(super) fn group_text(vm: &mut Vm, subject: Gc<JsString>, captures: Captures, group: usize) -> Value {
    captures.group(group).map_or(Value::UNDEFINED, |range| subject.substring(vm, range.start, range.end).into())
}
