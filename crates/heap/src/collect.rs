//! One collection, from the roots to the sweep.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use minijs_os::{saved_registers, stack_pointer, thread_stack};

use crate::space::{ClearedMarks, Space};
use crate::{Gc, Header, Heap, SizeClass, Survivors, Tracer};

/// What the collector must be told about the cells and roots. No method may allocate.
pub trait Client {
    fn trace_roots(&self, tracer: &mut Tracer);

    /// Reports the pointers in one cell. For a store, it does nothing.
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer);

    /// Whether cells of a kind are stores: arrays of words that their owner traces, under the owner's barrier. A store
    /// that a stack points into has its words scanned conservatively, since it may have lost its owner.
    fn is_store(&self, kind: u8) -> bool;

    /// The addresses of a second stack, to scan conservatively like the native one.
    fn extra_stack(&self) -> Range<usize>;

    /// Drops the dead entries of a cell that called [`Tracer::sweep_later`]. Dead cells can still be read.
    fn sweep_cell(&self, cell: Gc<Header>, survivors: &Survivors);

    /// Drops the dead entries of the weak tables that are not in cells. Dead cells can still be read.
    fn sweep_roots(&self, survivors: &Survivors);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Frees only cells that were allocated since the last collection.
    Young,
    Full,
}

/// What a collection did.
#[derive(Clone, Copy, Debug)]
pub struct CollectionEvent {
    pub collection: Collection,
    pub bytes_before: usize,
    pub bytes_after: usize,
    /// How much may be allocated before the next one.
    pub nursery_bytes: usize,
    pub pause: Duration,
}

impl fmt::Display for CollectionEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.collection == Collection::Full { "full" } else { "young" };
        let [before, after, nursery] =
            [self.bytes_before, self.bytes_after, self.nursery_bytes].map(|bytes| bytes as f64 / f64::from(1 << 20));
        let pause = self.pause.as_secs_f64() * 1e3;
        write!(formatter, "{name} collection: {before:.1} MB -> {after:.1} MB, nursery {nursery:.1} MB, {pause:.3} ms")
    }
}

impl Heap {
    /// Whether the caller is on the stack that a collection scans, and not on one that the host has switched to.
    pub fn can_collect(&self) -> bool {
        self.stack_top.get().is_some() || thread_stack().contains(&stack_pointer())
    }

    /// Collects garbage, given that it [can](Self::can_collect). After a full collection the client checks
    /// [`is_over_limit`](Self::is_over_limit).
    ///
    /// If `stop` is raised before marking is over, nothing is freed and the result is `None`. The next collection is
    /// then a full one and does not stop, or else frequent stops could keep every collection from ending.
    #[inline(never)]
    pub fn collect(
        &self,
        collection: Collection,
        client: &impl Client,
        stop: Option<Arc<AtomicBool>>,
    ) -> Option<CollectionEvent> {
        assert!(self.can_collect(), "the end of this stack is unknown");
        // Whatever a caller holds is now in `registers` or on the stack above this point.
        let registers = saved_registers();
        let top = self.stack_top.get().unwrap_or_else(|| thread_stack().end);
        let registers = registers.as_ptr_range();
        let stacks = [registers.start as usize..registers.end as usize, stack_pointer()..top, client.extra_stack()];
        if self.policy.borrow().is_in_arrears {
            return self.collect_from(Collection::Full, &stacks, client, None);
        }
        self.collect_from(collection, &stacks, client, stop)
    }

    #[inline(never)]
    fn collect_from(
        &self,
        collection: Collection,
        stacks: &[Range<usize>],
        client: &impl Client,
        stop: Option<Arc<AtomicBool>>,
    ) -> Option<CollectionEvent> {
        let (started, bytes_before) = (Instant::now(), self.used_bytes());
        let options = self.options.get();
        let mut tracer = Tracer::new(self.base(), collection, stop);
        let cleared = self.start_marking(&mut tracer, stacks, client);
        self.roots.trace(&mut tracer);
        client.trace_roots(&mut tracer);
        tracer.drain(client);
        tracer.resolve_ephemerons(client);
        if tracer.gives_up() {
            // A young collection has marked only cells that count as allocated anyway, so its marks can stay.
            if let Some(cleared) = cleared {
                self.space.borrow_mut().restore_marks(cleared);
            }
            self.policy.borrow_mut().is_in_arrears = true;
            return None;
        }
        tracer.clear_weak_slots();
        if options.verify && collection == Collection::Young {
            self.verify_barriers(client);
        }

        let survivors = tracer.survivors;
        tracer.cells_to_sweep.iter().for_each(|&cell| client.sweep_cell(cell, &survivors));
        client.sweep_roots(&survivors);
        self.run_destructors(&survivors);
        self.space.borrow_mut().sweep(collection, options.verify || options.stress_interval.is_some());

        let nursery_bytes = self.plan_next(collection, tracer.work);
        let bytes_after = self.old_bytes();
        Some(CollectionEvent { collection, bytes_before, bytes_after, nursery_bytes, pause: started.elapsed() })
    }

