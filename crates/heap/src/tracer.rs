//! What a client reports pointers to: it marks cells, and puts weak references aside until marking is over.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::incremental::Marking;
use crate::marks::MarkTable;
use crate::region::{REGION_MASK, Region, block_of};
use crate::{Gc, Header, Trace};

/// How many items of a list are traced between two looks at the flag that stops marking.
const LIST_PIECE: usize = 1 << 16;

/// Marking gives up when it sees this raised.
pub(crate) type Stop = Option<Arc<AtomicBool>>;

/// What a tracer is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    Young,
    /// A young collection that also keeps incremental marking informed.
    YoungWhileMarking,
    /// A step of incremental marking.
    Step,
    Full,
}

/// Answers which cells a collection has reached.
#[derive(Clone, Copy)]
pub struct Survivors {
    base: usize,
    marks: MarkTable,
    is_full: bool,
}

impl Survivors {
    /// Whether old cells may have died too. Otherwise a weak table need only look at its entries for young cells.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    #[inline(always)]
    fn is_pointer(&self, word: u64) -> bool {
        word as usize & !REGION_MASK == self.base
    }

    #[inline]
    pub fn contains<T>(&self, cell: Gc<T>) -> bool {
        self.contains_word(cell.address() as u64)
    }

    /// Whether the cell named by [`Gc::id`] survives. Zero, which names none, does.
    #[inline]
    pub fn contains_id(&self, id: u32) -> bool {
        id == 0 || self.contains_word(self.base as u64 | u64::from(id))
    }

    /// False only if `word` is the address of a cell that was not reached.
    #[inline(always)]
    pub fn contains_word(&self, word: u64) -> bool {
        // SAFETY: the word points into the region.
        !self.is_pointer(word) || unsafe { self.marks.contains(word as usize) }
    }
}

/// Receives the pointers that the roots and cells hold.
pub struct Tracer {
    pass: Pass,
    pub(crate) survivors: Survivors,
    /// The table in which a marked cell needs no more attention. While marking is under way, a young collection asks
    /// which cells are reached, since all of those are old.
    pub(crate) marks: MarkTable,
    /// Empty unless incremental marking is under way.
    pub(crate) marking: Marking,
    /// The cell being traced, or `None` for the roots.
    pub(crate) current: Option<Gc<Header>>,
    /// Cells that are marked but not yet traced.
    pub(crate) pending: Vec<Gc<Header>>,
    pub(crate) weak_slots: Vec<*mut usize>,
    pub(crate) cells_to_sweep: Vec<Gc<Header>>,
    /// Keys that were unmarked when seen, with their values.
    pub(crate) ephemerons: Vec<(u64, u64)>,
    /// Whether a store was unmarked when its owner was traced.
    pub(crate) found_new_store: bool,
    /// Roughly how many words were scanned.
    pub(crate) work: usize,
    stop: Stop,
    pub(crate) has_given_up: bool,
    /// Another thread is marking too.
    pub(crate) is_shared: bool,
}

impl Tracer {
    pub(crate) fn new(region: &Region, pass: Pass, stop: Stop) -> Self {
        let is_full = matches!(pass, Pass::Step | Pass::Full);
        let surviving = if is_full { region.reached } else { region.old };
        let survivors = Survivors { base: region.base(), marks: surviving, is_full };
        Self::with_tables(pass, survivors, if pass == Pass::Young { region.old } else { region.reached }, stop)
    }

    /// One for the same collection, with nothing to do yet.
    pub(crate) fn twin(&self) -> Self {
        Self::with_tables(self.pass, self.survivors, self.marks, self.stop.clone())
    }

    fn with_tables(pass: Pass, survivors: Survivors, marks: MarkTable, stop: Stop) -> Self {
        Self {
            pass,
            survivors,
            marks,
            marking: Marking::default(),
            current: None,
            pending: Vec::new(),
            weak_slots: Vec::new(),
            cells_to_sweep: Vec::new(),
            ephemerons: Vec::new(),
            found_new_store: false,
            work: 0,
            stop,
            has_given_up: false,
            is_shared: false,
        }
    }

    #[inline(always)]
    pub fn mark<T>(&mut self, cell: Gc<T>) {
        self.mark_word(cell.address() as u64);
    }

    /// Marks the cell named by [`Gc::id`]. Zero names none.
    #[inline(always)]
    pub fn mark_id(&mut self, id: u32) {
        if id != 0 {
            self.mark_cell(self.survivors.base | id as usize);
        }
    }

