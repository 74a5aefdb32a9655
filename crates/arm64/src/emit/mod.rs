//! Assembles a function whose registers are allocated.
//!
//! The code has, in order: the prologue, the blocks, the parts of instructions that are out of line, a call for each
//! eager exit, the attachments, and the constant pool. The return address lies in the frame's highest word, and the
//! stack pointer does not move between the prologue and the return.

mod calls;
mod control;
mod float;
mod integer;
mod operations;
mod vector;

use dynasmrt::{DynasmApi, DynasmLabelApi};
use minijs_machine::Type::{F64, I64};
use minijs_machine::{Assembled, BlockId, Labels, Landmarks, Location, Op, Plan, Register, Step, Target};

use crate::Arm64;
use crate::asm::{Assembler, Cond, Label, Mem, Operand};
use crate::registers::{CONTEXT, FLOAT_SCRATCH, PINNED, SCRATCH, SPARE, STACK, TEMPORARY};

const LOOP_ALIGNMENT: usize = 16;

/// Code that is assembled after all the blocks.
struct Deferred<'a> {
    /// The index of the instruction to which it belongs.
    owner: Option<usize>,
    /// See [`Labels::position`].
    position: usize,
    assemble: Box<dyn FnOnce(&mut Emitter<'a>) + 'a>,
}

struct Emitter<'a> {
    backend: &'a Arm64,
    plan: &'a Plan<'a>,
    asm: Assembler,
    /// With the return address.
    frame_size: i32,
    /// The index of the instruction that is being assembled.
    current: Option<usize>,
    /// Where each register of the IR is. Only the entries of the current instruction's registers are up to date.
    places: Vec<Operand>,
    labels: Labels<'a, Label>,
    exit_offsets: Vec<u32>,
    /// The block that would be fallen into after the current operation.
    next_block: Option<Label>,
    /// Returns what is in `x0`.
    epilogue: Label,
    deferred: Vec<Deferred<'a>>,
    attachments: Vec<Label>,
    sources: Vec<(usize, u32)>,
    landmarks: Landmarks,
}

/// Gives nothing if the code needs the forms for large functions, and has not been given them.
pub fn assemble(backend: &Arm64, plan: &Plan, is_large: bool) -> Option<Assembled> {
    let mut emitter = Emitter::new(backend, plan, is_large);
    emitter.prologue();
    emitter.blocks();
    emitter.deferred_code();
    emitter.exits();
    let Emitter { mut asm, mut landmarks, attachments, exit_offsets, sources, .. } = emitter;
    landmarks.data = asm.offset();
    let attach = |(code, label): (&Vec<u8>, Label)| {
        asm.align(LOOP_ALIGNMENT);
        asm.bind(label);
        asm.ops.extend(code);
        asm.offset() - code.len()
    };
    let attachments = plan.attachments.iter().zip(attachments).map(attach).collect();
    Some(Assembled { code: asm.finish()?, landmarks, exit_offsets, sources, attachments })
}

fn place(location: Location) -> Operand {
    match location {
        Location::General(number) => Operand::General(number),
        Location::Float(number) => Operand::Float(number),
        Location::Frame(offset) => Operand::Mem(Mem::at(STACK, offset)),
    }
}

impl<'a> Emitter<'a> {
    fn new(backend: &'a Arm64, plan: &'a Plan<'a>, is_large: bool) -> Self {
        let function = plan.function;
        let mut asm = Assembler::new(backend.pinned, is_large);

        let mut places = vec![Operand::Imm(0); function.register_count()];
        let fixed = [Register::SCRATCH, Register::CONTEXT, Register::FRAME, Register::PINNED[0], Register::PINNED[1]];
        for (register, number) in fixed.into_iter().zip([SCRATCH, CONTEXT, STACK, PINNED[0], PINNED[1]]) {
            places[register.index()] = Operand::General(number);
        }
        places[Register::FLOAT_SCRATCH.index()] = Operand::Float(FLOAT_SCRATCH);
        let frame_size = (plan.allocation.frame_size() + 8).next_multiple_of(16);
        Self {
            backend,
            plan,
            frame_size: frame_size as i32,
            current: None,
            places,
            labels: Labels::new(plan, || asm.label()),
            exit_offsets: vec![0; function.exits.len()],
            next_block: None,
            epilogue: asm.label(),
            deferred: Vec::new(),
            attachments: plan.attachments.iter().map(|_| asm.label()).collect(),
            sources: Vec::new(),
            landmarks: Landmarks { frame_size, ..Landmarks::default() },
            asm,
        }
    }

