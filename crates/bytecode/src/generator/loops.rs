//! Loops.

use minijs_parser::ast::{DeclarationKind, ExprKind, For, ForEach, ForEachKind};
use minijs_parser::{Binding, ExprId, StmtId};

use super::Generator;
use super::emitter::Label;
use crate::Instruction::*;
use crate::Reg;

impl Generator<'_> {
    /// Repeats `iteration`, which is handed the label of the loop's end.
    fn repeat(&mut self, iteration: impl FnOnce(&mut Self, Label)) {
        self.breakable(None, |this, end| {
            let header = this.code.start_loop();
            iteration(this, end);
            this.code.end_loop(header);
        });
    }

    fn loop_body(&mut self, body: StmtId) {
        self.continuable(|this| this.statement(body));
    }

    pub(super) fn while_loop(&mut self, test: ExprId, body: StmtId) {
        self.code.position = self.tree[test].position;
        self.repeat(|this, end| {
            this.branch(test, false, end);
            this.loop_body(body);
        });
    }

    pub(super) fn do_while_loop(&mut self, body: StmtId, test: ExprId) {
        self.code.position = self.tree[test].position;
        self.repeat(|this, end| {
            this.loop_body(body);
            this.branch(test, false, end);
        });
    }

    pub(super) fn for_loop(&mut self, head: &For) {
        if let Some(expression) = head.test.or(head.update) {
            self.code.position = self.tree[expression].position;
        }
        self.in_scope(head.scope, |this| {
            if let Some(init) = head.init {
                this.without_completion(|this| this.statement(init));
            }
            if head.per_iteration {
                this.renew_scope(head.scope);
            }
            this.repeat(|this, end| {
                if let Some(test) = head.test {
                    this.branch(test, false, end);
                }
                this.loop_body(head.body);
                if head.per_iteration {
                    this.renew_scope(head.scope);
                }
                if let Some(update) = head.update {
                    this.effect(update);
                }
            });
        });
    }

    pub(super) fn for_each_loop(&mut self, head: &ForEach) {
        self.code.position = self.tree[head.subject].position;
        let subject = self.temporary();
        self.in_scope(head.subject_scope, |this| this.value_into(head.subject, subject));
        let record = match head.kind {
            ForEachKind::In => return self.for_in_loop(head, subject),
            ForEachKind::Of => self.open_iterator(subject, Some(head.subject)),
            ForEachKind::AwaitOf => self.open_async_iterator(subject, head.subject),
        };
        let value = self.iteration_register(head);
        self.repeat(|this, end| {
            this.step_iterator(record, Some(value), end);
            this.closing_on_abrupt_exit(record, |this| this.iteration(head, value));
        });
    }

    fn for_in_loop(&mut self, head: &ForEach, enumerator: Reg) {
        self.emit(ForInPrepare { dst: enumerator, object: enumerator });
        let key = self.iteration_register(head);
        self.repeat(|this, end| {
            this.emit(ForInNext { dst: key, enumerator });
            this.emit(JumpIfHole { when: true, src: key, target: end });
            this.iteration(head, key);
        });
    }

    /// Where each value of a loop arrives: straight in its variable if that lasts for only one iteration.
    fn iteration_register(&mut self, head: &ForEach) -> Reg {
        if let ExprKind::Identifier(reference) = self.tree[head.target].kind
            && let Binding::Variable(variable) = self.tree[reference].binding
            && self.tree[reference].initializes
            && !self.tree[variable].needs_hole
            && let Some(register) = self.register_of(variable)
        {
            return register;
        }
        self.temporary()
    }

    fn iteration(&mut self, head: &ForEach, value: Reg) {
        self.continuable(|this| {
            this.in_scope(head.scope, |this| {
                this.register_resource(head.declaration.unwrap_or(DeclarationKind::Var), value);
                this.assign_register(head.target, value);
                this.statement(head.body);
            });
        });
    }
}
