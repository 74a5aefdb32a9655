//! Makes a [`Function`], one block after another.
//!
//! Each operation that is added becomes an instruction, unless a [sequence](Builder::sequence) is open.

mod division;
mod draft;
mod operations;

use smallvec::SmallVec;

pub use division::{Dividend, reciprocal};

use crate::ir::*;

/// For how many instructions a constant's register is used again. Much longer, and it would be worth spilling.
const CONSTANT_REUSE_WINDOW: usize = 8;

struct RecentConstant {
    ty: Type,
    bits: i64,
    register: Register,
    /// The index of the instruction that last used it.
    last_use: usize,
}

pub struct Builder {
    function: Function,
    /// Given to the instructions that are added. See [`Instruction::source`].
    pub source: u32,
    /// The block that is being built.
    block: Block,
    epoch: u32,
    /// How many sequences are open. The inner ones are simply parts of the outermost.
    depth: u32,
    in_line: Vec<Op>,
    out_of_line: Vec<Op>,
    recent_constants: SmallVec<[RecentConstant; 4]>,
    /// In a draft, the block that each name stands for.
    named_blocks: Vec<BlockId>,
}

impl Default for Builder {
    fn default() -> Self {
        let fixed = |ty| RegisterInfo { ty, is_early: true, block: BlockId(0), epoch: 0 };
        let mut registers = vec![fixed(Type::I64); Register::FIRST_VIRTUAL];
        registers[Register::FLOAT_SCRATCH.index()] = fixed(Type::F64);
        Self {
            function: Function { registers, ..Function::default() },
            source: 0,
            block: Block::default(),
            epoch: 1,
            depth: 0,
            in_line: Vec::new(),
            out_of_line: Vec::new(),
            recent_constants: SmallVec::new(),
            named_blocks: Vec::new(),
        }
    }
}

/// The function and its blocks.
impl Builder {
    /// Makes room for about this many instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.function.instructions.reserve(instructions);
        self.function.registers.reserve(instructions);
        self.function.ops.reserve(2 * instructions);
    }

    pub fn finish(mut self) -> Function {
        self.function.find_predecessors();
        self.function
    }

    /// See [`Function::fallback`].
    pub fn set_fallback(&mut self, address: u64) {
        self.function.fallback = Some(address);
    }

    /// Adds one of [`Function::attachments`].
    pub fn attach(&mut self, function: Function) -> Callee {
        self.function.attachments.push(function);
        Callee::Attached(self.function.attachments.len() - 1)
    }

    /// Keeps at least this many bytes at the bottom of the frame for the front end.
    pub fn reserve_frame(&mut self, bytes: usize) {
        self.function.reserved_bytes = self.function.reserved_bytes.max(bytes.next_multiple_of(8));
    }

    pub fn instruction_count(&self) -> usize {
        self.function.instructions.len()
    }

    pub fn current_block(&self) -> BlockId {
        BlockId(self.function.blocks.len() as u32)
    }

    /// Says that the current block rarely runs.
    pub fn mark_cold(&mut self) {
        self.block.is_cold = true;
    }

    /// Says that the last instruction is a [poll](Instruction::is_poll).
    pub fn mark_poll(&mut self) {
        self.function.instructions.last_mut().expect("it was just added").is_poll = true;
    }

    /// Adds a parameter to the current block.
    pub fn block_parameter(&mut self, ty: Type) -> Register {
        let register = self.register(ty);
        self.function.registers[register.index()].epoch = 0;
        self.block.parameters.push(register);
        register
    }

    /// Ends the current block, whose last instruction goes to these or leaves the function, and starts the next.
    pub fn end_block(&mut self, successors: impl IntoIterator<Item = BlockId>) {
        let end = self.function.instructions.len();
        let mut block = std::mem::take(&mut self.block);
        block.successors.extend(successors);
        block.instructions.end = end;
        self.function.blocks.push(block);
        self.block.instructions.start = end;
        self.epoch += 1;
        self.recent_constants.clear();
    }

    /// Ends the current block with a jump that passes the successor's parameters.
    pub fn go_to(&mut self, successor: BlockId, arguments: Vec<Register>) {
        self.jump(Target::Block(successor));
        self.block.arguments = arguments;
        self.end_block([successor]);
    }

    pub fn state(&mut self, registers: impl IntoIterator<Item = Register>) -> StateId {
        let start = self.function.state_registers.len();
        self.function.state_registers.extend(registers);
        self.function.states.push(start..self.function.state_registers.len());
        StateId(self.function.states.len() as u32 - 1)
    }

    /// A new exit, for one instruction to jump to or to name in its call. Exits are numbered from 0.
    pub fn exit(&mut self, state: StateId) -> ExitId {
        self.function.exits.push(Exit { state, is_lazy: false });
        ExitId(self.function.exits.len() as u32 - 1)
    }
}

