//! Runs seeded random programs against the collector and against a plain graph that models it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minijs_heap::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ROOTS: usize = 8;
/// Each of the few scanned registers might hold a stale pointer to some garbage.
const STALE_POINTERS: usize = 16;

#[repr(C)]
struct Node {
    header: Header,
    number: usize,
    strong: [Field<Option<Gc<Node>>>; 2],
    weak: Weak<Node>,
    /// A key and a value.
    ephemeron: Field<Option<(Gc<Node>, Gc<Node>)>>,
    dropped: Rc<RefCell<BTreeSet<usize>>>,
}

// SAFETY: a node is `repr(C)`, starts with a header, and is only made by `World::allocate`.
unsafe impl HeapCell for Node {}

impl Drop for Node {
    fn drop(&mut self) {
        assert!(self.dropped.borrow_mut().insert(self.number), "dropped twice");
    }
}

#[derive(Clone, Default)]
struct ModelNode {
    strong: [Option<usize>; 2],
    weak: Option<usize>,
    ephemeron: Option<(usize, usize)>,
}

struct World {
    heap: Heap,
    roots: Rooted<Vec<Option<Gc<Node>>>>,
    /// A one-word conservative stack.
    stack: Cell<usize>,
    dropped: Rc<RefCell<BTreeSet<usize>>>,
    model: Vec<ModelNode>,
    /// The cell of each model node, as an address, which only `stack` is allowed to keep alive.
    addresses: Vec<usize>,
    pinned: Option<usize>,
    /// Raised once `cells_until_stop` more cells have been traced.
    stop: Arc<AtomicBool>,
    cells_until_stop: Cell<usize>,
    /// The nodes that the marking under way has to free: see `World::collect`.
    doomed: BTreeSet<usize>,
}

fn node(cell: Gc<Header>) -> Gc<Node> {
    // SAFETY: every cell in these tests is a node.
    unsafe { cell.cast() }
}

impl Client for World {
    fn trace_roots(&self, _: &mut Tracer) {}

    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer) {
        self.cells_until_stop.update(|count| count.saturating_sub(1));
        self.stop.store(self.cells_until_stop.get() == 0, Ordering::Relaxed);
        let node = node(cell);
        node.strong.trace(tracer);
        node.weak.trace(tracer);
        if let Some((key, value)) = node.ephemeron.get() {
            tracer.mark_ephemeron(key.address() as u64, value.address() as u64);
            tracer.sweep_later(cell);
        }
    }

    fn is_store(&self, _: u8) -> bool {
        false
    }

    fn extra_stack(&self) -> Range<usize> {
        self.stack.as_ptr() as usize..self.stack.as_ptr() as usize + 8
    }

    fn sweep_cell(&self, cell: Gc<Header>, survivors: &Survivors) {
        let node = node(cell);
        node.ephemeron.set_unbarriered(node.ephemeron.get().filter(|&(key, _)| survivors.contains(key)));
    }

    fn sweep_roots(&self, _: &Survivors) {}
}

#[derive(Clone, Debug)]
enum Step {
    Allocate { root: usize, extra_bytes: usize },
    Link { from: usize, field: usize, to: usize },
    Follow { from: usize, field: usize, root: usize },
    LinkWeakly { from: usize, to: usize },
    FollowWeakly { from: usize, root: usize },
    LinkEphemeron { from: usize, key: usize, value: usize },
    Pin { root: usize, offset: usize },
    Collect(Collection),
    CollectAndStop { collection: Collection, cells: usize },
}

impl World {
    fn new(options: HeapOptions) -> Self {
        let heap = Heap::new(options).unwrap();
        let roots = Rooted::new(&heap, vec![None; ROOTS]);
        let (stack, dropped, model, addresses, stop, cells_until_stop, doomed) = Default::default();
        Self { heap, roots, stack, dropped, model, addresses, pinned: None, stop, cells_until_stop, doomed }
    }

