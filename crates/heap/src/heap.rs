//! The heap as its client sees it: allocation, destructors and the limit.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use crate::block::BLOCK_SIZE;
use crate::external::Ledger;
use crate::incremental::Marking;
use crate::policy::{Census, Policy};
use crate::region::Region;
use crate::rooted::RootList;
use crate::size_class::CLASS_COUNT;
use crate::space::Space;
use crate::{Collection, ExternalBytes, Gc, Header, SizeClass, Survivors, allocation_size};

#[derive(Clone, Copy, Debug, Default)]
pub struct HeapOptions {
    /// The most bytes that cells and their external memory may take. Cells are also bounded by the region.
    pub limit: Option<usize>,
    /// Collect after every so many allocations, and poison the freed cells.
    pub stress_interval: Option<usize>,
    /// Poison freed cells, and check in every young collection and step of marking that no barrier was missed.
    pub verify: bool,
}

/// The free run that a size class allocates from.
#[repr(C)]
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) next: Cell<usize>,
    pub(crate) limit: Cell<usize>,
}

pub(crate) const fn cursor_offset(class: SizeClass) -> usize {
    std::mem::offset_of!(Heap, cursors) + class.index() * size_of::<Cursor>()
}

struct Destructor {
    cell: Gc<Header>,
    run: unsafe fn(Gc<Header>),
}

/// The cells that have destructors, the old ones first.
#[derive(Default)]
struct Destructors {
    list: Vec<Destructor>,
    old: usize,
}

/// Ends the process if a panic drops it.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}

/// A garbage-collected heap.
///
/// Allocation never collects. When [`try_allocate`](Self::try_allocate) fails, the client asks
/// [`collection_due`](Self::collection_due), calls [`collect`](Self::collect) if so, and then
/// [`allocate`](Self::allocate).
#[repr(C)]
pub struct Heap {
    pub(crate) cursors: [Cursor; CLASS_COUNT],
    pub(crate) options: Cell<HeapOptions>,
    pub(crate) ledger: Rc<Ledger>,
    pub(crate) roots: Rc<RootList>,
    pub(crate) policy: RefCell<Policy>,
    /// Trips to the slow path since the last collection. Under stress, every allocation makes one.
    pub(crate) refills: Cell<usize>,
    /// The external bytes that were left after the last collection.
    pub(crate) old_external: Cell<usize>,
    pub(crate) stack_top: Cell<Option<usize>>,
    pub(crate) marking: RefCell<Option<Marking>>,
    destructors: RefCell<Destructors>,
    pub(crate) space: RefCell<Space>,
}

impl Heap {
    /// Fails if the system gives no address space.
    pub fn new(options: HeapOptions) -> Option<Self> {
        Some(Self {
            cursors: std::array::from_fn(|_| Cursor::default()),
            options: Cell::new(options),
            ledger: Rc::default(),
            roots: Rc::default(),
            policy: RefCell::new(Policy::new(options.limit.unwrap_or(usize::MAX))),
            refills: Cell::new(0),
            old_external: Cell::new(0),
            stack_top: Cell::new(None),
            marking: RefCell::default(),
            destructors: RefCell::default(),
            space: RefCell::new(Space::new(Region::reserve()?)),
        })
    }

    pub fn options(&self) -> HeapOptions {
        self.options.get()
    }

    /// Changes the options, with full effect from the next collection.
    pub fn set_options(&self, options: HeapOptions) {
        self.options.set(options);
    }

    /// The address that, added to a [`Gc::id`], gives the cell.
    pub fn base(&self) -> usize {
        self.space.borrow().region.base()
    }

    /// The fast path: `size` uninitialized bytes from the current free run, if it has room.
    #[inline(always)]
    pub fn try_allocate(&self, size: usize) -> Option<NonNull<u8>> {
        let class = SizeClass::of(size)?;
        // SAFETY: there is a cursor for every class.
        let cursor = unsafe { self.cursors.get_unchecked(class.index()) };
        let cell = cursor.next.get();
        if cell == cursor.limit.get() {
            return None;
        }
        cursor.next.set(cell + class.size());
        // SAFETY: a run that is not empty lies in the region.
        Some(unsafe { NonNull::new_unchecked(cell as *mut u8) })
    }

    /// Returns `size` uninitialized bytes, which must be made a cell before the next collection.
    ///
    /// It may go past the limit. A request whose size a script controls asks [`has_room_for`](Self::has_room_for) first.
    #[inline]
    pub fn allocate(&self, size: usize) -> NonNull<u8> {
        self.try_allocate(size).unwrap_or_else(|| self.refill(size))
    }

    #[inline(never)]
    fn refill(&self, size: usize) -> NonNull<u8> {
        const EXHAUSTED: &str = "the heap's region is full: its limit was ignored";
        let mut space = self.space.borrow_mut();
        self.refills.set(self.refills.get() + 1);
        let cell = if let Some(class) = SizeClass::of(size) {
            let most = if self.options.get().stress_interval.is_some() { class.size() } else { BLOCK_SIZE };
            let run = space.take_run(class, most).expect(EXHAUSTED);
            self.ledger.count_allocation(run.len());
            self.cursors[class.index()].next.set(run.start + class.size());
            self.cursors[class.index()].limit.set(run.end);
            run.start
        } else {
            self.ledger.count_allocation(allocation_size(size));
            space.take_large(allocation_size(size)).expect(EXHAUSTED)
        };
        NonNull::new(cell as *mut u8).expect("no region starts at zero")
    }

