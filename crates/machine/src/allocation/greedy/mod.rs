//! The allocator for optimized code: one forward pass that gives out registers as instructions need them.
//!
//! When none is free, it takes that of the value whose next use is furthest off. The choices that a single pass would
//! get wrong are made with more care: what a loop's header keeps in registers ([`merges`]), and where a value is stored
//! ([`spills`]). Braun and Hack describe the idea in "Register spilling and live-range splitting for SSA-form programs"
//! (2009).
//!
//! Invariants:
//! - A live value is in at most one register, its *home*. One that has no home is in the spill slot of its web.
//! - The moves before an instruction happen all at once, so each reads its source as it was before any of them.

mod hints;
mod instruction;
mod liveness;
mod merges;
mod moves;
mod outline;
mod spills;
mod webs;

use std::ops::Range;

use regalloc2::{Allocation, Function as _, MachineEnv, Output, RegClass, VReg};

use super::masks::{Mask, contains, mask, members, register, usable};
use super::problem::Problem;
use crate::flow::Flow;
use crate::ir::{BlockId, Function};
use hints::Hints;
use liveness::{Liveness, after, before};
use moves::{Move, Phase};
use outline::{NEVER, Outline};
use spills::Spills;
use webs::Webs;

/// What leaving a loop adds to the distance to a use.
const LOOP_DISTANCE: u64 = 1 << 32;
/// The distance to a use that does not exist.
const NO_USE: u64 = u64::MAX / 4;

/// What the allocator tells beyond regalloc2's [`Output`].
#[derive(Default)]
pub(super) struct Details {
    /// Where the registers of each exit's state are, one exit after another.
    pub exit_places: Vec<Allocation>,
    /// For each exit, where its places start.
    pub first_places: Vec<u32>,
    /// For each instruction, whether a register for floats holds anything.
    pub has_live_floats: Vec<bool>,
    pub liveness: Liveness,
}

/// A value in a register, at the start or the end of a block.
#[derive(Clone, Copy)]
struct Held {
    value: VReg,
    register: u8,
    /// It is in its spill slot too.
    is_saved: bool,
}

struct Allocator<'a> {
    function: &'a Function,
    problem: &'a Problem,
    flow: &'a Flow,
    outline: Outline,
    liveness: Liveness,
    webs: Webs,
    hints: Hints,
    /// The registers of each class.
    usable: [Mask; 2],
    preferred: Mask,

    block: BlockId,
    /// The index of the current instruction.
    now: u32,
    homes: Vec<Option<u8>>,
    /// The value in each occupied register.
    holders: [VReg; 64],
    occupied: Mask,
    /// The occupied registers whose values are in their spill slots too.
    saved: Mask,
    /// The registers that the header of the innermost loop has given out.
    expected: Mask,

    /// The parts of `held` that tell how each block ends, and how each loop starts.
    block_ends: Vec<Range<usize>>,
    loop_starts: Vec<Range<usize>>,
    held: Vec<Held>,

    spills: Spills,
    /// Until the end, the number of a spill slot here is that of a web.
    moves: Vec<Move>,
    output: Output,
    details: Details,
}

pub(super) fn allocate(
    function: &Function,
    flow: &Flow,
    problem: &Problem,
    environment: &MachineEnv,
) -> (Output, Details) {
    let usable = usable(environment);
    let outline = Outline::new(function, problem, usable[0] | usable[1]);
    let liveness = Liveness::new(function, problem, &outline);
    let webs = Webs::new(function, problem, &outline, &liveness);
    let mut allocator = Allocator {
        function,
        problem,
        flow,
        hints: Hints::new(function, problem, &webs),
        usable,
        preferred: mask(environment.preferred_regs_by_class.into_iter().flatten()),
        block: BlockId(0),
        now: 0,
        homes: vec![None; problem.num_vregs()],
        holders: [VReg::invalid(); 64],
        occupied: 0,
        saved: 0,
        expected: 0,
        block_ends: Vec::with_capacity(function.blocks.len()),
        loop_starts: Vec::with_capacity(outline.loops.len()),
        held: Vec::new(),
        spills: Spills::new(problem.num_vregs()),
        moves: Vec::new(),
        output: Output::default(),
        details: Details { first_places: vec![0; function.exits.len()], ..Details::default() },
        outline,
        liveness,
        webs,
    };
    for id in function.block_ids() {
        allocator.allocate_block(id);
    }
    allocator.place_stores();
    allocator.assign_slots();
    moves::resolve(allocator.moves, problem, environment, &mut allocator.output);
    (allocator.output, Details { liveness: allocator.liveness, ..allocator.details })
}

