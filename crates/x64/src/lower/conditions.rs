//! Tests, as the branches, checks and selects that use them see them: code that ends with a condition in the flags.

use minijs_object::Value;
use minijs_turbo::graph::{NodeId, Operator, Relation, Rep, Width};

use super::Lowering;
use super::operands::size_of_rep;
use crate::asm::Size::{Byte, Dword, Qword};
use crate::asm::{Cond, Label, SCRATCH, Size};
use crate::emit::{Emitter, Input, Resolve};
use crate::lir::Effect;

/// Where a test may go once it knows its answer early.
#[derive(Clone, Copy)]
pub struct Answers {
    pub yes: Label,
    pub no: Label,
}

impl Answers {
    /// Ends an out-of-line case.
    pub fn give(self, asm: &mut Emitter, yes_if: Cond) {
        asm.jump_if(yes_if, self.yes);
        asm.jump(self.no);
    }
}

type Test = dyn Fn(&mut Emitter, Answers) -> Cond;

/// A test whose operands belong to the pending instruction.
pub struct Condition {
    test: Box<Test>,
    negated: bool,
    /// It never jumps to an answer.
    straight: bool,
}

impl Condition {
    pub fn straight<R: Resolve>(operands: R, test: impl Fn(&mut Emitter, R::Resolved) -> Cond + 'static) -> Self {
        Self { straight: true, ..Self::branching(operands, move |asm, operands, _| test(asm, operands)) }
    }

    pub fn branching<R: Resolve>(
        operands: R,
        test: impl Fn(&mut Emitter, R::Resolved, Answers) -> Cond + 'static,
    ) -> Self {
        Self {
            test: Box::new(move |asm, answers| test(asm, operands.resolve(asm), answers)),
            negated: false,
            straight: false,
        }
    }

    pub fn constant(answer: bool) -> Self {
        Self::straight((), |asm, ()| {
            asm.cmp(Dword, SCRATCH, SCRATCH);
            Cond::EQUAL
        })
        .negated_if(!answer)
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated != negate, ..self }
    }

    /// Jumps to an answer, or falls through with flags in which the returned condition means yes.
    pub fn test(&self, asm: &mut Emitter, yes: Label, no: Label) -> Cond {
        if self.negated {
            !(self.test)(asm, Answers { yes: no, no: yes })
        } else {
            (self.test)(asm, Answers { yes, no })
        }
    }

    /// Falls through if it holds.
    pub fn require(&self, asm: &mut Emitter, otherwise: Label) {
        let holds = asm.label();
        let cond = self.test(asm, holds, otherwise);
        asm.jump_if(!cond, otherwise);
        asm.bind(holds);
    }

    fn flags(&self, asm: &mut Emitter) -> Cond {
        debug_assert!(self.straight);
        let unused = asm.epilogue;
        self.test(asm, unused, unused)
    }
}

