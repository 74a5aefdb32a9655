//! Tests, as the branches, checks and selects that use them see them.
//!
//! A test is added to its user's sequence. It may jump to an answer as soon as it knows it, and ends with a machine
//! condition that gives the answer otherwise. Most tests are only that condition.

use minijs_machine::Type::{F64, I32, I64};
use minijs_machine::{self as machine, Builder, Call, Condition, Op, Operand, Register, Target, Type};

use super::Lowering;
use crate::graph::{NodeId, Operator, Relation, Sign};

/// Where a test may go once it knows its answer early.
#[derive(Clone, Copy)]
pub struct Answers {
    pub yes: Target,
    pub no: Target,
}

impl Answers {
    /// Ends a part of the test that is out of line.
    pub fn give(self, ir: &mut Builder, yes_if: Condition) {
        ir.jump_if(yes_if, self.yes);
        ir.jump(self.no);
    }

    /// Ends a part that is out of line with a call that gives 0 for no.
    pub fn give_result_of(self, ir: &mut Builder, call: Call) {
        ir.call(call.giving(I64, Register::SCRATCH).removable());
        self.give(ir, !Condition::equal(I32, Register::SCRATCH, 0));
    }

    pub fn swapped_if(self, swap: bool) -> Self {
        if swap { Self { yes: self.no, no: self.yes } } else { self }
    }

    fn labels(ir: &mut Builder) -> Self {
        Self { yes: ir.label(), no: ir.label() }
    }

    fn are_used(self, ir: &Builder) -> bool {
        ir.jumps_to(self.yes) || ir.jumps_to(self.no)
    }

    /// Binds the two labels, and gives the result one value or the other.
    fn choose(
        self,
        ir: &mut Builder,
        condition: Condition,
        ty: Type,
        result: Register,
        [if_true, if_false]: [Operand; 2],
    ) {
        let done = ir.label();
        ir.jump_if(!condition, self.no);
        ir.bind(self.yes);
        ir.mov(ty, result, if_true);
        ir.jump(done);
        ir.bind(self.no);
        ir.mov(ty, result, if_false);
        ir.bind(done);
    }
}

impl Lowering<'_> {
    /// The test that a Bit stands for, repeated for this use where that is cheaper than reading the bit.
    pub(super) fn condition(&mut self, node: NodeId, answers: Answers) -> Condition {
        let depth = |block| self.cfg[block].loop_depth;
        let was_hoisted = self.cfg.block_of(node).is_some_and(|block| depth(block) < depth(self.block));
        let repeats = match self.graph.operator(node) {
            Operator::Not
            | Operator::Identical
            | Operator::Int32Compare(_)
            | Operator::Uint32Compare(_)
            | Operator::Int64Compare(..) => true,
            Operator::Float64Compare(_) | Operator::Is(_) | Operator::ToBoolean => !was_hoisted,
            // It may collect, so it must not move past an allocation whose stores have no barrier.
            Operator::StrictEqual => self.use_counts[node] == 1 && self.last_allocation == node,
            _ => false,
        };
        if repeats { self.own_condition(node, answers) } else { self.is_not_zero(node) }
    }

    fn own_condition(&mut self, node: NodeId, answers: Answers) -> Condition {
        use machine::Relation::{Below, BelowEqual, Equal, Less, LessEqual};
        let graph = self.graph;
        let ordered = |relation, less, less_equal| match relation {
            Relation::Equal => Equal,
            Relation::Less => less,
            Relation::LessEqual => less_equal,
        };
        match graph.operator(node) {
            Operator::Not => !self.condition(graph.input(node, 0), answers.swapped_if(true)),
            Operator::Identical => self.compare(Equal, I64, graph.operands(node)),
            Operator::Int32Compare(relation) => {
                self.compare(ordered(relation, Less, LessEqual), I32, graph.operands(node))
            }
            Operator::Uint32Compare(relation) => {
                self.compare(ordered(relation, Below, BelowEqual), I32, graph.operands(node))
            }
            Operator::Int64Compare(relation, Sign::Signed) => {
                self.compare(ordered(relation, Less, LessEqual), I64, graph.operands(node))
            }
            Operator::Int64Compare(relation, Sign::Unsigned) => {
                self.compare(ordered(relation, Below, BelowEqual), I64, graph.operands(node))
            }
            Operator::Float64Compare(Relation::Equal) => self.compare(Equal, F64, self.commute(graph.operands(node))),
            Operator::Float64Compare(relation) => {
                self.compare(ordered(relation, Less, LessEqual), F64, graph.operands(node))
            }
            Operator::Is(class) => self.class_test(graph.input(node, 0), class, answers),
            Operator::ToBoolean => self.truthiness(graph.input(node, 0), answers),
            Operator::StrictEqual => self.strict_equality(graph.operands(node), answers),
            operator => unreachable!("{} is no test", operator.name()),
        }
    }

    pub(super) fn compare(&self, relation: machine::Relation, ty: Type, [left, right]: [NodeId; 2]) -> Condition {
        if ty == I32 && relation == machine::Relation::Equal {
            if self.constant(right) == Some(0) {
                return !self.is_not_zero(left);
            }
            if self.constant(left) == Some(0) {
                return !self.is_not_zero(right);
            }
        }
        Condition::new(relation, ty, self.operand(left), self.operand(right))
    }

    /// Tests an Int32 or a Bit.
    pub(super) fn is_not_zero(&self, node: NodeId) -> Condition {
        if self.graph.operator(node) == Operator::Int32And && self.use_counts[node] == 1 {
            let [value, mask] = self.graph.operands(node);
            return Condition::shares_bits(I32, self.operand(value), self.operand(mask));
        }
        !Condition::equal(I32, self.operand(node), 0)
    }

    /// Gives a test's answer as a Bit, for the users that need one.
    pub(super) fn lower_test(&mut self) {
        let answers = Answers::labels(&mut self.ir);
        self.ir.open_sequence();
        let condition = self.own_condition(self.node, answers);
        let result = self.result();
        if answers.are_used(&self.ir) {
            answers.choose(&mut self.ir, condition, I32, result, [1.into(), 0.into()]);
        } else {
            self.ir.push(Op::Set { result, condition });
        }
        self.ir.close_sequence();
    }

    pub(super) fn lower_select(&mut self) {
        let [test, if_true, if_false] = self.inputs();
        let ty = self.type_of(self.node);
        let answers = Answers::labels(&mut self.ir);
        self.ir.open_sequence();
        let condition = self.condition(test, answers);
        let result = self.result();
        if answers.are_used(&self.ir) {
            let values = [self.operand(if_true), self.operand(if_false)];
            answers.choose(&mut self.ir, condition, ty, result, values);
        } else {
            // The result starts as the `if_false` operand, so that one had better be a constant or die here.
            let keeps_true = self.constant(if_true).is_some() || self.commute([if_false, if_true])[0] == if_true;
            let (kept, moved) = if keeps_true { (if_true, if_false) } else { (if_false, if_true) };
            let condition = condition.negated_if(keeps_true);
            let if_false = self.unshared_register(kept);
            self.ir.push(Op::Select { ty, result, condition, if_true: self.operand(moved), if_false });
        }
        self.ir.close_sequence();
    }
}