    /// A world whose liveness is exact, since the native stack is left out of the scan.
    fn exact() -> Self {
        Self::exact_with(HeapOptions { verify: true, ..HeapOptions::default() })
    }

    /// An exact world in which marking takes several steps, however few the cells.
    fn stepping(verify: bool) -> Self {
        Self::exact_with(HeapOptions { verify, stress_interval: Some(usize::MAX), limit: None })
    }

    fn exact_with(options: HeapOptions) -> Self {
        let world = Self::new(options);
        world.heap.set_stack_top(Some(0));
        world
    }

    fn allocate(&mut self, extra_bytes: usize) -> Gc<Node> {
        let cell = self.heap.allocate(size_of::<Node>() + extra_bytes).cast::<Node>();
        let (strong, weak, ephemeron) = Default::default();
        let (header, number, dropped) = (Header::new(0, 1, 0, 0), self.model.len(), self.dropped.clone());
        self.model.push(ModelNode::default());
        self.addresses.push(cell.as_ptr() as usize);
        // SAFETY: the memory is fresh and large enough, and a node's destructor touches no cell.
        unsafe {
            cell.write(Node { header, number, strong, weak, ephemeron, dropped });
            let cell = Gc::from_address(cell.as_ptr() as usize);
            self.heap.register_destructor(cell);
            cell
        }
    }

    fn run(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Allocate { root, extra_bytes } => {
                let node = self.allocate(extra_bytes);
                self.roots.set(root, Some(node));
            }
            Step::Link { from, field, to } => {
                let from = self.roots[from]?;
                from.strong[field].set(from, self.roots[to]);
                self.model[from.number].strong[field] = self.roots[to].map(|to| to.number);
            }
            Step::Follow { from, field, root } => self.roots.set(root, self.roots[from]?.strong[field].get()),
            Step::FollowWeakly { from, root } => {
                let target = self.roots[from]?.weak.get()?;
                self.roots.set(root, Some(target));
                self.doomed.clear();
            }
            Step::LinkWeakly { from, to } => {
                let (from, to) = (self.roots[from]?, self.roots[to]?);
                from.weak.set(from, Some(to));
                self.model[from.number].weak = Some(to.number);
            }
            Step::LinkEphemeron { from, key, value } => {
                let (from, key, value) = (self.roots[from]?, self.roots[key]?, self.roots[value]?);
                from.ephemeron.set(from, Some((key, value)));
                self.model[from.number].ephemeron = Some((key.number, value.number));
            }
            Step::Pin { root, offset } => {
                let cell = self.roots[root]?;
                self.stack.set(cell.address() + offset);
                self.pinned = Some(cell.number);
            }
            Step::Collect(collection) => self.collect(collection, None),
            Step::CollectAndStop { collection, cells } => {
                self.stop.store(false, Ordering::Relaxed);
                self.cells_until_stop.set(cells);
                self.collect(collection, Some(self.stop.clone()));
            }
        }
        Some(())
    }

    fn collect(&mut self, collection: Collection, stop: Option<Arc<AtomicBool>>) {
        let was_marking = self.heap.is_marking();
        let event = self.heap.collect(collection, self, stop);
        self.check(event.map_or(Collection::Young, |event| event.collection));
        let dropped = self.dropped.borrow();
        if event.is_some_and(|event| event.freed_old_cells) {
            assert!(self.doomed.difference(&dropped).count() <= STALE_POINTERS, "marking kept old garbage");
        }
        // Garbage may be kept for having been written just before marking began, but not if a collection came between.
        if !was_marking && !self.heap.is_marking() {
            let reachable = self.reachable();
            self.doomed = (0..self.model.len()).filter(|number| !reachable.contains(number)).collect();
        }
    }

    /// Runs marking to its end, and gives the number of steps.
    fn mark_to_the_end(&mut self) -> usize {
        let mut steps = 1;
        self.collect(Collection::Incremental, None);
        while self.heap.is_marking() {
            self.collect(Collection::Incremental, None);
            steps += 1;
        }
        steps
    }

    /// Makes a list of old nodes, linked through their first fields, whose head is the first root. Gives its tail.
    fn old_list(&mut self, length: usize) -> Gc<Node> {
        self.run(&Step::Allocate { root: 0, extra_bytes: 0 });
        let tail = self.roots[0].unwrap();
        for _ in 1..length {
            self.run(&Step::Allocate { root: 1, extra_bytes: 0 });
            self.run(&Step::Link { from: 1, field: 0, to: 0 });
            let head = self.roots[1];
            self.roots.set(0, head);
        }
        self.roots.set(1, None);
        self.collect(Collection::Young, None);
        tail
    }

    fn reachable(&self) -> BTreeSet<usize> {
        let mut found: BTreeSet<_> = self.roots.iter().flatten().map(|root| root.number).chain(self.pinned).collect();
        loop {
            let mut more = found.clone();
            for node in found.iter().map(|&number| &self.model[number]) {
                more.extend(node.strong.iter().flatten());
                more.extend(node.ephemeron.filter(|(key, _)| found.contains(key)).map(|(_, value)| value));
            }
            if more == found {
                return found;
            }
            found = more;
        }
    }

    fn check(&self, collection: Collection) {
        let (reachable, dropped) = (self.reachable(), self.dropped.borrow());
        assert!(reachable.is_disjoint(&dropped), "freed a reachable cell");
        for &number in &reachable {
            // SAFETY: the cell was just seen not to be freed.
            let cell = unsafe { Gc::<Node>::from_address(self.addresses[number]) };
            let model = &self.model[number];
            assert_eq!(cell.number, number);
            assert_eq!(cell.strong.each_ref().map(|field| field.get().map(|to| to.number)), model.strong);
            assert_eq!(cell.weak.get().map(|to| to.number), model.weak.filter(|to| !dropped.contains(to)));
            let ephemeron = cell.ephemeron.get().map(|(key, value)| (key.number, value.number));
            assert_eq!(ephemeron, model.ephemeron.filter(|(key, _)| !dropped.contains(key)));
        }
        let garbage = (0..self.model.len()).filter(|number| !reachable.contains(number) && !dropped.contains(number));
        assert!(collection != Collection::Full || garbage.count() <= STALE_POINTERS, "a full collection kept garbage");
    }
}

