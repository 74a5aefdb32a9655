//! Operators and assignments.

use super::pattern::{Role, Target};
use super::{Lowered, Lowering};
use crate::ast::{BinaryOperator, ExprKind, LogicalOperator, UnaryOperator};
use crate::boa::Form;
use crate::{ExprId, Name, Position};
use boa_ast::Expression;
use boa_ast::expression::operator::assign::{AssignOp, AssignTarget};
use boa_ast::expression::operator::binary::{ArithmeticOp, BinaryOp, BitwiseOp, LogicalOp, RelationalOp};
use boa_ast::expression::operator::unary::UnaryOp;
use boa_ast::expression::operator::update::{UpdateOp, UpdateTarget};
use boa_ast::expression::operator::{Assign, Binary, Conditional, Unary, Update};
use smallvec::SmallVec;

enum Operator {
    Binary(BinaryOperator),
    Logical(LogicalOperator),
    /// The comma, or a plain `=`.
    None,
}

fn binary_operator(operator: BinaryOp) -> Operator {
    Operator::Binary(match operator {
        BinaryOp::Comma => return Operator::None,
        BinaryOp::Logical(LogicalOp::And) => return Operator::Logical(LogicalOperator::And),
        BinaryOp::Logical(LogicalOp::Or) => return Operator::Logical(LogicalOperator::Or),
        BinaryOp::Logical(LogicalOp::Coalesce) => return Operator::Logical(LogicalOperator::Coalesce),
        BinaryOp::Arithmetic(ArithmeticOp::Add) => BinaryOperator::Add,
        BinaryOp::Arithmetic(ArithmeticOp::Sub) => BinaryOperator::Sub,
        BinaryOp::Arithmetic(ArithmeticOp::Mul) => BinaryOperator::Mul,
        BinaryOp::Arithmetic(ArithmeticOp::Div) => BinaryOperator::Div,
        BinaryOp::Arithmetic(ArithmeticOp::Mod) => BinaryOperator::Mod,
        BinaryOp::Arithmetic(ArithmeticOp::Exp) => BinaryOperator::Exp,
        BinaryOp::Bitwise(BitwiseOp::And) => BinaryOperator::BitAnd,
        BinaryOp::Bitwise(BitwiseOp::Or) => BinaryOperator::BitOr,
        BinaryOp::Bitwise(BitwiseOp::Xor) => BinaryOperator::BitXor,
        BinaryOp::Bitwise(BitwiseOp::Shl) => BinaryOperator::Shl,
        BinaryOp::Bitwise(BitwiseOp::Shr) => BinaryOperator::Sar,
        BinaryOp::Bitwise(BitwiseOp::UShr) => BinaryOperator::Shr,
        BinaryOp::Relational(RelationalOp::Equal) => BinaryOperator::Equal,
        BinaryOp::Relational(RelationalOp::NotEqual) => BinaryOperator::NotEqual,
        BinaryOp::Relational(RelationalOp::StrictEqual) => BinaryOperator::StrictEqual,
        BinaryOp::Relational(RelationalOp::StrictNotEqual) => BinaryOperator::StrictNotEqual,
        BinaryOp::Relational(RelationalOp::LessThan) => BinaryOperator::Less,
        BinaryOp::Relational(RelationalOp::LessThanOrEqual) => BinaryOperator::LessEqual,
        BinaryOp::Relational(RelationalOp::GreaterThan) => BinaryOperator::Greater,
        BinaryOp::Relational(RelationalOp::GreaterThanOrEqual) => BinaryOperator::GreaterEqual,
        BinaryOp::Relational(RelationalOp::In) => BinaryOperator::In,
        BinaryOp::Relational(RelationalOp::InstanceOf) => BinaryOperator::InstanceOf,
    })
}

fn assignment_operator(operator: AssignOp) -> Operator {
    Operator::Binary(match operator {
        AssignOp::Assign => return Operator::None,
        AssignOp::BoolAnd => return Operator::Logical(LogicalOperator::And),
        AssignOp::BoolOr => return Operator::Logical(LogicalOperator::Or),
        AssignOp::Coalesce => return Operator::Logical(LogicalOperator::Coalesce),
        AssignOp::Add => BinaryOperator::Add,
        AssignOp::Sub => BinaryOperator::Sub,
        AssignOp::Mul => BinaryOperator::Mul,
        AssignOp::Div => BinaryOperator::Div,
        AssignOp::Mod => BinaryOperator::Mod,
        AssignOp::Exp => BinaryOperator::Exp,
        AssignOp::And => BinaryOperator::BitAnd,
        AssignOp::Or => BinaryOperator::BitOr,
        AssignOp::Xor => BinaryOperator::BitXor,
        AssignOp::Shl => BinaryOperator::Shl,
        AssignOp::Shr => BinaryOperator::Sar,
        AssignOp::Ushr => BinaryOperator::Shr,
    })
}

