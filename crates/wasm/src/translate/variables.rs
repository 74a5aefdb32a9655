//! Locals and globals, and the operators that only move operands.

use minijs_machine::Type::{I32, I64};
use minijs_machine::{Address, Operand, Register, Type};
use wasmparser::{FunctionBody, Operator};

use super::draft::INSTANCE;
use super::{Tier, Translator, Unhandled};
use crate::module::valid;
use crate::types::ValType;

pub struct Local {
    ty: Type,
    variable: Address,
    /// What it holds, if the epoch is still this one.
    known: (u32, Operand),
}

impl Translator<'_> {
    /// Their variables have the same offsets in every tier.
    pub(super) fn declare_locals(&mut self, body: &FunctionBody) {
        let mut types = self.signature.parameters.to_vec();
        for declared in valid(body.get_locals_reader()) {
            let (count, ty) = valid(declared);
            types.extend(std::iter::repeat_n(self.module.types.value(ty), count as usize));
        }
        for ty in types.iter().map(|ty| ty.machine()) {
            self.locals.push(Local { ty, variable: self.draft.ir.variable(ty), known: (0, 0.into()) });
        }
        if let Tier::Loop(_) = self.tier {
            let baseline_frame = self.draft.receive_arguments(&[ValType::I64]).1[0];
            for index in 0..types.len() {
                let Local { ty, variable, .. } = self.locals[index];
                let value = self.draft.load(ty, baseline_frame.at(variable.offset));
                self.set_local(index, value.into());
            }
            return;
        }
        let (_, arguments) = self.draft.receive_arguments(&self.signature.parameters);
        for (index, ty) in types.into_iter().enumerate() {
            let value = arguments.get(index).map_or_else(|| self.default_value(ty), |&argument| argument.into());
            self.set_local(index, value);
        }
    }

    pub(super) fn default_value(&mut self, ty: ValType) -> Operand {
        if ty == ValType::V128 {
            self.draft.ir.vector_constant(Type::V128, 0).into()
        } else {
            Operand::bits(ty.default_bits())
        }
    }

    /// At the end of a block, and at a call, after which baseline code would only have spilled them.
    pub(super) fn forget_locals(&mut self) {
        self.epoch += 1;
    }

    fn set_local(&mut self, index: usize, value: Operand) {
        let local = &mut self.locals[index];
        local.known = (self.epoch, value);
        self.draft.ir.store(local.ty, local.variable, value);
    }

    fn get_local(&mut self, index: usize) {
        let local = &mut self.locals[index];
        if local.known.0 != self.epoch {
            local.known = (self.epoch, self.draft.load(local.ty, local.variable).into());
        }
        let (ty, value) = (local.ty, local.known.1);
        self.push(ty, value);
    }

    /// The cell that holds a global, and the address of its value.
    fn global(&mut self, index: u32) -> (ValType, Register, Address) {
        let declared = &self.module.globals[index as usize];
        let place = self.module.layout.globals[index as usize];
        if !declared.is_indirect() {
            return (declared.ty, INSTANCE, INSTANCE.at(place));
        }
        let holder = self.draft.load(I64, INSTANCE.at(place));
        let offset = self.draft.load(I32, INSTANCE.at(place + 8));
        (declared.ty, holder, holder.at(0).indexed(offset, 0))
    }

    #[inline]
    pub(super) fn variable_operator<'a>(&mut self, operator: Operator<'a>) -> Unhandled<'a> {
        match operator {
            Operator::LocalGet { local_index } => self.get_local(local_index as usize),
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                let (ty, value) = self.pop_typed();
                self.set_local(local_index as usize, value);
                if matches!(operator, Operator::LocalTee { .. }) {
                    self.push(ty, value);
                }
            }
            Operator::GlobalGet { global_index } => {
                let (ty, _, address) = self.global(global_index);
                let value = self.draft.load(ty.machine(), address);
                self.push(ty.machine(), value);
            }
            Operator::GlobalSet { global_index } => {
                let value = self.pop();
                let (ty, holder, address) = self.global(global_index);
                self.store_in_cell(ty, holder, address, value);
            }
            Operator::Drop => self.truncate(self.height() - 1),
            Operator::Select | Operator::TypedSelect { .. } => {
                let condition = self.pop_condition();
                let (ty, if_false) = self.pop_typed();
                let if_true = self.pop();
                match condition.answer() {
                    Some(answer) => self.push(ty, if answer { if_true } else { if_false }),
                    None => {
                        let chosen = self.draft.select(ty, condition, if_true, if_false);
                        self.push(ty, chosen);
                    }
                }
            }
            _ => return Some(operator),
        }
        None
    }

    pub(super) fn store_in_cell(&mut self, ty: ValType, cell: Register, address: Address, value: Operand) {
        self.draft.ir.store(ty.machine(), address, value);
        if ty.is_reference() && !matches!(value, Operand::Constant(_)) {
            self.draft.write_barrier(cell);
        }
    }
}
