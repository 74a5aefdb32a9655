//! Assembles a function whose registers are allocated.
//!
//! The code has, in order: the prologue, the blocks, the parts of instructions that are out of line, a `call` for each
//! eager exit, the jump tables, the attachments, and the constant pool. `rsp` does not move between the prologue and the return.

mod calls;
mod control;
mod float;
mod integer;
mod operations;
mod vector;

use dynasmrt::dynasm;
use minijs_machine::{Assembled, BlockId, Labels, Landmarks, Location, Op, Plan, Register, Step, Target, Type};

use crate::X64;
use crate::asm::Size::Qword;
use crate::asm::{Alu, Assembler, CONTEXT, Cond, FLOAT_SCRATCH, Gpr, Label, Operand, PINNED, RSP, SCRATCH, Xmm};
pub use control::needs_jump_table;
pub use integer::shift;
pub use vector::is_one_instruction;

const LOOP_ALIGNMENT: u8 = 32;

/// The stack grows by pages of at least this size.
const PAGE_SIZE: i32 = 4096;

/// Code that is assembled after all the blocks.
struct Deferred<'a> {
    /// The index of the instruction to which it belongs.
    owner: Option<usize>,
    /// See [`Labels::position`].
    position: usize,
    assemble: Box<dyn FnOnce(&mut Emitter<'a>) + 'a>,
}

struct Emitter<'a> {
    backend: &'a X64,
    plan: &'a Plan<'a>,
    asm: Assembler,
    /// What the prologue takes from `rsp`. With the return address it keeps the stack aligned.
    frame_size: i32,
    /// The index of the instruction that is being assembled.
    current: Option<usize>,
    /// Where each register of the IR is. Only the entries of the current instruction's registers are up to date.
    places: Vec<Operand>,
    /// That of a lazy exit marks where its call returns.
    labels: Labels<'a, Label>,
    /// The block that would be fallen into after the current operation.
    next_block: Option<Label>,
    /// Returns what is in `rax`.
    epilogue: Label,
    deferred: Vec<Deferred<'a>>,
    jump_tables: Vec<(Label, Vec<Label>)>,
    attachments: Vec<Label>,
    sources: Vec<(Label, u32)>,
    /// The end of the word for `Op::Identity`.
    identity_end: Option<Label>,
    fallback: Option<Label>,
}

pub fn assemble(backend: &X64, plan: &Plan) -> Assembled {
    let mut emitter = Emitter::new(backend, plan);
    emitter.prologue();
    emitter.blocks();
    emitter.deferred_code();
    let exit_handler = emitter.exits();
    let data = emitter.asm.mark();
    emitter.jump_tables();
    emitter.attachments();
    let Emitter { asm, labels, sources, identity_end, fallback, attachments, frame_size, .. } = emitter;
    let linked = asm.finish();
    let offset = |label| linked.offset_of(label);
    Assembled {
        landmarks: Landmarks {
            identity: identity_end.map(|end| offset(end) - 8),
            exit_handler: offset(exit_handler),
            fallback: fallback.map(offset),
            data: offset(data),
            frame_size: frame_size as usize + 8,
        },
        attachments: attachments.into_iter().map(offset).collect(),
        exit_offsets: labels.of_exits.into_iter().map(|label| label.map_or(0, offset) as u32).collect(),
        sources: sources.into_iter().map(|(start, source)| (offset(start), source)).collect(),
        code: linked.code,
    }
}

fn place(location: Location) -> Operand {
    match location {
        Location::General(number) => Gpr(number).into(),
        Location::Float(number) => Xmm(number).into(),
        Location::Frame(offset) => RSP.at(offset).into(),
    }
}

impl<'a> Emitter<'a> {
    fn new(backend: &'a X64, plan: &'a Plan<'a>) -> Self {
        let function = plan.function;
        let mut asm = Assembler::new(backend.features, backend.pinned, function.instructions.len());

        let mut places = vec![Operand::Imm(0); function.register_count()];
        places[Register::SCRATCH.index()] = SCRATCH.into();
        places[Register::FLOAT_SCRATCH.index()] = FLOAT_SCRATCH.into();
        places[Register::CONTEXT.index()] = CONTEXT.into();
        places[Register::FRAME.index()] = RSP.into();
        for (register, gpr) in Register::PINNED.into_iter().zip(PINNED) {
            places[register.index()] = gpr.into();
        }
        Self {
            backend,
            plan,
            frame_size: plan.allocation.frame_size() as i32 | 8,
            current: None,
            places,
            labels: Labels::new(plan, || asm.label()),
            next_block: None,
            epilogue: asm.label(),
            deferred: Vec::new(),
            jump_tables: Vec::new(),
            attachments: plan.attachments.iter().map(|_| asm.label()).collect(),
            sources: Vec::new(),
            identity_end: None,
            fallback: None,
            asm,
        }
    }