/// Those of `registers` that are `wanted`, unless there are none.
fn narrow(registers: Mask, wanted: Mask) -> Mask {
    if registers & wanted == 0 { registers } else { registers & wanted }
}

impl Allocator<'_> {
    fn allocate_block(&mut self, id: BlockId) {
        let block = self.function.block(id);
        self.block = id;
        self.now = block.instructions.start as u32;
        for home in members(self.occupied) {
            self.vacate(home);
        }
        self.start_block();
        let header_holds = self.outline.innermost_loop(id).map_or(0..0, |index| self.loop_starts[index].clone());
        self.expected = self.held[header_holds].iter().fold(0, |mask, held| mask | 1 << held.register);
        for index in block.instructions.clone() {
            self.now = index as u32;
            self.allocate_instruction();
        }
        let end = self.record_registers();
        self.block_ends.push(end);
        if let [header] = block.successors[..]
            && header <= id
        {
            let index = self.outline.loop_headed_by(header).expect("a back edge leads to a header");
            self.connect(id, header, self.loop_starts[index].clone());
        }
    }

    /// Adds what the registers now hold to `held`.
    fn record_registers(&mut self) -> Range<usize> {
        let start = self.held.len();
        for home in members(self.occupied) {
            let is_saved = contains(self.saved, home);
            self.held.push(Held { value: self.holders[home], register: home as u8, is_saved });
        }
        start..self.held.len()
    }

    fn find_held(&self, part: Range<usize>, value: VReg) -> Option<Held> {
        self.held[part].iter().find(|held| held.value == value).copied()
    }

    fn home(&self, value: VReg) -> Option<usize> {
        self.homes[value.vreg()].map(usize::from)
    }

    fn occupy(&mut self, home: usize, value: VReg, is_saved: bool) {
        self.holders[home] = value;
        self.homes[value.vreg()] = Some(home as u8);
        self.occupied |= 1 << home;
        self.saved |= Mask::from(is_saved) << home;
    }

    fn vacate(&mut self, home: usize) {
        self.homes[self.holders[home].vreg()] = None;
        self.occupied &= !(1 << home);
        self.saved &= !(1 << home);
    }

    /// A value's home, or else its spill slot.
    fn place(&mut self, value: VReg) -> Allocation {
        match self.home(value) {
            Some(home) => Allocation::reg(register(home)),
            None => self.slot(value),
        }
    }

    fn add_move(&mut self, instruction: u32, phase: Phase, class: RegClass, from: Allocation, to: Allocation) {
        self.moves.push(Move { instruction, phase, class, from, to });
    }

    /// The best of some registers for a value, which must not be none. `handy` are those that the instruction frees.
    fn pick(&self, value: VReg, registers: Mask, handy: Mask) -> usize {
        let web = self.webs.of(value);
        let mut best = narrow(registers, self.hints.pinned(value, web, self.now));
        let call = self.outline.calls_ahead.get(self.now as usize + 1).copied().unwrap_or(NEVER);
        if call != NEVER && self.webs.spans[web].end > after(call) {
            best = narrow(best, !self.problem.destroyed(call as usize));
        }
        for wanted in [self.hints.liked(value, web), !self.expected, handy, self.preferred] {
            best = narrow(best, wanted);
        }
        best.trailing_zeros() as usize
    }

    /// The first instruction from the current one on that uses a value's web.
    fn next_use(&self, value: VReg) -> u32 {
        let uses = self.webs.uses(self.webs.of(value));
        uses.get(uses.partition_point(|it| it.instruction < self.now)).map_or(NEVER, |it| it.instruction)
    }

    /// Roughly how many instructions run before a value is used, if no loop ends sooner than it has to.
    fn distance(&self, value: VReg) -> u64 {
        let web = self.webs.of(value);
        let next = self.next_use(value);
        let mut left_loops = 0;
        for index in self.outline.loops_around(self.block) {
            let Range { start, end } = self.outline.loops[index].instructions;
            if next < end {
                break;
            }
            if self.webs.spans[web].start <= before(start) {
                let uses = self.webs.uses(web);
                let first = uses.get(uses.partition_point(|it| it.instruction < start));
                if let Some(first) = first.filter(|first| first.instruction < end) {
                    return left_loops + u64::from(end - self.now + first.instruction - start);
                }
            }
            left_loops += LOOP_DISTANCE;
        }
        if next == NEVER { NO_USE } else { left_loops + u64::from(next - self.now) }
    }
}