/// Registers.
impl Builder {
    /// A register for the result of an instruction in the current block. It may get the same machine register as an
    /// input, so a sequence writes it only when it is done with its inputs and with its exit.
    #[inline]
    pub fn register(&mut self, ty: Type) -> Register {
        let info = RegisterInfo { ty, is_early: false, block: self.current_block(), epoch: self.epoch };
        self.function.registers.push(info);
        if ty.is_vector() && self.function.widest_vector != Some(Type::V256) {
            self.function.widest_vector = Some(ty);
        }
        Register::new(self.function.registers.len() - 1)
    }

    /// A register that a sequence may write at any time, as its result or as a temporary.
    pub fn early_register(&mut self, ty: Type) -> Register {
        let register = self.register(ty);
        self.function.registers[register.index()].is_early = true;
        register
    }

    /// A new register that holds a constant. It is loaded before the sequence that is open, if any.
    pub fn constant(&mut self, ty: Type, bits: i64) -> Register {
        let result = self.register(ty);
        let start = self.function.ops.len();
        self.function.ops.push(Op::Move { ty, result, source: Operand::Constant(bits) });
        self.add_instruction(start, start + 1);
        result
    }

    /// The register that an operand is, or one that holds its constant and may have been loaded a moment ago.
    pub fn in_register(&mut self, ty: Type, operand: Operand) -> Register {
        let bits = match operand {
            Operand::Register(register) => return register,
            Operand::Constant(bits) => bits,
            Operand::Memory(_) => unreachable!("memory is read by a load"),
        };
        let now = self.function.instructions.len();
        self.recent_constants.retain(|recent| recent.last_use + CONSTANT_REUSE_WINDOW > now);
        if let Some(recent) = self.recent_constants.iter_mut().find(|recent| recent.bits == bits && recent.ty == ty) {
            recent.last_use = now;
            return recent.register;
        }
        let register = self.constant(ty, bits);
        self.recent_constants.push(RecentConstant { ty, bits, register, last_use: now });
        register
    }
}

/// Instructions and sequences.
impl Builder {
    #[inline]
    pub fn push(&mut self, op: Op) {
        if self.depth > 0 {
            return self.in_line.push(op);
        }
        let start = self.function.ops.len();
        self.function.ops.push(op);
        self.add_instruction(start, start + 1);
    }

    /// Makes one instruction of all the operations that `build` adds.
    #[inline]
    pub fn sequence(&mut self, build: impl FnOnce(&mut Self)) {
        self.open_sequence();
        build(self);
        self.close_sequence();
    }

    #[inline]
    pub fn open_sequence(&mut self) {
        self.depth += 1;
    }

    pub fn close_sequence(&mut self) {
        self.depth -= 1;
        if self.depth > 0 || self.in_line.is_empty() {
            return;
        }
        let start = self.function.ops.len();
        self.function.ops.append(&mut self.in_line);
        let out_of_line = self.function.ops.len();
        self.function.ops.append(&mut self.out_of_line);
        self.add_instruction(start, out_of_line);
    }

