//! The checks that give no value.

use minijs_machine::Type::{I8, I32};
use minijs_machine::{Binary, Builder, Condition, Register, Target};
use minijs_object::{Value, layout};

use super::Lowering;
use super::boxing::is_cell;
use super::conditions::Answers;
use crate::graph::{Class, NodeId, Operator, Reason, ShapeSet, TagTest, Traits, Types};

/// How many nodes ahead a check looks for another that makes it needless.
const CHECK_LOOKAHEAD: usize = 24;

impl Lowering<'_> {
    /// One instruction that takes the current node's exit unless the test passes.
    fn require(&mut self, test: impl FnOnce(&mut Self, Answers) -> Condition) {
        let answers = Answers { yes: self.ir.label(), no: self.exit() };
        self.ir.open_sequence();
        let condition = test(self, answers);
        self.ir.jump_if(!condition, answers.no);
        if self.ir.jumps_to(answers.yes) {
            self.ir.bind(answers.yes);
        }
        self.ir.close_sequence();
    }

    /// For `--deopt-every-n-times`. The deoptimizer resets the count.
    pub(super) fn count_toward_forced_exit(&mut self) {
        let Some(interval) = self.options.deopt_every_n_times else { return };
        let exit = Target::Exit(self.exit_for(Reason::Forced));
        let count = Register::CONTEXT.at(layout::VM_CHECKS_SINCE_FORCED_EXIT);
        self.ir.sequence(|ir| {
            ir.load(I32, Register::SCRATCH, count);
            ir.binary(Binary::Add, I32, Register::SCRATCH, Register::SCRATCH, 1);
            ir.store(I32, count, Register::SCRATCH);
            ir.jump_if(!Condition::below(I32, Register::SCRATCH, interval.get() as i32), exit);
        });
    }

    /// Whether the current node is a check for the hole or for an object, and the next thing to look at its value is
    /// a check with the same state that fails whenever this one would.
    pub(super) fn is_repeated_by_next_check(&self) -> bool {
        let graph = self.graph;
        let operator = graph.operator(self.node);
        let value = match operator {
            Operator::CheckClass(Class::Object) => graph.input(self.node, 0),
            Operator::Check(Reason::Hole, false)
                if graph.operator(graph.input(self.node, 0)) == Operator::Identical =>
            {
                let [value, hole] = graph.operands(graph.input(self.node, 0));
                if !graph.is(hole, Value::HOLE) {
                    return false;
                }
                value
            }
            _ => return false,
        };
        let Some(next) = self.next_check_of(value) else { return false };
        match graph.operator(next) {
            Operator::CheckShape(_) => matches!(operator, Operator::CheckClass(_)),
            Operator::CheckInt32(_)
            | Operator::CheckNumber(_)
            | Operator::CheckTruncateToInt32(_)
            | Operator::CheckClass(Class::Number) => {
                matches!(operator, Operator::Check(..)) && self.types(value).contains(Types::HOLE)
            }
            _ => false,
        }
    }

    /// Whether the current node is an addition that can only overflow upward, and the next thing to look at its sum is
    /// a check of bounds, which a sum that has wrapped would fail.
    pub(super) fn is_overflow_out_of_bounds(&self) -> bool {
        let is_natural = |node| self.range(node).min >= 0;
        let checks_bounds =
            |next| self.graph.operator(next) == Operator::CheckBounds && is_natural(self.graph.input(next, 1));
        self.inputs::<2>().into_iter().any(is_natural) && self.next_check_of(self.node).is_some_and(checks_bounds)
    }

    /// The next node to use a value, if that is its first input, it has the current node's state, and nothing is written first.
    fn next_check_of(&self, value: NodeId) -> Option<NodeId> {
        let (graph, state) = (self.graph, self.graph.state(self.node));
        let mut following = self.cfg[self.block].nodes[self.position + 1..].iter().copied().take(CHECK_LOOKAHEAD);
        let matters = |&node: &NodeId| {
            let is_other_state = graph.state(node).is_some() && graph.state(node) != state;
            is_other_state || graph.operator(node).has(Traits::WRITES) || graph.inputs(node).any(|input| input == value)
        };
        following.find(matters).filter(|&next| graph.state(next) == state && graph.inputs(next).next() == Some(value))
    }

    pub(super) fn lower_check(&mut self, expected: bool) {
        let [test] = self.inputs();
        self.require(|this, answers| this.condition(test, answers.swapped_if(!expected)).negated_if(!expected));
        self.learn_outcome(test, expected);
    }

    pub(super) fn lower_check_class(&mut self, class: Class) {
        let [value] = self.inputs();
        if !self.is(value, class.types().0) {
            self.require(|this, answers| this.class_test(value, class, answers));
            self.learn_class(value, class, true);
        }
    }

    /// Requires a cell that passes a test.
    fn check_header(&mut self, value: NodeId, test: impl FnOnce(&mut Builder, Register, Answers) -> Condition) {
        self.require(|this, answers| {
            let cell = this.register(value);
            if !this.is_known_cell(value) {
                this.ir.jump_if(!is_cell(cell), answers.no);
            }
            test(&mut this.ir, cell, answers)
        });
    }

    pub(super) fn lower_check_shape(&mut self, shapes: ShapeSet) {
        let [value] = self.inputs();
        self.check_header(value, |ir, cell, answers| {
            let has_shape = |id: u32| Condition::equal(I32, cell.at(layout::HEADER_WORD), id as i32);
            let (&last, others) = shapes.ids().split_last().expect("a check allows some shape");
            for &id in others {
                ir.jump_if(has_shape(id), answers.yes);
            }
            has_shape(last)
        });
        self.learn(value, Types::OBJECT);
    }

    pub(super) fn lower_check_shape_or_nullish(&mut self, id: u32) {
        let [value] = self.inputs();
        self.require(|this, answers| {
            let is_nullish = this.class_test(value, Class::Nullish, answers);
            this.ir.jump_if(is_nullish, answers.yes);
            let cell = this.register(value);
            if !this.is(value, Types::CELL | Types::NULLISH) {
                this.ir.jump_if(!is_cell(cell), answers.no);
            }
            Condition::equal(I32, cell.at(layout::HEADER_WORD), id as i32)
        });
        self.learn(value, Types::OBJECT | Types::NULLISH);
    }

    pub(super) fn lower_check_tag(&mut self, TagTest { mask, value: wanted }: TagTest) {
        let [value] = self.inputs();
        self.check_header(value, |ir, cell, _| {
            let tag = cell.at(layout::HEADER_TAG);
            if mask == u8::MAX {
                return Condition::equal(I8, tag, i32::from(wanted));
            }
            if wanted == 0 || (wanted == mask && mask.is_power_of_two()) {
                return Condition::shares_bits(I8, tag, i32::from(mask)).negated_if(wanted == 0);
            }
            ir.load(I8, Register::SCRATCH, tag);
            ir.binary(Binary::And, I32, Register::SCRATCH, Register::SCRATCH, i32::from(mask));
            Condition::equal(I32, Register::SCRATCH, i32::from(wanted))
        });
        self.learn(value, if wanted == 0 { Types::CELL } else { Types::OBJECT });
    }

    pub(super) fn lower_check_bounds(&mut self) {
        let [index, length] = self.inputs();
        self.require(|this, _| Condition::below(I32, this.operand(index), this.operand(length)));
    }

    pub(super) fn lower_check_uint32(&mut self) {
        let [value] = self.inputs();
        self.require(|this, _| !Condition::less(I32, this.operand(value), 0));
        self.alias(value);
    }
}
