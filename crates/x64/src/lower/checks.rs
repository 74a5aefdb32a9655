//! The checks that give no value.

use minijs_object::{Value, layout};
use minijs_turbo::graph::{Class, NodeId, Operator, Reason, ShapeSet, TagTest, Traits, Types};

use super::Lowering;
use super::classes::jump_unless_cell;
use super::conditions::{Answers, Condition};
use crate::asm::Size::{Byte, Dword};
use crate::asm::{Alu, Cond, Extend, Gpr, SCRATCH, VM};
use crate::emit::Emitter;
use crate::lir::{Effect, ExitTime};

/// How many nodes ahead a check looks for another that makes it needless.
const CHECK_LOOKAHEAD: usize = 16;

impl Lowering<'_> {
    fn require(&mut self, condition: Condition) {
        let exit = self.exit(ExitTime::Early);
        self.emit(exit, move |asm, exit| condition.require(asm, exit));
    }

    /// For `--deopt-every-n-times`. The deoptimizer resets the count.
    pub(super) fn count_toward_forced_exit(&mut self) {
        let Some(interval) = self.options.deopt_every_n_times else { return };
        let exit = self.exit_for(Reason::Forced, ExitTime::Early);
        self.emit_as(Effect::Required, exit, move |asm, exit| {
            let count = VM.at(layout::VM_CHECKS_SINCE_FORCED_EXIT);
            asm.alu(Alu::Add, Dword, count, 1);
            asm.cmp(Dword, count, interval.get() as i32);
            asm.jump_if(Cond::ABOVE_EQUAL, exit);
        });
    }

    /// Whether the current node is a check for the hole or for an object, and the next thing to look at its value is
    /// a check with the same state that fails whenever this one would.
    pub(super) fn is_repeated_by_next_check(&self) -> bool {
        let (graph, operator) = (self.graph, self.graph.operator(self.node));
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
        let mut following = self.cfg[self.block].nodes[self.position + 1..].iter().take(CHECK_LOOKAHEAD);
        let matters = |&&node: &&NodeId| {
            let is_other_state = graph.state(node).is_some() && graph.state(node) != graph.state(self.node);
            is_other_state || graph.operator(node).has(Traits::WRITES) || graph.inputs(node).any(|input| input == value)
        };
        let Some(&next) = following.find(matters) else { return false };
        let repeats = match graph.operator(next) {
            Operator::CheckShape(_) => matches!(operator, Operator::CheckClass(_)),
            Operator::CheckInt32(_)
            | Operator::CheckNumber(_)
            | Operator::CheckTruncateToInt32(_)
            | Operator::CheckClass(Class::Number) => {
                matches!(operator, Operator::Check(..)) && self.types(value).contains(Types::HOLE)
            }
            _ => false,
        };
        repeats && graph.input(next, 0) == value && graph.state(next) == graph.state(self.node)
    }

    pub(super) fn lower_check(&mut self, expected: bool) {
        let [test] = self.inputs();
        let condition = self.condition(test).negated_if(!expected);
        self.require(condition);
        self.learn_outcome(test, expected);
    }

    pub(super) fn lower_check_class(&mut self, class: Class) {
        let [value] = self.inputs();
        if !self.is(value, class.types().0) {
            let condition = self.class_test(value, class);
            self.require(condition);
            self.learn_class(value, class, true);
        }
    }

    fn check_header(&mut self, value: NodeId, test: impl Fn(&mut Emitter, Gpr, Answers) -> Cond + 'static) {
        let is_cell = self.is_cell(value);
        let condition = Condition::branching(self.gpr(value), move |asm, value, answers| {
            if !is_cell {
                jump_unless_cell(asm, value, answers.no);
            }
            test(asm, value, answers)
        });
        self.require(condition);
    }

    pub(super) fn lower_check_shape(&mut self, shapes: ShapeSet) {
        let [value] = self.inputs();
        self.check_header(value, move |asm, cell, answers| {
            let (&last, others) = shapes.ids().split_last().expect("a check allows some shape");
            for &id in others {
                asm.cmp(Dword, cell.at(layout::HEADER_WORD), id as i32);
                asm.jump_if(Cond::EQUAL, answers.yes);
            }
            asm.cmp(Dword, cell.at(layout::HEADER_WORD), last as i32);
            Cond::EQUAL
        });
        self.learn(value, Types::OBJECT);
    }

    pub(super) fn lower_check_tag(&mut self, TagTest { mask, value: wanted }: TagTest) {
        let [value] = self.inputs();
        self.check_header(value, move |asm, cell, _| {
            let tag = cell.at(layout::HEADER_TAG);
            if mask == u8::MAX {
                asm.cmp(Byte, tag, i32::from(wanted));
            } else if wanted == 0 || (wanted == mask && mask.is_power_of_two()) {
                asm.test(Byte, tag, i32::from(mask));
                return if wanted == 0 { Cond::ZERO } else { Cond::NOT_ZERO };
            } else {
                asm.extend(Extend::Uint8, SCRATCH, tag);
                asm.alu(Alu::And, Byte, SCRATCH, i32::from(mask));
                asm.cmp(Byte, SCRATCH, i32::from(wanted));
            }
            Cond::EQUAL
        });
        self.learn(value, if wanted == 0 { Types::CELL } else { Types::OBJECT });
    }

    pub(super) fn lower_check_bounds(&mut self) {
        let condition = self.compare(Dword, Cond::BELOW, self.inputs());
        self.require(condition);
    }

    pub(super) fn lower_check_uint32(&mut self) {
        let [value] = self.inputs();
        let condition = Condition::straight(self.gpr(value), |asm, value| {
            asm.cmp(Dword, value, 0);
            !Cond::SIGN
        });
        self.require(condition);
        self.alias(value);
    }
}
