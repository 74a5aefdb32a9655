//! The loops that trace the cells which a [`Tracer`] has marked, and settle its weak references.

use rustc_hash::FxHashMap;

use crate::space::POISON;
use crate::{Client, Gc, Header, Tracer};

/// How many cells are fetched into the cache ahead of the one being traced.
const PREFETCH_DISTANCE: usize = 16;
/// Most cells end in the cache line of this byte or in that of their first.
const USUAL_LAST_WORD: usize = 56;
/// The cost of visiting a cell, in scanned words.
const CELL_WORK: usize = 8;
/// Less work than this is over before a second thread could be of much help.
const SOLO_WORK: usize = 300_000;

impl Tracer {
    #[inline(always)]
    fn visit(&mut self, client: &impl Client, cell: Gc<Header>) {
        self.begin_visit(cell);
        client.trace_cell(cell, self);
    }

    #[inline(always)]
    fn begin_visit(&mut self, cell: Gc<Header>) {
        // SAFETY: a header is one aligned word.
        assert!(unsafe { cell.as_ptr().cast::<u64>().read() } != POISON, "reached a freed cell, {cell:?}");
        cell.make_old();
        self.work += CELL_WORK;
        self.current = Some(cell);
    }

    /// Puts back the cell whose tracing may have been cut short. The result is whether marking went on undisturbed.
    fn end_visits(&mut self) -> bool {
        let latest = self.current.take();
        if self.has_given_up {
            self.pending.extend(latest);
        }
        !self.has_given_up
    }

    /// Traces `cells`, whether they are marked or not, and tells whether it came to their end.
    pub(crate) fn visit_all(&mut self, client: &impl Client, cells: &[Gc<Header>]) -> bool {
        for (index, &cell) in cells.iter().enumerate() {
            if self.gives_up() {
                break;
            }
            if let Some(&later) = cells.get(index + PREFETCH_DISTANCE) {
                prefetch(later.address());
            }
            self.visit(client, cell);
        }
        self.end_visits()
    }

    /// Traces pending cells until it has scanned about `work` more words, and tells whether none is left.
    pub(crate) fn drain<C: Client>(&mut self, client: &C, work: usize) -> bool {
        let is_done = self.drain_alone(client, work.min(SOLO_WORK));
        if is_done || self.has_given_up || work <= SOLO_WORK {
            return is_done;
        }
        self.drain_with_helper(client, work - SOLO_WORK)
    }

    /// As [`Tracer::drain`], with no other thread.
    #[inline(never)]
    pub(crate) fn drain_alone<C: Client>(&mut self, client: &C, work: usize) -> bool {
        self.drain_with::<C>(work, |cell, tracer| client.trace_cell(cell, tracer))
    }

    /// Each cell waits in a short queue while its memory is fetched.
    #[inline(always)]
    pub(crate) fn drain_with<C: Client>(&mut self, work: usize, mut trace: impl FnMut(Gc<Header>, &mut Self)) -> bool {
        let most_work = self.work.saturating_add(work);
        let mut queue = [None; PREFETCH_DISTANCE];
        let (mut oldest, mut length) = (0, 0);
        while self.work < most_work && !self.gives_up() {
            while length < PREFETCH_DISTANCE
                && let Some(cell) = self.pending.pop()
            {
                prefetch(cell.address());
                prefetch(cell.address() + USUAL_LAST_WORD);
                queue[(oldest + length) % PREFETCH_DISTANCE] = Some(cell);
                length += 1;
            }
            let Some(cell) = queue[oldest % PREFETCH_DISTANCE].take() else { break };
            (oldest, length) = (oldest + 1, length - 1);
            if let Some(later) = queue[(oldest + PREFETCH_DISTANCE / 2) % PREFETCH_DISTANCE] {
                C::prefetch_stores(later);
            }
            self.begin_visit(cell);
            trace(cell, self);
        }
        self.pending.extend(queue.into_iter().flatten());
        self.end_visits() && self.pending.is_empty()
    }

    /// Marks what the ephemerons keep alive, in time linear in their number however they are chained. Tells
    /// whether it came to the end.
    pub(crate) fn resolve_ephemerons(&mut self, client: &impl Client) -> bool {
        const END: usize = usize::MAX;
        // For each unmarked key, the head of a list of values that is linked through `values`.
        let mut waiting = FxHashMap::<u64, usize>::default();
        let mut values: Vec<(u64, usize)> = Vec::new();
        while !self.gives_up() {
            while let Some((key, value)) = self.ephemerons.pop().filter(|_| !self.gives_up()) {
                if self.is_marked(key) {
                    self.mark_word(value);
                } else {
                    let next = waiting.insert(key, values.len()).unwrap_or(END);
                    values.push((value, next));
                }
            }
            let Some(cell) = self.pending.pop() else { break };
            self.visit(client, cell);
            let mut link = waiting.remove(&(cell.address() as u64)).unwrap_or(END);
            while let Some(&(value, next)) = values.get(link) {
                self.mark_word(value);
                link = next;
            }
        }
        self.end_visits()
    }

    pub(crate) fn forget_weak_references(&mut self) {
        self.weak_slots.clear();
        self.cells_to_sweep.clear();
        self.ephemerons.clear();
    }

    pub(crate) fn clear_weak_slots(&mut self) {
        for slot in self.weak_slots.drain(..) {
            // SAFETY: the slot is a `Weak` in a live cell or root, and no client code has run since it was traced.
            unsafe {
                if !self.survivors.contains_word(*slot as u64) {
                    *slot = 0;
                }
            }
        }
    }
}

/// Starts to bring the bytes at an address into the cache. Any address will do.
#[inline(always)]
pub fn prefetch(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect on the program, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address as *const i8);
    }
}
