//! Escape analysis: an allocation that only its own function reads and writes becomes plain values.
//!
//! Frame states name such an object by number, and each checkpoint and call gets a snapshot of its words, from which
//! the deoptimizer makes it.

mod candidates;
mod simulation;

use crate::graph::{Cfg, Graph, NodeId, Operator, Uses};
use candidates::Candidates;
use simulation::Simulation;

/// Removing an object can free those that were stored in it, for the next round.
const MAX_ROUNDS: usize = 3;
/// The work grows faster than their number, and code with this many is building data that it means to keep.
const MAX_ALLOCATIONS: usize = 600;

/// Removes allocations; `simplify` is called after each round that removed any.
pub fn remove_allocations<G: std::ops::DerefMut<Target = Graph>>(editor: &mut G, mut simplify: impl FnMut(&mut G)) {
    let mut first_number = 0;
    for _ in 0..MAX_ROUNDS {
        let removed = run_round(editor, first_number);
        if removed == 0 {
            return;
        }
        first_number += removed;
        simplify(editor);
    }
}

/// Gives how many numbers it has used up.
fn run_round(graph: &mut Graph, first_number: u32) -> u32 {
    let is_allocation = |graph: &Graph, node: NodeId| matches!(graph.operator(node), Operator::Allocate(_));
    let cfg = Cfg::new(graph);
    let allocations: Vec<NodeId> = cfg.live.iter().copied().filter(|&node| is_allocation(graph, node)).collect();
    if allocations.is_empty() || allocations.len() > MAX_ALLOCATIONS {
        return 0;
    }
    let mut candidates = Candidates::new(graph, &Uses::new(graph, &cfg.live), allocations);
    while !candidates.is_empty() {
        match Simulation::run(graph, &cfg, &candidates, first_number) {
            Ok(simulation) => {
                simulation.commit(graph);
                return candidates.total() as u32;
            }
            Err(objects) => objects.into_iter().for_each(|object| candidates.let_escape(object)),
        }
    }
    0
}
