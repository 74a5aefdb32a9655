//! The entry, and the ends of blocks.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{self as machine, ARRAY_WORDS, Binary, Builder, Condition, Op, Operand, Register, Target};
use minijs_object::{Value, layout};

use super::Lowering;
use super::boxing::{boxed, is_value, routine};
use super::conditions::Answers;
use crate::codegen::{frame, routines};
use crate::graph::{BlockId, NodeId, Operator, Parameter};
use crate::options::Start;

/// The arguments of an [`Entry`](minijs_object::Entry) that the function's own values come from.
#[derive(Clone, Copy)]
struct Incoming {
    argv: Register,
    argc: Register,
    /// In OSR code, the address of the interpreter's registers.
    new_target: Register,
    /// `this` and the first arguments, or `undefined` for those that were not passed.
    first_words: [Register; ARRAY_WORDS],
}

impl Lowering<'_> {
    /// Reads the parameters at once, while the registers that they come in still hold them.
    pub(super) fn lower_entry(&mut self) {
        let incoming = self.fill_frame_header();
        let Incoming { argv, argc, new_target, first_words } = incoming;
        for &node in &self.cfg[BlockId::ENTRY].nodes {
            self.start_node(node);
            match self.graph.operator(node) {
                Operator::OsrValue(register) => self.load_incoming(new_target, register.into()),
                Operator::Parameter(Parameter::Callee) => self.load_incoming(argv, 0),
                Operator::Parameter(Parameter::This) => self.registers[node] = Some(first_words[0]),
                Operator::Parameter(Parameter::Argument(index))
                    if let Some(&word) = first_words.get(index as usize + 1) =>
                {
                    self.registers[node] = Some(word);
                }
                Operator::Parameter(Parameter::Context) => self.load_context(argv),
                Operator::Parameter(Parameter::Argument(index)) => self.load_argument(incoming, index as i32),
                Operator::Parameter(Parameter::Argv) => self.registers[node] = Some(argv),
                Operator::Parameter(Parameter::Argc) => self.registers[node] = Some(argc),
                Operator::Parameter(Parameter::NewTarget) => self.registers[node] = Some(new_target),
                _ => {}
            }
        }
    }

    fn fill_frame_header(&mut self) -> Incoming {
        let start = self.options.start;
        let ir = &mut self.ir;
        ir.reserve_frame(frame::outgoing(start.is_osr(), 0) as usize);
        ir.open_sequence();
        let mut parameter = |index, ty| {
            let result = ir.register(ty);
            ir.push(Op::Parameter { result, index });
            result
        };
        let (argv, argc, new_target, caller) =
            (parameter(1, I64), parameter(2, I32), parameter(3, I64), parameter(4, I64));
        let first_words = std::array::from_fn(|index| parameter(5 + index as u8, I64));
        let incoming = Incoming { argv, argc, new_target, first_words };
        match start {
            // The interpreter's entry knows what to do about a full stack or an interrupt.
            Start::Call => ir.set_fallback(routines::interpret as *const () as u64),
            Start::Loop(_) => ir.store(I64, frame::OSR_REGISTERS, incoming.new_target),
            Start::Resumption(_) => {}
        }
        ir.store(I64, frame::CALLER, caller);
        ir.store(I64, frame::ARGV, incoming.argv);
        // This also sets the site, which follows the count, to the first: the function's start.
        const { assert!(frame::SITE.offset == frame::ARGC.offset + 4) };
        ir.store(I64, frame::ARGC, incoming.argc);
        ir.push(Op::Identity { result: Register::SCRATCH });
        ir.store(I64, frame::CODE, Register::SCRATCH);
        ir.close_sequence();
        incoming
    }

    fn load_incoming(&mut self, words: Register, index: i32) {
        let result = self.result();
        self.ir.load(I64, result, words.at(index * 8));
    }

    fn load_context(&mut self, argv: Register) {
        let result = self.result();
        self.ir.sequence(|ir| {
            ir.load(I64, result, argv.at(0));
            ir.load(I64, result, result.at(layout::CLOSURE_CONTEXT));
        });
    }

    fn load_argument(&mut self, Incoming { argv, argc, .. }: Incoming, index: i32) {
        let result = self.result();
        self.ir.fast_and_slow(
            |ir, missing| {
                ir.jump_if(Condition::below_equal(I32, argc, index), missing);
                ir.load(I64, result, argv.at((index + 2) * 8));
            },
            |ir| ir.mov(I64, result, boxed(Value::UNDEFINED)),
        );
    }

    /// Ends a block that has one successor, with the values for that one's phis.
    pub(super) fn lower_jump(&mut self) {
        self.start_node(NodeId::NONE);
        let successor = self.cfg[self.block].successors[0];
        if self.block < successor
            && let Some(plan) = self.kernels.remove(&successor)
        {
            return self.enter_through_kernel(successor, &plan);
        }
        let target = &self.cfg[successor];
        let edge = target.predecessors.iter().position(|&source| source == self.block).expect("edges are listed twice");
        let arguments = target.phis.iter().map(|&phi| self.unshared_register(self.graph.input(phi, edge))).collect();
        self.ir.go_to(self.machine_block(successor), arguments);
    }

    pub(super) fn two_successors(&self) -> [machine::BlockId; 2] {
        let successors = &self.cfg[self.block].successors;
        [self.machine_block(successors[0]), self.machine_block(successors[1])]
    }

    pub(super) fn lower_branch(&mut self) {
        let [test] = self.inputs();
        let [if_true, if_false] = self.two_successors();
        self.ir.open_sequence();
        let condition = self.condition(test, Answers { yes: Target::Block(if_true), no: Target::Block(if_false) });
        self.ir.push(Op::Branch { condition, if_true, if_false });
        self.ir.close_sequence();
    }

    pub(super) fn lower_switch(&mut self, table: u32) {
        let table = &self.graph.switch_tables[table as usize];
        let successors = &self.cfg[self.block].successors;
        let block_of = |case| {
            let is_case = |id: &BlockId| self.graph.operator(self.cfg[*id].head) == Operator::IfCase(case);
            successors.get(case as usize).copied().filter(is_case).or_else(|| successors.iter().copied().find(is_case))
        };
        // A case that has no block cannot be reached.
        let default = block_of(0).unwrap_or(successors[0]);
        let targets = table.cases.iter().map(|&case| self.machine_block(block_of(case).unwrap_or(default))).collect();
        let [value] = self.inputs();
        let value = self.register(value);
        self.ir.switch(value, table.first, targets, self.machine_block(default));
    }

    pub(super) fn lower_return(&mut self) {
        let [value] = self.inputs();
        self.ir.push(Op::Return(self.operand(value)));
    }

    pub(super) fn lower_deoptimize(&mut self) {
        let exit = self.exit();
        self.ir.jump(exit);
    }

    pub(super) fn lower_catch(&mut self) {
        let result = self.result();
        self.ir.sequence(|ir| {
            ir.call(routine(routines::catch as _, []).giving(I64, result));
            return_if_exception(ir, result);
        });
    }

    pub(super) fn lower_spend_budget(&mut self) {
        let address = self.budget.get_or_insert_default().as_ptr() as u64;
        let site = self.call_site();
        let exit = self.exit();
        let left = self.ir.early_register(I32);
        self.ir.sequence(|ir| {
            ir.mov(I64, Register::SCRATCH, Operand::bits(address));
            ir.load(I32, left, Register::SCRATCH.at(0));
            ir.binary(Binary::Sub, I32, left, left, 1);
            ir.store(I32, Register::SCRATCH.at(0), left);
            ir.rarely(Condition::less(I32, left, 0), |ir| {
                site.record(ir);
                ir.call(routine(routines::review_budget as _, []).giving(I64, Register::SCRATCH));
                ir.jump_if(!Condition::equal(I32, Register::SCRATCH, 0), exit);
            });
        });
    }

    pub(super) fn lower_poll(&mut self) {
        let site = self.call_site();
        let is_requested = Condition::below(I64, Register::FRAME, Register::CONTEXT.at(layout::VM_STACK_LIMIT));
        self.ir.rarely(is_requested, |ir| {
            site.record(ir);
            ir.call(routine(routines::poll as _, []).giving(I64, Register::SCRATCH));
            return_if_exception(ir, Register::SCRATCH);
        });
    }
}

/// Passes the exception sentinel on to the caller.
pub fn return_if_exception(ir: &mut Builder, result: Register) {
    ir.push(Op::ReturnIf { condition: is_value(result, Value::EXCEPTION), value: result.into() });
}
