//! Finds places for the operands of one instruction.

use regalloc2::{Allocation, Function as _, Inst, Operand, OperandConstraint, OperandKind, OperandPos, VReg};
use smallvec::SmallVec;

use super::liveness::after;
use super::moves::Phase;
use super::{Allocator, LOOP_DISTANCE};
use crate::allocation::ExitTime;
use crate::allocation::demands::vreg;
use crate::allocation::masks::{Mask, contains, fixed_register, members, number, register};

/// What has been settled for the current instruction.
struct Settled<'a> {
    operands: &'a [Operand],
    /// Where its operands' places start in the output, and its moves among all moves.
    first_place: usize,
    first_move: usize,
    /// Its clobbers and its fixed results.
    destroyed: Mask,
    /// The registers that it reads, and those into which a value is moved for it.
    locked: Mask,
    /// Those that it reads and that no result may share.
    lasting: Mask,
    written: Mask,
}

impl<'a> Settled<'a> {
    fn of_kind(&self, kind: OperandKind) -> impl Iterator<Item = (usize, Operand)> + use<'a> {
        self.operands.iter().copied().enumerate().filter(move |(_, operand)| operand.kind() == kind)
    }

    /// Whether an input's register has to outlast the clobbers, or to become that of a result.
    fn is_lasting(&self, index: usize) -> bool {
        self.operands[index].pos() == OperandPos::Late
            || self.operands.iter().any(|other| other.constraint() == OperandConstraint::Reuse(index))
    }

    fn reads(&self, value: VReg, how: impl Fn(Operand) -> bool) -> bool {
        self.operands.iter().any(|&operand| operand.vreg() == value && how(operand))
    }
}

