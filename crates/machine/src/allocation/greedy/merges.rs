//! Decides what the registers hold where paths join, and makes each path arrive so.

use std::ops::Range;

use regalloc2::{Allocation, VReg};
use smallvec::SmallVec;

use super::liveness::before;
use super::moves::Phase;
use super::outline::NEVER;
use super::{Allocator, Held, LOOP_DISTANCE, NO_USE};
use crate::allocation::masks::{Mask, contains, register};
use crate::ir::BlockId;

/// The share of a block's runs below which a path may be given work for the sake of the others.
const RARE: f32 = 0.1;
/// How many registers a loop leaves free at least, if any of its blocks needs that many for its own values.
const MIN_TEMPORARIES: u32 = 3;

/// A value that may be given a register at the start of a block.
#[derive(Clone, Copy)]
struct Candidate {
    value: VReg,
    /// Its position, if it is a parameter of the block.
    parameter: Option<usize>,
    /// Where the likeliest path that has it in a register has it.
    register: Option<u8>,
    is_saved: bool,
}

/// How a value arrives at a block, in shares of the runs that come along forward edges.
#[derive(Default)]
struct Arrival {
    without_register: f32,
    /// It is not in the slot that it would have in the block.
    unsaved: f32,
    /// It is in the slot of another web, and in no register.
    in_other_slot: f32,
}

type Candidates = SmallVec<[Candidate; 16]>;

