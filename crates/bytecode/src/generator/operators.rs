//! Unary, binary and logical operators, compiled for their values.

use minijs_parser::ExprId;
use minijs_parser::ast::{BinaryOperator, ExprKind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::emitter::Label;
use super::places::Place;
use crate::Instruction::{self, *};
use crate::Reg;

impl Generator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: ExprId, dst: Reg) {
        let instruction: fn(Reg, Reg) -> Instruction = match operator {
            UnaryOperator::Minus => |dst, src| Negate { dst, src },
            UnaryOperator::Plus => |dst, src| ToNumber { dst, src },
            UnaryOperator::Not => |dst, src| Not { dst, src },
            UnaryOperator::BitNot => |dst, src| BitNot { dst, src },
            UnaryOperator::TypeOf => {
                let src = self.typeof_operand(operand);
                return self.emit(TypeOf { dst, src });
            }
            UnaryOperator::Void => {
                self.effect(operand);
                return self.emit(LoadUndefined { dst });
            }
            UnaryOperator::Delete => return self.delete(operand, dst),
        };
        let src = self.operand(operand, false, Some(dst));
        self.emit(instruction(dst, src));
    }

    /// Evaluates the operand of `typeof`, for which an undeclared name is `undefined`.
    pub(super) fn typeof_operand(&mut self, operand: ExprId) -> Reg {
        match self.tree[operand].kind {
            ExprKind::Identifier(reference) if self.referenced_register(reference).is_none() => {
                let dst = self.temporary();
                match self.binding_place(reference) {
                    Place::Dynamic { holder, .. } => self.read_dynamic(reference, holder, dst, true),
                    _ => self.load_binding(reference, dst, true),
                }
                dst
            }
            _ => self.value(operand),
        }
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, left: ExprId, right: ExprId, dst: Reg) {
        if let Some(probe) = self.as_probe(operator, left, right) {
            return self.probe_value(probe, dst);
        }
        let commutes = matches!(operator, BinaryOperator::Mul | BinaryOperator::BitAnd | BinaryOperator::BitOr);
        let (left, right) = if commutes && self.fold_int32(left).is_some() { (right, left) } else { (left, right) };
        let left = self.operand(left, self.tree[right].assigns, Some(dst));
        self.apply_operator(operator, left, right, dst);
    }

    /// Evaluates the right operand and combines it with a left one that is already in a register.
    pub(super) fn apply_operator(&mut self, operator: BinaryOperator, left: Reg, right: ExprId, dst: Reg) {
        if let Some(instruction) = self.fold_int32(right).and_then(|imm| with_immediate(operator, dst, left, imm)) {
            return self.emit(instruction);
        }
        let right = self.operand(right, false, (dst != left).then_some(dst));
        let instruction = match operator {
            BinaryOperator::Add => Add { dst, left, right },
            BinaryOperator::Sub => Sub { dst, left, right },
            BinaryOperator::Mul => Mul { dst, left, right },
            BinaryOperator::Div => Div { dst, left, right },
            BinaryOperator::Mod => Mod { dst, left, right },
            BinaryOperator::Exp => Exp { dst, left, right },
            BinaryOperator::BitAnd => BitAnd { dst, left, right },
            BinaryOperator::BitOr => BitOr { dst, left, right },
            BinaryOperator::BitXor => BitXor { dst, left, right },
            BinaryOperator::Shl => Shl { dst, left, right },
            BinaryOperator::Sar => Sar { dst, left, right },
            BinaryOperator::Shr => Shr { dst, left, right },
            BinaryOperator::Equal | BinaryOperator::NotEqual => Equal { dst, left, right },
            BinaryOperator::StrictEqual | BinaryOperator::StrictNotEqual => StrictEqual { dst, left, right },
            BinaryOperator::Less => Less { dst, left, right },
            BinaryOperator::LessEqual => LessEqual { dst, left, right },
            BinaryOperator::Greater => Greater { dst, left, right },
            BinaryOperator::GreaterEqual => GreaterEqual { dst, left, right },
            BinaryOperator::In => In { dst, key: left, object: right, site: self.tables.keyed_site() },
            BinaryOperator::InstanceOf => {
                InstanceOf { dst, value: left, constructor: right, site: self.tables.call_site() }
            }
        };
        self.emit(instruction);
        if matches!(operator, BinaryOperator::NotEqual | BinaryOperator::StrictNotEqual) {
            self.emit(Not { dst, src: dst });
        }
    }

    pub(super) fn logical(&mut self, operator: LogicalOperator, left: ExprId, right: ExprId, dst: Reg) {
        // `a || b || c` leans left. Flattening it lets every operand jump straight to the end.
        let mut later = vec![right];
        let mut operand = left;
        while let ExprKind::Logical { operator: inner, left, right } = self.tree[operand].kind
            && inner == operator
        {
            later.push(right);
            operand = left;
        }
        let end = self.code.label();
        self.value_into(operand, dst);
        for &operand in later.iter().rev() {
            self.short_circuit(operator, dst, end);
            self.value_into(operand, dst);
        }
        self.code.bind(end);
    }

    /// Jumps if `src`, as the left operand, is already the result.
    pub(super) fn short_circuit(&mut self, operator: LogicalOperator, src: Reg, target: Label) {
        self.emit(match operator {
            LogicalOperator::And => JumpIfFalse { src, target },
            LogicalOperator::Or => JumpIfTrue { src, target },
            LogicalOperator::Coalesce => JumpIfNullish { when: false, src, target },
        });
    }
}

fn with_immediate(operator: BinaryOperator, dst: Reg, left: Reg, imm: i32) -> Option<Instruction> {
    Some(match operator {
        BinaryOperator::Add => AddImm { dst, left, imm },
        BinaryOperator::Sub => SubImm { dst, left, imm },
        BinaryOperator::Mul => MulImm { dst, left, imm },
        BinaryOperator::BitAnd => BitAndImm { dst, left, imm },
        BinaryOperator::BitOr => BitOrImm { dst, left, imm },
        BinaryOperator::Shl => ShlImm { dst, left, imm: imm & 31 },
        BinaryOperator::Sar => SarImm { dst, left, imm: imm & 31 },
        BinaryOperator::Shr => ShrImm { dst, left, imm: imm & 31 },
        _ => return None,
    })
}
