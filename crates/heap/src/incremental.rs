//! Incremental marking: a full collection whose marking is spread over many pauses.
//!
//! Each step follows a young collection at once, so it meets only old cells, and none of them is remembered. Between
//! steps, every cell that is *reached* and not *gray* points only at reached cells, or has been remembered by the write
//! barrier. The young collections restore the first case: they mark what they promote as reached, and make gray each
//! unreached old cell that a root, a remembered cell or a promoted one points at. So when a step runs out of gray cells,
//! marking is complete, with no second look at the stacks.
//!
//! What a cell holds weakly may change between steps. So only the cell is noted, and it is traced again at the end.

use std::time::{Duration, Instant};

use crate::tracer::{Pass, Stop};
use crate::{Client, Gc, Header, Heap, Tracer};

/// A step looks at the clock after each of this many parts of its work.
const PARTS_OF_A_STEP: usize = 4;
/// How long a step goes on when scattered cells or a busy machine make it slow.
const STEP_TIME: Duration = Duration::from_millis(20);

/// The state of incremental marking between two steps. Its cells are old, so they last as long as it does.
#[derive(Default)]
pub(crate) struct Marking {
    /// Cells that are reached but not yet traced.
    pub(crate) gray: Vec<Gc<Header>>,
    /// Cells that were seen to hold something weakly, some of them more than once.
    pub(crate) weak_holders: Vec<Gc<Header>>,
    /// The size of the old generation when marking began.
    pub(crate) bytes_at_start: usize,
    /// How many words the earlier steps scanned.
    pub(crate) work: usize,
}

impl Heap {
    /// Whether incremental marking is under way.
    pub fn is_marking(&self) -> bool {
        self.marking.borrow().is_some()
    }

    /// Scans about `work` words. If that completes the marking, it gives the tracer with the weak references.
    pub(crate) fn step(&self, client: &impl Client, work: usize, stop: Stop) -> Option<Tracer> {
        let mut tracer = self.tracer(Pass::Step, stop);
        tracer.marking = self.marking.take().expect("marking is under way");
        tracer.pending = std::mem::take(&mut tracer.marking.gray);
        if self.drain_for_a_while(&mut tracer, client, work) && self.finish_marking(&mut tracer, client, work) {
            return Some(tracer);
        }
        tracer.marking.gray = tracer.pending;
        tracer.marking.work += tracer.work;
        self.marking.replace(Some(tracer.marking));
        None
    }

    /// Tells whether no gray cell is left.
    fn drain_for_a_while(&self, tracer: &mut Tracer, client: &impl Client, work: usize) -> bool {
        // A run under stress has to be repeatable.
        let is_timed = self.options.get().stress_interval.is_none();
        let started = Instant::now();
        for _ in 0..PARTS_OF_A_STEP {
            if tracer.drain(client, work.div_ceil(PARTS_OF_A_STEP)) {
                return true;
            }
            if tracer.gives_up() || is_timed && started.elapsed() > STEP_TIME {
                break;
            }
        }
        false
    }

    /// Gathers the weak references as they are now. It fails if ephemerons turn out to keep more than a step's worth.
    fn finish_marking(&self, tracer: &mut Tracer, client: &impl Client, work: usize) -> bool {
        tracer.forget_weak_references();
        // A holder that is not reached yet is noted again if it ever is.
        let survivors = tracer.survivors;
        let holders = &mut tracer.marking.weak_holders;
        holders.retain(|&cell| survivors.contains(cell));
        holders.sort_unstable_by_key(|cell| cell.id());
        holders.dedup();
        let holders = holders.clone();
        self.trace_roots(tracer, client);
        tracer.visit_all(client, &holders) && tracer.drain(client, work) && tracer.resolve_ephemerons(client)
    }

    /// Forgets what marking has reached, so that it can start afresh.
    pub(crate) fn abandon_marking(&self) {
        self.marking.take();
        self.space.borrow().clear_reached();
    }
}
