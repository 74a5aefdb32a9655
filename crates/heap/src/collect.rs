//! One collection, from the roots to the sweep.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use minijs_os::{saved_registers, stack_pointer, thread_stack};
use rustc_hash::FxHashMap;

use crate::incremental::Marking;
use crate::policy::{Findings, Policy, Survival, Work};
use crate::region::block_of;
use crate::space::Space;
use crate::tracer::{Pass, Stop};
use crate::trim::SHORT_PAUSE_BUDGET;
use crate::{Gc, Header, Heap, SizeClass, Survivors, Tracer};

/// What the collector must be told about the cells and roots. No method may allocate.
pub trait Client {
    fn trace_roots(&self, tracer: &mut Tracer);

    /// Reports the pointers in one cell. For a store, it does nothing.
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer);

    /// Starts to [fetch](crate::prefetch) the stores of a cell that is soon to be traced.
    fn prefetch_stores(_cell: Gc<Header>) {}

    /// Does what [`Client::trace_cell`] would if the cell is *plain*, and tells whether it is. That means that it holds nothing
    /// weakly, and that tracing it writes nothing and reads nothing that tracing another cell writes: a second thread does this.
    fn trace_plain_cell(_cell: Gc<Header>, _tracer: &mut Tracer) -> bool {
        false
    }

    /// Whether cells of a kind are stores: arrays of words that their owner traces, under the owner's barrier. A store
    /// that a stack points into has its words scanned conservatively, since it may have lost its owner.
    fn is_store(&self, kind: u8) -> bool;

    /// Whether cells of a kind may have a store within them, which is scanned in the same way.
    fn may_contain_store(&self, _kind: u8) -> bool {
        false
    }

    /// Whether such a cell has not outgrown that store. Only then does the address of its end keep it alive, since that is
    /// also the address of the next cell.
    fn uses_inner_store(&self, _cell: Gc<Header>) -> bool {
        false
    }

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
    /// A young collection and then a step of marking, which begins if it is not under way. The last step frees the old
    /// cells that were dead when it began, and some that have died since.
    Incremental,
    /// Frees all dead cells in one pause.
    Full,
}

/// What a collection did.
#[derive(Clone, Copy, Debug)]
pub struct CollectionEvent {
    pub collection: Collection,
    /// Whether it swept the old generation, as a full collection and the last step of marking do.
    pub freed_old_cells: bool,
    pub bytes_before: usize,
    pub bytes_after: usize,
    /// How much may be allocated before the next one.
    pub nursery_bytes: usize,
    pub pause: Duration,
}

