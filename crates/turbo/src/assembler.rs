//! Adds nodes one after another, threading effect and control for the graph builder and the reducers.

use std::ops::{Deref, DerefMut};

use minijs_object::Value;

use crate::editor::Editor;
use crate::graph::{Class, Field, Flow, Helper, Likely, MinusZero, NodeId, Operator, Reason, Rep, Traits, Types};
use crate::reducer::Reduction;

/// A node, or a constant that stands for one.
pub trait Operand {
    fn node(self, editor: &mut Editor) -> NodeId;
}

impl Operand for NodeId {
    fn node(self, _: &mut Editor) -> NodeId {
        self
    }
}

impl Operand for i32 {
    fn node(self, editor: &mut Editor) -> NodeId {
        editor.int32(self)
    }
}

impl Operand for Value {
    fn node(self, editor: &mut Editor) -> NodeId {
        editor.constant(self)
    }
}

/// The end of one path, with the value that it gives.
pub type Arm = (Flow, NodeId);

pub struct Assembler<'a, 'vm> {
    pub editor: &'a mut Editor<'vm>,
    pub flow: Flow,
    /// The state that calls are given.
    pub call_state: NodeId,
    /// Where the calls made so far go when they throw; `None` if no handler waits for that.
    pub throws: Option<Vec<Flow>>,
}

impl<'vm> Deref for Assembler<'_, 'vm> {
    type Target = Editor<'vm>;

    #[inline]
    fn deref(&self) -> &Editor<'vm> {
        self.editor
    }
}

impl<'vm> DerefMut for Assembler<'_, 'vm> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Editor<'vm> {
        self.editor
    }
}

/// Starting and finishing.
impl<'a, 'vm> Assembler<'a, 'vm> {
    pub fn at(editor: &'a mut Editor<'vm>, flow: Flow) -> Self {
        Self { editor, flow, call_state: NodeId::NONE, throws: None }
    }

    /// Builds what is to take a node's place. Nothing that it adds is reachable until it is finished.
    pub fn replacing(editor: &'a mut Editor<'vm>, node: NodeId) -> Self {
        editor.current_origin = editor.origin(node);
        let (flow, call_state) = (editor.flow(node), editor.state(node));
        let throws = editor.outcomes(node).map(|_| Vec::new());
        Self { editor, flow, call_state, throws }
    }

    /// Replaces `node` with what `build` makes, unless that gives up.
    pub fn rewrite(
        editor: &'a mut Editor<'vm>,
        node: NodeId,
        build: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) -> Reduction {
        let mut assembler = Self::replacing(editor, node);
        build(&mut assembler).map_or(Reduction::Unchanged, |value| assembler.finish(node, value))
    }

    pub fn finish(mut self, node: NodeId, value: NodeId) -> Reduction {
        let success = self.flow;
        let throws = self.throws.take().unwrap_or_default();
        self.merge(&throws);
        self.editor.replace_throwing(node, value, success, self.flow);
        Reduction::Replaced
    }
}

/// Straight-line code.
impl Assembler<'_, '_> {
    pub fn emit(&mut self, operator: Operator, inputs: &[NodeId]) -> NodeId {
        if !operator.has(Traits::EFFECT) {
            return self.editor.pure(operator, inputs);
        }
        let node = self.editor.add(operator, inputs, self.flow);
        self.flow.effect = node;
        if operator.is_exit() {
            self.flow = Flow::DEAD;
        } else if operator.has(Traits::CALLS) {
            self.editor.set_state(node, self.call_state);
            self.flow.control = node;
            if let Some(throws) = &mut self.throws {
                let outcomes = self.editor.add_outcomes(node);
                throws.push(Flow { effect: outcomes.exception, control: outcomes.exception });
                self.flow.control = outcomes.success;
            }
        }
        node
    }

    pub fn unary(&mut self, operator: Operator, input: impl Operand) -> NodeId {
        let input = input.node(self);
        self.emit(operator, &[input])
    }

