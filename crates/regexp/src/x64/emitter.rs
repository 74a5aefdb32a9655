//! The frame of the machine code: entry and exits, the backtracking stack, constants and calls of Rust.

use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::atomic::AtomicBool;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};

use super::flow::{self, Arrival, Top};
use super::{Entry, Search, Status};
use crate::input::Encoding;
use crate::outlook::Outlook;
use crate::program::{Program, Target};

pub(super) const ENTRY_SIZE: i8 = size_of::<Entry>() as i8;
pub(super) const FIRST_VALUE: i8 = offset_of!(Entry, values) as i8;
pub(super) const SECOND_VALUE: i8 = FIRST_VALUE + 4;

/// The places that all parts of the code jump to.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub attempt_failed: DynamicLabel,
    /// Resumes at whatever entry is on top.
    pub backtrack: DynamicLabel,
    pub no_match: DynamicLabel,
    pub matched: DynamicLabel,
    stopped: DynamicLabel,
    stack_full: DynamicLabel,
    /// Calls the function in `rax` and keeps the named registers: see [`Emitter::call_rust`].
    call_rust: DynamicLabel,
}

pub(super) struct Emitter<'a> {
    pub assembler: VecAssembler<X64Relocation>,
    pub program: &'a Program,
    pub encoding: Encoding,
    pub exits: Exits,
    pub arrivals: Vec<Arrival>,
    /// For each instruction: its code, and the code that resumes at an entry that it pushed.
    pub starts: Vec<DynamicLabel>,
    pub resumptions: Vec<DynamicLabel>,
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

/// Gives `None` if `stop` is raised meanwhile.
pub(super) fn assemble(program: &Program, encoding: Encoding, stop: &AtomicBool) -> Option<Vec<u8>> {
    let mut assembler = VecAssembler::new(0);
    let mut label = || assembler.new_dynamic_label();
    let exits = Exits {
        attempt_failed: label(),
        backtrack: label(),
        no_match: label(),
        matched: label(),
        stopped: label(),
        stack_full: label(),
        call_rust: label(),
    };
    let [starts, resumptions] = [(); 2].map(|()| program.instructions.iter().map(|_| label()).collect());
    let constants = label();
    let mut emitter = Emitter {
        assembler,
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
    emitter.rust_trampoline();
    emit!(emitter; .align 16; =>constants);
    emitter.fill_jump_tables();
    emitter.assembler.extend(&emitter.constants);
    Some(emitter.assembler.finalize().expect("every label that is used is bound"))
}

impl Emitter<'_> {
    fn prologue(&mut self, constants: DynamicLabel) {
        emit!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov search, r8
            ; mov registers, rcx
            ; mov attempt, rdx
            ; lea constants, [=>constants]
            ; mov top, [BYTE search + offset_of!(Search, stack) as i8]
            ; mov stack_end, [BYTE search + offset_of!(Search, stack_end) as i8]
            ; mov stop_flag, [BYTE search + offset_of!(Search, stop) as i8]
        );
        for group in 1..self.program.group_count {
            self.clear_group(group);
        }
        self.fill_entry(self.exits.attempt_failed);
    }

    fn epilogue(&mut self) {
        let Exits { backtrack, no_match, matched, stopped, stack_full, .. } = self.exits;
        emit!(self; =>backtrack; jmp QWORD [top]);
        for (label, status) in [
            (matched, Status::Match),
            (no_match, Status::NoMatch),
            (stopped, Status::Stopped),
            (stack_full, Status::StackFull),
        ] {
            emit!(self; =>label);
            match status {
                Status::Match => emit!(self; mov [registers], ebx; mov [registers + 4], edx),
                Status::StackFull => emit!(self; mov [BYTE search + offset_of!(Search, attempt) as i8], attempt),
                Status::NoMatch | Status::Stopped => {}
            }
            emit!(self
                ; mov eax, status as i32
                ; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
                ; ret
            );
        }
    }

    /// With the return addresses and the prologue's pushes, these make the stack pointer a multiple of 16.
    fn rust_trampoline(&mut self) {
        emit!(self
            ; =>self.exits.call_rust
            ; push rdi; push rsi; push rdx; push r8; push r9; push r10; push r11; push rax
            ; movq rdi, xmm0
            ; mov rsi, rcx
            ; mov rcx, registers
            ; call rax
            ; pop rcx; pop r11; pop r10; pop r9; pop r8; pop rdx; pop rsi; pop rdi
            ; ret
        );
    }

    /// Calls `function(rax, rcx, position, registers)`. Only the scratch registers change.
    pub fn call_rust(&mut self, function: *const ()) {
        emit!(self
            ; movq xmm0, rax
            ; mov rax, QWORD function as i64
            ; call =>self.exits.call_rust
        );
    }

    pub fn label(&mut self) -> DynamicLabel {
        self.assembler.new_dynamic_label()
    }

    /// Where the instruction at `index` goes when it fails.
    pub fn failure(&self, index: usize) -> DynamicLabel {
        match self.arrivals[index].top {
            Some(Top::Bottom) => self.exits.attempt_failed,
            Some(Top::PushedBy(pusher)) => self.resumptions[pusher],
            Some(Top::Unknown) | None => self.exits.backtrack,
        }
    }

    /// Pushes an entry that resumes the instruction at `index`. The caller writes its values.
    pub fn push_entry(&mut self, index: usize) {
        emit!(self; add top, BYTE ENTRY_SIZE);
        self.fill_entry(self.resumptions[index]);
    }

    fn fill_entry(&mut self, resume: DynamicLabel) {
        emit!(self
            ; cmp top, stack_end
            ; jae =>self.exits.stack_full
            ; lea rax, [=>resume]
            ; mov [top], rax
        );
    }

    pub fn clear_group(&mut self, group: u32) {
        emit!(self; mov QWORD [registers + pair_offset(group)], -1);
    }

    pub fn poll(&mut self) {
        emit!(self; cmp BYTE [stop_flag], 0; jne =>self.exits.stopped);
    }

    pub fn unit_size(&self) -> i32 {
        match self.encoding {
            Encoding::Latin1 => 1,
            Encoding::Utf16 => 2,
        }
    }

    /// Loads into `eax` the unit that lies `offset` units after the position.
    pub fn load_unit(&mut self, offset: i32) {
        match (self.encoding, offset) {
            (Encoding::Latin1, 0) => emit!(self; movzx eax, BYTE [text + position]),
            (Encoding::Latin1, _) => emit!(self; movzx eax, BYTE [text + position + offset]),
            (Encoding::Utf16, 0) => emit!(self; movzx eax, WORD [text + position * 2]),
            (Encoding::Utf16, _) => emit!(self; movzx eax, WORD [text + position * 2 + 2 * offset]),
        }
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
    pub fn jump_target(&mut self, target: Target, ahead: Outlook) -> DynamicLabel {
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
        let constants = self.assembler.offset().0 as i32;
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

/// The offset of a pair among the registers.
pub(super) fn pair_offset(pair: u32) -> i32 {
    8 * pair as i32
}
