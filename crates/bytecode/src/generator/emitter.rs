//! Collects instructions, resolves labels, and builds the tables that refer to instructions.
//!
//! It tracks whether the current point is reachable, and drops whatever is emitted where it is not.

use minijs_parser::Position;

use crate::{Bytecode, Effect, Handler, Instruction, LoopRange, Pc, Reg, SwitchTable};

/// Most functions have fewer instructions. Lists that start with room for as many seldom have to grow.
pub(super) const USUAL_LENGTH: usize = 64;

/// A place in the code. Until [`Emitter::finish`], it is what a jump holds as its target.
pub(super) type Label = u32;

/// A place that catches exceptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Catcher(Label);

#[derive(Clone, Copy)]
struct LabelState {
    pc: Pc,
    is_used: bool,
    /// For a catcher, the register that receives the exception.
    exception: Reg,
}

pub(super) struct Emitter {
    /// The source position of the instructions to come.
    pub position: Position,
    /// What catches exceptions from the instructions to come.
    pub catcher: Option<Catcher>,
    instructions: Vec<Instruction>,
    is_reachable: bool,
    labels: Vec<LabelState>,
    /// No instruction before this one may be taken back.
    settled: Pc,
    /// The header of the latest loop, or the start of the function.
    last_header: Pc,
    loops: Vec<LoopRange>,
    /// With labels as targets.
    handlers: Vec<Handler>,
    /// Whether the last of `handlers` may grow: nothing since its end can throw elsewhere.
    is_handler_open: bool,
    /// With labels as targets.
    switch_tables: Vec<SwitchTable>,
    positions: Vec<(Pc, Position)>,
    subjects: Vec<(Pc, u32)>,
    subject_text: String,
}

impl Emitter {
    pub fn new(position: Position) -> Self {
        let mut positions = Vec::with_capacity(USUAL_LENGTH);
        positions.push((0, position));
        Emitter {
            position,
            catcher: None,
            instructions: Vec::with_capacity(USUAL_LENGTH),
            is_reachable: true,
            labels: Vec::with_capacity(USUAL_LENGTH / 4),
            settled: 0,
            last_header: 0,
            loops: Vec::new(),
            handlers: Vec::new(),
            is_handler_open: false,
            switch_tables: Vec::new(),
            positions,
            subjects: Vec::with_capacity(USUAL_LENGTH / 4),
            subject_text: String::with_capacity(4 * USUAL_LENGTH),
        }
    }

    pub fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    fn pc(&self) -> Pc {
        self.instructions.len() as Pc
    }

    pub fn emit(&mut self, instruction: Instruction) {
        if !self.is_reachable {
            return;
        }
        if let Some(label) = instruction.target() {
            self.labels[label as usize].is_used = true;
        }
        let effect = instruction.opcode().effect();
        if effect != Effect::Plain || matches!(instruction, Instruction::JumpLoop { .. }) {
            self.record_position();
        }
        if effect == Effect::Throws {
            self.record_catcher();
        }
        self.is_reachable = instruction.falls_through();
        self.instructions.push(instruction);
    }

    fn record_position(&mut self) {
        if self.positions.last().is_none_or(|&(_, position)| position != self.position) {
            self.positions.push((self.pc(), self.position));
        }
    }

    fn record_catcher(&mut self) {
        let pc = self.pc();
        if let Some(Catcher(target)) = self.catcher {
            self.labels[target as usize].is_used = true;
            match self.handlers.last_mut() {
                Some(last) if self.is_handler_open && last.target == target => last.end = pc + 1,
                _ => self.handlers.push(Handler { start: pc, end: pc + 1, target, register: Reg(0) }),
            }
        }
        self.is_handler_open = self.catcher.is_some();
    }

