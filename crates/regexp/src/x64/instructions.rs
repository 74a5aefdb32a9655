//! The code for each instruction, and for resuming at the entries that it pushes.

use std::mem::offset_of;
use std::sync::atomic::{AtomicBool, Ordering};

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::Search;
use super::emitter::{ENTRY_SIZE, Emitter, FIRST_VALUE, pair_offset};
use crate::input::{Direction, Encoding, FIRST_ASTRAL, FIRST_LEAD, FIRST_TRAIL, LAST_TRAIL};
use crate::outlook::Outlook;
use crate::program::{ClassId, Instruction, Pair, Target, UNSET, Unit};
use crate::unicode::Folding;

const LEADS: (u32, u32) = (FIRST_LEAD, FIRST_TRAIL - 1);
const TRAILS: (u32, u32) = (FIRST_TRAIL, LAST_TRAIL);

impl Emitter<'_> {
    /// Gives `None` if `stop` is raised meanwhile.
    pub fn instructions(&mut self, stop: &AtomicBool) -> Option<()> {
        let program = self.program;
        let reachable: Vec<_> =
            program.instructions.iter().enumerate().filter(|&(index, _)| self.arrivals[index].top.is_some()).collect();
        for &(index, instruction) in &reachable {
            if stop.load(Ordering::Relaxed) {
                return None;
            }
            self.ahead = self.ahead | self.ahead_by_jump[index];
            if self.arrivals[index].is_loop_head {
                self.ahead = Outlook::anything(self.encoding);
            }
            self.offsets[index] = self.assembler.offset().0;
            emit!(self; =>self.starts[index]);
            self.instruction(instruction, index);
        }
        self.ahead = Outlook::anything(self.encoding);
        for (index, instruction) in reachable {
            self.resumption(instruction, index);
        }
        Some(())
    }

    fn instruction(&mut self, instruction: &Instruction, index: usize) {
        let fail = self.failure(index);
        match *instruction {
            Instruction::Text { ref units, direction } => self.text(units, direction, fail),
            Instruction::CodePoint { class, direction: Direction::Forward } => self.code_point(class, fail),
            Instruction::BackReference { group, folding: Folding::Exact, direction: Direction::Forward } => {
                self.back_reference(group, fail);
            }
            Instruction::CodePoint { .. } | Instruction::BackReference { .. } => self.check_in_rust(instruction, fail),
            Instruction::Run(ref run) => self.run(run, index),
            Instruction::Rewind(pair) => emit!(self
                ; mov r9d, [registers + pair_offset(pair)]
                ; add top, [BYTE search + offset_of!(Search, stack) as i8]
                ; mov edx, [registers + pair_offset(pair) + 4]
            ),
            _ => return self.stationary(instruction, index, fail),
        }
        self.ahead = Outlook::anything(self.encoding);
    }

    /// An instruction that leaves the position where it is.
    fn stationary(&mut self, instruction: &Instruction, index: usize, fail: DynamicLabel) {
        match *instruction {
            Instruction::AtEdge(side) => {
                self.compare_with_edge(side);
                emit!(self; jne =>fail);
            }
            Instruction::Beside { class, side, negated } => self.branch_beside(class, side, negated, fail),
            Instruction::Boundary { class, negated } => self.boundary(class, negated, fail),
            Instruction::OutsidePair => self.branch_inside_pair(fail),
            Instruction::Jump(target) => {
                if target as usize <= index {
                    self.poll();
                }
                let target = self.jump_target(target, self.ahead);
                self.leave_for(target);
            }
            Instruction::JumpUnless { outlook, side, target } => self.jump_unless(outlook, side, target),
            Instruction::Switch(ref switch) => self.switch(switch, index),
            Instruction::Choice(target) => {
                self.jump_target(target, self.ahead);
                self.push_entry(index);
                emit!(self; mov [BYTE top + FIRST_VALUE], edx);
            }
            Instruction::Fail => self.leave_for(fail),
            Instruction::Match => self.leave_for(self.exits.matched),
            Instruction::Preserve(pair) => {
                self.push_entry(index);
                // Two loads, since one would stall on the separate stores of the halves.
                emit!(self
                    ; mov eax, [registers + pair_offset(pair)]
                    ; mov ecx, [registers + pair_offset(pair) + 4]
                    ; shl rcx, 32
                    ; or rax, rcx
                    ; mov [BYTE top + FIRST_VALUE], rax
                );
            }
            _ => self.register_instruction(instruction, fail),
        }
    }

    /// Jumps, so that nothing falls into the next instruction.
    fn leave_for(&mut self, target: DynamicLabel) {
        emit!(self; jmp =>target);
        self.ahead = Outlook::NOTHING;
    }

    fn register_instruction(&mut self, instruction: &Instruction, fail: DynamicLabel) {
        match *instruction {
            Instruction::Save(register) => emit!(self; mov [registers + 4 * register as i32], edx),
            Instruction::Clear(pair) => self.clear_group(pair),
            Instruction::ResetCount(pair) => emit!(self; mov DWORD [registers + pair_offset(pair)], 0),
            Instruction::BeginIteration(pair) => emit!(self
                ; inc DWORD [registers + pair_offset(pair)]
                ; mov [registers + pair_offset(pair) + 4], edx
            ),
            Instruction::JumpIfCount { pair, below, bound, target } => {
                let target = self.jump_target(target, self.ahead);
                emit!(self; cmp DWORD [registers + pair_offset(pair)], bound as i32);
                if below { emit!(self; jb =>target) } else { emit!(self; jae =>target) }
            }
            Instruction::RequireProgress { pair, min } => {
                let excused = self.label();
                if min > 0 {
                    emit!(self; cmp DWORD [registers + pair_offset(pair)], min as i32; jbe =>excused);
                }
                emit!(self; cmp edx, [registers + pair_offset(pair) + 4]; je =>fail; =>excused);
            }
            Instruction::Mark(pair) => emit!(self
                ; mov rax, top
                ; sub rax, [BYTE search + offset_of!(Search, stack) as i8]
                ; mov [registers + pair_offset(pair)], eax
                ; mov [registers + pair_offset(pair) + 4], edx
            ),
            _ => unreachable!("{instruction:?} does more than use a register"),
        }
    }

    fn resumption(&mut self, instruction: &Instruction, index: usize) {
        emit!(self; =>self.resumptions[index]);
        match *instruction {
            Instruction::Choice(target) => {
                self.poll();
                emit!(self
                    ; mov edx, [BYTE top + FIRST_VALUE]
                    ; sub top, BYTE ENTRY_SIZE
                    ; jmp =>self.starts[target as usize]
                );
            }
            Instruction::Preserve(pair) => emit!(self
                ; mov rax, [BYTE top + FIRST_VALUE]
                ; mov [registers + pair_offset(pair)], rax
                ; sub top, BYTE ENTRY_SIZE
                ; jmp =>self.failure(index)
            ),
            Instruction::Run(ref run) if run.retreat_to != Outlook::NOTHING => self.shorten_run(run, index),
            _ => {}
        }
    }

    fn text(&mut self, units: &[Unit], direction: Direction, fail: DynamicLabel) {
        let count = units.len() as i32;
        if direction == Direction::Backward {
            emit!(self; sub position, count; jb =>fail);
            return self.compare_units(units, 0, fail);
        }
        if count > 1 || self.ahead.edge {
            emit!(self; lea rax, [position + count]; cmp rax, length; ja =>fail);
        }
        let first_is_known = match units[0] {
            Unit::Exact(unit) => self.ahead.only_unit().map(u16::from) == Some(unit),
            Unit::In(class) => !self.ahead.wide && self.program.classes[class as usize].outlook.covers(self.ahead),
        };
        let known = usize::from(first_is_known);
        self.compare_units(&units[known..], known as i32, fail);
        emit!(self; add position, count);
    }

    /// Tests units from `offset` units after the position, comparing up to four bytes of exact ones at a time.
    fn compare_units(&mut self, mut units: &[Unit], mut offset: i32, fail: DynamicLabel) {
        let size = self.unit_size();
        while let Some(&first) = units.first() {
            let exact = |unit: &Unit| if let Unit::Exact(unit) = *unit { Some(u32::from(unit)) } else { None };
            let mut values: Vec<u32> = units.iter().map_while(exact).take(4 / size as usize).collect();
            values.truncate(if values.len() == 3 { 2 } else { 4 });
            let packed = values.iter().rev().fold(0, |packed, value| packed << (8 * size) | value);
            match (first, values.len() as i32 * size, self.encoding) {
                (Unit::In(class), ..) => {
                    self.load_unit(offset);
                    self.branch_on_unit(class, false, fail);
                }
                (_, 4, Encoding::Latin1) => {
                    emit!(self; cmp DWORD [text + position + offset], packed as i32; jne =>fail)
                }
                (_, 4, Encoding::Utf16) => {
                    emit!(self; cmp DWORD [text + position * 2 + 2 * offset], packed as i32; jne =>fail);
                }
                (_, 2, Encoding::Latin1) => {
                    emit!(self; movzx eax, WORD [text + position + offset]; cmp eax, packed as i32; jne =>fail);
                }
                _ => {
                    self.load_unit(offset);
                    self.compare_range((packed, packed), false, fail);
                }
            }
            let done = values.len().max(1);
            (units, offset) = (&units[done..], offset + done as i32);
        }
    }

    /// Consumes a code point of the class, or jumps with the position unchanged.
    pub fn code_point(&mut self, class: ClassId, fail: DynamicLabel) {
        let decoded = self.label();
        emit!(self; cmp position, length; jae =>fail; lea beyond, [position + 1]);
        self.load_unit(0);
        self.compare_range(LEADS, false, decoded);
        emit!(self
            ; cmp beyond, length
            ; jae =>decoded
            ; movzx ecx, WORD [text + beyond * 2]
            ; sub ecx, FIRST_TRAIL as i32
            ; cmp ecx, (LAST_TRAIL - FIRST_TRAIL) as i32
            ; ja =>decoded
            ; shl eax, 10
            ; lea eax, [rax + rcx + FIRST_ASTRAL.wrapping_sub(FIRST_LEAD << 10) as i32]
            ; inc beyond
            ; =>decoded
        );
        self.branch_on_code_point(class, false, fail);
        emit!(self; mov position, beyond);
    }

    /// Compares the text of a group, unit by unit.
    fn back_reference(&mut self, group: Pair, fail: DynamicLabel) {
        let (again, done) = (self.label(), self.label());
        emit!(self
            ; mov r14d, [registers + pair_offset(group)]
            ; mov r15d, [registers + pair_offset(group) + 4]
            ; cmp r14d, UNSET as i32
            ; je =>done
            ; =>again
            ; cmp shortest, beyond
            ; jae =>done
            ; cmp position, length
            ; jae =>fail
        );
        self.load_unit(0);
        match self.encoding {
            Encoding::Latin1 => emit!(self; cmp al, [text + shortest]),
            Encoding::Utf16 => emit!(self; cmp ax, [text + shortest * 2]),
        }
        emit!(self; jne =>fail; inc position; inc shortest; jmp =>again; =>done);
    }

    fn check_in_rust(&mut self, instruction: &Instruction, fail: DynamicLabel) {
        emit!(self; mov rax, search; mov rcx, QWORD std::ptr::from_ref(instruction) as i64);
        self.call_rust(super::run_check as *const ());
        emit!(self; test rax, rax; js =>fail; mov position, rax);
    }

    /// Sets the zero flag if the edge of the input lies on this side.
    fn compare_with_edge(&mut self, side: Direction) {
        match side {
            Direction::Forward => emit!(self; cmp position, length),
            Direction::Backward => emit!(self; test position, position),
        }
    }

    /// Loads the unit on this side, or jumps if there is none.
    pub fn load_beside(&mut self, side: Direction, at_edge: DynamicLabel) {
        if side == Direction::Backward || self.ahead.edge {
            self.compare_with_edge(side);
            emit!(self; je =>at_edge);
        }
        self.load_unit(if side == Direction::Forward { 0 } else { -1 });
    }

    fn jump_unless(&mut self, outlook: Outlook, side: Direction, target: Target) {
        let target =
            self.jump_target(target, if side == Direction::Forward { self.ahead - outlook } else { self.ahead });
        let allowed = self.label();
        self.load_beside(side, if outlook.edge { allowed } else { target });
        self.branch_on_outlook(outlook, false, target);
        emit!(self; =>allowed);
        if side == Direction::Forward {
            self.ahead = self.ahead & outlook;
        }
    }

    /// Jumps if whether a unit of the class lies on this side equals `when`.
    fn branch_beside(&mut self, class: ClassId, side: Direction, when: bool, target: DynamicLabel) {
        let other = self.label();
        self.load_beside(side, if when { other } else { target });
        self.branch_on_unit(class, when, target);
        emit!(self; =>other);
    }

    fn boundary(&mut self, class: ClassId, negated: bool, fail: DynamicLabel) {
        let (after_word, done) = (self.label(), self.label());
        self.branch_beside(class, Direction::Backward, true, after_word);
        self.branch_beside(class, Direction::Forward, negated, fail);
        emit!(self; jmp =>done; =>after_word);
        self.branch_beside(class, Direction::Forward, !negated, fail);
        emit!(self; =>done);
    }

    /// Jumps if the position lies between the halves of a surrogate pair.
    pub fn branch_inside_pair(&mut self, target: DynamicLabel) {
        let outside = self.label();
        self.load_beside(Direction::Forward, outside);
        self.compare_range(TRAILS, false, outside);
        self.load_beside(Direction::Backward, outside);
        self.compare_range(LEADS, true, target);
        emit!(self; =>outside);
    }
}
