//! Leaving constructs: `break`, `continue`, `return`, exceptions, `finally` and the disposal of resources.
//!
//! A jump closes the iterators that it passes on the spot. A finalizer is compiled once: each way into it leaves a
//! token that says how to go on afterwards.

use minijs_parser::{Disposal, Name, ScopeId};

use super::Generator;
use super::emitter::{Catcher, Label};
use super::iterators::IteratorRecord;
use crate::Instruction::*;
use crate::{Constant, Reg, Runtime};

const FALL_THROUGH_TOKEN: i32 = 0;
const THROW_TOKEN: i32 = 1;
const FIRST_EXIT_TOKEN: i32 = 2;

/// A construct that a jump may aim at or must do something to leave.
pub(super) enum Control {
    /// A labelled statement; or, without a name, a loop or a `switch`.
    Breakable {
        name: Option<Name>,
        end: Label,
    },
    Continuable {
        next_iteration: Label,
    },
    Iterator {
        record: IteratorRecord,
        outer_catcher: Option<Catcher>,
    },
    Finally {
        outcome: Outcome,
        finalizer: Label,
        exits: Vec<Exit>,
    },
}

/// How the code before a finalizer ended.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    token: Reg,
    /// The exception or the value being returned.
    value: Reg,
}

/// Where a jump is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// To a label that belongs to the control at this depth.
    Jump {
        depth: usize,
        target: Label,
    },
    Return,
}