impl Lowering<'_> {
    /// Lowers a chain of binary operators from its leftmost operand on, without recursing down the chain.
    pub(super) fn binary(&mut self, outermost: &Binary) -> Lowered<ExprId> {
        let (mut chain, mut first) = (SmallVec::<[&Binary; 8]>::from_slice(&[outermost]), outermost.lhs());
        let is_sequence = outermost.op() == BinaryOp::Comma;
        while let Expression::Binary(inner) = first
            && (inner.op() == BinaryOp::Comma) == is_sequence
        {
            chain.push(inner);
            first = inner.lhs();
        }
        if is_sequence {
            return self.node(|this| {
                let operands = std::iter::once(first).chain(chain.iter().rev().map(|link| link.rhs()));
                let operands = this.each(operands, Self::expression)?;
                let position = this.position_of(operands[0]);
                Ok((ExprKind::Sequence(operands), position))
            });
        }
        let before = self.context.assignments;
        let mut links = chain.iter().rev();
        let mut left = match self.stand_in(first).filter(|mark| mark.edit.form == Form::PrivateIn) {
            Some(name) => self.private_in(name.edit.start, links.next().expect("`in` follows the name").rhs())?,
            None => self.deeper(|this| this.expression(first))?,
        };
        for link in links {
            let right = self.deeper(|this| this.expression(link.rhs()))?;
            let kind = match binary_operator(link.op()) {
                Operator::Binary(operator) => ExprKind::Binary { operator, left, right },
                Operator::Logical(operator) => ExprKind::Logical { operator, left, right },
                Operator::None => unreachable!("the chain holds no comma"),
            };
            left = self.add_expression(kind, self.position_of(right), self.context.assignments != before);
        }
        Ok(left)
    }

    pub(super) fn conditional(&mut self, conditional: &Conditional) -> Lowered<(ExprKind, Position)> {
        let test = self.expression(conditional.condition())?;
        let consequent = self.expression(conditional.if_true())?;
        let alternate = self.expression(conditional.if_false())?;
        Ok((ExprKind::Conditional { test, consequent, alternate }, self.position_of(test)))
    }

    /// `#name in object`, with the name at `position`.
    fn private_in(&mut self, position: Position, object: &Expression) -> Lowered<ExprId> {
        let name = self.name_at(position);
        let name = self.resolve_private_name(name);
        self.node(|this| Ok((ExprKind::PrivateIn { name, object: this.expression(object)? }, position)))
    }

    pub(super) fn unary(&mut self, unary: &Unary) -> Lowered<ExprKind> {
        let operator = match unary.op() {
            UnaryOp::Minus => UnaryOperator::Minus,
            UnaryOp::Plus => UnaryOperator::Plus,
            UnaryOp::Not => UnaryOperator::Not,
            UnaryOp::Tilde => UnaryOperator::BitNot,
            UnaryOp::TypeOf => UnaryOperator::TypeOf,
            UnaryOp::Void => UnaryOperator::Void,
            UnaryOp::Delete => UnaryOperator::Delete,
        };
        let operand = match operator {
            UnaryOperator::Delete => self.reference_expression(unary.target())?,
            _ => self.expression(unary.target())?,
        };
        Ok(match (operator, &self.resolver.arenas[operand].kind) {
            (UnaryOperator::Minus, ExprKind::Number(number)) => ExprKind::Number(-number),
            _ => ExprKind::Unary { operator, operand },
        })
    }

    pub(super) fn update(&mut self, update: &Update) -> Lowered<ExprKind> {
        let target = self.target(
            match update.target() {
                UpdateTarget::Identifier(identifier) => Target::Identifier(*identifier),
                UpdateTarget::PropertyAccess(access) => Target::Access(access),
            },
            Role::Assign,
        )?;
        let increment = matches!(update.op(), UpdateOp::IncrementPre | UpdateOp::IncrementPost);
        let prefix = matches!(update.op(), UpdateOp::IncrementPre | UpdateOp::DecrementPre);
        Ok(ExprKind::Update { increment, prefix, target })
    }

    pub(super) fn assignment(&mut self, assign: &Assign) -> Lowered<(ExprKind, Position)> {
        let operator = assignment_operator(assign.op());
        let target = self.target(assign.lhs().into(), Role::Assign)?;
        let value = match (assign.lhs(), &operator) {
            (AssignTarget::Identifier(name), Operator::None | Operator::Logical(_)) => {
                self.assigned_value(assign.rhs(), *name)?
            }
            _ => self.expression(assign.rhs())?,
        };
        let kind = match operator {
            Operator::None => self.store(target, value),
            Operator::Binary(operator) => ExprKind::CompoundAssign { operator, target, value },
            Operator::Logical(operator) => ExprKind::LogicalAssign { operator, target, value },
        };
        Ok((kind, self.position_of(target)))
    }

    /// `target = value`. From `object.name = value` it learns a name for an anonymous function.
    pub(super) fn store(&mut self, target: ExprId, value: ExprId) -> ExprKind {
        let arenas = &mut self.resolver.arenas;
        if let ExprKind::Member { name, .. } = arenas[target].kind
            && let ExprKind::Function(function) = arenas[value].kind
            && arenas[function].header.debug_name == Name::EMPTY
        {
            arenas[function].header.debug_name = name;
        }
        ExprKind::Assign { target, value }
    }
}
