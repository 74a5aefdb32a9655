//! Decides where values are stored, and in which spill slots.
//!
//! A value that loses its register has to be in its slot by then. It can be stored right there, before a loop that it
//! does not change in, or once where it is defined. Whichever runs least often is chosen, so a call on a rare path costs
//! the usual path no store.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use regalloc2::{Allocation, Function as _, RegClass, SpillSlot, VReg};

use super::Allocator;
use super::moves::Phase;
use crate::allocation::masks::register;
use crate::ir::BlockId;

/// One store at the definition is preferred even if it runs a little more often than the others together.
const DEFINITION_DISCOUNT: f32 = 0.7;

#[derive(Clone, Copy, Default)]
struct Record {
    /// The register in which the value is first, and the instruction before which it is there.
    register: u8,
    defined_before: u32,
    /// How often the stores that it has asked for would run.
    weight: f32,
    /// The header of a loop on whose entry it is stored.
    stored_before: Option<BlockId>,
    is_stored_at_definition: bool,
}

struct Store {
    value: VReg,
    register: usize,
    instruction: u32,
    phase: Phase,
}

pub(super) struct Spills {
    /// For each value.
    records: Vec<Record>,
    stores: Vec<Store>,
    /// For each web that needs a slot, its class.
    classes: Vec<Option<RegClass>>,
}

impl Spills {
    pub fn new(values: usize) -> Self {
        Self { records: vec![Record::default(); values], stores: Vec::new(), classes: vec![None; values] }
    }

    pub fn note_definition(&mut self, value: VReg, register: usize, next_instruction: u32) {
        let record = &mut self.records[value.vreg()];
        record.register = register as u8;
        record.defined_before = next_instruction;
    }

    fn add(&mut self, store: Store, weight: f32) {
        self.records[store.value.vreg()].weight += weight;
        self.stores.push(store);
    }
}

impl Allocator<'_> {
    /// What stands for a value's slot until the slots are assigned.
    pub(super) fn slot(&mut self, value: VReg) -> Allocation {
        let web = self.webs.of(value);
        self.spills.classes[web] = Some(value.class());
        Allocation::stack(SpillSlot::new(web))
    }

    /// Sees to it that a value, which is in this register before this instruction, is in its slot by then.
    pub(super) fn require_store(&mut self, value: VReg, register: usize, block: BlockId, instruction: u32) {
        if self.spills.records[value.vreg()].stored_before.is_some_and(|header| self.flow.dominates(header, block)) {
            return;
        }
        let mut weight = self.outline.weight(block);
        let mut best = None;
        for index in self.outline.loops_around(block) {
            let around = &self.outline.loops[index];
            if around.header <= self.liveness.origins[value.vreg()] {
                break;
            }
            if around.entry_weight <= weight
                && self.flow.dominates(around.header, block)
                && let Some(held) = self.find_held(self.loop_starts[index].clone(), value)
            {
                weight = around.entry_weight;
                best = Some((around.header, usize::from(held.register)));
            }
        }
        let Some((header, register)) = best else {
            return self.spills.add(Store { value, register, instruction, phase: Phase::Stores }, weight);
        };
        self.spills.records[value.vreg()].stored_before = Some(header);
        for &entry in self.function.block(header).predecessors.iter().filter(|&&id| id < header) {
            let instruction = self.function.block(entry).instructions.end as u32 - 1;
            self.spills
                .add(Store { value, register, instruction, phase: Phase::LoopEntry }, self.outline.weight(entry));
        }
    }

    pub(super) fn place_stores(&mut self) {
        for mut store in std::mem::take(&mut self.spills.stores) {
            let origin = self.liveness.origins[store.value.vreg()];
            let record = &mut self.spills.records[store.value.vreg()];
            if record.is_stored_at_definition {
                continue;
            }
            // Nothing can follow the instruction that ends a block.
            let is_possible = (record.defined_before as usize) < self.function.block(origin).instructions.end;
            if is_possible && record.weight >= DEFINITION_DISCOUNT * self.outline.weight(origin) {
                record.is_stored_at_definition = true;
                store.register = record.register.into();
                store.instruction = record.defined_before;
                store.phase = Phase::Definitions;
            }
            let slot = self.slot(store.value);
            let from = Allocation::reg(register(store.register));
            self.add_move(store.instruction, store.phase, store.value.class(), from, slot);
        }
    }

    /// Webs whose spans do not overlap share a slot.
    pub(super) fn assign_slots(&mut self) {
        let classes = self.spills.classes.iter().enumerate();
        let mut webs: Vec<_> = classes.filter_map(|(web, &class)| Some((web, class?))).collect();
        webs.sort_unstable_by_key(|&(web, _)| self.webs.spans[web].start);
        let mut slots = vec![0; self.spills.classes.len()];
        // By class, each slot with the point from which it is free.
        let mut known: [BinaryHeap<Reverse<(u32, usize)>>; 2] = Default::default();
        for (web, class) in webs {
            let span = &self.webs.spans[web];
            let known = &mut known[class as usize];
            slots[web] = match known.peek() {
                Some(&Reverse((free_from, slot))) if free_from <= span.start => {
                    known.pop();
                    slot
                }
                _ => {
                    let slot = self.output.num_spillslots;
                    self.output.num_spillslots += self.problem.spillslot_size(class);
                    slot
                }
            };
            known.push(Reverse((span.end, slots[web])));
        }
        let in_moves = self.moves.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
        for place in in_moves.chain(&mut self.output.allocs).chain(&mut self.details.exit_places) {
            if let Some(web) = place.as_stack() {
                *place = Allocation::stack(SpillSlot::new(slots[web.index()]));
            }
        }
    }
}
