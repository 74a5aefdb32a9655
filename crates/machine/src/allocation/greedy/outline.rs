//! What the allocator knows of a function's control flow: its loops, how often each block runs, and where its calls are.

use std::ops::Range;

use crate::allocation::masks::Mask;
use crate::allocation::problem::Problem;
use crate::ir::{BlockId, Function};

/// How many times a loop is taken to run.
const TURNS: f32 = 8.0;
/// The odds of a cold successor against one that is not.
const COLD_ODDS: f32 = 0.02;
/// Keeps the weights of deep loops and of long chains of branches apart from infinity and from zero.
const WEIGHTS: Range<f32> = 1e-12..1e18;

/// In place of an instruction's index.
pub(super) const NEVER: u32 = u32::MAX;

pub(super) struct Loop {
    pub header: BlockId,
    pub instructions: Range<u32>,
    pub parent: Option<usize>,
    /// How often it is entered.
    pub entry_weight: f32,
    /// How often a block with a call runs in it.
    pub call_weight: f32,
    /// What the instructions destroy that run in most of its turns.
    pub clobbered: Mask,
}

pub(super) struct Outline {
    /// For each block, a guess at how often it runs in one call of the function.
    weights: Vec<f32>,
    /// In the order of their headers.
    pub loops: Vec<Loop>,
    innermost_loops: Vec<Option<usize>>,
    /// For each instruction, a call by which every usual path from it has made one.
    pub calls_ahead: Vec<u32>,
}

impl Outline {
    pub fn new(function: &Function, problem: &Problem, usable: Mask) -> Self {
        let mut outline = Self {
            weights: vec![0.0; function.blocks.len()],
            loops: Vec::new(),
            innermost_loops: Vec::with_capacity(function.blocks.len()),
            calls_ahead: vec![NEVER; function.instructions.len()],
        };
        outline.find_loops(function);
        outline.weigh_blocks(function);
        outline.find_calls(function, problem, usable);
        outline
    }

    pub fn weight(&self, block: BlockId) -> f32 {
        self.weights[block.index()]
    }

    pub fn innermost_loop(&self, block: BlockId) -> Option<usize> {
        self.innermost_loops[block.index()]
    }

    /// The loops that hold a block, from the inside out.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost_loop(block), |&index| self.loops[index].parent)
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<usize> {
        self.innermost_loop(block).filter(|&index| self.loops[index].header == block)
    }

    fn find_loops(&mut self, function: &Function) {
        let mut current: Option<usize> = None;
        for id in function.block_ids() {
            let block = function.block(id);
            let start = block.instructions.start as u32;
            while let Some(ended) = current.filter(|&index| self.loops[index].instructions.end <= start) {
                current = self.loops[ended].parent;
            }
            if let Some(&back_edge) = block.predecessors.last().filter(|&&last| last >= id) {
                let end = function.block(back_edge).instructions.end as u32;
                // In what began as a draft, an inner loop can go on after the last back edge of an outer one.
                let mut outer = current;
                while let Some(short) = outer.filter(|&index| self.loops[index].instructions.end < end) {
                    self.loops[short].instructions.end = end;
                    outer = self.loops[short].parent;
                }
                self.loops.push(Loop {
                    header: id,
                    instructions: start..end,
                    parent: current,
                    entry_weight: 0.0,
                    call_weight: 0.0,
                    clobbered: 0,
                });
                current = Some(self.loops.len() - 1);
            }
            self.innermost_loops.push(current);
        }
    }

    fn weigh_blocks(&mut self, function: &Function) {
        self.weights[0] = 1.0;
        for id in function.block_ids() {
            let mut weight = self.weight(id);
            if let Some(index) = self.loop_headed_by(id) {
                self.loops[index].entry_weight = weight;
                weight *= TURNS;
            }
            weight = weight.clamp(WEIGHTS.start, WEIGHTS.end);
            self.weights[id.index()] = weight;
            let loop_end = self.innermost_loop(id).map_or(NEVER, |index| self.loops[index].instructions.end);
            let odds = |successor: BlockId| match function.block(successor) {
                block if block.is_cold => COLD_ODDS,
                block if block.instructions.start as u32 >= loop_end => 1.0 / (TURNS - 1.0),
                _ => 1.0,
            };
            let successors = &function.block(id).successors;
            let total: f32 = successors.iter().map(|&successor| odds(successor)).sum();
            for &successor in successors.iter().filter(|&&successor| successor > id) {
                self.weights[successor.index()] += weight * odds(successor) / total;
            }
        }
    }

    fn find_calls(&mut self, function: &Function, problem: &Problem, usable: Mask) {
        for id in function.block_ids().rev() {
            let block = function.block(id);
            let usual = block.successors.iter().filter(|&&next| block.is_cold || !function.block(next).is_cold);
            let call_from = |&next: &BlockId| match next > id {
                true => self.calls_ahead[function.block(next).instructions.start],
                false => NEVER,
            };
            let mut call = usual.map(call_from).max().unwrap_or(NEVER);
            let mut clobbered = 0;
            for index in block.instructions.clone().rev() {
                let destroyed = problem.destroyed(index);
                if 2 * destroyed.count_ones() > usable.count_ones() {
                    call = index as u32;
                }
                clobbered |= destroyed;
                self.calls_ahead[index] = call;
            }
            let has_call = block.instructions.contains(&(call as usize));
            let weight = self.weight(id);
            let mut outer = self.innermost_loop(id).filter(|_| clobbered != 0);
            while let Some(index) = outer {
                let is_frequent = 4.0 * weight >= self.weight(self.loops[index].header);
                let around = &mut self.loops[index];
                around.call_weight += if has_call { weight } else { 0.0 };
                around.clobbered |= if is_frequent { clobbered } else { 0 };
                outer = around.parent;
            }
        }
    }
}