    /// The collection that should run now, if any.
    #[inline]
    pub fn collection_due(&self) -> Option<Collection> {
        let stressed = self.options.get().stress_interval.is_some_and(|interval| self.refills.get() >= interval);
        let policy = self.policy.borrow();
        if !stressed && self.ledger.allocated.get() < policy.nursery {
            return None;
        }
        Some(if self.is_crowded() { Collection::Full } else { policy.next_collection(self.census(), stressed) })
    }

    pub(crate) fn census(&self) -> Census {
        Census {
            old_bytes: self.old_bytes(),
            cell_bytes: self.space.borrow().old_bytes,
            block_bytes: self.space.borrow().used_blocks * BLOCK_SIZE,
            limit: self.limit().min(self.region_budget() + self.old_external.get()),
            is_marking: self.is_marking(),
        }
    }

    pub(crate) fn old_bytes(&self) -> usize {
        self.space.borrow().old_bytes + self.old_external.get()
    }

    /// The size of the cells and their external memory, including garbage that is not collected yet.
    pub fn used_bytes(&self) -> usize {
        self.old_bytes().saturating_add(self.ledger.allocated.get())
    }

    /// The sum of the [`ExternalBytes`] that exist now.
    pub fn external_total(&self) -> usize {
        self.ledger.external.get()
    }

    /// How many collections have run to their end.
    pub fn collections(&self) -> u64 {
        self.policy.borrow().collections
    }

    pub(crate) fn limit(&self) -> usize {
        self.options.get().limit.unwrap_or(usize::MAX)
    }

    /// How much of the region may be used. The rest is for the allocations that are made before the client can stop.
    pub(crate) fn region_budget(&self) -> usize {
        let region = &self.space.borrow().region;
        region.blocks.len() * BLOCK_SIZE - region.reserve_size()
    }

    /// How much may be allocated at once without asking for room: twice the limit, within the region's reserve or annex.
    pub fn overdraft(&self) -> usize {
        let region = &self.space.borrow().region;
        let most = if region.annex_size() > 0 { region.annex_size() } else { region.mapping.size() / 4 };
        self.limit().saturating_mul(2).min(most)
    }

    /// Whether it has started on the reserve of its region.
    pub fn is_crowded(&self) -> bool {
        let space = self.space.borrow();
        space.uses_annex || space.used_blocks * BLOCK_SIZE > self.region_budget()
    }

    /// Whether the heap holds more than it may. Only after a full collection does that mean it is out of memory.
    pub fn is_over_limit(&self) -> bool {
        self.old_bytes() > self.limit() || self.is_crowded()
    }

    /// Whether a cell of `size` bytes fits in the limit and the region. If not, it still may after a full collection.
    pub fn has_room_for(&self, size: usize) -> bool {
        let space = self.space.borrow();
        self.has_room_for_external(size)
            && size <= space.longest_free_run()
            && space.used_blocks * BLOCK_SIZE + size <= self.region_budget()
    }

    /// Whether `size` more external bytes fit in the limit. If not, they still may after a full collection.
    pub fn has_room_for_external(&self, size: usize) -> bool {
        self.used_bytes().saturating_add(size) <= self.limit()
    }

    /// Counts `bytes` of memory outside the heap for as long as the result lives.
    pub fn external_bytes(&self, bytes: usize) -> ExternalBytes {
        ExternalBytes::new(self.ledger.clone(), bytes)
    }

    /// Drops the cell's `T` when the cell dies or the heap is dropped.
    ///
    /// # Safety
    /// The cell is new and registered only once, and dropping it touches no other cell, which may be gone by then.
    pub unsafe fn register_destructor<T>(&self, cell: Gc<T>) {
        unsafe fn destroy<T>(cell: Gc<Header>) {
            // SAFETY: the cell was registered as a `T`, and nothing uses it again.
            unsafe { cell.as_ptr().cast::<T>().drop_in_place() }
        }
        self.destructors.borrow_mut().list.push(Destructor { cell: cell.erase(), run: destroy::<T> });
    }

    pub(crate) fn run_destructors(&self, survivors: &Survivors) {
        let destructors = &mut *self.destructors.borrow_mut();
        let first = if survivors.is_full() { 0 } else { destructors.old };
        // Without the sweep that follows, a stack word could bring back a cell that has been dropped.
        let guard = AbortOnUnwind;
        for dead in destructors.list.extract_if(first.., |entry| !survivors.contains(entry.cell)) {
            // SAFETY: the cell is dead, and its memory is not reused before the sweep.
            unsafe { (dead.run)(dead.cell) };
        }
        std::mem::forget(guard);
        destructors.old = destructors.list.len();
    }

    /// Sets the address at which the scan of the native stack ends, and returns the one before. With none, it ends
    /// where the thread's stack does, so a client that runs on a stack of its own must set one.
    pub fn set_stack_top(&self, top: Option<usize>) -> Option<usize> {
        self.stack_top.replace(top)
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for entry in self.destructors.take().list {
            // SAFETY: every cell dies with the heap, and the region is still mapped.
            unsafe { (entry.run)(entry.cell) };
        }
    }
}
