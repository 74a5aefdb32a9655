//! Keeps the arenas of finished graphs for later ones. Growing a new arena, in fresh pages, is a tenth of a compile.

use std::sync::{Mutex, PoisonError};

use super::{Links, Node};

/// With these limits, all that is kept is under 4 MB.
const MAX_SPARES: usize = 4;
const MAX_NODES: usize = 1 << 13;

const FIRST_NODES: usize = 512;

/// A graph is made on an engine's thread, and mostly ends on another.
static SPARES: Mutex<Vec<(Vec<Node>, Vec<Links>)>> = Mutex::new(Vec::new());

/// Two empty lists.
pub(super) fn take() -> (Vec<Node>, Vec<Links>) {
    let spare = SPARES.lock().unwrap_or_else(PoisonError::into_inner).pop();
    spare.unwrap_or_else(|| (Vec::with_capacity(FIRST_NODES), Vec::with_capacity(FIRST_NODES)))
}

pub(super) fn keep(mut nodes: Vec<Node>, mut links: Vec<Links>) {
    nodes.clear();
    links.clear();
    let mut spares = SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    if spares.len() < MAX_SPARES && nodes.capacity() <= MAX_NODES {
        spares.push((nodes, links));
    }
}
