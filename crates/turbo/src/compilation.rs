//! A graph between the phases that read the heap and those that do not, with what the latter need to know of it.

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{ClaimId, Graph, NodeId};
use crate::journal::Journal;
use crate::options::Options;
use crate::reducer::Host;

/// What the code has come to rely on, of all that held when its graph was built.
#[derive(Default)]
pub struct Reliance {
    /// The ids of the shapes that no object may leave.
    pub(crate) stable_shapes: FxHashSet<u32>,
    pub(crate) claims: FxHashSet<ClaimId>,
}

/// It has no way to read the heap, and may go to another thread.
pub struct Compilation {
    pub(crate) graph: Graph,
    pub(crate) options: Options,
    pub(crate) journal: Journal,
    pub(crate) name: String,
    /// The ids of the shapes that no object had left when the graph was built.
    pub(crate) stable_shapes: FxHashSet<u32>,
    pub(crate) relied_on: Reliance,
    /// The loops before which checks may be added.
    pub(crate) trusted_loops: FxHashSet<NodeId>,
    /// What listings call each cell constant.
    pub(crate) descriptions: FxHashMap<u64, String>,
}

impl Compilation {
    /// Relies on no object ever leaving one of these shapes, and tells whether it may.
    #[must_use]
    pub(crate) fn depend_on_stable_shapes(&mut self, ids: &[u32]) -> bool {
        let are_stable = ids.iter().all(|id| self.stable_shapes.contains(id));
        if are_stable {
            self.relied_on.stable_shapes.extend(ids);
        }
        are_stable
    }
}

impl Deref for Compilation {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl DerefMut for Compilation {
    #[inline]
    fn deref_mut(&mut self) -> &mut Graph {
        &mut self.graph
    }
}

impl Host for Compilation {
    fn journal(&mut self) -> Option<(&mut Journal, &Graph)> {
        self.options.record.then_some((&mut self.journal, &self.graph))
    }
}