impl Generator<'_> {
    /// Runs `body` as the target of `break name`, or of a plain `break`. It is handed the label of its end.
    pub(super) fn breakable(&mut self, name: Option<Name>, body: impl FnOnce(&mut Self, Label)) {
        let end = self.code.label();
        self.controls.push(Control::Breakable { name, end });
        body(self, end);
        self.controls.pop();
        self.code.bind(end);
    }

    /// Runs `body` so that `continue` goes to the code after it.
    pub(super) fn continuable(&mut self, body: impl FnOnce(&mut Self)) {
        let next_iteration = self.code.label();
        self.controls.push(Control::Continuable { next_iteration });
        body(self);
        self.controls.pop();
        self.code.bind(next_iteration);
    }

    fn find_breakable(&self, wanted: Option<Name>) -> (usize, Label) {
        let found = self.controls.iter().enumerate().rev().find_map(|(depth, control)| match *control {
            Control::Breakable { name, end } if name == wanted => Some((depth, end)),
            _ => None,
        });
        found.expect("the parser checked the jump's target")
    }

    pub(super) fn break_exit(&self, name: Option<Name>) -> Exit {
        let (depth, target) = self.find_breakable(name);
        Exit::Jump { depth, target }
    }

    pub(super) fn continue_exit(&self, name: Option<Name>) -> Exit {
        let first = name.map_or(0, |name| self.find_breakable(Some(name)).0);
        let mut loops = self.controls.iter().enumerate().skip(first).filter_map(|(depth, control)| match *control {
            Control::Continuable { next_iteration } => Some(Exit::Jump { depth, target: next_iteration }),
            _ => None,
        });
        // A label belongs to the loop directly inside it.
        let found = if name.is_some() { loops.next() } else { loops.next_back() };
        found.expect("the parser checked the jump's target")
    }

    /// The label of an exit that takes nothing but a jump.
    pub(super) fn direct_target(&self, exit: Exit) -> Option<Label> {
        let Exit::Jump { depth, target } = exit else { return None };
        let is_passive = |control: &Control| matches!(control, Control::Breakable { .. } | Control::Continuable { .. });
        self.controls[depth..].iter().all(is_passive).then_some(target)
    }

    /// Leaves everything between here and `exit`. A return carries a `value`, or else `undefined`.
    pub(super) fn leave(&mut self, exit: Exit, value: Option<Reg>) {
        if !self.code.is_reachable() {
            return;
        }
        let catcher = self.code.catcher;
        let floor = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        for depth in (floor..self.controls.len()).rev() {
            match self.controls[depth] {
                Control::Iterator { record, outer_catcher } => {
                    self.code.catcher = outer_catcher;
                    self.close_iterator(record);
                }
                Control::Finally { outcome, finalizer, ref mut exits } => {
                    let index = exits.iter().position(|&known| known == exit).unwrap_or_else(|| {
                        exits.push(exit);
                        exits.len() - 1
                    });
                    if let Some(value) = value {
                        self.copy(outcome.value, value);
                    }
                    self.emit(LoadInt { dst: outcome.token, value: FIRST_EXIT_TOKEN + index as i32 });
                    self.code.jump(finalizer);
                    self.code.catcher = catcher;
                    return;
                }
                Control::Breakable { .. } | Control::Continuable { .. } => {}
            }
        }
        self.code.catcher = None;
        match exit {
            Exit::Jump { target, .. } => self.code.jump(target),
            Exit::Return => self.with_temporaries(|this| this.return_from_function(value)),
        }
        self.code.catcher = catcher;
    }

    /// Runs `body`, and `handler` with the exception if it throws.
    pub(super) fn try_catch(&mut self, body: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self, Reg)) {
        let (catcher, end) = (self.code.new_catcher(), self.code.label());
        let outer = self.code.catcher.replace(catcher);
        self.with_temporaries(body);
        self.code.catcher = outer;
        self.code.jump(end);
        self.with_temporaries(|this| {
            let exception = this.temporary();
            this.code.bind_catcher(catcher, exception);
            handler(this, exception);
        });
        self.code.bind(end);
    }

    /// Runs `body`, then `cleanup` however it ends, and then goes on the way that `body` was going.
    pub(super) fn try_finally(&mut self, body: impl FnOnce(&mut Self), cleanup: impl FnOnce(&mut Self, Outcome)) {
        let outcome = Outcome { token: self.temporary(), value: self.push(Constant::Undefined.into()) };
        let (token, finalizer) = (outcome.token, self.code.label());
        self.controls.push(Control::Finally { outcome, finalizer, exits: Vec::new() });
        let mut can_fall_through = false;
        self.try_catch(
            |this| {
                body(this);
                can_fall_through = this.code.is_reachable();
                this.emit(LoadInt { dst: token, value: FALL_THROUGH_TOKEN });
            },
            |this, exception| {
                this.copy(outcome.value, exception);
                this.emit(LoadInt { dst: token, value: THROW_TOKEN });
            },
        );
        let Some(Control::Finally { exits, .. }) = self.controls.pop() else { unreachable!("controls nest") };
        self.code.bind(finalizer);
        self.with_temporaries(|this| cleanup(this, outcome));

        let end = self.code.label();
        if can_fall_through {
            self.emit(JumpIfStrictEqualImm { when: true, left: token, imm: FALL_THROUGH_TOKEN, target: end });
        }
        for (imm, exit) in (FIRST_EXIT_TOKEN..).zip(exits) {
            self.unless(
                |target| JumpIfStrictEqualImm { when: false, left: token, imm, target },
                |this| this.leave(exit, (exit == Exit::Return).then_some(outcome.value)),
            );
        }
        self.emit(Rethrow { src: outcome.value });
        self.code.bind(end);
    }

    /// Runs the code of a scope, and then disposes of the resources of its `using` declarations.
    pub(super) fn with_disposal(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self)) {
        let disposal = self.tree[scope].disposal;
        if disposal == Disposal::None {
            return body(self);
        }
        let resources = self.temporary();
        self.empty_array(resources);
        let outer = self.resources.replace(resources);
        self.try_finally(body, |this, outcome| this.dispose(resources, disposal, outcome));
        self.resources = outer;
    }

    fn dispose(&mut self, resources: Reg, disposal: Disposal, outcome: Outcome) {
        let error = self.push(Constant::Hole.into());
        self.unless(
            |target| JumpIfStrictEqualImm { when: false, left: outcome.token, imm: THROW_TOKEN, target },
            |this| this.copy(error, outcome.value),
        );
        let (header, finished) = (self.code.start_loop(), self.code.label());
        self.try_catch(
            |this| {
                let pending = this.runtime_value(Runtime::DisposeResources, [resources.into()]);
                if disposal == Disposal::Async {
                    this.emit(JumpIfHole { when: true, src: pending, target: finished });
                    this.await_value(pending, pending);
                } else {
                    this.code.jump(finished);
                }
            },
            |this, exception| this.call_runtime(error, Runtime::SuppressError, [exception.into(), error.into()]),
        );
        self.code.end_loop(header);
        self.code.bind(finished);
        self.unless(|target| JumpIfHole { when: true, src: error, target }, |this| this.emit(Rethrow { src: error }));
    }
}
