//! When to collect, and how much.

use crate::Collection;

/// Small enough to stay in the processor's caches.
const MIN_NURSERY: usize = 2 << 20;
/// Marking this much, if all of it survives, takes a few tens of milliseconds.
const MAX_NURSERY: usize = 32 << 20;
/// The cap while marking is under way, so that its steps come often and little is promoted meanwhile.
const MAX_NURSERY_WHILE_MARKING: usize = 4 << 20;
/// Bytes that may be allocated for each word that the last young collection scanned.
const NURSERY_PER_WORD: usize = 128;
/// The cap rises to this many bytes for each word of the roots and the remembered cells, since a smaller nursery would
/// not shorten their scan. It stays within half the old generation.
const CAP_PER_ROOT_WORD: usize = 12;
const CAP_PER_ROOT_WORD_WHILE_MARKING: usize = 2;
/// A nursery is at most this fraction of all that was allocated so far. Fresh pages are slow to get, and a short run
/// would not earn them back.
const ALLOCATED_PER_NURSERY: usize = 4;
/// The least growth of the old generation between full collections.
const MIN_OLD_GROWTH: usize = 12 << 20;
/// Nor is it less than the live bytes divided by this.
const MIN_GROWTH_DIVISOR: usize = 20;
/// Up to this many bytes of old cells are marked in one pause.
const MAX_MARKED_AT_ONCE: usize = 48 << 20;
/// So are this many, if the last full collection showed that most of them will be dead, and marked at most so many
/// words. One pause is cheaper than steps: the cells that die young in it are never traced.
const MAX_STEADY_BYTES: usize = 192 << 20;
const MAX_STEADY_WORK: usize = 20 << 20;
/// How many cycles go without young collections once those have proved futile. The next one tries them again.
const CYCLES_WITHOUT_YOUNG: u32 = 7;
/// Under stress, one collection in this many is full or starts incremental marking, by turns.
const STRESS_FULL_PERIOD: u64 = 8;
/// Under stress, a step scans one word for so many old bytes, so that marking takes several.
const STRESS_BYTES_PER_WORD: usize = 24;

/// How many words a young collection scanned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    /// In the roots and the remembered cells.
    pub(crate) roots: usize,
    pub(crate) total: usize,
}

/// How much of the new bytes young collections have kept.
#[derive(Clone, Copy, Default)]
pub(crate) struct Survival {
    pub(crate) allocated: usize,
    pub(crate) kept: usize,
}

/// What a full collection found.
#[derive(Clone, Copy)]
pub(crate) struct Findings {
    /// How many words it scanned.
    pub(crate) work: usize,
    /// The size of the heap before the sweep.
    pub(crate) bytes_before: usize,
    /// The bytes that were kept only because they became old while marking was under way.
    pub(crate) promoted: usize,
    /// The bytes in gaps that nothing has filled, and that cannot be given back.
    pub(crate) stranded: usize,
}

/// What the policy knows of the heap.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    /// The old cells, with their external memory.
    pub(crate) old_bytes: usize,
    /// The old cells alone.
    pub(crate) cell_bytes: usize,
    /// The blocks that are in use.
    pub(crate) block_bytes: usize,
    /// The most that `old_bytes` may be.
    pub(crate) limit: usize,
    pub(crate) is_marking: bool,
}

pub(crate) struct Policy {
    /// The bytes that may be allocated between two collections.
    pub(crate) nursery: usize,
    /// The size of the old generation that calls for a full collection.
    pub(crate) full_threshold: usize,
    pub(crate) collections: u64,
    /// The last collection was abandoned. It lost the remembered set, so the next must be full.
    pub(crate) must_be_full: bool,
    /// The words of roots and remembered cells that the last young collection scanned.
    root_work: usize,
    /// Whether the last full collection found a moderate amount alive, and much garbage.
    is_steady: bool,
    /// Whether it found more stranded bytes than live ones. Such a heap trades time for memory.
    is_fragmented: bool,
    /// The size of the blocks in use that calls for a full collection, if they are mostly empty.
    scatter_threshold: usize,
    /// The last collection left that many. A few cells of each young collection survive only because a stack pointed at
    /// them, and each spoils a block for quick allocation long before their size would call for a full one.
    is_scattered: bool,
    /// All the bytes that were allocated before the last collection.
    allocated: usize,
    /// Since the last full collection.
    survival: Survival,
    /// How many more collections are full ones, because what is allocated lives too long for a young one to free it.
    full_only: u32,
}

