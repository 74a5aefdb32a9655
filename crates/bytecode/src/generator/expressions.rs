//! The ways to compile an expression, and the dispatch on its form.

use minijs_parser::ExprId;
use minijs_parser::ast::{ExprKind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::calls::Argument;
use super::folding::as_int32;
use crate::Instruction::*;
use crate::{Constant, Reg, Runtime};

impl Generator<'_> {
    /// Evaluates an expression into any register. That may be a variable's own, which the caller must not write.
    pub(super) fn value(&mut self, expression: ExprId) -> Reg {
        self.operand(expression, false, None)
    }

    /// As [`value`](Self::value). If `later_assigns`, variables may change before the result is used, so it is copied.
    /// `scratch`, if it is a temporary, is used in place of a new one.
    pub(super) fn operand(&mut self, expression: ExprId, later_assigns: bool, scratch: Option<Reg>) -> Reg {
        let register = match (self.home_register(expression), scratch) {
            (Some(register), _) if !later_assigns || register == Reg::THIS => {
                self.effect(expression);
                return register;
            }
            (_, Some(scratch)) => self.scratch(scratch),
            (_, None) => self.temporary(),
        };
        self.value_into(expression, register);
        register
    }

    /// The variable's register that holds an expression's value once the expression has run.
    fn home_register(&self, expression: ExprId) -> Option<Reg> {
        match self.tree[expression].kind {
            ExprKind::Identifier(reference) | ExprKind::This(reference) => self.referenced_register(reference),
            ExprKind::NewTarget(variable) => self.register_of(variable),
            ExprKind::Assign { target, .. }
            | ExprKind::CompoundAssign { target, .. }
            | ExprKind::Update { target, prefix: true, .. } => self.target_register(target),
            _ => None,
        }
    }

    /// Evaluates an expression whose value is not needed.
    pub(super) fn effect(&mut self, expression: ExprId) {
        let tree = self.tree;
        self.visit(expression, |this| match tree[expression].kind {
            ExprKind::Undefined
            | ExprKind::Null
            | ExprKind::Boolean(_)
            | ExprKind::Number(_)
            | ExprKind::String(_)
            | ExprKind::NewTarget(_) => {}
            ExprKind::Identifier(reference) | ExprKind::This(reference)
                if let Some(register) = this.referenced_register(reference) =>
            {
                this.check_reference(reference, register);
            }
            ExprKind::Assign { target, value } => _ = this.assign(target, value),
            ExprKind::CompoundAssign { operator, target, value } => _ = this.compound_assign(operator, target, value),
            ExprKind::Update { increment, target, .. } => _ = this.update(increment, target, None),
            ExprKind::Unary { operator: UnaryOperator::Void | UnaryOperator::Not, operand } => this.effect(operand),
            ExprKind::Sequence(ref operands) => operands.iter().for_each(|&operand| this.effect(operand)),
            ExprKind::Logical { operator: operator @ (LogicalOperator::And | LogicalOperator::Or), left, right } => {
                this.only_if(left, operator == LogicalOperator::And, |this| this.effect(right));
            }
            ExprKind::Conditional { test, consequent, alternate } => {
                this.if_else(test, |this| this.effect(consequent), |this| this.effect(alternate));
            }
            _ => _ = this.operand(expression, true, None),
        });
    }

    /// Evaluates an expression into `dst`.
    pub(super) fn value_into(&mut self, expression: ExprId, dst: Reg) {
        match self.fold(expression) {
            Some(constant) => self.load_constant(dst, constant),
            None => self.visit(expression, |this| this.compute(expression, dst)),
        }
    }

    pub(super) fn load_constant(&mut self, dst: Reg, constant: impl Into<Constant>) {
        let instruction = match constant.into() {
            Constant::Undefined => LoadUndefined { dst },
            Constant::Null => LoadNull { dst },
            Constant::Boolean(true) => LoadTrue { dst },
            Constant::Boolean(false) => LoadFalse { dst },
            Constant::Hole => LoadHole { dst },
            Constant::Number(number) if let Some(value) = as_int32(number) => LoadInt { dst, value },
            constant => LoadConst { dst, constant: self.tables.constant(constant) },
        };
        self.emit(instruction);
    }

    fn compute(&mut self, expression: ExprId, dst: Reg) {
        let tree = self.tree;
        match tree[expression].kind {
            ExprKind::Template { head, ref spans } => self.in_steps(dst, |this, dst| this.template(head, spans, dst)),
            ExprKind::TemplateObject(ref strings) => self.template_object(strings, dst),
            ExprKind::RegExp { pattern, flags } => self.regexp(pattern, flags, dst),
            ExprKind::Array(ref elements) => self.array(elements, dst),
            ExprKind::Object(ref literal) => self.object(literal, dst),
            ExprKind::Function(function) => self.closure(function, dst),
            ExprKind::Class(class) => self.in_steps(dst, |this, dst| this.class(&tree[class], None, dst)),

            ExprKind::This(reference) => self.load_binding(reference, dst, false),
            ExprKind::NewTarget(variable) => self.load_variable(variable, dst),
            ExprKind::ImportMeta => self.call_runtime(dst, Runtime::ImportMeta, []),
            ExprKind::Identifier(_)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::PrivateMember { .. }
            | ExprKind::SuperMember { .. }
            | ExprKind::SuperIndex { .. } => {
                let place = self.place_using(expression, false, Some(dst));
                self.read(place, dst);
            }
            ExprKind::PrivateIn { name, object } => {
                let arguments = [Argument::Variable(tree[name].symbol), Argument::Expression(object)];
                self.call_runtime(dst, Runtime::HasPrivate, arguments);
            }
            ExprKind::Chain(chain) => {
                self.optional_chain(|this| this.value_into(chain, dst), |this| this.emit(LoadUndefined { dst }));
            }
            ExprKind::Optional(operand) => {
                self.value_into(operand, dst);
                self.leave_chain_if_nullish(dst);
            }

            ExprKind::Call { callee, ref arguments } => self.call_expression(callee, arguments, dst),
            ExprKind::Eval(ref call) => self.eval_call(call, dst),
            ExprKind::New { callee, ref arguments } => self.new_expression(callee, arguments, dst),
            ExprKind::SuperCall(ref call) => self.in_steps(dst, |this, dst| this.super_call(call, dst)),
            ExprKind::Import { specifier, options } => {
                let options = options.map_or(Constant::Undefined.into(), Argument::Expression);
                self.call_runtime(dst, Runtime::DynamicImport, [Argument::Expression(specifier), options]);
            }
            ExprKind::Native { name, ref arguments } => self.native_call(name, arguments, dst),

            ExprKind::Yield(operand) => self.in_steps(dst, |this, dst| this.yield_expression(operand, dst)),
            ExprKind::YieldAll(iterable) => self.in_steps(dst, |this, dst| this.yield_all(iterable, dst)),
            ExprKind::Await(operand) => self.in_steps(dst, |this, dst| {
                let value = this.operand(operand, false, Some(dst));
                this.await_value(dst, value);
            }),
            _ => self.compute_operation(expression, dst),
        }
    }

    fn compute_operation(&mut self, expression: ExprId, dst: Reg) {
        let tree = self.tree;
        let result = match tree[expression].kind {
            ExprKind::Unary { operator, operand } => return self.unary(operator, operand, dst),
            ExprKind::Binary { operator, left, right } => return self.binary(operator, left, right, dst),
            ExprKind::Logical { operator, left, right } => {
                return self.in_steps(dst, |this, dst| this.logical(operator, left, right, dst));
            }
            ExprKind::Conditional { test, consequent, alternate } => {
                let consequent = |this: &mut Self| this.value_into(consequent, dst);
                return self.if_else(test, consequent, |this| this.value_into(alternate, dst));
            }
            ExprKind::Sequence(ref operands) => {
                let (&last, leading) = operands.split_last().expect("a sequence has operands");
                leading.iter().for_each(|&operand| self.effect(operand));
                return self.value_into(last, dst);
            }
            ExprKind::Update { increment, prefix: false, target } => {
                return self.in_steps(dst, |this, dst| _ = this.update(increment, target, Some(dst)));
            }
            ExprKind::LogicalAssign { operator, target, value } => {
                return self.in_steps(dst, |this, dst| this.logical_assign(operator, target, value, dst));
            }
            ExprKind::Update { increment, target, .. } => self.update(increment, target, None),
            ExprKind::Assign { target, value } => self.assign(target, value),
            ExprKind::CompoundAssign { operator, target, value } => self.compound_assign(operator, target, value),
            ref other => unreachable!("{other:?} is a constant or has no value"),
        };
        self.copy(dst, result);
    }

    /// Compiles an optional chain, and what happens in its place if a `?.` cuts it short.
    pub(super) fn optional_chain(&mut self, chain: impl FnOnce(&mut Self), cut_short: impl FnOnce(&mut Self)) {
        let (exit, end) = (self.code.label(), self.code.label());
        let outer = self.chain_exit.replace(exit);
        chain(self);
        self.chain_exit = outer;
        self.code.jump(end);
        self.code.bind(exit);
        cut_short(self);
        self.code.bind(end);
    }

    pub(super) fn leave_chain_if_nullish(&mut self, src: Reg) {
        let target = self.chain_exit.expect("`?.` is inside a chain");
        self.emit(JumpIfNullish { when: true, src, target });
    }
}
