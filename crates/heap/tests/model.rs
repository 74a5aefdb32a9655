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
    LinkEphemeron { from: usize, key: usize, value: usize },
    Pin { root: usize, offset: usize },
    Collect(Collection),
    CollectAndStop { collection: Collection, cells: usize },
}

impl World {
    fn new(options: HeapOptions) -> Self {
        let heap = Heap::new(options).unwrap();
        let roots = Rooted::new(&heap, vec![None; ROOTS]);
        let (stack, dropped, model, addresses, stop, cells_until_stop) = Default::default();
        Self { heap, roots, stack, dropped, model, addresses, pinned: None, stop, cells_until_stop }
    }

    /// A world whose liveness is exact, since the native stack is left out of the scan.
    fn exact() -> Self {
        let world = Self::new(HeapOptions { verify: true, ..HeapOptions::default() });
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
            Step::Collect(collection) => {
                let event = self.heap.collect(collection, self, None).unwrap();
                self.check(event.collection);
            }
            Step::CollectAndStop { collection, cells } => {
                self.stop.store(false, Ordering::Relaxed);
                self.cells_until_stop.set(cells);
                let event = self.heap.collect(collection, self, Some(self.stop.clone()));
                self.check(event.map_or(Collection::Young, |event| event.collection));
            }
        }
        Some(())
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
        // Each of the few scanned registers might hold a stale pointer to some garbage.
        let garbage = (0..self.model.len()).filter(|number| !reachable.contains(number) && !dropped.contains(number));
        assert!(collection == Collection::Young || garbage.count() <= 16, "a full collection kept garbage");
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
        1 => (prop_oneof![Just(Collection::Young), Just(Collection::Full)], 0..8usize)
            .prop_map(|(collection, cells)| Step::CollectAndStop { collection, cells }),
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
    let mut world = World::exact();
    let cells: Vec<_> = (0..2000).map(|_| world.allocate(0)).collect();
    world.roots.extend(cells.iter().step_by(2).copied().map(Some));
    let mut neighbours_after_collection = || {
        world.heap.collect(Collection::Young, &world, None);
        let addresses: Vec<_> = (0..1000).map(|_| world.allocate(0).address()).collect();
        addresses.windows(2).filter(|pair| pair[1] == pair[0] + size_of::<Node>()).count()
    };
    assert!(neighbours_after_collection() < 300, "the gaps get one chance to be filled");
    assert!(neighbours_after_collection() > 900);
}