    /// Makes an instruction of the function's last operations.
    fn add_instruction(&mut self, start: usize, out_of_line: usize) {
        let function = &mut self.function;
        let mut instruction = Instruction {
            start: start as u32,
            out_of_line: out_of_line as u32,
            end: function.ops.len() as u32,
            source: self.source,
            exit: None,
            is_required: false,
            is_poll: false,
            epoch: self.epoch,
        };
        let mut has_store = false;
        let mut has_removable_call = false;
        for op in &function.ops[start..] {
            match op {
                // Nothing that was computed before it has to be read again.
                Op::Store { address, .. } if address.class == AliasClass::VARIABLE => has_store = true,
                Op::Store { .. } => {
                    has_store = true;
                    self.epoch += 1;
                }
                Op::Load { result, .. } if Register::PINNED.contains(result) => instruction.is_required = true,
                Op::Call(call) => {
                    instruction.is_required |= !call.is_removable;
                    has_removable_call |= call.is_removable;
                    if let Some(exit) = call.lazy_exit {
                        instruction.exit = Some(exit);
                        function.exits[exit.index()].is_lazy = true;
                    }
                    function.may_recurse |= call.lazy_exit.is_some() || call.convention == Convention::Managed;
                    if call.convention != Convention::Preserving {
                        self.recent_constants.clear();
                        self.epoch += 1;
                    }
                }
                Op::TailCall(_) => function.may_recurse = true,
                Op::Parameter { .. } | Op::ReturnIf { .. } | Op::Prefetch(_) => instruction.is_required = true,
                Op::Load { address, .. } | Op::LoadWidened { address, .. } if address.may_fault => {
                    instruction.is_required = true;
                }
                _ => {
                    instruction.is_required |= op.writes_pinned();
                    if let Some(Target::Exit(exit)) = op.target() {
                        instruction.exit = Some(exit);
                    }
                }
            }
        }
        instruction.is_required |= instruction.exit.is_some() || (has_store && !has_removable_call);
        function.instructions.push(instruction);
    }

    /// A point in the open sequence, which is yet to be [bound](Self::bind).
    #[inline]
    pub fn label(&mut self) -> Target {
        self.function.label_count += 1;
        Target::Label(Label(self.function.label_count as u32 - 1))
    }

    #[inline]
    pub fn bind(&mut self, label: Target) {
        let Target::Label(label) = label else { unreachable!("only a label is bound") };
        self.push(Op::Bind(label));
    }

    /// Whether any operation of the open sequence jumps there.
    pub fn jumps_to(&self, target: Target) -> bool {
        self.in_line.iter().chain(&self.out_of_line).any(|op| op.target() == Some(target))
    }

    /// The label of a part of the open sequence that lies after all the blocks. It must end with a jump.
    pub fn out_of_line(&mut self, build: impl FnOnce(&mut Self)) -> Target {
        assert!(self.depth > 0, "only a sequence has parts out of line");
        let start = self.in_line.len();
        let label = self.label();
        self.bind(label);
        build(self);
        self.out_of_line.extend(self.in_line.drain(start..));
        label
    }

    /// A sequence of `fast`, and out of line `slow`, to whose label `fast` may jump. Both go on after this point.
    pub fn fast_and_slow(&mut self, fast: impl FnOnce(&mut Self, Target), slow: impl FnOnce(&mut Self)) {
        self.sequence(|builder| {
            let done = builder.label();
            let slow = builder.out_of_line(|builder| {
                slow(builder);
                builder.jump(done);
            });
            fast(builder, slow);
            builder.bind(done);
        });
    }

    /// Takes a detour through `slow`, out of line, if the condition holds.
    pub fn rarely(&mut self, condition: Condition, slow: impl FnOnce(&mut Self)) {
        self.fast_and_slow(|builder, slow| builder.jump_if(condition, slow), slow);
    }
}
