//! Assignment in all its forms. Each gives the register that ends up holding the expression's value.

use minijs_parser::ExprId;
use minijs_parser::ast::{BinaryOperator, ExprKind, LogicalOperator};

use super::Generator;
use super::places::Place;
use crate::Instruction::*;
use crate::Reg;

impl Generator<'_> {
    /// The register of a target, if assigning to the target is nothing but writing that register.
    pub(super) fn target_register(&self, target: ExprId) -> Option<Reg> {
        match self.tree[target].kind {
            ExprKind::Identifier(reference) => self.writable_register(reference),
            _ => None,
        }
    }

    pub(super) fn assign(&mut self, target: ExprId, value: ExprId) -> Reg {
        if let Some(register) = self.target_register(target) {
            self.value_into(value, register);
            return register;
        }
        if self.is_pattern(target) {
            // The pattern may overwrite the variable that the value came from.
            let source = self.operand(value, true, None);
            self.destructure(target, source, Some(value));
            return source;
        }
        let place = self.place(target, self.tree[value].assigns);
        let value = self.value(value);
        self.write(place, value);
        value
    }

    pub(super) fn compound_assign(&mut self, operator: BinaryOperator, target: ExprId, value: ExprId) -> Reg {
        if let Some(register) = self.target_register(target) {
            self.binary(operator, target, value, register);
            return register;
        }
        let (place, result) = self.read_for_update(target, self.tree[value].assigns);
        self.apply_operator(operator, result, value, result);
        self.write(place, result);
        result
    }

    /// `++` or `--`, giving the new value. `old` receives the numeric value from before.
    pub(super) fn update(&mut self, increment: bool, target: ExprId, old: Option<Reg>) -> Reg {
        let (place, dst) = match self.target_register(target) {
            Some(register) => (None, register),
            None => {
                let (place, current) = self.read_for_update(target, false);
                (Some(place), current)
            }
        };
        if let Some(old) = old {
            self.emit(ToNumeric { dst: old, src: dst });
        }
        let src = old.unwrap_or(dst);
        self.emit(if increment { Inc { dst, src } } else { Dec { dst, src } });
        if let Some(place) = place {
            self.write(place, dst);
        }
        dst
    }

    pub(super) fn logical_assign(&mut self, operator: LogicalOperator, target: ExprId, value: ExprId, dst: Reg) {
        let place = self.updatable_place(target, self.tree[value].assigns);
        self.read(place, dst);
        let end = self.code.label();
        self.short_circuit(operator, dst, end);
        self.value_into(value, dst);
        self.write(place, dst);
        self.code.bind(end);
    }

    fn read_for_update(&mut self, target: ExprId, later_assigns: bool) -> (Place, Reg) {
        self.at(self.tree[target].position, |this| {
            let place = this.updatable_place(target, later_assigns);
            let current = this.temporary();
            this.read(place, current);
            (place, current)
        })
    }
}