fn step() -> impl Strategy<Value = Step> {
    let extra_bytes = prop_oneof![8 => 0..40usize, 2 => 0..9000usize, 1 => 0..70_000usize];
    prop_oneof![
        12 => (0..ROOTS, extra_bytes).prop_map(|(root, extra_bytes)| Step::Allocate { root, extra_bytes }),
        10 => (0..ROOTS, 0..2usize, 0..ROOTS).prop_map(|(from, field, to)| Step::Link { from, field, to }),
        3 => (0..ROOTS, 0..2usize, 0..ROOTS).prop_map(|(from, field, root)| Step::Follow { from, field, root }),
        3 => (0..ROOTS, 0..ROOTS).prop_map(|(from, to)| Step::LinkWeakly { from, to }),
        3 => (0..ROOTS, 0..ROOTS, 0..ROOTS).prop_map(|(from, key, value)| Step::LinkEphemeron { from, key, value }),
        1 => (0..ROOTS, 0..size_of::<Node>()).prop_map(|(root, offset)| Step::Pin { root, offset }),
        2 => Just(Step::Collect(Collection::Young)),
        1 => Just(Step::Collect(Collection::Full)),
        2 => Just(Step::Collect(Collection::Incremental)),
        1 => (prop::sample::select(&[Collection::Young, Collection::Incremental, Collection::Full][..]), 0..8usize)
            .prop_map(|(collection, cells)| Step::CollectAndStop { collection, cells }),
    ]
}

