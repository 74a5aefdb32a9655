//! The allocator for drafts: one forward pass, with no register live from one block to the next.
//!
//! It gives its answer in regalloc2's form, so that what follows, and regalloc2's checker, serve both allocators.

use regalloc2::{
    Allocation, Edit, Function as _, Inst, MachineEnv, Operand, OperandConstraint, OperandKind, OperandPos, Output,
    ProgPoint, RegClass, SpillSlot, VReg,
};

use super::masks::{Mask, fixed_register, members, number, register, usable};
use super::problem::Problem;

#[derive(Clone, Copy, Default)]
struct Value {
    /// The last instruction that mentions it.
    last_use: u32,
    register: Option<u8>,
    /// Once it has been spilled. A value never changes, so the slot stays right.
    slot: Option<u32>,
}

struct Allocator<'a> {
    problem: &'a Problem,
    output: Output,
    values: Vec<Value>,
    /// The value in each occupied register.
    holders: [usize; 64],
    occupied: Mask,
    /// The registers of each class.
    usable: [Mask; 2],
    free_slots: [Vec<u32>; 2],
    /// The index of the current instruction.
    now: u32,
}

pub(super) fn allocate(problem: &Problem, environment: &MachineEnv) -> Output {
    let mut allocator = Allocator {
        problem,
        output: Output::default(),
        values: vec![Value::default(); problem.num_vregs()],
        holders: [0; 64],
        occupied: 0,
        usable: usable(environment),
        free_slots: Default::default(),
        now: 0,
    };
    for index in 0..problem.num_insts() {
        for operand in problem.inst_operands(Inst::new(index)) {
            allocator.values[operand.vreg().vreg()].last_use = index as u32;
        }
    }
    for index in 0..problem.num_insts() {
        allocator.now = index as u32;
        allocator.instruction(Inst::new(index));
    }
    allocator.output
}

