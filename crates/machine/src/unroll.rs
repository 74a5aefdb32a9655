//! Which loops are laid out several times in a row.
//!
//! The copies are made after registers have been allocated, so they cost the allocator nothing, and share their exits.
//! Each still tests whether the loop is over. What they save is the poll and the jump back, which in a short loop
//! are much of the work.

use crate::flow::Flow;
use crate::routes::Routes;
use crate::{BlockId, Function, Op};

pub(crate) const MAX_COPIES: usize = 4;
/// All the copies of a loop together have at most this many operations in line.
const MAX_OPERATIONS: usize = 72;

/// How many copies an innermost loop gets. `body` is its blocks as they are laid out.
pub(crate) fn copies(function: &Function, flow: &Flow, header: BlockId, body: &[BlockId], routes: &Routes) -> usize {
    let blocks = function.block_ids().skip(header.index()).take_while(|&id| flow.loop_contains(header, id));
    let instructions = || body.iter().flat_map(|&id| &function.instructions[function.block(id).instructions.clone()]);
    let operations = || instructions().flat_map(|instruction| function.ops_in_line(instruction));
    let size = operations().filter(|op| !matches!(op, Op::Bind(_) | Op::Jump(_))).count();
    if 2 * size > MAX_OPERATIONS
        || !instructions().any(|instruction| instruction.is_poll)
        || operations().any(|op| matches!(op, Op::Call(_) | Op::Switch(_)))
    {
        return 1;
    }
    // So that no way around the loop misses the last copy's poll, each must stay in line and start at the top.
    let jumps_back_to_top = |(position, &id): (usize, &BlockId)| {
        routes.destinations(function, id).all(|next| !body[1..position + 1].contains(&next))
    };
    let is_in_line = blocks.into_iter().all(|id| !function.block(id).is_cold);
    if is_in_line && body.iter().enumerate().all(jumps_back_to_top) {
        (MAX_OPERATIONS / size).min(MAX_COPIES)
    } else {
        1
    }
}
