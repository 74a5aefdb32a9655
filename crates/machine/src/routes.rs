//! Where each jump really goes: past blocks that do nothing, and past branches that it [knows](shortcuts).

use crate::allocation::{Allocation, Step};
use crate::flow::Flow;
use crate::ir::{BlockId, Function, Op, Operand, Register, Target};
use crate::shortcuts;

pub(crate) struct Routes {
    /// For each block, where a jump to it arrives.
    pub targets: Vec<BlockId>,
    /// For each block that has one successor, where its jump goes if that is further on.
    pub shortcuts: Vec<Option<BlockId>>,
}

impl Routes {
    /// Every jump goes where it says.
    pub fn direct(function: &Function) -> Self {
        Self { targets: function.block_ids().collect(), shortcuts: vec![None; function.blocks.len()] }
    }

    pub fn new(function: &Function, flow: &Flow, allocation: &Allocation) -> Self {
        let mut routes = Self::direct(function);
        for id in function.block_ids().rev() {
            let shortcut = shortcuts::find(function, flow, allocation, id);
            routes.shortcuts[id.index()] = shortcut;
            // Keeping loop headers means that the target of a back edge is already final.
            if id != BlockId(0)
                && flow.loop_end(id).is_none()
                && let Some(next) = only_jump(function, allocation, id, shortcut)
            {
                routes.targets[id.index()] = routes.targets[next.index()];
            }
        }
        routes
    }

    /// Where a block's jumps arrive, the one that was meant to come next first.
    pub fn destinations(&self, function: &Function, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let mut successors = function.block(block).successors.clone();
        successors.sort_unstable();
        let shortcut = self.shortcuts[block.index()];
        successors.into_iter().map(move |successor| self.targets[shortcut.unwrap_or(successor).index()])
    }

    /// The blocks that some jump arrives at, and the entry.
    pub fn reached(&self, function: &Function) -> Vec<BlockId> {
        let mut is_reached = vec![false; function.blocks.len()];
        is_reached[0] = true;
        for id in function.block_ids() {
            if is_reached[id.index()] {
                self.destinations(function, id).for_each(|next| is_reached[next.index()] = true);
            }
        }
        function.block_ids().filter(|id| is_reached[id.index()]).collect()
    }
}

/// Where a block goes, if it does nothing else but pass constants that are of no use where its shortcut ends.
fn only_jump(function: &Function, allocation: &Allocation, id: BlockId, shortcut: Option<BlockId>) -> Option<BlockId> {
    let block = function.block(id);
    let is_unused = |argument: Register| {
        let (Some(end), Some(position)) = (shortcut, block.arguments.iter().position(|&it| it == argument)) else {
            return false;
        };
        let parameter = function.block(block.successors[0]).parameters[position];
        let is_passed_once = !block.arguments[position + 1..].contains(&argument);
        is_passed_once && !allocation.is_used_from(end, parameter) && !allocation.is_used_from(end, argument)
    };
    let mut next = None;
    for step in allocation.steps(id) {
        let Step::Instruction(index) = step else { return None };
        match *function.ops(&function.instructions[index]) {
            [Op::Move { result, source: Operand::Constant(_), .. }] if is_unused(result) => {}
            [Op::Jump(Target::Block(successor))] => next = Some(shortcut.unwrap_or(successor)),
            _ => return None,
        }
    }
    next
}
