//! Assembles a function whose registers are allocated.
//!
//! The code has, in order: the prologue, the hot blocks, the cold blocks, the slow cases of single instructions, a
//! `call` for each eager exit, the jump tables, and the constant pool.

mod order;
mod resolve;
mod sequences;

use std::ops::{Deref, DerefMut};

use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use minijs_object::layout;
use minijs_turbo::graph::{BlockId, NodeId};
use regalloc2::{Allocation, Block, Edit, Inst, InstOrEdit, RegClass};

use crate::asm::Size::Qword;
use crate::asm::{Alu, Assembler, Cond, Features, Gpr, Label, Operand, R8, RCX, RDX, RSI, RSP, SCRATCH, VM, Xmm};
use crate::frame::{self, FrameLayout};
use crate::lir::{Allocated, ExitTime, Lir};
use crate::stubs;
pub use order::BlockOrder;
pub use resolve::{Address, ExitId, GprSlot, Input, Resolve, XmmSlot};

const LOOP_ALIGNMENT: usize = 32;

type SlowCase = Box<dyn FnOnce(&mut Emitter)>;

/// All that is needed to assemble a function.
pub struct Function<'a> {
    pub lir: &'a Lir,
    pub allocated: &'a Allocated,
    pub order: BlockOrder,
    pub frame: FrameLayout,
    /// It may recurse, so that its prologue has to check the stack.
    pub checks_stack: bool,
}

/// The offsets in the code that are patched later.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    /// The word that is to hold the address of the code's cell.
    pub cell: usize,
    /// What an exit calls.
    pub deoptimize: usize,
    /// Where the entry jumps once the code is invalid.
    pub invalid_entry: usize,
    /// The end of the instructions.
    pub data: usize,
}

pub struct Emitted {
    pub code: Vec<u8>,
    pub landmarks: Landmarks,
    /// For each exit, the offset of its `call`. For a lazy exit that is where a call returns, and is not yet written.
    pub exit_offsets: Vec<u32>,
    /// Where the code of each node starts.
    pub marks: Vec<(usize, NodeId)>,
}

/// The instruction that is being assembled, or to which a slow case belongs.
#[derive(Clone, Copy)]
struct Current {
    node: NodeId,
    has_live_floats: bool,
}

impl Current {
    const NONE: Self = Self { node: NodeId::NONE, has_live_floats: false };
}

pub struct Emitter {
    assembler: Assembler,
    pub frame: FrameLayout,
    /// The places of the current instruction's operands.
    operands: Vec<Operand>,
    block_labels: Vec<Label>,
    exit_labels: Vec<Label>,
    exit_offsets: Vec<u32>,
    /// The block that follows the current one.
    next_block: Option<Label>,
    /// Returns what is in `rax`.
    pub epilogue: Label,
    current: Current,
    slow_cases: Vec<(Label, Current, SlowCase)>,
    jump_tables: Vec<(Label, Vec<Label>)>,
    marks: Vec<(usize, NodeId)>,
    landmarks: Landmarks,
}

impl Deref for Emitter {
    type Target = Assembler;

    fn deref(&self) -> &Assembler {
        &self.assembler
    }
}

impl DerefMut for Emitter {
    fn deref_mut(&mut self) -> &mut Assembler {
        &mut self.assembler
    }
}

pub fn emit(function: &Function, features: Features) -> Emitted {
    let short_jumps = Emitter::run(function, Assembler::new(features, None)).short_jumps();
    let Emitter { assembler, landmarks, exit_offsets, marks, .. } =
        Emitter::run(function, Assembler::new(features, Some(short_jumps)));
    Emitted { code: assembler.finish(), landmarks, exit_offsets, marks }
}

impl Emitter {
    fn run(function: &Function, mut assembler: Assembler) -> Self {
        let own_labels: Vec<Label> = function.lir.blocks.iter().map(|_| assembler.label()).collect();
        let mut emitter = Self {
            frame: function.frame,
            operands: Vec::new(),
            block_labels: function.order.targets.iter().map(|target| own_labels[target.index()]).collect(),
            exit_labels: function.lir.exits.iter().map(|_| assembler.label()).collect(),
            exit_offsets: vec![0; function.lir.exits.len()],
            next_block: None,
            epilogue: assembler.label(),
            current: Current::NONE,
            slow_cases: Vec::new(),
            jump_tables: Vec::new(),
            marks: Vec::new(),
            landmarks: Landmarks::default(),
            assembler,
        };
        emitter.prologue(function.checks_stack);
        emitter.blocks(function);
        emitter.slow_cases();
        emitter.exits(function.lir);
        emitter.jump_tables();
        emitter
    }

    /// The entry is long enough to be overwritten with a jump.
    fn prologue(&mut self, checks_stack: bool) {
        let size = self.frame.size() as i32;
        self.alu(Alu::Sub, Qword, RSP, size);
        // The interpreter's entry knows what to do about a full stack or an interrupt.
        let interpret = self.out_of_line(move |emitter| {
            emitter.alu(Alu::Add, Qword, RSP, size);
            emitter.landmarks.invalid_entry = emitter.offset();
            emitter.jump_indirect(Operand::bits(stubs::interpret as *const () as u64));
        });
        if self.frame.is_osr {
            self.store(Qword, frame::OSR_REGISTERS, RCX);
        } else if checks_stack {
            self.cmp(Qword, RSP, VM.at(layout::VM_STACK_LIMIT));
            self.jump_if(Cond::BELOW, interpret);
        }
        self.store(Qword, frame::CALLER, R8);
        self.store(Qword, frame::ARGV, RSI);
        // This also sets the site, which follows the count, to the first: the function's start.
        const { assert!(frame::SITE.offset == frame::ARGC.offset + 4) };
        self.store(Qword, frame::ARGC, RDX);
        dynasm!(self.ops; .arch x64; mov r11, QWORD 0);
        self.landmarks.cell = self.offset() - 8;
        self.store(Qword, frame::CODE, SCRATCH);
    }

