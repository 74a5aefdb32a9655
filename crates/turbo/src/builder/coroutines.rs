//! Moving an activation out of its coroutine, and back into it.

use minijs_bytecode::{Instruction, Pc, Reg};
use minijs_runtime::CoroutineState;

use super::Builder;
use crate::fields;
use crate::graph::{NodeId, Operator, Parameter, Types};

impl Builder<'_, '_, '_> {
    /// Starts at `pc`, with the registers that the `Suspend` before it saved.
    pub(super) fn resume(&mut self, pc: Pc, context: NodeId, callee: NodeId) {
        let Instruction::Suspend { dst, coroutine: holder, point, .. } = self.bytecode.instructions[pc as usize - 1]
        else {
            unreachable!("a coroutine goes on after a `Suspend`")
        };
        self.pc = pc;
        self.asm.current_origin = self.origin();
        let [this, sent, coroutine] = [Parameter::This, Parameter::Argument(0), Parameter::Argument(1)]
            .map(|it| self.asm.leaf(Operator::Parameter(it)));
        self.fixed = [context, self.asm.undefined(), callee];
        for (index, &register) in self.bytecode.suspend_points[point as usize].live.iter().enumerate() {
            let value = match self.fixed.get(register.index()) {
                Some(&fixed) => fixed,
                None if register == Reg::THIS => this,
                None if register == holder => coroutine,
                None => self.asm.load(fields::coroutine_register(index), coroutine),
            };
            self.registers[register.index()] = value;
            self.saved.push(value);
        }
        self.registers[dst.index()] = sent;
    }

    /// The inputs are the coroutine, the iterator and its `next`.
    pub(super) fn mark_delegated_yield(&mut self, inputs: &[NodeId]) -> NodeId {
        let coroutine = inputs[0];
        self.checkpoint = NodeId::NONE;
        self.asm.binary(Operator::StoreField(fields::COROUTINE_DELEGATE), coroutine, inputs[1]);
        self.asm.binary(Operator::StoreField(fields::COROUTINE_DELEGATE_NEXT), coroutine, inputs[2]);
        self.asm.write_barrier(coroutine, coroutine);
        self.asm.store(fields::COROUTINE_IS_SPECIAL, coroutine, coroutine, 1);
        self.asm.undefined()
    }

    /// Saves the registers that are live at a suspend point, unless the coroutine has them already.
    pub(super) fn suspend(&mut self, coroutine: NodeId, point: u32) {
        self.registers[..self.fixed.len()].copy_from_slice(&self.fixed);
        let mut needs_barrier = false;
        for (index, &register) in self.bytecode.suspend_points[point as usize].live.iter().enumerate() {
            let value = self.get(register);
            // `this` is listed even where it is dead.
            if value.is_some() && self.saved.get(index) != Some(&value) {
                self.asm.binary(Operator::StoreField(fields::coroutine_register(index)), coroutine, value);
                needs_barrier |= self.asm.ty(value).may_be(Types::CELL);
            }
        }
        if needs_barrier {
            self.asm.write_barrier(coroutine, coroutine);
        }
        self.asm.store(fields::COROUTINE_POINT, coroutine, coroutine, point as i32);
        self.asm.store(fields::COROUTINE_STATE, coroutine, coroutine, CoroutineState::Suspended as i32);
    }
}