    /// Marks a word that is either a cell's address or no address in this heap at all, such as a boxed value.
    #[inline(always)]
    pub fn mark_word(&mut self, word: u64) {
        if self.survivors.is_pointer(word) {
            self.mark_cell(word as usize);
        }
    }

    #[inline(always)]
    fn mark_cell(&mut self, cell: usize) {
        // SAFETY: the callers pass the address of a cell of this heap.
        unsafe {
            if !self.marks.mark(cell, self.is_shared) {
                return;
            }
            if self.pass == Pass::YoungWhileMarking {
                self.promote_or_shade(Gc::from_address(cell));
            } else {
                self.pending.push(Gc::from_address(cell));
            }
        }
    }

    /// Takes a cell that was not reached before. A young one is traced now, and an old one by a later step.
    #[inline(never)]
    fn promote_or_shade(&mut self, cell: Gc<Header>) {
        // SAFETY: the cell is in the region.
        if unsafe { self.survivors.marks.mark(cell.address(), self.is_shared) } {
            self.pending.push(cell);
        } else {
            self.marking.gray.push(cell);
        }
    }

    /// Has incremental marking trace the current cell again at its end, as it does the roots.
    #[inline]
    fn note_weak_holder(&mut self) {
        if matches!(self.pass, Pass::YoungWhileMarking | Pass::Step)
            && let Some(cell) = self.current
            && self.marking.weak_holders.last() != Some(&cell)
        {
            self.marking.weak_holders.push(cell);
        }
    }

    /// Has the word at `slot` zeroed if `target`, which it holds, dies.
    #[inline]
    pub(crate) fn note_weak_slot(&mut self, slot: *mut usize, target: Gc<Header>) {
        self.note_weak_holder();
        if !self.survivors.contains(target) {
            self.weak_slots.push(slot);
        }
    }

    #[inline(always)]
    fn cell_around(&self, address: usize) -> Option<usize> {
        // SAFETY: the address is in the region.
        self.survivors.is_pointer(address as u64).then(|| unsafe { block_of(address) }.cell_around(address))
    }

    /// Marks the store that holds the byte at `pointer`, unless that is outside the heap. The caller traces its contents.
    #[inline(always)]
    pub fn mark_store<T>(&mut self, pointer: *const T) {
        if let Some(cell) = self.cell_around(pointer as usize) {
            // SAFETY: the cell is in the region.
            if unsafe { self.marks.mark(cell, self.is_shared) } {
                self.found_new_store = true;
                // SAFETY: as above. Only while marking is under way is this another table.
                unsafe { self.survivors.marks.mark(cell, self.is_shared) };
            }
        }
    }

    /// Marks the word `value` if and when the cell at `key` is marked.
    #[inline]
    pub fn mark_ephemeron(&mut self, key: u64, value: u64) {
        self.work += 2;
        self.note_weak_holder();
        if self.is_marked(key) {
            self.mark_word(value);
        } else if !self.is_marked(value) {
            self.ephemerons.push((key, value));
        }
    }

    /// Has [`Client::sweep_cell`] called on `cell`, which is being traced, once marking is over.
    #[inline]
    pub fn sweep_later<T>(&mut self, cell: Gc<T>) {
        self.note_weak_holder();
        self.cells_to_sweep.push(cell.erase());
    }

    /// Whether `word` is not a pointer, or points at a cell that is marked so far.
    #[inline(always)]
    pub fn is_marked(&self, word: u64) -> bool {
        self.survivors.contains_word(word)
    }

    /// Whether this collection may free old cells. Otherwise a cache may hold its entries strongly, and a table may skip
    /// those that it has reported before, if it has stayed in the same cell.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.survivors.is_full()
    }

    /// Reports a scan of `words` words. The more a collection scans, the longer the next one is put off.
    #[inline(always)]
    pub fn count_work(&mut self, words: usize) {
        self.work += words;
    }

    /// Traces a list that a script can make very long.
    #[inline]
    pub fn trace_list(&mut self, items: &[impl Trace]) {
        self.work += items.len();
        if items.len() > LIST_PIECE {
            return self.trace_long_list(items);
        }
        items.iter().for_each(|item| item.trace(self));
    }

    #[inline(never)]
    fn trace_long_list(&mut self, items: &[impl Trace]) {
        for piece in items.chunks(LIST_PIECE) {
            piece.iter().for_each(|item| item.trace(self));
            if self.gives_up() {
                return;
            }
        }
    }

    /// Whether the collection is being abandoned, so that the rest of a long table need not be traced.
    #[inline(always)]
    pub fn gives_up(&mut self) -> bool {
        if self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            self.has_given_up = true;
        }
        self.has_given_up
    }
}