    /// Has `spell` append the expression that errors from the next instruction should name.
    pub fn name_subject(&mut self, spell: impl FnOnce(&mut String)) {
        if self.is_reachable {
            self.subjects.push((self.pc(), self.subject_text.len() as u32));
            spell(&mut self.subject_text);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState { pc: 0, is_used: false, exception: Reg(0) });
        self.labels.len() as Label - 1
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Instruction::Jump { target });
    }

    /// Puts a label here. All jumps to it must have been emitted.
    pub fn bind(&mut self, label: Label) {
        if !self.labels[label as usize].is_used {
            return;
        }
        if self.pc() > self.settled && self.instructions.last() == Some(&Instruction::Jump { target: label }) {
            self.instructions.pop();
        }
        self.labels[label as usize].pc = self.pc();
        self.settled = self.pc();
        self.is_reachable = true;
    }

    pub fn new_catcher(&mut self) -> Catcher {
        Catcher(self.label())
    }

    /// Starts the code of a catcher, which must not be reached in any other way.
    pub fn bind_catcher(&mut self, Catcher(label): Catcher, exception: Reg) {
        debug_assert!(!self.is_reachable);
        self.labels[label as usize].exception = exception;
        self.bind(label);
    }

    /// Starts a loop and gives its header.
    pub fn start_loop(&mut self) -> Label {
        if self.is_reachable && self.pc() == self.last_header {
            // A jump to the next instruction keeps this header apart from the enclosing one.
            let next = self.label();
            self.jump(next);
            self.settled = self.pc();
            self.bind(next);
        }
        let header = self.label();
        self.labels[header as usize].pc = self.pc();
        self.settled = self.pc();
        self.last_header = self.pc();
        header
    }

    pub fn end_loop(&mut self, header: Label) {
        if self.is_reachable {
            self.loops.push(LoopRange { header: self.labels[header as usize].pc, back_edge: self.pc() });
            self.emit(Instruction::JumpLoop { target: header, loop_index: 0 });
        }
    }

    /// Emits a `Switch` on the integers from `first` up; a case without a label falls through.
    pub fn switch(&mut self, src: Reg, first: i32, cases: &[Option<Label>]) {
        if !self.is_reachable {
            return;
        }
        let next = self.label();
        let targets: Box<[Label]> = cases.iter().map(|case| case.unwrap_or(next)).collect();
        targets.iter().for_each(|&label| self.labels[label as usize].is_used = true);
        self.emit(Instruction::Switch { src, table: self.switch_tables.len() as u32 });
        self.switch_tables.push(SwitchTable { first, targets });
        self.bind(next);
    }

    /// Replaces labels with instruction indices, numbers loops and suspensions, and fills in `bytecode`.
    pub fn finish(mut self, bytecode: &mut Bytecode) {
        debug_assert!(!self.is_reachable, "control runs off the end");
        let label = |label: Label| self.labels[label as usize];
        let mut suspension_count = 0;
        for instruction in &mut self.instructions {
            if let Some(target) = instruction.target() {
                instruction.set_target(label(target).pc);
            } else if let Instruction::Suspend { point, .. } = instruction {
                *point = suspension_count;
                suspension_count += 1;
            }
        }
        self.loops.sort_unstable_by_key(|range| range.header);
        for (loop_index, range) in (0..).zip(&self.loops) {
            self.instructions[range.back_edge as usize] = Instruction::JumpLoop { target: range.header, loop_index };
        }
        for handler in &mut self.handlers {
            let catcher = label(handler.target);
            (handler.target, handler.register) = (catcher.pc, catcher.exception);
        }
        for target in self.switch_tables.iter_mut().flat_map(|table| &mut table.targets) {
            *target = label(*target).pc;
        }
        bytecode.instructions = self.instructions.into();
        bytecode.handlers = self.handlers.into();
        bytecode.switch_tables = self.switch_tables.into();
        bytecode.loops = self.loops.into();
        bytecode.positions = self.positions.into();
        bytecode.subjects = self.subjects.into();
        bytecode.subject_text = self.subject_text.into();
    }
}