    fn blocks(&mut self, function: &Function) {
        let mut blocks = function.order.hot.iter().chain(&function.order.cold).copied().peekable();
        while let Some(id) = blocks.next() {
            self.next_block = blocks.peek().map(|next| next.resolve(self));
            if function.order.loop_tops[id.index()] {
                self.align(LOOP_ALIGNMENT);
            }
            let label = id.resolve(self);
            self.bind(label);
            for step in function.allocated.output.block_insts_and_edits(function.lir, Block::new(id.index())) {
                match step {
                    InstOrEdit::Inst(inst) => self.instruction(function, id, inst),
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        self.move_word(place(self.frame, to), place(self.frame, from))
                    }
                }
            }
        }
    }

    fn instruction(&mut self, function: &Function, block: BlockId, inst: Inst) {
        let instruction = &function.lir.instructions[inst.index()];
        let Some(assemble) = &instruction.assemble else {
            return self.go_to(self.block_labels[function.lir.blocks[block.index()].successors[0].index()]);
        };
        self.start(Current { node: instruction.node, has_live_floats: function.allocated.has_live_floats(inst) });
        let frame = self.frame;
        self.operands.clear();
        self.operands.extend(function.allocated.output.inst_allocs(inst).iter().map(|&at| place(frame, at)));
        assemble(self);
    }

    fn start(&mut self, current: Current) {
        if std::mem::replace(&mut self.current, current).node != current.node {
            self.marks.push((self.assembler.offset(), current.node));
        }
    }

    fn slow_cases(&mut self) {
        while !self.slow_cases.is_empty() {
            for (label, owner, assemble) in std::mem::take(&mut self.slow_cases) {
                self.start(owner);
                self.bind(label);
                assemble(self);
            }
        }
    }

    /// The deoptimizer tells the exits apart by their return addresses. It gives the function's result.
    fn exits(&mut self, lir: &Lir) {
        self.start(Current::NONE);
        let (deoptimize, epilogue) = (self.label(), self.epilogue);
        self.landmarks.deoptimize = self.offset();
        self.bind(deoptimize);
        self.call(Operand::bits(stubs::deoptimize_stub as *const () as u64));
        dynasm!(self.ops; .arch x64; add rsp, 8; =>epilogue);
        self.leave();
        for (index, _) in lir.exits.iter().enumerate().filter(|(_, exit)| exit.time != ExitTime::Lazy) {
            self.exit_offsets[index] = self.offset() as u32;
            let label = self.exit_labels[index];
            dynasm!(self.ops; .arch x64; =>label; call =>deoptimize);
        }
        self.landmarks.data = self.offset();
    }

    fn jump_tables(&mut self) {
        for (table, targets) in std::mem::take(&mut self.jump_tables) {
            self.align(4);
            self.bind(table);
            let start = self.offset();
            for target in targets {
                let distance = self.offset_of(target).wrapping_sub(start);
                self.ops.push_i32(distance as i32);
            }
        }
    }

    /// The label of code that lies after all the blocks, and does not fall through.
    pub fn out_of_line(&mut self, assemble: impl FnOnce(&mut Self) + 'static) -> Label {
        let label = self.label();
        self.slow_cases.push((label, self.current, Box::new(assemble)));
        label
    }

    /// Assembles `fast`, and out of line `slow`, to whose label `fast` may jump. Both go on after this point.
    pub fn fast_and_slow(&mut self, fast: impl FnOnce(&mut Self, Label), slow: impl FnOnce(&mut Self) + 'static) {
        let done = self.label();
        let slow = self.out_of_line(move |emitter| {
            slow(emitter);
            emitter.jump(done);
        });
        fast(self, slow);
        self.bind(done);
    }

    /// Takes a detour through `slow` if the condition holds.
    pub fn rarely(&mut self, cond: Cond, slow: impl FnOnce(&mut Self) + 'static) {
        self.fast_and_slow(|emitter, slow| emitter.jump_if(cond, slow), slow);
    }

    /// Ends a block.
    pub fn go_to(&mut self, target: Label) {
        if self.next_block != Some(target) {
            self.jump(target);
        }
    }

    /// Ends a block that has two successors.
    pub fn branch(&mut self, cond: Cond, if_true: Label, if_false: Label) {
        if self.next_block == Some(if_true) {
            self.jump_if(!cond, if_false);
        } else {
            self.jump_if(cond, if_true);
            self.go_to(if_false);
        }
    }

    /// The label of a table of each target's distance from it.
    pub fn jump_table(&mut self, targets: Vec<Label>) -> Label {
        let table = self.label();
        self.jump_tables.push((table, targets));
        table
    }

    /// Says that a call returns here. At least [`NEAR_CALL_SIZE`](crate::asm::NEAR_CALL_SIZE) bytes with no label follow.
    pub fn note_return(&mut self, exit: u32) {
        self.exit_offsets[exit as usize] = self.offset() as u32;
    }

    pub fn leave(&mut self) {
        let size = self.frame.size() as i32;
        self.alu(Alu::Add, Qword, RSP, size);
        dynasm!(self.ops; .arch x64; ret);
    }
}

fn place(frame: FrameLayout, allocation: Allocation) -> Operand {
    match allocation.as_reg() {
        Some(register) if register.class() == RegClass::Int => Gpr(register.hw_enc() as u8).into(),
        Some(register) => Xmm(register.hw_enc() as u8).into(),
        None => frame.spill_slot(allocation.index()).into(),
    }
}
