//! When to collect, and how much.

use crate::Collection;

/// Small enough to stay in the processor's caches.
const MIN_NURSERY: usize = 2 << 20;
/// The cap on the nursery of a small heap. A large heap's may be half its size.
const MAX_NURSERY: usize = 32 << 20;
/// Bytes that may be allocated for each word that the last young collection scanned.
const NURSERY_PER_WORD: usize = 128;
/// The least growth of the old generation between full collections.
const MIN_OLD_GROWTH: usize = 12 << 20;
/// Under stress, one collection in this many is full.
const STRESS_FULL_PERIOD: u64 = 8;

pub(crate) struct Policy {
    /// The bytes that may be allocated between two collections.
    pub(crate) nursery: usize,
    /// The size of the old generation that calls for a full collection.
    pub(crate) full_threshold: usize,
    pub(crate) collections: u64,
    /// The last collection was abandoned. It lost the remembered set, so the next must be full.
    pub(crate) is_in_arrears: bool,
}

impl Policy {
    pub(crate) fn new(limit: usize) -> Self {
        let (nursery, full_threshold) = (MIN_NURSERY.min(limit / 2), MIN_OLD_GROWTH.min(limit));
        Self { nursery, full_threshold, collections: 0, is_in_arrears: false }
    }

    pub(crate) fn next_collection(&self, old_bytes: usize, stressed: bool) -> Collection {
        let forced = stressed && self.collections % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1;
        if forced || old_bytes >= self.full_threshold { Collection::Full } else { Collection::Young }
    }

    /// Keeps collection a bounded share of the run: the more was scanned, the more may be allocated.
    pub(crate) fn adapt(&mut self, collection: Collection, work: usize, old_bytes: usize, limit: usize) {
        self.collections += 1;
        self.is_in_arrears = false;
        match collection {
            Collection::Young => self.nursery = (work * NURSERY_PER_WORD).max(self.nursery / 8 * 7),
            Collection::Full => self.full_threshold = (old_bytes + old_bytes.max(MIN_OLD_GROWTH)).min(limit),
        }
        // Near the limit the nursery shrinks, but not so far that the program does nothing but collect.
        let room = limit.saturating_sub(old_bytes).max(limit / 16);
        self.nursery = self.nursery.clamp(MIN_NURSERY, MAX_NURSERY.max(old_bytes / 2)).min(room);
    }
}
