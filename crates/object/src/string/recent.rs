//! Strings that a program has lately made, and may well make again. A collection forgets them all, so they keep nothing alive.

use minijs_heap::Gc;

use super::JsString;
use crate::{JsResult, ValueArray, Vm, number};

const SUMS: usize = 256;
const SPLITS: usize = 64;
const INTEGERS: usize = 512;

type Pair = [Gc<JsString>; 2];

/// The first two tables are by a hash of the operands, and a collision replaces the older entry.
#[derive(Default)]
pub(crate) struct RecentStrings {
    /// Names that were made of two others, such as `"on" + event`.
    sums: Vec<Option<(Pair, Gc<JsString>)>>,
    splits: Vec<Option<(Pair, Split)>>,
    /// The texts of small integers.
    integers: Vec<Option<Gc<JsString>>>,
}

/// What is known of splitting some text at some separator.
#[derive(Clone, Copy)]
pub enum Split {
    First,
    /// It has been done before, so its pieces are worth [remembering](Vm::remember_split).
    Repeated,
    Known(Gc<ValueArray>),
}

impl RecentStrings {
    pub(crate) fn clear(&mut self) {
        self.sums.clear();
        self.splits.clear();
        self.integers.clear();
    }
}

#[inline(always)]
fn place_of([first, second]: Pair, size: usize) -> usize {
    (first.address() / 8 * 31 + second.address() / 8) % size
}

#[inline(always)]
fn find<T: Copy>(table: &[Option<(Pair, T)>], size: usize, pair: Pair) -> Option<T> {
    let (known, result) = (*table.get(place_of(pair, size))?)?;
    (known == pair).then_some(result)
}

fn insert<T: Copy>(table: &mut Vec<Option<(Pair, T)>>, size: usize, pair: Pair, result: T) {
    table.resize(size, None);
    table[place_of(pair, size)] = Some((pair, result));
}

impl Vm {
    /// The text of an integer. A small one's is made once, so what is learnt of it as a key is kept.
    #[inline]
    pub fn integer_string(&mut self, integer: i32) -> Gc<JsString> {
        let place = integer as usize;
        if let Some(&Some(text)) = self.tables.recent_strings.get_mut().integers.get(place) {
            return text;
        }
        let text = number::to_js_string(self, integer.into());
        if place < INTEGERS {
            let integers = &mut self.tables.recent_strings.get_mut().integers;
            if integers.len() <= place {
                integers.resize(place + 1, None);
            }
            integers[place] = Some(text);
        }
        text
    }

    /// The interned string for `left + right`.
    pub fn intern_sum(&mut self, left: Gc<JsString>, right: Gc<JsString>) -> JsResult<Gc<JsString>> {
        if let Some(sum) = find(&self.tables.recent_strings.get_mut().sums, SUMS, [left, right]) {
            return Ok(sum);
        }
        let sum = self.concat(left, right)?.intern(self);
        insert(&mut self.tables.recent_strings.get_mut().sums, SUMS, [left, right], sum);
        Ok(sum)
    }

    /// Notes that `text` is being split, as a path such as `"user.name"` is again and again.
    pub fn note_split(&mut self, text: Gc<JsString>, separator: Gc<JsString>) -> Split {
        let splits = &mut self.tables.recent_strings.get_mut().splits;
        find(splits, SPLITS, [text, separator]).unwrap_or_else(|| {
            insert(splits, SPLITS, [text, separator], Split::Repeated);
            Split::First
        })
    }

    pub fn remember_split(&mut self, text: Gc<JsString>, separator: Gc<JsString>, pieces: Gc<ValueArray>) {
        insert(&mut self.tables.recent_strings.get_mut().splits, SPLITS, [text, separator], Split::Known(pieces));
    }
}
