//! Builds the graph of one function body from its bytecode, by running it on nodes in place of values.
//!
//! All jumps but a loop's back edge go forward, so one pass in order meets every path to an instruction before the
//! instruction. OSR and resumption start in the middle: on reaching the back edge of a loop that it never entered, the pass goes
//! back and builds that loop in full. So what is left of each loop around the entry is peeled, and the graph is reducible.

mod control;
mod coroutines;
mod demand;
mod frame_states;
mod instructions;
mod loops;

use std::collections::BTreeMap;

pub use frame_states::{reads_arguments, state_with_receiver};
use minijs_bytecode::{Bytecode, Liveness, LoopAnalysis, Pc, Reg};
use minijs_heap::Gc;
use minijs_object::Feedback;

use crate::assembler::{Arm, Assembler};
use crate::editor::{Body, Editor};
use crate::graph::{Flow, NodeId, Operator, Origin, Parameter, Types, UnitId};
use crate::options::{Request, Start};

/// The values of the registers on one path. A dead register may have none.
#[derive(Clone)]
struct Environment {
    flow: Flow,
    registers: Vec<NodeId>,
    /// The latest checkpoint, if nothing has been written since.
    checkpoint: NodeId,
}

/// A call whose callee's body is to take its place.
pub struct InlinedCall<'a> {
    pub body: Body,
    pub context: NodeId,
    pub new_target: NodeId,
    pub receiver: NodeId,
    pub arguments: &'a [NodeId],
}

struct Builder<'a, 'e, 'vm> {
    asm: &'a mut Assembler<'e, 'vm>,
    feedback: Gc<Feedback>,
    bytecode: &'a Bytecode,
    liveness: Liveness<'a>,
    loops: LoopAnalysis,
    unit: UnitId,
    inlined: Option<&'a InlinedCall<'a>>,
    /// The caller's state, and where its calls go when they throw.
    outer_state: NodeId,
    outer_throws: Option<Vec<Flow>>,
    pc: Pc,
    registers: Vec<NodeId>,
    /// The context, `new.target` and the callee, which never change.
    fixed: [NodeId; 3],
    /// What the coroutine that this code resumes holds for each of its saved registers.
    saved: Vec<NodeId>,
    checkpoint: NodeId,
    /// The paths that wait at instructions ahead.
    arrivals: BTreeMap<Pc, Vec<Environment>>,
    open_loops: Vec<loops::OpenLoop>,
    /// The header of the loop whose first turn is being built apart.
    peeled: Option<Pc>,
    /// In an inlined body, the last instruction that makes an object of the actual arguments.
    last_read_of_arguments: Option<usize>,
    returns: Vec<Arm>,
}

/// Builds the function that was asked for.
pub fn build_outermost(editor: &mut Editor) {
    let Request { feedback, start, .. } = editor.request;
    let callee = editor.leaf(Operator::Parameter(Parameter::Callee));
    let unit = editor.add_body(Body { feedback, callee, frequency: 1.0, depth: 0 }, None);
    let mut asm = Assembler::at(editor, Flow::START);
    let mut builder = Builder::new(&mut asm, &feedback, unit, None);
    let context = builder.asm.leaf(Operator::Parameter(Parameter::Context));
    match start {
        Start::Loop(pc) => builder.enter_by_osr(pc, context, callee),
        Start::Resumption(pc) => builder.resume(pc, context, callee),
        Start::Call => {
            let mut parameter = |parameter| builder.asm.leaf(Operator::Parameter(parameter));
            let arguments: Vec<NodeId> =
                (0..feedback.parameter_count).map(|index| parameter(Parameter::Argument(index.into()))).collect();
            let (new_target, receiver) = (parameter(Parameter::NewTarget), parameter(Parameter::This));
            if feedback.template.info().kind() != minijs_bytecode::FunctionKind::DerivedConstructor {
                builder.asm.typed(receiver, Types::VALUE);
            }
            builder.enter([context, new_target, callee], receiver, &arguments);
        }
    }
    builder.run();
}

/// Builds a callee's body at the assembler's place, and gives its result.
pub fn build_inlined(asm: &mut Assembler, call: &InlinedCall) -> NodeId {
    let (origin, outer_state) = (asm.current_origin, asm.call_state);
    let unit = asm.add_body(call.body, Some(origin));
    let mut builder = Builder::new(asm, &call.body.feedback, unit, Some(call));
    builder.enter([call.context, call.new_target, call.body.callee], call.receiver, call.arguments);
    builder.run();
    let (returns, throws) = (builder.returns, builder.outer_throws);
    (asm.editor.current_origin, asm.call_state, asm.throws) = (origin, outer_state, throws);
    asm.join(returns)
}

impl<'a, 'e, 'vm> Builder<'a, 'e, 'vm> {
    fn new(
        asm: &'a mut Assembler<'e, 'vm>,
        feedback: &'a Gc<Feedback>,
        unit: UnitId,
        inlined: Option<&'a InlinedCall<'a>>,
    ) -> Self {
        let bytecode = feedback.bytecode();
        Self {
            feedback: *feedback,
            bytecode,
            liveness: Liveness::new(bytecode),
            loops: LoopAnalysis::new(bytecode),
            unit,
            inlined,
            outer_state: asm.call_state,
            outer_throws: asm.throws.take(),
            pc: 0,
            registers: vec![NodeId::NONE; bytecode.register_count.into()],
            fixed: [NodeId::NONE; 3],
            saved: Vec::new(),
            checkpoint: NodeId::NONE,
            arrivals: BTreeMap::new(),
            open_loops: Vec::new(),
            peeled: None,
            last_read_of_arguments: inlined.and_then(|_| bytecode.instructions.iter().rposition(reads_arguments)),
            returns: Vec::new(),
            asm,
        }
    }

    fn enter(&mut self, fixed: [NodeId; 3], receiver: NodeId, arguments: &[NodeId]) {
        let undefined = self.asm.undefined();
        self.registers[..self.bytecode.locals_end.into()].fill(undefined);
        let passed = arguments.iter().take(self.bytecode.parameter_count.into());
        self.registers
            .iter_mut()
            .zip(fixed.iter().chain([&receiver]).chain(passed))
            .for_each(|(register, &value)| *register = value);
        self.fixed = fixed;
    }

    fn enter_by_osr(&mut self, pc: Pc, context: NodeId, callee: NodeId) {
        self.pc = pc;
        for register in self.liveness.live_in(pc).iter() {
            self.registers[register.index()] = self.asm.leaf(Operator::OsrValue(register.0));
        }
        self.fixed = [context, self.asm.leaf(Operator::OsrValue(Reg::NEW_TARGET.0)), callee];
        self.registers[..self.fixed.len()].copy_from_slice(&self.fixed);
    }

    fn run(&mut self) {
        while let Some(&instruction) = self.bytecode.instructions.get(self.pc as usize) {
            self.asm.current_origin = self.origin();
            self.merge_arrivals();
            if !self.asm.flow.is_dead() {
                self.open_loop_if_header();
            }
            self.pc = match instruction {
                minijs_bytecode::Instruction::JumpLoop { target, .. } => self.close_loop(target),
                _ if self.asm.flow.is_dead() => self.pc + 1,
                _ => {
                    self.build(instruction);
                    self.pc + 1
                }
            };
        }
    }

    fn origin(&self) -> Origin {
        Origin { unit: self.unit, pc: self.pc }
    }

    fn get(&self, register: Reg) -> NodeId {
        self.registers[register.index()]
    }
}