impl fmt::Display for CollectionEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.collection {
            Collection::Young => "young collection",
            Collection::Incremental if self.freed_old_cells => "last marking step",
            Collection::Incremental => "marking step",
            Collection::Full => "full collection",
        };
        let [before, after, nursery] =
            [self.bytes_before, self.bytes_after, self.nursery_bytes].map(|bytes| bytes as f64 / f64::from(1 << 20));
        let pause = self.pause.as_secs_f64() * 1e3;
        write!(formatter, "{name}: {before:.1} MB -> {after:.1} MB, nursery {nursery:.1} MB, {pause:.3} ms")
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
    /// then a full one and does not stop, or else frequent stops could keep every collection from ending. A step
    /// of marking just ends early.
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
        if self.policy.borrow().must_be_full {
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
        stop: Stop,
    ) -> Option<CollectionEvent> {
        let started = Instant::now();
        let bytes_before = self.used_bytes();
        let allocated = self.ledger.allocated.get();
        let is_first_step = collection == Collection::Incremental && !self.is_marking();
        if is_first_step {
            self.marking.replace(Some(Marking { bytes_at_start: self.old_bytes(), ..Marking::default() }));
        } else if collection == Collection::Full && self.is_marking() {
            self.abandon_marking();
        }
        let pass = match collection {
            Collection::Full => Pass::Full,
            _ if self.is_marking() => Pass::YoungWhileMarking,
            _ => Pass::Young,
        };
        if !self.mark_and_sweep(pass, stacks, client, stop.clone()) {
            // A young collection has made old only cells that count as allocated anyway, so those marks can stay.
            if pass != Pass::Young {
                self.abandon_marking();
            }
            self.policy.borrow_mut().must_be_full = true;
            return None;
        }
        let mut freed_old_cells = collection == Collection::Full;
        if collection == Collection::Incremental {
            // The young collection before the first step has queued all that the roots point at.
            let work = self.policy.borrow().step_work(if is_first_step { 0 } else { allocated });
            freed_old_cells = self.step_and_sweep(client, work, stop);
        }
        let nursery_bytes = self.plan_next(collection);
        let bytes_after = self.old_bytes();
        let pause = started.elapsed();
        Some(CollectionEvent { collection, freed_old_cells, bytes_before, bytes_after, nursery_bytes, pause })
    }

    pub(crate) fn tracer(&self, pass: Pass, stop: Stop) -> Tracer {
        Tracer::new(&self.space.borrow().region, pass, stop)
    }

    pub(crate) fn trace_roots(&self, tracer: &mut Tracer, client: &impl Client) {
        self.roots.trace(tracer);
        client.trace_roots(tracer);
    }

    /// A whole young or full collection. Tells whether it came to its end.
    fn mark_and_sweep(&self, pass: Pass, stacks: &[Range<usize>], client: &impl Client, stop: Stop) -> bool {
        let mut tracer = self.tracer(pass, stop);
        tracer.marking = self.marking.take().unwrap_or_default();
        let remembered = self.start_marking(&mut tracer, stacks, client);
        self.trace_roots(&mut tracer, client);
        if pass != Pass::Full {
            tracer.visit_all(client, &remembered);
        }
        let root_work = tracer.work;
        if !(tracer.drain(client, usize::MAX) && tracer.resolve_ephemerons(client)) {
            return false;
        }
        tracer.clear_weak_slots();
        if self.options.get().verify && pass != Pass::Full {
            self.verify_old_cells(client);
        }
        if pass == Pass::Full {
            self.sweep_all(&tracer, client, self.used_bytes(), 0);
        } else {
            let (allocated, old_bytes) = (self.ledger.allocated.get(), self.old_bytes());
            self.sweep(&tracer, client);
            let survival = Survival { allocated, kept: self.old_bytes().saturating_sub(old_bytes) };
            self.policy.borrow_mut().note_young(Work { roots: root_work, total: tracer.work }, survival);
        }
        if pass == Pass::YoungWhileMarking {
            self.marking.replace(Some(tracer.marking));
        }
        true
    }

    /// Ends the free runs, marks what the stacks point into, and takes the remembered set.
    fn start_marking(&self, tracer: &mut Tracer, stacks: &[Range<usize>], client: &impl Client) -> Vec<Gc<Header>> {
        let mut space = self.space.borrow_mut();
        for (index, cursor) in self.cursors.iter().enumerate() {
            space.end_run(SizeClass(index as u8), cursor.next.replace(0));
            cursor.limit.set(0);
        }
        let cells = find_conservative_roots(&space, tracer, stacks, client);
        tracer.trace_list(&cells);
        space.region.remembered().take()
    }

    /// A step of marking, right after a young collection. Tells whether it was the last.
    fn step_and_sweep(&self, client: &impl Client, mut work: usize, stop: Stop) -> bool {
        let options = self.options.get();
        if options.stress_interval.is_some() {
            work = Policy::stressed_step_work(self.space.borrow().old_bytes);
        }
        if options.verify {
            self.verify_traced_cells(client);
        }
        let Some(mut tracer) = self.step(client, work, stop) else { return false };
        tracer.clear_weak_slots();
        if options.verify {
            self.verify_reached_cells(client);
        }
        let promoted = self.old_bytes().saturating_sub(tracer.marking.bytes_at_start);
        self.sweep_all(&tracer, client, self.old_bytes(), promoted);
        true
    }

    /// Ends a full collection, during which `promoted` bytes became old.
    fn sweep_all(&self, tracer: &Tracer, client: &impl Client, bytes_before: usize, promoted: usize) {
        let stranded = self.space.borrow().stranded_bytes();
        self.sweep(tracer, client);
        let work = tracer.marking.work + tracer.work;
        self.policy.borrow_mut().note_full(self.census(), Findings { work, bytes_before, promoted, stranded });
    }

    /// Frees what `tracer` has not marked.
    fn sweep(&self, tracer: &Tracer, client: &impl Client) {
        let options = self.options.get();
        let survivors = tracer.survivors;
        tracer.cells_to_sweep.iter().for_each(|&cell| client.sweep_cell(cell, &survivors));
        client.sweep_roots(&survivors);
        self.run_destructors(&survivors);
        let mut space = self.space.borrow_mut();
        // The client's sweeping may have run barriers.
        space.region.remembered().borrow_mut().retain(|&cell| survivors.contains(cell));
        space.sweep(survivors.is_full(), options.verify || options.stress_interval.is_some());
        self.old_external.set(self.ledger.external.get());
    }

    /// Sets the budgets, gives back the memory that they will not need, and returns the nursery's size.
    fn plan_next(&self, collection: Collection) -> usize {
        self.refills.set(0);
        let mut policy = self.policy.borrow_mut();
        policy.plan(self.census(), self.ledger.allocated.take());
        policy.nursery = policy.nursery.min(self.space.borrow().region.reserve_size() / 8 * 3);
        let keep = policy.spare_bytes(self.old_bytes());
        let budget = if collection == Collection::Full { usize::MAX } else { SHORT_PAUSE_BUDGET };
        self.space.borrow_mut().trim(keep, budget);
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
    let mut stores = FxHashMap::default();
    for stack in stacks {
        for_each_word(stack, tracer, |word, _| {
            // A loop over a store may hold only the address of its end.
            for (address, stores_only) in [(word, false), (word.wrapping_sub(1), true)] {
                let Some((cell, extent)) = cell_around(space, address) else { continue };
                let is_inner_store = address != cell.address()
                    && client.may_contain_store(cell.kind)
                    && (!stores_only || client.uses_inner_store(cell));
                if client.is_store(cell.kind) || is_inner_store {
                    stores.insert(cell, extent);
                } else if !stores_only {
                    cells.push(cell);
                }
            }
        });
    }
    // A store may have lost its owner. Most of what a long one holds is marked already, and is not worth finding.
    let (marks, old) = (tracer.marks, space.region.old);
    for (store, extent) in stores {
        cells.push(store);
        for_each_word(&extent, tracer, |word, tracer| {
            // SAFETY: both tables have a bit for each address in a used block.
            if !space.contains(word) || unsafe { marks.contains(word) } {
                return;
            }
            // A bit stands for a whole granule, so it alone does not say that the cell starts at this very word.
            // SAFETY: as above, and the word lies in the region.
            if unsafe { old.contains(word) && block_of(word).cell_around(word) == word } {
                tracer.mark_word(word as u64);
            } else {
                cells.extend(cell_around(space, word).map(|(cell, _)| cell));
            }
        });
    }
    cells
}

#[inline(always)]
fn cell_around(space: &Space, address: usize) -> Option<(Gc<Header>, Range<usize>)> {
    // SAFETY: `find_cell` finds only initialized cells.
    space.find_cell(address).map(|extent| (unsafe { Gc::from_address(extent.start) }, extent))
}

/// Reads a cell or the used part of a stack, unless the collection is given up.
#[inline(always)]
fn for_each_word(range: &Range<usize>, tracer: &mut Tracer, mut visit: impl FnMut(usize, &mut Tracer)) {
    tracer.count_work(range.len() / 8);
    for place in (range.start.next_multiple_of(8)..range.end & !7).step_by(8) {
        if tracer.gives_up() {
            return;
        }
        // SAFETY: such a range is mapped. The read is volatile because the word may never have been written.
        visit(unsafe { (place as *const usize).read_volatile() }, tracer);
    }
}
