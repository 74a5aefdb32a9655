//! Where each value is live, found in one backward pass.
//!
//! A value that is live at a loop's header is live in the whole loop, so no back edge has to be followed (Wimmer and
//! Franz, "Linear scan register allocation on SSA form", 2010).

use std::ops::Range;

use regalloc2::{Function as _, Inst, OperandKind, VReg};

use super::outline::Outline;
use crate::allocation::problem::Problem;
use crate::ir::{BlockId, Function};

/// The point at which an instruction reads its inputs.
pub(super) fn before(instruction: u32) -> u32 {
    2 * instruction
}

/// The point at which it has written its results.
pub(super) fn after(instruction: u32) -> u32 {
    2 * instruction + 1
}

const END: u32 = u32::MAX;

/// A range of points, in a list of a value's ranges in ascending order.
#[derive(Clone, Copy)]
struct Link {
    start: u32,
    end: u32,
    next: u32,
}

/// How many values that a loop itself defines are live at once, by class.
#[derive(Clone, Copy, Default)]
pub(super) struct Pressure {
    /// In the blocks that most of its turns run.
    pub usual: [u32; 2],
    /// In all but the cold ones.
    pub highest: [u32; 2],
}

#[derive(Default)]
pub(in crate::allocation) struct Liveness {
    links: Vec<Link>,
    /// For each value, its first range that the allocator has not left behind, or else its last.
    heads: Vec<u32>,
    /// For each value, the block that defines it.
    pub origins: Vec<BlockId>,
    /// For each block, its part of `entering`.
    entries: Vec<Range<usize>>,
    entering: Vec<VReg>,
    /// For each loop.
    pub(super) pressures: Vec<Pressure>,
}

/// The values that are live at the current point of the backward pass.
struct LiveSet {
    members: Vec<VReg>,
    /// For each value, its index in `members` if it is there.
    indices: Vec<u32>,
}

impl LiveSet {
    fn contains(&self, value: VReg) -> bool {
        self.members.get(self.indices[value.vreg()] as usize) == Some(&value)
    }

    /// Says whether it is new.
    fn insert(&mut self, value: VReg) -> bool {
        let is_new = !self.contains(value);
        if is_new {
            self.indices[value.vreg()] = self.members.len() as u32;
            self.members.push(value);
        }
        is_new
    }

    /// Says whether it was there.
    fn remove(&mut self, value: VReg) -> bool {
        let was_there = self.contains(value);
        if was_there {
            let index = self.indices[value.vreg()];
            self.members.swap_remove(index as usize);
            if let Some(moved) = self.members.get(index as usize) {
                self.indices[moved.vreg()] = index;
            }
        }
        was_there
    }
}

impl Liveness {
    pub(super) fn new(function: &Function, problem: &Problem, outline: &Outline) -> Self {
        let count = problem.num_vregs();
        let mut liveness = Self {
            links: Vec::with_capacity(2 * count),
            heads: vec![END; count],
            origins: find_origins(function, problem),
            entries: vec![0..0; function.blocks.len()],
            entering: Vec::new(),
            pressures: vec![Pressure::default(); outline.loops.len()],
        };
        let mut live = LiveSet { members: Vec::new(), indices: vec![0; count] };
        for id in function.block_ids().rev() {
            live.members.clear();
            for &successor in &function.block(id).successors {
                for &value in liveness.entering(successor) {
                    live.insert(value);
                }
            }
            for &argument in problem.arguments(id) {
                live.insert(argument);
            }
            liveness.pass_through(function, problem, outline, id, &mut live);
            if let Some(index) = outline.loop_headed_by(id) {
                let Range { start, end } = outline.loops[index].instructions;
                for &value in &live.members {
                    liveness.add_range(value, before(start), before(end));
                }
            }
            let start = liveness.entering.len();
            liveness.entering.extend(&live.members);
            liveness.entries[id.index()] = start..liveness.entering.len();
        }
        liveness
    }

