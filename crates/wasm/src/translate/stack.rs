//! The operand stack, as the translation knows it.
//!
//! No register outlives its block. So before a block ends, each operand that is not a constant is *spilled*: it goes to
//! the variable for its depth and type. That is also where the paths to a label leave their results.

use minijs_machine::Type::I32;
use minijs_machine::{Address, Condition, Operand, Register, Type};
use rustc_hash::FxHashMap;

use super::Translator;
use super::draft::Operands;
use crate::types::ValType;

#[derive(Clone, Copy)]
enum Item {
    /// Of any type but a vector. An `I32` is extended by its sign.
    Constant(i64),
    Register(Register),
    /// A comparison that a branch may yet take over.
    Condition(Condition),
    Spilled,
}

#[derive(Default)]
pub struct Stack {
    items: Vec<(Type, Item)>,
    /// None of the first so many items needs a register.
    settled: usize,
    variables: FxHashMap<(usize, Type), Address>,
}

impl Translator<'_> {
    pub(super) fn height(&self) -> usize {
        self.stack.items.len()
    }

    pub(super) fn truncate(&mut self, height: usize) {
        self.stack.items.truncate(height);
        self.stack.settled = self.stack.settled.min(height);
    }

    pub(super) fn push(&mut self, ty: Type, value: impl Into<Operand>) {
        let item = match value.into() {
            Operand::Register(register) => Item::Register(register),
            Operand::Constant(bits) if ty == I32 => Item::Constant((bits as i32).into()),
            Operand::Constant(bits) => Item::Constant(bits),
            Operand::Memory(_) => unreachable!("memory is read by a load"),
        };
        self.stack.items.push((ty, item));
    }

    pub(super) fn push_all(&mut self, types: &[ValType], values: impl IntoIterator<Item = Register>) {
        types.iter().zip(values).for_each(|(ty, value)| self.push(ty.machine(), value));
    }

    pub(super) fn push_condition(&mut self, condition: Condition) {
        let item = condition.answer().map_or(Item::Condition(condition), |answer| Item::Constant(answer.into()));
        self.stack.items.push((I32, item));
    }

    /// Pushes values that are in their variables.
    pub(super) fn push_spilled(&mut self, types: &[Type]) {
        self.stack.items.extend(types.iter().map(|&ty| (ty, Item::Spilled)));
    }

    fn variable_at(&mut self, depth: usize, ty: Type) -> Address {
        *self.stack.variables.entry((depth, ty)).or_insert_with(|| self.draft.ir.variable(ty))
    }

    fn operand_at(&mut self, depth: usize) -> (Type, Operand) {
        let (ty, item) = self.stack.items[depth];
        let register = match item {
            Item::Constant(bits) => return (ty, Operand::Constant(bits)),
            Item::Register(register) => register,
            Item::Condition(condition) => self.draft.set(condition),
            Item::Spilled => {
                let variable = self.variable_at(depth, ty);
                self.draft.load(ty, variable)
            }
        };
        (ty, register.into())
    }

    pub(super) fn pop_typed(&mut self) -> (Type, Operand) {
        let top = self.height() - 1;
        let popped = self.operand_at(top);
        self.truncate(top);
        popped
    }

    pub(super) fn pop(&mut self) -> Operand {
        self.pop_typed().1
    }

    pub(super) fn pop_register(&mut self) -> Register {
        let (ty, operand) = self.pop_typed();
        self.draft.ir.in_register(ty, operand)
    }

    /// An address, an index or a count of either width, as an `I64` without a sign.
    pub(super) fn pop_unsigned(&mut self) -> Operand {
        match self.pop_typed() {
            (I32, Operand::Constant(bits)) => Operand::Constant((bits as u32).into()),
            (_, operand) => operand,
        }
    }

    /// The deepest comes first.
    pub(super) fn pop_many(&mut self, count: usize) -> Operands {
        let first = self.height() - count;
        let operands = (first..self.height()).map(|depth| self.operand_at(depth).1).collect();
        self.truncate(first);
        operands
    }

    /// Whether the top is not zero.
    pub(super) fn pop_condition(&mut self) -> Condition {
        if let Some(&(_, Item::Condition(condition))) = self.stack.items.last() {
            self.truncate(self.height() - 1);
            return condition;
        }
        let (ty, value) = self.pop_typed();
        !Condition::equal(ty, value, 0)
    }

    /// Readies the stack for the end of a block. Of the top `count` items, even the constants are spilled.
    pub(super) fn spill(&mut self, count: usize) {
        let top = self.height() - count;
        for depth in self.stack.settled.min(top)..self.height() {
            match self.stack.items[depth].1 {
                Item::Spilled => {}
                Item::Constant(_) if depth < top => {}
                _ => {
                    self.copy_to_variable(depth, depth);
                    self.stack.items[depth].1 = Item::Spilled;
                }
            }
        }
        self.stack.settled = self.height();
        self.forget_locals();
    }

    fn copy_to_variable(&mut self, from: usize, to: usize) {
        let (ty, value) = self.operand_at(from);
        let variable = self.variable_at(to, ty);
        self.draft.ir.store(ty, variable, value);
    }

    /// Puts the top `count` items where a label at this height expects them, for a path that ends next.
    pub(super) fn pass_results(&mut self, count: usize, height: usize) {
        let first = self.height() - count;
        for (from, to) in (first..self.height()).zip(height..) {
            if from != to || !matches!(self.stack.items[from].1, Item::Spilled) {
                self.copy_to_variable(from, to);
            }
        }
    }

    /// As [`Self::spill`], for the items below a height only.
    pub(super) fn spill_below(&mut self, height: usize) {
        if self.stack.settled < height {
            let above = self.stack.items.split_off(height);
            self.spill(0);
            self.stack.items.extend(above);
        }
        self.forget_locals();
    }
}