impl Lowering<'_> {
    /// The test that a Bit stands for, repeated for this use where that is cheaper than reading the bit.
    pub(super) fn condition(&mut self, node: NodeId) -> Condition {
        if let Some(bit) = self.constant(node) {
            return Condition::constant(bit != 0);
        }
        let depth = |block| self.cfg[block].loop_depth;
        let was_hoisted = self.cfg.block_of(node).is_some_and(|block| depth(block) < depth(self.block));
        let repeats = match self.graph.operator(node) {
            Operator::Not | Operator::Identical | Operator::Int32Compare(_) | Operator::Uint32Compare(_) => true,
            Operator::Float64Compare(_) | Operator::Is(_) | Operator::ToBoolean => !was_hoisted,
            Operator::StrictEqual => self.can_postpone(node),
            _ => false,
        };
        if repeats { self.own_condition(node) } else { self.is_not_zero(node) }
    }

    fn own_condition(&mut self, node: NodeId) -> Condition {
        let graph = self.graph;
        let ordered = |relation, less, less_equal| match relation {
            Relation::Equal => Cond::EQUAL,
            Relation::Less => less,
            Relation::LessEqual => less_equal,
        };
        // A test with several users would load at each of them.
        let epoch = self.epoch;
        if self.use_counts[node] > 1 {
            self.epoch = u32::MAX;
        }
        let condition = match graph.operator(node) {
            Operator::Not => self.condition(graph.input(node, 0)).negated_if(true),
            Operator::Identical => self.compare(Qword, Cond::EQUAL, graph.operands(node)),
            Operator::Int32Compare(relation) => {
                self.compare(Dword, ordered(relation, Cond::LESS, Cond::LESS_EQUAL), graph.operands(node))
            }
            Operator::Uint32Compare(relation) => {
                self.compare(Dword, ordered(relation, Cond::BELOW, Cond::BELOW_EQUAL), graph.operands(node))
            }
            Operator::Float64Compare(relation) => self.compare_floats(relation, graph.operands(node)),
            Operator::Is(class) => self.class_test(graph.input(node, 0), class),
            Operator::ToBoolean => self.truthiness(graph.input(node, 0)),
            Operator::StrictEqual => self.strict_equality(graph.operands(node)),
            operator => unreachable!("{} is no test", operator.name()),
        };
        self.epoch = epoch;
        condition
    }

    pub(super) fn compare(&mut self, size: Size, cond: Cond, [left, right]: [NodeId; 2]) -> Condition {
        let (left_bits, right_bits) = (self.constant(left), self.constant(right));
        if left_bits.is_some() && right_bits.is_none() {
            return self.compare(size, cond.commuted(), [right, left]);
        }
        if size == Dword && cond == Cond::EQUAL {
            if right_bits == Some(0) {
                return self.is_not_zero(left).negated_if(true);
            }
            if let Some((byte, value)) = right_bits
                .filter(|bits| (0..256).contains(bits))
                .and_then(|bits| Some((self.folded_byte(left)?, bits as i32)))
            {
                return Self::compare_inputs(Byte, cond, byte, Input::Constant(value.into()));
            }
        }
        let is_narrow = right_bits.is_some_and(|bits| i32::try_from(bits).is_ok());
        let (left, right) = if is_narrow || (self.can_fold_load(left) && !self.can_fold_load(right)) {
            (self.register_or_memory(left), self.register_or_constant(right))
        } else {
            (Input::Slot(self.gpr(left).0), self.readable(right))
        };
        Self::compare_inputs(size, cond, left, right)
    }

    fn compare_inputs(size: Size, cond: Cond, left: Input, right: Input) -> Condition {
        Condition::straight((left, right), move |asm, (left, right)| {
            asm.cmp(size, left, right);
            cond
        })
    }

    pub(super) fn is_value(&mut self, node: NodeId, value: Value) -> Condition {
        let input = self.register_or_memory(node);
        Self::compare_inputs(Qword, Cond::EQUAL, input, Input::Constant(value.bits() as i64))
    }

    /// The memory of a load of one byte that can be folded.
    fn folded_byte(&mut self, node: NodeId) -> Option<Input> {
        let is_byte = matches!(self.graph.operator(node), Operator::LoadField(field) if field.width == Width::Uint8);
        (is_byte && self.can_postpone(node)).then(|| Input::Memory(self.address_of_access(node)))
    }

    /// Tests an Int32 or a Bit.
    pub(super) fn is_not_zero(&mut self, node: NodeId) -> Condition {
        if self.graph.operator(node) != Operator::Int32And || self.use_counts[node] > 1 {
            let (size, value) = match self.folded_byte(node) {
                Some(byte) => (Byte, byte),
                None => (Dword, self.register_or_memory(node)),
            };
            return Self::compare_inputs(size, Cond::NOT_EQUAL, value, Input::Constant(0));
        }
        let [value, mask] = self.graph.operands(node);
        let [value, mask] = if self.constant(value).is_some() { [mask, value] } else { [value, mask] };
        let is_byte_mask = self.constant(mask).is_some_and(|mask| (0..256).contains(&mask));
        let byte = if is_byte_mask { self.folded_byte(value) } else { None };
        let operands = (byte.unwrap_or_else(|| self.register_or_memory(value)), self.register_or_constant(mask));
        Condition::straight(operands, |asm, (value, mask)| {
            asm.test(Dword, value, mask);
            Cond::NOT_ZERO
        })
    }

    /// An order is tested from the greater side, since a NaN compares as below.
    fn compare_floats(&mut self, relation: Relation, [left, right]: [NodeId; 2]) -> Condition {
        if relation == Relation::Equal {
            let [left, right] = self.commute([left, right]);
            return Condition::branching((self.xmm(left), self.readable(right)), |asm, (left, right), answers| {
                asm.float_cmp(left, right);
                asm.jump_if(Cond::UNORDERED, answers.no);
                Cond::EQUAL
            });
        }
        Condition::straight((self.xmm(right), self.readable(left)), move |asm, (right, left)| {
            asm.float_cmp(right, left);
            if relation == Relation::Less { Cond::ABOVE } else { Cond::ABOVE_EQUAL }
        })
    }

    /// Gives a test's answer as a Bit, for the users that need one.
    pub(super) fn lower_test(&mut self) {
        let condition = self.own_condition(self.node);
        let result = self.gpr_result();
        self.emit_as(Effect::Removable, result, move |asm, result| {
            if condition.straight {
                let cond = condition.flags(asm);
                return asm.set(cond, result);
            }
            let (no, done) = (asm.label(), asm.label());
            condition.require(asm, no);
            asm.mov(Dword, result, 1);
            asm.jump(done);
            asm.bind(no);
            asm.mov(Dword, result, 0);
            asm.bind(done);
        });
    }

    pub(super) fn lower_select(&mut self, rep: Rep) {
        let [test, if_true, if_false] = self.inputs();
        let keeps_true = self.constant(if_true).is_some() || self.commute([if_false, if_true])[0] == if_true;
        let (kept, moved) = if keeps_true { (if_true, if_false) } else { (if_false, if_true) };
        let moves = self.condition(test).negated_if(keeps_true);
        let (operands, size) = ((self.anywhere(moved), self.result_replacing(kept)), size_of_rep(rep));
        self.emit(operands, move |asm, (moved, result)| {
            if moves.straight {
                let cond = moves.flags(asm);
                return asm.cmov(cond, size, result, moved);
            }
            let done = asm.label();
            moves.require(asm, done);
            asm.mov(size, result, moved);
            asm.bind(done);
        });
    }
}
