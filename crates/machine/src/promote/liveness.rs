//! Which variables each block may still read, and which each loop writes.

use super::Variables;
use crate::ir::*;

/// One set of variables for each block.
pub(super) struct Sets {
    words: Vec<u64>,
    width: usize,
}

impl Sets {
    fn new(blocks: usize, variables: usize) -> Self {
        let width = variables.div_ceil(64);
        Self { words: vec![0; blocks * width], width }
    }

    fn insert(&mut self, block: BlockId, variable: usize) {
        self.words[block.index() * self.width + variable / 64] |= 1 << (variable % 64);
    }

    pub fn contains(&self, block: BlockId, variable: usize) -> bool {
        self.row(block)[variable / 64] >> (variable % 64) & 1 != 0
    }

    fn row(&self, block: BlockId) -> &[u64] {
        &self.words[block.index() * self.width..][..self.width]
    }

    /// In ascending order.
    pub fn members(&self, block: BlockId) -> impl Iterator<Item = usize> {
        self.row(block).iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }
}

pub(super) struct Liveness {
    /// Those whose values at the start of the block may be read.
    pub live: Sets,
    /// Those that the block writes, or for the header of a loop those that any part of the loop may write.
    pub written: Sets,
}

impl Liveness {
    pub fn new(function: &Function, variables: &Variables) -> Self {
        let sets = || Sets::new(function.blocks.len(), variables.count);
        let mut this = Self { live: sets(), written: sets() };
        for id in function.block_ids() {
            for instruction in &function.instructions[function.block(id).instructions.clone()] {
                match function.ops(instruction) {
                    [Op::Load { address, .. }]
                        if let Some(variable) = variables.at(address)
                            && !this.written.contains(id, variable) =>
                    {
                        this.live.insert(id, variable);
                    }
                    [Op::Store { address, .. }] if let Some(variable) = variables.at(address) => {
                        this.written.insert(id, variable);
                    }
                    _ => {}
                }
            }
        }
        while this.propagate(function) {}
        this.gather_loops(function);
        this
    }

    /// Says whether anything has changed.
    fn propagate(&mut self, function: &Function) -> bool {
        let width = self.live.width;
        let mut has_changed = false;
        for id in function.block_ids().rev() {
            for successor in &function.block(id).successors {
                for word in 0..width {
                    let own = id.index() * width + word;
                    let passed = self.live.words[successor.index() * width + word] & !self.written.words[own];
                    has_changed |= passed & !self.live.words[own] != 0;
                    self.live.words[own] |= passed;
                }
            }
        }
        has_changed
    }

    /// A loop is taken to reach to its last back edge, or to the end of a loop that starts before that.
    fn gather_loops(&mut self, function: &Function) {
        let width = self.written.width;
        let mut ends: Vec<usize> = (0..function.blocks.len()).collect();
        for (header, block) in function.blocks.iter().enumerate().rev() {
            let last_back_edge = block.predecessors.last().map_or(0, |last| last.index());
            let mut next = header + 1;
            while next <= last_back_edge {
                for word in 0..width {
                    self.written.words[header * width + word] |= self.written.words[next * width + word];
                }
                ends[header] = ends[next];
                next = ends[next] + 1;
            }
        }
    }
}