    pub fn binary(&mut self, operator: Operator, left: impl Operand, right: impl Operand) -> NodeId {
        let inputs = [left.node(self), right.node(self)];
        self.emit(operator, &inputs)
    }

    pub fn select(&mut self, rep: Rep, condition: NodeId, if_true: impl Operand, if_false: impl Operand) -> NodeId {
        let inputs = [condition, if_true.node(self), if_false.node(self)];
        self.emit(Operator::Select(rep), &inputs)
    }

    pub fn or(&mut self, first: NodeId, second: NodeId) -> NodeId {
        self.select(Rep::Bit, first, Value::TRUE, second)
    }

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        self.unary(Operator::Not, condition)
    }

    pub fn is_in(&mut self, class: Class, value: NodeId) -> NodeId {
        self.unary(Operator::Is(class), value)
    }

    pub fn identical(&mut self, left: NodeId, right: impl Operand) -> NodeId {
        self.binary(Operator::Identical, left, right)
    }

    pub fn call_helper(&mut self, helper: Helper, inputs: &[NodeId]) -> NodeId {
        self.emit(Operator::CallHelper(helper), inputs)
    }

    pub fn load(&mut self, field: Field, base: impl Operand) -> NodeId {
        self.unary(Operator::LoadField(field), base)
    }

    /// Stores into a cell, or into a store that `owner` traces.
    pub fn store(&mut self, field: Field, owner: NodeId, base: NodeId, value: impl Operand) {
        let value = value.node(self);
        self.emit(Operator::StoreField(field), &[base, value]);
        if field.rep() == Rep::Tagged {
            self.write_barrier(owner, value);
        }
    }

    pub fn write_barrier(&mut self, owner: NodeId, value: NodeId) {
        if self.ty(value).may_be(Types::CELL) {
            self.emit(Operator::WriteBarrier, &[owner, value]);
        }
    }

    /// Narrows the type of a node that was just added.
    pub fn typed(&mut self, node: NodeId, types: Types) -> NodeId {
        self.editor.set_type(node, types.into());
        node
    }
}

/// Checks.
impl Assembler<'_, '_> {
    pub fn check(&mut self, condition: NodeId, reason: Reason) {
        self.emit(Operator::Check(reason, true), &[condition]);
    }

    pub fn check_not(&mut self, condition: NodeId, reason: Reason) {
        self.emit(Operator::Check(reason, false), &[condition]);
    }

    pub fn check_identical(&mut self, value: NodeId, expected: impl Operand, reason: Reason) {
        let same = self.identical(value, expected);
        self.check(same, reason);
    }

    pub fn check_class(&mut self, class: Class, value: NodeId) {
        if !self.ty(value).is(class.types().0) {
            self.emit(Operator::CheckClass(class), &[value]);
        }
    }

    pub fn check_int32(&mut self, value: NodeId, minus_zero: MinusZero) -> NodeId {
        if self.ty(value).is(Types::INT32) { value } else { self.unary(Operator::CheckInt32(minus_zero), value) }
    }

    pub fn check_number(&mut self, value: NodeId, allow_oddballs: bool) -> NodeId {
        if self.ty(value).is(Types::NUMBER) { value } else { self.unary(Operator::CheckNumber(allow_oddballs), value) }
    }

    /// The answer of a shortcut, or where that is the hole, the result of `general`. Until a site has seen the hole,
    /// that is only checked for.
    pub fn answer_or(&mut self, answer: NodeId, general: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        if self.has_never_failed(self.current_origin) {
            return self.checked_answer(answer);
        }
        self.branch_on_answer(answer, general)
    }

    /// As [`Assembler::answer_or`], for a site that is expected to need `general`.
    pub fn branch_on_answer(&mut self, answer: NodeId, general: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let is_missing = self.identical(answer, Value::HOLE);
        self.if_else(is_missing, Likely::False, general, |_| answer)
    }

