//! Describes the interpreter's frame before an instruction, and in the middle of one.

use minijs_bytecode::{Instruction, Reg, RegisterSet};
use smallvec::{SmallVec, smallvec};

use super::Builder;
use crate::graph::{FrameState, FrameStateId, Graph, NodeId, Operator};

impl Builder<'_, '_, '_> {
    /// Makes sure that checks can be added here.
    pub(super) fn checkpoint(&mut self) {
        if !self.checkpoint.is_some() {
            let state = self.frame_state(self.liveness.live_in(self.pc));
            self.checkpoint = self.asm.emit(Operator::Checkpoint, &[]);
            self.asm.set_state(self.checkpoint, state);
        }
    }

    /// The state in which the instruction waits for its result.
    pub(super) fn state_during(&mut self, instruction: Instruction) -> NodeId {
        let mut live = self.liveness.live_out(self.pc);
        let handler = self.bytecode.handler_at(self.pc);
        let read_by_handler =
            |register| handler.is_some_and(|handler| self.liveness.live_in(handler.target).contains(register));
        if let Some(result) = instruction.definition().filter(|&result| !read_by_handler(result)) {
            live.remove(result);
        }
        self.frame_state(live)
    }

    fn frame_state(&mut self, mut live: RegisterSet) -> NodeId {
        // The deoptimizer finds the context and the callee's register by the callee.
        live.remove(Reg::CONTEXT);
        live.remove(Reg::CALLEE);
        if self.inlined.is_some() {
            live.insert(Reg::NEW_TARGET);
        }
        self.registers[..self.fixed.len()].copy_from_slice(&self.fixed);
        let registers: SmallVec<[u16; 12]> =
            live.iter().filter(|&register| self.get(register).is_some()).map(|register| register.0).collect();
        let arguments = self.inlined.filter(|_| self.reads_arguments_later()).map_or(&[][..], |call| call.arguments);
        let values = registers.iter().map(|&register| self.get(Reg(register)));
        let mut inputs: SmallVec<[NodeId; 32]> = smallvec![self.get(Reg::CALLEE)];
        inputs.extend_from_slice(arguments);
        inputs.extend(values);
        let info = FrameState {
            origin: self.origin(),
            has_receiver: false,
            argument_count: arguments.len() as u32,
            registers,
        };
        add_frame_state(self.asm, info, &inputs, self.outer_state)
    }

    fn reads_arguments_later(&self) -> bool {
        self.last_read_of_arguments.is_some_and(|last| last >= self.pc as usize)
    }
}

/// Whether the instruction makes an object of the function's actual arguments.
pub fn reads_arguments(instruction: &Instruction) -> bool {
    matches!(
        instruction,
        Instruction::CreateArguments { .. }
            | Instruction::CreateMappedArguments { .. }
            | Instruction::CreateRest { .. }
    )
}

fn add_frame_state(graph: &mut Graph, info: FrameState, inputs: &[NodeId], outer: NodeId) -> NodeId {
    let id = FrameStateId(graph.frame_states.len() as u32);
    graph.frame_states.push(info);
    let state = graph.pure(Operator::FrameState(id), inputs);
    graph.set_state(state, outer);
    state
}

/// The state of a call, for while a base constructor runs on `receiver`.
pub fn state_with_receiver(graph: &mut Graph, state: NodeId, receiver: NodeId) -> NodeId {
    let Operator::FrameState(id) = graph.operator(state) else { unreachable!("snapshots are taken after inlining") };
    let info = FrameState { has_receiver: true, ..graph.frame_state(id).clone() };
    let mut inputs: Vec<NodeId> = graph.inputs(state).collect();
    inputs.insert(1, receiver);
    add_frame_state(graph, info, &inputs, graph.state(state))
}
