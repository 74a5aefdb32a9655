//! Expressions compiled as jumps.

use minijs_parser::ExprId;
use minijs_parser::ast::{BinaryOperator, ExprKind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::emitter::Label;
use super::folding::truthiness;
use crate::Instruction::{self, *};
use crate::{Constant, Reg, ValueTest};

const TYPEOF_ANSWERS: [(&str, ValueTest); 8] = [
    ("undefined", ValueTest::TypeofUndefined),
    ("object", ValueTest::TypeofObject),
    ("boolean", ValueTest::TypeofBoolean),
    ("number", ValueTest::TypeofNumber),
    ("string", ValueTest::TypeofString),
    ("symbol", ValueTest::TypeofSymbol),
    ("bigint", ValueTest::TypeofBigInt),
    ("function", ValueTest::TypeofFunction),
];

/// An equality that only asks what sort of value one operand is, such as `x == null` or `typeof x !== "string"`.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    operand: ExprId,
    sort: Sort,
    /// The value of the comparison when the operand is of that sort.
    expected: bool,
}

#[derive(Clone, Copy)]
enum Sort {
    Undefined,
    Null,
    Nullish,
    Typeof(ValueTest),
}

impl Generator<'_> {
    /// Jumps to `target` if the expression's truthiness is `when`, and falls through otherwise.
    pub(super) fn branch(&mut self, expression: ExprId, when: bool, target: Label) {
        if let Some(known) = self.fold(expression).as_ref().and_then(truthiness) {
            if known == when {
                self.code.jump(target);
            }
            return;
        }
        let tree = self.tree;
        self.visit(expression, |this| match tree[expression].kind {
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => this.branch(operand, !when, target),
            ExprKind::Logical { operator: operator @ (LogicalOperator::And | LogicalOperator::Or), left, right } => {
                let decisive = operator == LogicalOperator::Or;
                let end = this.code.label();
                this.branch(left, decisive, if decisive == when { target } else { end });
                this.branch(right, when, target);
                this.code.bind(end);
            }
            ExprKind::Conditional { test, consequent, alternate } => {
                let consequent = |this: &mut Self| this.branch(consequent, when, target);
                this.if_else(test, consequent, |this| this.branch(alternate, when, target));
            }
            ExprKind::Sequence(ref operands) if let Some((&last, leading)) = operands.split_last() => {
                leading.iter().for_each(|&operand| this.effect(operand));
                this.branch(last, when, target);
            }
            ExprKind::Binary { operator, left, right } if let Some(probe) = this.as_probe(operator, left, right) => {
                this.branch_on_probe(probe, when, target);
            }
            ExprKind::Binary { operator, left, right } if let Some(mirror) = mirrored(operator) => {
                let swaps = this.fold_int32(left).is_some();
                let (operator, left, right) = if swaps { (mirror, right, left) } else { (operator, left, right) };
                let left = this.operand(left, tree[right].assigns, None);
                this.branch_on_comparison(operator, left, right, when, target);
            }
            _ => {
                let src = this.value(expression);
                this.emit(if when { JumpIfTrue { src, target } } else { JumpIfFalse { src, target } });
            }
        });
    }

    /// Runs `body` only if the truthiness of `test` is `expected`.
    pub(super) fn only_if(&mut self, test: ExprId, expected: bool, body: impl FnOnce(&mut Self)) {
        let end = self.code.label();
        self.branch(test, !expected, end);
        body(self);
        self.code.bind(end);
    }

    pub(super) fn if_else(
        &mut self,
        test: ExprId,
        consequent: impl FnOnce(&mut Self),
        alternate: impl FnOnce(&mut Self),
    ) {
        let otherwise = self.code.label();
        self.branch(test, false, otherwise);
        self.two_ways(otherwise, consequent, alternate);
    }

    /// Emits a conditional jump, the code for when it is not taken, and the code for when it is.
    pub(super) fn either(
        &mut self,
        jump: impl FnOnce(Label) -> Instruction,
        not_taken: impl FnOnce(&mut Self),
        taken: impl FnOnce(&mut Self),
    ) {
        let otherwise = self.code.label();
        self.emit(jump(otherwise));
        self.two_ways(otherwise, not_taken, taken);
    }

    /// Emits a conditional jump over `body`.
    pub(super) fn unless(&mut self, jump: impl FnOnce(Label) -> Instruction, body: impl FnOnce(&mut Self)) {
        let end = self.code.label();
        self.emit(jump(end));
        self.with_temporaries(body);
        self.code.bind(end);
    }

    fn two_ways(&mut self, otherwise: Label, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        let end = self.code.label();
        self.with_temporaries(first);
        self.code.jump(end);
        self.code.bind(otherwise);
        self.with_temporaries(second);
        self.code.bind(end);
    }

    /// Evaluates the right operand of a comparison and jumps on the outcome.
    pub(super) fn branch_on_comparison(
        &mut self,
        operator: BinaryOperator,
        left: Reg,
        right: ExprId,
        when: bool,
        target: Label,
    ) {
        use BinaryOperator as Operator;
        let when = when != matches!(operator, Operator::NotEqual | Operator::StrictNotEqual);
        let is_loose = matches!(operator, Operator::Equal | Operator::NotEqual);
        let instruction = if let Some(imm) = self.fold_int32(right).filter(|_| !is_loose) {
            match operator {
                Operator::Less => JumpIfLessImm { when, left, imm, target },
                Operator::LessEqual => JumpIfLessEqualImm { when, left, imm, target },
                Operator::Greater => JumpIfGreaterImm { when, left, imm, target },
                Operator::GreaterEqual => JumpIfGreaterEqualImm { when, left, imm, target },
                _ => JumpIfStrictEqualImm { when, left, imm, target },
            }
        } else {
            let right = self.value(right);
            match operator {
                Operator::Less => JumpIfLess { when, left, right, target },
                Operator::LessEqual => JumpIfLessEqual { when, left, right, target },
                Operator::Greater => JumpIfGreater { when, left, right, target },
                Operator::GreaterEqual => JumpIfGreaterEqual { when, left, right, target },
                _ if is_loose => JumpIfEqual { when, left, right, target },
                _ => JumpIfStrictEqual { when, left, right, target },
            }
        };
        self.emit(instruction);
    }

    pub(super) fn as_probe(&self, operator: BinaryOperator, left: ExprId, right: ExprId) -> Option<Probe> {
        let (is_strict, expected) = match operator {
            BinaryOperator::Equal => (false, true),
            BinaryOperator::NotEqual => (false, false),
            BinaryOperator::StrictEqual => (true, true),
            BinaryOperator::StrictNotEqual => (true, false),
            _ => return None,
        };
        let against = |operand: ExprId, literal: ExprId| {
            let (operand, sort) = match (self.fold(literal)?, &self.tree[operand].kind) {
                (Constant::Undefined | Constant::Null, _) if !is_strict => (operand, Sort::Nullish),
                (Constant::Undefined, _) => (operand, Sort::Undefined),
                (Constant::Null, _) => (operand, Sort::Null),
                (Constant::String(name), &ExprKind::Unary { operator: UnaryOperator::TypeOf, operand }) => {
                    let &(_, test) = TYPEOF_ANSWERS.iter().find(|(answer, _)| self.tree.text(name).is(answer))?;
                    (operand, Sort::Typeof(test))
                }
                _ => return None,
            };
            Some(Probe { operand, sort, expected })
        };
        against(left, right).or_else(|| against(right, left))
    }

    fn branch_on_probe(&mut self, probe: Probe, when: bool, target: Label) {
        let when = when == probe.expected;
        let instruction = match probe.sort {
            Sort::Undefined => JumpIfUndefined { when, src: self.value(probe.operand), target },
            Sort::Null => JumpIfNull { when, src: self.value(probe.operand), target },
            Sort::Nullish => JumpIfNullish { when, src: self.value(probe.operand), target },
            Sort::Typeof(test) => JumpIfTest { when, src: self.typeof_operand(probe.operand), test, target },
        };
        self.emit(instruction);
    }

    pub(super) fn probe_value(&mut self, probe: Probe, dst: Reg) {
        if let Sort::Typeof(test) = probe.sort {
            let src = self.typeof_operand(probe.operand);
            self.emit(Test { test, dst, src });
            if !probe.expected {
                self.emit(Not { dst, src: dst });
            }
        } else {
            let otherwise = self.code.label();
            self.branch_on_probe(probe, false, otherwise);
            self.two_ways(otherwise, |this| this.emit(LoadTrue { dst }), |this| this.emit(LoadFalse { dst }));
        }
    }
}

/// For a comparison, the one that says the same with its operands swapped.
fn mirrored(operator: BinaryOperator) -> Option<BinaryOperator> {
    use BinaryOperator as Operator;
    match operator {
        Operator::Less => Some(Operator::Greater),
        Operator::LessEqual => Some(Operator::GreaterEqual),
        Operator::Greater => Some(Operator::Less),
        Operator::GreaterEqual => Some(Operator::LessEqual),
        Operator::Equal | Operator::NotEqual | Operator::StrictEqual | Operator::StrictNotEqual => Some(operator),
        _ => None,
    }
}
