//! The entry, and the ends of blocks.

use dynasmrt::{DynasmLabelApi, dynasm};
use minijs_object::{Value, layout};
use minijs_turbo::graph::{BlockId, NodeId, Operator, Parameter};
use regalloc2::{Operand, RegClass, VReg};

use super::Lowering;
use crate::asm::Size::{Dword, Qword};
use crate::asm::{Alu, Cond, RAX, RCX, RDX, RSI, RSP, SCRATCH, VM};
use crate::emit::{GprSlot, Input, Resolve};
use crate::lir::{Effect, ExitTime, preg};
use crate::stubs;

/// A switch with at most this many values outside the default compares with each.
const MAX_COMPARED_CASES: usize = 4;

impl Lowering<'_> {
    /// Reads the parameters at once, while the registers that they come in still hold them.
    pub(super) fn lower_entry(&mut self) {
        let [argv, argc, new_target] = [RSI, RDX, RCX].map(|register| {
            let value = self.new_value(RegClass::Int);
            self.operand(Operand::reg_fixed_def(value, preg(register)));
            value
        });
        self.emit_as(Effect::Required, (), |_, ()| {});
        for &node in &self.cfg[BlockId::ENTRY].nodes {
            self.node = node;
            match self.graph.operator(node) {
                Operator::OsrValue(register) => self.load_incoming(new_target, register.into()),
                Operator::Parameter(Parameter::Callee) => self.load_incoming(argv, 0),
                Operator::Parameter(Parameter::This) => self.load_incoming(argv, 1),
                Operator::Parameter(Parameter::Context) => self.load_context(argv),
                Operator::Parameter(Parameter::Argument(index)) => self.load_argument(argv, argc, index as i32),
                Operator::Parameter(Parameter::Argv) => self.values[node] = Some(argv),
                Operator::Parameter(Parameter::Argc) => self.values[node] = Some(argc),
                Operator::Parameter(Parameter::NewTarget) => self.values[node] = Some(new_target),
                _ => {}
            }
        }
    }

    fn incoming(&mut self, value: VReg) -> GprSlot {
        GprSlot(self.operand(Operand::reg_use(value)))
    }

    fn load_incoming(&mut self, words: VReg, index: i32) {
        let operands = (self.incoming(words), self.gpr_result());
        self.emit(operands, move |asm, (words, result)| asm.mov(Qword, result, words.at(index * 8)));
    }

    fn load_context(&mut self, argv: VReg) {
        let operands = (self.incoming(argv), self.gpr_result());
        self.emit(operands, |asm, (argv, result)| {
            asm.mov(Qword, result, argv.at(0));
            asm.mov(Qword, result, result.at(layout::CLOSURE_CONTEXT));
        });
    }

    fn load_argument(&mut self, argv: VReg, argc: VReg, index: i32) {
        let operands = (self.incoming(argv), self.incoming(argc), self.gpr_result());
        self.emit(operands, move |asm, (argv, argc, result)| {
            asm.fast_and_slow(
                |asm, missing| {
                    asm.cmp(Dword, argc, index);
                    asm.jump_if(Cond::BELOW_EQUAL, missing);
                    asm.mov(Qword, result, argv.at((index + 2) * 8));
                },
                move |asm| asm.mov(Qword, result, Value::UNDEFINED),
            );
        });
    }

    /// Gives the values for the successor's phis.
    pub(super) fn lower_jump(&mut self) -> Vec<VReg> {
        self.node = NodeId::NONE;
        let target = &self.cfg[self.cfg[self.block].successors[0]];
        let edge = target.predecessors.iter().position(|&source| source == self.block).expect("edges are listed twice");
        let arguments = target.phis.iter().map(|&phi| self.unshared_value(self.graph.input(phi, edge))).collect();
        self.push(Effect::Branch, None);
        arguments
    }

    pub(super) fn two_successors(&self) -> (BlockId, BlockId) {
        let successors = &self.cfg[self.block].successors;
        (successors[0], successors[1])
    }

    pub(super) fn lower_branch(&mut self) {
        let [test] = self.inputs();
        let condition = self.condition(test);
        self.emit_as(Effect::Branch, self.two_successors(), move |asm, (if_true, if_false)| {
            let cond = condition.test(asm, if_true, if_false);
            asm.branch(cond, if_true, if_false);
        });
    }

    pub(super) fn lower_switch(&mut self, table: u32) {
        let (table, successors) = (&self.graph.switch_tables[table as usize], &self.cfg[self.block].successors);
        let block_of = |case| {
            let is_case = |id: &BlockId| self.graph.operator(self.cfg[*id].head) == Operator::IfCase(case);
            successors.get(case as usize).copied().filter(is_case).or_else(|| successors.iter().copied().find(is_case))
        };
        // A case that has no block cannot be reached.
        let (first, default) = (table.first, block_of(0).unwrap_or(successors[0]));
        let targets: Vec<BlockId> = table.cases.iter().map(|&case| block_of(case).unwrap_or(default)).collect();
        let [value] = self.inputs();
        let value = self.gpr(value);
        if targets.iter().filter(|&&target| target != default).count() <= MAX_COMPARED_CASES {
            return self.emit_as(Effect::Branch, (value, default), move |asm, (value, otherwise)| {
                for (index, target) in targets.iter().enumerate().filter(|(_, target)| **target != default) {
                    let target = target.resolve(asm);
                    asm.cmp(Dword, value, first.wrapping_add(index as i32));
                    asm.jump_if(Cond::EQUAL, target);
                }
                asm.go_to(otherwise);
            });
        }
        let operands = (value, self.temporary_gpr(), default);
        self.emit_as(Effect::Branch, operands, move |asm, (value, distance, otherwise)| {
            let labels = targets.iter().map(|target| target.resolve(asm)).collect();
            let table = asm.jump_table(labels);
            let index = if first == 0 { value } else { distance };
            if first != 0 {
                asm.lea(Dword, index, value.at(first.wrapping_neg()));
            }
            asm.cmp(Dword, index, targets.len() as i32);
            asm.jump_if(Cond::ABOVE_EQUAL, otherwise);
            dynasm!(asm.ops; .arch x64; lea r11, [=>table]);
            asm.sign_extend(distance, SCRATCH.indexed(index, 2));
            asm.alu(Alu::Add, Qword, distance, SCRATCH);
            asm.jump_indirect(distance);
        });
    }

    pub(super) fn lower_return(&mut self) {
        let [value] = self.inputs();
        let value: Input = self.fixed(value, preg(RAX));
        self.emit_as(Effect::Leave, value, |asm, value| {
            asm.mov(Qword, RAX, value);
            asm.leave();
        });
    }

    pub(super) fn lower_deoptimize(&mut self) {
        let exit = self.exit(ExitTime::Early);
        self.emit_as(Effect::Leave, exit, |asm, exit| asm.jump(exit));
    }

    pub(super) fn lower_unreachable(&mut self) {
        self.emit_as(Effect::Leave, (), |asm, ()| dynasm!(asm.ops; .arch x64; ud2));
    }

    pub(super) fn lower_catch(&mut self) {
        let result = self.gpr_result();
        self.emit(result, |asm, result| {
            asm.call_preserving(stubs::catch as _, &[], &[]);
            asm.leave_if_scratch_is_exception();
            asm.mov(Qword, result, SCRATCH);
        });
    }

    pub(super) fn lower_poll(&mut self) {
        let site = self.call_site();
        self.emit((), move |asm, ()| {
            asm.cmp(Qword, RSP, VM.at(layout::VM_STACK_LIMIT));
            asm.rarely(Cond::BELOW, move |asm| {
                site.record(asm);
                asm.call_preserving(stubs::poll as _, &[], &[]);
                asm.leave_if_scratch_is_exception();
            });
        });
    }
}