    /// The answer of a shortcut, after a check that it has one.
    pub fn checked_answer(&mut self, answer: NodeId) -> NodeId {
        let is_missing = self.identical(answer, Value::HOLE);
        self.check_not(is_missing, Reason::WrongType);
        answer
    }

    /// Follows a helper that has changed what a script can see, unless its answer is `refusal`.
    pub fn commit_unless(&mut self, answer: NodeId, refusal: Value) {
        let has_refused = self.identical(answer, refusal);
        self.check_not(has_refused, Reason::Refused);
        self.emit(Operator::Commit, &[]);
    }

    /// Leaves the code here for good. What is added afterwards is unreachable.
    pub fn deoptimize(&mut self, reason: Reason) -> NodeId {
        self.emit(Operator::Deoptimize(reason), &[]);
        NodeId::DEAD
    }
}

/// Control flow.
impl Assembler<'_, '_> {
    /// Goes on where the condition holds, and gives the other way.
    pub fn branch(&mut self, condition: NodeId, likely: Likely) -> Flow {
        if self.operator(condition) == Operator::Not {
            let inverse = match likely {
                Likely::Either => Likely::Either,
                Likely::True => Likely::False,
                Likely::False => Likely::True,
            };
            let holds = self.branch(self.input(condition, 0), inverse);
            return std::mem::replace(&mut self.flow, holds);
        }
        let Flow { effect, control } = self.flow;
        let branch = self.editor.pinned(Operator::Branch(likely), &[condition], control);
        self.flow.control = self.editor.pinned(Operator::IfTrue, &[], branch);
        Flow { effect, control: self.editor.pinned(Operator::IfFalse, &[], branch) }
    }

    /// Goes on from where the flows meet.
    pub fn merge(&mut self, flows: &[Flow]) {
        self.flow = match *flows {
            [] => Flow::DEAD,
            [flow] => flow,
            _ => {
                let (effects, controls): (Vec<_>, Vec<_>) =
                    flows.iter().map(|flow| (flow.effect, flow.control)).unzip();
                let control = self.editor.pure(Operator::Merge, &controls);
                Flow { effect: self.phi_at(control, Operator::EffectPhi, &effects), control }
            }
        };
    }

    /// The one of `values` that came the way by which the latest merge was reached.
    pub fn phi(&mut self, values: &[NodeId]) -> NodeId {
        let is_word = values.iter().any(|&value| self.rep(value) == Rep::Word);
        self.phi_at(self.flow.control, Operator::Phi(if is_word { Rep::Word } else { Rep::Tagged }), values)
    }

    fn phi_at(&mut self, merge: NodeId, operator: Operator, inputs: &[NodeId]) -> NodeId {
        match inputs.split_first() {
            None => NodeId::DEAD,
            Some((&first, others)) if others.iter().all(|&other| other == first) => first,
            Some(_) => self.editor.pinned(operator, inputs, merge),
        }
    }

    /// Goes on from where the arms meet, with their value.
    pub fn join(&mut self, arms: impl IntoIterator<Item = Arm>) -> NodeId {
        let (flows, values): (Vec<_>, Vec<_>) = arms.into_iter().filter(|(flow, _)| !flow.is_dead()).unzip();
        self.merge(&flows);
        self.phi(&values)
    }

    pub fn if_else(
        &mut self,
        condition: NodeId,
        likely: Likely,
        if_true: impl FnOnce(&mut Self) -> NodeId,
        if_false: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let otherwise = self.branch(condition, likely);
        let first = if_true(self);
        let first = (std::mem::replace(&mut self.flow, otherwise), first);
        let second = if_false(self);
        self.join([first, (self.flow, second)])
    }

    pub fn if_then(&mut self, condition: NodeId, likely: Likely, then: impl FnOnce(&mut Self)) {
        let otherwise = self.branch(condition, likely);
        then(self);
        self.join([(self.flow, NodeId::NONE), (otherwise, NodeId::NONE)]);
    }
}