    fn prologue(&mut self) {
        let size = self.frame_size;
        self.asm.start_patchable();
        if size >= PAGE_SIZE {
            return self.large_prologue();
        }
        self.asm.alu(Alu::Sub, Qword, RSP, size);
        let Some(fallback) = self.plan.function.fallback else { return };
        let give_up = self.out_of_line(move |emitter| {
            emitter.asm.alu(Alu::Add, Qword, RSP, size);
            emitter.fallback = Some(emitter.asm.mark());
            emitter.asm.jump_indirect(Operand::bits(fallback));
        });
        if self.plan.checks_stack {
            self.asm.cmp(Qword, RSP, CONTEXT.at(self.backend.stack_limit));
            self.asm.jump_if(Cond::BELOW, give_up);
        }
    }

    /// The stack pointer moves only once the frame is known to fit, and a page at a time, since on Windows a thread's
    /// stack grows when its guard page is touched ("x64 prolog and epilog" in Microsoft's documentation).
    fn large_prologue(&mut self) {
        self.asm.lea(Qword, SCRATCH, RSP.at(-self.frame_size));
        if let Some(fallback) = self.plan.function.fallback {
            let give_up = self.out_of_line(move |emitter| {
                emitter.fallback = Some(emitter.asm.mark());
                emitter.asm.jump_indirect(Operand::bits(fallback));
            });
            self.asm.cmp(Qword, SCRATCH, CONTEXT.at(self.backend.stack_limit));
            self.asm.jump_if(Cond::BELOW, give_up);
        }
        if cfg!(windows) {
            let probe = self.asm.label();
            self.asm.bind(probe);
            self.asm.alu(Alu::Sub, Qword, RSP, PAGE_SIZE);
            self.asm.test(Qword, RSP.at(0), RSP);
            self.asm.cmp(Qword, SCRATCH, RSP);
            self.asm.jump_if(Cond::BELOW, probe);
        }
        self.asm.mov(Qword, RSP, SCRATCH);
    }

    fn blocks(&mut self) {
        let plan = self.plan;
        for (position, placement) in plan.order.placements.iter().enumerate() {
            self.labels.position = position;
            if placement.starts_inner_loop {
                self.asm.align(LOOP_ALIGNMENT);
            }
            // Nothing jumps to the entry.
            if position > 0 {
                self.asm.bind(self.labels.here());
            }
            let next_block = self.labels.next();
            for step in plan.allocation.steps(placement.block) {
                match step {
                    Step::Instruction(index) if plan.function.instructions[index].is_poll && !placement.polls() => {}
                    Step::Instruction(index) => self.instruction(index, next_block),
                    Step::Move { from, to } => self.allocators_move(from, to),
                }
            }
        }
    }

    fn allocators_move(&mut self, from: Location, to: Location) {
        let is_float = matches!(from, Location::Float(_)) || matches!(to, Location::Float(_));
        match self.plan.function.widest_vector {
            Some(ty) if is_float => self.move_vector(ty, place(to), place(from)),
            _ => self.move_word(place(to), place(from)),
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
        for op in ops {
            self.operation(op);
        }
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
            self.sources.push((self.asm.mark(), source));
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

    /// The runtime tells the exits apart by their return addresses, and gives the function's result. This gives the
    /// label of the code that all exits share.
    fn exits(&mut self) -> Label {
        self.start(None);
        let handler = self.asm.label();
        self.asm.bind(handler);
        self.asm.call(Operand::bits(self.backend.stubs.exit));
        self.asm.alu(Alu::Add, Qword, RSP, 8);
        self.asm.bind(self.epilogue);
        self.leave();
        for (exit, &label) in self.plan.function.exits.iter().zip(&self.labels.of_exits) {
            if let Some(label) = label.filter(|_| !exit.is_lazy) {
                self.asm.bind(label);
                self.asm.call_label(handler);
            }
        }
        handler
    }

    /// Each has its targets' distances from itself.
    fn jump_tables(&mut self) {
        for (table, targets) in std::mem::take(&mut self.jump_tables) {
            self.asm.align(4);
            self.asm.bind(table);
            for target in targets {
                self.asm.distance(table, target);
            }
        }
    }

    fn attachments(&mut self) {
        for (code, &label) in self.plan.attachments.iter().zip(&self.attachments) {
            self.asm.align(LOOP_ALIGNMENT);
            self.asm.bind(label);
            self.asm.ops.extend(code);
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

    /// Assembles `fast`, and out of line `slow`, to whose label `fast` may jump. Both go on after this point.
    fn fast_and_slow(&mut self, fast: impl FnOnce(&mut Self, Label), slow: impl FnOnce(&mut Self) + 'a) {
        let done = self.asm.label();
        let slow = self.out_of_line(move |emitter| {
            slow(emitter);
            emitter.asm.jump(done);
        });
        fast(self, slow);
        self.asm.bind(done);
    }

    fn block_label(&self, block: BlockId) -> Label {
        self.labels.of_block(block)
    }

    fn label_of(&mut self, target: Target) -> Label {
        self.labels.of(target, || self.asm.label())
    }

    fn leave(&mut self) {
        if self.plan.function.widest_vector == Some(Type::V256) {
            self.asm.clear_upper_halves();
        }
        self.asm.alu(Alu::Add, Qword, RSP, self.frame_size);
        dynasm!(self.asm.ops; .arch x64; ret);
    }
}
