//! A back end's labels for the places that the IR names, of which an unrolled loop has one in each copy.

use crate::{BlockId, BlockOrder, Function, Plan, Target};

/// `L` is the assembler's own kind of label.
pub struct Labels<'a, L> {
    function: &'a Function,
    order: &'a BlockOrder,
    /// The placement whose code, in line or out of line, is being assembled.
    pub position: usize,
    of_placements: Vec<L>,
    /// Those within sequences, for one copy after another. They are made when they are first needed.
    in_sequences: Vec<Option<L>>,
    pub of_exits: Vec<Option<L>>,
}

impl<'a, L: Copy> Labels<'a, L> {
    pub fn new(plan: &'a Plan, mut new_label: impl FnMut() -> L) -> Self {
        let Plan { function, order, .. } = plan;
        let copies = order.placements.iter().map(|placement| placement.copy + 1).max().unwrap_or(1);
        Self {
            function,
            order,
            position: 0,
            of_placements: order.placements.iter().map(|_| new_label()).collect(),
            in_sequences: vec![None; copies * function.label_count],
            of_exits: vec![None; function.exits.len()],
        }
    }

    /// The start of the current placement.
    pub fn here(&self) -> L {
        self.of_placements[self.position]
    }

    /// The start of the placement that follows the current one.
    pub fn next(&self) -> Option<L> {
        self.of_placements.get(self.position + 1).copied()
    }

    /// Where a jump from the current placement to a block goes.
    pub fn of_block(&self, block: BlockId) -> L {
        self.of_placements[self.order.destination(self.position, block)]
    }

    pub fn of(&mut self, target: Target, new_label: impl FnOnce() -> L) -> L {
        let known = match target {
            Target::Block(block) => return self.of_block(block),
            Target::Label(label) => {
                let copy = self.order.placements[self.position].copy;
                &mut self.in_sequences[copy * self.function.label_count + label.index()]
            }
            Target::Exit(exit) => &mut self.of_exits[exit.index()],
        };
        *known.get_or_insert_with(new_label)
    }
}