    /// Turns what is live at the end of a block into what is live at its start.
    fn pass_through(
        &mut self,
        function: &Function,
        problem: &Problem,
        outline: &Outline,
        id: BlockId,
        live: &mut LiveSet,
    ) {
        let block = function.block(id);
        let start = before(block.instructions.start as u32);
        let innermost = outline.innermost_loop(id);
        let header = innermost.map_or(BlockId(0), |index| outline.loops[index].header);
        let mut pressure = [0; 2];
        for &value in &live.members {
            self.add_range(value, start, before(block.instructions.end as u32));
            pressure[value.class() as usize] += u32::from(self.origins[value.vreg()] >= header);
        }
        let mut highest = pressure;
        for index in block.instructions.clone().rev() {
            let operands = problem.inst_operands(Inst::new(index));
            let mut temporaries = [0; 2];
            for value in operands.iter().filter(|it| it.kind() == OperandKind::Def).map(|it| it.vreg()) {
                if live.remove(value) {
                    self.links[self.heads[value.vreg()] as usize].start = after(index as u32);
                    pressure[value.class() as usize] -= 1;
                } else {
                    temporaries[value.class() as usize] += 1;
                }
            }
            for value in operands.iter().filter(|it| it.kind() == OperandKind::Use).map(|it| it.vreg()) {
                if live.insert(value) {
                    self.add_range(value, start, after(index as u32));
                    pressure[value.class() as usize] += u32::from(self.origins[value.vreg()] >= header);
                }
            }
            highest = [0, 1].map(|class| highest[class].max(pressure[class] + temporaries[class]));
        }
        for &parameter in problem.parameters(id) {
            live.remove(parameter);
        }
        if let Some(index) = innermost.filter(|_| !block.is_cold) {
            let raise = |known: [u32; 2]| [0, 1].map(|class| known[class].max(highest[class]));
            let known = &mut self.pressures[index];
            known.highest = raise(known.highest);
            if 4.0 * outline.weight(id) >= outline.weight(header) {
                known.usual = raise(known.usual);
            }
        }
    }

    /// The range starts no later than those that the value has. It takes in those that it reaches.
    fn add_range(&mut self, value: VReg, start: u32, end: u32) {
        let head = self.heads[value.vreg()];
        if head == END || self.links[head as usize].start > end {
            self.heads[value.vreg()] = self.links.len() as u32;
            return self.links.push(Link { start, end, next: head });
        }
        let mut joined = Link { start, end, next: head };
        while joined.next != END && self.links[joined.next as usize].start <= joined.end {
            let reached = self.links[joined.next as usize];
            joined.end = joined.end.max(reached.end);
            joined.next = reached.next;
        }
        self.links[head as usize] = joined;
    }

    /// The values that a block or what follows it uses, but for its parameters and what only a back edge leads to.
    pub fn entering(&self, block: BlockId) -> &[VReg] {
        &self.entering[self.entries[block.index()].clone()]
    }

    /// The points at which a value is live, from the last one that was asked about.
    pub fn ranges(&self, value: usize) -> impl Iterator<Item = Range<u32>> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.heads[value]), move |it| link(it.next)).map(|it| it.start..it.end)
    }

    pub fn is_unused(&self, value: VReg) -> bool {
        self.heads[value.vreg()] == END
    }

    /// The points that are asked about must not decrease.
    #[inline]
    pub fn is_live_at(&mut self, value: VReg, point: u32) -> bool {
        while let Some(link) = self.links.get(self.heads[value.vreg()] as usize) {
            if point < link.end || link.next == END {
                return (link.start..link.end).contains(&point);
            }
            self.heads[value.vreg()] = link.next;
        }
        false
    }
}

fn find_origins(function: &Function, problem: &Problem) -> Vec<BlockId> {
    let mut origins = vec![BlockId(0); problem.num_vregs()];
    for id in function.block_ids() {
        for parameter in problem.parameters(id) {
            origins[parameter.vreg()] = id;
        }
        for index in function.block(id).instructions.clone() {
            for result in problem.demanded_operands(index).iter().filter(|it| it.kind() == OperandKind::Def) {
                origins[result.vreg().vreg()] = id;
            }
        }
    }
    origins
}