    /// The stack pointer moves only once the frame is known to fit.
    fn prologue(&mut self) {
        let size = i64::from(self.frame_size);
        let give_up = self.plan.function.fallback.map(|fallback| {
            self.out_of_line(move |emitter| {
                emitter.landmarks.fallback = Some(emitter.asm.offset());
                emitter.asm.mov_immediate(true, TEMPORARY, fallback as i64);
                emit!(emitter.asm; br X(TEMPORARY));
            })
        });
        if let Some(give_up) = give_up.filter(|_| self.plan.checks_stack) {
            self.asm.add_immediate(true, SCRATCH, STACK, -size);
            self.asm.load(I64, false, TEMPORARY, Mem::at(CONTEXT, self.backend.stack_limit));
            emit!(self.asm; cmp X(SCRATCH), X(TEMPORARY));
            self.asm.jump_if(Cond::BELOW, give_up);
            self.asm.add_immediate(true, STACK, SCRATCH, 0);
        } else {
            self.asm.add_immediate(true, STACK, STACK, -size);
        }
        self.asm.store(I64, Mem::at(STACK, self.frame_size - 8), Operand::General(SPARE));
    }

    fn give_up_frame(&mut self) {
        self.asm.load(I64, false, SPARE, Mem::at(STACK, self.frame_size - 8));
        self.asm.add_immediate(true, STACK, STACK, self.frame_size.into());
    }

    fn leave(&mut self) {
        self.give_up_frame();
        emit!(self.asm; ret);
    }

    fn blocks(&mut self) {
        let plan = self.plan;
        for (position, placement) in plan.order.placements.iter().enumerate() {
            self.labels.position = position;
            if placement.starts_inner_loop {
                self.asm.align(LOOP_ALIGNMENT);
            }
            self.asm.bind(self.labels.here());
            let next_block = self.labels.next();
            for step in plan.allocation.steps(placement.block) {
                match step {
                    Step::Instruction(index) if plan.function.instructions[index].is_poll && !placement.polls() => {}
                    Step::Instruction(index) => self.instruction(index, next_block),
                    Step::Move { from, to } => {
                        let is_float = matches!(from, Location::Float(_)) || matches!(to, Location::Float(_));
                        let ty = if is_float { plan.function.widest_vector.unwrap_or(F64) } else { I64 };
                        self.asm.move_any(ty, place(to), place(from));
                    }
                }
            }
        }
    }

    fn instruction(&mut self, index: usize, next_block: Option<Label>) {
        let function = self.plan.function;
        let instruction = &function.instructions[index];
        self.start(Some(index));
        self.find_places(index);
        let (last, others) = function.ops_in_line(instruction).split_last().expect("an instruction has an operation");
        self.operations(others);
        self.next_block = next_block;
        self.operation(last);
        self.next_block = None;
        let out_of_line = function.ops_out_of_line(instruction);
        if !out_of_line.is_empty() {
            self.defer(move |emitter| {
                emitter.find_places(index);
                emitter.operations(out_of_line);
            });
        }
    }

    fn operations(&mut self, ops: &[Op]) {
        ops.iter().for_each(|op| self.operation(op));
    }

    fn find_places(&mut self, instruction: usize) {
        for (register, location) in self.plan.allocation.locations(instruction) {
            self.places[register.index()] = place(location);
        }
    }

    /// Notes that the code of an instruction starts, or goes on, here.
    fn start(&mut self, instruction: Option<usize>) {
        self.current = instruction;
        let source = instruction.map_or(0, |index| self.plan.function.instructions[index].source);
        if self.sources.last().is_none_or(|&(_, last)| last != source) {
            self.sources.push((self.asm.offset(), source));
        }
    }

    fn deferred_code(&mut self) {
        while !self.deferred.is_empty() {
            for Deferred { owner, position, assemble } in std::mem::take(&mut self.deferred) {
                self.labels.position = position;
                self.start(owner);
                assemble(self);
            }
        }
    }

    /// The runtime tells the exits apart by their return addresses, and gives the function's result.
    fn exits(&mut self) {
        self.start(None);
        let handler = self.asm.label();
        self.asm.bind(handler);
        self.landmarks.exit_handler = self.asm.offset();
        emit!(self.asm; mov X(SCRATCH), X(SPARE));
        self.call_address(self.backend.stubs.exit);
        self.asm.bind(self.epilogue);
        self.leave();
        for (label, offset) in self.labels.of_exits.iter().zip(&mut self.exit_offsets) {
            if let Some(label) = *label {
                self.asm.bind(label);
                *offset = self.asm.offset() as u32;
                emit!(self.asm; bl =>handler);
            }
        }
    }

    fn defer(&mut self, assemble: impl FnOnce(&mut Self) + 'a) {
        self.deferred.push(Deferred {
            owner: self.current,
            position: self.labels.position,
            assemble: Box::new(assemble),
        });
    }

    /// The label of code that lies after all the blocks, and does not fall through. By the time that it is assembled
    /// the places of the IR's registers have changed, so it is given machine operands.
    fn out_of_line(&mut self, assemble: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.asm.label();
        self.defer(move |emitter| {
            emitter.asm.bind(label);
            assemble(emitter);
        });
        label
    }

    fn block_label(&self, block: BlockId) -> Label {
        self.labels.of_block(block)
    }

    fn label_of(&mut self, target: Target) -> Label {
        self.labels.of(target, || self.asm.label())
    }
}
