//! The ordered list of an object's named properties. An entry's position is the number of its slot.

use std::cell::Cell;
use std::num::NonZeroU32;

use minijs_heap::{ExternalBytes, Gc, Heap};

use super::Shape;
use crate::index::{Index, Link};
use crate::{Attributes, PropertyKey};

/// Up to this many entries are found by their tags.
const MAX_UNINDEXED: usize = 16;
/// A one in each byte.
const LOW_BITS: u64 = u64::MAX / 0xFF;
/// This many gaps are never worth closing.
const FEW_GAPS: usize = 8;

/// How often a dictionary's property has been overwritten, which decides whether its value may be folded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writes {
    Never,
    /// Once, while nothing was watching: a polyfill or a set-up step, most likely.
    Once,
    Often,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// [`PropertyKey::NONE`] once deleted from a dictionary.
    pub key: PropertyKey,
    /// In a transition tree, the shape that added the property.
    pub field: Option<Gc<Shape>>,
    pub attributes: Attributes,
    pub writes: Writes,
}

/// Keys are hashed and compared by address, so the table never reads a key, and may hold ones that have died.
#[derive(Default)]
pub(crate) struct PropertyTable {
    pub entries: Vec<Entry>,
    /// The [`tag`] of each of the first keys, so that a short table is searched with no branch for each entry.
    tags: [u8; MAX_UNINDEXED],
    /// A bit for each key that it has ever had, by a byte of its hash. Most searches along a chain of prototypes fail, and
    /// this tells at once.
    filter: [u64; 4],
    /// Empty while the tags suffice.
    links: Box<[Cell<Link>]>,
    pub deleted: usize,
    memory: Option<ExternalBytes>,
}

/// The low half of an address names a cell, and the factor is odd, so no two names have the same hash, and none has zero.
#[inline(always)]
fn hash(key: PropertyKey) -> u32 {
    (key.bits() as u32).wrapping_mul(0x9E37_79B9)
}

/// Seven bits of a key's hash. The eighth is set, so that no tag matches an unused place.
#[inline(always)]
fn tag(key: PropertyKey) -> u8 {
    (hash(key) >> 25) as u8 | 0x80
}

#[inline(always)]
fn filter_bit(key: PropertyKey) -> (usize, u64) {
    let byte = (hash(key) >> 17) as u8;
    (usize::from(byte / 64), 1 << (byte % 64))
}

impl PropertyTable {
    pub fn from_entries(heap: &Heap, entries: Vec<Entry>) -> Self {
        let mut table = Self { entries, ..Self::default() };
        table.index_from(0);
        table.account(heap);
        table
    }

    pub fn copy(&self, heap: &Heap) -> Self {
        let mut table = Self { entries: self.entries.clone(), links: self.links.clone(), memory: None, ..*self };
        table.account(heap);
        table
    }

    /// Counts its present size toward the heap's limit.
    #[inline]
    fn account(&mut self, heap: &Heap) {
        let bytes = size_of::<Self>() + self.entries.capacity() * size_of::<Entry>() + size_of_val(&*self.links);
        self.memory.get_or_insert_with(|| heap.external_bytes(0)).set(bytes);
    }

    #[inline(always)]
    pub fn may_have(&self, key: PropertyKey) -> bool {
        let (word, bit) = filter_bit(key);
        self.filter[word] & bit != 0
    }

    #[inline(always)]
    pub fn find(&self, key: PropertyKey) -> Option<usize> {
        if self.links.is_empty() {
            return self.find_by_tag(key);
        }
        Index(&self.links).find(NonZeroU32::new(hash(key))?, |slot| self.entries[slot].key == key)
    }

    #[inline(always)]
    fn find_by_tag(&self, key: PropertyKey) -> Option<usize> {
        let wanted = LOW_BITS * u64::from(tag(key));
        for (half, &tags) in self.tags.as_chunks().0.iter().enumerate() {
            let differences = u64::from_le_bytes(tags) ^ wanted;
            // The top bit of each byte that is zero, and perhaps of some others.
            let mut candidates = differences.wrapping_sub(LOW_BITS) & !differences & (LOW_BITS << 7);
            while candidates != 0 {
                let slot = 8 * half + candidates.trailing_zeros() as usize / 8;
                if self.entries[slot].key == key {
                    return Some(slot);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }

    pub fn push(&mut self, heap: &Heap, key: PropertyKey, attributes: Attributes, field: Option<Gc<Shape>>) {
        self.entries.push(Entry { key, field, attributes, writes: Writes::Never });
        self.index_from(self.entries.len() - 1);
        self.account(heap);
    }

    fn index_from(&mut self, mut first: usize) {
        let Self { entries, links, tags, filter, .. } = self;
        for (word, bit) in entries[first..].iter().map(|entry| filter_bit(entry.key)) {
            filter[word] |= bit;
        }
        if entries.len() <= MAX_UNINDEXED {
            for slot in first..entries.len() {
                tags[slot] = tag(entries[slot].key);
            }
            return;
        }
        if links.len() < 2 * entries.len() {
            *links = vec![Cell::default(); Index::size_for(entries.len())].into();
            first = 0;
        }
        for (slot, entry) in entries.iter().enumerate().skip(first) {
            // The key of a gap has none.
            if let Some(hash) = NonZeroU32::new(hash(entry.key)) {
                Index(links).insert(hash, slot);
            }
        }
    }

    /// Leaves a gap in place of an entry.
    pub fn remove(&mut self, slot: usize) {
        let key = std::mem::take(&mut self.entries[slot].key);
        if let Some(hash) = NonZeroU32::new(hash(key)) {
            Index(&self.links).remove(hash, slot);
        }
        self.deleted += 1;
    }

    pub fn is_mostly_gaps(&self) -> bool {
        self.deleted > FEW_GAPS && self.deleted * 2 > self.entries.len()
    }

    /// Closes the gaps, telling `moved` the old and new slot of each entry, in order.
    pub fn compact(&mut self, heap: &Heap, mut moved: impl FnMut(usize, usize)) {
        let live = self.entries.iter().enumerate().filter(|(_, entry)| entry.key != PropertyKey::NONE);
        let entries = live.enumerate().map(|(to, (from, &entry))| {
            moved(from, to);
            entry
        });
        *self = Self::from_entries(heap, entries.collect());
    }
}