/// Small cells that are mostly rewired, and few collections of the kinds that end marking early.
fn step_while_marking() -> impl Strategy<Value = Step> {
    prop_oneof![
        30 => (0..ROOTS).prop_map(|root| Step::Allocate { root, extra_bytes: 0 }),
        60 => (0..ROOTS, 0..2usize, 0..ROOTS).prop_map(|(from, field, to)| Step::Link { from, field, to }),
        60 => (0..ROOTS, 0..2usize, 0..ROOTS).prop_map(|(from, field, root)| Step::Follow { from, field, root }),
        10 => (0..ROOTS, 0..ROOTS).prop_map(|(from, root)| Step::FollowWeakly { from, root }),
        10 => (0..ROOTS, 0..ROOTS).prop_map(|(from, to)| Step::LinkWeakly { from, to }),
        10 => (0..ROOTS, 0..ROOTS, 0..ROOTS).prop_map(|(from, key, value)| Step::LinkEphemeron { from, key, value }),
        3 => (0..ROOTS, 0..size_of::<Node>()).prop_map(|(root, offset)| Step::Pin { root, offset }),
        3 => Just(Step::Collect(Collection::Young)),
        12 => Just(Step::Collect(Collection::Incremental)),
        1 => (4..40usize).prop_map(|cells| Step::CollectAndStop { collection: Collection::Incremental, cells }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn keeps_what_the_model_reaches_and_frees_the_rest(steps in prop::collection::vec(step(), 0..600)) {
        let mut world = World::exact();
        for step in &steps {
            world.run(step);
        }
        let (dropped, count) = (world.dropped.clone(), world.model.len());
        drop(world);
        prop_assert_eq!(dropped.borrow().len(), count);
    }

    #[test]
    fn marking_in_steps_keeps_what_is_rewired_between_them(
        steps in prop::collection::vec(step_while_marking(), 0..1500),
        verify: bool,
    ) {
        let mut world = World::stepping(verify);
        world.old_list(40);
        for step in &steps {
            world.run(step);
        }
        world.mark_to_the_end();
    }
}

#[test]
fn marking_in_steps_frees_old_garbage_and_keeps_a_cell_that_moved_behind_it() {
    let mut world = World::stepping(false);
    world.old_list(100);
    let tail = world.old_list(200);
    world.collect(Collection::Incremental, None);

    // The tail goes from the part of the list that is still to be traced to the head, which has been.
    let (head, before_tail) = (world.roots[0], world.addresses[tail.number + 1]);
    // SAFETY: it is in the list.
    world.roots.set(1, Some(unsafe { Gc::from_address(before_tail) }));
    world.run(&Step::Follow { from: 1, field: 0, root: 2 });
    world.run(&Step::Link { from: 0, field: 1, to: 2 });
    world.run(&Step::Link { from: 1, field: 0, to: 3 });
    world.roots.clear();
    world.roots.push(head);

    assert!(world.mark_to_the_end() > 1);
    assert!(!world.dropped.borrow().contains(&100));
    assert!(world.dropped.borrow().len() >= 100 - STALE_POINTERS);
}

#[test]
#[should_panic(expected = "missed barrier while marking")]
fn verification_finds_an_old_cell_stored_without_a_barrier() {
    let mut world = World::stepping(true);
    world.old_list(200);
    world.collect(Collection::Incremental, None);
    // SAFETY: it is in the list.
    let unreached = unsafe { Gc::from_address(world.addresses[10]) };
    world.roots[0].unwrap().strong[1].set_unbarriered(Some(unreached));
    world.heap.collect(Collection::Incremental, &world, None);
}

#[test]
fn giving_back_the_pages_of_sparse_blocks_leaves_their_cells_and_room() {
    let mut world = World::exact_with(HeapOptions::default());
    // About 40 MB in cells that straddle pages, one of which survives in each block.
    for _ in 0..2 {
        for index in 0..14_000 {
            let node = world.allocate(2600);
            world.roots.extend((index % 7 == 0).then_some(Some(node)));
        }
        world.collect(Collection::Full, None);
        world.collect(Collection::Young, None);
    }
    assert!(world.heap.used_bytes() < 12 << 20);
}

#[test]
fn a_huge_cell_that_cannot_be_refused_finds_room_beyond_a_full_region() {
    let mut world = World::exact_with(HeapOptions::default());
    // A system that limits address space gives no annex.
    if world.heap.overdraft() < 1 << 30 {
        return;
    }
    for _ in 0..13 {
        let node = world.allocate(255 << 20);
        world.roots.push(Some(node));
    }
    for _ in 0..2 {
        world.run(&Step::Allocate { root: 0, extra_bytes: 1000 << 20 });
        world.collect(Collection::Full, None);
        assert!(world.heap.is_over_limit());
        world.roots.set(0, None);
        world.collect(Collection::Full, None);
        assert!(!world.heap.is_over_limit());
    }
}

#[test]
fn a_local_variable_keeps_its_cell() {
    let mut world = World::new(HeapOptions::default());
    let cell = world.allocate(0);
    world.heap.collect(Collection::Full, &world, None);
    assert!(!world.dropped.borrow().contains(&cell.number));
}

#[test]
fn a_stopped_collection_frees_nothing_and_the_next_one_runs_to_its_end() {
    let mut world = World::exact();
    let old: Vec<_> = (0..100).map(|_| world.allocate(0)).collect();
    world.roots.extend(old.iter().copied().map(Some));
    world.heap.collect(Collection::Young, &world, None);
    world.stack.set(old[0].address());
    world.roots.clear();

    world.stop.store(true, Ordering::Relaxed);
    assert!(world.heap.collect(Collection::Full, &world, Some(world.stop.clone())).is_none());
    assert!(world.dropped.borrow().is_empty());

    world.stack.set(old[50].address());
    let event = world.heap.collect(Collection::Young, &world, Some(world.stop.clone())).unwrap();
    assert_eq!(event.collection, Collection::Full);
    assert!(world.dropped.borrow().len() > 80 && !world.dropped.borrow().contains(&50));
}

#[test]
#[should_panic(expected = "missed barrier")]
fn verification_finds_a_missed_barrier() {
    let mut world = World::exact();
    let node = world.allocate(0);
    world.roots.set(0, Some(node));
    world.heap.collect(Collection::Young, &world, None);
    let young = world.allocate(0);
    world.roots[0].unwrap().strong[0].set_unbarriered(Some(young));
    world.allocate(0);
    world.heap.collect(Collection::Young, &world, None);
}

#[test]
fn external_bytes_count_toward_the_limit_until_dropped() {
    let world = World::new(HeapOptions { limit: Some(1 << 20), ..HeapOptions::default() });
    let buffer = world.heap.external_bytes(2 << 20);
    world.heap.collect(world.heap.collection_due().unwrap(), &world, None);
    assert!(world.heap.is_over_limit() && !world.heap.has_room_for(64));
    drop(buffer);
    world.heap.collect(Collection::Full, &world, None);
    assert!(!world.heap.is_over_limit() && world.heap.has_room_for(64));
}

#[test]
fn short_lived_cells_stop_using_the_gaps_between_old_ones() {
    // How many runs 2,000 cells take after each of two collections, when one earlier cell in `spacing` is kept.
    let runs = |spacing: usize| {
        let mut world = World::exact();
        let cells: Vec<_> = (0..2000).map(|_| world.allocate(0)).collect();
        world.roots.extend(cells.iter().step_by(spacing).copied().map(Some));
        [(); 2].map(|()| {
            world.heap.collect(Collection::Young, &world, None);
            let addresses: Vec<_> = (0..2000).map(|_| world.allocate(0).address()).collect();
            addresses.windows(2).filter(|pair| pair[1] != pair[0] + size_of::<Node>()).count()
        })
    };
    let [first, second] = runs(20);
    assert!(first > 80 && second < 40, "the gaps get one chance to be filled: {first}, {second}");
    assert!(runs(2)[0] < 100, "the shortest gaps get none");
}