impl Policy {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            nursery: MIN_NURSERY.min(limit / 2),
            full_threshold: MIN_OLD_GROWTH.min(limit),
            collections: 0,
            must_be_full: false,
            root_work: 0,
            is_steady: false,
            is_fragmented: false,
            scatter_threshold: MIN_OLD_GROWTH,
            is_scattered: false,
            allocated: 0,
            survival: Survival::default(),
            full_only: 0,
        }
    }

    pub(crate) fn next_collection(&self, census: Census, stressed: bool) -> Collection {
        if census.is_marking {
            // Only a program that allocates in huge pieces outruns the steps.
            let is_outrun = census.old_bytes / 2 >= self.full_threshold.max(MAX_MARKED_AT_ONCE);
            return if is_outrun { Collection::Full } else { Collection::Incremental };
        }
        if stressed && self.collections % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1 {
            let is_even = (self.collections / STRESS_FULL_PERIOD).is_multiple_of(2);
            return if is_even { Collection::Incremental } else { Collection::Full };
        }
        if census.old_bytes < self.full_threshold && !self.is_scattered && self.full_only == 0 {
            Collection::Young
        } else if self.marks_at_once(census) {
            Collection::Full
        } else {
            Collection::Incremental
        }
    }

    fn marks_at_once(&self, census: Census) -> bool {
        census.cell_bytes <= if self.is_steady { MAX_STEADY_BYTES } else { MAX_MARKED_AT_ONCE }
    }

    /// How many words a step of marking scans: one for each byte that was allocated since the last. A word stands for
    /// about three live bytes, so the heap grows by about a third while it is marked, or half that if it is fragmented.
    pub(crate) fn step_work(&self, allocated: usize) -> usize {
        allocated.clamp(MIN_NURSERY, self.cap_while_marking()) * if self.is_fragmented { 2 } else { 1 }
    }

    /// How many bytes of free blocks are worth keeping from the system, since the next cycle will fill them.
    pub(crate) fn spare_bytes(&self, old_bytes: usize) -> usize {
        if self.is_fragmented { 0 } else { self.nursery + self.full_threshold.saturating_sub(old_bytes) }
    }

    pub(crate) fn stressed_step_work(cell_bytes: usize) -> usize {
        1 + cell_bytes / STRESS_BYTES_PER_WORD
    }

    fn cap_while_marking(&self) -> usize {
        MAX_NURSERY_WHILE_MARKING.max(self.root_work * CAP_PER_ROOT_WORD_WHILE_MARKING)
    }

    fn nursery_cap(&self, census: Census) -> usize {
        if census.is_marking {
            return self.cap_while_marking();
        }
        if self.full_only > 0 {
            return MAX_STEADY_BYTES;
        }
        if self.marks_at_once(census) {
            return MAX_NURSERY.max(census.cell_bytes / 2);
        }
        let cap = MAX_NURSERY.max((self.root_work * CAP_PER_ROOT_WORD).min(census.old_bytes / 2));
        // Marking should start on time, and with a short pause.
        cap.min(self.full_threshold.saturating_sub(census.old_bytes).max(self.cap_while_marking()))
    }

    /// Keeps collection a bounded share of the run: the more was scanned, the more may be allocated.
    pub(crate) fn note_young(&mut self, work: Work, survival: Survival) {
        self.survival.allocated += survival.allocated;
        self.survival.kept += survival.kept;
        self.root_work = work.roots;
        self.nursery = (work.total * NURSERY_PER_WORD).max(self.nursery / 8 * 7);
    }

    /// Sets the size that calls for the next full collection. Stranded bytes take their share of the room to grow.
    pub(crate) fn note_full(&mut self, census: Census, findings: Findings) {
        let Findings { work, bytes_before, promoted, stranded } = findings;
        let live = census.old_bytes.saturating_sub(promoted);
        self.is_steady = work <= MAX_STEADY_WORK && live <= bytes_before / 3 * 2 && stranded < MIN_OLD_GROWTH;
        self.is_fragmented = stranded > live.max(MIN_OLD_GROWTH);
        let mut growth = live.saturating_sub(stranded).max(live / MIN_GROWTH_DIVISOR).max(MIN_OLD_GROWTH);
        if self.is_fragmented {
            growth /= 2;
        }
        if census.cell_bytes + growth > MAX_MARKED_AT_ONCE {
            // Marking has to start early enough to end within the limit.
            growth = growth.min((census.limit.saturating_sub(census.old_bytes) / 2).max(census.limit / 8));
        }
        self.full_threshold = (census.old_bytes + growth).min(census.limit);
        self.scatter_threshold = census.block_bytes + census.block_bytes.max(MIN_OLD_GROWTH);
        self.weigh_young_collections(live, bytes_before.saturating_sub(live));
    }

    /// A queue or a cache of a steady size keeps each cell for a while, and then drops it. Young collections would trace
    /// all of those in vain. Without them, a cycle allocates what the last one `freed`, and so needs no more memory.
    fn weigh_young_collections(&mut self, live: usize, freed: usize) {
        let Survival { allocated, kept } = std::mem::take(&mut self.survival);
        self.full_only = match self.full_only {
            // A heap that has been emptied says little of what comes next.
            _ if !self.is_steady || live < freed / 4 => 0,
            0 if allocated >= MIN_OLD_GROWTH && kept >= allocated / 8 * 7 => CYCLES_WITHOUT_YOUNG,
            cycles => cycles.saturating_sub(1),
        };
        if self.full_only > 0 {
            self.nursery = freed;
        }
    }

    /// Sets the budget for the next collection, given what was `allocated` before this one.
    pub(crate) fn plan(&mut self, census: Census, allocated: usize) {
        self.allocated = self.allocated.saturating_add(allocated);
        self.collections += 1;
        self.must_be_full = false;
        self.is_scattered = census.block_bytes > self.scatter_threshold.max(4 * census.cell_bytes);
        // Near the limit the nursery shrinks, but not so far that the program does nothing but collect.
        let room = census.limit.saturating_sub(census.old_bytes).max(census.limit / 16);
        let cap = self.nursery_cap(census).min(self.allocated / ALLOCATED_PER_NURSERY);
        self.nursery = self.nursery.min(cap).max(MIN_NURSERY).min(room);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIVE: usize = 40 << 20;

    /// The collections of a heap in which `LIVE` bytes stay alive, and young collections keep this many eighths.
    fn collections(eighths: usize) -> Vec<Collection> {
        let mut policy = Policy::new(usize::MAX / 2);
        let census = |bytes| Census {
            old_bytes: bytes,
            cell_bytes: bytes,
            block_bytes: bytes,
            limit: usize::MAX / 2,
            is_marking: false,
        };
        let mut old = LIVE;
        policy.plan(census(old), 100 * LIVE);
        let mut next = || {
            let (allocated, collection) = (policy.nursery, policy.next_collection(census(old), false));
            if collection == Collection::Young {
                let kept = allocated / 8 * eighths;
                policy.note_young(Work { roots: 0, total: kept / 8 }, Survival { allocated, kept });
                old += kept;
            } else {
                let findings = Findings { work: LIVE / 8, bytes_before: old + allocated, promoted: 0, stranded: 0 };
                policy.note_full(census(LIVE), findings);
                old = LIVE;
            }
            policy.plan(census(old), allocated);
            collection
        };
        (0..60).map(|_| next()).collect()
    }

    #[test]
    fn young_collections_that_free_nothing_are_left_out_and_tried_again() {
        let longest_full_run = |all: &[Collection]| all.split(|&it| it == Collection::Young).map(<[_]>::len).max();
        assert_eq!(longest_full_run(&collections(8)), Some(1 + CYCLES_WITHOUT_YOUNG as usize));
        assert_eq!(longest_full_run(&collections(4)), Some(1));
    }
}