impl Allocator<'_> {
    fn instruction(&mut self, inst: Inst) {
        let operands = self.problem.inst_operands(inst);
        let first = self.output.allocs.len();
        self.output.inst_alloc_offsets.push(first as u32);
        self.output.allocs.resize(first + operands.len(), Allocation::none());
        let destroyed = self.problem.destroyed(inst.index());
        let inputs = operands.iter().filter(|operand| operand.kind() == OperandKind::Use);
        let reserved = inputs.filter_map(fixed_register).fold(0, |mask: Mask, fixed| mask | 1 << fixed);
        for holder in members(destroyed & self.occupied) {
            if self.values[self.holders[holder]].last_use > self.now {
                self.save(holder);
            }
        }
        let (read, lasting) = self.place_inputs(operands, first, reserved, destroyed);
        self.place_results(operands, first, read, lasting, destroyed);
        for operand in operands {
            self.release_if_dead(operand.vreg());
        }
    }

    /// Gives the registers that are read, and those of them that the instruction's results must leave alone.
    fn place_inputs(&mut self, operands: &[Operand], first: usize, reserved: Mask, destroyed: Mask) -> (Mask, Mask) {
        let inputs = || operands.iter().enumerate().filter(|(_, operand)| operand.kind() == OperandKind::Use);
        let mut read: Mask = 0;
        let mut lasting: Mask = 0;
        for (index, operand) in inputs() {
            let Some(fixed) = fixed_register(operand) else { continue };
            if self.values[operand.vreg().vreg()].register != Some(fixed as u8) {
                self.evict(fixed);
                self.copy_into(operand.vreg(), fixed);
            }
            read |= 1 << fixed;
            self.output.allocs[first + index] = Allocation::reg(register(fixed));
        }
        for (index, operand) in inputs().filter(|(_, operand)| fixed_register(operand).is_none()) {
            let value = self.values[operand.vreg().vreg()];
            let is_late = operand.pos() == OperandPos::Late;
            let is_overwritten = operands.iter().any(|other| other.constraint() == OperandConstraint::Reuse(index));
            let unfit = if is_late || is_overwritten { destroyed } else { 0 };
            let needs_copy = is_overwritten && value.last_use > self.now;
            let place = match value.register.map(usize::from) {
                Some(held) if unfit >> held & 1 == 0 && !needs_copy => held,
                None if operand.constraint() == OperandConstraint::Any => {
                    self.output.allocs[first + index] = self.location(operand.vreg());
                    continue;
                }
                held => {
                    let own = held.map_or(0, |held| 1 << held);
                    let chosen = self.choose(operand.class(), read | reserved | destroyed | own);
                    self.copy_into(operand.vreg(), chosen);
                    if held.is_none() && !is_overwritten {
                        self.occupy(chosen, operand.vreg());
                    }
                    chosen
                }
            };
            read |= 1 << place;
            if is_late || is_overwritten {
                lasting |= 1 << place;
            }
            self.output.allocs[first + index] = Allocation::reg(register(place));
        }
        (read, lasting)
    }

    fn place_results(&mut self, operands: &[Operand], first: usize, read: Mask, lasting: Mask, destroyed: Mask) {
        let dying = members(read & self.occupied).filter(|&held| self.values[self.holders[held]].last_use == self.now);
        let reusable = dying.fold(0, |mask: Mask, held| mask | 1 << held) & !lasting & !destroyed;
        let mut written: Mask = 0;
        let results = || operands.iter().enumerate().filter(|(_, operand)| operand.kind() == OperandKind::Def);
        for (index, operand) in results() {
            let at_hand = reusable & !written & self.usable[operand.class() as usize];
            let place = match operand.constraint() {
                OperandConstraint::FixedReg(fixed) => number(fixed),
                OperandConstraint::Reuse(input) => {
                    number(self.output.allocs[first + input].as_reg().expect("it was given a register"))
                }
                _ if operand.pos() == OperandPos::Late && at_hand != 0 => at_hand.trailing_zeros() as usize,
                _ => self.choose(operand.class(), read | written | destroyed),
            };
            written |= 1 << place;
            self.output.allocs[first + index] = Allocation::reg(register(place));
        }
        for holder in members((destroyed | written) & self.occupied) {
            self.vacate(holder);
        }
        for (index, operand) in results() {
            let place = self.output.allocs[first + index].as_reg().expect("a result is in a register");
            self.occupy(number(place), operand.vreg());
        }
    }

    /// An empty register, which if need be is emptied of the value that is needed for longest.
    fn choose(&mut self, class: RegClass, excluded: Mask) -> usize {
        let candidates = self.usable[class as usize] & !excluded;
        if let Some(empty) = members(candidates & !self.occupied).next() {
            return empty;
        }
        let chosen = members(candidates).max_by_key(|&held| self.values[self.holders[held]].last_use);
        let chosen = chosen.expect("no instruction needs every register");
        self.evict(chosen);
        chosen
    }

    fn location(&self, value: VReg) -> Allocation {
        match self.values[value.vreg()] {
            Value { register: Some(held), .. } => Allocation::reg(register(held.into())),
            Value { slot, .. } => Allocation::stack(SpillSlot::new(slot.expect("a live value is somewhere") as usize)),
        }
    }

    fn add_move(&mut self, from: Allocation, to: Allocation) {
        self.output.edits.push((ProgPoint::before(Inst::new(self.now as usize)), Edit::Move { from, to }));
    }

    fn copy_into(&mut self, value: VReg, target: usize) {
        self.add_move(self.location(value), Allocation::reg(register(target)));
    }

    fn occupy(&mut self, place: usize, value: VReg) {
        self.holders[place] = value.vreg();
        self.values[value.vreg()].register = Some(place as u8);
        self.occupied |= 1 << place;
    }

    fn vacate(&mut self, place: usize) {
        self.values[self.holders[place]].register = None;
        self.occupied &= !(1 << place);
    }

    /// Makes sure that the value in a register is also in a spill slot.
    fn save(&mut self, place: usize) {
        let holder = self.holders[place];
        if self.values[holder].slot.is_some() {
            return;
        }
        let class = register(place).class();
        let slot = self.free_slots[class as usize].pop().unwrap_or_else(|| {
            let slot = self.output.num_spillslots as u32;
            self.output.num_spillslots += self.problem.spillslot_size(class);
            slot
        });
        self.values[holder].slot = Some(slot);
        self.add_move(Allocation::reg(register(place)), Allocation::stack(SpillSlot::new(slot as usize)));
    }

    fn evict(&mut self, place: usize) {
        if self.occupied >> place & 1 != 0 {
            self.save(place);
            self.vacate(place);
        }
    }

    fn release_if_dead(&mut self, value: VReg) {
        let Value { last_use, register, slot } = self.values[value.vreg()];
        if last_use > self.now {
            return;
        }
        if let Some(place) = register {
            self.vacate(place.into());
        }
        self.free_slots[value.class() as usize].extend(slot);
        self.values[value.vreg()].slot = None;
    }
}