    /// Ends the free runs, and marks what the stacks and the remembered set lead to.
    fn start_marking(
        &self,
        tracer: &mut Tracer,
        stacks: &[Range<usize>],
        client: &impl Client,
    ) -> Option<ClearedMarks> {
        let mut space = self.space.borrow_mut();
        for (index, cursor) in self.cursors.iter().enumerate() {
            space.end_run(SizeClass(index as u8), cursor.next.replace(0));
            cursor.limit.set(0);
        }
        // The old marks tell cells from free memory, so the stacks are read before a full collection clears them.
        let cells = find_conservative_roots(&space, tracer, stacks, client);
        tracer.pending = space.region.remembered().take();
        let cleared = tracer.is_full().then(|| {
            tracer.pending.clear();
            space.clear_marks()
        });
        tracer.trace_list(&cells);
        cleared
    }

    /// Traces every marked cell again. Anything unmarked that turns up was stored without a barrier.
    fn verify_barriers(&self, client: &impl Client) {
        let space = self.space.borrow();
        let mut tracer = Tracer::new(space.region.base(), Collection::Young, None);
        for address in space.marked_cells() {
            // SAFETY: marked cells are live.
            let cell = unsafe { Gc::<Header>::from_address(address) };
            client.trace_cell(cell, &mut tracer);
            if let Some(target) = tracer.pending.first() {
                panic!("missed barrier: {cell:?} of kind {} points at {target:?} of kind {}", cell.kind, target.kind);
            }
            assert!(tracer.weak_slots.is_empty(), "missed barrier: a weak slot in {cell:?} of kind {}", cell.kind);
            assert!(!tracer.found_new_store, "missed barrier: a store of {cell:?} of kind {}", cell.kind);
        }
    }

    /// Sets the budgets, gives back the memory that they will not need, and returns the nursery's size.
    fn plan_next(&self, collection: Collection, work: usize) -> usize {
        self.ledger.allocated.set(0);
        self.refills.set(0);
        self.old_external.set(self.ledger.external.get());
        let mut policy = self.policy.borrow_mut();
        policy.adapt(collection, work, self.old_bytes(), self.limit());
        policy.nursery = policy.nursery.min(self.region_budget() / 8);
        if collection == Collection::Full {
            let growth = policy.full_threshold.saturating_sub(self.old_bytes());
            self.space.borrow().release_memory(policy.nursery + growth);
        }
        policy.nursery
    }
}

/// The cells that words in `stacks` point into.
fn find_conservative_roots(
    space: &Space,
    tracer: &mut Tracer,
    stacks: &[Range<usize>],
    client: &impl Client,
) -> Vec<Gc<Header>> {
    let mut cells = Vec::new();
    let mut ranges = stacks.to_vec();
    let mut stores = FxHashSet::default();
    while let Some(range) = ranges.pop() {
        tracer.count_work(range.len() / 8);
        for place in (range.start.next_multiple_of(8)..range.end & !7).step_by(8).take_while(|_| !tracer.gives_up()) {
            // SAFETY: the range is a cell or the used part of a stack, and so is mapped. The read is volatile because
            // the word may never have been written.
            let word = unsafe { (place as *const usize).read_volatile() };
            // A loop over a store may hold only the address of its end.
            for (address, stores_only) in [(word, false), (word.wrapping_sub(1), true)] {
                let Some(extent) = space.find_cell(address) else { continue };
                // SAFETY: `find_cell` finds only initialized cells.
                let cell = unsafe { Gc::<Header>::from_address(extent.start) };
                if client.is_store(cell.kind) {
                    if stores.insert(cell) {
                        cells.push(cell);
                        ranges.push(extent);
                    }
                } else if !stores_only {
                    cells.push(cell);
                }
            }
        }
    }
    cells
}
