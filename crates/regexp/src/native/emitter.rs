//! The frame of the machine code: entry and exits, the backtracking stack and constants.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::Status;
use super::assembler::Assembler;
use super::flow::{self, Arrival, Top};
use super::operands::Register::{Attempt, Position, Unit};
use super::operands::{Label, Word};
use crate::input::Encoding;
use crate::outlook::Outlook;
use crate::program::{Program, Target};

/// The places that all parts of the code jump to.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub attempt_failed: Label,
    /// Resumes at whatever entry is on top.
    pub backtrack: Label,
    pub no_match: Label,
    pub matched: Label,
    stopped: Label,
    stack_full: Label,
}

pub(super) struct Emitter<'a> {
    pub asm: Assembler,
    pub program: &'a Program,
    pub encoding: Encoding,
    pub exits: Exits,
    pub arrivals: Vec<Arrival>,
    /// For each instruction: its code, and the code that resumes at an entry that it pushed.
    pub starts: Vec<Label>,
    pub resumptions: Vec<Label>,
    /// What the unit after the position is known to be, in the code being written.
    pub ahead: Outlook,
    /// For each instruction, what it may be when one of the jumps written so far arrives there.
    pub ahead_by_jump: Vec<Outlook>,
    /// Where the code of each instruction starts.
    pub offsets: Vec<usize>,
    constants: Vec<u8>,
    /// The places among the constants that are to hold the distance to an instruction's code.
    jump_slots: Vec<(usize, Target)>,
    vectors: HashMap<[u8; 16], i32>,
    /// The offset and bit of each outlook's table. Eight of them share 256 bytes.
    tables: HashMap<Outlook, (i32, u8)>,
    latest_table: usize,
}

/// Gives `None` if `stop` is raised meanwhile, and no code if that would be too large for its branches to reach.
pub(super) fn assemble(program: &Program, encoding: Encoding, stop: &AtomicBool) -> Option<Option<Vec<u8>>> {
    let mut asm = Assembler::new(encoding == Encoding::Utf16);
    let mut label = || asm.ops.new_dynamic_label();
    let exits = Exits {
        attempt_failed: label(),
        backtrack: label(),
        no_match: label(),
        matched: label(),
        stopped: label(),
        stack_full: label(),
    };
    let [starts, resumptions] = [(); 2].map(|()| program.instructions.iter().map(|_| label()).collect());
    let constants = label();
    let mut emitter = Emitter {
        asm,
        program,
        encoding,
        exits,
        arrivals: flow::analyze(program),
        starts,
        resumptions,
        ahead: Outlook::anything(encoding),
        ahead_by_jump: vec![Outlook::NOTHING; program.instructions.len()],
        offsets: vec![0; program.instructions.len()],
        constants: Vec::new(),
        jump_slots: Vec::new(),
        vectors: HashMap::new(),
        tables: HashMap::new(),
        latest_table: 0,
    };
    emitter.prologue(constants);
    emitter.search_loop();
    emitter.instructions(stop)?;
    emitter.epilogue();
    emitter.asm.shared_routines();
    emitter.asm.ops.align(16, 0);
    emitter.bind(constants);
    emitter.fill_jump_tables();
    emitter.asm.ops.extend(&emitter.constants);
    Some(emitter.asm.ops.finalize().ok())
}

impl Emitter<'_> {
    fn prologue(&mut self, constants: Label) {
        self.asm.prologue(constants);
        for group in 1..self.program.group_count {
            self.asm.clear_pair(group);
        }
        self.asm.fill_entry(self.exits.attempt_failed, self.exits.stack_full);
    }

    fn epilogue(&mut self) {
        let Exits { backtrack, no_match, matched, stopped, stack_full, .. } = self.exits;
        self.bind(backtrack);
        self.asm.resume_entry();
        self.bind(matched);
        self.asm.store(Word::first_of(0), Attempt);
        self.asm.store(Word::second_of(0), Position);
        self.asm.leave(Status::Match);
        for (label, status) in
            [(no_match, Status::NoMatch), (stopped, Status::Stopped), (stack_full, Status::StackFull)]
        {
            self.bind(label);
            self.asm.leave(status);
        }
    }

    pub fn label(&mut self) -> Label {
        self.asm.ops.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        self.asm.ops.dynamic_label(label);
    }

    /// Where the instruction at `index` goes when it fails.
    pub fn failure(&self, index: usize) -> Label {
        match self.arrivals[index].top {
            Some(Top::Bottom) => self.exits.attempt_failed,
            Some(Top::PushedBy(pusher)) => self.resumptions[pusher],
            Some(Top::Unknown) | None => self.exits.backtrack,
        }
    }

    /// Pushes an entry that resumes the instruction at `index`. The caller writes its values.
    pub fn push_entry(&mut self, index: usize) {
        self.asm.push_entry();
        self.asm.fill_entry(self.resumptions[index], self.exits.stack_full);
    }

    pub fn poll(&mut self) {
        self.asm.branch_if_stopped(self.exits.stopped);
    }

    pub fn unit_size(&self) -> i32 {
        match self.encoding {
            Encoding::Latin1 => 1,
            Encoding::Utf16 => 2,
        }
    }

    /// Loads the unit that lies `offset` units after the position.
    pub fn load_unit(&mut self, offset: i32) {
        self.asm.load_text(Unit, Position, offset, self.unit_size());
    }

    /// The offset among the constants of a vector that has `unit` in every lane.
    pub fn vector(&mut self, unit: u32) -> i32 {
        let size = self.unit_size() as usize;
        let bytes = std::array::from_fn(|index| unit.to_le_bytes()[index % size]);
        *self.vectors.entry(bytes).or_insert_with(|| {
            self.constants.extend(bytes);
            self.constants.len() as i32 - 16
        })
    }

    /// The label of an instruction, for a jump that is taken when `ahead` comes next.
    pub fn jump_target(&mut self, target: Target, ahead: Outlook) -> Label {
        let known = &mut self.ahead_by_jump[target as usize];
        *known = *known | ahead;
        self.starts[target as usize]
    }

    /// The offset of a table with the 32-bit distance from the constants to each target.
    pub fn jump_table(&mut self, targets: impl Iterator<Item = Target>) -> i32 {
        let start = self.constants.len();
        for target in targets {
            self.jump_slots.push((self.constants.len(), target));
            self.constants.extend([0; 4]);
        }
        // Vectors have to be aligned.
        self.constants.resize(self.constants.len().next_multiple_of(16), 0);
        start as i32
    }

    /// The constants have to come next.
    fn fill_jump_tables(&mut self) {
        let constants = self.asm.ops.offset().0 as i32;
        for &(slot, target) in &self.jump_slots {
            let distance = self.offsets[target as usize] as i32 - constants;
            self.constants[slot..slot + 4].copy_from_slice(&distance.to_le_bytes());
        }
    }

    /// The offset of a table with a byte for each Latin-1 unit, and the bit that is set there if `outlook` allows it.
    pub fn table(&mut self, outlook: Outlook) -> (i32, u8) {
        let bit = 1 << (self.tables.len() % 8);
        *self.tables.entry(outlook).or_insert_with(|| {
            if bit == 1 {
                self.latest_table = self.constants.len();
                self.constants.resize(self.latest_table + 256, 0);
            }
            for unit in (0..256).filter(|&unit| outlook.allows_unit(unit)) {
                self.constants[self.latest_table + unit as usize] |= bit;
            }
            (self.latest_table as i32, bit)
        })
    }
}