impl Allocator<'_> {
    pub(super) fn allocate_instruction(&mut self) {
        let operands = self.problem.inst_operands(Inst::new(self.now as usize));
        let first_place = self.output.allocs.len();
        self.output.inst_alloc_offsets.push(first_place as u32);
        self.output.allocs.resize(first_place + operands.len(), Allocation::none());
        let mut settled = Settled {
            operands,
            first_place,
            first_move: self.moves.len(),
            destroyed: self.problem.destroyed(self.now as usize),
            locked: 0,
            lasting: 0,
            written: 0,
        };
        self.place_inputs(&mut settled);
        self.place_results(&mut settled);
        self.details.has_live_floats.push((self.occupied | settled.locked | settled.written) & self.usable[1] != 0);
        self.report_places(&settled, OperandPos::Early);
        for home in members(settled.destroyed & self.occupied) {
            self.vacate(home);
        }
        self.report_places(&settled, OperandPos::Late);
        for (_, input) in settled.of_kind(OperandKind::Use) {
            if let Some(home) = self.home(input.vreg())
                && !self.survives(input.vreg())
            {
                self.vacate(home);
            }
        }
        for (index, result) in settled.of_kind(OperandKind::Def) {
            if self.survives(result.vreg()) {
                let home = self.register_of(&settled, index);
                self.occupy(home, result.vreg(), false);
                self.hints.note(self.webs.of(result.vreg()), home, self.now);
                self.spills.note_definition(result.vreg(), home, self.now + 1);
            }
        }
    }

    fn survives(&mut self, value: VReg) -> bool {
        self.liveness.is_live_at(value, after(self.now))
    }

    /// Whether a value still matters once the instruction has written its results.
    fn outlasts(&mut self, settled: &Settled, value: VReg) -> bool {
        self.survives(value) || settled.reads(value, |operand| operand.pos() == OperandPos::Late)
    }

    fn register_of(&self, settled: &Settled, operand: usize) -> usize {
        number(self.output.allocs[settled.first_place + operand].as_reg().expect("it was given a register"))
    }

    fn give_input(&mut self, settled: &mut Settled, index: usize, place: usize) {
        self.output.allocs[settled.first_place + index] = Allocation::reg(register(place));
        settled.locked |= 1 << place;
        settled.lasting |= Mask::from(settled.is_lasting(index)) << place;
    }

    fn move_into(&mut self, value: VReg, from: Allocation, place: usize) {
        self.add_move(self.now, Phase::Operands, value.class(), from, Allocation::reg(register(place)));
    }

    fn place_inputs(&mut self, settled: &mut Settled) {
        let mut replaced: Mask = 0;
        for (index, input) in settled.of_kind(OperandKind::Use) {
            let Some(fixed) = fixed_register(&input) else { continue };
            if self.home(input.vreg()) != Some(fixed) {
                let from = self.place(input.vreg());
                self.move_into(input.vreg(), from, fixed);
                replaced |= 1 << fixed;
            }
            self.give_input(settled, index, fixed);
        }
        let mut unplaced: SmallVec<[(usize, Allocation); 4]> = SmallVec::new();
        for (index, input) in settled.of_kind(OperandKind::Use) {
            if input.constraint() != OperandConstraint::Reg {
                continue;
            }
            let unfit =
                replaced | if settled.destroyed != 0 && settled.is_lasting(index) { settled.destroyed } else { 0 };
            match self.home(input.vreg()) {
                Some(home) if !contains(unfit, home) => self.give_input(settled, index, home),
                _ => unplaced.push((index, self.place(input.vreg()))),
            }
        }
        if replaced | settled.destroyed != 0 {
            self.make_way(settled, replaced);
        }
        for (index, from) in unplaced {
            self.load_input(settled, index, from);
        }
    }

    /// Rescues what is in the registers that are `replaced` by fixed inputs, or that the instruction destroys.
    fn make_way(&mut self, settled: &mut Settled, replaced: Mask) {
        let mut threatened: SmallVec<[(u64, usize); 16]> = SmallVec::new();
        let refuges = (self.usable[0] | self.usable[1]) & !(self.occupied | settled.destroyed | settled.locked);
        for home in members((replaced | settled.destroyed) & self.occupied) {
            let value = self.holders[home];
            let is_read_there = || settled.reads(value, |operand| operand.constraint() == OperandConstraint::Any);
            if self.outlasts(settled, value) || contains(replaced, home) && is_read_there() {
                threatened.push((if refuges == 0 { 0 } else { self.distance(value) }, home));
            }
        }
        threatened.sort_unstable();
        for (distance, home) in threatened {
            let value = self.holders[home];
            let is_saved = contains(self.saved, home);
            let free = refuges & self.usable[value.class() as usize] & !self.occupied;
            if free == 0 || is_saved && distance >= LOOP_DISTANCE {
                self.save(home, Allocation::reg(register(home)));
                continue;
            }
            let refuge = self.pick(value, free, 0);
            self.move_into(value, Allocation::reg(register(home)), refuge);
            self.vacate(home);
            self.occupy(refuge, value, is_saved);
            settled.locked |= 1 << refuge;
        }
        for home in members(replaced & self.occupied) {
            self.vacate(home);
        }
        for (_, input) in settled.of_kind(OperandKind::Use) {
            if let Some(fixed) = fixed_register(&input).filter(|_| self.home(input.vreg()).is_none()) {
                // It is saved, or else it dies here.
                self.occupy(fixed, input.vreg(), true);
            }
        }
    }

    fn load_input(&mut self, settled: &mut Settled, index: usize, from: Allocation) {
        let value = settled.operands[index].vreg();
        match self.home(value) {
            Some(refuge) if !contains(settled.destroyed, refuge) => return self.give_input(settled, index, refuge),
            Some(doomed) => self.vacate(doomed),
            None => {}
        }
        let unfit = settled.locked | if settled.is_lasting(index) { settled.destroyed } else { 0 };
        let home = self.take(settled, value, self.usable[value.class() as usize] & !unfit);
        self.move_into(value, from, home);
        // It is saved, or else it dies here.
        self.occupy(home, value, true);
        self.hints.note(self.webs.of(value), home, self.now);
        self.give_input(settled, index, home);
    }

    fn place_results(&mut self, settled: &mut Settled) {
        // Those that have the least choice go first.
        for (index, result) in settled.of_kind(OperandKind::Def) {
            let place = match result.constraint() {
                OperandConstraint::FixedReg(fixed) => number(fixed),
                OperandConstraint::Reuse(input) => self.overwrite(settled, result.vreg(), input),
                _ if result.pos() == OperandPos::Early => {
                    let unfit = settled.locked | settled.destroyed | settled.written;
                    self.take(settled, result.vreg(), self.usable[result.class() as usize] & !unfit)
                }
                _ => continue,
            };
            self.give_result(settled, index, place);
        }
        for (index, result) in settled.of_kind(OperandKind::Def) {
            if result.constraint() == OperandConstraint::Reg && result.pos() == OperandPos::Late {
                let place = self.choose_late_result(settled, result.vreg());
                self.give_result(settled, index, place);
            }
        }
    }

    fn give_result(&mut self, settled: &mut Settled, index: usize, place: usize) {
        self.output.allocs[settled.first_place + index] = Allocation::reg(register(place));
        settled.written |= 1 << place;
    }

    fn choose_late_result(&mut self, settled: &Settled, result: VReg) -> usize {
        let mut dying: Mask = 0;
        for (_, input) in settled.of_kind(OperandKind::Use) {
            if let Some(home) = self.home(input.vreg())
                && !self.outlasts(settled, input.vreg())
            {
                dying |= 1 << home;
            }
        }
        let fit = self.usable[result.class() as usize] & !(settled.lasting | settled.destroyed | settled.written);
        match fit & (dying | !self.occupied) {
            0 => self.take(settled, result, fit),
            free => self.pick(result, free, dying),
        }
    }

    /// Gives the register of an input that a result replaces, and keeps the input elsewhere if it is still needed.
    fn overwrite(&mut self, settled: &mut Settled, result: VReg, input: usize) -> usize {
        let value = settled.operands[input].vreg();
        let home = self.register_of(settled, input);
        if !self.outlasts(settled, value) {
            return home;
        }
        let others = self.usable[value.class() as usize] & !(settled.locked | settled.destroyed | settled.written);
        let web = self.webs.of(result);
        let is_result_in_place = self.hints.liked(result, web) == 1 << home;
        let spare = self.take(settled, if is_result_in_place { value } else { result }, others | 1 << home);
        if spare == home {
            return home;
        }
        let from = self.origin(settled, home);
        self.move_into(value, from, spare);
        if is_result_in_place {
            let is_saved = contains(self.saved, home);
            self.vacate(home);
            self.occupy(spare, value, is_saved);
            settled.locked |= 1 << spare;
            return home;
        }
        self.give_input(settled, input, spare);
        spare
    }

    /// One of these registers, for `value`. If none is empty, that of the value which is cheapest to do without is emptied.
    fn take(&mut self, settled: &Settled, value: VReg, registers: Mask) -> usize {
        if registers & !self.occupied != 0 {
            return self.pick(value, registers & !self.occupied, 0);
        }
        let header = self.outline.innermost_loop(self.block).map(|index| self.outline.loops[index].header);
        // The uses by this instruction are not among those to come.
        self.now += 1;
        let victim = members(registers).max_by_key(|&home| {
            let holder = self.holders[home];
            let is_invariant = header.is_some_and(|header| self.liveness.origins[holder.vreg()] < header);
            let is_store_free = is_invariant || contains(self.saved, home);
            let is_read_now = settled.reads(holder, |operand| operand.constraint() == OperandConstraint::Any);
            (!is_read_now || is_store_free, (self.distance(holder) + 1) << u32::from(is_store_free))
        });
        self.now -= 1;
        let victim = victim.expect("no instruction needs every register");
        self.save(victim, self.origin(settled, victim));
        self.vacate(victim);
        victim
    }

    /// Where the value in a register was before the instruction's moves.
    fn origin(&self, settled: &Settled, home: usize) -> Allocation {
        let place = Allocation::reg(register(home));
        self.moves[settled.first_move..].iter().find(|it| it.to == place).map_or(place, |it| it.from)
    }

    /// `origin` is where the value was before the instruction's moves.
    fn save(&mut self, home: usize, origin: Allocation) {
        if !contains(self.saved, home) {
            self.saved |= 1 << home;
            let from = origin.as_reg().expect("what comes from its slot is saved");
            self.require_store(self.holders[home], number(from), self.block, self.now);
        }
    }

    /// Says where the values are that may be anywhere and are read at this time: inputs, and the exit's state.
    fn report_places(&mut self, settled: &Settled, time: OperandPos) {
        for (index, input) in settled.of_kind(OperandKind::Use) {
            if input.constraint() == OperandConstraint::Any && input.pos() == time {
                self.output.allocs[settled.first_place + index] = self.place(input.vreg());
            }
        }
        let Some(exit) = self.function.instructions[self.now as usize].exit else { return };
        let exit_time = self.problem.instructions[self.now as usize].exit_time;
        if (exit_time == ExitTime::Early) != (time == OperandPos::Early) {
            return;
        }
        self.details.first_places[exit.index()] = self.details.exit_places.len() as u32;
        for &state_register in self.function.state_at(exit) {
            let place = if exit_time == ExitTime::Undone(state_register) {
                let (result, _) = settled.of_kind(OperandKind::Def).next().expect("what is undone has a result");
                self.output.allocs[settled.first_place + result]
            } else {
                self.place(vreg(self.function, state_register))
            };
            self.details.exit_places.push(place);
        }
    }
}
