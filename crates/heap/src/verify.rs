//! The checks that find a store which ran no write barrier.

use rustc_hash::FxHashSet;

use crate::tracer::Pass;
use crate::{Client, Gc, Header, Heap};

impl Heap {
    /// After the marking of a young collection: no old cell points at one that is not.
    pub(crate) fn verify_old_cells(&self, client: &impl Client) {
        self.verify_closed(client, Pass::Young, &FxHashSet::default());
    }

    /// Before a step of marking: no cell that it is done with points at an unreached one.
    pub(crate) fn verify_traced_cells(&self, client: &impl Client) {
        let marking = self.marking.borrow();
        let unfinished = marking.iter().flat_map(|marking| marking.gray.iter().chain(&marking.weak_holders));
        self.verify_closed(client, Pass::Full, &unfinished.copied().collect());
    }

    /// After the last step: no reached cell points at an unreached one.
    pub(crate) fn verify_reached_cells(&self, client: &impl Client) {
        self.verify_closed(client, Pass::Full, &FxHashSet::default());
    }

    /// Traces again each cell that `pass` has marked. Anything unmarked that turns up was stored without a barrier.
    fn verify_closed(&self, client: &impl Client, pass: Pass, exempt: &FxHashSet<Gc<Header>>) {
        let fault = if pass == Pass::Young { "missed barrier" } else { "missed barrier while marking" };
        let mut tracer = self.tracer(pass, None);
        for address in self.space.borrow().cells_marked_in(tracer.marks) {
            // SAFETY: marked cells are live.
            let cell = unsafe { Gc::<Header>::from_address(address) };
            if exempt.contains(&cell) {
                continue;
            }
            client.trace_cell(cell, &mut tracer);
            if let Some(target) = tracer.pending.first() {
                panic!("{fault}: {cell:?} of kind {} points at {target:?} of kind {}", cell.kind, target.kind);
            }
            assert!(tracer.weak_slots.is_empty(), "{fault}: a weak slot in {cell:?} of kind {}", cell.kind);
            assert!(!tracer.found_new_store, "{fault}: a store of {cell:?} of kind {}", cell.kind);
        }
    }
}