impl Allocator<'_> {
    pub(super) fn start_block(&mut self) {
        let block = self.function.block(self.block);
        let forward = &block.predecessors[..block.predecessors.partition_point(|&id| id < self.block)];
        let rank = |id: BlockId| (self.outline.weight(id).to_bits(), self.block_ends[id.index()].len());
        let Some(likeliest) = forward.iter().copied().max_by_key(|&id| rank(id)) else { return };
        let inherited = self.block_ends[likeliest.index()].clone();
        if block.predecessors.len() == 1 && block.parameters.is_empty() {
            for index in inherited {
                let Held { value, register, is_saved } = self.held[index];
                if self.is_live_here(value) {
                    self.occupy(register.into(), value, is_saved);
                }
            }
            return;
        }
        let mut candidates = Candidates::new();
        let candidate = |value, parameter| Candidate { value, parameter, register: None, is_saved: false };
        for index in inherited {
            if self.is_live_here(self.held[index].value) {
                candidates.push(candidate(self.held[index].value, None));
            }
        }
        for (position, &parameter) in self.problem.parameters(self.block).iter().enumerate() {
            if self.is_live_here(parameter) {
                candidates.push(candidate(parameter, Some(position)));
            }
        }
        let headed = self.outline.loop_headed_by(self.block);
        if let Some(index) = headed {
            let inherited = self.block_ends[likeliest.index()].clone();
            let is_in_memory = |&&value: &&VReg| self.find_held(inherited.clone(), value).is_none();
            let in_memory = self.liveness.entering(self.block).iter().filter(is_in_memory);
            candidates.extend(in_memory.map(|&value| candidate(value, None)));
            self.choose_for_loop(index, forward, candidates);
        } else {
            self.choose_for_merge(forward, candidates);
        }
        let start = self.record_registers();
        for &predecessor in forward {
            self.connect(predecessor, self.block, start.clone());
        }
        if let Some(index) = headed {
            for held in &self.held[start.clone()] {
                self.hints.pin(
                    self.webs.of(held.value),
                    held.register.into(),
                    self.outline.loops[index].instructions.end,
                );
            }
            self.loop_starts.push(start);
        }
    }

    fn is_live_here(&mut self, value: VReg) -> bool {
        self.liveness.is_live_at(value, before(self.now))
    }

    /// Looks at each forward edge, and fills in the candidate's register and whether it is saved.
    fn survey(&self, forward: &[BlockId], candidate: &mut Candidate) -> Arrival {
        let total: f32 = forward.iter().map(|&id| self.outline.weight(id)).sum();
        let mut arrival = Arrival::default();
        let mut best_share = 0.0;
        let mut is_one_web = true;
        for &id in forward {
            let share = self.outline.weight(id) / total;
            let value = candidate.parameter.map_or(candidate.value, |position| self.problem.arguments(id)[position]);
            let is_same_web = self.webs.of(value) == self.webs.of(candidate.value);
            is_one_web &= is_same_web;
            let held = self.find_held(self.block_ends[id.index()].clone(), value);
            match held {
                Some(held) if share > best_share => (best_share, candidate.register) = (share, Some(held.register)),
                Some(_) => {}
                None => arrival.without_register += share,
            }
            if !is_same_web || held.is_some_and(|held| !held.is_saved) {
                arrival.unsaved += share;
            }
            if !is_same_web && held.is_none() {
                arrival.in_other_slot += share;
            }
        }
        candidate.is_saved = is_one_web && arrival.unsaved < RARE;
        arrival
    }

    /// A value gets a register if that costs no more loads and stores than leaving it in memory.
    fn choose_for_merge(&mut self, forward: &[BlockId], mut candidates: Candidates) {
        let call = self.outline.calls_ahead[self.now as usize];
        candidates.retain(|candidate| {
            let arrival = self.survey(forward, candidate);
            if arrival.without_register == 0.0 {
                return true;
            }
            let distance = self.distance(candidate.value);
            let is_call_first = call != NEVER && call < self.next_use(candidate.value);
            let later_load = match distance {
                _ if is_call_first => 0.0,
                NO_USE => 0.0,
                LOOP_DISTANCE.. => 0.25,
                _ => 0.9,
            };
            let later_store = if is_call_first && !candidate.is_saved { 1.0 } else { 0.0 };
            arrival.without_register + later_store <= arrival.unsaved + arrival.in_other_slot + later_load
        });
        for usable in self.usable {
            let mut chosen = self.of_class(&candidates, usable);
            if chosen.len() > usable.count_ones() as usize {
                chosen.sort_by_cached_key(|candidate| self.distance(candidate.value));
                chosen.truncate(usable.count_ones() as usize);
            }
            self.give_registers(&chosen, usable);
        }
    }

    fn of_class(&self, candidates: &[Candidate], usable: Mask) -> Candidates {
        candidates.iter().filter(|it| self.usable[it.value.class() as usize] == usable).copied().collect()
    }

    /// The registers go to the values that a turn uses most, but for those that the loop needs for its temporaries.
    fn choose_for_loop(&mut self, index: usize, forward: &[BlockId], mut candidates: Candidates) {
        for candidate in &mut candidates {
            self.survey(forward, candidate);
            candidate.is_saved &= candidate.parameter.is_none();
        }
        let turns = self.outline.weight(self.block);
        let calls = self.outline.loops[index].call_weight / turns;
        let pressure = self.liveness.pressures[index];
        for (class, usable) in self.usable.into_iter().enumerate() {
            let of_class = self.of_class(&candidates, usable);
            let mut ranked: Vec<_> = of_class.iter().map(|it| (self.gain_in_loop(index, it) / turns, *it)).collect();
            ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
            let parameters = of_class.iter().filter(|it| it.parameter.is_some()).count() as u32;
            let most_temporaries = pressure.highest[class].saturating_sub(parameters);
            let temporaries =
                pressure.usual[class].saturating_sub(parameters).max(most_temporaries.min(MIN_TEMPORARIES));
            let safe = usable & !self.outline.loops[index].clobbered;
            let (mut sheltered, mut exposed) = (Candidates::new(), Candidates::new());
            for (gain, candidate) in ranked {
                let is_parameter = candidate.parameter.is_some();
                let left = usable.count_ones() - (sheltered.len() + exposed.len()) as u32;
                let needed = match gain {
                    2.0.. if is_parameter => temporaries.min(1),
                    RARE.. => temporaries,
                    _ if candidate.register.is_some() && calls < RARE => most_temporaries,
                    _ => continue,
                };
                let outweighs_calls = if calls < 1.0 - RARE {
                    gain > calls
                } else {
                    is_parameter && self.next_use(candidate.value) <= self.outline.calls_ahead[self.now as usize]
                };
                let is_safe_enough = outweighs_calls || calls < RARE || safe != usable;
                if left > needed && sheltered.len() < safe.count_ones() as usize && is_safe_enough {
                    sheltered.push(candidate);
                } else if left > needed && outweighs_calls {
                    exposed.push(candidate);
                }
            }
            self.give_registers(&sheltered, safe);
            self.give_registers(&exposed, usable);
        }
    }

    /// How many loads and stores a register would spare a value in a loop.
    fn gain_in_loop(&self, index: usize, candidate: &Candidate) -> f32 {
        let Range { start, end } = self.outline.loops[index].instructions;
        let uses = self.webs.uses(self.webs.of(candidate.value));
        let from_start = &uses[uses.partition_point(|it| it.instruction < start)..];
        let loads: f32 = from_start.iter().take_while(|it| it.instruction < end).map(|it| it.weight).sum();
        if candidate.parameter.is_some() { 2.0 * loads + RARE * self.outline.weight(self.block) } else { loads }
    }

    /// There are enough free ones among `registers`. Each value stays where it is if it can.
    fn give_registers(&mut self, chosen: &[Candidate], registers: Mask) {
        for is_staying in [true, false] {
            for &Candidate { value, parameter, register, is_saved } in chosen {
                let free = registers & !self.occupied;
                let home = match register.map(usize::from) {
                    _ if self.home(value).is_some() => continue,
                    Some(own) if contains(free, own) => own,
                    _ if is_staying => continue,
                    _ => self.pick(value, free, 0),
                };
                self.occupy(home, value, is_saved);
                self.hints.note(self.webs.of(value), home, self.now);
                if parameter.is_some() {
                    self.spills.note_definition(value, home, self.now);
                }
            }
        }
    }

    /// Adds the moves that take the registers from how `source` ends to how `target` starts.
    pub(super) fn connect(&mut self, source: BlockId, target: BlockId, start: Range<usize>) {
        let end = self.block_ends[source.index()].clone();
        let jump = self.function.block(source).instructions.end as u32 - 1;
        for index in end.clone() {
            let Held { value, register, is_saved } = self.held[index];
            let is_carried =
                if target > source { self.is_live_here(value) } else { self.liveness.origins[value.vreg()] < target };
            if is_carried && !is_saved && self.find_held(start.clone(), value).is_none_or(|held| held.is_saved) {
                self.require_store(value, register.into(), source, jump);
            }
        }
        for index in start.clone() {
            let Held { value, register: home, .. } = self.held[index];
            if self.liveness.origins[value.vreg()] != target {
                self.move_on_edge(value, end.clone(), jump, Allocation::reg(register(home.into())));
            }
        }
        for (&argument, &parameter) in self.problem.arguments(source).iter().zip(self.problem.parameters(target)) {
            let held = self.find_held(start.clone(), parameter);
            if let Some(held) = held {
                self.move_on_edge(argument, end.clone(), jump, Allocation::reg(register(held.register.into())));
            }
            if held.is_some_and(|held| !held.is_saved) || self.liveness.is_unused(parameter) {
                continue;
            }
            if self.webs.of(argument) != self.webs.of(parameter) {
                let slot = self.slot(parameter);
                self.move_on_edge(argument, end.clone(), jump, slot);
            } else if let Some(held) = self.find_held(end.clone(), argument).filter(|held| !held.is_saved) {
                self.require_store(argument, held.register.into(), source, jump);
            }
        }
    }

    fn move_on_edge(&mut self, value: VReg, end: Range<usize>, jump: u32, to: Allocation) {
        let from = match self.find_held(end, value) {
            Some(held) => Allocation::reg(register(held.register.into())),
            None => self.slot(value),
        };
        if from != to {
            self.add_move(jump, Phase::Operands, value.class(), from, to);
        }
    }
}
